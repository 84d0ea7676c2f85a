//! One request in, one decision out. A `Session` holds all that a page knows; the edges carry out
//! what it decides, and hold no rule of their own.

mod apply;
mod clearance;
mod depart;
mod departures;
mod driver;
mod flight;
mod guard;
mod heading;
mod layers;
mod listing;
mod matching;
pub mod memory;
mod mocked;
mod options;
mod peek;
mod record;
mod reply;
mod report;
mod served;
mod serving;
mod shapes;
mod sources;
mod tab;

use crate::codec::{Call, Purpose, Split};
use crate::http::{Request, Url};
use crate::inventory::Inventory;
use crate::recipe::{Recipe, path};
use crate::reshape::MadeUp;
use crate::safety::{Evidence, MadeUpIds};
use crate::status::{Exposure, SeenCall, ShortLink, Snapshot};
pub use driver::{Landing, Transport, drive};
pub use flight::{Changes, Flight, Step};
pub use heading::Heading;
pub use options::{CallHints, Options, Writes};
pub use peek::{Peek, Peeked};
pub use record::{Keep, MAX_SPLIT, Ticket};
pub use reply::Reading;
pub use serving::MAX_WAIT_MS;
pub use tab::{Arrival, Opening, address, open};

/// Problems past this many push out the oldest.
const MAX_PROBLEMS: usize = 5;

