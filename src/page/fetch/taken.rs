//! A `fetch` that was taken over: the promise that the page holds, and the request that is sent.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::{SETTINGS, network_error, replace_setting, setting};
use crate::body::{self, Held};
use crate::exchange::{self, Exchange, Transport};
use crate::hook::{self, Hooks, Invocation, Place};
use crate::host::{self, Callback};
use crate::response::{self, Facts};
use crate::{layers, state, stream, watch};
use maple_core::http::{Request, Response};
use maple_core::resolve::{Changes, Decision, Flight, Reading, Ticket};
use maple_web::js::{self, Outcome};

pub const RECOVERY_HOOKS: &[Hooks] = &[Hooks(Place::Loose, &["giveReal"], give_real_after_trap)];

#[wasm_bindgen]
extern "C" {
    type Upload;
    /// Firefox has no such member.
    #[wasm_bindgen(method, getter)]
    fn body(this: &Upload) -> Option<UploadStream>;

    type UploadStream;
    #[wasm_bindgen(method, catch)]
    fn cancel(this: &UploadStream, reason: &JsValue) -> Result<JsValue, JsValue>;
}

/// A `fetch` that was taken over.
pub struct Fetch {
    original: JsValue,
    /// The page's request as it was when it called, whatever it does to its arguments afterwards.
    pub request: JsValue,
    /// Whether the page can abort it.
    pub abortable: bool,
    pub(super) promise: JsValue,
    resolve: JsValue,
    reject: JsValue,
    /// Whether the page gave a stream as the body.
    has_stream: bool,
    /// Whether it has been neither sent nor settled.
    is_held: Cell<bool>,
    /// Its exchange and what listens to its signal, until it is settled.
    flying: RefCell<Option<(Rc<Exchange>, Callback)>>,
}

impl Fetch {
    pub(super) fn take(call: &Invocation) -> Outcome<Rc<Self>> {
        // WebKit's Request goes on reading from the page's object.
        let content = js::get(&call.arg(1), "body");
        if let Some(copy) = body::snapshot(&content).ok().filter(|copy| *copy != content) {
            replace_setting(call, "body", &copy);
        }
        let request = js::construct("Request", &[&call.arg(0), &call.arg(1)])?;
        let deferred = js::apply(&host::lent("defer"), &JsValue::UNDEFINED, &[])?;
        let [promise, resolve, reject] =
            ["promise", "resolve", "reject"].map(|name| js::get(&deferred, name));
        call.set_result(&promise);
        exchange::owe(&reject);
        let abortable = setting(call, "signal").is_object();
        let fetch = Rc::new(Self {
            original: call.original(),
            request,
            abortable,
            promise,
            resolve,
            reject,
            has_stream: body::class(&content) == "ReadableStream",
            is_held: Cell::new(true),
            flying: RefCell::new(None),
        });
        exchange::watch_for_stop(fetch.clone());
        Ok(fetch)
    }

    pub(super) fn decide(self: &Rc<Self>, request: Request) {
        if !self.is_held.get() {
            return;
        }
        let send = || js::apply(&self.original, &js::globals(), &[&self.request]);
        match state::begin(request, true, true) {
            None => self.settle(send()),
            Some(Decision::Pass(ticket)) => self.settle(
                send().and_then(|sent| watch::fetched(&sent, Rc::new(ticket.into()), self.abort_signal())),
            ),
            Some(Decision::Mock(flight)) => self.fly(*flight),
        }
    }

    pub(super) fn fly(self: &Rc<Self>, flight: Flight) {
        let exchange = Exchange::new(flight, self.clone(), true);
        let fetch = self.clone();
        let on_abort = Callback::new(move |_| fetch.abort());
        let listener = on_abort.function.clone();
        self.flying.replace(Some((exchange.clone(), on_abort)));
        if self.is_aborted() {
            // Browsers leave the body alone if the signal was aborted before the call.
            self.give_up(js::get(&self.signal(), "reason"));
        } else {
            js::run(&self.signal(), "addEventListener", &[&"abort".into(), &listener]);
            exchange.advance();
        }
    }

    fn abort(&self) {
        let reason = js::get(&self.signal(), "reason");
        // Once the request is sent, the browser sees to its body.
        let unsent = self.is_held.get().then(|| self.request.unchecked_ref::<Upload>().body()).flatten();
        self.give_up(reason.clone());
        if let Some(stream) = unsent {
            host::when(stream.cancel(&reason), drop);
        }
    }

