//! The events of a request that was taken over, in the standard's order. Any handler may abort the
//! request or open it again, so each step looks at the view afresh.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::view::{self, DONE};
use crate::engine::{Engine, engine};
use crate::{body, host};
use maple_core::http::Response;
use maple_web::js;

/// Bytes done and bytes in all.
pub type Amount = (f64, f64);
pub const NOTHING: Amount = (0.0, 0.0);

#[derive(Clone, Copy)]
enum Step {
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
    xhr: JsValue,
    view: JsValue,
    amount: Amount,
    is_dropped: Cell<bool>,
}

impl Sequence {
    fn perform(&self, step: Step) {
        let (xhr, view) = (&self.xhr, &self.view);
        let is_interrupted = !view::is_showing(xhr, view);
        let is_dropped = match step {
            Step::Uploaded | Step::Enter(_) | Step::Fail => is_interrupted || view::state(view) == DONE,
            Step::Fire("load") => is_interrupted && engine() == Engine::Blink,
            _ => false,
        };
        if is_dropped || self.is_dropped.get() {
            return self.is_dropped.set(true);
        }
        match step {
            Step::Uploaded => uploaded(xhr, view),
            Step::Enter(state) => enter(xhr, view, state),
            Step::Fail => {
                js::set(view, "failed", &JsValue::TRUE);
                enter(xhr, view, DONE);
            }
            Step::Fire(name) => {
                let is_reset = is_interrupted && (name == "progress" || engine() == Engine::Blink);
                fire(xhr, name, Some(if is_reset { NOTHING } else { self.amount }));
            }
            Step::FireIfUploading(name) if js::flag(view, "upload") => {
                fire(&js::get(xhr, "upload"), name, Some(NOTHING));
            }
            Step::FireIfUploading(_) => {}
            Step::Reset => view::set_state(view, 0),
        }
    }
}

/// The platform runs microtasks after each event of an asynchronous request, so `in_turns` does too.
fn run(xhr: &JsValue, view: &JsValue, steps: &[Step], amount: Amount, in_turns: bool) {
    let sequence =
        Rc::new(Sequence { xhr: xhr.clone(), view: view.clone(), amount, is_dropped: Cell::new(false) });
    let Some(channel) = in_turns.then(|| js::construct("MessageChannel", &[]).ok()).flatten() else {
        return steps.iter().for_each(|step| sequence.perform(*step));
    };
    // The listeners of one message share a task, and each starts from an empty stack.
    let port = js::get(&channel, "port1");
    let listen = |listener: &JsValue| js::run(&port, "addEventListener", &[&"message".into(), listener]);
    for &step in steps {
        let sequence = sequence.clone();
        listen(&host::once(move || sequence.perform(step)));
    }
    listen(&js::get(&port, "close"));
    js::run(&port, "start", &[]);
    js::run(&js::get(&channel, "port2"), "postMessage", &[&JsValue::NULL]);
}

/// Fires an event: a progress event, if it has an amount.
pub fn fire(target: &JsValue, name: &str, amount: Option<Amount>) {
    let event = match amount {
        Some((loaded, total)) => {
            let init = js::object(&[
                ("loaded", &loaded.into()),
                ("total", &total.into()),
                ("lengthComputable", &(total > 0.0).into()),
            ]);
            js::construct("ProgressEvent", &[&name.into(), &init])
        }
        None => js::construct("Event", &[&name.into()]),
    };
    // Not the target's own method: some libraries give their request one that means something else.
    let dispatch = js::get(&js::get(&js::global("EventTarget"), "prototype"), "dispatchEvent");
    drop(event.and_then(|event| js::apply(&dispatch, target, &[&event])));
}

/// Moves to a state and says so.
fn enter(xhr: &JsValue, view: &JsValue, state: u8) {
    if state == DONE {
        view::stop(view);
    }
    view::set_state(view, state);
    fire(xhr, "readystatechange", None);
}

/// Reports the body sent, unless that has been done.
pub fn uploaded(xhr: &JsValue, view: &JsValue) {
    if let Some(size) = js::get(view, "upload").as_f64() {
        js::set(view, "upload", &JsValue::UNDEFINED);
        for name in ["progress", "load", "loadend"] {
            fire(&js::get(xhr, "upload"), name, Some((size, size)));
        }
    }
}

/// Begins an answer that goes through as it arrives.
pub fn begin_answer(xhr: &JsValue, view: &JsValue) {
    run(xhr, view, &[Step::Uploaded, Step::Enter(2)], NOTHING, false);
}

/// Reports more of an answer that goes through as it arrives.
pub fn continue_answer(xhr: &JsValue, view: &JsValue) {
    enter(xhr, view, 3);
    // The inner request has been stopped by then, and would not report it.
    if !view::is_showing(xhr, view) {
        fire(xhr, "progress", Some(NOTHING));
    }
}

const ENDING: [Step; 3] = [Step::Enter(DONE), Step::Fire("load"), Step::Fire("loadend")];

/// Ends a request that has its whole answer.
pub fn complete(xhr: &JsValue, view: &JsValue, amount: Amount, is_async: bool) {
    run(xhr, view, &ENDING, amount, is_async);
}

/// What the platform would report of an answer of our own making.
pub fn amount_of(response: &Response) -> Amount {
    let size = response.body.len() as f64;
    (size, if response.headers.get("content-length").is_some() { size } else { 0.0 })
}

/// Goes through every state with the answer that the view holds.
pub fn deliver(xhr: &JsValue, view: &JsValue, amount: Amount, is_async: bool) {
    let mut steps = Vec::new();
    if is_async {
        steps.extend([Step::Uploaded, Step::Enter(2)]);
        if body::size(&js::get(view, "bytes")) > 0 {
            steps.extend([Step::Enter(3), Step::Fire("progress")]);
        } else if engine() == Engine::Gecko {
            steps.push(Step::Fire("progress"));
        }
    }
    steps.extend(ENDING);
    run(xhr, view, &steps, amount, is_async);
}

/// Ends a request with `error`, `timeout` or `abort`.
pub fn fail(xhr: &JsValue, view: &JsValue, event: &'static str, is_async: bool) {
    let mut steps = vec![
        Step::Fail,
        Step::FireIfUploading(event),
        Step::FireIfUploading("loadend"),
        Step::Fire(event),
        Step::Fire("loadend"),
    ];
    // Gecko does so after `window.stop()` too, and not only after the page's own `abort()`.
    if event == "abort" && engine() == Engine::Gecko {
        steps.push(Step::Reset);
    }
    run(xhr, view, &steps, NOTHING, is_async);
}
