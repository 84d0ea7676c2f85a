//! Notices where the reviewer seems about to go. Some routers fetch a page's data when its link is clicked or
//! pointed at, and change the address only afterwards.

use std::cell::{Cell, RefCell};

use wasm_bindgen::prelude::*;

use crate::dom::{self, Element, Event};
use maple_core::http::{self, Request, Url};
use maple_core::resolve::Heading;
use maple_core::words::mentions;

/// How long after a click, and after a link is pointed at, a new call may be another page's.
const CLICK_MS: f64 = 5000.0;
const POINT_MS: f64 = 1500.0;
/// A page that has made a request this lately is still loading its own data, wherever the pointer is.
const QUIET_MS: f64 = 1000.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, getter)]
    fn href(this: &Element) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = shiftKey)]
    fn has_shift(this: &Event) -> bool;
}

thread_local! {
    /// The heading, and when it lapses.
    static HEADING: RefCell<(Heading, f64)> = const { RefCell::new((Heading::Nowhere, 0.0)) };
    /// Whether what is being sent is for the link's page.
    static IS_FOR_LINK: Cell<bool> = const { Cell::new(false) };
    /// When the page last made a request of its own.
    static LAST_REQUEST: Cell<Option<f64>> = const { Cell::new(None) };
}

pub fn current() -> Heading {
    HEADING
        .with_borrow(|(heading, until)| if dom::now() < *until { heading.clone() } else { Heading::Nowhere })
}

/// The heading of a request that is being made.
pub fn of_request() -> Heading {
    let heading = current();
    if heading.link().is_none() {
        LAST_REQUEST.set(Some(dom::now()));
    }
    heading
}

/// Notes what is about to be sent. A write is always the present page's. While a link is only pointed at, so is
/// a read whose address does not name that link's path, as a router's preload does.
pub fn sending(request: &Request) {
    let is_for_link = match current() {
        Heading::Pointed(url) => Url::new(&url).path.len() > 1 && mentions(&request.url, Url::new(&url).path),
        _ => true,
    };
    IS_FOR_LINK.set(is_for_link && http::is_safe(&request.method));
}

/// The address of the page that the server is being asked about.
pub fn page() -> String {
    current().link().filter(|_| IS_FOR_LINK.get()).map_or_else(dom::address, String::from)
}

/// The address of the link that an event is on, if that leads within this site and this tab.
fn link(event: &Event) -> Option<String> {
    let anchor = event.path().iter().map(JsCast::unchecked_into::<Element>).find(|node| node.tag() == "a")?;
    let attribute = |name| anchor.attribute(name).ok().flatten();
    let opens_elsewhere = event.has_control()
        || event.has_meta()
        || event.has_shift()
        || attribute("download").is_some()
        || attribute("target").is_some_and(|target| !matches!(target.as_str(), "" | "_self"));
    anchor
        .href()
        .as_string()
        .filter(|url| !opens_elsewhere && Url::new(url).origin == dom::Location::origin())
}

pub fn clicked(event: &Event) {
    HEADING.set((link(event).map_or(Heading::Unknown, Heading::Clicked), dom::now() + CLICK_MS));
    IS_FOR_LINK.set(true);
}

pub fn pointed(event: &Event) {
    if matches!(current(), Heading::Nowhere | Heading::Pointed(_)) {
        let is_quiet = LAST_REQUEST.get().is_none_or(|last| dom::now() - last > QUIET_MS);
        let heading = link(event).filter(|_| is_quiet).map_or(Heading::Nowhere, Heading::Pointed);
        HEADING.set((heading, dom::now() + POINT_MS));
        IS_FOR_LINK.set(false);
    }
}

/// Ends the heading, and says whether there was one.
pub fn arrive() -> bool {
    let had_one = current() != Heading::Nowhere;
    HEADING.take();
    had_one
}
