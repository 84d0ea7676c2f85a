//! An `XMLHttpRequest` that was taken over, from `send` to the answer or the failure that the page gets.

mod inner;
mod peek;
mod timeout;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

use super::arguments::text_of;
use super::events::{self, Amount, NOTHING};
use super::native::{DONE, DomException, OPENED, Xhr};
use super::view::{Notes, View};
use super::{content, facade};
use crate::engine::{Engine, engine};
use crate::exchange::{self, Edge, Exchange, Landing, Real};
use crate::hook::{self, Invocation};
use crate::host::Callback;
use crate::{body, kept};
use maple_core::http::{Response, Url};
use maple_core::resolve::{Changes, Decision};
use maple_web::js::{self, Outcome};
use maple_web::plain;
use timeout::Clock;

pub struct Taken {
    xhr: Xhr,
    opening: Invocation,
    notes: Notes,
    view: View,
    send: Function,
    content: JsValue,
    is_async: bool,
    clock: Cell<Clock>,
    timer: RefCell<Option<JsValue>>,
    /// Whether the request has been given up. The page may be told only in a later task.
    is_over: Cell<bool>,
    /// Until the page is about to have its answer.
    exchange: RefCell<Option<Rc<Exchange>>>,
    /// What the inner request last reported.
    amount: Cell<Amount>,
    /// Whether the session waits to hear how the inner request's body opens, and whether it ends.
    is_peeking: Cell<bool>,
    /// What JavaScript may call until the request ends; letting go of these frees it.
    callbacks: RefCell<Vec<Callback>>,
    /// What a synchronous `send` is to throw.
    error: RefCell<Option<JsValue>>,
}

impl Taken {
    pub fn new(
        call: &Invocation,
        opening: &Invocation,
        notes: &Notes,
        content: &JsValue,
        is_async: bool,
    ) -> Rc<Self> {
        hook::install(&facade::HOOKS);
        let (xhr, view): (Xhr, View) = (call.receiver().unchecked_into(), js::blank());
        view.set_state(OPENED);
        view.set_upload(content::size(content).filter(|_| is_async));
        view.set_response_url(Url { fragment: None, ..Url::new(&notes.url()) }.write().into());
        view.set_on_trap(facade::END_AFTER_TRAP.function().bind1(&xhr, &view).unchecked_into());
        kept::track_pending(&view.on_trap());
        notes.set_view(Some(view.clone()));
        call.set_result(&JsValue::UNDEFINED);
        let taken = Rc::new(Self {
            xhr,
            opening: opening.clone(),
            notes: notes.clone(),
            view,
            send: call.original(),
            content: content::snapshot(content),
            is_async,
            clock: Cell::default(),
            timer: RefCell::default(),
            is_over: Cell::default(),
            exchange: RefCell::default(),
            amount: Cell::default(),
            is_peeking: Cell::default(),
            callbacks: RefCell::default(),
            error: RefCell::default(),
        });
        taken.view.set_on_stop(Some(taken.callback(|taken, _| taken.stop())));
        if is_async {
            taken.view.set_on_timeout(Some(taken.callback(|taken, _| taken.apply_timeout())));
            exchange::watch_for_stop(taken.clone());
            events::fire(&taken.xhr, "loadstart", Some(NOTHING));
            if let Some(size) = taken.view.upload().filter(|_| taken.is_showing()) {
                events::fire(&taken.xhr.upload(), "loadstart", Some((0.0, size)));
            }
        }
        taken
    }

    fn callback(self: &Rc<Self>, handler: fn(&Rc<Self>, JsValue)) -> Function {
        let taken = self.clone();
        let callback = Callback::new(move |value| handler(&taken, value));
        let function = callback.function.clone();
        self.callbacks.borrow_mut().push(callback);
        function
    }

    fn exchange(&self) -> Option<Rc<Exchange>> {
        self.exchange.borrow().clone()
    }

    fn is_showing(&self) -> bool {
        !self.is_over.get() && self.view.is_shown_by(&self.xhr)
    }

    /// Ends the request with `timeout` or `abort`. It is stopped first, so that it is not sent meanwhile.
    fn cut_short(&self, event: &'static str) {
        self.stop();
        events::fail(&self.xhr, &self.view, event, true);
    }

