//! OpenFeature's remote evaluation protocol on the wire: every flag in a list, or one flag alone.

use super::flag::{Offered, VARIANT, by_key, members, under};
use crate::http::{self, Url};
use crate::json::{Kind, Node, Object, array};

const PATH: &str = "/ofrep/v1/evaluate/flags";

/// What a request asks for.
pub enum Asked {
    All,
    One(String),
}

/// What a URL asks for, if it is an evaluation's. With no `base`, the service may be anywhere.
pub fn asked(url: &str, base: Option<&str>) -> Option<Asked> {
    let rest = match base {
        Some(base) => under(url, base)?.strip_prefix(PATH)?,
        None => Url::new(url).path.split_once(PATH)?.1,
    };
    Some(if rest.is_empty() { Asked::All } else { Asked::One(http::decode(rest.strip_prefix('/')?)) })
}

/// Whether the web provider keeps flag values under this key of `localStorage`.
pub fn is_cache(key: &str) -> bool {
    key.starts_with("ofrep-web-provider:")
}

/// The real values in an answer of either kind.
pub fn read(answer: Node<'_>) -> Vec<Offered<'_>> {
    let listed = answer.get("flags").into_iter().flat_map(Node::children);
    listed.chain([answer]).filter_map(|flag| Some((flag.string("key")?, flag.get("value")?))).collect()
}

/// The real values in what the web provider keeps. While they hold, it is answered 304 and no body.
pub fn read_cache(kept: Node<'_>) -> Vec<Offered<'_>> {
    kept.get("data").map(super::launchdarkly::read).unwrap_or_default()
}

/// An answer with the recipe's flags in it. A flag that the service has never heard of is answered too.
pub fn write(asked: &Asked, status: u16, answer: Node, flags: Node) -> Option<String> {
    if let Asked::One(key) = asked {
        let body = evaluation(key, Some(answer), flags.get(key)?);
        let is_evaluated = status == 200 || answer.get("errorCode").is_some();
        return is_evaluated.then_some(body);
    }
    let list = answer.get("flags").filter(|list| status == 200 && list.kind() == Kind::Array)?;
    let mut named = by_key(flags);
    let mut all = Vec::new();
    for real in list.children() {
        let mocked = real.string("key").and_then(|key| Some(evaluation(&key, Some(real), named.take(&key)?)));
        all.push(mocked.unwrap_or_else(|| real.json().into_owned()));
    }
    all.extend(named.iter().filter_map(|(key, value)| Some(evaluation(key, None, (*value)?))));
    let others = members(answer).filter(|member| *member != list);
    let body = others
        .fold(Object::new().raw("flags", &array(&all)), |body, other| body.raw(&other.key(), &other.json()));
    Some(body.end())
}

fn evaluation(key: &str, real: Option<Node>, value: Node) -> String {
    Object::new()
        .text("key", key)
        .raw("value", &value.json())
        .text("reason", "STATIC")
        .text("variant", VARIANT)
        .raw_if("metadata", real.and_then(|real| real.get("metadata")).map(Node::json).as_deref())
        .end()
}
