//! A Response of our own making. It is a native one, so every platform API takes it; the facts that
//! its constructor cannot set are supplied by hooks, which exist only once there is such a Response.

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

use super::pending::PendingFetch;
use crate::dom::{self, AbortSignal, Response};
use crate::hook::{self, Hook, Invocation, Place};
use crate::host::Callback;
use crate::kept::kept;
use crate::{body, host};
use maple_core::http::{self, Url};
use maple_web::js::{self, Outcome};
use maple_web::{plain, record};

pub static HOOKS: [Hook; 4] = [
    Hook::new(Place::Getters("Response"), &["url", "type", "redirected"], fact),
    Hook::new(Place::Methods("Headers"), &["set", "append", "delete"], change_header),
    Hook::new(
        Place::Methods("Response"),
        &["json", "text", "arrayBuffer", "bytes", "blob", "formData"],
        read,
    ),
    Hook::new(Place::Methods("Response"), &["clone"], clone),
];

/// Listens to a signal, bound to the controller of the stream that an abort errors.
pub static ABORT_BODY: Hook = Hook::loose(|call, _| {
    let reason = call.event().target().unchecked_ref::<AbortSignal>().reason();
    call.receiver().unchecked_ref::<Controller>().error(&reason);
    Ok(JsValue::UNDEFINED)
});

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(static_method_of = Response)]
    fn error() -> Response;
    #[wasm_bindgen(method, getter)]
    fn url(this: &Response) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = type)]
    fn kind(this: &Response) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn redirected(this: &Response) -> bool;
    #[wasm_bindgen(method, getter, js_name = statusText)]
    fn status_text(this: &Response) -> JsValue;

    type ReadableStream;
    #[wasm_bindgen(constructor, catch)]
    fn new(source: &StreamSource) -> Outcome<ReadableStream>;

    pub type Controller;
    #[wasm_bindgen(method, catch)]
    pub fn enqueue(this: &Controller, piece: &JsValue) -> Outcome<()>;
    #[wasm_bindgen(method, catch)]
    pub fn close(this: &Controller) -> Outcome<()>;
    #[wasm_bindgen(method)]
    fn error(this: &Controller, reason: &JsValue);
    #[wasm_bindgen(method, getter, js_name = error)]
    pub fn error_method(this: &Controller) -> Function;

    type StreamSource;
    #[wasm_bindgen(method, setter = type)]
    fn set_kind(this: &StreamSource, kind: &str);
    #[wasm_bindgen(method, setter)]
    fn set_start(this: &StreamSource, start: &Function);
    #[wasm_bindgen(method, setter)]
    fn set_cancel(this: &StreamSource, cancel: Option<&Function>);

    type Init;
    #[wasm_bindgen(method, setter)]
    fn set_status(this: &Init, status: u16);
    #[wasm_bindgen(method, setter = statusText)]
    fn set_status_text(this: &Init, text: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_headers(this: &Init, headers: &JsValue);

    type Window;
    #[wasm_bindgen(method, getter, js_name = ReadableByteStreamController)]
    fn byte_streams(this: &Window) -> Option<Function>;
}

record! {
    /// Where a response came from.
    type Facts {
        url, set_url: JsValue;
        kind, set_kind: JsValue;
        redirected, set_redirected: bool;
        signal, set_signal: Option<AbortSignal>;
    }
}

impl Facts {
    /// Those of the server's response, or those that its answer to this request would have.
    fn new(fetch: &PendingFetch, real: Option<&Response>) -> Self {
        let (facts, asked) = (js::blank::<Self>(), fetch.request().url());
        let made_kind = || match fetch.request().mode() {
            _ if body::is_own_origin(&asked) => "basic",
            mode if mode == "no-cors" => "opaque",
            _ => "cors",
        };
        let redirected = real.filter(|real| real.redirected());
        // Unless it was redirected, the server's URL is ours, which may lack a batch's mocked calls.
        facts.set_url(
            redirected
                .map_or_else(|| Url { fragment: None, ..Url::new(&asked) }.write().into(), Response::url),
        );
        facts.set_kind(real.map_or_else(|| made_kind().into(), Response::kind));
        facts.set_redirected(redirected.is_some());
        facts.set_signal(fetch.abort_signal());
        facts
    }

