//! The stream that a page gets for a streamed batch. The server's is rewritten into it piece by
//! piece, and each delayed or loading call adds its own lines when its time comes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use super::pending::{self, PendingFetch};
use super::response::{self, Controller};
use crate::dom::{Piece, Reader, Response};
use crate::engine::network_error;
use crate::exchange::{self, Edge, Exchange, Landing, Real};
use crate::host::{self, Callback};
use crate::kept;
use maple_core::http::{self, Headers};
use maple_core::resolve::{Changes, MAX_SPLIT};
use maple_web::plain::{self, Held};

struct Stream {
    fetch: PendingFetch,
    controller: Controller,
    /// Errors the stream.
    error: Function,
    /// The exchanges that have yet to write all their frames.
    writers: RefCell<Vec<Rc<Exchange>>>,
    /// The readers of the server's streams.
    readers: RefCell<Vec<Reader>>,
    has_head: Cell<bool>,
    on_stop: RefCell<Option<Callback>>,
}

/// Gives the page its stream, and rewrites the server's into it.
pub fn open(fetch: &PendingFetch, exchange: &Rc<Exchange>, real: &Response) {
    let mut headers = plain::headers(&real.headers());
    exchange.flight(|flight| flight.stamp(&mut headers));
    if let Some(stream) = Stream::open(fetch, exchange, &headers, Some(real)) {
        stream.pump(exchange, real);
    }
}

/// Gives the page a stream that begins with frames of our own.
pub fn open_without_server(
    fetch: &PendingFetch,
    exchange: &Rc<Exchange>,
    made: &http::Response,
    real: Option<&Response>,
) {
    if let Some(stream) = Stream::open(fetch, exchange, &made.headers, real) {
        stream.finish(exchange, &made.body);
    }
}

impl Stream {
    fn open(
        fetch: &PendingFetch,
        exchange: &Rc<Exchange>,
        headers: &Headers,
        real: Option<&Response>,
    ) -> Option<Rc<Self>> {
        let opened = Rc::new(RefCell::new(None::<Rc<Self>>));
        let stopped = opened.clone();
        let on_stop = Callback::new(move |_| stopped.take().iter().for_each(|stream| stream.stop()));
        let built =
            response::open_stream(fetch, Some(&on_stop.function)).and_then(|(content, controller)| {
                fetch.on_abort(&on_stop.function)?;
                Ok((response::build(fetch, &content, 200, &plain::pairs(headers), real)?, controller))
            });
        let (response, controller) = built.map_err(|error| fetch.settle(Err(error))).ok()?;
        fetch.settle(Ok(response));
        let error: Function = controller.error_method().bind0(&controller).unchecked_into();
        kept::track_pending(&error);
        let (writers, on_stop) = (RefCell::new(vec![exchange.clone()]), RefCell::new(Some(on_stop)));
        let (readers, has_head) = Default::default();
        let stream =
            Rc::new(Self { fetch: fetch.clone(), controller, error, writers, readers, has_head, on_stop });
        opened.replace(Some(stream.clone()));
        exchange::watch_for_stop(stream.clone());
        Some(stream)
    }

    fn write(self: &Rc<Self>, exchange: &Rc<Exchange>, frames: &[u8]) {
        if frames.is_empty() {
            return;
        }
        drop(self.controller.enqueue(&plain::view(frames)));
        // Whatever comes first is the head, which must precede the frames of any late call.
        if !self.has_head.replace(true) {
            for flight in exchange.ask(|session, flight| session.late_flights(flight)).unwrap_or_default() {
                let late = Exchange::new(flight, self.clone(), true);
                self.writers.borrow_mut().push(late.clone());
                late.start();
            }
        }
    }

    /// Writes an exchange's last frames. The stream stays open while a call is loading, since to close
    /// it would reject that call.
    fn finish(self: &Rc<Self>, exchange: &Rc<Exchange>, frames: &[u8]) {
        self.write(exchange, frames);
        exchange.end();
        self.writers.borrow_mut().retain(|writer| !Rc::ptr_eq(writer, exchange));
        if self.writers.borrow().is_empty() {
            drop(self.controller.close());
            self.stop();
        }
    }

    fn stop(&self) {
        kept::untrack_pending(&self.error);
        drop(self.on_stop.take());
        self.writers.take().iter().for_each(Exchange::abandon);
        self.readers.take().iter().for_each(|reader| host::when(reader.cancel(), drop));
    }

    fn break_off(&self, error: &JsValue) {
        drop(self.error.call1(&JsValue::UNDEFINED, error));
        self.stop();
    }

    fn pump(self: &Rc<Self>, exchange: &Rc<Exchange>, real: &Response) {
        match real.body().map(|body| body.reader()) {
            Some(Ok(reader)) => {
                self.readers.borrow_mut().push(reader.clone());
                self.clone().read_piece(exchange.clone(), reader, Array::new(), 0);
            }
            _ => self.break_off(&network_error()),
        }
    }

    /// `pieces` is what has been read so far, for the inventory, and `size` is its length.
    fn read_piece(self: Rc<Self>, exchange: Rc<Exchange>, reader: Reader, pieces: Array, size: usize) {
        host::when(reader.read(), move |read| match read.map(JsCast::unchecked_into::<Piece>) {
            Ok(read) if read.done() => self.finish(&exchange, b""),
            Ok(read) => {
                let bytes = plain::bytes(&read.value());
                let size = size + bytes.len();
                let frames = exchange.ask(|session, flight| session.rewrite_piece(flight, &bytes));
                if size <= MAX_SPLIT {
                    pieces.push(&read.value());
                    let held =
                        Rc::new(Held { status: 200, headers: "".into(), body: pieces.clone().into(), size });
                    exchange.ask(|session, flight| session.record(flight, held));
                }
                self.write(&exchange, &frames.unwrap_or_default());
                self.read_piece(exchange, reader, pieces, size);
            }
            Err(error) => self.break_off(&error),
        });
    }
}

/// The way of a late call.
impl Edge for Stream {
    fn stopped(self: Rc<Self>) {
        if !self.fetch.request().keepalive() {
            self.break_off(&network_error());
        }
    }

    fn send(self: Rc<Self>, exchange: &Rc<Exchange>, changes: Changes) {
        let exchange = exchange.clone();
        host::when(self.fetch.forward(changes, true), move |sent| exchange.hear(sent.map(pending::heard)));
    }

    fn read(self: Rc<Self>, exchange: &Rc<Exchange>, real: &Real) {
        let exchange = exchange.clone();
        host::when(real.source.unchecked_ref::<Response>().buffer(), move |read| exchange.hear_body(read));
    }

    fn land(self: Rc<Self>, exchange: &Rc<Exchange>, landing: Landing) {
        match landing {
            Landing::Made(made, _) => self.finish(exchange, &made.body),
            Landing::Pieces(real) => self.pump(exchange, real.source.unchecked_ref()),
            _ => self.finish(
                exchange,
                &exchange.ask(|session, flight| session.fail_late(flight)).unwrap_or_default(),
            ),
        }
    }
}
