//! Reads where a page stands in its collection, and rewrites its fields for a list of a new length.
//! A field keeps its type, and none is added.

use super::envelope::{Field, Role};
use super::facets;
use super::form::{path_start, write_number};
use super::job::Job;
use super::list::List;
use super::name::{Name, says, scalar_in};
use super::rules::{Rule, Rules};
use super::vocabulary::*;
use crate::json::{Edits, Kind, Node};
use crate::words::{counted, digits, number};

/// What a page becomes.
#[derive(Clone, Copy)]
pub enum Turn {
    /// The first page and the last, with this many items.
    Only(u64),
    /// An empty page past the end of a collection of this many.
    Past(u64),
    /// The same page of the same collection, padded to this many.
    Padded(u64),
}

impl Turn {
    /// How many items the page shows.
    pub fn shown(self) -> u64 {
        match self {
            Self::Only(shown) | Self::Padded(shown) => shown,
            Self::Past(_) => 0,
        }
    }
}

/// Where the real page stands.
pub struct Standpoint {
    /// The size of the whole collection, where a field gives it.
    pub total: Option<u64>,
    /// Whether a page follows, or may.
    pub more: bool,
    /// Whether the request asks for a page after the first.
    pub asked_later: bool,
    /// Whether the request or the answer shows that it is one.
    pub later: bool,
    first_page: u64,
}

fn find<'l, 'd>(list: &'l List<'d>, role: Role) -> Option<&'l Field<'d>> {
    list.fields.iter().find(|field| field.role == role)
}

fn value(list: &List, role: Role) -> Option<u64> {
    find(list, role)?.number
}

/// The position of a collection's first item: 0 or 1.
fn first_position(list: &List, offset: u64) -> u64 {
    let size = value(list, Role::Size).unwrap_or(list.len as u64).max(2);
    u64::from(offset % size == 1)
}

impl Standpoint {
    pub fn new(job: &Job, list: &List) -> Self {
        let len = list.len as u64;
        let page = value(list, Role::Page);
        let back = |field: &Field| {
            field.is_set() && (field.node.kind() == Kind::Bool || path_start(field.node.text()).is_some())
        };
        // Page 1 is the second where something lies before it.
        let preceded = list.fields.iter().find_map(|field| match field.role {
            Role::First => field.node.as_bool().map(|first| !first),
            Role::Previous if !field.name.has(ID) => Some(back(field)),
            _ => None,
        });
        let by_convention = list.fields.iter().any(|field| field.name.is(FROM_ZERO));
        let from_zero = page == Some(0) || preceded.filter(|_| page == Some(1)).unwrap_or(by_convention);
        let first_page = u64::from(!from_zero);
        let asked_later = match (job.request.page, page) {
            (Some(1), Some(page)) => page > first_page || job.request.is_later(1),
            _ => job.request.is_later(1),
        };
        let later = asked_later
            || match (page, value(list, Role::Offset)) {
                (Some(page), _) => page > first_page,
                (_, Some(offset)) => offset > 1,
                _ => job.request.limit.is_none() && find(list, Role::Previous).is_some_and(back),
            };

        let mut signs = list.fields.iter().filter_map(|field| match field.role {
            Role::Next => Some((field.node.kind() == Kind::Bool, field.is_set())),
            Role::Last => field.node.as_bool().map(|last| (true, !last)),
            Role::Pages => Some((true, field.number? + first_page > page.unwrap_or(first_page) + 1)),
            Role::Links => field.node.children().any(|link| relation(link).has(NEXT)).then_some((true, true)),
            _ => None,
        });
        // A flag outranks a cursor, which some APIs send on the last page too.
        let said = signs
            .clone()
            .find(|(flag, _)| *flag)
            .or_else(|| signs.clone().find(|(_, more)| *more))
            .or_else(|| signs.next());
        let said = said.map(|(_, more)| more);
        let counts = list.fields.iter().filter(|field| field.role == Role::Count && !field.name.is(ON_PAGE));
        let total = counts
            .filter_map(|field| field.number)
            .max()
            .filter(|total| *total > len || !(later || said == Some(true)));
        let full = len > 0 && [job.request.limit, value(list, Role::Size)].contains(&Some(len));
        let more = total.map_or(said.unwrap_or(full), |total| total > len);
        Self { total, more, asked_later, later, first_page }
    }
}

/// What a link is for, by its `rel`.
pub fn relation(link: Node) -> Name {
    scalar_in(link, RELATION).map(|rel| Name::new(rel.text())).unwrap_or_default()
}

