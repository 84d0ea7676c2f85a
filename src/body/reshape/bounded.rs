//! A long value inside its schema: text ends at its `maxLength` exactly, and a number at its bound.

use super::form::{email_at, is_constant};
use super::grow::{LONGEST, grow};
use super::name::Name;
use super::reading::Reading;
use super::rules::Rules;
use crate::json::{Kind, Node, quote, unescape};

use crate::shape::decimal;

const WIDE: f64 = 1_234_567.0;

/// Appends the longest form of a value that its schema allows, or answers `false`.
#[inline]
pub fn grow_within(rules: &Rules, node: Node, name: &Name, reading: Reading, out: &mut Vec<u8>) -> bool {
    let Some((rule, branch)) = rules.of(node).and_then(|rule| Some((rule, rule.branch()?))) else {
        return grow(node, name, reading, out);
    };
    let most = Some(*branch.length.end()).filter(|most| *most < usize::MAX);
    let mut grown = Vec::new();
    // A limit on its length shows a value to be text, unless it is a code such as `USD`.
    let is_text = most.is_some() && reading == Reading::Unknown && !is_constant(node.text());
    let reading = if is_text { Reading::Words } else { reading };
    if rule.is_fixed() || branch.pattern.is_some() || !grow(node, name, reading, &mut grown) {
        return false;
    }
    let fitted = match (node.as_str(), most) {
        (Some(text), Some(most)) => {
            let grown = unescape(grown.get(1..grown.len() - 1).unwrap_or_default());
            fit(&text, &grown, most.min(LONGEST))
                .filter(|fitted| fitted.len() > text.len())
                .map(|fitted| quote(&fitted))
        }
        _ if node.kind() == Kind::Number && !rule.admits(&grown) => {
            let real = decimal::read(node).unwrap_or(WIDE);
            branch.nearest(WIDE).filter(|wide| *wide > real).map(decimal::write)
        }
        _ => None,
    };
    let json = fitted.as_ref().map_or(grown.as_slice(), String::as_bytes);
    out.extend_from_slice(json);
    rule.admits(json)
}

/// Carries on, or cuts short, the way that `text` became `grown`. `None` for a URL, markup or a file name.
fn fit(text: &str, grown: &str, most: usize) -> Option<String> {
    if let Some((local, domain)) = email_at(grown.as_bytes()).and_then(|at| grown.split_at_checked(at)) {
        let local: String = local.chars().take(most.saturating_sub(domain.chars().count())).collect();
        return Some([local.trim_end_matches('.'), domain].concat());
    }
    let after = grown.strip_prefix(text)?;
    let separator = [" ", "-", ""]
        .into_iter()
        .find(|separator| after.strip_prefix(separator).is_some_and(|again| again.starts_with(text)))?;
    let period = [text, separator].concat();
    let length = period.chars().count();
    let mut fitted = period.repeat(most.checked_div(length)?);
    let mut endless = period.chars().cycle();
    fitted.extend(endless.by_ref().take(most % length));
    // An accent, a skin tone or a joiner belongs with the character before it.
    let joins = |c| matches!(c, '\u{300}'..'\u{370}' | '\u{200d}' | '\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}');
    let mut next = endless.next();
    while next.is_some_and(joins) || fitted.ends_with('\u{200d}') {
        next = fitted.pop();
    }
    if fitted.ends_with([' ', '-']) {
        fitted.pop();
        fitted.extend(text.trim_start().chars().next());
    }
    Some(fitted)
}
