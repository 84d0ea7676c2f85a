//! The cases that each field of a row can be in, and how to put a row into its turn of them.

use super::bounded::grow_within;
use super::columns::Columns;
use super::grow::grow;
use super::job::Job;
use super::lend::sample_of;
use super::name::{Name, WIDTH, scalar_in};
use super::reading::Reading;
use super::rules::Rule;
use super::survey::{Field, Survey};
use super::vocabulary::*;
use crate::json::{Doc, Edits, Kind, Node, quote};
use crate::table::Table;

/// The most cases that a field has.
pub const LONGEST: usize = 50;

#[derive(Clone, Copy, PartialEq)]
enum Case<'d> {
    Set,
    Flag(bool),
    /// A value of its enum.
    Choice(Node<'d>),
    Long,
    Null,
    Absent,
}

struct Rotation<'d> {
    /// What a row that has no value borrows: another row's, or a sample.
    value: Option<Node<'d>>,
    reading: Reading,
    cases: Vec<Case<'d>>,
}

impl<'d> Rotation<'d> {
    fn new(job: &Job<'d>, survey: &Survey<'d>, field: &Field<'d>, reading: Reading) -> Self {
        let mut cases = Vec::new();
        let member = field.value.or(field.null);
        let value = field.value.or_else(|| sample_of(job, &job.rules.of(member?)?.schema));
        let choices = value.and_then(|value| job.rules.of(value)).map(Rule::choices).unwrap_or_default();
        let choices = choices
            .iter()
            .filter(|choice| choice.is_empty() && choice.kind() != Kind::Null)
            .take(LONGEST - 2);
        // A tag with several values in one alternative of the schema is a plain enum.
        cases.extend(choices.filter(|_| !field.name.is(OWN)).map(|choice| Case::Choice(*choice)));
        let Some(member) = member.filter(|_| !field.essential) else { return Self { value, reading, cases } };
        match value.filter(|_| cases.is_empty()) {
            Some(value) if job.is_fixed(value) || field.name.is(KEY) => cases.push(Case::Set),
            Some(value) if value.kind() == Kind::Bool => cases.extend([Case::Flag(true), Case::Flag(false)]),
            Some(value) => {
                let grows = value.kind() == Kind::String
                    && grow_within(&job.rules, value, &field.name, reading, &mut Vec::new());
                cases.extend([Case::Set].into_iter().chain(grows.then_some(Case::Long)));
            }
            None => {}
        }
        cases.extend(field.is_nullable(job, member).then_some(Case::Null));
        cases.extend(survey.is_optional(job, field, member).then_some(Case::Absent));
        Self { value, reading, cases }
    }

    /// How many of its cases give it a value, and how many do not.
    fn halves(&self) -> [usize; 2] {
        let set = self.cases.iter().filter(|case| !matches!(case, Case::Null | Case::Absent)).count();
        [set, self.cases.len() - set]
    }

    /// Repeats cases until its halves are this long.
    fn stretch(&mut self, [set, unset]: [usize; 2]) {
        let (first, second) = self.cases.split_at(self.halves()[0]);
        let stretched = first.iter().cycle().take(set).chain(second.iter().cycle().take(unset));
        self.cases = stretched.copied().collect();
    }

    /// Grows a text that a copy has been given in place of the real one.
    fn grow_renewed(&self, job: &Job, field: &Field, member: Node<'d>, edits: &mut Edits<'d>) {
        let renewed = edits
            .replacement(member)
            .filter(|_| job.rules.branch(member).is_none_or(|branch| !branch.constrains()));
        let renewed = renewed.unwrap_or_default().to_vec();
        if let Ok(doc) = Doc::parse(&renewed) {
            edits.compose(member, &mut |out| grow(doc.root(), &field.name, self.reading, out));
        }
    }

    /// `None` for a field with nothing to rotate through.
    fn case(&self, turn: usize) -> Option<Case<'d>> {
        (self.cases.len() > 1).then(|| self.cases.get(turn % self.cases.len()).copied())?
    }

    /// Puts one member into a case.
    fn put(&self, job: &Job, field: &Field<'d>, case: Case<'d>, member: Node<'d>, edits: &mut Edits<'d>) {
        let is_null = member.kind() == Kind::Null;
        // Two rows must not share a key.
        let value = self.value.filter(|_| is_null && !field.name.is(KEY) && !field.bound).unwrap_or(member);
        match case {
            Case::Null if !is_null => field.nullify(job, member, edits),
            Case::Null | Case::Absent => {}
            Case::Choice(choice) if choice.raw() != member.raw() => edits.copy(member, choice),
            Case::Flag(on) if value.as_bool().is_some() && member.as_bool() != Some(on) => {
                edits.replace(member, if on { "true" } else { "false" })
            }
            _ => {
                if value != member {
                    edits.copy(member, value);
                }
                if case == Case::Long && !job.is_fixed(value) {
                    edits.compose(member, &mut |out| {
                        grow_within(&job.rules, value, &field.name, self.reading, out)
                    });
                }
            }
        }
    }
}

pub struct Rotations<'d> {
    pub survey: Survey<'d>,
    /// For each field of the survey.
    rotations: Vec<Rotation<'d>>,
}

