//! An address without its secrets. A secret parameter is left out and not masked, since the address must
//! still open. What is kept stays byte for byte.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::names::is_secret_parameter;
use super::text::holds_secret;
use super::values::is_word;
use super::{LeftOut, Masked};
use crate::http::{self, Url, decode_form};
use crate::words::mentions;

/// An address that is nested or encoded more often than this is left out whole if it holds a secret.
const MAX_NESTING: u8 = 6;
/// The shortest value that is also read as base64.
const SHORTEST_BASE64: usize = 16;

/// The address without its user's name and password, and without the secrets in its path, its query, its
/// fragment, and any address that a parameter holds.
pub fn address(url: &str) -> Masked<String> {
    let mut left_out = LeftOut::default();
    Masked { value: clean(url, 0, &mut left_out), left_out }
}

fn clean(url: &str, nesting: u8, left_out: &mut LeftOut) -> String {
    let url = Url::new(url);
    // Some keys are known by the host before them.
    let place = [&origin(url.origin, left_out), url.path].concat();
    let place = left_out.text("part of the path", &place);
    let query = url.query.and_then(|query| pairs(query, nesting, left_out));
    let fragment = url.fragment.and_then(|fragment| match fragment.split_once('?') {
        // A hash router's route.
        Some((route, query)) if !mentions(route, "=") => {
            let route = left_out.text("part of the path", route);
            Some(pairs(query, nesting, left_out).map_or(route.clone(), |query| format!("{route}?{query}")))
        }
        _ if mentions(fragment, "=") => pairs(fragment, nesting, left_out),
        _ => Some(left_out.text("part of the path", fragment)),
    });
    Url { origin: "", path: &place, query: query.as_deref(), fragment: fragment.as_deref() }.write()
}

/// An origin without a user's name and password.
pub fn origin(origin: &str, left_out: &mut LeftOut) -> String {
    match (origin.split_once("//"), origin.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, host))) => {
            left_out.add("the user name and password");
            format!("{scheme}//{host}")
        }
        _ => origin.to_owned(),
    }
}

/// What is kept of a query, if anything.
fn pairs(query: &str, nesting: u8, left_out: &mut LeftOut) -> Option<String> {
    let has_state = http::pairs(query).any(|(name, _)| name == "state");
    let mut keep = |pair: &str| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let (name, plain) = (decode_form(name), decode_form(value));
        // OAuth sends `state` beside its code, which may be too short to look random.
        let is_grant = has_state
            && name == "code"
            && plain.len() >= 6
            && !is_word(&plain)
            && plain != plain.to_ascii_uppercase();
        if is_grant || is_secret_parameter(&name, &plain) || holds_secret(&name) {
            left_out.add(&name);
            return None;
        }
        if !hides_secret(&plain, nesting) {
            return Some(pair.to_owned());
        }
        let inner = nested(&plain, nesting + 1, left_out);
        if inner.is_none() {
            left_out.add(&name);
        }
        Some([pair.strip_suffix(value)?, &http::encode(&inner?)].concat())
    };
    let kept: Vec<_> = query.split('&').filter_map(&mut keep).collect();
    (!kept.is_empty()).then(|| kept.join("&"))
}

/// Whether a parameter is secret by its name or by its value. Both are decoded.
pub fn is_secret_pair(name: &str, value: &str) -> bool {
    is_secret_parameter(name, value) || holds_secret(name) || hides_secret(value, 0)
}

/// Whether a value holds a secret, as it is or in base64, which is how OAuth's `state` carries an address.
fn hides_secret(value: &str, nesting: u8) -> bool {
    let in_base64 = || {
        let spelled = value.trim_end_matches('=').replace(['+', ' '], "-").replace('/', "_");
        let plain = URL_SAFE_NO_PAD.decode(spelled).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        plain.is_some_and(|plain| holds_secret(&plain))
    };
    let in_address = || clean(value, nesting + 1, &mut LeftOut::default()) != value;
    holds_secret(value)
        || (value.len() >= SHORTEST_BASE64 && in_base64())
        || (nesting == 0 && is_address(value) && in_address())
}

fn is_address(text: &str) -> bool {
    text.starts_with(['/', '?', '#']) || !Url::new(text).origin.is_empty()
}

/// A parameter's value without its secrets, if it is an address that can do without them.
fn nested(value: &str, nesting: u8, left_out: &mut LeftOut) -> Option<String> {
    if nesting > MAX_NESTING {
        return None;
    }
    if is_address(value) {
        return Some(clean(value, nesting, left_out)).filter(|kept| !holds_secret(kept));
    }
    let decoded = Some(http::decode(value)).filter(|decoded| decoded != value)?;
    Some(http::encode(&nested(&decoded, nesting + 1, left_out)?))
}
