//! What the guard keeps beyond one page. Mocked data outlives a reload in the app's own storage, and
//! reaches other tabs through it, so the guard and the made-up ids have to go as far.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Session;
use super::record::hash;
use crate::json::{self, Doc};
use crate::recipe::Recipe;
use crate::status::{Exposure, Standing};

/// In the tab's storage.
const TAB: &str = "maple-mock-guard";
/// In the origin's storage.
const SITE: &str = "maple-mock-shared";
pub const IDS: &str = "maple-mock-ids";
const READS: &str = "maple-mock-reads";

/// The most characters of stored ids, which leave that much less for the inventory.
const MAX_IDS: usize = 450_000;
/// A mock counts as on for this long after its tab was last used, since a tab that is closed says nothing.
const LIVE_MS: f64 = 3_600_000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Area {
    /// `sessionStorage`; and for its fingerprint the cookies too.
    Tab,
    /// `localStorage`.
    Site,
}

/// The browser's storage.
pub trait Storage {
    fn read(&self, area: Area, key: &str) -> Option<String>;
    /// Writes or removes a value, and says whether that worked.
    fn write(&self, area: Area, key: &str, value: Option<&str>) -> bool;
    /// Every name and value, ours included.
    fn entries(&self, area: Area) -> Vec<(String, String)>;
    /// Milliseconds since 1970.
    fn now(&self) -> f64;
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Tab {
    /// The fingerprint of the app's storage when the tab was first given mocked data.
    mocked: Option<u64>,
    /// Whether the origin's record is kept live by this tab.
    publishes: bool,
    /// Whether the app wrote to the tab's storage under a mock that is now off.
    stored: bool,
    answers: Vec<Standing>,
    /// The hash of the recipe that they were given under.
    mock: u64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Site {
    /// When a tab with mocked data was last used; 0 once its mock is off.
    used: f64,
    /// The fingerprint of the app's storage when the first tab was given mocked data.
    before: u64,
    /// Whether the app has written since to storage that tabs share.
    stored: bool,
}

/// What a session takes up.
#[derive(Default)]
pub struct Recalled {
    exposure: Exposure,
    tab: Option<Tab>,
    ids: Option<String>,
    /// Whether the mock that made the ids up is off.
    is_over: bool,
    reads: Option<Vec<String>>,
}

/// What a session leaves.
pub struct Remembered {
    exposure: Exposure,
    mock: Option<u64>,
    answers: Vec<Standing>,
    /// Whether a write was kept back, which the next load would try again.
    is_unsettled: bool,
}

pub struct Memory<S>(pub S);

impl<S: Storage> Memory<S> {
    fn load<T: DeserializeOwned>(&self, area: Area, key: &str) -> Option<T> {
        serde_json::from_str(&self.0.read(area, key)?).ok()
    }

    fn save_tab(&self, tab: &Tab) {
        self.0.write(Area::Tab, TAB, (*tab != Tab::default()).then(|| json::write(tab)).as_deref());
    }

    fn site(&self) -> Option<Site> {
        self.load(Area::Site, SITE)
    }

    fn save_site(&self, site: &Site) {
        self.0.write(Area::Site, SITE, Some(&json::write(site)));
    }

    fn is_live(&self, site: &Site) -> bool {
        self.0.now() - site.used < LIVE_MS
    }

    fn clear_site(&self) {
        for (area, key) in [(Area::Site, SITE), (Area::Site, IDS), (Area::Tab, IDS)] {
            self.0.write(area, key, None);
        }
    }

    /// Storage does not keep its order, so each entry is hashed by itself.
    fn fingerprint(&self, area: Area) -> u64 {
        let own = self.0.entries(area).into_iter().filter(|(name, _)| !is_ours(name));
        own.fold(0, |sum, (name, value)| sum ^ hash(&mut [name.as_bytes(), value.as_bytes()].into_iter()))
    }

    /// The origin's record, with whether the app has written brought up to date.
    fn checked_site(&self) -> Option<Site> {
        let mut site = self.site()?;
        if !site.stored && site.before != self.fingerprint(Area::Site) {
            site.stored = true;
            self.save_site(&site);
        }
        Some(site)
    }

    fn ids(&self) -> Option<String> {
        self.0.read(Area::Site, IDS).or_else(|| self.0.read(Area::Tab, IDS))
    }

    /// What a page starts with. `has_mock` is false once the tab's mock has been turned off.
    pub fn open(&self, has_mock: bool) -> Recalled {
        let mut tab: Tab = self.load(Area::Tab, TAB).unwrap_or_default();
        if !has_mock && (tab.mocked.is_some() || tab.publishes) {
            tab.stored |= tab.mocked.take().is_some_and(|before| before != self.fingerprint(Area::Tab));
            if std::mem::take(&mut tab.publishes) {
                self.end_site();
            }
            self.save_tab(&tab);
        }
        let site = self.checked_site();
        let (is_live, is_stored) =
            site.as_ref().map_or((false, false), |site| (self.is_live(site), site.stored));
        let exposure = match () {
            () if tab.mocked.is_some() => Exposure::Mocked,
            () if is_stored && is_live => Exposure::Shared,
            () if is_stored || tab.stored => Exposure::Stored,
            () => Exposure::None,
        };
        if site.is_some() && !is_live && exposure == Exposure::None {
            self.clear_site();
        }
        let ids = (is_live || exposure != Exposure::None).then(|| self.ids()).flatten();
        let is_over = !is_live && exposure != Exposure::Mocked;
        Recalled { exposure, tab: Some(tab), ids, is_over, reads: self.reads() }
    }

    /// What an open page takes up when another tab has changed the origin's storage under `key`.
    pub fn refresh(&self, key: &str) -> Recalled {
        let site = self.checked_site().filter(|site| self.is_live(site));
        Recalled {
            exposure: if site.as_ref().is_some_and(|site| site.stored) {
                Exposure::Shared
            } else {
                Exposure::None
            },
            ids: site.and_then(|_| (key == IDS).then(|| self.ids())?),
            reads: self.reads(),
            ..Recalled::default()
        }
    }

    /// Whether other tabs know that a mock is on.
    pub fn is_published(&self) -> bool {
        self.site().is_some_and(|site| self.is_live(&site))
    }

    /// Has the tab's next page end the origin's record, whichever tab made it.
    pub fn end_with_this_page(&self) {
        self.save_tab(&Tab { publishes: true, ..self.load(Area::Tab, TAB).unwrap_or_default() });
    }

    /// Tells other tabs that the mock is off. One that still has a mock on says so again.
    fn end_site(&self) {
        self.site().into_iter().for_each(|site| self.save_site(&Site { used: 0.0, ..site }));
    }

    /// Stores what a session knows now.
    pub fn keep(&self, session: &Remembered) {
        let mut tab: Tab = self.load(Area::Tab, TAB).unwrap_or_default();
        (tab.answers, tab.mock) =
            (session.answers.clone(), session.mock.filter(|_| !session.answers.is_empty()).unwrap_or(0));
        if session.exposure == Exposure::Mocked {
            tab.mocked.get_or_insert_with(|| self.fingerprint(Area::Tab));
            if session.mock.is_some() {
                tab.publishes = true;
                let fresh = || Site { used: 0.0, before: self.fingerprint(Area::Site), stored: false };
                self.save_site(&Site { used: self.0.now(), ..self.site().unwrap_or_else(fresh) });
            }
        }
        self.save_tab(&tab);
    }

    /// Stores the made-up ids where other tabs find them, or if they do not fit there, for this tab alone.
    pub fn keep_ids(&self, ids: &str) {
        let is_shared = self.0.write(Area::Site, IDS, Some(ids));
        self.0.write(Area::Tab, IDS, (!is_shared).then_some(ids));
    }

    /// How many characters the stored ids take.
    pub fn ids_size(&self) -> usize {
        self.ids().map_or(0, |ids| ids.len())
    }

    /// Notes that the app has written to a store that tabs share, and that has no fingerprint.
    pub fn note_stored(&self) {
        self.site()
            .filter(|site| !site.stored)
            .into_iter()
            .for_each(|site| self.save_site(&Site { stored: true, ..site }));
    }

    /// Ends the watch on stored data, if the page that is left sent all that it wanted to.
    pub fn leave(&self, session: &Remembered) {
        if session.exposure == Exposure::None || session.exposure == Exposure::Mocked || session.is_unsettled
        {
            return;
        }
        self.save_tab(&Tab { stored: false, ..self.load(Area::Tab, TAB).unwrap_or_default() });
        if session.exposure == Exposure::Stored && !self.is_published() {
            self.clear_site();
        }
    }

    fn reads(&self) -> Option<Vec<String>> {
        self.load(Area::Site, READS)
    }

    /// Stores the calls that the reviewer says only read.
    pub fn keep_reads(&self, keys: &[String]) {
        self.0.write(Area::Site, READS, Some(&json::write(&keys)));
    }
}

/// Whether a name in storage, or a cookie's, is Maple Mock's own.
pub fn is_ours(name: &str) -> bool {
    name.starts_with(crate::recipe::link::PARAM)
}

impl Session {
    fn mock(&self) -> Option<u64> {
        self.recipe().map(Recipe::to_json).map(|json| hash(&mut [json.as_bytes()].into_iter()))
    }

    pub fn recall(&mut self, recalled: Recalled) {
        self.guard.expose(recalled.exposure);
        // Where storage is blocked, only this page knows them.
        self.guard.reads = recalled.reads.unwrap_or(std::mem::take(&mut self.guard.reads));
        if let Some(tab) =
            recalled.tab.filter(|tab| !tab.answers.is_empty() && recalled.exposure != Exposure::None)
        {
            self.guard.standing = if tab.mock == self.mock().unwrap_or(0) { tab.answers } else { Vec::new() };
        }
        if let Some(Ok(ids)) = recalled.ids.as_ref().map(|ids| Doc::parse(ids.as_bytes())) {
            self.made_up_is_over = recalled.is_over && self.made_up.is_empty();
            self.made_up.restore(ids.root());
        }
    }

    pub fn remembered(&self) -> Remembered {
        let is_unsettled = self.guard.has_withheld || !self.guard.questions().is_empty();
        Remembered {
            exposure: self.guard.exposure,
            mock: self.mock(),
            answers: self.guard.standing.clone(),
            is_unsettled,
        }
    }

    /// Counts of the changes to what `remembered` and `made_up_ids` give.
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

    /// Whether made-up ids bear on a request. Those of a mock that is off bear only on what the page sends by itself.
    pub(super) fn knows_made_up(&self, by_itself: bool) -> bool {
        !self.made_up.is_empty() && (by_itself || !self.made_up_is_over)
    }
}
