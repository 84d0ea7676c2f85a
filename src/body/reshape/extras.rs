//! Records that a search only sent along among its results. They are no items, and its total does not count them.

use super::candidates::counterpart;
use super::list::List;
use super::name::{WIDTH, says};
use crate::json::{Kind, Node};

/// Sets apart those that are not marked as a match, as FHIR marks its results.
pub fn by_mode(list: &mut List<'_>) {
    let Some(first) = list.items.first().copied() else { return };
    let mode = first.get("search").and_then(|search| search.get("mode"));
    if let Some(mode) = mode.filter(|mode| mode.text() == b"match") {
        set_apart(list, first, mode, None);
    }
}

/// Sets apart all but one kind of item, if a `total` that is less than the list's length counts just that kind.
pub fn by_total(list: &mut List, total: u64) {
    for item in [list.items.first().copied(), list.items.last().copied()].into_iter().flatten() {
        let near_top = item.children().flat_map(|member| [member].into_iter().chain(member.children()));
        let is_kind =
            |mark: &Node| mark.kind() == Kind::String && says(*mark, "type typename kind mode role");
        for mark in near_top.take(WIDTH).filter(is_kind).take(4) {
            if total < list.len as u64 {
                set_apart(list, item, mark, Some(total));
            }
        }
    }
}

/// Keeps as items those that have the `mark` of `item`, unless they are not as many as `total`.
fn set_apart<'d>(list: &mut List<'d>, item: Node<'d>, mark: Node<'d>, total: Option<u64>) {
    let is_result =
        |other: &&Node<'d>| counterpart(item, mark, **other).is_none_or(|its| its.raw() == mark.raw());
    let (results, extras): (Vec<_>, _) = list.items.iter().partition(is_result);
    if total.is_none_or(|total| total == results.len() as u64) {
        (list.len, list.items, list.extras) = (results.len(), results, extras);
    }
}
