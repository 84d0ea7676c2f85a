//! The status as JSON. A serde serialiser for these few types would be a fortieth of what every
//! preview downloads.

use super::{
    Comparison, Effect, HeldCall, Layers, Question, ReportRow, SeenCall, ShortLink, Snapshot, Source,
};
use crate::json::{Node, Object, array, quote};
use crate::layers::list as texts;
use crate::recipe::State;
use crate::words::digits;

fn list<T>(items: &[T], write: fn(&T) -> String) -> String {
    array(&items.iter().map(write).collect::<Vec<_>>())
}

fn nullable(text: Option<&str>) -> String {
    text.map_or("null".to_owned(), quote)
}

fn flag(set: bool) -> &'static str {
    if set { "true" } else { "false" }
}

impl Snapshot {
    pub fn to_json(&self) -> String {
        let short_link =
            self.short_link.map(|stage| if stage == ShortLink::Loading { "loading" } else { "failed" });
        Object::new()
            .text("url", &self.url)
            .text("route", &self.route)
            .raw("recipe", &nullable(self.recipe.as_deref()))
            .raw("applies", flag(self.applies))
            .raw("calls", &list(&self.calls, |call| call.members().end()))
            .raw("report", &ReportRow::all_to_json(&self.report))
            .raw("held", &list(&self.held, HeldCall::to_json))
            .raw("questions", &list(&self.questions, Question::to_json))
            .raw("problems", &texts(&self.problems))
            .raw("guarding", flag(self.guarding))
            .raw("shortcut", &nullable(self.shortcut.as_deref()))
            .text("endpoint", &self.endpoint)
            .raw("endpointKnown", flag(self.endpoint_known))
            .raw("plan", flag(self.plan))
            .raw("shortLink", &nullable(short_link))
            .raw("layers", &self.layers.to_json())
            .end()
    }
}

impl Layers {
    fn to_json(&self) -> String {
        Object::new()
            .raw("shownAs", flag(self.shown_as))
            .raw("writes", &digits(self.writes))
            .raw("denied", &texts(&self.denied))
            .raw("unanswered", &texts(&self.unanswered))
            .raw("notes", &texts(&self.notes))
            .end()
    }
}

fn count(object: Node, name: &str) -> u32 {
    object.get(name).and_then(Node::as_u64).unwrap_or(0) as u32
}

impl SeenCall {
    /// Reads what `members` wrote.
    pub fn read(call: Node) -> Option<Self> {
        let flag = |name| call.get(name).and_then(Node::as_bool) == Some(true);
        Some(Self {
            key: call.string("key")?.into(),
            origin: call.string("origin")?.into(),
            write: flag("write"),
            background: flag("background"),
            exempt: flag("exempt"),
            server: false,
            hits: count(call, "hits"),
            status: call.get("status").and_then(|status| status.as_u64()?.try_into().ok()),
        })
    }

    /// Its members, to which the stored inventory adds its own.
    pub fn members(&self) -> Object {
        Object::new()
            .text("key", &self.key)
            .text("origin", &self.origin)
            .raw("write", flag(self.write))
            .raw("background", flag(self.background))
            .raw("exempt", flag(self.exempt))
            .raw("server", flag(self.server))
            .raw("hits", &digits(self.hits))
            .raw("status", &self.status.map_or("null".to_owned(), digits))
    }
}

impl ReportRow {
    pub fn all_to_json(rows: &[Self]) -> String {
        list(rows, Self::to_json)
    }

    /// Reads one row of what `all_to_json` wrote.
    pub fn read(row: Node) -> Option<Self> {
        let (effect, source) = (row.string("effect")?, row.string("source").unwrap_or_default());
        Some(Self {
            key: row.string("key")?.into(),
            state: State::from_name(&row.string("state")?)?,
            hits: count(row, "hits"),
            effect: Effect::from_name(&effect)?,
            source: Source::from_name(&source),
            note: row.string("note")?.into(),
        })
    }

    fn to_json(&self) -> String {
        Object::new()
            .text("key", &self.key)
            .text("state", self.state.name())
            .raw("hits", &digits(self.hits))
            .text("effect", self.effect.name())
            .raw("source", &nullable(self.source.map(Source::name)))
            .text("note", &self.note)
            .end()
    }
}

impl Effect {
    fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Changed => "changed",
            Self::Unchanged => "unchanged",
            Self::Answered => "answered",
            Self::Held => "held",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::None, Self::Changed, Self::Unchanged, Self::Answered, Self::Held]
            .into_iter()
            .find(|one| one.name() == name)
    }
}

impl Source {
    fn name(self) -> &'static str {
        match self {
            Self::Live => "live",
            Self::Recording => "recording",
            Self::Schema => "schema",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Live, Self::Recording, Self::Schema].into_iter().find(|one| one.name() == name)
    }
}

impl HeldCall {
    fn to_json(&self) -> String {
        Object::new().text("key", &self.key).raw("with", &texts(&self.with)).end()
    }
}

impl Question {
    fn to_json(&self) -> String {
        Object::new()
            .raw("id", &digits(self.id))
            .raw("operations", &texts(&self.operations))
            .text("origin", &self.origin)
            .raw("waiting", &digits(self.waiting))
            .end()
    }
}

impl Comparison {
    pub fn to_json(&self) -> String {
        Object::new()
            .raw("before", &nullable(self.before.as_deref()))
            .raw("after", &nullable(self.after.as_deref()))
            .end()
    }
}
