//! The parts of the browser that several modules use.

use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;

use maple_web::js::Outcome;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type EventTarget;
    #[wasm_bindgen(method, catch, js_name = addEventListener)]
    pub fn listen(this: &EventTarget, event: &str, listener: &Function, capture: bool) -> Outcome<()>;
    #[wasm_bindgen(method, catch, js_name = removeEventListener)]
    pub fn unlisten(this: &EventTarget, event: &str, listener: &Function, capture: bool) -> Outcome<()>;

    /// A page may dispatch a plain `Event` under any name, so no member of a subclass is sure to be there.
    pub type Event;
    #[wasm_bindgen(method, getter, js_name = type)]
    pub fn kind(this: &Event) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn target(this: &Event) -> EventTarget;
    #[wasm_bindgen(method, getter)]
    pub fn key(this: &Event) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = ctrlKey)]
    pub fn has_control(this: &Event) -> bool;
    #[wasm_bindgen(method, getter, js_name = metaKey)]
    pub fn has_meta(this: &Event) -> bool;
    #[wasm_bindgen(method, js_name = composedPath)]
    pub fn path(this: &Event) -> Array;
    #[wasm_bindgen(method, catch, js_name = preventDefault)]
    pub fn prevent_default(this: &Event) -> Outcome<()>;
    #[wasm_bindgen(method, getter, js_name = defaultPrevented)]
    pub fn is_prevented(this: &Event) -> bool;

    pub type Element;
    #[wasm_bindgen(method, getter, js_name = localName)]
    pub fn tag(this: &Element) -> JsValue;
    #[wasm_bindgen(method, catch, js_name = getAttribute)]
    pub fn attribute(this: &Element, name: &str) -> Outcome<Option<String>>;

    #[wasm_bindgen(extends = EventTarget)]
    #[derive(Clone)]
    pub type AbortSignal;
    #[wasm_bindgen(method, getter)]
    pub fn aborted(this: &AbortSignal) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn reason(this: &AbortSignal) -> JsValue;

    /// A library beneath us may answer with a look-alike.
    #[derive(Clone)]
    pub type Response;
    #[wasm_bindgen(constructor, catch)]
    pub fn new(body: &JsValue, init: &JsValue) -> Outcome<Response>;
    #[wasm_bindgen(method, getter)]
    pub fn status(this: &Response) -> u16;
    #[wasm_bindgen(method, getter)]
    pub fn headers(this: &Response) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = bodyUsed)]
    pub fn is_used(this: &Response) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn body(this: &Response) -> Option<Stream>;
    #[wasm_bindgen(method, getter, catch, js_name = status)]
    fn status_of_any(this: &Response) -> Outcome<u16>;
    #[wasm_bindgen(method, catch, js_name = arrayBuffer)]
    pub fn buffer(this: &Response) -> Outcome<Promise>;
    #[wasm_bindgen(method, catch, js_name = clone)]
    pub fn copy(this: &Response) -> Outcome<Response>;

    pub type Stream;
    #[wasm_bindgen(method, getter)]
    pub fn locked(this: &Stream) -> bool;
    #[wasm_bindgen(method, catch)]
    pub fn cancel(this: &Stream, reason: &JsValue) -> Outcome<Promise>;
    #[wasm_bindgen(method, catch, js_name = getReader)]
    pub fn reader(this: &Stream) -> Outcome<Reader>;

    #[derive(Clone)]
    pub type Reader;
    #[wasm_bindgen(method, catch)]
    pub fn read(this: &Reader) -> Outcome<Promise>;
    #[wasm_bindgen(method, catch)]
    pub fn cancel(this: &Reader) -> Outcome<Promise>;

    /// What a stream's reader gives.
    pub type Piece;
    #[wasm_bindgen(method, getter)]
    pub fn done(this: &Piece) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn value(this: &Piece) -> JsValue;

    /// A `MutationObserver` or a `PerformanceObserver`.
    pub type Observer;
    #[wasm_bindgen(method)]
    pub fn disconnect(this: &Observer);

    pub type Location;
    #[wasm_bindgen(static_method_of = Location, js_class = "location", getter)]
    pub fn href() -> JsValue;
    #[wasm_bindgen(static_method_of = Location, js_class = "location", getter)]
    pub fn origin() -> String;

    pub type Document;
    #[wasm_bindgen(static_method_of = Document, js_class = "document", getter, catch)]
    fn cookie() -> Outcome<String>;
    #[wasm_bindgen(static_method_of = Document, js_class = "document", setter, catch)]
    pub fn set_cookie(line: &str) -> Outcome<()>;

    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;

    #[wasm_bindgen(thread_local_v2, js_name = globalThis)]
    static WINDOW: EventTarget;
}

/// The global object, as the type that has the members wanted.
pub fn window<T: JsCast>() -> T {
    WINDOW.with(EventTarget::clone).unchecked_into()
}

/// The page's address.
pub fn address() -> String {
    Location::href().as_string().unwrap_or_default()
}

/// The page's cookies. A sandboxed frame has none.
pub fn cookies() -> String {
    Document::cookie().unwrap_or_default()
}

impl Response {
    /// What `fetch` resolved with, if its members can be read. Those of a bare `Proxy` of a response cannot.
    pub fn of(value: &JsValue) -> Option<&Self> {
        Some(value.unchecked_ref::<Self>()).filter(|response| response.status_of_any().is_ok())
    }

    /// Whether its stream has a reader.
    pub fn is_locked(&self) -> bool {
        self.body().is_some_and(|stream| stream.locked())
    }
}
