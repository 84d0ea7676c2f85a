//! One opening of a page: what the browser is told, and what it measured.

use serde::{Deserialize, Deserializer, Serialize};

use super::Viewport;
use super::rounds::Pace;
use crate::escape::printable_line;
use maple_core::mask;
use maple_core::recipe::key;

/// Reads words that came from a page without their secrets, before any rule quotes or shortens them.
fn masked<'de, D: Deserializer<'de>>(given: D) -> Result<String, D::Error> {
    Ok(mask::text(&String::deserialize(given)?))
}

fn masked_if_any<'de, D: Deserializer<'de>>(given: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(given)?.map(|text| mask::text(&text)))
}

fn each_masked<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::<String>::deserialize(given)?.iter().map(|text| mask::text(text)).collect())
}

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
        Self { pace: self.pace.patiently(), label: format!("{}, once more", self.label), ..self.clone() }
    }
}

/// What a visit showed.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields, rename = "SweepSeen"))]
#[serde(default)]
pub struct Seen {
    /// Why the page could not be opened.
    #[serde(deserialize_with = "masked_if_any")]
    pub failure: Option<String>,
    /// Whether it stopped responding, or took its tab down.
    pub hung: bool,
    /// The document's status.
    pub status: u16,
    /// How many documents the tab loaded.
    pub loads: u32,
    /// Uncaught errors and rejections.
    #[serde(deserialize_with = "each_masked")]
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

    /// A note about each request that was kept from the server, by the network or by the page's own guard.
    pub(super) fn withheld(&self) -> Vec<String> {
        let by_network = self.refused.iter().filter(|refusal| !refusal.background);
        let named = |call: &&LookCall| {
            self.refused.iter().any(|refusal| refusal.operation.ends_with(key::label(&call.key)))
        };
        let by_guard = self
            .rounds
            .iter()
            .flatten()
            .filter(|call| call.write && !call.background && !call.server && call.status.is_none());
        let by_guard = by_guard
            .filter(|call| !named(call))
            .map(|call| format!("{} was not sent.", key::label(&call.key)));
        by_network.map(Refusal::note).chain(by_guard).collect()
    }

    pub(super) fn note(&self) -> &str {
        self.row().map_or("", |row| &row.note)
    }
}

/// A request that was kept from the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepRefusal"))]
pub struct Refusal {
    #[serde(deserialize_with = "masked")]
    pub operation: String,
    /// Whether it would have signed someone in or out.
    pub session: bool,
    /// Whether it is telemetry, which nobody needs telling about.
    pub background: bool,
    /// The keys of its calls that may only read, and that nobody has said anything about.
    pub doubted: Vec<String>,
}

impl Refusal {
    fn note(&self) -> String {
        match self.doubted.as_slice() {
            [] => format!("{} was not sent.", self.operation),
            keys => {
                format!("{} was not sent. If it only reads, give {}.", self.operation, flag("reads", keys))
            }
        }
    }
}

/// An option of the command with these keys, quoted for a shell.
pub(super) fn flag(name: &str, keys: &[String]) -> String {
    let one = |key: &String| format!("--{name} '{}'", key.replace('\'', r"'\''"));
    keys.iter().map(one).collect::<Vec<_>>().join(" ")
}

/// A page at one moment.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields, rename = "SweepLook"))]
#[serde(default, rename_all = "camelCase")]
pub struct Look {
    pub url: String,
    pub route: String,
    /// Why Maple Mock is not running in it.
    #[serde(deserialize_with = "masked_if_any")]
    pub problem: Option<String>,
    pub calls: Vec<LookCall>,
    /// The `reads` that Maple Mock has there, the app's own included.
    pub reads: Vec<String>,
    /// What became of the recipe's call.
    pub row: Option<LookRow>,
    /// Each text that can be seen.
    #[serde(deserialize_with = "each_masked")]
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
    #[serde(deserialize_with = "masked")]
    pub note: String,
}

/// Text that can be seen outside a box that holds it. Lengths are in pixels.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepSpill"))]
#[serde(default, rename_all = "camelCase")]
pub struct Spill {
    /// A selector from the root to the box, which leaves out what data is likely to change.
    pub path: String,
    #[serde(deserialize_with = "masked")]
    pub text: String,
    pub across: f64,
    pub down: f64,
    pub font_size: f64,
    pub width: f64,
    pub height: f64,
    pub window_height: f64,
}
