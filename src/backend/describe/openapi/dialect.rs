//! The keywords that hold values, from each OpenAPI version's spelling into JSON Schema 2020-12's.
//! One of the wrong type is left out, since it would make the whole shape invalid.

use std::collections::HashSet;

use serde_json::{Map, Number, Value, json};

use crate::describe::{at, items, members};
use maple_core::words::listed;

const TYPES: &str = "null boolean object array number integer string";
const TEXTS: &str = "title description format pattern";
const BOUNDS: &str = "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf";
const COUNTS: &str =
    "minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains";
const COMPOSERS: [&str; 6] = ["$ref", "allOf", "anyOf", "oneOf", "not", "const"];

/// Whether a document's schemas are JSON Schema 2020-12, as they are from OpenAPI 3.1.
pub fn is_modern(root: &Value) -> bool {
    root.get("openapi").is_some_and(|version| !version.to_string().trim_matches('"').starts_with("3.0"))
}

/// Adds to `faults` each type or limit that makes no sense.
pub fn copy_values(schema: &Value, out: &mut Map<String, Value>, faults: &mut Vec<String>) {
    let types = types(at(schema, "type"), faults);
    // YAML reads an unquoted `1` or `true` as what it looks like, whatever the schema's type.
    let is_text = types.iter().filter(|kind| *kind != "null").eq(["string"]);
    let typed = |value: &Value| match value {
        Value::Number(_) | Value::Bool(_) if is_text => value.to_string().into(),
        _ => value.clone(),
    };
    for (keyword, value) in members(schema) {
        let (keyword, value) = match keyword.as_str() {
            "type" => match types.as_slice() {
                [] => continue,
                [only] => ("type", only.as_str().into()),
                _ => ("type", types.clone().into()),
            },
            "enum" | "examples" if !items(value).is_empty() => {
                (keyword.as_str(), distinct(items(value).iter().map(typed), Value::to_string).into())
            }
            "const" | "default" => (keyword.as_str(), typed(value)),
            "example" if !out.contains_key("examples") => ("examples", json!([typed(value)])),
            // OpenAPI 3.0 marks a bound as exclusive with a flag.
            "exclusiveMinimum" | "exclusiveMaximum" if value.is_boolean() => continue,
            keyword if listed(BOUNDS, keyword) || listed(COUNTS, keyword) => {
                let Some(limit) = limit(keyword, value) else {
                    faults.push(format!("{keyword} cannot be {value}, and is left out"));
                    continue;
                };
                let exclusive = [("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")]
                    .into_iter()
                    .find(|(bound, flag)| *bound == keyword && at(schema, flag) == true);
                (exclusive.map_or(keyword, |(_, flag)| flag), limit)
            }
            "uniqueItems" if value.is_boolean() => ("uniqueItems", value.clone()),
            "dependentRequired" if value.is_object() => ("dependentRequired", value.clone()),
            keyword if listed(TEXTS, keyword) && value.is_string() => (keyword, value.clone()),
            _ => continue,
        };
        out.insert(keyword.to_owned(), value);
    }
}

/// A limit as a number. Generators that take it from an annotation write it as text.
fn limit(keyword: &str, value: &Value) -> Option<Value> {
    let number: Number =
        value.as_str().map_or(value.as_number().cloned(), |text| text.trim().parse().ok())?;
    let size = number.as_f64()?;
    match keyword {
        _ if listed(COUNTS, keyword) => (size >= 0.0 && size.fract() == 0.0).then(|| (size as u64).into()),
        "multipleOf" if size <= 0.0 => None,
        _ => Some(number.into()),
    }
}

fn types(given: &Value, faults: &mut Vec<String>) -> Vec<String> {
    let given = given.as_array().map_or(std::slice::from_ref(given), |list| list);
    // An unquoted `null` in YAML's `[string, null]` is no text.
    let name = |kind: &Value| {
        Some(kind.as_str().or((given.len() > 1).then_some("null"))?.trim().to_ascii_lowercase())
    };
    let (known, unknown): (Vec<_>, _) = given.iter().filter_map(name).partition(|kind| listed(TYPES, kind));
    let unknown = unknown.iter().filter(|kind| !listed("file any", kind));
    faults.extend(unknown.map(|kind| format!("\"{kind}\" is no type, and is left out")));
    distinct(known.into_iter(), String::clone)
}

/// The names in `required`, and those of the properties that say `required: true` themselves.
pub fn required(schema: &Value) -> Vec<String> {
    let listed =
        items(at(schema, "required")).iter().map(|name| name.as_str().map_or(name.to_string(), String::from));
    let marked = members(at(schema, "properties")).filter(|(_, property)| at(property, "required") == true);
    distinct(listed.chain(marked.map(|(name, _)| name.clone())), String::clone)
}

/// `out`, allowing `null` too if the document's `schema` says that it is nullable.
pub fn or_null(schema: &Value, mut out: Map<String, Value>) -> Value {
    if at(schema, "nullable") != true && at(schema, "x-nullable") != true {
        return out.into();
    }
    if COMPOSERS.iter().any(|keyword| out.contains_key(*keyword)) {
        return json!({ "anyOf": [out, { "type": "null" }] });
    }
    for (keyword, null) in [("type", json!("null")), ("enum", Value::Null)] {
        let Some(allowed) = out.get_mut(keyword) else { continue };
        let mut list = allowed.as_array().cloned().unwrap_or_else(|| vec![allowed.clone()]);
        if !list.contains(&null) {
            list.push(null);
        }
        *allowed = list.into();
    }
    out.into()
}

fn distinct<T>(all: impl Iterator<Item = T>, key: fn(&T) -> String) -> Vec<T> {
    let mut seen = HashSet::new();
    all.filter(|item| seen.insert(key(item))).collect()
}
