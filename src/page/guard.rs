//! The page's side of what the guard keeps beyond one page: the browser's storage, the first click or key,
//! and news from other tabs.

use std::cell::Cell;

use js_sys::JsString;
use wasm_bindgen::prelude::*;

use crate::dom::{self, Element};
use crate::hook::{self, Hook, Invocation, Place};
use crate::kept::kept;
use crate::{exchange, host, session, storage};
use maple_core::resolve::memory::{self, Area, GuardState, Memory, Storage};
use maple_core::words::listed;
use maple_web::js::Outcome;

pub static HOOKS: [Hook; 2] = [
    Hook::new(Place::Events, &["pointerdown", "click", "keydown", "input", "drop", "submit"], touched),
    Hook::new(Place::Events, &["storage"], changed_elsewhere),
];

/// The other ways in which a page can leave data for a later page or another tab. They are put in place only
/// once it has mocked data.
pub static STORE_HOOKS: [Hook; 5] = [
    Hook::new(Place::Methods("IDBObjectStore"), &["put", "add", "delete", "clear"], stored),
    Hook::new(Place::Methods("IDBCursor"), &["update", "delete"], stored),
    Hook::new(Place::Methods("Cache"), &["put"], stored),
    Hook::new(Place::Methods("FileSystemFileHandle"), &["createWritable"], stored),
    Hook::new(Place::Methods("BroadcastChannel"), &["postMessage"], stored),
];

#[wasm_bindgen]
extern "C" {
    /// An IndexedDB store, its transaction or its database.
    type Stored;
    #[wasm_bindgen(method, getter)]
    fn transaction(this: &Stored) -> Option<Stored>;
    #[wasm_bindgen(method, getter)]
    fn db(this: &Stored) -> Option<Stored>;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Stored) -> Option<String>;
}

/// How often a tab in use tells the others that its mock is still on.
const HEARTBEAT_MS: u64 = 60_000;

const MEMORY: Memory<Browser> = Memory(Browser);

thread_local! {
    /// The session's counts of changes when its guard and its made-up ids were last stored.
    static SAVED_GUARD: Cell<u32> = const { Cell::new(0) };
    static SAVED_IDS: Cell<u32> = const { Cell::new(0) };
    /// When it last told the other tabs that its mock is on.
    static HEARTBEAT: Cell<u64> = const { Cell::new(0) };
}

struct Browser;

impl Storage for Browser {
    fn read(&self, area: Area, key: &str) -> Option<String> {
        storage::read_from(area, key).map(String::from)
    }

    fn write(&self, area: Area, key: &str, value: Option<&str>) -> bool {
        storage::write_to(area, key, value.map(JsString::from).as_ref())
    }

    fn entries(&self, area: Area) -> Vec<(String, String)> {
        storage::entries(area)
    }

    fn cookies(&self) -> String {
        dom::cookies()
    }

    fn now(&self) -> u64 {
        js_sys::Date::now() as u64
    }
}

/// Gives a new session what earlier pages and other tabs have left.
pub fn load() {
    let recipe = session::read(|session| session.recipe().map(|recipe| recipe.changes_bodies())).flatten();
    let loaded = MEMORY.open(recipe.is_some() || kept().short_link().is_some());
    // Where storage is full, an earlier page had no way to say that it had mocked data.
    let may_have_had = kept().is_guarding() || (recipe == Some(true) && storage::is_full());
    let is_untouched = !kept().is_touched();
    session::read(|session| {
        session.set_untouched(is_untouched);
        session.load(loaded);
        if may_have_had {
            session.start_guarding();
        }
    });
}

fn guard_state() -> Option<GuardState> {
    session::read(|session| session.guard_state())
}

/// Saves whatever has changed. The guard is saved before the page can be given the data that armed it.
pub fn save_changes() {
    let Some([guard, ids]) = session::read(|session| session.changes()) else { return };
    if SAVED_GUARD.replace(guard) != guard {
        save_guard();
    }
    if SAVED_IDS.get() != ids {
        host::later(0, save_new_ids);
    }
}

fn save_guard() {
    guard_state().iter().for_each(|page| MEMORY.save(page));
    if session::read(|session| session.has_mocked_data()) == Some(true) {
        kept().set_is_guarding(true);
        hook::install(&STORE_HOOKS);
    }
}

fn save_new_ids() {
    if session::read(|session| session.changes()).is_some_and(|[_, ids]| SAVED_IDS.replace(ids) != ids) {
        save_ids();
    }
}

/// Adds this tab's made-up ids to those of the others.
fn save_ids() {
    refresh(memory::IDS);
    session::read(|session| session.made_up_ids()).flatten().iter().for_each(|ids| MEMORY.save_ids(ids));
}

/// Takes up what other tabs have stored, after a change under `key`.
fn refresh(key: &str) {
    if let Some(loaded) = guard_state().map(|page| MEMORY.refresh(key, &page)) {
        session::change(|session| session.load(loaded));
    }
}

/// Says again that this tab's mock is on, if it is.
fn publish() {
    if kept().is_guarding() && kept().recipe().is_some() && !kept().is_unloading() {
        save_guard();
        save_ids();
    }
}

/// How many characters of storage the made-up ids take.
pub fn ids_size() -> usize {
    MEMORY.ids_size()
}

pub fn save_reads() {
    session::read(|session| session.reviewer_reads().to_vec())
        .iter()
        .for_each(|keys| MEMORY.save_reads(keys));
}

/// Takes Turn off. While the page still has its recipe, that is left to the next page.
pub fn turn_off() {
    guard_state().filter(|_| kept().recipe().is_none()).iter().for_each(|page| MEMORY.turn_off(page));
}

pub fn leave() {
    save_new_ids();
    guard_state().iter().for_each(|page| MEMORY.leave(page));
}

fn touched(call: &Invocation, _: &str) -> Outcome {
    let event = call.event();
    // An answer to our own question says nothing about what the page does by itself, nor does a lone Shift.
    let is_the_pages = || {
        event.target().unchecked_ref::<Element>().tag() != "maple-mock"
            && !event.key().as_string().is_some_and(|key| listed("Shift Control Alt Meta F8", &key))
    };
    if !kept().is_touched() && is_the_pages() {
        kept().set_is_touched(true);
        session::change(|session| session.set_untouched(false));
    }
    if !session::is_idle() && Browser.now().saturating_sub(HEARTBEAT.get()) > HEARTBEAT_MS {
        HEARTBEAT.set(Browser.now());
        publish();
        refresh(memory::IDS);
    }
    Ok(JsValue::UNDEFINED)
}

fn changed_elsewhere(call: &Invocation, _: &str) -> Outcome {
    refresh(&call.event().key().as_string().unwrap_or_default());
    if !MEMORY.is_published() {
        publish();
    }
    exchange::wake();
    Ok(JsValue::UNDEFINED)
}

fn stored(call: &Invocation, _: &str) -> Outcome {
    // The box keeps a comment's screenshot in a database of its own.
    let store = Some(call.receiver().unchecked_into::<Stored>()).filter(|store| store.is_object());
    if !store.and_then(|store| store.transaction()?.db()?.name()).is_some_and(|name| memory::is_ours(&name)) {
        MEMORY.note_stored();
    }
    call.pass()
}
