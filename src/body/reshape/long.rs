//! `long`: whatever a person reads grows, throughout the body. Lists keep their length, and their
//! page fields stay true.

use super::Error;
use super::bounded::grow_within;
use super::grow::is_symbol;
use super::job::Job;
use super::list::List;
use super::name::Name;
use super::vocabulary::*;
use crate::json::{Kind, MAX_BYTES, Node};

pub fn apply<'d>(job: &mut Job<'d>, lists: &[List<'d>]) -> Result<(), Error> {
    lists.iter().flat_map(|list| &list.fields).for_each(|field| job.keep(field.node));
    let mut grown = 0;
    for root in job.roots() {
        grown += walk(job, root, &Name::of(root));
    }
    if job.edits.weight() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    match grown {
        0 => job.remark(None, &["no text or amount to grow"]),
        _ => job.tally(None, ["grew", " "], grown as u64, "value"),
    }
    Ok(())
}

/// Grows a value or those inside it, and counts them. An array's items go by the array's name.
fn walk<'d>(job: &mut Job<'d>, node: Node<'d>, name: &Name) -> usize {
    let kind = node.kind();
    if job.is_fixed(node) || job.edits.weight() > MAX_BYTES {
        return 0;
    }
    let mut grown = 0;
    match kind {
        // Numbers in an array are seldom amounts: `points` are coordinates.
        Kind::Array => {
            for item in node.children().filter(|item| item.kind() != Kind::Number) {
                grown += walk(job, item, name);
            }
        }
        // A cursor or a compound key is for the program through and through.
        Kind::Object if name.ends(ID) && name.stem == 0 => {}
        // So are `_shards` and the like, though not `_source` or `_embedded`.
        Kind::Object if node.raw_key().starts_with(b"_") && !name.ends(WRAPPER | LIST | TOTAL) => {}
        Kind::Object => {
            for member in node.children().filter(|member| !matches!(member.kind(), Kind::Null | Kind::Bool)) {
                let inner = Name::of(member);
                // A program compares `role.name` with "admin".
                if !(name.ends(ENUMERATED) && inner.is(NAME) && is_symbol(member.text()) && member.is_empty())
                {
                    grown += walk(job, member, &inner);
                }
            }
        }
        _ => job.edits.compose(node, &mut |out| {
            grown = usize::from(grow_within(&job.rules, node, name, out));
            grown > 0
        }),
    }
    grown
}
