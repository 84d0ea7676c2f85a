//! The names in an answer, as a line: `items [id, title], total`.
//!
//! A map's keys are values, and nothing marks an object as a map. So wherever an object could be
//! one, a key is kept only if it is known to be a name: a lost name costs a little accuracy, and a
//! kept value is a leak.

use super::MAX_SUMMARY;
use super::sentence::stems;
use super::vocabulary::{ANCHORS, FIELD_NAMES, MAPS};
use crate::json::{Doc, Kind, Node};
use crate::words::{listed, split};

const DEPTH: usize = 3;
/// How many members of an object are looked at.
const MEMBERS: usize = 40;
/// How many names a nested object gives. Fewer are tried until the lists at the top all fit in the line.
const NESTED_NAMES: [usize; 3] = [12, 4, 1];
/// An object with more members than this, all of one type, is a map.
const UNIFORM_FIELDS: usize = 16;

pub fn of(key: &str, answer: &[u8]) -> String {
    let Ok(doc) = Doc::parse(answer) else { return String::new() };
    let is_graphql = key.starts_with("graphql:");
    // superjson's `meta` is keyed by paths, which run through a map's keys.
    let data = doc.root().get(if is_graphql { "data" } else { "json" }).unwrap_or(doc.root());
    let mut names = String::new();
    for nested in NESTED_NAMES {
        names = Names { known: stems(key), is_graphql, nested }.of(data, 0);
        if names.len() < MAX_SUMMARY {
            break;
        }
    }
    if data.kind() == Kind::Array { format!("[{names}]") } else { names }
}

struct Names {
    /// The words of the call's key, which the planner is told anyway.
    known: Vec<String>,
    is_graphql: bool,
    nested: usize,
}

impl Names {
    fn of(&self, value: Node, depth: usize) -> String {
        let is_list = value.kind() == Kind::Array;
        let object =
            if is_list { value.children().find(|item| item.kind() != Kind::Null) } else { Some(value) };
        let Some(object) = object.filter(|object| object.kind() == Kind::Object && depth < DEPTH) else {
            return String::new();
        };
        let members: Vec<_> = object.children().take(MEMBERS).collect();
        let mut kinds = members.iter().map(|member| member.kind()).filter(|kind| *kind != Kind::Null);
        let is_uniform = kinds.next().is_none_or(|first| kinds.all(|kind| kind == first));
        let is_record = members.iter().any(|member| listed(ANCHORS, &member.key().to_ascii_lowercase()));
        let is_map = split(&value.key()).iter().any(|word| listed(MAPS, word))
            || (is_uniform && members.len() > UNIFORM_FIELDS);
        let is_map = is_map && !is_list && !is_record;
        let may_be_map =
            !is_record && (is_uniform || !members.iter().all(|member| is_name(member.raw_key())));
        // `{projects: [], teams: []}`, as an answer or just inside its wrapper.
        let is_wrapper = depth == 0 || listed("data result _embedded", &value.key());
        let may_be_map = may_be_map && !(is_wrapper && members.iter().all(|member| is_plural_list(*member)));
        let mut names = Vec::new();
        for member in &members {
            let is_twin = members.iter().any(|other| other != member && are_alike(*other, *member));
            let key = member.key();
            let last = split(&key).pop().unwrap_or_default();
            let is_known =
                listed(FIELD_NAMES, &last) || stems(&key).iter().all(|word| self.known.contains(word));
            let is_kept = (self.is_graphql && depth == 0) || is_known || !(may_be_map || is_twin);
            let is_kept = is_kept && !is_map && is_name(member.raw_key());
            let inner = self.of(*member, depth + 1);
            let name = match (is_kept, member.kind()) {
                (true, Kind::Array) => format!("{key} [{inner}]"),
                (true, _) if inner.is_empty() => key.into(),
                (true, _) => format!("{key} {{{inner}}}"),
                (false, _) if inner.is_empty() => continue,
                (false, _) => format!("[{inner}]"),
            };
            if !names.contains(&name) && (depth == 0 || names.len() < self.nested) {
                names.push(name);
            }
        }
        names.join(", ")
    }
}

/// Whether a key is spelled as programs name fields: no spaces, dots or dashes, and no digit but a last.
fn is_name(key: &[u8]) -> bool {
    let letters = match key {
        [b'@' | b'$', rest @ ..] => rest,
        [rest @ .., b'0'..=b'9'] if rest.len() > 3 => rest,
        key => key,
    };
    (1..40).contains(&letters.len()) && letters.iter().all(|byte| byte.is_ascii_alphabetic() || *byte == b'_')
}

fn is_plural_list(member: Node) -> bool {
    let is_plural = matches!(member.raw_key(), [b'a'..=b'z', .., before, b's'] if !b"aisu".contains(before));
    is_plural && member.kind() == Kind::Array
}

/// Whether two values are records, or lists of records, that open with the same fields.
fn are_alike(one: Node, other: Node) -> bool {
    fn opening(value: Node<'_>) -> Option<[&[u8]; 3]> {
        let record = if value.kind() == Kind::Array { value.children().next()? } else { value };
        let mut keys = record.children().map(Node::raw_key);
        (record.kind() == Kind::Object).then(|| [(); 3].map(|()| keys.next().unwrap_or_default()))
    }
    one.kind() == other.kind() && opening(one).is_some_and(|keys| Some(keys) == opening(other))
}
