//! Fields that number a list's rows, such as `rank` or `position`. A copy takes the next number.

use super::job::Job;
use super::list::List;
use super::name::{WIDTH, says};
use crate::json::{Edits, Node};
use crate::words::digits;

const NAMES: &str = "position rank ranking index order seq sequence place ordinal track";

/// The name of each such field, and its number in the first row.
pub struct Ranks<'d>(Vec<(&'d [u8], u64)>);

impl<'d> Ranks<'d> {
    pub fn of(job: &Job, list: &List<'d>) -> Self {
        let members = list.items.first().filter(|_| list.len > 1).into_iter().flat_map(|row| row.children());
        let counts_up = |member: Node<'d>| {
            let (name, first) = (member.raw_key(), member.as_u64().filter(|first| *first < 10_000)?);
            let in_step = |(at, row): (usize, &Node<'d>)| {
                field(*row, name).and_then(Node::as_u64) == first.checked_add(at as u64)
            };
            let is_free =
                || !job.is_kept(member) && job.rules.branch(member).is_none_or(|branch| !branch.constrains());
            (says(member, NAMES) && list.sample().iter().enumerate().all(in_step) && is_free())
                .then_some((name, first))
        };
        Self(members.take(WIDTH).filter_map(counts_up).collect())
    }

    /// Numbers `row`, a copy of `item`, for its place in the list.
    pub fn number(&self, item: Node<'d>, place: usize, row: &mut Edits<'d>) {
        for (name, first) in &self.0 {
            if let Some(member) = field(item, name).filter(|member| !row.touches(*member)) {
                row.replace(member, digits(first.saturating_add(place as u64)));
            }
        }
    }
}

fn field<'d>(row: Node<'d>, name: &[u8]) -> Option<Node<'d>> {
    row.children().take(WIDTH).find(|member| member.raw_key() == name)
}
