//! What is known of each `XMLHttpRequest` of the page. It is kept in JavaScript, to outlive a trap.

use js_sys::{Array, Function, WeakMap};
use wasm_bindgen::prelude::*;

use super::native::{HEADERS_RECEIVED, Xhr};
use crate::hook::Invocation;
use crate::host::host;
use crate::kept;
use maple_core::http::{self, Headers};
use maple_web::record;

record! {
    /// What the page has said of a request.
    pub type Notes {
        /// The call of `open`. Only `mime` can be set before there is one.
        opening, set_opening: Option<Invocation>;
        /// What its address was relative to then.
        base, set_base: JsValue;
        /// The calls of `setRequestHeader`.
        headers, set_headers: Option<Array>;
        mime, set_mime: Option<String>;
        is_sent, set_is_sent: bool;
        /// Its absolute address, once it has been judged.
        url, set_url: String;
        view, set_view: Option<View>;
    }
}

record! {
    /// Where a request that was taken over has got to.
    pub type View {
        ready_state, set_ready_state: u8;
        has_failed, set_has_failed: bool;
        had_head, set_had_head: bool;
        /// The size of a body that has not been reported sent.
        upload, set_upload: Option<f64>;
        /// The request that goes to the server, and its address if that is not the page's.
        inner, set_inner: Option<Xhr>;
        sent_to, set_sent_to: JsValue;
        /// Whether the inner request has the whole of an answer that is about to be reshaped.
        has_real, set_has_real: bool;
        response_url, set_response_url: JsValue;
        /// As `getAllResponseHeaders` gives them.
        headers, set_headers: JsValue;
        /// The inner request, while its answer goes through. Otherwise the next four have the answer.
        source, set_source: Option<Xhr>;
        status, set_status: u16;
        status_text, set_status_text: JsValue;
        bytes, set_bytes: JsValue;
        /// The bytes as the page last asked for them.
        decoded, set_decoded: JsValue;
        /// Gives the request up.
        on_stop, set_on_stop: Option<Function>;
        /// Takes a new `timeout`.
        on_timeout, set_on_timeout: Option<Function>;
        /// Ends the request after a trap.
        on_trap, set_on_trap: Function;
    }
}

thread_local! {
    static REQUESTS: WeakMap = host().requests();
}

impl Notes {
    pub fn of(xhr: &JsValue) -> Option<Self> {
        let notes = REQUESTS.with(|requests| requests.get(xhr.unchecked_ref()));
        notes.is_object().then(|| notes.unchecked_into())
    }

    pub fn keep(xhr: &JsValue, notes: Option<&Self>) {
        if xhr.is_object() {
            REQUESTS.with(|requests| requests.set(xhr.unchecked_ref(), &notes.cloned().into()));
        }
    }

    pub fn header_calls(&self) -> impl Iterator<Item = Invocation> {
        self.headers().into_iter().flatten().map(JsCast::unchecked_into)
    }
}

impl View {
    pub fn of(xhr: &JsValue) -> Option<Self> {
        Notes::of(xhr)?.view()
    }

    /// Lets go of whatever works on its behalf.
    pub fn stop(&self) {
        kept::untrack_pending(&self.on_trap());
        self.on_stop().iter().for_each(|stop| drop(stop.call0(self)));
    }

    pub fn set_state(&self, state: u8) {
        self.set_ready_state(state);
        if state >= HEADERS_RECEIVED && !self.has_failed() {
            self.set_had_head(true);
        }
    }

    /// Takes its answer away, with no event.
    pub fn discard(&self, state: u8) {
        self.set_has_failed(true);
        self.set_state(state);
    }

    /// Whether it is still what its request shows; a handler may have aborted that or opened it again.
    pub fn is_shown_by(&self, xhr: &Xhr) -> bool {
        Self::of(xhr).as_ref() == Some(self) && !self.has_failed()
    }

    /// Gives it a whole answer, which it shows as its state advances. `bytes` is a Uint8Array.
    pub fn hold(&self, status: u16, headers: &Headers, bytes: JsValue) {
        let mut lines: Vec<String> = Vec::new();
        for (name, value) in headers.iter() {
            let before = |line: &String| line.split(':').next() < Some(name);
            lines.insert(lines.partition_point(before), format!("{name}: {value}\r\n"));
        }
        let alike = self.inner().filter(|inner| inner.status() == status);
        self.set_source(None);
        self.set_status(status);
        self.set_status_text(alike.map_or_else(|| http::reason(status).into(), |inner| inner.status_text()));
        self.set_headers(lines.concat().into());
        self.set_bytes(bytes);
    }

    /// Has it show the inner request's answer as that comes.
    pub fn go_through(&self, inner: &Xhr) {
        self.set_source(Some(inner.clone()));
        self.set_headers(inner.headers());
    }
}
