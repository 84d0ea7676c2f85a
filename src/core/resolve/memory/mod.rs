//! What the guard keeps beyond one page. Mocked data outlives a reload in the app's own storage, and
//! reaches other tabs through it, so the guard and the made-up ids have to go as far.

mod storage;

use super::Session;
use super::record::hash;
use crate::json::Doc;
use crate::recipe::Recipe;
use crate::status::{Exposure, Standing};
pub use storage::{Area, IDS, KEYS, Memory, Storage, is_ours};

/// The most characters of stored ids, which leave that much less for the inventory.
const MAX_IDS: usize = 450_000;

/// What storage tells a session.
pub struct Loaded {
    exposure: Exposure,
    /// Whether a mock is on in some tab.
    is_live: bool,
    /// The tab's standing answers, after the hash of the recipe that they were given under.
    answers: Option<(Option<u64>, Vec<Standing>)>,
    ids: Option<String>,
    reads: Option<Vec<String>>,
}

/// What a session tells storage.
pub struct GuardState {
    exposure: Exposure,
    /// The hash of the tab's recipe.
    recipe: Option<u64>,
    answers: Vec<Standing>,
    is_touched: bool,
    /// Whether the reviewer has sent a write that was asked about.
    has_sent: bool,
    /// Whether a write waits or was kept back, which the next load would try again.
    is_unsettled: bool,
}

impl Session {
    fn recipe_hash(&self) -> Option<u64> {
        self.recipe().map(Recipe::to_json).map(|json| hash(&mut [json.as_bytes()].into_iter()))
    }

    pub fn load(&mut self, loaded: Loaded) {
        if !loaded.is_live && self.guard.exposure == Exposure::Shared {
            self.guard.exposure = Exposure::Stored;
        }
        self.guard.expose(loaded.exposure);
        self.made_up_is_over = !loaded.is_live && !self.has_mocked_data() && self.recipe.is_none();
        // Where storage is blocked, only this page knows them.
        if let Some(reads) = loaded.reads {
            self.guard.reads = reads;
        }
        if let Some((recipe, answers)) = loaded.answers.filter(|(_, answers)| !answers.is_empty()) {
            let holds = recipe == self.recipe_hash() && loaded.exposure != Exposure::None;
            self.guard.standing = if holds { answers } else { Vec::new() };
        }
        if let Some(Ok(ids)) = loaded.ids.as_ref().map(|ids| Doc::parse(ids.as_bytes())) {
            self.made_up.restore(ids.root());
        }
    }

    pub fn guard_state(&self) -> GuardState {
        GuardState {
            exposure: self.guard.exposure,
            recipe: self.recipe_hash(),
            answers: self.guard.standing.clone(),
            is_touched: !self.guard.is_untouched,
            has_sent: self.guard.has_sent,
            is_unsettled: self.guard.has_withheld || !self.guard.questions().is_empty(),
        }
    }

    /// Counts of the changes to what `guard_state` and `made_up_ids` give.
    pub fn changes(&self) -> [u32; 2] {
        [self.guard.changes, self.made_up.changes]
    }

    /// The made-up ids to store, if this tab's mock has any.
    pub fn made_up_ids(&self) -> Option<String> {
        let has_any = self.recipe.is_some() && self.has_mocked_data() && self.knows_made_up(false);
        has_any.then(|| self.made_up.store(MAX_IDS))
    }

    /// The calls that the reviewer says only read.
    pub fn reviewer_reads(&self) -> &[String] {
        &self.guard.reads
    }

    /// Whether made-up ids bear on a request. Those of a mock that is off bear only on one that is watched.
    pub(super) fn knows_made_up(&self, is_watched: bool) -> bool {
        !self.made_up.is_empty()
            && (!self.made_up_is_over || (is_watched && self.guard.exposure != Exposure::None))
    }
}
