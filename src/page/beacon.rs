//! `navigator.sendBeacon`: a write that cannot wait, and has no answer to reshape.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use crate::exchange::{Edge, Exchange};
use crate::hook::{Hook, Invocation, Place};
use crate::{body, layers, session};
use maple_core::http::Request;
use maple_core::resolve::{Changes, Decision};
use maple_web::js::Outcome;
use maple_web::plain;

pub static HOOKS: [Hook; 1] = [Hook::new(Place::Methods("Navigator"), &["sendBeacon"], send_beacon)
    .failing_by(|_, _| Ok(JsValue::FALSE))];

/// Whether the beacon may leave.
struct Beacon(Cell<bool>);

fn send_beacon(call: &Invocation, _: &str) -> Outcome {
    let Ok(url) = plain::absolute(&call.arg(0)) else { return call.pass() };
    layers::before_request();
    let request =
        body::request(Request { method: "POST".to_owned(), url, ..Request::default() }, &call.arg(1));
    let Some(Decision::Mock(flight)) = session::begin(request, false, false) else { return call.pass() };
    let beacon = Rc::new(Beacon(Cell::new(false)));
    Exchange::new(*flight, beacon.clone(), false).start();
    if beacon.0.get() { call.pass() } else { Ok(JsValue::FALSE) }
}

impl Edge for Beacon {
    fn send(self: Rc<Self>, exchange: &Rc<Exchange>, changes: Changes) {
        // A changed request is a batch without its mocked calls, and this one still has them.
        self.0.set(changes.url.is_none() && changes.body.is_none());
        exchange.end();
    }
}
