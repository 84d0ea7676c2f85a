//! `navigator.sendBeacon`: a write that cannot wait, and has no answer to reshape.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::exchange::{Exchange, Transport};
use super::hook::{Hooks, Invocation, Place};
use super::{body, state};
use maple_core::http::{Request, Response};
use maple_core::resolve::{Changes, Decision};
use maple_web::js::{self, Outcome};

pub const HOOKS: &[Hooks] = &[Hooks(Place::Methods("Navigator"), &["sendBeacon"], send_beacon)];

/// Whether the beacon may leave.
struct Beacon(Cell<bool>);

fn send_beacon(call: &Invocation, _: &str) -> Outcome {
    let Ok(url) = body::absolute(&call.arg(0)) else { return call.pass() };
    super::layers::before_request();
    let head = Request { method: "POST".to_owned(), url, ..Request::default() };
    let mut request = body::with_content(head, &call.arg(1));
    request.headers.set("content-type", &js::text(&call.arg(1), "type").unwrap_or_default());
    let Some(Decision::Mock(flight)) = state::begin(request, false, false) else { return call.pass() };
    let beacon = Rc::new(Beacon(Cell::new(false)));
    Exchange::new(*flight, beacon.clone(), false).advance();
    if beacon.0.get() { call.pass() } else { Ok(JsValue::FALSE) }
}

impl Transport for Beacon {
    fn send(self: Rc<Self>, _: &Rc<Exchange>, changes: Changes) {
        // A changed request is a batch without its mocked calls, and this one still has them.
        self.0.set(changes.url.is_none() && changes.body.is_none());
    }

    fn respond(self: Rc<Self>, _: &Rc<Exchange>, _: Response) {}

    fn fail(self: Rc<Self>, _: &Rc<Exchange>) {}
}
