//! A call's arguments as flat names and values, whether they came as a query string, a form or JSON.

use super::Call;
use crate::http::{self, Request, Url, decode_form};
use crate::json::{Doc, Kind, Node};

/// Arguments past this many are not looked at: they are a payload, not a query.
const MOST: usize = 20_000;

/// One argument.
pub struct Param {
    /// Dotted, as in `filter.status`. A list's items all have the list's path.
    pub path: String,
    pub value: String,
}

impl Param {
    /// Whether a recipe means this argument by `name`: its path, or the end of it.
    pub fn is_named(&self, name: &str) -> bool {
        self.path.strip_suffix(name).is_some_and(|before| before.is_empty() || before.ends_with('.'))
    }

    /// The last name of its path.
    pub fn name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }
}

impl Call {
    /// The input's scalars.
    pub fn params(&self) -> Vec<Param> {
        let mut params = Vec::new();
        match Doc::parse(&self.input) {
            Ok(doc) => flatten(doc.root(), "", &mut params),
            Err(_) => params
                .extend(form(&String::from_utf8_lossy(&self.input)).filter(|pair| !pair.value.is_empty())),
        }
        params
    }

    /// The input's scalars and the query string's.
    pub fn all_params(&self, request: &Request) -> Vec<Param> {
        let mut params = self.params();
        params.extend(form(Url::new(&self.request(request).url).query.unwrap_or_default()));
        params
    }
}

fn form(text: &str) -> impl Iterator<Item = Param> {
    http::pairs(text)
        .take(MOST)
        .map(|(name, value)| Param { path: decode_form(name), value: decode_form(value) })
}

fn flatten(node: Node, path: &str, params: &mut Vec<Param>) {
    if let Some(value) = node.scalar() {
        params.push(Param { path: path.to_owned(), value: value.into_owned() });
    }
    for child in node.children() {
        if params.len() >= MOST {
            return;
        }
        match node.kind() {
            Kind::Object if path.is_empty() => flatten(child, &child.key(), params),
            Kind::Object => flatten(child, &format!("{path}.{}", child.key()), params),
            _ => flatten(child, path, params),
        }
    }
}
