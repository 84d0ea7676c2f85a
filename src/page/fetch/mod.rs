//! `fetch`. A call that is not taken over reaches the original with the page's own arguments.

mod taken;

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::engine::{Engine, engine};
use super::hook::{Hooks, Invocation, Place, is_native};
use super::state::Later;
use super::{body, host, layers, lifecycle, state, watch};
use maple_core::http::{self, Request};
use maple_core::resolve::Decision;
use maple_web::js::{self, Outcome};
pub use taken::{Fetch, RECOVERY_HOOKS};

pub const HOOKS: &[Hooks] = &[Hooks(Place::Global(""), &["fetch"], fetch)];

/// What a request made again takes from the first.
const SETTINGS: &str =
    "method headers mode credentials cache redirect referrer referrerPolicy integrity keepalive signal";

#[wasm_bindgen]
extern "C" {
    /// A Request, or the settings for one.
    type Settings;
    #[wasm_bindgen(method, getter, catch)]
    fn signal(this: &Settings) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn method(this: &Settings) -> Result<JsValue, JsValue>;
}

/// The error that this browser's `fetch` rejects with when there is no network. Libraries tell it
/// from a bug by its exact text.
pub fn network_error() -> JsValue {
    let message = match engine() {
        Engine::Blink => "Failed to fetch",
        Engine::WebKit => "Load failed",
        Engine::Gecko => "NetworkError when attempting to fetch resource.",
        Engine::Other => "fetch failed",
    };
    js::error("TypeError", message)
}

fn fetch(call: &Invocation, _: &str) -> Outcome {
    layers::before_request();
    let input = call.arg(0);
    let is_request = body::is_request(&input);
    let input = match if is_request { Ok(input) } else { convert_address(call, input) } {
        Ok(input) => input,
        Err(error) => return Ok(Promise::reject(&error).into()),
    };
    if state::is_idle() {
        return send_then_record(call, input, is_request);
    }
    if let Err(error) = convert_method(call) {
        return Ok(Promise::reject(&error).into());
    }
    keep_headers_readable(call);
    let Some(request) = describe(call).ok().filter(|request| !is_refused(call, request)) else {
        return call.pass();
    };
    let is_unread = request.body.is_none() && has_slow_body(call, &request);
    let outlives_page = setting(call, "keepalive").is_truthy();
    // The page may be gone before a body has been read.
    if is_unread && !outlives_page && !lifecycle::is_unloading() {
        let Ok(taken) = Fetch::take(call) else { return call.pass() };
        let waiting = taken.clone();
        host::when(read_copy(&taken.request, &request), move |text| {
            waiting.decide(with_body(&request, text))
        });
        return Ok(taken.promise.clone());
    }
    // Nothing of ours runs once the page is gone.
    let can_wait = !(lifecycle::is_unloading() && outlives_page);
    match state::begin(request, can_wait, can_wait) {
        None => call.pass(),
        Some(Decision::Pass(ticket)) => {
            watch::fetched(&call.pass()?, Rc::new(ticket.into()), signal(call, is_request))
        }
        Some(Decision::Mock(flight)) => {
            // Arguments that make no request get the platform's own rejection.
            let Ok(taken) = Fetch::take(call) else {
                state::change(|session| session.abandon(&flight));
                return call.pass();
            };
            taken.fly(*flight);
            Ok(taken.promise.clone())
        }
    }
}

/// Puts an object's text in its place as the address, since the browser asks for that text only once.
/// A library beneath us may take objects of its own, and reading a `URL` again does no harm.
fn convert_address(call: &Invocation, input: JsValue) -> Outcome {
    if input.is_string()
        || !input.is_object()
        || body::class(&input) == "URL"
        || !is_native(&call.original(), "fetch")
    {
        return Ok(input);
    }
    body::to_text(&input).inspect(|address| call.args().set(0, address.clone()))
}

/// What can abort a call.
fn signal(call: &Invocation, is_request: bool) -> Option<JsValue> {
    let of = |settings: JsValue| {
        settings.is_object().then(|| settings.unchecked_ref::<Settings>().signal().ok()).flatten()
    };
    let given = of(call.arg(1)).filter(|signal| !signal.is_undefined());
    given.or_else(|| is_request.then(|| of(call.arg(0))).flatten()).filter(JsValue::is_object)
}

/// The promise of a `fetch` that found no network.
pub fn rejection() -> Outcome {
    js::call(&js::global("Promise"), "reject", &[&network_error()])
}

/// Whether the platform rejects this call unsent, for a reason that `new Request` does not look at.
fn is_refused(call: &Invocation, request: &Request) -> bool {
    let receiver = call.receiver();
    // Another library's wrapper beneath us may well take any receiver, and then the call would be sent.
    (!receiver.is_null_or_undefined()
        && body::class(&receiver) != "Window"
        && is_native(&call.original(), "fetch"))
        || (setting(call, "mode") == "same-origin" && !body::is_own_origin(&request.url))
}

/// With no mock on, a request leaves before any time is spent on it.
fn send_then_record(call: &Invocation, input: JsValue, is_request: bool) -> Outcome {
    let ticket = Later::default();
    // Sending uses a Request's body up, so its copy has to be taken first.
    let own_body = is_request && js::get(&call.arg(1), "body").is_null_or_undefined();
    let early = own_body.then(|| describe(call).ok()).flatten();
    let copy = early
        .as_ref()
        .filter(|request| has_slow_body(call, request))
        .map(|request| read_copy(&input, request));
    let promise = call.pass()?;
    let issued = ticket.clone();
    let list = move |request: Request| {
        state::sent(issued.clone(), request.body.as_ref().map_or(0, Vec::len), || Some(request))
    };
    match (early, copy) {
        (Some(request), Some(copy)) => host::when(copy, move |text| list(with_body(&request, text))),
        (Some(request), None) => list(request),
        (None, _) => match Asked::of(call, input, is_request) {
            Ok(asked) if asked.is_fixed() => {
                state::sent(ticket.clone(), body::size(&asked.body), || asked.read().ok())
            }
            asked => asked.and_then(Asked::read).into_iter().for_each(list),
        },
    }
    watch::fetched(&promise, ticket, signal(call, is_request))
}

