//! `XMLHttpRequest`. The page always holds a native object. One that is not taken over sends
//! itself; one that is stays unsent, and shows what a second, inner request or the recipe answers.

mod arguments;
mod content;
mod events;
mod facade;
mod native;
mod record;
mod taken;
mod view;

use js_sys::Array;
use wasm_bindgen::prelude::*;

use crate::body::{self, Message};
use crate::hook::{Hook, Invocation, Place};
use crate::kept::kept;
use crate::session::{self, Later};
use crate::{host, layers};
use arguments::text_of;
pub use facade::{END_AFTER_TRAP, HOOKS as FACADE_HOOKS};
use maple_core::http::{Headers, Request, has_body};
use maple_core::resolve::Decision;
use maple_web::js::{self, Outcome};
use maple_web::plain;
use native::{CLASS, OPENED, Xhr};
use taken::Taken;
use view::{Notes, View};

pub static HOOKS: [Hook; 4] = [
    Hook::new(Place::Methods(CLASS), &["open"], open),
    Hook::new(Place::Methods(CLASS), &["setRequestHeader"], set_header),
    Hook::new(Place::Methods(CLASS), &["overrideMimeType"], override_mime),
    Hook::new(Place::Methods(CLASS), &["send"], send).failing_by(fail_unsent),
];

fn open(call: &Invocation, _: &str) -> Outcome {
    // The method, the address, the user and the password.
    arguments::convert_to_text(call, if call.args().length() > 3 { &[0, 1, 3, 4] } else { &[0, 1] })?;
    let xhr: Xhr = call.receiver().unchecked_into();
    let (before, fresh) = (Notes::of(&xhr), js::blank::<Notes>());
    if let Some(before) = &before {
        // A handler of the page's may open the object again before ours has run.
        record::reopening(&xhr);
        fresh.set_mime(before.mime());
    }
    let shown = before.as_ref().and_then(Notes::view).map(|view| (view.ready_state(), view));
    fresh.set_opening(Some(call.clone()));
    fresh.set_base(plain::base());
    // First, since `open` fires an event whose handler may already send.
    Notes::keep(&xhr, Some(&fresh));
    call.pass().inspect_err(|_| Notes::keep(&xhr, before.as_ref()))?;
    if let Some((state, view)) = shown {
        view.stop();
        // The native object never left this state, so it has said nothing.
        if state != OPENED {
            events::fire(&xhr, "readystatechange", None);
        }
    }
    Ok(JsValue::UNDEFINED)
}

fn set_header(call: &Invocation, name: &str) -> Outcome {
    arguments::convert_to_text(call, &[0, 1])?;
    facade::refuse_misuse(call, name)?;
    call.pass()?;
    if let Some(notes) = Notes::of(&call.receiver()) {
        match notes.headers() {
            Some(headers) => _ = headers.push(call),
            None => notes.set_headers(Some(Array::of1(call))),
        }
    }
    Ok(JsValue::UNDEFINED)
}

fn override_mime(call: &Invocation, name: &str) -> Outcome {
    arguments::convert_to_text(call, &[0])?;
    facade::refuse_misuse(call, name)?;
    call.pass()?;
    let notes = Notes::of(&call.receiver()).unwrap_or_else(js::blank);
    notes.set_mime(call.arg(0).as_string());
    Notes::keep(&call.receiver(), Some(&notes));
    notes.view().as_ref().and_then(View::inner).iter().for_each(|inner| drop(call.pass_to(inner)));
    Ok(JsValue::UNDEFINED)
}

/// The request, with `content` as its body unless its method has none.
fn describe(notes: &Notes, content: &JsValue) -> Option<Request> {
    let (opening, mut headers) = (notes.opening()?, Headers::default());
    for set in notes.header_calls() {
        headers.append(&text_of(&set.arg(0)), text_of(&set.arg(1)).trim_ascii());
    }
    let method = text_of(&opening.arg(0)).to_ascii_uppercase();
    let url = plain::resolved(&opening.arg(1), &notes.base()).ok()?;
    Some(body::request(Request { method, url, headers, ..Request::default() }, content))
}

fn send(call: &Invocation, name: &str) -> Outcome {
    layers::before_request();
    let is_idle = session::is_idle();
    // First, as in the browser: to convert a body may throw, or run the page's code.
    if !is_idle {
        content::convert(call)?;
    }
    facade::refuse_misuse(call, name)?;
    let (xhr, content): (Xhr, _) = (call.receiver().unchecked_into(), call.arg(0));
    let unsent = Notes::of(&xhr).filter(|notes| !notes.is_sent());
    let Some((opening, notes)) = unsent.and_then(|notes| Some((notes.opening()?, notes))) else {
        return call.pass();
    };
    notes.set_is_sent(true);
    let is_async = opening.args().length() < 3 || opening.arg(2).is_truthy();
    if !(is_async && is_idle) {
        return decide(call, &opening, &notes, is_async);
    }
    // With no mock on, a request leaves before any time is spent on it.
    call.pass().inspect_err(|_| notes.set_is_sent(false))?;
    let (ticket, size) = (Later::default(), plain::size(&content));
    if content.is_null_or_undefined() || content.is_string() {
        session::sent(ticket.clone(), size, move || describe(&notes, &content));
    } else {
        let request = describe(&notes, &content);
        session::sent(ticket.clone(), size, || request);
    }
    record::watch(&xhr, ticket);
    Ok(JsValue::UNDEFINED)
}

fn decide(call: &Invocation, opening: &Invocation, notes: &Notes, is_async: bool) -> Outcome {
    let xhr: Xhr = call.receiver().unchecked_into();
    let Some(request) = describe(notes, &call.arg(0)).filter(|_| xhr.ready_state() == OPENED) else {
        return call.pass();
    };
    let content = if has_body(&request.method) { call.arg(0) } else { JsValue::NULL };
    // The request is judged by its address in UTF-8, which is how a made-up id is known.
    notes.set_url(arguments::address(&opening.arg(1), &notes.base()).unwrap_or_else(|_| request.url.clone()));
    let take = || Taken::new(call, opening, notes, &content, is_async);
    let is_unread =
        plain::blob_type(&content).is_some() && body::is_worth_reading(request.headers.content_type());
    if is_unread && is_async && !kept().is_unloading() {
        let taken = take();
        host::when(content.unchecked_ref::<Message>().text(), move |text| {
            taken.follow(session::begin(body::with_read(request, text), true, false));
        });
        return Ok(JsValue::UNDEFINED);
    }
    match session::begin(request, is_async, false) {
        Some(Decision::Pass(ticket)) => record::watch(&xhr, Later::new(ticket.into())),
        None => {}
        decision => {
            let taken = take();
            taken.follow(decision);
            return taken.thrown();
        }
    }
    call.pass()
}

/// Fails a request that cannot be decided on. No browser can fetch this scheme, so it ends in a real
/// network error.
fn fail_unsent(call: &Invocation, _: &str) -> Outcome {
    if let Some(opening) = Notes::of(&call.receiver()).and_then(|notes| notes.opening()) {
        opening.args().set(1, "blocked:".into());
        opening.pass()?;
    }
    call.original().call0(&call.receiver())
}
