//! The flags that a page has met. Modules share no memory, and a flag may be read before any
//! installation, so the registry is a JavaScript object on `globalThis`.

use js_sys::{Array, Reflect, Symbol};
use wasm_bindgen::prelude::*;

use crate::js;
use maple_core::recipe::path;

const KEY: &str = "@maple-kit/mock.flags";
/// A server may be asked for keys without end.
const MAX_FLAGS: f64 = 10_000.0;

fn registry() -> JsValue {
    let (global, key) = (js::globals(), Symbol::for_(KEY));
    let mut registry = Reflect::get(&global, &key).unwrap_or_default();
    if registry.is_undefined() {
        registry = js::object(&[("flags", &js::construct("Map", &[]).unwrap_or_default())]);
        drop(Reflect::set(&global, &key, &registry));
    }
    registry
}

/// Has `listener` called at each change.
pub fn watch(listener: &JsValue) {
    js::set(&registry(), "changed", listener);
}

fn route() -> JsValue {
    path::route(&js::text(&js::global("location"), "href").unwrap_or_default(), &[]).into()
}

/// OpenFeature's word for the type of a value.
pub fn kind(value: &JsValue) -> JsValue {
    value.js_typeof()
}

/// One flag's entry.
pub struct Flag(JsValue);

impl Flag {
    pub fn find(key: &JsValue) -> Self {
        Self(js::call(&js::get(&registry(), "flags"), "get", &[key]).unwrap_or_default())
    }

    /// The flag with this key, listed if it is new. Past the limit, what is told of it is lost.
    pub fn new(key: &JsValue, source: &JsValue) -> Self {
        let (mut flag, flags) = (Self::find(key), js::get(&registry(), "flags"));
        if flag.0.is_undefined() && key.is_string() && js::number(&flags, "size") < MAX_FLAGS {
            let no = &JsValue::FALSE;
            let shown =
                js::object(&[("key", key), ("type", &JsValue::NULL), ("server", no), ("answered", no)]);
            flag.0 =
                js::object(&[("shown", &shown), ("routes", &js::construct("Set", &[]).unwrap_or_default())]);
            js::run(&flags, "set", &[key, &flag.0]);
        }
        if source != "server" || flag.get("source").is_undefined() {
            flag.set("source", source);
        }
        flag
    }

    /// A member of its `SeenFlag`.
    pub fn get(&self, name: &str) -> JsValue {
        js::get(&js::get(&self.0, "shown"), name)
    }

    /// Sets a member of its `SeenFlag`. A flag is read on every render, and that is no change.
    pub fn set(&self, name: &str, value: &JsValue) {
        let held = self.get(name);
        let is_alike =
            || value.is_object() && held.is_object() && js::json_text(value) == js::json_text(&held);
        if held != *value && !value.is_undefined() && !is_alike() && self.0.is_object() {
            js::set(&js::get(&self.0, "shown"), name, value);
            js::run(&registry(), "changed", &[]);
        }
    }

    /// Notes its real value.
    pub fn set_real(&self, value: &JsValue) {
        self.set("value", value);
        if !value.is_null_or_undefined() {
            self.set("type", &kind(value));
        }
    }

    /// Notes that an SDK has been given the recipe's value, and so no longer knows the real one.
    pub fn set_rewritten(&self) {
        js::set(&self.0, "rewritten", &JsValue::TRUE);
        self.set("answered", &JsValue::TRUE);
    }

    pub fn is_rewritten(&self) -> bool {
        js::flag(&self.0, "rewritten")
    }

    /// Notes that it was read: on this route, or for any route.
    pub fn set_read(&self, anywhere: bool) {
        let (routes, route) = (js::get(&self.0, "routes"), if anywhere { JsValue::TRUE } else { route() });
        if js::call(&routes, "has", &[&route]).is_ok_and(|has| has == false) {
            js::run(&routes, "add", &[&route]);
            js::run(&registry(), "changed", &[]);
        }
    }
}

/// Notes that the page tells of the flags that it reads, so that the rest are only offered.
pub fn count_reads() {
    js::set(&registry(), "counts", &JsValue::TRUE);
}

/// Takes a source's list of `{ key, value, variants? }`.
pub fn offer(source: &JsValue, offered: &JsValue) {
    for one in js::items(offered) {
        let flag = Flag::new(&js::get(&one, "key"), source);
        flag.set_real(&js::get(&one, "value"));
        flag.set("variants", &js::get(&one, "variants"));
    }
}

/// Notes a flag that a server read for this route.
pub fn read_by_server(key: &str) {
    let flag = Flag::new(&key.into(), &"server".into());
    flag.set("server", &JsValue::TRUE);
    flag.set_read(false);
}

/// Every `SeenFlag`, in the order first met.
#[wasm_bindgen(js_name = seenFlags)]
pub fn list() -> JsValue {
    let (registry, route, all) = (registry(), route(), Array::new());
    let counts = js::flag(&registry, "counts");
    for flag in js::items(&js::call(&js::get(&registry, "flags"), "values", &[]).unwrap_or_default()) {
        let (shown, routes) = (js::get(&flag, "shown"), js::get(&flag, "routes"));
        let is_read = |at| js::call(&routes, "has", &[at]).is_ok_and(|has| has.is_truthy());
        let used =
            (!counts && js::get(&shown, "source") != "server") || is_read(&route) || is_read(&JsValue::TRUE);
        let copy = js::call(&js::global("Object"), "assign", &[&js::object(&[]), &shown]).unwrap_or_default();
        js::set(&copy, "used", &used.into());
        all.push(&copy);
    }
    all.into()
}
