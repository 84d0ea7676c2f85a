//! `many`: each list is padded with copies of its items. A collection that fits becomes one closed
//! page; a longer one gets a longer first page and goes on to its real second.

use super::copies::Copier;
use super::cut::NO_ITEM;
use super::form::is_constant;
use super::job::Job;
use super::list::{List, Standing};
use super::turn::{self, Standpoint, Turn};
use super::vocabulary::{ASIDE, FREE, PROGRAM};
use super::{DEFAULT_COUNT, Error};
use crate::json::{Edits, Kind, MAX_BYTES};

pub fn apply<'d>(job: &mut Job<'d>, lists: &[List<'d>]) -> Result<(), Error> {
    let wanted = job.options.count.unwrap_or(DEFAULT_COUNT) as usize;
    let mut weight = 0_u64;
    for list in lists.iter().filter(|list| list.standing != Standing::Referred) {
        let at = Standpoint::new(job, list);
        let fits = at.total.map_or(!at.more && !at.later, |total| total <= wanted as u64);
        if at.later && fits {
            job.edits.fill(list.node, Vec::new());
            turn::apply(job, list, &at, Turn::Past(wanted as u64), None);
        } else if list.len >= wanted {
            job.tally(Some(list), ["already has", " "], list.len as u64, "item");
        } else if let Some(reason) = obstacle(job, list, &at) {
            job.remark(Some(list), &[reason]);
        } else {
            let copied = list.items.iter().cycle().take(wanted.min(MAX_BYTES) - list.len);
            weight += copied.map(|item| item.raw().len() as u64 + 1).sum::<u64>();
            if weight > MAX_BYTES as u64 {
                return Err(Error::TooLarge);
            }
            pad(job, list, &at, if fits { Turn::Only(wanted as u64) } else { Turn::Padded(wanted as u64) });
        }
    }
    Ok(())
}

/// Why padding would be wrong.
fn obstacle(job: &Job, list: &List, at: &Standpoint) -> Option<&'static str> {
    let texts = list.item_kind() == Kind::String && !list.parallel;
    let known = || {
        list.name.ends(PROGRAM | ASIDE) && !list.name.ends(FREE)
            || list.sample().iter().all(|item| is_constant(item.text()))
    };
    Some(match () {
        () if at.later => "a later page, left as it is",
        () if list.items.is_empty() => NO_ITEM,
        () if job.request.looks_up(list) => "a lookup by id is not padded",
        () if list.standing == Standing::Index => "its ids refer to another list, so none is made up",
        () if texts && known() => "its values look like an enum, so none is made up",
        () => return None,
    })
}

fn pad<'d>(job: &mut Job<'d>, list: &List<'d>, at: &Standpoint, turn: Turn) {
    let (real, wanted) = (list.items.len(), turn.shown() as usize);
    let mut copier = Copier::new(job, list);
    let mut rows = Vec::with_capacity(wanted);
    for place in list.len..wanted {
        rows.extend(match place / real {
            0 => list.items.get(place).map(|item| Edits::of(*item)),
            round => copier.copy(job, place % real, round),
        });
    }
    // The client takes its place in the collection from the last item.
    if let (Turn::Padded(_), Some(last), true) = (turn, list.items.last(), list.len > 0) {
        job.edits.remove(*last);
        rows.push(Edits::of(*last));
    }
    turn::apply(job, list, at, turn, rows.last());
    job.edits.append(list.node, rows);
    copier.finish(job);
}
