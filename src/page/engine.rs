//! Which browser engine this is. The standards leave some of a failure to each, and pages have come
//! to rely on what theirs does.

use wasm_bindgen::prelude::*;

use maple_web::js;

#[wasm_bindgen]
extern "C" {
    type Navigator;
    /// Unlike the user agent, this is not replaced by a browser's device emulation.
    #[wasm_bindgen(static_method_of = Navigator, js_class = "navigator", getter, catch)]
    fn vendor() -> Result<Option<String>, JsValue>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Blink,
    WebKit,
    Gecko,
    Other,
}

pub fn engine() -> Engine {
    match Navigator::vendor().ok().flatten().as_deref() {
        Some("Google Inc.") => Engine::Blink,
        Some("Apple Computer, Inc.") => Engine::WebKit,
        Some("") => Engine::Gecko,
        _ => Engine::Other,
    }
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
