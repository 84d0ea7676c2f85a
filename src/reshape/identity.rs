//! Works out which fields tell a list's items apart, and so must differ in a copy.

use super::form::{day, find_token, is_constant, is_digits, is_figure, is_moment, path_start};
use super::job::{Job, resolve};
use super::list::{List, Standing};
use super::name::{Name, WIDTH, scalar_in};
use super::request::FURTHEST;
use super::rules::Rule;
use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::table::{Table, hash};

/// A string or a number in an item.
#[derive(Clone, Copy)]
struct Candidate<'d> {
    node: Node<'d>,
    /// For `{ id: { videoId } }` and `{ self: { href } }`, the outer name.
    name: Name,
    /// Whether it lies in an object that the item merely refers to.
    foreign: bool,
}

type Test<'t> = &'t dyn Fn(&Candidate) -> bool;

/// Finds the identity of each item of one list.
#[derive(Default)]
pub struct Identifier<'d> {
    /// An item and its identifying values, which stand for those of every item like it.
    model: Option<(Node<'d>, Vec<Node<'d>>)>,
}

impl<'d> Identifier<'d> {
    /// The identifying values of `item`, most telling first. Empty when nothing tells items apart.
    pub fn values(&mut self, job: &Job<'d>, list: &List<'d>, item: Node<'d>) -> Vec<Node<'d>> {
        if let Some((model, values)) = &self.model {
            let found: Vec<_> = values.iter().filter_map(|value| counterpart(*model, *value, item)).collect();
            if found.len() == values.len() && (!found.is_empty() || is_as_wide(*model, item)) {
                return found;
            }
        }
        let values = infer(job, list, item);
        self.model = Some((item, values.clone()));
        values
    }
}

/// The identifying values of an object that stands alone.
pub fn of_record<'d>(job: &Job<'d>, object: Node<'d>) -> Vec<Node<'d>> {
    let alone =
        List { items: vec![object], len: 1, ..List::new(object, object, Name::of(object), Standing::Data) };
    infer(job, &alone, object)
}

fn is_as_wide(one: Node, other: Node) -> bool {
    one.children().take(WIDTH).count() == other.children().take(WIDTH).count()
}

fn infer<'d>(job: &Job<'d>, list: &List<'d>, item: Node<'d>) -> Vec<Node<'d>> {
    let mut found = Vec::new();
    for path in job.options.id {
        resolve(item, path, &mut found);
    }
    found.retain(|node| is_scalar(*node));
    if !found.is_empty() {
        return found;
    }
    let usable = |node: Node| {
        is_scalar(node)
            && !job.is_kept(node)
            && !job.rules.of(node).is_some_and(Rule::is_fixed)
            && (!job.types.is_opaque(node) || is_figure(node.text()))
    };
    if item.kind() != Kind::Object {
        // A bare value is its own identity, and a row's is its first cell. Measurements may repeat.
        let cell = item.children().next().unwrap_or(item);
        let measure =
            item.kind() == Kind::Number && !list.name.ends(ID) && (list.parallel || list.node != list.holder);
        let own = usable(cell) && !measure && !list.is_keyed() && is_distinct(list, item, cell);
        return if own { vec![cell] } else { found };
    }

    let mut all = Vec::new();
    gather(job, item, None, false, 0, &mut all);
    all.retain(|candidate| usable(candidate.node));
    let pick = |limit: usize, test: Test, found: &mut Vec<Node<'d>>| {
        let passing = all.iter().filter(|candidate| test(candidate) && !found.contains(&candidate.node));
        let distinct = passing.take(16).filter(|candidate| {
            candidate.name.is(OWN) && !candidate.foreign || is_distinct(list, item, candidate.node)
        });
        let picked: Vec<_> = distinct.take(limit).map(|candidate| candidate.node).collect();
        found.extend(picked);
    };
    let subjects = [list.name, Name::of(list.holder), job.request.subject];
    let about_this = |name: &Name| subjects.iter().any(|subject| name.shares_stem(subject));
    let is_id = |c: &Candidate| !c.foreign && c.name.ends(OWN | KEY) && !c.name.has(MEDIA);
    let is_date = |c: &Candidate| {
        day(c.node.text()).is_some()
            || c.node.as_u64().is_some_and(|at| is_moment(at) && (at > FURTHEST || c.name.ends(MEASURE)))
    };

    pick(8, &|c| !c.foreign && c.name.is(OWN), &mut found);
    let has_id = !found.is_empty();
    // Without an `id`, `orderId` is the order's own and `customerId` is a reference.
    let fallbacks: [(usize, Test); 9] = [
        (8, &|c| is_id(c) && about_this(&c.name)),
        (8, &|c| !c.foreign && c.name.is(KEY) && !c.name.is(ONWARD)),
        (8, &|c| is_id(c) && !c.name.has(PERSON) && !c.name.is(ONWARD)),
        (1, &|c| is_id(c) && !c.name.is(ONWARD)),
        (1, &|c| !c.foreign && c.name.ends(HANDLE) && !c.name.has(MEDIA) && !c.name.has(PROGRAM)),
        (1, &|c| c.name.is(OWN)),
        (1, &|c| !c.foreign && (is_date(c) || c.name.is(HANDLE))),
        (1, &|c| {
            c.node.kind() == Kind::String
                && !c.name.has(PROGRAM | MEDIA)
                && !is_constant(c.node.text())
                && !is_figure(c.node.text())
        }),
        // An alias may hide the id that a normalised cache goes by.
        (1, &|c| {
            job.is_graphql() && !c.foreign && is_digits(c.node.text()) && !c.name.has(MONEY | TALLY | MEASURE)
        }),
    ];
    for (limit, test) in fallbacks {
        if found.is_empty() && !list.is_keyed() {
            pick(limit, test, &mut found);
        }
    }
    // Whatever the item's own link ends with is a key too: an issue's number, a pod's name.
    let links: Vec<_> = all
        .iter()
        .filter(|c| !c.foreign && !c.name.has(MEDIA | PERSON) && path_start(c.node.text()).is_some())
        .take(8)
        .collect();
    let linked = |c: &Candidate| {
        links.iter().any(|link| {
            let path = link.node.text().split(|byte| *byte == b'?').next().unwrap_or_default();
            link.node != c.node
                && path.ends_with(c.node.text())
                && find_token(path, c.node.text(), path.len() - c.node.text().len()).is_some()
        })
    };
    pick(
        8,
        &|c| {
            !c.foreign
                && (c.name.is(KEY)
                    || !has_id && c.name.is(HANDLE) && path_start(c.node.text()).is_some()
                    || c.name.is(HANDLE) && linked(c))
        },
        &mut found,
    );
    found
}

