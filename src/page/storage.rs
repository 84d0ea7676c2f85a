//! The browser's storage. It may be full or blocked, and everything then works in memory.

use js_sys::{JsString, Object};
use wasm_bindgen::prelude::*;

use crate::hook::{Hook, Invocation, Place};
use crate::kept::kept;
use crate::{dom, session};
use maple_core::resolve::memory::{Area, IDS, KEYS};
use maple_web::js::Outcome;

pub static HOOKS: [Hook; 2] = [
    Hook::new(Place::Methods("Storage"), &["setItem"], set_item),
    Hook::new(Place::Methods("Storage"), &["clear"], clear),
];

pub const RECIPE: &str = maple_core::recipe::link::PARAM;
pub const INVENTORY: &str = "maple-mock-inventory";
/// Set once the tab's mock has been changed or turned off, which older addresses know nothing of.
pub const CHANGED: &str = "maple-mock-changed";
const PROBE: &str = "maple-mock-probe";

#[wasm_bindgen]
extern "C" {
    type Window;
    #[wasm_bindgen(method, getter, catch, js_name = sessionStorage)]
    fn tab(this: &Window) -> Outcome<Storage>;
    #[wasm_bindgen(method, getter, catch, js_name = localStorage)]
    fn site(this: &Window) -> Outcome<Storage>;

    type Storage;
    #[wasm_bindgen(method, catch, js_name = getItem)]
    fn get(this: &Storage, key: &str) -> Outcome<Option<JsString>>;
    #[wasm_bindgen(method, catch, js_name = setItem)]
    fn set(this: &Storage, key: &str, value: &JsString) -> Outcome<()>;
    #[wasm_bindgen(method, catch, js_name = removeItem)]
    fn remove(this: &Storage, key: &str) -> Outcome<()>;
}

fn of(area: Area) -> Option<Storage> {
    let window: Window = dom::window();
    if area == Area::Tab { window.tab() } else { window.site() }.ok().filter(|storage| storage.is_object())
}

fn area_of(storage: &JsValue) -> Area {
    if of(Area::Tab).is_some_and(|tab| *tab == *storage) { Area::Tab } else { Area::Site }
}

pub fn read_from(area: Area, key: &str) -> Option<JsString> {
    of(area)?.get(key).ok()?
}

/// Writes a value, or with none removes the key, and says whether that worked. A value that does not
/// fit leaves no older one in its place.
pub fn write_to(area: Area, key: &str, value: Option<&JsString>) -> bool {
    of(area).is_some_and(|storage| {
        value.is_some_and(|value| storage.set(key, value).is_ok())
            || (storage.remove(key).is_ok() && value.is_none())
    })
}

pub fn read(key: &str) -> Option<String> {
    read_from(Area::Tab, key).map(String::from)
}

pub fn write(key: &str, value: Option<&str>) -> bool {
    write_to(Area::Tab, key, value.map(JsString::from).as_ref())
}

/// Every key of an area, with its value.
pub fn entries(area: Area) -> Vec<(String, String)> {
    let entries = of(area).map(|storage| Object::entries(storage.unchecked_ref::<Object>()));
    let pair = |pair: JsValue| <[String; 2]>::try_from(maple_web::js::strings(&pair)?).ok().map(Into::into);
    entries.into_iter().flatten().filter_map(pair).collect()
}

/// Whether the tab has storage, and no room in it.
pub fn is_full() -> bool {
    let fits = write(PROBE, Some(&" ".repeat(200)));
    write(PROBE, None) && !fits
}

/// What we keep in bulk gives way to any other write that would not fit.
fn set_item(call: &Invocation, _: &str) -> Outcome {
    call.pass().or_else(|error| {
        let area = area_of(&call.receiver());
        let bulk = if area == Area::Tab { &[INVENTORY, IDS][..] } else { &[IDS][..] };
        if bulk.iter().any(|key| call.arg(0) == *key) || bulk.iter().all(|key| read_from(area, key).is_none())
        {
            return Err(error);
        }
        bulk.iter().for_each(|key| _ = write_to(area, key, None));
        call.pass()
    })
}

/// An app clears its storage to sign someone out, so their bodies must not be written back. The guard is,
/// and so is the recipe as the page is left.
fn clear(call: &Invocation, _: &str) -> Outcome {
    let area = area_of(&call.receiver());
    let guard = KEYS.map(|key| (key, read_from(area, key)));
    if area == Area::Tab {
        kept().set_is_cleared(true);
        kept().set_inventory(None);
        session::change(|session| session.forget(None));
    }
    call.pass().inspect(|_| guard.iter().for_each(|(key, value)| _ = write_to(area, key, value.as_ref())))
}
