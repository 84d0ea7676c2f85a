//! What else a program could find an item by: a path, a slug, an e-mail address, its own link. A copy
//! that kept one would pass a write on to the real item, so each is renewed with the id.

use super::candidates::{Candidate, Owner, counterpart, is_distinct, is_scalar};
use super::date::is_date;
use super::form::{
    email_at, extension_at, find_token, has_space, is_digits, is_figure, is_hex, is_media, is_symbol,
    is_token, path_start, without_query,
};
use super::job::Job;
use super::list::List;
use super::name::{Name, WIDTH, id_prefix, is_listed, is_own, qualifier};
use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::words::pieces;

/// How many keys of each sort an item may have.
const MOST: usize = 8;
/// Last words of a name that make its value a link.
const LINKS: &str = "url uri href link permalink";
/// What may follow the key in an item's link.
const ACTIONS: &str = "/view /edit /show /detail /details /index.html";
/// Words that make a link the item's own, wherever it leads.
const OWN_LINKS: &str = "self short permalink html web canonical";

/// Adds an item's other keys to the identifying values that were `found` among `all` its values.
pub fn add_keys<'d>(
    job: &Job<'d>,
    list: &List<'d>,
    item: Node<'d>,
    subject: &Name,
    all: &[Candidate<'d>],
    found: &mut Vec<Node<'d>>,
) {
    let own = || all.iter().filter(|c| c.is_own());
    let distinct = |c: &Candidate<'d>| is_distinct(list, item, c.node);
    let links: Vec<_> = own()
        .filter(|c| !c.name.has(MEDIA | PERSON) && path_start(c.node.text()).is_some())
        .take(MOST)
        .collect();
    let has_id = own().any(|c| c.name.is(OWN));
    let is_key =
        |c: &Candidate| c.name.is(KEY) || !has_id && c.name.is(HANDLE) && path_start(c.node.text()).is_some();
    let locates = |c: &Candidate| {
        c.name.ends(OWN | KEY | LOCATOR)
            && !c.name.is(OWN | KEY)
            && is_own(c.node, subject)
            && is_free(job, c.node)
    };
    let named = own()
        .filter(|c| is_key(c) || locates(c) && looks_like_a_key(c) || is_file(c) && is_free(job, c.node));
    extend(found, named.filter(|c| distinct(c)));

    if list.items.len() > 1 {
        let id = found.first().copied();
        let unnamed = all.iter().filter(|c| {
            let is_key =
                looks_unique(c, list, item, subject) || id.is_some_and(|id| is_second_id(c.node, id));
            c.owner <= Owner::Part && is_key && is_free(job, c.node)
        });
        extend(found, unnamed.filter(|c| distinct(c)));
    }

    // Whatever a path or a link ends with is a key too: a file's name, an issue's number.
    let paths: Vec<_> =
        found.iter().filter(|key| key.text().contains(&b'/')).map(|key| ending(*key)).collect();
    let any_links: Vec<_> = links.iter().map(|link| ending(link.node)).collect();
    let mut own_links: Vec<_> = links
        .into_iter()
        .filter(|link| !holds_any(link.node, found) && (link.name.is(KEY) || locates(link)))
        .collect();
    let bare_links: Vec<_> = own_links.iter().map(|link| ending(link.node)).collect();
    let spelled = |c: &&Candidate<'d>| {
        let plain = !c.name.ends(ID) && !c.name.has(PERSON | MEDIA) && c.node.kind() == Kind::String;
        let in_link =
            c.name.is(HANDLE) && ends_one(&any_links, c.node) || plain && ends_one(&bare_links, c.node);
        // Files in two folders may have one name, which stays in step with each path all the same.
        plain && c.name.ends(NAME | LOCATOR) && ends_one(&paths, c.node) || in_link && distinct(c)
    };
    if !(paths.is_empty() && any_links.is_empty()) {
        extend(found, own().filter(spelled));
    }

    // A link that spells out a key is renewed through that key. Any other is a key itself.
    own_links.retain(|link| !holds_any(link.node, found) && leads_to_item(link.node, subject));
    extend(found, own_links.into_iter().filter(|link| distinct(link)));
}

fn extend<'c, 'd: 'c>(found: &mut Vec<Node<'d>>, keys: impl Iterator<Item = &'c Candidate<'d>>) {
    for key in keys.take(MOST) {
        if !found.contains(&key.node) {
            found.push(key.node);
        }
    }
}

/// A hash of the names of an item's texts that may be keys.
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

