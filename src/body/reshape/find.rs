//! Finds the collections that a state applies to: every list in reach, and never one inside an item.

use super::envelope::{self, Role};
use super::job::Job;
use super::list::{List, SAMPLE, Standing, is_compound, is_map, is_tuple};
use super::name::{Name, is_listed, says, scalar_in};
use super::related;
use super::vocabulary::*;
use super::{extras, facets};
use crate::json::{Kind, Node};

/// How many objects may enclose a list.
const REACH: usize = 8;
/// Objects whose lists say how the app works, and are not what it shows.
const SETTINGS: &str = "settings config configuration defaults preferences prefs";

/// Every collection of a body in document order, and the values that only describe them.
pub fn all<'d>(job: &mut Job<'d>) -> (Vec<List<'d>>, Vec<Node<'d>>) {
    let mut finder = Finder { job, lists: Vec::new(), asides: Vec::new() };
    for part in finder.job.parts.clone() {
        finder.value(part, part, finder.job.request.subject, Standing::Data, 0);
    }
    (finder.lists, finder.asides)
}

/// The collections that a state applies to, each with its page fields. Whatever only describes them is kept,
/// so that `long` and `sparse` leave it too.
pub fn lists<'d>(job: &mut Job<'d>) -> Vec<List<'d>> {
    let (mut lists, asides) = all(job);
    related::settle(&mut lists);
    let alone = lists.iter().filter(|list| list.len > 0).nth(1).is_none();
    let headers = job.headers;
    envelope::attach(job, headers, &mut lists);

    if job.options.list.is_some() {
        lists.retain(|list| is_target(job, list.node));
        lists.iter_mut().for_each(|list| list.standing = Standing::Data);
    } else if lists.iter().any(|list| !matches!(list.standing, Standing::Aside | Standing::Referred)) {
        asides.into_iter().for_each(|aside| job.keep(aside));
        if lists.len() > 1 {
            related::drop_bystanders(&mut lists);
        }
    } else {
        // With no data beside it, a list of permissions or of errors is the data.
        let has_data = job.data.get("data").is_some();
        lists.retain(|list| list.standing == Standing::Aside || !has_data);
        lists.iter_mut().for_each(|list| list.standing = Standing::Data);
    }
    let alone = alone && lists.len() == 1;
    for list in &mut lists {
        list.alone = alone
            && (list.paged || list.name.is(LIST) || list.node.extent().len() * 8 > job.data.extent().len());
    }
    lists
}

/// The first value that the `list` option names at or after this one.
fn next_target<'d>(job: &Job<'d>, node: Node) -> Option<Node<'d>> {
    job.targets.get(job.targets.partition_point(|target| target.index() < node.index())).copied()
}

fn is_target<'d>(job: &Job<'d>, node: Node<'d>) -> bool {
    next_target(job, node) == Some(node)
}

struct Finder<'j, 'd> {
    job: &'j mut Job<'d>,
    lists: Vec<List<'d>>,
    asides: Vec<Node<'d>>,
}

impl<'d> Finder<'_, 'd> {
    fn value(&mut self, node: Node<'d>, holder: Node<'d>, name: Name, standing: Standing, depth: usize) {
        let is_array = node.kind() == Kind::Array;
        if !is_array && node.kind() != Kind::Object || self.job.is_fixed(node) {
            return;
        }
        let target = next_target(self.job, node).filter(|target| node.holds(*target));
        let is_list = match target {
            Some(target) => target == node,
            None if depth > REACH => return,
            None if is_array && is_compound(node) => false,
            None if is_array && node != holder && node.children().next().is_some_and(is_link) => return,
            None if is_array && is_tuple(node, &name) && node != holder => return,
            None if is_array && is_tuple(node, &Name::default()) => return,
            None if is_array => !self.is_wrapper(node, holder),
            None => is_map(node),
        };
        if is_list {
            let mut list = List::new(node, holder, name, standing);
            extras::by_mode(&mut list);
            return self.lists.push(list);
        }
        let first = self.lists.len();
        for child in node.children().filter(|child| matches!(child.kind(), Kind::Array | Kind::Object)) {
            if is_array {
                self.value(child, node, name, standing, depth + usize::from(child.kind() == Kind::Array));
            } else {
                self.member(child, node, standing, depth + 1);
            }
        }
        let inside = self.lists.get_mut(first..).unwrap_or_default();
        envelope::attach(self.job, node, inside);
        facets::attach(self.job, node, inside);
    }

    fn member(&mut self, node: Node<'d>, holder: Node<'d>, mut standing: Standing, depth: usize) {
        let name = Name::of(node);
        let is_array = node.kind() == Kind::Array;
        if next_target(self.job, node).is_some_and(|target| node.holds(target)) {
            return self.value(node, holder, name, standing, depth);
        }
        // A cursor may be an array or an object. Bookmarks called `links` are data.
        let cursor = matches!(envelope::role(&name, node), Some(Role::Next | Role::Previous))
            && (!is_array || name.has(CARRIER));
        let records = is_array && node.children().next().is_some_and(|item| scalar_in(item, OWN).is_some())
            || node.get("edges").or(node.get("nodes")).is_some();
        if cursor || name.ends(META) && !records {
            return;
        }
        if name.is(SIDELOAD) {
            standing = Standing::Referred;
        } else if standing == Standing::Data && (name.is(ASIDE) || name.ends(ASIDE | META) && !name.has(LIST))
        {
            standing = Standing::Aside;
            self.asides.push(node);
        } else if standing == Standing::Data
            && !is_array
            && !records
            && name.stem != 0
            && (says(node, SETTINGS) || is_listed("options", node.raw_key()))
        {
            standing = Standing::Aside;
        }
        self.value(node, holder, name, standing, depth);
    }

    /// Whether an array's items are only there to hold the real lists: the answers to several
    /// queries, or a lone series.
    fn is_wrapper(&self, array: Node<'d>, holder: Node<'d>) -> bool {
        let is_page = |item: Node| {
            let list = item
                .children()
                .any(|member| member.kind() == Kind::Array && Name::of(member).is(FOUND | SERIES));
            let nested = || item.get("hits").is_some_and(|hits| hits.get("hits").is_some());
            scalar_in(item, OWN).is_none()
                && (list && (envelope::is_paged(item) || item.get("hits").is_some()) || nested())
        };
        let mut items = array.children();
        let Some(first) = items.next().filter(|item| item.kind() == Kind::Object) else { return false };
        if array.children().take(SAMPLE).all(is_page) {
            return true;
        }
        let bulk = first
            .children()
            .find(|member| member.kind() == Kind::Array && member.raw().len() * 2 > first.raw().len());
        let (None, Some(bulk)) = (items.next(), bulk) else { return false };
        let name = Name::of(bulk);
        let plain = first.len() <= 2 && array != holder && !Name::of(array).is(LIST);
        !is_tuple(bulk, &name) && !envelope::is_paged(holder) && (name.is(SERIES) || plain && bulk.len() > 2)
    }
}

/// Whether an item is a link that a client finds by its `rel`, and not a record.
fn is_link(item: Node) -> bool {
    item.children().nth(3).is_none()
        && scalar_in(item, RELATION).is_some()
        && item.get("href").is_some()
        && scalar_in(item, OWN).is_none()
}
