//! What the call's schema says about each value of a body. Where it says nothing, and without one,
//! the states go by what the body itself shows.

use super::job::address;
use super::name::scalar_in;
use super::table::{Table, hash, mix};
use super::vocabulary::OWN;
use crate::json::{Doc, Kind, Node};
use crate::shape::{Branch, Schema};
use crate::words::listed;

/// Formats that a text keeps as it grows, or as its id is renewed.
const PLIABLE: &str =
    "email idn-email uri url iri uuid date date-time int64 bigint decimal markdown html text";

/// The schema of one value.
pub struct Rule<'d> {
    pub node: Node<'d>,
    pub schema: Schema<'d>,
    /// The place in `schema` of the alternative that the value follows.
    place: Option<usize>,
    /// For a member, whether its object may do without it. `None` if it is not declared.
    pub optional: Option<bool>,
    /// Whether the value around it needs it to stay as it is.
    pinned: bool,
}

impl<'d> Rule<'d> {
    pub fn branch(&self) -> Option<&Branch<'d>> {
        self.schema.branches().get(self.place?)
    }

    /// The same for values that follow one alternative of one schema.
    pub fn identity(&self) -> u64 {
        mix(self.schema.identity() as u64, self.place.unwrap_or_default() as u64)
    }

    /// Whether it may be null. `None` when the schema does not say.
    pub fn is_nullable(&self) -> Option<bool> {
        if self.pinned { Some(false) } else { self.schema.is_nullable() }
    }

    /// The values that it may be swapped for, if it is one of an enum.
    pub fn choices(&self) -> &[Node<'d>] {
        let choices = self
            .branch()
            .filter(|branch| !self.pinned && !branch.rigid)
            .and_then(|branch| branch.choices.as_deref());
        choices.filter(|choices| choices.len() > 1).unwrap_or_default()
    }

    /// Whether no other value can be derived from this one.
    pub fn is_fixed(&self) -> bool {
        let closed = |branch: &Branch| {
            let format = self.node.kind() == Kind::String
                && !branch.format.is_empty()
                && !listed(PLIABLE, &branch.format);
            branch.rigid || branch.choices.is_some() || format
        };
        self.pinned || self.branch().is_some_and(closed)
    }

    /// Whether some JSON could stand in its place. A pattern is the caller's to mind.
    pub fn admits(&self, json: &[u8]) -> bool {
        let accepted = |branch: &Branch| Doc::parse(json).is_ok_and(|doc| branch.accepts(doc.root(), 0));
        !self.pinned && self.branch().is_none_or(|branch| !branch.rigid && accepted(branch))
    }
}

#[derive(Default)]
pub struct Rules<'d> {
    /// For a value's address, the place of its rule.
    places: Table,
    pub all: Vec<Rule<'d>>,
}

impl<'d> Rules<'d> {
    #[inline]
    pub fn of(&self, node: Node) -> Option<&Rule<'d>> {
        if self.all.is_empty() { None } else { self.all.get(*self.places.get(&address(node))? as usize) }
    }

    /// The alternative that a value follows.
    pub fn branch(&self, node: Node) -> Option<&Branch<'d>> {
        self.of(node)?.branch()
    }

    /// Gives a value, and everything in it, its part of a schema.
    pub fn read(&mut self, node: Node<'d>, schema: &Schema<'d>) {
        self.attach(node, schema, None, false);
    }

    fn attach(&mut self, node: Node<'d>, schema: &Schema<'d>, optional: Option<bool>, pinned: bool) {
        let place = schema.branch_for(node);
        self.places.insert(address(node), self.all.len() as u64);
        self.all.push(Rule { node, schema: schema.clone(), place, optional, pinned });
        let Some(branch) = place.and_then(|place| schema.branches().get(place)) else { return };
        let pinned = pinned || branch.rigid || branch.choices.is_some();
        // Two records that no id tells apart could be edited into equals.
        let mut ids = Table::default();
        let known = |item| scalar_in(item, OWN).is_some_and(|id| ids.insert(hash(id.raw()), 0).is_none());
        let alike = branch.unique && !node.children().all(known);
        for (at, child) in node.children().enumerate() {
            if node.kind() == Kind::Array {
                self.attach(child, &branch.item(at), None, pinned || alike && !child.is_empty());
                continue;
            }
            let name = child.key();
            let member = branch.member(&name);
            let tags = branch.tag.as_ref().is_some_and(|(tag, _)| *tag == name);
            let bound = pinned || tags || branch.telling || *branch.size.start() > 0;
            let optional = branch.property(&name).map(|property| !property.required);
            let tells = branch.telling
                && child.is_empty()
                && member.branches().iter().any(|branch| branch.choices.is_some());
            self.attach(child, member, if bound { Some(false) } else { optional }, pinned || tags || tells);
        }
    }
}
