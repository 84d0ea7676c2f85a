//! The recipe's validator. It lists every problem at once, drops fields that it does not know, and
//! refuses what it could only half apply.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::{Entry, MAX_BYTES, MAX_CALLS, MAX_COUNT, MAX_DELAY_MS, Recipe, State, Wanted, bare_json, key};
use crate::json::{Doc, Kind, Node, Object};
use crate::words::{digits, number};

/// One thing wrong with a recipe.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "RecipeIssue"))]
pub struct Issue {
    /// Where, such as `calls.0.key`; empty for the recipe as a whole.
    pub path: String,
    pub message: String,
}

/// Why a recipe cannot be read.
#[derive(Clone, Debug, PartialEq)]
pub struct InvalidRecipe {
    pub issues: Vec<Issue>,
}

impl InvalidRecipe {
    pub(super) fn whole(message: &str) -> Self {
        Self { issues: vec![Issue { path: String::new(), message: message.to_owned() }] }
    }

    /// Every issue, in one line.
    pub fn message(&self) -> String {
        let line = |Issue { path, message }: &Issue| {
            format!("{} {message}", if path.is_empty() { "the recipe" } else { path })
        };
        self.issues.iter().map(line).collect::<Vec<_>>().join("; ")
    }
}

pub(super) const TOO_LARGE: &str = "is larger than the limit of 256 KB";

impl Recipe {
    /// Reads JSON, as a program writes it or a person pastes it.
    pub fn parse(json: &str) -> Result<Self, InvalidRecipe> {
        if json.len() > MAX_BYTES {
            return Err(InvalidRecipe::whole(TOO_LARGE));
        }
        let bare;
        let doc = match Doc::parse(unwrapped(json).as_bytes()) {
            Ok(doc) => Ok(doc),
            Err(_) => {
                bare = bare_json(json);
                let is_wrapped =
                    !bare.trim_ascii_start().starts_with('{') || !bare.trim_ascii_end().ends_with('}');
                Doc::parse(if is_wrapped { unwrapped(&bare) } else { &bare }.as_bytes())
            }
        };
        let doc =
            doc.map_err(|error| InvalidRecipe::whole(&format!("cannot be read: {}", error.message())))?;
        if doc.root().kind() != Kind::Object {
            return Err(InvalidRecipe::whole("must be an object with a version and calls"));
        }
        let mut check = Check::default();
        let recipe = check.recipe(doc.root());
        if check.issues.is_empty() { Ok(recipe) } else { Err(InvalidRecipe { issues: check.issues }) }
    }
}

/// Text without the spaces, quotes or code fence that it was pasted in.
pub(super) fn unwrapped(text: &str) -> &str {
    let wrapping =
        |mark: char| mark.is_whitespace() || "\u{feff}\u{200b}\"'`“”‘’<>".chars().any(|held| held == mark);
    let text = text.trim_matches(wrapping);
    text.strip_prefix("json").unwrap_or(text).trim_start_matches(wrapping)
}

/// A number such as `3`, or `3.0` as a program with only floats writes it.
fn whole_number(node: Node) -> Option<u64> {
    let mut parts = node.raw().splitn(2, |byte| *byte == b'.');
    number(parts.next()?).filter(|_| parts.flatten().all(|digit| *digit == b'0'))
}

#[derive(Default)]
struct Check {
    issues: Vec<Issue>,
    /// The path of the object being read, with its trailing dot.
    at: String,
    /// Whether the recipe's version has a call's `exact`, `route` and `id`.
    is_version_4: bool,
}

impl Check {
    fn fail(&mut self, field: &str, message: &str) {
        let path = [&self.at, field].concat().trim_end_matches('.').to_owned();
        self.issues.push(Issue { path, message: message.to_owned() });
    }

