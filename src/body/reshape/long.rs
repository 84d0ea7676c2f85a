//! `long`: whatever a person reads grows, throughout the body. Lists keep their length, and their
//! page fields stay true.

use super::Error;
use super::bounded::grow_within;
use super::columns::{Columns, column_of, is_list};
use super::job::Job;
use super::list::List;
use super::name::Name;
use super::reading::Reading;
use super::vocabulary::*;
use crate::json::{Kind, MAX_BYTES, Node};

pub fn apply<'d>(job: &mut Job<'d>, lists: &[List<'d>]) -> Result<(), Error> {
    lists.iter().flat_map(|list| &list.fields).for_each(|field| job.keep(field.node));
    let roots = job.roots();
    let mut grower = Grower { columns: Columns::new(job, &roots), job, grown: 0 };
    for root in roots {
        grower.value(root, root, &Name::of(root), 0, false);
    }
    let grown = grower.grown;
    if job.edits.weight() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    job.notes.tally(None, "grew", grown, "value", "no text or amount to grow");
    Ok(())
}

struct Grower<'g, 'd> {
    job: &'g mut Job<'d>,
    columns: Columns<'d>,
    grown: usize,
}

impl<'d> Grower<'_, 'd> {
    #[inline(always)]
    fn value(&mut self, node: Node<'d>, holder: Node<'d>, name: &Name, column: u64, is_item: bool) {
        if self.job.is_fixed(node) || node.text().is_empty() {
            return;
        }
        if matches!(node.kind(), Kind::Array | Kind::Object) {
            return self.container(node, name, column, is_item);
        }
        let (reading, job) = (self.columns.reading(column, name, node, holder), &mut *self.job);
        if reading != Reading::Program && job.edits.weight() <= MAX_BYTES {
            job.edits.compose(node, &mut |out| {
                let grown = grow_within(&job.rules, node, name, reading, out);
                self.grown += usize::from(grown);
                grown
            });
        }
    }

    fn container(&mut self, node: Node<'d>, name: &Name, column: u64, is_item: bool) {
        let listed = is_list(node, is_item);
        if node.kind() == Kind::Array {
            // Numbers in an array are seldom amounts: `points` are coordinates. Items go by the array's name.
            for (at, item) in node
                .children()
                .enumerate()
                .filter(|(_, item)| !matches!(item.kind(), Kind::Number | Kind::Null | Kind::Bool))
            {
                self.value(item, node, name, column_of(column, listed, at, &Name::default()), listed);
            }
            return;
        }
        // A cursor or a compound key is for the program through and through. So are `_shards` and the like,
        // though not `_source` or `_embedded`.
        if name.ends(ID) && name.stem == 0
            || node.raw_key().starts_with(b"_") && !name.ends(WRAPPER | LIST | TOTAL)
        {
            return;
        }
        for (at, member) in node.children().enumerate() {
            if !matches!(member.kind(), Kind::Null | Kind::Bool) {
                let inner = Name::of(member);
                self.value(member, node, &inner, column_of(column, listed, at, &inner), listed);
            }
        }
    }
}
