//! A recipe in an address. It travels as base64url, which survives any router that re-encodes the
//! query, and writing it leaves the rest of the address byte for byte.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::parse::{TOO_LARGE, unwrapped};
use super::{InvalidRecipe, MAX_BYTES, Recipe};
use crate::http::{self, Url};
use crate::mask::{self, LeftOut, Masked};
use crate::words::mentions;

/// The parameter that carries a recipe.
pub const PARAM: &str = "maple-mock";
/// The parameter that carries the id of a recipe that the route has stored.
pub const ID_PARAM: &str = "maple-mock-id";

/// A recipe as the parameter's value.
pub fn encode(recipe: &Recipe) -> String {
    URL_SAFE_NO_PAD.encode(recipe.to_json())
}

/// Reads the parameter's value, as written or as a chat app or a mail client passed it on:
/// percent-encoded once or twice, padded, in standard base64, wrapped, or ending a sentence.
pub fn decode(value: &str) -> Result<Recipe, InvalidRecipe> {
    if value.len() > MAX_BYTES * 2 {
        return Err(InvalidRecipe::whole(TOO_LARGE));
    }
    let value = http::decode(value);
    if unwrapped(&value).starts_with('{') {
        return Recipe::parse(&value);
    }
    let value = http::decode(&value);
    let value =
        unwrapped(unwrapped(&value).trim_end_matches(['.', ',', ';', '!', ')', ']'])).trim_end_matches('=');
    if value.is_empty() {
        return Err(InvalidRecipe::whole("is empty"));
    }
    let base64url = |byte| match byte {
        b'\r' | b'\n' => None,
        b'+' | b' ' => Some(b'-'),
        b'/' => Some(b'_'),
        other => Some(other),
    };
    let json = URL_SAFE_NO_PAD.decode(value.bytes().filter_map(base64url).collect::<Vec<_>>()).ok();
    let json = json.and_then(|bytes| String::from_utf8(bytes).ok());
    Recipe::parse(
        &json.ok_or_else(|| InvalidRecipe::whole("is not base64url text; the link may be cut short"))?,
    )
}

/// A quick look, which is true of every link and every short link.
pub fn may_be_in(url: &str) -> bool {
    mentions(url, PARAM)
}

/// The recipe in an address, before its hash or after it.
pub fn read(url: &str) -> Option<Result<Recipe, InvalidRecipe>> {
    param(url, PARAM).map(decode)
}

/// Whether text can be a recipe's id. Nothing else reaches a file's name or an object's key.
pub fn is_id(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// The id in a short link, less whatever a chat app put after it.
pub fn read_id(url: &str) -> Option<&str> {
    param(url, ID_PARAM)?
        .split(|mark: char| !mark.is_ascii_alphanumeric() && mark != '-' && mark != '_')
        .next()
}

fn param<'a>(url: &'a str, name: &str) -> Option<&'a str> {
    let url = Url::new(url);
    let after_hash = url.fragment.and_then(|fragment| Url::new(fragment).query);
    let mut pairs = url.pairs().chain(http::pairs(after_hash.unwrap_or_default()));
    pairs.find(|(held, _)| *held == name).map(|(_, value)| value)
}

/// Reads whatever a person pastes: JSON, a whole link, or the parameter's value.
pub fn read_pasted(text: &str) -> Result<Recipe, InvalidRecipe> {
    if unwrapped(&super::bare_json(text)).starts_with(['{', '[']) {
        return Recipe::parse(text);
    }
    let text = unwrapped(text);
    read(text).unwrap_or_else(|| decode(text))
}

/// An address with this recipe in it, or with none.
pub fn write(url: &str, recipe: Option<&Recipe>) -> String {
    with(url, PARAM, recipe.map(encode))
}

/// An address with a stored recipe's id in it.
pub fn write_id(url: &str, id: &str) -> String {
    with(url, ID_PARAM, Some(http::encode(id)))
}

fn with(url: &str, param: &str, value: Option<String>) -> String {
    let bare = without_mock(url);
    let Some(value) = value else { return bare };
    let url = Url::new(&bare);
    let rest = url.query.unwrap_or_default();
    let query = format!("{rest}{}{param}={value}", if rest.is_empty() { "" } else { "&" });
    Url { query: Some(&query), ..url }.write()
}

/// A link longer than this is refused by some servers and firewalls.
pub const LONG: usize = 2000;

/// A link to hand to someone else.
pub struct Shared {
    pub link: String,
    /// The secrets of the address and of the recipe that it leaves out.
    pub left_out: LeftOut,
}

/// The link to a page with a recipe, less the secrets of both.
pub fn share(url: &str, recipe: &Recipe) -> Shared {
    let (Masked { value: page, mut left_out }, recipe) = (page(url), mask::recipe(recipe));
    left_out.extend(&recipe.left_out);
    Shared { link: write(&page, Some(&recipe.value)), left_out }
}

/// A page's address with no mock and no secret in it.
pub fn page(url: &str) -> Masked<String> {
    mask::address(&write(url, None))
}

/// An address with no recipe or id, in its query or in its fragment.
fn without_mock(url: &str) -> String {
    let filter = |query: &str| {
        let wanted = |pair: &&str| !matches!(pair.split('=').next(), Some(PARAM | ID_PARAM));
        let kept: Vec<_> = query.split('&').filter(wanted).collect();
        (!kept.is_empty()).then(|| kept.join("&"))
    };
    let url = Url::new(url);
    let query = url.query.and_then(filter);
    let fragment = url.fragment.and_then(|fragment| match fragment.split_once('?') {
        Some((route, query)) => {
            Some(filter(query).map_or(route.to_owned(), |query| format!("{route}?{query}")))
        }
        None if mentions(fragment, "=") => filter(fragment),
        None => Some(fragment.to_owned()),
    });
    Url { query: query.as_deref(), fragment: fragment.as_deref(), ..url }.write()
}
