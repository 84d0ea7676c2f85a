//! What outlives a trap. It is held in JavaScript for as long as the installation lasts.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Function, JsString, Map, Promise, Set, WeakMap, WeakSet};
use wasm_bindgen::prelude::*;

use crate::dom::Observer;
use maple_web::options::Given;
use maple_web::record;

record! {
    /// `Kept` of pkg-template/page/runtime.ts, which makes the collections.
    pub type Kept {
        /// The first number of each group of hooks that is in place.
        groups: Set;
        /// Each loose hook's function, by its number.
        functions: Map;
        /// What `dispose` has to undo.
        patches: Array;
        /// The objects for which `Place::Marked` hooks run.
        marked: WeakSet;
        /// A function for each request that depends on the instance, which ends that request.
        pending: Set;
        /// The facts of each `Response` of our own making, and of its headers.
        responses: WeakMap;
        subscribers: Set;
        /// The promise of each shape that the handle was asked for, by its key.
        shapes: Map;

        disposed, set_disposed: bool;
        /// Absent until the installation is complete, and after it is undone.
        handle, set_handle: Option<js_sys::Object>;
        options, set_options: JsValue;
        /// The tab's recipe, as JSON.
        recipe, set_recipe: Option<JsString>;
        /// The id of a short link whose recipe has yet to come.
        short_link, set_short_link: Option<String>;
        /// The inventory as it was last saved.
        inventory, set_inventory: Option<JsString>;

        /// Whether this page has had mocked data.
        is_guarding, set_is_guarding: bool;
        /// Whether this page has had a click or a key.
        is_touched, set_is_touched: bool;
        /// Whether the app has cleared the tab's storage.
        is_cleared, set_is_cleared: bool;
        /// Whether the mock has been changed without a reload.
        is_in_place, set_is_in_place: bool;
        is_reloading, set_is_reloading: bool;
        is_unloading, set_is_unloading: bool;

        /// The value that this tab wants the cookie to have.
        cookie, set_cookie: Option<String>;
        /// The cookie that the page was requested with, blank for none. Absent if that does not matter.
        arrived_with, set_arrived_with: Option<String>;
        /// The cookie for whose sake the page reloaded itself.
        reloaded_for, set_reloaded_for: Option<String>;
        /// The promise of the identity rules, and the address that they come from.
        rules, set_rules: Option<Promise>;
        rules_from, set_rules_from: Option<String>;
        markup_observer, set_markup_observer: Option<Observer>;
        request_observer, set_request_observer: Option<Observer>;

        /// A `Stage` of overlay.rs.
        overlay_stage, set_overlay_stage: u8;
        overlay, set_overlay: JsValue;
        /// Whether the box is to open once the overlay has loaded.
        wants_box, set_wants_box: bool;
        /// What is shown while the overlay cannot be.
        alert, set_alert: JsValue;
    }
}

thread_local! {
    static KEPT: RefCell<Rc<Kept>> = RefCell::new(Rc::new(JsValue::UNDEFINED.unchecked_into()));
}

pub fn adopt(kept: Kept) {
    KEPT.set(Rc::new(kept));
}

pub fn kept() -> Rc<Kept> {
    KEPT.with_borrow(Rc::clone)
}

/// The options in force, as the host gave them.
pub fn given() -> Given {
    Given(kept().options())
}

record! {
    /// The options that the page reads where it uses them. They are a checked copy of the host's.
    pub type PageOptions {
        route: Option<String>;
        shape: Option<Function>;
        identity: Option<js_sys::Object>;
        flags: Option<Array>;
    }
}

pub fn page_options() -> PageOptions {
    Some(kept().options())
        .filter(JsValue::is_object)
        .map_or_else(maple_web::js::blank, JsCast::unchecked_into)
}

/// Whether the tab has a recipe, or is waiting for one.
pub fn has_mock() -> bool {
    kept().recipe().is_some() || kept().short_link().is_some()
}

/// Notes a function that ends a request which the page is waiting on, for the next instance to
/// call if this one traps.
pub fn track_pending(end: &Function) {
    kept().pending().add(end);
}

/// Notes that the request no longer depends on this instance.
pub fn untrack_pending(end: &Function) {
    kept().pending().delete(end);
}
