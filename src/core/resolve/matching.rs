//! Which call of the recipe, if any, a call of the page's is.

use std::cell::LazyCell;

use super::Session;
use crate::codec::{Call, Purpose};
use crate::http::{Request, Url};
use crate::recipe::Entry;
use crate::recipe::key::{self, ANY_READS, ANY_WRITES};
use crate::safety::Evidence;

/// The key that names a call if no other does. No name takes a write out of `any:writes`.
pub(super) fn any_key(call: &Call) -> Option<&'static str> {
    match call.evidence {
        None | Some(Evidence::Repeat) => Some(ANY_WRITES),
        Some(evidence) => (evidence.is_read() && call.purpose == Purpose::Data).then_some(ANY_READS),
    }
}

impl Session {
    /// The row of the most specific entry that names a call, unless `skip` or `times` lets it through.
    pub(super) fn take_row(
        &mut self,
        call: &Call,
        request: &Request,
        origin: &str,
        page: &str,
    ) -> Option<(usize, Entry)> {
        let (position, entry) = self.naming(call, request, origin, page)?;
        let (row, entry) = (self.report.row_of(position)?, entry.clone());
        let (skip, times) = (entry.skip.unwrap_or(0), entry.times.unwrap_or(u32::MAX));
        self.report.count_match(row, skip, times).then_some((row, entry))
    }

    /// The most specific entry that names a call, with its position.
    pub(super) fn naming(
        &self,
        call: &Call,
        request: &Request,
        origin: &str,
        page: &str,
    ) -> Option<(usize, &Entry)> {
        if call.purpose == Purpose::Subscription && !call.is_write() {
            return None;
        }
        let path = Url::new(&request.url).path;
        let as_rest = ["rest:", &request.method, " /"].concat();
        let params = LazyCell::new(|| call.all_params(request));
        let any = any_key(call);
        let naming = self.current(page)?.calls.iter().enumerate().filter_map(|(row, entry)| {
            // A REST key also names whatever another protocol sends by that method and path.
            let own = key::closeness(&entry.key, &call.key, path).map(|closeness| (true, closeness));
            let closeness = own.or_else(|| Some((false, key::closeness(&entry.key, &as_rest, path)?)));
            let fits = (closeness.is_some() || Some(entry.key.as_str()) == any)
                && entry.origin.as_ref().is_none_or(|only| only == origin)
                && entry.query.iter().all(|wanted| {
                    params.iter().any(|param| param.is_named(&wanted.name) && param.value == wanted.value)
                });
            fits.then_some(((closeness, entry.query.len(), entry.origin.is_some()), row, entry))
        });
        // Of equally specific entries, the first.
        naming.rev().max_by_key(|(specificity, ..)| *specificity).map(|(_, row, entry)| (row, entry))
    }
}
