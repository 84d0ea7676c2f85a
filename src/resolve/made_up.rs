//! The ids that states made up. A read of one is a read of the item that it copies; a write of one
//! is refused, since it names nothing or, worse, something else.

use crate::http::{self, Request, Url};
use crate::json::{Node, array, quote};
use crate::reshape::MadeUp;

/// This many of the newest are stored, for a link that opens one in a new document.
const MOST_STORED: usize = 300;
const BUCKETS: usize = 8192;

#[derive(Default)]
pub struct Ledger {
    ids: Vec<MadeUp>,
    /// Ids by the hash of the one run of letters and digits that tells each from its source, so that
    /// text is searched in one pass however many there are. Holds an index, and where the run starts.
    by_run: Vec<Vec<(usize, usize)>>,
    /// How many of `ids` are in `by_run`. The rest are added when there is something to search.
    indexed: usize,
}

impl Ledger {
    pub fn add(&mut self, ids: Vec<MadeUp>) {
        self.ids.extend(ids);
    }

    fn index(&mut self) {
        self.by_run.resize_with(BUCKETS, Vec::new);
        for made_up in self.ids.split_off(self.indexed) {
            let telling =
                runs(&made_up.id).filter(|(_, run)| !runs(&made_up.source).any(|(_, real)| real == *run));
            let Some((start, run)) = telling.max_by_key(|(_, run)| run.len()) else { continue };
            let Some(alike) = self.by_run.get_mut(bucket(run)) else { continue };
            // A page that polls is given the same ids again and again.
            if !alike.iter().any(|(index, _)| self.ids.get(*index).is_some_and(|held| held.id == made_up.id))
            {
                alike.push((self.ids.len(), start));
                self.ids.push(made_up);
            }
        }
        self.indexed = self.ids.len();
    }

    /// Text with each made-up id replaced by its source, which `found` is told of by its index.
    fn swap(&self, text: &str, found: &mut dyn FnMut(usize)) -> String {
        let (mut out, mut from) = (String::new(), 0);
        for (at, run) in runs(text) {
            for &(index, start) in self.by_run.get(bucket(run)).into_iter().flatten() {
                let Some((MadeUp { id, source }, at)) = self.ids.get(index).zip(at.checked_sub(start)) else {
                    continue;
                };
                if let Some(before) = text.get(from..at).filter(|_| stands_at(text, at, id)) {
                    out = out + before + source;
                    from = at + id.len();
                    found(index);
                }
            }
        }
        out + text.get(from..).unwrap_or_default()
    }

    /// The made-up ids in a request's address or body.
    pub fn find(&mut self, request: &Request) -> Vec<MadeUp> {
        let mut found = Vec::new();
        if self.ids.is_empty() {
            return found;
        }
        self.index();
        let url = Url { origin: "", fragment: None, ..Url::new(&request.url) }.write();
        let mut unseen = vec![true; self.ids.len()];
        for text in [url.as_bytes(), request.body.as_deref().unwrap_or_default()] {
            self.swap(&http::decode(&String::from_utf8_lossy(text)), &mut |index| {
                if unseen.get_mut(index).is_some_and(std::mem::take) {
                    found.extend(self.ids.get(index).cloned());
                }
            });
        }
        found
    }

    /// A read of made-up ids as the read of their sources.
    pub fn to_sources(&self, mut request: Request) -> Request {
        let url = Url::new(&request.url);
        let mut address = url.origin.to_owned();
        let asked = Url { origin: "", ..url }.write();
        for piece in asked.split_inclusive(['/', '?', '&', '=', ',', '+']) {
            let text = piece.trim_end_matches(['/', '?', '&', '=', ',', '+']);
            let mut changed = false;
            let swapped = http::encode(&self.swap(&http::decode(text), &mut |_| changed = true));
            address =
                address + if changed { &swapped } else { text } + piece.get(text.len()..).unwrap_or_default();
        }
        request.url = address;
        // Any other body is a form's fields as the edge listed them, which cannot be sent back.
        if let Some(body) = request.body.as_mut().filter(|body| matches!(body.first(), Some(b'{' | b'['))) {
            *body = self.swap(&String::from_utf8_lossy(body), &mut drop).into_bytes();
        }
        request
    }

    pub fn store(&self) -> String {
        let short = self.ids.iter().rev().filter(|made_up| made_up.id.len() + made_up.source.len() < 200);
        let pairs =
            short.take(MOST_STORED).map(|made_up| array(&[quote(&made_up.id), quote(&made_up.source)]));
        array(&pairs.collect::<Vec<_>>())
    }

    pub fn restore(&mut self, stored: Node) {
        let read = |pair: Node| {
            Some(MadeUp { id: pair.item(0)?.as_str()?.into(), source: pair.item(1)?.as_str()?.into() })
        };
        let mut ids: Vec<_> = stored.children().filter_map(read).collect();
        ids.reverse();
        self.add(ids);
    }
}

fn bucket(run: &str) -> usize {
    super::record::hash(&mut [run.as_bytes()].into_iter()) as usize % BUCKETS
}

fn runs(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.split(|mark: char| !mark.is_ascii_alphanumeric()).filter(|run| !run.is_empty());
    runs.map(move |run| (run.as_ptr().addr() - text.as_ptr().addr(), run))
}

/// Whether an id stands whole at a place, and not as part of a longer word or number.
fn stands_at(text: &str, at: usize, id: &str) -> bool {
    let Some((before, after)) = text.split_at_checked(at) else { return false };
    let in_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    after.strip_prefix(id).is_some_and(|rest| !in_word(rest.as_bytes().first()))
        && !in_word(before.as_bytes().last())
}
