//! Where a host keeps what must outlive one server: the contracts, and the built-in stores.

#![allow(async_fn_in_trait, reason = "everything runs on one thread, so no future needs to be Send")]

pub mod contract;
pub mod file;
pub mod github;
pub mod kinds;
pub mod media;
pub mod mirrord;
pub mod s3;
pub mod shelf;
pub mod store;
mod turn;

use jiff::Timestamp;

use crate::platform::{Clock, Fallible};
use maple_core::json::{Doc, Object};
use maple_core::recipe::link::is_id;
use maple_core::recipe::{self, Recipe};

/// The most bytes in the recipe of a short link.
pub const MAX_RECIPE_BYTES: usize = 16 * 1024;
/// The most bytes read back from a store: any recipe, and its date.
const MAX_RECORD_BYTES: usize = recipe::MAX_BYTES + 1024;

/// Keeps the recipes behind short links.
pub trait RecipeStore {
    /// Gives the new recipe's id. `expires_at` is in milliseconds since 1970.
    async fn put(&self, recipe: &Recipe, expires_at: i64) -> Fallible<String>;
    /// `None` for an id that is unknown, expired or malformed.
    async fn get(&self, id: &str) -> Fallible<Option<Recipe>>;
}

/// What a built-in store needs besides its medium.
pub trait Machine: Clock {
    /// From a source fit for secrets.
    fn random(&self) -> Fallible<u128>;
}

/// Text by key, in memory that the host holds.
pub trait Slots {
    fn get(&self, key: &str) -> Option<String>;
    fn set(&self, key: &str, value: &str);
}

/// A new id, and what is stored under it. The reviewer's own words are never kept.
fn record(machine: &impl Machine, recipe: &Recipe, expires_at: i64) -> Fallible<(String, Vec<u8>)> {
    let date = Timestamp::from_millisecond(expires_at).map_err(|_| "expiresAt is past the year 9999")?;
    let recipe = Recipe { request: None, ..recipe.clone() }.to_json();
    let record = Object::new().text("expiresAt", &date.to_string()).raw("recipe", &recipe).end();
    Ok((format!("{:032x}", machine.random()?), record.into_bytes()))
}

/// A record's recipe, unless it has expired.
fn unexpired(place: &str, record: &[u8], now: i64) -> Fallible<Option<Recipe>> {
    let read = || {
        let doc = Doc::parse(record).ok()?;
        let date: Timestamp = doc.root().string("expiresAt")?.parse().ok()?;
        let recipe = Recipe::parse(std::str::from_utf8(doc.root().get("recipe")?.raw()).ok()?).ok()?;
        Some((now < date.as_millisecond()).then_some(recipe))
    };
    read().ok_or_else(|| format!("{place} is not a stored recipe that this version can read"))
}
