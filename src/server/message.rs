//! The platform's `Request`, `Response` and `AbortSignal`. A framework may have its own classes for them, so nothing
//! here asks what class an object is, and every call may throw.

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use crate::convert::{host_error, items};
use crate::task::{wait, with_resolvers};
use maple_backend::platform::{Body, HostResult};
use maple_core::http::{self, Headers, Request, Response};
use maple_web::js::{self, Outcome};
use maple_web::plain;

members! {
    /// A `Request`, a `Response`, or the second argument of `fetch`.
    pub struct Message {
        method: "method", url: "url", headers: "headers", body: "body", signal: "signal",
        credentials: "credentials", redirect: "redirect", status: "status", redirected: "redirected",
    }
}

members!(pub struct Signal { aborted: "aborted", reason: "reason" });
members!(struct Piece { done: "done", value: "value" });
members!(pub struct HeaderMethods { get: "get", entries: "entries", get_set_cookie: "getSetCookie" });

#[wasm_bindgen]
extern "C" {
    type Readable;
    #[wasm_bindgen(method, catch, js_name = clone)]
    fn copy(this: &Readable) -> Outcome<Readable>;
    #[wasm_bindgen(method, catch, js_name = arrayBuffer)]
    fn array_buffer(this: &Readable) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch, js_name = formData)]
    fn form_data(this: &Readable) -> Outcome<JsValue>;

    /// A `ReadableStream`, or its reader.
    type Stream;
    #[wasm_bindgen(method, catch, js_name = getReader)]
    fn get_reader(this: &Stream) -> Outcome<Stream>;
    #[wasm_bindgen(method, catch)]
    fn read(this: &Stream) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn cancel(this: &Stream) -> Outcome<JsValue>;

    type EventTarget;
    #[wasm_bindgen(method, catch, js_name = addEventListener)]
    fn listen(this: &EventTarget, event: &str, listener: &Function) -> Outcome<()>;
    #[wasm_bindgen(method, catch, js_name = removeEventListener)]
    fn stop_listening(this: &EventTarget, event: &str, listener: &Function) -> Outcome<()>;
    #[wasm_bindgen(catch, js_namespace = AbortSignal, js_name = timeout)]
    pub fn timeout_signal(ms: f64) -> Outcome<JsValue>;

    /// A plain object with some of a message's members, such as the second argument of `fetch`.
    pub type Init;
    #[wasm_bindgen(method, setter)]
    pub fn set_method(this: &Init, method: &JsValue);
    #[wasm_bindgen(method, setter)]
    pub fn set_headers(this: &Init, headers: &JsValue);
    #[wasm_bindgen(method, setter)]
    pub fn set_body(this: &Init, body: &JsValue);
    #[wasm_bindgen(method, setter)]
    pub fn set_signal(this: &Init, signal: &JsValue);
    #[wasm_bindgen(method, setter)]
    pub fn set_credentials(this: &Init, credentials: &JsValue);
    #[wasm_bindgen(method, setter)]
    pub fn set_redirect(this: &Init, redirect: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_url(this: &Init, url: &str);
    #[wasm_bindgen(method, setter)]
    fn set_status(this: &Init, status: u16);
    #[wasm_bindgen(method, setter = statusText)]
    fn set_status_text(this: &Init, text: &str);

    #[wasm_bindgen(js_name = Request)]
    pub type JsRequest;
    #[wasm_bindgen(constructor, catch, js_class = "Request")]
    pub fn new(url: &str, init: &Init) -> Outcome<JsRequest>;

    #[wasm_bindgen(js_name = Response)]
    pub type JsResponse;
    #[wasm_bindgen(constructor, catch, js_class = "Response")]
    pub fn new(body: &JsValue, init: &Init) -> Outcome<JsResponse>;
    #[wasm_bindgen(catch, js_namespace = Response, js_name = error)]
    pub fn network_error() -> Outcome<JsValue>;

    /// A `Headers`, or a framework's stand-in for one.
    pub type HeaderList;
    #[wasm_bindgen(method, catch)]
    pub fn get(this: &HeaderList, name: &str) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    pub fn delete(this: &HeaderList, name: &str) -> Outcome<()>;

    #[wasm_bindgen(catch)]
    pub fn fetch(url: &str, init: &Init) -> Outcome<JsValue>;
}

impl Init {
    pub fn with_headers(headers: &JsValue) -> Self {
        let init: Self = js::blank();
        init.set_headers(headers);
        init
    }
}

impl Message {
    /// A request, without its body.
    pub fn head(&self) -> Outcome<Request> {
        let [method, url] = [self.method()?, self.url()?].map(|text| text.as_string().unwrap_or_default());
        Ok(Request {
            method: method.to_ascii_uppercase(),
            url,
            headers: self.read_headers()?,
            ..Request::default()
        })
    }

    pub fn read_headers(&self) -> Outcome<Headers> {
        Ok(plain::headers(&self.headers()?.value))
    }

