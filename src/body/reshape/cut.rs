//! `empty` and `one`: each list is cut, and its page becomes the first and the last.

use super::job::Job;
use super::list::{List, SAMPLE, Standing};
use super::turn::{self, Standpoint, Turn};
use crate::json::Edits;
use crate::words::counted;

/// Why a list with no items stays so.
pub const NO_ITEM: &str = "the list is empty, and no earlier answer or schema has an item to lend";
/// Why a square table keeps its size.
pub const SQUARE: &str = "left as it is, since the table's rows cannot be told from its columns";

/// Leaves each list with `count` items: none or one.
pub fn apply<'d>(job: &mut Job<'d>, lists: &[List<'d>], count: usize) {
    for list in lists {
        if list.standing == Standing::Referred {
            // A lone record may refer to it too, and that record stays.
            let beside = |other: &List| other.standing != Standing::Referred && other.holder.holds(list.node);
            if count == 0 && job.size_of(list).contains(&0) && lists.iter().take(SAMPLE).any(beside) {
                job.edits.fill(list.node, Vec::new());
            }
            continue;
        }
        if list.standing == Standing::Square && count > 0 {
            job.notes.remark(Some(list), SQUARE);
            continue;
        }
        let at = Standpoint::new(job, list);
        let size = job.size_of(list);
        // A client that asks until a page is empty would get the one item for ever.
        let past = count > 0 && at.asked_later && size.contains(&0);
        let turn =
            if past { Turn::Past(1) } else { Turn::Only(count.max(*size.start()).min(*size.end()) as u64) };
        if (list.items.len() as u64) < turn.shown() {
            job.notes.remark(Some(list), NO_ITEM);
            continue;
        }
        shorten(job, list, &at, turn);
        if *size.start() > count {
            job.notes
                .remark(Some(list), &format!("its schema needs {}", counted(turn.shown() as usize, "item")));
        }
    }
}

/// Leaves a list with the first items that `turn` shows, and brings its page fields into line.
pub fn shorten<'d>(job: &mut Job<'d>, list: &List<'d>, at: &Standpoint, turn: Turn) {
    let shown = list.items.iter().take(turn.shown() as usize);
    let mut kept: Vec<_> = shown.map(|item| Edits::of(*item)).collect();
    turn::apply(job, list, at, turn, kept.last());
    if kept.len() != list.len {
        let extras = if kept.is_empty() { &[][..] } else { &list.extras };
        kept.extend(extras.iter().map(|extra| Edits::of(*extra)));
        job.edits.fill(list.node, kept);
    }
}
