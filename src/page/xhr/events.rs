//! The events of a request that was taken over, in the standard's order. Any handler may abort the
//! request or open it again, so each step looks at the view afresh.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::native::{DONE, HEADERS_RECEIVED, LOADING, ProgressEvent, Xhr};
use super::view::View;
use crate::dom::{Event, EventTarget};
use crate::engine::{Engine, engine};
use crate::host;
use maple_core::http::Response;
use maple_web::js::{self, Outcome};
use maple_web::plain;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(constructor)]
    fn new(name: &str) -> Event;
    /// Not the target's own method: some libraries give their request one that means something else.
    #[wasm_bindgen(catch, js_namespace = ["EventTarget", "prototype", "dispatchEvent"], js_name = call)]
    fn dispatch(target: &EventTarget, event: &Event) -> Outcome<()>;

    type MessageChannel;
    #[wasm_bindgen(constructor, catch)]
    fn new() -> Outcome<MessageChannel>;
    #[wasm_bindgen(method, getter)]
    fn port1(this: &MessageChannel) -> Port;
    #[wasm_bindgen(method, getter)]
    fn port2(this: &MessageChannel) -> Port;

    #[wasm_bindgen(extends = EventTarget)]
    type Port;
    #[wasm_bindgen(method, getter)]
    fn close(this: &Port) -> Function;
    #[wasm_bindgen(method)]
    fn start(this: &Port);
    #[wasm_bindgen(method, js_name = postMessage)]
    fn post(this: &Port, message: u8);
}

/// Bytes done and bytes in all.
pub type Amount = (f64, f64);
pub const NOTHING: Amount = (0.0, 0.0);

