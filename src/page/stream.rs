//! The stream that a page gets for a streamed batch. The server's is rewritten into it piece by
//! piece, and each delayed or loading call adds its own lines when its time comes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::body::{self, Held};
use super::exchange::{self, Exchange, Transport};
use super::fetch::{Fetch, network_error};
use super::host::{self, Callback};
use super::response::{self, Facts};
use maple_core::http::{Headers, Response};
use maple_core::resolve::{Changes, MAX_SPLIT, Reading};
use maple_web::js::{self, Outcome};

struct Stream {
    fetch: Rc<Fetch>,
    controller: JsValue,
    /// Errors the stream.
    error: JsValue,
    /// The exchanges that have yet to write all their lines.
    writers: RefCell<Vec<Rc<Exchange>>>,
    /// The readers of the server's streams.
    readers: RefCell<Vec<JsValue>>,
    has_head: Cell<bool>,
    on_stop: RefCell<Option<Callback>>,
}

/// Gives the page its stream, and rewrites the server's into it.
pub fn open(fetch: &Rc<Fetch>, exchange: &Rc<Exchange>, real: &JsValue) {
    let mut headers = body::headers(&js::get(real, "headers"));
    exchange.ask(|_, flight| flight.stamp(&mut headers));
    if let Some(stream) = Stream::open(fetch, exchange, &headers, Some(real)) {
        stream.pump(exchange, real);
    }
}

/// Gives the page a stream that begins with lines of our own.
pub fn open_without_server(
    fetch: &Rc<Fetch>,
    exchange: &Rc<Exchange>,
    response: &Response,
    real: Option<&JsValue>,
) {
    if let Some(stream) = Stream::open(fetch, exchange, &response.headers, real) {
        stream.finish(exchange, &response.body);
    }
}

impl Stream {
    fn open(
        fetch: &Rc<Fetch>,
        exchange: &Rc<Exchange>,
        headers: &Headers,
        real: Option<&JsValue>,
    ) -> Option<Rc<Self>> {
        let opened = Rc::new(RefCell::new(None::<Rc<Self>>));
        let stopped = opened.clone();
        let on_stop = Callback::new(move |_| stopped.take().iter().for_each(|stream| stream.stop()));
        let built = (|| {
            let (content, controller) = response::open_stream(fetch, &on_stop.function)?;
            js::call(&fetch.signal(), "addEventListener", &[&"abort".into(), &on_stop.function])?;
            let error = js::call(&js::get(&controller, "error"), "bind", &[&controller])?;
            Ok((
                response::build(fetch, &content, 200, &body::pairs(headers), &Facts::of(fetch, real))?,
                controller,
                error,
            ))
        })();
        exchange.end();
        fetch.settle(built.clone().map(|(response, ..)| response));
        let (_, controller, error) = built.ok()?;
        exchange::owe(&error);
        let (writers, on_stop) = (RefCell::new(vec![exchange.clone()]), RefCell::new(Some(on_stop)));
        let (readers, has_head) = Default::default();
        let stream =
            Rc::new(Self { fetch: fetch.clone(), controller, error, writers, readers, has_head, on_stop });
        opened.replace(Some(stream.clone()));
        exchange::watch_for_stop(stream.clone());
        Some(stream)
    }

    fn write(self: &Rc<Self>, exchange: &Rc<Exchange>, lines: &[u8]) {
        if lines.is_empty() {
            return;
        }
        js::run(&self.controller, "enqueue", &[&body::view(lines)]);
        // Whatever comes first is the head, which must precede the lines of any late call.
        if !self.has_head.replace(true) {
            for flight in exchange.ask(|session, flight| session.late_flights(flight)).unwrap_or_default() {
                let late = Exchange::new(flight, self.clone(), true);
                self.writers.borrow_mut().push(late.clone());
                late.advance();
            }
        }
    }

