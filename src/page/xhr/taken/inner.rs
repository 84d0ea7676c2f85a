//! The inner request, which goes to the server for one that was taken over.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::Taken;
use crate::body::{self, Held};
use crate::hook::Invocation;
use crate::layers;
use crate::xhr::events::{self, Amount};
use crate::xhr::{CLASS, record, text_of, view};
use maple_core::resolve::{Changes, Flight, Reading, Ticket};
use maple_web::js::{self, Outcome};

fn amount(event: &JsValue) -> Amount {
    (js::number(event, "loaded"), js::number(event, "total"))
}

impl Taken {
    pub(super) fn forward(self: &Rc<Self>, changes: Changes, ticket: Option<Ticket>) {
        if let Err(error) = self.send_inner(changes, ticket) {
            self.take_failure(Some(error));
        } else if !self.is_async {
            self.take_head();
            self.take_body();
        }
    }

    /// Repeats the page's calls on the originals, so that a library beneath us sees one whole request.
    fn send_inner(self: &Rc<Self>, changes: Changes, ticket: Option<Ticket>) -> Outcome {
        let inner = js::construct(CLASS, &[])?;
        js::set(&self.view, "inner", &inner);
        let args = self.notes.args().slice(0, 5);
        args.set(1, changes.url.map_or_else(|| js::get(&self.notes, "url"), JsValue::from));
        js::call(&self.notes.original(), "apply", &[&inner, &args])?;
        self.apply_timeout();
        js::set(&inner, "withCredentials", &js::get(&self.xhr, "withCredentials"));
        for set in js::items(&self.notes.headers()).iter().map(JsCast::unchecked_ref::<Invocation>) {
            if !changes.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case(&text_of(&set.arg(0)))) {
                js::call(&set.original(), "apply", &[&inner, &set.args()])?;
            }
        }
        for (name, value) in changes.headers.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)))
        {
            js::call(&inner, "setRequestHeader", &[&name.into(), &value.into()])?;
        }
        if let Some(mime) = js::text(&self.notes, "mime") {
            js::call(&inner, "overrideMimeType", &[&mime.into()])?;
        }
        if let Some(ticket) = ticket {
            record::watch(&inner, Rc::new(ticket.into()));
        }
        let listener = self.callback(Self::relay);
        for event in ["readystatechange", "progress", "load", "error", "abort", "timeout"] {
            js::call(&inner, "addEventListener", &[&event.into(), &listener])?;
        }
        // At another origin, listening would bring a preflight that the page's request may not have had.
        if js::flag(&self.view, "upload") && body::is_own_origin(&text_of(&args.get(1))) {
            let listener = self.callback(Self::relay_upload);
            for event in ["progress", "load"] {
                js::call(&js::get(&inner, "upload"), "addEventListener", &[&event.into(), &listener])?;
            }
        }
        let content = changes.body.map_or_else(
            || self.content.clone(),
            |content| String::from_utf8_lossy(&content).as_ref().into(),
        );
        js::apply(&self.send, &inner, &[&content])
    }

    fn relay(self: &Rc<Self>, event: JsValue) {
        let state = js::number(&js::get(&self.view, "inner"), "readyState") as u8;
        let is_through = self.reading.get() == Some(Reading::Through);
        self.amount.set(amount(&event));
        match js::text(&event, "type").unwrap_or_default().as_str() {
            _ if !self.is_async => {}
            "readystatechange" if state == 2 => self.take_head(),
            "readystatechange" if state == 3 && is_through => events::continue_answer(&self.xhr, &self.view),
            "progress" if is_through => events::fire(&self.xhr, "progress", Some(amount(&event))),
            "load" => self.take_body(),
            "error" => self.take_failure(None),
            // By `window.stop()`; our own abort comes after this listener is let go.
            "abort" => self.cut_short("abort"),
            "timeout" => self.cut_short("timeout"),
            _ => {}
        }
    }

    fn relay_upload(self: &Rc<Self>, event: JsValue) {
        let (sent, total) = amount(&event);
        if js::text(&event, "type").as_deref() == Some("load") {
            js::set(&self.view, "upload", &total.into());
            events::uploaded(&self.xhr, &self.view);
        } else if sent < total {
            events::fire(&js::get(&self.xhr, "upload"), "progress", Some((sent, total)));
        }
    }

    fn head(&self) -> (u16, JsValue) {
        let inner = js::get(&self.view, "inner");
        (
            js::number(&inner, "status") as u16,
            js::call(&inner, "getAllResponseHeaders", &[]).unwrap_or_default(),
        )
    }

    fn take_head(self: &Rc<Self>) {
        let ((status, headers), inner) = (self.head(), js::get(&self.view, "inner"));
        layers::heard(&headers);
        let decided = self.ask(|session, flight| {
            (session.reading(flight, status, &body::headers(&headers)), flight.ticket().clone())
        });
        let (mut reading, ticket) =
            decided.map_or((Reading::Through, None), |(reading, ticket)| (reading, Some(ticket)));
        if reading == Reading::Head {
            let held = Held::whole(status, headers, "".into());
            match self.ask(|session, flight| session.finish(flight, Some(held))).flatten() {
                Some(response) => return self.show(&response),
                None => reading = Reading::Through,
            }
        }
        self.reading.set(Some(reading));
        // The type can still be chosen now that the head is here; a synchronous request only has text.
        if self.is_async {
            let kind = if reading == Reading::Through {
                js::get(&self.xhr, "responseType")
            } else {
                "arraybuffer".into()
            };
            js::set(&inner, "responseType", &kind);
        }
        if reading == Reading::Through {
            ticket.into_iter().for_each(|ticket| record::watch(&inner, Rc::new(ticket.into())));
            self.go_through();
            if self.is_async {
                events::begin_answer(&self.xhr, &self.view);
            }
        }
    }

    fn go_through(&self) {
        self.answered();
        js::set(&self.view, "source", &js::get(&self.view, "inner"));
        js::set(&self.view, "headers", &self.head().1);
    }

    fn take_body(self: &Rc<Self>) {
        let Some(reading) = self.reading.get() else { return };
        if reading != Reading::Through {
            let (status, headers) = self.head();
            let held = Held::whole(status, headers, js::get(&js::get(&self.view, "inner"), "response"));
            // If reshaping traps, the page is owed the real answer in place of a failure.
            let is_whole =
                self.exchange.borrow().as_ref().and_then(|exchange| exchange.flight(Flight::is_sent_whole));
            js::set(&self.view, "hasReal", &is_whole.into());
            let finish = || self.ask(|session, flight| session.finish(flight, Some(held))).flatten();
            if let Some(response) = (reading == Reading::Whole).then(finish).flatten() {
                return self.show(&response);
            }
            self.answered();
            return give_real(&self.xhr, &self.view, self.amount.get());
        }
        events::complete(&self.xhr, &self.view, self.amount.get(), self.is_async);
    }

    fn take_failure(self: &Rc<Self>, error: Option<JsValue>) {
        match self.ask(|session, flight| session.finish(flight, None)).flatten() {
            Some(response) => self.show(&response),
            None => self.break_off(error),
        }
    }
}

/// Gives the page the inner request's answer, which has been read whole.
pub fn give_real(xhr: &JsValue, view: &JsValue, amount: Amount) {
    let inner = js::get(view, "inner");
    let (content, headers) =
        (js::get(&inner, "response"), js::call(&inner, "getAllResponseHeaders", &[]).unwrap_or_default());
    // Only a synchronous request is read as text.
    if content.is_string() {
        js::set(view, "source", &inner);
        js::set(view, "headers", &headers);
        return events::complete(xhr, view, amount, false);
    }
    view::hold(
        view,
        js::number(&inner, "status") as u16,
        &body::headers(&headers),
        &body::as_view(&content).unwrap_or_default(),
    );
    js::set(view, "statusText", &js::get(&inner, "statusText"));
    events::deliver(xhr, view, amount, true);
}
