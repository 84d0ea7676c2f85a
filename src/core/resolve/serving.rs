//! A session on a server, which lasts for one request: what differs there, and the account that it
//! gives the page. `served` is the page's side of that.

use super::{Flight, Session};
use crate::json::{self, Object};
use crate::recipe::{Recipe, State, path};
use crate::status::{Effect, SeenCall};

/// How long a server waits for `loading` or a delay. A page that has not been sent has no Turn off.
pub const MAX_WAIT_MS: u32 = 10_000;

/// The most characters of made-up ids in what a page is told.
const MAX_TOLD_IDS: usize = 450_000;

impl Recipe {
    /// What a server's `fetch` applies. It knows no route, and its own guards must see the real identity.
    pub fn on_a_server(&self, changes_bodies: bool) -> Self {
        let mut calls = self.without_routes().calls;
        calls.retain(|entry| changes_bodies || entry.state.body().is_none());
        calls.iter_mut().for_each(|entry| entry.delay_ms = entry.delay_ms.map(|ms| ms.min(MAX_WAIT_MS)));
        Self { calls, reads: self.reads.clone(), ..Self::default() }
    }
}

/// Whether a path has a token that is part of a segment, and so has not been collapsed to `:id`.
fn holds_token(call: &SeenCall) -> bool {
    let mut runs = call.key.split(|mark: char| !mark.is_ascii_alphanumeric() && !matches!(mark, '-' | '_'));
    call.key.starts_with("rest:") && runs.any(|run| run.len() >= 16 && path::is_identifier(run))
}

impl Session {
    /// Ends a flight's `loading`, and says whether it goes on. Only a reviewer may release a write.
    pub fn end_hold(&mut self, flight: &Flight) -> bool {
        self.report.let_go(flight.id);
        let is_held_write = |state, write| state == Some(State::Loading) && write;
        let write = flight.own().find(|planned| is_held_write(planned.state(), planned.call.is_write()));
        if let Some(write) = write {
            self.problem(&format!("{} was not sent: it is mocked as loading.", write.call.operation));
        }
        write.is_none()
    }

    /// Lets go of every body. A server has many sessions, and no box that would show them.
    pub fn drop_bodies(&mut self) {
        self.recorder.discard();
        self.inventory.forget(None);
        self.report.forget_comparisons();
    }

    /// What the page is told. `whole` is the request's recipe, of which this session has the server's part.
    pub fn account(&mut self, whole: Option<&Recipe>) -> String {
        let mut snapshot = self.snapshot("/");
        snapshot.recipe = whole.map(Recipe::to_json);
        // A call may yet be changed after this has been sent.
        snapshot.guarding |= whole.is_some_and(Recipe::changes_bodies);
        snapshot.calls.retain(|call| !holds_token(call));
        for row in snapshot.report.iter_mut().filter(|row| row.state == State::Loading && row.hits > 0) {
            row.effect = if snapshot.held.is_empty() { Effect::Changed } else { Effect::Held };
            row.note = format!("on the server, for {} s", MAX_WAIT_MS / 1000);
        }
        Object::new()
            .raw("session", &json::write(&snapshot))
            .raw("madeUp", &self.made_up.store(MAX_TOLD_IDS))
            .end()
    }
}
