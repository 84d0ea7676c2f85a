//! One opening of a page: what the browser is told, and what it measured.
//!
//! A visit goes in rounds. A round lets the page settle and looks at it. The page's timers are then
//! run ahead, and if that makes it retry or ask for something new, there is another round.

use serde::{Deserialize, Serialize};

use super::Viewport;
use super::findings::{LOOP_HITS, LOOP_LOADS, LOOP_ROUNDS};
use super::plan::is_failure;
use crate::escape::printable_line;
use crate::recipe::State;

/// Longer than the longest wait that common clients leave between two tries.
const RETRY_MS: u32 = 65_000;
/// A screenshot ends after this many heights of the window.
const SCREENS: u32 = 3;

/// A page to open.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepVisit"))]
pub struct Visit {
    pub url: String,
    pub viewport: Viewport,
    /// As JSON.
    pub recipe: Option<String>,
    /// Where its picture goes, within the report's folder.
    pub screenshot: Option<String>,
    /// The line of progress.
    pub label: String,
    pub pace: Pace,
}

/// How long a page is given. Only `calm_ms` is really waited for; the other times are skipped.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepPace"))]
#[serde(rename_all = "camelCase")]
pub struct Pace {
    /// How long an idle page must stay unchanged.
    pub calm_ms: u32,
    /// How far timers are run within a round: past debounces and delayed spinners, short of a toast's end.
    pub round_ms: u32,
    /// How far they are run after one.
    pub ahead_ms: u32,
    /// How far they are run at the very end, only to hear what they throw.
    pub tail_ms: u32,
    /// The real page has a second round, which shows what it polls.
    pub fewest_rounds: u32,
    pub rounds: u32,
    /// A round is cut short after this many requests.
    pub requests: u32,
    /// A round in which one call is made this often is followed by another, up to `busy_rounds` in a row.
    pub busy_hits: u32,
    pub busy_rounds: u32,
    /// How many documents the tab may load.
    pub loads: u32,
    /// The effect of the recipe's call after which there is nothing to wait for.
    pub until: Option<&'static str>,
    /// The most pixels in a screenshot's height.
    pub tallest: u32,
}

impl Pace {
    pub(super) fn of(state: Option<State>, viewport: Viewport) -> Self {
        let fails = state.is_some_and(is_failure);
        Self {
            calm_ms: if state.is_some() { 10 } else { PATIENT_MS },
            round_ms: 1200,
            ahead_ms: if fails { RETRY_MS } else { 5000 },
            tail_ms: if state.is_some() { 0 } else { RETRY_MS },
            fewest_rounds: if state.is_some() { 1 } else { 2 },
            rounds: if fails { 12 } else { 6 },
            requests: 120,
            busy_hits: LOOP_HITS,
            busy_rounds: LOOP_ROUNDS as u32 + 1,
            loads: LOOP_LOADS,
            until: match state {
                Some(State::Loading) => Some("held"),
                Some(state) if state.body().is_some() => Some("unchanged"),
                _ => None,
            },
            tallest: viewport.height * SCREENS,
        }
    }
}

const PATIENT_MS: u32 = 250;

impl Visit {
    /// A page with no mock.
    pub(super) fn real(url: &str, viewport: Viewport) -> Self {
        Self {
            url: url.to_owned(),
            viewport,
            recipe: None,
            screenshot: Some(super::page::picture(url, "", "real", viewport)),
            label: printable_line(&format!("Opening {} at {viewport}", super::page::public(url))),
            pace: Pace::of(None, viewport),
        }
    }

    pub(super) fn again(&self) -> Self {
        let pace = Pace { calm_ms: PATIENT_MS, ..self.pace.clone() };
        Self { pace, label: format!("{}, once more", self.label), ..self.clone() }
    }
}

/// What a visit showed.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields, rename = "SweepSeen"))]
#[serde(default)]
pub struct Seen {
    /// Why the page could not be opened.
    pub failure: Option<String>,
    /// Whether it stopped responding, or took its tab down.
    pub hung: bool,
    /// The document's status.
    pub status: u16,
    /// How many documents the tab loaded.
    pub loads: u32,
    /// Uncaught errors and rejections.
    pub errors: Vec<String>,
    pub refused: Vec<Refusal>,
    /// The page's calls at the end of each round.
    pub rounds: Vec<Vec<LookCall>>,
    /// The page after its last round.
    pub look: Option<Look>,
    /// The page once its timers had nothing more to ask for; absent if they never ended.
    pub last: Option<Look>,
    /// Whether the screenshot was written.
    pub pictured: bool,
}

impl Seen {
    pub(super) fn row(&self) -> Option<&LookRow> {
        self.look.as_ref()?.row.as_ref()
    }

    /// Whether the state got to the page. A document that has been left takes its report with it.
    pub(super) fn was_reached(&self) -> bool {
        self.failure.is_none() && (self.hung || self.loads > 1 || self.row().is_some_and(|row| row.hits > 0))
    }

    /// Why the page is as it would be with no mock, if it is.
    pub(super) fn why_unchanged(&self) -> Option<&str> {
        if !self.was_reached() {
            return Some("the page did not make the call");
        }
        self.row().filter(|row| row.effect == "unchanged").map(|row| row.note.as_str())
    }

    pub(super) fn note(&self) -> &str {
        self.row().map_or("", |row| &row.note)
    }
}

/// A request that was kept from the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepRefusal"))]
pub struct Refusal {
    pub operation: String,
    /// Whether it would have signed someone in or out.
    pub session: bool,
    /// Whether it is telemetry, which nobody needs telling about.
    pub background: bool,
}

/// A page at one moment.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields, rename = "SweepLook"))]
#[serde(default, rename_all = "camelCase")]
pub struct Look {
    pub url: String,
    pub route: String,
    /// Why Maple Mock is not running in it.
    pub problem: Option<String>,
    pub calls: Vec<LookCall>,
    /// What became of the recipe's call.
    pub row: Option<LookRow>,
    /// Each text that can be seen.
    pub texts: Vec<String>,
    /// Each tag, class and role among the elements that can be seen.
    pub parts: Vec<String>,
    /// How many texts, pictures, controls and small painted boxes can be seen.
    pub ink: u32,
    /// How many of them are in the main landmark, if there is one.
    pub main_ink: Option<u32>,
    /// How far the window scrolls sideways, in pixels.
    pub sideways: f64,
    pub spills: Vec<Spill>,
}

/// What a sweep reads of the snapshot's calls.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepCall"))]
#[serde(default)]
pub struct LookCall {
    pub key: String,
    pub write: bool,
    pub background: bool,
    /// Whether the server made it, while rendering the page.
    pub server: bool,
    pub hits: u32,
    pub status: Option<u16>,
}

/// What a sweep reads of the report's row.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepRow"))]
pub struct LookRow {
    pub key: String,
    pub hits: u32,
    pub effect: String,
    pub note: String,
}

/// Text that can be seen outside a box that holds it. Lengths are in pixels.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepSpill"))]
#[serde(default, rename_all = "camelCase")]
pub struct Spill {
    /// A selector from the root to the box, which leaves out what data is likely to change.
    pub path: String,
    pub text: String,
    pub across: f64,
    pub down: f64,
    pub font_size: f64,
    pub width: f64,
    pub height: f64,
    pub window_height: f64,
}
