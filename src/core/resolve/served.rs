//! What a server fetched for this page. It says so in the markup that it renders, as the snapshot
//! of its own session, and the page takes that in as if the calls had been its own.

use super::Session;
use crate::json::{Doc, Node};
use crate::layers::cookie;
use crate::recipe::Recipe;
use crate::status::{Effect, ReportRow, SeenCall, Snapshot};

/// What the page is told when a server may have had another recipe than this tab's.
pub const OTHER_MOCK: &str = "Another tab's mock, or an earlier one, was on when this page was requested, so \
    what the server sent may be mocked. Reload to see the page without it.";

/// One rendering's account of itself.
pub struct Served {
    told: String,
    calls: Vec<SeenCall>,
    flags: Vec<String>,
    /// `None` when it fetched nothing, and so does not say what recipe it had.
    recipe: Option<Recipe>,
    /// A row for each call of `recipe`.
    report: Vec<ReportRow>,
}

impl Session {
    /// Takes the accounts that are in the document now. Says whether they differ from the last.
    pub fn hear_servers(&mut self, told: Vec<String>) -> bool {
        if told.iter().eq(self.served.iter().map(|served| &served.told)) {
            return false;
        }
        let mut known = std::mem::take(&mut self.served);
        for told in told {
            let served = match known.iter().position(|served| served.told == told) {
                Some(at) => known.swap_remove(at),
                None => self.hear_server(told),
            };
            self.served.push(served);
        }
        true
    }

    fn hear_server(&mut self, told: String) -> Served {
        let doc = Doc::parse(told.as_bytes()).ok();
        let root = doc.as_ref().map(Doc::root);
        let member = |name| root.and_then(|root| root.get(name));
        let session: Option<Snapshot> =
            member("session").and_then(|session| serde_json::from_slice(session.raw()).ok());
        let is_told = session.is_some();
        let Snapshot { recipe, guarding, calls, report, problems, .. } = session.unwrap_or_default();
        if guarding {
            self.start_guarding();
        }
        if recipe.is_some() && self.recipe.is_none() && self.short_link.is_none() {
            self.problem(OTHER_MOCK);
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
        Served { told, calls, flags, recipe, report }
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
    pub(super) fn with_server_calls(&self, mut calls: Vec<SeenCall>) -> Vec<SeenCall> {
        for call in self.server_calls() {
            match calls.iter_mut().find(|held| held.key == call.key) {
                Some(held) => (held.server, held.hits) = (true, held.hits.saturating_add(call.hits)),
                None => calls.push(SeenCall { server: true, ..call.clone() }),
            }
        }
        calls
    }

    /// A page's report, with what the server did to the same entries.
    pub(super) fn with_server_rows(&self, mut rows: Vec<ReportRow>) -> Vec<ReportRow> {
        let Some(recipe) = self.recipe() else { return rows };
        for served in &self.served {
            let theirs = served.recipe.iter().flat_map(|recipe| &recipe.calls).zip(&served.report);
            for (entry, told) in theirs {
                let at = recipe.calls.iter().position(|own| own == entry);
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

    /// Whether the server rendered this page under something other than its part of the recipe.
    pub fn is_server_behind(&self, page: &str) -> bool {
        let Some(own) = self.current(page) else { return false };
        self.served.iter().any(|served| {
            let keys: Vec<_> = served.calls.iter().map(|call| call.key.clone()).collect();
            let part = |recipe: &Recipe| cookie::encode(&Recipe { route: None, ..recipe.clone() }, &keys);
            served.recipe.as_ref().is_some_and(|theirs| part(theirs) != part(own))
        })
    }

    pub(super) fn server_note(&self, page: &str) -> Option<String> {
        let is_mocked = |served: &Served| served.report.iter().any(|row| row.hits > 0);
        let note = if self.is_server_behind(page) {
            "The server rendered this page without the mock as it now is."
        } else if self.recipe.is_some() && self.current(page).is_none() && self.served.iter().any(is_mocked) {
            "The server does not know the route, and mocked its own calls here too."
        } else {
            return None;
        };
        Some(note.to_owned())
    }
}
