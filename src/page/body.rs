//! What the page reads of a request's body, and when.

use wasm_bindgen::prelude::*;

use super::state;
use maple_core::http::{self, Request, Url};
use maple_core::json::MAX_BYTES;
use maple_core::resolve::MAX_SPLIT;
use maple_web::js::{self, Outcome};
pub use maple_web::plain::*;

#[wasm_bindgen]
extern "C" {
    pub type Document;
    /// What a relative address is resolved against now.
    #[wasm_bindgen(static_method_of = Document, js_class = "document", getter = baseURI)]
    pub fn base() -> JsValue;

    #[wasm_bindgen(js_name = Request)]
    type FetchRequest;

    type Text;
    #[wasm_bindgen(method, catch)]
    fn concat(this: &Text, value: &JsValue) -> Result<JsValue, JsValue>;
}

/// A value as the browser makes a string of it. Unlike `String`, this throws for a Symbol.
pub fn to_text(value: &JsValue) -> Outcome {
    JsValue::from("").unchecked_ref::<Text>().concat(value)
}

/// `instanceof` misses one from another frame, and the class name misses a subclass that has its own.
pub fn is_request(value: &JsValue) -> bool {
    !value.is_string() && (value.is_instance_of::<FetchRequest>() || class(value) == "Request")
}

pub fn is_own_origin(url: &str) -> bool {
    js::text(&js::global("location"), "origin").is_some_and(|own| own == Url::new(url).origin)
}

/// One header of a `Headers`, or of `getAllResponseHeaders`' text.
pub fn header(source: &JsValue, name: &str) -> Option<String> {
    match source.as_string() {
        Some(lines) => http::Headers::from_lines(&lines).get(name).map(String::from),
        None => js::call(source, "get", &[&js::key(name)]).ok()?.as_string(),
    }
}

/// A body as it is now, whatever the page does to it before it is sent.
pub fn snapshot(content: &JsValue) -> Outcome {
    match class(content).as_str() {
        "URLSearchParams" => js::construct("URLSearchParams", &[content]),
        "FormData" => {
            let copy = js::construct("FormData", &[])?;
            for field in js::items(content) {
                js::call(&js::get(&copy, "append"), "apply", &[&copy, &field])?;
            }
            Ok(copy)
        }
        _ if js::get(content, "byteLength").is_truthy() => js::call(&as_view(content)?, "slice", &[]),
        _ => Ok(content.clone()),
    }
}

/// Whether a body that takes time to read may say what its request is. A form with files matters only to a mock.
pub fn is_worth_reading(media_type: &str) -> bool {
    http::is_json(media_type)
        || ["application/graphql", "text/plain", "application/x-www-form"]
            .iter()
            .any(|start| media_type.starts_with(start))
        || (media_type.starts_with("multipart/form-data") && !state::is_idle())
}

/// A request with as much of `content` as can be had at once.
pub fn with_content(request: Request, content: &JsValue) -> Request {
    let most = if state::is_idle() { MAX_SPLIT } else { MAX_BYTES };
    maple_web::plain::with_content(request, content, most)
}

/// The promise of any body as a Blob.
pub fn as_blob(content: &JsValue) -> Outcome {
    js::call(&js::construct("Response", &[content])?, "blob", &[])
}
