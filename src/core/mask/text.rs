//! Secrets in free text: an error's message, a line of a log, a comment, or any string of a body.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::keys::{self, in_base64, in_jwt, run};
use super::unescaped::Unescaped;
use super::values::{is_opaque, is_placeholder, is_word};
use super::{MASK, assignment};
use crate::words::listed;

/// This far into a run of base64, what looks like a key is a chance in a picture or a file.
const BLOB: usize = 100;
/// What may stand between "token" and the token in a sentence.
const FILLERS: &str = "is was provided given";
/// The most bytes read to judge a credential, or the user's name and password in an address.
const JUDGED: usize = 512;

/// The text with each secret replaced by `masked`. The rest of it stays byte for byte.
pub fn text(given: &str) -> String {
    replaced(given, &secrets(given), &|_| MASK.to_owned())
}

pub fn holds_secret(text: &str) -> bool {
    !secrets(text).is_empty()
}

/// `ranges` are in order, and apart.
pub fn replaced(text: &str, ranges: &[Range<usize>], with: &dyn Fn(&str) -> String) -> String {
    let (mut out, mut at) = (String::with_capacity(text.len()), 0);
    for range in ranges {
        out += text.get(at..range.start).unwrap_or_default();
        out += &with(text.get(range.clone()).unwrap_or_default());
        at = range.end;
    }
    out + text.get(at..).unwrap_or_default()
}

/// Where the secrets are, in order and apart.
pub fn secrets(given: &str) -> Vec<Range<usize>> {
    let text = Unescaped::new(given);
    let mut scan = Scan { text: &text, base64_from: 0, no_jwt_before: 0 };
    let (mut found, mut at) = (Vec::new(), 0);
    while let rest @ [first, ..] = text.from(at) {
        let word = run(rest, |byte| byte.is_ascii_alphanumeric());
        let secret = match first {
            _ if word > 0 => scan.word(at, word),
            b'-' => keys::pem(rest).map(|length| at..at + length),
            b':' if rest.starts_with(b"://") => user_info(&text, at + 3),
            b':' | b'=' => assignment::secret(&text, at),
            _ => None,
        };
        if !in_base64(*first) {
            scan.base64_from = at + 1;
        }
        at = secret.as_ref().map_or(at + word.max(1), |secret| secret.end.max(at + 1));
        found.extend(secret.map(|secret| text.source(secret)));
    }
    found
}

struct Scan<'t> {
    text: &'t Unescaped<'t>,
    /// Where the current run of base64's characters began.
    base64_from: usize,
    /// The end of the last run that was read as a JSON Web Token, so that no run is read twice.
    no_jwt_before: usize,
}

impl Scan<'_> {
    /// The secret that a word opens, or that follows it.
    fn word(&mut self, at: usize, length: usize) -> Option<Range<usize>> {
        let rest = self.text.from(at);
        if rest.starts_with(b"eyJ") && at >= self.no_jwt_before {
            self.no_jwt_before = at + run(rest, in_jwt);
            if let Some(length) = keys::jwt(rest.get(..self.no_jwt_before - at)?) {
                return Some(at..at + length);
            }
        }
        let key = keys::vendor_key(rest).filter(|_| at - self.base64_from < BLOB);
        key.map(|key| at + key.start..at + key.end).or_else(|| self.announced(at, length))
    }

    /// The credential after a word such as "Bearer" or "token".
    fn announced(&self, at: usize, length: usize) -> Option<Range<usize>> {
        let text = self.text;
        let (word, mut start) = (text.bytes.get(at..at + length)?, at + length + 1);
        if !(3..=8).contains(&length) || !matches!(text.at(at + length), b' ' | b'+') {
            return None;
        }
        let is = |wanted: &str| word.eq_ignore_ascii_case(wanted.as_bytes());
        let before = text.bytes.get(at.saturating_sub(4)..at.saturating_sub(1))?;
        let is_api_key = is("key") && before.eq_ignore_ascii_case(b"api");
        if !(is_api_key || ["bearer", "basic", "token", "secret", "password", "apikey"].into_iter().any(is)) {
            return None;
        }
        let filler = run(text.from(start), |byte| byte.is_ascii_lowercase());
        if listed(FILLERS, &text.text(start..start + filler)) {
            start += filler;
        }
        start += run(text.from(start), |byte| b" :\"'`".contains(&byte));
        let in_credential = |byte: u8| in_base64(byte) || b"-_.~|".contains(&byte);
        let rest = text.from(start);
        let judged = text.text(start..start + run(rest.get(..JUDGED).unwrap_or(rest), in_credential));
        let value = judged.trim_end_matches('.');
        let is_secret = if is("basic") {
            let plain = STANDARD_NO_PAD.decode(value.trim_end_matches('=')).unwrap_or_default();
            value.len() >= 8 && str::from_utf8(&plain).is_ok_and(|plain| plain.contains(':'))
        } else if is("bearer") {
            // A challenge has `realm=…` here.
            let bare = value.trim_end_matches('=');
            bare.len() >= 6 && !is_word(bare) && !bare.contains('=')
        } else if is("password") && value.starts_with(char::is_alphabetic) {
            is_opaque(value) || (value.len() >= 6 && value.contains(char::is_numeric))
        } else {
            value.len() >= 12 && is_opaque(value)
        };
        is_secret.then(|| start..start + run(rest, in_credential) - (judged.len() - value.len()))
    }
}

/// The password in `user:password@host`, or the token in `token@host`, which starts at `start`.
fn user_info(text: &Unescaped, start: usize) -> Option<Range<usize>> {
    let depth = text.depth(start - 1);
    let is = |at: usize, marks: &[u8]| marks.contains(&text.at(at)) && text.depth(at) <= depth;
    let until = |marks| (start..start + JUDGED).find(|at| is(*at, marks)).unwrap_or(start + JUDGED);
    let end = until(b"\0/?#\"'<>, \t\r\n");
    let colon = (start..end).find(|at| is(*at, b":"));
    // People write `/`, `#` or `,` in a password without escaping it. After a port they are the address's own.
    let unescaped_host = || {
        let is_port = text.at(start) == b'[' || (colon? + 1..end).all(|at| text.at(at).is_ascii_digit());
        Some(until(b"\0@\"<> \t\r\n")).filter(|at| !is_port && is(*at, b"@"))
    };
    let host = (start..end).rfind(|at| is(*at, b"@")).or_else(unescaped_host)?;
    let colon = colon.filter(|colon| *colon < host);
    if is_opaque(&text.text(start..colon.unwrap_or(host))) {
        return Some(start..host);
    }
    Some(colon? + 1..host).filter(|password| !is_placeholder(&text.text(password.clone())))
}
