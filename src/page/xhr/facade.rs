//! The properties and methods of a request that was taken over. The hooks that serve them exist only
//! once there is such a request.

use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::content::Blob;
use super::native::{CLASS, DONE, DomException, LOADING, Xhr};
use super::view::{Notes, View};
use super::{arguments, events};
use crate::engine::{Engine, engine};
use crate::hook::{Hook, Invocation, Place};
use crate::host::host;
use maple_core::http::is_ok;
use maple_web::js::{self, Outcome};
use maple_web::plain;

pub static HOOKS: [Hook; 4] = [
    Hook::new(
        Place::Getters(CLASS),
        &["readyState", "status", "statusText", "responseURL", "response", "responseText", "responseXML"],
        property,
    ),
    Hook::new(Place::Methods(CLASS), &["getResponseHeader", "getAllResponseHeaders"], header),
    Hook::new(Place::Methods(CLASS), &["abort"], abort),
    Hook::new(Place::Setters(CLASS), &["responseType", "withCredentials", "timeout"], setting),
];

/// Bound to a request and its view.
pub static END_AFTER_TRAP: Hook = Hook::loose(end_after_trap);

const RESPONSE_TYPES: [&str; 6] = ["", "arraybuffer", "blob", "document", "json", "text"];

#[wasm_bindgen]
extern "C" {
    type TextDecoder;
    #[wasm_bindgen(constructor, catch)]
    fn new(label: &str) -> Outcome<TextDecoder>;
    #[wasm_bindgen(method, catch)]
    fn decode(this: &TextDecoder, bytes: &JsValue) -> Outcome<JsValue>;

    type BlobOptions;
    #[wasm_bindgen(method, setter = type)]
    fn set_kind(this: &BlobOptions, kind: &str);
}

fn end_after_trap(call: &Invocation, _: &str) -> Outcome {
    let (xhr, view): (Xhr, View) = (call.receiver().unchecked_into(), call.arg(0).unchecked_into());
    match view.inner() {
        Some(inner) if view.has_real() && view.ready_state() < LOADING => {
            let size = plain::size(&inner.response()) as f64;
            // Only an asynchronous request can have a time-out.
            events::deliver_real(&xhr, &view, &inner, (size, size), view.on_timeout().is_some());
        }
        inner => {
            inner.iter().for_each(|inner| drop(inner.abort()));
            events::fail(&xhr, &view, "error", true);
        }
    }
    Ok(JsValue::UNDEFINED)
}

fn abort(call: &Invocation, _: &str) -> Outcome {
    let Some(view) = View::of(&call.receiver()) else { return call.pass() };
    events::fail(call.receiver().unchecked_ref(), &view, "abort", false);
    view.discard(0);
    Ok(JsValue::UNDEFINED)
}

/// The native object is still open and unsent, so it would allow what the page's must refuse.
pub fn refuse_misuse(call: &Invocation, name: &str) -> Outcome<()> {
    let Some(state) = View::of(&call.receiver()).map(|view| view.ready_state()) else { return Ok(()) };
    let is_refused = match name {
        "overrideMimeType" => state >= LOADING,
        // The browser ignores a type that it does not know, in any state.
        "responseType" => state >= LOADING && RESPONSE_TYPES.iter().any(|known| call.arg(0) == *known),
        "withCredentials" => state != 0,
        "timeout" => false,
        _ => true,
    };
    if !is_refused {
        return Ok(());
    }
    // An object that was never opened lends the platform's own words, where it refuses too.
    call.pass_to(&Xhr::new()?.into())?;
    Err(DomException::new(&format!("{name} cannot be used in this state."), "InvalidStateError").into())
}

fn setting(call: &Invocation, name: &str) -> Outcome {
    if name == "responseType" {
        arguments::convert_to_text(call, &[0])?;
    }
    refuse_misuse(call, name)?;
    call.pass()?;
    match View::of(&call.receiver()) {
        Some(view) if name == "timeout" => view.on_timeout().iter().for_each(|take| drop(take.call0(&view))),
        Some(view) if name == "responseType" => {
            view.source().iter().for_each(|source| drop(call.pass_to(source)))
        }
        _ => {}
    }
    Ok(JsValue::UNDEFINED)
}

