//! What the page reads of a request's body, and when.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use crate::dom::{Location, Response};
use crate::session;
use maple_core::http::{self, Request, Url};
use maple_core::json::MAX_BYTES;
use maple_core::resolve::MAX_SPLIT;
use maple_web::js::Outcome;
use maple_web::plain;

#[wasm_bindgen]
extern "C" {
    type Text;
    #[wasm_bindgen(method, catch)]
    fn concat(this: &Text, value: &JsValue) -> Outcome<JsValue>;

    type Headers;
    #[wasm_bindgen(method, catch)]
    fn get(this: &Headers, name: &str) -> Outcome<JsValue>;

    pub type URLSearchParams;
    #[wasm_bindgen(constructor, catch)]
    fn new(source: &JsValue) -> Outcome<URLSearchParams>;

    pub type FormData;
    #[wasm_bindgen(constructor, catch)]
    fn new() -> Outcome<FormData>;
    #[wasm_bindgen(method, catch)]
    fn append(this: &FormData, name: &JsValue, value: &JsValue) -> Outcome<()>;

    /// A `Request` or a `Response`.
    #[derive(Clone)]
    pub type Message;
    #[wasm_bindgen(method, catch)]
    pub fn blob(this: &Message) -> Outcome<Promise>;
    /// A Blob has these two as well.
    #[wasm_bindgen(method, catch)]
    pub fn text(this: &Message) -> Outcome<Promise>;
    #[wasm_bindgen(method, catch, js_name = arrayBuffer)]
    pub fn buffer(this: &Message) -> Outcome<Promise>;
}

/// A value as the browser makes a string of it. Unlike `String`, this throws for a Symbol.
pub fn to_text(value: &JsValue) -> Outcome {
    JsValue::from("").unchecked_ref::<Text>().concat(value)
}

pub fn is_own_origin(url: &str) -> bool {
    Location::origin() == Url::new(url).origin
}

/// One header of a `Headers`, or of `getAllResponseHeaders`' text.
pub fn header(source: &JsValue, name: &str) -> Option<String> {
    match source.as_string() {
        Some(lines) => http::Headers::from_lines(&lines).get(name).map(String::from),
        None => source.is_object().then(|| source.unchecked_ref::<Headers>().get(name))?.ok()?.as_string(),
    }
}

/// A body as it is now, whatever the page does to it before it is sent.
pub fn snapshot(content: &JsValue) -> Outcome {
    Ok(match plain::class(content).as_str() {
        "URLSearchParams" => URLSearchParams::new(content)?.into(),
        "FormData" => {
            let copy = FormData::new()?;
            copy.append_all(content)?;
            copy.into()
        }
        _ if plain::byte_length(content) > Some(0) => plain::copy(content)?.into(),
        _ => content.clone(),
    })
}

impl FormData {
    pub fn append_all(&self, fields: &JsValue) -> Outcome<()> {
        plain::entries(fields)?.iter().try_for_each(|(name, value)| self.append(name, value))
    }
}

/// Whether a body that takes time to read may say what its request is. A form with files matters only to a mock.
pub fn is_worth_reading(media_type: &str) -> bool {
    http::is_json(media_type)
        || ["application/graphql", "text/plain", "application/x-www-form", "multipart/mixed"]
            .iter()
            .any(|start| media_type.starts_with(start))
        || (media_type.starts_with("multipart/form-data") && !session::is_idle())
}

/// A request with as much of `content` as can be had at once.
pub fn with_content(request: Request, content: &JsValue) -> Request {
    let most = if session::is_idle() { MAX_SPLIT } else { MAX_BYTES };
    plain::with_content(request, content, most)
}

/// A request with the body that was read for it, if that could be.
pub fn with_read(request: Request, read: Outcome) -> Request {
    match read {
        Ok(content) => with_content(request, &content),
        Err(_) => request,
    }
}

/// The request that the browser makes of a head and a body: a Blob lends its type, and some methods have no body.
pub fn request(mut head: Request, content: &JsValue) -> Request {
    if let Some(media_type) = plain::blob_type(content).filter(|_| head.headers.content_type().is_empty()) {
        head.headers.set("content-type", &media_type);
    }
    if http::has_body(&head.method) { with_content(head, content) } else { head }
}

/// The promise of any body as a Blob.
pub fn as_blob(content: &JsValue) -> Outcome<Promise> {
    Response::new(content, &JsValue::UNDEFINED)?.unchecked_ref::<Message>().blob()
}
