//! A handler forwards a request by making it again with a mark, and lets a request with its own mark pass. So the
//! host's handlers see the request before the network does. The network never sees the mark.
//!
//! MSW's worker sends its own copy of a request on, so there the mark is the URL's fragment. In Node,
//! MSW 3 loses fragments, and the mark is a header that the first handler takes off again.

use js_sys::{Object, WeakMap};
use wasm_bindgen::prelude::*;

use crate::message::{HeaderList, Message};
use maple_core::http::{Request, Url};
use maple_web::js::Outcome;

const HEADER: &str = "x-maple-forwarded";

members!(struct Globals { navigator: "navigator" });
members!(struct Navigator { service_worker: "serviceWorker" });

thread_local! {
    /// The marks taken off each request, for the handlers after the first.
    static TAKEN: WeakMap = WeakMap::new();
}

/// The marks of the handlers that have forwarded a `Request`.
pub fn take(request: &Message) -> Outcome<String> {
    let (headers, taken) =
        (request.headers()?.value.unchecked_into::<HeaderList>(), TAKEN.with(Clone::clone));
    let key = request.0.unchecked_ref::<Object>();
    let marks = headers.get(HEADER)?;
    if marks.is_string() {
        taken.set(key, &marks);
        headers.delete(HEADER)?;
    }
    let url = request.url()?.as_string().unwrap_or_default();
    Ok(taken.get(key).as_string().or(Url::new(&url).fragment.map(String::from)).unwrap_or_default())
}

pub fn put(request: &mut Request, marks: &str) -> Outcome<()> {
    if Navigator(Globals(js_sys::global().into()).navigator()?.value).service_worker()?.is_object() {
        request.url = Url { fragment: Some(marks), ..Url::new(&request.url) }.write();
    } else {
        request.headers.set(HEADER, marks);
    }
    Ok(())
}
