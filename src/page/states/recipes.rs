//! The recipe functions that the package exports. They need no installation and no DOM.

use wasm_bindgen::prelude::*;

use crate::{dom, storage};
use maple_core::recipe::{Recipe, link};
use maple_web::js::{self, Outcome};

#[wasm_bindgen]
extern "C" {
    /// A `URL`, or a `Location`.
    type Address;
    #[wasm_bindgen(method, getter, catch)]
    fn href(this: &Address) -> Outcome<JsValue>;

    type Globals;
    #[wasm_bindgen(method, getter)]
    fn location(this: &Globals) -> JsValue;
}

/// The text of an object that has an address, and any other value as it is.
pub fn href(value: JsValue) -> JsValue {
    let href = value.is_object().then(|| value.unchecked_ref::<Address>().href().ok()).flatten();
    href.filter(JsValue::is_string).unwrap_or(value)
}

fn plain(recipe: Recipe) -> JsValue {
    js::parse(&recipe.to_json())
}

/// A recipe given as an object, or as any text that a person might paste.
fn recipe_of(value: &JsValue) -> Outcome<Recipe> {
    value.as_string().map_or_else(|| js::recipe(value), |text| link::read_pasted(&text).map_err(js::invalid))
}

fn text_of(value: &JsValue, what: &str) -> Outcome<String> {
    let text = href(value.clone()).as_string();
    text.ok_or_else(|| js::error("TypeError", &format!("{what} must be a string.")))
}

#[wasm_bindgen(js_name = parseRecipe)]
pub fn parse_recipe(value: &JsValue) -> Result<JsValue, JsValue> {
    recipe_of(value).map(plain)
}

#[wasm_bindgen(js_name = encodeRecipe)]
pub fn encode_recipe(recipe: &JsValue) -> Result<String, JsValue> {
    Ok(link::encode(&recipe_of(recipe)?))
}

#[wasm_bindgen(js_name = decodeRecipe)]
pub fn decode_recipe(value: &JsValue) -> Result<JsValue, JsValue> {
    link::decode(&text_of(value, "An encoded recipe")?).map(plain).map_err(js::invalid)
}

#[wasm_bindgen(js_name = linkRecipe)]
pub fn link_recipe(url: &JsValue, recipe: &JsValue) -> Result<String, JsValue> {
    let recipe = (!recipe.is_null_or_undefined()).then(|| recipe_of(recipe)).transpose()?;
    Ok(link::write(&text_of(url, "The URL")?, recipe.as_ref()))
}

#[wasm_bindgen(js_name = linkRecipeId)]
pub fn link_recipe_id(url: &JsValue, id: &JsValue) -> Result<String, JsValue> {
    Ok(link::write_id(&text_of(url, "The URL")?, &text_of(id, "The id")?))
}

#[wasm_bindgen(js_name = readRecipe)]
pub fn read_recipe(url: &JsValue) -> Result<JsValue, JsValue> {
    let read = if url.is_undefined() {
        let address = href(dom::window::<Globals>().location()).as_string().unwrap_or_default();
        link::read(&address).or_else(|| storage::read(storage::RECIPE).as_deref().map(Recipe::parse))
    } else {
        link::read(&text_of(url, "The URL")?)
    };
    Ok(read.transpose().map_err(js::invalid)?.map(plain).unwrap_or_default())
}
