//! Where a recipe, and each of its calls, is in force.

use super::{Entry, Recipe, path};

fn is_on(route: Option<&String>, url: &str) -> bool {
    route.is_none_or(|route| path::route_matches(route, url))
}

impl Entry {
    /// Whether its own route, if it has one, lets it apply at this address.
    pub fn applies_at(&self, url: &str) -> bool {
        is_on(self.route.as_ref(), url)
    }

    pub fn without_route(&self) -> Self {
        Self { route: None, ..self.clone() }
    }
}

impl Recipe {
    /// Whether its own route, if it has one, lets it apply at this address.
    pub fn applies_at(&self, url: &str) -> bool {
        is_on(self.route.as_ref(), url)
    }

    /// Whether any of it depends on the page.
    pub fn has_routes(&self) -> bool {
        self.route.is_some() || self.calls.iter().any(|entry| entry.route.is_some())
    }

    /// The part that is in force at an address. Its calls have no route.
    pub fn at(&self, url: &str) -> Option<Self> {
        self.applies_at(url).then(|| self.keeping(&|entry| entry.applies_at(url)))
    }

    /// All of it, for where there is no page.
    pub fn without_routes(&self) -> Self {
        Self { route: None, ..self.keeping(&|_| true) }
    }

    /// The same calls, each with the recipe's route unless it has its own. The role and the flags lose that route.
    pub fn with_route_on_calls(&self) -> Self {
        let mut recipe = Self { route: None, ..self.clone() };
        recipe.calls.iter_mut().for_each(|entry| entry.route = entry.route.take().or(self.route.clone()));
        recipe
    }

    /// Adds a call, unless one names the very same requests.
    pub fn add(&mut self, entry: Entry) {
        if !self.calls.iter().any(|held| held.same_target(&entry)) {
            self.calls.push(entry);
        }
    }

    /// Some of its calls, without their routes. Of two that then name the same requests, one that had a route stays.
    fn keeping(&self, is_kept: &dyn Fn(&Entry) -> bool) -> Self {
        let mut recipe = Self { calls: Vec::new(), ..self.clone() };
        let is_outdone = |entry: &Entry| {
            let narrower = |other: &Entry| other.route.is_some() && other.without_route().same_target(entry);
            self.calls.iter().any(|other| other.key == entry.key && narrower(other) && is_kept(other))
        };
        for entry in self.calls.iter().filter(|entry| is_kept(entry) && !is_outdone(entry)) {
            recipe.add(entry.without_route());
        }
        recipe
    }
}
