//! One masker for all that is stored or written: bodies, addresses, recipes, comments, reports and logs.
//!
//! A secret is known by its shape, such as a vendor's key or a JSON Web Token, or by the name that it is
//! given. The time taken is linear in the input, and nothing is prepared at start-up.

mod address;
mod assignment;
mod gitleaks;
mod json;
mod keys;
mod names;
mod recipe;
mod text;
mod unescaped;
mod values;

pub use address::address;
pub use json::{json, secrets_in};
pub use keys::is_jwt;
pub use names::is_secret_name;
pub use recipe::{entry, recipe};
pub use text::text;

/// What stands where a secret was.
const MASK: &str = "masked";
/// The most names in a [`LeftOut`].
const MAX_NAMED: usize = 20;

/// The names of the secrets that were taken out of something, for telling the reviewer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LeftOut(Vec<String>);

impl LeftOut {
    pub fn names(&self) -> &[String] {
        &self.0
    }

    pub fn add(&mut self, name: &str) {
        // A parameter's name may itself be the secret.
        let name = text(name);
        if self.0.len() < MAX_NAMED && !self.0.contains(&name) {
            self.0.push(name);
        }
    }

    pub fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|name| self.add(name));
    }

    /// Masks free text, and adds `name` if it held a secret.
    pub fn text(&mut self, name: &str, given: &str) -> String {
        let masked = text(given);
        if masked != given {
            self.add(name);
        }
        masked
    }

    /// "Left out as secret: api_key, token.", unless nothing was.
    pub fn sentence(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| format!("Left out as secret: {}.", self.0.join(", ")))
    }

    /// A message, followed by [`LeftOut::sentence`] if there is one.
    pub fn after(&self, message: &str) -> String {
        self.sentence().map_or(message.to_owned(), |sentence| format!("{message} {sentence}"))
    }
}

/// Something without its secrets.
#[derive(Clone, Debug, PartialEq)]
pub struct Masked<T> {
    pub value: T,
    pub left_out: LeftOut,
}
