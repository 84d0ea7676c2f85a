//! A Response of our own making. It is a native one, so every platform API takes it; the facts that
//! its constructor cannot set are supplied by hooks, which exist only once there is such a Response.

use wasm_bindgen::prelude::*;

use super::fetch::Fetch;
use super::hook::{self, Hooks, Invocation, Place};
use super::{body, host, watch};
use maple_core::http::{self, Url};
use maple_web::js::{self, Outcome};

pub const HOOKS: &[Hooks] = &[
    Hooks(Place::Getters("Response"), &["url", "type", "redirected"], fact),
    Hooks(Place::Methods("Headers"), &["set", "append", "delete"], change_header),
    Hooks(Place::Methods("Response"), &["json", "text", "arrayBuffer", "bytes", "blob", "formData"], read),
    Hooks(Place::Loose, &["abortBody"], abort_body),
];

/// Where a response came from.
pub struct Facts {
    facts: JsValue,
    /// The server's status and its text, if it answered.
    real: Option<(u16, JsValue)>,
}

impl Facts {
    /// Those of the server's response, or those that its answer to this request would have.
    pub fn of(fetch: &Fetch, real: Option<&JsValue>) -> Self {
        let asked = js::text(&fetch.request, "url").unwrap_or_default();
        let made_kind = match js::text(&fetch.request, "mode").as_deref() {
            _ if body::is_own_origin(&asked) => "basic",
            Some("no-cors") => "opaque",
            _ => "cors",
        };
        let asked = Url { fragment: None, ..Url::new(&asked) };
        let redirected = real.filter(|real| js::flag(real, "redirected"));
        // Unless it was redirected, the server's URL is ours, which may lack a batch's mocked calls.
        let url = redirected.map_or_else(|| asked.write().into(), |real| js::get(real, "url"));
        let kind = real.map_or_else(|| made_kind.into(), |real| js::get(real, "type"));
        Self {
            facts: js::object(&[
                ("url", &url),
                ("type", &kind),
                ("redirected", &redirected.is_some().into()),
                ("signal", &fetch.abort_signal().into()),
            ]),
            real: real.map(|real| (js::number(real, "status") as u16, js::get(real, "statusText"))),
        }
    }
}

fn made() -> JsValue {
    host::collection("made", "WeakMap")
}

/// A response whose body is a Uint8Array that nothing else holds, or a stream.
pub fn build(fetch: &Fetch, content: &JsValue, status: u16, headers: &JsValue, facts: &Facts) -> Outcome {
    hook::install("response");
    if js::get(&facts.facts, "type") == "opaque" {
        // But for its type, an opaque response shows what a network error does.
        let response = js::call(&js::global("Response"), "error", &[])?;
        js::set(&facts.facts, "url", &"".into());
        dress(&response, &facts.facts);
        return Ok(response);
    }
    let text = match &facts.real {
        Some((real, text)) if *real == status => text.clone(),
        _ => http::reason(status).into(),
    };
    let is_bodiless =
        matches!(status, 204 | 205 | 304) || js::text(&fetch.request, "method").as_deref() == Some("HEAD");
    let content = match () {
        () if is_bodiless => JsValue::NULL,
        () if fetch.abortable && body::size(content) > 0 => {
            let (stream, controller) = open_stream(fetch, &JsValue::UNDEFINED)?;
            js::call(&controller, "enqueue", &[content])?;
            js::call(&controller, "close", &[])?;
            stream
        }
        () => content.clone(),
    };
    let init = js::object(&[("status", &status.into()), ("statusText", &text), ("headers", headers)]);
    let response = js::construct("Response", &[&content, &init])?;
    dress(&response, &facts.facts);
    Ok(response)
}

/// A byte stream that an abort errors, as it does a real response's, and its controller.
pub fn open_stream(fetch: &Fetch, on_cancel: &JsValue) -> Outcome<(JsValue, JsValue)> {
    let started = js_sys::Array::new();
    let source = js::object(&[
        ("start", &js::call(&js::get(&started, "push"), "bind", &[&started])?),
        ("cancel", on_cancel),
    ]);
    if js::global("ReadableByteStreamController").is_function() {
        js::set(&source, "type", &"bytes".into());
    }
    let stream = js::construct("ReadableStream", &[&source])?;
    let listener = js::call(&hook::function("abortBody"), "bind", &[&started.get(0)])?;
    js::call(&fetch.signal(), "addEventListener", &[&"abort".into(), &listener])?;
    Ok((stream, started.get(0)))
}

fn abort_body(call: &Invocation, _: &str) -> Outcome {
    js::call(&call.receiver(), "error", &[&js::get(&js::get(&call.arg(0), "target"), "reason")])
}

/// Browsers report a page's errored stream in words of their own, and a real body's abort by its reason.
fn read(call: &Invocation, _: &str) -> Outcome {
    let response = call.receiver();
    let signal = facts_of(&response).map(|facts| js::get(&facts, "signal")).filter(JsValue::is_object);
    let Some(signal) = signal.filter(|_| !js::flag(&response, "bodyUsed") && !watch::is_locked(&response))
    else {
        return call.pass();
    };
    if js::flag(&signal, "aborted") {
        // The body stays unused, and a promise derived from a read would reject too late.
        return Ok(js_sys::Promise::reject(&js::get(&signal, "reason")).into());
    }
    host::then(&call.pass()?, move |outcome| {
        outcome.map_err(|error| if js::flag(&signal, "aborted") { js::get(&signal, "reason") } else { error })
    })
}

fn dress(response: &JsValue, facts: &JsValue) {
    for part in [response, &js::get(response, "headers")] {
        js::run(&made(), "set", &[part, facts]);
    }
}

fn facts_of(part: &JsValue) -> Option<JsValue> {
    js::call(&host::kept("made"), "get", &[part]).ok().filter(JsValue::is_object)
}

/// Gives a clone the facts of the response that it copies.
pub fn cloned(response: &JsValue, clone: &JsValue) {
    if let Some(facts) = facts_of(response) {
        dress(clone, &facts);
    }
}

fn fact(call: &Invocation, name: &str) -> Outcome {
    facts_of(&call.receiver()).map_or_else(|| call.pass(), |facts| Ok(js::get(&facts, name)))
}

/// A fetched response's headers are immutable. So are an error's, which lends the platform's own refusal.
fn change_header(call: &Invocation, _: &str) -> Outcome {
    if facts_of(&call.receiver()).is_none() {
        return call.pass();
    }
    let immutable = js::get(&js::call(&js::global("Response"), "error", &[])?, "headers");
    js::call(&call.original(), "apply", &[&immutable, &call.args()])
}
