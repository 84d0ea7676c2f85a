//! A call's schema as a line of names, `items [Review: id, repo], total`, to add to its summary.
//! Enums, examples and defaults are values, and are never read.

use std::collections::HashSet;

use serde_json::Value;

use super::MAX_SUMMARY;
use super::ask::cut;
use crate::words::split;

const DEPTH: usize = 2;
/// How many fields are named at the top, and further in.
const FIELDS: [usize; DEPTH] = [24, 8];
/// How many parts of one schema are read, through references and unions.
const PARTS: usize = 12;
const DESCRIPTION: usize = 120;

/// The page's summary and the schema's line: whichever holds the other's words, or else both.
pub fn add(summary: &str, schema: &Value) -> String {
    let mut line = match parts(schema, schema).iter().find_map(|part| part.get("items")) {
        Some(item) => format!("[{}]", record(schema, item, 0)),
        None => record(schema, schema, 0),
    };
    if let Some(description) = parts(schema, schema).iter().find_map(|part| part.get("description")?.as_str())
    {
        line = format!("{line}. {}", cut(description.lines().next().unwrap_or_default(), DESCRIPTION));
    }
    let [own, described] = [summary, &line].map(|text| split(text).into_iter().collect::<HashSet<_>>());
    let joined = if described.is_subset(&own) {
        summary.to_owned()
    } else if own.is_subset(&described) {
        line
    } else {
        format!("{} — {line}", cut(summary, MAX_SUMMARY.saturating_sub(line.len() + 3).max(MAX_SUMMARY / 2)))
    };
    cut(&joined, MAX_SUMMARY).to_owned()
}

/// A schema, what it refers to, and what it is made of.
fn parts<'a>(root: &'a Value, schema: &'a Value) -> Vec<&'a Value> {
    let (mut parts, mut next) = (vec![schema], 0);
    while let Some(&part) = parts.get(next) {
        parts.extend(reference(part).and_then(|path| root.pointer(&crate::http::decode(path))));
        parts.extend(
            ["allOf", "anyOf", "oneOf"].iter().filter_map(|name| part.get(name)?.as_array()).flatten(),
        );
        parts.truncate(PARTS);
        next += 1;
    }
    parts
}

fn reference(schema: &Value) -> Option<&str> {
    schema.get("$ref")?.as_str()?.strip_prefix('#')
}

fn record(root: &Value, schema: &Value, depth: usize) -> String {
    let Some(&most) = FIELDS.get(depth) else { return String::new() };
    let all = parts(root, schema);
    let title = all.iter().find_map(|part| part.get("title")?.as_str());
    let name = title.or_else(|| all.iter().find_map(|part| reference(part)?.rsplit('/').next()));
    let mut seen = HashSet::new();
    let properties = all.iter().filter_map(|part| part.get("properties")?.as_object()).flatten();
    let mut properties = properties.filter(|(name, _)| seen.insert(*name));
    let field = |(name, schema): (&String, &Value)| match parts(root, schema)
        .iter()
        .find_map(|part| part.get("items"))
        .map(|item| record(root, item, depth + 1))
    {
        Some(item) if !item.is_empty() => format!("{name} [{item}]"),
        _ => name.clone(),
    };
    let mut fields: Vec<_> = properties.by_ref().take(most).map(field).collect();
    fields.extend(properties.next().map(|_| "…".to_owned()));
    match name {
        Some(name) if !fields.is_empty() => format!("{name}: {}", fields.join(", ")),
        _ => fields.join(", "),
    }
}
