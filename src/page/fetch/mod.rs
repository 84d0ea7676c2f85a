//! `fetch`. A call that is not taken over reaches the original with the page's own arguments.

mod arguments;
mod peek;
mod pending;
mod request;
mod response;
mod stream;
mod taken;

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use crate::engine::network_error;
use crate::hook::{Hook, Invocation, Place, is_native};
use crate::kept::kept;
use crate::session::{self, Later};
use crate::{body, host, layers, watch};
use arguments::{Arguments, Captured};
use maple_core::http::Request;
use maple_core::resolve::Decision;
use maple_web::js::Outcome;
use maple_web::plain;
use request::{JsRequest, Settings};
pub use response::{ABORT_BODY, HOOKS as RESPONSE_HOOKS};
pub use taken::GIVE_REAL;
use taken::Taken;

pub static HOOKS: [Hook; 1] =
    [Hook::new(Place::Global, &["fetch"], fetch).failing_by(|_, _| Ok(rejection(&network_error())))];

fn rejection(error: &JsValue) -> JsValue {
    Promise::reject(error).into()
}

fn fetch(call: &Invocation, _: &str) -> Outcome {
    layers::before_request();
    match Arguments::new(call) {
        Ok(args) if session::is_idle() => send_then_record(&args),
        Ok(args) => args.make_repeatable().map_or_else(|error| Ok(rejection(&error)), |()| decide(&args)),
        Err(error) => Ok(rejection(&error)),
    }
}

/// Arguments that make no request are passed on, to get the platform's own rejection.
fn decide(args: &Arguments) -> Outcome {
    let call = args.call;
    let Some(request) =
        args.capture().and_then(Captured::read).ok().filter(|request| !is_refused(args, request))
    else {
        return call.pass();
    };
    let outlives_page = args.setting(Settings::keepalive).is_ok_and(|keepalive| keepalive.is_truthy());
    // The page may be gone before a body has been read.
    if request.body.is_none() && args.has_slow_body(&request) && !outlives_page && !kept().is_unloading() {
        let Ok(taken) = Taken::new(args) else { return call.pass() };
        let promise = taken.fetch.promise();
        host::when(read_copy(&taken.fetch.request(), &request), move |read| {
            taken.decide(body::with_read(request, read))
        });
        return Ok(promise);
    }
    // Nothing of ours runs once the page is gone.
    let can_wait = !(kept().is_unloading() && outlives_page);
    match session::begin(request, can_wait, can_wait) {
        None => call.pass(),
        Some(Decision::Pass(ticket)) => watch::fetched(&call.pass()?, Rc::new(ticket.into()), args.signal()),
        Some(Decision::Mock(flight)) => {
            let Ok(taken) = Taken::new(args) else {
                session::change(|session| session.abandon(&flight));
                return call.pass();
            };
            taken.fly(*flight);
            Ok(taken.fetch.promise())
        }
    }
}

/// Whether the platform rejects this call unsent, for a reason that `new Request` does not look at.
fn is_refused(args: &Arguments, request: &Request) -> bool {
    let receiver = args.call.receiver();
    // Another library's wrapper beneath us may well take any receiver, and then the call would be sent.
    (!receiver.is_null_or_undefined()
        && plain::class(&receiver) != "Window"
        && is_native(&args.call.original(), "fetch"))
        || (args.setting(Settings::mode).is_ok_and(|mode| mode == "same-origin")
            && !body::is_own_origin(&request.url))
}

/// With no mock on, a request leaves before any time is spent on it.
fn send_then_record(args: &Arguments) -> Outcome {
    let ticket = Later::default();
    // Sending uses a Request's body up, so its copy has to be taken first.
    let early = args.has_own_body().then(|| args.capture().and_then(Captured::read).ok()).flatten();
    let slow = early.as_ref().filter(|request| args.has_slow_body(request));
    let copy = slow.map(|request| read_copy(args.call.arg(0).unchecked_ref(), request));
    let promise = args.call.pass()?;
    let issued = ticket.clone();
    let list = move |request: Request| {
        session::sent(issued, request.body.as_ref().map_or(0, Vec::len), || Some(request))
    };
    match (early, copy) {
        (Some(request), Some(copy)) => host::when(copy, move |read| list(body::with_read(request, read))),
        (Some(request), None) => list(request),
        (None, _) => match args.capture() {
            Ok(asked) if asked.is_fixed() => {
                session::sent(ticket.clone(), plain::size(&asked.body), || asked.read().ok())
            }
            asked => drop(asked.and_then(Captured::read).map(list)),
        },
    }
    watch::fetched(&promise, ticket, args.signal())
}

/// The promise of a copy of a Request's body, as its fields or its bytes.
fn read_copy(source: &JsRequest, request: &Request) -> Outcome<Promise> {
    let copy = source.copy()?;
    if request.headers.content_type().starts_with("multipart/form-data") {
        copy.fields()
    } else {
        copy.buffer()
    }
}
