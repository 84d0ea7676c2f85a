//! Whether a flight may go to the server: the last check, made at the moment that it would leave.

use super::flight::{Flight, Planned, Whole};
use super::guard::{Attempt, Ruling, Write};
use super::{Session, Step};
use crate::codec::Access;
use crate::recipe::State;
use crate::safety::{self, Guess};

const UNREAD: &str = "its body could not be read, and may carry an id that the mock made up";

impl Flight {
    /// The calls that go to the server, and that nothing shows to be harmless.
    pub(super) fn writes(&self) -> Vec<Write<'_>> {
        let seems_read = |call| safety::guess(call, &self.request) == Guess::Reads;
        self.saving()
            .map(|call| Write {
                operation: &call.operation,
                keys: call.declarable(),
                may_read: call.access != Access::Mutation,
                seems_read: seems_read(call),
            })
            .collect()
    }

    fn attempt<'a>(&'a self, writes: &'a [Write]) -> Attempt<'a> {
        Attempt {
            flight: self.id,
            origin: &self.ticket.origin,
            page: &self.page,
            writes,
            can_wait: self.can_wait,
            is_watched: self.is_watched,
        }
    }

    fn outgoing_calls(&self) -> impl Iterator<Item = &Planned> {
        self.calls.iter().filter(|planned| planned.is_sent())
    }
}

impl Session {
    /// Whether a new flight has nothing to be checked, asked or changed, and can simply be sent.
    pub(super) fn is_plain(&self, flight: &Flight) -> bool {
        let writes = flight.writes();
        !flight.awaits_recipe
            && flight.calls.iter().all(|planned| planned.named.is_none() && planned.layer.is_none())
            && matches!(self.guard.settled(&flight.attempt(&writes), self.options.writes), Some(Ruling::Send))
            && matches!(self.objection(flight), Ok(None))
            && self.asked_copies(flight).is_empty()
    }

    /// `Ok` if the flight may leave now. Otherwise, its next step.
    pub(super) fn clear(&mut self, flight: &mut Flight) -> Result<(), Step> {
        // The reviewer may have said since that a call only reads, or taken that back.
        let policy = self.policy(&flight.request);
        for Planned { call, .. } in flight.calls.iter_mut().filter(|_| flight.ticket.source.is_none()) {
            call.evidence = policy.evidence(call, &flight.request);
        }
        if let Some(reason) = self.objection(flight)? {
            self.guard.has_withheld = true;
            return Err(self.refuse(flight, &reason));
        }
        flight.made_up = self.asked_copies(flight);
        match self.guard.judge(&flight.attempt(&flight.writes()), self.options.writes) {
            Ruling::Send => Ok(()),
            Ruling::Blocked => Err(Step::Fail),
            Ruling::Refused(reason) => {
                Err(self.refuse(flight, &format!("{}, and {reason}", self.guard.exposure.cause())))
            }
            Ruling::Wait => {
                flight.is_watched = true;
                if let Some(advice) = advice(flight) {
                    self.warn_once(&format!("{} waits for your answer.{advice}", operations(flight)));
                }
                Err(Step::Park)
            }
        }
    }

    /// Why no answer of the reviewer's may send a flight, if so; or the step that would tell.
    fn objection(&self, flight: &Flight) -> Result<Option<String>, Step> {
        let writes = flight.saving().next().is_some();
        if writes && self.may_hide_a_failure(flight) {
            return Ok(Some(
                "its body could not be read, and may hold an operation that is mocked as failed".to_owned(),
            ));
        }
        if writes && self.short_link.is_some() {
            return Ok(Some("the shared mock, which may have stopped it, has not loaded".to_owned()));
        }
        if !self.knows_made_up(flight.is_watched) {
            return Ok(None);
        }
        // A read that speaks of writing, such as `GET /members/7/delete`, must not be given a real id.
        let may_write = |planned: &&Planned| match planned.call.evidence {
            Some(evidence) => evidence.is_read() && safety::says_write(&planned.call, &flight.request),
            None => true,
        };
        let mut suspects = flight.outgoing_calls().filter(may_write).peekable();
        if suspects.peek().is_none() {
            return Ok(None);
        }
        // A tab that has only heard of the ids is refused nothing on suspicion.
        let is_exposed = self.guard.covers(flight.is_watched);
        let body = match &flight.whole {
            Whole::Read(body) => body,
            _ if !flight.request.partial => flight.request.body.as_deref().unwrap_or_default(),
            Whole::Unasked if flight.can_wait => return Err(Step::Read),
            _ if is_exposed => return Ok(Some(UNREAD.to_owned())),
            _ => flight.request.body.as_deref().unwrap_or_default(),
        };
        if let Some(id) = self.made_up.in_write(&flight.request, body) {
            return Ok(Some(format!("it carries {id}, an id that the mock made up")));
        }
        let shared = suspects
            .filter(|_| is_exposed)
            .find_map(|planned| self.made_up.ambiguous(&planned.call, &flight.request));
        Ok(shared.map(|value| {
            format!("it names {value}, which may be a real record or one that the mock made up")
        }))
    }

    /// The made-up ids that a read asks for, which the server is then asked for by their sources.
    fn asked_copies(&self, flight: &Flight) -> Vec<crate::reshape::MadeUp> {
        let reads =
            self.knows_made_up(false) && flight.outgoing_calls().all(|planned| !planned.call.is_write());
        if reads { self.made_up.in_read(&flight.request) } else { Vec::new() }
    }

    /// Whether a flight may be a call that must not be sent. Only its body would say, and that of a
    /// beacon's Blob, a streamed upload or a malformed batch cannot be read.
    fn may_hide_a_failure(&self, flight: &Flight) -> bool {
        let Some(recipe) = self.recipe() else { return false };
        let withheld =
            || recipe.calls.iter().filter(|entry| entry.state.body().is_none() && entry.state != State::Slow);
        self.options.codecs.iter().any(|codec| {
            withheld().any(|entry| codec.may_hold(&flight.request, &entry.key))
                && codec.is_unread(&flight.request)
        })
    }

    pub(super) fn refuse(&mut self, flight: &Flight, reason: &str) -> Step {
        self.problem(&format!(
            "{} was not sent: {reason}.{}",
            operations(flight),
            advice(flight).unwrap_or_default()
        ));
        Step::Fail
    }
}

/// A flight's writes by name, or all its calls if it has none.
fn operations(flight: &Flight) -> String {
    let writes: Vec<_> = flight.saving().collect();
    let calls = if writes.is_empty() { flight.own().map(|planned| &planned.call).collect() } else { writes };
    calls.iter().map(|call| call.operation.as_str()).collect::<Vec<_>>().join(", ")
}

/// The line that would let a flight through, if its writes may be reads.
fn advice(flight: &Flight) -> Option<String> {
    let may_read = flight.saving().all(|call| safety::guess(call, &flight.request) != Guess::Writes);
    let keys: Vec<_> = flight.saving().flat_map(|call| call.declarable()).cloned().collect();
    (may_read && !keys.is_empty()).then(|| {
        format!(" If it only reads, add this to Maple Mock's options: {}", safety::reads_option(&keys))
    })
}