/// All that one page knows.
pub struct Session {
    pub options: Options,
    /// The edge keeps this current for each request.
    pub heading: Heading,
    /// Gives the page's `history.state` as JSON, where a framework may keep what it shows.
    pub history_state: fn() -> Option<String>,
    recipe: Option<Recipe>,
    short_link: Option<ShortLink>,
    shapes: shapes::Shapes,
    report: report::Report,
    inventory: Inventory,
    recorder: record::Recorder,
    guard: guard::Guard,
    made_up: MadeUpIds,
    /// Whether they all come from a mock that is off.
    made_up_is_over: bool,
    departures: departures::Departures,
    layers: layers::LayerState,
    served: Vec<served::Served>,
    may_have_other_mock: bool,
    problems: Vec<String>,
    /// Problems that the console has not been told yet.
    untold: Vec<String>,
    flights: u32,
    /// How many recipes have been put in force.
    recipes: u32,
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
        let mut session = Self {
            options: Options::default(),
            heading: Heading::Nowhere,
            history_state: || None,
            report: report::Report::default(),
            recipe: None,
            short_link: None,
            shapes: shapes::Shapes::default(),
            inventory: Inventory::default(),
            recorder: record::Recorder::new(keep),
            guard: guard::Guard::default(),
            made_up: MadeUpIds::default(),
            made_up_is_over: false,
            departures: departures::Departures::default(),
            layers: layers::LayerState::default(),
            served: Vec::new(),
            may_have_other_mock: false,
            problems: Vec::new(),
            untold: Vec::new(),
            flights: 0,
            recipes: 0,
        };
        if recipe.is_some() {
            session.take_recipe(recipe);
        }
        session
    }

    /// Holds every request until `take_recipe` or `lose_short_link`.
    pub fn await_short_link(&mut self) {
        self.short_link = Some(ShortLink::Loading);
    }

    /// Puts a recipe in force from now on, or none. The parked flights must then be advanced.
    pub fn take_recipe(&mut self, recipe: Option<Recipe>) {
        self.report.follow(self.recipe.as_ref(), recipe.as_ref());
        self.forget_answers();
        let copies = recipe.iter().flat_map(|recipe| recipe.copies.clone());
        self.add_made_up(copies.map(|(id, source)| MadeUp { id, source }).collect(), &[]);
        self.recipes += 1;
        self.layers.notes.clear();
        (self.recipe, self.short_link) = (recipe, None);
    }

    fn add_made_up(&mut self, ids: Vec<MadeUp>, shared: &[String]) {
        if !ids.is_empty() || !shared.is_empty() {
            self.made_up.add(ids, shared);
            self.made_up_is_over = false;
        }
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
        self.recipe.is_none()
            && self.short_link.is_none()
            && !self.is_guarding()
            && !self.knows_made_up(false)
    }

    /// Lists a request's calls and decides its fate.
    pub fn begin(&mut self, request: Request, situation: Situation) -> Decision {
        let flight = self.plan(request, situation);
        if self.is_plain(&flight) {
            self.sending(&flight.ticket);
            self.count_writes(&flight);
            self.departures.count(&flight.request.url);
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
        let named = self.current(page).map(|recipe| recipe.calls.as_slice()).unwrap_or_default();
        let (split, claimed) = match source {
            Some(_) => (crate::codec::rest::split(request), false),
            None => self.options.split(request, named, &self.policy(request)),
        };
        let claimed = claimed && is_due;
        let route = path::route(page, &self.options.paths);
        let url = Url::new(&request.url);
        let origin = format!("{}//{}", url.origin.split('/').next().unwrap_or_default(), url.host());
        let Split { mut calls, wire } =
            self.as_one_call(&split.calls, request, &origin, page).unwrap_or(split);
        let ahead = self.route_ahead(&route);
        for call in &mut calls {
            if source.is_some() {
                call.evidence = Some(Evidence::Flags);
            }
            if claimed {
                let background = matches!(call.purpose, Purpose::Background | Purpose::Subscription);
                let (key, origin) = (call.key.clone(), origin.clone());
                let arguments = if call.is_write() { Vec::new() } else { call.all_params(request) };
                self.inventory.attempt(
                    &route,
                    SeenCall {
                        key,
                        origin,
                        write: call.is_write(),
                        background,
                        exempt: matching::any_key(call).is_none(),
                        server: false,
                        hits: 0,
                        status: None,
                        paging: crate::inventory::paging_arguments(&arguments),
                        mocked: None,
                    },
                    ahead.as_deref().filter(|_| !call.is_write()),
                );
            }
        }
        if calls.iter().any(|call| call.evidence.is_none()) {
            self.guard.learn(request);
        }
        let mut ticket = self.ticket(route, origin, request, &calls, wire);
        ticket.source = source;
        (calls, claimed, ticket)
    }

    fn plan(&mut self, request: Request, situation: Situation) -> Flight {
        // A request that waits for a short link's recipe, or for the identity rules, is planned again, and listed then.
        let waits = situation.can_wait && self.is_waiting();
        let (calls, claimed, ticket) = self.list(&request, situation.page, !waits);
        let ahead = self.page_ahead(&calls, &ticket);
        let situation = Situation { page: ahead.as_deref().unwrap_or(situation.page), ..situation };
        let rows = calls
            .iter()
            .map(|call| claimed.then(|| self.take_row(call, &request, &ticket.origin, situation.page))?);
        let rows = rows.collect();
        self.flights += 1;
        let mut flight = Flight::new(self, request, calls, rows, ticket, situation);
        if !waits {
            self.plan_layers(&mut flight, situation.page, claimed);
        }
        Flight { awaits_recipe: waits, is_claimed: claimed, ..flight }
    }

    fn is_waiting(&self) -> bool {
        self.short_link == Some(ShortLink::Loading) || self.layers.awaits_rules
    }

    /// Everything that the box and the banner show.
    pub fn snapshot(&mut self, page: &str) -> Snapshot {
        self.digest();
        let route = path::route(page, &self.options.paths);
        Snapshot {
            url: page.to_owned(),
            calls: self.with_server_calls(self.calls_on(&route), page),
            mocked: self.mocked(page, &route).as_ref().map(Recipe::to_json),
            may_have_other_mock: self.may_have_other_mock,
            route,
            recipe: self.recipe().map(Recipe::to_json),
            applies: self.current(page).is_some(),
            report: self.report(page),
            held: self.report.held(),
            questions: self.guard.questions(),
            problems: self.problems.clone(),
            guarding: self.is_guarding(),
            exposure: self.guard.exposure,
            standing: self.standing(),
            reads: self.options.reads.clone(),
            copies: self
                .made_up
                .in_address(page)
                .into_iter()
                .map(|MadeUp { id, source }| (id, source))
                .collect(),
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
        self.recipe.is_some()
            || self.short_link.is_some()
            || self.may_have_other_mock
            || self.guard.exposure == Exposure::Mocked
            || !self.guard.standing.is_empty()
            || !self.problems.is_empty()
            || !self.guard.questions().is_empty()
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
