//! Tells a table of references from ordinary JSON, by the body alone. Ordinary JSON is ruled out by its first
//! few values, or at worst by one look at the kind of each item.

use super::framework::Frame;
use super::rows::{Syntax, integer, key_row};
use super::{Payload, Refusal, UNREADABLE};
use crate::json::{Doc, Kind, MAX_BYTES, Node};
use crate::words::{listed, mentions, number};

const FOREIGN: Refusal =
    "the answer is a table of references in a format that is not understood, so it is left as it is";
/// With no framework's mark on it, a shorter devalue table could as well be ordinary JSON.
const FEWEST_ROWS: usize = 4;
/// The most members that any envelope known here has.
const WIDEST: usize = 6;

impl Payload {
    /// [`Payload::read`] for a body that has no index yet.
    pub fn of(body: &[u8]) -> Option<Result<Self, Refusal>> {
        Self::read(body, Doc::parse(body).ok().as_ref())
    }

    /// `None` for ordinary JSON, and an error for a table that cannot be read. `parsed` is the body's index, if
    /// the body is one JSON text.
    pub fn read(body: &[u8], parsed: Option<&Doc>) -> Option<Result<Self, Refusal>> {
        Self::suspect(body, parsed).filter(|read| !read.as_ref().is_ok_and(|payload| payload.is_doubtful))
    }

    /// [`Payload::read`], which also takes a table that is too short to be told from ordinary JSON.
    pub fn suspect(body: &[u8], parsed: Option<&Doc>) -> Option<Result<Self, Refusal>> {
        let first_line;
        let (root, later) = match parsed {
            Some(doc) => (doc.root(), &[][..]),
            None => {
                let end = memchr::memchr(b'\n', body).filter(|_| body.len() <= MAX_BYTES)?;
                first_line = Doc::parse(body.get(..end)?).ok()?;
                (first_line.root(), body.get(end..)?)
            }
        };
        let (syntax, frame) = match if root.kind() == Kind::Array { of_array(root) } else { of_object(root) }?
        {
            Ok(format) => format,
            Err(refusal) => return Some(Err(refusal)),
        };
        let mut lines = [b"[", root.raw()].concat();
        if frame == Frame::Action {
            lines.extend([b",", root.string("data")?.as_bytes()].concat());
        }
        for line in later.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty()) {
            match (
                syntax,
                line.iter().position(|byte| *byte == b':').and_then(|at| line.split_at_checked(at)),
            ) {
                (Syntax::Turbo, Some(([outcome @ (b'P' | b'E'), id @ ..], table))) => {
                    let name: &[u8] = if *outcome == b'P' { b",\"data\"" } else { b",\"error\"" };
                    lines.extend([b",{\"id\":", id, name, table, b"}"].concat());
                }
                _ if frame == Frame::Nodes => lines.extend([b",", line].concat()),
                _ => return Some(Err(UNREADABLE)),
            }
        }
        lines.push(b']');
        let is_doubtful = (syntax, frame) == (Syntax::Devalue, Frame::Bare) && root.len() < FEWEST_ROWS;
        Some(Ok(Self { lines, syntax, frame, ends_line: body.ends_with(b"\n"), is_doubtful }))
    }
}

type Format = Option<Result<(Syntax, Frame), Refusal>>;

fn of_object(root: Node) -> Format {
    if root.children().nth(WIDEST).is_some() {
        return None;
    }
    let has = |name, kind| root.get(name).is_some_and(|member| member.kind() == kind);
    let is_node = |node: Node| match node.get("type").map(Node::text) {
        Some(b"data") => node.get("data").is_some(),
        Some(kind) => kind == b"skip" || kind == b"error" && node.get("error").is_some(),
        None => node.kind() == Kind::Null,
    };
    let quotes_table = |name| {
        let text = root.string(name).unwrap_or_default();
        Doc::parse(text.as_bytes()).is_ok_and(|table| is_linked(table.root(), Kind::Number))
    };
    let frame = match root.get("type").map(Node::text) {
        Some(b"data")
            if root.get("nodes").is_some_and(|nodes| !nodes.is_empty() && nodes.children().all(is_node)) =>
        {
            Frame::Nodes
        }
        Some(b"redirect") if has("location", Kind::String) && root.len() == 2 => Frame::Nodes,
        Some(b"success" | b"failure") if has("status", Kind::Number) && quotes_table("data") => Frame::Action,
        // SvelteKit's remote functions, whose envelope changes from release to release.
        Some(b"result") if quotes_table("data") || quotes_table("result") => return Some(Err(FOREIGN)),
        _ => {
            let is_qwik = has("_entry", Kind::String) && has("_objs", Kind::Array);
            let is_seroval = has("t", Kind::Object) && has("f", Kind::Number) && has("m", Kind::Array)
                || has("t", Kind::Number)
                    && has("i", Kind::Number)
                    && (root.get("p").is_some_and(|members| members.get("k").is_some())
                        || has("a", Kind::Array) && has("o", Kind::Number));
            return (is_qwik || is_seroval).then_some(Err(FOREIGN));
        }
    };
    Some(Ok((Syntax::Devalue, frame)))
}