    /// Those of a response, or of its headers.
    fn of(part: &JsValue) -> Option<Self> {
        Some(kept().responses().get(part.unchecked_ref()))
            .filter(JsValue::is_object)
            .map(JsCast::unchecked_into)
    }

    fn give_to(&self, response: Response) -> JsValue {
        for part in [&response, &response.headers()] {
            kept().responses().set(part.unchecked_ref(), self);
        }
        response.into()
    }
}

/// A response whose body is a Uint8Array that nothing else holds, or a stream.
pub fn build(
    fetch: &PendingFetch,
    content: &JsValue,
    status: u16,
    headers: &JsValue,
    real: Option<&Response>,
) -> Outcome {
    hook::install(&HOOKS);
    let facts = Facts::new(fetch, real);
    if facts.kind() == "opaque" {
        // But for its type, an opaque response shows what a network error does.
        facts.set_url("".into());
        return Ok(facts.give_to(Response::error()));
    }
    let content = if matches!(status, 204 | 205 | 304) || fetch.request().method() == "HEAD" {
        JsValue::NULL
    } else if fetch.abort_signal().is_some() && plain::size(content) > 0 {
        let (stream, controller) = open_stream(fetch, None)?;
        controller.enqueue(content)?;
        controller.close()?;
        stream
    } else {
        content.clone()
    };
    let (init, alike) = (js::blank::<Init>(), real.filter(|real| real.status() == status));
    init.set_status(status);
    init.set_status_text(&alike.map_or_else(|| http::reason(status).into(), Response::status_text));
    init.set_headers(headers);
    Ok(facts.give_to(Response::new(&content, &init)?))
}

/// A byte stream that an abort errors, as it does a real response's, and its controller.
pub fn open_stream(fetch: &PendingFetch, on_cancel: Option<&Function>) -> Outcome<(JsValue, Controller)> {
    let (source, started) =
        (js::blank::<StreamSource>(), std::rc::Rc::new(std::cell::Cell::new(JsValue::UNDEFINED)));
    let slot = started.clone();
    let start = Callback::new(move |controller| slot.set(controller));
    source.set_start(&start.function);
    source.set_cancel(on_cancel);
    if dom::window::<Window>().byte_streams().is_some() {
        source.set_kind("bytes");
    }
    let (stream, controller) = (ReadableStream::new(&source)?, started.take());
    fetch.on_abort(ABORT_BODY.function().bind0(&controller).unchecked_ref())?;
    Ok((stream.into(), controller.unchecked_into()))
}

/// Browsers report a page's errored stream in words of their own, and a real body's abort by its reason.
fn read(call: &Invocation, _: &str) -> Outcome {
    let response: Response = call.receiver().unchecked_into();
    let signal = Facts::of(&response).and_then(|facts| facts.signal());
    let Some(signal) = signal.filter(|_| !response.is_used() && !response.is_locked()) else {
        return call.pass();
    };
    if signal.aborted() {
        // The body stays unused, and a promise derived from a read would reject too late.
        return Ok(Promise::reject(&signal.reason()).into());
    }
    let blame = move |error| if signal.aborted() { signal.reason() } else { error };
    host::then(&call.pass()?, |outcome| outcome.map_err(blame)).map(JsValue::from)
}

fn clone(call: &Invocation, _: &str) -> Outcome {
    let clone = call.pass()?;
    Ok(Facts::of(&call.receiver()).map_or(clone.clone(), |facts| facts.give_to(clone.unchecked_into())))
}

fn fact(call: &Invocation, name: &str) -> Outcome {
    let Some(facts) = Facts::of(&call.receiver()) else { return call.pass() };
    Ok(match name {
        "url" => facts.url(),
        "type" => facts.kind(),
        _ => facts.redirected().into(),
    })
}

/// A fetched response's headers are immutable. So are an error's, which lends the platform's own refusal.
fn change_header(call: &Invocation, _: &str) -> Outcome {
    if Facts::of(&call.receiver()).is_some() {
        call.pass_to(&Response::error().headers())
    } else {
        call.pass()
    }
}
