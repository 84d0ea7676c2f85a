//! The box without a browser: messages in, a view to draw and commands to carry out.
//!
//! The overlay and `createMockClient` are both this model, so they cannot disagree about a rule.

mod apply;
mod banner;
mod comments;
mod compare;
mod draft;
mod message;
mod modifier;
mod overrides;
mod panel;
mod query;
mod question;
mod rows;
mod search;
mod sentence;
mod share;
mod view;

pub use banner::Banner;
pub use comments::{Comment, Comments, Setting};
pub use compare::{CodeLine, Sides};
use draft::Draft;
use maple_core::json::{Doc, Node};
use maple_core::layers::{Identity, Rules};
use maple_core::recipe::{Recipe, State};
use maple_core::status::{Comparison, SeenCall, Snapshot, Verdict};
use maple_core::words::mentions;
pub use message::{Command, Job, Message};
pub use modifier::Modifier;
pub use overrides::Layer;
pub use panel::{Choice, Flag, LayerList, LayerRow};
pub use question::{Ask, AskRow, StandingRow};
pub use rows::{Field, Group, Row, Tone};
pub use search::{List, SearchView};
pub use share::{Store, Stored, is_recipe};
pub use view::{Notice, View};

/// The state of one box.
#[derive(Default)]
pub struct Client {
    page: Snapshot,
    /// The page's flags, which the edge keeps current while the model is watched.
    pub flags: Vec<Flag>,
    /// The host's identity rules, once they are known.
    pub rules: Rules,
    /// Who the reviewer really is, once that is known.
    pub real_as: Option<Identity>,
    /// The calls of every route of the tab, newest first. The edge reads them for the messages that need them.
    pub tab_calls: Vec<SeenCall>,
    /// The rung of each shape that was asked for; blank for a call that has none.
    rungs: Vec<(String, String)>,
    /// The tab's recipe, whichever route it is for.
    applied: Option<Recipe>,
    /// Whether the page loaded with no mock on, so that any recipe was put in force in place.
    began_unmocked: bool,
    draft: Draft,
    open: bool,
    /// Whether a host draws it, with controls that need not wait for `open`.
    undrawn: bool,
    has_launcher: bool,
    filter: String,
    sentence: sentence::Sentence,
    search: Option<search::Search>,
    comments: Comments,
    menu: Option<u32>,
    details: Option<u32>,
    /// A row of the report, and the paths that its `list` and its `id` could have.
    offers: Option<(usize, [Vec<String>; 2])>,
    /// How many rows of each [`List`] are folded out.
    unfolded: [usize; 3],
    folded: bool,
    ticks: question::Ticks,
    notice: Option<Notice>,
    /// What to say once the clipboard has taken its text.
    copying: Option<Notice>,
    /// The message that copies the draft, while it waits for the sentence to be planned.
    copy_when_planned: Option<Message>,
    /// Whether the route stores recipes, once that is known.
    stores: Option<bool>,
    /// The before and after view, and the row of the report that it is for.
    compared: Option<(usize, Option<Sides>)>,
}

impl Client {
    /// The model for the box, with a launcher unless that is not wanted.
    pub fn drawn(has_launcher: bool) -> Self {
        Self { has_launcher, ..Self::default() }
    }

    /// The model for a host's own controls.
    pub fn undrawn() -> Self {
        Self { undrawn: true, ..Self::default() }
    }

    /// Takes the page's latest snapshot. A new route or recipe starts a new draft.
    pub fn observe(&mut self, page: Snapshot) {
        self.leave_comments_for(&page.url);
        let (moved, changed) = (page.route != self.page.route, page.recipe != self.page.recipe);
        self.began_unmocked |= self.page.url.is_empty() && page.recipe.is_none() && page.short_link.is_none();
        if moved || changed || page.applies != self.page.applies {
            self.applied = page.recipe.as_deref().and_then(|json| Recipe::parse(json).ok());
            self.draft = Draft::new(self.applied.as_ref(), &page);
            (self.menu, self.details, self.search) = (None, None, None);
            self.notice.take_if(|_| moved);
            self.folded &= !changed;
            self.forget_sentence();
        }
        if page.questions.is_empty() {
            self.ticks = question::Ticks::default();
        }
        if page.report != self.page.report {
            self.compared = None;
        }
        // A new call takes the id that the typed row had, and an open menu must follow the row.
        let on_typed = self.menu.is_some_and(|row| self.typed_line().is_some_and(|line| line.id == row));
        self.draft.meet(&page.calls);
        if on_typed {
            self.menu = self.typed_line().map(|line| line.id);
        }
        self.page = page;
        self.follow_place();
        self.list_results();
    }

    /// Changes the state by one message, and says what else must happen.
    pub fn update(&mut self, message: Message) -> Option<Command> {
        let (menu, edits) = (self.menu.take(), self.draft.edits);
        (self.notice, self.copy_when_planned) = (None, None);
        let command = self.act(message, menu);
        if self.draft.edits != edits {
            self.sentence.yield_draft();
        }
        self.list_results();
        command
    }

