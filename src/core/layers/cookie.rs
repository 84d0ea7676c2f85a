//! The cookie through which a server learns the tab's recipe, since it never sees `sessionStorage`.

use crate::http::{self, Headers, Url};
use crate::recipe::{Entry, Recipe, key, link, path};

/// A browser drops a larger cookie, name and attributes counted, without a word.
pub const MAX_BYTES: usize = 4096;

/// A second cookie has the host and port of the page that set the first, since browsers share cookies between ports.
pub const OWNER: &str = "maple-mock-host";

/// The headers that `of_request` reads.
pub const HEADERS: [&str; 9] = [
    "cookie",
    "host",
    "origin",
    "referer",
    "sec-fetch-mode",
    "sec-fetch-site",
    "upgrade-insecure-requests",
    "x-forwarded-for",
    "x-forwarded-host",
];

fn named<'a>(cookies: &'a str, wanted: &str) -> Option<&'a str> {
    let mut pairs = cookies.split(';').filter_map(|pair| pair.trim_ascii().split_once('='));
    pairs.find(|(name, value)| *name == wanted && !value.is_empty()).map(|(_, value)| value)
}

/// The cookie's value in `document.cookie`, unless a page at another port than `host` set it.
pub fn value<'a>(cookies: &'a str, host: &str) -> Option<&'a str> {
    named(cookies, link::PARAM).filter(|_| named(cookies, OWNER).is_none_or(|owner| owner == host))
}

/// A request's recipe. A link in its own URL wins, as it does in the page, with the part that is for that
/// address. The cookie has only the part for its page. A cookie that cannot be read is none.
pub fn of_request(url: &str, headers: &Headers) -> Option<Recipe> {
    let cookies = headers.get("cookie").unwrap_or_default();
    let is_ours = || named(cookies, OWNER).is_none_or(|owner| !is_for_another_port(owner, url, headers));
    let in_cookie = || link::decode(named(cookies, link::PARAM).filter(|_| is_ours())?).ok();
    link::read(url).map_or_else(in_cookie, |linked| linked.ok()?.at(url))
}

/// Whether a request has the cookie only because it goes to another port of the machine that set it.
fn is_for_another_port(owner: &str, url: &str, headers: &Headers) -> bool {
    let header = |name| headers.get(name).and_then(|value| value.split(',').next());
    let host = header("x-forwarded-host").or(header("host")).unwrap_or(Url::new(url).host());
    // A page's own calls count wherever they go, but a link from it to another app does not.
    let is_link =
        header("sec-fetch-mode") == Some("navigate") || header("upgrade-insecure-requests").is_some();
    let is_from_owner =
        ["origin", "referer"].into_iter().filter_map(header).any(|from| Url::new(from).host() == owner)
            && (!is_link || header("sec-fetch-site") == Some("same-origin"));
    // Some proxies pass the name on without its port.
    let port_is_lost = header("x-forwarded-for").is_some() && name_of(host) == host;
    host != owner && name_of(host) == name_of(owner) && !is_from_owner && !port_is_lost
}

/// A host without its port.
fn name_of(host: &str) -> &str {
    host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(name, _)| name)
}

/// Whether a recipe's entry may name the call with this key.
pub fn names(entry: &Entry, call: &str) -> bool {
    let pattern = |key| key::rest(key).map(|(method, path)| (method, path::pattern(path, &[])));
    let may_carry = entry.key.starts_with("rest:POST ")
        && (call.starts_with("jsonrpc:") || entry.key.ends_with("/$batch"));
    entry.key.starts_with("any:")
        || may_carry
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
    let mut carried = Recipe { request: None, copies: Vec::new(), ..recipe.clone() };
    carried
        .calls
        .retain(|entry| server_calls.iter().any(|call| withholds_write(entry) || names(entry, call)));
    carried.flags.take_if(|flags| flags == "{}");
    let is_needed = !carried.calls.is_empty() || carried.flags.is_some() || carried.shown_as.is_some();
    is_needed.then(|| link::encode(&carried))
}

/// What to assign to `document.cookie` to set a cookie, or to clear it.
pub fn line(name: &str, value: Option<&str>, secure: bool) -> String {
    let (secure, age) =
        (if secure { "; Secure" } else { "" }, if value.is_none() { "; Max-Age=0" } else { "" });
    format!("{name}={}; Path=/; SameSite=Lax{secure}{age}", value.unwrap_or_default())
}
