//! The page's address: showing another without a load, and loading it again.

use wasm_bindgen::prelude::*;

use crate::kept::kept;
use maple_web::js::Outcome;

#[wasm_bindgen]
extern "C" {
    type History;
    #[wasm_bindgen(static_method_of = History, js_class = "history", getter, catch)]
    fn state() -> Outcome<JsValue>;
    #[wasm_bindgen(catch, js_namespace = history, js_name = replaceState)]
    fn replace_state(state: &JsValue, unused: &str, address: &str) -> Outcome<()>;

    #[wasm_bindgen(catch, js_namespace = location, js_name = reload)]
    fn reload_location() -> Outcome<JsValue>;
}

pub fn show(address: &str) {
    drop(History::state().and_then(|state| replace_state(&state, "", address)));
}

/// `history.state` as JSON.
pub fn state() -> Option<String> {
    JsValue::from(js_sys::JSON::stringify(&History::state().ok()?).ok()?).as_string()
}

pub fn reload() -> Outcome {
    kept().set_is_reloading(true);
    reload_location()
}
