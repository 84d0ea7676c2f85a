//! What a server fetched for this page. It says so in the markup that it renders, as the snapshot
//! of its own session, and the page takes that in as if the calls had been its own.

use super::Session;
use crate::json::{self, Doc, Node};
use crate::layers::cookie;
use crate::recipe::{Entry, RawJson, Recipe, path};
use crate::status::{Effect, ReportRow, SeenCall, ShortLink, Snapshot};

/// What the page is told when a server may have had another recipe than this tab's.
const OTHER_MOCK: &str = "Another tab's mock, or an earlier one, was on when this page was requested, so \
    what the server sent may be mocked. Reload to see the page without it.";

/// One rendering's account of itself.
pub struct Served {
    told: String,
    /// The route that the page was on when this was last in the document.
    heard_on: String,
    /// Whether it has since left the document.
    is_gone: bool,
    calls: Vec<SeenCall>,
    flags: Vec<String>,
    /// `None` when it fetched nothing, and so does not say what recipe it had.
    recipe: Option<Recipe>,
    /// A row for each call of `recipe`.
    report: Vec<ReportRow>,
}

impl Served {
    fn rows(&self) -> impl Iterator<Item = (&Entry, &ReportRow)> {
        self.recipe.iter().flat_map(|recipe| &recipe.calls).zip(&self.report)
    }
}

impl Session {
    /// Takes the accounts that are in the document now. Says whether they differ from the last.
    pub fn hear_servers(&mut self, told: Vec<String>, page: &str) -> bool {
        if told.iter().eq(self.served.iter().filter(|served| !served.is_gone).map(|served| &served.told)) {
            return false;
        }
        let (mut known, route) = (std::mem::take(&mut self.served), path::route(page, &[]));
        for told in told {
            let served = match known.iter().position(|served| served.told == told) {
                Some(at) => known.swap_remove(at),
                None => self.hear_server(told),
            };
            self.served.push(Served { is_gone: false, heard_on: route.clone(), ..served });
        }
        // After a server action, a page may keep the data of a rendering whose account has gone.
        for gone in known.into_iter().filter(|served| served.heard_on == route) {
            if gone.calls.iter().any(|call| self.server_calls().all(|told| told.key != call.key)) {
                self.served.push(Served { is_gone: true, ..gone });
            }
        }
        true
    }

    /// Notes that the page was requested with a cookie that is not this tab's. A mock of flags or of a role
    /// alone may well belong to an app with no server that reads it, and then only a server's account tells.
    pub fn arrived_under(&mut self, other: &Recipe) {
        if !other.calls.is_empty() || (other.shown_as.is_some() && self.options.route.is_some()) {
            self.doubt_server();
        }
    }

    fn doubt_server(&mut self) {
        if !std::mem::replace(&mut self.may_have_other_mock, true) {
            self.problem(OTHER_MOCK);
        }
    }

    /// The accounts of the page at this address.
    fn servers(&self, page: &str) -> impl Iterator<Item = &Served> {
        let route = path::route(page, &[]);
        self.served.iter().filter(move |served| !served.is_gone || served.heard_on == route)
    }

    fn hear_server(&mut self, told: String) -> Served {
        let doc = Doc::parse(told.as_bytes()).ok();
        let root = doc.as_ref().map(Doc::root);
        let member = |name| root.and_then(|root| root.get(name));
        let session: Option<Snapshot> = member("session").and_then(json::read);
        let is_told = session.is_some();
        let Snapshot { recipe, guarding, calls, report, problems, .. } = session.unwrap_or_default();
        if guarding {
            self.start_guarding();
        }
        if recipe.is_some() && self.recipe.is_none() && self.short_link != Some(ShortLink::Loading) {
            self.doubt_server();
        }
        problems.iter().for_each(|problem| self.problem(problem));
        member("madeUp").into_iter().for_each(|ids| self.made_up.adopt(ids));
        let flags = member("flags")
            .into_iter()
            .flat_map(Node::children)
            .filter_map(Node::as_str)
            .map(String::from)
            .collect();
        let recipe = is_told.then(|| recipe.and_then(|json| Recipe::parse(&json).ok()).unwrap_or_default());
        Served { told, heard_on: String::new(), is_gone: false, calls, flags, recipe, report }
    }

    /// The calls that the server made for this page.
    pub fn server_calls(&self) -> impl Iterator<Item = &SeenCall> {
        self.served.iter().flat_map(|served| &served.calls)
    }

    /// The flags that the server read for this page.
    pub fn server_flags(&self) -> impl Iterator<Item = &String> {
        self.served.iter().flat_map(|served| &served.flags)
    }

    /// A page's calls, and then the server's. One that both make is listed once.
    pub(super) fn with_server_calls(&self, mut calls: Vec<SeenCall>, page: &str) -> Vec<SeenCall> {
        for call in self.servers(page).flat_map(|served| &served.calls) {
            match calls.iter_mut().find(|held| held.key == call.key) {
                Some(held) => {
                    (held.server, held.hits) = (true, held.hits.saturating_add(call.hits));
                    held.mocked = held.mocked.or(call.mocked);
                }
                None => calls.push(SeenCall { server: true, ..call.clone() }),
            }
        }
        calls
    }

    /// A page's report, with what the server did to the same entries.
    pub(super) fn with_server_rows(&self, mut rows: Vec<ReportRow>, page: &str) -> Vec<ReportRow> {
        let Some(recipe) = self.recipe() else { return rows };
        for served in self.servers(page) {
            for (entry, told) in served.rows() {
                let at =
                    recipe.calls.iter().position(|own| own.applies_at(page) && own.without_route() == *entry);
                let Some(row) = at.and_then(|at| rows.get_mut(at)).filter(|_| told.hits > 0) else {
                    continue;
                };
                let hits = row.hits.saturating_add(told.hits);
                if matches!(row.effect, Effect::None | Effect::Unchanged) {
                    *row = told.clone();
                }
                row.hits = hits;
            }
        }
        rows
    }

    /// The entries whose states the server put on this page's data, whichever tab's they are.
    pub(super) fn server_acting(&self, page: &str) -> impl Iterator<Item = &Entry> {
        self.servers(page).flat_map(Served::rows).filter(|(_, row)| row.has_acted()).map(|(entry, _)| entry)
    }

    /// The recipe that the server last rendered this page under, if it has said.
    pub(super) fn server_recipe(&self, page: &str) -> Option<&Recipe> {
        self.servers(page).filter(|served| !served.is_gone).filter_map(|served| served.recipe.as_ref()).last()
    }

    /// The flags of that recipe, if the server read any flag.
    pub(super) fn server_flag_values(&self, page: &str) -> Option<RawJson> {
        self.server_flags().next().and(self.server_recipe(page)?.flags.clone())
    }

    /// Whether the server rendered this page under something other than its part of the tab's recipe.
    pub fn is_server_behind(&self, page: &str) -> bool {
        let Some(own) = self.recipe().map(|recipe| recipe.at(page).unwrap_or_default()) else { return false };
        self.served.iter().filter(|served| !served.is_gone).any(|served| {
            let keys: Vec<_> = served.calls.iter().map(|call| call.key.clone()).collect();
            let part = |recipe: &Recipe| cookie::encode(&recipe.without_routes(), &keys);
            served.recipe.as_ref().is_some_and(|theirs| part(theirs) != part(&own))
        })
    }

    pub(super) fn server_note(&self, page: &str) -> Option<String> {
        self.is_server_behind(page)
            .then(|| "The server rendered this page without the mock as it now is.".to_owned())
    }
}
