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
    /// A link with this address was clicked.
    Clicked(String),
    /// The pointer is on a link with this address.
    Pointed(String),
}

impl Heading {
    pub fn link(&self) -> Option<&str> {
        match self {
            Self::Clicked(url) | Self::Pointed(url) => Some(url),
            _ => None,
        }
    }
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
            Heading::Clicked(url) | Heading::Pointed(url) => {
                Some(path::route(url, &self.options.paths)).filter(|ahead| ahead != route)
            }
        }
    }

    /// The address of the page that listed calls are fetched for, if that is not the one shown.
    pub(super) fn page_ahead(&self, calls: &[Call], ticket: &Ticket) -> Option<String> {
        let (url, route) = self.heading.link().zip(self.route_ahead(&ticket.route))?;
        // A call that both pages make is the present one's until the link is clicked.
        let is_clicked = matches!(self.heading, Heading::Clicked(_));
        let is_ahead = |call: &Call| {
            self.inventory.is_meant_for(&route, &ticket.origin, &call.key)
                || (is_clicked && self.inventory.is_listed(&route, &ticket.origin, &call.key))
        };
        calls.iter().all(|call| !call.is_write() && is_ahead(call)).then(|| url.to_owned())
    }
}
