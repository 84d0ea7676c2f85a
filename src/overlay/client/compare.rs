//! The before and after view. Lists are folded after a few items, so that the envelope beside a long
//! list stays in sight and the cost does not follow the size of the body.

use serde::Serialize;

use maple_core::json::{Doc, Kind, Node};
use maple_core::status::Comparison;
use maple_core::words::digits;

const ITEMS: usize = 3;
const LINES: usize = 300;
const COLUMNS: usize = 200;

/// An answer before and after its state, as indented JSON.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockComparison"))]
pub struct Sides {
    pub before: Vec<CodeLine>,
    pub after: Vec<CodeLine>,
}

/// One line of one side.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockCodeLine"))]
pub struct CodeLine {
    pub text: String,
    /// Whether the other side has something else at this place, or nothing.
    pub changed: bool,
    /// Whether it stands for a whole list or object, of which the start is enough.
    pub folded: bool,
}

impl Sides {
    pub(super) fn new(Comparison { before, after, .. }: &Comparison) -> Self {
        let docs = [before, after].map(|json| Doc::parse(json.as_ref()?.as_bytes()).ok());
        let [before, after] = docs.each_ref().map(|doc| doc.as_ref().map(Doc::root));
        Self { before: side(before, after), after: side(after, before) }
    }
}

fn side(node: Option<Node>, other: Option<Node>) -> Vec<CodeLine> {
    let mut lines = Lines(Vec::new());
    match node {
        Some(node) => lines.value(0, "", node, other.or(Some(node))),
        None => lines.push(0, &["Not kept"], false),
    }
    lines.0
}

struct Lines(Vec<CodeLine>);

impl Lines {
    fn push(&mut self, depth: usize, parts: &[&str], changed: bool) {
        let mut marks = parts.iter().flat_map(|part| part.chars()).filter(|mark| *mark >= ' ');
        let mut text = "  ".repeat(depth);
        text.extend(marks.by_ref().take(COLUMNS));
        text.extend(marks.next().map(|_| '…'));
        self.0.push(CodeLine {
            text,
            changed,
            folded: parts.last().is_some_and(|last| last.starts_with(['[', '{'])),
        });
    }

    /// Writes `node`; `other` is what the other side has in its place.
    fn value(&mut self, depth: usize, name: &str, node: Node, other: Option<Node>) {
        let is_list = node.kind() == Kind::Array;
        let other = other.filter(|other| other.kind() == node.kind());
        let changed = other.is_none_or(|other| other.raw() != node.raw());
        // Only what differs inside is spread out; what is the same, or is on one side only, takes a line.
        let spread = depth == 0 || (changed && (is_list || other.is_some()));
        if !spread || !(is_list || node.kind() == Kind::Object) || node.is_empty() {
            return self.push(depth, &[name, &node.json()], changed);
        }
        let (open, close, room) = if is_list { ("[", "]", ITEMS) } else { ("{", "}", LINES) };
        self.push(depth, &[name, open], other.is_none());
        for (index, child) in node.children().enumerate() {
            if index == room || self.0.len() >= LINES {
                let changed = other.is_none_or(|other| other.len() != node.len());
                self.push(depth + 1, &["… ", &digits(node.len() - index), " more"], changed);
                break;
            }
            if is_list {
                self.value(depth + 1, "", child, other.and_then(|other| other.item(index)));
            } else {
                let key = child.key();
                self.value(depth + 1, &format!("{key}: "), child, other.and_then(|other| other.get(&key)));
            }
        }
        self.push(depth, &[close], other.is_none());
    }
}