    fn act(&mut self, message: Message, menu: Option<u32>) -> Option<Command> {
        match message {
            Message::Open => (self.open, self.comments.open) = (true, false),
            Message::Escape if menu.is_some() => {}
            Message::Escape if self.comments.open => self.comments.open = false,
            Message::Escape if self.search.is_some() => return self.search(None),
            Message::Toggle if !self.open => self.open = true,
            Message::Close | Message::Escape | Message::Toggle => {
                (self.open, self.comments.open) = (false, false);
                self.search(None);
                // A sentence that is in the draft stays in the field, where it can be taken back.
                if !self.sentence.is_read() {
                    return self.say(String::new());
                }
            }
            Message::Filter(text) if is_recipe(&text) => return self.paste(&text),
            Message::Filter(text) => return self.say(text),
            Message::Plan => return self.plan_after(0),
            Message::Menu(row) => self.menu = row.filter(|_| row != menu),
            Message::Details(row) => self.details = Some(row).filter(|_| self.details != Some(row)),
            Message::Unfold(list) => {
                let shown = self.unfolded.get_mut(list as usize)?;
                *shown = if *shown == 0 { panel::PAGE } else { 0 };
            }
            Message::More(list) if self.searching(list).is_some() => return self.more_results(),
            Message::More(list) => {
                let shown = self.unfolded.get_mut(list as usize)?;
                *shown = panel::PAGE + panel::PAGE.max(*shown);
            }
            Message::Search(list) => return self.search(list),
            Message::Seek(text) => return self.seek(text),
            Message::Pick(row, state) => self.pick(row, state)?,
            Message::PickKey(key, state) => {
                let problem = self.draft.pick_key(&key, state).err()?;
                self.notice = Notice::of(&["The key ", &key, " ", problem, "."], Tone::Error);
            }
            Message::Step(row, forward) => {
                let stops = State::ALL.len() + 1;
                let state = self.draft.line(row).and_then(|line| line.rule.state);
                let at = state.map_or(stops - 1, |state| state as usize);
                self.pick(row, State::ALL.get((at + if forward { 1 } else { stops - 1 }) % stops).copied())?;
            }
            Message::Modify(row, modifier, text) => self.draft.modify(row, modifier, text),
            Message::Repeat(row) => self.details = self.draft.repeat(row),
            Message::Set(layer, key, value) => {
                self.draft.set(layer, &key, value, None);
                return self.apply().filter(|_| layer != Layer::Flag && self.rules.server.is_some());
            }
            Message::Type(key, text) => self.type_flag(&key, text),
            Message::Everywhere(everywhere) => self.draft.set_everywhere(everywhere),
            Message::Apply if self.sentence.is_busy() => return self.apply_once_read(),
            Message::Apply => return self.apply(),
            Message::ApplyInPlace => return self.apply_in_place(),
            Message::TurnOff => return Some(self.turn_off()),
            Message::CopyLink | Message::CopyRecipe if self.sentence.is_busy() => {
                self.copy_when_planned = Some(message);
                return self.plan_after(0);
            }
            Message::CopyLink => return self.copy_link(),
            Message::CopyRecipe => return self.copy_recipe(),
            Message::Paste(None) => return Some(Command::Paste),
            Message::Paste(Some(text)) => return self.paste(&text),
            Message::Comments(open) => self.comments.show(open),
            Message::Write(text) => return self.write_comment(text),
            Message::Attach(image) => return self.comments.attach(image).inspect(|_| self.note_place()),
            Message::SendComment => return self.comments.send(),
            Message::Resolve(id) => return self.comments.set_resolved(&id, true),
            Message::Reopen(id) => return self.comments.set_resolved(&id, false),
            Message::Replay(id) => return self.replay(&id),
            Message::Fold(folded) => self.folded = folded,
            Message::HideLauncher => {
                self.has_launcher = false;
                return Some(Command::HideLauncher);
            }
            Message::Retry => return Some(Command::Retry),
            Message::Release => return Some(Command::Release),
            Message::Choose(row, chosen) => self.ticks.choose(row, chosen),
            Message::Remember(remember) => self.ticks.remember = remember,
            Message::Answer(question, verdict) => return self.answer(question, verdict),
            Message::TakeBack(name) => return Some(Command::TakeBack(name)),
            Message::Dismiss => return Some(Command::Dismiss),
        }
        None
    }

    fn pick(&mut self, row: u32, state: Option<State>) -> Option<()> {
        if self.draft.line(row).is_none() {
            self.draft.add(self.typed_line().filter(|line| line.id == row)?);
            self.filter.clear();
        }
        self.draft.pick(row, state);
        Some(())
    }