    fn give_up(&self, error: JsValue) {
        let exchange = self.flying.borrow().as_ref().map(|(exchange, _)| exchange.clone());
        exchange.iter().for_each(Exchange::abandon);
        self.settle(Err(error));
    }

    /// Its signal, if the page gave one.
    pub fn abort_signal(&self) -> Option<JsValue> {
        self.abortable.then(|| self.signal())
    }

    pub fn signal(&self) -> JsValue {
        js::get(&self.request, "signal")
    }

    pub fn is_aborted(&self) -> bool {
        js::flag(&self.signal(), "aborted")
    }

    /// Settles the page's promise.
    pub fn settle(&self, outcome: Outcome) {
        exchange::paid(&self.reject);
        self.is_held.set(false);
        if let Some((_, on_abort)) = self.flying.take() {
            js::run(&self.signal(), "removeEventListener", &[&"abort".into(), &on_abort.function]);
        }
        drop(match outcome {
            Ok(response) => js::apply(&self.resolve, &JsValue::UNDEFINED, &[&response]),
            Err(error) => js::apply(&self.reject, &JsValue::UNDEFINED, &[&error]),
        });
    }

    /// Calls the original. The request is kept for the late calls of a streamed batch.
    pub fn forward(&self, changes: Changes, keep: bool) -> Outcome {
        self.is_held.set(false);
        let source = if keep { js::call(&self.request, "clone", &[])? } else { self.request.clone() };
        let (original, Changes { url, body, headers }) = (self.original.clone(), changes);
        let is_moved = url.is_some();
        let address = url.map_or_else(|| js::get(&source, "url"), JsValue::from);
        let has_body = maple_core::http::has_body(&js::text(&source, "method").unwrap_or_default());
        // A Request cannot change its URL, nor lend its body to another but by being read.
        let own_body = (is_moved && body.is_none() && has_body).then(|| js::call(&source, "blob", &[]));
        let send = move |content: Outcome| {
            let (init, content) = (js::object(&[]), content?);
            let request = if is_moved || content.is_object() {
                for name in SETTINGS.split(' ') {
                    js::set(&init, name, &js::get(&source, name));
                }
                js::set(&init, "body", &content);
                js::construct("Request", &[&address, &init])?
            } else {
                source.clone()
            };
            for (name, value) in &headers {
                let method = if value.is_some() { "set" } else { "delete" };
                js::call(&js::get(&request, "headers"), method, &[&name.into(), &value.as_deref().into()])?;
            }
            js::apply(&original, &js::globals(), &[&request])
        };
        match own_body {
            Some(read) => host::then(&read?, send),
            None => send(Ok(body.as_deref().map(body::view).unwrap_or_default())),
        }
    }

    fn take_head(self: &Rc<Self>, exchange: &Rc<Exchange>, real: JsValue) {
        let (status, headers) = (js::number(&real, "status") as u16, js::get(&real, "headers"));
        let head = body::headers(&headers);
        layers::heard(&headers);
        let Some((reading, ticket)) =
            exchange.ask(|session, flight| (session.reading(flight, status, &head), flight.ticket().clone()))
        else {
            return self.settle(Ok(real));
        };
        match reading {
            // No Response can be made with such a status, so this one has to stay unread.
            _ if status > 599 => self.pass_on(exchange, real, ticket),
            Reading::Through => self.pass_on(exchange, real, ticket),
            Reading::Pieces => stream::open(self, exchange, &real),
            Reading::Head => match exchange
                .ask(|session, flight| session.finish(flight, Some(Held::whole(status, headers, "".into()))))
                .flatten()
            {
                Some(response) => self.answer(exchange, &response, Some(&real)),
                None => self.pass_on(exchange, real, ticket),
            },
            Reading::Whole => {
                let (fetch, exchange) = (self.clone(), exchange.clone());
                host::when(js::call(&real, "arrayBuffer", &[]), move |read| match read {
                    _ if exchange.is_over() => {}
                    Ok(buffer) => fetch.take_body(&exchange, &real, buffer),
                    Err(error) => fetch.take_failure(&exchange, error),
                });
            }
        }
    }

    fn pass_on(&self, exchange: &Exchange, real: JsValue, ticket: Ticket) {
        exchange.end();
        watch::watch(&real, Rc::new(ticket.into()), self.abort_signal());
        self.settle(Ok(real));
    }

