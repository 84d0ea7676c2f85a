//! A sweep's result: as data, and as the terminal tells it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Finding, Page, Seen, Visit};
use super::{SweepError, SweepResult};
use crate::escape::printable_line;
use maple_core::recipe::{State, key};
use maple_core::words::counted;

/// `report.json`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub runs: Vec<Run>,
    /// The states that would have changed nothing.
    pub skipped: Vec<Run>,
    pub pages: Vec<Real>,
}

/// One call of one page in one state.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    pub route: String,
    pub key: String,
    pub state: String,
    pub link: String,
    /// Null if the page hung before it could be taken.
    pub screenshot: Option<String>,
    pub findings: Vec<Finding>,
    pub url: String,
    pub viewport: String,
    /// What the state did, or why it did nothing.
    pub note: String,
}

/// A page with no mock.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Real {
    pub route: String,
    pub url: String,
    pub viewport: String,
    pub screenshot: String,
    pub notes: Vec<String>,
    /// False if what was swept may not be the page that its users see. `reason` then says why, and the fix.
    pub checked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Run {
    pub fn has_news(&self) -> bool {
        self.findings.iter().any(|finding| !finding.accepted)
    }
}

impl Report {
    pub(super) fn add_page(&mut self, page: &Page) {
        self.pages.push(Real {
            route: page.route.clone(),
            url: page.address(),
            viewport: page.viewport.to_string(),
            screenshot: page.screenshot.clone(),
            notes: page.notes.clone(),
            checked: page.doubted.is_empty(),
            reason: page.unchecked(),
        });
    }

    pub(super) fn add_run(
        &mut self,
        page: &Page,
        (key, state): (&str, State),
        visit: &Visit,
        seen: &Seen,
        findings: Vec<Finding>,
    ) {
        if let Some(Real { notes, .. }) = self.pages.last_mut() {
            for note in seen.withheld() {
                notes.extend((!notes.contains(&note)).then_some(note));
            }
        }
        let unchanged = seen.why_unchanged();
        let run = Run {
            route: page.route.clone(),
            key: key.to_owned(),
            state: state.name().to_owned(),
            link: page.link(key, state),
            screenshot: visit.screenshot.clone().filter(|_| seen.pictured),
            findings,
            url: page.address(),
            viewport: page.viewport.to_string(),
            note: unchanged.unwrap_or(seen.note()).to_owned(),
        };
        if unchanged.is_some() { &mut self.skipped } else { &mut self.runs }.push(run);
    }

    /// The reports of a sweep's parts as one, in an order that does not depend on which ended first.
    pub fn merge(parts: &[String]) -> SweepResult<Self> {
        let parts: Result<Vec<Self>, _> = parts.iter().map(|json| serde_json::from_str(json)).collect();
        let mut parts = parts.map_err(SweepError::Report)?;
        let place = |part: &Self| part.pages.first().map(|page| (page.url.clone(), page.viewport.clone()));
        parts.sort_by_cached_key(place);
        parts.dedup_by_key(|part| place(part));
        let mut whole = Self::default();
        for part in parts {
            whole.runs.extend(part.runs);
            whole.skipped.extend(part.skipped);
            whole.pages.extend(part.pages);
        }
        Ok(whole)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    pub fn pictures(&self) -> impl Iterator<Item = &String> {
        let runs = self.runs.iter().chain(&self.skipped).flat_map(|run| &run.screenshot);
        runs.chain(self.pages.iter().map(|page| &page.screenshot))
    }

    pub fn has_news(&self) -> bool {
        self.runs.iter().any(Run::has_news)
    }

    fn unchecked(&self) -> impl Iterator<Item = (&Real, &String)> {
        self.pages.iter().filter_map(|page| Some((page, page.reason.as_ref()?)))
    }

    pub fn is_whole(&self) -> bool {
        self.unchecked().next().is_none()
    }

    /// The pages that were not checked, and the new findings, each run with its link.
    pub fn news(&self) -> String {
        let mut lines = Vec::new();
        for (page, reason) in self.unchecked() {
            lines.extend([
                format!("{} at {} was not checked", page.route, page.viewport),
                format!("  {reason}"),
                String::new(),
            ]);
        }
        for run in self.runs.iter().filter(|run| run.has_news()) {
            lines.push(format!(
                "{} at {} · {} · {}",
                run.route,
                run.viewport,
                key::label(&run.key),
                run.state
            ));
            let new = run.findings.iter().filter(|finding| !finding.accepted);
            lines.extend(new.map(|finding| format!("  {}: {}", finding.kind.name(), finding.detail)));
            lines.extend([format!("  {}", run.link), String::new()]);
        }
        lines.iter().map(|line| printable_line(line) + "\n").collect()
    }

    /// What is worth knowing of the pages themselves.
    pub fn notes(&self) -> String {
        let mut met = HashSet::new();
        let notes = self.pages.iter().flat_map(|page| page.notes.iter().map(|note| (&page.route, note)));
        let notes = notes.filter(|note| met.insert(*note));
        notes.map(|(route, note)| printable_line(&format!("note: {route}: {note}")) + "\n").collect()
    }

    /// How many findings are new, and how many accepted.
    fn tally(&self) -> (usize, usize) {
        let findings = self.runs.iter().flat_map(|run| &run.findings);
        let accepted = findings.clone().filter(|finding| finding.accepted).count();
        (findings.count() - accepted, accepted)
    }

    pub(super) fn verdict(&self) -> String {
        match self.tally() {
            (0, 0) => "No findings".to_owned(),
            (0, accepted) => format!("No new findings, {accepted} accepted,"),
            (new, 0) => counted(new, "finding"),
            (new, accepted) => format!("{}, {accepted} accepted,", counted(new, "new finding")),
        }
    }

    pub fn summary(&self) -> String {
        let skipped = match self.skipped.len() {
            0 => String::new(),
            count => format!(" Skipped {} that would change nothing.", counted(count, "state")),
        };
        let unchecked = match self.unchecked().count() {
            0 => String::new(),
            count => format!(" {} could not be checked.", counted(count, "page")),
        };
        format!("{} in {}.{skipped}{unchecked}", self.verdict(), counted(self.runs.len(), "run"))
    }
}
