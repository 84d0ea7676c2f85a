//! What a built-in connector remembers between calls. It is kept in JavaScript's memory, which outlives a trap.

use js_sys::Map;
use wasm_bindgen::prelude::*;

use crate::convert::member_named;
use maple_backend::connector::TextMap;
use maple_web::plain;

/// Past this many entries, a `Map` forgets its oldest.
const MAX_ENTRIES: u32 = 5_000;

/// A `Map`, or a plain object that is only read.
pub struct JsTextMap(pub JsValue);

impl JsTextMap {
    pub fn map(&self) -> Option<&Map> {
        // `instanceof` would not know a Map from a test runner's own realm.
        (plain::class(&self.0) == "Map").then(|| self.0.unchecked_ref())
    }
}

impl TextMap for JsTextMap {
    fn get(&self, key: &str) -> Option<String> {
        self.map()
            .map_or_else(|| member_named(&self.0, key).ok(), |map| Some(map.get(&key.into())))?
            .as_string()
    }

    fn set(&self, key: &str, value: &str) {
        let Some(map) = self.map() else { return };
        map.set(&key.into(), &value.into());
        if map.size() > MAX_ENTRIES
            && let Ok(oldest) = map.keys().next()
        {
            map.delete(&oldest.value());
        }
    }
}
