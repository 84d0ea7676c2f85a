//! `mixed`: each field rotates through what it may be (set, long or false, each enum value, null, absent), side by
//! side, so that a few rows show every case.
//!
//! Real rows are varied where they stand. Where that could give one entity two values, or blur a
//! union, they stay as they are and the variations follow them as copies with ids of their own.

use super::copies::Copier;

use super::Error;
use super::job::Job;
use super::list::{List, SAMPLE, Standing};
use super::name::scalar_in;
use super::padding::Padding;
use super::rotation::{LONGEST, Rotations};
use super::turn::{self, Standpoint, Turn};
use super::vocabulary::*;
use crate::json::{Edits, Kind, MAX_BYTES, Node};
use crate::table::{Table, hash, mix};

pub fn apply<'d>(job: &mut Job<'d>, lists: &[List<'d>]) -> Result<(), Error> {
    let rotations = Rotations::new(job);
    let repeated = repeats_an_entity(job.data, lists);
    for list in lists.iter().filter(|list| list.standing != Standing::Referred) {
        if list.len == 0 {
            job.remark(Some(list), &["the list is empty"]);
        } else {
            mix_list(job, &rotations, list, repeated);
        }
        if job.edits.weight() > MAX_BYTES {
            return Err(Error::TooLarge);
        }
    }
    Ok(())
}

/// Whether a row's entity is also somewhere else in the body: an object with its id and its name.
fn repeats_an_entity(data: Node, lists: &[List]) -> bool {
    let print = |object| {
        Some(mix(hash(scalar_in(object, OWN)?.raw()), hash(scalar_in(object, NAME | DISPLAY)?.raw())))
    };
    let mut rows = Table::default();
    rows.reserve(lists.iter().map(|list| list.len).sum());
    let mut marked = vec![false; data.extent().end];

    for row in lists.iter().flat_map(|list| list.items.iter().take(list.len)) {
        if let Some(mark) = marked.get_mut(row.index()) {
            *mark = true;
        }
        if print(*row).is_some_and(|print| rows.insert(print, 0).is_some()) {
            return true;
        }
    }

    let is_row = |object: Node| marked.get(object.index()) == Some(&true);
    let objects = data.extent().map(|index| data.peer(index)).filter(|node| node.kind() == Kind::Object);
    !rows.is_empty()
        && objects
            .filter(|object| !is_row(*object))
            .any(|object| print(object).is_some_and(|print| rows.contains_key(&print)))
}

/// The rows of one variant.
struct Rows {
    variant: usize,
    count: usize,
    /// The place of the last.
    last: usize,
    /// How many rows it takes to show every case.
    needed: usize,
}

fn mix_list<'d>(job: &mut Job<'d>, rotations: &Rotations<'d>, list: &List<'d>, repeated: bool) {
    let mut groups: Vec<Rows> = Vec::new();
    let mut rows = Vec::with_capacity(list.len);
    for (place, row) in list.items.iter().enumerate() {
        let Some(variant) = rotations
            .survey
            .variant_of(row.children().find(|member| member.raw_key() == b"node").unwrap_or(*row))
        else {
            continue;
        };
        let mut group = match groups.iter().position(|group| group.variant == variant) {
            Some(at) => groups.remove(at),
            None if groups.len() < SAMPLE => Rows { variant, count: 0, last: 0, needed: 0 },
            None => continue,
        };
        rows.push(*row);
        if group.count < 4 {
            group.needed = group.needed.max(rotations.longest(job, *row));
        }
        (group.count, group.last) = (group.count + 1, place);
        // The variant of the last row stays last, so the last copy is one of the last row.
        groups.push(group);
    }
    if groups.iter().all(|group| group.needed < 2) {
        job.remark(Some(list), &["its items have no field to vary"]);
        return;
    }
    let keys = |group: &Rows| rotations.survey.variants.get(group.variant).map(|variant| variant.names);
    let union = groups.iter().any(|group| Some(keys(group)) != groups.first().map(keys));
    let in_place = !(union || repeated || job.is_graphql());
    let edits_before = job.edits.len();
    if in_place {
        let mut edits = std::mem::replace(&mut job.edits, Edits::of(job.data));
        for (place, row) in rows.iter().enumerate() {
            rotations.vary(job, *row, place, &mut edits);
        }
        job.edits = edits;
        let needed = groups.iter().map(|group| group.needed).max().unwrap_or_default();
        groups.drain(..groups.len() - 1);
        groups.iter_mut().for_each(|group| (group.count, group.needed) = (rows.len(), needed));
    }

    let mut wanted = Vec::new();
    for turn in 0..LONGEST {
        let short = groups
            .iter()
            .filter(|group| turn < group.needed && group.needed > 1 && (!in_place || turn >= group.count));
        wanted.extend(short.map(|group| (group.last, turn)));
    }
    wanted.truncate(
        LONGEST.saturating_sub(list.len).max(4).min(job.size_of(list).end().saturating_sub(list.len)),
    );
    if wanted.is_empty() {
        if job.edits.len() > edits_before {
            job.tally(Some(list), ["varied", " "], rows.len() as u64, "item");
        } else {
            job.remark(Some(list), &["its items already show every case"]);
        }
        return;
    }
    let mut copier = Copier::new(job, list);
    let mut copies = Padding::new(list);
    for (place, turn) in wanted {
        if let Some(row) = list.items.get(place)
            && let Some(mut copy) = copier.copy(job, place, turn + 1, copies.start(*row))
        {
            rotations.vary(job, *row, turn, &mut copy);
            copier.share(job, &copy);
            copies.push(job, copy);
        }
    }
    let (at, shown) = (Standpoint::new(job, list), list.len + copies.len);
    copies.finish(job);
    turn::apply(job, list, &at, Turn::Padded(shown as u64), None);
    copier.finish(job);
}
