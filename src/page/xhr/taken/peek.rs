//! Follows the inner request's body, to see whether it is JSON that ends. A request has no copy to read, so the
//! page is shown the inner one's head at once, and can choose how its body is decoded as it always can.

use std::rc::Rc;

use super::Taken;
use crate::host;
use crate::xhr::native::{DONE, Xhr};
use maple_core::resolve::{Peek, Peeked};
use maple_web::plain;

impl Taken {
    pub(super) fn begin_peek(self: &Rc<Self>, inner: &Xhr, ms: u32) {
        self.is_peeking.set(true);
        match String::from(self.xhr.response_type()).as_str() {
            // The page expects JSON, and sees none of it before the end.
            "json" => return self.end_peek(Peeked::Whole),
            "blob" | "document" => return self.end_peek(Peeked::NotJson),
            _ if !self.is_async => return self.look(inner),
            _ => self.go_through(inner, None),
        }
        let taken = Rc::downgrade(self);
        host::later(ms, move || taken.upgrade().iter().for_each(|taken| taken.end_peek(Peeked::Late)));
    }

    /// Looks at all that has come. Only text can be seen before its end.
    pub(super) fn look(&self, inner: &Xhr) {
        let body = inner.response();
        let found = Peek::default().push(&plain::opening(&body), plain::size(&body));
        // The page may have chosen another type since, which leaves no bytes to read.
        let has_bytes = body.is_string() || plain::byte_length(&body).is_some();
        let ended = if has_bytes { Peeked::Whole } else { Peeked::NotJson };
        if let Some(peeked) = found.or((inner.ready_state() == DONE).then_some(ended)) {
            self.end_peek(peeked);
        }
    }

    fn end_peek(&self, peeked: Peeked) {
        if let Some(exchange) = self.exchange().filter(|_| self.is_peeking.replace(false)) {
            exchange.hear_peek(peeked);
        }
    }
}
