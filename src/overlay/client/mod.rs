//! The box without a browser: messages in, a view to draw and commands to carry out.
//!
//! The overlay and `createMockClient` are both this model, so they cannot disagree about a rule.

mod banner;
mod comments;
mod compare;
mod draft;
mod message;
mod modifier;
mod overrides;
mod panel;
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
use maple_core::mask::{self, Masked};
use maple_core::recipe::{Recipe, State};
use maple_core::status::{Comparison, Snapshot, Verdict};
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
    /// The key of each call that the tab has made on any route, newest first.
    pub tab_calls: Vec<String>,
    /// The rung of each shape that was asked for; blank for a call that has none.
    rungs: Vec<(String, String)>,
    /// The tab's recipe, whichever route it is for.
    applied: Option<Recipe>,
    draft: Draft,
    open: bool,
    /// Whether a host draws it, with controls that need not wait for `open`.
    undrawn: bool,
    filter: String,
    sentence: sentence::Sentence,
    search: Option<search::Search>,
    comments: Comments,
    menu: Option<u32>,
    details: Option<u32>,
    /// How many rows of each [`List`] are folded out.
    unfolded: [usize; 3],
    folded: bool,
    ticks: question::Ticks,
    notice: Option<Notice>,
    /// What to say once the clipboard has taken its text.
    copying: Option<Notice>,
    /// Whether the route stores recipes, once that is known.
    stores: Option<bool>,
    /// The before and after view, and the row of the report that it is for.
    compared: Option<(usize, Option<Sides>)>,
}

impl Client {
    /// The model for a host's own controls.
    pub fn undrawn() -> Self {
        Self { undrawn: true, ..Self::default() }
    }

    /// Takes the page's latest snapshot. A new route or recipe starts a new draft.
    pub fn observe(&mut self, page: Snapshot) {
        let (moved, changed) = (page.route != self.page.route, page.recipe != self.page.recipe);
        if moved || changed || page.applies != self.page.applies {
            self.applied = page.recipe.as_deref().and_then(|json| Recipe::parse(json).ok());
            self.draft = Draft::new(self.applied.as_ref().filter(|_| page.applies), &page.route);
            self.draft.reads = self.applied.iter().flat_map(|recipe| recipe.reads.clone()).collect();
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
        self.comments.follow(&self.page.url, &page.url);
        self.page = page;
        self.list_results();
    }

    /// Changes the state by one message, and says what else must happen.
    pub fn update(&mut self, message: Message) -> Option<Command> {
        let (menu, edits) = (self.menu.take(), self.draft.edits);
        self.notice = None;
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
            Message::Everywhere(everywhere) => self.draft.everywhere = everywhere,
            Message::Apply if self.sentence.is_busy() => return self.apply_once_read(),
            Message::Apply => return self.apply(),
            Message::ApplyInPlace => return self.apply_in_place(),
            Message::TurnOff => return Some(Command::TurnOff),
            Message::CopyLink => return self.copy_link(),
            Message::CopyRecipe => return self.copy_recipe(),
            Message::Paste(None) => return Some(Command::Paste),
            Message::Paste(Some(text)) => return self.paste(&text),
            Message::Comments(open) => self.comments.show(open),
            Message::Write(text) => return self.comments.write(text),
            Message::Attach(image) => return self.comments.attach(image),
            Message::SendComment => return self.comments.send(),
            Message::Resolve(id) => return self.comments.resolve(&id),
            Message::Replay(id) => return self.comments.replay(&id),
            Message::Fold(folded) => self.folded = folded,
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
            Job::Plan => command = self.planned(reply),
            Job::Search => self.documented(reply),
            Job::Paste if status == 200 => self.take(Recipe::parse(body)),
            Job::Paste => self.notice = reply.failure("The short link's recipe could not be loaded"),
            Job::Comments => self.comments.listed(reply),
            Job::Comment | Job::Resolve => command = self.comments.written(job, reply),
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

    /// The draft, if it is valid and has no secret, which the tab would otherwise store. One that has any
    /// loses them, and is shown to the reviewer again.
    fn appliable(&mut self) -> Option<Recipe> {
        let whole = self.draft.recipe().ok()?;
        let Masked { value: recipe, left_out } = mask::recipe(&whole);
        // A pasted link opens whole, as it would from the address bar.
        let Some(sentence) = left_out.sentence().filter(|_| self.draft.edits > 0) else { return Some(whole) };
        self.draft.replace(&recipe, &self.page.route);
        self.notice = Notice::of(&[&sentence, " Apply again to go on."], Tone::Warning);
        None
    }

    fn apply(&mut self) -> Option<Command> {
        let recipe = self.appliable()?;
        if says_nothing(&recipe) {
            self.page.applies.then_some(Command::TurnOff)
        } else {
            Some(Command::Apply(recipe.to_json()))
        }
    }

    /// Whether all that the draft changes is which calls fail or wait. The page has no data of theirs to
    /// fetch again, so its next request shows the change.
    fn needs_no_reload(&self) -> bool {
        let mut changed = self.draft.lines.iter().filter(|line| line.is_changed()).peekable();
        let only_fails = |line: &draft::Line| {
            let states = [line.rule.state, line.applied.as_ref().and_then(|(_, rule)| rule.state)];
            let on_server = self.page.calls.iter().any(|call| call.server && line.is_about(call));
            !on_server && states.iter().flatten().all(|state| state.body().is_none())
        };
        changed.peek().is_some() && changed.all(only_fails) && !self.draft.overrides.are_changed()
    }

    fn apply_in_place(&mut self) -> Option<Command> {
        let recipe = self.appliable().filter(|_| self.needs_no_reload())?;
        self.notice = Notice::of(&["In force from the page's next request."], Tone::Plain);
        Some(Command::InPlace((!says_nothing(&recipe)).then(|| recipe.to_json())))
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
