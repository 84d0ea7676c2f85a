//! Writes tables out as plain JSON. A shared row is written at each mention, and a row inside itself as null.

use super::framework::Frame;
use super::rows::{Form, Reference, Row, Rows, Syntax, TURBO_NULL};
use super::{Refusal, UNREADABLE};
use crate::json::{Edits, Kind, MAX_BYTES, MAX_DEPTH, Node};
use crate::reshape::superjson::PAST_LIMITS;

/// An expansion may be this many times its body, and [`ALLOWANCE`] bytes more. A few rows that each name the
/// next one twice would otherwise fill any memory.
const GROWTH: usize = 32;
const ALLOWANCE: usize = 4 * 1024 * 1024;
/// Annotations nest twice as deep as their values.
const DEEPEST: usize = MAX_DEPTH / 2 - 4;

pub struct Expansion {
    /// An array of each table's value, and then the body's first line with a 0 for each table.
    pub json: Vec<u8>,
    /// An array with an item for each of those tables' values, in document order: null for a plain scalar, or
    /// else the value's reference. That is a string where no state may change the value.
    pub marks: Vec<u8>,
}

impl Expansion {
    /// Adds the tables of a body's lines to `rows`, and expands them.
    pub fn new<'d>(rows: &mut Rows<'d>, lines: Node<'d>, frame: Frame) -> Result<Self, Refusal> {
        let mut later = lines.children();
        let first = later.next().ok_or(UNREADABLE)?;
        let (mut envelope, mut roots) = (Edits::of(first), Vec::new());
        for place in frame.tables(first) {
            let table = if frame == Frame::Action { later.next() } else { Some(place) };
            roots.push(table.and_then(|table| rows.add(table)).ok_or(UNREADABLE)?);
            envelope.replace(place, "0");
        }
        later.try_for_each(|line| rows.settle(line)).ok_or(UNREADABLE)?;

        let limit = lines.raw().len().saturating_mul(GROWTH).saturating_add(ALLOWANCE).min(MAX_BYTES);
        let mut expander =
            Expander { rows, json: b"[".into(), marks: b"[null".into(), open: Vec::new(), limit };
        for root in roots {
            expander.value(root)?;
            expander.json.push(b',');
        }
        let Expander { mut json, mut marks, .. } = expander;
        json.extend(envelope.write());
        json.push(b']');
        marks.push(b']');
        Ok(Self { json, marks })
    }
}

struct Expander<'r, 'd> {
    rows: &'r Rows<'d>,
    json: Vec<u8>,
    marks: Vec<u8>,
    /// The containers that are being written.
    open: Vec<Reference>,
    limit: usize,
}

impl<'d> Expander<'_, 'd> {
    /// Writes a value. Its mark is its outermost row, from which the writer finds the same wrappers again.
    fn value(&mut self, outermost: Reference) -> Result<(), Refusal> {
        if self.json.len() + self.marks.len() > self.limit || self.open.len() > DEEPEST {
            return Err(PAST_LIMITS);
        }
        let (mut reference, mut transparent) = (outermost, true);
        for _ in 0..DEEPEST {
            let Some(row) = self.rows.get(reference).filter(|_| !self.open.contains(&reference)) else {
                let is_null = self.rows.syntax == Syntax::Turbo && reference == TURBO_NULL;
                self.mark(
                    Some(outermost).filter(|_| !is_null || outermost != reference),
                    transparent && is_null,
                );
                self.json.extend(b"null");
                return Ok(());
            };
            let form = self.rows.form(row).ok_or(UNREADABLE)?;
            let is_scalar = matches!(form, Form::Scalar);
            transparent &= is_scalar || self.rows.is_transparent(row, &form);
            if let Form::Wrapper(inner) | Form::Promise(Some((inner, _))) = form {
                reference = inner;
                continue;
            }
            self.mark(Some(outermost).filter(|_| !is_scalar || outermost != reference), transparent);
            self.open.push(reference);
            self.contents(row, form)?;
            self.open.pop();
            return Ok(());
        }
        Err(PAST_LIMITS)
    }

    fn contents(&mut self, row: Row<'d>, form: Form<'d>) -> Result<(), Refusal> {
        match form {
            Form::Scalar => self.json.extend(row.node.raw()),
            Form::Literal(value) => self.literal(value)?,
            Form::Wrapper(_) | Form::Promise(_) => self.json.extend(b"null"),
            Form::Record(members) => {
                self.json.push(b'{');
                for (place, (name, member)) in members.into_iter().enumerate() {
                    self.json.extend(if place == 0 { &b"\""[..] } else { b",\"" });
                    self.json.extend(name);
                    self.json.extend(b"\":");
                    self.value(member)?;
                }
                self.json.push(b'}');
            }
            Form::List | Form::Tuple => {
                self.json.push(b'[');
                for (place, cell) in row.cells().enumerate() {
                    self.json.extend((place > 0).then_some(b','));
                    if matches!(form, Form::List) || self.rows.refers(row, place, cell) {
                        self.value(self.rows.follow(row, cell).ok_or(UNREADABLE)?)?;
                    } else {
                        self.mark(None, true);
                        self.literal(cell)?;
                    }
                }
                self.json.push(b']');
            }
        }
        Ok(())
    }

    /// An array or an object written in place could hide references.
    fn literal(&mut self, value: Node) -> Result<(), Refusal> {
        self.json.extend(value.raw());
        if matches!(value.kind(), Kind::Array | Kind::Object) { Err(UNREADABLE) } else { Ok(()) }
    }

    fn mark(&mut self, reference: Option<Reference>, transparent: bool) {
        let mut digits = itoa::Buffer::new();
        let quote = if transparent || reference.is_none() { "" } else { "\"" };
        let mark = reference.map_or("null", |reference| digits.format(reference));
        [",", quote, mark, quote].iter().for_each(|piece| self.marks.extend(piece.as_bytes()));
    }
}
