//! A call's key: its spelling, and which requests a recipe's key names.

use super::{Entry, State, Wanted, path};
use crate::http::{Url, decode_form};
use crate::words::mentions;

/// Names every read that no other entry names.
pub const ANY_READS: &str = "any:reads";
/// Names every write that no other entry names.
pub const ANY_WRITES: &str = "any:writes";

/// What is wrong with a key, if anything. The grammar after the colon is its codec's.
pub fn problem(key: &str) -> Option<&'static str> {
    let (codec, name) = key.split_once(':').unwrap_or_default();
    let named = name.starts_with(|first: char| !first.is_whitespace());
    if codec.is_empty() || !codec.bytes().all(|byte| byte.is_ascii_lowercase()) || !named {
        Some("must be a codec's name, a colon and a call, such as rest:GET /api/projects")
    } else if codec == "any" && key != ANY_READS && key != ANY_WRITES {
        Some("must be any:reads or any:writes")
    } else {
        None
    }
}

/// The entry for a key that a person typed, who may leave out `rest:` and `GET` or paste a URL.
pub fn typed(text: &str, state: State) -> Result<Entry, &'static str> {
    let text = text.trim();
    let is_address = |text: &str| text.starts_with('/') || Url::new(text).origin.starts_with("http");
    let key = match text.split_once(' ') {
        _ if is_address(text) => format!("rest:GET {text}"),
        Some((method, address)) if !mentions(method, ":") && is_address(address.trim()) => {
            format!("rest:{text}")
        }
        _ => text.to_owned(),
    };
    if let Some(problem) = problem(&key) {
        return Err(problem);
    }
    let mut entry = Entry::new(&key, state);
    tidy(&mut entry);
    Ok(entry)
}

/// Spells an entry as requests are keyed, since it could otherwise never match: the method in upper
/// case, no trailing slash, and a pasted URL's origin and query as the modifiers that they mean.
pub(super) fn tidy(entry: &mut Entry) {
    let key = entry.key.clone();
    if let Some((method, address)) = rest(&key) {
        let url = Url::new(address.trim_ascii_start());
        let path =
            url.segments().map(str::trim).filter(|segment| !segment.is_empty()).collect::<Vec<_>>().join("/");
        entry.key = format!("rest:{} /{path}", method.to_ascii_uppercase());
        if !url.origin.is_empty() {
            entry.origin.get_or_insert_with(|| url.origin.to_owned());
        }
        for (name, value) in url.pairs() {
            entry.query.push(Wanted { name: decode_form(name), value: decode_form(value), quoted: true });
        }
    }
    if let Some(origin) = &mut entry.origin {
        *origin = origin.trim().trim_end_matches('/').to_ascii_lowercase();
    }
}

pub(super) fn is_origin(text: &str) -> bool {
    let url = Url::new(text);
    url.origin == text && !url.host().is_empty()
}

/// A REST key's method and path.
pub fn rest(key: &str) -> Option<(&str, &str)> {
    key.strip_prefix("rest:")?.split_once(' ')
}

/// How closely a recipe's key names a call, if it does; higher is closer. `path` is the request's
/// own, since a REST key may name by a literal what the call's key collapsed.
pub fn closeness(named: &str, key: &str, path: &str) -> Option<usize> {
    match (rest(named), rest(key)) {
        (Some((named_method, pattern)), Some((method, _))) if named_method == method => {
            path::closeness(pattern, path)
        }
        _ => (named == key).then_some(0),
    }
}

/// A key without its codec's name, as people read it.
pub fn label(key: &str) -> &str {
    key.split_once(':').map_or(key, |(_, call)| call)
}
