//! A flight's way to the server: held, delayed, asked about, and then sent without the calls that
//! must never arrive.

use super::flight::{Changes, Flight, Part, Planned, Stage, Step, Whole};
use super::{Session, Situation, Ticket};
use crate::codec::{Framing, Slot};
use crate::recipe::{State, key};
use crate::status::{Effect, HeldCall};

impl Session {
    /// The flights of a streamed batch's delayed and loading calls, to start once its stream is open.
    pub fn late_flights(&mut self, flight: &Flight) -> Vec<Flight> {
        let whole: Vec<_> = flight.calls.iter().map(|planned| planned.call.clone()).collect();
        let late =
            flight.calls.iter().enumerate().filter(|(_, planned)| matches!(planned.part, Part::Elsewhere));
        let late_flight = |(position, _)| {
            let mut calls = flight.calls.clone();
            for (at, planned) in calls.iter_mut().enumerate() {
                planned.part = if at == position { Part::Sent } else { Part::Elsewhere };
            }
            let (request, Ticket { route, origin, wire, .. }) =
                (flight.request.clone(), flight.ticket.clone());
            let ticket = self.ticket(route, origin, &request, &whole, wire);
            self.flights += 1;
            Flight {
                id: self.flights,
                request,
                calls,
                ticket,
                stage: Stage::New,
                page: flight.page.clone(),
                whole: Whole::Unasked,
                made_up: Vec::new(),
                rewriter: flight.rewriter.as_ref().map(|opening| opening.late(position)),
                is_late: true,
                ..*flight
            }
        };
        late.map(late_flight).collect()
    }

    /// Takes a flight as far as it can go now.
    pub fn advance(&mut self, flight: &mut Flight) -> Step {
        if self.is_waiting() && flight.can_wait {
            return Step::Park;
        }
        if flight.awaits_recipe {
            let situation =
                Situation { page: &flight.page, can_wait: flight.can_wait, can_stream: flight.can_stream };
            *flight = Flight {
                is_watched: flight.is_watched,
                ..self.plan(std::mem::take(&mut flight.request), situation)
            };
        }
        if self.report.is_held(flight.id) {
            return Step::Park;
        }
        self.guard.withdraw(flight.id);
        // A flight that has just been released is not held again.
        if self.judge_again(flight) && flight.stage == Stage::Ready {
            flight.stage = Stage::New;
        }
        if flight.stage == Stage::New {
            if self.lacks_shapes(flight) && flight.can_wait {
                return Step::Park;
            }
            if !self.hold(flight) {
                return Step::Fail;
            }
            flight.stage = Stage::Held;
        }
        let delay = flight.own().map(Planned::delay).max().filter(|_| flight.can_wait).unwrap_or(0);
        let note = format!("delayed {delay} ms");
        if flight.stage == Stage::Held {
            if self.report.is_held(flight.id) {
                return Step::Park;
            }
            flight.stage = Stage::Ready;
            self.tell_all(flight, State::Loading, Effect::Unchanged, "released");
            if delay > 0 {
                self.tell_all(flight, State::Slow, Effect::Held, &note);
                return Step::Delay(delay);
            }
        }
        self.tell_all(
            flight,
            State::Slow,
            if delay > 0 { Effect::Changed } else { Effect::Unchanged },
            &note,
        );
        self.depart(flight)
    }

    /// Puts a flight that has waited under the recipe that is now in force. Says whether a state has changed.
    fn judge_again(&mut self, flight: &mut Flight) -> bool {
        if std::mem::replace(&mut flight.recipe, self.recipes) == self.recipes || !flight.is_claimed {
            return false;
        }
        let Flight { calls, request, ticket: Ticket { origin, .. }, page, .. } = flight;
        let mut has_changed = false;
        for planned in calls.iter_mut().filter(|planned| planned.is_sent()) {
            let held = planned.named.as_ref().map(|(row, _)| *row);
            let naming = self.naming(&planned.call, request, origin, page);
            if naming.into_iter().find(|row| Some(*row) == held || !self.report.is_spent(*row)) != held {
                planned.named = self.take_row(&planned.call, request, origin, page);
                has_changed |= planned.named.as_ref().map(|(row, _)| *row) != held;
            }
            planned.layer = None;
        }
        self.plan_layers(flight, &flight.page.clone(), true);
        has_changed
    }

