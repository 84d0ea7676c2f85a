//! `mixed`: each field rotates through what it may be (set, long or false, each enum value, null, absent), side by
//! side, so that a few rows show every case.
//!
//! Real rows are varied where they stand. Where that could give one entity two values, or blur a
//! union, they stay as they are and the variations follow them as copies with ids of their own.

use super::Error;
use super::candidates::is_distinct;
use super::copies::Copier;
use super::identity::is_breakdown;
use super::job::Job;
use super::list::{List, SAMPLE, Standing};
use super::name::{Name, WIDTH, is_role, scalar_in};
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
            job.notes.remark(Some(list), "the list is empty");
        } else {
            mix_list(job, &rotations, list, repeated);
        }
        if job.edits.weight() > MAX_BYTES {
            return Err(Error::TooLarge);
        }
    }
    Ok(())
}

/// The name of the member that holds each row's record, where the rows only wrap one: an edge's `node`, the
/// `track` beside an `added_at`.
fn wrapped<'d>(list: &List<'d>) -> Option<&'d [u8]> {
    let row = *list.items.first()?;
    let is_record = |member: &Node<'d>| {
        let name = Name::of(*member);
        let own =
            scalar_in(row, OWN).is_none() && !name.ends(ENUMERATED) && !is_role(*member, &name, &list.name);
        member.raw_key() == b"node"
            || own && scalar_in(*member, OWN).is_some_and(|id| is_distinct(list, row, id))
    };
    row.children()
        .take(WIDTH)
        .filter(|member| member.kind() == Kind::Object)
        .find(is_record)
        .map(Node::raw_key)
}

fn record_in<'d>(row: Node<'d>, wrapped: Option<&[u8]>) -> Node<'d> {
    wrapped.and_then(|name| row.children().find(|member| member.raw_key() == name)).unwrap_or(row)
}

/// Whether a row's entity is also somewhere else in the body: an object with its id and its name.
fn repeats_an_entity(data: Node, lists: &[List]) -> bool {
    let print = |object| {
        Some(mix(hash(scalar_in(object, OWN)?.raw()), hash(scalar_in(object, NAME | DISPLAY)?.raw())))
    };
    let mut rows = Table::default();
    rows.reserve(lists.iter().map(|list| list.len).sum());
    let mut marked = vec![false; data.extent().end];

    for list in lists {
        let wrapped = wrapped(list);
        for record in list.items.iter().take(list.len).map(|row| record_in(*row, wrapped)) {
            if let Some(mark) = marked.get_mut(record.index()) {
                *mark = true;
            }
            if print(record).is_some_and(|print| rows.insert(print, 0).is_some()) {
                return true;
            }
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
    let (mut rows, wrapped) = (Vec::with_capacity(list.len), wrapped(list));
    for (place, row) in list.items.iter().enumerate() {
        let record = record_in(*row, wrapped);
        let Some(variant) = rotations.survey.variant_of(record) else { continue };
        let mut group = match groups.iter().position(|group| group.variant == variant) {
            Some(at) => groups.remove(at),
            None if groups.len() < SAMPLE => Rows { variant, count: 0, last: 0, needed: 0 },
            None => continue,
        };
        rows.push(*row);
        if group.count < 4 {
            group.needed = group.needed.max(rotations.longest(job, *row, record));
        }
        (group.count, group.last) = (group.count + 1, place);
        // The variant of the last row stays last, so the last copy is one of the last row.
        groups.push(group);
    }
    if groups.iter().all(|group| group.needed < 2) {
        job.notes.remark(Some(list), "its items have no field to vary");
        return;
    }
    let keys = |group: &Rows| rotations.survey.variants.get(group.variant).map(|variant| variant.names);
    let union = groups.iter().any(|group| Some(keys(group)) != groups.first().map(keys));
    let in_place = !(union || repeated || job.is_graphql());
    let edits_before = job.edits.len();
    if in_place {
        let mut edits = std::mem::replace(&mut job.edits, Edits::of(job.data));
        for (place, row) in rows.iter().enumerate() {
            rotations.vary(job, *row, record_in(*row, wrapped), place, &mut edits);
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
    let room = LONGEST.saturating_sub(list.len).max(4).min(job.size_of(list).end().saturating_sub(list.len));
    let keeps_its_length = list.parallel || list.standing == Standing::Square || is_breakdown(job, list);
    wanted.truncate(if keeps_its_length { 0 } else { room });
    let varied = if job.edits.len() > edits_before { rows.len() } else { 0 };
    if wanted.is_empty() || !add_copies(job, rotations, list, &wanted, varied > 0) {
        job.notes.tally(Some(list), "varied", varied, "item", "its items already show every case");
    }
}

/// Adds a copy of the row at each place, in the cases of a turn, unless it would show nothing that the row does
/// not. Says whether any was added.
fn add_copies<'d>(
    job: &mut Job<'d>,
    rotations: &Rotations<'d>,
    list: &List<'d>,
    wanted: &[(usize, usize)],
    rows_varied: bool,
) -> bool {
    let (mut copier, mut copies, wrapped) = (Copier::new(job, list), Padding::new(list), wrapped(list));
    for &(place, turn) in wanted {
        let Some(row) = list.items.get(place) else { continue };
        let Some(mut copy) = copier.copy(job, place, turn + 1, copies.start(*row)) else { continue };
        let renewed = copy.len();
        rotations.vary(job, *row, record_in(*row, wrapped), turn, &mut copy);
        if rows_varied || copy.len() > renewed {
            copier.share(job, &copy);
            copies.push(job, copy);
        }
    }
    let (at, added) = (Standpoint::new(job, list), copies.len);
    copies.finish(job);
    if added > 0 {
        turn::apply(job, list, &at, Turn::Padded((list.len + added) as u64), None);
    }
    copier.finish(job);
    added > 0
}