/// Puts a value's text in its place as the method, so that what is decided on is what is sent.
fn convert_method(call: &Invocation) -> Outcome<()> {
    let init = call.arg(1);
    let method =
        if init.is_object() { init.unchecked_ref::<Settings>().method()? } else { JsValue::UNDEFINED };
    if !method.is_undefined() && !method.is_string() {
        replace_setting(call, "method", &body::to_text(&method)?);
    }
    Ok(())
}

/// Headers given as an iterator can be read only once, and both we and the platform read them.
fn keep_headers_readable(call: &Invocation) {
    let headers = js::get(&call.arg(1), "headers");
    if js::get(&headers, "next").is_function() {
        replace_setting(
            call,
            "headers",
            &js::call(&js::global("Array"), "from", &[&headers]).unwrap_or_default(),
        );
    }
}

/// Changes a setting for this call, and not in the page's own object.
fn replace_setting(call: &Invocation, name: &str, value: &JsValue) {
    let own = js::object(&[(name, &js::object(&[("value", value), ("enumerable", &JsValue::TRUE)]))]);
    call.args().set(1, js::call(&js::global("Object"), "create", &[&call.arg(1), &own]).unwrap_or_default());
}

/// A setting of `init`, or else of the Request that it overrides.
fn setting(call: &Invocation, name: &str) -> JsValue {
    let (input, given) = (call.arg(0), js::get(&call.arg(1), name));
    if given.is_undefined() && body::is_request(&input) { js::get(&input, name) } else { given }
}

fn describe(call: &Invocation) -> Outcome<Request> {
    let input = call.arg(0);
    let is_request = body::is_request(&input);
    Asked::of(call, input, is_request)?.read()
}

/// What a call asks for, still in JavaScript.
struct Asked {
    address: JsValue,
    base: JsValue,
    method: JsValue,
    /// A `Headers` of our own, if any were given.
    headers: Option<JsValue>,
    body: JsValue,
}

impl Asked {
    fn of(call: &Invocation, input: JsValue, is_request: bool) -> Outcome<Self> {
        let init = Some(call.arg(1)).filter(|init| !init.is_undefined());
        let given =
            |name| init.as_ref().map(|init| js::get(init, name)).filter(|value| !value.is_undefined());
        let setting = |name| given(name).or_else(|| is_request.then(|| js::get(&input, name)));
        Ok(Self {
            base: body::Document::base(),
            method: setting("method").unwrap_or_default(),
            headers: setting("headers").map(|headers| js::construct("Headers", &[&headers])).transpose()?,
            // A Request stands for its own body, which cannot be read at once. Firefox does not show whether it has one.
            body: given("body")
                .filter(|body| !body.is_null())
                .or_else(|| (is_request && !js::get(&input, "body").is_null()).then(|| input.clone()))
                .unwrap_or(JsValue::NULL),
            address: if is_request { js::get(&input, "url") } else { input },
        })
    }

    /// Whether it will read the same later.
    fn is_fixed(&self) -> bool {
        self.address.is_string() && (self.body.is_null() || self.body.is_string())
    }

    fn read(self) -> Outcome<Request> {
        let url = body::resolved(&self.address, &self.base)?;
        let method = self.method.as_string().map_or("GET".to_owned(), |method| method.to_ascii_uppercase());
        let mut headers = self.headers.as_ref().map(body::headers).unwrap_or_default();
        if let Some(blob_type) = js::text(&self.body, "type").filter(|_| headers.content_type().is_empty()) {
            headers.set("content-type", &blob_type);
        }
        let request = Request { method, url, headers, ..Request::default() };
        Ok(if http::has_body(&request.method) { body::with_content(request, &self.body) } else { request })
    }
}

/// Whether the body is text in a Blob or a Request, which cannot be read at once.
fn has_slow_body(call: &Invocation, request: &Request) -> bool {
    let content = js::get(&call.arg(1), "body");
    let is_slow = if content.is_null_or_undefined() {
        body::is_request(&call.arg(0))
    } else {
        js::get(&content, "type").is_string()
    };
    is_slow && http::has_body(&request.method) && body::is_worth_reading(request.headers.content_type())
}

/// The promise of a copy of a Request's body, as its fields or its bytes.
fn read_copy(source: &JsValue, request: &Request) -> Outcome {
    let is_form = request.headers.content_type().starts_with("multipart/");
    js::call(&copy(source)?, if is_form { "formData" } else { "arrayBuffer" }, &[])
}

/// A Request with a copy of another's body, unless that is a stream, which may never end.
fn copy(source: &JsValue) -> Outcome {
    let copy = js::call(source, "clone", &[])?;
    // The one way to tell: a streamed body is refused in `no-cors` mode.
    let probe = js::object(&[
        ("method", &"POST".into()),
        ("mode", &"no-cors".into()),
        ("cache", &"default".into()),
        ("redirect", &"follow".into()),
    ]);
    js::construct("Request", &[&copy, &probe])
        .inspect_err(|_| host::when(js::call(&js::get(&copy, "body"), "cancel", &[]), drop))
}

fn with_body(request: &Request, read: Outcome) -> Request {
    read.map_or_else(|_| request.clone(), |content| body::with_content(request.clone(), &content))
}
