//! What a text looks like, judged from its bytes as they lie in the JSON.

use super::name::{is_listed, word_in};
use super::vocabulary::CALENDAR;
use crate::json::unescape;
use crate::words::{mentions, number, pieces};

pub fn is_digits(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

pub fn has_space(text: &[u8]) -> bool {
    memchr::memchr(b' ', text).is_some()
}

/// A date, a time, a phone number or a measure, in any spelling: digits, and no word of its own.
pub fn is_figure(text: &[u8]) -> bool {
    let figure = |word: &[u8]| match word {
        [b'0'..=b'9', ..] | [b'T' | b'P' | b'Q' | b'W' | b'v', b'0'..=b'9', ..] => true,
        _ => word.len() < 10 && word_in(word, CALENDAR),
    };
    if text.len() > 80 || !text.iter().take(24).any(u8::is_ascii_digit) {
        return false;
    }
    // `Date.prototype.toString` ends with the zone's name in brackets.
    let text = match text.iter().position(|byte| *byte == b'(') {
        Some(bracket @ 20..) => text.get(..bracket).unwrap_or(text),
        _ => text,
    };
    text.len() <= 48 && pieces(text).all(figure)
}

/// Whether a number could be a year, or a Unix time in seconds or milliseconds.
pub fn is_moment(number: u64) -> bool {
    matches!(number, 1900..2100 | 900_000_000..2_200_000_000 | 900_000_000_000..2_200_000_000_000)
}

/// A decimal with no sign, in hundredths.
pub fn cents(text: &[u8]) -> Option<u64> {
    let mut parts = text.split(|byte| *byte == b'.');
    let whole = number(parts.next()?)?.checked_mul(100)?;
    let fraction = parts.next().unwrap_or_default().iter().chain(b"00").take(2);
    whole.checked_add(fraction.fold(0, |cents, digit| cents * 10 + u64::from(digit & 15)))
}

/// Whether a text is words as a person writes them: `Elmford`, `Zürich`, `left at the door`.
pub fn is_written(text: &[u8]) -> bool {
    if has_space(text) {
        return !is_figure(text);
    }
    let text = unescape(text);
    let mut letters = text.bytes();
    let small = |byte: u8| byte.is_ascii_lowercase() || !byte.is_ascii();
    let word = text.len() > 2
        && letters.next().is_some_and(|first| first.is_ascii_uppercase() || !first.is_ascii())
        && letters.all(small);
    word && !word_in(text.as_bytes(), CALENDAR)
}

/// `wrench`, `ArrowLeft`, `Europe/Paris`, `btn btn-primary`: not words as a person would write them.
pub fn is_symbol(text: &[u8]) -> bool {
    let word = matches!(text, [b'A'..=b'Z', rest @ ..] if rest.iter().all(u8::is_ascii_lowercase));
    text.is_ascii()
        && !mentions(text, "\\u")
        && !word
        && (!text.contains(&b' ') || text.contains(&b'-') && !text.iter().any(u8::is_ascii_uppercase))
}

/// A member of an enum: `ACTIVE`, `READ_ONLY`.
pub fn is_constant(text: &[u8]) -> bool {
    text.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_')
}

/// A UUID, a hash or another id that nobody chose: letters and digits take turns in it.
pub fn is_token(text: &[u8]) -> bool {
    let turns =
        text.windows(2).filter(|pair| matches!(pair, [a, b] if a.is_ascii_digit() != b.is_ascii_digit()));
    let unbroken = text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_=".contains(byte));

    text.len() >= 7 && unbroken && (is_hex(text) || turns.count() >= 3)
}

/// A UUID, an ObjectId or a digest.
pub fn is_hex(text: &[u8]) -> bool {
    text.len() >= 24 && text.iter().all(|byte| byte.is_ascii_hexdigit() || *byte == b'-')
}

/// Where the path of a URL, or of a bare path, begins. A slash may be escaped.
pub fn path_start(text: &[u8]) -> Option<usize> {
    let scheme = text.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
    let host = match text.get(scheme..)? {
        [b':', b'/', b'/', ..] => scheme + 3,
        [b':', b'\\', b'/', b'\\', b'/', ..] => scheme + 5,
        [b'/', ..] | [b'\\', b'/', ..] if scheme == 0 => 0,
        _ => return None,
    };
    let name = text.iter().skip(host).take_while(|byte| !matches!(byte, b'/' | b'\\' | b'?' | b'#')).count();
    (!has_space(text)).then_some(host + name)
}

/// Where the dot before a file name's extension is.
pub fn extension_at(text: &[u8]) -> Option<usize> {
    let length = text.iter().rev().take(5).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let (stem, extension) = text.split_at_checked(text.len().checked_sub(length + 1)?)?;
    let named = stem.last().is_some_and(|last| *last != b'/');
    (named && matches!(extension, [b'.', first, ..] if first.is_ascii_alphabetic())).then_some(stem.len())
}

/// A link without its query, its fragment or a last slash.
pub fn without_query(link: &[u8]) -> &[u8] {
    let path = link.split(|byte| matches!(byte, b'?' | b'#')).next().unwrap_or_default();
    path.strip_suffix(b"\\/").or(path.strip_suffix(b"/")).unwrap_or(path)
}

/// Whether a link leads to a picture, a film or a sound, by its extension.
pub fn is_media(link: &[u8]) -> bool {
    const EXTENSIONS: &str = "png jpg jpeg gif webp avif svg ico mp4 webm mov m3u8 mp3 wav ogg";
    let path = without_query(link);
    extension_at(path).and_then(|dot| path.get(dot + 1..)).is_some_and(|end| is_listed(EXTENSIONS, end))
}

/// Where the `@` of an email address is.
pub fn email_at(text: &[u8]) -> Option<usize> {
    let at = text.iter().position(|byte| matches!(byte, b'@' | b' ' | b'/' | b':' | b'\\' | b'('))?;
    let domain = text.get(at..)?.strip_prefix(b"@")?;
    (at > 0 && domain.contains(&b'.') && !domain.iter().any(|byte| b" :/".contains(byte))).then_some(at)
}

/// Where `token` last stands in `text`, at or after `from`, with no letter or digit beside it.
pub fn find_token(text: &[u8], token: &[u8], from: usize) -> Option<usize> {
    let first = token.first().filter(|_| token.len() <= 2048)?;
    let apart = |at: usize| !text.get(at).is_some_and(u8::is_ascii_alphanumeric);
    (from..=text.len().checked_sub(token.len())?).rev().find(|&at| {
        text.get(at) == Some(first)
            && apart(at.wrapping_sub(1))
            && apart(at + token.len())
            && text.get(at..at + token.len()) == Some(token)
    })
}

/// Whether a text begins `YYYY-MM-DD`.
pub fn is_iso_date(text: &[u8]) -> bool {
    let fits = |(byte, form): (&u8, &u8)| if *form == b'-' { *byte == b'-' } else { byte.is_ascii_digit() };
    text.len() >= 10 && text.iter().zip(b"YYYY-MM-DD").all(fits)
}

/// Appends a number, with zeros before it up to `width`.
pub fn write_number(mut number: u64, width: usize, out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + width.max(number.checked_ilog10().unwrap_or(0) as usize + 1), b'0');
    for digit in out.iter_mut().skip(start).rev() {
        *digit += (number % 10) as u8;
        number /= 10;
    }
}
