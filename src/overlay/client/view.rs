//! Everything there is to draw, as plain data with its wording done.

use serde::Serialize;

use super::{
    Ask, Banner, Client, Comments, Group, Layer, LayerList, LayerRow, List, Row, SearchView, StandingRow,
    Tone, says_nothing,
};
use maple_core::layers::Identity;
use maple_core::recipe::{key, link};
use maple_core::status::{Exposure, ShortLink};

const NOT_LOADED: &str = "The shared mock could not be loaded. The page's own calls get real data, and its writes are blocked. \
    If Retry does not bring the link's mock, it may have expired.";

/// The state of the box and the banner.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockClientState"))]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub open: bool,
    /// The page's route pattern.
    pub route: String,
    /// The field's text.
    pub filter: String,
    /// Whether the field takes a sentence.
    pub plans: bool,
    /// Whether a sentence's plan is on its way.
    pub planning: bool,
    /// The line under the field: a plan's warnings, its failure, or that the sentence names no state.
    pub plan_note: Option<Notice>,
    /// Whether the plan failed in a way that trying again may mend.
    pub can_plan_again: bool,
    /// How many sentences have gone into the draft.
    pub readings: u32,
    /// The calls to list, in order.
    pub rows: Vec<Row>,
    /// "Search all", while it is open.
    pub search: Option<SearchView>,
    /// Who the reviewer really is.
    pub real_as: Option<Identity>,
    /// The role, where the host has roles.
    pub role: Option<LayerRow>,
    pub permissions: LayerList,
    pub flags: LayerList,
    /// Whether the page has any flag for "Search all" to find.
    pub can_search_flags: bool,
    /// Whether a change of role or permission is applied at once, since the server renders it.
    pub as_reloads: bool,
    /// This page's comments, and the one being written. Null where the route keeps none.
    pub comments: Option<Comments>,
    /// The row whose menu is open.
    pub menu: Option<u32>,
    /// Whether the `background` group is folded out.
    pub background: bool,
    /// Whether nothing that the draft mocks on this page is kept to one route.
    pub everywhere: bool,
    /// While a sentence is being planned, Apply and Copy wait for it.
    pub can_apply: bool,
    /// Whether the draft changes only failures and delays, which need no reload.
    pub can_apply_in_place: bool,
    pub can_copy: bool,
    /// Whether the tab has a mock, or a link that could not be read, to turn off.
    pub can_turn_off: bool,
    /// Whether a short link failed to load.
    pub can_retry: bool,
    /// Whether `problems` has any that can be dismissed, which a short link that failed cannot.
    pub can_dismiss: bool,
    /// What the last action has to say, or why the draft cannot be applied.
    pub notice: Option<Notice>,
    pub banner: Option<Banner>,
    /// Whether the banner is folded to a chip.
    pub folded: bool,
    pub question: Option<Ask>,
    /// The answers that hold for later requests too.
    pub standing: Vec<StandingRow>,
    /// What went wrong on the page, in whole sentences.
    pub problems: Vec<String>,
    /// The key that opens and closes the box.
    pub shortcut: Option<String>,
    /// Whether the built-in launcher shows.
    pub launcher: bool,
}

/// A line that tells how something went.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockNotice"))]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub text: String,
    pub tone: Tone,
    /// Text that the clipboard refused, to be copied by hand.
    pub by_hand: Option<String>,
}

impl Notice {
    pub(super) fn of(parts: &[&str], tone: Tone) -> Option<Self> {
        Some(Self { text: parts.concat(), tone, by_hand: None })
    }
}

impl Client {
    /// What to draw now.
    pub fn view(&self) -> View {
        let recipe = self.draft.recipe();
        let faults = recipe.as_ref().err().map_or(&[][..], Vec::as_slice);
        let listed = |filter| {
            (
                self.rows(faults, filter),
                self.layer(Layer::Permission, filter),
                self.layer(Layer::Flag, filter),
            )
        };
        let mut filter = if self.sentence.is_read() { "" } else { self.filter.trim() };
        let mut lists = listed(filter);
        let matches = !(lists.0.is_empty() && lists.1.rows.is_empty() && lists.2.rows.is_empty());
        // Half a sentence matches nothing, and must not empty the list that it is about to change.
        if !matches && !self.field_is_filter() {
            filter = "";
            lists = listed(filter);
        }
        let (rows, permissions, flags) = lists;
        let blocked =
            faults.first().and_then(|fault| match fault.line.and_then(|line| self.draft.line(line)) {
                Some(line) => Notice::of(&["Fix ", key::label(&line.key), " to apply."], Tone::Error),
                None => Notice::of(&[&fault.message], Tone::Error),
            });
        let says_anything = recipe.as_ref().is_ok_and(|recipe| !says_nothing(recipe));
        let mocks_background = rows.iter().any(|row| row.group == Group::Background && row.state.is_some());
        let can_retry = self.page.short_link == Some(ShortLink::Failed);
        let banner = match self.page.short_link {
            Some(ShortLink::Loading) => Some(Banner::saying("Loading the shared mock…")),
            _ => Banner::new(self.applied.as_ref(), &self.page),
        };
        View {
            open: self.open,
            route: self.page.route.clone(),
            filter: self.filter.clone(),
            plans: self.page.plan,
            planning: self.sentence.is_busy(),
            plan_note: self.sentence.note(matches),
            can_plan_again: self.sentence.can_retry(),
            readings: self.sentence.readings,
            rows,
            search: self.search.as_ref().map(|search| search.view.clone()),
            real_as: self.real_as.clone(),
            role: self.layer(Layer::Role, "").rows.pop(),
            permissions,
            flags,
            can_search_flags: !self.flags.is_empty(),
            as_reloads: self.rules.server.is_some(),
            comments: self.comments_view(),
            menu: self.menu,
            background: self.unfolded(List::Calls) > 0 || mocks_background || !filter.is_empty(),
            everywhere: self.draft.is_everywhere(),
            can_apply: self.sentence.is_busy() || says_anything || (recipe.is_ok() && self.applied.is_some()),
            can_apply_in_place: recipe.is_ok() && self.changes_only_failures(),
            can_copy: self.sentence.is_busy()
                || says_anything
                || (recipe.is_ok() && !self.page.copies.is_empty()),
            can_turn_off: banner.is_some()
                || can_retry
                || self.page.exposure != Exposure::None
                || link::read(&self.page.url).is_some(),
            can_retry,
            can_dismiss: !self.page.problems.is_empty(),
            notice: self.notice.clone().or(blocked),
            launcher: self.has_launcher && self.page.shortcut.is_some() && !self.open && banner.is_none(),
            banner,
            folded: self.folded,
            question: self.question(),
            standing: self.standing(),
            problems: can_retry
                .then(|| NOT_LOADED.to_owned())
                .into_iter()
                .chain(self.page.problems.clone())
                .collect(),
            shortcut: self.page.shortcut.clone(),
        }
    }
}
