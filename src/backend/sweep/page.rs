//! A page as it is with no mock, and the visits that put its calls in their states.

use std::collections::HashSet;

use siphasher::sip::SipHasher13;

use super::rounds::Pace;
use super::visit::{Seen, Visit, flag};
use super::{Plan, Viewport};
use super::{SweepError, SweepResult};
use crate::escape::printable_line;
use maple_core::http::Url;
use maple_core::recipe::{Entry, Recipe, State, key, link, path};

/// The folder of the screenshots, within the report's.
pub const PICTURES: &str = "shots/";

/// One address at one viewport.
pub struct Page {
    /// The address that it was opened at, and the one that it ended on.
    opened: String,
    pub url: String,
    pub route: String,
    pub viewport: Viewport,
    pub screenshot: String,
    pub real: Seen,
    /// Every read that it makes, and those of them to sweep.
    pub reads: Vec<String>,
    pub keys: Vec<String>,
    /// Those of its reads that are reads only because someone says so.
    declared: Vec<String>,
    /// The keys of its refused calls that may only read. While there are any, it is not what its users see.
    pub doubted: Vec<String>,
    /// What someone who reads the report should know about it.
    pub notes: Vec<String>,
}

impl Page {
    pub(super) fn new(visit: &Visit, real: Seen, plan: &Plan) -> SweepResult<Self> {
        let page = public(&visit.url);
        let look = match (&real.failure, &real.look) {
            (Some(failure), _) => return Err(SweepError::PageFailed { page, cause: failure.clone() }),
            (None, Some(look)) if !real.hung => look,
            _ => return Err(SweepError::PageHung(page)),
        };
        if let Some(problem) = &look.problem {
            return Err(SweepError::PageUnmockable { page, cause: problem.clone() });
        }
        let mut known = HashSet::new();
        let reads = || look.calls.iter().filter(|call| !call.write && !call.background && !call.server);
        let mut keys: Vec<_> =
            reads().map(|call| call.key.clone()).filter(|key| known.insert(key.clone())).collect();
        keys.sort();
        // A static host may give a single-page app as its 404 page.
        if keys.is_empty() && real.status >= 400 {
            return Err(SweepError::PageStatus { page, status: real.status });
        }
        let mut notes = Vec::new();
        if keys.is_empty() {
            notes.push("It makes no read call from the browser.".to_owned());
        }
        for call in reads() {
            let label = key::label(&call.key);
            notes.extend(match call.status {
                Some(0) => Some(format!("{label} fails with no mock on.")),
                Some(401) => {
                    Some(format!("{label} answers 401 with no mock on. To sign in, give a storage state."))
                }
                Some(status @ 400..) => Some(format!("{label} answers {status} with no mock on.")),
                _ => None,
            });
        }
        let served = look.calls.iter().filter(|call| call.server);
        notes.extend(
            served
                .map(|call| format!("{} is made by the server, so it is not swept.", key::label(&call.key))),
        );
        notes.extend(real.withheld().into_iter().filter(|note| known.insert(note.clone())));
        let doubted = real.refused.iter().flat_map(|refusal| refusal.doubted.clone());
        let doubted = doubted.filter(|key| known.insert(format!("doubted {key}"))).collect();
        Ok(Self {
            opened: visit.url.clone(),
            url: look.url.clone(),
            route: look.route.clone(),
            viewport: visit.viewport,
            screenshot: visit.screenshot.clone().unwrap_or_default(),
            keys: keys.iter().filter(|key| plan.wants(key)).cloned().collect(),
            declared: keys.iter().filter(|key| look.reads.contains(key)).cloned().collect(),
            doubted,
            reads: keys,
            notes,
            real,
        })
    }

    pub(super) fn has_moved(&self) -> bool {
        let [opened, ended] =
            [&self.opened, &self.url].map(|url| (Url::new(url).host(), path::route(url, &[])));
        opened != ended
    }

    pub(super) fn revisit(&self) -> Visit {
        Visit { screenshot: Some(self.screenshot.clone()), ..Visit::real(&self.url, self.viewport) }
    }

    pub(super) fn reached_from(mut self, first: &Self) -> Self {
        self.notes.insert(0, format!("{} leads here.", public(&first.opened)));
        self
    }

    /// Why it does not count as checked, if it does not.
    pub(super) fn unchecked(&self) -> Option<String> {
        let labels: Vec<_> = self.doubted.iter().map(|key| key::label(key)).collect();
        (!labels.is_empty()).then(|| {
            format!(
                "{} may only read, and was not sent. Say that it reads with {}, or that it writes with {}.",
                labels.join(", "),
                flag("reads", &self.doubted),
                flag("mutations", &self.doubted)
            )
        })
    }

    /// The address to show to others.
    pub fn address(&self) -> String {
        public(&self.opened)
    }

    fn recipe(&self, key: &str, state: State) -> Recipe {
        let (route, reads) = (Some(self.route.clone()), self.declared.clone());
        Recipe { calls: vec![Entry::new(key, state)], route, reads, ..Recipe::default() }
    }

    pub(super) fn link(&self, key: &str, state: State) -> String {
        link::write(&self.address(), Some(&self.recipe(key, state)))
    }

    pub(super) fn visit(&self, key: &str, state: State, pictured: bool) -> Visit {
        Visit {
            url: self.opened.clone(),
            viewport: self.viewport,
            recipe: Some(self.recipe(key, state).to_json()),
            screenshot: pictured.then(|| picture(&self.opened, key, state.name(), self.viewport)),
            label: printable_line(&format!("{} · {} · {}", self.route, key::label(key), state.name())),
            pace: Pace::of(Some(state), self.viewport),
        }
    }
}

/// An address without its credentials or any parameter that looks secret.
pub fn public(url: &str) -> String {
    let parts = Url::new(url);
    let origin = format!("{}//{}", parts.origin.split('/').next().unwrap_or_default(), parts.host());
    link::write(&link::share(&Url { origin: &origin, ..parts }.write(), &Recipe::default()).link, None)
}

/// A screenshot's path, which is the same on every machine that takes a share of a sweep.
pub(super) fn picture(url: &str, key: &str, state: &str, viewport: Viewport) -> String {
    let words = format!("{} {}", path::route(url, &[]), key::label(key)).to_ascii_lowercase();
    let words = words.split(|mark: char| !mark.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let start: String = words.flat_map(|word| word.chars().chain(['-'])).take(80).collect();
    let print = SipHasher13::new().hash(format!("{url} {key}").as_bytes()) >> 24;
    format!("{PICTURES}{start}{state}-{viewport}-{print:010x}.png")
}
