//! Plain data from the handle.

use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

use crate::client::{Flag, Message};
use maple_web::js::{self, Outcome, flag};
use maple_web::promise::stringify;

pub fn data<T: DeserializeOwned>(from: JsValue) -> Outcome<T> {
    Ok(serde_wasm_bindgen::from_value(from)?)
}

pub fn text(from: &JsValue, name: &str) -> String {
    js::text(from, name).unwrap_or_default()
}

pub fn number(from: &JsValue, name: &str) -> Option<u32> {
    js::get(from, name).as_f64().map(|number| number as u32)
}

/// The keys in `handle.calls()`, less telemetry.
pub fn tab_calls(from: &JsValue) -> Vec<String> {
    js::items(from)
        .iter()
        .filter_map(|call| js::text(call, "key").filter(|_| !flag(call, "background")))
        .collect()
}

pub fn flags(from: &JsValue) -> Vec<Flag> {
    let one = |one: &JsValue| Flag {
        key: text(one, "key"),
        kind: text(one, "type"),
        real: stringify(&js::get(one, "value")),
        variants: js::items(&js::get(one, "variants")).iter().filter_map(stringify).collect(),
        server: flag(one, "server"),
        used: flag(one, "used"),
    };
    js::items(from).iter().map(one).collect()
}

/// The message that offers a `Blob` as a screenshot, or takes the screenshot away.
pub fn attachment(image: &JsValue) -> Message {
    Message::Attach(number(image, "size").map(|bytes| (text(image, "type"), bytes)))
}
