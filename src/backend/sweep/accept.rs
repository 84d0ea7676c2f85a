//! Findings that are known already, so that only new ones fail a build.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::AcceptedError;
use super::{Kind, Report, input};
use super::{SweepError, SweepResult};
use crate::platform::Reader;
use maple_core::recipe::State;

/// A field that is left out matches anything. No detail is compared, since it holds the day's data.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Known {
    route: Option<String>,
    viewport: Option<String>,
    key: Option<String>,
    state: Option<String>,
    kind: Kind,
    /// For people: why it may stay.
    #[serde(default, skip_serializing)]
    note: Option<String>,
}

/// The findings that a team has accepted.
#[derive(Default)]
pub struct Accepted(HashSet<Known>);

impl Accepted {
    /// Reads a list of findings, or an earlier sweep's report.
    pub async fn read(files: &impl Reader, path: &str) -> SweepResult<Self> {
        Self::parse(&input::text(files, path).await?)
            .map_err(|why| SweepError::Accepted(path.to_owned(), why))
    }

    fn parse(text: &str) -> Result<Self, AcceptedError> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let known = match serde_json::from_str(text) {
            Ok(Value::Object(report)) if report.contains_key("runs") => {
                serde_json::from_str(text).map(|it| all(&it))
            }
            _ => serde_json::from_str(text),
        };
        let known: Vec<Known> = known?;
        if let Some(name) =
            known.iter().flat_map(|one| &one.state).find(|name| State::from_name(name).is_none())
        {
            return Err(AcceptedError::State(name.clone()));
        }
        Ok(Self(known.into_iter().map(|one| Known { note: None, ..one }).collect()))
    }

    /// Marks the report's findings that are known.
    pub fn mark(&self, report: &mut Report) {
        for run in &mut report.runs {
            for finding in &mut run.findings {
                // Each bit leaves one of the four fields out.
                finding.accepted = (0..16).any(|left_out: u8| {
                    let field = |bit: u8, value: &String| (left_out & bit == 0).then(|| value.clone());
                    self.0.contains(&Known {
                        route: field(1, &run.route),
                        viewport: field(2, &run.viewport),
                        key: field(4, &run.key),
                        state: field(8, &run.state),
                        kind: finding.kind,
                        note: None,
                    })
                });
            }
        }
    }
}

fn all(report: &Report) -> Vec<Known> {
    let field = |value: &String| Some(value.clone()).filter(|value| !value.is_empty());
    let each = report.runs.iter().flat_map(|run| {
        run.findings.iter().map(|finding| Known {
            route: field(&run.route),
            viewport: field(&run.viewport),
            key: field(&run.key),
            state: field(&run.state),
            kind: finding.kind,
            note: None,
        })
    });
    let mut met = HashSet::new();
    each.filter(|one| met.insert(one.clone())).collect()
}

/// The file that would accept all of a report's findings, one to a line for the sake of diffs.
pub(super) fn write(report: &Report) -> String {
    let lines: Vec<_> = all(report).iter().filter_map(|one| serde_json::to_string(one).ok()).collect();
    if lines.is_empty() { "[]\n".to_owned() } else { format!("[\n  {}\n]\n", lines.join(",\n  ")) }
}
