//! The layers of a recipe that are not calls: who the reviewer is shown as, and flags. Also the
//! three ways in which a page and its server tell each other of them: a cookie, a header and markup.

pub mod cookie;
pub mod flag;
pub mod header;
mod identity;
pub mod launchdarkly;
pub mod ofrep;
mod rules;
mod shown;

pub use identity::Identity;
pub use rules::{Field, Need, Rules, Server};
pub use shown::ShownAs;

use crate::json::{Kind, Node, array, quote};

/// The attribute of a `<template>` in which a server says what it fetched for the page.
pub const SERVER_ATTRIBUTE: &str = "data-maple-server";

/// The strings of a list.
fn names(list: Node) -> Option<Vec<String>> {
    let strings = list.children().filter_map(Node::as_str).map(String::from);
    (list.kind() == Kind::Array).then(|| strings.collect())
}

/// Strings as a JSON list.
pub fn list(names: &[String]) -> String {
    array(&names.iter().map(|name| quote(name)).collect::<Vec<_>>())
}
