//! A collection in a body, and what tells one from an array or an object that only looks like it.

use super::envelope::Field;
use super::form::{email_at, is_digits, is_iso_date, is_token};
use super::name::{Name, WIDTH};
use super::vocabulary::*;
use crate::json::{Kind, Node};

/// How many items are looked at to judge them all.
pub const SAMPLE: usize = 64;

/// Lists are compared in pairs, so each is compared with this many on either side of it.
pub const NEIGHBOURS: usize = 12;

/// The places, among `len` lists, of those that the list `at` a place is compared with.
pub fn near(at: usize, len: usize) -> impl Iterator<Item = usize> {
    (at.saturating_sub(NEIGHBOURS)..len.min(at + NEIGHBOURS)).filter(move |other| *other != at)
}

/// Whether the list states apply to a collection.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Data,
    /// It describes the data beside it.
    Aside,
    /// Another list refers to its items, so it is only ever emptied.
    Referred,
    /// It holds the ids of another collection's items, so none can be made up.
    Index,
    /// It is a square table or one of its axes, and nothing says which axis the rows follow.
    Square,
}

pub struct List<'d> {
    /// An array, or an object keyed by id.
    pub node: Node<'d>,
    /// What it is a child of; itself at the root.
    pub holder: Node<'d>,
    pub name: Name,
    /// Its items, or those lent to it.
    pub items: Vec<Node<'d>>,
    /// Records among its items that were only sent along with them.
    pub extras: Vec<Node<'d>>,
    /// Whether the items are a sample of its schema.
    pub sampled: bool,
    /// How many items it came with.
    pub len: usize,
    /// The fields that describe it.
    pub fields: Vec<Field<'d>>,
    /// Whether those make it a page, rather than only count it.
    pub paged: bool,
    /// The values beside it that may count some of its items.
    pub facets: Vec<Node<'d>>,
    /// Whether its items line up with those of another list.
    pub parallel: bool,
    pub standing: Standing,
    /// Whether it is the only one and plainly what the answer is about, so that a note need not name it.
    pub alone: bool,
}

impl<'d> List<'d> {
    pub fn new(node: Node<'d>, holder: Node<'d>, name: Name, standing: Standing) -> Self {
        let mut items = Vec::with_capacity(SAMPLE.min(node.extent().len() - 1));
        items.extend(node.children());
        let (len, fields) = (items.len(), Vec::new());
        Self {
            node,
            holder,
            name,
            items,
            len,
            fields,
            extras: Vec::new(),
            facets: Vec::new(),
            sampled: false,
            paged: false,
            parallel: false,
            standing,
            alone: false,
        }
    }

    pub fn sample(&self) -> &[Node<'d>] {
        self.items.get(..SAMPLE).unwrap_or(&self.items)
    }

    /// Whether its items are the members of an object, so that their names identify them.
    pub fn is_keyed(&self) -> bool {
        self.node.kind() == Kind::Object && self.items.first() != Some(&self.node)
    }

    /// The type of its first item.
    pub fn item_kind(&self) -> Kind {
        self.items.first().map_or(Kind::Null, |item| item.kind())
    }

    pub fn holds_scalars(&self) -> bool {
        matches!(self.item_kind(), Kind::String | Kind::Number | Kind::Bool)
    }
}

/// The kinds among an array's first items, other than null, as bits.
fn kinds(array: Node) -> u8 {
    array.children().take(SAMPLE).fold(0, |kinds, item| kinds | 1 << item.kind() as u8) & !1
}

/// Whether an array is one value, by its name or as a row whose cells differ in type.
pub fn is_tuple(array: Node, name: &Name) -> bool {
    let kinds = kinds(array);
    let objects = kinds & 1 << Kind::Object as u8 != 0;
    let texts = kinds == 1 << Kind::String as u8;
    // `locations` and `colors` are lists when they hold text.
    let named = name.ends(TUPLE) && !name.has(LIST) && (name.is(TUPLE) || !texts);
    !objects && (named && !array.is_empty() || kinds.count_ones() > 1)
}

/// Whether an array that is an item is a table's row, whose cells each belong to a column.
pub fn is_row(array: Node) -> bool {
    array.children().nth(1).is_some()
        && array.children().next().is_some_and(Node::is_empty)
        && array.children().nth(WIDTH).is_none()
}

/// Whether a list is a few numbers that nothing marks as items: a point or a range.
pub fn is_point(list: &List) -> bool {
    let whole = list.items.iter().take(4).all(|item| is_digits(item.raw()));
    let key = list.node.raw_key();
    let plural = key.is_empty() || key.ends_with(b"s");
    list.item_kind() == Kind::Number
        && (2..=4).contains(&list.len)
        && !list.name.ends(LIST | ID)
        && !(whole && plural)
}

/// Whether an array is a few different parts, such as `[paging, rows]` or `[rows, count]`.
pub fn is_compound(array: Node) -> bool {
    let rows =
        |part: Node| part.kind() == Kind::Array && part.children().all(|row| row.kind() == Kind::Object);
    array.children().nth(4).is_none() && kinds(array).count_ones() > 1 && array.children().any(rows)
}

/// Whether an object's names are ids, which makes its members items.
pub fn is_map(object: Node) -> bool {
    let plausible = |first: &Node| first.kind() == Kind::Object || is_iso_date(first.raw_key());
    let Some(first) = object.children().next().filter(plausible) else { return false };
    let prefix =
        |key: &'_ [u8]| key.len() - key.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let series = first.raw_key().get(..prefix(first.raw_key())).unwrap_or_default();
    let several = object.children().nth(1).is_some();
    // `u1` and `user_1` are ids. `v1`, `q1` and `address1` are not.
    let numbered = match series {
        [] => true,
        [b'v' | b'V' | b'q' | b'Q'] => false,
        [_] | [.., b'_' | b'-' | b':'] => several,
        _ => Name::new(series).shares_stem(&Name::of(object)),
    };
    object.children().take(SAMPLE).all(|member| {
        let key = member.raw_key();
        let record = member.kind() == Kind::Object;
        member.kind() == first.kind()
            && (is_iso_date(key)
                || record && numbered && key.strip_prefix(series).is_some_and(is_digits)
                || record && (is_token(key) || key.len() == 20 && key.starts_with(b"-"))
                || record && email_at(key).is_some()
                || record && own_key(member).is_some_and(|own| several || Name::of(own).is(OWN)))
    })
}

/// The field in which a member of a map repeats its own name. A group that is named for the status of the rows in
/// it has none: a page reads such a group by that name.
pub fn own_key(member: Node<'_>) -> Option<Node<'_>> {
    let key = member.raw_key();
    let mut near_top =
        member.children().flat_map(|field| [field].into_iter().chain(field.children())).take(WIDTH);
    let own = near_top.find(|field| field.text() == key && !Name::of(*field).ends(TAG | ENUMERATED))?;
    let is_group = member.children().any(|field| field.kind() == Kind::Array && Name::of(field).is(LIST));
    Some(own).filter(|own| !is_group || Name::of(*own).is(OWN))
}
