//! What became of each call of the recipe, so that the banner never claims more than happened.

use std::mem::take;

use super::Session;
use crate::inventory::Print;
use crate::mask::json as mask;
use crate::recipe::{Entry, Recipe};
use crate::reshape::{self, Dialect};
use crate::status::{Comparison, Effect, HeldCall, ReportRow, Source};

/// Before and after are kept for this many rows, and for bodies up to this size.
const MOST_COMPARED: usize = 8;
const MAX_COMPARED_BYTES: usize = 512 * 1024;

#[derive(Default)]
pub struct Report {
    /// Only ever added to, since a flight keeps its row when the recipe changes.
    rows: Vec<Row>,
    /// The row of each entry of the recipe.
    current: Vec<usize>,
    /// The flights that `loading` holds, each with the calls that hold it and whether they write.
    held: Vec<(u32, HeldCall, bool)>,
    compared: Vec<Compared>,
}

struct Row {
    entry: Entry,
    /// Whether it has named any call that reads.
    has_read: bool,
    /// Requests that it named, those that `skip` and `times` let through included.
    matches: u32,
    /// The read that `told` is about.
    about: Option<Print>,
    told: ReportRow,
}

struct Compared {
    row: usize,
    dialect: Dialect,
    bodies: [Option<Vec<u8>>; 2],
}

impl Report {
    /// Goes from one recipe to the next. An entry that is in both keeps its row.
    pub fn follow(&mut self, last: Option<&Recipe>, next: Option<&Recipe>) {
        let (last, rows) =
            (last.map(|last| last.calls.as_slice()).unwrap_or_default(), take(&mut self.current));
        for entry in next.iter().flat_map(|recipe| &recipe.calls) {
            let kept = last.iter().position(|held| held == entry).and_then(|at| rows.get(at));
            self.current.push(kept.copied().unwrap_or(self.rows.len()));
            if kept.is_none() {
                let (key, state) = (entry.key.clone(), entry.state);
                let told = ReportRow {
                    key,
                    state,
                    hits: 0,
                    effect: Effect::None,
                    source: None,
                    note: String::new(),
                };
                self.rows.push(Row { entry: entry.clone(), has_read: false, matches: 0, about: None, told });
            }
        }
        if next.is_none() {
            // Only Release sends a write that was held.
            self.held.retain(|(.., is_write)| *is_write);
        }
    }

    /// The row of the recipe's entry at a position.
    pub fn row_of(&self, position: usize) -> Option<usize> {
        self.current.get(position).copied()
    }

    pub fn entry(&self, row: usize) -> Option<&Entry> {
        self.rows.get(row).map(|row| &row.entry)
    }

    /// A row's entry, if that has given the page anything but the server's own answer. A save that was failed
    /// leaves no data behind, so it counts only while its entry is in force.
    pub fn acting(&self, row: usize) -> Option<&Entry> {
        let lasts =
            |held: &Row| held.has_read || held.entry.state.body().is_some() || self.current.contains(&row);
        self.rows.get(row).filter(|row| row.told.has_acted() && lasts(row)).map(|row| &row.entry)
    }

    /// Every entry that has acted, of this recipe and then of earlier ones.
    pub fn all_acting(&self) -> impl Iterator<Item = &Entry> {
        self.current.iter().copied().chain((0..self.rows.len()).rev()).filter_map(|row| self.acting(row))
    }

    /// Whether a row has had all its `times`.
    pub fn is_spent(&self, row: usize) -> bool {
        self.rows.get(row).is_some_and(|row| row.entry.times.is_some_and(|times| row.told.hits >= times))
    }

    /// Counts a request that a row names, and says whether its state applies to this one.
    pub fn count_match(&mut self, row: usize, is_write: bool) -> bool {
        let Some(row) = self.rows.get_mut(row) else { return false };
        row.has_read |= !is_write;
        let skip = row.entry.skip.unwrap_or(0);
        row.matches = row.matches.saturating_add(1);
        let applies = row.matches > skip;
        if applies {
            row.told.hits += 1;
        } else if row.told.hits == 0 {
            row.told.note = format!("{} of {skip} let through first", row.matches);
        }
        applies
    }

