//! The properties and methods of a request that was taken over. The hooks that serve them exist only
//! once there is such a request.

use wasm_bindgen::prelude::*;

use super::view::{self, DONE};
use super::{CLASS, arguments, events, notes};
use crate::engine::{Engine, engine};
use crate::hook::{Hooks, Invocation, Place};
use crate::{body, host};
use maple_web::js::{self, Outcome};

pub const HOOKS: &[Hooks] = &[
    Hooks(
        Place::Getters(CLASS),
        &["readyState", "status", "statusText", "responseURL", "response", "responseText", "responseXML"],
        property,
    ),
    Hooks(Place::Methods(CLASS), &["getResponseHeader", "getAllResponseHeaders"], header),
    Hooks(Place::Methods(CLASS), &["abort"], abort),
    Hooks(Place::Setters(CLASS), &["responseType", "withCredentials", "timeout"], setting),
    Hooks(Place::Loose, &["failXhr"], fail_owed),
];

const RESPONSE_TYPES: [&str; 6] = ["", "arraybuffer", "blob", "document", "json", "text"];

/// The state that a taken request shows.
pub fn ready_state(xhr: &JsValue) -> Option<u8> {
    view::of(xhr).as_ref().map(view::state)
}

fn fail_owed(call: &Invocation, _: &str) -> Outcome {
    let (xhr, view) = (call.receiver(), call.arg(0));
    let inner = js::get(&view, "inner");
    if js::flag(&view, "hasReal") && view::state(&view) < 2 {
        let size = body::size(&js::get(&inner, "response")) as f64;
        super::taken::give_real(&xhr, &view, (size, size));
    } else {
        js::run(&inner, "abort", &[]);
        events::fail(&xhr, &view, "error", true);
    }
    Ok(JsValue::UNDEFINED)
}

fn abort(call: &Invocation, _: &str) -> Outcome {
    let xhr = call.receiver();
    let Some(view) = view::of(&xhr) else { return call.pass() };
    events::fail(&xhr, &view, "abort", false);
    view::discard(&view, 0);
    Ok(JsValue::UNDEFINED)
}

/// The native object is still open and unsent, so it would allow what the page's must refuse.
pub fn refuse_misuse(call: &Invocation, name: &str) -> Outcome<()> {
    let Some(state) = ready_state(&call.receiver()) else { return Ok(()) };
    let is_refused = match name {
        "overrideMimeType" => state >= 3,
        // The browser ignores a type that it does not know, in any state.
        "responseType" => state >= 3 && RESPONSE_TYPES.iter().any(|known| call.arg(0) == *known),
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
    if name == "responseType" {
        arguments::convert_to_text(call, &[0])?;
    }
    refuse_misuse(call, name)?;
    call.pass()?;
    match view::of(&call.receiver()) {
        Some(view) if name == "timeout" => js::run(&view, "retime", &[]),
        Some(view) if name == "responseType" => {
            drop(js::apply(&call.original(), &js::get(&view, "source"), &[&call.arg(0)]))
        }
        _ => {}
    }
    Ok(JsValue::UNDEFINED)
}

/// A view that has `member` to show. Without one, the unsent native object has the right value.
fn answering(xhr: &JsValue, member: &str) -> Option<JsValue> {
    view::of(xhr).filter(|view| {
        let had_head = js::flag(view, "hadHead");
        // The standard has a failure forget everything.
        match (view::has_failed(view).then(engine), member) {
            (None, _)
            | (Some(Engine::WebKit), "responseURL")
            | (Some(Engine::Gecko), "getResponseHeader") => had_head,
            (Some(Engine::Gecko), "responseURL") => view::state(view) == DONE,
            _ => false,
        }
    })
}

fn header(call: &Invocation, name: &str) -> Outcome {
    let Some(view) = answering(&call.receiver(), name) else { return call.pass() };
    arguments::convert_to_text(call, &[0])?;
    // This throws as the platform does for a missing argument.
    call.pass()?;
    let lines = js::get(&view, "headers");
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
    let Some(view) = answering(&xhr, name) else { return Ok(unanswered) };
    let source = js::get(&view, "source");
    if source.is_object() && name != "responseURL" {
        return js::apply(&call.original(), &source, &[]);
    }
    let kind = js::text(&xhr, "responseType").unwrap_or_default();
    let is_text = name == "responseText" || (name == "response" && matches!(kind.as_str(), "" | "text"));
    match name {
        "status" | "statusText" | "responseURL" => Ok(js::get(&view, name)),
        _ if view::state(&view) < if is_text { 3 } else { DONE } || name == "responseXML" => Ok(unanswered),
        _ if kind == "json" && engine() == Engine::Blink => {
            Ok(decode(&xhr, &view, &kind).unwrap_or(JsValue::NULL))
        }
        _ => {
            // But for Blink's JSON, the platform gives the same object each time.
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
    let media_type = js::text(&notes(xhr), "mime").map_or(served.clone(), |mime| mime.to_ascii_lowercase());
    let text = |label: &str| js::call(&js::construct("TextDecoder", &[&label.into()])?, "decode", &[&bytes]);
    match kind {
        "json" => js::apply(&host::lent("parseJson"), &JsValue::UNDEFINED, &[&text("utf-8")?]),
        "arraybuffer" => Ok(js::get(&js::call(&bytes, "slice", &[])?, "buffer")),
        "blob" => {
            let essence = media_type.split(';').next().unwrap_or_default();
            js::construct("Blob", &[&js::array(&[&bytes]), &js::object(&[("type", &essence.into())])])
        }
        "document" => Ok(JsValue::NULL),
        _ => text(charset(&media_type).or(charset(&served)).unwrap_or("utf-8")).or_else(|_| text("utf-8")),
    }
}

fn charset(media_type: &str) -> Option<&str> {
    let label = media_type.split(';').find_map(|part| part.trim_ascii().strip_prefix("charset="))?;
    Some(label.trim_matches('"'))
}
