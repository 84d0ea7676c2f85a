//! A sweep's result: as data, as the terminal tells it, and as a folder.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::page::PICTURES;
use super::{Finding, Page, Seen, Visit, accept, sheet};
use crate::platform::{Fallible, Files};
use crate::recipe::{State, key};

const MAX_BYTES: usize = 256 << 20;
const FILES: [&str; 3] = ["index.html", "report.json", "findings.json"];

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
    pub fn merge(parts: &[String]) -> Fallible<Self> {
        let parts: Result<Vec<Self>, _> = parts.iter().map(|json| serde_json::from_str(json)).collect();
        let mut parts = parts.map_err(|error| format!("a sweep's report cannot be read: {error}"))?;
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

    /// The new findings, each run with its link.
    pub fn news(&self) -> String {
        let mut lines = Vec::new();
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
        lines.iter().map(|line| printable(line) + "\n").collect()
    }

    /// What is worth knowing of the pages themselves.
    pub fn notes(&self) -> String {
        let mut met = HashSet::new();
        let notes = self.pages.iter().flat_map(|page| page.notes.iter().map(|note| (&page.route, note)));
        let notes = notes.filter(|note| met.insert(*note));
        notes.map(|(route, note)| printable(&format!("note: {route}: {note}")) + "\n").collect()
    }

    /// How many findings are new, and how many accepted.
    pub(super) fn tally(&self) -> (usize, usize) {
        let findings = self.runs.iter().flat_map(|run| &run.findings);
        let accepted = findings.clone().filter(|finding| finding.accepted).count();
        (findings.count() - accepted, accepted)
    }

    pub(super) fn verdict(&self) -> String {
        match self.tally() {
            (new, 0) => counted(new, "finding"),
            (new, accepted) => format!("{}, {accepted} accepted,", counted(new, "new finding")),
        }
    }

    pub fn summary(&self) -> String {
        let skipped = match self.skipped.len() {
            0 => String::new(),
            count => format!(" Skipped {} that would change nothing.", counted(count, "state")),
        };
        format!("{} in {}.{skipped}", self.verdict(), counted(self.runs.len(), "run"))
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("No {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// A page's words, with nothing in them that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The folder that a report goes into, which holds nothing of anyone else's under the report's names.
pub struct Folder {
    path: String,
    /// The screenshots of the report that is there now.
    earlier: Vec<String>,
}

impl Folder {
    pub async fn claim(files: &impl Files, path: &str) -> Fallible<Self> {
        if path.is_empty() {
            return Err("the folder for the report has no name".to_owned());
        }
        let mut folder = Self { path: path.trim_end_matches('/').to_owned(), earlier: Vec::new() };
        let is_ours = files
            .read(&folder.sheet(), 1024)
            .await?
            .is_some_and(|page| page.starts_with(sheet::START.as_bytes()));
        for name in FILES {
            if !is_ours && files.read(&folder.file(name), 0).await?.is_some() {
                return Err(format!(
                    "{} is not a sweep's, and would be lost. Choose another folder",
                    folder.file(name)
                ));
            }
        }
        let earlier = files.read(&folder.file("report.json"), MAX_BYTES).await?.unwrap_or_default();
        let earlier: Report = serde_json::from_slice(&earlier).unwrap_or_default();
        folder.earlier = earlier.pictures().filter(|path| Self::is_picture(path)).cloned().collect();
        Ok(folder)
    }

    /// Whether a path is one that a sweep gives a screenshot, and so stays inside the folder.
    pub fn is_picture(path: &str) -> bool {
        let name = path.strip_prefix(PICTURES).and_then(|name| name.strip_suffix(".png"));
        name.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'))
    }

    /// Whether a path names a file that the next report replaces.
    pub fn rewrites(&self, path: &str) -> bool {
        let steps = |path: &str| -> Vec<String> {
            path.split(['/', '\\']).filter(|step| *step != ".").map(String::from).collect()
        };
        FILES.iter().any(|name| steps(&self.file(name)) == steps(path))
    }

    pub fn file(&self, name: &str) -> String {
        format!("{}/{name}", self.path)
    }

    pub fn sheet(&self) -> String {
        self.file("index.html")
    }

    pub async fn write(&self, files: &impl Files, report: &Report) -> Fallible<()> {
        files.write(&self.sheet(), sheet::draw(report).as_bytes()).await?;
        files.write(&self.file("report.json"), report.to_json().as_bytes()).await?;
        files.write(&self.file("findings.json"), accept::write(report).as_bytes()).await?;
        let current: HashSet<_> = report.pictures().collect();
        for stale in self.earlier.iter().filter(|path| !current.contains(path)) {
            files.remove(&self.file(stale)).await?;
        }
        Ok(())
    }
}
