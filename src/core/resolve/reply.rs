//! A flight's way back: how much of the server's response it needs, and the response that the page
//! gets, with the failures that never left it joined in.

use std::rc::Rc;

use super::Session;
use super::apply::failed;
use super::flight::{Flight, Layer, Part, Planned};
use super::peek::{PATIENCE_MS, Peeked};
use crate::codec::sniff::{self, Label, OPENING};
use crate::codec::{self, Answer, Framing, Worth};
use crate::http::{self, Headers, Response};
use crate::inventory::Kept;
use crate::json::MAX_BYTES;
use crate::recipe::State;
use crate::status::Effect;

/// What `rate-limited` asks a client to wait, in seconds.
const RETRY_AFTER: &str = "30";
const TOO_LARGE: &str = "the answer is over the limit of 64 MB";
const FOREIGN: &str = "this stream format is not rewritten";

/// How much of the server's response a flight needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// None: the page gets the server's own.
    Through,
    /// Only its head, in `Session::finish`.
    Head,
    /// All of it, in `Session::finish`.
    Whole,
    /// All of it if it opens like JSON and ends within this many milliseconds, which `Session::peeked` is told.
    Peek(u32),
    /// Each piece as it comes, in `Session::rewrite_piece`.
    Pieces,
}

impl Flight {
    /// Whether the server's response would answer the page's whole request.
    pub fn is_sent_whole(&self) -> bool {
        !self.is_partial() && !self.is_late
    }

    fn is_partial(&self) -> bool {
        self.calls.iter().any(|planned| !planned.is_sent())
    }

    /// Whether the page may be given something other than the server's response.
    pub(super) fn is_rewritten(&self) -> bool {
        let is_reshaped =
            |planned: &Planned| planned.state().and_then(State::body).is_some() || planned.layer.is_some();
        let reshapes = self.calls.iter().any(is_reshaped);
        self.is_late
            || self.is_partial()
            || ((reshapes || !self.made_up.is_empty()) && self.ticket.wire.framing() != Framing::Foreign)
    }

    /// The response that has the answers of the calls sent, and the failures, each in its place.
    pub(super) fn join(&mut self, sent: Vec<Answer>, real: Option<&Response>) -> Option<Response> {
        let mut sent = sent.into_iter();
        let in_place = |planned: &Planned| match &planned.part {
            Part::Sent => sent.next(),
            // An opening stream has had them from the start.
            Part::Answered(answer) if self.rewriter.is_none() || self.is_late => Some(answer.clone()),
            _ => None,
        };
        let answers: Vec<_> = self.calls.iter().filter_map(in_place).collect();
        let mut response = match &mut self.rewriter {
            // A client reads any other status as one error for every call.
            Some(rewriter) => Response {
                status: 200,
                headers: codec::json_headers(real),
                body: rewriter.without_server(&answers),
            },
            None => self.ticket.wire.join(answers, real)?,
        };
        self.stamp(&mut response.headers);
        Some(response)
    }

    /// Makes a response's headers true of a body that the server did not write.
    pub fn stamp(&self, headers: &mut Headers) {
        for name in ["content-length", "content-encoding", "etag"] {
            headers.remove(name);
        }
        let has = |state: &State| self.calls.iter().any(|planned| planned.state() == Some(*state));
        if has(&State::RateLimited) {
            headers.set("retry-after", RETRY_AFTER);
        }
        let mut states: Vec<_> = State::ALL.into_iter().filter(has).map(State::name).collect();
        let layer = self.calls.iter().find_map(|planned| planned.layer.as_ref());
        states.extend(layer.map(|layer| if matches!(layer, Layer::Flags(_)) { "flags" } else { "as" }));
        // With no state of its own, it is the read of an item that `many` made up.
        headers.set(
            "x-maple-mock",
            &if states.is_empty() { State::Many.name().to_owned() } else { states.join(", ") },
        );
    }
}

impl Session {
    /// Takes the head of the server's response.
    pub fn reading(&mut self, flight: &Flight, status: u16, headers: &Headers) -> Reading {
        self.heard(&flight.ticket, status);
        let length = headers.get("content-length").and_then(|length| length.parse::<u64>().ok());
        let why_not = match status {
            _ if !flight.is_rewritten() => FOREIGN,
            200..300 if flight.is_streamed() => return Reading::Pieces,
            _ if flight.is_partial() || flight.rewriter.is_some() => return Reading::Whole,
            0 => "the answer is opaque",
            204 | 205 | 304 => "the answer has no body",
            _ if flight.request.method == "HEAD" => return Reading::Head,
            _ if length > Some(MAX_BYTES as u64) => TOO_LARGE,
            // A flag that its service has never heard of may be in the recipe.
            _ if flight.ticket.source.is_some() && http::is_json(headers.content_type()) => {
                return Reading::Whole;
            }
            404 if flight.ticket.wire.framing() == Framing::Bare => return Reading::Head,
            // Such a REST failure always goes through; in other protocols a call beside it may not have failed.
            300..500 if flight.ticket.wire.framing() == Framing::Bare => &failed(status),
            _ if flight.ticket.wire.reads(headers.content_type()) => return Reading::Whole,
            404 | 500..600 => return Reading::Head,
            200..300 => match sniff::label(headers.content_type()) {
                Label::Stream => FOREIGN,
                Label::Binary => "the answer is binary, and only JSON is reshaped",
                Label::Json | Label::Unsure => {
                    let [may_stream, will_end] = PATIENCE_MS;
                    let ends = length.is_some() || sniff::is_sure_to_end(headers.content_type());
                    return Reading::Peek(if ends { will_end } else { may_stream });
                }
            },
            _ => &failed(status),
        };
        self.tell_unchanged(flight, why_not);
        Reading::Through
    }

