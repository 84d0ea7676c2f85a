//! Records what the page itself reads of a real response. A copy would cost time, and would keep a
//! cancelled stream's connection open.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use js_sys::{Array, Promise, WeakMap};
use wasm_bindgen::prelude::*;

use crate::body::{self, Message};
use crate::dom::{AbortSignal, Piece, Response};
use crate::hook::{self, Hook, Invocation, Place};
use crate::session::{self, Later};
use crate::{host, layers};
use maple_core::codec::sniff::opens_like_json;
use maple_core::inventory::MAX_KEPT;
use maple_web::js::{self, Outcome};
use maple_web::plain::{self, Held};

pub static HOOKS: [Hook; 4] = [
    Hook::new(Place::Methods("Response"), &["json"], json),
    Hook::new(Place::Methods("Response"), &["text", "arrayBuffer", "bytes"], whole),
    Hook::new(Place::Methods("Response"), &["clone"], derive),
    Hook::new(Place::Getters("Response"), &["body"], derive),
];

/// Put in place only when the page first takes a watched response's stream.
pub static STREAM_HOOKS: [Hook; 2] = [
    Hook::new(Place::Marked("ReadableStream"), &["getReader"], derive),
    Hook::new(Place::Marked("ReadableStreamDefaultReader"), &["read"], read),
];

/// A page need not read a response, so only this many wait to be.
const MOST_WAITING: usize = 256;
/// A stream may never end, so no more than this is copied from one.
const MAX_STREAMED: usize = 1024 * 1024;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, catch)]
    fn json(this: &Response) -> Outcome<Promise>;

    type Numbers;
    #[wasm_bindgen(method)]
    fn get(this: &Numbers, part: &JsValue) -> u32;
    #[wasm_bindgen(method)]
    fn set(this: &Numbers, part: &JsValue, id: u32);
}

/// A real answer that the page has yet to read.
pub struct Answer {
    pub ticket: Later,
    status: u16,
    /// A `Headers`, or `getAllResponseHeaders`' text.
    headers: JsValue,
    /// What its one watched reader has read, and how many bytes that is.
    pieces: OnceCell<Array>,
    size: Cell<usize>,
    /// What can abort its request.
    signal: OnceCell<AbortSignal>,
    /// Whether the page has asked for its stream, and so may have locked it.
    has_stream: Cell<bool>,
}

thread_local! {
    /// A request or a response, its clones, its stream and its reader, to their number in `WAITING`.
    static NUMBERS: Numbers = WeakMap::new().unchecked_into();
    static WAITING: RefCell<Vec<(u32, Rc<Answer>)>> = const { RefCell::new(Vec::new()) };
}

impl Answer {
    pub fn new(ticket: Later, status: u16, headers: JsValue) -> Rc<Self> {
        let (pieces, size, signal, has_stream) = Default::default();
        Rc::new(Self { ticket, status, headers, pieces, size, signal, has_stream })
    }

    /// Whether the browser refuses at once to read this response. The page is then given the browser's
    /// own promise, since a derived one rejects a microtask later.
    fn is_unreadable(&self, response: &Response) -> bool {
        response.is_used()
            || self.signal.get().is_some_and(AbortSignal::aborted)
            || (self.has_stream.get() && response.is_locked())
    }

    /// Tells the session of its head. Status 0 is a network failure.
    pub fn heard(self: &Rc<Self>) {
        let answer = self.clone();
        session::defer(0, move || {
            if let Some(ticket) = answer.ticket.get() {
                session::read(|session| session.heard(ticket, answer.status));
                layers::heard(&answer.headers);
            }
        });
    }

    fn media_type(&self) -> String {
        body::header(&self.headers, "content-type").unwrap_or_default()
    }

    /// Whether it says that it is JSON, or lines of it.
    fn is_json(&self) -> bool {
        let media_type = self.media_type();
        maple_core::http::is_json(&media_type) || media_type.starts_with("application/jsonl")
    }

    /// Records its body, if its request turns out to want one. The page may change bytes or give
    /// them away, so those are copied; a string it cannot.
    pub fn record(self: &Rc<Self>, content: &JsValue) {
        let size = plain::size(content);
        let copy = match size {
            _ if size > MAX_KEPT => return,
            _ if content.is_string() => content.clone(),
            _ if self.is_json() || opens_like_json(&plain::opening(content)) == Some(true) => {
                plain::copy(content).map(JsValue::from).unwrap_or_default()
            }
            _ => return,
        };
        self.size.set(size);
        self.keep(copy, size, true);
    }

    /// `added` is what this adds to the memory held. A streamed batch's client aborts once it has every
    /// answer, so its body is of use before it `is_whole`.
    fn keep(self: &Rc<Self>, body: JsValue, added: usize, is_whole: bool) {
        let answer = self.clone();
        session::defer(added, move || {
            let Self { status, headers, .. } = &*answer;
            let is_wanted = |ticket: &&maple_core::resolve::Ticket| {
                (is_whole || ticket.is_streamed())
                    && ticket.wants_body(*status, &answer.media_type(), &|| plain::opening(&body))
            };
            let size = answer.size.get();
            if let Some(ticket) = answer.ticket.get().filter(is_wanted) {
                let held = Rc::new(Held { status: *status, headers: headers.clone(), body, size });
                session::read(|session| session.heard_body(ticket, held));
            }
        });
    }
}