/// Brings a list's fields into line with `turn`, and notes the change. `last` is the new last item.
pub fn apply<'d>(job: &mut Job<'d>, list: &List<'d>, at: &Standpoint, turn: Turn, last: Option<&Edits>) {
    // A list that is called `next` does not lead to a page of itself.
    for field in list.fields.iter().filter(|field| field.node != list.node) {
        let in_header = field.holder.same_document(job.headers);
        let nulls = job.is_graphql() && !in_header;
        if in_header {
            job.header_turn = Some(turn);
        }
        let edits = if in_header { &mut job.header_edits } else { &mut job.edits };
        Rewrite { list, field, turn, at, nulls, rules: &job.rules, edits }.apply(last);
    }
    let (before, after) = match turn {
        Turn::Only(after) => (at.total.unwrap_or(list.len as u64), after),
        _ => (list.len as u64, turn.shown()),
    };
    let items = counted(after as usize, "item");
    match turn {
        Turn::Past(_) => job.notes.change(Some(list), "a later page, now empty".into()),
        _ if before == after => job.notes.remark(Some(list), &format!("already {items}")),
        _ => job.notes.change(Some(list), [&digits(before), " to ", &items].concat()),
    }
    if after < before && matches!(turn, Turn::Only(_)) {
        // With no total, a count of any size may be about a longer collection.
        facets::shrink(job, list, if at.more { at.total.unwrap_or(u64::MAX) } else { before }, after);
    }
}

struct Rewrite<'r, 'd> {
    list: &'r List<'d>,
    field: &'r Field<'d>,
    turn: Turn,
    at: &'r Standpoint,
    /// Whether a field may only be nulled.
    nulls: bool,
    rules: &'r Rules<'d>,
    edits: &'r mut Edits<'d>,
}

