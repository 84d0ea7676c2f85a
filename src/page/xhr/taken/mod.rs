//! An `XMLHttpRequest` that was taken over, from `send` to the answer or the failure that the page gets.

mod inner;
mod timeout;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::events::{self, Amount, NOTHING};
use super::{Notes, content, view};
use crate::body;
use crate::engine::{Engine, engine};
use crate::exchange::{self, Exchange, Transport};
use crate::hook::Invocation;
use crate::host::Callback;
pub use inner::give_real;
use maple_core::http::{Headers, Response};
use maple_core::resolve::{Changes, Decision, Flight, Reading, Session};
use maple_web::js::{self, Outcome};
use timeout::Clock;

pub struct Taken {
    xhr: JsValue,
    notes: Notes,
    view: JsValue,
    send: JsValue,
    content: JsValue,
    is_async: bool,
    clock: Cell<Clock>,
    timer: RefCell<Option<JsValue>>,
    /// Whether the request has been given up. The page may be told only in a later task.
    is_over: Cell<bool>,
    exchange: RefCell<Option<Rc<Exchange>>>,
    reading: Cell<Option<Reading>>,
    /// What the inner request reported when it had loaded.
    amount: Cell<Amount>,
    /// What JavaScript may call until the request ends; letting go of these frees it.
    callbacks: RefCell<Vec<Callback>>,
    /// What a synchronous `send` is to throw.
    error: RefCell<Option<JsValue>>,
}

impl Taken {
    pub(super) fn new(call: &Invocation, notes: &Notes, content: &JsValue, is_async: bool) -> Rc<Self> {
        let (xhr, upload) = (call.receiver(), content::size(content).filter(|_| is_async));
        let view = view::begin(&xhr, notes, upload);
        call.set_result(&JsValue::UNDEFINED);
        let (clock, timer, is_over, exchange, reading, amount, callbacks, error) = Default::default();
        let (notes, send) = (notes.clone(), call.original());
        let content = content::snapshot(content);
        let taken = Rc::new(Self {
            xhr,
            notes,
            view,
            send,
            content,
            is_async,
            clock,
            timer,
            is_over,
            exchange,
            reading,
            amount,
            callbacks,
            error,
        });
        js::set(&taken.view, "stop", &taken.callback(|taken, _| taken.stop()));
        if is_async {
            js::set(&taken.view, "retime", &taken.callback(|taken, _| taken.apply_timeout()));
            exchange::watch_for_stop(taken.clone());
            events::fire(&taken.xhr, "loadstart", Some(NOTHING));
            if let Some(size) = upload.filter(|_| taken.is_showing()) {
                events::fire(&js::get(&taken.xhr, "upload"), "loadstart", Some((0.0, size)));
            }
        }
        taken
    }

    fn callback(self: &Rc<Self>, handler: fn(&Rc<Self>, JsValue)) -> JsValue {
        let taken = self.clone();
        let callback = Callback::new(move |value| handler(&taken, value));
        let function = callback.function.clone();
        self.callbacks.borrow_mut().push(callback);
        function
    }

    fn is_showing(&self) -> bool {
        !self.is_over.get() && view::is_showing(&self.xhr, &self.view)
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
        let inner = js::get(&self.view, "inner");
        if js::number(&inner, "readyState") != 4.0 {
            js::run(&inner, "abort", &[]);
        }
    }

    /// Carries out the session's decision.
    pub fn follow(self: &Rc<Self>, decision: Option<Decision>) {
        match decision {
            Some(Decision::Mock(flight)) => {
                let exchange = Exchange::new(*flight, self.clone(), self.is_async);
                if self.is_showing() {
                    self.exchange.replace(Some(exchange.clone()));
                    exchange.advance();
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

    fn ask<T>(&self, question: impl FnOnce(&mut Session, &mut Flight) -> T) -> Option<T> {
        let exchange = self.exchange.borrow().clone();
        exchange?.ask(question)
    }

    /// Notes that the page is about to have its answer.
    fn answered(&self) {
        self.exchange.take().iter().for_each(|exchange| exchange.end());
        // The inner request's URL is the page's to see only if the server redirected it.
        let reached = js::get(&js::get(&self.view, "inner"), "responseURL");
        if reached.is_truthy() && reached != js::get(&self.view, "sentTo") {
            js::set(&self.view, "responseURL", &reached);
        }
    }

    fn show(&self, response: &Response) {
        self.deliver(
            response.status,
            &response.headers,
            &body::view(&response.body),
            events::amount_of(response),
        );
    }

    fn deliver(&self, status: u16, headers: &Headers, bytes: &JsValue, amount: Amount) {
        self.answered();
        view::hold(&self.view, status, headers, bytes);
        let inner = js::get(&self.view, "inner");
        if js::number(&inner, "status") as u16 == status {
            js::set(&self.view, "statusText", &js::get(&inner, "statusText"));
        }
        events::deliver(&self.xhr, &self.view, amount, self.is_async);
    }

    fn break_off(&self, error: Option<JsValue>) {
        self.answered();
        // Gecko keeps the address of a failed request, but not of these.
        if !self.is_async || !body::is_own_origin(&js::text(&self.notes, "url").unwrap_or_default()) {
            js::set(&self.view, "responseURL", &"".into());
        }
        // Only Blink keeps to the standard, where a synchronous failure throws and fires nothing.
        if self.is_async || engine() != Engine::Blink {
            events::fail(&self.xhr, &self.view, "error", self.is_async);
        }
        if self.is_async {
            return;
        }
        let made = || {
            js::construct("DOMException", &[&"A network error occurred.".into(), &"NetworkError".into()]).ok()
        };
        self.error.replace(error.or_else(made));
        view::stop(&self.view);
        view::discard(&self.view, view::DONE);
    }
}

impl Transport for Taken {
    fn content(&self) -> Outcome {
        body::as_blob(&content::serialized(&self.content)?)
    }

    fn waits(self: Rc<Self>, ms: f64) {
        self.begin_wait(ms);
    }

    fn stopped(self: Rc<Self>) {
        if self.is_showing() && js::get(&self.view, "inner").is_undefined() {
            self.cut_short("abort");
        }
    }

    fn send(self: Rc<Self>, _: &Rc<Exchange>, changes: Changes) {
        js::set(&self.view, "sentTo", &changes.url.as_deref().into());
        self.forward(changes, None);
    }

    fn respond(self: Rc<Self>, _: &Rc<Exchange>, response: Response) {
        let is_head = self.notes.method() == "HEAD";
        self.show(&if is_head { Response { body: Vec::new(), ..response } } else { response });
    }

    fn fail(self: Rc<Self>, _: &Rc<Exchange>) {
        self.break_off(None);
    }
}
