//! What else a program could find an item by: a path, a slug, an e-mail address, its own link. A copy
//! that kept one would pass a write on to the real item, so each is renewed with the id.

use super::candidates::{Candidate, is_distinct, is_scalar};
use super::form::{
    email_at, extension_at, find_token, is_digits, is_figure, is_media, path_start, without_query,
};
use super::job::Job;
use super::list::List;
use super::name::{Name, WIDTH, is_listed, is_own, qualifier};
use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::words::pieces;

/// How many keys of each sort an item may have.
const MOST: usize = 8;
/// Last words of a name that make its value a link.
const LINKS: &str = "url uri href link permalink";
/// Words that make a link the item's own, wherever it leads.
const OWN_LINKS: &str = "permalink html web canonical";

/// Adds an item's other keys to the identifying values that were `found` among `all` its values.
pub fn add_keys<'d>(
    job: &Job<'d>,
    list: &List<'d>,
    item: Node<'d>,
    subject: &Name,
    all: &[Candidate<'d>],
    found: &mut Vec<Node<'d>>,
) {
    let has_id = all.iter().any(|c| c.is_own() && c.name.is(OWN));
    let mut add = |test: &dyn Fn(&Candidate<'d>, &[Node<'d>]) -> bool| {
        let passing = all.iter().filter(|c| c.is_own() && test(c, found) && !found.contains(&c.node));
        let picked: Vec<_> = passing.take(MOST).map(|c| c.node).collect();
        found.extend(picked);
    };
    let distinct = |c: &Candidate<'d>| is_distinct(list, item, c.node);
    let is_link = |c: &Candidate| path_start(c.node.text()).is_some();
    add(&|c, _| (c.name.is(KEY) || !has_id && c.name.is(HANDLE) && is_link(c)) && distinct(c));

    let links: Vec<_> =
        all.iter().filter(|c| c.is_own() && is_link(c) && !c.name.has(MEDIA | PERSON)).take(MOST).collect();
    let locates = |c: &Candidate| {
        c.name.ends(OWN | KEY | LOCATOR)
            && !c.name.is(OWN | KEY)
            && is_own(c.node, subject)
            && is_free(job, c.node)
    };
    add(&|c, _| locates(c) && !is_named_link(c.node) && looks_like_a_key(c) && distinct(c));

    // Whatever the item's link or path ends with is a key too: an issue's number, a file's name.
    let own_links: Vec<_> = links.iter().filter(|link| locates(link) || link.name.is(KEY)).collect();
    add(&|c, found| {
        let spells = |key: &Node| *key != c.node && ends_with(key.text(), c.node.text());
        let could_be_key =
            || c.node.kind() == Kind::String && !c.name.ends(ID) && !c.name.has(PERSON | MEDIA);
        // Files in two folders may have one name, which stays in step with each path all the same.
        let in_key =
            c.name.ends(NAME | LOCATOR) && found.iter().any(|key| key.text().contains(&b'/') && spells(key));
        let in_link = c.name.is(HANDLE) && links.iter().any(|link| spells(&link.node))
            || own_links
                .iter()
                .any(|link| spells(&link.node) && !holds_any(link.node, found) && could_be_key());
        in_key && could_be_key() || in_link && distinct(c)
    });
    // A link that spells out a key is renewed through that key.
    add(&|c, found| {
        own_links.iter().any(|link| link.node == c.node)
            && !holds_any(c.node, found)
            && leads_to_item(c.node, subject)
            && distinct(c)
    });
}

/// Stands for the names of the texts in an item that may be keys. Items that differ in it differ in their keys.
pub fn key_names(item: Node) -> u64 {
    let key = |member: Node| match member.kind() {
        Kind::String if is_scalar(member) => {
            Some(Name::of(member)).filter(|name| name.ends(KEY | LOCATOR)).map(|name| name.hash)
        }
        Kind::Object if Name::of(member).is(WRAPPER) => Some(key_names(member)),
        _ => None,
    };
    item.children().take(WIDTH).filter_map(key).fold(0, u64::wrapping_add)
}

/// Whether a value's schema has room for one that is made up. Nothing here can follow a pattern.
fn is_free(job: &Job, node: Node) -> bool {
    job.rules.of(node).is_none_or(|rule| {
        rule.branch().is_none_or(|branch| branch.pattern.is_none())
            && (node.kind() != Kind::Number || rule.admits(b"9999999"))
    })
}

fn last_word(member: Node<'_>) -> &[u8] {
    pieces(member.raw_key().get(qualifier(member).len()..).unwrap_or_default()).next().unwrap_or_default()
}

fn is_named_link(member: Node) -> bool {
    is_listed(LINKS, last_word(member))
}

/// Whether a value is what its name suggests, and not a setting or something that a page looks up.
fn looks_like_a_key(candidate: &Candidate) -> bool {
    let (text, word) = (candidate.node.text(), last_word(candidate.node));
    let unbroken = !text.contains(&b' ');
    if is_listed("code", word) {
        // `USD`, `en-GB`, `not_found` and 404 are codes that a page knows.
        let serial = text.iter().any(u8::is_ascii_digit) && !(is_digits(text) && text.len() == 3);
        unbroken && (serial || text.len() > 7 && text.contains(&b'-'))
    } else if is_listed("email mail", word) {
        email_at(text).is_some()
    } else if candidate.name.ends(OWN) || is_listed("number barcode identifier", word) {
        // A phone number is dialled.
        unbroken && !text.starts_with(b"+")
    } else {
        let file = text.contains(&b'/') || extension_at(text).is_some();
        let remote = path_start(text).is_some_and(|path| path > 0);
        candidate.node.kind() == Kind::String && !remote && (file || unbroken && !is_figure(text))
    }
}

/// Whether a link is the item's own, unlike a bookmark's or a picture's, which a change would break.
fn leads_to_item(link: Node, subject: &Name) -> bool {
    let Some(path) = path_start(link.text()).filter(|_| !is_media(link.text()) && !subject.has(MEDIA)) else {
        return false;
    };
    let mut segments = without_query(link.text()).get(path..).unwrap_or_default().split(|byte| *byte == b'/');
    path == 0
        || pieces(link.raw_key()).any(|word| is_listed(OWN_LINKS, word))
        || segments.any(|segment| Name::new(segment).shares_noun(subject))
}

/// Whether a link or a path ends with a text, as a whole word.
fn ends_with(link: &[u8], text: &[u8]) -> bool {
    let path = if path_start(link).is_some() { without_query(link) } else { link };
    path.ends_with(text) && find_token(path, text, path.len() - text.len()).is_some()
}

/// Whether a link spells out one of some other values.
fn holds_any<'d>(link: Node<'d>, values: &[Node<'d>]) -> bool {
    let path = path_start(link.text()).unwrap_or_default();
    values
        .iter()
        .any(|value| value.text() != link.text() && find_token(link.text(), value.text(), path).is_some())
}
