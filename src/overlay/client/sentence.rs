//! The field as a sentence. Each reading goes over what the draft held before the sentence, so it can
//! be taken back, and a sentence that fails or names no state leaves nothing behind.

use super::draft::Draft;
use super::{Client, Command, Job, Notice, Reply, Tone, says_nothing};
use maple_core::json::Node;
use maple_core::mask::{self, LeftOut, Masked};
use maple_core::plan::{MAX_SENTENCE, UNNAMED};
use maple_core::recipe::{Recipe, State, key};

/// How long typing must pause before the sentence is planned.
const PAUSE_MS: u32 = 500;

/// What came of the last text that was planned.
#[derive(Clone, Copy, Default, PartialEq)]
enum Outcome {
    /// Too unsure to say anything, or not planned yet.
    #[default]
    Unsure,
    Read,
    Unnamed,
    Refused,
    Failed,
}

#[derive(Default)]
pub(super) struct Sentence {
    busy: bool,
    outcome: Outcome,
    note: Option<Notice>,
    /// The draft as it was before the sentence, until a change by hand.
    before: Option<Draft>,
    /// Whether the keyword planner has had the text and found nothing in it.
    is_filter: bool,
    then_apply: bool,
    pub readings: u32,
    /// The key of each address with a secret that the field has held, and what its row leaves out.
    left_out: Vec<(String, LeftOut)>,
}

impl Sentence {
    pub fn is_busy(&self) -> bool {
        self.busy
    }

    pub fn is_read(&self) -> bool {
        self.outcome == Outcome::Read
    }

    pub fn can_retry(&self) -> bool {
        self.outcome == Outcome::Failed
    }

    /// The line under the field. Text that `matches` a row has served as a filter, and needs no excuse.
    pub fn note(&self, matches: bool) -> Option<Notice> {
        self.note.clone().filter(|_| !(matches && self.outcome == Outcome::Unnamed))
    }

    /// The secrets that a call lost when its address was pasted.
    pub fn left_out_of(&self, key: &str) -> Option<&LeftOut> {
        self.left_out.iter().find(|(held, _)| held == key).map(|(_, left_out)| left_out)
    }

    pub fn abandon(&mut self) {
        (self.busy, self.then_apply) = (false, false);
    }

    /// After a change by hand the draft is the reviewer's own, which no reading may undo.
    pub fn yield_draft(&mut self) {
        self.abandon();
        self.before = None;
    }

    fn reset(&mut self) {
        self.abandon();
        (self.outcome, self.note, self.is_filter) = (Outcome::Unsure, None, false);
    }
}

impl Client {
    pub(super) fn say(&mut self, text: String) -> Option<Command> {
        self.search(None);
        if let Ok(entry) = key::typed(&text, State::Empty) {
            let Masked { value: entry, left_out } = mask::entry(&entry);
            let is_listed = |key: &String| self.draft.lines.iter().any(|line| line.key == *key);
            self.sentence.left_out.retain(|(key, _)| *key != entry.key && is_listed(key));
            self.sentence.left_out.extend((!left_out.names().is_empty()).then_some((entry.key, left_out)));
        }
        self.filter = text;
        self.plan_after(PAUSE_MS)
    }

    pub(super) fn plan_after(&mut self, pause: u32) -> Option<Command> {
        self.sentence.abandon();
        if !self.page.plan || self.filter.trim().is_empty() || self.spelled().is_some() {
            self.take_back();
            self.sentence.reset();
            return None;
        }
        self.sentence.busy = true;
        Some(Command::Wait(Job::Plan, pause))
    }

    pub(super) fn apply_once_read(&mut self) -> Option<Command> {
        let command = self.plan_after(0);
        self.sentence.then_apply = true;
        command
    }

    /// For a draft that has started afresh.
    pub(super) fn forget_sentence(&mut self) {
        if self.sentence.is_read() || self.sentence.busy {
            self.filter.clear();
        }
        self.sentence.reset();
        self.sentence.before = None;
    }

    /// Whether the field's text filters the list even if that leaves nothing in it.
    pub(super) fn field_is_filter(&self) -> bool {
        !self.page.plan || self.sentence.is_filter
    }

    fn take_back(&mut self) {
        if let Some(before) = self.sentence.before.take() {
            self.draft = before;
            self.draft.meet(&self.page.calls);
            self.menu = None;
        }
    }

    /// The text to plan, which a planner may pass on to a model.
    pub fn sentence(&self) -> String {
        mask::text(self.filter.trim())
    }

    pub(super) fn planned(&mut self, reply: Reply) -> Option<Command> {
        let then_apply = self.sentence.then_apply;
        self.take_back();
        let sentence = &mut self.sentence;
        sentence.reset();
        let Some(reading) = reply.get("recipe").and_then(|recipe| Recipe::parse(&recipe.json()).ok()) else {
            let (outcome, said) = match reply.status {
                429 => (Outcome::Failed, "Too many sentences in a minute."),
                400..500 => (Outcome::Refused, "The server refused that. Set the calls by hand."),
                _ => (Outcome::Failed, "That could not be planned."),
            };
            (sentence.outcome, sentence.note) = (outcome, Notice::of(&[said], Tone::Warning));
            let logged = reply.failure(&format!("A plan failed with status {}", reply.status))?;
            return Some(Command::Warn(logged.text));
        };
        let mut warnings: Vec<_> = reply.get("warnings")?.children().filter_map(Node::as_str).collect();
        let mut left_out = LeftOut::default();
        let request = left_out.text("part of the sentence", self.filter.trim());
        warnings.extend(left_out.sentence().map(Into::into));
        if !warnings.is_empty() {
            // With no draft to show for the sentence, the note is all that the reviewer gets.
            let tone = if says_nothing(&reading) { Tone::Warning } else { Tone::Plain };
            sentence.note = Notice::of(&[&warnings.join(" · ")], tone);
        }
        if says_nothing(&reading) {
            sentence.is_filter = reply.get("byKeywords").is_some() && warnings.is_empty();
            if reply.get("unnamed").is_some() {
                (sentence.outcome, sentence.note) = (Outcome::Unnamed, Notice::of(&[UNNAMED], Tone::Plain));
            }
            return None;
        }
        (sentence.outcome, sentence.before) = (Outcome::Read, Some(self.draft.clone()));
        sentence.readings += 1;
        self.draft.overlay(&reading, true);
        self.draft.request = Some(request.chars().take(MAX_SENTENCE).collect());
        self.apply().filter(|_| then_apply)
    }
}
