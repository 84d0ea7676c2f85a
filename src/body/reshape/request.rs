//! What the request says about the answer: which page it asks for, and whether it names its items.

use super::form::{find_token, is_iso_date, is_moment};
use super::list::List;
use super::name::{Name, WIDTH, scalar_in};
use super::vocabulary::*;
use crate::http::{Url, decode_form};
use crate::json::Node;
use crate::words::{number, pieces};

/// Positions past this are timestamps.
pub const FURTHEST: u64 = 10_000_000;

#[derive(Default)]
pub struct Request {
    /// The last segment of the path, which names a list that has no name in the body.
    pub subject: Name,
    pub page: Option<u64>,
    pub limit: Option<u64>,
    /// Whether an offset or a cursor puts it past the start.
    onward: bool,
    /// The values of parameters that name items.
    lookups: Vec<u8>,
}

impl Request {
    pub fn new(url: &str) -> Self {
        let url = Url::new(url);
        let subject = url.segments().next_back().map(|segment| Name::new(segment.as_bytes()));
        let mut request = Self { subject: subject.unwrap_or_default(), ..Self::default() };
        for (name, value) in url.pairs() {
            request.read(decode_form(name).as_bytes(), decode_form(value).as_bytes());
        }
        request
    }

    fn read(&mut self, key: &[u8], value: &[u8]) {
        let whole = Name::new(key);
        // `page[offset]` and `input.cursor.id` mean what one of their parts means.
        let parts = || key.split(|byte| b".[]".contains(byte)).filter(|part| !part.is_empty()).map(Name::new);
        let last = parts().next_back().unwrap_or(whole);
        let is = |set| whole.is(set) || last.is(set);
        let position = number(value).filter(|position| *position < FURTHEST);
        if matches!(value, b"" | b"null" | b"undefined" | b"*") {
            return;
        }
        if is(SIZE | SIZE_OR_COUNT) || is(FIRST) {
            self.limit = position;
        } else if is(PAGE) && (key != b"number") && position.is_some() {
            self.page = position;
        } else if whole.is(PAGE) && whole.is(ENVELOPE) {
            // A `page` that is not a number is a cursor.
            self.onward |= value.len() > 8;
        } else if is(OFFSET) {
            // An `offset` that is not a number is a cursor; a `from` or a `start` is a filter.
            let from_one = u64::from(key == b"startIndex");
            self.onward |= position.map_or(is(ABSENT), |position| position > from_one);
        } else if whole.is(PLACE) || parts().any(|part| part.is(PLACE)) {
            // Cursors that are page numbers start at 0 or 1, `after` a time is a filter, and `next`
            // may be an address to return to.
            let time = is_iso_date(value) || position.is_none() && number(value).is_some_and(is_moment);
            let filter = time && !whole.has(ID) || key == b"next" && value.starts_with(b"/");
            self.onward |= !filter && !matches!(value, b"0" | b"1" | b"-1");
        } else if key == b"range" {
            self.onward |=
                pieces(value).next().and_then(number).is_some_and(|start| start > 0 && start < FURTHEST);
        } else if self.is_identifying(&last) || find_token(value, b"id", 0).is_some() {
            // In `id=gt.7`, the 7 is a bound.
            if !matches!(value, [b'g' | b'l', b't', ..] | [b'n', b'e', b'q', b'.', ..]) {
                self.lookups.extend_from_slice(value);
                self.lookups.push(b' ');
            }
        }
    }

    /// Whether a field of this name picks out one item: `id`, `slug`, `email`, an order's `orderId`.
    fn is_identifying(&self, name: &Name) -> bool {
        name.ends(OWN | KEY) && (name.words == 1 || name.shares_stem(&self.subject))
            || name.is(HANDLE) && name.is(DISPLAY)
    }

    /// Whether it asks for a page after the first.
    pub fn is_later(&self, first_page: u64) -> bool {
        self.onward || self.page.is_some_and(|page| page > first_page)
    }

    /// Whether it asks for these very items, by id.
    pub fn looks_up(&self, list: &List) -> bool {
        let named = |member: Node| {
            self.is_identifying(&Name::of(member)) && find_token(&self.lookups, member.text(), 0).is_some()
        };
        !self.lookups.is_empty()
            && scalar_in(list.holder, OWN).is_none()
            && list.items.iter().take(100).all(|item| item.children().take(WIDTH).any(named))
    }
}
