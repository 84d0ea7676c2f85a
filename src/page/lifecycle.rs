//! Leaving the page and coming back to it, and undoing the installation.

use js_sys::{Array, Function, Object, Reflect, Symbol};
use wasm_bindgen::prelude::*;

use crate::dom::Event;
use crate::hook::{self, Hook, Invocation, Place};
use crate::host::{Host, host};
use crate::kept::kept;
use crate::{
    address, bypass, cookie, dom, exchange, guard, inventory, layers, overlay, session, shortcut, storage,
    switch,
};
use maple_core::recipe::{Recipe, link};
use maple_core::resolve;
use maple_core::status::HANDLE_KEY;
use maple_web::js::Outcome;

pub static HOOKS: [Hook; 4] = [
    Hook::new(Place::Events, &["pagehide"], page_hide),
    Hook::new(Place::Events, &["pageshow"], page_show),
    Hook::new(Place::Events, &["popstate"], pop_state),
    Hook::new(Place::Events, &["beforeunload"], before_unload),
];

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, getter)]
    fn persisted(this: &Event) -> bool;
    /// Makes an event's `preventDefault` and `returnValue` do nothing.
    #[wasm_bindgen(method)]
    fn disarm(this: &Host, event: &Event);

    type Window;
    #[wasm_bindgen(method, getter)]
    fn onbeforeunload(this: &Window) -> Option<Function>;
    #[wasm_bindgen(method, setter)]
    fn set_onbeforeunload(this: &Window, handler: &JsValue);

    #[wasm_bindgen(catch, js_namespace = performance, js_name = getEntriesByType)]
    fn timings(kind: &str) -> Outcome<Array>;
    type Timing;
    #[wasm_bindgen(method, getter = type)]
    fn kind(this: &Timing) -> JsValue;
}

/// Undoes the installation. Held calls go on, and writes that were waiting for an answer fail.
pub fn dispose() {
    session::change(|session| {
        session.release(None);
        session.cannot_ask(Some("Maple Mock was removed before you answered"));
    });
    exchange::wake();
    inventory::save();
    shortcut::stop();
    overlay::unmount();
    bypass::stop();
    layers::dispose();
    drop(Reflect::delete_property(&dom::window::<Object>(), &Symbol::for_(HANDLE_KEY)));
    hook::uninstall();
    kept().set_handle(None);
}

/// Whether Back or Forward led here, after the tab's mock had changed.
pub fn is_revisit() -> bool {
    let is_back = |timing: JsValue| timing.unchecked_ref::<Timing>().kind() == "back_forward";
    storage::read(storage::CHANGED).is_some()
        && timings("navigation").is_ok_and(|all| all.iter().any(is_back))
}

/// The reviewer has just asked for this reload, and need not be asked again. The page's handlers
/// still run, since they may save a draft, but each of their three ways to prompt does nothing.
fn before_unload(call: &Invocation, _: &str) -> Outcome {
    cookie::assert();
    if kept().is_reloading() {
        let (event, window) = (call.event(), dom::window::<Window>());
        host().disarm(&event);
        let handler = window.onbeforeunload();
        window.set_onbeforeunload(&JsValue::NULL);
        handler.iter().for_each(|handler| drop(handler.call1(&window, &event)));
    }
    Ok(JsValue::UNDEFINED)
}

fn page_hide(_: &Invocation, _: &str) -> Outcome {
    switch::set_unloading(true);
    exchange::hurry();
    inventory::save();
    guard::leave();
    if kept().is_cleared() && !kept().is_reloading() {
        storage::write(storage::RECIPE, kept().recipe().map(String::from).as_deref());
    }
    Ok(JsValue::UNDEFINED)
}

/// A page back from the back/forward cache knows nothing of what the tab did meanwhile.
fn page_show(call: &Invocation, _: &str) -> Outcome {
    switch::set_unloading(false);
    // Back may show a page from the HTTP cache, as the server rendered it under an earlier mock.
    layers::hear_servers();
    if call.event().persisted() {
        inventory::take();
        session::restore(true);
        guard::load();
        cookie::be_wary();
        let stored = storage::read(storage::RECIPE);
        if storage::read(storage::CHANGED).is_some() && stored != kept().recipe().map(String::from) {
            switch::reload_into(stored.and_then(|json| Recipe::parse(&json).ok()));
        }
    }
    Ok(JsValue::UNDEFINED)
}

/// An earlier entry of this page may still name a mock, which the next reload would revive.
fn pop_state(_: &Invocation, _: &str) -> Outcome {
    let shown = dom::address();
    if storage::read(storage::CHANGED).is_some() && link::read(&shown).is_some() {
        session::read(|session| resolve::address(&shown, session.recipe()))
            .iter()
            .for_each(|now| address::show(now));
    }
    overlay::notify();
    Ok(JsValue::UNDEFINED)
}
