//! Takes secrets out of a body before it is stored or shown. Every value keeps its type, and
//! identities stay, so that the body can still stand in for an answer.

use crate::http::{self, Url, decode_form};
use crate::json::{Doc, Edits, Kind, Node, quote};
use crate::recipe::secret::{holds_jwt, is_secret_name, is_secret_parameter};
use crate::reshape::Dialect;
use crate::words::{listed, mentions, split};

const MASK: &str = "masked";
/// Last words of the members that only describe the secret whose object they are in.
const DESCRIPTIVE: &str = "id ids uuid name label description typename type kind status at created expires";
/// How well-known credentials begin, whatever their field is called.
const PREFIXES: &str = "Bearer ey,sk_live_,sk_test_,rk_live_,whsec_,ghp_,gho_,ghs_,github_pat_,glpat-,xoxb-,xoxp-,\
-----BEGIN";

/// The body without its secrets; `None` if it is not JSON, and so cannot be vouched for.
pub fn mask(body: &[u8], dialect: Dialect) -> Option<String> {
    let doc = Doc::parse(body).ok()?;
    // superjson's annotations are keyed by the names of fields, and hold none of their values.
    let data = doc.root().get("json").filter(|_| dialect == Dialect::Superjson).unwrap_or(doc.root());
    let mut masker = Masker { edits: Edits::new(&doc), names: vec![(b"".as_slice(), false); 256] };
    masker.walk(data, false);
    Some(String::from_utf8_lossy(&masker.edits.write()).trim_start_matches('\u{feff}').to_owned())
}

struct Masker<'d> {
    edits: Edits<'d>,
    /// Verdicts on names, since a list repeats the same few.
    names: Vec<(&'d [u8], bool)>,
}

impl<'d> Masker<'d> {
    fn walk(&mut self, node: Node<'d>, secret: bool) {
        match node.kind() {
            Kind::Number if secret => self.edits.replace(node, b"0"),
            Kind::String if secret && !node.text().is_empty() => self.edits.replace(node, quote(MASK)),
            Kind::String => {
                if let Some(masked) = node.as_str().and_then(|text| mask_text(&text)) {
                    self.edits.replace(node, quote(&masked));
                }
            }
            Kind::Array => node.children().for_each(|item| self.walk(item, secret)),
            Kind::Object => {
                for member in node.children() {
                    let inherits =
                        secret && !split(&member.key()).last().is_some_and(|last| listed(DESCRIPTIVE, last));
                    // A setting such as `{ "name": "API_KEY", "value": "…" }`.
                    let labelled = member.raw_key().eq_ignore_ascii_case(b"value")
                        && "name key Name Key"
                            .split(' ')
                            .any(|label| node.string(label).is_some_and(|name| is_secret_name(&name)));
                    let secret = inherits || labelled || self.is_secret(member);
                    self.walk(member, secret);
                }
            }
            _ => {}
        }
    }

    fn is_secret(&mut self, member: Node<'d>) -> bool {
        let name = member.raw_key();
        let slot = name.iter().fold(0_u8, |hash, byte| hash.wrapping_mul(31).wrapping_add(*byte));
        let Some(verdict) = self.names.get_mut(usize::from(slot)) else { return true };
        if verdict.0 != name {
            *verdict = (name, is_secret_name(&member.key()));
        }
        verdict.1
    }
}

/// Text that holds a secret by its shape, without it.
fn mask_text(text: &str) -> Option<String> {
    if text.len() < 12 {
        return None;
    }
    let url = Url::new(text);
    let is_address = !mentions(text, " ") && (!url.origin.is_empty() || text.starts_with('/'));
    let has_password =
        is_address && url.origin.split_once('@').is_some_and(|(user, _)| user.matches(':').count() > 1);
    if has_password || holds_jwt(text) || PREFIXES.split(',').any(|prefix| text.starts_with(prefix)) {
        return Some(MASK.to_owned());
    }
    let masked = if is_address {
        let (query, fragment) = (url.query.map(mask_pairs), url.fragment.map(mask_pairs));
        Url { query: query.as_deref(), fragment: fragment.as_deref(), ..url }.write()
    } else if text.starts_with("{\"") {
        mask(text.as_bytes(), Dialect::Json)?
    } else {
        return None;
    };
    (masked != text).then_some(masked)
}

fn mask_pairs(query: &str) -> String {
    let masked = |pair: &str| match http::pairs(pair).next() {
        Some((name, value)) if !value.is_empty() && is_secret_parameter(&decode_form(name), "") => {
            [name, "=", MASK].concat()
        }
        _ => pair.to_owned(),
    };
    query.split('&').map(masked).collect::<Vec<_>>().join("&")
}
