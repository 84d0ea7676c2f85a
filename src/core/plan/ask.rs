//! What a planner is asked, and how a large page's question is cut into requests that stay small.

use super::sentence::stems;
use super::summary;
use crate::json::{Object, array};
use crate::recipe::RawJson;
use crate::words::digits;

/// The most characters in a sentence.
pub const MAX_SENTENCE: usize = 500;
/// The most characters in a route or a key.
pub const MAX_NAME: usize = 300;
/// The most characters in a summary.
pub const MAX_SUMMARY: usize = 500;
/// The most calls in one request.
pub const MAX_CALLS: usize = 100;
/// How many flags are planned, unless the host says otherwise.
pub const MAX_FLAGS: usize = 100;
/// Firewalls commonly refuse a body of over 8 KB.
const MAX_WIRE_BYTES: usize = 6 * 1024;

/// A sentence, and the page that it is about.
#[derive(Clone, Default)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "PlanQuestion"))]
pub struct Ask {
    /// The reviewer's words.
    pub request: String,
    /// The page's route pattern.
    pub route: String,
    pub calls: Vec<Call>,
    /// The flags that the page evaluated, oldest first.
    #[cfg_attr(feature = "types", ts(optional, as = "Option<Vec<Flag>>"))]
    pub flags: Vec<Flag>,
    /// The roles of the host's identity rules.
    #[cfg_attr(feature = "types", ts(optional, as = "Option<Vec<String>>"))]
    pub roles: Vec<String>,
    /// How many flags were left out to keep the request small.
    #[cfg_attr(feature = "types", ts(skip))]
    pub more_flags: usize,
}

/// A call that a sentence may concern.
#[derive(Clone, Default)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "PlanCall"))]
pub struct Call {
    pub key: String,
    /// The names in its answer. A write's opens with `mutation`, and a read by POST's with `query`.
    #[cfg_attr(feature = "types", ts(optional, as = "Option<String>"))]
    pub summary: String,
}

/// A flag that a sentence may set.
#[derive(Clone, Default)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "PlanFlag"))]
pub struct Flag {
    pub key: String,
    #[cfg_attr(
        feature = "types",
        ts(rename = "type", type = r#""boolean" | "string" | "number" | "object""#)
    )]
    pub kind: String,
    #[cfg_attr(feature = "types", ts(optional, type = "unknown[]"))]
    pub variants: Vec<RawJson>,
}

impl Call {
    /// Keeps the names of `answer`, the call's last real body, if there is one.
    pub fn new(key: &str, write: bool, answer: &[u8]) -> Self {
        let kind = match write {
            true => "mutation",
            false if super::calls::looks_like_a_write(key) => "query",
            false => "",
        };
        let names = summary::of(key, answer);
        let colon = if kind.is_empty() || names.is_empty() { "" } else { ": " };
        Self { key: key.to_owned(), summary: cut(&format!("{kind}{colon}{names}"), MAX_SUMMARY).to_owned() }
    }

    fn to_json(&self) -> String {
        Object::new().text("key", &self.key).text("summary", cut(&self.summary, MAX_SUMMARY)).end()
    }
}

impl Flag {
    /// What a plan can set it to.
    pub fn values(&self) -> Vec<RawJson> {
        if self.kind == "boolean" { vec!["true".into(), "false".into()] } else { self.variants.clone() }
    }

    fn to_json(&self) -> String {
        let variants = (!self.variants.is_empty()).then(|| array(&self.variants));
        Object::new()
            .text("key", &self.key)
            .text("type", &self.kind)
            .raw_if("variants", variants.as_deref())
            .end()
    }
}

impl Ask {
    /// The body of a request to the route, within its caps. The route has its own roles.
    pub fn to_json(&self) -> String {
        self.members().end()
    }

    pub(super) fn members(&self) -> Object {
        let calls = self.calls.iter().filter(|call| cut(&call.key, MAX_NAME) == call.key);
        let flags = array(&self.flags.iter().map(Flag::to_json).collect::<Vec<_>>());
        Object::new()
            .text("request", cut(&self.request, MAX_SENTENCE))
            .text("route", cut(&self.route, MAX_NAME))
            .raw("calls", &array(&calls.map(Call::to_json).collect::<Vec<_>>()))
            .raw_if("flags", (!self.flags.is_empty()).then_some(&flags))
            .raw_if("moreFlags", (self.more_flags > 0).then(|| digits(self.more_flags)).as_deref())
    }

    /// What to send instead, if this one is too large at `wire_bytes`. Every part has the flags,
    /// whose words are not about the calls.
    pub fn smaller(&self, wire_bytes: usize) -> Option<Vec<Self>> {
        if wire_bytes <= MAX_WIRE_BYTES && self.calls.len() <= MAX_CALLS {
            return None;
        }
        let mut first = self.clone();
        let flag_bytes: usize = self.flags.iter().map(|flag| flag.to_json().len()).sum();
        let mostly_flags = wire_bytes > MAX_WIRE_BYTES && flag_bytes * 4 > self.to_json().len() * 3;
        if wire_bytes > MAX_WIRE_BYTES && self.flags.len() > MAX_FLAGS {
            first.keep_flags((self.flags.len() / 2).max(MAX_FLAGS));
        } else if mostly_flags {
            first.keep_flags(self.flags.len() / 2);
        } else if self.calls.len() > 1 {
            let second = Self { calls: first.calls.split_off(self.calls.len() / 2), ..self.clone() };
            return Some(vec![first, second]);
        } else {
            return None;
        }
        Some(vec![first])
    }

    /// Keeps `limit` flags: those whose key the sentence spells out, then those that share a word
    /// with it, then the latest.
    pub fn keep_flags(&mut self, limit: usize) {
        let said = stems(&self.request);
        let rank = |flag: &Flag| {
            let key = stems(super::layers::without_ticket(&flag.key));
            let shared = key.iter().filter(|word| said.contains(word)).count();
            usize::from(shared > 0) + usize::from(shared > 0 && shared == key.len())
        };
        let ranks: Vec<_> = self.flags.iter().map(rank).collect();
        let mut surplus = ranks.len().saturating_sub(limit);
        self.more_flags = self.more_flags.saturating_add(surplus);
        let mut to_drop = [0, 1, 2].map(|rank| {
            let dropped = ranks.iter().filter(|one| **one == rank).count().min(surplus);
            surplus -= dropped;
            dropped
        });
        let mut ranks = ranks.into_iter();
        self.flags.retain(|_| {
            let left = ranks.next().and_then(|rank| to_drop.get_mut(rank)).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_none()
        });
    }
}

/// The start of `text`, to `most` characters as JavaScript counts them.
pub fn cut(text: &str, most: usize) -> &str {
    let mut units = 0;
    let over = text.char_indices().find(|(_, mark)| {
        units += mark.len_utf16();
        units > most
    });
    over.and_then(|(end, _)| text.get(..end)).unwrap_or(text)
}