/// Whether a value could be an id: some text, or a whole number.
pub fn is_scalar(node: Node) -> bool {
    node.kind() == Kind::String && !node.text().is_empty()
        || is_digits(node.raw().strip_prefix(b"-").unwrap_or(node.raw()))
}

fn gather<'d>(
    job: &Job,
    object: Node<'d>,
    outer: Option<Name>,
    foreign: bool,
    depth: usize,
    all: &mut Vec<Candidate<'d>>,
) {
    let has_id = scalar_in(object, OWN).is_some();
    for node in object.children() {
        let name = Name::of(node);
        if all.len() >= WIDTH {
            return;
        } else if node.kind() != Kind::Object {
            let stands_in = outer.filter(|_| name.ends(ID | HANDLE));
            all.push(Candidate { node, name: stands_in.unwrap_or(name), foreign });
        } else if depth < 3 && !job.is_fixed(node) {
            // An item with an id of its own may have a `source` or an `item` that is another record.
            let body = name.is(LIST | META) || node.raw_key().starts_with(b"_");
            let wraps = name.is(WRAPPER) && (body || !has_id || scalar_in(node, OWN).is_none());
            gather(
                job,
                node,
                Some(name).filter(|name| name.is(OWN | KEY)),
                foreign || !wraps,
                depth + 1,
                all,
            );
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

fn is_distinct<'d>(list: &List<'d>, item: Node<'d>, node: Node<'d>) -> bool {
    let mut seen = Table::default();
    let mut values = list.sample().iter().filter_map(|other| counterpart(item, node, *other));
    values.all(|value| seen.insert(hash(value.text()), 0).is_none())
}
