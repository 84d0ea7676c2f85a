//! Copying text. A preview on plain http has no `navigator.clipboard`, and a frame may be denied it,
//! so the older copy command stands behind it.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::dom::{self, Listener};
use super::store::settled;
use crate::js::{self, Outcome};

fn clipboard() -> JsValue {
    js::get(&js::global("navigator"), "clipboard")
}

/// Writes `text`, then tells `done` whether the clipboard took it.
pub fn write(text: String, done: impl FnOnce(bool) + 'static) {
    let Ok(writing) = js::call(&clipboard(), "writeText", &[&text.as_str().into()]) else {
        return done(by_command(text).unwrap_or(false));
    };
    // A write is fulfilled with nothing, so any value is the reason for a refusal.
    settled(&writing, move |refusal| {
        done(refusal.is_undefined() || by_command(text).unwrap_or(false));
        JsValue::UNDEFINED
    });
}

/// Writes a promised text. Safari allows a write only during the click, so it begins now, with the promise.
pub fn write_later(text: JsValue, done: impl FnOnce(bool) + 'static) {
    let item = js::construct("ClipboardItem", &[&js::object(&[("text/plain", &text)])]);
    let writing = item.and_then(|item| js::call(&clipboard(), "write", &[&js::array(&[&item])]));
    settled(&writing.unwrap_or_else(|refusal| refusal), move |refusal| {
        settled(&text, move |text| {
            if refusal.is_undefined() {
                done(true)
            } else {
                write(text.as_string().unwrap_or_default(), done)
            }
            JsValue::UNDEFINED
        })
    });
}

/// Answers the copy event itself, which leaves the page's selection and focus as they are.
fn by_command(text: String) -> Outcome<bool> {
    let window = dom::window()?;
    let taken = Rc::new(Cell::new(false));
    let noted = Rc::clone(&taken);
    // WebKit runs the command with nothing selected only if `beforecopy` is cancelled.
    let _listening = Listener::capturing(&window, &["beforecopy", "copy"], move |event| {
        event.prevent_default();
        event.stop_immediate_propagation();
        let data = js::get(event, "clipboardData");
        if event.type_() == "copy" {
            noted.set(js::call(&data, "setData", &[&"text/plain".into(), &text.as_str().into()]).is_ok());
        }
    });
    js::call(&js::get(&window, "document"), "execCommand", &[&"copy".into()])?;
    Ok(taken.get())
}
