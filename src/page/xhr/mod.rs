//! `XMLHttpRequest`. The page always holds a native object. One that is not taken over sends
//! itself; one that is stays unsent, and shows what a second, inner request or the recipe answers.

mod arguments;
mod content;
mod events;
mod facade;
mod record;
mod taken;
mod view;

use wasm_bindgen::prelude::*;

use super::body;
use super::hook::{Hooks, Invocation, Place};
use super::state::Later;
use super::{host, layers, state};
pub use facade::HOOKS as FACADE_HOOKS;
use maple_core::http::{Headers, Request, has_body};
use maple_core::resolve::Decision;
use maple_web::js::{self, Outcome};
use taken::Taken;

const CLASS: &str = "XMLHttpRequest";

pub const HOOKS: &[Hooks] = &[
    Hooks(Place::Methods(CLASS), &["open"], open),
    Hooks(Place::Methods(CLASS), &["setRequestHeader", "overrideMimeType"], set_up),
    Hooks(Place::Methods(CLASS), &["send"], send),
];

#[wasm_bindgen]
extern "C" {
    /// What the page has said of a request, kept by its object so that it outlives a trap. It is the
    /// call of `open`, with these added; and `mime`; `url`; and `view`, once it is taken over.
    #[wasm_bindgen(extends = Invocation)]
    #[derive(Clone)]
    type Notes;
    #[wasm_bindgen(method, getter)]
    fn base(this: &Notes) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_base(this: &Notes, base: &JsValue);
    /// The calls that set them.
    #[wasm_bindgen(method, getter)]
    fn headers(this: &Notes) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn sent(this: &Notes) -> bool;
    #[wasm_bindgen(method, setter)]
    fn set_sent(this: &Notes, sent: bool);
}

thread_local! {
    static REQUESTS: js_sys::WeakMap = host::lent("requests").unchecked_into();
}

fn notes(xhr: &JsValue) -> JsValue {
    REQUESTS.with(|requests| requests.get(xhr.unchecked_ref()))
}

fn set_notes(xhr: &JsValue, notes: &JsValue) {
    if xhr.is_object() {
        REQUESTS.with(|requests| requests.set(xhr.unchecked_ref(), notes));
    }
}

fn open(call: &Invocation, _: &str) -> Outcome {
    // The method, the address, the user and the password.
    arguments::convert_to_text(call, if call.args().length() > 3 { &[0, 1, 3, 4] } else { &[0, 1] })?;
    let xhr = call.receiver();
    let (before, fresh) = (notes(&xhr), call.unchecked_ref::<Notes>());
    let mut shown = None;
    if !before.is_undefined() {
        // A handler of the page's may open the object again before ours has run.
        record::reopening(&xhr);
        js::set(fresh, "mime", &js::get(&before, "mime"));
        shown = facade::ready_state(&xhr);
    }
    fresh.set_base(&body::Document::base());
    // First, since `open` fires an event whose handler may already send.
    set_notes(&xhr, fresh);
    call.pass().inspect_err(|_| set_notes(&xhr, &before))?;
    if shown.is_some() {
        view::stop(&js::get(&before, "view"));
    }
    // The native object never left this state, so it has said nothing.
    if shown.is_some_and(|state| state != 1) {
        events::fire(&xhr, "readystatechange", None);
    }
    Ok(JsValue::UNDEFINED)
}

impl Notes {
    fn method(&self) -> String {
        text_of(&self.arg(0)).to_ascii_uppercase()
    }

    /// The request, with `content` as its body unless its method has none.
    fn request(&self, content: &JsValue) -> Option<Request> {
        let mut headers = Headers::default();
        for set in js::items(&self.headers()).iter().map(JsCast::unchecked_ref::<Invocation>) {
            headers.append(&text_of(&set.arg(0)), text_of(&set.arg(1)).trim_ascii());
        }
        if let Some(blob_type) = js::text(content, "type").filter(|_| headers.content_type().is_empty()) {
            headers.set("content-type", &blob_type);
        }
        let url = body::resolved(&self.arg(1), &self.base()).ok()?;
        let request = Request { method: self.method(), url, headers, ..Request::default() };
        Some(if has_body(&request.method) { body::with_content(request, content) } else { request })
    }
}

