//! A request that has been taken over, on its way to the server: held, delayed, asked about, and
//! then sent without the calls that must never arrive.

use super::guard::Verdict;
use super::{Session, Situation, Ticket, made_up};
use crate::codec::trpc::{Lines, Slot};
use crate::codec::{Answer, Call, Framing};
use crate::http::{Request, Response};
use crate::inventory::Print;
use crate::recipe::{Entry, State, key};
use crate::reshape::Dialect;
use crate::status::{Effect, HeldCall};

/// How long `slow` takes when the recipe does not say.
const SLOW_MS: u32 = 3000;

/// A request that has been taken over.
pub struct Flight {
    id: u32,
    pub(super) request: Request,
    pub(super) calls: Vec<Planned>,
    /// For the whole request until it is sent, and then for the calls that were.
    pub(super) ticket: Ticket,
    stage: Stage,
    can_wait: bool,
    can_stream: bool,
    /// The made-up ids that it carries, each beside its source.
    pub(super) made_up: Vec<(String, String)>,
    /// The rewriter of a streamed batch.
    pub(super) lines: Option<Lines>,
    /// Whether it is one call of a streamed batch, going on after the rest.
    pub(super) is_late: bool,
    /// Whether its answer is to be left unrecorded, since the recording that it would replace is in use.
    pub(super) borrowed: bool,
}

/// One call of a flight.
#[derive(Clone)]
pub(super) struct Planned {
    pub call: Call,
    pub print: Option<Print>,
    /// Its row of the report and its entry, if the recipe applies to it.
    pub named: Option<(usize, Entry)>,
    pub part: Part,
}

#[derive(Clone)]
pub(super) enum Part {
    Sent,
    Answered(Answer),
    /// Another flight's business.
    Elsewhere,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    Held,
    Ready,
}

/// What an edge does next with a flight.
pub enum Step {
    /// Advance it again after a Release or an answer.
    Park,
    /// Advance it again after this many milliseconds.
    Delay(u32),
    /// Send the page's request with these changes, and report to `Session::reading`.
    Send(Changes),
    /// Answer with this. For a stream, it is the first piece.
    Respond(Response),
    /// Fail as the platform does when there is no network.
    Fail,
}

/// How the request that is sent differs from the page's.
#[derive(Default)]
pub struct Changes {
    pub url: Option<String>,
    pub body: Option<Vec<u8>>,
    /// Headers to set, or with `None` to leave out.
    pub headers: Vec<(String, Option<String>)>,
}

impl Changes {
    fn between(asked: &Request, sent: Request) -> Self {
        let names = asked.headers.iter().chain(sent.headers.iter()).map(|(name, _)| name);
        let differing = names.filter(|name| asked.headers.get(name) != sent.headers.get(name));
        Self {
            headers: differing
                .map(|name| (name.to_owned(), sent.headers.get(name).map(String::from)))
                .collect(),
            url: Some(sent.url).filter(|url| *url != asked.url),
            body: sent.body.filter(|body| Some(body) != asked.body.as_ref()),
        }
    }
}

impl Planned {
    pub fn state(&self) -> Option<State> {
        self.named.as_ref().map(|(_, entry)| entry.state)
    }

    fn delay(&self) -> u32 {
        let Some((_, entry)) = &self.named else { return 0 };
        entry.delay_ms.unwrap_or(if entry.state == State::Slow { SLOW_MS } else { 0 })
    }

    fn is_late(&self) -> bool {
        self.state() != Some(State::Offline) && (self.delay() > 0 || self.state() == Some(State::Loading))
    }

    pub fn is_sent(&self) -> bool {
        matches!(self.part, Part::Sent)
    }
}