/// A view that has `member` to show. Without one, the unsent native object has the right value.
fn answering(xhr: &JsValue, member: &str) -> Option<View> {
    // The standard has a failure forget everything.
    View::of(xhr).filter(|view| match (view.has_failed().then(engine), member) {
        (None, _) | (Some(Engine::WebKit), "responseURL") | (Some(Engine::Gecko), "getResponseHeader") => {
            view.had_head()
        }
        (Some(Engine::Gecko), "responseURL") => view.ready_state() == DONE,
        _ => false,
    })
}

fn header(call: &Invocation, name: &str) -> Outcome {
    let Some(view) = answering(&call.receiver(), name) else { return call.pass() };
    arguments::convert_to_text(call, &[0])?;
    // This throws as the platform does for a missing argument.
    call.pass()?;
    if name == "getAllResponseHeaders" {
        return Ok(view.headers());
    }
    Ok(plain::headers(&view.headers())
        .get(&arguments::text_of(&call.arg(0)))
        .map_or(JsValue::NULL, JsValue::from))
}

fn property(call: &Invocation, name: &str) -> Outcome {
    let xhr: Xhr = call.receiver().unchecked_into();
    if name == "readyState" {
        return View::of(&xhr).map_or_else(|| call.pass(), |view| Ok(view.ready_state().into()));
    }
    // This also throws as the platform does for a `responseType` that has no such property.
    let unanswered = call.pass()?;
    let Some(view) = answering(&xhr, name) else { return Ok(unanswered) };
    Ok(match (name, view.source()) {
        ("responseURL", _) => view.response_url(),
        // During a peek the inner request is ahead of the page's.
        ("response" | "responseText" | "responseXML", Some(source))
            if view.ready_state() < source.ready_state() && !shows_body(&xhr, &view) =>
        {
            unanswered
        }
        (_, Some(source)) => call.pass_to(&source)?,
        ("status", _) => view.status().into(),
        ("statusText", _) => view.status_text(),
        ("responseXML", _) => unanswered,
        _ => body(&xhr, &view).unwrap_or(unanswered),
    })
}

/// Only text is shown before its end.
fn shows_body(xhr: &Xhr, view: &View) -> bool {
    let is_text = matches!(String::from(xhr.response_type()).as_str(), "" | "text");
    view.ready_state() >= if is_text { LOADING } else { DONE }
}

/// The answer as the type that the page asked for, once it has come far enough to be shown so.
fn body(xhr: &Xhr, view: &View) -> Option<JsValue> {
    let kind = String::from(xhr.response_type());
    if !shows_body(xhr, view) {
        return None;
    }
    // But for Blink's JSON, the platform gives the same object each time.
    if view.decoded().is_undefined() || (kind == "json" && engine() == Engine::Blink) {
        view.set_decoded(decode(xhr, view, &kind).unwrap_or(JsValue::NULL));
    }
    Some(view.decoded())
}

fn decode(xhr: &Xhr, view: &View, kind: &str) -> Outcome {
    let served = plain::headers(&view.headers()).content_type().to_ascii_lowercase();
    let media_type =
        Notes::of(xhr).and_then(|notes| notes.mime()).unwrap_or(served.clone()).to_ascii_lowercase();
    let text = |label: &str| TextDecoder::new(label)?.decode(&view.bytes());
    match kind {
        "json" => host().parse_json(&text("utf-8")?),
        "arraybuffer" => Ok(plain::copy(&view.bytes())?.buffer().into()),
        "blob" => {
            let options: BlobOptions = js::blank();
            options.set_kind(media_type.split(';').next().unwrap_or_default());
            Blob::new(&Array::of1(&view.bytes()), &options).map(JsValue::from)
        }
        "document" => Ok(JsValue::NULL),
        // What was read as text has been written again in UTF-8, whatever its header says.
        _ if view.inner().is_some_and(|inner| is_ok(inner.status()) && inner.response().is_string()) => {
            text("utf-8")
        }
        _ => text(charset(&media_type).or(charset(&served)).unwrap_or("utf-8")).or_else(|_| text("utf-8")),
    }
}

fn charset(media_type: &str) -> Option<&str> {
    let label = media_type.split(';').find_map(|part| part.trim_ascii().strip_prefix("charset="))?;
    Some(label.trim_matches('"'))
}
