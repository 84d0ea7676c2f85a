//! The page's side of what the guard keeps beyond one page: the browser's storage, the first click or key,
//! and news from other tabs.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

use super::hook::{self, Hooks, Invocation, Place};
use super::{exchange, host, state, storage};
use maple_core::resolve::memory::{self, Area, GuardState, Memory, Storage};
use maple_core::words::listed;
use maple_web::js::{self, Outcome};

pub const HOOKS: &[Hooks] = &[
    Hooks(Place::Events, &["pointerdown", "click", "keydown", "input", "drop", "submit"], touched),
    Hooks(Place::Events, &["storage"], changed_elsewhere),
];

/// The other ways in which a page can leave data for a later page or another tab. They are put in place only
/// once it has mocked data.
pub const STORE_HOOKS: &[Hooks] = &[
    Hooks(Place::Methods("IDBObjectStore"), &["put", "add", "delete", "clear"], stored),
    Hooks(Place::Methods("IDBCursor"), &["update", "delete"], stored),
    Hooks(Place::Methods("Cache"), &["put"], stored),
    Hooks(Place::Methods("FileSystemFileHandle"), &["createWritable"], stored),
    Hooks(Place::Methods("BroadcastChannel"), &["postMessage"], stored),
];

/// How often a tab in use tells the others that its mock is still on.
const HEARTBEAT_MS: f64 = 60_000.0;

const MEMORY: Memory<Browser> = Memory(Browser);

thread_local! {
    /// The session's counts of changes when its guard and its made-up ids were last stored.
    static SAVED_GUARD: Cell<u32> = const { Cell::new(0) };
    static SAVED_IDS: Cell<u32> = const { Cell::new(0) };
    /// When it last told the other tabs that its mock is on.
    static HEARTBEAT: Cell<f64> = const { Cell::new(0.0) };
}

struct Browser;

impl Storage for Browser {
    fn read(&self, area: Area, key: &str) -> Option<String> {
        storage::read_from(area, key).as_string()
    }

    fn write(&self, area: Area, key: &str, value: Option<&str>) -> bool {
        storage::write_to(area, key, &value.into())
    }

    fn entries(&self, area: Area) -> Vec<(String, String)> {
        let entries = js::call(&js::global("Object"), "entries", &[&storage::of(area)]).unwrap_or_default();
        serde_wasm_bindgen::from_value(entries).unwrap_or_default()
    }

    fn cookies(&self) -> String {
        js::text(&js::global("document"), "cookie").unwrap_or_default()
    }

    fn now(&self) -> f64 {
        js_sys::Date::now()
    }
}

/// Gives a new session what earlier pages and other tabs have left.
pub fn load() {
    let recipe = state::read(|session| session.recipe().map(|recipe| recipe.changes_bodies())).flatten();
    let loaded = MEMORY.open(recipe.is_some() || host::is("shortLink"));
    // Where storage is full, an earlier page had no way to say that it had mocked data.
    let may_have_had = host::is("guarding") || (recipe == Some(true) && storage::is_full());
    let is_untouched = !host::is("touched");
    state::read(|session| {
        session.set_untouched(is_untouched);
        session.load(loaded);
        if may_have_had {
            session.start_guarding();
        }
    });
}

fn guard_state() -> Option<GuardState> {
    state::read(|session| session.guard_state())
}

/// Saves whatever has changed. The guard is saved before the page can be given the data that armed it.
pub fn save_changes() {
    let Some([guard, ids]) = state::read(|session| session.changes()) else { return };
    if SAVED_GUARD.replace(guard) != guard {
        save_guard();
    }
    if SAVED_IDS.get() != ids {
        host::later(0, save_new_ids);
    }
}

fn save_guard() {
    guard_state().iter().for_each(|page| MEMORY.save(page));
    if state::read(|session| session.has_mocked_data()) == Some(true) {
        host::keep("guarding", &JsValue::TRUE);
        hook::install("stores");
    }
}

fn save_new_ids() {
    if state::read(|session| session.changes()).is_some_and(|[_, ids]| SAVED_IDS.replace(ids) != ids) {
        save_ids();
    }
}

/// Adds this tab's made-up ids to those of the others.
fn save_ids() {
    refresh(memory::IDS);
    state::read(|session| session.made_up_ids()).flatten().iter().for_each(|ids| MEMORY.save_ids(ids));
}

/// Takes up what other tabs have stored, after a change under `key`.
fn refresh(key: &str) {
    if let Some(loaded) = guard_state().map(|page| MEMORY.refresh(key, &page)) {
        state::change(|session| session.load(loaded));
    }
}

/// Says again that this tab's mock is on, if it is.
fn publish() {
    if host::is("guarding") && host::is("recipe") && !super::lifecycle::is_unloading() {
        save_guard();
        save_ids();
    }
}

/// How many characters of storage the made-up ids take.
pub fn ids_size() -> usize {
    MEMORY.ids_size()
}

pub fn save_reads() {
    state::read(|session| session.reviewer_reads().to_vec()).iter().for_each(|keys| MEMORY.save_reads(keys));
}

/// Takes Turn off. While the page still has its recipe, that is left to the next page.
pub fn turn_off() {
    guard_state().filter(|_| !host::is("recipe")).iter().for_each(|page| MEMORY.turn_off(page));
}

pub fn leave() {
    save_new_ids();
    guard_state().iter().for_each(|page| MEMORY.leave(page));
}

fn touched(call: &Invocation, _: &str) -> Outcome {
    let event = call.arg(0);
    // An answer to our own question says nothing about what the page does by itself, nor does a lone Shift.
    let is_the_pages = || {
        js::get(&js::get(&event, "target"), "localName") != "maple-mock"
            && !js::text(&event, "key").is_some_and(|key| listed("Shift Control Alt Meta F8", &key))
    };
    if !host::is("touched") && is_the_pages() {
        host::keep("touched", &JsValue::TRUE);
        state::change(|session| session.set_untouched(false));
    }
    if !state::is_idle() && Browser.now() - HEARTBEAT.get() > HEARTBEAT_MS {
        HEARTBEAT.set(Browser.now());
        publish();
        refresh(memory::IDS);
    }
    Ok(JsValue::UNDEFINED)
}

fn changed_elsewhere(call: &Invocation, _: &str) -> Outcome {
    refresh(&js::text(&call.arg(0), "key").unwrap_or_default());
    if !MEMORY.is_published() {
        publish();
    }
    exchange::wake();
    Ok(JsValue::UNDEFINED)
}

fn stored(call: &Invocation, _: &str) -> Outcome {
    // The box keeps a comment's screenshot in a database of its own.
    let database = ["transaction", "db"].into_iter().fold(call.receiver(), |at, name| js::get(&at, name));
    if !js::text(&database, "name").is_some_and(|name| memory::is_ours(&name)) {
        MEMORY.note_stored();
    }
    call.pass()
}
