//! Copying and pasting text. A preview on plain http has no `navigator.clipboard`, and a frame may be denied it,
//! so the older copy command stands behind it.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::futures::JsFuture;
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, Event, HtmlDocument};

use crate::browser::{self, Listener};
use maple_web::js::{self, Outcome};
use maple_web::request::resolved;

// web-sys takes the clipboard for granted, and would not catch the error where there is none.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = readText)]
    fn read_text() -> Outcome<JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_text(text: &str) -> Outcome<JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = write)]
    fn write_items(items: &Array) -> Outcome<JsValue>;

    type ClipboardItem;
    #[wasm_bindgen(constructor, catch)]
    fn new(formats: &Formats) -> Outcome<ClipboardItem>;

    type Formats;
    #[wasm_bindgen(method, setter = "text/plain")]
    fn set_text(this: &Formats, text: &Promise);
}

// Safari allows the clipboard only during the click. So each function here calls it at once, and only then gives
// a future.

/// The clipboard's text; none where the browser refuses.
pub fn read() -> impl Future<Output = Option<String>> {
    let reading = read_text();
    async move { resolved(&reading.ok()?).await.ok()?.as_string() }
}

/// Whether the clipboard took the text.
pub fn write(text: String) -> impl Future<Output = bool> {
    let writing = write_text(&text).map(|writing| resolved(&writing)).map_err(|_| by_command(text.clone()));
    async move {
        match writing {
            Ok(writing) => writing.await.is_ok() || by_command(text),
            Err(is_taken) => is_taken,
        }
    }
}

/// Whether the clipboard took a promised text. If the promise is rejected, nothing is written.
pub fn write_later(text: Promise) -> impl Future<Output = Option<bool>> {
    let formats: Formats = js::blank();
    formats.set_text(&text);
    let writing = ClipboardItem::new(&formats).and_then(|item| write_items(&Array::of1(&item)));
    let (writing, text) = (writing.map(|writing| resolved(&writing)), JsFuture::from(text));
    async move {
        let text = text.await.ok()?.as_string()?;
        if let Ok(writing) = writing
            && writing.await.is_ok()
        {
            return Some(true);
        }
        Some(write(text).await)
    }
}

/// Answers the copy event itself, which leaves the page's selection and focus as they are.
fn by_command(text: String) -> bool {
    let taken = Rc::new(Cell::new(false));
    let noted = Rc::clone(&taken);
    let answer = move |event: &Event| {
        event.prevent_default();
        event.stop_immediate_propagation();
        if event.type_() == "copy" {
            let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
            noted.set(data.is_some_and(|data| data.set_data("text/plain", &text).is_ok()));
        }
    };
    // WebKit runs the command with nothing selected only if `beforecopy` is cancelled.
    let _listening = Listener::new(&browser::window(), "beforecopy copy", true, Box::new(answer));
    browser::document().unchecked_ref::<HtmlDocument>().exec_command("copy").is_ok() && taken.get()
}
