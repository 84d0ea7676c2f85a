//! The recipe: which calls are put in which state, and where.

pub mod key;
pub mod link;
mod parse;
mod pasted;
pub mod path;
mod scope;
mod write;

pub use maple_body::state::{BodyState, State};
pub use parse::{InvalidRecipe, Issue};
pub use pasted::bare_json;

/// The most bytes of JSON in a recipe.
pub const MAX_BYTES: usize = 256 * 1024;
/// The most calls in a recipe.
pub const MAX_CALLS: usize = 500;
/// The most items that `many` gives.
pub const MAX_COUNT: u32 = 10_000;
/// The longest delay, ten minutes.
pub const MAX_DELAY_MS: u32 = 600_000;

/// A mock: a list of exceptions to the real server.
#[derive(Clone, Default, PartialEq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug))]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields, rename = "RecipeFields"))]
pub struct Recipe {
    pub calls: Vec<Entry>,
    /// Flag values by key.
    #[cfg_attr(feature = "types", ts(optional, type = "Record<string, unknown>"))]
    pub flags: Option<RawJson>,
    /// Who the page is told the reviewer is.
    #[cfg_attr(
        feature = "types",
        ts(optional, rename = "as", type = "{ role?: string; permissions?: Record<string, boolean> }")
    )]
    pub shown_as: Option<RawJson>,
    /// The route pattern that it applies on; absent, it applies everywhere.
    pub route: Option<String>,
    /// The reviewer's words, for display only.
    pub request: Option<String>,
    /// The keys of calls that only read, though nothing on the wire shows it.
    #[cfg_attr(feature = "types", ts(optional, as = "Option<Vec<String>>"))]
    pub reads: Vec<String>,
    /// Each made-up id in the link's address, with the real id of the item that it copies.
    #[cfg_attr(feature = "types", ts(optional, type = "Record<string, string>"))]
    pub copies: Vec<(String, String)>,
}

/// Validated JSON text that this build carries without acting on it.
pub type RawJson = String;

/// One call of a recipe, and what happens to it.
#[derive(Clone, PartialEq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug))]
#[cfg_attr(
    feature = "types",
    derive(ts_rs::TS),
    ts(optional_fields, rename_all = "camelCase", rename = "RecipeCall")
)]
pub struct Entry {
    /// Such as `rest:GET /api/projects/:id`, `trpc:project.list` or `any:writes`.
    pub key: String,
    pub state: State,
    /// How many items `many` gives.
    pub count: Option<u32>,
    /// Whether `many` also cuts a longer list, and its total, to that many.
    #[cfg_attr(feature = "types", ts(optional, as = "Option<bool>"))]
    pub exact: bool,
    /// How long to wait before answering.
    pub delay_ms: Option<u32>,
    /// The status that `error` gives.
    pub status: Option<u32>,
    /// How many matches go through first.
    pub skip: Option<u32>,
    /// How many matches it applies to.
    pub times: Option<u32>,
    /// What the query string or the input must have.
    #[cfg_attr(feature = "types", ts(optional, as = "Option<std::collections::BTreeMap<String, Scalar>>"))]
    pub query: Vec<Wanted>,
    /// The dotted path of the one list to reshape.
    pub list: Option<String>,
    /// The one origin that it applies to.
    pub origin: Option<String>,
    /// The pattern of the one route that it applies on.
    pub route: Option<String>,
    /// The dotted paths, within an item, of the fields that identify it.
    #[cfg_attr(feature = "types", ts(optional, type = "string | readonly string[]"))]
    pub id: Vec<String>,
}

/// A value that `query` can ask for.
#[cfg(feature = "types")]
#[derive(ts_rs::TS)]
#[ts(type = "string | number | boolean")]
pub struct Scalar;

/// A name and value that a request must have. Values are compared as text.
#[derive(Clone, PartialEq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug))]
pub struct Wanted {
    pub name: String,
    pub value: String,
    /// Whether the recipe wrote a string, rather than a number or a boolean.
    pub quoted: bool,
}

impl Recipe {
    /// The lowest version that can say this recipe, so that as many readers as possible open it.
    pub fn version(&self) -> u8 {
        if !self.reads.is_empty() || !self.copies.is_empty() || self.calls.iter().any(Entry::needs_version_4)
        {
            4
        } else if self.calls.iter().any(Entry::needs_version_3) {
            3
        } else {
            2
        }
    }

    /// Whether it has a state that reshapes an answer.
    pub fn changes_bodies(&self) -> bool {
        self.calls.iter().any(|entry| entry.state.body().is_some())
    }
}

impl Entry {
    /// An entry with no modifiers.
    pub fn new(key: &str, state: State) -> Self {
        Self {
            key: key.to_owned(),
            state,
            count: None,
            exact: false,
            delay_ms: None,
            status: None,
            skip: None,
            times: None,
            query: Vec::new(),
            list: None,
            origin: None,
            route: None,
            id: Vec::new(),
        }
    }

    /// Whether both entries name the very same requests.
    pub fn same_target(&self, other: &Self) -> bool {
        let within = |some: &[Wanted], all: &[Wanted]| {
            some.iter().all(|one| all.iter().any(|any| any.name == one.name && any.value == one.value))
        };
        self.key == other.key
            && self.origin == other.origin
            && self.route == other.route
            && self.query.len() == other.query.len()
            && within(&self.query, &other.query)
    }

    /// The numeric modifiers by name, in the order written.
    fn numbers(&self) -> [(&'static str, Option<u32>); 5] {
        [
            ("count", self.count),
            ("delayMs", self.delay_ms),
            ("status", self.status),
            ("skip", self.skip),
            ("times", self.times),
        ]
    }

    fn needs_version_4(&self) -> bool {
        self.exact || self.route.is_some() || !self.id.is_empty()
    }

    fn needs_version_3(&self) -> bool {
        self.state.needs_version_3()
            || self.key.starts_with("any:")
            || self.numbers().iter().any(|(_, number)| number.is_some())
            || !self.query.is_empty()
            || self.list.is_some()
            || self.origin.is_some()
    }
}
