//! JSON as bytes. A body is indexed where it lies and edited by splicing, so whatever an edit does
//! not touch (big integers, `10.50`, key order, escapes) reaches the page as the server wrote it.

mod build;
mod edits;
mod index;
mod node;
mod read;
mod text;

pub use build::{Object, array};
pub use edits::Edits;
pub use index::{Doc, Error, MAX_BYTES, MAX_DEPTH};
pub use node::{Children, Kind, Node};
pub use text::{quote, unescape};

/// Plain data of our own as JSON, which cannot fail.
pub fn write(data: &impl serde::Serialize) -> String {
    serde_json::to_string(data).unwrap_or_default()
}
pub use read::read;