    fn stop(&self) {
        self.is_over.set(true);
        self.clear_timer();
        drop(self.callbacks.take());
        self.exchange.take().iter().for_each(Exchange::abandon);
        self.view
            .inner()
            .filter(|inner| inner.ready_state() != DONE)
            .iter()
            .for_each(|inner| drop(inner.abort()));
    }

    /// Carries out the session's decision.
    pub fn follow(self: &Rc<Self>, decision: Option<Decision>) {
        match decision {
            Some(Decision::Mock(flight)) => {
                let exchange = Exchange::new(*flight, self.clone(), self.is_async);
                if self.is_showing() {
                    self.exchange.replace(Some(exchange.clone()));
                    exchange.start();
                } else {
                    exchange.abandon();
                }
            }
            _ if !self.is_showing() => {}
            Some(Decision::Pass(ticket)) => self.forward(Changes::default(), Some(ticket)),
            None => self.forward(Changes::default(), None),
        }
    }

    /// The outcome of `send`, once `follow` has returned.
    pub fn thrown(&self) -> Outcome {
        self.error.take().map_or(Ok(JsValue::UNDEFINED), Err)
    }

    /// Notes that the page is about to have its answer.
    fn answered(&self) {
        self.exchange.take().iter().for_each(|exchange| exchange.end());
        self.show_address();
    }

    /// The inner request's URL is the page's to see only if the server redirected it.
    fn show_address(&self) {
        let reached = self.view.inner().map(|inner| inner.response_url());
        if let Some(reached) = reached.filter(|url| url.is_truthy() && *url != self.view.sent_to()) {
            self.view.set_response_url(reached);
        }
    }

    fn show(&self, mut response: Response) {
        if text_of(&self.opening.arg(0)).eq_ignore_ascii_case("HEAD") {
            response.body.clear();
        }
        self.view.hold(response.status, &response.headers, plain::view(&response.body));
        events::deliver(&self.xhr, &self.view, events::amount_of(&response), self.is_async);
    }

    fn break_off(&self, error: Option<JsValue>) {
        // Gecko keeps the address of a failed request, but not of these.
        if !self.is_async || !body::is_own_origin(&self.notes.url()) {
            self.view.set_response_url("".into());
        }
        // Only Blink keeps to the standard, where a synchronous failure throws and fires nothing.
        if self.is_async || engine() != Engine::Blink {
            events::fail(&self.xhr, &self.view, "error", self.is_async);
        }
        if !self.is_async {
            let made = || DomException::new("A network error occurred.", "NetworkError").into();
            self.error.replace(Some(error.unwrap_or_else(made)));
            self.view.stop();
            self.view.discard(DONE);
        }
    }
}

impl Edge for Taken {
    fn content(&self) -> Outcome<Promise> {
        body::as_blob(&content::serialized(&self.content)?)
    }

    fn waits(self: Rc<Self>, ms: f64) {
        self.begin_wait(ms);
    }

    fn stopped(self: Rc<Self>) {
        if self.is_showing() && self.view.inner().is_none() {
            self.cut_short("abort");
        }
    }

    fn send(self: Rc<Self>, _: &Rc<Exchange>, changes: Changes) {
        self.view.set_sent_to(changes.url.as_deref().into());
        self.forward(changes, None);
    }

    fn peek(self: Rc<Self>, _: &Rc<Exchange>, real: &Real, ms: u32) {
        self.begin_peek(real.source.unchecked_ref(), ms);
    }

    /// The type can still be chosen now that the head is here. A request that is synchronous, or was peeked at, has it all.
    fn read(self: Rc<Self>, _: &Rc<Exchange>, real: &Real) {
        let inner = real.source.unchecked_ref::<Xhr>();
        if inner.ready_state() != DONE {
            drop(inner.set_response_type(&"arraybuffer".into()))
        } else {
            self.take_body(inner)
        }
    }

    fn land(self: Rc<Self>, exchange: &Rc<Exchange>, landing: Landing) {
        self.answered();
        match landing {
            Landing::Made(response, _) => self.show(response),
            Landing::Unread(real) | Landing::Pieces(real) => {
                self.go_through(
                    real.source.unchecked_ref(),
                    exchange.flight(|flight| flight.ticket().clone()),
                );
            }
            Landing::Read(real) => events::deliver_real(
                &self.xhr,
                &self.view,
                real.source.unchecked_ref(),
                self.amount.get(),
                self.is_async,
            ),
            Landing::Failed(error) => self.break_off(error),
        }
    }
}
