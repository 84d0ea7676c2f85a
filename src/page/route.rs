//! Reads from Maple's own route.

use wasm_bindgen::prelude::*;

use crate::body::Message;
use crate::dom::Response;
use crate::{host, session};
use maple_web::js::{self, Outcome};

#[wasm_bindgen]
extern "C" {
    /// Our own patch lets the route's requests through.
    #[wasm_bindgen(catch)]
    fn fetch(url: &str) -> Outcome<JsValue>;
}

/// The address of a path under the route.
pub fn address(path: &str) -> String {
    session::read(|session| format!("{}{path}", session.options.endpoint())).unwrap_or_default()
}

/// Gives `next` the text at a path, or why there is none, within the time limit.
pub fn get(path: &str, next: impl FnOnce(Result<String, String>) + 'static) {
    let read = |response: Outcome| match response?.unchecked_into::<Response>() {
        response if response.status() == 200 => response.unchecked_ref::<Message>().text().map(JsValue::from),
        response => Err(js::error("Error", &format!("the route answered {}", response.status()))),
    };
    let text = fetch(&address(path)).and_then(|sent| host::then(&sent, read)).map(JsValue::from);
    host::within_time(text, Box::new(|text| next(text.map(|text| text.as_string().unwrap_or_default()))));
}
