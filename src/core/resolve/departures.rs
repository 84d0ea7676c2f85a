//! A count of the requests that the session let through, against which the browser's own list is checked.

use super::Session;
use crate::codec::Purpose;
use crate::http::{Request, Url};
use crate::recipe::{key, path};
use crate::table::{Table, hash};

/// The banner names this many requests that went around the mock.
const MOST_NAMED: usize = 3;

#[derive(Default)]
pub struct Departures {
    /// How many requests to each place the browser has yet to list, while they are counted.
    unlisted: Option<Table>,
    named: Vec<String>,
}

/// A wrapper beneath the mock may change a request's origin, its query or the start of its path.
fn place(url: &str) -> u64 {
    hash(Url::new(url).segments().next_back().unwrap_or_default().as_bytes())
}

impl Departures {
    pub fn count(&mut self, url: &str) {
        if let Some(unlisted) = &mut self.unlisted {
            *unlisted.entry(place(url)).or_default() += 1;
        }
    }
}

impl Session {
    pub fn count_departures(&mut self, counts: bool) {
        self.departures.unlisted = counts.then(Table::default);
    }

    /// Whether a request that the browser lists is one that the session let through.
    pub fn was_let_through(&mut self, url: &str) -> bool {
        let Some(unlisted) = &mut self.departures.unlisted else { return true };
        let Some(count) = unlisted.remove(&place(url)) else { return false };
        unlisted.extend((count > 1).then_some((place(url), count - 1)));
        true
    }

    /// Says that a request went around the mock, if it may be for the page's data.
    pub fn went_around(&mut self, request: &Request, page: &str) {
        let url = Url::new(&request.url);
        let (split, _) = self.options.split(request, &[], &self.options.policy());
        let is_data = split.calls.iter().any(|call| matches!(call.purpose, Purpose::Data | Purpose::Session));
        let names_path = |named: &str| {
            key::rest(named).is_some_and(|(_, pattern)| path::closeness(pattern, url.path).is_some())
        };
        // Other people's scripts make requests of their own, to servers that the app never calls.
        let is_the_apps = url.origin == Url::new(page).origin
            || self
                .inventory
                .newest_first()
                .iter()
                .any(|seen| !seen.call.background && seen.call.origin == url.origin)
            || self.recipe().is_some_and(|recipe| recipe.calls.iter().any(|entry| names_path(&entry.key)));
        let pattern = path::pattern(url.path, &self.options.paths);
        let named = &mut self.departures.named;
        if is_data && is_the_apps && named.len() < MOST_NAMED && !named.contains(&pattern) {
            named.push(pattern.clone());
            self.problem(&format!(
                "A request to {pattern} went around the mock, so it was neither mocked nor held. Load Maple Mock \
                 before any script that saves fetch or makes a request."
            ));
        }
    }
}