impl Flight {
    pub(super) fn new(
        session: &mut Session,
        request: Request,
        calls: Vec<Call>,
        rows: Vec<Option<usize>>,
        ticket: Ticket,
        situation: Situation,
    ) -> Self {
        let entry = |row: usize| Some((row, session.recipe()?.calls.get(row)?.clone()));
        let can_stream = situation.can_stream && ticket.is_streamed();
        let calls = calls.into_iter().zip(rows).zip(&ticket.calls).map(|((call, row), noted)| {
            let planned = Planned { call, print: noted.print, named: row.and_then(entry), part: Part::Sent };
            if can_stream && planned.is_late() {
                Planned { part: Part::Elsewhere, ..planned }
            } else {
                planned
            }
        });
        let calls: Vec<_> = calls.collect();
        // Telemetry may mention a made-up id as it mentions anything else on the page.
        let concerned = calls.iter().any(|planned| !planned.call.write || planned.call.purpose.may_save());
        let made_up = if concerned { session.made_up.find(&request) } else { Vec::new() };
        let (id, can_wait) = (session.flights, situation.can_wait);
        Self {
            id,
            request,
            calls,
            ticket,
            stage: Stage::New,
            can_wait,
            can_stream,
            made_up,
            lines: None,
            is_late: false,
            borrowed: false,
        }
    }

    /// Whether there is nothing to do but send it.
    pub(super) fn is_plain(&self, session: &Session) -> bool {
        let verdict = session.guard.settled(&self.ticket.origin, &self.writes(), session.options.writes);
        self.made_up.is_empty()
            && self.calls.iter().all(|planned| planned.named.is_none())
            && matches!(verdict, Some(Verdict::Send))
    }

    /// Whether its answer is a stream that the page reads as it comes.
    pub fn is_streamed(&self) -> bool {
        self.can_stream
    }

    /// The ticket for recording a response that goes through.
    pub fn ticket(&self) -> &Ticket {
        &self.ticket
    }

    /// The calls that this flight sees to.
    fn own(&self) -> impl Iterator<Item = &Planned> {
        self.calls.iter().filter(|planned| !matches!(planned.part, Part::Elsewhere))
    }

    /// The positions of the calls that go to the server.
    pub(super) fn sent(&self) -> Vec<usize> {
        self.calls.iter().enumerate().filter(|(_, planned)| planned.is_sent()).map(|(at, _)| at).collect()
    }

    fn writes(&self) -> Vec<&str> {
        let calls = self.calls.iter().filter(|planned| planned.is_sent()).map(|planned| &planned.call);
        calls
            .filter(|call| call.write && call.purpose.may_save())
            .map(|call| call.operation.as_str())
            .collect()
    }

    fn outgoing(&self, sent: &[usize]) -> Option<Request> {
        if !self.is_rewritten() {
            return Some(self.request.clone());
        }
        let mut request = self.ticket.wire.prepare(&self.request, sent)?;
        // A 304 has no body to reshape.
        request.headers.remove("if-none-match");
        request.headers.remove("if-modified-since");
        Some(if self.made_up.is_empty() { request } else { made_up::to_sources(&request, &self.made_up) })
    }
}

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
                ..*flight
            }
        };
        late.map(late_flight).collect()
    }

    /// Takes a flight as far as it can go now.
    pub fn advance(&mut self, flight: &mut Flight) -> Step {
        if flight.stage == Stage::New {
            if !self.hold(flight) {
                return Step::Fail;
            }
            flight.stage = Stage::Held;
        }
        if flight.stage == Stage::Held {
            if self.report.is_held(flight.id) {
                return Step::Park;
            }
            flight.stage = Stage::Ready;
            self.tell_all(flight, State::Loading, Effect::Unchanged, "released");
            let delay = flight.own().map(Planned::delay).max().filter(|delay| *delay > 0 && flight.can_wait);
            let Some(delay) = delay else {
                self.tell_all(flight, State::Slow, Effect::Unchanged, "not delayed");
                return self.depart(flight);
            };
            self.tell_all(
                flight,
                State::Slow,
                Effect::Held,
                &["delayed ", &delay.to_string(), " ms"].concat(),
            );
            return Step::Delay(delay);
        }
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
            Some((id, _)) if !writes.is_empty() => {
                return self.refuse(&writes, &["it carries ", id, ", an id that the mock made up"].concat());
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
        let Some(request) = flight.outgoing(&sent) else {
            let operations: Vec<_> = flight.own().map(|planned| planned.call.operation.as_str()).collect();
            return self.refuse(
                &operations,
                "the request cannot be split, and a mocked call in it must not reach the server",
            );
        };
        flight.ticket = flight.ticket.only(&sent);
        self.sending(&flight.ticket);
        Step::Send(Changes::between(&flight.request, request))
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