impl<'d> Rewrite<'_, 'd> {
    fn apply(&mut self, last: Option<&Edits>) {
        let Self { list, field, turn, .. } = *self;
        let (len, shown, old) = (list.len as u64, turn.shown(), field.number.unwrap_or_default());
        let flag = field.node.kind() == Kind::Bool;
        match (field.role, turn) {
            (Role::Count, Turn::Past(total)) => {
                let on_page = field.name.is(ON_PAGE) || old == len && self.at.total != Some(old);
                self.count(if on_page { 0 } else { total });
            }
            (Role::Count, Turn::Padded(_)) => self.count(old.max(shown)),
            (Role::Count, _) => self.count(shown),
            (Role::Empty, _) => self.flag(shown == 0),
            (Role::To | Role::Offset, _) => self.range(old),
            (_, Turn::Padded(_)) => {}
            (Role::Pages, Turn::Only(0)) => self.count(
                list.fields.iter().any(|field| field.name.is(NEVER_NO_PAGE) && field.number.is_some()).into(),
            ),
            (Role::Pages, _) => self.count(1),
            (Role::Size, Turn::Only(total) | Turn::Past(total)) if old > 0 => self.count(old.max(total)),
            (Role::Remaining, _) if field.name.is(ABSENT) => self.close(),
            (Role::Remaining, _) => self.count(0),
            (Role::Last, _) if flag => self.flag(true),
            (Role::Last, _) => {
                match find(list, Role::First).filter(|first| first.node.kind() == field.node.kind()) {
                    Some(first)
                        if self.rules.of(field.node).is_none_or(|rule| rule.admits(first.node.raw())) =>
                    {
                        self.edits.copy(field.node, first.node)
                    }
                    _ => self.close(),
                }
            }
            (Role::Next, _) | (Role::Previous, Turn::Only(_)) => self.close(),
            (Role::Page, Turn::Only(_)) => self.count(self.at.first_page.min(old)),
            (Role::First, Turn::Only(_)) if flag => self.flag(true),
            (Role::Edge, _) => self.edge(last),
            (Role::Links, _) => field.node.children().for_each(|link| self.link(link)),
            _ => {}
        }
    }

    /// Writes a value, if the schema admits it.
    fn put(&mut self, node: Node<'d>, json: &[u8]) -> bool {
        let admits =
            |rule: &Rule| if json == b"null" { rule.is_nullable() != Some(false) } else { rule.admits(json) };
        let admitted = self.rules.of(node).is_none_or(admits);
        if admitted {
            self.edits.replace(node, json);
        }
        admitted
    }

    /// Takes out a member of `parent`, or an item, if the schema can do without it.
    fn remove(&mut self, parent: Node, node: Node<'d>) -> bool {
        let spare = self.rules.branch(parent).is_none_or(|branch| branch.size.contains(&0) && !branch.rigid);
        let spare = spare && self.rules.of(node).is_none_or(|rule| rule.optional != Some(false));
        if spare {
            self.edits.remove(node);
        }
        spare
    }

    fn count(&mut self, count: u64) {
        let node = self.field.node;
        let count = self
            .rules
            .branch(node)
            .and_then(|branch| branch.nearest(count as f64))
            .map_or(count, |count| count as u64);
        if self.field.number != Some(count) {
            let quote = node.raw().first().filter(|first| **first == b'"');
            let mut json = Vec::with_capacity(24);
            json.extend(quote);
            write_number(count, 1, &mut json);
            json.extend(quote);
            self.put(node, &json);
        }
    }

    fn flag(&mut self, on: bool) {
        self.put(self.field.node, if on { b"true" } else { b"false" });
    }

    /// Says "no such page" the way the field's convention does, or else any way that its schema allows.
    fn close(&mut self) {
        let Field { node, name, holder, .. } = *self.field;
        let around = Name::of(holder);
        let absent = name.is(ABSENT)
            || around.is(ABSENT) && !name.has(CARRIER)
            || holder.raw_key() == b"_links"
            || node.get("href").is_some();
        let blank = node.kind() == Kind::String && (name.is(BLANK) || around.is(BLANK));
        match node.text() {
            _ if !self.field.is_set() => {}
            b"true" if node.kind() == Kind::String => _ = self.put(node, b"\"false\""),
            b"true" => self.flag(false),
            _ if self.field.number.is_some() && (name.has(FLAG) || self.ends_with_zero()) => self.count(0),
            _ if self.nulls => _ = self.put(node, b"null"),
            _ if absent => _ = self.remove(holder, node) || self.put(node, b"null"),
            _ => _ = blank && self.put(node, b"\"\"") || self.put(node, b"null") || self.remove(holder, node),
        }
    }

    /// Whether "no page" is 0, as it is where one cursor is 0 or each comes as a number and as text too.
    fn ends_with_zero(&self) -> bool {
        let cursors =
            self.list.fields.iter().filter(|field| matches!(field.role, Role::Next | Role::Previous));
        cursors
            .filter(|field| field.name.has(ID))
            .any(|field| field.number == Some(0) || says(field.node, "str"))
    }

    /// `from` and `to` are positions only when they span the list.
    fn range(&mut self, old: u64) {
        let (list, shown) = (self.list, self.turn.shown());
        let from = value(list, Role::Offset);
        let slack = from
            .zip(value(list, Role::To))
            .and_then(|(from, to)| (from + list.len as u64).checked_sub(to))
            .filter(|slack| *slack <= 1);
        let first = match (self.turn, from) {
            (Turn::Only(_), Some(from)) => first_position(list, from),
            _ => from.unwrap_or_default(),
        };
        match (self.field.role, slack) {
            (_, Some(1)) if shown == 0 && from != Some(0) && self.put(self.field.node, b"null") => {}
            (Role::To, Some(slack)) => self.count((first + shown).saturating_sub(slack)),
            (Role::Offset, _)
                if matches!(self.turn, Turn::Only(_))
                    && (slack.is_some() || find(list, Role::To).is_none()) =>
            {
                self.count(first_position(list, old));
            }
            _ => {}
        }
    }

    /// A field that named the real last item names the new one.
    fn edge(&mut self, last: Option<&Edits>) {
        let (node, list) = (self.field.node, self.list);
        let Some(last) = last else {
            _ = self.put(node, b"null") || !self.nulls && self.remove(self.field.holder, node);
            return;
        };
        if self.field.name.has(OPENING) {
            return;
        }
        let written = last.write();
        let named =
            list.items.last().and_then(|item| item.children().find(|member| member.raw() == node.raw()));
        let doc = crate::json::Doc::parse(&written).ok();
        let renamed = doc.as_ref().zip(named).and_then(|(doc, named)| doc.root().get(&named.key()));
        if let Some(renamed) = renamed.filter(|renamed| renamed.is_empty() && renamed.kind() == node.kind()) {
            self.put(node, renamed.raw());
        }
    }

    /// Takes out a link to a page that is gone. A pager's numbered buttons end at the first.
    fn link(&mut self, link: Node<'d>) {
        let relation = relation(link);
        let first_page = matches!(self.turn, Turn::Only(_));
        if relation.has(NEXT) || relation.is(LAST) || first_page && relation.has(PREVIOUS) {
            self.remove(self.field.node, link);
            return;
        }
        let (Some(label), Some(url), Some(active)) = (link.get("label"), link.get("url"), link.get("active"))
        else {
            return;
        };
        match number(label.text()) {
            Some(1) if first_page && active.kind() == Kind::Bool => _ = self.put(active, b"true"),
            Some(1) => {}
            None if label.text() != b"..." => [Some(url), link.get("page")]
                .into_iter()
                .flatten()
                .for_each(|node| _ = self.put(node, b"null")),
            _ => _ = self.remove(self.field.node, link),
        }
    }
}
