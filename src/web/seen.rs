//! The flags that a page has met. Modules share no memory, and a flag may be read before any
//! installation, so the registry is a JavaScript object on `globalThis`.

use js_sys::{Array, Function, Map, Object, Set, Symbol};
use wasm_bindgen::prelude::*;

use crate::js::{self, array_from, blank};
use maple_core::recipe::path;

const KEY: &str = "@maple-kit/mock.flags";
/// The source of a flag that only a server has read.
const SERVER: &str = "server";
/// A server may be asked for keys without end.
const MAX_FLAGS: u32 = 10_000;

#[wasm_bindgen]
extern "C" {
    type Global;
    #[wasm_bindgen(thread_local_v2, js_name = globalThis)]
    static GLOBAL: Global;
    #[wasm_bindgen(method, indexing_getter)]
    fn registry(this: &Global, key: &Symbol) -> Option<Registry>;
    #[wasm_bindgen(method, indexing_setter)]
    fn set_registry(this: &Global, key: &Symbol, registry: &Registry);
    /// A server has none, and Deno throws for it.
    #[wasm_bindgen(method, getter, catch)]
    fn location(this: &Global) -> Result<Option<Location>, JsValue>;

    type Location;
    #[wasm_bindgen(method, getter)]
    fn href(this: &Location) -> Option<String>;

    type Registry;
    /// An `Entry` for each key.
    #[wasm_bindgen(method, getter)]
    fn flags(this: &Registry) -> Map;
    #[wasm_bindgen(method, setter)]
    fn set_flags(this: &Registry, flags: &Map);
    #[wasm_bindgen(method, getter)]
    fn changed(this: &Registry) -> Option<Function>;
    #[wasm_bindgen(method, setter)]
    fn set_changed(this: &Registry, listener: &JsValue);
    #[wasm_bindgen(method, getter)]
    fn counts(this: &Registry) -> Option<bool>;
    #[wasm_bindgen(method, setter)]
    fn set_counts(this: &Registry, counts: bool);

    type Entry;
    #[wasm_bindgen(method, getter)]
    fn shown(this: &Entry) -> SeenFlag;
    #[wasm_bindgen(method, setter)]
    fn set_shown(this: &Entry, shown: &SeenFlag);
    /// The routes that it was read on, and `true` if it counts as read on all.
    #[wasm_bindgen(method, getter)]
    fn routes(this: &Entry) -> Set;
    #[wasm_bindgen(method, setter)]
    fn set_routes(this: &Entry, routes: &Set);
    #[wasm_bindgen(method, getter)]
    fn rewritten(this: &Entry) -> Option<bool>;
    #[wasm_bindgen(method, setter)]
    fn set_rewritten(this: &Entry, rewritten: bool);

    /// A flag as `handle.flags()` lists it. Its values are the app's own, so it stays in JavaScript.
    #[wasm_bindgen(extends = Object)]
    pub type SeenFlag;
    #[wasm_bindgen(method, getter)]
    pub fn key(this: &SeenFlag) -> String;
    #[wasm_bindgen(method, setter)]
    fn set_key(this: &SeenFlag, key: &JsValue);
    /// OpenFeature's word for the type of its value, or `null`.
    #[wasm_bindgen(method, getter = type)]
    pub fn kind(this: &SeenFlag) -> JsValue;
    #[wasm_bindgen(method, setter = type)]
    fn set_kind(this: &SeenFlag, kind: &JsValue);
    #[wasm_bindgen(method, getter)]
    pub fn value(this: &SeenFlag) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_value(this: &SeenFlag, value: &JsValue);
    #[wasm_bindgen(method, getter)]
    fn variants(this: &SeenFlag) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_variants(this: &SeenFlag, variants: &JsValue);
    #[wasm_bindgen(method, getter)]
    fn source(this: &SeenFlag) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_source(this: &SeenFlag, source: &JsValue);
    #[wasm_bindgen(method, getter)]
    pub fn server(this: &SeenFlag) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_server(this: &SeenFlag, server: &JsValue);
    #[wasm_bindgen(method, getter)]
    fn answered(this: &SeenFlag) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_answered(this: &SeenFlag, answered: &JsValue);
    #[wasm_bindgen(method, getter)]
    pub fn used(this: &SeenFlag) -> bool;
    #[wasm_bindgen(method, setter)]
    fn set_used(this: &SeenFlag, used: bool);

    /// What a host's flag source read, which may be anything.
    type Offered;
    #[wasm_bindgen(method, getter, catch)]
    fn key(this: &Offered) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn value(this: &Offered) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn variants(this: &Offered) -> Result<JsValue, JsValue>;
}

