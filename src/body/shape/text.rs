//! The sample of a string: an ordinary value of its format that also keeps to its patterns and its length.

use super::pattern::{matching, refuses};
use super::{Branch, format};

/// The text of a string that nothing describes.
pub const SAMPLE_TEXT: &str = "text";
/// The longest text that is made up.
const LONGEST: usize = 10_000;

/// `nth` is the place in its list of the item that the string is part of.
pub fn sample(branch: &Branch, nth: usize) -> Option<String> {
    let (least, most) = (*branch.length.start(), *branch.length.end());
    if least > LONGEST {
        return None;
    }
    let patterns = branch.patterns();
    let from_pattern = |pattern: &String| {
        let shortest = matching(pattern, 0, nth).chars().count();
        matching(pattern, least.max(1).min(most).saturating_sub(shortest), nth)
    };
    let Some((first, last)) = patterns.first().zip(patterns.last()) else {
        return Some(format::sample(&branch.format, nth).unwrap_or_else(|| filler(least, most, nth)));
    };
    let valid = from_pattern(last);
    // The least text of a date's pattern is in the year 20 or so.
    let is_date = format::resembles("date", valid.get(..10).unwrap_or_default());
    let format = if is_date && branch.format.is_empty() { "date-time" } else { &branch.format };
    let ordinary = format::sample(format, nth).unwrap_or_else(|| from_pattern(first));
    let fits = |text: &String| {
        branch.length.contains(&text.chars().count())
            && format::resembles(&branch.format, text)
            && !is_refused(&patterns, text)
    };
    // As much as can be of the ordinary text is kept. The valid one mends a character of it, ends it, or follows it.
    let mended = (0..=ordinary.len()).rev().take(64).find_map(|at| {
        let (head, rest) = (ordinary.get(..at)?, ordinary.get(at + 1..).unwrap_or_default());
        let [one, end] = [valid.get(at..=at), valid.get(at..)].map(Option::unwrap_or_default);
        let whole = Some(ordinary.clone()).filter(|_| at == ordinary.len());
        let joined = [[head, end, ""], [head, &valid, ""]].map(|parts| parts.concat());
        whole.into_iter().chain([[head, one, rest].concat()]).chain(joined).find(fits)
    });
    Some(mended.unwrap_or(valid))
}

pub fn is_refused(patterns: &[String], text: &str) -> bool {
    patterns.iter().any(|pattern| refuses(pattern, text))
}

fn filler(least: usize, most: usize, nth: usize) -> String {
    let mark = if nth == 0 { String::new() } else { (nth + 1).to_string() };
    let length = (SAMPLE_TEXT.len() + mark.len()).max(least).min(most);
    let stem = SAMPLE_TEXT.chars().cycle().take(length.saturating_sub(mark.len()));
    stem.chain(mark.chars()).take(length).collect()
}
