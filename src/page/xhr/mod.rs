//! `XMLHttpRequest`. The page always holds a native object. One that is not taken over sends
//! itself; one that is stays unsent, and shows what a second, inner request or the recipe answers.

mod events;
mod facade;
mod taken;
mod view;

use wasm_bindgen::prelude::*;

use super::body::{self, Held};
use super::hook::{self, Hooks, Invocation, Place};
use super::state::Later;
use super::{handover, host, state, watch};
use crate::MOCKS;
use crate::http::{Headers, Request};
use crate::inventory::MAX_KEPT;
use crate::js::{self, Outcome};
use crate::resolve::{Decision, MAX_SPLIT, Ticket};
pub use facade::HOOKS as FACADE_HOOKS;
use taken::Taken;

const CLASS: &str = "XMLHttpRequest";

pub const HOOKS: &[Hooks] = &[
    Hooks(Place::Methods(CLASS), "open", open),
    Hooks(Place::Methods(CLASS), "setRequestHeader overrideMimeType", set_up),
    Hooks(Place::Methods(CLASS), "send", send),
    Hooks(Place::Loose, "xhrEnded", ended),
];

/// Put in place only when a request is first put off or taken over.
pub const ABORT_HOOKS: &[Hooks] = &[Hooks(Place::Methods(CLASS), "abort", abort)];

/// What the page has said of a request since `open`, kept by its object so that it outlives a trap:
/// `opening`, the original `open` with its arguments; `headers`, the calls that set them; `sent`;
/// `waits`, for the `mock` module; and `view`, once it is taken over.
fn notes(xhr: &JsValue) -> JsValue {
    host::collection("requests", "WeakMap").unchecked_ref::<js_sys::WeakMap>().get(xhr.unchecked_ref())
}

fn set_notes(xhr: &JsValue, notes: &JsValue) {
    js::run(&host::collection("requests", "WeakMap"), "set", &[xhr, notes]);
}

fn open(call: &Invocation, _: &str) -> Outcome {
    let (xhr, before) = (call.receiver(), notes(&call.receiver()));
    let url = body::absolute(&call.arg(1)).map(JsValue::from).unwrap_or_default();
    let fresh = [
        ("opening", call.as_ref()),
        ("url", &url),
        ("headers", &js_sys::Array::new().into()),
        ("mime", &js::get(&before, "mime")),
    ];
    let shown = (MOCKS && before.is_object()).then(|| facade::ready_state(&xhr)).flatten();
    // First, since `open` fires an event whose handler may already send.
    set_notes(&xhr, &js::object(&fresh));
    call.pass().inspect_err(|_| set_notes(&xhr, &before))?;
    if shown.is_some() {
        view::stop(&js::get(&before, "view"));
    }
    // The native object never left this state, so it has said nothing.
    if shown.is_some_and(|state| state != 1) {
        events::fire(&xhr, "readystatechange", None);
    }
    Ok(JsValue::UNDEFINED)
}

fn set_up(call: &Invocation, name: &str) -> Outcome {
    let xhr = call.receiver();
    if MOCKS {
        facade::refuse_misuse(call, name)?;
    }
    call.pass()?;
    if name == "setRequestHeader" {
        js::run(&js::get(&notes(&xhr), "headers"), "push", &[call]);
    } else if notes(&xhr).is_object() {
        js::set(&notes(&xhr), "mime", &call.arg(0));
    } else {
        set_notes(&xhr, &js::object(&[("mime", &call.arg(0))]));
    }
    Ok(JsValue::UNDEFINED)
}

fn text_of(value: &JsValue) -> String {
    js::apply(&js::global("String"), &JsValue::UNDEFINED, &[value])
        .ok()
        .and_then(|text| text.as_string())
        .unwrap_or_default()
}