impl<'d> Rotations<'d> {
    pub fn new(job: &Job<'d>) -> Self {
        let (survey, mut columns) = (Survey::new(job, &job.parts), Columns::new(job, &job.parts));
        let rotation = |field: &Field<'d>| {
            let text = field.value.filter(|value| value.kind() == Kind::String);
            let reading = text.map(|text| columns.reading(field.column, &field.name, text, field.holder));
            Rotation::new(job, &survey, field, reading.unwrap_or_default())
        };
        let mut rotations: Vec<_> = survey.fields.iter().map(rotation).collect();
        // Fields that are set in the same rows, such as an id and a name, must be unset on the same turns.
        let mut longest = [Table::default(), Table::default()];
        for stretches in [false, true] {
            for (field, rotation) in survey.fields.iter().zip(&mut rotations) {
                let Some(company) = survey.company(field).filter(|_| rotation.halves()[1] > 0) else {
                    continue;
                };
                let mut halves = rotation.halves();
                for (half, longest) in halves.iter_mut().zip(&mut longest) {
                    let most = longest.entry(company).or_default();
                    *most = (*most).max(*half as u64);
                    *half = *most as usize;
                }
                if stretches {
                    rotation.stretch(halves);
                }
            }
        }
        Self { survey, rotations }
    }

    fn at(&self, place: usize) -> Option<(&Field<'d>, &Rotation<'d>)> {
        Some((self.survey.fields.get(place)?, self.rotations.get(place)?))
    }

    /// The length of the longest rotation in an object. `record` is the record of the row that it is or lies in.
    pub fn longest(&self, job: &Job<'d>, object: Node<'d>, record: Node<'d>) -> usize {
        let length = |member| {
            let (field, rotation) = self.at(self.survey.field_place(member)?)?;
            let inside = if reaches(member, field, record) { self.longest(job, member, record) } else { 0 };
            Some(rotation.cases.len().max(inside))
        };
        let unseen = if self.unseen(job, object).is_empty() { 0 } else { 2 };
        object.children().filter_map(length).fold(unseen, usize::max)
    }

    /// Gives each field of an object its case for this turn.
    pub fn vary(
        &self,
        job: &Job<'d>,
        object: Node<'d>,
        record: Node<'d>,
        turn: usize,
        edits: &mut Edits<'d>,
    ) {
        let mut members = 0;
        for member in object.children() {
            members += 1;
            let place = self.survey.field_place(member).filter(|_| !job.is_kept(member));
            let Some((field, rotation)) = place.and_then(|place| self.at(place)) else { continue };
            match rotation.case(turn) {
                Some(Case::Long) if edits.touches(member) => rotation.grow_renewed(job, field, member, edits),
                _ if edits.touches(member) => {}
                Some(Case::Absent) => edits.remove(member),
                None | Some(Case::Set) if reaches(member, field, record) => {
                    self.vary(job, member, record, turn / rotation.cases.len().max(1), edits)
                }
                Some(case) => rotation.put(job, field, case, member, edits),
                None => {}
            }
        }
        let mut added = if turn.is_multiple_of(2) { self.unseen(job, object) } else { Vec::new() };
        let fields = Some(self.fields(job, object)).filter(|fields| members < fields.len());
        for place in fields.unwrap_or_default().iter().map(|place| *place as usize) {
            let Some((field, rotation)) =
                self.at(place).filter(|(field, _)| !field.name.is(KEY) && !field.bound)
            else {
                continue;
            };
            let lacks = |case: &Case| {
                *case != Case::Absent
                    && object.children().all(|member| self.survey.field_place(member) != Some(place))
            };
            let witness = field.value.or(field.null).filter(|witness| !job.is_kept(*witness));
            if let Some((case, witness)) = rotation.case(turn).filter(lacks).zip(witness) {
                let mut member = Edits::of(witness);
                rotation.put(job, field, case, witness, &mut member);
                added.push(member);
            }
        }
        if !added.is_empty() {
            edits.append(object, added);
        }
    }

    /// The places of the fields of an object's variant, if the object may gain a member.
    fn fields(&self, job: &Job, object: Node) -> &[u32] {
        let closed = job.is_graphql()
            || job
                .rules
                .branch(object)
                .is_some_and(|branch| branch.telling || *branch.size.end() < usize::MAX);
        let variant = self.survey.variant_of(object).and_then(|variant| self.survey.variants.get(variant));
        variant
            .filter(|variant| !variant.positional)
            .map(|variant| variant.fields.as_slice())
            .filter(|fields| !closed && fields.len() < WIDTH)
            .unwrap_or_default()
    }

    /// A sampled member for each property that the schema declares and no row has.
    fn unseen(&self, job: &Job<'d>, object: Node<'d>) -> Vec<Edits<'d>> {
        let Some(branch) = job.rules.branch(object) else { return Vec::new() };
        let fields = self.fields(job, object);
        let sampled = branch
            .properties
            .iter()
            .filter(|property| !property.write_only && !fields.is_empty())
            .filter_map(|property| {
                let key = quote(&property.name);
                let key = key.as_bytes().get(1..key.len() - 1)?;
                let name = Name::new(key);
                let seen = fields
                    .iter()
                    .filter_map(|place| self.at(*place as usize))
                    .any(|(field, _)| field.name.hash == name.hash);
                let mut member = Edits::of(
                    sample_of(job, branch.member(&property.name)).filter(|_| !seen && !name.is(OWN | KEY))?,
                );
                member.rename(key.to_vec());
                Some(member)
            });
        sampled.collect()
    }
}

/// Whether a row's variations reach into this member. Another record has one value everywhere.
fn reaches(member: Node, field: &Field, record: Node) -> bool {
    let name = &field.name;
    let known_by = if field.repeats { OWN | KEY | NAME | RUN } else { OWN | KEY };
    let body = || {
        name.is(META)
            || name.is(WRAPPER) && (name.is(LIST) || member.raw_key().starts_with(b"_"))
            || matches!(member.raw_key(), b"payload" | b"attributes" | b"properties" | b"fields")
    };
    member.kind() == Kind::Object && (member == record || body() || scalar_in(member, known_by).is_none())
}