impl SeenFlag {
    /// Its real value as JSON, if that is known.
    pub fn value_json(&self) -> Option<String> {
        json(&self.value())
    }

    /// The values that it can have, each as JSON.
    pub fn variants_json(&self) -> Vec<String> {
        let variants = self.variants().dyn_into::<Array>().unwrap_or_default();
        variants.iter().filter_map(|variant| json(&variant)).collect()
    }
}

/// None for `undefined`, and for a value that JSON cannot hold.
fn json(value: &JsValue) -> Option<String> {
    js_sys::JSON::stringify(value).ok()?.as_string()
}

fn registry() -> Registry {
    let key = Symbol::for_(KEY);
    GLOBAL.with(|global| {
        global.registry(&key).unwrap_or_else(|| {
            let registry: Registry = blank();
            registry.set_flags(&Map::new());
            global.set_registry(&key, &registry);
            registry
        })
    })
}

/// Has `listener` called at each change.
pub fn watch(listener: &JsValue) {
    registry().set_changed(listener);
}

fn notify() {
    if let Some(listener) = registry().changed() {
        // The app is reading a flag, and must get it whatever becomes of the listener.
        drop(listener.call0(&JsValue::UNDEFINED));
    }
}

fn route() -> JsValue {
    let address = GLOBAL.with(|global| global.location().ok()??.href());
    path::route(&address.unwrap_or_default(), &[]).into()
}

/// One flag of the registry. What is said of a flag that is not listed is dropped.
pub struct Flag(Option<Entry>);

impl Flag {
    pub fn find(key: &JsValue) -> Self {
        let entry = registry().flags().get(key);
        Self(entry.is_object().then(|| entry.unchecked_into()))
    }

    /// The flag with this key. A new one is listed, while there is room.
    pub fn new(key: &JsValue, source: &JsValue) -> Self {
        let (mut flag, flags) = (Self::find(key), registry().flags());
        if flag.0.is_none() && key.is_string() && flags.size() < MAX_FLAGS {
            let (entry, shown): (Entry, SeenFlag) = (blank(), blank());
            shown.set_key(key);
            shown.set_kind(&JsValue::NULL);
            shown.set_server(&JsValue::FALSE);
            shown.set_answered(&JsValue::FALSE);
            entry.set_shown(&shown);
            entry.set_routes(&Set::default());
            flags.set(key, &entry);
            flag.0 = Some(entry);
        }
        if source != SERVER || flag.source().is_none() {
            flag.update(SeenFlag::source, SeenFlag::set_source, source);
        }
        flag
    }

    fn shown(&self) -> Option<SeenFlag> {
        self.0.as_ref().map(Entry::shown)
    }

    /// Sets a member, unless it has that value already: a flag is read on every render, and that is no change.
    fn update(&self, get: fn(&SeenFlag) -> JsValue, set: fn(&SeenFlag, &JsValue), value: &JsValue) {
        let Some(shown) = self.shown() else { return };
        let held = get(&shown);
        let is_alike =
            || value.is_object() && held.is_object() && js::json_text(value) == js::json_text(&held);
        if held != *value && !value.is_undefined() && !is_alike() {
            set(&shown, value);
            notify();
        }
    }

