//! Which call of the recipe, if any, a call of the page's is.

use std::cell::LazyCell;

use super::Session;
use crate::codec::{Access, Call, Purpose, Split, rest};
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
    /// The row of the most specific entry that names a call and is not spent, unless its `skip` lets the call through.
    pub(super) fn take_row(
        &mut self,
        call: &Call,
        request: &Request,
        origin: &str,
        page: &str,
    ) -> Option<(usize, Entry)> {
        let naming = self.naming(call, request, origin, page);
        let row = naming
            .into_iter()
            .find(|row| !self.report.is_spent(*row))
            .filter(|row| self.report.count_match(*row, call.is_write()));
        self.inventory.note_row(origin, &call.key, row);
        Some((row?, self.report.entry(row?)?.clone()))
    }

    /// A request of carried calls as one REST call, if its REST key is the identity call's, or if the entry that
    /// applies to that key fails it or has a `list`. Paths then start at the top of the whole answer. An entry
    /// for a call inside comes first.
    pub(super) fn as_one_call(
        &self,
        calls: &[Call],
        request: &Request,
        origin: &str,
        page: &str,
    ) -> Option<Split> {
        let carrier = calls.iter().find_map(|call| call.carrier.as_ref())?;
        let path = Url::new(&request.url).path;
        let is_identity =
            self.options.identity.as_ref().is_some_and(|rules| rules.is_identity(carrier, path));
        let entries = self.current(page).map(|recipe| recipe.calls.as_slice()).unwrap_or_default();
        let means_whole = |entry: &Entry| {
            (entry.state.status().is_some() || entry.list.is_some())
                && key::closeness(&entry.key, carrier, path).is_some()
        };
        let is_named = |call: &Call| {
            call.carrier.is_some()
                && entries
                    .iter()
                    .any(|entry| key::closeness(&entry.key, &call.key, call.path(request)).is_some())
        };
        if !(is_identity || entries.iter().any(means_whole)) || calls.iter().any(is_named) {
            return None;
        }
        let mut split = rest::split(request);
        let whole = split.calls.first_mut()?;
        if calls.iter().any(|call| call.access == Access::Mutation) {
            whole.access = Access::Mutation;
        }
        let row =
            self.naming(whole, request, origin, page).into_iter().find(|row| !self.report.is_spent(*row));
        (is_identity || means_whole(self.report.entry(row?)?))
            .then(|| self.options.judge(split, request, &self.policy(request)))
    }

    /// The rows of the entries that name a call, from the most specific.
    pub(super) fn naming(&self, call: &Call, request: &Request, origin: &str, page: &str) -> Vec<usize> {
        let Some(recipe) = self.current(page) else { return Vec::new() };
        if call.purpose == Purpose::Subscription && !call.is_write() {
            return Vec::new();
        }
        let path = Url::new(&request.url).path;
        let as_rest = format!("rest:{} /", request.method);
        let params = LazyCell::new(|| call.all_params(request));
        let any = any_key(call);
        let naming = recipe.calls.iter().enumerate().filter_map(|(position, entry)| {
            // A REST key also names whatever another protocol sends by that method and path.
            let own =
                key::closeness(&entry.key, &call.key, call.path(request)).map(|closeness| (true, closeness));
            let closeness = own.or_else(|| Some((false, key::closeness(&entry.key, &as_rest, path)?)));
            let fits = (closeness.is_some() || Some(entry.key.as_str()) == any)
                && entry.applies_at(page)
                && entry.origin.as_ref().is_none_or(|only| only == origin)
                && entry.query.iter().all(|wanted| {
                    params.iter().any(|param| param.is_named(&wanted.name) && param.value == wanted.value)
                });
            let specificity = (closeness, entry.query.len(), entry.origin.is_some(), entry.route.is_some());
            Some((specificity, self.report.row_of(position).filter(|_| fits)?))
        });
        // Equally specific entries stay in the recipe's order.
        let mut ranked = Vec::new();
        for (specificity, row) in naming {
            ranked.insert(ranked.partition_point(|(held, _)| *held >= specificity), (specificity, row));
        }
        ranked.into_iter().map(|(_, row)| row).collect()
    }
}
