//! A `fetch` that was taken over, from its call to the response or the failure that the page gets.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::arguments::Arguments;
use super::pending::{self, PendingFetch};
use super::request::{JsRequest, Settings};
use super::{peek, response, stream};
use crate::dom::{AbortSignal, Response};
use crate::engine::network_error;
use crate::exchange::{self, Edge, Exchange, Landing, Real};
use crate::hook::{Hook, Invocation};
use crate::host::{self, Callback, host};
use crate::{body, kept, session, watch};
use maple_core::http::Request;
use maple_core::resolve::{Changes, Decision, Flight};
use maple_web::js::{self, Outcome};
use maple_web::plain;

/// Bound to a `PendingFetch`, the server's response and its bytes.
pub static GIVE_REAL: Hook = Hook::loose(|call: &Invocation, _| {
    give_real(call.receiver().unchecked_ref(), call.arg(0).unchecked_ref(), &call.arg(1));
    Ok(JsValue::UNDEFINED)
});

pub struct Taken {
    pub fetch: PendingFetch,
    /// Whether the page gave a stream as the body.
    has_stream: bool,
    /// Whether it has been neither sent nor settled.
    is_held: Cell<bool>,
    /// Its exchange and what listens to its signal, until it is settled.
    flying: RefCell<Option<(Rc<Exchange>, Callback)>>,
}

impl Taken {
    pub fn new(args: &Arguments) -> Outcome<Rc<Self>> {
        let (call, content) = (args.call, args.given(Settings::body)?);
        // WebKit's Request goes on reading from the page's object.
        if let Some(copy) = body::snapshot(&content).ok().filter(|copy| *copy != content) {
            args.replace("body", &copy)?;
        }
        let (request, fetch) = (JsRequest::new(&call.arg(0), &call.arg(1))?, js::blank::<PendingFetch>());
        fetch.set_original(call.original());
        fetch.set_abort_signal(args.signal().and_then(|_| request.signal()));
        fetch.set_request(request);
        fetch.set_deferred(host().defer());
        call.set_result(&fetch.promise());
        kept::track_pending(&fetch.deferred().reject());
        let has_stream = plain::class(&content) == "ReadableStream";
        let taken = Rc::new(Self { fetch, has_stream, is_held: Cell::new(true), flying: RefCell::new(None) });
        exchange::watch_for_stop(taken.clone());
        Ok(taken)
    }

    /// Decides on a request whose body had to be read first.
    pub fn decide(self: &Rc<Self>, request: Request) {
        if !self.is_held.get() {
            return;
        }
        let send = || self.fetch.send(&self.fetch.request());
        match session::begin(request, true, true) {
            None => self.settle(send()),
            Some(Decision::Pass(ticket)) => {
                self.settle(send().and_then(|sent| {
                    watch::fetched(&sent, Rc::new(ticket.into()), self.fetch.abort_signal())
                }))
            }
            Some(Decision::Mock(flight)) => self.fly(*flight),
        }
    }

    pub fn fly(self: &Rc<Self>, flight: Flight) {
        let (exchange, taken) = (Exchange::new(flight, self.clone(), true), self.clone());
        let on_abort = Callback::new(move |_| taken.abort());
        let listener = on_abort.function.clone();
        self.flying.replace(Some((exchange.clone(), on_abort)));
        if let Some(signal) = self.fetch.abort_signal().filter(AbortSignal::aborted) {
            // Browsers leave the body alone if the signal was aborted before the call.
            self.give_up(signal.reason());
        } else {
            drop(self.fetch.on_abort(&listener));
            exchange.start();
        }
    }

    fn abort(&self) {
        let reason = self.fetch.abort_signal().map(|signal| signal.reason()).unwrap_or_default();
        let was_held = self.is_held.get();
        self.give_up(reason.clone());
        // Once the request is sent, the browser sees to its body.
        if was_held {
            self.fetch.request().cancel_body(&reason);
        }
    }

    fn give_up(&self, error: JsValue) {
        let exchange = self.flying.borrow().as_ref().map(|(exchange, _)| exchange.clone());
        exchange.iter().for_each(Exchange::abandon);
        self.settle(Err(error));
    }