    /// Whether the page has been given the recipe's value.
    pub fn is_answered(&self) -> bool {
        self.shown().is_some_and(|shown| shown.answered().is_truthy())
    }

    pub fn is_read_by_server(&self) -> bool {
        self.shown().is_some_and(|shown| shown.server().is_truthy())
    }

    /// `openfeature`, `server`, or the name of a flag source.
    pub fn source(&self) -> Option<String> {
        self.shown()?.source().as_string()
    }

    pub fn has_kind(&self) -> bool {
        self.shown().is_some_and(|shown| !shown.kind().is_null())
    }

    pub fn is_rewritten(&self) -> bool {
        self.0.as_ref().and_then(Entry::rewritten) == Some(true)
    }

    /// Sets the type of its value, by the name that `typeof` gives.
    pub fn set_kind(&self, kind: &JsValue) {
        self.update(SeenFlag::kind, SeenFlag::set_kind, kind);
    }

    /// Sets its real value alone.
    pub fn set_value(&self, value: &JsValue) {
        self.update(SeenFlag::value, SeenFlag::set_value, value);
    }

    /// Sets its real value, and its type from that.
    pub fn set_real(&self, value: &JsValue) {
        self.set_value(value);
        if !value.is_null_or_undefined() {
            self.set_kind(&value.js_typeof());
        }
    }

    /// Sets the values that it can have, if they are a list.
    pub fn set_variants(&self, variants: &JsValue) {
        if variants.is_array() {
            self.update(SeenFlag::variants, SeenFlag::set_variants, variants);
        }
    }

    pub fn set_answered(&self) {
        self.update(SeenFlag::answered, SeenFlag::set_answered, &JsValue::TRUE);
    }

    /// Notes that an SDK has been given the recipe's value, and so no longer knows the real one.
    pub fn set_rewritten(&self) {
        self.0.iter().for_each(|entry| entry.set_rewritten(true));
        self.set_answered();
    }

    /// Notes that it was read: on this route, or for any route.
    pub fn set_read(&self, anywhere: bool) {
        let route = if anywhere { JsValue::TRUE } else { route() };
        if let Some(routes) = self.0.as_ref().map(Entry::routes).filter(|routes| !routes.has(&route)) {
            routes.add(&route);
            notify();
        }
    }
}

/// Notes that the page reports the flags that it reads, so that the rest are only offered.
pub fn count_reads() {
    registry().set_counts(true);
}

/// Takes a source's list of `{ key, value, variants? }`. An item that cannot be read is passed over.
pub fn offer(source: &JsValue, offered: &JsValue) {
    for item in array_from(offered).unwrap_or_default().iter().map(Offered::unchecked_from_js) {
        if let (Ok(key), Ok(value), Ok(variants)) = (item.key(), item.value(), item.variants()) {
            let flag = Flag::new(&key, source);
            flag.set_real(&value);
            flag.set_variants(&variants);
        }
    }
}

/// Notes a flag that a server read for this route.
pub fn read_by_server(key: &str) {
    let flag = Flag::new(&key.into(), &SERVER.into());
    flag.update(SeenFlag::server, SeenFlag::set_server, &JsValue::TRUE);
    flag.set_read(false);
}

/// Every [`SeenFlag`], in the order first met.
#[wasm_bindgen(js_name = seenFlags)]
pub fn list() -> JsValue {
    let (registry, route) = (registry(), route());
    let counts_reads = registry.counts() == Some(true);
    let copy = |entry: Entry| {
        let (shown, routes) = (entry.shown(), entry.routes());
        let is_read = routes.has(&route) || routes.has(&JsValue::TRUE);
        let copy: SeenFlag = Object::assign(&Object::new(), &shown).unchecked_into();
        copy.set_used(is_read || (!counts_reads && shown.source() != SERVER));
        copy
    };
    let entries = Array::from(&registry.flags().values());
    entries.iter().map(Entry::unchecked_from_js).map(copy).collect::<Array>().into()
}
