//! Where an operation is served: its servers' paths, its template, and the keys that these match.

use serde_json::Value;

use crate::describe::{at, items, members};
use maple_core::http::{Url, decode};
use maple_core::recipe::path;

/// The path of each server in a `servers` list, with its variables at their defaults.
pub fn server_paths(servers: &Value) -> Vec<String> {
    let mut paths = Vec::new();
    for server in items(servers) {
        let url = at(server, "url").as_str().or(server.as_str()).unwrap_or_default().trim().to_owned();
        let url = members(at(server, "variables")).fold(url, |url, (name, variable)| {
            let default = at(variable, "default");
            url.replace(&format!("{{{name}}}"), &default.as_str().map_or(default.to_string(), String::from))
        });
        let url = Url::new(&url);
        // `api.example.com/v1`, `//api.example.com/v1` and Postman's `{{baseUrl}}` have a host but no scheme.
        let first = url.segments().next().unwrap_or_default();
        let is_rooted = !url.origin.is_empty() || (url.path.starts_with('/') && !url.path.starts_with("//"));
        let has_host = !is_rooted && (first.contains(['.', ':', '{']) || first == "localhost");
        let path = url.segments().skip(usize::from(has_host)).collect::<Vec<_>>().join("/");
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    paths
}

/// The segments of a template under a prefix. Some documents tell operations apart by `#` or `?`.
pub fn segments(prefix: &str, template: &str) -> Vec<String> {
    let template = Url { path: template.split(['#', '?']).next().unwrap_or_default(), ..Url::new("") };
    let spelled = |segment: &str| match segment.strip_prefix(':') {
        Some(name) => format!("{{{name}}}"),
        None => segment.to_owned(),
    };
    Url::new(prefix).segments().chain(template.segments()).map(spelled).collect()
}

/// The path that a recipe names a template by: `/orders/{id}` is `/orders/:id`.
pub fn key_path(template: &[String]) -> String {
    let spelled = |segment: &String| {
        let filled = literals(segment).join("0");
        let collapsed = path::pattern(&filled, &[]);
        if segment.contains('{') && !collapsed.contains(":id") { "/:id".to_owned() } else { collapsed }
    };
    if template.is_empty() { "/".to_owned() } else { template.iter().map(spelled).collect() }
}

/// How closely a template matches a key's segments, if it does. Earlier segments count for more.
pub fn closeness(template: &[String], key: &[&str]) -> Option<Vec<u8>> {
    // Between `/users/0` and `/users/{id}`, the key `/users/:id` is far likelier the second.
    let parameters = template.iter().filter(|part| part.contains('{')).count();
    let segments = template.iter().zip(key).map(|(part, segment)| segment_closeness(part, segment));
    segments.chain([Some(parameters as u8)]).collect()
}

fn segment_closeness(part: &str, segment: &str) -> Option<u8> {
    if !part.contains('{') {
        // A literal can look like an identifier, as in `/rest/api/3`, and the key has then collapsed it.
        let is_collapsed =
            || segment.contains(":id") && path::pattern(part, &[]).strip_prefix('/') == Some(segment);
        let is_encoded = || (part.contains('%') || segment.contains('%')) && decode(part) == decode(segment);
        return if part == segment || is_encoded() { Some(3) } else { is_collapsed().then_some(1) };
    }
    let literals = literals(part);
    let [first, between @ .., last] = literals.as_slice() else { return None };
    let inside = segment.strip_prefix(first)?.strip_suffix(last).filter(|inside| !inside.is_empty())?;
    between.iter().try_fold(inside, |rest, literal| Some(rest.split_once(literal)?.1))?;
    Some(if literals.concat().is_empty() { 1 } else { 2 })
}

/// The text around a segment's parameters: `{id}.json` has "" and ".json".
fn literals(part: &str) -> Vec<&str> {
    part.split('{').map(|piece| piece.split_once('}').map_or(piece, |(_, after)| after)).collect()
}
