//! The recipe being written. It has a line for every call that the box lists, mocked or not, and a
//! line keeps its id while it is edited, so that the control with the focus stays the same control.

use super::overrides::{Layer, Overrides};
use super::{Modifier, query};
use maple_core::json::{Object, array};
use maple_core::recipe::{Entry, Issue, RawJson, Recipe, State, key};
use maple_core::status::{SeenCall, Snapshot};
use maple_core::words::number;

/// What is asked of a call: a state, or none for Real, and the text of each modifier.
#[derive(Clone, Default, PartialEq)]
pub struct Rule {
    pub state: Option<State>,
    texts: [String; Modifier::ALL.len()],
}

impl Rule {
    pub fn of(entry: &Entry) -> Self {
        Self { state: Some(entry.state), texts: Modifier::ALL.map(|modifier| modifier.read(entry)) }
    }

    pub fn text(&self, modifier: Modifier) -> &str {
        self.texts.get(modifier as usize).map_or("", String::as_str)
    }

    fn set(&mut self, modifier: Modifier, text: String) {
        if let Some(held) = self.texts.get_mut(modifier as usize) {
            *held = text;
        }
    }

    /// The modifiers that the recipe will carry.
    pub fn modifiers(&self) -> impl Iterator<Item = (Modifier, &str)> {
        let suited = |modifier: &Modifier| self.state.is_none_or(|state| modifier.suits(state));
        let texts = Modifier::ALL.into_iter().filter(suited).map(|one| (one, self.text(one).trim()));
        texts.filter(|(_, text)| !text.is_empty())
    }
}

/// One row of the box.
#[derive(Clone, Default)]
pub struct Line {
    pub id: u32,
    pub key: String,
    pub rule: Rule,
    /// The origin of the page's call that this line stands for.
    pub seen_at: Option<String>,
    /// Its place in the recipe in force, and what that asks.
    pub applied: Option<(usize, Rule)>,
    /// Where "Search all" found it, if that is how it came to be here.
    pub found_in: Option<&'static str>,
    /// Whether the sentence gave it its state.
    pub planned: bool,
    /// Whether it came from a recipe with another page's route.
    pub is_elsewhere: bool,
}

impl Line {
    /// Its row of the report, which tells of it only until it is edited.
    pub fn report_row(&self) -> Option<usize> {
        self.applied.as_ref().filter(|(_, rule)| *rule == self.rule).map(|(row, _)| *row)
    }

    /// Whether applying the draft would change what becomes of its call.
    pub fn is_changed(&self) -> bool {
        self.report_row().is_none() && (self.rule.state.is_some() || self.applied.is_some())
    }

    /// Whether it names one of the page's calls.
    pub fn is_about(&self, call: &SeenCall) -> bool {
        !self.is_elsewhere
            && self.key == call.key
            && self.seen_at.as_ref().is_none_or(|origin| *origin == call.origin)
    }

    fn json(&self) -> Option<String> {
        let entry = Object::new().text("key", &self.key).text("state", self.rule.state?.name());
        let add = |entry: Object, (one, text): (Modifier, &str)| entry.raw(one.name(), &one.json(text));
        Some(self.rule.modifiers().fold(entry, add).end())
    }
}

/// Something that keeps the draft from being applied.
pub struct Fault {
    pub line: Option<u32>,
    pub modifier: Option<Modifier>,
    pub message: String,
}

#[derive(Clone, Default)]
pub struct Draft {
    pub lines: Vec<Line>,
    pub overrides: Overrides,
    /// The page's address, and its route pattern.
    url: String,
    route: String,
    /// The sentence behind it.
    pub request: Option<String>,
    /// The `reads` of the recipe that it began as.
    pub reads: Vec<String>,
    /// How many changes have been made by hand.
    pub edits: u32,
    next_id: u32,
}

impl Draft {
    /// A draft of the tab's recipe, with what it sets on other pages, or an empty one.
    pub fn new(applied: Option<&Recipe>, page: &Snapshot) -> Self {
        let mut draft = Self { url: page.url.clone(), route: page.route.clone(), ..Self::default() };
        if let Some(applied) = applied {
            draft.take(applied);
            draft.overrides.mark_applied();
        }
        for (row, line) in draft.lines.iter_mut().enumerate() {
            line.applied = Some((row, line.rule.clone()));
        }
        draft.offer_everything();
        draft
    }

    /// Makes it say what `recipe` says and no more.
    pub fn replace(&mut self, recipe: &Recipe) {
        self.take(recipe);
        self.offer_everything();
    }

    fn take(&mut self, recipe: &Recipe) {
        self.lines.iter_mut().for_each(|line| line.rule.state = None);
        self.overrides.all.clear();
        self.overlay(&recipe.with_route_on_calls(), false);
        self.request = recipe.request.clone();
        self.reads = recipe.reads.clone();
    }

