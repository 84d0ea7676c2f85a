//! The platform's `XMLHttpRequest`.

use js_sys::JsString;
use wasm_bindgen::prelude::*;

use crate::dom::{Event, EventTarget};
use maple_web::js::Outcome;

pub const CLASS: &str = "XMLHttpRequest";

pub const OPENED: u8 = 1;
pub const HEADERS_RECEIVED: u8 = 2;
pub const LOADING: u8 = 3;
pub const DONE: u8 = 4;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = XMLHttpRequest, extends = EventTarget)]
    #[derive(Clone, PartialEq)]
    pub type Xhr;
    #[wasm_bindgen(constructor, catch, js_class = "XMLHttpRequest")]
    pub fn new() -> Outcome<Xhr>;
    #[wasm_bindgen(method, getter, js_name = readyState)]
    pub fn ready_state(this: &Xhr) -> u8;
    #[wasm_bindgen(method, getter)]
    pub fn status(this: &Xhr) -> u16;
    #[wasm_bindgen(method, getter, js_name = statusText)]
    pub fn status_text(this: &Xhr) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn response(this: &Xhr) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = responseURL)]
    pub fn response_url(this: &Xhr) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn upload(this: &Xhr) -> EventTarget;
    #[wasm_bindgen(method, getter)]
    pub fn timeout(this: &Xhr) -> f64;
    #[wasm_bindgen(method, getter, js_name = withCredentials)]
    pub fn with_credentials(this: &Xhr) -> bool;
    #[wasm_bindgen(method, getter, js_name = responseType)]
    pub fn response_type(this: &Xhr) -> JsString;
    #[wasm_bindgen(method, catch, setter)]
    pub fn set_timeout(this: &Xhr, ms: f64) -> Outcome<()>;
    #[wasm_bindgen(method, catch, setter = withCredentials)]
    pub fn set_with_credentials(this: &Xhr, with: bool) -> Outcome<()>;
    #[wasm_bindgen(method, catch, setter = responseType)]
    pub fn set_response_type(this: &Xhr, kind: &JsString) -> Outcome<()>;
    /// Asking for one header that is not exposed would put an error in the console.
    #[wasm_bindgen(method, js_name = getAllResponseHeaders)]
    pub fn headers(this: &Xhr) -> JsValue;
    #[wasm_bindgen(method, catch, js_name = setRequestHeader)]
    pub fn set_header(this: &Xhr, name: &str, value: &str) -> Outcome<()>;
    #[wasm_bindgen(method, catch, js_name = overrideMimeType)]
    pub fn override_mime(this: &Xhr, mime: &str) -> Outcome<()>;
    #[wasm_bindgen(method, catch)]
    pub fn abort(this: &Xhr) -> Outcome<()>;

    #[wasm_bindgen(extends = Event)]
    pub type ProgressEvent;
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, init: &JsValue) -> ProgressEvent;
    #[wasm_bindgen(method, getter)]
    pub fn loaded(this: &ProgressEvent) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn total(this: &ProgressEvent) -> f64;

    #[wasm_bindgen(js_name = DOMException)]
    pub type DomException;
    #[wasm_bindgen(constructor, js_class = "DOMException")]
    pub fn new(message: &str, name: &str) -> DomException;
}
