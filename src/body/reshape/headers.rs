//! Envelopes in headers. They are lent to the body's rules as a JSON object, so `X-Total-Count` is
//! read and rewritten just as `totalCount` is. `Link` and `Content-Range` have a syntax of their own.

use std::borrow::Cow;

use super::job::Job;
use super::list::{List, Standing};
use super::name::Name;
use super::turn::{self, Standpoint, Turn};
use super::vocabulary::*;
use super::{DEFAULT_COUNT, Options, Reshaped, envelope};
use crate::http::Headers;
use crate::json::{Doc, Edits, Kind, Object, quote};
use crate::state::BodyState;
use crate::words::{number, pieces};

pub struct PageHeaders<'h> {
    given: Option<&'h Headers>,
    json: Cow<'static, str>,
}

impl<'h> PageHeaders<'h> {
    pub fn new(given: Option<&'h Headers>) -> Self {
        let mut members = Object::new();
        for (name, value) in given.iter().flat_map(|headers| headers.iter()) {
            let mut lend = |name: &str, json: &str| members = std::mem::take(&mut members).raw(name, json);
            // A leading colon marks what is only read: no header can be called so.
            if name == "link" {
                let has = |set| links(value).any(|link| leads(link, set));
                if has(NEXT | PREVIOUS) {
                    lend(":next", if has(NEXT) { "true" } else { "false" });
                    lend(":previous", if has(PREVIOUS) { "true" } else { "false" });
                }
            } else if let Some(range) = Range::read(name, value) {
                lend(":offset", &range.start.to_string());
                lend(":total", &quote(range.total));
            } else if is_page_header(name) {
                let object = value.starts_with('{') && Doc::parse(value.as_bytes()).is_ok();
                lend(name, &if object { value.into() } else { quote(value) });
            }
        }
        Self { given, json: if members.is_empty() { "{}".into() } else { members.end().into() } }
    }

    pub fn json(&self) -> &[u8] {
        self.json.as_bytes()
    }

    /// The given headers, once `edits` has rewritten the object for `turn`.
    pub fn rewrite(&self, edits: &Edits, turn: Option<Turn>) -> Headers {
        let mut headers = self.given.cloned().unwrap_or_default();
        let (Some(given), Some(turn)) = (self.given, turn) else { return headers };
        let written = edits.write();
        let Ok(doc) = Doc::parse(&written) else { return headers };
        for (name, value) in given.iter() {
            let rewritten = if name == "link" {
                let gone = match turn {
                    Turn::Only(_) => NEXT | LAST | PREVIOUS,
                    Turn::Past(_) => NEXT | LAST,
                    Turn::Padded(_) => continue,
                };
                let kept: Vec<_> = links(value).filter(|link| !leads(link, gone)).collect();
                Some(kept.join(",").trim_ascii().to_owned()).filter(|links| !links.is_empty())
            } else if let Some(range) = Range::read(name, value) {
                Some(range.write(turn))
            } else if is_page_header(name) {
                doc.root().get(name).map(|member| match member.kind() {
                    Kind::Null => String::new(),
                    _ => member.as_str().unwrap_or_else(|| member.json()).into_owned(),
                })
            } else {
                continue;
            };
            match rewritten {
                Some(value) => headers.set(name, &value),
                None => headers.remove(name),
            }
        }
        headers
    }
}

fn is_page_header(name: &str) -> bool {
    let words = Name::new(name.as_bytes());
    name.ends_with("pagination")
        || words.has(TOTAL | NEXT | PREVIOUS)
        || words.is(PAGES | SIZE | PAGE | OFFSET | LAST | ONWARD)
}

/// The entries of a `Link` header. A comma inside `<>` or quotes does not end one.
fn links(header: &str) -> impl Iterator<Item = &str> {
    let mut until = None;
    header.split(move |c| {
        until = match (until, c) {
            (None, '<') => Some('>'),
            (None, '"') => Some('"'),
            (Some(end), c) if c == end => None,
            _ => until,
        };
        c == ',' && until.is_none()
    })
}

/// Whether one of a link's relations is in these vocabularies.
fn leads(link: &str, set: Set) -> bool {
    let parameters = link.split_once('>').map_or("", |(_, parameters)| parameters);
    parameters.split(';').any(|parameter| {
        let mut words = pieces(parameter.as_bytes()).map(Name::new);
        words.next().is_some_and(|name| name.is(RELATION)) && words.any(|word| word.is(set))
    })
}

/// A `Content-Range` that counts items: `posts 0-9/137`, `0-9/*`, `*/0`.
struct Range<'h> {
    /// With the space or `=` after it.
    unit: &'h str,
    start: u64,
    total: &'h str,
}

impl<'h> Range<'h> {
    fn read(name: &str, value: &'h str) -> Option<Self> {
        let (before, total) =
            value.rsplit_once('/').filter(|_| name == "content-range" && !value.starts_with("bytes"))?;
        let span = before.bytes().rev().take_while(|byte| !b" =".contains(byte)).count();
        let (unit, span) = before.split_at_checked(before.len() - span)?;
        Some(Self { unit, start: pieces(span.as_bytes()).next().and_then(number).unwrap_or_default(), total })
    }

    fn write(&self, turn: Turn) -> String {
        let (start, total) = match (turn, number(self.total.as_bytes())) {
            (Turn::Padded(shown), total) => {
                (self.start, total.map(|total| total.max(self.start.saturating_add(shown))))
            }
            (Turn::Only(total) | Turn::Past(total), known) => (0, known.and(Some(total))),
        };
        let span = match turn.shown() {
            0 => "*".into(),
            shown => [start.to_string(), start.saturating_add(shown - 1).to_string()].join("-"),
        };
        format!("{}{span}/{}", self.unit, total.map_or("*".into(), |total| total.to_string()))
    }
}

/// The headers of a HEAD answer, as they would be on the GET.
pub fn head(headers: &Headers, state: BodyState, options: &Options) -> Reshaped {
    let page = PageHeaders::new(Some(headers));
    let Ok(doc) = Doc::parse(page.json()) else { return Reshaped::default() };
    let root = doc.root();
    let options = Options { list: None, ..*options };
    let mut job = Job::new(&options, &doc, root, root, Default::default(), None);
    let mut lists =
        [List { len: 0, alone: true, ..List::new(root, root, job.request.subject, Standing::Data) }];
    envelope::attach(&job, root, &mut lists);
    let [list] = &lists;
    let at = Standpoint::new(&job, list);
    let wanted = options.count.unwrap_or(DEFAULT_COUNT).into();
    match (state, at.total) {
        (_, None) => job.notes.remark(None, "no count found"),
        (BodyState::Empty, _) => turn::apply(&mut job, list, &at, Turn::Only(0), None),
        (BodyState::One, _) => turn::apply(&mut job, list, &at, Turn::Only(1), None),
        (BodyState::Many, Some(total)) if options.exact || total <= wanted => {
            turn::apply(&mut job, list, &at, Turn::Only(wanted), None)
        }
        (_, Some(total)) => job
            .notes
            .remark(None, &format!("the count stays at {}", crate::words::counted(total as usize, "item"))),
    }
    let note = job.take_note();
    let rewritten = page.rewrite(&job.header_edits, job.header_turn);
    Reshaped { changed: rewritten != *headers, headers: rewritten, note, ..Reshaped::default() }
}