fn send(call: &Invocation, name: &str) -> Outcome {
    if is_outdated(call) {
        return Ok(JsValue::UNDEFINED);
    }
    if MOCKS {
        facade::refuse_misuse(call, name)?;
    }
    let (xhr, content) = (call.receiver(), call.arg(0));
    let notes = notes(&xhr);
    if js::flag(call, "resumed") {
        js::set(&notes, "sent", &JsValue::FALSE);
    }
    let is_ready = js::number(&xhr, "readyState") == 1.0 && !js::flag(&notes, "sent");
    if !is_ready && is_waiting(&notes) {
        // The native object is still unsent, and would allow it. One that was never opened refuses alike.
        return js::apply(&call.original(), &js::construct(CLASS, &[])?, &[]);
    }
    let Some(url) = js::text(&notes, "url").filter(|_| is_ready) else { return call.pass() };
    js::set(&notes, "sent", &JsValue::TRUE);
    let opening: Invocation = js::get(&notes, "opening").unchecked_into();
    let is_async = opening.args().length() < 3 || opening.arg(2).is_truthy();
    // With no mock on, a request leaves before any time is spent on it.
    let is_sent = is_async && state::is_idle();
    if is_sent {
        call.pass()?;
    }
    let mut headers = Headers::default();
    for set in js::items(&js::get(&notes, "headers")).iter().map(JsCast::unchecked_ref::<Invocation>) {
        headers.append(&text_of(&set.arg(0)), text_of(&set.arg(1)).trim_ascii());
    }
    let blob_type = js::text(&content, "type");
    if let Some(blob_type) = blob_type.as_ref().filter(|_| headers.content_type().is_empty()) {
        headers.set("content-type", blob_type);
    }
    let method = text_of(&opening.arg(0)).to_ascii_uppercase();
    let content = if matches!(method.as_str(), "GET" | "HEAD") { JsValue::NULL } else { content };
    let request = Request { method, url, body: body::of_request(&content, headers.content_type()), headers };
    let is_unread =
        blob_type.is_some() && !content.is_null() && body::is_worth_reading(request.headers.content_type());
    if MOCKS && is_unread && is_async && !is_sent && !super::lifecycle::is_unloading() {
        let taken = Taken::new(call, &notes, &content, true);
        host::when(js::call(&content, "text", &[]), move |text| {
            let body = text.ok().and_then(|text| body::of_request(&text, ""));
            taken.follow(state::begin(Request { body, ..request.clone() }, true, false));
        });
        return Ok(JsValue::UNDEFINED);
    }
    if is_sent {
        let ticket = Later::default();
        state::sent(request, ticket.clone());
        watch(&xhr, &notes, ticket);
        return Ok(JsValue::UNDEFINED);
    }
    if !MOCKS {
        if is_async && handover::is_pending() && state::is_ours(&request) {
            call.args().set(0, body::snapshot(&content)?);
            js::set(&notes, "waits", &JsValue::TRUE);
            hook::install("abort", ABORT_HOOKS);
            return put_off(call);
        }
        let Ok(ticket) = state::judge_unaided(&request) else { return fail_unsent(call) };
        ticket.into_iter().for_each(|ticket| watch(&xhr, &notes, ticket));
        return call.pass();
    }
    match state::begin(request, is_async, false) {
        Some(Decision::Pass(ticket)) => watch(&xhr, &notes, Later::new(ticket.into())),
        None => {}
        decision => {
            let taken = Taken::new(call, &notes, &content, is_async);
            taken.follow(decision);
            return taken.thrown();
        }
    }
    call.pass()
}

fn is_waiting(notes: &JsValue) -> bool {
    !MOCKS && js::flag(notes, "waits") && handover::is_pending()
}

fn put_off(call: &Invocation) -> Outcome {
    js::set(call, "notes", &notes(&call.receiver()));
    handover::put_off(call);
    Ok(JsValue::UNDEFINED)
}

/// Whether a call was put off, and the page has opened its object again since.
fn is_outdated(call: &Invocation) -> bool {
    js::flag(call, "resumed") && js::get(call, "notes") != notes(&call.receiver())
}

/// An object that is still unsent has nothing to abort, and would fire no event.
fn abort(call: &Invocation, _: &str) -> Outcome {
    match call.receiver() {
        _ if is_outdated(call) => Ok(JsValue::UNDEFINED),
        _ if MOCKS => facade::abort(call),
        xhr if is_waiting(&notes(&xhr)) => put_off(call),
        _ => call.pass(),
    }
}

/// Records a native request's answer. The listeners capture, so they run before a handler of the
/// page's can open the object again.
fn watch(xhr: &JsValue, notes: &JsValue, ticket: Later) {
    js::set(notes, "id", &watch::wait(ticket).into());
    js::set(notes, "instance", &host::kept("instance"));
    let listener = hook::function("xhrEnded", None);
    for event in ["load", "error"] {
        js::run(xhr, "addEventListener", &[&event.into(), &listener, &JsValue::TRUE]);
    }
}

/// Records the answer of an inner request that goes through.
fn watch_inner(inner: &JsValue, ticket: Ticket) {
    let notes = js::object(&[]);
    set_notes(inner, &notes);
    watch(inner, &notes, Later::new(ticket.into()));
}

fn ended(call: &Invocation, _: &str) -> Outcome {
    let xhr = js::get(&call.arg(0), "target");
    let notes = notes(&xhr);
    let is_ours = js::get(&notes, "instance") == host::kept("instance");
    let Some(ticket) = is_ours.then(|| watch::ticket(&notes, true)).flatten() else {
        return Ok(JsValue::UNDEFINED);
    };
    let status = js::number(&xhr, "status") as u16;
    watch::heard(ticket.clone(), status);
    // Asking for one header that is not exposed would put an error in the console.
    let headers = js::call(&xhr, "getAllResponseHeaders", &[])?;
    let size = js::number(&call.arg(0), "loaded") as usize;
    if size > MAX_KEPT || !watch::may_want(body::headers(&headers).content_type()) {
        return Ok(JsValue::UNDEFINED);
    }
    let content = match js::text(&xhr, "responseType").unwrap_or_default().as_str() {
        "" | "text" => js::get(&xhr, "responseText"),
        "arraybuffer" => js::call(&js::get(&xhr, "response"), "slice", &[&0.into()])?,
        // The platform keeps no text of this one, and writing it again takes time.
        "json" if size <= MAX_SPLIT => {
            js::call(&js::global("JSON"), "stringify", &[&js::get(&xhr, "response")])?
        }
        _ => return Ok(JsValue::UNDEFINED),
    };
    watch::heard_body(ticket, Held::whole(status, headers, content));
    Ok(JsValue::UNDEFINED)
}

/// Fails a request that cannot be decided on. No browser can fetch this scheme, so it ends in a real
/// network error.
pub fn fail_unsent(call: &Invocation) -> Outcome {
    let (xhr, opening) = (call.receiver(), js::get(&notes(&call.receiver()), "opening"));
    let Some(opening) = opening.is_object().then(|| opening.unchecked_into::<Invocation>()) else {
        return call.pass();
    };
    opening.args().set(1, "blocked:".into());
    opening.pass()?;
    js::apply(&call.original(), &xhr, &[])
}
