//! The tab's storage. It may be full or blocked, and everything then works in memory.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

use super::hook::{Hooks, Invocation, Place};
use super::{host, state};
use crate::js::{self, Outcome};
use crate::recipe::Recipe;

pub const HOOKS: &[Hooks] = &[
    Hooks(Place::Methods("Storage"), &["setItem"], set_item),
    Hooks(Place::Methods("Storage"), &["clear"], clear),
];

pub const RECIPE: &str = crate::recipe::link::PARAM;
pub const INVENTORY: &str = "maple-mock-inventory";
/// Set once the tab's mock has been changed or turned off, which older addresses know nothing of.
pub const CHANGED: &str = "maple-mock-changed";

/// The least time between two writes of the inventory.
const PAUSE_MS: u32 = 1000;

thread_local! {
    static UNSAVED: Cell<bool> = const { Cell::new(false) };
    static SCHEDULED: Cell<bool> = const { Cell::new(false) };
}

fn storage() -> JsValue {
    js::global("sessionStorage")
}

pub fn read(key: &str) -> Option<String> {
    js::call(&storage(), "getItem", &[&key.into()]).ok()?.as_string()
}

/// Writes or removes a value. One that does not fit leaves no older value in its place.
pub fn write(key: &str, value: Option<&str>) {
    if value.is_none_or(|value| js::call(&storage(), "setItem", &[&key.into(), &value.into()]).is_err()) {
        js::run(&storage(), "removeItem", &[&key.into()]);
    }
}

/// The inventory gives way to any other write that would not fit, the app's own or the recipe's.
fn set_item(call: &Invocation, _: &str) -> Outcome {
    call.pass().or_else(|error| {
        if call.receiver() != storage() || call.arg(0) == INVENTORY || read(INVENTORY).is_none() {
            return Err(error);
        }
        state::restore(false);
        write(INVENTORY, None);
        call.pass()
    })
}

/// An app clears its storage to sign someone out, so their bodies must not be written back. The
/// recipe is, as the page is left.
fn clear(call: &Invocation, _: &str) -> Outcome {
    if call.receiver() == storage() {
        host::keep("cleared", &JsValue::TRUE);
        state::change(|session| session.forget(None));
    }
    call.pass()
}

/// Writes the inventory when the page is next idle.
pub fn save_soon() {
    UNSAVED.set(true);
    if !SCHEDULED.replace(true) {
        host::when_idle(|| {
            save();
            host::later(PAUSE_MS, || {
                SCHEDULED.set(false);
                if UNSAVED.get() {
                    save_soon();
                }
            });
        });
    }
}

/// Writes the inventory now, if it has changed.
pub fn save() {
    state::catch_up();
    if state::is_restored() && UNSAVED.replace(false) {
        let size = |recipe: &Recipe| recipe.to_json().len();
        let stored = state::read(|session| session.store(session.recipe().map_or(0, size)));
        stored.iter().for_each(|stored| write(INVENTORY, Some(stored)));
    }
}
