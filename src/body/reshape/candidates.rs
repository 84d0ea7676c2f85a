//! The values of an item that its identity is chosen from, each with whose it is.

use super::form::is_digits;
use super::job::Job;
use super::list::List;
use super::name::{Name, WIDTH, is_role, scalar_in};
use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::table::{Table, hash};

/// Whose a value is, from the surest to be the item's to the surest not to be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Item,
    /// An object with no id or name of its own, which may be a part of the item.
    Part,
    /// A record that the item refers to.
    Record,
    /// The item's owner, author or the like.
    Role,
}

/// A string or a number in an item.
#[derive(Clone, Copy)]
pub struct Candidate<'d> {
    pub node: Node<'d>,
    /// For `{ id: { videoId } }` and `{ self: { href } }`, the outer name.
    pub name: Name,
    pub owner: Owner,
}

impl Candidate<'_> {
    pub fn is_own(&self) -> bool {
        self.owner == Owner::Item
    }
}

/// Whether a value could be an id: some text, or a whole number.
pub fn is_scalar(node: Node) -> bool {
    node.kind() == Kind::String && !node.text().is_empty()
        || is_digits(node.raw().strip_prefix(b"-").unwrap_or(node.raw()))
}

/// The values of an item in a list of `subject`, and of the objects near its top.
pub fn gather<'d>(job: &Job<'d>, item: Node<'d>, subject: &Name) -> Vec<Candidate<'d>> {
    let mut gatherer = Gatherer { job, subject, all: Vec::with_capacity(16) };
    gatherer.object(item, None, Owner::Item, 0);
    gatherer.all
}

struct Gatherer<'g, 'd> {
    job: &'g Job<'d>,
    subject: &'g Name,
    all: Vec<Candidate<'d>>,
}

impl<'d> Gatherer<'_, 'd> {
    fn object(&mut self, object: Node<'d>, outer: Option<Name>, owner: Owner, depth: usize) {
        let has_id = scalar_in(object, OWN).is_some();
        for node in object.children() {
            let name = Name::of(node);
            let owner = if is_role(node, &name, self.subject) { Owner::Role } else { owner };
            if self.all.len() >= WIDTH {
                return;
            } else if node.kind() != Kind::Object {
                let stands_in = outer.filter(|_| name.ends(ID | HANDLE));
                self.all.push(Candidate { node, name: stands_in.unwrap_or(name), owner });
            } else if depth < 6 && !self.job.is_fixed(node) {
                // An item with an id of its own may have a `source` or an `item` that is another record.
                let body = name.is(LIST | META) || node.raw_key().starts_with(b"_");
                let namesake = name.words == 1 && name.shares_noun(self.subject);
                let inner = match () {
                    () if (name.is(WRAPPER) || namesake)
                        && (body || !has_id || scalar_in(node, OWN).is_none()) =>
                    {
                        Owner::Item
                    }
                    () if name.has(PERSON) || scalar_in(node, OWN | NAME).is_some() => Owner::Record,
                    () => Owner::Part,
                };
                // In a list of executions, `execution: { workflowId, runId }` is a compound key.
                let compound = namesake && node.children().all(|member| Name::of(member).ends(OWN));
                let outer = if compound { Name::new(b"key") } else { name };
                self.object(node, Some(outer).filter(|name| name.is(OWN | KEY)), owner.max(inner), depth + 1);
            }
        }
    }
}

/// The value that lies in `other` where `node` lies in `item`.
pub fn counterpart<'d>(item: Node<'d>, node: Node<'d>, other: Node<'d>) -> Option<Node<'d>> {
    if item == node {
        return Some(other).filter(|other| is_scalar(*other));
    }
    let step = item.children().take(WIDTH).find(|child| child.holds(node))?;
    let name = step.raw_key();
    counterpart(step, node, other.children().take(WIDTH).find(|child| child.raw_key() == name)?)
}

/// Whether no two items have the same value where `node` lies in `item`.
pub fn is_distinct<'d>(list: &List<'d>, item: Node<'d>, node: Node<'d>) -> bool {
    let mut seen = Table::default();
    let mut values = list.sample().iter().filter_map(|other| counterpart(item, node, *other));
    values.all(|value| seen.insert(hash(value.text()), 0).is_none())
}
