//! Follows a copy of a response's body, to see whether it is JSON that ends.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use crate::dom::{Piece, Reader, Response};
use crate::exchange::Exchange;
use crate::host;
use maple_core::resolve::{Peek, Peeked};
use maple_web::plain;

struct Look {
    reader: Reader,
    /// Who waits for the look, until it has ended.
    exchange: Cell<Option<Rc<Exchange>>>,
}

pub fn start(exchange: &Rc<Exchange>, real: &Response, ms: u32) {
    let Some(reader) = real.copy().ok().and_then(|copy| copy.body()?.reader().ok()) else {
        return exchange.hear_peek(Peeked::NotJson);
    };
    let look = Rc::new(Look { reader, exchange: Cell::new(Some(exchange.clone())) });
    let late = Rc::downgrade(&look);
    host::later(ms, move || late.upgrade().iter().for_each(|look| look.end(Peeked::Late)));
    look.follow(Peek::default());
}

impl Look {
    fn follow(self: Rc<Self>, mut peek: Peek) {
        host::when(self.reader.read(), move |read| {
            // If the body has failed, reading it whole gives the error again.
            let piece = read.ok().map(JsCast::unchecked_into::<Piece>).filter(|piece| !piece.done());
            let Some(bytes) = piece.map(|piece| piece.value()) else { return self.end(Peeked::Whole) };
            match peek.push(&plain::opening(&bytes), plain::size(&bytes)) {
                Some(peeked) => self.end(peeked),
                None => self.follow(peek),
            }
        });
    }

    fn end(&self, peeked: Peeked) {
        if let Some(exchange) = self.exchange.take() {
            // A copy that stayed open would keep the connection after the page has cancelled its own.
            host::when(self.reader.cancel(), drop);
            exchange.hear_peek(peeked);
        }
    }
}
