//! `empty` and `one`: each list is cut, and its page becomes the first and the last.

use super::job::Job;
use super::list::{List, SAMPLE, Standing};
use super::turn::{self, Standpoint, Turn};
use crate::json::Edits;

/// Why a list with no items stays so.
pub const NO_ITEM: &str = "the list is empty, and no earlier answer or schema has an item to lend";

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
        let at = Standpoint::new(job, list);
        let size = job.size_of(list);
        // A client that asks until a page is empty would get the one item for ever.
        let past = count > 0 && at.asked_later && size.contains(&0);
        let turn =
            if past { Turn::Past(1) } else { Turn::Only(count.max(*size.start()).min(*size.end()) as u64) };
        if (list.items.len() as u64) < turn.shown() {
            job.remark(Some(list), &[NO_ITEM]);
            continue;
        }
        shorten(job, list, &at, turn);
        if *size.start() > count {
            job.tally(Some(list), ["its schema needs", " "], turn.shown(), "item");
        }
    }
}

/// Leaves a list with the first items that `turn` shows, and brings its page fields into line.
pub fn shorten<'d>(job: &mut Job<'d>, list: &List<'d>, at: &Standpoint, turn: Turn) {
    let kept: Vec<_> = list.items.iter().take(turn.shown() as usize).map(|item| Edits::of(*item)).collect();
    turn::apply(job, list, at, turn, kept.last());
    if kept.len() != list.len {
        job.edits.fill(list.node, kept);
    }
}