#[derive(Clone, Copy)]
enum Action {
    /// Reports the body sent, unless that has been done.
    Uploaded,
    Enter(u8),
    /// Enters the last state without an answer.
    Fail,
    Fire(&'static str),
    FireIfUploading(&'static str),
    /// Goes back to the first state, with no event.
    Reset,
}

/// The steps that take a request from one moment to the next.
struct Sequence {
    xhr: Xhr,
    view: View,
    amount: Amount,
    is_dropped: Cell<bool>,
}

impl Sequence {
    fn perform(&self, step: Action) {
        let (xhr, view) = (&self.xhr, &self.view);
        let is_interrupted = !view.is_shown_by(xhr);
        let is_dropped = match step {
            Action::Uploaded | Action::Enter(_) | Action::Fail => {
                is_interrupted || view.ready_state() == DONE
            }
            Action::Fire("load") => is_interrupted && engine() == Engine::Blink,
            _ => false,
        };
        if is_dropped || self.is_dropped.get() {
            return self.is_dropped.set(true);
        }
        match step {
            Action::Uploaded => uploaded(xhr, view),
            // A peek shows the head ahead of the rest.
            Action::Enter(HEADERS_RECEIVED) if view.ready_state() == HEADERS_RECEIVED => {}
            Action::Enter(state) => enter(xhr, view, state),
            Action::Fail => {
                view.set_has_failed(true);
                enter(xhr, view, DONE);
            }
            Action::Fire(name) => {
                let is_reset = is_interrupted && (name == "progress" || engine() == Engine::Blink);
                fire(xhr, name, Some(if is_reset { NOTHING } else { self.amount }));
            }
            Action::FireIfUploading(name) if view.upload().is_some() => {
                fire(&xhr.upload(), name, Some(NOTHING));
            }
            Action::FireIfUploading(_) => {}
            Action::Reset => view.set_state(0),
        }
    }
}

/// The platform runs microtasks after each event of an asynchronous request, so `in_turns` does too.
fn run(xhr: &Xhr, view: &View, steps: &[Action], amount: Amount, in_turns: bool) {
    let sequence =
        Rc::new(Sequence { xhr: xhr.clone(), view: view.clone(), amount, is_dropped: Cell::new(false) });
    let Some(channel) = in_turns.then(|| MessageChannel::new().ok()).flatten() else {
        return steps.iter().for_each(|step| sequence.perform(*step));
    };
    // The listeners of one message share a task, and each starts from an empty stack.
    let port = channel.port1();
    let listen = |listener: &Function| drop(port.listen("message", listener, false));
    for &step in steps {
        let sequence = sequence.clone();
        listen(&host::once(move || sequence.perform(step)));
    }
    listen(&port.close());
    port.start();
    channel.port2().post(0);
}

/// Fires an event: a progress event, if it has an amount.
pub fn fire(target: &EventTarget, name: &str, amount: Option<Amount>) {
    let event = amount.map_or_else(
        || Event::new(name),
        |(loaded, total)| {
            let (loaded, total, is_known) = (loaded as u64, total as u64, total > 0.0);
            let init = format!(r#"{{"loaded":{loaded},"total":{total},"lengthComputable":{is_known}}}"#);
            ProgressEvent::new(name, &js::parse(&init)).into()
        },
    );
    drop(dispatch(target, &event));
}

/// Moves to a state and says so.
fn enter(xhr: &Xhr, view: &View, state: u8) {
    if state == DONE {
        view.stop();
    }
    view.set_state(state);
    fire(xhr, "readystatechange", None);
}

/// Reports the body sent, unless that has been done.
pub fn uploaded(xhr: &Xhr, view: &View) {
    if let Some(size) = view.upload() {
        view.set_upload(None);
        for name in ["progress", "load", "loadend"] {
            fire(&xhr.upload(), name, Some((size, size)));
        }
    }
}

/// Begins an answer that goes through as it arrives.
pub fn begin_answer(xhr: &Xhr, view: &View) {
    run(xhr, view, &[Action::Uploaded, Action::Enter(HEADERS_RECEIVED)], NOTHING, false);
}

/// Reports more of an answer that goes through as it arrives.
pub fn continue_answer(xhr: &Xhr, view: &View) {
    enter(xhr, view, LOADING);
    // The inner request has been stopped by then, and would not report it.
    if !view.is_shown_by(xhr) {
        fire(xhr, "progress", Some(NOTHING));
    }
}

const ENDING: [Action; 3] = [Action::Enter(DONE), Action::Fire("load"), Action::Fire("loadend")];

/// Ends a request that has its whole answer.
pub fn complete(xhr: &Xhr, view: &View, amount: Amount, is_async: bool) {
    run(xhr, view, &ENDING, amount, is_async);
}

/// What the platform would report of an answer of our own making.
pub fn amount_of(response: &Response) -> Amount {
    let size = response.body.len() as f64;
    (size, if response.headers.get("content-length").is_some() { size } else { 0.0 })
}

/// Goes through every state with the answer that the view holds, or that its inner request has whole.
pub fn deliver(xhr: &Xhr, view: &View, amount: Amount, is_async: bool) {
    let mut steps = Vec::new();
    if is_async {
        steps.extend([Action::Uploaded, Action::Enter(HEADERS_RECEIVED)]);
        if plain::size(&view.bytes()) > 0 || (view.source().is_some() && amount.0 > 0.0) {
            steps.extend([Action::Enter(LOADING), Action::Fire("progress")]);
        } else if engine() == Engine::Gecko {
            steps.push(Action::Fire("progress"));
        }
    }
    steps.extend(ENDING);
    run(xhr, view, &steps, amount, is_async);
}

/// Gives the page the inner request's answer, which has been read whole.
pub fn deliver_real(xhr: &Xhr, view: &View, inner: &Xhr, amount: Amount, is_async: bool) {
    // A request that is synchronous, or was peeked at, is read as text.
    if inner.response().is_string() {
        view.go_through(inner);
        return deliver(xhr, view, amount, is_async);
    }
    let bytes = plain::as_view(&inner.response()).map(JsValue::from).unwrap_or_default();
    view.hold(inner.status(), &plain::headers(&inner.headers()), bytes);
    deliver(xhr, view, amount, true);
}

/// Ends a request with `error`, `timeout` or `abort`.
pub fn fail(xhr: &Xhr, view: &View, event: &'static str, is_async: bool) {
    let mut steps = vec![
        Action::Fail,
        Action::FireIfUploading(event),
        Action::FireIfUploading("loadend"),
        Action::Fire(event),
        Action::Fire("loadend"),
    ];
    // Gecko does so after `window.stop()` too, and not only after the page's own `abort()`.
    if event == "abort" && engine() == Engine::Gecko {
        steps.push(Action::Reset);
    }
    run(xhr, view, &steps, NOTHING, is_async);
}
