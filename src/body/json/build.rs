//! Writing small JSON documents of our own, out of pieces that are already JSON.

use std::borrow::Cow;

use super::{Kind, Node, quote};

/// An object, written member by member.
#[derive(Default)]
pub struct Object(Vec<String>);

impl Object {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a member whose value is JSON.
    pub fn raw(mut self, name: &str, json: &str) -> Self {
        self.0.push([&quote(name), ":", json].concat());
        self
    }

    /// Adds a member whose value is text.
    pub fn text(self, name: &str, text: &str) -> Self {
        self.raw(name, &quote(text))
    }

    pub fn raw_if(self, name: &str, json: Option<&str>) -> Self {
        match json {
            Some(json) => self.raw(name, json),
            None => self,
        }
    }

    pub fn text_if(self, name: &str, text: Option<&str>) -> Self {
        self.raw_if(name, text.map(quote).as_deref())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn end(self) -> String {
        ["{", &self.0.join(","), "}"].concat()
    }
}

/// An array of JSON values.
pub fn array(items: &[String]) -> String {
    ["[", &items.join(","), "]"].concat()
}

impl<'a> Node<'a> {
    /// The value's own JSON.
    pub fn json(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.raw())
    }

    /// A string, number or boolean as a query string would spell it.
    pub fn scalar(self) -> Option<Cow<'a, str>> {
        if matches!(self.kind(), Kind::Number | Kind::Bool) { Some(self.json()) } else { self.as_str() }
    }

    /// A member that is a string.
    pub fn string(self, name: &str) -> Option<Cow<'a, str>> {
        self.get(name)?.as_str()
    }

    /// An array's item.
    pub fn item(self, index: usize) -> Option<Self> {
        self.children().nth(index).filter(|_| self.kind() == Kind::Array)
    }
}