fn of_array(table: Node) -> Format {
    let first = table.children().next().filter(|first| !first.is_empty())?;
    let names_second = |value: Node| value.text() == b"1" || value.raw_key() == b"_1";
    if !first.extent().take(64).map(|at| first.peer(at)).any(names_second) {
        return None;
    }
    let is_nuxt =
        first.get("data").and_then(|data| table.item(data.as_u64()? as usize)).is_some_and(|data| {
            let reducer = data.item(0).and_then(Node::as_str).unwrap_or_default();
            first.get("prerenderedAt").is_some()
                && data.kind() == Kind::Object
                && data.get("prerenderedAt").is_none()
                || listed("ShallowReactive Reactive", &reducer)
        });
    if is_nuxt {
        return Some(Ok((Syntax::Devalue, Frame::Nuxt)));
    }
    let is_scalar = |row: Node| !matches!(row.kind(), Kind::Array | Kind::Object);
    if !table.children().any(is_scalar) {
        return None;
    }
    if !is_linked(table, Kind::Number) {
        // flatted writes each reference as a string.
        return is_linked(table, Kind::String).then_some(Err(FOREIGN));
    }
    let mut values = table.extent().map(|at| table.peer(at));
    let record = values.find(|value| value.kind() == Kind::Object && !value.is_empty())?;
    let is_turbo = record.children().all(|member| key_row(member).is_some());
    Some(Ok((if is_turbo { Syntax::Turbo } else { Syntax::Devalue }, Frame::Bare)))
}

/// Whether each row after the first is named by an earlier one, and plain rows hold nothing but references.
/// `spelling` is the kind of value that a reference is.
fn is_linked(table: Node, spelling: Kind) -> bool {
    let mut named = vec![false; table.len()];
    for (at, row) in table.children().enumerate() {
        if at > 0 && named.get(at) != Some(&true) {
            return false;
        }
        let is_tagged = spelling == Kind::Number
            && row.item(0).is_some_and(|tag| tag.kind() == Kind::String || tag.raw() == b"-7");
        for value in row.extent().skip(1).map(|at| row.peer(at)) {
            let target = number(value.text()).filter(|_| value.kind() == spelling);
            let mut name =
                |row: Option<u64>| named.get_mut(usize::try_from(row?).ok()?).map(|named| *named = true);
            name(key_row(value));
            let is_sound = name(target).is_some()
                || match spelling {
                    Kind::Number => matches!(integer(value.raw()), Some(-7..0)),
                    _ => matches!(value.kind(), Kind::Number | Kind::Bool | Kind::Null),
                };
            if !is_sound && !is_tagged {
                return false;
            }
        }
    }
    table.kind() == Kind::Array && !table.is_empty()
}

/// [`Payload::read`], which also refuses .NET's JSON with `$ref`s: each needs the object with that `$id` to stay.
pub fn to_reshape(body: &[u8], parsed: Option<&Doc>) -> Option<Result<Payload, Refusal>> {
    let has_pointers = parsed.map(Doc::root).is_some_and(|root| {
        let opens = |at| root.peer(at).raw() == b"\"1\"" && root.peer(at).raw_key() == b"$id";
        root.extent().take(3).any(opens) && mentions(body, "\"$ref\"")
    });
    if has_pointers { Some(Err(FOREIGN)) } else { Payload::read(body, parsed) }
}