/// The promise that the page gets for a `fetch` that passed. It is derived from the native one,
/// since to watch that itself would mark its rejection as handled.
pub fn fetched(promise: &JsValue, ticket: Later, signal: Option<AbortSignal>) -> Outcome {
    if signal.as_ref().is_some_and(AbortSignal::aborted) {
        return Ok(promise.clone());
    }
    let derived = host::then(promise, move |outcome| {
        match &outcome {
            Ok(response) => watch(response, ticket, signal).iter().for_each(Answer::heard),
            Err(error) if js::is_named(error, "TypeError") => {
                Answer::new(ticket, 0, JsValue::UNDEFINED).heard();
            }
            Err(_abort) => {}
        }
        outcome
    });
    Ok(derived.map_or_else(|_| promise.clone(), JsValue::from))
}

/// Records a response's body when the page reads it, if it is of any use.
pub fn watch(response: &JsValue, ticket: Later, signal: Option<AbortSignal>) -> Option<Rc<Answer>> {
    let native = Response::of(response)?;
    let answer = Answer::new(ticket, native.status(), native.headers());
    if let Some(signal) = signal {
        answer.signal.get_or_init(|| signal);
    }
    wait(response, answer.clone());
    Some(answer)
}

/// Holds an answer for an object of the page's, without keeping that alive.
pub fn wait(object: &JsValue, answer: Rc<Answer>) {
    let id = host::next_id();
    NUMBERS.with(|numbers| numbers.set(object, id));
    WAITING.with_borrow_mut(|waiting| {
        if waiting.len() == MOST_WAITING {
            waiting.remove(0);
        }
        waiting.push((id, answer));
    });
}

fn number(object: &JsValue) -> u32 {
    NUMBERS.with(|numbers| numbers.get(object))
}

fn find(id: u32, last_use: bool) -> Option<Rc<Answer>> {
    WAITING.with_borrow_mut(|waiting| {
        let at = waiting.binary_search_by_key(&id, |(held, _)| *held).ok()?;
        Some(if last_use { waiting.remove(at).1 } else { waiting.get(at)?.1.clone() })
    })
}

/// The answer that is held for an object, and then no longer.
pub fn take(object: &JsValue) -> Option<Rc<Answer>> {
    find(number(object), true)
}

fn whole(call: &Invocation, _: &str) -> Outcome {
    let response: Response = call.receiver().unchecked_into();
    let id = number(&response);
    if find(id, false).is_none_or(|answer| answer.is_unreadable(&response)) {
        return call.pass();
    }
    host::then(&call.pass()?, move |outcome| {
        outcome.inspect(|content| find(id, true).iter().for_each(|answer| answer.record(content)))
    })
    .map(JsValue::from)
}

/// `json()` keeps no text, so it is done in its two halves.
fn json(call: &Invocation, _: &str) -> Outcome {
    let response: Response = call.receiver().unchecked_into();
    let id = number(&response);
    let Some(answer) =
        find(id, false).filter(|answer| answer.pieces.get().is_none() && !answer.is_unreadable(&response))
    else {
        return call.pass();
    };
    // Out of the list, so that the hook on `text` only passes.
    find(id, true);
    let promise = host::then_parse(&response.unchecked_ref::<Message>().text()?.into(), move |text| {
        let text = text?;
        answer.record(&text);
        // Text that is not JSON is read again for the platform's own error, with the BOM that decoding took off.
        host::host().parse_json(&text).or_else(|_| {
            Response::new(&(JsValue::from("\u{feff}") + &text), &JsValue::UNDEFINED)?
                .json()
                .map(JsValue::from)
        })
    })?;
    call.set_result(&promise);
    Ok(promise.into())
}

/// A clone, a stream or a reader is watched as the response that it comes from is.
fn derive(call: &Invocation, name: &str) -> Outcome {
    let (derived, source) = (call.pass()?, call.receiver());
    let id = number(&source);
    let Some(answer) = find(id, false).filter(|_| derived.is_object()) else { return Ok(derived) };
    answer.has_stream.set(answer.has_stream.get() || name == "body");
    match name {
        "body" if answer.is_json() => hook::install(&STREAM_HOOKS),
        // Two readers, of a response and its clone, must not add to one list of pieces.
        "getReader" if answer.pieces.set(Array::new()).is_ok() => {}
        "clone" => {}
        _ => return Ok(derived),
    }
    NUMBERS.with(|numbers| numbers.set(&derived, id));
    hook::mark(&derived);
    Ok(derived)
}

fn read(call: &Invocation, _: &str) -> Outcome {
    let (promise, id) = (call.pass()?, number(&call.receiver()));
    let Some(answer) =
        find(id, false).filter(|answer| !answer.signal.get().is_some_and(AbortSignal::aborted))
    else {
        return Ok(promise);
    };
    host::then(&promise, move |outcome| {
        let reading = outcome.inspect_err(|_| drop(find(id, true)))?.unchecked_into::<Piece>();
        let (pieces, piece) = (answer.pieces.get_or_init(Array::new), reading.value());
        let (added, done) = (plain::size(&piece), reading.done());
        answer.size.set(answer.size.get() + added);
        let is_too_long = answer.size.get() > MAX_STREAMED;
        let is_watched = find(id, done || is_too_long).is_some();
        if is_too_long {
            pieces.set_length(0);
        } else if is_watched {
            plain::copy(&piece).iter().for_each(|copy| _ = pieces.push(copy));
            answer.keep(pieces.into(), added, done);
        }
        Ok(reading.into())
    })
    .map(JsValue::from)
}
