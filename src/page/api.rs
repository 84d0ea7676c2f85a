//! The recipe functions that the package exports. They need no installation and no DOM.

use wasm_bindgen::prelude::*;

use super::{host, state, storage};
use crate::js::{self, Outcome};
use crate::json::{Object, array};
use crate::recipe::{InvalidRecipe, Issue, Recipe, link};

fn invalid(error: InvalidRecipe) -> JsValue {
    let issue =
        |Issue { path, message }: &Issue| Object::new().text("path", path).text("message", message).end();
    let issues = js::parse(&array(&error.issues.iter().map(issue).collect::<Vec<_>>()));
    let args = js::array(&[&error.message().into(), &issues]);
    js::call(&js::global("Reflect"), "construct", &[&host::lent("InvalidRecipeError"), &args])
        .unwrap_or_else(|error| error)
}

/// A recipe given as an object, or as any text that a person might paste.
pub fn recipe_of(value: &JsValue) -> Outcome<Recipe> {
    let text = js::json_text(value)?;
    if value.is_string() { link::read_pasted(&text) } else { Recipe::parse(&text) }.map_err(invalid)
}

fn plain(recipe: Recipe) -> JsValue {
    js::parse(&recipe.to_json())
}

fn text_of(value: &JsValue, what: &str) -> Outcome<String> {
    let text = value.as_string().or_else(|| js::text(value, "href"));
    text.ok_or_else(|| js::error("TypeError", &[what, " must be a string."].concat()))
}

#[wasm_bindgen(js_name = parseRecipe)]
pub fn parse_recipe(value: &JsValue) -> JsValue {
    host::returned(recipe_of(value).map(plain))
}

#[wasm_bindgen(js_name = encodeRecipe)]
pub fn encode_recipe(recipe: &JsValue) -> JsValue {
    host::returned(recipe_of(recipe).map(|recipe| link::encode(&recipe).into()))
}

#[wasm_bindgen(js_name = decodeRecipe)]
pub fn decode_recipe(value: &JsValue) -> JsValue {
    host::returned(
        text_of(value, "An encoded recipe")
            .and_then(|value| link::decode(&value).map(plain).map_err(invalid)),
    )
}

#[wasm_bindgen(js_name = linkRecipe)]
pub fn link_recipe(url: &JsValue, recipe: &JsValue) -> JsValue {
    host::returned(text_of(url, "The URL").and_then(|url| {
        let recipe = (!recipe.is_null_or_undefined()).then(|| recipe_of(recipe)).transpose()?;
        Ok(link::write(&url, recipe.as_ref()).into())
    }))
}

#[wasm_bindgen(js_name = linkRecipeId)]
pub fn link_recipe_id(url: &JsValue, id: &JsValue) -> JsValue {
    host::returned(
        text_of(url, "The URL").and_then(|url| Ok(link::write_id(&url, &text_of(id, "The id")?).into())),
    )
}

#[wasm_bindgen(js_name = readRecipe)]
pub fn read_recipe(url: &JsValue) -> JsValue {
    let read = if url.is_undefined() {
        Ok(link::read(&state::address())
            .or_else(|| storage::read(storage::RECIPE).as_deref().map(Recipe::parse)))
    } else {
        text_of(url, "The URL").map(|url| link::read(&url))
    };
    host::returned(
        read.and_then(|read| Ok(read.transpose().map_err(invalid)?.map(plain).unwrap_or_default())),
    )
}
