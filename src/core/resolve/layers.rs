//! A recipe's `as` and `flags`, as they bear on a request: a call answered 403, the identity call's
//! answer rewritten, a vendor's flags answered.

use super::Session;
use super::flight::{Flight, Layer, Planned};
use crate::codec::{Answer, Call, Worth};
use crate::http::Url;
use crate::json::quote;
use crate::layers::{Identity, Rules, ShownAs};
use crate::recipe::{RawJson, State, key};
use crate::status::Layers;

const NO_RULES: &str = "No identity rules were given, so the page is told who you really are.";

const STALE_ROLE: &str =
    "The app has not been told of the mock's role for this page. A reload makes it ask again.";

#[derive(Default)]
pub struct LayerState {
    /// Whether the route has been asked for the rules, and has yet to answer.
    pub awaits_rules: bool,
    /// Why there are no rules, though there should be.
    no_rules: Option<String>,
    /// From the identity call's latest answer to this page.
    pub real: Option<Identity>,
    /// The `as` that the identity call was last made under, once it has been made with a recipe on.
    told_as: Option<Option<RawJson>>,
    /// The flags that an SDK has been given, which it keeps until it fetches again.
    pub told_flags: Option<RawJson>,
    writes: Vec<String>,
    denied: Vec<String>,
    pub notes: Vec<String>,
    warned: Vec<String>,
}

fn add_once(all: &mut Vec<String>, one: &str) -> bool {
    let is_new = !all.iter().any(|held| held == one);
    if is_new {
        all.push(one.to_owned());
    }
    is_new
}

impl Session {
    /// Holds every request until `take_rules`.
    pub fn await_rules(&mut self) {
        self.layers.awaits_rules = true;
    }

    /// Takes the host's rules, or why they cannot be had. The parked flights must then be advanced.
    pub fn take_rules(&mut self, rules: Result<Option<Rules>, String>) {
        self.layers.awaits_rules = false;
        self.layers.no_rules = rules.as_ref().err().cloned();
        self.options.identity = rules.unwrap_or_default();
    }

    /// Adds a sentence to what the banner admits, and tells the console.
    pub fn note(&mut self, note: &str) {
        add_once(&mut self.layers.notes, note);
        self.warn_once(note);
    }

    pub(super) fn warn_once(&mut self, warning: &str) {
        if add_once(&mut self.layers.warned, warning) {
            self.untold.push(warning.to_owned());
        }
    }

    /// As much of the recipe's `as` as the rules allow, and what keeps the rest from applying.
    fn shown(&self, page: &str) -> (Option<ShownAs>, Option<String>) {
        let Some(mut shown) = self.current(page).and_then(ShownAs::of) else { return (None, None) };
        let Some(rules) = &self.options.identity else {
            let why = self.layers.no_rules.as_deref().unwrap_or(NO_RULES);
            return if self.layers.awaits_rules { (Some(shown), None) } else { (None, Some(why.to_owned())) };
        };
        let Some(role) = shown.unknown_role(rules.roles()).map(quote) else { return (Some(shown), None) };
        let note =
            [&role, " is not one of this app's roles (", &rules.roles().join(", "), "), so yours is kept."];
        shown.role = None;
        (Some(shown).filter(|shown| !shown.permissions.is_empty()), Some(note.concat()))
    }

    /// The recipe's `as`, if the rules allow any of it here.
    fn allowed_as(&self, page: &str) -> Option<RawJson> {
        self.shown(page).0.and(self.current(page)?.shown_as.clone())
    }

    /// Notes that a call failed. If it is the identity call, the page has been told no role.
    pub(super) fn note_failure(&mut self, call: &str) {
        let path = key::rest(call).unwrap_or_default().1;
        if self.options.identity.as_ref().is_some_and(|rules| rules.is_identity(call, path)) {
            self.layers.told_as = Some(None);
        }
    }

    /// Who this document has been told the reviewer is. An app asks once, so that may not be the recipe's `as`.
    pub(super) fn told_as(&self, page: &str) -> Option<RawJson> {
        let has_asked = |rules: &Rules| {
            let is_it = |key| rules.is_identity(key, key::rest(key).unwrap_or_default().1);
            self.inventory.newest_first().iter().any(|seen| seen.call.hits > 0 && is_it(&seen.call.key))
        };
        match (&self.layers.told_as, self.server_recipe(page)) {
            (Some(told), _) => told.clone(),
            (None, Some(theirs)) if theirs.shown_as.is_none() => None,
            _ if self.options.identity.as_ref().is_some_and(has_asked) => None,
            _ => self.allowed_as(page),
        }
    }

