//! Which browser engine this is. The standards leave some of a failure to each, and pages have come
//! to rely on what theirs does.

use maple_web::js;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Blink,
    WebKit,
    Gecko,
    Other,
}

pub fn engine() -> Engine {
    // Not the user agent, which a browser's device emulation replaces.
    match js::text(&js::global("navigator"), "vendor").as_deref() {
        Some("Google Inc.") => Engine::Blink,
        Some("Apple Computer, Inc.") => Engine::WebKit,
        Some("") => Engine::Gecko,
        _ => Engine::Other,
    }
}
