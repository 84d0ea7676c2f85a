//! Carries out the session's steps for a request that was taken over, on any transport.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::{host, state};
use crate::http::Response;
use crate::js;
use crate::resolve::{Changes, Flight, Session, Step};

/// How one way of making requests sends, answers and fails.
pub trait Transport {
    /// Sends the page's request with these changes, and sees to its answer.
    fn send(self: Rc<Self>, exchange: &Rc<Exchange>, changes: Changes);
    /// Answers without the server.
    fn respond(self: Rc<Self>, exchange: &Rc<Exchange>, response: Response);
    /// Fails as the platform does when there is no network.
    fn fail(self: Rc<Self>, exchange: &Rc<Exchange>);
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
}

impl Exchange {
    pub fn new(flight: Flight, transport: Rc<dyn Transport>, can_wait: bool) -> Rc<Self> {
        Rc::new(Self { flight: RefCell::new(flight), transport, can_wait, over: Cell::new(false) })
    }

    /// Asks the session about this flight.
    pub fn ask<T>(&self, question: impl FnOnce(&mut Session, &mut Flight) -> T) -> Option<T> {
        state::change(|session| Some(question(session, &mut *self.flight.try_borrow_mut().ok()?)))?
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
            PARKED.with_borrow_mut(|parked| parked.retain(|other| !Rc::ptr_eq(other, self)));
            self.ask(|session, flight| session.abandon(flight));
        }
    }

    pub fn advance(self: &Rc<Self>) {
        if self.is_over() {
            return;
        }
        let exchange = self.clone();
        match self.ask(Session::advance).unwrap_or(Step::Fail) {
            Step::Park => PARKED.with_borrow_mut(|parked| parked.push(exchange)),
            Step::Delay(ms) => host::later(ms, move || exchange.advance()),
            Step::Send(changes) => self.transport.clone().send(self, changes),
            Step::Respond(response) => self.settle(Some(response)),
            Step::Fail => self.settle(None),
        }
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