    fn real_identity(&mut self) -> Option<Identity> {
        self.digest();
        let rules = self.options.identity.as_ref()?;
        let recorded = || {
            let is_it = |key| rules.is_identity(key, key::rest(key).unwrap_or_default().1);
            let mut seen = self.inventory.newest_first().into_iter().filter(|seen| is_it(&seen.call.key));
            let recording = seen.find_map(|seen| seen.data.as_ref())?;
            rules.identity_in(&super::sources::recorded(recording).body, recording.dialect)
        };
        match &rules.server {
            Some(server) => server.current.clone(),
            None => self.layers.real.clone().or_else(recorded),
        }
    }

    /// Decides what the layers do to each call of a flight. A call that the recipe names keeps its state.
    pub(super) fn plan_layers(&mut self, flight: &mut Flight, page: &str, is_listed: bool) {
        let request = &flight.request;
        let is_identity = |rules: &Rules, call: &Call| rules.is_identity(&call.key, call.path(request));
        let asking = |rules: &Rules| flight.calls.iter().find(|planned| is_identity(rules, &planned.call));
        if let Some(planned) = self.options.identity.as_ref().filter(|_| is_listed).and_then(asking) {
            let is_failed =
                planned.state().is_some_and(|state| state == State::Offline || state.status().is_some());
            self.layers.told_as = Some(self.allowed_as(page).filter(|_| !is_failed));
        }
        let Some(recipe) = self.current(page) else { return };
        flight.is_shown_as = recipe.shown_as.is_some();
        if let Some(flags) = recipe.flags.as_ref().filter(|_| flight.ticket.source.is_some()) {
            flight.calls.iter_mut().for_each(|planned| planned.layer = Some(Layer::Flags(flags.clone())));
        }
        let (shown, note) = self.shown(page);
        note.iter().for_each(|note| self.warn_once(note));
        let Some(shown) = shown.filter(|_| is_listed) else { return };
        for Planned { call, named, layer, .. } in &mut flight.calls {
            let Some(rules) = &self.options.identity else { return };
            let by_carrier = || rules.need(call.carrier.as_ref()?, Url::new(&request.url).path);
            let need = rules.need(&call.key, call.path(request)).or_else(by_carrier);
            if is_identity(rules, call) {
                *layer = Some(Layer::Identity(shown.clone()));
            } else if let Some(need) = need.filter(|_| named.is_none()).cloned()
                && shown.lacks(&need, self.real_identity().as_ref())
            {
                *layer = Some(Layer::Denied);
                add_once(&mut self.layers.denied, &call.key);
            }
        }
    }

    /// The answer that a layer puts in the place of `stated`, which is `live` after its state.
    pub(super) fn apply_layer(
        &mut self,
        flight: &Flight,
        layer: &Layer,
        [live, stated]: [&Answer; 2],
    ) -> Option<Answer> {
        let has_data = |answer: &Answer| matches!(answer.worth, Worth::Data | Worth::Partial);
        match layer {
            Layer::Flags(flags) if !live.body.is_empty() => {
                let body =
                    flight.ticket.source.as_ref()?.write(&flight.request, live.status, &live.body, flags)?;
                self.layers.told_flags = Some(flags.clone());
                Some(Answer { headers: live.headers.clone(), ..Answer::new(200, body) })
            }
            Layer::Identity(shown) if has_data(stated) => {
                let (rules, dialect) = (self.options.identity.as_ref()?, stated.dialect.unwrap_or_default());
                if has_data(live) {
                    self.layers.real = Some(rules.identity_in(&live.body, dialect).unwrap_or_default());
                }
                let (body, missed) = shown.tell(rules, stated.body.clone(), dialect);
                for path in missed {
                    self.note(&format!(
                        "The identity call's answer has no names at {} to change.",
                        quote(&path)
                    ));
                }
                (body != stated.body).then(|| Answer { body, ..stated.clone() })
            }
            _ => None,
        }
    }

    /// Counts a flight's writes as it leaves, if the page is shown as someone else.
    pub(super) fn count_writes(&mut self, flight: &Flight) {
        for call in flight.saving().filter(|_| flight.is_shown_as) {
            self.layers.writes.push(call.key.clone());
            self.untold.push(format!("{} reached the server as you.", call.operation));
        }
    }

    /// The key of each write that reached the server while the page was shown as someone else.
    pub fn writes_as(&self) -> &[String] {
        &self.layers.writes
    }

    pub(super) fn layers(&self, page: &str) -> Layers {
        let told = self.told_as(page);
        let stale = (told != self.allowed_as(page) && self.recipe().is_some()).then(|| STALE_ROLE.to_owned());
        let note = self.shown(page).1.or(stale);
        Layers {
            shown_as: told.is_some(),
            writes: self.layers.writes.len() as u32,
            denied: self.layers.denied.clone(),
            unanswered: Vec::new(),
            notes: note.into_iter().chain(self.layers.notes.clone()).chain(self.server_note(page)).collect(),
        }
    }
}
