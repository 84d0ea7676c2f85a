//! Apply and Turn off. A reload wipes a half-filled form, so the page is reloaded only when it has an answer
//! that the change would make different.

use super::draft::Line;
use super::{Client, Command, Notice, Tone, says_nothing};
use maple_core::http::is_safe;
use maple_core::mask::{self, Masked};
use maple_core::recipe::{Recipe, key, path};
use maple_core::status::{Effect, Exposure, ReportRow, SeenCall};

impl Client {
    pub(super) fn apply(&mut self) -> Option<Command> {
        let recipe = self.appliable()?;
        if says_nothing(&recipe) {
            self.applied.is_some().then(|| self.turn_off())
        } else if self.apply_must_reload(&recipe) {
            Some(Command::Apply(recipe.to_json()))
        } else {
            Some(self.in_place(Some(&recipe)))
        }
    }

    pub(super) fn turn_off(&mut self) -> Command {
        let has_layers = |recipe: &Recipe| recipe.flags.is_some() || recipe.shown_as.is_some();
        let has_left_no_mark = self.began_unmocked
            && self.applied.as_ref().is_some_and(|recipe| !has_layers(recipe))
            && self.page.exposure != Exposure::Mocked
            && !self.page.report.iter().any(|row| self.is_on_screen(row));
        if has_left_no_mark { self.in_place(None) } else { Command::TurnOff }
    }

    /// "Use without reload", which also fails a call that the page has an answer to already.
    pub(super) fn apply_in_place(&mut self) -> Option<Command> {
        let recipe = self.appliable().filter(|_| self.changes_only_failures())?;
        Some(self.in_place(Some(&recipe).filter(|recipe| !says_nothing(recipe))))
    }

    fn in_place(&mut self, recipe: Option<&Recipe>) -> Command {
        self.notice = Notice::of(&["In force from the page's next request."], Tone::Plain);
        Command::InPlace(recipe.map(Recipe::to_json))
    }

    /// The draft, if it is valid and has no secret, which the tab would otherwise store. One that has any
    /// loses them, and is shown to the reviewer again.
    fn appliable(&mut self) -> Option<Recipe> {
        let whole = self.draft.recipe().ok()?;
        let Masked { value: recipe, left_out } = mask::recipe(&whole);
        // A pasted link opens whole, as it would from the address bar.
        let Some(sentence) = left_out.sentence().filter(|_| self.draft.edits > 0) else { return Some(whole) };
        self.draft.replace(&recipe);
        self.notice = Notice::of(&[&sentence, " Apply again to go on."], Tone::Warning);
        None
    }

    /// Whether all that the draft changes is which of the browser's calls fail or wait.
    pub(super) fn changes_only_failures(&self) -> bool {
        let mut changed = self.draft.lines.iter().filter(|line| line.is_changed()).peekable();
        let only_fails = |line: &Line| {
            let states = [line.rule.state, line.applied.as_ref().and_then(|(_, rule)| rule.state)];
            let on_server = self.page.calls.iter().any(|call| call.server && line.is_about(call));
            !on_server && states.iter().flatten().all(|state| state.body().is_none())
        };
        changed.peek().is_some() && changed.all(only_fails) && !self.draft.overrides.are_changed()
    }

    fn apply_must_reload(&self, recipe: &Recipe) -> bool {
        // A link may have kept its role and flags to one route, and the box keeps them for the tab.
        let is_rescoped = self.applied.as_ref().is_some_and(|applied| applied.route.is_some());
        let mut changed = self.draft.lines.iter().filter(|line| line.is_changed()).peekable();
        // To apply the same mock again is to ask for it from the start.
        changed.peek().is_none()
            || changed.any(|line| self.is_answered(line))
            || self.draft.overrides.are_changed()
            || (is_rescoped && (recipe.flags.is_some() || recipe.shown_as.is_some()))
    }

    /// Whether this document has had an answer to a line's call, of a kind that a reload asks for again.
    fn is_answered(&self, line: &Line) -> bool {
        let report = line.applied.as_ref().and_then(|(row, _)| self.page.report.get(*row));
        let mocked_hits = report.map_or(0, |row| row.hits);
        let is_answered = |call: &SeenCall| match call.write {
            _ if call.server => true,
            true => may_be_read(&call.key) && call.hits > mocked_hits,
            false => call.hits > 0,
        };
        // A server that reports no calls may still have rendered the page from some.
        (line.key == key::ANY_READS && !line.is_elsewhere)
            || report.is_some_and(|row| self.is_on_screen(row))
            || self.all_calls().any(|call| may_name(&line.key, &call.key) && is_answered(call))
    }

    /// Whether the page may still show what a state did. A save that failed is over, and is simply tried again.
    fn is_on_screen(&self, row: &ReportRow) -> bool {
        let is_write = match self.all_calls().find(|call| call.key == row.key) {
            Some(call) => call.write,
            None => {
                row.key == key::ANY_WRITES || key::rest(&row.key).is_some_and(|(method, _)| !is_safe(method))
            }
        };
        let is_save = is_write && (self.began_unmocked || !may_be_read(&row.key));
        row.hits > 0 && (row.effect == Effect::Changed || !is_save)
    }

    /// Those of other routes too, since an app keeps their answers in its cache.
    fn all_calls(&self) -> impl Iterator<Item = &SeenCall> {
        self.page.calls.iter().chain(&self.tab_calls)
    }
}

/// Whether a call that counts as a write may be how the page fetches its data.
fn may_be_read(key: &str) -> bool {
    key::rest(key).is_some_and(|(method, _)| method == "POST")
}

/// Whether a recipe's key may name a listed call, whose own key has `:id` where the request had a value.
fn may_name(named: &str, call: &str) -> bool {
    match (key::rest(named), key::rest(call)) {
        (Some((named_method, pattern)), Some((method, listed))) => {
            named_method == method
                && path::closeness(pattern, listed).or(path::closeness(listed, pattern)).is_some()
        }
        // As `rest:POST /graphql` names every operation that is sent there.
        (Some((_, pattern)), None) => {
            pattern.split('/').any(|segment| call.split(':').next() == Some(segment))
        }
        _ => named == call,
    }
}