    fn recipe(&mut self, root: Node) -> Recipe {
        let version = root.get("version").and_then(whole_number);
        match version {
            Some(1..=4) => {}
            Some(5..) => {
                self.fail("version", "is newer than this build, which reads versions 1 to 4");
                return Recipe::default();
            }
            _ => self.fail("version", "must be the number 1, 2, 3 or 4"),
        }
        self.is_version_4 = version >= Some(4);
        let calls = self.calls(root.get("calls"), version >= Some(3));
        let flags = self.object(root, "flags").map(|flags| self.keyed(flags, "flags", false));
        let shown_as = self.object(root, "as").map(|identity| self.identity(identity));
        let route = self.route(root);
        let recipe = Recipe {
            calls,
            flags,
            shown_as,
            route,
            request: self.text(root, "request"),
            ..Recipe::default()
        };
        // To an earlier version these fields are unknown, and so dropped.
        if version < Some(4) {
            return recipe;
        }
        Recipe { reads: self.reads(root.get("reads")), copies: self.copies(root), ..recipe }
    }

    fn reads(&mut self, given: Option<Node>) -> Vec<String> {
        let mut reads = Vec::new();
        if given.is_some_and(|list| list.kind() != Kind::Array || list.len() > MAX_CALLS) {
            self.fail("reads", "must be a list of at most 500 keys");
            return reads;
        }
        for (index, read) in given.into_iter().flat_map(Node::children).enumerate() {
            match key::typed(&read.as_str().unwrap_or_default(), State::Empty) {
                Ok(entry) if reads.contains(&entry.key) => {}
                Ok(entry) => reads.push(entry.key),
                Err(problem) => self.fail(&format!("reads.{index}"), problem),
            }
        }
        reads
    }

    fn copies(&mut self, root: Node) -> Vec<(String, String)> {
        let mut copies = Vec::new();
        for copy in self.object(root, "copies").into_iter().flat_map(Node::children) {
            match copy.as_str().filter(|source| !source.is_empty() && !copy.raw_key().is_empty()) {
                Some(source) => copies.push((copy.key().into(), source.into())),
                None => self.fail(&format!("copies.{}", copy.key()), "must be the real id, as text"),
            }
        }
        copies
    }

