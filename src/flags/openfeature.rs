//! What a wrapped OpenFeature provider answers, and which of its changes it passes on.

use js_sys::Object;
use wasm_bindgen::prelude::*;

use maple_core::json::quote;
use maple_core::layers::flag::VARIANT;
use maple_web::js;
use maple_web::seen::{self, Flag};

/// A recipe's value for a flag. `constructor` is a key like any other.
pub(super) fn named(recipe: &JsValue, key: &JsValue) -> Option<JsValue> {
    let flags = js::get(recipe, "flags");
    let is_named = flags.is_object() && Object::has_own(flags.unchecked_ref::<Object>(), key);
    is_named
        .then(|| js::get(&flags, &key.as_string().unwrap_or_default()))
        .filter(|value| !value.is_undefined())
}

/// Records an evaluation, and gives the recipe's answer to it, if it has one. `real` is the
/// provider's answer, and is undefined if it threw.
#[wasm_bindgen]
pub fn evaluate(
    key: &JsValue,
    kind: &str,
    fallback: &JsValue,
    real: &JsValue,
    recipe: &JsValue,
    variants: &JsValue,
) -> JsValue {
    let flag = Flag::new(key, &"openfeature".into());
    seen::count_reads();
    // Hooks keep what they evaluated, so a flag that was read once is in use on later routes too.
    flag.set_read(true);
    if !flag.is_rewritten() {
        let has_failed = real.is_undefined() || js::flag(real, "errorCode");
        flag.set("value", &if has_failed { fallback.clone() } else { js::get(real, "value") });
    }
    flag.set("type", &kind.into());
    flag.set("variants", &if variants.is_array() { variants.clone() } else { JsValue::UNDEFINED });
    let Some(value) = named(recipe, key) else { return JsValue::UNDEFINED };
    if seen::kind(&value) != kind {
        let (key, value) = (key.as_string().unwrap_or_default(), seen::kind(&value).as_string());
        let message = [
            "The mock's value for ",
            &quote(&key),
            " is of type ",
            &value.unwrap_or_default(),
            ", not ",
            kind,
            ".",
        ];
        return js::object(&[
            ("value", fallback),
            ("reason", &"ERROR".into()),
            ("errorCode", &"TYPE_MISMATCH".into()),
            ("errorMessage", &message.concat().into()),
        ]);
    }
    flag.set("answered", &JsValue::TRUE);
    js::object(&[("value", &value), ("variant", &VARIANT.into()), ("reason", &"STATIC".into())])
}

/// The changed keys that the page may hear of, or `null` if it is to hear nothing.
#[wasm_bindgen]
pub fn unnamed(changed: &JsValue, recipe: &JsValue) -> JsValue {
    let changed = js::items(changed);
    let left: Vec<_> = changed.iter().filter(|key| named(recipe, key).is_none()).collect();
    if left.is_empty() && !changed.is_empty() { JsValue::NULL } else { js::array(&left).into() }
}
