//! The status as JSON. A serde serialiser for these few types would be a fortieth of what every
//! preview downloads.

use super::{Comparison, Effect, HeldCall, Question, ReportRow, SeenCall, ShortLink, Snapshot, Source};
use crate::json::{Object, array, quote};
use crate::words::digits;

fn list<T>(items: &[T], write: fn(&T) -> String) -> String {
    array(&items.iter().map(write).collect::<Vec<_>>())
}

fn texts(texts: &[String]) -> String {
    list(texts, |text| quote(text))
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
            .end()
    }
}

impl SeenCall {
    /// Its members, to which the stored inventory adds its own.
    pub fn members(&self) -> Object {
        Object::new()
            .text("key", &self.key)
            .text("origin", &self.origin)
            .raw("write", flag(self.write))
            .raw("background", flag(self.background))
            .raw("exempt", flag(self.exempt))
            .raw("hits", &digits(self.hits))
            .raw("status", &self.status.map_or("null".to_owned(), digits))
    }
}

impl ReportRow {
    pub fn all_to_json(rows: &[Self]) -> String {
        list(rows, Self::to_json)
    }

    fn to_json(&self) -> String {
        let effect = match self.effect {
            Effect::None => "none",
            Effect::Changed => "changed",
            Effect::Unchanged => "unchanged",
            Effect::Answered => "answered",
            Effect::Held => "held",
        };
        let source = self.source.map(|source| match source {
            Source::Live => "live",
            Source::Recording => "recording",
            Source::Schema => "schema",
        });
        Object::new()
            .text("key", &self.key)
            .text("state", self.state.name())
            .raw("hits", &digits(self.hits))
            .text("effect", effect)
            .raw("source", &nullable(source))
            .text("note", &self.note)
            .end()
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
