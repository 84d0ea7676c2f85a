//! The browser's storage. It may be full or blocked, and everything then works in memory.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

use super::hook::{Hooks, Invocation, Place};
use super::{body, host, lifecycle, memory, state};
use maple_core::recipe::Recipe;
use maple_core::resolve::memory::{Area, IDS, KEYS};
use maple_web::js::{self, Outcome};

pub const HOOKS: &[Hooks] = &[
    Hooks(Place::Methods("Storage"), &["setItem"], set_item),
    Hooks(Place::Methods("Storage"), &["clear"], clear),
];

pub const RECIPE: &str = maple_core::recipe::link::PARAM;
const INVENTORY: &str = "maple-mock-inventory";
/// Set once the tab's mock has been changed or turned off, which older addresses know nothing of.
pub const CHANGED: &str = "maple-mock-changed";
const PROBE: &str = "maple-mock-probe";

/// The least time between two writes of the inventory.
const PAUSE_MS: u32 = 1000;
/// A larger inventory is in storage only between two pages. No hook sees `sessionStorage.draft = …`, so the
/// room for that has to be there already.
const MAX_WHILE_OPEN: usize = 32_000;

thread_local! {
    static UNSAVED: Cell<bool> = const { Cell::new(false) };
    static SCHEDULED: Cell<bool> = const { Cell::new(false) };
}

pub fn of(area: Area) -> JsValue {
    js::global(if area == Area::Tab { "sessionStorage" } else { "localStorage" })
}

pub fn read_from(area: Area, key: &str) -> JsValue {
    js::call(&of(area), "getItem", &[&key.into()]).unwrap_or_default()
}

/// Writes a string, or removes the key for anything else, and says whether that worked. A value that does not
/// fit leaves no older one in its place.
pub fn write_to(area: Area, key: &str, value: &JsValue) -> bool {
    let is_written = value.is_string() && js::call(&of(area), "setItem", &[&key.into(), value]).is_ok();
    is_written || (js::call(&of(area), "removeItem", &[&key.into()]).is_ok() && !value.is_string())
}

pub fn read(key: &str) -> Option<String> {
    read_from(Area::Tab, key).as_string()
}

pub fn write(key: &str, value: Option<&str>) -> bool {
    write_to(Area::Tab, key, &value.into())
}

/// Whether the tab has storage, and no room in it.
pub fn is_full() -> bool {
    let fits = write(PROBE, Some(&" ".repeat(200)));
    write(PROBE, None) && !fits
}

/// What we keep in bulk gives way to any other write that would not fit.
fn set_item(call: &Invocation, _: &str) -> Outcome {
    call.pass().or_else(|error| {
        let (area, bulk) = if call.receiver() == of(Area::Tab) {
            (Area::Tab, &[INVENTORY, IDS][..])
        } else {
            (Area::Site, &[IDS][..])
        };
        if bulk.iter().any(|key| call.arg(0) == *key)
            || !bulk.iter().any(|key| read_from(area, key).is_string())
        {
            return Err(error);
        }
        bulk.iter().for_each(|key| _ = write_to(area, key, &JsValue::NULL));
        call.pass()
    })
}

/// An app clears its storage to sign someone out, so their bodies must not be written back. The guard is,
/// and so is the recipe as the page is left.
fn clear(call: &Invocation, _: &str) -> Outcome {
    let area = if call.receiver() == of(Area::Tab) { Area::Tab } else { Area::Site };
    let guard = KEYS.map(|key| (key, read_from(area, key)));
    if area == Area::Tab {
        host::keep("cleared", &JsValue::TRUE);
        host::keep("inventory", &JsValue::UNDEFINED);
        state::change(|session| session.forget(None));
    }
    call.pass().inspect(|_| guard.iter().for_each(|(key, value)| _ = write_to(area, key, value)))
}

/// Takes the inventory that the tab's last page left.
pub fn take_inventory() {
    host::keep("inventory", &read_from(Area::Tab, INVENTORY));
    if body::size(&host::kept("inventory")) > MAX_WHILE_OPEN {
        write(INVENTORY, None);
    }
}

/// The inventory as it was last saved.
pub fn inventory() -> Option<String> {
    host::kept("inventory").as_string()
}

/// Saves the inventory when the page is next idle.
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

/// Saves the inventory now.
pub fn save() {
    state::catch_up();
    let has_changed = state::is_restored() && UNSAVED.replace(false);
    if has_changed {
        let (size, ids) = (|recipe: &Recipe| recipe.to_json().len(), memory::ids_size());
        let stored = state::read(|session| session.store(session.recipe().map_or(0, size) + ids));
        stored.into_iter().for_each(|stored| host::keep("inventory", &stored.into()));
    }
    if has_changed || lifecycle::is_unloading() {
        let inventory = host::kept("inventory");
        let may_stay = lifecycle::is_unloading() || body::size(&inventory) <= MAX_WHILE_OPEN;
        write_to(Area::Tab, INVENTORY, &if may_stay { inventory } else { JsValue::NULL });
    }
}
