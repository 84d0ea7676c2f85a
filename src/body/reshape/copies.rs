//! Copies of a list's items, each with an identity of its own wherever the item spells it out.

use std::collections::hash_map::Entry;
use std::ops::Range;

use super::candidates::counterpart;
use super::date::{Date, Series, is_date};
use super::form::{is_moment, path_start};
use super::identity::Identifier;
use super::job::Job;
use super::list::{List, SAMPLE};
use super::name::{Name, says};
use super::renew::Form;
use super::shared::RealValues;
use super::sites::{Id, locate, site};
use super::vocabulary::*;
use crate::json::{Edits, Kind, Node};
use crate::table::{hash, mix};
use crate::words::number;

pub struct Copier<'l, 'd> {
    list: &'l List<'d>,
    identifier: Identifier<'d>,
    /// What could name a real item. It is read when first needed.
    real: Option<RealValues>,
    /// For each item that has been copied, what to renew. In a map, its key comes first.
    plans: Vec<Option<Vec<Id<'d>>>>,
    /// Whether some record was copied with nothing to tell it from its source.
    twins: bool,
    /// Whether some copy could not be made.
    cramped: bool,
    fresh: Vec<u8>,
}

impl<'l, 'd> Copier<'l, 'd> {
    pub fn new(job: &mut Job<'d>, list: &'l List<'d>) -> Self {
        let mut copier = Self {
            list,
            identifier: Identifier::default(),
            real: None,
            plans: Vec::new(),
            twins: false,
            cramped: false,
            fresh: Vec::new(),
        };
        job.ids.reserve(list.items.len() * 2 + SAMPLE);
        for item in &list.items {
            copier.plans.push(None);
            let values = copier.identifier.values(job, list, *item);
            for real in values
                .iter()
                .map(|value| value.text())
                .chain(Some(item.raw_key()).filter(|key| !key.is_empty()))
            {
                job.ids.insert(hash(real), 0);
            }
        }
        copier
    }

