//! The question about the writes that wait, and the answers that stand.

use serde::Serialize;

use super::rows::host;
use super::{Client, Command};
use maple_core::recipe::key;
use maple_core::status::{Question, Standing, Verdict};

/// What the reviewer has ticked on the question so far.
#[derive(Default)]
pub struct Ticks {
    /// The rows that the answer is not for.
    left_out: Vec<u32>,
    pub remember: bool,
}

/// The question about all that waits.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockQuestion"))]
pub struct Ask {
    /// An answer to this id leaves out whatever has come to wait since.
    pub id: u32,
    /// All that would run.
    pub operations: Vec<String>,
    pub rows: Vec<AskRow>,
    /// Why it is held, and where it would go.
    pub text: String,
    /// Whether "Don't ask again" is ticked.
    pub remember: bool,
    pub suggested: Verdict,
}

/// The requests that wait to run the same operations.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockQuestionRow"))]
#[serde(rename_all = "camelCase")]
pub struct AskRow {
    pub id: u32,
    pub operations: Vec<String>,
    /// How many requests there are.
    pub waiting: u32,
    /// Whether the answer is for this row.
    pub chosen: bool,
    /// Whether "This only reads" can be said of it.
    pub may_read: bool,
}

/// An answer that holds for later requests too.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockStanding"))]
pub struct StandingRow {
    /// What takes it back.
    pub name: String,
    pub verdict: Verdict,
    pub text: String,
}

impl Ticks {
    pub fn choose(&mut self, row: u32, chosen: bool) {
        self.left_out.retain(|held| *held != row);
        self.left_out.extend((!chosen).then_some(row));
    }
}

impl Client {
    /// A lone row has no tick, so it is always chosen.
    fn is_chosen(&self, question: &Question) -> bool {
        self.page.questions.len() == 1 || !self.ticks.left_out.contains(&question.id)
    }

    pub(super) fn question(&self) -> Option<Ask> {
        let questions = &self.page.questions;
        let id = questions.iter().map(|question| question.id).max()?;
        let mut hosts = Vec::new();
        for name in questions.iter().map(|question| host(&question.origin)) {
            if let Err(at) = hosts.binary_search(&name) {
                hosts.insert(at, name);
            }
        }
        let mut chosen = questions.iter().filter(|question| self.is_chosen(question)).peekable();
        let seems_read = chosen.peek().is_some() && chosen.all(|question| question.seems_read);
        let row = |question: &Question| AskRow {
            id: question.id,
            operations: question.operations.clone(),
            waiting: question.waiting,
            chosen: self.is_chosen(question),
            may_read: question.may_read,
        };
        Some(Ask {
            id,
            operations: questions.iter().flat_map(|question| question.operations.clone()).collect(),
            rows: questions.iter().map(row).collect(),
            text: format!(
                "Held since {}, which a write could save to {}.",
                self.page.exposure.cause(),
                hosts.join(" and ")
            ),
            remember: self.ticks.remember,
            suggested: if seems_read { Verdict::Reads } else { Verdict::Block },
        })
    }

    pub(super) fn answer(&mut self, last: u32, verdict: Verdict) -> Option<Command> {
        let shown =
            self.page.questions.iter().filter(|question| question.id <= last && self.is_chosen(question));
        let questions: Vec<_> = shown.map(|question| question.id).collect();
        questions.first()?;
        Some(Command::Answer(questions, verdict, std::mem::take(&mut self.ticks).remember))
    }

    pub(super) fn standing(&self) -> Vec<StandingRow> {
        let row = |Standing { verdict, name, .. }: &Standing| StandingRow {
            name: name.clone(),
            verdict: *verdict,
            text: match verdict {
                Verdict::Send => format!("{name} is sent without asking."),
                Verdict::Block => format!("{name} is blocked without asking."),
                Verdict::Reads => format!("{} only reads.", key::label(name)),
            },
        };
        self.page.standing.iter().map(row).collect()
    }
}
