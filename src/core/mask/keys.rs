//! Secrets that are known by their shape alone: vendors' keys, JSON Web Tokens and PEM blocks.

use std::ops::Range;

use super::gitleaks;
use super::values::is_opaque;
use crate::words::places;

/// A key that is cut short, or newer than its rule, is still a key from this many characters after its prefix.
const SHORTEST: usize = 14;
/// A shorter run of base64 after a PEM block that was cut short may be a word.
const SHORTEST_LINE: usize = 16;
/// How far a key is read to judge it. A failed match therefore costs a bounded time.
const JUDGED: usize = 320;
/// For a key that has no longest form.
const ANY: u16 = u16::MAX;

/// A kind of key: a prefix, and then letters, digits and `marks`.
pub struct Shape {
    prefix: &'static str,
    opening: u32,
    least: u16,
    most: u16,
    marks: &'static str,
}

/// What gitleaks has no rule for, or a stricter one than a masker needs. In the order of their prefixes.
const OTHERS: &[Shape] = &[
    Shape::new("AIzaSy", 16, ANY, "_-"),
    Shape::new("AKIA", 12, 40, ""),
    Shape::new("ATATT3", 40, ANY, "_-="),
    Shape::new("GOCSPX-", 20, ANY, "_-"),
    Shape::new("dckr_pat_", 20, ANY, "_-"),
    Shape::new("discord.com/api/webhooks/", 40, ANY, "_-/"),
    Shape::new("figd_", 20, ANY, "_-"),
    Shape::new("gsk_", 40, ANY, ""),
    Shape::new("hooks.slack.com/services/", 20, ANY, "/"),
    Shape::new("sb_secret_", 20, ANY, "_-"),
    Shape::new("sbp_", 40, ANY, ""),
    Shape::new("sk-", 20, ANY, ""),
    Shape::new("sk-ant-", 20, ANY, "_-"),
    Shape::new("sk-or-", 20, ANY, "-"),
    Shape::new("whsec_", 10, ANY, "+/="),
    Shape::new("xai-", 40, ANY, ""),
    Shape::new("xoxp-", 20, ANY, "-"),
    Shape::new("ya29.", 20, ANY, "_-."),
];

impl Shape {
    pub const fn new(prefix: &'static str, least: u16, most: u16, marks: &'static str) -> Self {
        Self { prefix, opening: opening(prefix.as_bytes()), least, most, marks }
    }

    /// Where the secret is in `text`, if `text` opens with a key of this shape.
    fn find(&self, text: &[u8]) -> Option<Range<usize>> {
        let rest = text.strip_prefix(self.prefix.as_bytes())?;
        let in_key = |byte: u8| byte.is_ascii_alphanumeric() || self.marks.as_bytes().contains(&byte);
        let tail = rest.get(..run(rest.get(..JUDGED).unwrap_or(rest), in_key))?;
        let tail = str::from_utf8(tail).ok()?.trim_end_matches('.');
        let (least, most) = (usize::from(self.least), usize::from(self.most));
        let digits = tail.bytes().filter(u8::is_ascii_digit).count();
        let is_one_run = tail.bytes().all(|byte| byte.is_ascii_alphanumeric());
        // `npm_` or `sk-proj-` says much by itself. `ASIA` or `pat` says little.
        let is_telling = self.prefix.len() > 3 && self.prefix.ends_with(['_', '-']) && self.prefix != "API-";
        let is_key = match tail.len() {
            length if (least..=most).contains(&length) => {
                digits > 0 || is_opaque(tail) || (is_telling && is_one_run)
            }
            length => is_telling && length >= SHORTEST && (is_one_run || digits >= 6 || is_opaque(tail)),
        };
        // A webhook's host is no secret.
        let start = if self.prefix.ends_with('/') { self.prefix.len() } else { 0 };
        is_key.then(|| start..self.prefix.len() + without_full_stop(rest, run(rest, in_key)))
    }
}

/// The first three bytes as a number, by which every word of a text is looked up. No prefix is shorter.
const fn opening(text: &[u8]) -> u32 {
    if let [first, second, third, ..] = *text { u32::from_be_bytes([0, first, second, third]) } else { 0 }
}

/// How many bytes at the start of `text` pass a test.
pub fn run(text: &[u8], passes: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|byte| !passes(*byte)).unwrap_or(text.len())
}

/// A length of `text`, less the dots at its end.
fn without_full_stop(text: &[u8], length: usize) -> usize {
    text.iter().take(length).rposition(|byte| *byte != b'.').map_or(0, |last| last + 1)
}

/// Where the secret is in `text`, if `text` opens with a vendor's key.
pub fn vendor_key(text: &[u8]) -> Option<Range<usize>> {
    let wanted = opening(text);
    let found = [gitleaks::SHAPES, OTHERS].into_iter().flat_map(|shapes| {
        let from = shapes.get(shapes.partition_point(|shape| shape.opening < wanted)..).unwrap_or_default();
        from.iter().take_while(|shape| shape.opening == wanted)
    });
    found.filter_map(|shape| shape.find(text)).max_by_key(|range| range.end)
}

/// Whether text is a JSON Web Token: three or more base64url parts, the first a JSON object.
pub fn is_jwt(text: &str) -> bool {
    text.starts_with("eyJ") && text.bytes().all(in_jwt) && text.split('.').count() >= 3
}

pub fn in_jwt(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.')
}

/// The length of the JSON Web Token that `parts` is, less a full stop after it.
pub fn jwt(parts: &[u8]) -> Option<usize> {
    let length = without_full_stop(parts, parts.len());
    // An unsigned token ends in a dot of its own.
    let dots = parts.iter().take(length + 1).filter(|byte| **byte == b'.').count();
    (dots >= 2).then_some(length)
}

pub fn in_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// The length of the PEM block that `text` opens with. One that was cut short ends with its last line of base64.
pub fn pem(text: &[u8]) -> Option<usize> {
    let label = |text: &[u8]| run(text, |byte| byte.is_ascii_alphanumeric() || byte == b' ');
    let rest = text.strip_prefix(b"-----BEGIN ")?;
    let body = rest.get(label(rest)..)?.strip_prefix(b"-----")?;
    let opening = text.len() - body.len();
    let next_rule = places(body, "-----").next().and_then(|at| body.get(at..));
    if let Some(closing) = next_rule.and_then(|rule| rule.strip_prefix(b"-----END ")) {
        let after = closing.get(label(closing)..)?;
        return Some(text.len() - after.strip_prefix(b"-----").unwrap_or(after).len());
    }
    let mut end = 0;
    loop {
        let line = end + run(body.get(end..)?, |byte| byte.is_ascii_whitespace());
        match run(body.get(line..)?, in_base64) {
            length @ SHORTEST_LINE.. => end = line + length,
            _ => return (end > 0).then_some(opening + end),
        }
    }
}
