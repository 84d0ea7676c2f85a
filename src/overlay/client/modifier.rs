//! A call's modifiers as the text of form fields. They are written out as typed, so that the
//! recipe's own validator is the one judge of them.

use percent_encoding::percent_encode_byte;
use serde::Serialize;

use super::query;
use maple_core::json::{array, quote};
use maple_core::recipe::{Entry, State};
use maple_core::words::{digits, number};

/// A field of a recipe's call, other than its key and state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockModifier"))]
#[serde(rename_all = "camelCase")]
pub enum Modifier {
    Count,
    Exact,
    Status,
    DelayMs,
    Skip,
    Times,
    Query,
    List,
    Id,
    Origin,
    Route,
}

impl Modifier {
    /// In the order that the details show them.
    pub const ALL: [Self; 11] = [
        Self::Count,
        Self::Exact,
        Self::Status,
        Self::DelayMs,
        Self::Skip,
        Self::Times,
        Self::Query,
        Self::List,
        Self::Id,
        Self::Origin,
        Self::Route,
    ];

    /// Its name in a recipe, its label, and the words around its value in a row's summary.
    fn words(self) -> [&'static str; 4] {
        match self {
            Self::Count => ["count", "Count", "count ", ""],
            Self::Exact => ["exact", "Exact", "exact", ""],
            Self::Status => ["status", "Status", "status ", ""],
            Self::DelayMs => ["delayMs", "Delay (ms)", "after ", " ms"],
            Self::Skip => ["skip", "Skip first", "skips ", ""],
            Self::Times => ["times", "Times", "only ", "×"],
            Self::Query => ["query", "Query", "when ", ""],
            Self::List => ["list", "List", "list ", ""],
            Self::Origin => ["origin", "Origin", "", ""],
            Self::Id => ["id", "Id", "id ", ""],
            Self::Route => ["route", "Only on route", "on ", ""],
        }
    }

    /// The field's name in a recipe.
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|modifier| modifier.name() == name)
    }

    pub(super) fn label(self) -> &'static str {
        self.words()[1]
    }

    pub(super) fn phrase(self, value: &str) -> String {
        let [.., before, after] = self.words();
        match self {
            Self::Exact if value == "true" => before.to_owned(),
            Self::Exact => "or more".to_owned(),
            Self::Times if value == "1" => "once".to_owned(),
            _ => format!("{before}{value}{after}"),
        }
    }

    /// What holds while the field is blank.
    pub(super) fn placeholder(self, state: State) -> &'static str {
        match self {
            Self::Count => "50",
            Self::Exact => "false, or true to cut a longer list",
            Self::Status => "500",
            Self::DelayMs if state == State::Slow => "3000",
            Self::DelayMs | Self::Skip => "0",
            Self::Times => "always",
            Self::Query => "any, or page=2",
            Self::List => "all, or data.items",
            Self::Id => "guessed, or uuid",
            Self::Origin => "any",
            Self::Route => "every route, or /orders/:id",
        }
    }

    /// Whether it takes a whole number.
    pub fn is_number(self) -> bool {
        !matches!(self, Self::Exact | Self::Query | Self::List | Self::Id | Self::Origin | Self::Route)
    }

    /// Whether it means anything in a state.
    pub(super) fn suits(self, state: State) -> bool {
        match self {
            Self::Count | Self::Exact => state == State::Many,
            Self::Status => state == State::Error,
            Self::List | Self::Id => state.body().is_some(),
            _ => true,
        }
    }

    /// An entry's value for it, as a person would type it.
    pub(super) fn read(self, entry: &Entry) -> String {
        let number = |number: Option<u32>| number.map(digits);
        let text = match self {
            Self::Count => number(entry.count),
            Self::Exact => entry.exact.then(|| "true".to_owned()),
            Self::Status => number(entry.status),
            Self::DelayMs => number(entry.delay_ms),
            Self::Skip => number(entry.skip),
            Self::Times => number(entry.times),
            Self::List => entry.list.clone(),
            Self::Id => Some(entry.id.join(", ")),
            Self::Origin => entry.origin.clone(),
            Self::Route => entry.route.clone(),
            Self::Query => {
                let wanted = entry.query.iter().map(|one| [escape(&one.name), escape(&one.value)].join("="));
                Some(wanted.collect::<Vec<_>>().join("&"))
            }
        };
        text.unwrap_or_default()
    }

    /// Typed text as the field's JSON. What is not a number stays text, for the validator to refuse.
    pub(super) fn json(self, text: &str) -> String {
        if self == Self::Query {
            return query::json(text).unwrap_or_else(|| quote(text));
        }
        if self == Self::Id {
            return array(&text.split(',').map(|path| quote(path.trim())).collect::<Vec<_>>());
        }
        if self == Self::Exact && matches!(text, "true" | "false") {
            return text.to_owned();
        }
        number(text.as_bytes()).filter(|_| self.is_number()).map_or_else(|| quote(text), digits)
    }
}

/// Escapes only what the query field would misread, so that the rest stays legible.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for mark in text.chars() {
        match mark {
            ' ' => escaped.push('+'),
            '%' | '&' | '=' | '+' | '?' | '\0'..='\x1f' => escaped += percent_encode_byte(mark as u8),
            _ => escaped.push(mark),
        }
    }
    escaped
}
