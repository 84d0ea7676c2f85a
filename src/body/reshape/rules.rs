//! What the call's schema says about each value of a body. Where it says nothing, and without one,
//! the states go by what the body itself shows.

use std::cell::OnceCell;

use super::name::scalar_in;
use super::vocabulary::OWN;
use crate::json::{Doc, Kind, Node};
use crate::shape::{Branch, Schema};
use crate::table::{Table, hash, mix};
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

    /// Whether some JSON could stand in its place, as far as can be told.
    pub fn admits(&self, json: &[u8]) -> bool {
        let accepted = |branch: &Branch| {
            let fits = |value: Node| {
                branch.accepts(value, 0) && !value.as_str().is_some_and(|text| branch.refuses(&text))
            };
            !branch.constrains() && branch.pattern.is_none()
                || Doc::parse(json).is_ok_and(|doc| fits(doc.root()))
        };
        !self.pinned && self.branch().is_none_or(|branch| !branch.rigid && accepted(branch))
    }
}

/// A value that has a schema, and a rule for each value in it. Most states look at few of them, so a rule is
/// worked out when it or a sibling is first asked for.
struct Region<'d> {
    top: Node<'d>,
    /// By a value's position after `top`. `None` inside a value that follows no alternative of its schema.
    rules: Vec<OnceCell<Option<Rule<'d>>>>,
}

#[derive(Default)]
pub struct Rules<'d>(Vec<Region<'d>>);

impl<'d> Rules<'d> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn of(&self, node: Node) -> Option<&Rule<'d>> {
        if self.is_empty() { None } else { self.find(node) }
    }

    fn find(&self, node: Node) -> Option<&Rule<'d>> {
        self.0.iter().find(|region| region.top.same_document(node) && region.top.holds(node))?.rule(node)
    }

    /// The alternative that a value follows.
    #[inline(always)]
    pub fn branch(&self, node: Node) -> Option<&Branch<'d>> {
        self.of(node)?.branch()
    }

    /// Gives a value, and everything in it, its part of a schema.
    pub fn read(&mut self, top: Node<'d>, schema: &Schema<'d>) {
        let region = Region { top, rules: top.extent().map(|_| OnceCell::new()).collect() };
        region.set(top, schema, None, false);
        self.0.push(region);
    }
}

impl<'d> Region<'d> {
    fn rule(&self, node: Node) -> Option<&Rule<'d>> {
        loop {
            // The last rule before a value that has none is that of the nearest value around it that has.
            let upto = self.rules.get(..=node.index() - self.top.index())?;
            let nearest = upto.iter().rev().find_map(OnceCell::get)?.as_ref()?;
            if nearest.node == node {
                return Some(nearest);
            }
            self.open(nearest);
        }
    }

    fn set(&self, node: Node<'d>, schema: &Schema<'d>, optional: Option<bool>, pinned: bool) {
        let rule =
            || Some(Rule { node, schema: schema.clone(), place: schema.branch_for(node), optional, pinned });
        self.rules.get(node.index() - self.top.index()).map(|cell| cell.get_or_init(rule));
    }

    /// Works out the rules of a container's children.
    fn open(&self, parent: &Rule<'d>) {
        let node = parent.node;
        let Some(branch) = parent.branch() else {
            let inside = self.rules.iter().skip(node.index() - self.top.index()).take(node.extent().len());
            return inside.for_each(|cell| _ = cell.set(None));
        };
        let pinned = parent.pinned || branch.rigid || branch.choices.is_some();
        // Two records that no id tells apart could be edited into equals.
        let mut ids = Table::default();
        let known = |item| scalar_in(item, OWN).is_some_and(|id| ids.insert(hash(id.raw()), 0).is_none());
        let alike = branch.unique && !node.children().all(known);
        for (at, child) in node.children().enumerate() {
            if node.kind() == Kind::Array {
                self.set(child, &branch.item(at), None, pinned || alike && !child.is_empty());
                continue;
            }
            let property = branch.property_of(child);
            let member = branch.schema_of(property);
            let tags = branch.tag.as_ref().is_some_and(|(tag, _)| *tag == child.key());
            let bound = pinned || tags || branch.telling || *branch.size.start() > 0;
            let optional = property.map(|property| !property.required);
            let tells = branch.telling
                && child.is_empty()
                && member.branches().iter().any(|branch| branch.choices.is_some());
            self.set(child, member, if bound { Some(false) } else { optional }, pinned || tags || tells);
        }
    }
}
