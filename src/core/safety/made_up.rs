//! The ids that states made up. A read of one is a read of the item that it copies. A write of one is
//! refused, since it names nothing or, worse, something else.

use std::collections::{BinaryHeap, HashMap};

use super::spellings;
use crate::codec::Call;
use crate::http::{self, Request, Url};
use crate::json::{Node, Object, array, quote};
use crate::mask;
use crate::reshape::MadeUp;
use crate::table::{ByText, Table, hash, mix};
use crate::words::{digits, listed, number, split};

/// The most memory for all of them. Past it, those that were last given out longest ago are forgotten.
const MAX_BYTES: usize = 5_000_000;
/// What an entry takes in the lists and the index, besides its text.
const OVERHEAD: usize = 110;
/// An id is found by this many of its bytes.
const WINDOW: usize = 4;
/// In binary data, where nothing marks an id's ends, a shorter one could be there by chance.
const UNMISTAKABLE: usize = 7;
/// Last words of the arguments in which a short value names a record.
const NAMING: &str = "id ids key keys pk number code slug name json";

struct Known {
    made_up: MadeUp,
    /// Where its window starts.
    window: usize,
    /// The answer that last had it, by the clock.
    used: u32,
}

#[derive(Default)]
pub struct MadeUpIds {
    known: Vec<Known>,
    /// Places in `known` by their windows, so that text is searched in one pass however many there are.
    by_window: HashMap<u64, Vec<usize>, std::hash::BuildHasherDefault<crate::table::Hashed>>,
    /// Which lengths of window are in use.
    widths: [bool; WINDOW],
    /// The hashes of values that a made-up row shares with a real one, each with when it was last given out.
    shared: Table,
    /// The hashes of the real ids that were copied.
    sources: Table,
    /// The hashes of those of them that are secrets.
    secrets: Table,
    bytes: usize,
    clock: u32,
    /// Counts additions, so that an edge knows when to store them again.
    pub changes: u32,
}

