//! Errors, JSON and lists, as they cross between Rust and JavaScript.
//!
//! An exception that unwinds through wasm is a trap. So every binding through which a page's or a host's code can
//! run is declared with `catch`.

use js_sys::{Array, JSON, Object};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use maple_core::json;
use maple_core::recipe::{InvalidRecipe, Recipe};

/// A value, or what JavaScript threw.
pub type Outcome<T = JsValue> = Result<T, JsValue>;

/// Declares a type of plain JavaScript object that no code but ours writes to, with a getter for each member and
/// perhaps a setter. A member that has not been set reads as `false`, 0, `None` or `undefined`.
#[macro_export]
macro_rules! record {
    ($(#[$about:meta])* $visible:vis type $name:ident {
        $($(#[$note:meta])* $get:ident $(, $set:ident)?: $kind:ty;)*
    }) => {
        #[wasm_bindgen]
        extern "C" {
            $(#[$about])*
            #[derive(Clone, PartialEq)]
            $visible type $name;
            $(
                $(#[$note])*
                #[wasm_bindgen(method, getter)]
                $visible fn $get(this: &$name) -> $kind;
                $(
                    #[wasm_bindgen(method, setter)]
                    pub fn $set(this: &$name, value: $kind);
                )?
            )*
        }
    };
}

#[wasm_bindgen]
extern "C" {
    type Thrown;
    #[wasm_bindgen(method, getter, catch)]
    fn name(this: &Thrown) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn message(this: &Thrown) -> Outcome<JsValue>;
    #[wasm_bindgen(method, setter)]
    fn set_issues(this: &Thrown, issues: &JsValue);

    /// The items of any iterable, in a new array.
    #[wasm_bindgen(catch, js_namespace = Array, js_name = from)]
    pub fn array_from(iterable: &JsValue) -> Outcome<Array>;
}

/// An empty object, to be filled through the setters of `T`.
pub fn blank<T: JsCast>() -> T {
    Object::new().unchecked_into()
}

/// An `Error` with a name of its own.
pub fn error(name: &str, message: &str) -> JsValue {
    if name == "TypeError" {
        return js_sys::TypeError::new(message).into();
    }
    let error = js_sys::Error::new(message);
    error.set_name(name);
    error.into()
}

/// The message of what was thrown; blank if it has none.
pub fn message_of(thrown: &JsValue) -> String {
    thrown
        .unchecked_ref::<Thrown>()
        .message()
        .ok()
        .and_then(|message| message.as_string())
        .unwrap_or_default()
}

/// Whether what was thrown is an error of this name, from whichever frame.
pub fn is_named(thrown: &JsValue, name: &str) -> bool {
    thrown.unchecked_ref::<Thrown>().name().is_ok_and(|held| held == name)
}

/// Plain data as JSON would carry it: objects, arrays and `null`.
pub fn data<T: Serialize + ?Sized>(value: &T) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

/// Reads plain data, by way of its JSON. `undefined` is read as `null`.
pub fn read<T: DeserializeOwned>(value: &JsValue) -> Outcome<T> {
    let text = JSON::stringify(value)?.as_string().unwrap_or_else(|| "null".to_owned());
    let data = json::Doc::parse(text.as_bytes()).ok().and_then(|doc| json::read(doc.root()));
    data.ok_or_else(|| error("TypeError", "Maple Mock was given data of the wrong type"))
}

/// `JSON.parse`, for JSON of our own.
pub fn parse(json: &str) -> JsValue {
    JSON::parse(json).unwrap_or_default()
}

/// A string as it is, and any other value as JSON.
pub fn json_text(value: &JsValue) -> Outcome<String> {
    let text = if value.is_string() { value.clone() } else { JSON::stringify(value)?.into() };
    Ok(text.as_string().unwrap_or_default())
}

/// A string as a list of one, or the items of an array of strings. Gives `None` for anything else.
pub fn strings(value: &JsValue) -> Option<Vec<String>> {
    match value.dyn_ref::<Array>() {
        Some(items) => items.iter().map(|item| item.as_string()).collect(),
        None => Some(vec![value.as_string()?]),
    }
}

/// A recipe given as an object or as JSON.
pub fn recipe(value: &JsValue) -> Outcome<Recipe> {
    Recipe::parse(&json_text(value)?).map_err(invalid)
}

/// The package's `InvalidRecipeError`.
pub fn invalid(recipe: InvalidRecipe) -> JsValue {
    let thrown = error("InvalidRecipeError", &recipe.message());
    thrown.unchecked_ref::<Thrown>().set_issues(&parse(&json::write(&recipe.issues)));
    thrown
}
