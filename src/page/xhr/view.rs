//! Where a request that was taken over has got to. It is kept in JavaScript, to outlive a trap.
//!
//! A view is a plain object: `state`; `failed`; `hadHead`; `responseURL` and `headers`; `source`, the
//! inner request, while its answer goes through, or else `status`, `statusText` and `bytes`; `upload`,
//! the size of a body that has not been reported sent; `hasReal`, once the real answer has come whole; `stop`, which gives the request up; and
//! `owed`, which fails it.

use wasm_bindgen::prelude::*;

use super::notes;
use crate::{exchange, hook};
use maple_core::http::{self, Headers, Url};
use maple_web::js;

pub const DONE: u8 = 4;

pub fn of(xhr: &JsValue) -> Option<JsValue> {
    Some(js::get(&notes(xhr), "view")).filter(JsValue::is_object)
}

/// Takes a request over. `upload` is the size of its body.
pub fn begin(xhr: &JsValue, notes: &JsValue, upload: Option<f64>) -> JsValue {
    hook::install("facade");
    let url = js::text(notes, "url").unwrap_or_default();
    let view = js::object(&[
        ("state", &1.into()),
        ("upload", &upload.into()),
        ("responseURL", &Url { fragment: None, ..Url::new(&url) }.write().into()),
    ]);
    let owed = js::call(&hook::function("failXhr"), "bind", &[xhr, &view]).unwrap_or_default();
    exchange::owe(&owed);
    js::set(&view, "owed", &owed);
    js::set(notes, "view", &view);
    view
}

/// Lets go of whatever works on a view's behalf.
pub fn stop(view: &JsValue) {
    exchange::paid(&js::get(view, "owed"));
    js::run(view, "stop", &[]);
}

pub fn state(view: &JsValue) -> u8 {
    js::number(view, "state") as u8
}

pub fn set_state(view: &JsValue, state: u8) {
    js::set(view, "state", &state.into());
    if state >= 2 && !has_failed(view) {
        js::set(view, "hadHead", &JsValue::TRUE);
    }
}

pub fn has_failed(view: &JsValue) -> bool {
    js::flag(view, "failed")
}

/// Takes away a view's answer, with no event.
pub fn discard(view: &JsValue, state: u8) {
    js::set(view, "failed", &JsValue::TRUE);
    set_state(view, state);
}

/// Whether a view is still what its request shows; a handler may have aborted it or opened it again.
pub fn is_showing(xhr: &JsValue, view: &JsValue) -> bool {
    of(xhr).as_ref() == Some(view) && !has_failed(view)
}

/// Gives a view a whole answer, which it shows as its state advances. `bytes` is a Uint8Array.
pub fn hold(view: &JsValue, status: u16, headers: &Headers, bytes: &JsValue) {
    let mut lines: Vec<String> = Vec::new();
    for (name, value) in headers.iter() {
        let before = |line: &String| line.split(':').next() < Some(name);
        lines.insert(lines.partition_point(before), [name, ": ", value, "\r\n"].concat());
    }
    js::set(view, "status", &status.into());
    js::set(view, "statusText", &http::reason(status).into());
    js::set(view, "headers", &lines.concat().into());
    js::set(view, "bytes", bytes);
}
