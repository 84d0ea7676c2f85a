//! What the rows of a table mean, as `parse.js` of devalue and `unflatten.ts` of turbo-stream 2 read them.

use crate::json::{Kind, Node};
use crate::reshape::job::address;
use crate::table::{Table, mix};
use crate::words::{listed, number};

/// Types that only wrap a value, so that a state may change what is inside.
const TRANSPARENT: &str = "Reactive ShallowReactive Ref ShallowRef SingleFetchClassInstance";
/// A tag is read at each mention of its row, and adds nothing to the expansion that would bound that work.
const LONGEST_TAG: usize = 128;
/// turbo-stream's reference to null. devalue gives null a row.
pub const TURBO_NULL: Reference = -5;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    /// Each table stands alone.
    Devalue,
    /// The rows of all lines are numbered together, and each member's name is a row too.
    Turbo,
}

/// A row's place among all rows. One below zero is a constant: undefined, NaN, a hole and the like.
pub type Reference = i32;

/// What kind of value a row is.
pub enum Form<'d> {
    Scalar,
    /// An array or a Set.
    List,
    /// An object, or a Map whose keys are all text. Names are still escaped.
    Record(Vec<(&'d [u8], Reference)>),
    /// A type around one other row.
    Wrapper(Reference),
    /// A promise, with its value and whether it was rejected, if the body has those.
    Promise(Option<(Reference, bool)>),
    /// A type with one value that is written in place: a Date, a BigInt, a URL.
    Literal(Node<'d>),
    /// Any other type, with its values and references.
    Tuple,
}

#[derive(Clone, Copy)]
pub struct Row<'d> {
    pub node: Node<'d>,
    /// The name of its type, or the number that opens a sparse array.
    pub tag: Option<Node<'d>>,
    /// The place that its references count from.
    base: usize,
}

impl<'d> Row<'d> {
    /// What follows its tag.
    pub fn cells(self) -> impl Iterator<Item = Node<'d>> {
        self.node.children().skip(usize::from(self.tag.is_some()))
    }

    /// Whether its tag is one of `names`.
    pub fn is(self, names: &str) -> bool {
        self.tag.and_then(Node::as_str).is_some_and(|tag| listed(names, &tag))
    }
}

/// The rows of every table of a body, and of the recording that lends to it.
pub struct Rows<'d> {
    pub syntax: Syntax,
    rows: Vec<Row<'d>>,
    /// For a promise, its value's reference in the low half, and above it whether it was rejected.
    settled: Table,
}

impl<'d> Rows<'d> {
    pub fn new(syntax: Syntax) -> Self {
        Self { syntax, rows: Vec::new(), settled: Table::default() }
    }

    /// Adds a table, and gives its root.
    pub fn add(&mut self, table: Node<'d>) -> Option<Reference> {
        if table.kind() != Kind::Array || table.is_empty() {
            return integer(table.raw()).filter(|constant| (-7..0).contains(constant));
        }
        let start = self.rows.len();
        let earlier =
            self.rows.last().filter(|row| self.syntax == Syntax::Turbo && row.node.same_document(table));
        let base = earlier.map_or(start, |row| row.base);
        for node in table.children() {
            let is_sparse = |tag: &Node| self.syntax == Syntax::Devalue && tag.raw() == b"-7";
            let tag = node.item(0).filter(|tag| tag.kind() == Kind::String || is_sparse(tag));
            if tag.is_some_and(|tag| tag.raw().len() > LONGEST_TAG) {
                return None;
            }
            self.rows.push(Row { node, tag, base });
        }
        // A promise whose value was sent before has only a reference to it.
        match self.rows.get(start).filter(|row| self.syntax == Syntax::Turbo && row.is("Z")) {
            Some(row) => self.follow(*row, row.cells().next()?),
            None => Some(start as Reference),
        }
    }

    /// Adds a later line, which settles a promise.
    pub fn settle(&mut self, line: Node<'d>) -> Option<()> {
        let value = self.add(line.get("data").or(line.get("error"))?)?;
        let rejected = u64::from(line.get("data").is_none());
        self.settled.insert(promise_key(line.get("id")?)?, u64::from(value as u32) | rejected << 32);
        Some(())
    }

