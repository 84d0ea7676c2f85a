//! Carries out the session's steps for a request that was taken over, on any transport.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::thread::LocalKey;

use wasm_bindgen::prelude::*;

use super::hook::{self, Hooks, Invocation, Place};
use super::{body, host, state};
use maple_core::http::Response;
use maple_core::json::MAX_BYTES;
use maple_core::resolve::{Changes, Flight, Session, Step};
use maple_web::js::{self, Outcome};

pub const STOP_HOOKS: &[Hooks] = &[Hooks(Place::Global(""), &["stop"], stop)];

/// How one way of making requests sends, answers and fails.
pub trait Transport {
    /// Sends the page's request with these changes, and sees to its answer.
    fn send(self: Rc<Self>, exchange: &Rc<Exchange>, changes: Changes);
    /// Answers without the server.
    fn respond(self: Rc<Self>, exchange: &Rc<Exchange>, response: Response);
    /// Fails as the platform does when there is no network.
    fn fail(self: Rc<Self>, exchange: &Rc<Exchange>);
    /// The promise of the request's whole body, as a Blob.
    fn content(&self) -> Outcome {
        Err(JsValue::NULL)
    }
    /// Whether the browser would still send the request once the page is gone.
    fn outlives_page(&self) -> bool {
        false
    }
    /// Notes that the session holds the request back for this long from now, which may be for ever.
    fn waits(self: Rc<Self>, _ms: f64) {}
    /// Ends the request as `window.stop()` does, unless the browser has it and will do so itself.
    fn stopped(self: Rc<Self>) {}
}

/// A flight on its transport.
pub struct Exchange {
    flight: RefCell<Flight>,
    transport: Rc<dyn Transport>,
    can_wait: bool,
    over: Cell<bool>,
}

thread_local! {
    /// The exchanges that wait for the reviewer, a shape or a short link.
    static PARKED: RefCell<Vec<Rc<Exchange>>> = const { RefCell::new(Vec::new()) };
    /// Those that wait for a delay to end, and must leave sooner if the page does.
    static DELAYED: RefCell<Vec<Rc<Exchange>>> = const { RefCell::new(Vec::new()) };
    /// The requests that `window.stop()` has to be passed on to.
    static STOPPABLE: RefCell<Vec<Weak<dyn Transport>>> = const { RefCell::new(Vec::new()) };
}

impl Exchange {
    pub fn new(flight: Flight, transport: Rc<dyn Transport>, can_wait: bool) -> Rc<Self> {
        Rc::new(Self { flight: RefCell::new(flight), transport, can_wait, over: Cell::new(false) })
    }

    /// Asks the session about this flight.
    pub fn ask<T>(&self, question: impl FnOnce(&mut Session, &mut Flight) -> T) -> Option<T> {
        state::change(|session| Some(question(session, &mut *self.flight.try_borrow_mut().ok()?)))?
    }

    /// Reads something of this flight.
    pub fn flight<T>(&self, reader: impl FnOnce(&Flight) -> T) -> Option<T> {
        self.flight.try_borrow().ok().map(|flight| reader(&flight))
    }

    pub fn is_over(&self) -> bool {
        self.over.get()
    }

    /// Notes that the page has its answer, after which an abort takes nothing back.
    pub fn end(&self) {
        self.over.set(true);
    }

    /// Notes that the page gave the request up.
    pub fn abandon(self: &Rc<Self>) {
        if !self.over.replace(true) {
            take(&PARKED, |other| Rc::ptr_eq(other, self));
            self.ask(|session, flight| session.abandon(flight));
        }
    }

    pub fn advance(self: &Rc<Self>) {
        if self.is_over() {
            return;
        }
        let step = self.ask(Session::advance).unwrap_or(Step::Fail);
        self.transport.clone().waits(match step {
            Step::Park => f64::INFINITY,
            Step::Delay(ms) => ms.into(),
            _ => 0.0,
        });
        match step {
            Step::Park => PARKED.with_borrow_mut(|parked| parked.push(self.clone())),
            Step::Delay(ms) => self.delay(ms),
            Step::Read => self.read_body(),
            Step::Send(changes) => self.transport.clone().send(self, changes),
            Step::Respond(response) => self.settle(Some(response)),
            Step::Fail => self.settle(None),
        }
    }

