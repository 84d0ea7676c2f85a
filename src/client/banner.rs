//! What stays on screen while the box is closed. The banner claims only what the report proves,
//! since a mock that silently shows real data looks exactly like one that works.

use serde::Serialize;

use super::counted;
use super::rows::{host, title};
use crate::recipe::{Recipe, State, key};
use crate::status::{Effect, Question, ReportRow, Snapshot, Source};

/// How many calls a sentence names before it counts the rest.
const NAMED: usize = 3;

/// The reminder that a mock is on.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockBanner"))]
pub struct Banner {
    /// The first call, or a sentence when no call is mocked here.
    pub title: String,
    /// The first call's state.
    pub state: Option<State>,
    /// How many other calls the recipe names.
    pub more: u32,
    /// Whatever would otherwise mislead, in whole sentences.
    pub notes: Vec<String>,
    /// The calls that wait for Release, as a sentence.
    pub holding: Option<String>,
}

impl Banner {
    pub(super) fn saying(title: &str) -> Self {
        Self { title: title.to_owned(), state: None, more: 0, notes: Vec::new(), holding: None }
    }

    pub(super) fn new(recipe: &Recipe, page: &Snapshot) -> Self {
        let first = recipe.calls.first().filter(|_| page.applies);
        let title = match (first, &recipe.route) {
            (Some(first), _) => label(&first.key).to_owned(),
            (None, Some(route)) if !page.applies => ["The mock is for another route, ", route].concat(),
            (None, _) => "The mock names no calls".to_owned(),
        };
        Self {
            title,
            state: first.map(|first| first.state),
            more: first.map_or(0, |_| recipe.calls.len() as u32 - 1),
            notes: if page.applies { notes(recipe, &page.report) } else { Vec::new() },
            holding: holding(page),
        }
    }
}

fn notes(recipe: &Recipe, report: &[ReportRow]) -> Vec<String> {
    let calls =
        |wanted: fn(&ReportRow) -> bool| listed(report.iter().filter(|row| wanted(row)).map(|row| &row.key));
    let mut notes = Vec::new();
    notes.extend(calls(|row| row.hits == 0).map(|calls| ["No hit yet on ", &calls, "."].concat()));

    let mut unchanged = report.iter().filter(|row| row.effect == Effect::Unchanged);
    for row in unchanged.by_ref().take(NAMED) {
        let why = if row.note.is_empty() { "" } else { ": " };
        notes.push([label(&row.key), " is unchanged", why, &row.note, "."].concat());
    }
    if let others @ 1.. = unchanged.count() {
        notes.push(["Nothing changed in ", &counted(others, "other call"), "."].concat());
    }

    let stood_in = calls(|row| row.source == Some(Source::Recording));
    notes.extend(stood_in.map(|calls| ["A recording stood in for ", &calls, "."].concat()));
    let sampled = calls(|row| row.source == Some(Source::Schema));
    notes.extend(sampled.map(|calls| ["A sample from the schema stood in for ", &calls, "."].concat()));
    if recipe.flags.is_some() || recipe.shown_as.is_some() {
        notes.push("This build does not apply the mock's flags or identity.".to_owned());
    }
    notes
}

fn holding(page: &Snapshot) -> Option<String> {
    let held = listed(page.held.iter().map(|call| &call.key))?;
    let with = page.held.iter().flat_map(|call| &call.with);
    let with = listed(with.filter(|key| !page.held.iter().any(|call| call.key == **key)));
    let with = with.map(|calls| [", and in the same batch ", &calls].concat());
    Some(["Holding ", &held, &with.unwrap_or_default(), "."].concat())
}

fn label(key: &str) -> &str {
    if key.starts_with("any:") { title(key).1 } else { key::label(key) }
}

/// "a, b, c and 4 more", each call once; none for no calls.
fn listed<'a>(keys: impl Iterator<Item = &'a String>) -> Option<String> {
    let mut names = Vec::new();
    for name in keys.map(|key| label(key)) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let rest = names.len().saturating_sub(NAMED);
    names.truncate(NAMED);
    let last = if rest > 0 { [&rest.to_string(), " more"].concat() } else { names.pop()?.to_owned() };
    Some(if names.is_empty() { last } else { [&names.join(", "), " and ", &last].concat() })
}

/// The question about the oldest write that waits.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockQuestion"))]
pub struct Ask {
    pub id: u32,
    /// What would run.
    pub operations: Vec<String>,
    /// Why it is held, where it would go, and what else waits.
    pub text: String,
}

impl Ask {
    pub(super) fn first(questions: &[Question]) -> Option<Self> {
        let (first, later) = questions.split_first()?;
        let mut text = [
            "This page has shown mocked data, which this write could save to ",
            host(&first.origin),
            ". Your answer holds until the mock changes.",
        ]
        .concat();
        if first.waiting > 1 {
            text += &[" ", &first.waiting.to_string(), " requests wait on it."].concat();
        }
        if !later.is_empty() {
            text += &[" Next: ", &counted(later.len(), "more question"), "."].concat();
        }
        Some(Self { id: first.id, operations: first.operations.clone(), text })
    }
}