    /// Hears the answer to a [`Command::Request`], or the planner's. Its status is 0 if there was none.
    pub fn answered(&mut self, job: Job, status: u16, body: &str) -> Option<Command> {
        let doc = Doc::parse(body.as_bytes()).ok();
        let reply = Reply { status, body: doc.as_ref().map(Doc::root) };
        let mut command = None;
        match job {
            Job::Plan => command = self.planned(reply).or(self.copy_planned()),
            Job::Search => self.documented(reply),
            Job::Paste if status == 200 => self.take(Recipe::parse(body)),
            Job::Paste if status == 404 => self.notice = Notice::of(&[share::EXPIRED], Tone::Error),
            Job::Paste => self.notice = reply.failure("The short link's recipe could not be loaded"),
            Job::Comments => command = self.comments.listed(reply),
            Job::AllComments => self.comments.listed_all(reply),
            Job::Comment => command = self.comments.sent(reply),
            Job::Resolve | Job::Reopen => self.comments.status_set(job, reply),
        }
        self.list_results();
        command
    }

    /// Whether the model still waits for a job, which the edge otherwise abandons.
    pub fn awaits(&self, job: Job) -> bool {
        match job {
            Job::Plan => self.sentence.is_busy(),
            Job::Search => self.searching(List::Calls).is_some(),
            _ => true,
        }
    }

    /// Whether anyone may be looking at more than the banner.
    pub fn is_watched(&self) -> bool {
        self.open || self.undrawn
    }

    /// The base URL of Maple's route.
    pub fn endpoint(&self) -> &str {
        self.page.endpoint.trim_end_matches('/')
    }

    /// The listed calls whose shapes have not been asked for, which from now on they have.
    pub fn wanted_shapes(&mut self) -> Vec<String> {
        let mut keys = Vec::new();
        for call in self.page.calls.iter().filter(|call| self.open && !call.background) {
            if !self.rungs.iter().any(|(key, _)| *key == call.key) {
                self.rungs.push((call.key.clone(), String::new()));
                keys.push(call.key.clone());
            }
        }
        keys
    }

    /// Takes the rung that a call's shape came from.
    pub fn shaped(&mut self, key: &str, rung: String) {
        if let Some((_, held)) = self.rungs.iter_mut().find(|(held, _)| held == key) {
            *held = rung;
        }
    }

    /// The row of the report whose comparison the view needs and lacks.
    pub fn wanted_comparison(&self) -> Option<usize> {
        let row = self.draft.line(self.details.filter(|_| self.open)?)?.report_row()?;
        self.compared.as_ref().is_none_or(|(held, _)| *held != row).then_some(row)
    }

    /// Takes what the page has for [`Client::wanted_comparison`].
    pub fn compare(&mut self, row: usize, comparison: Option<&Comparison>) {
        self.compared = Some((row, comparison.map(Sides::new)));
        self.offers = comparison.map(|both| (row, [both.lists.clone(), both.ids.clone()]));
    }

    /// The draft, if it is valid and says anything; or on a made-up item's page, the mock that made it up.
    fn shareable(&self) -> Option<Recipe> {
        let made_it_up = || (!self.page.copies.is_empty()).then(|| self.applied.clone().unwrap_or_default());
        let draft = Some(self.draft.recipe().ok()?).filter(|recipe| !says_nothing(recipe));
        Some(self.for_others(draft.or_else(made_it_up)?))
    }

    /// A recipe with what another browser needs to open this page under it.
    fn for_others(&self, mut recipe: Recipe) -> Recipe {
        for standing in self.page.standing.iter().filter(|standing| standing.verdict == Verdict::Reads) {
            if !recipe.reads.contains(&standing.name) {
                recipe.reads.push(standing.name.clone());
            }
        }
        Recipe { copies: self.page.copies.clone(), ..recipe }
    }
}

/// What the route answered.
#[derive(Clone, Copy)]
struct Reply<'a> {
    status: u16,
    body: Option<Node<'a>>,
}

impl<'a> Reply<'a> {
    /// A member of an answer that succeeded.
    fn get(self, name: &str) -> Option<Node<'a>> {
        self.body.filter(|_| self.status == 200)?.get(name)
    }

    /// Says what failed, and why in the route's own words where it gave any.
    fn failure(self, what: &str) -> Option<Notice> {
        let cause = match self.body.and_then(|body| body.string("error")) {
            Some(error) => error.into_owned(),
            None if self.status == 0 => "The server did not answer.".to_owned(),
            None => format!("The server answered {}.", self.status),
        };
        Notice::of(&[what, ". ", &cause], Tone::Error)
    }
}

/// A member that is a string, or else nothing.
fn string(object: Node, name: &str) -> String {
    object.string(name).unwrap_or_default().into_owned()
}

/// Whether every word of `words` is somewhere in `parts`, case aside.
fn has_words(parts: &[&str], words: &str) -> bool {
    let text = parts.join(" ").to_ascii_lowercase();
    words.to_ascii_lowercase().split_ascii_whitespace().all(|word| mentions(&text, word))
}

fn says_nothing(recipe: &Recipe) -> bool {
    recipe.calls.is_empty() && recipe.flags.is_none() && recipe.shown_as.is_none()
}
