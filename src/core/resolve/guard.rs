//! Keeps mocked data from being saved back by accident. Once a tab has had any, each request that the
//! safety policy does not pass waits for the reviewer, since nothing can tell which of them carry it.

use super::{Session, Writes};
use crate::http::{Request, Url};
use crate::safety::Policy;
use crate::status::{Exposure, Question, Standing, Verdict};

/// The most requests that a tab remembers having sent by itself.
const MOST_REPEATS: usize = 500;

#[derive(Default)]
pub struct Guard {
    pub exposure: Exposure,
    /// Whether this is a page in which nobody has clicked or typed yet.
    pub is_untouched: bool,
    /// The hashes of the writes that the tab's pages sent by themselves before they had mocked data.
    pub repeats: Vec<u64>,
    /// "Send" and "Block" under "Don't ask again".
    pub standing: Vec<Standing>,
    /// The keys of the calls that the reviewer says only read.
    pub reads: Vec<String>,
    /// Whether a write has been blocked, or refused for what it carries; and whether the reviewer has sent one.
    pub has_withheld: bool,
    pub has_sent: bool,
    /// Counts changes to the exposure and to `standing`, so that an edge knows when to store them.
    pub changes: u32,
    /// Why nobody can be asked any more, if so.
    cannot_ask: Option<&'static str>,
    /// The flights that have been answered, and whether each may go.
    answered: Vec<(u32, bool)>,
    open: Vec<Open>,
    asked: u32,
}

struct Open {
    question: Question,
    /// What "This only reads" would declare.
    keys: Vec<String>,
    /// The address of the page that first asked.
    page: String,
    flights: Vec<u32>,
}

/// A call that nothing shows to be harmless.
pub struct Write<'a> {
    pub operation: &'a str,
    pub keys: &'a [String],
    /// False for what its protocol calls a mutation.
    pub may_read: bool,
    pub seems_read: bool,
}

/// The request that has some.
pub struct Attempt<'a> {
    pub flight: u32,
    pub origin: &'a str,
    pub page: &'a str,
    pub writes: &'a [Write<'a>],
    pub can_wait: bool,
    /// Whether the page made it before any click or key, or it has been asked about already.
    pub is_watched: bool,
}

/// What happens to a request.
pub enum Ruling {
    Send,
    Wait,
    /// The reviewer said no.
    Blocked,
    Refused(&'static str),
}

impl Guard {
    /// Whether a write must be asked about.
    pub fn covers(&self, is_watched: bool) -> bool {
        self.exposure >= if is_watched { Exposure::Stored } else { Exposure::Shared }
    }

    pub fn expose(&mut self, exposure: Exposure) {
        self.changes += u32::from(exposure > self.exposure);
        self.exposure = self.exposure.max(exposure);
    }

    pub fn judge(&mut self, attempt: &Attempt, setting: Writes) -> Ruling {
        let answered = self.answered.iter().position(|(flight, _)| *flight == attempt.flight);
        let ruling = match answered.map(|at| self.answered.swap_remove(at).1) {
            Some(true) => Ruling::Send,
            Some(false) => Ruling::Blocked,
            None => self.settled(attempt, setting).unwrap_or_else(|| self.ask(attempt)),
        };
        self.has_withheld |= matches!(ruling, Ruling::Blocked);
        ruling
    }

