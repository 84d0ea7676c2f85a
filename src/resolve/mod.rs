//! One request in, one decision out. A `Session` holds all that a page knows; the edges carry out
//! what it decides, and hold no rule of their own.

mod apply;
mod depart;
mod flight;
mod guard;
mod layers;
mod listing;
mod made_up;
mod matching;
mod options;
mod record;
mod reply;
mod report;
mod served;
#[cfg(feature = "backend")]
mod serving;
mod shapes;
mod tab;

use std::rc::Rc;

use crate::codec::{Call, Codec, Framing, Purpose, Split, rest};
use crate::http::{Request, Url};
use crate::inventory::Inventory;
use crate::recipe::{Recipe, key, path};
use crate::status::{SeenCall, ShortLink, Snapshot};
pub use flight::{Changes, Flight, Step};
pub use options::{CallHints, Options, Writes};
pub use record::{Keep, MAX_SPLIT, Ticket};
pub use reply::Reading;
pub use served::OTHER_MOCK;
#[cfg(feature = "backend")]
pub use serving::MAX_WAIT_MS;
pub use tab::{Arrival, Opening, address, open};

/// Problems past this many push out the oldest.
const MAX_PROBLEMS: usize = 5;

/// All that one page knows.
pub struct Session {
    pub options: Options,
    recipe: Option<Recipe>,
    short_link: Option<ShortLink>,
    shapes: shapes::Shapes,
    report: report::Report,
    inventory: Inventory,
    recorder: record::Recorder,
    guard: guard::Guard,
    made_up: made_up::Ledger,
    layers: layers::Ledger,
    served: Vec<served::Served>,
    problems: Vec<String>,
    /// Problems that the console has not been told yet.
    untold: Vec<String>,
    flights: u32,
}

/// Where a request is made, and what its transport can do.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    /// The page's address.
    pub page: &'a str,
    /// False for a synchronous request or a beacon.
    pub can_wait: bool,
    /// Whether its answer can be handed over piece by piece.
    pub can_stream: bool,
}

/// What to do with a request.
pub enum Decision {
    /// Send it untouched, and tell the session how it went.
    Pass(Ticket),
    /// Take it over, and follow `Session::advance`.
    Mock(Box<Flight>),
}

impl Session {
    /// `keep` puts a recorded answer wherever the edge holds bodies.
    pub fn new(recipe: Option<Recipe>, keep: Keep) -> Self {
        let mut report = report::Report::default();
        report.follow(None, recipe.as_ref());
        Self {
            options: Options::default(),
            report,
            recipe,
            short_link: None,
            shapes: shapes::Shapes::default(),
            inventory: Inventory::default(),
            recorder: record::Recorder::new(keep),
            guard: guard::Guard::default(),
            made_up: made_up::Ledger::default(),
            layers: layers::Ledger::default(),
            served: Vec::new(),
            problems: Vec::new(),
            untold: Vec::new(),
            flights: 0,
        }
    }

    /// Holds every request until `take_recipe` or `lose_short_link`.
    pub fn await_short_link(&mut self) {
        self.short_link = Some(ShortLink::Loading);
    }

    /// Puts a recipe in force from now on, or none. The parked flights must then be advanced.
    pub fn take_recipe(&mut self, recipe: Option<Recipe>) {
        self.report.follow(self.recipe.as_ref(), recipe.as_ref());
        self.forget_answers();
        self.layers.notes.clear();
        (self.recipe, self.short_link) = (recipe, None);
    }

    /// Gives up on a short link. The parked flights must then be advanced.
    pub fn lose_short_link(&mut self) {
        self.short_link = Some(ShortLink::Failed);
    }

    /// The tab's recipe, whichever route it is for.
    pub fn recipe(&self) -> Option<&Recipe> {
        self.recipe.as_ref()
    }

    /// The recipe in force at an address.
    pub fn current(&self, page: &str) -> Option<&Recipe> {
        self.recipe().filter(|recipe| recipe.applies_at(page))
    }

    /// Whether every request is sure to pass, so that an edge may send it before asking.
    pub fn is_idle(&self) -> bool {
        self.recipe.is_none() && self.short_link.is_none() && !self.guard.armed
    }

    /// Lists a request's calls and decides its fate.
    pub fn begin(&mut self, request: Request, situation: Situation) -> Decision {
        let flight = self.plan(request, situation);
        if flight.is_plain(self) {
            self.sending(&flight.ticket);
            self.count_writes(&flight);
            return Decision::Pass(flight.ticket);
        }
        Decision::Mock(Box::new(flight))
    }

    /// Lists a request that goes to the server as it is.
    pub fn pass(&mut self, request: &Request, page: &str) -> Ticket {
        let (.., ticket) = self.list(request, page, true);
        self.sending(&ticket);
        ticket
    }