    pub fn status_code(&self) -> Outcome<u16> {
        Ok(self.status()?.as_f64().unwrap_or_default() as u16)
    }

    /// Reads the whole body, which uses it up.
    pub async fn buffer(&self) -> Outcome {
        wait(self.0.unchecked_ref::<Readable>().array_buffer()).await
    }

    /// A request's bytes, or `null`, from a copy so that others can still read them. Only reading
    /// tells whether there are any, since Firefox's `Request` has no `body`.
    pub async fn peek(&self) -> Outcome {
        let buffer = wait(self.0.unchecked_ref::<Readable>().copy()?.array_buffer()).await?;
        Ok(if plain::size(&buffer) == 0 { JsValue::NULL } else { buffer })
    }

    /// A request's `FormData`, from a copy.
    pub async fn peek_form(&self) -> Outcome {
        wait(self.0.unchecked_ref::<Readable>().copy()?.form_data()).await
    }

    /// A copy of a response's body, which leaves its own to be read.
    pub fn copy_stream(&self) -> Outcome<BodyStream> {
        Self(self.0.unchecked_ref::<Readable>().copy()?.into()).stream()
    }

    pub fn stream(&self) -> Outcome<BodyStream> {
        Ok(BodyStream { stream: self.body()?.given().map(JsCast::unchecked_into), is_reader: false })
    }

    /// A response like this one, around a body that `fetch` has already decoded.
    pub fn with_body(&self, body: &JsValue) -> Outcome {
        let mut headers = self.read_headers()?;
        if headers.get("content-encoding").is_some() {
            ["content-encoding", "content-length"].into_iter().for_each(|name| headers.remove(name));
        }
        new_response(self.status_code()?, &headers, body, Some(self))
    }

    fn cookies(&self) -> Outcome<Vec<JsValue>> {
        let headers = HeaderMethods(self.headers()?.value);
        headers
            .get_set_cookie()?
            .function()
            .map_or(Ok(Vec::new()), |cookies| items(&cookies.call0(&headers.0)?))
    }
}

/// A `Response` for one of ours, with the cookies of the real one.
pub fn respond(response: &Response, real: Option<&Message>) -> Outcome {
    new_response(response.status, &response.headers, &plain::view(&response.body), real)
}

fn new_response(status: u16, headers: &Headers, body: &JsValue, real: Option<&Message>) -> Outcome {
    // Cookies cannot be joined by commas, so each is taken from the real response on its own.
    let pairs: Array =
        plain::pairs(&headers.iter().filter(|(name, _)| *name != "set-cookie").collect()).unchecked_into();
    for cookie in real.map(Message::cookies).transpose()?.unwrap_or_default() {
        pairs.push(&Array::of2(&"set-cookie".into(), &cookie));
    }
    let init = Init::with_headers(&pairs);
    init.set_status(status);
    init.set_status_text(http::reason(status));
    let body = if matches!(status, 204 | 205 | 304) { &JsValue::NULL } else { body };
    Ok(JsResponse::new(body, &init)?.into())
}

/// A request as a host's connectors get it: `{ headers, url }`.
pub fn connector_request(request: &Request) -> JsValue {
    let given = Init::with_headers(&plain::record(&request.headers));
    given.set_url(&request.url);
    given.into()
}

/// A message's body, untouched until its first piece is asked for.
pub struct BodyStream {
    stream: Option<Stream>,
    is_reader: bool,
}

impl BodyStream {
    /// Frees its connection. That fails only if the body has failed already.
    pub async fn cancel(self) {
        if let Some(stream) = self.stream {
            drop(wait(stream.cancel()).await);
        }
    }

    pub async fn read(&mut self) -> Outcome<Option<Vec<u8>>> {
        let Some(stream) = &mut self.stream else { return Ok(None) };
        if !self.is_reader {
            (*stream, self.is_reader) = (stream.get_reader()?, true);
        }
        let piece = Piece(wait(stream.read()).await?);
        Ok(if piece.done()?.is_truthy() { None } else { Some(plain::bytes(&piece.value()?.value)) })
    }
}

impl Body for BodyStream {
    async fn next(&mut self) -> HostResult<Option<Vec<u8>>> {
        self.read().await.map_err(host_error)
    }
}

impl Signal {
    pub fn is_aborted(&self) -> bool {
        self.aborted().is_ok_and(|aborted| aborted.is_truthy())
    }

    /// Ends when it is aborted. With no signal, it never ends.
    pub async fn until_aborted(&self) {
        struct Listener<'a>(&'a EventTarget, Function);

        impl Drop for Listener<'_> {
            fn drop(&mut self) {
                drop(self.0.stop_listening("abort", &self.1));
            }
        }

        let ((aborted, [resolve, _]), target) = (with_resolvers(), self.0.unchecked_ref::<EventTarget>());
        let is_listening = self.0.is_object() && target.listen("abort", &resolve).is_ok();
        let _listener = is_listening.then(|| Listener(target, resolve));
        if !self.is_aborted() {
            drop(wait(Ok(aborted.into())).await);
        }
    }
}
