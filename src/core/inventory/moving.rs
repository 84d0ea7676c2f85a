//! Some routers fetch a page's data before they change the address. Such a call is listed under the page that
//! is left, with a note of where it seems meant for, and moves once the address bears that out.

use super::Inventory;

impl Inventory {
    /// Whether a call was new to the route that it was made on, and seemed meant for this one.
    pub fn is_meant_for(&self, route: &str, origin: &str, key: &str) -> bool {
        self.seen.iter().any(|seen| seen.is(origin, key) && seen.meant_for.as_deref() == Some(route))
    }

    pub fn is_listed(&self, route: &str, origin: &str, key: &str) -> bool {
        self.on_route(route).any(|seen| seen.is(origin, key))
    }

    /// Keeps the calls that followed an earlier click where they are.
    pub fn forget_guesses(&mut self) {
        self.seen.iter_mut().for_each(|seen| drop(seen.meant_for.take_if(|route| route.is_empty())));
    }

    /// Moves the calls that were fetched ahead to the route that the page now shows.
    pub fn arrive(&mut self, route: &str) {
        let is_due = |meant: &String| meant.is_empty() || meant == route;
        let ahead = self
            .seen
            .extract_if(.., |seen| seen.route != route && seen.meant_for.as_ref().is_some_and(is_due));
        for mut moved in ahead.collect::<Vec<_>>() {
            self.seen.retain(|seen| seen.route != route || !seen.is(&moved.call.origin, &moved.call.key));
            self.make_room(route);
            (moved.route, moved.meant_for) = (route.to_owned(), None);
            self.seen.push(moved);
        }
    }
}
