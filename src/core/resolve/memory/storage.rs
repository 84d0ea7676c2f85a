//! The guard's records in storage. Each tab has one of its own, and the origin has one that its tabs share.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{GuardState, Loaded};
use crate::json;
use crate::resolve::record::hash;
use crate::status::{Exposure, Standing};

const TAB: &str = "maple-mock-guard";
const SITE: &str = "maple-mock-shared";
pub const IDS: &str = "maple-mock-ids";
const READS: &str = "maple-mock-reads";
/// Every key that is written here.
pub const KEYS: [&str; 4] = [TAB, SITE, IDS, READS];

/// A mock counts as on for this long after its tab was last used, since a tab that is closed says nothing.
/// Once it is off, what the app stored is watched for as long again.
const HOUR_MS: u64 = 3_600_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Area {
    /// `sessionStorage`.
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
    /// `document.cookie`.
    fn cookies(&self) -> String;
    /// Milliseconds since 1970.
    fn now(&self) -> u64;
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct TabRecord {
    /// The fingerprint of the tab's storage when it was first given mocked data.
    before: Option<u64>,
    /// Whether the origin's record tells of this tab's mock.
    is_source: bool,
    /// When the mock was turned off, if the app had written to the tab's storage by then.
    watched_since: Option<u64>,
    answers: Vec<Standing>,
    /// The hash of the recipe that the answers were given under.
    answers_for: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SiteRecord {
    /// When a tab with mocked data was last used, or when its mock was turned off.
    used: u64,
    is_off: bool,
    /// The fingerprints of `localStorage` and of the cookies when the first tab was given mocked data.
    before: u64,
    cookies: u64,
    /// Whether the app has written since to storage that tabs share.
    is_stored: bool,
}

pub struct Memory<S>(pub S);

impl<S: Storage> Memory<S> {
    fn read<T: DeserializeOwned>(&self, area: Area, key: &str) -> Option<T> {
        json::read(json::Doc::parse(self.0.read(area, key)?.as_bytes()).ok()?.root())
    }

    fn tab(&self) -> TabRecord {
        self.read(Area::Tab, TAB).unwrap_or_default()
    }

    fn save_tab(&self, tab: &TabRecord) {
        self.0.write(Area::Tab, TAB, (*tab != TabRecord::default()).then(|| json::write(tab)).as_deref());
    }

    fn site(&self) -> Option<SiteRecord> {
        self.read(Area::Site, SITE)
    }

    fn save_site(&self, site: &SiteRecord) {
        self.0.write(Area::Site, SITE, Some(&json::write(site)));
    }

    fn clear_site(&self) {
        for (area, key) in [(Area::Site, SITE), (Area::Site, IDS), (Area::Tab, IDS)] {
            self.0.write(area, key, None);
        }
    }

    fn is_live(&self, site: &SiteRecord) -> bool {
        !site.is_off && self.0.now().saturating_sub(site.used) < HOUR_MS
    }

    fn fingerprint(&self, area: Area) -> u64 {
        fingerprint(self.0.entries(area).iter().map(|(name, value)| (name.as_str(), value.as_str())))
    }

    fn cookies(&self) -> u64 {
        fingerprint(self.0.cookies().split("; ").filter_map(|pair| pair.split_once('=')))
    }

    /// No hook sees `localStorage.draft = …`, so it is found by comparing.
    fn compare_site(&self) {
        if self.site().is_some_and(|site| !site.is_stored && site.before != self.fingerprint(Area::Site)) {
            self.note_stored();
        }
    }

    fn ids(&self) -> Option<String> {
        self.0.read(Area::Site, IDS).or_else(|| self.0.read(Area::Tab, IDS))
    }

    /// What a page starts with. `has_mock` is false once the tab's mock has been turned off.
    pub fn open(&self, has_mock: bool) -> Loaded {
        let mut tab = self.tab();
        if let Some(before) = tab.before.take_if(|_| !has_mock) {
            if before != self.fingerprint(Area::Tab) {
                tab.watched_since = Some(self.0.now());
            }
            if std::mem::take(&mut tab.is_source) {
                self.end_site();
            }
            self.save_tab(&tab);
        }
        self.compare_site();
        let site = self.site();
        let is_live = site.as_ref().is_some_and(|site| self.is_live(site));
        let exposure = match &site {
            _ if tab.before.is_some() => Exposure::Mocked,
            Some(site) if site.is_stored && is_live => Exposure::Shared,
            // Cookies change for many reasons, so they guard no more than what a page sends by itself.
            Some(site) if site.is_stored || site.cookies != self.cookies() => Exposure::Stored,
            _ if tab.watched_since.is_some() => Exposure::Stored,
            _ => Exposure::None,
        };
        if site.is_some() && !is_live && exposure == Exposure::None {
            self.clear_site();
        }
        let ids = (is_live || exposure != Exposure::None).then(|| self.ids()).flatten();
        Loaded {
            exposure,
            is_live,
            answers: Some((tab.answers_for, tab.answers)),
            ids,
            reads: self.read(Area::Site, READS),
        }
    }

    /// What an open page takes up when another tab has changed the origin's storage under `key`.
    pub fn refresh(&self, key: &str, page: &GuardState) -> Loaded {
        // To a tab that is guarded already, the writer is more likely to be one that has no mocked data.
        if !is_ours(key) && page.exposure < Exposure::Shared {
            self.compare_site();
        }
        let site = self.site().filter(|site| self.is_live(site));
        Loaded {
            exposure: if site.as_ref().is_some_and(|site| site.is_stored) {
                Exposure::Shared
            } else {
                Exposure::None
            },
            is_live: site.is_some(),
            answers: None,
            ids: site.and_then(|_| (key == IDS).then(|| self.ids())?),
            reads: self.read(Area::Site, READS),
        }
    }

    /// Whether other tabs know that a mock is on.
    pub fn is_published(&self) -> bool {
        self.site().is_some_and(|site| self.is_live(&site))
    }

    /// Tells other tabs that the mock is off. One that still has a mock on says so again.
    fn end_site(&self) {
        if let Some(site) = self.site().filter(|site| self.is_live(site)) {
            self.save_site(&SiteRecord { used: self.0.now(), is_off: true, ..site });
        }
    }

    /// Takes Turn off in a page that has no recipe, or no longer has one. Pressed in a page that is only
    /// watched, it ends the watch.
    pub fn turn_off(&self, page: &GuardState) {
        if page.exposure == Exposure::Stored {
            self.end_watch(true, true);
        } else {
            self.end_site();
        }
    }

    pub fn save(&self, page: &GuardState) {
        let answers_for = page.recipe.filter(|_| !page.answers.is_empty());
        let mut tab = TabRecord { answers: page.answers.clone(), answers_for, ..self.tab() };
        if page.exposure == Exposure::Mocked {
            tab.before.get_or_insert_with(|| self.fingerprint(Area::Tab));
            if page.recipe.is_some() {
                tab.is_source = true;
                let (used, is_off) = (self.0.now(), false);
                self.save_site(&match self.site() {
                    Some(site) => SiteRecord { used, is_off, ..site },
                    None => SiteRecord {
                        used,
                        is_off,
                        before: self.fingerprint(Area::Site),
                        cookies: self.cookies(),
                        is_stored: false,
                    },
                });
            }
        }
        self.save_tab(&tab);
    }

    /// Stores the made-up ids where other tabs find them, or if they do not fit there, for this tab alone.
    pub fn save_ids(&self, ids: &str) {
        let is_shared = self.0.write(Area::Site, IDS, Some(ids));
        self.0.write(Area::Tab, IDS, (!is_shared).then_some(ids));
    }

    /// Stores the calls that the reviewer says only read.
    pub fn save_reads(&self, keys: &[String]) {
        self.0.write(Area::Site, READS, Some(&json::write(&keys)));
    }

    /// How many characters the stored ids take.
    pub fn ids_size(&self) -> usize {
        self.ids().map_or(0, |ids| ids.len())
    }

    /// Notes that the app has written to a store that tabs share.
    pub fn note_stored(&self) {
        if let Some(site) = self.site().filter(|site| !site.is_stored) {
            self.save_site(&SiteRecord { is_stored: true, ..site });
        }
    }

    /// Takes the end of a page.
    pub fn leave(&self, page: &GuardState) {
        let site = self.site();
        // Had another tab written, this one would have heard. So whatever differs is its own, and is real.
        if let Some(site) = site.as_ref().filter(|site| page.exposure < Exposure::Shared && !site.is_stored) {
            self.save_site(&SiteRecord { before: self.fingerprint(Area::Site), ..site.clone() });
        }
        if page.exposure == Exposure::Stored && !page.is_unsettled {
            let is_over = |since: u64| {
                page.has_sent || (page.is_touched && self.0.now().saturating_sub(since) > HOUR_MS)
            };
            self.end_watch(
                self.tab().watched_since.is_none_or(is_over),
                site.is_none_or(|site| is_over(site.used)),
            );
        }
    }

    fn end_watch(&self, of_tab: bool, of_site: bool) {
        if of_tab {
            self.save_tab(&TabRecord { watched_since: None, ..self.tab() });
        }
        if of_site && !self.is_published() {
            self.clear_site();
        }
    }
}

/// Storage does not keep its order, so each of the app's entries is hashed by itself.
fn fingerprint<'a>(entries: impl Iterator<Item = (&'a str, &'a str)>) -> u64 {
    let own = entries.filter(|(name, _)| !is_ours(name));
    own.fold(0, |sum, (name, value)| sum ^ hash(&mut [name.as_bytes(), value.as_bytes()].into_iter()))
}

/// Whether a name in storage, or a cookie's, is Maple Mock's own.
pub fn is_ours(name: &str) -> bool {
    name.starts_with(crate::recipe::link::PARAM)
}
