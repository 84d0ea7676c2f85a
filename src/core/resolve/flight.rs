//! A request that has been taken over, and what is planned for each of its calls.

use super::{Session, Situation, Ticket};
use crate::codec::{Answer, Call, FrameRewriter};
use crate::http::{Request, Response};
use crate::inventory::Print;
use crate::layers::ShownAs;
use crate::recipe::{Entry, RawJson, State};
use crate::reshape::MadeUp;
use crate::safety::MadeUpIds;

/// How long `slow` takes when the recipe does not say.
const SLOW_MS: u32 = 3000;

/// A request that has been taken over.
pub struct Flight {
    pub(super) id: u32,
    pub(super) request: Request,
    pub(super) calls: Vec<Planned>,
    /// For the whole request until it is sent, and then for the calls that were.
    pub(super) ticket: Ticket,
    pub(super) stage: Stage,
    pub(super) can_wait: bool,
    pub(super) can_stream: bool,
    /// Whether the page made it before any click or key, or it has been asked about already.
    pub(super) is_watched: bool,
    /// Whether a codec claims it, so that a recipe can name it.
    pub(super) is_claimed: bool,
    /// The page's address when it was made.
    pub(super) page: String,
    /// Which of the session's recipes it was last judged by.
    pub(super) recipe: u32,
    pub(super) whole: Whole,
    /// The made-up ids that it reads.
    pub(super) made_up: Vec<MadeUp>,
    /// Rewrites its answer, if that is streamed.
    pub(super) rewriter: Option<Box<dyn FrameRewriter>>,
    /// Whether it is one call of a streamed batch, going on after the rest.
    pub(super) is_late: bool,
    /// Whether its answer is to be left unrecorded, since the recording that it would replace is in use.
    pub(super) borrowed: bool,
    /// Whether it was made under `as`.
    pub(super) is_shown_as: bool,
    /// Whether it waits for a short link's recipe or the identity rules.
    pub(super) awaits_recipe: bool,
}

/// The whole of a body that its request has only in part.
pub(super) enum Whole {
    Unasked,
    Unreadable,
    Read(Vec<u8>),
}

/// One call of a flight.
#[derive(Clone)]
pub(super) struct Planned {
    pub call: Call,
    pub print: Option<Print>,
    /// Its row of the report and its entry, if the recipe applies to it.
    pub named: Option<(usize, Entry)>,
    pub layer: Option<Layer>,
    pub part: Part,
}

/// What the recipe's `as` or `flags` does to a call.
#[derive(Clone)]
pub(super) enum Layer {
    /// Answers it 403, unsent.
    Denied,
    Identity(ShownAs),
    Flags(RawJson),
}

#[derive(Clone)]
pub(super) enum Part {
    Sent,
    Answered(Answer),
    /// Another flight's business.
    Elsewhere,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    New,
    Held,
    Ready,
}

/// What an edge does next with a flight.
pub enum Step {
    /// Advance it again after a Release or an answer, or when a shape or a recipe has come.
    Park,
    /// Advance it again after this many milliseconds.
    Delay(u32),
    /// Read the whole of the request's body, give it to `Flight::give_body`, and advance it again.
    Read,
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
    pub(super) fn between(asked: &Request, sent: Request) -> Self {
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

    pub(super) fn delay(&self) -> u32 {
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
        session: &Session,
        request: Request,
        calls: Vec<Call>,
        rows: Vec<Option<(usize, Entry)>>,
        ticket: Ticket,
        situation: Situation,
    ) -> Self {
        let can_stream = situation.can_stream && ticket.is_streamed();
        let calls = calls.into_iter().zip(rows).zip(&ticket.calls).map(|((call, named), noted)| {
            let planned = Planned { call, print: noted.print, named, layer: None, part: Part::Sent };
            if can_stream && planned.is_late() {
                Planned { part: Part::Elsewhere, ..planned }
            } else {
                planned
            }
        });
        let calls: Vec<_> = calls.collect();
        let (id, can_wait) = (session.flights, situation.can_wait);
        Self {
            id,
            request,
            calls,
            ticket,
            stage: Stage::New,
            can_wait,
            can_stream,
            is_watched: session.guard.is_untouched,
            is_claimed: false,
            page: situation.page.to_owned(),
            recipe: session.recipes,
            whole: Whole::Unasked,
            made_up: Vec::new(),
            rewriter: None,
            is_late: false,
            borrowed: false,
            is_shown_as: false,
            awaits_recipe: false,
        }
    }

    /// Takes the body that `Step::Read` asked for, or `None` if it cannot be had.
    pub fn give_body(&mut self, body: Option<Vec<u8>>) {
        self.whole = body.map_or(Whole::Unreadable, Whole::Read);
    }

    /// Ends its waiting, since the page is being left. It must then be advanced.
    pub fn hurry(&mut self) {
        self.can_wait = false;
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
    pub(super) fn own(&self) -> impl Iterator<Item = &Planned> {
        self.calls.iter().filter(|planned| !matches!(planned.part, Part::Elsewhere))
    }

    /// The positions of the calls that go to the server.
    pub(super) fn sent(&self) -> Vec<usize> {
        self.calls.iter().enumerate().filter(|(_, planned)| planned.is_sent()).map(|(at, _)| at).collect()
    }

    /// The calls that go to the server and could save the page's data.
    pub(super) fn saving(&self) -> impl Iterator<Item = &Call> {
        let calls = self.calls.iter().filter(|planned| planned.is_sent()).map(|planned| &planned.call);
        calls.filter(|call| call.evidence.is_none())
    }

    pub(super) fn outgoing(&self, sent: &[usize], ledger: &MadeUpIds) -> Option<Request> {
        if !self.is_rewritten() {
            return Some(self.request.clone());
        }
        let mut request = self.ticket.wire.prepare(&self.request, sent)?;
        // A 304 has no body to reshape.
        request.headers.remove("if-none-match");
        request.headers.remove("if-modified-since");
        Some(if self.made_up.is_empty() { request } else { ledger.to_sources(request) })
    }
}
