//! The counts beside a list that each count some of its items: a search's facets, a mailbox's unread messages.
//! None may claim more items than a shortened list has.

use super::job::Job;
use super::list::{List, SAMPLE, Standing};
use super::name::{Name, is_listed, says, scalar_in};
use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::words::pieces;

/// Names under which any whole number is a count of items.
const FACETS: &str = "facet aggregation agg refinement distribution breakdown histogram bucket";
/// Figures about the items' values, which are no counts.
const STATISTICS: &str = "min max avg average mean sum value key id from to stat error";
const SUBSETS: &str = "unread unseen";

/// Gives the members of `holder` that may hold such counts to the list that they are about, if just one is.
pub fn attach<'d>(job: &Job<'d>, holder: Node<'d>, lists: &mut [List<'d>]) {
    let paged = lists.iter().any(|list| list.paged && list.standing == Standing::Data);
    let mut data = lists.iter_mut().filter(|list| list.standing == Standing::Data && list.paged == paged);
    let (Some(list), None) = (data.next(), data.next()) else { return };
    for member in holder.children().take(SAMPLE).filter(|member| !member.holds(list.node)) {
        let about_list = |word| {
            let name = Name::new(word);
            is_listed(SUBSETS, word) || name.stem == 0 || name.shares_stem(&list.name)
        };
        let subset =
            || member.as_u64().is_some() && says(member, SUBSETS) && pieces(member.raw_key()).all(about_list);
        if (!member.is_empty() || subset()) && !job.is_kept(member) {
            list.facets.push(member);
        }
    }
}

/// Whether a list is the values of a facet, each with how many items have it.
pub fn is_facet(list: &List) -> bool {
    !list.paged && !list.name.is(LIST | BILL) && list.items.first().is_some_and(|item| is_bucket(*item))
}

/// Whether an item is a value and a count, and no record with an id of its own.
fn is_bucket(item: Node) -> bool {
    let counts = |member| is_count(member, &Name::default());
    item.children().nth(6).is_none() && item.children().any(counts) && scalar_in(item, OWN | KEY).is_none()
}

/// Whether a member counts items, of any list or of the one with this name.
fn is_count(member: Node, list: &Name) -> bool {
    let name = Name::of(member);
    member.as_u64().is_some()
        && (name.stem == 0 || name.shares_stem(list))
        && (name.has(TOTAL) || name.is(FOUND))
}

/// Brings the counts down for a collection that had `before` items and now has `after`.
pub fn shrink<'d>(job: &mut Job<'d>, list: &List<'d>, before: u64, after: u64) {
    let mut shrinker = Shrinker { job, list, before, after };
    for facet in &list.facets {
        let mut left = after;
        if facet.is_empty() { shrinker.lower(*facet, &mut left) } else { shrinker.walk(*facet, false) }
    }
}

struct Shrinker<'s, 'd> {
    job: &'s mut Job<'d>,
    list: &'s List<'d>,
    before: u64,
    after: u64,
}

impl<'d> Shrinker<'_, 'd> {
    fn walk(&mut self, parent: Node<'d>, in_facet: bool) {
        let is_array = parent.kind() == Kind::Array;
        // `{ "Acme": 60, "Bolt": 30 }`, or `["Acme", 60, "Bolt", 30]`.
        let bare = parent.children().enumerate().all(|(at, child)| {
            child.kind() == if is_array && at % 2 == 0 { Kind::String } else { Kind::Number }
        });
        let sum = parent.children().filter_map(Node::as_u64).fold(0, u64::saturating_add);
        let divides_total =
            bare && sum == self.before && parent.len() > 1 && !parent.raw_key().starts_with(b"_");
        let in_facet = in_facet || divides_total && !Name::of(parent).ends(ENVELOPE) || says(parent, FACETS);
        let has_buckets = is_array && (in_facet || self.list.paged && !Name::of(parent).is(BILL));
        // The values of one facet share the items between them.
        let mut left = self.after;
        for child in
            parent.children().filter(|child| !says(*child, STATISTICS) || child.kind() == Kind::Array)
        {
            if child.is_empty() && in_facet && (bare || is_count(child, &self.list.name)) {
                self.lower(child, &mut left);
            } else if let Some(count) = self.count_in(child, in_facet).filter(|_| has_buckets) {
                self.lower(count, &mut left);
                child
                    .children()
                    .filter(|inner| !inner.is_empty())
                    .for_each(|inner| self.walk(inner, in_facet));
            } else if !child.is_empty() && (!self.job.is_kept(child) || Name::of(child).ends(ASIDE)) {
                self.walk(child, in_facet);
            }
        }
    }

    /// The count of one value of a facet. Under a facet's name, that may be any whole number that is no statistic.
    fn count_in(&self, bucket: Node<'d>, in_facet: bool) -> Option<Node<'d>> {
        let named = bucket.children().find(|member| is_count(*member, &self.list.name));
        let any = || bucket.children().find(|member| member.as_u64().is_some() && !says(*member, STATISTICS));
        if in_facet { named.or_else(any) } else { named.filter(|_| is_bucket(bucket)) }
    }

    /// Gives a count as many of the items that are `left` as it had.
    fn lower(&mut self, count: Node<'d>, left: &mut u64) {
        let Some(old) = count.as_u64().filter(|old| *old <= self.before) else { return };
        let new = old.min(*left).to_string();
        *left = left.saturating_sub(old);
        let free = !self.job.is_kept(count) && !self.job.edits.touches(count);
        if free && self.job.rules.of(count).is_none_or(|rule| rule.admits(new.as_bytes())) {
            self.job.edits.replace(count, new);
        }
    }
}
