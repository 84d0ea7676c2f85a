//! The comment being written, kept through a reload. Its text is in the tab's storage. Its screenshot is in
//! IndexedDB, since a few megabytes would leave the page's own storage no room.

use wasm_bindgen::prelude::*;

use maple_core::json::Object;
use maple_web::js;
use maple_web::promise::{callback, new, of};

/// The key in `sessionStorage`, and the name of the database and of its one store.
const NAME: &str = "maple-mock-comment";

#[derive(Default)]
pub struct Kept {
    /// Names the draft, here and to the route. Blank while there is none.
    pub key: String,
    /// The screenshot's `Blob`.
    pub image: JsValue,
    /// One that the model has yet to accept.
    pub pasted: JsValue,
}

impl Kept {
    /// Gives the text that was kept, and later calls `found` with the screenshot, if there was one.
    pub fn restore(&mut self, found: JsValue) -> Option<String> {
        let draft = js::parse(&of(&js::global("sessionStorage"), "getItem", &[&NAME.into()]).as_string()?);
        self.key = js::text(&draft, "key")?;
        if js::flag(&draft, "screenshot") {
            database("get", &[&self.key.as_str().into()], found);
        }
        js::text(&draft, "text")
    }

    pub fn keep(&mut self, text: &str, has_image: bool) {
        let (storage, pasted) = (js::global("sessionStorage"), std::mem::take(&mut self.pasted));
        // Another screenshot makes another comment, even with the same words.
        if self.image.is_object() && (pasted.is_object() || !has_image) {
            database("delete", &[&std::mem::take(&mut self.key).into()], JsValue::NULL);
            self.image = JsValue::UNDEFINED;
        }
        if text.is_empty() && !has_image {
            self.key.clear();
            return js::run(&storage, "removeItem", &[&NAME.into()]);
        }
        if self.key.is_empty() || pasted.is_object() {
            let random = of(&js::global("crypto"), "getRandomValues", &[&new("Uint32Array", &[&5.into()])]);
            self.key = of(&random, "join", &[&"-".into()]).as_string().unwrap_or_default();
        }
        if pasted.is_object() {
            database("put", &[&pasted, &self.key.as_str().into()], JsValue::NULL);
            self.image = pasted;
        }
        let draft = Object::new().text("key", &self.key).text("text", text);
        let draft = draft.raw_if("screenshot", has_image.then_some("true")).end();
        js::run(&storage, "setItem", &[&NAME.into(), &draft.into()]);
    }
}

/// Calls a method of the store. `done` hears its request's `success` event.
fn database(method: &'static str, args: &[&JsValue], done: JsValue) {
    let opened = |event: &JsValue| js::get(&js::get(event, "target"), "result");
    let (opening, args) = (of(&js::global("indexedDB"), "open", &[&NAME.into()]), js::array(args));
    let create = move |event| of(&opened(&event), "createObjectStore", &[&NAME.into()]);
    let run = move |event| {
        let database = opened(&event);
        let transaction = of(&database, "transaction", &[&NAME.into(), &"readwrite".into()]);
        let store = of(&transaction, "objectStore", &[&NAME.into()]);
        js::set(&of(&js::get(&store, method), "apply", &[&store, &args]), "onsuccess", &done);
        of(&database, "close", &[])
    };
    js::set(&opening, "onupgradeneeded", &callback(Box::new(create)));
    js::set(&opening, "onsuccess", &callback(Box::new(run)));
}
