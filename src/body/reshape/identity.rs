//! Works out which fields tell a list's items apart, and so must differ in a copy.

use super::candidates::{Candidate, Owner, counterpart, gather, is_distinct, is_scalar};
use super::date;
use super::form::{has_space, is_constant, is_digits, is_figure, is_moment};
use super::job::{Job, resolve};
use super::keys::{add_keys, key_names};
use super::list::{List, Standing, own_key};
use super::name::{Name, WIDTH, id_prefix, scalar_in};
use super::request::FURTHEST;
use super::rules::Rule;
use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::table::{Table, hash, mix};

type Test<'t> = &'t dyn Fn(&Candidate) -> bool;

/// Finds the identity of each item of one list.
#[derive(Default)]
pub struct Identifier<'d> {
    /// An item and its identifying values, which stand for those of every item like it.
    model: Option<(Node<'d>, Vec<Node<'d>>)>,
    /// The model's [`key_names`], once they are needed.
    model_keys: Option<u64>,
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
        (self.model, self.model_keys) = (Some((item, values.clone())), None);
        values
    }

    /// The same, with any key that the items before it lacked. It reads the whole item.
    pub fn all_values(&mut self, job: &Job<'d>, list: &List<'d>, item: Node<'d>) -> Vec<Node<'d>> {
        if let Some((model, _)) = self.model.as_ref().filter(|(model, _)| *model != item)
            && *self.model_keys.get_or_insert_with(|| key_names(*model)) != key_names(item)
        {
            self.model = None;
        }
        self.values(job, list, item)
    }
}

/// Whether a list has a figure for each value of an enum, as a count by status has. A page keys its rows by that
/// value, and no other can be made up.
pub fn is_breakdown<'d>(job: &Job<'d>, list: &List<'d>) -> bool {
    let Some(&first) = list.items.first().filter(|first| scalar_in(**first, OWN).is_none()) else {
        return false;
    };
    let is_figure_of =
        |member: Node| Name::of(member).ends(TOTAL | TALLY | MONEY) && is_figure(member.text());
    let words = |item: &Node| {
        let texts =
            item.extent().take(WIDTH).map(|at| item.peer(at)).filter(|node| node.kind() == Kind::String);
        texts.filter(|text| !is_figure(text.text())).fold(0, |words, text| mix(words, hash(text.text())))
    };
    let mut seen = Table::default();
    !list.is_keyed()
        && first.children().take(WIDTH).any(is_figure_of)
        && list.sample().iter().map(words).all(|words| words != 0 && seen.insert(words, 0).is_none())
        && infer(job, list, first).is_empty()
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

    let subject = job.subject_of(list);
    let mut all = gather(job, item, &subject);
    all.retain(|candidate| usable(candidate.node));
    let pick = |limit: usize, test: Test, found: &mut Vec<Node<'d>>| {
        let passing = all.iter().filter(|candidate| test(candidate) && !found.contains(&candidate.node));
        let distinct = passing.take(16).filter(|candidate| {
            candidate.name.is(OWN) && candidate.name.words == 1 && candidate.is_own()
                || is_distinct(list, item, candidate.node)
        });
        let picked: Vec<_> = distinct.take(limit).map(|candidate| candidate.node).collect();
        found.extend(picked);
    };
    let subjects = [list.name, Name::of(list.holder), job.request.subject];
    let about_this = |name: &Name| subjects.iter().any(|subject| name.shares_stem(subject));
    let is_id = |c: &Candidate| c.is_own() && c.name.ends(OWN | KEY) && !c.name.has(MEDIA);
    let is_nested_id = |c: &Candidate| c.owner != Owner::Role && c.name.ends(OWN) && !c.name.has(MEDIA);
    let is_date = |c: &Candidate| {
        date::is_date(c.node.text())
            || c.node.as_u64().is_some_and(|at| is_moment(at) && (at > FURTHEST || c.name.ends(MEASURE)))
    };

    pick(8, &|c| c.is_own() && c.name.is(OWN), &mut found);
    // Without an `id`, `orderId` is the order's own and `customerId` is a reference.
    let fallbacks: [(usize, Test); 13] = [
        (8, &|c| is_id(c) && about_this(&c.name)),
        (8, &|c| is_nested_id(c) && c.name.shares_noun(&subject)),
        (8, &|c| c.is_own() && c.name.is(KEY) && !c.name.is(ONWARD)),
        (8, &|c| is_id(c) && !c.name.has(PERSON | ENUMERATED) && !c.name.is(ONWARD)),
        (1, &|c| c.is_own() && id_prefix(c.node).is_some_and(|prefix| !Name::new(prefix).has(PERSON))),
        (1, &|c| is_id(c) && !c.name.has(ENUMERATED) && !c.name.is(ONWARD)),
        (8, &|c| is_nested_id(c) && c.owner == Owner::Part && !c.name.has(PERSON)),
        (1, &|c| c.is_own() && c.name.ends(HANDLE) && !c.name.has(MEDIA) && !c.name.has(PROGRAM)),
        (1, &is_nested_id),
        (1, &|c| c.is_own() && (is_date(c) || c.name.is(HANDLE))),
        (1, &|c| {
            c.node.kind() == Kind::String
                && c.owner != Owner::Role
                && !c.name.has(PROGRAM | MEDIA)
                && !is_constant(c.node.text())
                && !is_figure(c.node.text())
        }),
        // An alias may hide the id that a normalised cache goes by.
        (1, &|c| {
            job.is_graphql() && c.is_own() && is_digits(c.node.text()) && !c.name.has(MONEY | TALLY | MEASURE)
        }),
        // A row that holds nothing but an assignee and some figures is known by the assignee.
        (1, &|c| c.name.ends(OWN)),
    ];
    for (limit, test) in fallbacks {
        if found.is_empty() && !list.is_keyed() {
            pick(limit, test, &mut found);
        }
    }
    // An id in a nested object may be another record's, so a handle of the item's own is renewed as well.
    if found.first().is_some_and(|id| all.iter().any(|c| c.node == *id && c.owner == Owner::Part)) {
        let is_handle =
            |c: &Candidate| c.name.ends(HANDLE) && !c.name.has(MEDIA | PROGRAM) && !has_space(c.node.text());
        pick(1, &|c| c.is_own() && is_handle(c), &mut found);
    }
    // The object that has the item's id is the item's own, whatever it is called.
    let body = item
        .children()
        .find(|member| !member.is_empty() && found.first().is_some_and(|id| member.holds(*id)));
    for candidate in all.iter_mut().filter(|c| c.owner != Owner::Role) {
        if body.is_some_and(|body| {
            body.holds(candidate.node) && body.children().any(|member| member == candidate.node)
        }) {
            candidate.owner = Owner::Item;
        }
    }
    found.extend(own_key(item).filter(|own| list.is_keyed() && usable(*own) && !found.contains(own)));
    add_keys(job, list, item, &subject, &all, &mut found);
    found
}
