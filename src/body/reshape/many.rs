//! `many`: each list is padded with copies of its items. A collection that fits becomes one closed
//! page; a longer one gets a longer first page and goes on to its real second. With `exact`, every
//! collection becomes one closed page, and a longer list is cut.

use std::cell::OnceCell;

use super::copies::Copier;
use super::cut::{self, NO_ITEM, SQUARE};
use super::form::is_constant;
use super::identity::is_breakdown;
use super::job::Job;
use super::list::{List, Standing};
use super::name::{Name, scalar_in};
use super::padding::Padding;
use super::ranks::Ranks;
use super::turn::{self, Standpoint, Turn};
use super::vocabulary::*;
use super::{DEFAULT_COUNT, Error};
use crate::json::{Edits, Kind, MAX_BYTES, Node};
use crate::table::{Table, hash};
use crate::words::counted;

pub fn apply<'d>(job: &mut Job<'d>, lists: &[List<'d>]) -> Result<(), Error> {
    let count = job.options.count.unwrap_or(DEFAULT_COUNT) as usize;
    let (mut weight, known_ids) = (0_u64, OnceCell::new());
    for list in lists.iter().filter(|list| list.standing != Standing::Referred) {
        let (at, size) = (Standpoint::new(job, list), job.size_of(list));
        let wanted = count.min(*size.end());
        let exact = job.options.exact;
        let fits = exact || at.total.map_or(!at.more && !at.later, |total| total <= wanted as u64);
        if list.standing == Standing::Square {
            job.notes.remark(Some(list), SQUARE);
        } else if at.later && fits && size.contains(&0) {
            job.edits.fill(list.node, Vec::new());
            turn::apply(job, list, &at, Turn::Past(wanted as u64), None);
        } else if list.len >= wanted && exact {
            cut::shorten(job, list, &at, Turn::Only(wanted.max(*size.start()).min(list.len) as u64));
        } else if list.len >= wanted {
            job.notes.remark(Some(list), &["already has ", &counted(list.len, "item")].concat());
        } else if let Some(reason) = obstacle(job, list, &at, &known_ids) {
            job.notes.remark(Some(list), reason);
        } else {
            let copied = list.items.iter().cycle().take(wanted.min(MAX_BYTES) - list.len);
            let bytes = copied.map(|item| item.raw().len() as u64 + 1).sum::<u64>();
            weight += bytes;
            if weight > MAX_BYTES as u64 {
                return Err(Error::TooLarge);
            }
            // A made-up id is often longer than the real one.
            job.edits.reserve((bytes + bytes / 4) as usize);
            pad(job, list, &at, wanted, fits);
        }
    }
    Ok(())
}

/// Why padding would be wrong.
fn obstacle<'d>(
    job: &Job<'d>,
    list: &List<'d>,
    at: &Standpoint,
    known_ids: &OnceCell<Table>,
) -> Option<&'static str> {
    let refers = || {
        let known = |item: &Node| known_ids.get_or_init(|| ids_in(job.data)).contains_key(&hash(item.text()));
        list.holds_scalars() && !list.parallel && list.sample().iter().all(known)
    };
    let texts = list.item_kind() == Kind::String && !list.parallel;
    let known = || {
        list.name.ends(PROGRAM | ASIDE) && !list.name.ends(FREE)
            || list.sample().iter().all(|item| {
                is_constant(item.text())
                    || job.rules.branch(*item).is_some_and(|branch| branch.choices.is_some())
            })
    };
    Some(match () {
        () if at.later => "a later page, left as it is",
        () if list.items.is_empty() => NO_ITEM,
        () if job.request.looks_up(list) => "a lookup by id is not padded",
        () if list.standing == Standing::Index || refers() => {
            "its ids refer to another list, so none is made up"
        }
        () if texts && known() => "its values look like an enum, so none is made up",
        () if is_breakdown(job, list) => "it has a row for each value of an enum, so none is made up",
        () => return None,
    })
}

/// What the records and the entries of maps in a body are known by.
fn ids_in(data: Node) -> Table {
    let mut ids = Table::default();
    for node in data.extent().map(|index| data.peer(index)) {
        ids.insert(hash(if Name::of(node).is(OWN) { node.text() } else { node.raw_key() }), 0);
    }
    ids
}

fn pad<'d>(job: &mut Job<'d>, list: &List<'d>, at: &Standpoint, wanted: usize, fits: bool) {
    let real = list.items.len();
    let mut copier = Copier::new(job, list);
    let (mut rows, ranks) = (Padding::new(list), Ranks::of(job, list));
    for (place, item) in list.items.iter().cycle().enumerate().take(wanted).skip(list.len) {
        let row = rows.start(*item);
        let row = if place < real { Some(row) } else { copier.copy(job, place % real, place / real, row) };
        let Some(mut row) = row else { continue };
        ranks.number(*item, list.len + rows.len, &mut row);
        if place >= real && !job.rules.is_empty() {
            rotate(job, *item, place, &mut row);
        }
        // Later rounds keep what the first does.
        if (real..real * 2).contains(&place) {
            copier.share(job, &row);
        }
        rows.push(job, row);
    }
    let shown = (list.len + rows.len) as u64;
    // The client takes its place in the collection from the last item.
    let moved = list.items.last().filter(|_| !fits && list.len > 0 && rows.len > 0);
    moved.into_iter().for_each(|last| rows.push(job, Edits::of(*last)));
    let last = rows.finish(job).or(list.items.last().map(|last| Edits::of(*last)));
    moved.into_iter().for_each(|last| job.edits.remove(*last));
    turn::apply(job, list, at, if fits { Turn::Only(shown) } else { Turn::Padded(shown) }, last.as_ref());
    copier.finish(job);
}

/// Gives each enumerated field of a copy its next value, so that every status is on show.
fn rotate<'d>(job: &Job<'d>, record: Node<'d>, turn: usize, copy: &mut Edits<'d>) {
    for rule in
        record.children().filter(|member| !job.is_kept(*member)).filter_map(|member| job.rules.of(member))
    {
        let choices = rule.choices();
        match choices.get(turn % choices.len().max(1)) {
            Some(choice) if choice.is_empty() && !Name::of(rule.node).is(OWN) => {
                copy.copy(rule.node, *choice)
            }
            None if Name::of(rule.node).is(WRAPPER) && scalar_in(rule.node, OWN).is_none()
                || rule.node.raw_key() == b"node" =>
            {
                rotate(job, rule.node, turn, copy)
            }
            _ => {}
        }
    }
}