    /// A request's calls, whether they were listed, and its ticket.
    fn list(&mut self, request: &Request, page: &str, is_due: bool) -> (Vec<Call>, bool, Ticket) {
        let source = self.options.flag_sources.iter().find(|source| source.claims(request)).cloned();
        let (Split { mut calls, wire }, claimed) = self.split(request, page, source.is_none());
        let claimed = claimed && is_due;
        let route = path::route(page, &self.options.paths);
        let url = Url::new(&request.url);
        let origin = [url.origin.split('/').next().unwrap_or_default(), "//", url.host()].concat();
        for call in &mut calls {
            if wire.framing() == Framing::Bare && !self.options.paths.is_empty() {
                let key = rest::key_of(request, &self.options.paths);
                if call.operation == key::label(&call.key) {
                    key::label(&key).clone_into(&mut call.operation);
                }
                call.key = key;
            }
            call.write &= source.is_none() && !self.options.is_read(call, url.path);
            if claimed {
                let background = matches!(call.purpose, Purpose::Background | Purpose::Subscription);
                let (key, origin) = (call.key.clone(), origin.clone());
                self.inventory.attempt(
                    &route,
                    SeenCall {
                        key,
                        origin,
                        write: call.write,
                        background,
                        exempt: call.purpose != Purpose::Data,
                        server: false,
                        hits: 0,
                        status: None,
                    },
                );
            }
        }
        let mut ticket = self.ticket(route, origin, request, &calls, wire);
        ticket.source = source;
        (calls, claimed, ticket)
    }

    fn plan(&mut self, request: Request, situation: Situation) -> Flight {
        // A request that waits for a short link's recipe, or for the identity rules, is planned again, and listed then.
        let waits = situation.can_wait && self.is_waiting();
        let (calls, claimed, ticket) = self.list(&request, situation.page, !waits);
        let rows = calls
            .iter()
            .map(|call| claimed.then(|| self.take_row(call, &request, &ticket.origin, situation.page))?);
        let rows = rows.collect();
        self.flights += 1;
        let mut flight = Flight::new(self, request, calls, rows, ticket, situation);
        if !waits {
            self.plan_layers(&mut flight, situation.page, claimed);
        }
        Flight { waits_at: waits.then(|| situation.page.to_owned()), ..flight }
    }

    fn is_waiting(&self) -> bool {
        self.short_link == Some(ShortLink::Loading) || self.layers.awaits_rules
    }

    /// A request that none of the host's codecs claims is not mocked, but its writes are still held.
    fn split(&self, request: &Request, page: &str, is_data: bool) -> (Split, bool) {
        let named = self.current(page).map(|recipe| recipe.calls.as_slice()).unwrap_or_default();
        let claim =
            |codec: &Rc<dyn Codec>| codec.split(request, named).filter(|split| !split.calls.is_empty());
        match self.options.codecs.iter().filter(|_| is_data).find_map(claim) {
            Some(split) => (split, true),
            None => (rest::split(request), false),
        }
    }

    /// Everything that the box and the banner show.
    pub fn snapshot(&mut self, page: &str) -> Snapshot {
        self.digest();
        let route = path::route(page, &self.options.paths);
        Snapshot {
            url: page.to_owned(),
            calls: self.with_server_calls(self.inventory.on_route(&route).cloned().collect()),
            route,
            recipe: self.recipe().map(Recipe::to_json),
            applies: self.current(page).is_some(),
            report: self.report(),
            held: self.report.held(),
            questions: self.guard.questions(),
            problems: self.problems.clone(),
            guarding: self.guard.armed,
            shortcut: self.options.shortcut.clone(),
            endpoint: self.options.endpoint().to_owned(),
            endpoint_known: self.options.route.is_some(),
            short_link: self.short_link,
            plan: self.options.plan,
            layers: self.layers(page),
        }
    }

    /// Whether there is a banner, a problem or a question to show.
    pub fn has_news(&self) -> bool {
        !self.is_idle() || !self.problems.is_empty()
    }

    /// Tells the reviewer and the console that something went wrong.
    pub fn problem(&mut self, message: &str) {
        if self.problems.iter().any(|held| held == message) {
            return;
        }
        if self.problems.len() == MAX_PROBLEMS {
            self.problems.remove(0);
        }
        self.problems.push(message.to_owned());
        self.untold.push(message.to_owned());
    }

    /// The problems that are new since the last call.
    pub fn take_untold(&mut self) -> Vec<String> {
        std::mem::take(&mut self.untold)
    }

    pub fn dismiss(&mut self) {
        self.problems.clear();
    }
}
