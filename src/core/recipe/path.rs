//! Paths as patterns. Identifiers collapse to `:id`, so that a mock made on one record applies to
//! the next, and so that no identifier or token is stored in a key.

use crate::http::{Url, decode};
use crate::words::mentions;

/// A path with its identifiers collapsed: as the closest of the host's templates has it, if one
/// matches, or else by the look of each segment.
pub fn pattern(path: &str, templates: &[String]) -> String {
    let fitting = templates.iter().filter_map(|template| Some((closeness(template, path)?, template)));
    let collapsed: Vec<String> = match fitting.max_by_key(|(closeness, _)| *closeness) {
        Some((_, template)) => {
            segments(template).map(|part| if is_wildcard(part) { ":id" } else { part }.to_owned()).collect()
        }
        None => {
            segments(path).map(|segment| collapse(segment).unwrap_or_else(|| segment.to_owned())).collect()
        }
    };
    format!("/{}", collapsed.join("/"))
}

/// An address as a route pattern. A hash router's `#/path` is part of it.
pub fn route(url: &str, templates: &[String]) -> String {
    let (path, hash) = route_parts(url);
    let route = pattern(path, templates);
    if hash.is_empty() { route } else { format!("{route}#{}", pattern(hash, templates)) }
}

/// The page that an address is of: its path, and a hash router's. A query or an anchor makes no other page.
pub fn page(url: &str) -> String {
    let (path, hash) = route_parts(url);
    let path = path.trim_matches('/');
    if hash.is_empty() { format!("/{path}") } else { format!("/{path}#{hash}") }
}

/// Whether an address is on a route.
pub fn route_matches(route: &str, url: &str) -> bool {
    let ((path_pattern, hash_pattern), (path, hash)) = (route_parts(route), route_parts(url));
    closeness(path_pattern, path).is_some() && closeness(hash_pattern, hash).is_some()
}

fn route_parts(url: &str) -> (&str, &str) {
    let url = Url::new(url);
    let hash = url.fragment.unwrap_or_default().trim_start_matches('!');
    let hash = if hash.starts_with('/') { hash.split(['?', '#']).next().unwrap_or_default() } else { "" };
    (url.path, hash.trim_end_matches('/'))
}

/// How closely a pattern matches a path, if it does: a literal is closer than a wildcard.
pub fn closeness(pattern: &str, path: &str) -> Option<usize> {
    let (mut parts, mut segments) = (segments(pattern), segments(path));
    let mut closeness = 0;
    loop {
        closeness += match (parts.next(), segments.next()) {
            (None, None) => return Some(closeness),
            (Some(part), Some(_)) if is_wildcard(part) => 0,
            (Some(part), Some(segment)) if part == segment || decode(part) == decode(segment) => 2,
            (Some(part), Some(segment)) if collapse(segment).is_some_and(|collapsed| collapsed == part) => 1,
            _ => return None,
        };
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

/// `:id`, or any parameter as Express, OpenAPI or Next spell one.
fn is_wildcard(part: &str) -> bool {
    let name = part
        .strip_prefix(':')
        .or_else(|| part.strip_prefix('{')?.strip_suffix('}'))
        .or_else(|| part.strip_prefix('[')?.strip_suffix(']'));
    name.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)))
}

/// A segment's pattern, if it holds an identifier: bare, in `Products(1)`, or before `.json` or `:cancel`.
fn collapse(segment: &str) -> Option<String> {
    if segment.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let segment = decode(segment);
    if let Some((name, key)) = segment.strip_suffix(')').and_then(|open| open.split_once('(')) {
        return (!name.is_empty() && !key.is_empty()).then(|| format!("{name}(:id)"));
    }
    if is_identifier(&segment) {
        return Some(":id".to_owned());
    }
    let (id, suffix) = segment.split_at_checked(segment.rfind(['.', ':'])?)?;
    let is_word = suffix.bytes().skip(1).all(|byte| byte.is_ascii_alphabetic());
    (is_word && is_identifier(id)).then(|| format!(":id{suffix}"))
}

/// Whether text is made by a program to name one thing, and so is no word of an API's own.
pub fn is_identifier(text: &str) -> bool {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    let hex = text.bytes().filter(u8::is_ascii_hexdigit).count();
    let dashes = text.bytes().filter(|&byte| byte == b'-').count();
    let is_hex = hex == text.len() && hex >= 16 && has_digit;
    let is_uuid = text.len() == 36 && hex == 32 && dashes == 4;
    let is_ulid = text.len() == 26
        && text.starts_with(|first| ('0'..='7').contains(&first))
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_address = text.split_once('@').is_some_and(|(name, host)| !name.is_empty() && mentions(host, "."));
    // `PROJ-12`, `ord_100245`, `cus_QXg1o8vc`; not `top_10`, `oauth_v2` or `report-2026`.
    let is_prefixed = text.rsplit_once(['_', '-']).is_some_and(|(prefix, tail)| {
        let is_project = !prefix.is_empty() && prefix.bytes().all(|byte| byte.is_ascii_uppercase());
        (digits(tail) && (is_project || tail.len() >= 5)) || (mentions(text, "_") && is_random(tail, 6))
    });
    digits(text)
        || is_hex
        || is_uuid
        || is_ulid
        || is_address
        || is_prefixed
        || is_random(text, 16)
        || crate::mask::is_jwt(text)
}

/// Whether text changes between digits and letters, or between cases, more often than words do.
fn is_random(text: &str, shortest: usize) -> bool {
    let in_alphabet = |byte: u8| byte.is_ascii_alphanumeric() || b"_-=".contains(&byte);
    if text.len() < shortest || !text.bytes().all(in_alphabet) {
        return false;
    }
    let (mut digit_turns, mut case_turns) = (0, 0);
    for (before, after) in text.bytes().zip(text.bytes().skip(1)) {
        if before.is_ascii_alphanumeric() && after.is_ascii_alphanumeric() {
            digit_turns += usize::from(before.is_ascii_digit() != after.is_ascii_digit());
            case_turns += usize::from(before.is_ascii_lowercase() && after.is_ascii_uppercase());
        }
    }
    let capitals = text.bytes().filter(u8::is_ascii_uppercase).count();
    digit_turns >= 3 || (case_turns + digit_turns >= 2 && case_turns > 0 && capitals * 3 > text.len())
}
