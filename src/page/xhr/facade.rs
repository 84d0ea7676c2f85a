//! What the page sees of a request that was taken over: its properties, and its events in the
//! standard's order. The hooks that serve them exist only once there is such a request.
//!
//! A view is a plain object: `state`; `source`, the inner request, while its answer goes through;
//! else `status`, `statusText`, `responseURL`, `headers` and `bytes`; `upload`, the size of a body
//! that has not been reported sent; `stop`, which gives the request up; and `owed`, which fails it.

use wasm_bindgen::prelude::*;

use super::{CLASS, notes};
use crate::http::{self, Response};
use crate::js::{self, Outcome};
use crate::page::hook::{self, Hooks, Invocation, Place};
use crate::page::{body, exchange};

pub const HOOKS: &[Hooks] = &[
    Hooks(
        Place::Getters(CLASS),
        "readyState status statusText responseURL response responseText responseXML",
        property,
    ),
    Hooks(Place::Methods(CLASS), "getResponseHeader getAllResponseHeaders", header),
    Hooks(Place::Methods(CLASS), "abort", abort),
    Hooks(Place::Setters(CLASS), "responseType withCredentials timeout", setting),
    Hooks(Place::Loose, "failXhr", fail_owed),
];

const DONE: u8 = 4;

fn view_of(xhr: &JsValue) -> Option<JsValue> {
    Some(js::get(&notes(xhr), "view")).filter(JsValue::is_object)
}

/// Whether a view is still what its request shows; a handler may have aborted it or opened it again.
pub fn is_showing(xhr: &JsValue, view: &JsValue) -> bool {
    view_of(xhr).as_ref() == Some(view) && !js::get(view, "failed").is_truthy()
}

/// The state that a taken request shows.
pub fn ready_state(xhr: &JsValue) -> Option<u8> {
    view_of(xhr).map(|view| js::number(&view, "state") as u8)
}

/// Takes a request over. `upload` is the size of its body.
pub fn begin(xhr: &JsValue, notes: &JsValue, upload: Option<f64>) -> JsValue {
    hook::install("facade", HOOKS);
    let view = js::object(&[("state", &1.into()), ("upload", &upload.into())]);
    let owed = js::call(&hook::function("failXhr", None), "bind", &[xhr, &view]).unwrap_or_default();
    exchange::owe(&owed);
    js::set(&view, "owed", &owed);
    js::set(notes, "view", &view);
    view
}

/// Lets go of whatever works on a view's behalf.
pub fn stop(view: &JsValue) {
    exchange::paid(&js::get(view, "owed"));
    drop(js::call(view, "stop", &[]));
}

/// Fires an event, with progress as bytes done and bytes in all.
pub fn fire(target: &JsValue, name: &str, progress: Option<(f64, f64)>) {
    let event = match progress {
        Some((loaded, total)) => {
            let init = js::object(&[
                ("loaded", &loaded.into()),
                ("total", &total.into()),
                ("lengthComputable", &(total > 0.0).into()),
            ]);
            js::construct("ProgressEvent", &[&name.into(), &init])
        }
        None => js::construct("Event", &[&name.into()]),
    };
    drop(event.and_then(|event| js::call(target, "dispatchEvent", &[&event])));
}

/// Moves to a state, and says whether the page's handlers left the request alone.
pub fn enter(xhr: &JsValue, view: &JsValue, state: u8) -> bool {
    js::set(view, "state", &state.into());
    fire(xhr, "readystatechange", None);
    is_showing(xhr, view)
}

/// Reports the body sent, unless that has been done.
pub fn uploaded(xhr: &JsValue, view: &JsValue) -> bool {
    if let Some(size) = js::get(view, "upload").as_f64() {
        js::set(view, "upload", &JsValue::UNDEFINED);
        for name in ["progress", "load", "loadend"] {
            fire(&js::get(xhr, "upload"), name, Some((size, size)));
        }
    }
    is_showing(xhr, view)
}

/// Ends a request that has its whole answer.
pub fn complete(xhr: &JsValue, view: &JsValue, progress: (f64, f64)) {
    stop(view);
    enter(xhr, view, DONE);
    fire(xhr, "load", Some(progress));
    fire(xhr, "loadend", Some(progress));
}

/// Shows an answer that is whole. `content` is a Uint8Array, whatever `response` has for a body.
pub fn show(xhr: &JsValue, view: &JsValue, response: &Response, content: &JsValue, is_async: bool) {
    if is_async && !uploaded(xhr, view) {
        return;
    }
    let mut lines: Vec<String> = Vec::new();
    for (name, value) in response.headers.iter() {
        let before = |line: &String| line.split(':').next() < Some(name);
        lines.insert(lines.partition_point(before), [name, ": ", value, "\r\n"].concat());
    }
    js::set(view, "status", &response.status.into());
    js::set(view, "headers", &lines.concat().into());
    if js::get(view, "statusText").is_undefined() {
        js::set(view, "statusText", &http::reason(response.status).into());
    }
    let (size, stated) = (body::size(content) as f64, response.headers.get("content-length").is_some());
    let progress =
        (size, if stated && response.headers.get("content-encoding").is_none() { size } else { 0.0 });
    if is_async && !enter(xhr, view, 2) {
        return;
    }
    js::set(view, "bytes", content);
    if is_async && size > 0.0 {
        if !enter(xhr, view, 3) {
            return;
        }
        fire(xhr, "progress", Some(progress));
    }
    if is_showing(xhr, view) {
        complete(xhr, view, progress);
    }
}

