//! What a body proves about its own shape: which fields may be null or absent. Objects in the same
//! place are compared, variant by variant, so an image's missing `body` proves nothing about a text.

use super::bound;
use super::columns::{column_of, is_list};
use super::job::Job;
use super::list::SAMPLE;
use super::name::{Name, says};
use super::rules::Rule;
use super::vocabulary::*;
use crate::json::{Edits, Kind, Node};
use crate::table::{Table, hash, mix};

/// A flag such as `isFolder` says which variant an object is, as a tag does.
const KINDS: &str = "dir directory folder file video image";

/// Objects of one variant in one place.
pub struct Variant {
    pub count: u32,
    /// Its fields' places in [`Survey::fields`].
    pub fields: Vec<u32>,
    /// A hash that variants share if their fields have the same names.
    pub names: u64,
    /// Whether they are a table's rows, whose cells can neither come nor go.
    pub positional: bool,
    /// Whether they are members of another object, and not items.
    pub nested: bool,
}

pub struct Field<'d> {
    pub name: Name,
    /// An id, a tag or the item inside an edge, without which there is no item.
    pub essential: bool,
    /// Whether the objects that have it must keep it, and the others do without.
    pub bound: bool,
    /// Whether it is an object that two rows have alike.
    pub repeats: bool,
    pub column: u64,
    /// A member where it is null.
    pub null: Option<Node<'d>>,
    /// A member where it is not, and the object that has that member.
    pub value: Option<Node<'d>>,
    pub holder: Node<'d>,
    key: u64,
    /// The place of the field that came after it last time.
    next: usize,
    variant: u32,
    count: u32,
    /// How many objects give it a value, and a bit for each of the first 64 that does.
    set: u32,
    pub rows: u64,
}

impl<'d> Field<'d> {
    /// Whether a member may be null: as its schema says, or else if it is null somewhere.
    pub fn is_nullable(&self, job: &Job, member: Node) -> bool {
        !self.bound && job.rules.of(member).and_then(Rule::is_nullable).unwrap_or(self.null.is_some())
    }

    /// Nulls a member. A real null is copied, since under superjson it may stand for `undefined`.
    pub fn nullify(&self, job: &Job, member: Node<'d>, edits: &mut Edits<'d>) {
        match self.null.filter(|_| job.rules.of(member).and_then(Rule::is_nullable).is_none()) {
            Some(null) => edits.copy(member, null),
            None => edits.replace(member, "null"),
        }
    }
}

/// Where a value lies.
#[derive(Clone, Copy)]
struct Place {
    /// The names and the variants on the way to it.
    path: u64,
    /// The names alone.
    column: u64,
    is_item: bool,
}

#[derive(Default)]
pub struct Survey<'d> {
    pub variants: Vec<Variant>,
    pub fields: Vec<Field<'d>>,
    /// By a node's index: one more than the place of its field, and of its variant, or zero.
    places: Vec<[u32; 2]>,
    known: Table,
    /// GraphQL sends every field that was selected, and no other.
    selected: bool,
}

