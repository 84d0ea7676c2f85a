//! Data and errors, as they cross between Rust and JavaScript.

use std::fmt::Display;

use js_sys::{JSON, Object};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use maple_backend::platform::HostError;
use maple_web::js::{self, Outcome};

#[wasm_bindgen]
extern "C" {
    /// Copies the members of `source` into `target`, and gives `target`.
    #[wasm_bindgen(catch, js_namespace = Object)]
    pub fn assign(target: &JsValue, source: &JsValue) -> Outcome<JsValue>;
}

members! {
    /// Whatever was thrown.
    pub struct Thrown { message: "message", cause: "cause" }
}

impl Thrown {
    pub fn own_message(&self) -> Option<String> {
        self.message().ok()?.as_string()
    }
}

/// What a thrown value says, with its cause: all that `fetch` itself says is "fetch failed".
pub fn host_error(thrown: JsValue) -> HostError {
    let thrown = Thrown(thrown);
    let own = thrown.own_message().or(thrown.0.as_string()).unwrap_or("no reason was given".to_owned());
    let cause = thrown.cause().ok().and_then(|cause| Thrown(cause.value).own_message());
    HostError::Threw(cause.map_or(own.clone(), |cause| format!("{own} ({cause})")))
}

/// The error for a caller's wrong input.
pub fn type_error(problem: impl Display) -> JsValue {
    js::error("TypeError", &format!("Maple Mock: {problem}."))
}

pub fn plain_error(problem: impl Display) -> JsValue {
    js::error("Error", &problem.to_string())
}

/// Reads a host's data as JSON would carry it, so that a `Date` is text and a throwing getter is an error.
pub fn from_js<T: DeserializeOwned>(value: &JsValue) -> Result<T, HostError> {
    let json = JSON::stringify(value).map_err(host_error)?.as_string();
    // By way of a `Value`, so that an error names no line and column of a text that nobody has seen.
    let data: serde_json::Result<serde_json::Value> = serde_json::from_str(json.as_deref().unwrap_or("null"));
    data.and_then(T::deserialize).map_err(|error| HostError::Threw(error.to_string()))
}

/// Unlike `js::data`, this takes any number that another program may have stored.
pub fn to_js(data: &impl Serialize) -> JsValue {
    js::parse(&serde_json::to_string(data).unwrap_or_default())
}

/// A new object with the same members.
pub fn shallow_copy(source: &JsValue) -> Outcome {
    assign(&Object::new(), source)
}

/// The items of an array or of any other iterable. `null` and `undefined` have none.
pub fn items(iterable: &JsValue) -> Outcome<Vec<JsValue>> {
    if iterable.is_null_or_undefined() { Ok(Vec::new()) } else { Ok(js::array_from(iterable)?.to_vec()) }
}

/// The strings of an iterable, or a lone string.
pub fn strings(value: &JsValue) -> Outcome<Vec<String>> {
    match value.as_string() {
        Some(one) => Ok(vec![one]),
        None => Ok(items(value)?.iter().filter_map(JsValue::as_string).collect()),
    }
}

/// A member whose name is only known at run time. What is no object has none.
pub fn member_named(holder: &JsValue, name: &str) -> Outcome {
    if holder.is_object() || holder.is_function() {
        js_sys::Reflect::get(holder, &name.into())
    } else {
        Ok(JsValue::UNDEFINED)
    }
}

pub fn is_promise(value: &JsValue) -> Outcome<bool> {
    members!(struct Thenable { then: "then" });
    Ok(Thenable(value.clone()).then()?.is_function())
}