    /// Adds the lines for every read of this page and for every write, unless it has them.
    fn offer_everything(&mut self) {
        for any in [key::ANY_READS, key::ANY_WRITES] {
            if !self.lines.iter().any(|line| line.key == any && !line.is_elsewhere) {
                let mut line = self.blank(any);
                if any == key::ANY_READS {
                    line.rule.set(Modifier::Route, self.route.clone());
                }
                self.add(line);
            }
        }
    }

    /// Whether nothing that it mocks on this page is kept to one route.
    pub fn is_everywhere(&self) -> bool {
        let mut here = self.lines.iter().filter(|line| line.rule.state.is_some() && !line.is_elsewhere);
        here.all(|line| line.rule.text(Modifier::Route).trim().is_empty())
    }

    /// Keeps every line of this page to its route, or to none.
    pub fn set_everywhere(&mut self, everywhere: bool) {
        let route = if everywhere { "" } else { &self.route };
        for line in self.lines.iter_mut().filter(|line| !line.is_elsewhere) {
            line.rule.set(Modifier::Route, route.to_owned());
        }
    }

    /// Sets the calls and the layers that `recipe` names, and leaves the rest.
    pub fn overlay(&mut self, recipe: &Recipe, planned: bool) {
        for entry in &recipe.calls {
            self.put(entry, planned);
        }
        self.overrides.overlay(recipe, planned);
    }

    /// Gives an entry's rule to the line for the same requests, which is added if there is none.
    fn put(&mut self, entry: &Entry, planned: bool) {
        let (mut rule, is_elsewhere) = (Rule::of(entry), !entry.applies_at(&self.url));
        let same = |line: &&mut Line| {
            let agrees = |modifier| line.rule.text(modifier) == rule.text(modifier);
            let is_free = !is_elsewhere && !line.is_elsewhere && (planned || line.rule.state.is_none());
            line.key == entry.key
                && agrees(Modifier::Query)
                && agrees(Modifier::Origin)
                && (is_free || agrees(Modifier::Route))
        };
        let Some(line) = self.lines.iter_mut().find(same) else {
            return self.add(Line { rule, planned, is_elsewhere, ..self.blank(&entry.key) });
        };
        // A sentence says nothing of routes.
        if planned {
            rule.set(Modifier::Route, line.rule.text(Modifier::Route).to_owned());
        }
        (line.rule, line.planned) = (rule, planned);
    }

    /// Adds a line for a call that a search found, unless it has one.
    pub fn offer(&mut self, key: &str, found_in: &'static str) {
        if !self.lines.iter().any(|line| line.key == key && !line.is_elsewhere) {
            self.add(Line { found_in: Some(found_in), ..self.blank(key) });
        }
    }

    /// Gives each of the page's calls a line. A key seen at two origins gets one for each.
    pub fn meet(&mut self, calls: &[SeenCall]) {
        // An untouched line goes when the page's bounded inventory forgets its call.
        self.lines.retain(|line| {
            let untouched = line.seen_at.is_some() && line.rule.state.is_none() && line.applied.is_none();
            !untouched || calls.iter().any(|call| line.is_about(call))
        });
        let mut by_key: Vec<&SeenCall> = Vec::new();
        for call in calls {
            by_key.insert(by_key.partition_point(|held| held.key <= call.key), call);
        }
        for namesakes in by_key.chunk_by(|one, other| one.key == other.key) {
            for call in namesakes {
                self.seat(call, namesakes.len() > 1);
            }
        }
    }

    fn seat(&mut self, call: &SeenCall, ambiguous: bool) {
        let stands_for =
            |line: &&mut Line| line.key == call.key && line.seen_at.as_ref() == Some(&call.origin);
        if let Some(line) = self.lines.iter_mut().find(stands_for) {
            if ambiguous && line.rule == Rule::default() {
                line.rule.set(Modifier::Origin, call.origin.clone());
            }
            return;
        }
        let fits = |line: &&mut Line| {
            let origin = line.rule.text(Modifier::Origin);
            let at_origin = origin == call.origin || (origin.is_empty() && !ambiguous);
            line.key == call.key && line.seen_at.is_none() && !line.is_elsewhere && at_origin
        };
        if let Some(line) = self.lines.iter_mut().find(fits) {
            line.seen_at = Some(call.origin.clone());
            return;
        }
        let mut line = Line { seen_at: Some(call.origin.clone()), ..self.blank(&call.key) };
        if ambiguous {
            line.rule.set(Modifier::Origin, call.origin.clone());
        }
        self.add(line);
    }

