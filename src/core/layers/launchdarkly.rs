//! LaunchDarkly's browser SDKs, 3 and 4, on the wire. A poll's answer and a stream's `put` are both
//! an object of evaluations by key.

use super::flag::{Offered, by_key, members, under};
use crate::json::{Kind, Node, Object};
use crate::words::listed;

/// Where version 4 and version 3 poll, unless told otherwise.
const POLLED: [&str; 2] = ["https://clientsdk.launchdarkly.com", "https://app.launchdarkly.com"];
const STREAMED: &str = "https://clientstream.launchdarkly.com";
/// An SDK ignores a change that is not newer than the version that it holds.
const NEWEST: &str = "9007199254740991";
/// The members that describe the real evaluation.
const REAL: &str = "value version variation reason";

/// Whether a request polls for flags.
pub fn is_poll(method: &str, url: &str, base: Option<&str>) -> bool {
    let polls = |base| {
        let path = under(url, base).and_then(|path| path.strip_prefix("/sdk/evalx/")?.split_once('/'));
        path.is_some_and(|(_, rest)| match method {
            "GET" => rest.starts_with("contexts/"),
            _ => method == "REPORT" && rest == "context",
        })
    };
    base.map_or_else(|| POLLED.into_iter().any(polls), polls)
}

/// Whether a URL is that of a stream of flags. The other stream, `/ping`, only makes the SDK poll.
pub fn is_stream(url: &str, base: Option<&str>) -> bool {
    under(url, base.unwrap_or(STREAMED)).is_some_and(|path| path.starts_with("/eval/"))
}

/// Whether an SDK keeps flag values under this key of `localStorage`. It keeps the keys of
/// anonymous contexts there too, which must stay as they are.
pub fn is_cache(key: &str) -> bool {
    match (key.strip_prefix("LaunchDarkly_"), key.strip_prefix("ld:")) {
        (Some(rest), _) => !rest.starts_with("AnonymousKeys_") && !rest.starts_with("ContextKeys_"),
        (_, Some(rest)) => rest.contains(':') && !rest.starts_with('$') && !rest.ends_with(":$diagnostics"),
        _ => false,
    }
}

/// The real values in a poll's answer or a `put`.
pub fn read(answer: Node<'_>) -> Vec<Offered<'_>> {
    members(answer).filter_map(|flag| Some((flag.key(), flag.get("value")?))).collect()
}

/// A poll's answer or a `put`, with the recipe's flags in it.
pub fn write(answer: Node, flags: Node) -> Option<String> {
    let mut named = by_key(flags);
    let mut all = Object::new();
    for real in members(answer) {
        let mocked = named.take(&real.key()).map(|value| evaluation(Some(real), value));
        all = all.raw(&real.key(), mocked.as_deref().unwrap_or(&real.json()));
    }
    let all = named.iter().fold(all, |all, (key, value)| {
        all.raw_if(key, value.map(|value| evaluation(None, value)).as_deref())
    });
    (answer.kind() == Kind::Object).then(|| all.end())
}

fn evaluation(real: Option<Node>, value: Node) -> String {
    let mocked = Object::new().raw("value", &value.json()).raw("version", NEWEST);
    // Without a `flagVersion`, analytics events would report the inflated version.
    let version = real.filter(|real| real.get("flagVersion").is_none()).and_then(|real| real.get("version"));
    let mocked = mocked.raw_if("flagVersion", version.map(Node::json).as_deref());
    let kept = real.into_iter().flat_map(members).filter(|member| !listed(REAL, &member.key()));
    kept.fold(mocked, |mocked, member| mocked.raw(&member.key(), &member.json())).end()
}
