//! A new id in the format of a real one. It is a function of the real id and the round, so it is
//! the same on every reload.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::date::{Date, Series};
use super::form::{email_at, extension_at, is_digits, is_token, path_start, write_number};
use crate::shape::Branch;
use crate::table::{hash, mix};
use crate::words::number;

/// Which part of an id changes, and how.
pub enum Form {
    /// These digits become a number far from any real one.
    Number(Range<usize>),
    /// The letters and digits here are drawn again from their own alphabet.
    Token(Range<usize>),
    /// This text is base64 of another, which is renewed.
    Encoded(Vec<u8>, Box<Form>),
    /// A number is put in here, after this separator.
    Suffix(usize, u8),
    /// A date or a time moves by this many days, months or units each round.
    Step { by: i64, series: Series },
    /// Each digit here becomes a digit, and each letter a letter of its case.
    Alike(Range<usize>),
    /// The last two numbers of an IPv4 address are drawn again.
    Octets(Range<usize>),
    /// A number from this many below the greatest that is allowed.
    Below { top: u64, room: u64 },
}

impl Form {
    /// The form of an id as it lies in the JSON. `shown` says that people read it.
    pub fn of(text: &[u8], shown: bool) -> Self {
        let path = path_start(text);
        let end = match path {
            Some(_) => text.iter().position(|byte| b"?#".contains(byte)).unwrap_or(text.len()),
            None => text.len(),
        };
        // What follows the last letter or digit, a slash or a bracket, stays where it is.
        let head = text.get(..end).unwrap_or_default();
        let end = end - head.iter().rev().take_while(|byte| b"/\\=}]\"".contains(byte)).count();
        let escaped = text
            .get(..end)
            .is_some_and(|head| head.iter().rev().take(6).any(|byte| *byte == b'\\') && path.is_none());
        let head = text.get(..end).unwrap_or_default();
        let run = |test: fn(&u8) -> bool| end - head.iter().rev().take_while(|byte| test(byte)).count()..end;
        let (digits, word) =
            (run(u8::is_ascii_digit), run(|byte| byte.is_ascii_alphanumeric() || *byte == b'-'));
        let last = head.get(word.clone()).unwrap_or_default();
        let prefixed = word.len() >= 8
            && head.get(word.start.wrapping_sub(1)) == Some(&b'_')
            && last.iter().any(u8::is_ascii_uppercase);

        if is_digits(text) {
            Self::Number(digits)
        } else if let Some(form) = Self::of_address(text) {
            form
        } else if let Some(at) = email_at(text) {
            Self::Suffix(at, b'+')
        } else if escaped {
            Self::Suffix(text.len(), if shown { b' ' } else { b'-' })
        } else if path.is_some_and(|path| path >= end) {
            Self::Suffix(end, b'/')
        } else if path.is_none()
            && (text.contains(&b' ')
                || shown && text.iter().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()))
        {
            Self::Suffix(text.len(), b' ')
        } else if let Some(inner) = decode(text) {
            let form = Self::of(&inner, false);
            Self::Encoded(inner, Box::new(form))
        } else if is_random(last) || prefixed {
            Self::Token(word.start.max(end.saturating_sub(12))..end)
        } else if let Some(dot) = extension_at(head) {
            // A file keeps its extension.
            Self::Suffix(dot, b'-')
        } else if digits.start > 9
            && text.get(..digits.start - 1).is_some_and(is_digits)
            && !digits.is_empty()
        {
            // A timestamp keeps its number of decimals.
            Self::Alike(digits)
        } else if !digits.is_empty() {
            Self::Number(digits)
        } else {
            Self::Suffix(if path.is_some() { end } else { text.len() }, b'-')
        }
    }

    /// The form of an IP or a MAC address.
    fn of_address(text: &[u8]) -> Option<Self> {
        let groups = |mark: u8| text.split(move |byte| *byte == mark);
        if groups(b'.').all(|group| number(group).is_some_and(|octet| octet < 256))
            && groups(b'.').count() == 4
        {
            return Some(Self::Octets(groups(b'.').take(2).map(|group| group.len() + 1).sum()..text.len()));
        }
        let is_hex = groups(b':').all(|group| group.len() < 5 && group.iter().all(u8::is_ascii_hexdigit));
        (is_hex && groups(b':').count() > 3).then(|| Self::Token(text.len().saturating_sub(8)..text.len()))
    }

    /// Makes a suffix fit for a link or a path: it adds no space, and a file keeps its extension.
    pub fn close_up(&mut self, text: &[u8]) {
        if matches!(self, Self::Suffix(at, b' ' | b'-') if *at == text.len()) {
            *self = Self::Suffix(extension_at(text).unwrap_or(text.len()), b'-');
        }
    }

    /// The form of an id that its schema gives little room: a number's bounds, or else its length.
    pub fn within(text: &[u8], bounds: Option<&Branch>) -> Self {
        if let Some((low, top)) = bounds.and_then(|bounds| bounds.nearest(1.0).zip(bounds.nearest(2e9))) {
            return Self::Below { top: top as u64, room: ((top - low) as u64 + 1).min(100_000) };
        }
        let run = |test: fn(&u8) -> bool| text.iter().rev().take(12).take_while(|byte| test(byte)).count();
        let (digits, word) = (run(u8::is_ascii_digit), run(u8::is_ascii_alphanumeric));
        // Digits after a few letters are a serial number after its prefix.
        let length = if text.contains(&b'\\') {
            0
        } else if digits > 0 && !is_token(text) {
            digits
        } else {
            word
        };
        Self::Alike(text.len() - length..text.len())
    }

    /// Appends the id of the `round`th copy. Each `attempt` gives another.
    pub fn write(&self, text: &[u8], round: u64, attempt: u64, out: &mut Vec<u8>) {
        let seed = |part: &[u8]| mix(mix(hash(part), round), attempt);
        let span = match self {
            Self::Number(span) | Self::Token(span) | Self::Alike(span) | Self::Octets(span) => span.clone(),
            Self::Suffix(at, _) => *at..*at,
            Self::Step { .. } | Self::Encoded(..) | Self::Below { .. } => 0..text.len(),
        };
        let part = text.get(span.clone()).unwrap_or_default();
        out.extend_from_slice(text.get(..span.start).unwrap_or_default());
        match self {
            Self::Number(_) => far_number(part, seed(text), out),
            Self::Token(_) => redraw(part, seed(text), out),
            Self::Octets(_) => {
                write_number(100 + seed(text) % 155, 1, out);
                out.push(b'.');
                write_number(1 + (seed(text) >> 16) % 254, 1, out);
            }
            Self::Alike(_) => alike(part, seed(text), out),
            Self::Below { top, room } => write_number(top.saturating_sub(seed(text) % room), 1, out),
            Self::Suffix(_, separator) => {
                out.push(*separator);
                // "Design 2" reads well, but `design-2` may be a real key on another page.
                match separator {
                    b' ' => write_number(round + 1 + attempt * 10_000, 1, out),
                    _ => far_number(b"1", seed(text), out),
                }
            }
            Self::Step { by, series } => {
                let by = by.saturating_mul(round as i64);
                match Date::read(text, *series) {
                    Some(date) => date.write_moved(by, out),
                    None => write_number(number(text).unwrap_or_default().saturating_add_signed(by), 1, out),
                }
            }
            Self::Encoded(inner, form) => {
                let mut renewed = Vec::new();
                form.write(inner, round, attempt, &mut renewed);
                let encoded = STANDARD_NO_PAD.encode(renewed);
                out.extend_from_slice(encoded.as_bytes());
                if text.len().is_multiple_of(4) {
                    out.extend(std::iter::repeat_n(b'=', encoded.len().wrapping_neg() % 4));
                }
            }
        }
        out.extend_from_slice(text.get(span.end..).unwrap_or_default());
    }
}

