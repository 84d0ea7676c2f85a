//! Fields whose presence is bound to another's, so that no state may give or take one by itself.

use super::list::SAMPLE;
use super::name::{Name, is_listed, says};
use super::survey::{Field, Variant};
use super::vocabulary::ENUMERATED;
use crate::json::Node;
use crate::words::pieces;

/// How "error", "failure" and "resolution" begin.
const OUTCOMES: &str = "erro fail reso";

/// The places of a variant's fields that only some of its objects have, and not by chance.
pub fn find(variant: &Variant, all_fields: &[Field]) -> Vec<usize> {
    let everywhere = u64::MAX >> 64_u32.saturating_sub(variant.count);
    let places = || variant.fields.iter().take(SAMPLE).map(|place| *place as usize);
    let fields = || places().filter_map(|place| all_fields.get(place));
    let is_partial = |field: &&Field| field.rows != everywhere && field.rows != 0;
    let partial = || fields().filter(is_partial);
    if partial().next().is_none() {
        return Vec::new();
    }
    // Two rows may well each have a null where the other has none.
    let telling = variant.count > 3 || variant.nested || fields().all(|field| field.null.is_none());
    let holds_nothing_else = telling
        && fields().all(|field| field.rows != everywhere)
        && fields().fold(0, |rows, field| rows | field.rows) == everywhere;
    let is_bound = |field: &Field| {
        let lacking = everywhere ^ field.rows;
        let telling = variant.count > 3 || field.null.is_none() && (variant.nested || variant.count > 2);
        let namesakes =
            partial().filter(|other| other.rows & field.rows == 0 && first_word(other) == first_word(field));
        holds_nothing_else
            || telling && partial().any(|other| other.rows == lacking)
            || !variant.positional && namesakes.fold(0, |rows, other| rows | other.rows) == lacking
            || follows_status(field)
    };
    places().filter(|place| all_fields.get(*place).filter(is_partial).is_some_and(is_bound)).collect()
}

fn first_word<'d>(field: &Field<'d>) -> Option<&'d [u8]> {
    pieces(field.value?.raw_key()).next()
}

/// Whether a field is named for its object's status, as `closed_at` is for "closed", or says how that came about.
fn follows_status(field: &Field) -> bool {
    let Some(stem) = first_word(field).and_then(|word| word.get(..4)) else { return false };
    let has_stem = |word: &[u8]| word.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(stem));
    let is_outcome = is_listed(OUTCOMES, stem);
    let fits = |member: Node| {
        is_outcome || member.is_empty() && pieces(member.text()).take(8).last().is_some_and(has_stem)
    };
    field
        .holder
        .children()
        .take(SAMPLE)
        .any(|member| Name::of(member).ends(ENUMERATED) && fits(member) && says(member, "status state"))
}
