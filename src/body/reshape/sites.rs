//! Where an item spells out its ids: as whole values, and as parts of its links and keys.

use std::ops::Range;

use super::form::{email_at, find_token, is_digits, is_figure, is_iso_date, is_token, path_start};
use super::job::Job;
use super::name::{Name, scalar_in};
use super::renew::Form;
use super::vocabulary::*;
use crate::json::{Kind, Node};

/// An id this long is not in a text by chance.
const UNMISTAKABLE: usize = 8;

/// A real value that each copy renews.
pub struct Id<'d> {
    pub text: &'d [u8],
    pub form: Form,
    /// Whether it is unlikely to stand for anything else, so that it is renewed outside links too.
    pub unmistakable: bool,
    /// The values that hold it, and where in their bytes.
    pub sites: Vec<(Node<'d>, Range<usize>)>,
    /// How many of those, from the first, are identifying values.
    pub keys: usize,
}

impl<'d> Id<'d> {
    /// `primary` is false for such keys as an e-mail address, which the item's author may have too.
    pub fn new(text: &'d [u8], form: Form, primary: bool) -> Self {
        Self { text, form, unmistakable: primary && text.len() >= UNMISTAKABLE, sites: Vec::new(), keys: 0 }
    }
}

/// Gives each id its sites, among an item's identifying `values` and in the rest of it.
pub fn locate<'d>(job: &Job<'d>, subject: &Name, item: Node<'d>, values: &[Node<'d>], ids: &mut [Id<'d>]) {
    for value in values {
        claim(*value, &Name::default(), true, ids);
    }
    ids.iter_mut().for_each(|id| id.keys = id.sites.len());
    Search { job, subject, values, ids }.walk(item, &Name::default(), true);
}

/// Looks for an item's ids in the rest of it.
struct Search<'s, 'd> {
    job: &'s Job<'d>,
    /// The name of the list.
    subject: &'s Name,
    /// The identifying values, which have been claimed already.
    values: &'s [Node<'d>],
    ids: &'s mut [Id<'d>],
}

impl<'d> Search<'_, 'd> {
    /// `about` is the nearest name that says anything. A short id counts only in a link, and only
    /// while `own`: outside the records that the item refers to.
    fn walk(&mut self, parent: Node<'d>, about: &Name, own: bool) {
        let lengthy = self.ids.iter().any(|id| id.unmistakable);
        for node in parent.children() {
            let link = own && node.kind() == Kind::String && is_path(node.text());
            if node.is_empty() && !link && !lengthy || self.values.contains(&node) || self.job.is_fixed(node)
            {
                continue;
            }
            let name = Name::of(node);
            let about = if name.stem == 0 { about } else { &name };
            if name.has(MEDIA) {
                continue;
            } else if node.is_empty() {
                claim(node, &name, link && !self.leads_elsewhere(node, about), self.ids);
                continue;
            }
            let record = scalar_in(node, OWN).is_some_and(|id| !self.values.contains(&id));
            // In a normalised cache, another record must read the same in every copy.
            if !(record && self.job.is_graphql()) {
                self.walk(node, about, own && !record);
            }
        }
    }

    /// Whether a link ends at what its name is about, as `team_url` does at `/teams/5`.
    fn leads_elsewhere(&self, link: Node, about: &Name) -> bool {
        let untemplated = link.text().split(|byte| *byte == b'{').next().unwrap_or_default();
        let collection =
            untemplated.rsplit(|byte| *byte == b'/').filter(|segment| !segment.is_empty()).nth(1);
        let collection = Name::new(collection.unwrap_or_default());
        let named = collection.shares_stem(about) || collection.has(PERSON) && about.has(PERSON);
        named && !about.shares_stem(self.subject)
    }
}

/// Whether a text is a link, or names in the way of one: `team/repo`.
fn is_path(text: &[u8]) -> bool {
    path_start(text).is_some()
        || memchr::memchr(b'/', text).is_some() && !text.contains(&b' ') && !is_figure(text)
}

/// Adds a value to the sites of the longest id that it holds.
fn claim<'d>(node: Node<'d>, name: &Name, sure: bool, ids: &mut [Id<'d>]) {
    let holding = ids
        .iter_mut()
        .filter(|id| sure || id.unmistakable)
        .filter_map(|id| Some((site(node, name, id.text, sure)?, id)));
    if let Some((at, id)) = holding.max_by_key(|(_, id)| id.text.len()) {
        id.sites.push((node, at..at + id.text.len()));
    }
}

/// Where in its bytes a value holds an id: as the whole of it, or as a part of a link or a key.
pub fn site(node: Node, name: &Name, id: &[u8], sure: bool) -> Option<usize> {
    let text = node.text();
    let by_chance = || is_digits(id) || name.ends(NAME | DISPLAY);
    if text.len() < id.len() || !sure && by_chance() && !name.ends(ID) {
        return None;
    }
    let quoted = usize::from(node.kind() == Kind::String);
    if text == id {
        return Some(quoted);
    }
    // A file's name ends its path, whatever spaces are in either.
    if let Some(folder @ [.., b'/'] | folder @ [.., b'\\', b'\\']) =
        text.strip_suffix(id).filter(|_| sure && text.contains(&b' '))
    {
        return Some(folder.len() + quoted);
    }
    let path = path_start(text);
    let compound = path.is_some() || !text.contains(&b' ') && !is_iso_date(text) && !is_token(text);
    // The domain of an address is not the item's.
    let text = email_at(text).and_then(|at| text.get(..at)).unwrap_or(text);
    find_token(text, id, path.unwrap_or_default()).filter(|_| quoted == 1 && compound).map(|at| at + 1)
}
