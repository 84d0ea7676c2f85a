//! What stays on screen while the box is closed. The banner says what has been done to this document's data, and
//! not what the recipe intends, since a mock that shows real data looks exactly like one that works.

use serde::Serialize;

use super::draft::Rule;
use super::overrides::Overrides;
use super::panel::plain;
use super::rows::title;
use super::{Layer, Modifier};
use maple_core::recipe::{Entry, Recipe, State, key};
use maple_core::status::{Effect, Exposure, ReportRow, Snapshot, Source, Verdict};
use maple_core::words::counted;

/// How many calls a sentence names before it counts the rest.
const NAMED: usize = 3;
const MOCKED: &str = "This page has shown mocked data";
const OTHER_MOCK: &str = "What the server sent may have another tab's mock in it.";

/// The reminder that a mock is on.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockBanner"))]
pub struct Banner {
    /// The first call that a state has acted on, or a sentence when there is none.
    pub title: String,
    /// The first call's state.
    pub state: Option<State>,
    /// How many other calls a state has acted on.
    pub more: u32,
    /// Who the page is shown as and how many flags are set, in whole sentences, less one that is the title.
    pub layers: Vec<String>,
    /// Whatever would otherwise mislead, in whole sentences.
    pub notes: Vec<String>,
    /// The calls that wait for Release, as a sentence.
    pub holding: Option<String>,
}

impl Banner {
    pub(super) fn saying(title: &str) -> Self {
        Self { title: title.to_owned(), ..Self::default() }
    }

    /// The banner of a page that has a mock on, or has anything left of one.
    pub(super) fn new(recipe: Option<&Recipe>, page: &Snapshot) -> Option<Self> {
        let mocked = page.mocked.as_deref().and_then(|json| Recipe::parse(json).ok()).unwrap_or_default();
        let (mut acted, elsewhere): (Vec<_>, Vec<_>) =
            mocked.calls.iter().partition(|entry| entry.applies_at(&page.url));
        acted.extend(&elsewhere);
        let mut layers = layers(&mocked, page);
        let mut notes: Vec<_> = copy(page).into_iter().collect();
        let has_answers = page.standing.iter().any(|standing| standing.verdict != Verdict::Reads);
        let title = match (acted.first(), recipe) {
            (Some(first), _) => name(first, page),
            _ if !layers.is_empty() => layers.remove(0),
            _ if page.may_have_other_mock => OTHER_MOCK.to_owned(),
            (_, Some(Recipe { route: Some(route), .. })) if !page.applies => {
                format!("The mock is for another route, {route}")
            }
            (_, Some(recipe)) if !recipe.calls.is_empty() => {
                "No answer on this page has been mocked".to_owned()
            }
            _ if page.exposure == Exposure::Mocked => MOCKED.to_owned(),
            (_, Some(_)) => "The mock names no calls".to_owned(),
            _ if has_answers || !page.held.is_empty() => "No mock is on in this tab".to_owned(),
            _ => return None,
        };
        if page.may_have_other_mock && title != OTHER_MOCK {
            notes.push(OTHER_MOCK.to_owned());
        }
        let current = recipe.map(Recipe::with_route_on_calls).unwrap_or_default();
        let is_current = |entry: &Entry| {
            current
                .calls
                .iter()
                .any(|held| held.without_route() == entry.without_route() && held.applies_at(&page.url))
        };
        let left = acted.iter().filter(|entry| !entry.applies_at(&page.url) || !is_current(entry));
        notes.extend(sentence(
            "Not in force here, but the page may still show ",
            left.map(|entry| described(entry, page)),
            ".",
        ));
        notes.extend(progress(&current, page));
        Some(Self {
            title,
            state: acted.first().map(|first| first.state),
            more: acted.len().saturating_sub(1) as u32,
            layers,
            notes,
            holding: holding(page),
        })
    }
}

/// An entry's call, with what sets it apart from others of its key.
fn name(entry: &Entry, page: &Snapshot) -> String {
    let rule = Rule::of(entry);
    let is_told = |(modifier, _): &(Modifier, &str)| match modifier {
        Modifier::Route => !entry.applies_at(&page.url),
        _ => matches!(modifier, Modifier::Query | Modifier::Skip | Modifier::Times),
    };
    let phrases = rule.modifiers().filter(is_told).map(|(modifier, text)| modifier.phrase(text));
    phrases.fold(label(&entry.key).to_owned(), |name, phrase| format!("{name}, {phrase}"))
}

fn described(entry: &Entry, page: &Snapshot) -> String {
    format!("{} ({})", name(entry, page), entry.state.name())
}

