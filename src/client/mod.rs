//! The box without a browser: messages in, a view to draw and commands to carry out.
//!
//! The overlay and `createMockClient` are both this model, so they cannot disagree about a rule.

mod banner;
mod compare;
mod draft;
mod modifier;
mod rows;
mod share;
mod view;

use crate::recipe::{Recipe, State};
use crate::status::{Comparison, Snapshot};
pub use banner::{Ask, Banner};
pub use compare::{CodeLine, Sides};
use draft::Draft;
pub use modifier::Modifier;
pub use rows::{Field, Group, Row, Tone};
pub use share::{Store, Stored};
pub use view::{Notice, View};

/// What a reviewer can do. A number is a row's `id`, except in `Answer`, where it is a question's.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Open,
    Close,
    Toggle,
    /// Closes the menu if one is open, and else the box.
    Escape,
    Filter(String),
    /// Opens a row's menu, or closes whichever is open.
    Menu(Option<u32>),
    /// Folds a row's details out, or away.
    Details(u32),
    /// Folds telemetry out, or away.
    Background,
    /// Sets a row's state; none is Real.
    Pick(u32, Option<State>),
    /// Sets the state of a call by its key, whether or not the page has made it.
    PickKey(String, Option<State>),
    Modify(u32, Modifier, String),
    /// Lists a row's call once more, for another query or origin.
    Repeat(u32),
    /// Whether the mock stays on when the route changes.
    Everywhere(bool),
    Apply,
    TurnOff,
    CopyLink,
    CopyRecipe,
    /// Tries again to load the short link that failed.
    Retry,
    Release,
    Answer(u32, bool),
    Dismiss,
}

/// What the edge must do for a message.
#[derive(Debug, PartialEq)]
pub enum Command {
    /// Reload into this recipe, given as JSON.
    Apply(String),
    TurnOff,
    /// Write to the clipboard, then call [`Client::copied`].
    Copy(String),
    /// Store a recipe on the route, then copy the link that [`Client::stored`] gives.
    Store(Store),
    Retry,
    Release,
    Answer(u32, bool),
    Dismiss,
}

/// The state of one box.
#[derive(Default)]
pub struct Client {
    page: Snapshot,
    /// The tab's recipe, whichever route it is for.
    applied: Option<Recipe>,
    draft: Draft,
    open: bool,
    filter: String,
    menu: Option<u32>,
    details: Option<u32>,
    background: bool,
    notice: Option<Notice>,
    /// What to say once the clipboard has taken its text.
    copying: Option<Notice>,
    /// Whether the route stores recipes, once that is known.
    stores: Option<bool>,
    /// The before and after view, and the row of the report that it is for.
    compared: Option<(usize, Option<Sides>)>,
}

impl Client {
    /// Takes the page's latest snapshot. A new route or recipe starts a new draft.
    pub fn observe(&mut self, page: Snapshot) {
        let held = &self.page;
        if (&page.route, &page.recipe, page.applies) != (&held.route, &held.recipe, held.applies) {
            self.applied = page.recipe.as_deref().and_then(|json| Recipe::parse(json).ok());
            self.draft = Draft::new(self.applied.as_ref().filter(|_| page.applies), &page.route);
            (self.menu, self.details, self.notice) = (None, None, None);
        }
        if page.report != held.report {
            self.compared = None;
        }
        // A new call takes the id that the typed row had, and an open menu must follow the row.
        let on_typed = self.menu.is_some_and(|row| self.typed_line().is_some_and(|line| line.id == row));
        self.draft.meet(&page.calls);
        if on_typed {
            self.menu = self.typed_line().map(|line| line.id);
        }
        self.page = page;
    }

    /// Changes the state by one message, and says what else must happen.
    pub fn update(&mut self, message: Message) -> Option<Command> {
        let menu = self.menu.take();
        self.notice = None;
        match message {
            Message::Open => self.open = true,
            Message::Escape if menu.is_some() => {}
            Message::Toggle if !self.open => self.open = true,
            Message::Close | Message::Escape | Message::Toggle => {
                self.open = false;
                self.filter.clear();
            }
            Message::Filter(text) => self.filter = text,
            Message::Menu(row) => self.menu = row.filter(|_| row != menu),
            Message::Details(row) => self.details = Some(row).filter(|_| self.details != Some(row)),
            Message::Background => self.background = !self.background,
            Message::Pick(row, state) if self.draft.line(row).is_none() => {
                let typed = self.typed_line().filter(|line| line.id == row)?;
                self.draft.add(typed);
                self.draft.pick(row, state);
                self.filter.clear();
            }
            Message::Pick(row, state) => self.draft.pick(row, state),
            Message::PickKey(key, state) => {
                self.notice =
                    self.draft.pick_key(&key, state).err().map(|problem| {
                        Notice::new(["The key ", &key, " ", problem, "."].concat(), Tone::Error)
                    });
            }
            Message::Modify(row, modifier, text) => self.draft.modify(row, modifier, text),
            Message::Repeat(row) => self.details = self.draft.repeat(row),
            Message::Everywhere(everywhere) => self.draft.everywhere = everywhere,
            Message::Apply => return self.apply(),
            Message::TurnOff => return Some(Command::TurnOff),
            Message::CopyLink => return self.copy_link(),
            Message::CopyRecipe => return self.copy_recipe(),
            Message::Retry => return Some(Command::Retry),
            Message::Release => return Some(Command::Release),
            Message::Answer(question, send) => return Some(Command::Answer(question, send)),
            Message::Dismiss => return Some(Command::Dismiss),
        }
        None
    }

    /// Hears whether the clipboard took the text. If it did not, the box shows it.
    pub fn copied(&mut self, taken: bool) {
        let Some(done) = self.copying.clone() else { return };
        let refused = "The browser refused the clipboard. Copy it from here:";
        self.notice = Some(if taken {
            Notice { by_hand: None, ..done }
        } else {
            Notice { text: refused.into(), tone: Tone::Warning, ..done }
        });
    }

    /// The row of the report whose comparison the view needs and lacks.
    pub fn wanted_comparison(&self) -> Option<usize> {
        let row = self.draft.line(self.details.filter(|_| self.open)?)?.report_row()?;
        self.compared.as_ref().is_none_or(|(held, _)| *held != row).then_some(row)
    }

    /// Takes what the page has for [`Client::wanted_comparison`].
    pub fn compare(&mut self, row: usize, comparison: Option<&Comparison>) {
        self.compared = Some((row, comparison.map(Sides::new)));
    }

    /// The draft, if it is valid and says anything.
    fn shareable(&self) -> Option<Recipe> {
        self.draft.recipe().ok().filter(|recipe| !says_nothing(recipe))
    }

    fn apply(&self) -> Option<Command> {
        let recipe = self.draft.recipe().ok()?;
        if says_nothing(&recipe) {
            self.page.applies.then_some(Command::TurnOff)
        } else {
            Some(Command::Apply(recipe.to_json()))
        }
    }

    fn copy_recipe(&mut self) -> Option<Command> {
        let json = self.shareable()?.to_json();
        self.copying =
            Some(Notice { text: "Recipe copied.".into(), tone: Tone::Plain, by_hand: Some(json.clone()) });
        Some(Command::Copy(json))
    }
}

fn says_nothing(recipe: &Recipe) -> bool {
    recipe.calls.is_empty() && recipe.flags.is_none() && recipe.shown_as.is_none()
}

/// "1 hit", "2 hits".
fn counted(count: usize, noun: &str) -> String {
    [count.to_string().as_str(), " ", noun, if count == 1 { "" } else { "s" }].concat()
}
