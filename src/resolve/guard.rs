//! Keeps mocked data from being saved back by accident. Once a page has been given any, each write
//! waits for the reviewer, since nothing can tell which of them carry it.

use super::{Session, Writes};
use crate::status::Question;

#[derive(Default)]
pub struct Guard {
    pub armed: bool,
    /// Why nobody can be asked any more, if so.
    cannot_ask: Option<&'static str>,
    /// Origin, operation, and whether to send.
    answers: Vec<(String, String, bool)>,
    /// Each with the flights that wait on it.
    open: Vec<(Question, Vec<u32>)>,
    asked: u32,
}

/// What happens to a request that writes.
pub enum Verdict {
    Send,
    Wait,
    /// The reviewer said no, and needs no telling.
    Blocked,
    Refused(&'static str),
}

impl Guard {
    pub fn judge(
        &mut self,
        flight: u32,
        origin: &str,
        operations: &[&str],
        writes: Writes,
        can_wait: bool,
    ) -> Verdict {
        self.withdraw(flight);
        if let Some(verdict) = self.settled(origin, operations, writes) {
            return verdict;
        }
        if let Some(reason) =
            self.cannot_ask.or((!can_wait).then_some("this request cannot wait for your answer"))
        {
            return Verdict::Refused(reason);
        }
        self.ask(flight, origin, operations);
        Verdict::Wait
    }

    /// The verdict, if it needs no question.
    pub fn settled(&self, origin: &str, operations: &[&str], writes: Writes) -> Option<Verdict> {
        if !self.armed || operations.is_empty() || writes == Writes::Send {
            return Some(Verdict::Send);
        }
        if writes == Writes::Block {
            return Some(Verdict::Refused(r#"writes are blocked (writes: "send" lets them through)"#));
        }
        let mut answers = operations.iter().map(|operation| self.answer_to(origin, operation));
        if answers.clone().any(|answer| answer == Some(false)) {
            return Some(Verdict::Blocked);
        }
        answers.all(|answer| answer.is_some()).then_some(Verdict::Send)
    }

    fn answer_to(&self, origin: &str, operation: &str) -> Option<bool> {
        self.answers.iter().find(|(at, held, _)| at == origin && held == operation).map(|(.., send)| *send)
    }

    fn ask(&mut self, flight: u32, origin: &str, operations: &[&str]) {
        let mut unanswered: Vec<String> = Vec::new();
        for &operation in operations {
            if self.answer_to(origin, operation).is_none() && !unanswered.iter().any(|held| held == operation)
            {
                unanswered.push(operation.to_owned());
            }
        }
        match self.open.iter_mut().find(|(open, _)| open.origin == origin && open.operations == unanswered) {
            Some((_, flights)) => flights.push(flight),
            None => {
                self.asked += 1;
                let question = Question {
                    id: self.asked,
                    operations: unanswered,
                    origin: origin.to_owned(),
                    waiting: 0,
                };
                self.open.push((question, vec![flight]));
            }
        }
    }

    /// Takes a flight off its question. The question keeps its id and its place until it is answered.
    pub fn withdraw(&mut self, flight: u32) {
        for (_, flights) in &mut self.open {
            flights.retain(|waiting| *waiting != flight);
        }
    }

    pub fn questions(&self) -> Vec<Question> {
        let waited_on = self.open.iter().filter(|(_, flights)| !flights.is_empty());
        waited_on
            .map(|(question, flights)| Question { waiting: flights.len() as u32, ..question.clone() })
            .collect()
    }
}

impl Session {
    /// Answers a question, for this request and the later ones of its operations. The waiting
    /// flights must then be advanced.
    pub fn answer(&mut self, question: u32, send: bool) {
        let guard = &mut self.guard;
        let Some(at) = guard.open.iter().position(|(open, _)| open.id == question) else { return };
        let (Question { operations, origin, .. }, _) = guard.open.remove(at);
        guard.answers.extend(operations.into_iter().map(|operation| (origin.clone(), operation, send)));
    }

    /// Forgets the answers given, which were given about another recipe.
    pub fn forget_answers(&mut self) {
        self.guard.answers.clear();
    }

    /// Says why no question can be put from now on, or that one can again.
    pub fn cannot_ask(&mut self, reason: Option<&'static str>) {
        self.guard.cannot_ask = reason;
    }

    /// Whether the page has been given mocked data.
    pub fn is_guarding(&self) -> bool {
        self.guard.armed
    }

    /// Holds writes from now on, for a page that an earlier session gave mocked data.
    pub fn start_guarding(&mut self) {
        self.guard.armed = true;
    }
}
