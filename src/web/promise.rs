//! Callbacks in place of futures, whose executor the overlay and the planner have no room for.

use wasm_bindgen::prelude::*;

use crate::js;

/// What happens next. It is boxed so that one binding serves every callback.
pub type Next = Box<dyn FnOnce(JsValue) -> JsValue>;

/// A function to be called once.
pub fn callback(next: Next) -> JsValue {
    Closure::once_into_js(next)
}

/// Gives `next` whatever settles `promise`, a rejection's reason included, and a promise of its result.
pub fn settled(promise: &JsValue, next: Next) -> JsValue {
    let next = callback(next);
    let promise = of(&js::global("Promise"), "resolve", &[promise]);
    of(&promise, "then", &[&next, &next])
}

/// What a method returns, or `undefined` if it throws.
pub fn of(target: &JsValue, method: &str, args: &[&JsValue]) -> JsValue {
    js::call(target, method, args).unwrap_or_default()
}

/// A new instance of a global class, or `undefined` if it throws.
pub fn new(class: &str, args: &[&JsValue]) -> JsValue {
    js::construct(class, args).unwrap_or_default()
}

/// GETs an address, or POSTs JSON to it, which is gzipped if it is not a string. Gives a promise of
/// `[status, text]`, with no status where no answer came.
pub fn request(address: &str, body: Option<&JsValue>, signal: &JsValue) -> JsValue {
    let init = js::object(&[("signal", signal)]);
    if let Some(body) = body {
        let headers = js::object(&[("content-type", &"application/json".into())]);
        if !body.is_string() {
            js::set(&headers, "content-encoding", &"gzip".into());
        }
        for (name, value) in [("method", &"POST".into()), ("headers", &headers), ("body", body)] {
            js::set(&init, name, value);
        }
    }
    let read = |response: JsValue| {
        let both = js::array(&[&js::get(&response, "status"), &of(&response, "text", &[])]);
        of(&js::global("Promise"), "all", &[&both])
    };
    settled(&of(&js::globals(), "fetch", &[&address.into(), &init]), Box::new(read))
}

/// The status and the text that [`request`] promised. The status is 0 where no answer came.
pub fn answer(answer: &JsValue) -> (u16, String) {
    (js::number(answer, "0") as u16, js::text(answer, "1").unwrap_or_default())
}

/// Any value as JSON, a string too; none for `undefined`.
pub fn stringify(value: &JsValue) -> Option<String> {
    of(&js::global("JSON"), "stringify", &[value]).as_string()
}
