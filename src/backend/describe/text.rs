//! A document's bytes, as JSON, YAML or GraphQL's schema language.

use std::borrow::Cow;

use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use super::{DocumentError, DocumentResult, MAX_BYTES};
use maple_core::words::listed;

/// As deep as JSON is read.
const MAX_DEPTH: usize = 128;
/// More than a real document of 64 MB has, and a bound on what aliases can multiply into.
const MAX_NODES: usize = 8_000_000;

pub enum Parsed {
    Data(Value),
    Sdl(String),
}

/// UTF-8, or UTF-16 behind its byte order mark, which is what Windows PowerShell's `>` writes.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// `is_graphql` is what the host says, if it does.
pub fn parse(name: &str, bytes: &[u8], is_graphql: Option<bool>) -> DocumentResult<Parsed> {
    if bytes.len() > MAX_BYTES {
        return Err(DocumentError::TooLarge);
    }
    let text = decode(bytes);
    let start = text.trim_start();
    if start.is_empty() {
        Err(DocumentError::Empty)
    } else if start.starts_with('<') {
        Err(DocumentError::Markup)
    } else if start.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
        serde_json::from_str(&text)
            .map(Parsed::Data)
            .map_err(|error| DocumentError::Syntax(error.to_string()))
    } else if is_graphql.unwrap_or_else(|| is_sdl(name, &text)) {
        Ok(Parsed::Sdl(text.into_owned()))
    } else {
        yaml(&text).map(Parsed::Data)
    }
}

fn is_sdl(name: &str, text: &str) -> bool {
    let extension = name.rsplit('.').next().unwrap_or_default();
    let has_line = |starts: &[&str]| {
        text.lines().any(|line| starts.iter().any(|start| line.trim_start().starts_with(start)))
    };
    listed("graphql graphqls gql sdl", extension)
        || (!listed("yaml yml json", extension)
            && !has_line(&["openapi:", "swagger:"])
            && has_line(&["type ", "extend ", "schema "]))
}

fn yaml(text: &str) -> DocumentResult<Value> {
    let options = serde_saphyr::options! {
        // YAML 1.2, as OpenAPI asks: `enum: [NO, SE]` lists two countries.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        allow_numeric_underscores: false,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        duplicate_keys: DuplicateKeyPolicy::Error,
        with_snippet: false,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: (text.len() * 10).clamp(100_000, MAX_NODES / 4) },
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_nodes: MAX_NODES,
            max_events: MAX_NODES * 2,
            max_aliases: MAX_NODES,
            max_anchors: MAX_NODES,
            max_merge_keys: MAX_NODES,
            max_total_scalar_bytes: MAX_BYTES * 2,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        DocumentError::Syntax(error.render_with_formatter(&serde_saphyr::UserMessageFormatter))
    })
}
