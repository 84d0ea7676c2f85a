//! Flags, whoever serves them.

use std::borrow::Cow;

use crate::http::Request;
use crate::json::{Kind, Node};
use crate::table::ByText;

/// What OpenFeature and OFREP call the variant of a flag that the recipe answered.
pub const VARIANT: &str = "maple-mock";

/// A flag that the page has met.
#[cfg(feature = "types")]
#[derive(ts_rs::TS)]
pub struct SeenFlag {
    pub key: String,
    /// Null for a flag that only a server has read.
    #[ts(rename = "type", type = r#""boolean" | "string" | "number" | "object" | null"#)]
    pub kind: (),
    /// Its real value.
    #[ts(optional, type = "unknown")]
    pub value: Option<()>,
    /// The values that it can have, where they are listed.
    #[ts(optional, type = "unknown[]")]
    pub variants: Option<()>,
    /// `"openfeature"`, `"server"`, or the name of a flag source.
    pub source: String,
    /// Whether a server read it, so that a mocked value reaches it by the cookie.
    pub server: bool,
    /// False for a flag that the page was offered and has not read on this route.
    pub used: bool,
    /// Whether the page has been given the recipe's value for it.
    pub answered: bool,
}

/// A vendor's flags on the wire.
pub trait Source {
    /// Whether a request asks for flag values.
    fn claims(&self, request: &Request) -> bool;

    /// Takes note of the real values in an answer.
    fn read(&self, body: &[u8]);

    /// The body of a 200 that has `flags`, a recipe's JSON, in place of the real values.
    fn write(&self, request: &Request, status: u16, body: &[u8], flags: &str) -> Option<Vec<u8>>;
}

/// A flag's key and its value.
pub type Offered<'a> = (Cow<'a, str>, Node<'a>);

/// An object's members by name.
pub(super) fn by_key(flags: Node<'_>) -> ByText<Option<Node<'_>>> {
    let mut named = ByText::default();
    members(flags).for_each(|flag| named.update(&flag.key(), |value| *value = Some(flag)));
    named
}

/// An object's members, and none of anything else.
pub(super) fn members(object: Node) -> impl Iterator<Item = Node> {
    object.children().filter(move |_| object.kind() == Kind::Object)
}

/// Whether a URL is under a base, which may be a path alone.
pub(super) fn under<'a>(url: &'a str, base: &str) -> Option<&'a str> {
    let (url, base) = (crate::http::Url::new(url), crate::http::Url::new(base));
    let is_host = base.origin.is_empty() || base.origin.eq_ignore_ascii_case(url.origin);
    url.path.strip_prefix(base.path.trim_end_matches('/')).filter(|_| is_host)
}