/// Ends a request with `error`, `abort` or `timeout`. A synchronous one, with no event named, throws instead.
pub fn fail(xhr: &JsValue, view: &JsValue, event: &str) {
    if !is_showing(xhr, view) {
        return;
    }
    stop(view);
    js::set(view, "failed", &JsValue::TRUE);
    if event.is_empty() {
        js::set(view, "state", &DONE.into());
        return;
    }
    enter(xhr, view, DONE);
    let upload = js::get(view, "upload").as_f64().map(|_| js::get(xhr, "upload"));
    for target in upload.iter().chain([xhr]) {
        fire(target, event, Some((0.0, 0.0)));
        fire(target, "loadend", Some((0.0, 0.0)));
    }
}

fn fail_owed(call: &Invocation, _: &str) -> Outcome {
    drop(js::call(&js::get(&call.arg(0), "inner"), "abort", &[]));
    fail(&call.receiver(), &call.arg(0), "error");
    Ok(JsValue::UNDEFINED)
}

fn abort(call: &Invocation, _: &str) -> Outcome {
    let xhr = call.receiver();
    let Some(view) = view_of(&xhr) else { return call.pass() };
    if ready_state(&xhr) != Some(DONE) {
        fail(&xhr, &view, "abort");
    }
    if js::number(&view, "state") as u8 == DONE {
        js::set(&view, "state", &0.into());
        js::set(&view, "failed", &JsValue::TRUE);
    }
    Ok(JsValue::UNDEFINED)
}

/// The native object is still open and unsent, so it would allow what the page's must refuse.
pub fn refuse_misuse(call: &Invocation, name: &str) -> Outcome<()> {
    let Some(state) = ready_state(&call.receiver()) else { return Ok(()) };
    let is_refused = match name {
        "overrideMimeType" | "responseType" => state >= 3,
        "withCredentials" => state != 0,
        "timeout" => false,
        _ => true,
    };
    if !is_refused {
        return Ok(());
    }
    // An object that was never opened lends the platform's own words, where it refuses too.
    js::call(&call.original(), "apply", &[&js::construct(CLASS, &[])?, &call.args()])?;
    Err(js::construct(
        "DOMException",
        &[&[name, " cannot be used in this state."].concat().into(), &"InvalidStateError".into()],
    )?)
}

fn setting(call: &Invocation, name: &str) -> Outcome {
    refuse_misuse(call, name)?;
    call.pass()?;
    match view_of(&call.receiver()) {
        Some(view) if name == "timeout" => drop(js::call(&view, "retime", &[])),
        Some(view) if name == "responseType" => {
            drop(js::apply(&call.original(), &js::get(&view, "source"), &[&call.arg(0)]))
        }
        _ => {}
    }
    Ok(JsValue::UNDEFINED)
}

/// A view that has an answer to show. Without one, the unsent native object has the right values.
fn answering(xhr: &JsValue) -> Option<JsValue> {
    view_of(xhr).filter(|view| js::number(view, "state") >= 2.0 && !js::get(view, "failed").is_truthy())
}

fn header(call: &Invocation, name: &str) -> Outcome {
    let Some(view) = answering(&call.receiver()) else { return call.pass() };
    let (source, lines) = (js::get(&view, "source"), js::get(&view, "headers"));
    if source.is_object() {
        return js::call(&call.original(), "apply", &[&source, &call.args()]);
    }
    call.pass()?;
    if name == "getAllResponseHeaders" {
        return Ok(lines);
    }
    Ok(body::headers(&lines).get(&super::text_of(&call.arg(0))).map_or(JsValue::NULL, JsValue::from))
}

fn property(call: &Invocation, name: &str) -> Outcome {
    let xhr = call.receiver();
    if name == "readyState" {
        return ready_state(&xhr).map_or_else(|| call.pass(), |state| Ok(state.into()));
    }
    // This also throws as the platform does for a `responseType` that has no such property.
    let unanswered = call.pass()?;
    let Some(view) = answering(&xhr) else { return Ok(unanswered) };
    let source = js::get(&view, "source");
    if source.is_object() {
        return js::apply(&call.original(), &source, &[]);
    }
    let kind = js::text(&xhr, "responseType").unwrap_or_default();
    let is_text = name == "responseText" || (name == "response" && matches!(kind.as_str(), "" | "text"));
    match name {
        "status" | "statusText" | "responseURL" => Ok(js::get(&view, name)),
        _ if js::number(&view, "state") < if is_text { 3.0 } else { 4.0 } || name == "responseXML" => {
            Ok(unanswered)
        }
        _ => {
            // The platform gives the same object each time.
            if js::get(&view, "response").is_undefined() {
                js::set(&view, "response", &decode(&xhr, &view, &kind).unwrap_or(JsValue::NULL));
            }
            Ok(js::get(&view, "response"))
        }
    }
}

fn decode(xhr: &JsValue, view: &JsValue, kind: &str) -> Outcome {
    let bytes = js::get(view, "bytes");
    let served = body::headers(&js::get(view, "headers")).content_type().to_ascii_lowercase();
    let media_type = js::text(&notes(xhr), "mime").map_or(served, |mime| mime.to_ascii_lowercase());
    let text = |label: &str| js::call(&js::construct("TextDecoder", &[&label.into()])?, "decode", &[&bytes]);
    match kind {
        "json" => js::call(&js::global("JSON"), "parse", &[&text("utf-8")?]),
        "arraybuffer" => Ok(js::get(&js::call(&bytes, "slice", &[])?, "buffer")),
        "blob" => {
            let essence = media_type.split(';').next().unwrap_or_default();
            js::construct("Blob", &[&js::array(&[&bytes]), &js::object(&[("type", &essence.into())])])
        }
        "document" => Ok(JsValue::NULL),
        _ => text(media_type.split_once("charset=").map_or("utf-8", |(_, label)| label))
            .or_else(|_| text("utf-8")),
    }
}
