//! The platform's `Request`, and the settings that make one.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use crate::body::Message;
use crate::dom::{AbortSignal, Stream};
use crate::host;
use maple_web::js::{self, Outcome};
use maple_web::plain;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Request, extends = Message)]
    #[derive(Clone)]
    pub type JsRequest;
    #[wasm_bindgen(constructor, catch, js_class = "Request")]
    pub fn new(input: &JsValue, init: &JsValue) -> Outcome<JsRequest>;
    #[wasm_bindgen(method, getter)]
    pub fn url(this: &JsRequest) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn method(this: &JsRequest) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn mode(this: &JsRequest) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn keepalive(this: &JsRequest) -> bool;
    /// A polyfill may have none.
    #[wasm_bindgen(method, getter)]
    pub fn signal(this: &JsRequest) -> Option<AbortSignal>;
    #[wasm_bindgen(method, getter)]
    pub fn headers(this: &JsRequest) -> RequestHeaders;
    /// Firefox has no such member. In WebKit, to read it turns any body into a stream, which cannot be sent.
    #[wasm_bindgen(method, getter)]
    pub fn body(this: &JsRequest) -> Option<Stream>;
    #[wasm_bindgen(method, catch, js_name = clone)]
    pub fn split(this: &JsRequest) -> Outcome<JsRequest>;
    #[wasm_bindgen(method, catch, js_name = formData)]
    pub fn fields(this: &JsRequest) -> Outcome<Promise>;

    pub type RequestHeaders;
    #[wasm_bindgen(method, catch)]
    pub fn set(this: &RequestHeaders, name: &str, value: &str) -> Outcome<()>;
    #[wasm_bindgen(method, catch)]
    pub fn delete(this: &RequestHeaders, name: &str) -> Outcome<()>;

    /// What the page gave as either argument of `fetch`, whose getters may be its own.
    pub type Settings;
    #[wasm_bindgen(method, getter, catch)]
    pub fn url(this: &Settings) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    pub fn method(this: &Settings) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    pub fn headers(this: &Settings) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    pub fn body(this: &Settings) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    pub fn mode(this: &Settings) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    pub fn keepalive(this: &Settings) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    pub fn signal(this: &Settings) -> Outcome<JsValue>;
}

/// `instanceof` misses one from another frame, and the class name misses a subclass that has its own.
pub fn is_request(value: &JsValue) -> bool {
    !value.is_string() && (value.is_instance_of::<JsRequest>() || plain::class(value) == "Request")
}

impl JsRequest {
    /// A Request with a copy of this one's body, unless that is a stream, which may never end.
    pub fn copy(&self) -> Outcome<Self> {
        let copy = self.split()?;
        // The one way to tell: a streamed body is refused in `no-cors` mode.
        let probe = js::parse(r#"{"method":"POST","mode":"no-cors","cache":"default","redirect":"follow"}"#);
        Self::new(&copy, &probe).inspect_err(|_| copy.cancel_body(&JsValue::UNDEFINED))
    }

    pub fn cancel_body(&self, reason: &JsValue) {
        self.body().iter().for_each(|stream| host::when(stream.cancel(reason), drop));
    }
}