    /// Writes an exchange's last lines. The stream stays open while a call is loading, since to close
    /// it would reject that call.
    fn finish(self: &Rc<Self>, exchange: &Rc<Exchange>, lines: &[u8]) {
        self.write(exchange, lines);
        exchange.end();
        self.writers.borrow_mut().retain(|writer| !Rc::ptr_eq(writer, exchange));
        if self.writers.borrow().is_empty() {
            js::run(&self.controller, "close", &[]);
            self.stop();
        }
    }

    fn stop(&self) {
        exchange::paid(&self.error);
        drop(self.on_stop.take());
        self.writers.take().iter().for_each(Exchange::abandon);
        for reader in self.readers.take() {
            host::when(js::call(&reader, "cancel", &[]), drop);
        }
    }

    fn break_off(&self, error: &JsValue) {
        drop(js::apply(&self.error, &JsValue::UNDEFINED, &[error]));
        self.stop();
    }

    fn pump(self: &Rc<Self>, exchange: &Rc<Exchange>, real: &JsValue) {
        let reader = js::call(&js::get(real, "body"), "getReader", &[]).unwrap_or_default();
        self.readers.borrow_mut().push(reader.clone());
        self.read(exchange.clone(), reader, js_sys::Array::new().into(), 0);
    }

    fn read(self: &Rc<Self>, exchange: Rc<Exchange>, reader: JsValue, pieces: JsValue, size: usize) {
        let stream = self.clone();
        host::when(js::call(&reader, "read", &[]), move |result| match result {
            Ok(result) if js::flag(&result, "done") => stream.finish(&exchange, b""),
            Ok(result) => {
                let piece = js::get(&result, "value");
                let (bytes, size) = (body::bytes(&piece), size + body::size(&piece));
                let lines = exchange.ask(|session, flight| session.rewrite_piece(flight, &bytes));
                if size <= MAX_SPLIT {
                    js::run(&pieces, "push", &[&piece]);
                    let held = Rc::new(Held { status: 200, headers: "".into(), body: pieces.clone(), size });
                    exchange.ask(|session, flight| session.record(flight, held));
                }
                stream.write(&exchange, &lines.unwrap_or_default());
                stream.read(exchange.clone(), reader.clone(), pieces.clone(), size);
            }
            Err(error) => stream.break_off(&error),
        });
    }

    /// Ends a late call whose server sent no stream.
    fn take_whole(self: Rc<Self>, exchange: &Rc<Exchange>, status: u16, buffer: Outcome) {
        let held = buffer.ok().map(|buffer| Held::whole(status, "".into(), buffer));
        match exchange.ask(|session, flight| session.finish(flight, held)).flatten() {
            Some(response) => self.respond(exchange, response),
            None => self.fail(exchange),
        }
    }
}

/// The way of a late call.
impl Transport for Stream {
    fn stopped(self: Rc<Self>) {
        if !self.fetch.outlives_page() {
            self.break_off(&network_error());
        }
    }

    fn send(self: Rc<Self>, exchange: &Rc<Exchange>, changes: Changes) {
        let exchange = exchange.clone();
        host::when(self.fetch.forward(changes, true), move |outcome| {
            let (stream, exchange) = (self.clone(), exchange.clone());
            let Ok(real) = outcome else { return stream.take_whole(&exchange, 0, outcome) };
            let status = js::number(&real, "status") as u16;
            match exchange.ask(|session, flight| session.reading(flight, status, &Headers::default())) {
                Some(Reading::Pieces) => stream.pump(&exchange, &real),
                _ => host::when(js::call(&real, "arrayBuffer", &[]), move |read| {
                    stream.clone().take_whole(&exchange, status, read)
                }),
            }
        });
    }

    fn respond(self: Rc<Self>, exchange: &Rc<Exchange>, response: Response) {
        self.finish(exchange, &response.body);
    }

    fn fail(self: Rc<Self>, exchange: &Rc<Exchange>) {
        self.finish(exchange, &exchange.ask(|session, flight| session.fail_late(flight)).unwrap_or_default());
    }
}