    /// Takes back a hit that the page never saw, so that "fails once" still fails once.
    pub fn refund(&mut self, row: usize) {
        let Some(row) = self.rows.get_mut(row) else { return };
        row.matches = row.matches.saturating_sub(1);
        row.told.hits = row.told.hits.saturating_sub(1);
        if row.told.hits == 0 {
            (row.told.effect, row.told.source, row.told.note) = (Effect::None, None, String::new());
        }
    }

    pub fn tell(&mut self, row: usize, effect: Effect, source: Option<Source>, note: &str) {
        if let Some(Row { told, .. }) = self.rows.get_mut(row) {
            (told.effect, told.source, told.note) = (effect, source, note.to_owned());
        }
        self.compared.retain(|compared| compared.row != row);
    }

    /// Tells of one read among the several that a row may name. A stand-in or a change is still on
    /// the page when another read answers, so it is not overwritten by lesser news of that one.
    pub fn tell_of(
        &mut self,
        read: Option<Print>,
        row: usize,
        effect: Effect,
        source: Option<Source>,
        note: &str,
    ) -> bool {
        let weight = |effect, source| {
            (matches!(source, Some(Source::Recording | Source::Schema)), effect == Effect::Changed)
        };
        let Some(Row { about, told, .. }) = self.rows.get_mut(row) else { return false };
        let is_news = *about == read || weight(effect, source) >= weight(told.effect, told.source);
        if is_news {
            *about = read;
            self.tell(row, effect, source, note);
        }
        is_news
    }

    pub fn compare(&mut self, row: usize, dialect: Dialect, bodies: [&[u8]; 2]) {
        if self.compared.len() == MOST_COMPARED {
            self.compared.remove(0);
        }
        let bodies = bodies.map(|body| (body.len() <= MAX_COMPARED_BYTES).then(|| body.to_vec()));
        self.compared.push(Compared { row, dialect, bodies });
    }

    pub fn forget_comparisons(&mut self) {
        self.compared.clear();
    }

    pub fn hold(&mut self, flight: u32, call: HeldCall, is_write: bool) {
        self.held.push((flight, call, is_write));
    }

    pub fn is_held(&self, flight: u32) -> bool {
        self.held.iter().any(|(held, ..)| *held == flight)
    }

    pub fn let_go(&mut self, flight: u32) {
        self.held.retain(|(held, ..)| *held != flight);
    }

    pub fn held(&self) -> Vec<HeldCall> {
        self.held.iter().map(|(_, call, _)| call.clone()).collect()
    }
}

impl Session {
    /// A row per call of the recipe.
    pub fn report(&self, page: &str) -> Vec<ReportRow> {
        let rows =
            self.report.current.iter().filter_map(|row| Some(self.report.rows.get(*row)?.told.clone()));
        self.with_server_rows(rows.collect(), page)
    }

    /// A row's latest answer, before and after its state.
    pub fn comparison(&self, position: usize) -> Option<Comparison> {
        let row = self.report.row_of(position)?;
        let compared = self.report.compared.iter().find(|compared| compared.row == row)?;
        let [before, after] = compared.bodies.each_ref().map(|body| mask(body.as_ref()?, compared.dialect));
        let [lists, ids] =
            reshape::offers(before.as_deref().unwrap_or_default().as_bytes(), compared.dialect);
        Some(Comparison { before, after, lists, ids })
    }

    /// Lets held calls go on: those with this key, or all. Their flights must then be advanced.
    pub fn release(&mut self, key: Option<&str>) {
        self.report.held.retain(|(_, call, _)| key.is_some_and(|key| key != call.key));
    }
}