/// Whether a word was drawn at random, unlike `PROJ-12` or `release-2-final`.
fn is_random(word: &[u8]) -> bool {
    let hex = word.len() >= 6
        && word.iter().all(u8::is_ascii_hexdigit)
        && word.iter().any(u8::is_ascii_digit)
        && !is_digits(word);
    let shuffled = word.len() >= 16
        && word.iter().any(u8::is_ascii_lowercase)
        && word.iter().filter(|byte| byte.is_ascii_uppercase()).count() >= 5;
    hex || shuffled || is_token(word)
}

/// The text inside a base64 id such as `VXNlcjox`, if it is one.
fn decode(text: &[u8]) -> Option<Vec<u8>> {
    let padding = text.iter().rev().take_while(|byte| **byte == b'=').count();
    let inner = STANDARD_NO_PAD.decode(text.get(..text.len() - padding)?).ok()?;
    let readable = inner.iter().all(|byte| byte.is_ascii_graphic() || *byte == b' ');
    (readable && (padding > 0 && !inner.is_empty() || inner.len() >= 4 && inner.contains(&b':')))
        .then_some(inner)
}

/// Seven digits beside small ids, the top of the 32-bit range beside others that fit in it, and
/// otherwise as many digits as the real one has.
fn far_number(real: &[u8], seed: u64, out: &mut Vec<u8>) {
    match number(real) {
        Some(..100_000) => write_number(2_000_000 + seed % 8_000_000, real.len(), out),
        Some(..=0xFFFF_FFFF) => write_number(2_000_000_000 + seed % 147_000_000, real.len(), out),
        _ => {
            // The first digits stay, so that it fits whatever type holds the real one.
            out.extend_from_slice(real.get(..real.len().saturating_sub(9)).unwrap_or_default());
            write_number(seed % 1_000_000_000, 9, out);
        }
    }
}

fn alike(part: &[u8], mut seed: u64, out: &mut Vec<u8>) {
    let letters = if part.iter().all(u8::is_ascii_hexdigit) { 6 } else { 8 };
    for (at, byte) in part.iter().enumerate() {
        seed = mix(seed, 0);
        let (first, count) = match byte {
            b'1'..=b'9' if at == 0 => (b'1', 9),
            b'0'..=b'9' => (b'0', 10),
            b'A'..=b'Z' => (b'A', letters),
            _ => (b'a', letters),
        };
        out.push(first + ((seed >> 8) % count) as u8);
    }
}

fn redraw(part: &[u8], mut seed: u64, out: &mut Vec<u8>) {
    let has = |test: fn(&u8) -> bool| part.iter().any(test);
    let hex = part.iter().all(|byte| byte.is_ascii_hexdigit() || matches!(byte, b'-' | b':'));
    // Crockford's base 32, which is a ULID's alphabet and starts with that of hex.
    let alphabet = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    let (upper, lower) = (has(u8::is_ascii_uppercase), has(u8::is_ascii_lowercase));
    // Digits alone may end a token of either case; they stay digits.
    let size = if !upper && !lower {
        10
    } else if hex {
        16
    } else {
        32
    };
    for byte in part {
        seed = mix(seed, 0);
        let drawn = alphabet.get((seed >> 8) as usize % size).copied().unwrap_or(b'0');
        out.push(match byte {
            b'-' | b':' => *byte,
            _ if !upper || byte.is_ascii_lowercase() => drawn.to_ascii_lowercase(),
            _ => drawn,
        });
    }
}
