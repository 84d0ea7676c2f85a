//! What stays on screen while the box is closed. The banner claims only what the report proves,
//! since a mock that silently shows real data looks exactly like one that works.

use serde::Serialize;

use super::Layer;
use super::overrides::Overrides;
use super::panel::plain;
use super::rows::title;
use maple_core::recipe::{Recipe, State, key};
use maple_core::status::{Effect, Exposure, ReportRow, Snapshot, Source, Verdict};
use maple_core::words::counted;

/// How many calls a sentence names before it counts the rest.
const NAMED: usize = 3;
const MOCKED: &str = "This page has shown mocked data";

/// The reminder that a mock is on.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockBanner"))]
pub struct Banner {
    /// The first call, or a sentence when no call is mocked here.
    pub title: String,
    /// The first call's state.
    pub state: Option<State>,
    /// How many other calls the recipe names.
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

    /// The banner of a page with no mock on, if one has left anything behind.
    pub(super) fn without_mock(page: &Snapshot) -> Option<Self> {
        let has_answers = page.standing.iter().any(|standing| standing.verdict != Verdict::Reads);
        let title = match page.exposure {
            Exposure::Mocked => MOCKED,
            _ if has_answers || !page.held.is_empty() => "No mock is on in this tab",
            _ => return None,
        };
        Some(Self { holding: holding(page), notes: copy(page).into_iter().collect(), ..Self::saying(title) })
    }

    pub(super) fn new(recipe: &Recipe, page: &Snapshot) -> Self {
        let first = recipe.calls.first().filter(|_| page.applies);
        let mut layers = if page.applies { layers(recipe, page) } else { Vec::new() };
        let title = match (first, &recipe.route) {
            (Some(first), _) => label(&first.key).to_owned(),
            (None, Some(route)) if !page.applies => format!("The mock is for another route, {route}"),
            (None, _) if !layers.is_empty() => layers.remove(0),
            (None, _) if page.exposure == Exposure::Mocked => MOCKED.to_owned(),
            (None, _) => "The mock names no calls".to_owned(),
        };
        Self {
            title,
            state: first.map(|first| first.state),
            more: first.map_or(0, |_| recipe.calls.len() as u32 - 1),
            layers,
            notes: copy(page)
                .into_iter()
                .chain(if page.applies { notes(page) } else { Vec::new() })
                .collect(),
            holding: holding(page),
        }
    }
}

fn layers(recipe: &Recipe, page: &Snapshot) -> Vec<String> {
    let mut overrides = Overrides::default();
    overrides.overlay(recipe, false);
    let mut lines = Vec::new();
    if recipe.shown_as.is_some() && page.layers.shown_as {
        let mut who = overrides.get(Layer::Role, "").map_or("you".to_owned(), |role| plain(&role.value));
        for (lead, value) in [(", with ", "true"), (", without ", "false")] {
            let set =
                overrides.all.iter().filter(|held| held.layer == Layer::Permission && held.value == value);
            who.extend(sentence(lead, &mut set.map(|held| held.key.as_str()), ""));
        }
        lines.push(format!("Showing as {who}. The server still acts as you."));
    }
    if let flags @ 1.. = overrides.all.iter().filter(|held| held.layer == Layer::Flag).count() {
        lines.push(format!("{} set.", counted(flags, "flag")));
    }
    lines.extend(sentence("Answered 403: ", &mut page.layers.denied.iter().map(|key| label(key)), "."));
    lines
}

fn notes(Snapshot { report, layers, .. }: &Snapshot) -> Vec<String> {
    let calls = |lead, wanted: fn(&ReportRow) -> bool| {
        sentence(lead, &mut report.iter().filter(|row| wanted(row)).map(|row| label(&row.key)), ".")
    };
    let mut notes = layers.notes.clone();
    if layers.writes > 0 {
        notes.push(format!("{} reached the server as you.", counted(layers.writes as usize, "write")));
    }
    notes.extend(sentence("Not read yet: ", &mut layers.unanswered.iter().map(String::as_str), "."));
    notes.extend(calls("No hit yet on ", |row| row.hits == 0));

    let mut unchanged = report.iter().filter(|row| row.effect == Effect::Unchanged);
    for row in unchanged.by_ref().take(NAMED) {
        let why = if row.note.is_empty() { "" } else { ": " };
        notes.push(format!("{} is unchanged{why}{}.", label(&row.key), row.note));
    }
    if let others @ 1.. = unchanged.count() {
        notes.push(format!("Nothing changed in {}.", counted(others, "other call")));
    }

    notes.extend(calls("A recording stood in for ", |row| row.source == Some(Source::Recording)));
    notes.extend(calls("A sample from the schema stood in for ", |row| row.source == Some(Source::Schema)));
    notes
}

fn copy(page: &Snapshot) -> Option<String> {
    page.copies.first().map(|(id, source)| format!("{id} is a made-up copy of {source}."))
}

fn holding(page: &Snapshot) -> Option<String> {
    let with = page.held.iter().flat_map(|call| &call.with);
    let with = with.filter(|key| !page.held.iter().any(|call| call.key == **key));
    let with = sentence(", and in the same batch ", &mut with.map(|key| label(key)), ".");
    sentence("Holding ", &mut page.held.iter().map(|call| label(&call.key)), with.as_deref().unwrap_or("."))
}

fn label(key: &str) -> &str {
    if key.starts_with("any:") { title(key).1 } else { key::label(key) }
}

/// "a, b, c and 4 more" between `lead` and `end`, each name once; none for no names.
fn sentence(lead: &str, all: &mut dyn Iterator<Item = &str>, end: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in all {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let rest = names.len().saturating_sub(NAMED);
    names.truncate(NAMED);
    let last = if rest > 0 { format!("{rest} more") } else { names.pop()?.to_owned() };
    Some(format!("{lead}{}{}{last}{end}", names.join(", "), if names.is_empty() { "" } else { " and " }))
}
