//! Notices where the reviewer seems about to go. Some routers fetch a page's data when its link is clicked or
//! pointed at, and change the address only afterwards.

use std::cell::{Cell, RefCell};

use wasm_bindgen::prelude::*;

use crate::dom::{self, Element};
use maple_core::http::Url;
use maple_core::resolve::Heading;

/// How long after a click, and after a link is pointed at, a new call may be another page's.
const CLICK_MS: f64 = 5000.0;
const POINT_MS: f64 = 1500.0;
/// A page that has made a request this lately is still loading its own data, wherever the pointer is.
const QUIET_MS: f64 = 1000.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, getter)]
    fn href(this: &Element) -> JsValue;
}

thread_local! {
    /// The heading, when it lapses, and whether a click gave it.
    static HEADING: RefCell<(Heading, f64, bool)> = const { RefCell::new((Heading::Nowhere, 0.0, false)) };
    /// When the page last made a request of its own.
    static LAST_REQUEST: Cell<Option<f64>> = const { Cell::new(None) };
}

pub fn current() -> Heading {
    HEADING.with_borrow(
        |(heading, until, _)| if dom::now() < *until { heading.clone() } else { Heading::Nowhere },
    )
}

/// The heading of a request that is being made.
pub fn of_request() -> Heading {
    let heading = current();
    if !matches!(heading, Heading::Link(_)) {
        LAST_REQUEST.set(Some(dom::now()));
    }
    heading
}

/// The address of the page that is shown, or about to be.
pub fn page() -> String {
    if let Heading::Link(url) = current() { url } else { dom::address() }
}

/// The address within this site of the link that an event is on.
fn link(event: &dom::Event) -> Option<String> {
    let anchor = event.path().iter().map(JsCast::unchecked_into::<Element>).find(|node| node.tag() == "a")?;
    anchor.href().as_string().filter(|url| Url::new(url).origin == dom::Location::origin())
}

pub fn clicked(event: &dom::Event) {
    HEADING.set((link(event).map_or(Heading::Unknown, Heading::Link), dom::now() + CLICK_MS, true));
}

pub fn pointed(event: &dom::Event) {
    let (now, was_clicked) = (dom::now(), HEADING.with_borrow(|(.., was_clicked)| *was_clicked));
    let is_quiet = LAST_REQUEST.get().is_none_or(|last| now - last > QUIET_MS);
    if !was_clicked || current() == Heading::Nowhere {
        HEADING.set((
            link(event).filter(|_| is_quiet).map_or(Heading::Nowhere, Heading::Link),
            now + POINT_MS,
            false,
        ));
    }
}

/// Ends the heading, and says whether there was one.
pub fn arrive() -> bool {
    let had_one = current() != Heading::Nowhere;
    HEADING.take();
    had_one
}
