//! What a reviewer can give as `list` or `id` to correct a guess.

use super::candidates::{gather, is_distinct, is_scalar};
use super::identity::Identifier;
use super::job::inspect;
use super::notes::path;
use super::{Dialect, find};

/// How many paths of each sort are offered.
const MOST: usize = 8;

/// The paths of a body's lists that have items, whether or not a state would choose them. None if it has just one.
pub fn lists(body: &[u8], dialect: Dialect) -> Vec<String> {
    inspect(body, dialect, &|job| {
        let (all, _) = find::all(job);
        let paths: Vec<_> =
            all.iter().filter(|list| list.len > 0).take(MOST).map(|list| path(job.data, list.node)).collect();
        if paths.len() > 1 { paths } else { Vec::new() }
    })
}

/// The paths, within the first list's items, of the values that no two items share. The guessed ones come first.
pub fn ids(body: &[u8], dialect: Dialect) -> Vec<String> {
    inspect(body, dialect, &|job| {
        let lists = find::lists(job);
        let Some((list, &item)) = lists.iter().find_map(|list| Some((list, list.items.first()?))) else {
            return Vec::new();
        };
        let mut values = Identifier::default().values(job, list, item);
        for candidate in gather(job, item, &job.subject_of(list)) {
            let node = candidate.node;
            if values.len() < MOST
                && is_scalar(node)
                && !values.contains(&node)
                && is_distinct(list, item, node)
            {
                values.push(node);
            }
        }
        values.into_iter().filter(|value| *value != item).map(|value| path(item, value)).collect()
    })
}
