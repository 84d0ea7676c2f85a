//! Lists that depend on one another: items and the records that they refer to, and data and the lists that
//! only stand beside it. Cutting one without a thought for the other would break the page.

use super::aligned::align;
use super::facets::is_facet;
use super::form::{is_digits, is_written};
use super::list::{List, NEIGHBOURS, Standing, is_point, near};
use super::name::{Name, scalar_in};
use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::table::{Table, hash};

/// Works out each list's standing from the lists around it.
pub fn settle(lists: &mut Vec<List>) {
    if lists.len() > 1 {
        align(lists);
    }
    lists.retain(|list| list.parallel || list.standing == Standing::Square || !is_point(list));
    if lists.iter().any(|list| list.standing == Standing::Referred) {
        // `{ type, id }` stands for a record that was sent along.
        let is_pointer =
            |item: &Node| item.len() == 2 && scalar_in(*item, OWN).and(scalar_in(*item, TAG)).is_some();
        for list in lists
            .iter_mut()
            .filter(|list| list.standing == Standing::Data && list.items.first().is_some_and(is_pointer))
        {
            list.standing = Standing::Index;
        }
    }
    for at in (0..lists.len()).rev() {
        let Some(target) = lists.get(at).filter(|list| list.standing == Standing::Data && lists.len() > 1)
        else {
            continue;
        };
        if target.paged || target.item_kind() != Kind::Object {
            continue;
        }
        let mut ids = Table::default();
        for item in &target.items {
            let key = Some(item.raw_key()).filter(|key| !key.is_empty());
            ids.extend(key.or_else(|| Some(scalar_in(*item, OWN)?.text())).map(|id| (hash(id), 0)));
        }
        let referrer = near(at, lists.len()).find(|other| {
            lists.get(*other).is_some_and(|list| {
                let refers = |item: &Node| refers(*item, &list.name, target, &ids, 0);
                list.standing == Standing::Data && !ids.is_empty() && list.sample().iter().any(refers)
            })
        });
        let Some(referrer) = referrer.and_then(|other| lists.get_mut(other)) else { continue };
        if referrer.holds_scalars() {
            referrer.standing = Standing::Index;
        }
        if let Some(target) = lists.get_mut(at) {
            target.standing = Standing::Referred;
        }
    }
}

/// Whether a value, `depth` levels inside an item, is the id of one of `target`'s items.
fn refers(node: Node, name: &Name, target: &List, ids: &Table, depth: usize) -> bool {
    match node.kind() {
        Kind::Array => node.children().take(8).any(|item| refers(item, name, target, ids, depth + 1)),
        // An object with more than an id and a type is a copy, which needs no other list.
        Kind::Object if depth > 0 && node.children().nth(2).is_some() && scalar_in(node, OWN).is_some() => {
            false
        }
        Kind::Object if depth < 4 => node.children().any(|member| {
            let inner = Name::of(member);
            let own = inner.is(OWN | KEY) && (depth == 0 || name.is(WRAPPER) && name.stem != 0);
            !own && refers(
                member,
                if inner.stem == 0 || inner.is(WRAPPER) { name } else { &inner },
                target,
                ids,
                depth + 1,
            )
        }),
        Kind::String | Kind::Number if ids.contains_key(&hash(node.text())) => {
            // Small numbers coincide, so the name must agree too.
            let people = name.has(PERSON) && target.name.ends(PERSON) && !name.ends(TALLY);
            let named = name.shares_stem(&target.name) && !name.ends(TOTAL) || people;
            named || !is_digits(node.text()) || depth == 0 && (name.ends(ID | LIST) || node.text().len() > 3)
        }
        _ => false,
    }
}

/// Leaves out what only describes the data, a setting, and a plain list that has a page beside or below it.
pub fn drop_bystanders(lists: &mut Vec<List>) {
    let pages: Vec<_> = lists
        .iter()
        .filter(|list| list.paged && list.standing != Standing::Aside)
        .take(NEIGHBOURS)
        .map(|list| (list.node, list.holder))
        .collect();
    // `items` is the data, whatever pages the records beside it have.
    let is_main = |list: &List| list.name.is(LIST) && pages.iter().all(|(_, holder)| *holder != list.holder);
    let records = |list: &&List| list.standing == Standing::Data && list.item_kind() == Kind::Object;
    let holders: Vec<_> = lists.iter().filter(records).take(NEIGHBOURS).map(|list| list.holder).collect();
    // Where there are records, bare values are data only if they lie right beside them and are for reading.
    let is_setting = |list: &List| {
        let read = list.name.ends(LIST | FREE | NAME | DISPLAY)
            || list.sample().iter().any(|item| is_written(item.text()));
        let within = |holder: &Node| holder.holds(list.node) && (*holder != list.holder || !read);
        let series = list.parallel || list.name.is(LIST) && list.item_kind() == Kind::Number;
        list.holds_scalars() && !list.paged && !series && holders.iter().any(within)
    };
    lists.retain(|list| match list.standing {
        Standing::Aside => false,
        Standing::Referred | Standing::Square => true,
        Standing::Data
            if is_setting(list)
                || is_facet(list) && pages.iter().any(|(_, holder)| holder.holds(list.node)) =>
        {
            false
        }
        _ => {
            list.paged
                || list.parallel
                || is_main(list)
                || !pages.iter().any(|(page, _)| list.holder.holds(*page))
        }
    });
}
