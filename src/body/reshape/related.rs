//! Lists that depend on one another: parallel arrays, a header and its rows, items and the records
//! that they refer to. Cutting one without a thought for the other would break the page.

use super::form::is_digits;
use super::list::{List, Standing, is_point};
use super::name::{Name, scalar_in};
use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::table::{Table, hash};

/// Lists are compared in pairs, so each is compared with this many on either side of it.
const NEIGHBOURS: usize = 12;

fn near(at: usize, len: usize) -> impl Iterator<Item = usize> {
    (at.saturating_sub(NEIGHBOURS)..len.min(at + NEIGHBOURS)).filter(move |other| *other != at)
}

/// Works out each list's standing from the lists around it.
pub fn settle(lists: &mut Vec<List>) {
    if lists.len() > 1 {
        align(lists);
    }
    lists.retain(|list| list.parallel || !is_point(list));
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
            named || !is_digits(node.text()) || depth == 0 && name.ends(ID | LIST)
        }
        _ => false,
    }
}

/// Marks arrays that line up, sets a header aside, and swaps a list of series for the arrays inside
/// it when those line up with a list of labels.
fn align<'d>(lists: &mut Vec<List<'d>>) {
    for at in 0..lists.len() {
        for other in near(at, lists.len()) {
            let Ok([labels, list]) = lists.get_disjoint_mut([at, other]) else { continue };
            if !labels.holds_scalars() || labels.len < 2 || list.standing != Standing::Data {
                continue;
            }
            let lines_up = |array: &Node| array.kind() == Kind::Array && array.len() == labels.len;
            if list.holds_scalars() {
                let texts = labels.item_kind() == Kind::String || labels.parallel || labels.len > 4;
                if list.len == labels.len && list.holder == labels.holder && texts {
                    (labels.parallel, list.parallel) = (true, true);
                }
                continue;
            }
            // Arrays as long as the labels are rows under a header, unless the labels are a chart's.
            let chart = labels.name.ends(NAME | FREE);
            let series_of = |item: &Node<'d>| match item.kind() {
                Kind::Array => Some(*item).filter(|array| chart && lines_up(array)),
                _ => item.children().find(|member| Name::of(*member).is(SERIES) && lines_up(member)),
            };
            let series: Vec<_> = list.items.iter().map_while(series_of).collect();
            if list.len > 0 && series.len() == list.len && labels.standing == Standing::Data {
                let holder = list.node;
                (labels.parallel, list.standing) = (true, Standing::Aside);
                let aligned = |array| List {
                    parallel: true,
                    ..List::new(array, holder, Name::of(array), Standing::Data)
                };
                lists.extend(series.into_iter().map(aligned));
            } else if list.len > 0 && labels.item_kind() == Kind::String && list.sample().iter().all(lines_up)
            {
                labels.standing = Standing::Aside;
            }
        }
    }
}

/// Leaves out what only describes the data, and a plain list that has a page beside or below it.
pub fn drop_bystanders(lists: &mut Vec<List>) {
    let pages: Vec<_> = lists
        .iter()
        .filter(|list| list.paged)
        .take(NEIGHBOURS)
        .map(|list| (list.node, list.holder))
        .collect();
    // `items` is the data, whatever pages the records beside it have.
    let is_main = |list: &List| list.name.is(LIST) && pages.iter().all(|(_, holder)| *holder != list.holder);
    lists.retain(|list| match list.standing {
        Standing::Aside => false,
        Standing::Referred => true,
        _ => {
            list.paged
                || list.parallel
                || is_main(list)
                || !pages.iter().any(|(page, _)| list.holder.holds(*page))
        }
    });
}
