//! Takes secrets out of a body before it is stored or shown. Every value keeps its type, and
//! identities stay, so that the body can still stand in for an answer.

use std::ops::Range;

use siphasher::sip::SipHasher13;

use super::MASK;
use super::names::{Naming, is_secret_name};
use super::text::{holds_secret, replaced, secrets};
use super::values::{is_message, is_opaque, is_placeholder};
use crate::json::{Doc, Kind, Node, quote};
use crate::reshape::{Dialect, Payload};
use crate::table::Texts;
use crate::words::{listed, split};

/// Last words of the members that only describe the secret whose object they are in.
const DESCRIPTIVE: &str = "id ids uuid name label description typename type kind status at created expires";
/// JSON in a string in JSON is read as JSON this many times over, and then as text.
const MAX_QUOTINGS: u8 = 3;
/// No shorter text holds a secret and the name or prefix that gives it away.
const SHORTEST: usize = 5;

/// The body without its secrets; `None` if it cannot be vouched for: it is not JSON, or is a table of references
/// that cannot be read.
pub fn json(body: &[u8], dialect: Dialect) -> Option<String> {
    masked(body, dialect, 0)
}

/// The values that [`json`] takes out of a body.
pub fn secrets_in(body: &[u8], dialect: Dialect) -> Vec<String> {
    let values = |body: &[u8]| -> Texts {
        let Ok(doc) = Doc::parse(body) else { return Texts::default() };
        doc.root().extent().filter_map(|at| doc.root().peer(at).scalar()).collect()
    };
    let Some(masked) = json(body, dialect).filter(|masked| masked.as_bytes() != body) else {
        return Vec::new();
    };
    if let Some(Ok(payload)) = Payload::suspect(body, Doc::parse(body).ok().as_ref()) {
        let mut secrets = Vec::new();
        let read = payload.edit_whole(&mut |whole| {
            secrets = secrets_in(whole, Dialect::Superjson);
            None
        });
        return read.map(|_| secrets).unwrap_or_default();
    }
    let (mut secrets, kept) = (values(body).all, values(masked.as_bytes()));
    secrets.retain(|value| !kept.contains(value));
    secrets
}

fn masked(body: &[u8], dialect: Dialect, quotings: u8) -> Option<String> {
    let doc = Doc::parse(body).ok();
    if let Some(payload) = Payload::suspect(body, doc.as_ref()) {
        return masked_table(&payload.ok()?, quotings);
    }
    let doc = doc?;
    let mut masker =
        Masker { body, out: Vec::new(), copied: 0, names: Vec::new(), reads_names: true, quotings };
    if dialect == Dialect::Superjson && doc.root().get("json").is_some() {
        for part in doc.root().children() {
            // superjson's annotations are keyed by the names of fields, and hold none of their values.
            masker.reads_names = part.raw_key() == b"json";
            masker.walk(part, Naming::Ordinary);
        }
    } else {
        masker.walk(doc.root(), Naming::Ordinary);
    }
    masker.replace(body.len()..body.len(), "");
    Some(String::from_utf8_lossy(&masker.out).trim_start_matches('\u{feff}').to_owned())
}

/// A table of references keeps each name apart from its value, so it is masked as what it stands for. It is
/// always written afresh, which leaves out any row that the masker was not shown.
fn masked_table(payload: &Payload, quotings: u8) -> Option<String> {
    let mut mask = |whole: &[u8]| masked(whole, Dialect::Superjson, quotings).map(String::into_bytes);
    String::from_utf8(payload.edit_whole(&mut mask).ok()??).ok()
}

struct Masker<'d> {
    body: &'d [u8],
    out: Vec<u8>,
    /// How much of the body `out` stands for.
    copied: usize,
    /// Verdicts on names that hold no secret themselves, since a list repeats the same few.
    names: Vec<(&'d [u8], Naming)>,
    reads_names: bool,
    quotings: u8,
}

impl<'d> Masker<'d> {
    fn replace(&mut self, range: Range<usize>, json: &str) {
        self.out.extend(self.body.get(self.copied..range.start).unwrap_or_default());
        self.out.extend(json.as_bytes());
        self.copied = range.end;
    }