    /// Takes the outcome of `Reading::Peek`, and gives `Whole` or `Through`.
    pub fn peeked(&mut self, flight: &Flight, peeked: Peeked) -> Reading {
        let why_not = match peeked {
            Peeked::Whole => return Reading::Whole,
            Peeked::NotJson => "the answer is not JSON",
            Peeked::Late => "the answer is not labelled as JSON and is slow to end, so it may be a stream",
            Peeked::TooLarge => TOO_LARGE,
        };
        self.tell_unchanged(flight, why_not);
        Reading::Through
    }

    fn tell_unchanged(&mut self, flight: &Flight, why: &str) {
        for planned in flight.calls.iter().filter(|planned| planned.is_sent()) {
            if let Some((row, _)) = planned.named.as_ref().filter(|(_, entry)| entry.state.body().is_some()) {
                self.report.tell_of(planned.print, *row, Effect::Unchanged, None, why);
            }
        }
    }

    /// Takes the server's response, or `None` for a network failure (an abort is not one). Gives
    /// the response that replaces it, or `None` if the page is to have what the server gave.
    pub fn finish(&mut self, flight: &mut Flight, real: Option<Rc<dyn Kept>>) -> Option<Response> {
        let Some(real) = real else {
            self.heard(&flight.ticket, 0);
            return self.finish_unread(flight, None);
        };
        if real.size() > MAX_BYTES {
            let response = self.finish_unread(flight, Some(real.status()));
            self.tell_unchanged(flight, TOO_LARGE);
            return response;
        }
        let response = real.load();
        let guard = sniff::cut_guard(&response.body).0.to_vec();
        let mut head = Response { status: response.status, headers: response.headers.clone(), body: guard };
        let opening = || response.body.iter().copied().take(OPENING).collect();
        let wanted =
            real.size() > 0 && flight.ticket.wants_body(head.status, head.headers.content_type(), &opening);
        let sent = flight.sent();
        let response = if flight.rewriter.is_some() && http::is_ok(head.status) {
            head.body = self.rewrite_piece(flight, &response.body);
            flight.stamp(&mut head.headers);
            Some(head)
        } else if let Ok(mut answers) = flight.ticket.wire.read(response, &sent) {
            let mut changed = flight.is_late || flight.is_partial();
            for (position, answer) in sent.into_iter().zip(&mut answers) {
                if let Some(rewritten) = self.apply(flight, position, answer) {
                    (*answer, changed) = (rewritten, true);
                }
            }
            changed.then(|| flight.join(answers, Some(&head))).flatten()
        } else {
            self.finish_unread(flight, Some(head.status))
        };
        if wanted {
            self.record(flight, real);
        }
        response
    }

    /// Records the real answer behind a mocked one.
    pub fn record(&mut self, flight: &Flight, body: Rc<dyn Kept>) {
        if !flight.borrowed && flight.made_up.is_empty() {
            self.heard_body(&flight.ticket, body);
        }
    }

    /// Finishes without an answer that the codec can read.
    fn finish_unread(&mut self, flight: &mut Flight, status: Option<u16>) -> Option<Response> {
        let worth = if status.is_some_and(http::is_ok) { Worth::Nothing } else { Worth::Failure };
        let unread = Answer { status: status.unwrap_or(0), worth, ..Answer::default() };
        let (mut answers, mut stood_in) = (Vec::new(), 0);
        for position in flight.sent() {
            let stand_in = self.apply(flight, position, &unread);
            stood_in += usize::from(stand_in.is_some());
            let status = status.filter(|status| (400..600).contains(status)).unwrap_or(502);
            answers.extend(stand_in.or_else(|| self.failure(flight, position, status, false)));
        }
        // A network failure cannot be given to some calls of a batch only.
        let answered =
            if status.is_none() { stood_in == answers.len() } else { stood_in > 0 || flight.is_partial() };
        answered.then(|| flight.join(answers, None))?
    }

    /// The frame that ends a late call whose own request was refused or lost.
    pub fn fail_late(&mut self, flight: &mut Flight) -> Vec<u8> {
        let answers = flight
            .sent()
            .into_iter()
            .filter_map(|position| self.failure(flight, position, 503, false))
            .collect();
        flight.join(answers, None).map(|response| response.body).unwrap_or_default()
    }

    /// Takes a piece of a streamed batch, and gives what the page may read now.
    pub fn rewrite_piece(&mut self, flight: &mut Flight, piece: &[u8]) -> Vec<u8> {
        let Some(mut rewriter) = flight.rewriter.take() else { return piece.to_vec() };
        let out = rewriter.push(piece, &mut |position, answer| self.apply(flight, position, &answer));
        flight.rewriter = Some(rewriter);
        out
    }
}
