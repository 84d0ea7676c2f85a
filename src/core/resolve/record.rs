//! Recording real answers. The page's own path only queues a body; it is taken apart, masked and
//! stored when the page is idle or a state needs it.

use std::hash::Hasher;
use std::rc::Rc;

use siphasher::sip::SipHasher13;

use super::Session;
use crate::codec::sniff::{self, Label};
use crate::codec::{Call, Framing, Purpose, Wire, Worth, purpose};
use crate::http::{self, Request, Response};
use crate::inventory::{Inventory, Kept, MAX_KEPT, MAX_STORED, Print, Recording};
use crate::json::{self, Doc, Node, Object};
use crate::layers::flag;
use crate::mask::is_secret_name;
use crate::reshape::Dialect;
use crate::words::{digits, listed, split};

/// Puts a response wherever the edge holds bodies.
pub type Keep = fn(Response) -> Rc<dyn Kept>;

/// The most bytes that are brought into wasm memory only to be listed or recorded.
pub const MAX_SPLIT: usize = 512 * 1024;
/// The version of what `store` writes.
const VERSION: u64 = 2;
/// Words of headers, other than credentials, that say whose data is asked for.
const WHOSE: &str =
    "auth tenant org organization organisation user account workspace role impersonate profile";
/// Words of credentials that change on every load and say nothing of who is asking.
const PER_LOAD: &str = "csrf xsrf";

/// What is needed to record a request's answers once they come.
#[derive(Clone)]
pub struct Ticket {
    pub(super) route: String,
    pub(super) origin: String,
    pub(super) wire: Rc<dyn Wire>,
    pub(super) calls: Vec<Noted>,
    /// The flag source whose request it is, in which case it is no call of the page's.
    pub(super) source: Option<Rc<dyn flag::Source>>,
    /// How many times bodies had been forgotten when it was sent.
    era: u32,
    /// Of where it was made and of its calls' keys, in order.
    calls_hash: u64,
}

#[derive(Clone)]
pub(super) struct Noted {
    /// Among the calls of the page's request.
    position: usize,
    key: String,
    write: bool,
    purpose: Purpose,
    /// `None` for a write, and for a call that cannot be told from others of its key.
    pub print: Option<Print>,
}

impl Ticket {
    /// Whether a body that stops short still holds answers.
    pub fn is_streamed(&self) -> bool {
        self.wire.framing() == Framing::Streamed
    }

    /// Whether a response's body is of any use to the inventory. `opening` gives its first bytes, and is asked
    /// only if the head does not tell.
    pub fn wants_body(&self, status: u16, media_type: &str, opening: &dyn Fn() -> Vec<u8>) -> bool {
        // Inside a batch, only the body says which call was refused.
        let is_wanted = self.wire.framing() != Framing::Bare
            || self.source.is_some()
            || self.calls.iter().any(|call| call.is_worth_keeping(status));
        is_wanted
            && (self.wire.reads(media_type)
                || (self.is_streamed() && http::is_ok(status))
                || (status >= 400 && media_type.starts_with("text/plain"))
                || (sniff::label(media_type) == Label::Unsure
                    && sniff::opens_like_json(&opening()) == Some(true)))
    }

    /// The ticket for some of the calls.
    pub(super) fn only(&self, positions: &[usize]) -> Self {
        Self {
            calls_hash: positions.iter().fold(self.calls_hash, |hash, at| hash.rotate_left(7) ^ *at as u64),
            calls: positions.iter().filter_map(|at| self.calls.get(*at).cloned()).collect(),
            ..self.clone()
        }
    }
}

impl Noted {
    /// A write's error is kept for its shape, but like the rest of a write it is never stored.
    fn is_worth_keeping(&self, status: u16) -> bool {
        matches!(self.purpose, Purpose::Data | Purpose::Session) && (!self.write || status >= 400)
    }
}

pub struct Recorder {
    keep: Keep,
    queue: Vec<(Ticket, Rc<dyn Kept>)>,
    era: u32,
}

impl Recorder {
    pub fn new(keep: Keep) -> Self {
        Self { keep, queue: Vec::new(), era: 0 }
    }

    pub fn discard(&mut self) {
        self.queue.clear();
    }
}

pub(super) fn hash(parts: &mut dyn Iterator<Item = &[u8]>) -> u64 {
    let mut hasher = SipHasher13::new();
    for part in parts {
        hasher.write_u64(part.len() as u64);
        hasher.write(part);
    }
    hasher.finish()
}

fn says_who(header: &str) -> bool {
    let words = split(header);
    let has = |vocabulary| words.iter().any(|word| listed(vocabulary, word));
    (has(WHOSE) || is_secret_name(header)) && !has(PER_LOAD)
}

impl Session {
    pub(super) fn ticket(
        &mut self,
        route: String,
        origin: String,
        request: &Request,
        calls: &[Call],
        wire: Rc<dyn Wire>,
    ) -> Ticket {
        let credentials = request.headers.iter().filter(|(name, _)| says_who(name));
        let who = hash(&mut credentials.flat_map(|(name, value)| [name.as_bytes(), value.as_bytes()]));
        let note = |(position, call): (usize, &Call)| {
            let what = |variant: &String| hash(&mut [variant.as_bytes(), &call.input].into_iter());
            let print = call
                .variant
                .as_ref()
                .filter(|_| !call.is_write())
                .map(|variant| Print { who, what: what(variant) });
            Noted { position, key: call.key.clone(), write: call.is_write(), purpose: call.purpose, print }
        };
        let names = [&route, &origin].into_iter().chain(calls.iter().map(|call| &call.key));
        let calls_hash = hash(&mut names.map(String::as_bytes));
        Ticket {
            route,
            origin,
            wire,
            calls: calls.iter().enumerate().map(note).collect(),
            source: None,
            era: self.recorder.era,
            calls_hash,
        }
    }