    fn calls(&mut self, calls: Option<Node>, may_repeat: bool) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        let Some(calls) = calls.filter(|calls| calls.kind() == Kind::Array) else {
            self.fail("calls", "must be a list, which may be empty");
            return entries;
        };
        if calls.len() > MAX_CALLS {
            self.fail("calls", "has more than the limit of 500 calls");
            return entries;
        }
        for (index, call) in calls.children().enumerate() {
            self.at = format!("calls.{index}.");
            let Some(entry) = self.entry(call) else { continue };
            let repeats = |held: &Entry| held.key == entry.key && (!may_repeat || held.same_target(&entry));
            if entries.iter().any(repeats) {
                self.fail(
                    "key",
                    "is repeated; from version 3 it may be, with another query, origin or route",
                );
            }
            entries.push(entry);
        }
        self.at.clear();
        entries
    }

    fn entry(&mut self, call: Node) -> Option<Entry> {
        if call.kind() != Kind::Object {
            self.fail("", "must be an object with a key and a state");
            return None;
        }
        let key = call.get("key").and_then(|key| key.as_str()).unwrap_or_default();
        let key_problem = key::problem(key.trim());
        if let Some(problem) = key_problem {
            self.fail("key", problem);
        }
        let state = call.get("state").and_then(|state| State::from_name(&state.as_str()?));
        if state.is_none() {
            self.fail("state", &format!("must be one of {}", State::ALL.map(State::name).join(", ")));
        }
        let mut entry = Entry {
            key: key.trim().to_owned(),
            state: state.unwrap_or(State::Empty),
            count: self.number(call, "count", 1..=MAX_COUNT),
            exact: self.is_version_4 && self.is_true(call, "exact"),
            delay_ms: self.number(call, "delayMs", 0..=MAX_DELAY_MS),
            status: self.number(call, "status", 400..=599),
            skip: self.number(call, "skip", 0..=u32::MAX),
            times: self.number(call, "times", 1..=u32::MAX),
            query: self.object(call, "query").map(|query| self.query(query)).unwrap_or_default(),
            list: self.text(call, "list"),
            origin: self.text(call, "origin"),
            route: self.is_version_4.then(|| self.route(call)).flatten(),
            id: call.get("id").filter(|_| self.is_version_4).map(|paths| self.id(paths)).unwrap_or_default(),
        };
        key::tidy(&mut entry);
        if entry.origin.as_deref().is_some_and(|origin| !key::is_origin(origin)) {
            self.fail("origin", "must be an origin, such as https://api.example.com");
        }
        key_problem.is_none().then_some(entry)
    }

    fn route(&mut self, parent: Node) -> Option<String> {
        let route = self.text(parent, "route");
        if route.as_ref().is_some_and(|route| !route.starts_with('/')) {
            self.fail("route", "must start with /");
        }
        route
    }

    fn id(&mut self, given: Node) -> Vec<String> {
        let path = |path: Node| path.as_str().filter(|path| !path.is_empty()).map(String::from);
        let paths = match given.kind() {
            Kind::Array => given.children().map(path).collect(),
            _ => path(given).map(|path| vec![path]),
        };
        if paths.is_none() {
            self.fail("id", "must be the path of a field, or a list of them");
        }
        paths.unwrap_or_default()
    }

    fn query(&mut self, query: Node) -> Vec<Wanted> {
        let mut wanted = Vec::new();
        for member in query.children() {
            let name = member.key().into_owned();
            match member.scalar() {
                Some(value) => {
                    wanted.push(Wanted {
                        name,
                        value: value.into_owned(),
                        quoted: member.kind() == Kind::String,
                    });
                }
                None => self.fail(&format!("query.{name}"), "must be text, a number or a boolean"),
            }
        }
        wanted
    }

    fn identity(&mut self, identity: Node) -> String {
        self.at = "as.".to_owned();
        let problems = self.issues.len();
        let role = self.text(identity, "role");
        if role.as_ref().is_some_and(|role| role.trim().is_empty()) {
            self.fail("role", "must not be blank");
        }
        let permissions = self.object(identity, "permissions");
        let written = permissions.map(|permissions| self.keyed(permissions, "permissions", true));
        if role.is_none() && permissions.is_none_or(|named| named.is_empty()) && problems == self.issues.len()
        {
            self.fail("", "needs a role or permissions");
        }
        self.at.clear();
        Object::new().text_if("role", role.as_deref()).raw_if("permissions", written.as_deref()).end()
    }

    /// An object of the host's own names.
    fn keyed(&mut self, object: Node, field: &str, booleans: bool) -> String {
        let mut written = Object::new();
        for member in object.children() {
            let name = member.key();
            if name.trim().is_empty() {
                self.fail(field, "has a blank name");
            } else if booleans && member.kind() != Kind::Bool {
                self.fail(&format!("{field}.{name}"), "must be true or false");
            }
            written = written.raw(&name, &member.json());
        }
        written.end()
    }

    fn object<'a>(&mut self, parent: Node<'a>, field: &str) -> Option<Node<'a>> {
        let value = parent.get(field)?;
        if value.kind() != Kind::Object {
            self.fail(field, "must be an object");
            return None;
        }
        Some(value)
    }

    fn text(&mut self, parent: Node, field: &str) -> Option<String> {
        let text = parent.get(field)?.as_str();
        if text.is_none() {
            self.fail(field, "must be text");
        }
        text.map(Into::into)
    }

    fn is_true(&mut self, parent: Node, field: &str) -> bool {
        let given = parent.get(field).map_or(Some(false), Node::as_bool);
        if given.is_none() {
            self.fail(field, "must be true or false");
        }
        given == Some(true)
    }

    fn number(&mut self, parent: Node, field: &str, range: RangeInclusive<u32>) -> Option<u32> {
        let number = whole_number(parent.get(field)?).and_then(|number| u32::try_from(number).ok());
        let number = number.filter(|number| range.contains(number));
        if number.is_none() {
            let (low, high) = (digits(*range.start()), digits(*range.end()));
            self.fail(field, &format!("must be a whole number from {low} to {high}"));
        }
        number
    }
}
