//! An `XMLHttpRequest` that was taken over, and the inner one that goes to the server for it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::events::{self, Amount, NOTHING};
use super::{CLASS, Notes, record, text_of, view};
use crate::http::{Headers, Response};
use crate::js::{self, Outcome};
use crate::page::body::{self, Held};
use crate::page::engine::{Engine, engine};
use crate::page::exchange::{Exchange, Transport};
use crate::page::hook::Invocation;
use crate::page::host::Callback;
use crate::page::layers;
use crate::resolve::{Changes, Decision, Flight, Reading, Session, Ticket};

pub struct Taken {
    xhr: JsValue,
    notes: Notes,
    view: JsValue,
    send: JsValue,
    content: JsValue,
    is_async: bool,
    began: f64,
    exchange: RefCell<Option<Rc<Exchange>>>,
    reading: Cell<Option<Reading>>,
    /// What the inner request reported when it had loaded.
    amount: Cell<Amount>,
    /// What JavaScript may call until the request ends; letting go of these frees it.
    callbacks: RefCell<Vec<Callback>>,
    /// What a synchronous `send` is to throw.
    error: RefCell<Option<JsValue>>,
}

fn now() -> f64 {
    js::call(&js::global("performance"), "now", &[]).ok().and_then(|now| now.as_f64()).unwrap_or_default()
}

fn amount(event: &JsValue) -> Amount {
    (js::number(event, "loaded"), js::number(event, "total"))
}

/// The size of a body; a form's is that of its parts.
fn upload_size(content: &JsValue) -> Option<f64> {
    let parts = match body::class(content).as_str() {
        _ if content.is_null_or_undefined() => return None,
        "FormData" => {
            js::call(&js::call(&js::global("Array"), "from", &[content]).ok()?, "flat", &[]).ok()?
        }
        _ => js::array(&[content]).into(),
    };
    Some(js::number(&js::construct("Blob", &[&parts]).ok()?, "size")).filter(|size| *size > 0.0)
}

impl Taken {
    pub(super) fn new(call: &Invocation, notes: &Notes, content: &JsValue, is_async: bool) -> Rc<Self> {
        let (xhr, upload) = (call.receiver(), upload_size(content).filter(|_| is_async));
        let view = view::begin(&xhr, notes, upload);
        call.set_result(&JsValue::UNDEFINED);
        let (exchange, reading, amount, callbacks, error) = Default::default();
        let (notes, send) = (notes.clone(), call.original());
        let content = body::snapshot(content).unwrap_or_else(|_| content.clone());
        let taken = Rc::new(Self {
            xhr,
            notes,
            view,
            send,
            content,
            is_async,
            began: now(),
            exchange,
            reading,
            amount,
            callbacks,
            error,
        });
        js::set(&taken.view, "stop", &taken.callback(|taken, _| taken.stop()));
        if is_async {
            js::set(&taken.view, "retime", &taken.callback(|taken, _| taken.time()));
            taken.time();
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
        view::is_showing(&self.xhr, &self.view)
    }

    /// Sets the timer for `timeout`, which counts from `send` whenever it is set.
    fn time(self: &Rc<Self>) {
        self.clear_timer();
        let timeout = js::number(&self.xhr, "timeout");
        if timeout > 0.0 {
            let expire = self.callback(|taken, _| events::fail(&taken.xhr, &taken.view, "timeout", true));
            let timer =
                js::call(&js::globals(), "setTimeout", &[&expire, &(self.began + timeout - now()).into()]);
            js::set(&self.view, "timer", &timer.unwrap_or_default());
        }
    }

    fn clear_timer(&self) {
        js::run(&js::globals(), "clearTimeout", &[&js::get(&self.view, "timer")]);
    }

    fn stop(&self) {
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

    fn forward(self: &Rc<Self>, changes: Changes, ticket: Option<Ticket>) {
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
        for event in ["readystatechange", "progress", "load", "error", "abort"] {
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
            "abort" => events::fail(&self.xhr, &self.view, "abort", true),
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

impl Transport for Taken {
    fn content(&self) -> Outcome {
        let serializer =
            js::flag(&self.content, "nodeType").then(|| js::construct("XMLSerializer", &[])).transpose()?;
        let markup =
            serializer.map(|serializer| js::call(&serializer, "serializeToString", &[&self.content]));
        body::as_blob(&markup.transpose()?.unwrap_or_else(|| self.content.clone()))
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