    /// Notes that a request leaves. A sign-in may navigate away before any answer comes.
    pub(super) fn sending(&mut self, ticket: &Ticket) {
        if ticket.calls.iter().any(|call| call.purpose == Purpose::SignIn) {
            self.forget(Some(&ticket.origin));
        }
    }

    /// Notes the server's status, 0 for a network failure.
    pub fn heard(&mut self, ticket: &Ticket, status: u16) {
        for call in ticket.calls.iter().filter(|_| ticket.source.is_none()) {
            self.set_status(ticket, call, status);
        }
        self.sending(ticket);
    }

    fn set_status(&mut self, ticket: &Ticket, call: &Noted, status: u16) {
        if let Some(seen) = self.inventory.find(&ticket.route, &ticket.origin, &call.key) {
            seen.call.status = Some(status);
        }
        if status == 0 || status >= 400 {
            self.note_failure(&call.key);
        }
        if status == 401 {
            self.forget(Some(&ticket.origin));
        }
    }

    /// Notes where the page is going. A link signs someone out as well as a request does.
    pub fn leaving_for(&mut self, url: &str) {
        if purpose::of_names(&http::Url::new(url).segments().collect::<Vec<_>>(), false) == Purpose::SignIn {
            self.forget(None);
        }
    }

    /// Forgets the bodies of one origin, or of all.
    pub fn forget(&mut self, origin: Option<&str>) {
        self.digest();
        self.inventory.forget(origin);
        self.recorder.era += 1;
        self.layers.real = None;
    }

    /// Takes a body that its ticket wanted. A stream's may be given again, as more of it arrives.
    pub fn heard_body(&mut self, ticket: &Ticket, body: Rc<dyn Kept>) {
        if let Some(source) = &ticket.source {
            if http::is_ok(body.status()) {
                source.read(&body.body());
            }
        } else if ticket.wire.framing() == Framing::Bare {
            if let Some(call) = ticket.calls.first().filter(|_| body.size() <= MAX_KEPT) {
                self.keep(ticket, call, Dialect::Json, body);
            }
        } else if body.size() <= MAX_SPLIT {
            // Only a call's last answer is kept, so an earlier one need never be taken apart.
            self.recorder.queue.retain(|(queued, _)| queued.calls_hash != ticket.calls_hash);
            self.recorder.queue.push((ticket.clone(), body));
            // A page that is never idle must not pile bodies up.
            if self.recorder.queue.len() > 16 {
                self.digest();
            }
        }
    }

    /// Takes the queued bodies apart into their calls' answers.
    pub(super) fn digest(&mut self) {
        for (ticket, body) in std::mem::take(&mut self.recorder.queue) {
            let sent: Vec<_> = ticket.calls.iter().map(|call| call.position).collect();
            let answers = ticket.wire.read(body.load(), &sent).unwrap_or_default();
            for (call, answer) in ticket.calls.iter().zip(answers).filter(|(_, answer)| answer.status != 0) {
                self.set_status(&ticket, call, answer.status);
                if answer.worth == Worth::Data && call.is_worth_keeping(answer.status) {
                    let response =
                        Response { status: answer.status, headers: answer.headers, body: answer.body };
                    let kept = (self.recorder.keep)(response);
                    self.keep(&ticket, call, answer.dialect.unwrap_or_default(), kept);
                }
            }
        }
    }

    fn keep(&mut self, ticket: &Ticket, call: &Noted, dialect: Dialect, body: Rc<dyn Kept>) {
        let Some(seen) = self.inventory.find(&ticket.route, &ticket.origin, &call.key) else { return };
        // What was asked for before a sign-in or a sign-out is the last person's.
        let (status, is_current) = (body.status(), ticket.era == self.recorder.era);
        if (400..600).contains(&status) && (is_current || status == 401) && body.size() <= MAX_SPLIT {
            seen.error = Some(Recording::new(Print::default(), dialect, body, !call.write));
        } else if let Some(print) = call.print.filter(|_| is_current && http::is_ok(status)) {
            seen.data = Some(Recording::new(print, dialect, body, true));
        }
        self.inventory.trim();
    }

    /// What the tab's storage should hold beside `others` bytes of ours.
    pub fn store(&mut self, others: usize) -> String {
        self.digest();
        let repeats = json::write(&self.guard.repeats);
        let calls = self.inventory.store(MAX_STORED.saturating_sub(others + repeats.len() + 100));
        Object::new().raw("version", &digits(VERSION)).raw("repeats", &repeats).raw("calls", &calls).end()
    }

    /// Takes up what was stored, by this page or by an earlier one of its tab.
    pub fn restore(&mut self, stored: &str, same_page: bool) {
        let Ok(doc) = Doc::parse(stored.as_bytes()) else { return };
        let stored =
            Some(doc.root()).filter(|stored| stored.get("version").and_then(Node::as_u64) == Some(VERSION));
        if let Some(calls) = stored.and_then(|stored| stored.get("calls")) {
            self.inventory = Inventory::restore(calls, same_page);
        }
        let repeats = stored.and_then(|stored| stored.get("repeats")).into_iter().flat_map(Node::children);
        self.guard.repeats = repeats.filter_map(Node::as_u64).collect();
    }
}
