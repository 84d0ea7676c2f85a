//! Records what the page itself reads of a real response. A copy would cost time, and would keep a
//! cancelled stream's connection open.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::WeakMap;
use wasm_bindgen::prelude::*;

use super::body::{self, Held};
use super::hook::{self, Hooks, Invocation, Place};
use super::state::Later;
use super::{host, response, state};
use crate::inventory::{Kept, MAX_KEPT};
use crate::js::{self, Outcome};
use crate::resolve::{Session, Ticket};

pub const HOOKS: &[Hooks] = &[
    Hooks(Place::Methods("Response"), "json", json),
    Hooks(Place::Methods("Response"), "text arrayBuffer bytes", whole),
    Hooks(Place::Methods("Response"), "clone", derive),
    Hooks(Place::Getters("Response"), "body", derive),
    Hooks(Place::Loose, "parseJson", parse_json),
];

/// Put in place only when the page first takes a watched response's stream.
pub const STREAM_HOOKS: &[Hooks] = &[
    Hooks(Place::Methods("ReadableStream"), "getReader", derive),
    Hooks(Place::Methods("ReadableStreamDefaultReader"), "read", read),
];

/// A page need not read a response, so only this many wait to be.
const MOST_WAITING: usize = 256;
/// A stream may never end, so no more than this is copied from one.
const MAX_STREAMED: usize = 1024 * 1024;

thread_local! {
    /// A response, its clones, its stream and its reader, to what is known of the response.
    static WATCHED: WeakMap = WeakMap::new();
    static WAITING: RefCell<Vec<(u32, Later)>> = const { RefCell::new(Vec::new()) };
}

/// The promise that the page gets for a `fetch` that passed. It is derived from the native one,
/// since to watch that itself would mark its rejection as handled.
pub fn fetched(promise: &JsValue, ticket: Later) -> Outcome {
    let derived = host::then(promise, move |outcome| {
        let is_abort = |error| js::text(error, "name").as_deref() != Some("TypeError");
        if !outcome.as_ref().is_err_and(is_abort) {
            let status = outcome.as_ref().map_or(0, |response| js::number(response, "status") as u16);
            heard(ticket.clone(), status);
            outcome.iter().for_each(|response| watch(response, ticket.clone()));
        }
        outcome
    });
    derived.or_else(|_| Ok(promise.clone()))
}

/// Notes the server's status, 0 for a network failure.
pub fn heard(ticket: Later, status: u16) {
    state::defer(
        0,
        Box::new(move |session| ticket.get().into_iter().for_each(|ticket| session.heard(ticket, status))),
    );
}

/// Records a body that `may_want`, if its request turns out to.
pub fn heard_body(ticket: Later, body: Rc<dyn Kept>) {
    let size = body.size();
    let record = move |session: &mut Session| {
        if let Some(ticket) =
            ticket.get().filter(|ticket| ticket.wants_body(body.status(), "application/json"))
        {
            session.heard_body(ticket, body);
        }
    };
    state::defer(size, Box::new(record));
}

/// Whether a body of this type could be one to record.
pub fn may_want(media_type: &str) -> bool {
    crate::http::is_json(media_type) || media_type.starts_with("application/jsonl")
}

/// Records a response's body when the page reads it, if it is of any use.
pub fn watch(response: &JsValue, ticket: Later) {
    let (status, headers) = (js::get(response, "status"), js::get(response, "headers"));
    let media_type =
        js::call(&headers, "get", &[&"content-type".into()]).ok().and_then(|value| value.as_string());
    if response.is_object() && may_want(&media_type.unwrap_or_default()) {
        let known = js::object(&[("id", &wait(ticket).into()), ("status", &status), ("headers", &headers)]);
        WATCHED.with(|watched| watched.set(response.unchecked_ref(), &known));
    }
}

/// Holds a ticket until its answer comes, under a number that JavaScript can keep.
pub fn wait(ticket: Later) -> u32 {
    let id = host::next_id();
    WAITING.with_borrow_mut(|waiting| {
        if waiting.len() == MOST_WAITING {
            waiting.remove(0);
        }
        waiting.push((id, ticket));
    });
    id
}

/// The ticket whose number is `known.id`.
pub fn ticket(known: &JsValue, last_use: bool) -> Option<Later> {
    let id = js::number(known, "id") as u32;
    WAITING.with_borrow_mut(|waiting| {
        let at = waiting.iter().rposition(|(held, _)| *held == id)?;
        Some(if last_use { waiting.remove(at).1 } else { waiting.get(at)?.1.clone() })
    })
}