    /// The ruling, if it needs no question.
    pub fn settled(&self, attempt: &Attempt, setting: Writes) -> Option<Ruling> {
        if !self.covers(attempt.is_watched) || attempt.writes.is_empty() || setting == Writes::Send {
            return Some(Ruling::Send);
        }
        if setting == Writes::Block {
            return Some(Ruling::Refused(r#"writes are blocked (writes: "send" lets them through)"#));
        }
        let mut verdicts = attempt.writes.iter().map(|write| self.standing_for(attempt.origin, write));
        if verdicts.clone().any(|verdict| verdict == Some(Verdict::Block)) {
            return Some(Ruling::Blocked);
        }
        verdicts.all(|verdict| verdict.is_some()).then_some(Ruling::Send)
    }

    fn standing_for(&self, origin: &str, write: &Write) -> Option<Verdict> {
        let standing =
            self.standing.iter().find(|held| held.origin == origin && held.name == write.operation);
        standing.map(|held| held.verdict)
    }

    fn ask(&mut self, attempt: &Attempt) -> Ruling {
        if let Some(reason) =
            self.cannot_ask.or((!attempt.can_wait).then_some("this request cannot wait for your answer"))
        {
            return Ruling::Refused(reason);
        }
        let (mut operations, mut keys, mut may_read, mut seems_read) = (Vec::new(), Vec::new(), true, true);
        for write in attempt.writes.iter().filter(|write| self.standing_for(attempt.origin, write).is_none())
        {
            if !operations.iter().any(|held| held == write.operation) {
                operations.push(write.operation.to_owned());
                keys.extend_from_slice(write.keys);
                may_read &= write.may_read;
                seems_read &= write.seems_read;
            }
        }
        let is_same = |open: &&mut Open| {
            open.question.origin == attempt.origin && open.question.operations == operations
        };
        if let Some(open) = self.open.iter_mut().find(is_same) {
            open.flights.push(attempt.flight);
        } else {
            self.asked += 1;
            let question = Question {
                id: self.asked,
                operations,
                origin: attempt.origin.to_owned(),
                waiting: 0,
                may_read,
                seems_read,
            };
            self.open.push(Open {
                question,
                keys,
                page: attempt.page.to_owned(),
                flights: vec![attempt.flight],
            });
        }
        Ruling::Wait
    }

    /// Takes a flight off its question. The question keeps its id and its place until it is answered.
    pub fn withdraw(&mut self, flight: u32) {
        for open in &mut self.open {
            open.flights.retain(|waiting| *waiting != flight);
        }
    }

    pub fn questions(&self) -> Vec<Question> {
        let waited_on = self.open.iter().filter(|open| !open.flights.is_empty());
        waited_on
            .map(|open| Question { waiting: open.flights.len() as u32, ..open.question.clone() })
            .collect()
    }

    /// Notes a write that leaves a page which may be trusted to know its own reads.
    pub fn learn(&mut self, request: &Request) {
        let is_pristine = self.is_untouched && self.exposure == Exposure::None;
        if let Some(hash) = exact(request).filter(|hash| is_pristine && !self.repeats.contains(hash)) {
            self.repeats.drain(..(self.repeats.len() + 1).saturating_sub(MOST_REPEATS));
            self.repeats.push(hash);
        }
    }
}

/// A hash of a request's method, address and whole body.
fn exact(request: &Request) -> Option<u64> {
    let url = Url { fragment: None, ..Url::new(&request.url) }.write();
    // These two headers choose what runs, where the address does not.
    let [action, target] =
        ["next-action", "x-amz-target"].map(|name| request.headers.get(name).unwrap_or_default());
    let parts = [&request.method, &url, action, target].map(str::as_bytes);
    (!request.partial).then(|| super::record::hash(&mut parts.into_iter().chain(request.body.as_deref())))
}

impl Session {
    /// The safety policy, with all that this tab knows about a request.
    pub(super) fn policy(&self, request: &Request) -> Policy<'_> {
        let Guard { repeats, reads, .. } = &self.guard;
        Policy {
            reviewed: [self.recipe().map_or(&[], |recipe| &recipe.reads), reads],
            is_repeat: self.guard.exposure != Exposure::None
                && !repeats.is_empty()
                && exact(request).is_some_and(|hash| repeats.contains(&hash)),
            ..self.options.policy()
        }
    }

    /// Answers a question for the requests that wait on it, and with `for_good` for later ones too. "It only
    /// reads" always holds for good. The waiting flights must then be advanced.
    pub fn answer(&mut self, question: u32, verdict: Verdict, for_good: bool) {
        let guard = &mut self.guard;
        let is_it = |open: &Open| {
            open.question.id == question && (verdict != Verdict::Reads || open.question.may_read)
        };
        let Some(at) = guard.open.iter().position(is_it) else { return };
        guard.has_sent |= verdict == Verdict::Send;
        let Open { question: Question { operations, origin, .. }, keys, page, flights } =
            guard.open.remove(at);
        guard.answered.extend(flights.into_iter().map(|flight| (flight, verdict != Verdict::Block)));
        if verdict == Verdict::Reads {
            for key in keys {
                let key = self.for_any_record(&key, &page);
                self.guard.reads.extend((!self.guard.reads.contains(&key)).then_some(key));
            }
        } else if for_good {
            let standing =
                operations.into_iter().map(|name| Standing { verdict, name, origin: origin.clone() });
            guard.standing.extend(standing);
            guard.changes += 1;
        }
    }

    /// Every answer that holds for later requests: the reviewer's, and the recipe's `reads`.
    pub(super) fn standing(&self) -> Vec<Standing> {
        let in_recipe = self.recipe().into_iter().flat_map(|recipe| &recipe.reads);
        let reads = self.guard.reads.iter().chain(in_recipe.filter(|key| !self.guard.reads.contains(key)));
        let reads =
            reads.map(|key| Standing { verdict: Verdict::Reads, name: key.clone(), origin: String::new() });
        self.guard.standing.iter().cloned().chain(reads).collect()
    }

    /// Takes back the reviewer's standing answers about an operation or a key.
    pub fn take_back(&mut self, name: &str) {
        self.guard.standing.retain(|standing| standing.name != name);
        self.guard.reads.retain(|key| key != name);
        self.guard.changes += 1;
    }

    /// Forgets the standing "Send" and "Block", which were given about another mock.
    pub fn forget_answers(&mut self) {
        self.guard.standing.clear();
        self.guard.changes += 1;
    }

    /// Says why no question can be put from now on, or that one can again.
    pub fn cannot_ask(&mut self, reason: Option<&'static str>) {
        self.guard.cannot_ask = reason;
    }

    /// Says whether nobody has clicked or typed in the page yet.
    pub fn set_untouched(&mut self, is_untouched: bool) {
        self.guard.is_untouched = is_untouched;
    }

    /// Whether a write that is made now waits for the reviewer.
    pub fn is_guarding(&self) -> bool {
        self.guard.covers(self.guard.is_untouched)
    }

    /// Whether the page, or an earlier one of its tab, has been given mocked data.
    pub fn has_mocked_data(&self) -> bool {
        self.guard.exposure == Exposure::Mocked
    }

    /// Notes that the page has been given mocked data.
    pub fn start_guarding(&mut self) {
        self.guard.expose(Exposure::Mocked);
    }
}
