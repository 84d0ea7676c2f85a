//! The body states and the failure bodies, case by case and as properties.
#![cfg(not(target_arch = "wasm32"))]

mod collections;
mod columns;
mod dialects;
mod failures;
mod identity;
mod keys;
mod long;
mod neighbours;
mod pages;
mod properties;
mod references;
mod scale;
mod shapes;
mod shared;
mod variants;

use maple_core::recipe::BodyState;
use maple_core::reshape::{Options, Reshaped, reshape};
use serde_json::Value;

/// In a case, `'` stands for `"`, and `$1` to `$9` for small records.
fn expand(text: &str) -> String {
    let record = |text: String, n| text.replace(&format!("${n}"), &format!(r#"{{"id":{n}}}"#));
    (1..10).fold(text.replace('\'', "\""), record)
}

fn parse(text: &str) -> Value {
    serde_json::from_str(&expand(text)).unwrap_or_else(|error| panic!("{error}: {text}"))
}

fn run(body: &str, state: BodyState, options: &Options) -> (Value, Reshaped) {
    let body = expand(body);
    let reshaped = reshape(body.as_bytes(), state, options).unwrap();
    let bytes = reshaped.body.as_deref().unwrap_or(body.as_bytes());
    (serde_json::from_slice(bytes).unwrap(), reshaped)
}

fn shaped(body: &str, state: BodyState) -> Value {
    run(body, state, &Options::default()).0
}

/// Checks every `(body, expected)` and reports all that differ. In `expected`, `=` is the body
/// itself, and `"#4"` is any array of four items.
fn check(state: BodyState, options: &Options, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(body, expected)| {
        let (got, reshaped) = run(body, state, options);
        let right = if *expected == "=" { reshaped.body.is_none() } else { matches(&got, &parse(expected)) };
        (!right).then(|| format!("\n body {body}\n want {expected}\n  got {got}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "under {state:?}:{wrong}");
}

fn matches(got: &Value, expected: &Value) -> bool {
    match (got, expected) {
        (Value::Array(got), Value::String(length)) => *length == format!("#{}", got.len()),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| matches(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| matches(a, b))
        }
        _ => got == expected,
    }
}

/// Options under which `many` gives four items.
fn four(url: &str) -> Options<'_> {
    Options { count: Some(4), url, ..Options::default() }
}

/// The value at a JSON pointer in each item of a list.
fn column(list: &Value, pointer: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

fn distinct(values: &[Value]) -> usize {
    values.iter().map(Value::to_string).collect::<std::collections::HashSet<_>>().len()
}