    pub fn get(&self, reference: Reference) -> Option<Row<'d>> {
        self.rows.get(usize::try_from(reference).ok()?).copied()
    }

    /// What a cell of `row` refers to.
    pub fn follow(&self, row: Row, cell: Node) -> Option<Reference> {
        self.resolve(row, integer(cell.raw())?)
    }

    fn resolve(&self, row: Row, index: Reference) -> Option<Reference> {
        if index < 0 {
            return (index >= -7).then_some(index);
        }
        let reference = index.checked_add(row.base as Reference)?;
        (self.get(reference)?.base == row.base).then_some(reference)
    }

    /// Whether the cell at a place after a row's tag is a reference, and not a value.
    pub fn refers(&self, row: Row, place: usize, cell: Node) -> bool {
        cell.kind() == Kind::Number
            && match self.syntax {
                Syntax::Turbo => !row.is("D"),
                // A sparse array has its length, and then an index before each reference.
                Syntax::Devalue if row.tag.is_some_and(|tag| tag.kind() == Kind::Number) => {
                    place > 0 && place.is_multiple_of(2)
                }
                // A typed array has its buffer, and then an offset and a length.
                Syntax::Devalue => place == 0 || row.is("Map"),
            }
    }

    /// The row's form, or `None` if it is damaged.
    pub fn form(&self, row: Row<'d>) -> Option<Form<'d>> {
        let [set, map, bare, promise] = match self.syntax {
            Syntax::Devalue => ["Set", "Map", "null", "Promise"],
            Syntax::Turbo => ["S", "M", "N", "P"],
        };
        let mut cells = row.cells();
        Some(match (row.node.kind(), cells.next(), cells.next()) {
            (Kind::Object, ..) => Form::Record(self.members(row, row.node)?),
            (Kind::Array, ..) if row.tag.is_none() || row.is(set) => Form::List,
            (_, Some(object), _) if row.is(bare) && self.syntax == Syntax::Turbo => {
                Form::Record(self.members(row, object)?)
            }
            _ if row.is(bare) => Form::Record(self.pairs(row)?),
            _ if row.is(map) => self.pairs(row).map_or(Form::Tuple, Form::Record),
            (_, Some(cell), None) if row.is(promise) => {
                let id =
                    if self.syntax == Syntax::Turbo { cell } else { self.get(self.follow(row, cell)?)?.node };
                let outcome = self.settled.get(&promise_key(id)?);
                Form::Promise(outcome.map(|outcome| (*outcome as Reference, outcome >> 32 == 1)))
            }
            (Kind::Array, Some(cell), None) if self.refers(row, 0, cell) => {
                Form::Wrapper(self.follow(row, cell)?)
            }
            (Kind::Array, Some(cell), None) => Form::Literal(cell),
            (Kind::Array, ..) => Form::Tuple,
            _ => Form::Scalar,
        })
    }

    /// Whether a state may change the value of a row that is not a scalar, or what is inside it.
    pub fn is_transparent(&self, row: Row, form: &Form) -> bool {
        match form {
            Form::List => true,
            Form::Record(_) => !row.is("Map M"),
            Form::Wrapper(_) => row.is(TRANSPARENT),
            Form::Promise(outcome) => matches!(outcome, Some((_, false))),
            _ => false,
        }
    }

    fn members(&self, row: Row, object: Node<'d>) -> Option<Vec<(&'d [u8], Reference)>> {
        let mut members = Vec::new();
        for member in object.children() {
            let name = match self.syntax {
                Syntax::Devalue => member.raw_key(),
                Syntax::Turbo => self.text(self.resolve(row, key_row(member)?.try_into().ok()?)?)?,
            };
            members.push((name, self.follow(row, member)?));
        }
        Some(members)
    }

    /// Members that are written as a name and a value in turn.
    fn pairs(&self, row: Row<'d>) -> Option<Vec<(&'d [u8], Reference)>> {
        let (mut members, mut cells) = (Vec::new(), row.cells());
        while let Some(key) = cells.next() {
            let name =
                if key.kind() == Kind::String { key.text() } else { self.text(self.follow(row, key)?)? };
            members.push((name, self.follow(row, cells.next()?)?));
        }
        Some(members)
    }

    fn text(&self, reference: Reference) -> Option<&'d [u8]> {
        self.get(reference).filter(|row| row.node.kind() == Kind::String).map(|row| row.node.text())
    }
}

/// A body and a recording number their promises alike.
fn promise_key(id: Node) -> Option<u64> {
    Some(mix(address(id.peer(0)), id.as_u64()?))
}

/// The row that holds the name of a turbo-stream member, which is written as `_7`.
pub fn key_row(member: Node) -> Option<u64> {
    number(member.raw_key().strip_prefix(b"_")?)
}

pub fn integer(text: &[u8]) -> Option<Reference> {
    let size = |digits| Reference::try_from(number(digits)?).ok();
    text.strip_prefix(b"-").map_or_else(|| size(text), |digits| Some(-size(digits)?))
}
