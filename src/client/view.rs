//! Everything there is to draw, as plain data with its wording done.

use serde::Serialize;

use super::{Ask, Banner, Client, Group, Row, Tone, says_nothing};
use crate::recipe::{key, link};
use crate::status::ShortLink;

const NOT_LOADED: &str =
    "The shared mock could not be loaded. This page shows real data, and its writes are blocked.";

/// The state of the box and the banner.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockClientState"))]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub open: bool,
    /// The page's route pattern.
    pub route: String,
    pub filter: String,
    /// The rows that match the filter, in the order to list them.
    pub rows: Vec<Row>,
    /// The row whose menu is open.
    pub menu: Option<u32>,
    /// Whether the `background` group is folded out.
    pub background: bool,
    /// Whether the draft applies on every route.
    pub everywhere: bool,
    pub can_apply: bool,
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
    pub question: Option<Ask>,
    /// What went wrong on the page, in whole sentences.
    pub problems: Vec<String>,
    /// The key that opens and closes the box.
    pub shortcut: Option<String>,
}

/// A line above the box's buttons.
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
    pub(super) fn new(text: String, tone: Tone) -> Self {
        Self { text, tone, by_hand: None }
    }
}

impl Client {
    /// What to draw now.
    pub fn view(&self) -> View {
        let recipe = self.draft.recipe();
        let faults = recipe.as_ref().err().map_or(&[][..], Vec::as_slice);
        let rows = self.rows(faults);
        let blocked = faults.first().map(|fault| {
            let line = fault.line.and_then(|line| self.draft.line(line));
            let text = line.map(|line| ["Fix ", key::label(&line.key), " to apply."].concat());
            Notice::new(text.unwrap_or_else(|| fault.message.clone()), Tone::Error)
        });
        let can_copy = recipe.as_ref().is_ok_and(|recipe| !says_nothing(recipe));
        let mocks_background = rows.iter().any(|row| row.group == Group::Background && row.state.is_some());
        let can_retry = self.page.short_link == Some(ShortLink::Failed);
        let banner = match self.page.short_link {
            Some(ShortLink::Loading) => Some(Banner::saying("Loading the shared mock…")),
            _ => self.applied.as_ref().map(|recipe| Banner::new(recipe, &self.page)),
        };
        View {
            open: self.open,
            route: self.page.route.clone(),
            filter: self.filter.clone(),
            rows,
            menu: self.menu,
            background: self.background || mocks_background || !self.filter.trim().is_empty(),
            everywhere: self.draft.everywhere,
            can_apply: can_copy || (recipe.is_ok() && self.page.applies),
            can_copy,
            can_turn_off: banner.is_some() || can_retry || link::read(&self.page.url).is_some(),
            can_retry,
            can_dismiss: !self.page.problems.is_empty(),
            notice: self.notice.clone().or(blocked),
            banner,
            question: Ask::first(&self.page.questions),
            problems: can_retry
                .then(|| NOT_LOADED.to_owned())
                .into_iter()
                .chain(self.page.problems.clone())
                .collect(),
            shortcut: self.page.shortcut.clone(),
        }
    }
}
