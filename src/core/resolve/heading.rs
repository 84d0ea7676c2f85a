//! Which page a call belongs to, when a router fetches before it changes the address.

use super::{Session, Ticket};
use crate::codec::Call;
use crate::recipe::path;

/// Where the reviewer seems about to go.
#[derive(Clone, Default, PartialEq)]
pub enum Heading {
    #[default]
    Nowhere,
    /// Something was clicked, which may lead to another page.
    Unknown,
    /// A link with this address was clicked or pointed at.
    Link(String),
}

impl Session {
    /// Keeps the calls that followed an earlier click where they are.
    pub fn forget_guesses(&mut self) {
        self.inventory.forget_guesses();
    }

    /// Notes that a router has put another address up.
    pub fn arrive(&mut self, page: &str) {
        self.digest();
        self.inventory.arrive(&path::route(page, &self.options.paths));
    }

    /// The route that a new read on `route` may be meant for; blank if it is not known.
    pub(super) fn route_ahead(&self, route: &str) -> Option<String> {
        match &self.heading {
            Heading::Nowhere => None,
            Heading::Unknown => Some(String::new()),
            Heading::Link(url) => Some(path::route(url, &self.options.paths)).filter(|ahead| ahead != route),
        }
    }

    /// The address of the page that listed calls are fetched for, if that is not the one shown.
    pub(super) fn page_ahead(&self, calls: &[Call], ticket: &Ticket) -> Option<String> {
        let (Heading::Link(url), Some(route)) = (&self.heading, self.route_ahead(&ticket.route)) else {
            return None;
        };
        let is_ahead =
            |call: &Call| !call.is_write() && self.inventory.is_meant_for(&route, &ticket.origin, &call.key);
        calls.iter().all(is_ahead).then(|| url.clone())
    }
}
