//! The request of a `fetch` that was taken over, and the promise that the page holds for it.

use js_sys::{Function, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;

use super::request::JsRequest;
use crate::dom::{self, AbortSignal, Response};
use crate::exchange::Real;
use crate::host::{self, Deferred};
use crate::{kept, layers};
use maple_core::http;
use maple_core::resolve::Changes;
use maple_web::js::Outcome;
use maple_web::{plain, record};

/// What a request made again takes from the first.
const SETTINGS: &str =
    "method headers mode credentials cache redirect referrer referrerPolicy integrity keepalive signal";

record! {
    /// It is kept in JavaScript, so that the next instance can settle it after a trap.
    pub type PendingFetch {
        original, set_original: Function;
        /// The page's request as it was when it called, whatever it does to its arguments afterwards.
        request, set_request: JsRequest;
        /// The request's signal, if the page gave one.
        abort_signal, set_abort_signal: Option<AbortSignal>;
        deferred, set_deferred: Deferred;
    }
}

impl PendingFetch {
    pub fn promise(&self) -> JsValue {
        self.deferred().promise().into()
    }

    pub fn settle(&self, outcome: Outcome) {
        kept::untrack_pending(&self.deferred().reject());
        self.deferred().settle(outcome);
    }

    /// Has `listener` called if the page aborts the request.
    pub fn on_abort(&self, listener: &Function) -> Outcome<()> {
        self.abort_signal().map_or(Ok(()), |signal| signal.listen("abort", listener, false))
    }

    /// Calls the original.
    pub fn send(&self, request: &JsRequest) -> Outcome {
        self.original().call1(&dom::window::<JsValue>(), request)
    }

    /// Sends the request with changes. With `keep`, it can be sent again, for the late calls of a streamed batch.
    pub fn forward(&self, changes: Changes, keep: bool) -> Outcome<Promise> {
        let source = if keep { self.request().split()? } else { self.request() };
        let (fetch, Changes { url, body, headers }) = (self.clone(), changes);
        // A Request cannot change its URL, nor lend its body to another but by being read.
        let own_body =
            (url.is_some() && body.is_none() && http::has_body(&source.method())).then(|| source.blob());
        let send = move |content: Outcome| {
            let request = match content? {
                none if url.is_none() && none.is_undefined() => source,
                content => remade(&source, &url.unwrap_or_else(|| source.url()), &content)?,
            };
            for (name, value) in &headers {
                match value {
                    Some(value) => request.headers().set(name, value)?,
                    None => request.headers().delete(name)?,
                }
            }
            fetch.send(&request)
        };
        match own_body {
            Some(read) => host::then(&read?.into(), send),
            None => {
                send(Ok(body.as_deref().map(plain::view).unwrap_or_default())).map(JsCast::unchecked_into)
            }
        }
    }
}

/// A request like `source`, with another address or body.
fn remade(source: &JsRequest, url: &str, body: &JsValue) -> Outcome<JsRequest> {
    let init = Object::new();
    for name in SETTINGS.split(' ').map(JsValue::from) {
        Reflect::set(&init, &name, &Reflect::get(source, &name)?)?;
    }
    Reflect::set(&init, &"body".into(), body)?;
    JsRequest::new(&url.into(), &init)
}

/// Takes the head of what the original resolved with.
pub fn heard(source: JsValue) -> Real {
    let Some(response) = Response::of(&source) else {
        return Real { source, ..Real::default() };
    };
    let (status, headers) = (response.status(), response.headers());
    layers::heard(&headers);
    Real { source, status, headers, ..Real::default() }
}
