//! The inner request, which goes to the server for one that was taken over.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::Taken;
use crate::exchange::Real;
use crate::xhr::arguments::text_of;
use crate::xhr::events::{self, Amount};
use crate::xhr::native::{DONE, HEADERS_RECEIVED, LOADING, ProgressEvent, Xhr};
use crate::xhr::record;
use crate::{body, layers};
use maple_core::resolve::{Changes, Flight, Ticket};
use maple_web::js::Outcome;
use maple_web::plain;

fn amount(event: &ProgressEvent) -> Amount {
    (event.loaded(), event.total())
}

impl Taken {
    pub(super) fn forward(self: &Rc<Self>, changes: Changes, ticket: Option<Ticket>) {
        match self.send_inner(changes, ticket) {
            Err(error) => self.take_failure(error),
            Ok(inner) if !self.is_async => self.take_head(inner),
            Ok(_) => {}
        }
    }

    /// Repeats the page's calls on the originals, so that a library beneath us sees one whole request.
    fn send_inner(self: &Rc<Self>, changes: Changes, ticket: Option<Ticket>) -> Outcome<Xhr> {
        let (inner, url) = (Xhr::new()?, changes.url.unwrap_or_else(|| self.notes.url()));
        self.view.set_inner(Some(inner.clone()));
        let args = self.opening.args().slice(0, 5);
        args.set(1, url.as_str().into());
        self.opening.original().apply(&inner, &args)?;
        self.apply_timeout();
        drop(inner.set_with_credentials(self.xhr.with_credentials()));
        for set in self.notes.header_calls() {
            if !changes.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case(&text_of(&set.arg(0)))) {
                set.pass_to(&inner)?;
            }
        }
        for (name, value) in &changes.headers {
            value.iter().try_for_each(|value| inner.set_header(name, value))?;
        }
        self.notes.mime().iter().try_for_each(|mime| inner.override_mime(mime))?;
        if let Some(ticket) = ticket {
            record::watch(&inner, Rc::new(ticket.into()));
        }
        let listener = self.callback(Self::relay);
        for event in ["readystatechange", "progress", "load", "error", "abort", "timeout"] {
            inner.listen(event, &listener, false)?;
        }
        // At another origin, listening would bring a preflight that the page's request may not have had.
        if self.view.upload().is_some() && body::is_own_origin(&url) {
            let listener = self.callback(Self::relay_upload);
            for event in ["progress", "load"] {
                inner.upload().listen(event, &listener, false)?;
            }
        }
        self.send
            .call1(&inner, &changes.body.map_or_else(|| self.content.clone(), |body| plain::text(&body)))?;
        Ok(inner)
    }

    fn relay(self: &Rc<Self>, event: JsValue) {
        let (event, Some(inner)) = (event.unchecked_into::<ProgressEvent>(), self.view.inner()) else {
            return;
        };
        let (state, is_through) =
            (inner.ready_state(), self.view.source().is_some() && !self.is_peeking.get());
        // A change of state has no amount, and a peek may end between two events.
        if event.kind() != "readystatechange" {
            self.amount.set(amount(&event));
        }
        match event.kind().as_str() {
            _ if !self.is_async => {}
            "readystatechange" if state == HEADERS_RECEIVED => self.take_head(inner),
            "readystatechange" if state == LOADING && is_through => {
                events::continue_answer(&self.xhr, &self.view)
            }
            "progress" if is_through => events::fire(&self.xhr, "progress", Some(amount(&event))),
            "load" if is_through => events::complete(&self.xhr, &self.view, amount(&event), true),
            "progress" if self.is_peeking.get() && state != DONE => self.look(&inner),
            "load" if self.is_peeking.get() => self.look(&inner),
            "load" => self.take_body(&inner),
            "error" => self.take_failure(JsValue::UNDEFINED),
            // By `window.stop()`; our own abort comes after this listener is let go.
            "abort" => self.cut_short("abort"),
            "timeout" => self.cut_short("timeout"),
            _ => {}
        }
    }

    fn relay_upload(self: &Rc<Self>, event: JsValue) {
        let event: ProgressEvent = event.unchecked_into();
        let (sent, total) = amount(&event);
        if event.kind() == "load" {
            self.view.set_upload(Some(total));
            events::uploaded(&self.xhr, &self.view);
        } else if sent < total {
            events::fire(&self.xhr.upload(), "progress", Some((sent, total)));
        }
    }

    fn take_head(&self, inner: Xhr) {
        let (status, headers) = (inner.status(), inner.headers());
        layers::heard(&headers);
        match self.exchange() {
            Some(exchange) => {
                exchange.hear(Ok(Real { source: inner.into(), status, headers, ..Real::default() }))
            }
            None => {
                self.answered();
                self.go_through(&inner, None);
            }
        }
    }

    /// Shows the inner request's answer as it comes, and records it for `ticket`.
    pub(super) fn go_through(&self, inner: &Xhr, ticket: Option<Ticket>) {
        if self.is_async {
            drop(inner.set_response_type(&self.xhr.response_type()));
        }
        ticket.into_iter().for_each(|ticket| record::watch(inner, Rc::new(ticket.into())));
        self.show_address();
        self.view.go_through(inner);
        if inner.ready_state() == DONE {
            return events::deliver(&self.xhr, &self.view, self.amount.get(), self.is_async);
        }
        events::begin_answer(&self.xhr, &self.view);
        // What came during a peek has not been reported.
        if inner.ready_state() == LOADING && self.is_showing() {
            events::continue_answer(&self.xhr, &self.view);
            if self.is_showing() {
                events::fire(&self.xhr, "progress", Some(self.amount.get()));
            }
        }
    }

    pub(super) fn take_body(&self, inner: &Xhr) {
        if let Some(exchange) = self.exchange() {
            // If reshaping traps, the page gets the real answer in place of a failure.
            self.view.set_has_real(exchange.flight(Flight::is_sent_whole) == Some(true));
            exchange.hear_body(Ok(inner.response()));
        }
    }

    fn take_failure(&self, error: JsValue) {
        match self.exchange() {
            Some(exchange) => exchange.hear(Err(error)),
            None => {
                self.answered();
                self.break_off(Some(error));
            }
        }
    }
}
