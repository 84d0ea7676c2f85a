//! The page's side of what the guard keeps beyond one page: the browser's storage, the first click or key,
//! and news from other tabs.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

use super::hook::{self, Hooks, Invocation, Place};
use super::{exchange, host, state, storage};
use crate::js::{self, Outcome};
use crate::resolve::memory::{self, Area, Memory, Storage};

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
    static KEPT_GUARD: Cell<u32> = const { Cell::new(0) };
    static KEPT_IDS: Cell<u32> = const { Cell::new(0) };
    static KEPT_AT: Cell<f64> = const { Cell::new(0.0) };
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
        let mut entries: Vec<(String, String)> = serde_wasm_bindgen::from_value(entries).unwrap_or_default();
        if area == Area::Tab {
            let cookies = js::text(&js::global("document"), "cookie").unwrap_or_default();
            entries.extend(
                cookies
                    .split("; ")
                    .filter(|pair| !pair.is_empty())
                    .map(|pair| (pair.to_owned(), String::new())),
            );
        }
        entries
    }

    fn now(&self) -> f64 {
        js_sys::Date::now()
    }
}

/// Gives a new session what earlier pages and other tabs have left.
pub fn recall() {
    let recipe = state::read(|session| session.recipe().map(|recipe| recipe.changes_bodies())).flatten();
    let recalled = MEMORY.open(recipe.is_some() || host::is("shortLink"));
    // Where storage is full, an earlier page had no way to say that it had mocked data.
    let may_have_had = host::is("guarding") || (recipe == Some(true) && storage::is_full());
    let is_untouched = !host::is("touched");
    state::read(|session| {
        session.set_untouched(is_untouched);
        session.recall(recalled);
        if may_have_had {
            session.start_guarding();
        }
    });
}

/// Stores whatever has changed. The guard is stored before the page can be given the data that armed it.
pub fn follow() {
    let Some([guard, ids]) = state::read(|session| session.changes()) else { return };
    if KEPT_GUARD.replace(guard) != guard {
        keep_guard();
    }
    if KEPT_IDS.get() != ids {
        host::later(0, keep_ids);
    }
}

fn keep_guard() {
    let Some((remembered, is_mocked)) =
        state::read(|session| (session.remembered(), session.has_mocked_data()))
    else {
        return;
    };
    KEPT_AT.set(Browser.now());
    MEMORY.keep(&remembered);
    if is_mocked {
        host::keep("guarding", &JsValue::TRUE);
        hook::install("stores");
    }
}

fn keep_ids() {
    let Some([_, ids]) = state::read(|session| session.changes()) else { return };
    if KEPT_IDS.replace(ids) != ids {
        publish_ids();
    }
}

/// Adds this tab's made-up ids to those of the others.
fn publish_ids() {
    let others = MEMORY.refresh(memory::IDS);
    let ids = state::read(|session| {
        session.recall(others);
        session.made_up_ids()
    });
    ids.flatten().iter().for_each(|ids| MEMORY.keep_ids(ids));
}

/// Stores it all again, after the app has cleared its storage or another tab has turned its mock off.
pub fn keep_again() {
    if state::read(|session| session.has_mocked_data()) == Some(true) {
        keep_guard();
        publish_ids();
    }
}

/// How many characters of storage the made-up ids take.
pub fn ids_size() -> usize {
    MEMORY.ids_size()
}

pub fn keep_reads() {
    state::read(|session| session.reviewer_reads().to_vec()).iter().for_each(|keys| MEMORY.keep_reads(keys));
}

/// Has the next load of this tab tell the others that the mock is off.
pub fn turn_off() {
    MEMORY.end_with_this_page();
}

pub fn leave() {
    keep_ids();
    state::read(|session| session.remembered()).iter().for_each(|remembered| MEMORY.leave(remembered));
}

fn touched(call: &Invocation, _: &str) -> Outcome {
    // An answer to our own question says nothing about what the page does by itself.
    if !host::is("touched") && js::get(&js::get(&call.arg(0), "target"), "localName") != "maple-mock" {
        host::keep("touched", &JsValue::TRUE);
        state::change(|session| session.set_untouched(false));
    }
    if host::is("guarding") && Browser.now() - KEPT_AT.get() > HEARTBEAT_MS {
        keep_again();
    }
    Ok(JsValue::UNDEFINED)
}

fn changed_elsewhere(call: &Invocation, _: &str) -> Outcome {
    let key = js::text(&call.arg(0), "key").unwrap_or_default();
    let recalled = MEMORY.refresh(&key);
    state::change(|session| session.recall(recalled));
    if !MEMORY.is_published() && host::is("recipe") && !super::lifecycle::is_unloading() {
        keep_again();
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
