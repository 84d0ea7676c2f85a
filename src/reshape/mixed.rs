//! `mixed`: each field rotates through what it may be (set, long or false, null, absent), side by
//! side, so that a few rows show every case.
//!
//! Real rows are varied where they stand. Where that could give one entity two values, or blur a
//! union, they stay as they are and the variations follow them as copies with ids of their own.

use super::copies::Copier;

use super::grow::grow;
use super::job::Job;
use super::list::{List, SAMPLE, Standing};
use super::name::{Name, scalar_in};
use super::survey::{Field, Survey};
use super::table::{Table, hash, mix};
use super::turn::{self, Standpoint, Turn};
use super::vocabulary::*;
use super::{DEFAULT_COUNT, Error};
use crate::json::{Edits, Kind, MAX_BYTES, Node};

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Set,
    True,
    False,
    Long,
    Null,
    Absent,
}

pub fn apply<'d>(job: &mut Job<'d>, lists: &[List<'d>]) -> Result<(), Error> {
    let survey = Survey::new(job, &[job.data]);
    let cases = survey.fields.iter().map(|field| cases(job, &survey, field)).collect();
    let mixer = Mixer { survey, cases };
    let mut weight = 0;
    let repeated = repeats_an_entity(job.data, lists);
    for list in lists.iter().filter(|list| list.standing != Standing::Referred) {
        if list.len == 0 {
            job.remark(Some(list), &["the list is empty"]);
        } else {
            weight += mixer.mix(job, list, repeated);
        }
        if weight + job.edits.weight() > MAX_BYTES {
            return Err(Error::TooLarge);
        }
    }
    Ok(())
}

