//! Copying and pasting text. A preview on plain http has no `navigator.clipboard`, and a frame may be denied it,
//! so the older copy command stands behind it.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::Event;

use super::dom::{self, Listener};
use maple_web::js;
use maple_web::promise::{of, settled};

fn clipboard() -> JsValue {
    js::get(&js::global("navigator"), "clipboard")
}

/// Hears whether the clipboard took a text.
pub type Done = Box<dyn FnOnce(bool)>;

/// A promise of the clipboard's text, or of something else where the browser refuses.
pub fn read() -> JsValue {
    of(&clipboard(), "readText", &[])
}

pub fn write(text: String, done: Done) {
    let Ok(writing) = js::call(&clipboard(), "writeText", &[&text.as_str().into()]) else {
        return done(by_command(text));
    };
    // A write is fulfilled with nothing, so any value is the reason for a refusal.
    let written = move |refusal: JsValue| {
        done(refusal.is_undefined() || by_command(text));
        JsValue::UNDEFINED
    };
    settled(&writing, Box::new(written));
}

/// Writes a promised text. Safari allows a write only during the click, so it begins now, with the promise.
pub fn write_later(text: JsValue, done: Done) {
    let item = js::construct("ClipboardItem", &[&js::object(&[("text/plain", &text)])]);
    let writing = item.and_then(|item| js::call(&clipboard(), "write", &[&js::array(&[&item])]));
    let written = move |refusal: JsValue| {
        let known = move |text: JsValue| {
            if refusal.is_undefined() {
                done(true)
            } else {
                write(text.as_string().unwrap_or_default(), done)
            }
            JsValue::UNDEFINED
        };
        settled(&text, Box::new(known))
    };
    settled(&writing.unwrap_or_else(|refusal| refusal), Box::new(written));
}

/// Answers the copy event itself, which leaves the page's selection and focus as they are.
fn by_command(text: String) -> bool {
    let taken = Rc::new(Cell::new(false));
    let noted = Rc::clone(&taken);
    let answer = move |event: &Event| {
        event.prevent_default();
        event.stop_immediate_propagation();
        let data = js::get(event, "clipboardData");
        if event.type_() == "copy" {
            noted.set(js::call(&data, "setData", &[&"text/plain".into(), &text.as_str().into()]).is_ok());
        }
    };
    // WebKit runs the command with nothing selected only if `beforecopy` is cancelled.
    let _listening = Listener::new(&dom::window(), "beforecopy copy", true, Box::new(answer));
    js::run(&dom::document(), "execCommand", &[&"copy".into()]);
    taken.get()
}
