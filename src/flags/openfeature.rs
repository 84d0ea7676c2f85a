//! What a wrapped OpenFeature provider answers, and which of its changes it passes on.

use js_sys::Array;
use wasm_bindgen::prelude::*;

use crate::recipe::Recipe;
use maple_core::json::quote;
use maple_core::layers::flag::VARIANT;
use maple_web::js::{self, Outcome};
use maple_web::seen::{self, Flag};

#[wasm_bindgen]
extern "C" {
    /// OpenFeature's `ResolutionDetails`.
    #[wasm_bindgen(typescript_type = "unknown")]
    pub type Details;
    #[wasm_bindgen(method, getter, catch)]
    fn value(this: &Details) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter = errorCode, catch)]
    fn error_code(this: &Details) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, setter)]
    fn set_value(this: &Details, value: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_variant(this: &Details, variant: &str);
    #[wasm_bindgen(method, setter)]
    fn set_reason(this: &Details, reason: &str);
    #[wasm_bindgen(method, setter = errorCode)]
    fn set_error_code(this: &Details, code: &str);
    #[wasm_bindgen(method, setter = errorMessage)]
    fn set_error_message(this: &Details, message: &str);
}

impl Details {
    fn new(value: &JsValue, reason: &str) -> Self {
        let details: Self = js::blank();
        details.set_value(value);
        details.set_reason(reason);
        details
    }
}

/// Records an evaluation, and gives the recipe's answer to it, if it has one. `real` is the
/// provider's answer, and is undefined if it threw.
#[wasm_bindgen]
pub fn evaluate(
    key: &JsValue,
    kind: &str,
    fallback: &JsValue,
    real: &Details,
    recipe: &Recipe,
    variants: &JsValue,
) -> Outcome<Option<Details>> {
    let flag = Flag::new(key, &"openfeature".into());
    seen::count_reads();
    // Hooks keep what they evaluated, so a flag that was read once is in use on later routes too.
    flag.set_read(true);
    if !flag.is_rewritten() {
        let has_failed = !real.is_object() || real.error_code()?.is_truthy();
        flag.set_value(&if has_failed { fallback.clone() } else { real.value()? });
    }
    flag.set_kind(&kind.into());
    flag.set_variants(variants);

    let Some(value) = recipe.value(key)? else { return Ok(None) };
    let mocked_kind = value.js_typeof().as_string().unwrap_or_default();
    if mocked_kind != kind {
        let key = quote(&key.as_string().unwrap_or_default());
        let details = Details::new(fallback, "ERROR");
        details.set_error_code("TYPE_MISMATCH");
        details
            .set_error_message(&format!("The mock's value for {key} is of type {mocked_kind}, not {kind}."));
        return Ok(Some(details));
    }
    flag.set_answered();
    let details = Details::new(&value, "STATIC");
    details.set_variant(VARIANT);
    Ok(Some(details))
}

/// The changed keys that the recipe does not name, or `null` if it names them all.
#[wasm_bindgen]
pub fn unnamed(changed: &Array, recipe: &Recipe) -> Outcome {
    let left = Array::new();
    for key in changed.iter() {
        if recipe.value(&key)?.is_none() {
            left.push(&key);
        }
    }
    Ok(if left.length() == 0 && changed.length() > 0 { JsValue::NULL } else { left.into() })
}
