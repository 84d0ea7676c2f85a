//! What has been done to this document's data, which is all that the banner and a comment may claim.

use super::Session;
use crate::recipe::{Entry, Recipe};
use crate::status::SeenCall;

impl Session {
    /// The calls whose states have acted, and the role and the flags that the page has been given.
    pub(super) fn mocked(&self, page: &str, route: &str) -> Option<Recipe> {
        let mut mocked = Recipe { shown_as: self.told_as(page), ..Recipe::default() };
        // An entry for another page has acted here if this page's data was fetched before the address changed.
        for seen in self.inventory.on_route(route) {
            let entry = seen.row.and_then(|row| self.report.acting(row));
            if let Some(entry) = entry.filter(|entry| !self.is_in_scope(entry, page)) {
                mocked.add(Entry { key: seen.call.key.clone(), ..entry.without_route() });
            }
        }
        for entry in self.report.all_acting() {
            let route = entry.route.clone().or_else(|| self.recipe()?.route.clone());
            mocked.add(Entry { route, ..entry.clone() });
        }
        for entry in self.server_acting(page) {
            // The cookie has no routes, so the page's own entry says more.
            let mut own = self.recipe().into_iter().flat_map(|recipe| &recipe.calls);
            mocked.add(
                own.find(|own| own.applies_at(page) && own.without_route() == *entry)
                    .unwrap_or(entry)
                    .clone(),
            );
        }
        mocked.flags = self
            .current(page)
            .and_then(|recipe| recipe.flags.clone())
            .or_else(|| self.layers.told_flags.clone())
            .or_else(|| self.server_flag_values(page));
        (mocked != Recipe::default()).then_some(mocked)
    }

    fn is_in_scope(&self, entry: &Entry, page: &str) -> bool {
        entry.applies_at(page) && self.recipe().is_none_or(|recipe| recipe.applies_at(page))
    }

    /// The browser's calls on a route, each with the state that its latest answer was put in.
    pub(super) fn calls_on(&self, route: &str) -> Vec<SeenCall> {
        let state = |row: Option<usize>| Some(self.report.acting(row?)?.state);
        self.inventory
            .on_route(route)
            .map(|seen| SeenCall { mocked: state(seen.row), ..seen.call.clone() })
            .collect()
    }
}
