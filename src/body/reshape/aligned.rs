//! Lists whose lengths depend on one another: parallel arrays, a chart's labels and series, a table and its axes.

use super::list::{List, Standing, near};
use super::name::{Name, says, scalar_in};
use super::vocabulary::*;
use crate::json::{Kind, Node};

/// What the axes of a square table are called.
const DOWN: &str = "origin source from row index y";
const ACROSS: &str = "destination target to column col header head x";

/// Marks the lists that must change together, and sets aside those that must keep their length.
pub fn align(lists: &mut Vec<List>) {
    series(lists);
    (0..lists.len()).for_each(|at| table(lists, at));
}

/// Marks arrays that line up, and swaps a list of series for the arrays inside it when those line up with a
/// list of labels.
fn series<'d>(lists: &mut Vec<List<'d>>) {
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
            }
        }
    }
}

/// How many cells each item of a list has, if all are rows of one width.
fn width(list: &List) -> Option<usize> {
    let cells = |row: &Node| {
        let mut arrays = row.children().filter(|member| member.kind() == Kind::Array);
        let lone = arrays.next().filter(|_| arrays.next().is_none() && scalar_in(*row, OWN).is_none());
        if row.kind() == Kind::Array { Some(row.len()) } else { lone.map(Node::len) }
    };
    let width = cells(list.items.first()?).filter(|width| *width > 0)?;
    list.sample().iter().all(|row| cells(row) == Some(width)).then_some(width)
}

/// If the list `at` a place is a table, its header stays, and what labels its rows changes with them.
fn table(lists: &mut [List], at: usize) {
    let Some(rows) = lists.get(at).filter(|rows| rows.standing == Standing::Data) else { return };
    let (Some(columns), height, holder) = (width(rows), rows.len, rows.holder) else { return };
    // Rows with fields of their own may well be orders, and records of that number beside them mere chance.
    let only_cells = rows.items.first().is_some_and(|row| row.kind() == Kind::Array || row.len() == 1);
    let is_axis = |list: &List| {
        let free = list.standing != Standing::Referred && !list.paged && !list.name.is(LIST);
        let free = free && (list.holds_scalars() || only_cells);
        list.holder == holder && free && [columns, height].contains(&list.len) && width(list).is_none()
    };
    let axes: Vec<_> = near(at, lists.len()).filter(|other| lists.get(*other).is_some_and(is_axis)).collect();
    let named =
        |words| axes.iter().copied().find(|axis| lists.get(*axis).is_some_and(|list| says(list.node, words)));
    let (down, across) = (named(DOWN), named(ACROSS));
    let unclear = columns == height && axes.len() > 1 && down.or(across).is_none();
    for axis in &axes {
        let Ok([list, rows]) = lists.get_disjoint_mut([*axis, at]) else { continue };
        let goes_down = down.map_or(across.is_some_and(|across| across != *axis), |down| down == *axis);
        if unclear {
            (list.standing, rows.standing) = (Standing::Square, Standing::Square);
        } else if list.len != columns || columns == height && goes_down {
            (list.parallel, rows.parallel) = (true, true);
        } else {
            list.standing = Standing::Aside;
        }
    }
}