fn set_up(call: &Invocation, name: &str) -> Outcome {
    let (xhr, is_header) = (call.receiver(), name == "setRequestHeader");
    arguments::convert_to_text(call, if is_header { &[0, 1] } else { &[0] })?;
    facade::refuse_misuse(call, name)?;
    call.pass()?;
    if is_header {
        let notes = notes(&xhr);
        if js::call(&js::get(&notes, "headers"), "push", &[call]).is_err() {
            js::set(&notes, "headers", &js::array(&[call]));
        }
    } else if notes(&xhr).is_object() {
        js::set(&notes(&xhr), "mime", &call.arg(0));
        if let Some(view) = view::of(&xhr) {
            drop(js::apply(&call.original(), &js::get(&view, "inner"), &[&call.arg(0)]));
        }
    } else {
        set_notes(&xhr, &js::object(&[("mime", &call.arg(0))]));
    }
    Ok(JsValue::UNDEFINED)
}

fn text_of(value: &JsValue) -> String {
    js::apply(&js::global("String"), &JsValue::UNDEFINED, &[value])
        .ok()
        .and_then(|text| text.as_string())
        .unwrap_or_default()
}

fn send(call: &Invocation, name: &str) -> Outcome {
    layers::before_request();
    let (xhr, is_idle) = (call.receiver(), state::is_idle());
    // First, as in the browser: to convert a body may throw, or run the page's code.
    if !is_idle {
        content::convert(call)?;
    }
    facade::refuse_misuse(call, name)?;
    let (notes, content) = (notes(&xhr).unchecked_into::<Notes>(), call.arg(0));
    if notes.is_undefined() || notes.base().is_undefined() || notes.sent() {
        return call.pass();
    }
    notes.set_sent(true);
    let is_async = notes.args().length() < 3 || notes.arg(2).is_truthy();
    if !(is_async && is_idle) {
        return decide(call, &notes, is_async);
    }
    // With no mock on, a request leaves before any time is spent on it.
    call.pass().inspect_err(|_| notes.set_sent(false))?;
    let ticket = Later::default();
    if content.is_null_or_undefined() || content.is_string() {
        state::sent(ticket.clone(), body::size(&content), move || notes.request(&content));
    } else {
        let request = notes.request(&content);
        state::sent(ticket.clone(), body::size(&content), || request);
    }
    record::watch(&xhr, ticket);
    Ok(JsValue::UNDEFINED)
}

fn decide(call: &Invocation, notes: &Notes, is_async: bool) -> Outcome {
    let xhr = call.receiver();
    let Some(request) = notes.request(&call.arg(0)).filter(|_| js::number(&xhr, "readyState") == 1.0) else {
        return call.pass();
    };
    let content = if has_body(&request.method) { call.arg(0) } else { JsValue::NULL };
    // The request is judged by its address in UTF-8, which is how a made-up id is known.
    let address = arguments::address(&notes.arg(1), &notes.base());
    js::set(notes, "url", &address.as_deref().unwrap_or(&request.url).into());
    let is_unread =
        js::get(&content, "type").is_string() && body::is_worth_reading(request.headers.content_type());
    if is_unread && is_async && !super::lifecycle::is_unloading() {
        let taken = Taken::new(call, notes, &content, true);
        host::when(js::call(&content, "text", &[]), move |text| {
            let read =
                text.map_or_else(|_| request.clone(), |text| body::with_content(request.clone(), &text));
            taken.follow(state::begin(read, true, false));
        });
        return Ok(JsValue::UNDEFINED);
    }
    match state::begin(request, is_async, false) {
        Some(Decision::Pass(ticket)) => record::watch(&xhr, Later::new(ticket.into())),
        None => {}
        decision => {
            let taken = Taken::new(call, notes, &content, is_async);
            taken.follow(decision);
            return taken.thrown();
        }
    }
    call.pass()
}

/// Fails a request that cannot be decided on. No browser can fetch this scheme, so it ends in a real
/// network error.
pub fn fail_unsent(call: &Invocation) -> Outcome {
    let (xhr, opening) = (call.receiver(), notes(&call.receiver()));
    if js::flag(&opening, "base") {
        opening.unchecked_ref::<Invocation>().args().set(1, "blocked:".into());
        opening.unchecked_ref::<Invocation>().pass()?;
    }
    js::apply(&call.original(), &xhr, &[])
}
