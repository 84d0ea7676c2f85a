//! Records the answer of a request that sends itself.

use js_sys::{Function, JSON, JsString};
use wasm_bindgen::prelude::*;

use super::native::{DONE, ProgressEvent, Xhr};
use crate::host::Callback;
use crate::session::Later;
use crate::watch::{self, Answer};
use maple_core::resolve::MAX_SPLIT;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, js_name = addEventListener)]
    fn listen_for(this: &Xhr, event: &JsString, listener: &Function, capture: bool);
}

thread_local! {
    static LISTENER: Callback = Callback::new(ended);
    // Every request comes this way, and to pass a name as text takes longer than the call that it is for.
    static LOAD: JsString = "load".into();
    static LOAD_END: JsString = "loadend".into();
    static ERROR: JsString = "error".into();
}

fn gives_text(xhr: &Xhr) -> bool {
    let kind = xhr.response_type();
    kind.is_falsy() || kind == "text"
}

/// Text is taken after the page's `load` handlers, which need not wait for that. Bytes or a parsed
/// value they may change, so those are taken first.
pub fn watch(xhr: &Xhr, ticket: Later) {
    watch::wait(xhr, Answer::new(ticket, 0, JsValue::UNDEFINED));
    for event in [if gives_text(xhr) { &LOAD_END } else { &LOAD }, &ERROR] {
        event.with(|event| LISTENER.with(|listener| xhr.listen_for(event, &listener.function, true)));
    }
}

fn ended(event: JsValue) {
    let event: ProgressEvent = event.unchecked_into();
    take(event.target().unchecked_ref(), Some(&event));
}

/// Records what an object has before it is opened again, which a handler of the page's may do before ours has run.
pub fn reopening(xhr: &Xhr) {
    take(xhr, None);
    watch::take(xhr);
}

/// Records a request's answer, if it has ended.
fn take(xhr: &Xhr, event: Option<&ProgressEvent>) {
    let Some(unanswered) = (xhr.ready_state() == DONE).then(|| watch::take(xhr)).flatten() else { return };
    let (status, event_if) = (xhr.status(), |kind| event.filter(|event| event.kind() == kind));
    if status == 0 {
        // An abort or a time-out says nothing of the server.
        if event_if("error").is_some() {
            unanswered.heard();
        }
        return;
    }
    let answer = Answer::new(unanswered.ticket.clone(), status, xhr.headers());
    answer.heard();
    if gives_text(xhr) {
        return answer.record(&xhr.response());
    }
    let Some(load) = event_if("load") else { return };
    if xhr.response_type() == "arraybuffer" {
        answer.record(&xhr.response());
    // The platform keeps no text of this one, and writing it again takes time.
    } else if xhr.response_type() == "json" && load.loaded() as usize <= MAX_SPLIT {
        JSON::stringify(&xhr.response()).iter().for_each(|text| answer.record(text));
    }
}
