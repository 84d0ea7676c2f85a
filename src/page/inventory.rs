//! Carries the inventory from one page of the tab to the next.

use std::cell::Cell;

use js_sys::JsString;

use crate::kept::kept;
use crate::storage::{self, INVENTORY};
use crate::{guard, host, session};
use maple_core::recipe::Recipe;
use maple_core::resolve::memory::Area;

/// The least time between two writes.
const PAUSE_MS: u32 = 1000;
/// A larger inventory is in storage only between two pages. No hook sees `sessionStorage.draft = …`, so the
/// room for that has to be there already.
const MAX_WHILE_OPEN: u32 = 32_000;

thread_local! {
    static UNSAVED: Cell<bool> = const { Cell::new(false) };
    static SCHEDULED: Cell<bool> = const { Cell::new(false) };
}

/// Takes the inventory that the tab's last page left.
pub fn take() {
    let stored = storage::read_from(Area::Tab, INVENTORY);
    if stored.as_ref().is_some_and(|stored| stored.length() > MAX_WHILE_OPEN) {
        storage::write(INVENTORY, None);
    }
    kept().set_inventory(stored);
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
    session::catch_up();
    let (has_changed, is_unloading) =
        (session::is_restored() && UNSAVED.replace(false), kept().is_unloading());
    if has_changed {
        let (size, ids) = (|recipe: &Recipe| recipe.to_json().len(), guard::ids_size());
        if let Some(stored) = session::read(|session| session.store(session.recipe().map_or(0, size) + ids)) {
            kept().set_inventory(Some(stored.into()));
        }
    }
    if has_changed || is_unloading {
        let may_stay = |stored: &JsString| is_unloading || stored.length() <= MAX_WHILE_OPEN;
        storage::write_to(Area::Tab, INVENTORY, kept().inventory().filter(may_stay).as_ref());
    }
}
