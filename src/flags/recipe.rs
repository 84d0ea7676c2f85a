//! The flags of a recipe. They stay JavaScript values, since an SDK hands them to the app as they are.

use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;

use maple_web::js::Outcome;

#[wasm_bindgen]
extern "C" {
    /// The page's recipe, or the one that a host's `recipe` option gave.
    #[wasm_bindgen(typescript_type = "unknown")]
    pub type Recipe;
    #[wasm_bindgen(method, getter = flags, catch)]
    fn flags_member(this: &Recipe) -> Result<JsValue, JsValue>;
}

impl Recipe {
    /// Its `flags`, if there is a recipe and it has any.
    pub fn flags(&self) -> Outcome<Option<Object>> {
        if !self.is_object() {
            return Ok(None);
        }
        Ok(Some(self.flags_member()?).filter(JsValue::is_object).map(JsCast::unchecked_into))
    }

    /// Its value for a flag. `constructor` is a key like any other.
    pub fn value(&self, key: &JsValue) -> Outcome<Option<JsValue>> {
        let Some(flags) = self.flags()?.filter(|flags| Object::has_own(flags, key)) else { return Ok(None) };
        Ok(Some(Reflect::get(&flags, key)?).filter(|value| !value.is_undefined()))
    }
}
