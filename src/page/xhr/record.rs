//! Records the answer of a request that sends itself.

use wasm_bindgen::prelude::*;

use crate::host::Callback;
use crate::state::Later;
use crate::watch::{self, Answer};
use maple_core::resolve::MAX_SPLIT;
use maple_web::js;

// Bound by name, as a response's members are.
#[wasm_bindgen]
extern "C" {
    type Native;
    #[wasm_bindgen(method, getter, js_name = readyState)]
    fn ready_state(this: &Native) -> u8;
    #[wasm_bindgen(method, getter)]
    fn status(this: &Native) -> u16;
    #[wasm_bindgen(method, getter, js_name = responseType)]
    fn response_type(this: &Native) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn response(this: &Native) -> JsValue;
    /// Asking for one header that is not exposed would put an error in the console.
    #[wasm_bindgen(method, js_name = getAllResponseHeaders)]
    fn headers(this: &Native) -> JsValue;
    #[wasm_bindgen(method, js_name = addEventListener)]
    fn listen(this: &Native, event: &JsValue, listener: &JsValue, capture: bool);

    type Event;
    #[wasm_bindgen(method, getter)]
    fn target(this: &Event) -> JsValue;
}

thread_local! {
    static LISTENER: Callback = Callback::new(ended);
}

impl Native {
    fn gives_text(&self) -> bool {
        let kind = self.response_type();
        kind.is_falsy() || kind == *js::key("text")
    }
}

/// Text is taken after the page's `load` handlers, which need not wait for that. Bytes or a parsed
/// value they may change, so those are taken first.
pub fn watch(xhr: &JsValue, ticket: Later) {
    let native = xhr.unchecked_ref::<Native>();
    watch::wait(xhr, Answer::new(ticket, 0, JsValue::UNDEFINED));
    for event in [if native.gives_text() { "loadend" } else { "load" }, "error"] {
        LISTENER.with(|listener| native.listen(&js::key(event), &listener.function, true));
    }
}

fn ended(event: JsValue) {
    take(&event.unchecked_ref::<Event>().target(), Some(&event));
}

/// Records what an object has before it is opened again, which a handler of the page's may do before ours has run.
pub fn reopening(xhr: &JsValue) {
    take(xhr, None);
    watch::take(xhr);
}

/// Records a request's answer, if it has ended.
fn take(xhr: &JsValue, event: Option<&JsValue>) {
    let native = xhr.unchecked_ref::<Native>();
    let Some(unanswered) = (native.ready_state() == 4).then(|| watch::take(xhr)).flatten() else { return };
    let (status, member) =
        (native.status(), |name| event.map(|event| js::get(event, name)).unwrap_or_default());
    if status == 0 {
        // An abort or a time-out says nothing of the server.
        if member("type") == "error" {
            unanswered.heard();
        }
        return;
    }
    let answer = Answer::new(unanswered.ticket.clone(), status, native.headers());
    answer.heard();
    if native.gives_text() {
        return answer.record(&native.response());
    }
    match native
        .response_type()
        .as_string()
        .filter(|_| member("type") == "load" && answer.is_json())
        .as_deref()
    {
        Some("arraybuffer") => answer.record(&native.response()),
        // The platform keeps no text of this one, and writing it again takes time.
        Some("json") if member("loaded").as_f64().is_some_and(|size| size as usize <= MAX_SPLIT) => {
            js::call(&js::global("JSON"), "stringify", &[&native.response()])
                .iter()
                .for_each(|text| answer.record(text));
        }
        _ => {}
    }
}
