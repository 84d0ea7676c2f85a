//! A recipe without its secrets, for a link, a store or a comment. Reading a recipe masks nothing, so one
//! that was stored with a secret still opens whole.

use super::address::{is_secret_pair, origin};
use super::names::{is_password_name, is_secret_name};
use super::text::{holds_secret, secrets};
use super::values::{is_opaque, is_word};
use super::{LeftOut, Masked};
use crate::json::{Doc, Kind, Node, Object};
use crate::recipe::{Entry, Recipe, State, key};

/// The recipe without the secrets in its calls, its flags, its route and its sentence. A flag that holds
/// one is left out, so the page gets the flag's real value.
pub fn recipe(given: &Recipe) -> Masked<Recipe> {
    let mut left_out = LeftOut::default();
    let mut calls: Vec<Entry> = Vec::new();
    for call in given.calls.iter().map(entry) {
        left_out.extend(&call.left_out);
        // Two calls may have differed only by a secret, and a recipe that repeats a call is refused.
        if !calls.iter().any(|held| held.same_target(&call.value)) {
            calls.push(call.value);
        }
    }
    let value = Recipe {
        calls,
        flags: given.flags.as_ref().and_then(|json| flags(json, &mut left_out)),
        route: given.route.as_ref().map(|route| pattern("", route, &mut left_out)),
        request: given.request.as_ref().map(|sentence| left_out.text("part of the sentence", sentence)),
        reads: given.reads.iter().map(|read| entry(&Entry::new(read, State::Empty)).value.key).collect(),
        copies: given.copies.iter().filter(|(_, source)| !holds_secret(source)).cloned().collect(),
        ..given.clone()
    };
    Masked { value, left_out }
}

/// One call of a recipe without its secrets. It still names every request that it named before.
pub fn entry(given: &Entry) -> Masked<Entry> {
    let (mut value, mut left_out) = (given.clone(), LeftOut::default());
    value.origin = given.origin.as_ref().map(|given| origin(given, &mut left_out));
    value.route = given.route.as_ref().map(|route| pattern("", route, &mut left_out));
    value.key = match key::rest(&given.key) {
        Some((method, path)) => {
            let path = pattern(value.origin.as_deref().unwrap_or_default(), path, &mut left_out);
            format!("rest:{method} {path}")
        }
        // A codec's name and its colon could be taken for a secret's.
        None => {
            let name = key::label(&given.key);
            [given.key.strip_suffix(name).unwrap_or_default(), &left_out.text("part of a key", name)].concat()
        }
    };
    value.query.retain(|wanted| {
        let is_secret = is_secret_pair(&wanted.name, &wanted.value);
        if is_secret {
            left_out.add(&wanted.name);
        }
        !is_secret
    });
    Masked { value, left_out }
}

/// A path pattern with `:id` for each segment that holds a secret.
fn pattern(origin: &str, path: &str, left_out: &mut LeftOut) -> String {
    let mut found = secrets(&[origin, path].concat()).into_iter().peekable();
    let mut start = origin.len();
    let segments = path.split('/').map(|segment| {
        let (from, to) = (start, start + segment.len());
        start = to + 1;
        while found.next_if(|secret| secret.end <= from).is_some() {}
        if segment.is_empty() || found.peek().is_none_or(|secret| secret.start >= to) {
            return segment;
        }
        left_out.add("part of the path");
        ":id"
    });
    segments.collect::<Vec<_>>().join("/")
}

fn flags(json: &str, left_out: &mut LeftOut) -> Option<String> {
    let doc = Doc::parse(json.as_bytes()).ok()?;
    let (mut kept, mut is_whole) = (Object::new(), true);
    for flag in doc.root().children() {
        if is_secret_flag(&flag.key(), flag) {
            left_out.add(&format!("the flag {}", flag.key()));
            is_whole = false;
        } else {
            kept = kept.raw(&flag.key(), &flag.json());
        }
    }
    if is_whole { Some(json.to_owned()) } else { (!kept.is_empty()).then(|| kept.end()) }
}

/// A flag is often named after a feature, as `new-password-form` is, so its name alone proves nothing.
fn is_secret_flag(name: &str, value: Node) -> bool {
    holds_secret(name)
        || match value.kind() {
            Kind::Array => value.children().any(|item| is_secret_flag(name, item)),
            Kind::Object => value.children().any(|member| is_secret_flag(&member.key(), member)),
            _ => value.as_str().is_some_and(|text| {
                let is_password = is_password_name(name) && text.len() >= 6 && !is_word(&text);
                holds_secret(&text) || (is_secret_name(name) && (is_password || is_opaque(&text)))
            }),
        }
}