    fn delay(self: &Rc<Self>, ms: u32) {
        let exchange = self.clone();
        DELAYED.with_borrow_mut(|delayed| delayed.push(self.clone()));
        host::later(ms, move || {
            take(&DELAYED, |other| Rc::ptr_eq(other, &exchange)).iter().for_each(Self::advance)
        });
    }

    fn read_body(self: &Rc<Self>) {
        let bytes = self.transport.content().and_then(|blob| {
            host::then(&blob, |blob| {
                let blob = blob.ok().filter(|blob| js::number(blob, "size") <= MAX_BYTES as f64);
                js::call(&blob.unwrap_or_default(), "arrayBuffer", &[])
            })
        });
        let exchange = self.clone();
        host::when(bytes, move |bytes| {
            exchange.ask(|_, flight| flight.give_body(bytes.as_ref().ok().map(body::bytes)));
            exchange.advance();
        });
    }

    /// No network answers in the tick that asked: a page may abort first, and one that retries at
    /// once would otherwise never yield.
    fn settle(self: &Rc<Self>, response: Option<Response>) {
        let (exchange, response) = (self.clone(), Cell::new(response));
        let settle = move || match response.take() {
            _ if exchange.is_over() => {}
            Some(response) => exchange.transport.clone().respond(&exchange, response),
            None => exchange.transport.clone().fail(&exchange),
        };
        if self.can_wait { host::later(0, settle) } else { settle() }
    }
}

/// Gives every parked exchange another turn, in the order that the page made them.
pub fn wake() {
    PARKED.take().iter().for_each(Exchange::advance);
}

/// Sends the requests that are meant to outlive the page, or says why not, since it is being left.
pub fn hurry() {
    for exchange in
        [&DELAYED, &PARKED].into_iter().flat_map(|list| take(list, |one| one.transport.outlives_page()))
    {
        exchange.ask(|_, flight| flight.hurry());
        exchange.advance();
    }
}

/// Has `window.stop()` reach a request that the browser does not know of yet.
pub fn watch_for_stop(transport: Rc<dyn Transport>) {
    // A page may well have a global function of its own by this name.
    if !host::is("stopping") && hook::is_native(&js::global("stop"), "stop") {
        hook::install("stopping");
    }
    STOPPABLE.with_borrow_mut(|stoppable| {
        stoppable.retain(|other| other.strong_count() > 0);
        stoppable.push(Rc::downgrade(&transport));
    });
}

fn stop(call: &Invocation, _: &str) -> Outcome {
    let window = call.receiver();
    if window.is_null_or_undefined() || window == js::globals() {
        STOPPABLE.take().iter().filter_map(Weak::upgrade).for_each(Transport::stopped);
    }
    call.pass()
}

fn take(
    list: &'static LocalKey<RefCell<Vec<Rc<Exchange>>>>,
    wanted: impl Fn(&Rc<Exchange>) -> bool,
) -> Vec<Rc<Exchange>> {
    list.with_borrow_mut(|list| list.extract_if(.., |exchange| wanted(exchange)).collect())
}

/// Notes a function that fails a request which the page is waiting on, for the next instance to
/// call if this one traps.
pub fn owe(failure: &JsValue) {
    js::run(&host::collection("owed", "Set"), "add", &[failure]);
}

/// Notes that the request no longer depends on this instance.
pub fn paid(failure: &JsValue) {
    js::run(&host::kept("owed"), "delete", &[failure]);
}

/// Fails the requests that a trapped instance held.
pub fn fail_owed() {
    let owed = js::items(&host::kept("owed"));
    host::keep("owed", &JsValue::UNDEFINED);
    for failure in owed {
        drop(js::apply(&failure, &JsValue::UNDEFINED, &[&super::fetch::network_error()]));
    }
}
