//! Text with its escapes undone, so that one set of rules also reads an address that is nested in another
//! and JSON that is quoted in a message. Each byte remembers where it came from.

use std::borrow::Cow;
use std::ops::Range;

pub struct Unescaped<'t> {
    pub bytes: Cow<'t, [u8]>,
    /// For each byte, where its spelling starts and how often it was escaped. Empty if nothing is escaped.
    origins: Vec<(u32, u8)>,
    length: usize,
}

impl<'t> Unescaped<'t> {
    pub fn new(text: &'t str) -> Self {
        let (given, length) = (text.as_bytes(), text.len());
        if memchr::memchr2(b'%', b'\\', given).is_none() {
            return Self { bytes: given.into(), origins: Vec::new(), length };
        }
        let (mut bytes, mut origins) = (Vec::with_capacity(length), Vec::with_capacity(length));
        let mut at = 0;
        while let Some(rest @ [first, ..]) = given.get(at..) {
            let (byte, depth, spelling) = backslashed(rest).unwrap_or((*first, 0, 1));
            bytes.push(byte);
            origins.push((at as u32, depth));
            at += spelling;
            // `%253D` becomes `%3D`, and that becomes `=`.
            while let ([.., b'%', high, low], [.., (start, depth), _, _]) = (&*bytes, &*origins)
                && let Some(byte) = hex(*high, *low)
            {
                let (origin, kept) = ((*start, u8::saturating_add(*depth, 1)), bytes.len() - 3);
                bytes.truncate(kept);
                bytes.push(byte);
                origins.truncate(kept);
                origins.push(origin);
            }
        }
        Self { bytes: bytes.into(), origins, length }
    }

    /// The byte at a place, or 0 past the end.
    pub fn at(&self, place: usize) -> u8 {
        self.bytes.get(place).copied().unwrap_or_default()
    }

    pub fn from(&self, place: usize) -> &[u8] {
        self.bytes.get(place..).unwrap_or_default()
    }

    pub fn text(&self, range: Range<usize>) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes.get(range).unwrap_or_default())
    }

    /// How often a byte was escaped. An `&` that is escaped more often than the `=` before it is part of the value.
    pub fn depth(&self, place: usize) -> u8 {
        self.origins.get(place).map_or(0, |(_, depth)| *depth)
    }

    /// The same range in the text as it was given.
    pub fn source(&self, range: Range<usize>) -> Range<usize> {
        let start = |place: usize| self.origins.get(place).map_or(self.length, |(start, _)| *start as usize);
        if self.origins.is_empty() { range } else { start(range.start)..start(range.end) }
    }
}

fn hex(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

/// The byte that a JSON escape at the start of `text` stands for, its depth, and the length of its spelling.
fn backslashed(text: &[u8]) -> Option<(u8, u8, usize)> {
    // JSON that is quoted four times has fifteen.
    let slashes = text.iter().take(15).take_while(|byte| **byte == b'\\').count();
    let (byte, length) = match text.get(slashes..).filter(|_| slashes > 0)? {
        [byte @ (b'"' | b'\'' | b'/'), ..] => (*byte, 1),
        [b'n' | b'r', ..] => (b'\n', 1),
        [b't', ..] => (b'\t', 1),
        [b'u', b'0', b'0', high, low, ..] => (hex(*high, *low)?, 5),
        _ => return None,
    };
    // Go and others write `&` as `\u0026`, which parts a query all the same.
    let depth = if byte == b'&' { 0 } else { slashes.trailing_ones() as u8 };
    Some((byte, depth, slashes + length))
}