/// Who the page has been told the reviewer is, and how many flags are set.
fn layers(mocked: &Recipe, page: &Snapshot) -> Vec<String> {
    let mut overrides = Overrides::default();
    overrides.overlay(mocked, false);
    let mut lines = Vec::new();
    if mocked.shown_as.is_some() {
        let mut who = overrides.get(Layer::Role, "").map_or("you".to_owned(), |role| plain(&role.value));
        for (lead, value) in [(", with ", "true"), (", without ", "false")] {
            let set =
                overrides.all.iter().filter(|held| held.layer == Layer::Permission && held.value == value);
            who.extend(sentence(lead, set.map(|held| held.key.clone()), ""));
        }
        lines.push(format!("Showing as {who}. The server still acts as you."));
    }
    if let flags @ 1.. = overrides.all.iter().filter(|held| held.layer == Layer::Flag).count() {
        lines.push(format!("{} set.", counted(flags, "flag")));
    }
    lines.extend(sentence("Answered 403: ", page.layers.denied.iter().map(|key| label(key).to_owned()), "."));
    lines
}

/// What the tab's recipe waits for, has used up, or has done other than was asked.
fn progress(recipe: &Recipe, page: &Snapshot) -> Vec<String> {
    let Snapshot { report, layers, .. } = page;
    let rows = || recipe.calls.iter().zip(report);
    let here = || rows().filter(|(entry, _)| entry.applies_at(&page.url));
    let calls = |lead, wanted: fn(&ReportRow) -> bool| {
        sentence(lead, report.iter().filter(|row| wanted(row)).map(|row| label(&row.key).to_owned()), ".")
    };
    let mut notes = layers.notes.clone();
    if layers.writes > 0 {
        notes.push(format!("{} reached the server as you.", counted(layers.writes as usize, "write")));
    }
    notes.extend(sentence("Not read yet: ", layers.unanswered.iter().cloned(), "."));
    let waiting = here().filter(|(_, row)| row.hits == 0);
    notes.extend(sentence("No hit yet on ", waiting.map(|(entry, _)| described(entry, page)), "."));
    let spent = here().filter(|(entry, row)| entry.times.is_some_and(|times| row.hits >= times));
    notes.extend(sentence(
        "Spent until the next reload: ",
        spent.map(|(entry, _)| described(entry, page)),
        ".",
    ));

    let mut unchanged = here().map(|(_, row)| row).filter(|row| row.effect == Effect::Unchanged);
    for row in unchanged.by_ref().take(NAMED) {
        let why = if row.note.is_empty() { "" } else { ": " };
        notes.push(format!("{} is unchanged{why}{}.", label(&row.key), row.note));
    }
    if let others @ 1.. = unchanged.count() {
        notes.push(format!("Nothing changed in {}.", counted(others, "other call")));
    }

    notes.extend(calls("A recording stood in for ", |row| row.source == Some(Source::Recording)));
    notes.extend(calls("A sample from the schema stood in for ", |row| row.source == Some(Source::Schema)));
    let idle = rows().filter(|(entry, row)| page.applies && !entry.applies_at(&page.url) && row.hits == 0);
    notes.extend(sentence("Set elsewhere: ", idle.map(|(entry, _)| described(entry, page)), "."));
    notes
}

fn copy(page: &Snapshot) -> Option<String> {
    page.copies.first().map(|(id, source)| format!("{id} is a made-up copy of {source}."))
}

fn holding(page: &Snapshot) -> Option<String> {
    let with = page.held.iter().flat_map(|call| &call.with);
    let with = with.filter(|key| !page.held.iter().any(|call| call.key == **key));
    let with = sentence(", and in the same batch ", with.map(|key| label(key).to_owned()), ".");
    sentence(
        "Holding ",
        page.held.iter().map(|call| label(&call.key).to_owned()),
        with.as_deref().unwrap_or("."),
    )
}

pub(super) fn label(key: &str) -> &str {
    if key.starts_with("any:") { title(key).1 } else { key::label(key) }
}

/// "a, b, c and 4 more" between `lead` and `end`, each name once; none for no names.
fn sentence(lead: &str, all: impl Iterator<Item = String>, end: &str) -> Option<String> {
    list(lead, all.collect(), end)
}

fn list(lead: &str, all: Vec<String>, end: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in all {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let rest = names.len().saturating_sub(NAMED);
    names.truncate(NAMED);
    let last = if rest > 0 { format!("{rest} more") } else { names.pop()? };
    Some(format!("{lead}{}{}{last}{end}", names.join(", "), if names.is_empty() { "" } else { " and " }))
}
