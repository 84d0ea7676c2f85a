//! What a body proves about its own shape: which fields may be null or absent. Objects in the same
//! place are compared, variant by variant, so an image's missing `body` proves nothing about a text.

use super::job::Job;
use super::list::{SAMPLE, is_map};
use super::name::Name;
use super::rules::Rule;
use super::vocabulary::*;
use crate::json::{Edits, Kind, Node};
use crate::table::{Table, hash, mix};

/// Objects of one variant in one place.
pub struct Variant {
    pub count: u32,
    /// Its fields' places in [`Survey::fields`].
    pub fields: Vec<u32>,
    /// The same for variants whose fields have the same names.
    pub names: u64,
}

pub struct Field<'d> {
    pub name: Name,
    /// An id, a tag or the item inside an edge, without which there is no item.
    pub essential: bool,
    /// A member where it is null.
    pub null: Option<Node<'d>>,
    /// A member where it is not.
    pub value: Option<Node<'d>>,
    key: u64,
    /// The place of the field that came after it last time.
    next: usize,
    variant: u32,
    count: u32,
}

impl<'d> Field<'d> {
    /// Whether a member may be null: as its schema says, or else if it is null somewhere.
    pub fn is_nullable(&self, job: &Job, member: Node) -> bool {
        job.rules.of(member).and_then(Rule::is_nullable).unwrap_or(self.null.is_some())
    }

    /// Nulls a member. A real null is copied, since under superjson it may stand for `undefined`.
    pub fn nullify(&self, job: &Job, member: Node<'d>, edits: &mut Edits<'d>) {
        match self.null.filter(|_| job.rules.of(member).and_then(Rule::is_nullable).is_none()) {
            Some(null) => edits.copy(member, null),
            None => edits.replace(member, "null"),
        }
    }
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
        for root in roots {
            survey.value(job, *root, hash(root.raw_key()));
        }
        survey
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
        let lacking =
            || self.variants.get(field.variant as usize).is_some_and(|variant| field.count < variant.count);
        !self.selected && job.rules.of(member).and_then(|rule| rule.optional).unwrap_or_else(lacking)
    }

    #[inline(always)]
    fn value(&mut self, job: &Job<'d>, node: Node<'d>, path: u64) {
        if !node.is_empty() || node.kind() == Kind::Object {
            self.container(job, node, path);
        }
    }

    fn container(&mut self, job: &Job<'d>, node: Node<'d>, path: u64) {
        if job.is_fixed(node) {
            return;
        }
        if node.kind() == Kind::Object && !is_map(node) {
            return self.object(job, node, path);
        }
        for item in node.children() {
            self.value(job, item, mix(path, 0));
        }
    }

    fn object(&mut self, job: &Job<'d>, object: Node<'d>, mut path: u64) {
        for tag in
            object.children().filter(|member| member.kind() == Kind::String && Name::of(*member).is(TAG))
        {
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
            self.variants.push(Variant { count: 0, fields: Vec::new(), names: 0 });
        }
        self.mark(object, 1, variant);
        if let Some(variant) = self.variants.get_mut(variant) {
            variant.count += 1;
        }
        let mut place = self
            .variants
            .get(variant)
            .and_then(|variant| variant.fields.first())
            .map_or(usize::MAX, |first| *first as usize);
        let mut previous = usize::MAX;
        for member in object.children() {
            let key = mix(path, hash(member.raw_key()));
            // Objects of one variant mostly have their members in one order.
            if self.fields.get(place).is_none_or(|field| field.key != key) {
                place = *self.known.entry(!key).or_insert(self.fields.len() as u64) as usize;
            }
            if place == self.fields.len() {
                let name = Name::of(member);
                let essential = name.is(OWN | TAG) || matches!(member.raw_key(), b"node" | b"cursor");
                self.fields.push(Field {
                    name,
                    essential,
                    null: None,
                    value: None,
                    key,
                    next: usize::MAX,
                    variant: variant as u32,
                    count: 0,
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
            if let Some(field) = self.fields.get_mut(place) {
                field.count += 1;
                let witness = if member.kind() == Kind::Null { &mut field.null } else { &mut field.value };
                witness.get_or_insert(member);
                place = field.next;
            }
            self.value(job, member, key);
        }
    }

    #[inline(always)]
    fn mark(&mut self, node: Node, which: usize, place: usize) {
        if let Some(slot) = self.places.get_mut(node.index()).and_then(|slots| slots.get_mut(which)) {
            *slot = place as u32 + 1;
        }
    }
}