    fn settle(&self, outcome: Outcome) {
        self.let_go();
        self.fetch.settle(outcome);
    }

    fn let_go(&self) {
        self.is_held.set(false);
        if let Some(((_, on_abort), signal)) = self.flying.take().zip(self.fetch.abort_signal()) {
            drop(signal.unlisten("abort", &on_abort.function, false));
        }
    }
}

/// Answers with a real response whose body has been read.
fn give_real(fetch: &PendingFetch, real: &Response, buffer: &JsValue) {
    // The inventory holds the buffer too, and a byte stream would take it away.
    let content = if fetch.abort_signal().is_some() { plain::copy(buffer) } else { plain::as_view(buffer) };
    fetch
        .settle(content.and_then(|content| {
            response::build(fetch, &content, real.status(), &real.headers(), Some(real))
        }));
}

impl Edge for Taken {
    fn content(&self) -> Outcome<Promise> {
        // To copy a stream splits it, and it would then be cancelled with a list of reasons.
        if self.has_stream && self.fetch.request().body().is_some() {
            return Err(JsValue::NULL);
        }
        self.fetch.request().copy()?.blob()
    }

    fn outlives_page(&self) -> bool {
        self.fetch.request().keepalive()
    }

    fn stopped(self: Rc<Self>) {
        if self.is_held.get() && !self.outlives_page() {
            self.give_up(network_error());
        }
    }

    fn send(self: Rc<Self>, exchange: &Rc<Exchange>, changes: Changes) {
        self.is_held.set(false);
        let (exchange, is_streamed) = (exchange.clone(), exchange.flight(Flight::is_streamed) == Some(true));
        host::when(self.fetch.forward(changes, is_streamed), move |sent| {
            exchange.hear(sent.map(pending::heard))
        });
    }

    fn peek(self: Rc<Self>, exchange: &Rc<Exchange>, real: &Real, ms: u32) {
        peek::start(exchange, real.source.unchecked_ref(), ms);
    }

    fn read(self: Rc<Self>, exchange: &Rc<Exchange>, real: &Real) {
        let (exchange, real) = (exchange.clone(), real.source.clone().unchecked_into::<Response>());
        host::when(real.buffer(), move |read| {
            // If reshaping traps, the page gets the real answer in place of a failure.
            let buffer = read.as_ref().ok().filter(|_| exchange.flight(Flight::is_sent_whole) == Some(true));
            let fallback =
                buffer.map(|buffer| GIVE_REAL.function().bind2(&self.fetch, &real, buffer).unchecked_into());
            if let Some(fallback) = &fallback {
                kept::untrack_pending(&self.fetch.deferred().reject());
                kept::track_pending(fallback);
            }
            exchange.hear_body(read);
            fallback.iter().for_each(kept::untrack_pending);
        });
    }

    fn land(self: Rc<Self>, exchange: &Rc<Exchange>, landing: Landing) {
        exchange.end();
        self.let_go();
        let fetch = &self.fetch;
        match landing {
            Landing::Made(made, real) => {
                let real = real.as_ref().map(|real| real.source.unchecked_ref());
                if exchange.flight(Flight::is_streamed) == Some(true) {
                    return stream::open_without_server(fetch, exchange, &made, real);
                }
                let (content, headers) = (plain::view(&made.body), plain::pairs(&made.headers));
                fetch.settle(response::build(fetch, &content, made.status, &headers, real));
            }
            Landing::Unread(real) => {
                if let Some(ticket) = exchange.flight(|flight| flight.ticket().clone()) {
                    watch::watch(&real.source, Rc::new(ticket.into()), fetch.abort_signal());
                }
                fetch.settle(Ok(real.source));
            }
            Landing::Read(real) => give_real(fetch, real.source.unchecked_ref(), &real.body),
            Landing::Pieces(real) => stream::open(fetch, exchange, real.source.unchecked_ref()),
            Landing::Failed(error) => fetch.settle(Err(error.unwrap_or_else(network_error))),
        }
    }
}
