//! A handler forwards a request by making it again with a mark, which tells that handler to let it
//! by. The host's own handlers so get their turn before the network, which never sees the mark.
//!
//! MSW's worker sends its own copy of a request on, so there the mark is the URL's fragment. In Node,
//! MSW 3 loses fragments, and the mark is a header that the first handler takes off again.

use js_sys::WeakMap;
use wasm_bindgen::prelude::*;

use maple_core::http::{Request, Url};
use maple_web::js;

const HEADER: &str = "x-maple-forwarded";

thread_local! {
    /// The marks taken off each request, for the handlers after the first.
    static TAKEN: JsValue = WeakMap::new().into();
}

/// The marks of the handlers that have forwarded a `Request`.
pub fn take(request: &JsValue) -> String {
    let (headers, taken) = (js::get(request, "headers"), TAKEN.with(Clone::clone));
    if let Some(marks) = js::call(&headers, "get", &[&HEADER.into()]).ok().filter(JsValue::is_string) {
        drop(js::call(&taken, "set", &[request, &marks]));
        drop(js::call(&headers, "delete", &[&HEADER.into()]));
    }
    let marks = js::call(&taken, "get", &[request]).ok().and_then(|marks| marks.as_string());
    marks.or_else(|| Url::new(&js::text(request, "url")?).fragment.map(String::from)).unwrap_or_default()
}

pub fn put(request: &mut Request, marks: &str) {
    if js::get(&js::global("navigator"), "serviceWorker").is_object() {
        request.url = Url { fragment: Some(marks), ..Url::new(&request.url) }.write();
    } else {
        request.headers.set(HEADER, marks);
    }
}