/// What a field rotates through. Fewer than two cases leave it alone.
fn cases(job: &Job, survey: &Survey, field: &Field) -> Vec<Case> {
    let mut cases = Vec::new();
    if field.essential {
        return cases;
    }
    match field.value {
        Some(value) if value.kind() == Kind::Bool => cases.extend([Case::True, Case::False]),
        Some(value) => {
            let key = field.name.is(KEY);
            let grows = value.kind() == Kind::String
                && !key
                && !job.is_fixed(value)
                && grow(value, &field.name, &mut Vec::new());
            cases.extend([Case::Set].into_iter().chain(grows.then_some(Case::Long)));
        }
        None => {}
    }
    cases.extend(field.null.map(|_| Case::Null));
    cases.extend(survey.is_optional(field).then_some(Case::Absent));
    cases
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

struct Mixer<'d> {
    survey: Survey<'d>,
    /// For each field of the survey.
    cases: Vec<Vec<Case>>,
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

impl<'d> Mixer<'d> {
    /// Mixes one list, and answers how many bytes its copies weigh.
    fn mix(&self, job: &mut Job<'d>, list: &List<'d>, repeated: bool) -> usize {
        let mut groups: Vec<Rows> = Vec::new();
        let mut rows = Vec::with_capacity(list.len);
        for (place, row) in list.items.iter().enumerate() {
            let Some(variant) = self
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
                group.needed = group.needed.max(self.longest(*row));
            }
            (group.count, group.last) = (group.count + 1, place);
            // The variant of the last row stays last, so the last copy is one of the last row.
            groups.push(group);
        }
        if groups.iter().all(|group| group.needed < 2) {
            job.remark(Some(list), &["its items have no field to vary"]);
            return 0;
        }
        let keys = |group: &Rows| {
            let fields =
                self.survey.variants.get(group.variant).into_iter().flat_map(|variant| &variant.fields);
            fields
                .filter_map(|field| self.survey.fields.get(*field as usize))
                .fold(0, |keys, field| keys ^ field.name.hash)
        };
        let union = groups.iter().any(|group| Some(keys(group)) != groups.first().map(keys));
        let in_place = !(union || repeated || job.is_graphql());
        let edits_before = job.edits.len();
        if in_place {
            let mut edits = std::mem::replace(&mut job.edits, Edits::of(job.data));
            for (place, row) in rows.iter().enumerate() {
                self.vary(job, *row, place, &mut edits);
            }
            job.edits = edits;
            let needed = groups.iter().map(|group| group.needed).max().unwrap_or_default();
            groups.drain(..groups.len() - 1);
            groups.iter_mut().for_each(|group| (group.count, group.needed) = (rows.len(), needed));
        }

        let mut wanted = Vec::new();
        for turn in 0..4 {
            let short = groups.iter().filter(|group| {
                turn < group.needed && group.needed > 1 && (!in_place || turn >= group.count)
            });
            wanted.extend(short.map(|group| (group.last, turn)));
        }
        wanted
            .truncate((DEFAULT_COUNT as usize).checked_sub(list.len).filter(|room| *room >= 4).unwrap_or(4));
        if wanted.is_empty() {
            if job.edits.len() > edits_before {
                job.tally(Some(list), ["varied", " "], rows.len() as u64, "item");
            } else {
                job.remark(Some(list), &["its items already show every case"]);
            }
            return 0;
        }
        let mut copier = Copier::new(job, list);
        let mut copies = Vec::new();
        let mut weight = 0;
        for (place, turn) in wanted {
            if let (Some(row), Some(mut copy)) = (list.items.get(place), copier.copy(job, place, turn + 1)) {
                self.vary(job, *row, turn, &mut copy);
                weight += row.raw().len() + copy.weight();
                copies.push(copy);
            }
        }
        let at = Standpoint::new(job, list);
        turn::apply(job, list, &at, Turn::Padded((list.len + copies.len()) as u64), None);
        job.edits.append(list.node, copies);
        weight
    }

    fn cases_of(&self, member: Node) -> Option<(&Field<'d>, &[Case])> {
        let place = self.survey.field_place(member)?;
        Some((self.survey.fields.get(place)?, self.cases.get(place)?))
    }

    /// Whether a row's variations reach into this member. Another record has one value everywhere.
    fn reaches(member: Node, name: &Name) -> bool {
        member.kind() == Kind::Object
            && (member.raw_key() == b"node" || scalar_in(member, OWN).is_none() || name.is(META))
    }

    /// The length of the longest rotation in an object.
    fn longest(&self, object: Node) -> usize {
        let length = |member| {
            let (field, cases) = self.cases_of(member)?;
            Some(cases.len().max(if Self::reaches(member, &field.name) { self.longest(member) } else { 0 }))
        };
        object.children().filter_map(length).max().unwrap_or_default()
    }

    /// Gives each field of an object its case for this turn.
    fn vary(&self, job: &Job<'d>, object: Node<'d>, turn: usize, edits: &mut Edits<'d>) {
        let case = |cases: &[Case]| cases.get(turn % cases.len().max(1)).copied().filter(|_| cases.len() > 1);
        let mut members = 0;
        for member in object.children() {
            members += 1;
            let Some((field, cases)) =
                self.cases_of(member).filter(|_| !job.is_kept(member) && !edits.touches(member))
            else {
                continue;
            };
            match case(cases) {
                Some(Case::Absent) => edits.remove(member),
                None | Some(Case::Set) if Self::reaches(member, &field.name) => {
                    self.vary(job, member, turn / cases.len().max(1), edits)
                }
                Some(case) => put(job, field, case, member, edits),
                None => {}
            }
        }
        let variant = self.survey.variant_of(object).and_then(|variant| self.survey.variants.get(variant));
        let Some(variant) = variant.filter(|variant| {
            members < variant.fields.len() && variant.fields.len() < 200 && !job.is_graphql()
        }) else {
            return;
        };
        let mut added = Vec::new();
        for place in variant.fields.iter().map(|place| *place as usize) {
            let (Some(field), Some(case)) =
                (self.survey.fields.get(place), self.cases.get(place).and_then(|cases| case(cases)))
            else {
                continue;
            };
            let lacks = case != Case::Absent
                && !field.name.is(KEY)
                && object.children().all(|member| self.survey.field_place(member) != Some(place));
            if let Some(witness) =
                field.value.or(field.null).filter(|witness| lacks && !job.is_kept(*witness))
            {
                let mut member = Edits::of(witness);
                put(job, field, case, witness, &mut member);
                added.push(member);
            }
        }
        if !added.is_empty() {
            edits.append(object, added);
        }
    }
}

/// Puts one member into a case. Where it is null, it borrows another row's value.
fn put<'d>(job: &Job, field: &Field<'d>, case: Case, member: Node<'d>, edits: &mut Edits<'d>) {
    let value = Some(member).filter(|member| member.kind() != Kind::Null).or(field.value).unwrap_or(member);
    let source = if case == Case::Null { field.null.unwrap_or(member) } else { value };
    if source != member && !(source.kind() != Kind::Null && field.name.is(KEY)) {
        edits.copy(member, source);
    }
    match case {
        Case::True | Case::False
            if value.kind() == Kind::Bool && member.as_bool() != Some(case == Case::True) =>
        {
            edits.replace(member, if case == Case::True { "true" } else { "false" })
        }
        Case::Long if !job.is_fixed(value) => edits.compose(member, &mut |out| grow(value, &field.name, out)),
        _ => {}
    }
}
