//! A flight's way to the server: held, delayed, asked about, and then sent without the calls that
//! must never arrive.

use super::flight::{Changes, Flight, Part, Planned, Stage, Step};
use super::guard::Verdict;
use super::{Session, Situation, Ticket};
use crate::codec::Framing;
use crate::codec::trpc::{Lines, Slot};
use crate::http::Url;
use crate::recipe::{Entry, State, key};
use crate::reshape::{Dialect, MadeUp};
use crate::status::{Effect, HeldCall};
use crate::words::digits;

impl Session {
    /// The flights of a streamed batch's delayed and loading calls, to start once its stream is open.
    pub fn late_flights(&mut self, flight: &Flight) -> Vec<Flight> {
        let superjson = flight.lines.as_ref().is_some_and(Lines::is_superjson);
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
            let (lines, made_up) = (Some(Lines::late(position, superjson)), flight.made_up.clone());
            Flight {
                id: self.flights,
                request,
                calls,
                ticket,
                stage: Stage::New,
                made_up,
                lines,
                is_late: true,
                waits_at: None,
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
        if let Some(page) = flight.waits_at.take() {
            let situation = Situation { page: &page, can_wait: true, can_stream: flight.can_stream };
            *flight = self.plan(std::mem::take(&mut flight.request), situation);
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
        let note = ["delayed ", &digits(delay), " ms"].concat();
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
            self.report.hold(flight.id, HeldCall { key: planned.call.key.clone(), with: with.clone() });
        }
        let labels = with.iter().map(|key| key::label(key)).collect::<Vec<_>>().join(", ");
        let note = if with.is_empty() { String::new() } else { ["holds its batch: ", &labels].concat() };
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
        let (sent, writes) = (flight.sent(), flight.writes());
        let verdict = match flight.made_up.first() {
            Some(MadeUp { id, .. }) if !writes.is_empty() => {
                return self.refuse(&writes, &["it carries ", id, ", an id that the mock made up"].concat());
            }
            _ if self.may_hide_a_failure(flight) => {
                return self.refuse(
                    &writes,
                    "its body could not be read, and may hold an operation that is mocked as failed",
                );
            }
            _ if self.short_link.is_some() && !writes.is_empty() => {
                return self.refuse(&writes, "the shared mock, which may have stopped it, has not loaded");
            }
            _ => self.guard.judge(
                flight.id,
                &flight.ticket.origin,
                &writes,
                self.options.writes,
                flight.can_wait,
            ),
        };
        match verdict {
            Verdict::Send => {}
            Verdict::Wait => return Step::Park,
            Verdict::Blocked => return Step::Fail,
            Verdict::Refused(reason) => {
                return self.refuse(&writes, &["the page has mocked data, and ", reason].concat());
            }
        }
        self.open_lines(flight);
        if sent.is_empty() {
            return flight.join(Vec::new(), None).map_or(Step::Fail, Step::Respond);
        }
        let Some(request) = flight.outgoing(&sent, &self.made_up) else {
            let operations: Vec<_> = flight.own().map(|planned| planned.call.operation.as_str()).collect();
            return self.refuse(
                &operations,
                "the request cannot be split, and a mocked call in it must not reach the server",
            );
        };
        flight.ticket = flight.ticket.only(&sent);
        self.sending(&flight.ticket);
        self.count_writes(flight);
        Step::Send(Changes::between(&flight.request, request))
    }

    /// Whether a flight may be a GraphQL operation that must not be sent. Only its body would say,
    /// and that of a beacon's Blob or a streamed upload cannot be read.
    pub(super) fn may_hide_a_failure(&self, flight: &Flight) -> bool {
        let withholds = |entry: &Entry| {
            entry.key.starts_with("graphql:") && entry.state.body().is_none() && entry.state != State::Slow
        };
        let path = Url::new(&flight.request.url).path;
        flight.request.body.is_none()
            && !flight.writes().is_empty()
            && path.rsplit('/').any(|segment| segment == "graphql" || segment == "gql")
            && self.recipe().is_some_and(|recipe| recipe.calls.iter().any(withholds))
    }

    fn open_lines(&mut self, flight: &mut Flight) {
        let (Framing::Lines { superjson }, false) = (flight.ticket.wire.framing(), flight.is_late) else {
            return;
        };
        let slot = |planned: &Planned| match &planned.part {
            Part::Sent => Slot::Sent,
            Part::Answered(answer) => Slot::Answered(answer.clone()),
            Part::Elsewhere => Slot::Later,
        };
        let recorded = flight.calls.iter().find_map(|planned| self.last_dialect(flight, &planned.call));
        let superjson = recorded.map_or(superjson, |dialect| dialect == Dialect::Superjson);
        flight.lines = Some(Lines::opening(flight.calls.iter().map(slot).collect(), superjson));
    }

    fn refuse(&mut self, operations: &[&str], reason: &str) -> Step {
        self.problem(&[&operations.join(", "), " was not sent: ", reason, "."].concat());
        Step::Fail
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
            // To be given up on is what these two are for.
            if !matches!(entry.state, State::Loading | State::Slow) {
                self.report.refund(*row);
            }
        }
    }
}