    fn take_body(self: &Rc<Self>, exchange: &Rc<Exchange>, real: &JsValue, buffer: JsValue) {
        let (status, headers) = (js::number(real, "status") as u16, js::get(real, "headers"));
        let held = Held::whole(status, headers, buffer.clone());
        // If reshaping traps, the page is owed the real answer in place of a failure.
        let parts =
            js::array(&[&self.request, &self.abortable.into(), &self.resolve, &self.reject, real, &buffer]);
        let fallback = js::call(&hook::function("giveReal"), "bind", &[&parts]).unwrap_or_default();
        if exchange.flight(Flight::is_sent_whole) == Some(true) {
            exchange::paid(&self.reject);
            exchange::owe(&fallback);
        }
        match exchange.ask(|session, flight| session.finish(flight, Some(held))).flatten() {
            Some(response) => self.answer(exchange, &response, Some(real)),
            None => {
                exchange.end();
                self.give_real(real, buffer);
            }
        }
        exchange::paid(&fallback);
    }

    /// Answers with a real response whose body has been read.
    fn give_real(&self, real: &JsValue, buffer: JsValue) {
        let (status, headers) = (js::number(real, "status") as u16, js::get(real, "headers"));
        // The inventory holds the buffer too, and a byte stream would take it away.
        let copy = if self.abortable {
            js::call(&buffer, "slice", &[&0.into()]).unwrap_or_default()
        } else {
            buffer
        };
        let content = js::construct("Uint8Array", &[&copy]).unwrap_or_default();
        self.settle(response::build(self, &content, status, &headers, &Facts::of(self, Some(real))));
    }

    fn take_failure(self: &Rc<Self>, exchange: &Rc<Exchange>, error: JsValue) {
        match exchange.ask(|session, flight| session.finish(flight, None)).flatten() {
            Some(response) => self.answer(exchange, &response, None),
            None => {
                exchange.end();
                self.settle(Err(error));
            }
        }
    }

    fn answer(self: &Rc<Self>, exchange: &Rc<Exchange>, response: &Response, real: Option<&JsValue>) {
        if exchange.flight(Flight::is_streamed) == Some(true) {
            return stream::open_without_server(self, exchange, response, real);
        }
        exchange.end();
        let (content, headers) = (body::view(&response.body), body::pairs(&response.headers));
        self.settle(response::build(self, &content, response.status, &headers, &Facts::of(self, real)));
    }
}

fn give_real_after_trap(call: &Invocation, _: &str) -> Outcome {
    let [request, abortable, resolve, reject, real, buffer] =
        js::items(&call.receiver()).try_into().unwrap_or_default();
    let (original, promise, has_stream, is_held, flying) = Default::default();
    let abortable = abortable.is_truthy();
    Fetch { original, request, abortable, promise, resolve, reject, has_stream, is_held, flying }
        .give_real(&real, buffer);
    Ok(JsValue::UNDEFINED)
}

impl Transport for Fetch {
    fn content(&self) -> Outcome {
        // To copy a stream splits it, and it would then be cancelled with a list of reasons.
        if self.has_stream && self.request.unchecked_ref::<Upload>().body().is_some() {
            return Err(JsValue::NULL);
        }
        js::call(&super::copy(&self.request)?, "blob", &[])
    }

    fn outlives_page(&self) -> bool {
        js::flag(&self.request, "keepalive")
    }

    fn stopped(self: Rc<Self>) {
        if self.is_held.get() && !self.outlives_page() {
            self.give_up(network_error());
        }
    }

    fn send(self: Rc<Self>, exchange: &Rc<Exchange>, changes: Changes) {
        let (exchange, is_streamed) = (exchange.clone(), exchange.flight(Flight::is_streamed) == Some(true));
        host::when(self.forward(changes, is_streamed), move |outcome| match outcome {
            _ if exchange.is_over() => {}
            Ok(real) => self.take_head(&exchange, real),
            Err(error) => self.take_failure(&exchange, error),
        });
    }

    fn respond(self: Rc<Self>, exchange: &Rc<Exchange>, response: Response) {
        self.answer(exchange, &response, None);
    }

    fn fail(self: Rc<Self>, exchange: &Rc<Exchange>) {
        exchange.end();
        self.settle(Err(network_error()));
    }
}