    /// Makes `copy`, which is the item at `place`, the `round`th copy of it, counting from one. `None` if
    /// the schema leaves no room for another.
    pub fn copy(
        &mut self,
        job: &mut Job<'d>,
        place: usize,
        round: usize,
        mut copy: Edits<'d>,
    ) -> Option<Edits<'d>> {
        let item = *self.list.items.get(place)?;
        let plan = self.plans.get_mut(place)?.take().unwrap_or_else(|| self.plan(job, item));
        let mut room =
            !plan.is_empty() || !job.rules.branch(self.list.node).is_some_and(|branch| branch.unique);
        for (at, id) in plan.iter().enumerate() {
            room = room && self.renew(job, id, round);
            if at == 0 && self.list.node.kind() == Kind::Object {
                copy.rename(self.fresh.clone());
            }
            for (node, span) in &id.sites {
                copy.compose(*node, &mut |out| {
                    self.write_site(*node, span, out);
                    true
                });
            }
            if room {
                self.report_keys(job, id);
            }
        }
        self.twins |= room && plan.is_empty() && item.kind() == Kind::Object;
        self.cramped |= !room;
        *self.plans.get_mut(place)? = Some(plan);
        room.then_some(copy)
    }

    /// Notes the values of a finished copy by which a request could name a real item.
    pub fn share(&mut self, job: &mut Job<'d>, copy: &Edits) {
        if job.options.find_shared {
            let real = self.real.get_or_insert_with(|| RealValues::new(job, self.list, &mut self.identifier));
            real.find_in(copy, &mut job.shared);
        }
    }

    /// Appends a value with the fresh id in it.
    fn write_site(&self, node: Node, span: &Range<usize>, out: &mut Vec<u8>) {
        out.extend_from_slice(node.raw().get(..span.start).unwrap_or_default());
        out.extend_from_slice(&self.fresh);
        out.extend_from_slice(node.raw().get(span.end..).unwrap_or_default());
    }

    /// Reports each key that was renewed through a part of it, as a path is through its file's name.
    fn report_keys(&self, job: &mut Job, id: &Id) {
        let is_key = |text: &[u8]| text != id.text && path_start(text).is_none_or(|path| path == 0);
        for (node, span) in id.sites.iter().take(id.keys).filter(|(node, _)| is_key(node.text())) {
            let mut json = Vec::new();
            self.write_site(*node, span, &mut json);
            let fresh = json.get(1..json.len() - 1).unwrap_or_default();
            if matches!(id.form, Form::Step { .. }) {
                job.share(fresh);
            } else if let Entry::Vacant(unused) = job.ids.entry(hash(fresh)) {
                unused.insert(0);
                job.note_made_up(fresh, node.text());
            }
        }
    }

    /// Notes what the reviewer should know about the copies.
    pub fn finish(self, job: &mut Job) {
        if self.twins {
            job.notes.remark(Some(self.list), "no id found, so copies are identical");
        }
        if self.cramped {
            job.notes.remark(Some(self.list), "its schema leaves no room for more distinct items");
        }
    }

    /// Leaves an unused value in `fresh`, if there is one. It depends on the real value and the round
    /// alone, so two lists of the same items, such as `edges` and `nodes`, agree.
    fn renew(&mut self, job: &mut Job, id: &Id, round: usize) -> bool {
        let owner = mix(hash(id.text), round as u64) | 1;
        let mut narrower = None;
        for attempt in 0..64 {
            self.fresh.clear();
            narrower.as_ref().unwrap_or(&id.form).write(id.text, round as u64, attempt, &mut self.fresh);
            let refuses = |(node, span): &(Node, Range<usize>)| {
                let rule = job.rules.of(*node)?;
                let mut json = Vec::new();
                self.write_site(*node, span, &mut json);
                (!rule.admits(&json))
                    .then(|| Form::within(id.text, rule.branch().filter(|_| node.kind() == Kind::Number)))
            };
            if let Some(form) = id.sites.iter().find_map(refuses) {
                // A pattern that has no room for the real value's like may still allow a number.
                let is_text = id.sites.iter().all(|(node, _)| node.kind() == Kind::String);
                let number = Form::Below { top: 9_999_999, room: 1_000_000 };
                narrower = Some(if is_text && attempt % 4 == 3 { number } else { form });
                continue;
            }
            if matches!(id.form, Form::Step { .. }) && narrower.is_none() {
                // The series may really go on, so this is not known to be made up.
                job.share(&self.fresh);
                return true;
            }
            let mut new = false;
            let holder = *job.ids.entry(hash(&self.fresh)).or_insert_with(|| {
                new = true;
                owner
            });
            if new {
                job.note_made_up(&self.fresh, id.text);
            }
            if holder == owner {
                return true;
            }
        }
        false
    }

    fn plan(&mut self, job: &Job<'d>, item: Node<'d>) -> Vec<Id<'d>> {
        let values = self.identifier.all_values(job, self.list, item);
        let mut ids = Vec::new();
        if self.list.node.kind() == Kind::Object {
            let text = item.raw_key();
            let step = self.step(text, &|other| Some(other.raw_key())).filter(|_| is_date(text));
            ids.push(Id::new(text, step.unwrap_or_else(|| Form::of(text, false)), true));
        }
        for value in &values {
            let text = value.text();
            // `/tickets/5` is renewed through its 5.
            let embeds = |other: &Node| {
                other.text().len() < text.len()
                    && site(*value, &Name::default(), other.text(), true).is_some()
            };
            if ids.iter().any(|id| id.text == text) || values.iter().any(embeds) {
                continue;
            }
            let name = Name::of(*value);
            let moment = is_date(text) && !name.ends(OWN)
                || (value.as_u64().or_else(|| number(text).filter(|_| says(*value, "date year"))))
                    .is_some_and(is_moment)
                    && !name.ends(ID | HANDLE)
                    && (*value != item || self.list.parallel);
            let step = moment
                .then(|| self.step(text, &|other| Some(counterpart(item, *value, other)?.text())))
                .flatten();
            let shown = name.ends(NAME | DISPLAY) && !name.ends(RUN) || self.list.parallel;
            let mut form = step.unwrap_or_else(|| Form::of(text, shown));
            if name.ends(KEY | LOCATOR) {
                form.close_up(text);
            }
            ids.push(Id::new(text, form, ids.is_empty() || name.ends(ID | OWN | KEY)));
        }
        locate(job, &self.list.name, item, &values, &mut ids);
        for id in &mut ids {
            let pattern = id.sites.iter().find_map(|(node, _)| job.rules.branch(*node)?.pattern.as_deref());
            // Under a pattern, only a run of digits with no limit on it can be longer.
            let open = |pattern: &str| {
                matches!(id.form, Form::Number(_))
                    && ["d+$", "d*$", "9]+$", "9]*$"].iter().any(|end| pattern.ends_with(end))
            };
            if pattern.is_some_and(|pattern| !open(pattern)) && !matches!(id.form, Form::Step { .. }) {
                id.form = Form::within(id.text, None);
            }
        }
        // A name that is part of a link can take no space.
        for id in ids.iter_mut().filter(|id| id.sites.iter().any(|(node, _)| node.text() != id.text)) {
            id.form.close_up(id.text);
        }
        ids
    }

    /// How far a date or a time moves each round, so that a series carries on where it ended.
    fn step(&self, real: &[u8], value: &dyn Fn(Node<'d>) -> Option<&'d [u8]>) -> Option<Form> {
        let step = |series| {
            // A bare year among whole dates is on another scale.
            let place = |text| match number(real) {
                Some(_) => i64::try_from(number(text)?).ok(),
                None => Some(Date::read(text, series)?.place()),
            };
            let texts =
                self.list.sample().iter().chain(self.list.items.last()).filter_map(|item| value(*item));
            let (mut low, mut high, mut ends, mut unread) = (i64::MAX, i64::MIN, None, 0);
            for text in texts {
                let Some(at) = place(text) else {
                    unread += 1;
                    continue;
                };
                (low, high, ends) =
                    (low.min(at), high.max(at), Some((ends.map_or(at, |(first, _)| first), at)));
            }
            let (span, (first, last)) = (high.checked_sub(low)?, ends?);
            let by = span.checked_add((span / (self.list.items.len() as i64 - 1).max(1)).max(1))?;
            Some(((unread, span), Form::Step { by: if last < first { -by } else { by }, series }))
        };
        // They are read the way that makes every item a date, and puts them fewest steps apart.
        let ways = [[false, false], [false, true], [true, false], [true, true]].into_iter().map(
            |[monthly, day_first]| {
                let daily = Series { day_first, same_day: None };
                let first = self.list.items.first().and_then(|item| Date::read(value(*item)?, daily));
                // Not every month has a 29th.
                Series {
                    day_first,
                    same_day: first.and_then(|date| date.day()).filter(|day| monthly && *day < 29),
                }
            },
        );
        ways.filter_map(step).min_by_key(|(fit, _)| *fit).map(|(_, form)| form)
    }
}