/// Whether a value's schema has room for one that is made up. One with a pattern seldom has.
fn is_free(job: &Job, node: Node) -> bool {
    job.rules.of(node).is_none_or(|rule| {
        rule.branch().is_none_or(|branch| branch.pattern.is_none())
            && (node.kind() != Kind::Number || rule.admits(b"9999999"))
    })
}

fn last_word(member: Node<'_>) -> &[u8] {
    pieces(member.raw_key().get(qualifier(member).len()..).unwrap_or_default()).next().unwrap_or_default()
}

/// Whether a value is what its name suggests, and not a link, a setting or something that a page looks up.
fn looks_like_a_key(candidate: &Candidate) -> bool {
    let (text, word) = (candidate.node.text(), last_word(candidate.node));
    let unbroken = !text.contains(&b' ');
    if is_listed(LINKS, word) {
        false
    } else if is_listed("code", word) {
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

/// Whether a program could key rows on a value at any depth, should no two rows share it: a token that is no
/// other record's, a name that no person would write, or the day that a point of a series is for.
fn looks_unique<'d>(candidate: &Candidate<'d>, list: &List<'d>, item: Node<'d>, subject: &Name) -> bool {
    let Candidate { node, name, .. } = *candidate;
    if node.kind() != Kind::String || name.has(MEDIA) || name.has(PERSON) && !name.has(NAME) {
        false
    } else if name.ends(ID) {
        name.ends(OWN) && (is_own(node, subject) || !candidate.is_own() && is_token(node.text()))
    } else if let Some(prefix) = id_prefix(node) {
        // `phid` is the item's, where `catid` is its category's.
        candidate.is_own() && prefix.len() < 3
    } else if name.has(NAME) && node.text().contains(&b'/') {
        candidate.is_own() && !has_space(node.text())
    } else if name.is(NAME) {
        let is_handle =
            |name: Node| name.text().first().is_some_and(u8::is_ascii_lowercase) && is_symbol(name.text());
        let mut column = list.sample().iter().filter_map(|other| counterpart(item, node, *other));
        candidate.is_own() && is_listed("name", node.raw_key()) && column.all(is_handle)
    } else if is_listed("date day week month period", node.raw_key()) {
        candidate.is_own() && !node.text().contains(&b':') && is_date(node.text())
    } else {
        is_hex(node.text()) && !name.ends(PROGRAM | DISPLAY)
    }
}

/// Whether a text is another id of the same thing, as `orderPHID` is beside `orderID`.
fn is_second_id(node: Node, id: Node) -> bool {
    let ends_in_id = node.raw_key().last_chunk().is_some_and(|end: &[u8; 2]| end.eq_ignore_ascii_case(b"id"));
    ends_in_id && node.kind() == Kind::String && !qualifier(id).is_empty() && qualifier(node) == qualifier(id)
}

/// Whether a value under a name that says nothing is the relative path of a file, and not of a picture.
fn is_file(candidate: &Candidate) -> bool {
    let text = candidate.node.text();
    extension_at(text).is_some()
        && !candidate.name.has(PROGRAM | DISPLAY | MEDIA | PERSON | LOCATOR)
        && text.contains(&b'/')
        && !text.iter().any(|byte| b" :".contains(byte))
        && !text.starts_with(b"/")
        && !is_media(text)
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

/// A link or a path, with its text up to where a key would end.
fn ending(node: Node<'_>) -> (Node<'_>, &[u8]) {
    let text = if path_start(node.text()).is_some() { without_query(node.text()) } else { node.text() };
    let last = text.iter().rposition(|byte| *byte == b'/').and_then(|slash| text.split_at_checked(slash));
    (node, last.filter(|(_, last)| is_listed(ACTIONS, last)).map_or(text, |(path, _)| path))
}

/// Whether one of some other values ends with this one, as a whole word that is not its extension.
fn ends_one<'d>(endings: &[(Node<'d>, &[u8])], value: Node<'d>) -> bool {
    let text = value.text();
    endings.iter().any(|(node, path)| {
        *node != value
            && path.strip_suffix(text).is_some_and(|head| !head.ends_with(b"."))
            && find_token(path, text, path.len() - text.len()).is_some()
    })
}

/// Whether a link spells out one of some other values.
fn holds_any<'d>(link: Node<'d>, values: &[Node<'d>]) -> bool {
    let path = path_start(link.text()).unwrap_or_default();
    values
        .iter()
        .any(|value| value.text() != link.text() && find_token(link.text(), value.text(), path).is_some())
}
