//! A call's shape: the JSON Schema of its data, as `{ schema, superjson?, error? }`. The states ask it
//! what a value may become, and a call that nothing has answered is sampled from it.

mod branch;
pub mod decimal;
mod format;
mod pattern;
mod sample;
mod schema;
mod text;

pub use branch::Branch;
pub use sample::{sample, sample_value};
pub use schema::Schema;
pub use text::SAMPLE_TEXT;

/// What a body is wrapped in, and what its client does with it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Dialect {
    #[default]
    Json,
    /// `{ data, errors?, extensions? }`, read into a normalised cache.
    Graphql,
    /// `{ json, meta? }`.
    Superjson,
}

impl Dialect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Graphql => "graphql",
            Self::Superjson => "superjson",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Json, Self::Graphql, Self::Superjson].into_iter().find(|dialect| dialect.name() == name)
    }
}
