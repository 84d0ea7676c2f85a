//! The server module: the edge for the route, the stores, MSW, server rendering and the command
//! line. It touches nothing that only Node has, which the shim lends it instead.

mod built_in;
mod descriptions;
mod fetch;
mod identity;
mod loan;
mod machine;
mod mark;
mod msw;
mod outgoing;
mod plan;
mod rendering;
mod resolver;
mod review;
mod route;
mod stores;
mod sweep;
mod task;
mod wrapper;

use serde_json::Value;
use wasm_bindgen::prelude::*;

use maple_backend::platform::Fallible;
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;

/// Runs the `maple` command, as a task that gives its exit code and output.
#[wasm_bindgen]
pub fn command(lent: JsValue, args: Vec<String>) -> u32 {
    task::spawn(async move { Ok(js::data(&maple_backend::cli::run(&machine::Lent(lent), &args).await)) })
}

/// What a thrown value says, with its cause: all that `fetch` itself says is "fetch failed".
fn message(error: JsValue) -> String {
    let own = js::text(&error, "message").or(error.as_string()).unwrap_or("no reason was given".to_owned());
    let cause = js::text(&js::get(&error, "cause"), "message");
    cause.map_or(own.clone(), |cause| format!("{own} ({cause})"))
}

/// An option, unless it is left out.
fn option(options: &JsValue, name: &str) -> Option<JsValue> {
    Some(js::get(options, name)).filter(|value| !value.is_null_or_undefined())
}

/// An option that must be text if it is given.
fn text_option(options: &JsValue, name: &str) -> Outcome<Option<String>> {
    let text = |value: JsValue| value.as_string().map_or_else(|| refuse(name, "a string"), Ok);
    option(options, name).map(text).transpose()
}

/// An option that may come from the environment, where it can be empty or end in a newline.
fn setting(options: &JsValue, name: &str) -> Outcome<Option<String>> {
    Ok(text_option(options, name)?.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
}

/// A setting that the function `maker` cannot do without.
fn needed(maker: &str, options: &JsValue, name: &str) -> Outcome<String> {
    setting(options, name)?.map_or_else(|| refuse(&format!("in {maker}, {name}"), "given"), Ok)
}

/// An option that must be a number above 0 if it is given.
fn positive(options: &JsValue, name: &str) -> Outcome<Option<f64>> {
    match option(options, name).map(|value| value.as_f64()) {
        None => Ok(None),
        Some(Some(number)) if number > 0.0 && number.is_finite() => Ok(Some(number)),
        Some(_) => refuse(name, "a number above 0"),
    }
}

/// What the function `maker` made, or the error for its options.
fn made<T>(maker: &str, connector: Fallible<T>) -> Outcome<T> {
    connector.map_err(|problem| js::error("TypeError", &format!("Maple Mock: in {maker}, {problem}.")))
}

/// A value as JSON carries it; `undefined` is `null`.
fn data(value: &JsValue) -> Fallible<Value> {
    let json = js::call(&js::global("JSON"), "stringify", &[value]).map_err(message)?.as_string();
    json.map_or(Ok(Value::Null), |json| serde_json::from_str(&json).map_err(|error| error.to_string()))
}

fn value(data: &Value) -> JsValue {
    js::parse(&data.to_string())
}