    /// The next line, not yet added.
    fn blank(&self, key: &str) -> Line {
        Line { id: self.next_id, key: key.to_owned(), ..Line::default() }
    }

    pub fn add(&mut self, line: Line) {
        self.next_id += 1;
        self.lines.push(line);
    }

    pub fn line(&self, id: u32) -> Option<&Line> {
        self.lines.iter().find(|line| line.id == id)
    }

    /// The line that typed text names: one of the draft's, or a new one that is not yet added.
    pub fn named(&self, text: &str) -> Result<Line, &'static str> {
        let entry = maple_core::mask::entry(&key::typed(text, State::Empty)?).value;
        let rule = Rule { state: None, ..Rule::of(&entry) };
        let same = |line: &&Line| {
            let origin = line.rule.text(Modifier::Origin);
            let at = |wanted: &String| origin == wanted || line.seen_at.as_ref() == Some(wanted);
            line.key == entry.key
                && !line.is_elsewhere
                && line.rule.text(Modifier::Query) == rule.text(Modifier::Query)
                && entry.origin.as_ref().map_or(origin.is_empty(), at)
        };
        let held = self.lines.iter().find(same).cloned();
        Ok(held.unwrap_or_else(|| Line { rule, ..self.blank(&entry.key) }))
    }

    pub fn pick(&mut self, id: u32, state: Option<State>) {
        self.edit(id, |rule| rule.state = state);
    }

    pub fn pick_key(&mut self, key: &str, state: Option<State>) -> Result<(), &'static str> {
        let line = self.named(key)?;
        let id = line.id;
        if self.line(id).is_none() {
            self.add(line);
        }
        self.pick(id, state);
        Ok(())
    }

    pub fn modify(&mut self, id: u32, modifier: Modifier, text: String) {
        self.edit(id, |rule| rule.set(modifier, text));
    }

    fn edit(&mut self, id: u32, change: impl FnOnce(&mut Rule)) {
        if let Some(line) = self.lines.iter_mut().find(|line| line.id == id) {
            change(&mut line.rule);
            self.edited();
        }
    }

    /// Overrides the role, a permission or a flag by hand.
    pub fn set(&mut self, layer: Layer, key: &str, value: Option<RawJson>, typed: Option<String>) {
        self.overrides.set(layer, key, value, typed, false);
        self.edited();
    }

    fn edited(&mut self) {
        // The words that asked for the old recipe no longer describe it.
        self.request = None;
        self.edits += 1;
    }

    /// Adds another line for the same call and state, and gives its id.
    pub fn repeat(&mut self, id: u32) -> Option<u32> {
        let source = self.line(id)?;
        let mut line = self.blank(&source.key);
        line.rule.state = source.rule.state;
        line.rule.set(Modifier::Origin, source.rule.text(Modifier::Origin).to_owned());
        let added = line.id;
        self.add(line);
        self.edited();
        Some(added)
    }

    /// The recipe that the draft says, read back through the validator.
    pub fn recipe(&self) -> Result<Recipe, Vec<Fault>> {
        if let Some(key) = self.overrides.unreadable() {
            let message = format!("Fix {key} to apply.");
            return Err(vec![Fault { line: None, modifier: None, message }]);
        }
        let calls: Vec<_> = self.lines.iter().filter_map(Line::json).collect();
        let json = Object::new()
            .raw("version", "4")
            .raw("reads", &maple_core::layers::list(&self.reads))
            .raw("calls", &array(&calls))
            .raw_if("flags", self.overrides.object(Layer::Flag).as_deref())
            .raw_if("as", self.overrides.shown_as().as_deref())
            .text_if("request", self.request.as_deref());
        Recipe::parse(&json.end())
            .map_err(|invalid| invalid.issues.iter().map(|one| self.fault(one)).collect())
    }

    fn fault(&self, Issue { path, message }: &Issue) -> Fault {
        let mut steps = path.split('.').skip(1);
        let place = steps.next().and_then(|place| Some(number(place.as_bytes())? as usize));
        let line =
            place.and_then(|place| self.lines.iter().filter(|line| line.rule.state.is_some()).nth(place));
        let modifier = steps.next().and_then(Modifier::from_name);
        let message = match (modifier, line) {
            (Some(Modifier::Query), Some(line)) if query::json(line.rule.text(Modifier::Query)).is_none() => {
                query::UNREADABLE.to_owned()
            }
            (Some(modifier), _) => format!("{} {message}.", modifier.label()),
            // A line's key is always well formed, so the validator's only objection is a repeat.
            (None, Some(_)) => "Needs a query, an origin or a route that sets it apart.".to_owned(),
            (None, None) => format!("The recipe {message}."),
        };
        Fault { line: line.map(|line| line.id), modifier, message }
    }
}
