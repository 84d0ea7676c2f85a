//! The fate of every request that leaves a swept page: refused unless the safety policy
//! passes it, and otherwise sent once and replayed from then on.
//!
//! The page's own guard holds writes only once it has been given mocked data, and knows nothing of
//! workers and frames. This one stands in the browser's network.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use siphasher::sip128::SipHasher13;

use super::Refusal;
use maple_core::codec::{Call, Purpose};
use maple_core::http::{self, Request, Url};
use maple_core::resolve::Options;
use maple_core::safety::{self, Evidence, Guess};
use maple_core::words::{listed, split};

/// How often a read is sent again while its answer is one that a second try may change.
const RETRIES: u32 = 2;
/// Words of the headers that differ between two requests for the same thing.
const PASSING_HEADERS: &str = "authorization cookie referer sec csrf xsrf csrftoken token nonce signature \
timestamp date time trace traceparent tracestate traceid baggage span spanid b3 newrelic datadog request requestid \
correlation idempotency session invocation";
/// Kinds of request that stay open, or that the browser must make for itself.
const LIVE: &str = "document eventsource websocket media";
/// Kinds of request whose answer no script reads.
const ONE_WAY: &str = "document ping cspreport";

/// What the browser does with a request.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepFate"))]
#[serde(tag = "fate", rename_all = "lowercase")]
pub enum Fate {
    Send,
    /// Answers it as the first request with this key was answered.
    Replay {
        key: String,
    },
    Refuse {
        refusal: Refusal,
    },
}

/// The order in which requests that are alike were first made, by their prints.
type Turns = HashMap<u128, usize>;

/// What a sweep remembers of its requests.
#[derive(Default)]
pub struct Traffic {
    /// The key of each request that has been seen, by its print.
    keys: HashMap<u128, u128>,
    tries: HashMap<u128, u32>,
    /// For each tab, the requests of its visit that are the same but for a time or a random number.
    alike: HashMap<u32, (String, HashMap<u128, Turns>)>,
    /// The paths that did not answer in time: long polls and streams.
    open: HashSet<String>,
}

impl Traffic {
    /// Begins a tab's visit to a page.
    pub fn begin(&mut self, tab: u32, page: &str) {
        self.alike.insert(tab, (page.to_owned(), HashMap::new()));
    }

    /// `kind` is the browser's type of resource, such as `fetch` or `image`.
    pub fn fate(&mut self, options: &Options, tab: u32, request: &Request, kind: &str) -> Fate {
        let policy = options.policy();
        let calls = options.split(request, &[], &policy).0.calls;
        // Telemetry does no harm, but nobody wants a sweep's in their figures.
        let passes = |call: &&Call| {
            call.evidence.is_some_and(|why| why != Evidence::Telemetry) && !safety::signs_out(call, request)
        };
        let refused: Vec<_> = calls.iter().filter(|call| !passes(call)).collect();
        let may_read = |call: &&Call| {
            !listed(ONE_WAY, kind)
                && !policy.is_mutation(call, request)
                && safety::guess(call, request) != Guess::Writes
        };
        if !refused.is_empty() {
            let refusal = Refusal {
                operation: refused.iter().map(|call| call.operation.as_str()).collect::<Vec<_>>().join(", "),
                session: refused
                    .iter()
                    .any(|call| call.purpose == Purpose::SignIn || safety::signs_out(call, request)),
                background: refused.iter().all(|call| call.purpose == Purpose::Background),
                doubted: refused
                    .iter()
                    .copied()
                    .filter(|call| call.evidence.is_none())
                    .filter(may_read)
                    .flat_map(Call::declarable)
                    .cloned()
                    .collect(),
            };
            return Fate::Refuse { refusal };
        }
        let streams = request.headers.get("accept") == Some("text/event-stream")
            || calls.iter().any(|call| call.purpose == Purpose::Subscription);
        if streams || listed(LIVE, kind) || self.open.contains(&place(&request.url)) {
            return Fate::Send;
        }
        let key = self.key(tab, request);
        Fate::Replay { key: format!("{key:x}.{}", self.tries.get(&key).unwrap_or(&0)) }
    }

    /// Takes note of the server's status for a key. A page that renews its token or tries again
    /// must not be given the same refusal for ever.
    pub fn answered(&mut self, key: &str, status: u16) {
        let key = key.split_once('.').and_then(|(key, _)| u128::from_str_radix(key, 16).ok());
        if let (Some(key), 401 | 408 | 429 | 500..) = (key, status) {
            let tries = self.tries.entry(key).or_default();
            *tries = (*tries + 1).min(RETRIES);
        }
    }

    /// Takes note that an address keeps its requests waiting.
    pub fn stays_open(&mut self, url: &str) {
        self.open.insert(place(url));
    }

    /// A request that holds the time is never made twice. It stands for the one that was made in
    /// the same turn, among those like it, by an earlier visit to the page.
    fn key(&mut self, tab: u32, request: &Request) -> u128 {
        let url = Url::new(&request.url);
        let is_lasting = |name: &str| !split(name).iter().any(|word| listed(PASSING_HEADERS, word));
        let mut headers: Vec<_> = request.headers.iter().filter(|(name, _)| is_lasting(name)).collect();
        headers.sort_unstable();
        let head = format!("{} {} {headers:?}", request.method, place(&request.url));
        // Some clients put their headers in the query, to spare a preflight.
        let lasting = url
            .query
            .unwrap_or_default()
            .split('&')
            .filter(|pair| !pair.starts_with("x-") || is_lasting(pair.split('=').next().unwrap_or(pair)));
        let (query, body) =
            (&lasting.collect::<Vec<_>>().join("&"), request.body.as_deref().unwrap_or_default());
        let exact = print(&[head.as_bytes(), query.as_bytes(), body]);
        let input = format!("{}\n{}", http::decode(query), String::from_utf8_lossy(body));
        let Some((timeless, (page, alike))) = without_times(&input).zip(self.alike.get_mut(&tab)) else {
            return exact;
        };
        let like = print(&[page.as_bytes(), head.as_bytes(), timeless.as_bytes()]);
        let turns = alike.entry(like).or_default();
        let next = turns.len();
        let turn = *turns.entry(exact).or_insert(next);
        *self.keys.entry(exact ^ like).or_insert(like.wrapping_add(turn as u128))
    }
}

fn place(url: &str) -> String {
    Url { query: None, fragment: None, ..Url::new(url) }.write()
}

fn print(parts: &[&[u8]]) -> u128 {
    let prints: Vec<_> = parts.iter().flat_map(|part| SipHasher13::new().hash(part).as_bytes()).collect();
    SipHasher13::new().hash(&prints).as_u128()
}

/// Text less its times of day, Unix times and `Math.random()`s, if it has any.
fn without_times(text: &str) -> Option<String> {
    let in_number = |mark: char| mark.is_ascii_digit() || matches!(mark, '.' | ':');
    let passes = |number: &str| {
        let is_unix =
            matches!(number.len(), 10 | 13) && number.starts_with(['1', '2']) && !number.contains(['.', ':']);
        is_unix || number.matches(':').count() == 2 || (number.starts_with("0.") && number.len() > 12)
    };
    let mut kept = String::new();
    for piece in text.split_inclusive(|mark| !in_number(mark)) {
        let number = piece.trim_end_matches(|mark| !in_number(mark));
        kept +=
            piece.strip_prefix(number).filter(|_| passes(number.trim_start_matches(':'))).unwrap_or(piece);
    }
    (kept.len() < text.len()).then_some(kept)
}
