//! The inventory as the tab's storage keeps it, so that it outlives the reload that applies a mock.

use std::rc::Rc;

use super::{Inventory, Print, Recording, Seen};
use crate::codec::sniff::cut_guard;
use crate::http::{Headers, Response};
use crate::json::{self, Node, Object, array};
use crate::mask::json as mask;
use crate::reshape::Dialect;
use crate::status::SeenCall;
use crate::words::{digits, listed, mentions, number, split};

/// The most that Maple keeps in the tab's storage, the recipe included.
pub const MAX_STORED: usize = 1_000_000;
/// A larger body is kept in memory only.
const MAX_BODY: usize = 64 * 1024;
/// Words of the headers that count a page. No other is stored: `Link` repeats the request's query.
const PAGE_HEADERS: &str = "total totalpages count page pages range";

impl Inventory {
    /// The calls as a JSON list of at most `budget` bytes: the newest first to be listed, then the
    /// newest first to keep its bodies.
    pub fn store(&mut self, budget: usize) -> String {
        let mut room = budget.saturating_sub(2);
        let mut fits = |size: usize| room.checked_sub(size).map(|left| room = left).is_some();
        let bodies_size = |seen: &Seen| {
            let stored = seen.data.iter().chain(&seen.error).filter_map(Recording::stored);
            stored.map(|stored| stored.len() + ",\"error\":".len()).sum()
        };
        let mut listed = self.newest_first();
        listed.truncate(listed.iter().take_while(|seen| fits(row(seen).end().len() + 1)).count());
        let oldest_listed = listed.last().map_or(u64::MAX, |seen| seen.used);
        let oldest_kept = listed
            .iter()
            .take_while(|seen| fits(bodies_size(seen)))
            .last()
            .map_or(u64::MAX, |seen| seen.used);
        let mut rows = Vec::new();
        for seen in self.seen.iter_mut().filter(|seen| seen.used >= oldest_listed) {
            let mut row = row(seen);
            for (name, recording) in [("data", &mut seen.data), ("error", &mut seen.error)] {
                match recording {
                    Some(recording) if seen.used >= oldest_kept => row = row.raw_if(name, recording.stored()),
                    // Its masked copy would sit in wasm memory for nothing.
                    Some(recording) if recording.stored.get().is_some_and(Option::is_some) => {
                        drop(recording.stored.take())
                    }
                    _ => {}
                }
            }
            rows.push(row.end());
        }
        array(&rows)
    }

    /// Reads what `store` wrote, skipping whatever row it cannot. Hits count for one page only.
    pub fn restore(calls: Node, same_page: bool) -> Self {
        let seen: Vec<_> = calls.children().filter_map(|row| read_row(row, same_page)).collect();
        Self { clock: seen.iter().map(|seen| seen.used).max().unwrap_or(0), seen }
    }
}

fn row(seen: &Seen) -> Object {
    Object::new()
        .raw("call", &json::write(&seen.call))
        .text("route", &seen.route)
        .raw("used", &digits(seen.used))
}

fn read_row(row: Node, same_page: bool) -> Option<Seen> {
    let mut call = crate::json::read::<SeenCall>(row.get("call")?)?;
    call.hits *= u32::from(same_page);
    let [data, error] = ["data", "error"].map(|name| row.get(name).and_then(read_recording));
    let used = u32::try_from(row.get("used")?.as_u64()?).ok()?.into();
    Some(Seen { route: row.string("route")?.into(), call, used, row: None, meant_for: None, data, error })
}

fn status(object: Node) -> Option<u16> {
    object.get("status")?.as_u64()?.try_into().ok()
}

impl Recording {
    fn stored(&self) -> Option<&str> {
        self.stored.get_or_init(|| self.write()).as_deref()
    }

    fn write(&self) -> Option<String> {
        let response = (self.kept.size() <= MAX_BODY)
            .then(|| self.kept.load())
            .filter(|read| read.body.len() <= MAX_BODY)?;
        let counts = |name, value: &str| {
            split(name).iter().any(|word| listed(PAGE_HEADERS, word)) && !mentions(value, "?")
        };
        let headers =
            response.headers.iter().filter(|(name, value)| *name == "content-type" || counts(name, value));
        let (guard, body) = cut_guard(&response.body);
        let stored = Object::new()
            .text("who", &digits(self.print.who))
            .text("what", &digits(self.print.what))
            .text("dialect", self.dialect.name())
            .raw("status", &digits(response.status))
            .raw("headers", &headers.fold(Object::new(), |all, (name, value)| all.text(name, value)).end())
            .text("body", &[&String::from_utf8_lossy(guard), mask(body, self.dialect)?.as_str()].concat());
        Some(stored.end())
    }
}

fn read_recording(stored: Node) -> Option<Recording> {
    let print = Print { who: number(stored.get("who")?.text())?, what: number(stored.get("what")?.text())? };
    let dialect = Dialect::from_name(&stored.string("dialect")?)?;
    let mut headers = Headers::default();
    for header in stored.get("headers")?.children() {
        headers.set(&header.key(), &header.as_str()?);
    }
    let status = status(stored).filter(|status| (200..600).contains(status))?;
    let response = Response { status, headers, body: stored.string("body")?.as_bytes().to_vec() };
    Some(Recording {
        print,
        dialect,
        kept: Rc::new(response),
        stored: Some(stored.json().into_owned()).into(),
    })
}
