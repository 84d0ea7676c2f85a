//! The inventory: every call that the page attempted, by route, and the last real answer of each read.

mod moving;
mod paging;
mod stored;

use std::cell::OnceCell;
use std::rc::Rc;

use crate::http::{Headers, Response};
use crate::reshape::Dialect;
use crate::status::SeenCall;
pub use paging::paging_arguments;
pub use stored::MAX_STORED;

const MAX_ROUTES: usize = 20;
const MAX_CALLS: usize = 50;
/// With the bodies that wait to be recorded, 32 MB of memory, at the two bytes that a JavaScript
/// string may take for a character.
pub const MAX_KEPT: usize = 13_000_000;

/// A response held by the edge, where it costs no wasm memory until a state needs it.
pub trait Kept {
    /// The body's length, in bytes or characters.
    fn size(&self) -> usize;
    fn status(&self) -> u16;
    fn headers(&self) -> Headers;
    fn body(&self) -> Vec<u8>;

    fn load(&self) -> Response {
        Response { status: self.status(), headers: self.headers(), body: self.body() }
    }
}

impl Kept for Response {
    fn size(&self) -> usize {
        self.body.len()
    }

    fn status(&self) -> u16 {
        self.status
    }

    fn headers(&self) -> Headers {
        self.headers.clone()
    }

    fn body(&self) -> Vec<u8> {
        self.body.clone()
    }
}

/// Hashes that tell one request from another without keeping what it said.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Print {
    /// Of its authorisation headers.
    pub who: u64,
    /// Of its URL and input.
    pub what: u64,
}

/// A real answer.
pub struct Recording {
    pub print: Print,
    pub dialect: Dialect,
    pub kept: Rc<dyn Kept>,
    /// The masked form that storage gets, worked out once; `None` inside for one kept in memory only.
    stored: OnceCell<Option<String>>,
}

impl Recording {
    pub fn new(print: Print, dialect: Dialect, kept: Rc<dyn Kept>, may_store: bool) -> Self {
        let stored = if may_store { OnceCell::new() } else { OnceCell::from(None) };
        Self { print, dialect, kept, stored }
    }
}

/// A call on a route.
pub struct Seen {
    pub route: String,
    pub call: SeenCall,
    /// When it was last made, by the inventory's own count.
    used: u64,
    /// The row of the report that its latest request was put under.
    pub row: Option<usize>,
    /// The route that it may have been fetched for, ahead of the address; blank if that route is not known.
    meant_for: Option<String>,
    pub data: Option<Recording>,
    pub error: Option<Recording>,
}

impl Seen {
    fn size(&self) -> usize {
        self.data.iter().chain(&self.error).map(|recording| recording.kept.size()).sum()
    }

    fn is(&self, origin: &str, key: &str) -> bool {
        self.call.key == key && self.call.origin == origin
    }
}

/// What was seen, in the order first seen.
#[derive(Default)]
pub struct Inventory {
    seen: Vec<Seen>,
    clock: u64,
}

impl Inventory {
    /// Lists a call, or counts it again. `meant_for` is the route that the page seems about to show.
    pub fn attempt(&mut self, route: &str, call: SeenCall, meant_for: Option<&str>) {
        self.clock += 1;
        let used = self.clock;
        let meant_for = meant_for.map(String::from);
        if let Some(seen) =
            self.seen.iter_mut().find(|seen| seen.is(&call.origin, &call.key) && seen.route == route)
        {
            (seen.used, seen.row, seen.meant_for) = (used, None, seen.meant_for.take().and(meant_for));
            let paging = paging::gather(std::mem::take(&mut seen.call.paging), call.paging);
            let (hits, status) = (seen.call.hits.saturating_add(1), seen.call.status);
            seen.call = SeenCall { hits, status, paging, ..call };
            return;
        }
        self.make_room(route);
        let call = SeenCall { hits: 1, ..call };
        self.seen.push(Seen {
            route: route.to_owned(),
            call,
            used,
            row: None,
            meant_for,
            data: None,
            error: None,
        });
    }

    fn make_room(&mut self, route: &str) {
        let on_route = self.on_route(route).count();
        if on_route >= MAX_CALLS {
            // Assets and telemetry must not push the page's data off the list.
            let listed = self.seen.iter().enumerate().filter(|(_, seen)| seen.route == route);
            if let Some((index, _)) = listed.min_by_key(|(_, seen)| (!seen.call.background, seen.used)) {
                self.seen.remove(index);
            }
        } else if on_route == 0 {
            let mut routes: Vec<String> = Vec::new();
            for seen in self.newest_first() {
                if routes.len() < MAX_ROUTES - 1 && !routes.contains(&seen.route) {
                    routes.push(seen.route.clone());
                }
            }
            self.seen.retain(|seen| routes.contains(&seen.route));
        }
    }

    pub fn newest_first(&self) -> Vec<&Seen> {
        let mut order: Vec<&Seen> = Vec::with_capacity(self.seen.len());
        for seen in &self.seen {
            order.insert(order.partition_point(|other| other.used > seen.used), seen);
        }
        order
    }

    /// A call that is still listed: on this route, or on the one that it has been moved to.
    pub fn find(&mut self, route: &str, origin: &str, key: &str) -> Option<&mut Seen> {
        self.seen
            .iter_mut()
            .filter(|seen| seen.is(origin, key))
            .max_by_key(|seen| (seen.route == route, seen.used))
    }

    /// Notes the row of the report that a call's latest request was put under.
    pub fn note_row(&mut self, origin: &str, key: &str, row: Option<usize>) {
        self.find("", origin, key).into_iter().for_each(|seen| seen.row = row);
    }

    /// Lets go of the bodies used longest ago, until the rest fit in memory.
    pub fn trim(&mut self) {
        while self.seen.iter().map(Seen::size).sum::<usize>() > MAX_KEPT {
            let Some(oldest) =
                self.seen.iter_mut().filter(|seen| seen.size() > 0).min_by_key(|seen| seen.used)
            else {
                return;
            };
            (oldest.data, oldest.error) = (None, None);
        }
    }

    /// Forgets the bodies of one origin or of all, and keeps the calls listed.
    pub fn forget(&mut self, origin: Option<&str>) {
        for seen in self.seen.iter_mut().filter(|seen| origin.is_none_or(|only| only == seen.call.origin)) {
            (seen.data, seen.error) = (None, None);
        }
    }

    pub fn on_route(&self, route: &str) -> impl Iterator<Item = &Seen> {
        self.seen.iter().filter(move |seen| seen.route == route)
    }

    /// A call's newest recording that `fits`, from any route.
    pub fn recording(&self, origin: &str, key: &str, fits: &dyn Fn(Print) -> bool) -> Option<&Recording> {
        let fitting =
            |seen: &&Seen| seen.is(origin, key) && seen.data.as_ref().is_some_and(|data| fits(data.print));
        self.seen.iter().filter(fitting).max_by_key(|seen| seen.used)?.data.as_ref()
    }

    /// A real error of this call, or else of another of its protocol at its origin.
    pub fn error(&self, origin: &str, key: &str) -> Option<&Recording> {
        let is_kin = |call: &SeenCall| {
            call.origin == origin && !call.background && call.key.split(':').next() == key.split(':').next()
        };
        let failed = self.seen.iter().filter(|seen| seen.error.is_some() && is_kin(&seen.call));
        failed.max_by_key(|seen| (seen.call.key == key, seen.used))?.error.as_ref()
    }
}