fn known(part: &JsValue) -> Option<JsValue> {
    Some(WATCHED.with(|watched| watched.get(part.unchecked_ref()))).filter(JsValue::is_object)
}

fn record(known: &JsValue, ticket: Later, content: JsValue, size: usize) {
    let (status, headers) = (js::number(known, "status") as u16, js::get(known, "headers"));
    heard_body(ticket, Rc::new(Held { status, headers, body: content, size }));
}

fn record_whole(promise: &JsValue, known: JsValue) -> Outcome {
    host::then(promise, move |outcome| {
        if let Some((content, ticket)) = outcome.as_ref().ok().zip(ticket(&known, true)) {
            let size = body::size(content);
            // The page may change bytes or give them away; a string it cannot.
            let copy = || {
                if content.is_string() {
                    Ok(content.clone())
                } else {
                    js::call(content, "slice", &[&0.into()])
                }
            };
            if let Some(Ok(copy)) = (size <= MAX_KEPT).then(copy) {
                record(&known, ticket, copy, size);
            }
        }
        outcome
    })
}

fn whole(call: &Invocation, _: &str) -> Outcome {
    let promise = call.pass()?;
    known(&call.receiver()).map_or(Ok(promise.clone()), |known| record_whole(&promise, known))
}

/// `json()` keeps no text, so it is done in its two halves.
fn json(call: &Invocation, _: &str) -> Outcome {
    let response = call.receiver();
    // A body that is in use is refused in `json`'s own name.
    let is_free = |known: &JsValue| !js::flag(known, "streamed") && !js::flag(&response, "bodyUsed");
    if known(&response).filter(is_free).is_none() {
        return call.pass();
    }
    let parse = hook::function("parseJson", Some(&host::lent("parseJson")));
    let promise = js::call(&js::call(&response, "text", &[])?, "then", &[&parse])?;
    call.set_result(&promise);
    Ok(promise)
}

/// Text that is not JSON is read again for the platform's own error, with the BOM that decoding takes off.
fn parse_json(call: &Invocation, _: &str) -> Outcome {
    call.pass().or_else(|_| {
        let text = JsValue::from("\u{feff}") + call.arg(0);
        js::call(&js::construct("Response", &[&text])?, "json", &[])
    })
}

/// A clone, a stream or a reader is watched as the response that it comes from is.
fn derive(call: &Invocation, name: &str) -> Outcome {
    let derived = call.pass()?;
    if crate::MOCKS && name == "clone" {
        response::cloned(&call.receiver(), &derived);
    }
    if let Some(known) = known(&call.receiver()).filter(|_| derived.is_object()) {
        match name {
            "body" => hook::install("streams", STREAM_HOOKS),
            // Two readers, of a response and its clone, must not add to one list of pieces.
            "getReader" if js::flag(&known, "streamed") => return Ok(derived),
            "getReader" => drop(js::set(&known, "streamed", &js_sys::Array::new())),
            _ => {}
        }
        WATCHED.with(|watched| watched.set(derived.unchecked_ref(), &known));
    }
    Ok(derived)
}

fn read(call: &Invocation, _: &str) -> Outcome {
    let promise = call.pass()?;
    let Some(known) = known(&call.receiver()).filter(|known| ticket(known, false).is_some()) else {
        return Ok(promise);
    };
    host::then(&promise, move |outcome| {
        let (result, pieces) = (outcome.clone().unwrap_or_default(), js::get(&known, "streamed"));
        let (done, piece) = (js::flag(&result, "done"), js::get(&result, "value"));
        let size = js::number(&known, "size") as usize + body::size(&piece);
        js::set(&known, "size", &size.into());
        match ticket(&known, done || outcome.is_err() || size > MAX_STREAMED) {
            _ if size > MAX_STREAMED => drop(js::set(&pieces, "length", &0.into())),
            Some(ticket) => {
                if let Ok(copy) = js::call(&piece, "slice", &[]) {
                    js::run(&pieces, "push", &[&copy]);
                }
                // A streamed batch's client aborts once it has every answer, without waiting for the end.
                if ticket.get().is_none() {
                    state::catch_up();
                }
                if done || ticket.get().is_some_and(Ticket::is_streamed) {
                    record(&known, ticket, pieces, size);
                }
            }
            None => {}
        }
        outcome
    })
}
