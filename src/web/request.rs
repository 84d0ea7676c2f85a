//! The box's own requests to Maple's route.
//!
//! They go through the page's `fetch`, which an app may have wrapped. gloo-net panics when such a wrapper rejects
//! with anything but an `Error`, or resolves with anything but a `Response`, so `fetch` is bound here.

use js_sys::futures::JsFuture;
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::js::{self, Outcome};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch)]
    fn fetch(address: &str, init: &RequestInit) -> Outcome<JsValue>;

    type RequestInit;
    #[wasm_bindgen(method, setter)]
    fn set_body(this: &RequestInit, body: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_signal(this: &RequestInit, signal: &JsValue);

    type Response;
    #[wasm_bindgen(method, getter, catch)]
    fn status(this: &Response) -> Outcome<u16>;
    #[wasm_bindgen(method, catch)]
    fn text(this: &Response) -> Outcome<JsValue>;
}

/// What a request sends.
#[derive(Clone, Copy)]
pub enum Request<'a> {
    Get,
    /// JSON to POST.
    Post(&'a str),
    /// Gzipped JSON to POST.
    PostGzipped(&'a Uint8Array),
}

/// What the route answered. The status is 0 where no answer came.
#[derive(Default)]
pub struct Answer {
    pub status: u16,
    pub text: String,
}

impl Request<'_> {
    /// `signal` is an `AbortSignal`.
    pub async fn send(self, address: &str, signal: &JsValue) -> Answer {
        self.try_send(address, signal).await.unwrap_or_default()
    }

    async fn try_send(self, address: &str, signal: &JsValue) -> Outcome<Answer> {
        let post =
            |more| format!(r#"{{"method":"POST","headers":{{"content-type":"application/json"{more}}}}}"#);
        let (init, body) = match self {
            Self::Get => ("{}".to_owned(), JsValue::UNDEFINED),
            Self::Post(json) => (post(""), json.into()),
            Self::PostGzipped(bytes) => (post(r#","content-encoding":"gzip""#), bytes.into()),
        };
        let init: RequestInit = js::parse(&init).unchecked_into();
        init.set_body(&body);
        init.set_signal(signal);
        let response: Response = resolved(&fetch(address, &init)?).await?.unchecked_into();
        let text = resolved(&response.text()?).await?.as_string().unwrap_or_default();
        Ok(Answer { status: response.status()?, text })
    }
}

/// JavaScript's `await`, which takes any value.
pub fn resolved(value: &JsValue) -> JsFuture {
    JsFuture::from(Promise::resolve(value))
}
