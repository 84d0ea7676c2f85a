//! The cookie through which a server learns the tab's recipe, since it never sees `sessionStorage`.

use crate::http;
use crate::recipe::{Entry, Recipe, key, link, path};

/// A browser drops a larger cookie, name and attributes counted, without a word.
pub const MAX_BYTES: usize = 4096;

/// The cookie's value in a `Cookie` header or in `document.cookie`.
pub fn value(cookies: &str) -> Option<&str> {
    let mut pairs = cookies.split(';').filter_map(|pair| pair.trim_ascii().split_once('='));
    pairs.find(|(name, value)| *name == link::PARAM && !value.is_empty()).map(|(_, value)| value)
}

/// The recipe in a `Cookie` header. One that cannot be read is none.
pub fn read(cookies: &str) -> Option<Recipe> {
    link::decode(value(cookies)?).ok()
}

/// A request's recipe. A link in its own URL wins, as it does in the page.
pub fn of_request(url: &str, cookies: &str) -> Option<Recipe> {
    link::read(url).map_or_else(|| read(cookies), Result::ok)
}

/// Whether a recipe's entry may name the call with this key.
pub fn names(entry: &Entry, call: &str) -> bool {
    let pattern = |key| key::rest(key).map(|(method, path)| (method, path::pattern(path, &[])));
    entry.key.starts_with("any:")
        || key::closeness(&entry.key, call, key::rest(call).unwrap_or_default().1).is_some()
        || pattern(&entry.key).is_some_and(|named| Some(named) == pattern(call))
}

/// Whether an entry may keep a write from being sent, which a server must know before it first makes one.
/// Only a REST key says that its call is a read.
fn withholds_write(entry: &Entry) -> bool {
    entry.state.body().is_none() && key::rest(&entry.key).is_none_or(|(method, _)| !http::is_safe(method))
}

/// The cookie's value for the layers that a server evaluates, and the entries that name its calls.
pub fn encode(recipe: &Recipe, server_calls: &[String]) -> Option<String> {
    let mut carried = Recipe { request: None, ..recipe.clone() };
    carried
        .calls
        .retain(|entry| server_calls.iter().any(|call| withholds_write(entry) || names(entry, call)));
    carried.flags.take_if(|flags| flags == "{}");
    let is_needed = !carried.calls.is_empty() || carried.flags.is_some() || carried.shown_as.is_some();
    is_needed.then(|| link::encode(&carried))
}

/// What to assign to `document.cookie` to set a value, or to clear it.
pub fn line(value: Option<&str>, secure: bool) -> String {
    let (secure, age) =
        (if secure { "; Secure" } else { "" }, if value.is_none() { "; Max-Age=0" } else { "" });
    [link::PARAM, "=", value.unwrap_or_default(), "; Path=/; SameSite=Lax", secure, age].concat()
}