    /// Holds a flight that has a `loading` call. False if it has one and cannot wait.
    fn hold(&mut self, flight: &Flight) -> bool {
        let is_loading = |planned: &&Planned| planned.state() == Some(State::Loading);
        if !flight.can_wait {
            self.tell_all(
                flight,
                State::Loading,
                Effect::Answered,
                "failed at once, since this request cannot wait",
            );
            return !flight.own().any(|planned| is_loading(&planned));
        }
        let with: Vec<_> = flight
            .own()
            .filter(|planned| !is_loading(planned))
            .map(|planned| planned.call.key.clone())
            .collect();
        for planned in flight.own().filter(is_loading) {
            let call = HeldCall { key: planned.call.key.clone(), with: with.clone() };
            self.report.hold(flight.id, call, planned.call.is_write());
        }
        let labels = with.iter().map(|key| key::label(key)).collect::<Vec<_>>().join(", ");
        let note = if with.is_empty() { String::new() } else { format!("holds its batch: {labels}") };
        self.tell_all(flight, State::Loading, Effect::Held, &note);
        true
    }

    fn depart(&mut self, flight: &mut Flight) -> Step {
        if flight.own().any(|planned| planned.state() == Some(State::Offline)) {
            let note =
                if flight.calls.len() > 1 { "network error, for its whole batch" } else { "network error" };
            self.tell_all(flight, State::Offline, Effect::Answered, note);
            return Step::Fail;
        }
        self.answer_failures(flight);
        if let Err(step) = self.clear(flight) {
            return step;
        }
        let sent = flight.sent();
        self.open_stream(flight);
        if sent.is_empty() {
            return flight.join(Vec::new(), None).map_or(Step::Fail, Step::Respond);
        }
        let Some(request) = flight.outgoing(&sent, &self.made_up) else {
            return self.refuse(
                flight,
                "the request cannot be split, and a mocked call in it must not reach the server",
            );
        };
        flight.ticket = flight.ticket.only(&sent);
        self.sending(&flight.ticket);
        self.count_writes(flight);
        self.departures.count(&request.url);
        Step::Send(Changes::between(&flight.request, request))
    }

    fn open_stream(&mut self, flight: &mut Flight) {
        if flight.ticket.wire.framing() != Framing::Streamed || flight.is_late {
            return;
        }
        let slot = |planned: &Planned| match &planned.part {
            Part::Sent => Slot::Sent,
            Part::Answered(answer) => Slot::Answered(answer.clone()),
            Part::Elsewhere => Slot::Later,
        };
        let recorded = flight.calls.iter().find_map(|planned| self.last_dialect(flight, &planned.call));
        flight.rewriter = flight.ticket.wire.rewriter(flight.calls.iter().map(slot).collect(), recorded);
    }

    /// Reports on every call of the flight's own that is in one state.
    fn tell_all(&mut self, flight: &Flight, state: State, effect: Effect, note: &str) {
        for (row, _) in flight
            .own()
            .filter_map(|planned| planned.named.as_ref())
            .filter(|(_, entry)| entry.state == state)
        {
            self.report.tell(*row, effect, None, note);
        }
    }

    /// Forgets a flight that the page gave up before it had its answer.
    pub fn abandon(&mut self, flight: &Flight) {
        self.report.let_go(flight.id);
        self.guard.withdraw(flight.id);
        for (row, entry) in flight.own().filter_map(|planned| planned.named.as_ref()) {
            // A page that gives up on `loading` or `slow` has seen that state, so the hit counts.
            if !matches!(entry.state, State::Loading | State::Slow) {
                self.report.refund(*row);
            }
        }
    }
}