    fn walk(&mut self, node: Node<'d>, naming: Naming) {
        match node.kind() {
            Kind::Number if naming == Naming::Secret => self.replace(node.span(), "0"),
            Kind::String if naming.is_secret() || node.text().len() >= SHORTEST => {
                if let Some(masked) = node.as_str().and_then(|text| self.string(&text, naming)) {
                    self.replace(node.span(), &quote(&masked));
                }
            }
            Kind::Array => {
                let header = secret_header(node).map(Node::index);
                for item in node.children() {
                    self.walk(item, if header == Some(item.index()) { Naming::Secret } else { naming });
                }
            }
            Kind::Object => self.object(node, naming == Naming::Secret),
            _ => {}
        }
    }

    fn object(&mut self, object: Node<'d>, is_secret: bool) {
        let mut is_labelled = None;
        for member in object.children() {
            let own = self.name(member);
            let inherits =
                is_secret && !split(&member.key()).last().is_some_and(|last| listed(DESCRIPTIVE, last));
            let is_setting = member.raw_key().eq_ignore_ascii_case(b"value")
                && *is_labelled.get_or_insert_with(|| has_secret_label(object));
            let naming = match own {
                _ if !self.reads_names => Naming::Ordinary,
                _ if inherits || is_setting => Naming::Secret,
                // In a body, `key` and `code` are identities.
                Naming::Doubtful if !member.raw_key().eq_ignore_ascii_case(b"auth") => Naming::Ordinary,
                own => own,
            };
            self.walk(member, naming);
        }
    }

    /// What a member's name says of its value. A name that holds a secret itself is replaced.
    fn name(&mut self, member: Node<'d>) -> Naming {
        let raw = member.raw_key();
        let slot = usize::from(raw.iter().fold(0_u8, |hash, byte| hash.wrapping_mul(31).wrapping_add(*byte)));
        self.names.resize(256, (b"", Naming::Ordinary));
        if let Some((_, naming)) = self.names.get(slot).filter(|(name, _)| *name == raw) {
            return *naming;
        }
        let name = member.key();
        let (found, naming) = (secrets(&name), Naming::of(&name));
        if !found.is_empty() {
            // Names must stay apart, and one secret must get the same name wherever it stands.
            let numbered =
                |secret: &str| format!("{MASK}-{}", SipHasher13::new().hash(secret.as_bytes()) >> 32);
            let before = self.body.get(..member.span().start).unwrap_or_default();
            let end = before.iter().rposition(|byte| *byte == b'"').map_or(0, |quote| quote + 1);
            self.replace(end.saturating_sub(raw.len() + 2)..end, &quote(&replaced(&name, &found, &numbered)));
        } else if let Some(verdict) = self.names.get_mut(slot) {
            *verdict = (raw, naming);
        }
        naming
    }

    /// A string without its secrets, if it has any.
    fn string(&self, text: &str, naming: Naming) -> Option<String> {
        let is_secret = match naming {
            Naming::Ordinary => false,
            Naming::Doubtful => is_opaque(text),
            Naming::SecretText => !is_placeholder(text) && !is_message(text),
            Naming::Secret => !text.is_empty() && !is_message(text),
        };
        if is_secret {
            return Some(MASK.to_owned());
        }
        let may_be_json = text.trim_ascii_start().starts_with(['{', '[']) && self.quotings < MAX_QUOTINGS;
        match may_be_json.then(|| masked(text.as_bytes(), Dialect::Json, self.quotings + 1)).flatten() {
            Some(masked) => (masked != text).then_some(masked),
            // Its names are apart from its values, so nothing shows which of those are secrets.
            None if may_be_json && Payload::of(text.as_bytes()).is_some() => Some(MASK.to_owned()),
            None => holds_secret(text).then(|| super::text(text)),
        }
    }
}

/// Whether an object is a setting such as `{ "name": "API_KEY", "value": "…" }`.
fn has_secret_label(object: Node) -> bool {
    "name key Name Key".split(' ').any(|label| object.string(label).is_some_and(|name| is_secret_name(&name)))
}

/// The value in a pair such as `["x-api-key", "…"]`, which `["password", "email"]` is not.
fn secret_header(list: Node) -> Option<Node> {
    let mut items = list.children();
    let (name, value, None) = (items.next()?, items.next()?, items.next()) else { return None };
    (is_opaque(&value.as_str()?) && is_secret_name(&name.as_str()?)).then_some(value)
}
