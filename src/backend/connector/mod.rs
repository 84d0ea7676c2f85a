//! Where a host keeps what must outlive one server: the contracts, and the built-in stores.

mod contract;
mod file;
mod github;
pub mod kinds;
mod ledger_storage;
mod media;
pub mod mirrord;
mod s3;
mod store;
mod write_queue;

use jiff::Timestamp;

pub use contract::{Breach, ContractTest, Promise, StoreUnderTest};
pub use file::{FileOptions, FileStore};
pub use github::{
    GitHub, GitHubApp, GitHubOptions, PullHints, PullSearch, Signer, TokenRequest, TokenSource,
};
pub use ledger_storage::{LedgerStorage, MemoryStore, Target};
pub use media::{Blob, MediaStore};
pub use s3::{S3, S3Options};
pub use store::{CommentStore, Gate, GateReport, Method, ReviewSummary};

use crate::platform::Random;
use crate::review::{Reason, StoreResult};
use maple_core::json::{Doc, Object};
use maple_core::recipe::link::is_id;
use maple_core::recipe::{self, Recipe};

/// The most bytes in the recipe of a short link.
pub(crate) const MAX_RECIPE_BYTES: usize = 16 * 1024;
/// The most bytes read back from a store: any recipe, and its date.
const MAX_RECORD_BYTES: usize = recipe::MAX_BYTES + 1024;

/// Keeps the recipes behind short links.
pub trait RecipeStore {
    /// Gives the new recipe's id. `expires_at` is in milliseconds since 1970.
    async fn put(&self, recipe: &Recipe, expires_at: i64) -> StoreResult<String>;
    /// `None` for an id that is unknown, expired or malformed.
    async fn get(&self, id: &str) -> StoreResult<Option<Recipe>>;
}

/// A wrong option of a built-in connector.
#[derive(Debug, thiserror::Error)]
pub enum OptionError {
    #[error("owner and repo must each be one name, as in owner/repo")]
    Repository,
    #[error("token has a character that no token has")]
    Token,
    #[error("privateKey must be the text of the App's .pem file, from its BEGIN line to its END line")]
    PrivateKey,
    #[error("{0} must be an http or https URL")]
    NotHttp(&'static str),
    #[error("it needs an accountId for R2, or an endpoint")]
    NoEndpoint,
}

/// Text by key, in memory that the host holds.
pub trait TextMap {
    fn get(&self, key: &str) -> Option<String>;
    fn set(&self, key: &str, value: &str);
}

/// A new id, and what is stored under it. The reviewer's own words are never kept.
fn record(platform: &impl Random, recipe: &Recipe, expires_at: i64) -> StoreResult<(String, Vec<u8>)> {
    let date = Timestamp::from_millisecond(expires_at)
        .map_err(|_| Reason::Argument.because("expiresAt is past the year 9999"))?;
    let recipe = Recipe { request: None, ..recipe.clone() }.to_json();
    let record = Object::new().text("expiresAt", &date.to_string()).raw("recipe", &recipe).end();
    Ok((format!("{:032x}", platform.random()?), record.into_bytes()))
}

/// A record's recipe, unless it has expired.
fn unexpired(place: &str, record: &[u8], now: i64) -> StoreResult<Option<Recipe>> {
    let read = || {
        let doc = Doc::parse(record).ok()?;
        let date: Timestamp = doc.root().string("expiresAt")?.parse().ok()?;
        let recipe = Recipe::parse(std::str::from_utf8(doc.root().get("recipe")?.raw()).ok()?).ok()?;
        Some((now < date.as_millisecond()).then_some(recipe))
    };
    read().ok_or_else(|| {
        Reason::Refused.because(format!("{place} is not a stored recipe that this version can read"))
    })
}
