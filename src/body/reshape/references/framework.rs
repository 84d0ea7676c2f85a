//! What each framework wraps an app's data in. No state sees the wrapping.

use super::rows::Syntax;
use crate::http::Url;
use crate::json::{Kind, Node};
use crate::table::{hash, mix};

/// Where a body's first line keeps its tables.
#[derive(Clone, Copy, PartialEq)]
pub enum Frame {
    /// The line is the table.
    Bare,
    /// The line is the table of a Nuxt payload.
    Nuxt,
    /// SvelteKit's `__data.json`: a table for each layout, and one for the page.
    Nodes,
    /// The result of a SvelteKit form action, whose table is inside a string.
    Action,
}

impl Frame {
    /// The places of the tables in a first line.
    pub fn tables(self, line: Node<'_>) -> Vec<Node<'_>> {
        let mut tables = Vec::new();
        match self {
            Self::Bare | Self::Nuxt => tables.push(line),
            Self::Action => tables.extend(line.get("data")),
            Self::Nodes => {
                for node in line.get("nodes").into_iter().flat_map(Node::children) {
                    tables.extend(node.get("data"));
                }
            }
        }
        tables
    }

    /// The app's own values in an expansion, each with a label that it has in every answer of the call.
    pub fn data(self, expansion: Node<'_>, syntax: Syntax) -> Vec<(u64, Node<'_>)> {
        let mut parts = Vec::new();
        let tables = expansion.len().saturating_sub(1);
        for (at, root) in expansion.children().take(tables).enumerate() {
            let label = |member: Node| hash(member.raw_key());
            let from_router = syntax == Syntax::Turbo && root.kind() == Kind::Object;
            if self == Self::Nuxt {
                for member in root.get("data").into_iter().flat_map(Node::children) {
                    parts.push((label(member), member));
                }
            } else if from_router && root.children().all(is_route_result) {
                for route in root.children() {
                    parts.extend(route.get("data").map(|data| (label(route), data)));
                }
            } else if from_router && is_route_result(root) {
                parts.extend(root.get("data").map(|data| (0, data)));
            } else {
                // The page's table is the last, whichever layouts were skipped.
                parts.push((mix(0, (tables - at) as u64), root));
            }
        }
        parts
    }
}

/// Whether a value is what React Router sends for one loader or action.
fn is_route_result(value: Node) -> bool {
    let has = |name| value.get(name).is_some();
    (has("data") || has("error")) && value.len() == 1 || has("redirect") && has("revalidate")
}

/// The address of the page that a framework's request for data is about.
pub fn page_url(url: &str) -> String {
    let url = Url::new(url);
    let path = ["/__data.json", "/_payload.json", "/_.data", ".data"]
        .iter()
        .find_map(|end| url.path.strip_suffix(end));
    Url { path: path.unwrap_or(url.path), ..url }.write()
}