impl<'d> Survey<'d> {
    pub fn new(job: &Job<'d>, roots: &[Node<'d>]) -> Self {
        let places = vec![[0; 2]; job.data.extent().end];
        let mut survey = Self { places, selected: job.is_graphql(), ..Self::default() };
        survey.known.reserve(SAMPLE);
        survey.fields.reserve(16);
        for (at, root) in roots.iter().enumerate() {
            // The answers of a batch prove nothing about each other.
            let path = if job.options.list.is_some() { hash(root.raw_key()) } else { at as u64 };
            survey.value(job, *root, Place { path, column: 0, is_item: false });
        }
        for variant in survey.variants.iter().filter(|variant| variant.count > 1) {
            for place in bound::find(variant, &survey.fields) {
                survey.fields.get_mut(place).into_iter().for_each(|field| field.bound = true);
            }
        }
        survey
    }

    /// A hash that fields share if they have a value in the very same objects, and not in all.
    pub fn company(&self, field: &Field) -> Option<u64> {
        let objects = self.variants.get(field.variant as usize)?.count;
        // Of two objects, one may well lack one field and have another null by chance.
        let how = u64::from(objects < 3 && field.null.is_some()) << 32 | u64::from(field.set);
        (field.set > 0 && field.set < objects).then(|| mix(mix(field.rows, how), field.variant.into()))
    }

    #[inline(always)]
    fn place(&self, node: Node, which: usize) -> Option<usize> {
        (*self.places.get(node.index())?.get(which)? as usize).checked_sub(1)
    }

    pub fn field_of(&self, member: Node) -> Option<&Field<'d>> {
        self.fields.get(self.field_place(member)?)
    }

    /// The place in `fields` of a member's field.
    pub fn field_place(&self, member: Node) -> Option<usize> {
        self.place(member, 0)
    }

    /// The place in `variants` of an object's variant.
    pub fn variant_of(&self, object: Node) -> Option<usize> {
        self.place(object, 1)
    }

    /// Whether a member may be left out: as its schema says, or else if some object of its variant lacks it.
    pub fn is_optional(&self, job: &Job, field: &Field, member: Node) -> bool {
        let variant = self.variants.get(field.variant as usize).filter(|variant| !variant.positional);
        let Some(variant) = variant.filter(|_| !self.selected && !field.bound) else { return false };
        job.rules.of(member).and_then(|rule| rule.optional).unwrap_or(field.count < variant.count)
    }

    #[inline(always)]
    fn value(&mut self, job: &Job<'d>, node: Node<'d>, place: Place) {
        if !node.is_empty() || node.kind() == Kind::Object {
            self.container(job, node, place);
        }
    }

    fn container(&mut self, job: &Job<'d>, node: Node<'d>, place: Place) {
        if job.is_fixed(node) {
            return;
        }
        if !is_list(node, place.is_item) {
            return self.object(job, node, place);
        }
        for item in node.children() {
            self.value(job, item, Place { path: mix(place.path, 0), is_item: true, ..place });
        }
    }

    /// Reads an object, or a row of cells.
    fn object(&mut self, job: &Job<'d>, object: Node<'d>, Place { mut path, column, is_item }: Place) {
        let positional = object.kind() == Kind::Array;
        for tag in object.children().filter(|member| member.kind() == Kind::String && is_tag(*member)) {
            // A cache holds one record per entity, so a type is the same wherever it is.
            if self.selected && tag.raw_key() == b"__typename" {
                path = hash(tag.raw());
                break;
            }
            path = mix(path, hash(tag.raw()));
        }
        if let Some(rule) = job.rules.of(object).filter(|_| !self.selected) {
            path = mix(path, rule.identity());
        }
        let variant = *self.known.entry(path).or_insert(self.variants.len() as u64) as usize;
        if variant == self.variants.len() {
            self.variants.push(Variant {
                count: 0,
                fields: Vec::with_capacity(16),
                names: 0,
                positional,
                nested: !is_item,
            });
        }
        self.mark(object, 1, variant);
        let mut row = 0;
        if let Some(variant) = self.variants.get_mut(variant) {
            row = 1_u64.unbounded_shl(variant.count);
            variant.count += 1;
        }
        let mut place = self
            .variants
            .get(variant)
            .and_then(|variant| variant.fields.first())
            .map_or(usize::MAX, |first| *first as usize);
        let mut previous = usize::MAX;
        for (at, member) in object.children().enumerate() {
            let key = mix(path, if positional { at as u64 + 1 } else { hash(member.raw_key()) });
            // Objects of one variant mostly have their members in one order.
            if self.fields.get(place).is_none_or(|field| field.key != key) {
                place = *self.known.entry(!key).or_insert(self.fields.len() as u64) as usize;
            }
            if place == self.fields.len() {
                let name = Name::of(member);
                let essential = name.is(OWN | TAG) && member.kind() != Kind::Bool
                    || matches!(member.raw_key(), b"node" | b"cursor")
                    || member.kind() == Kind::Bool && name.has(FLAG) && says(member, KINDS);
                self.fields.push(Field {
                    name,
                    essential,
                    bound: false,
                    repeats: false,
                    column: column_of(column, false, at, &name),
                    null: None,
                    value: None,
                    holder: object,
                    key,
                    next: usize::MAX,
                    variant: variant as u32,
                    count: 0,
                    set: 0,
                    rows: 0,
                });
                if let Some(variant) = self.variants.get_mut(variant) {
                    variant.fields.push(place as u32);
                    variant.names ^= name.hash;
                }
            }
            self.mark(member, 0, place);
            if let Some(previous) = self.fields.get_mut(previous) {
                previous.next = place;
            }
            previous = place;
            let Some(field) = self.fields.get_mut(place) else { continue };
            field.count += 1;
            if member.kind() == Kind::Null {
                field.null.get_or_insert(member);
            } else {
                match field.value {
                    None => (field.value, field.holder) = (Some(member), object),
                    Some(first) if !field.repeats && !member.is_empty() => {
                        field.repeats = first.raw() == member.raw()
                    }
                    Some(_) => {}
                }
                (field.set, field.rows) = (field.set + 1, field.rows | row);
            }
            place = field.next;
            let inside = Place { path: key, column: field.column, is_item: false };
            self.value(job, member, inside);
        }
    }

    #[inline(always)]
    fn mark(&mut self, node: Node, which: usize, place: usize) {
        if let Some(slot) = self.places.get_mut(node.index()).and_then(|slots| slots.get_mut(which)) {
            *slot = place as u32 + 1;
        }
    }
}

/// Whether a member's value says which variant its object is: `type`, `__typename`, `eventKind`.
#[inline(always)]
fn is_tag(member: Node) -> bool {
    let name = Name::of(member);
    name.is(TAG) || name.ends(TAG) && name.ends(ENUMERATED) || member.raw_key() == b"_class"
}
