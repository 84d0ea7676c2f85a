//! The ids that states made up. A read of one is a read of the item that it copies; a write of one
//! is refused, since it names nothing or, worse, something else.

use crate::http::{self, Request, Url};
use crate::json::{Doc, Edits, Kind, Node, quote};
use crate::reshape::MadeUp;
use crate::words::{listed, places, split};

/// This many of the newest are stored, for a link that opens one in a new document.
const MOST_STORED: usize = 300;
const BUCKETS: usize = 8192;
/// Names of a field that may hold a record's own id.
const ID_NAMES: &str = "id uuid uid pk key slug number sku hash objectid idstr";

#[derive(Default)]
pub struct Ledger {
    ids: Vec<MadeUp>,
    /// Ids by the hash of the one run of letters and digits that tells each from its source, so that text is
    /// searched in one pass however many there are. Holds an index, and where the run starts in it.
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

    /// The made-up ids in a request's address or body, each beside its source.
    pub fn find(&mut self, request: &Request) -> Vec<(String, String)> {
        let mut found = Vec::new();
        if self.ids.is_empty() {
            return found;
        }
        self.index();
        let url = Url { origin: "", fragment: None, ..Url::new(&request.url) }.write();
        let body = String::from_utf8_lossy(request.body.as_deref().unwrap_or_default());
        let mut listed = vec![false; self.ids.len()];
        for text in [http::decode(&url), http::decode(&body)] {
            for (at, run) in runs(&text) {
                for (index, start) in self.by_run.get(bucket(run)).into_iter().flatten() {
                    let (Some(MadeUp { id, source }), Some(listed)) =
                        (self.ids.get(*index), listed.get_mut(*index))
                    else {
                        continue;
                    };
                    if !*listed && at.checked_sub(*start).is_some_and(|at| stands_at(&text, at, id)) {
                        *listed = true;
                        found.push((id.clone(), source.clone()));
                    }
                }
            }
        }
        found
    }

    pub fn store(&self) -> String {
        let short = self.ids.iter().rev().filter(|made_up| made_up.id.len() + made_up.source.len() < 200);
        MadeUp::write_all(&mut short.take(MOST_STORED))
    }

    pub fn restore(&mut self, stored: Node) {
        let mut ids = MadeUp::read_all(stored);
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
    let in_word = |mark: char| mark.is_ascii_alphanumeric();
    // What precedes it may be a percent-encoded mark, whose last character is a digit or a letter.
    let after_escape = before.as_bytes().iter().rev().nth(2) == Some(&b'%');
    after.strip_prefix(id).is_some_and(|rest| !rest.starts_with(in_word))
        && (after_escape || !before.ends_with(in_word))
}

/// A read of made-up ids as the read of their sources.
pub fn to_sources(request: &Request, ids: &[(String, String)]) -> Request {
    let url = Url::new(&request.url);
    let mut address = Url { origin: "", ..url }.write();
    let mut body = request.body.as_deref().map(|body| String::from_utf8_lossy(body).into_owned());
    for (id, source) in ids {
        address = replaced(&replaced(&address, &http::encode(id), &http::encode(source)), id, source);
        // Any other body is a form's fields as the edge listed them, which cannot be sent back.
        body = body.map(|body| if body.starts_with(['{', '[']) { replaced(&body, id, source) } else { body });
    }
    Request { url: [url.origin, &address].concat(), body: body.map(String::into_bytes), ..request.clone() }
}

fn replaced(text: &str, id: &str, source: &str) -> String {
    let (mut out, mut from) = (String::new(), 0);
    for at in places(text.as_bytes(), id).filter(|at| stands_at(text, *at, id)) {
        out.extend([text.get(from..at).unwrap_or_default(), source]);
        from = at + id.len();
    }
    out + text.get(from..).unwrap_or_default()
}

/// A source's answer under the made-up id that the page asked for, so that saving it is refused.
pub fn from_source(body: &[u8], id: &str, source: &str) -> Option<Vec<u8>> {
    let doc = Doc::parse(body).ok()?;
    let mut edits = Edits::new(&doc);
    let mut level = vec![doc.root()];
    while edits.is_empty() && !level.is_empty() {
        for member in level.iter().filter(|member| member.scalar().is_some_and(|value| value == source)) {
            let words = split(&member.key());
            if listed(ID_NAMES, &words.concat()) || words.last().is_some_and(|last| last == "id") {
                let is_number = member.kind() == Kind::Number && id.bytes().all(|byte| byte.is_ascii_digit());
                edits.replace(*member, if is_number { id.to_owned() } else { quote(id) });
            }
        }
        level = level.iter().flat_map(|node| node.children()).collect();
    }
    (!edits.is_empty()).then(|| edits.write())
}