impl MadeUpIds {
    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && self.shared.is_empty()
    }

    /// Takes one answer's made-up ids, and the values that its made-up rows share with real ones.
    pub fn add(&mut self, ids: Vec<MadeUp>, shared: &[String]) {
        self.clock += 1;
        let before = self.bytes;
        ids.into_iter().for_each(|made_up| self.insert(made_up, self.clock));
        shared.iter().for_each(|value| self.insert_shared(hash(value.as_bytes()), self.clock));
        self.changes += u32::from(self.bytes > before);
        self.trim();
    }

    /// Notes which of an answer's ids copy a secret. Those are never stored or shared; another page knows them
    /// only by their hashes.
    pub fn note_secrets(&mut self, ids: &[MadeUp], secrets: &[String]) {
        let secrets: Table = secrets.iter().map(|secret| (hash(secret.as_bytes()), 0)).collect();
        for MadeUp { id, source } in
            ids.iter().filter(|made_up| secrets.contains_key(&hash(made_up.source.as_bytes())))
        {
            self.secrets.insert(hash(source.as_bytes()), 0);
            self.insert_shared(hash(id.as_bytes()), self.clock + 1);
        }
    }

    fn is_secret(&self, source: &str) -> bool {
        self.secrets.contains_key(&hash(source.as_bytes())) || mask::text(source) != source
    }

    fn insert(&mut self, made_up: MadeUp, used: u32) {
        let (id, source) = (made_up.id.as_bytes(), made_up.source.as_bytes());
        // The window ends where the id last differs from its source, which is where copies differ most.
        let same_end =
            id.iter().rev().zip(source.iter().rev()).take_while(|(ours, real)| ours == real).count();
        let width = id.len().min(WINDOW);
        let window = (id.len() - same_end).saturating_sub(width);
        let Some((mark, in_use)) =
            id.get(window..window + width).zip(self.widths.get_mut(width.wrapping_sub(1)))
        else {
            return;
        };
        *in_use = true;
        let alike = self.by_window.entry(key(mark)).or_default();
        let same =
            alike.iter().find(|at| self.known.get(**at).is_some_and(|held| held.made_up.id == made_up.id));
        if let Some(held) = same.and_then(|at| self.known.get_mut(*at)) {
            held.used = held.used.max(used);
            return;
        }
        alike.push(self.known.len());
        self.sources.insert(hash(source), 0);
        self.bytes += id.len() + source.len() + OVERHEAD;
        self.known.push(Known { made_up, window, used });
    }

    fn insert_shared(&mut self, value: u64, used: u32) {
        let held = self.shared.entry(value).or_insert_with(|| {
            self.bytes += OVERHEAD / 2;
            0
        });
        *held = (*held).max(used.into());
    }

    /// When each id was last used, and its place.
    fn known_uses(&self) -> impl Iterator<Item = (u32, u64)> {
        self.known.iter().map(|known| known.used).zip(0..)
    }

    /// When each shared value was last used, and its hash.
    fn shared_uses(&self) -> impl Iterator<Item = (u32, u64)> {
        self.shared.iter().map(|(value, used)| (*used as u32, *value))
    }

    /// Forgets the oldest half, but none that the latest answer has.
    fn trim(&mut self) {
        if self.bytes <= MAX_BYTES {
            return;
        }
        let times = newest_first(&mut self.known_uses().chain(self.shared_uses()));
        let oldest =
            times.get(times.len().saturating_sub(1) / 2).map_or(0, |(middle, _)| middle + 1).min(self.clock);
        let old = std::mem::replace(
            self,
            Self {
                clock: self.clock,
                changes: self.changes,
                secrets: self.secrets.clone(),
                ..Self::default()
            },
        );
        for known in old.known.into_iter().filter(|known| known.used >= oldest) {
            self.insert(known.made_up, known.used);
        }
        for (value, used) in old.shared.into_iter().filter(|(_, used)| *used >= u64::from(oldest)) {
            self.insert_shared(value, used as u32);
        }
    }

    /// Tells `found` where each id stands whole in some bytes.
    fn search<'a>(&'a self, text: &[u8], found: &mut dyn FnMut(usize, &'a MadeUp)) {
        let is_binary = std::cell::LazyCell::new(|| spellings::is_binary(text));
        let in_word =
            |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(u8::is_ascii_alphanumeric);
        for (width, _) in (1..).zip(self.widths).filter(|(_, in_use)| *in_use) {
            for (at, mark) in text.windows(width).enumerate() {
                let alike = self.by_window.get(&key(mark)).into_iter().flatten();
                for Known { made_up, window, .. } in alike.filter_map(|place| self.known.get(*place)) {
                    let Some(start) = at.checked_sub(*window) else { continue };
                    let end = start + made_up.id.len();
                    if text.get(start..end) != Some(made_up.id.as_bytes()) {
                        continue;
                    }
                    let is_whole = || !in_word(start.checked_sub(1)) && !in_word(Some(end));
                    let is_meant = if *is_binary { made_up.id.len() >= UNMISTAKABLE } else { is_whole() };
                    if is_meant {
                        found(start, made_up);
                    }
                }
            }
        }
    }

    /// The made-up ids in a read's address or body, where `to_sources` can replace them.
    pub fn in_read(&self, request: &Request) -> Vec<MadeUp> {
        let mut found = ByText::<Option<&MadeUp>>::default();
        if !self.known.is_empty() {
            let body = String::from_utf8_lossy(request.body.as_deref().unwrap_or_default());
            let address = asked(request);
            for text in [http::decode(&address), http::decode_form(&address), http::decode(&body)] {
                self.search(text.as_bytes(), &mut |_, made_up| {
                    found.update(&made_up.id, |held| *held = Some(made_up))
                });
            }
        }
        found.iter().filter_map(|(_, made_up)| made_up.cloned()).collect()
    }

    /// The made-up ids in a page's address, less those that copy a secret.
    pub fn in_address(&self, address: &str) -> Vec<MadeUp> {
        let url = Url { origin: "", ..Url::new(address) }.write().replace('#', "/");
        let mut found = self.in_read(&Request { url, ..Request::default() });
        found.retain(|made_up| !self.is_secret(&made_up.source));
        found
    }

    /// A made-up id in a write's address, headers or body, in any encoding. `body` is the whole of it.
    pub fn in_write(&self, request: &Request, body: &[u8]) -> Option<&str> {
        let mut found = None;
        let mut look = |text: &[u8]| self.search(text, &mut |_, made_up| found = Some(made_up.id.as_str()));
        if !self.known.is_empty() {
            let own = request
                .headers
                .iter()
                .filter(|(name, _)| !listed("authorization cookie referer baggage", name));
            let head = own.fold(asked(request), |head, (_, value)| head + "\n" + value);
            spellings::each(head.as_bytes(), "", &mut look);
            spellings::each(body, request.headers.content_type(), &mut look);
        }
        found
    }

    /// A value by which a call may name a real record or a made-up one, with nothing to tell which.
    pub fn ambiguous(&self, call: &Call, request: &Request) -> Option<String> {
        if self.shared.is_empty() {
            return None;
        }
        let is_in = |table: &Table, value: &String| table.contains_key(&hash(value.as_bytes()));
        let path = http::decode(call.path(request).trim_end_matches('/'));
        // A file's path spans several segments.
        let tails = path
            .match_indices('/')
            .filter_map(|(at, _)| path.get(at..))
            .flat_map(|tail| [tail, tail.trim_start_matches('/')]);
        let in_path: Vec<String> = tails.chain(path.split('/')).map(String::from).collect();
        let names = |param: &crate::codec::Param| {
            (param.value.len() > 3 && number(param.value.as_bytes()).is_none())
                || split(param.name()).last().is_none_or(|last| listed(NAMING, last))
        };
        let arguments: Vec<String> =
            call.all_params(request).into_iter().filter(names).map(|param| param.value).collect();
        // Beside a real id, a shared argument is only that record's own data.
        let has_real_id = in_path.iter().chain(&arguments).any(|value| is_in(&self.sources, value));
        let mut doubted = in_path.iter().chain(arguments.iter().filter(|_| !has_real_id));
        doubted.find(|value| is_in(&self.shared, value)).cloned()
    }

    /// Text with each made-up id replaced by its source.
    fn swap(&self, text: &str) -> String {
        let (mut found, mut out, mut from) = (Vec::<(usize, &MadeUp)>::new(), String::new(), 0);
        // Of two that start together, the longer is meant. They are found nearly in order.
        self.search(text.as_bytes(), &mut |at, made_up| {
            let place =
                found.partition_point(|(start, other)| (*start, made_up.id.len()) < (at, other.id.len()));
            found.insert(place, (at, made_up));
        });
        for (at, MadeUp { id, source }) in found {
            if let Some(before) = text.get(from..at) {
                out.extend([before, source]);
                from = at + id.len();
            }
        }
        out + text.get(from..).unwrap_or_default()
    }

    /// A read of made-up ids as the read of their sources.
    pub fn to_sources(&self, mut request: Request) -> Request {
        let url = Url::new(&request.url);
        // An id with a slash in it may be spelled with that slash as it is, or encoded.
        let swap_piece = |piece: &str, decode: fn(&str) -> String| {
            let (decoded, raw) = (decode(piece), piece.contains('/'));
            let swapped = self.swap(&decoded);
            let encode = |part: &str| {
                if raw {
                    part.split('/').map(http::encode).collect::<Vec<_>>().join("/")
                } else {
                    http::encode(part)
                }
            };
            if swapped == decoded { piece.to_owned() } else { encode(&swapped) }
        };
        let each = |text: &str, marks: &[char], decode| -> String {
            let pieces = text
                .split_inclusive(marks)
                .map(|piece| piece.split_at_checked(piece.trim_end_matches(marks).len()).unwrap_or_default());
            pieces.map(|(piece, mark)| swap_piece(piece, decode) + mark).collect()
        };
        let path = each(&each(url.path, &['/', ',', '(', ')', ':'], http::decode), &[], http::decode);
        let query = url.query.map(|query| each(query, &['&', '=', ','], http::decode_form));
        request.url = Url { path: &path, query: query.as_deref(), ..url }.write();
        // Any other body is a form's fields as the edge listed them, which cannot be sent back.
        let is_batch = request.headers.content_type().starts_with("multipart/mixed");
        if let Some(body) =
            request.body.as_mut().filter(|body| is_batch || matches!(body.first(), Some(b'{' | b'[')))
        {
            *body = self.swap(&String::from_utf8_lossy(body)).into_bytes();
        }
        request
    }

    /// The newest of them as JSON, in about `budget` characters. A copy of a secret is left out.
    pub fn store(&self, budget: usize) -> String {
        let mut room = budget;
        let mut fits = |size: usize| room.checked_sub(size).map(|left| room = left).is_some();
        let shared: Vec<_> = newest_first(&mut self.shared_uses())
            .into_iter()
            .take(budget / 200)
            .map(|(_, value)| quote(&digits(value)))
            .take_while(|value| fits(value.len() + 1))
            .collect();

        let newest = newest_first(&mut self.known_uses());
        let newest = newest.iter().filter_map(|(_, place)| self.known.get(*place as usize));
        let mut by_source = ByText::<Vec<String>>::default();
        for Known { made_up: MadeUp { id, source }, .. } in newest {
            let id = quote(id);
            if !fits(id.len() + 1 + if by_source.get(source).is_some() { 0 } else { source.len() + 6 }) {
                break;
            }
            by_source.update(source, |ids| ids.push(id));
        }
        let storable = by_source.iter().filter(|(source, _)| !self.is_secret(source));
        let ids = storable.fold(Object::new(), |all, (source, ids)| all.raw(source, &array(ids)));
        Object::new().raw("ids", &ids.end()).raw("shared", &array(&shared)).end()
    }

    /// Takes up those that a server made up for this page.
    pub fn adopt(&mut self, stored: Node) {
        self.restore(stored);
        self.changes += 1;
    }

    /// Takes up what `store` wrote, as older than any that this page has been given.
    pub fn restore(&mut self, stored: Node) {
        let members = |name| stored.get(name).into_iter().flat_map(Node::children);
        for copies in members("ids") {
            for id in copies.children().filter_map(Node::as_str) {
                self.insert(MadeUp { id: id.into(), source: copies.key().into() }, 0);
            }
        }
        members("shared")
            .filter_map(|value| number(value.text()))
            .for_each(|value| self.insert_shared(value, 0));
        self.trim();
    }
}

fn key(window: &[u8]) -> u64 {
    mix(0, window.iter().fold(1, |key, byte| key << 8 | u64::from(*byte)))
}

/// A request's path and query.
fn asked(request: &Request) -> String {
    Url { origin: "", fragment: None, ..Url::new(&request.url) }.write()
}

fn newest_first(uses: &mut dyn Iterator<Item = (u32, u64)>) -> Vec<(u32, u64)> {
    // The standard sort would add kilobytes to the download.
    let heap: BinaryHeap<_> = uses.map(|(used, which)| (std::cmp::Reverse(used), which)).collect();
    heap.into_sorted_vec().into_iter().map(|(used, which)| (used.0, which)).collect()
}
