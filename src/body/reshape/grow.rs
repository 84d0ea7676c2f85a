//! Makes one value long, from its own characters and in the shape that it already has. Only what a
//! person reads grows; in doubt, a value stays. Text is repeated whole, so no character is split.

use super::form::{
    email_at, has_space, is_constant, is_digits, is_figure, is_hex, is_symbol, is_token, path_start,
};
use super::name::{Name, word_in};
use super::reading::Reading;
use super::vocabulary::*;
use crate::json::{Kind, Node};

const TIMES: usize = 4;
const SHORTEST: usize = 32;
pub const LONGEST: usize = 10_000;
/// The longest local part that an email address may have.
const LOCAL_PART: usize = 64;
const WIDE: &[u8] = b"1234567";

/// Appends the long form of a value, or answers `false`.
pub fn grow(node: Node, name: &Name, reading: Reading, out: &mut Vec<u8>) -> bool {
    let text = node.text();
    let amount = reading == Reading::Amount || is_amount(name);
    if reading == Reading::Program {
        return false;
    } else if node.kind() == Kind::Number {
        return amount && widen(text, name, out);
    }
    let shown = name.ends(NAME | DISPLAY);
    // `eventName` may be `user.created` or `Spring fair`.
    let for_program = if shown {
        name.is(ID) || name.has(SYMBOL) && name.ends(NAME) && is_symbol(text)
    } else {
        name.ends(ID | PROGRAM | MEDIA) && !(name.ends(FREE) && reading == Reading::Words)
    };
    if node.kind() != Kind::String || for_program || text.trim_ascii().is_empty() {
        return false;
    }
    out.push(b'"');
    let grown = amount && widen(text, name, out) || lengthen(text, name, reading, out);
    out.push(b'"');
    grown
}

pub fn is_amount(name: &Name) -> bool {
    (name.has(MONEY) || name.ends(TALLY) || name.has(TOTAL) && name.words > 1)
        && (name.has(MONEY) || !name.has(SYMBOL))
        && !name.ends(MEASURE | ID | PROGRAM | HANDLE)
        && !name.is(PAGES | SIZE)
}

/// Gives a number seven digits before its point, keeping its sign and its fraction.
fn widen(text: &[u8], name: &Name, out: &mut Vec<u8>) -> bool {
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let whole = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let fraction = unsigned.get(whole..).unwrap_or_default();
    let plain = fraction.is_empty() || fraction.strip_prefix(b".").is_some_and(is_digits);
    // A `tax` of 0.2 is a rate, and a `count` of -1 means "unknown".
    let rate = unsigned.starts_with(b"0.") && (fraction.len() != 3 || !name.has(MONEY));
    if !(1..WIDE.len()).contains(&whole) || !plain || rate || text == b"-1" {
        return false;
    }
    out.extend(text.first().filter(|sign| **sign == b'-'));
    out.extend_from_slice(WIDE);
    out.extend_from_slice(fraction);
    true
}

fn lengthen(text: &[u8], name: &Name, reading: Reading, out: &mut Vec<u8>) -> bool {
    let spaced = has_space(text);
    if !spaced {
        if let Some(path) = path_start(text) {
            return name.is(SHOWN_URL) && !text.contains(&b'?') && add_segment(text, path, out);
        }
        if let Some((local, domain)) = email_at(text).and_then(|at| text.split_at_checked(at)) {
            let times = LOCAL_PART.saturating_add(1) / (local.len() + 1);
            return repeat(local, b".", times, out) && {
                out.extend_from_slice(domain);
                true
            };
        }
    }
    let shown = name.ends(NAME | DISPLAY) || reading == Reading::Words;
    if !shown && !is_prose(text, spaced) || is_data(text, name, reading, spaced) {
        return false;
    }
    let most = if text.len() * (TIMES + 1) < LONGEST {
        LONGEST / text.len()
    } else {
        LONGEST / (characters(text) + 1)
    };
    if memchr::memchr(b'<', text).is_some() && text.contains(&b'>') || text.starts_with(b"\\u003") {
        return markup(text, most.min(TIMES), out);
    }
    let cjk = !spaced && is_cjk(text);
    let run = !spaced
        && (reading == Reading::Handle
            || name.ends(RUN)
            || text.iter().any(|byte| matches!(byte, b'-' | b'_' | b'/')));
    // A file keeps its extension.
    let dot = text
        .iter()
        .rposition(|byte| *byte == b'.')
        .filter(|dot| !spaced && *dot > 0 && (3..=5).contains(&(text.len() - dot)));
    let (stem, extension) = dot.and_then(|dot| text.split_at_checked(dot)).unwrap_or((text, b""));
    let wanted =
        if text.len() > SHORTEST * 3 { TIMES } else { SHORTEST.div_ceil(characters(stem)).max(TIMES) };
    let separator: &[u8] = if cjk {
        b""
    } else if run || dot.is_some() {
        b"-"
    } else {
        b" "
    };
    let grown = repeat(stem, separator, wanted.min(most), out);
    out.extend_from_slice(extension);
    grown
}

/// Whether a text under a name that says nothing is still plainly for reading.
pub fn is_prose(text: &[u8], spaced: bool) -> bool {
    if !spaced {
        return is_cjk(text) && characters(text) > 5;
    }
    let head = text.get(..200).unwrap_or(text);
    let is_word = |word: &&[u8]| {
        word.iter().filter(|byte| byte.is_ascii_lowercase() || !byte.is_ascii()).count() * 2 > word.len()
    };
    let code = !head.starts_with(b"<")
        && head
            .windows(2)
            .any(|pair| matches!(pair, [b'=' | b'{' | b'}' | b'_' | b'*' | b'|', _] | [b'a'..=b'z', b'(']));
    !code && head.split(|byte| *byte == b' ').filter(is_word).nth(1).is_some()
}

/// Whether a text is something that a program parses or compares, whatever it is called.
fn is_data(text: &[u8], name: &Name, reading: Reading, spaced: bool) -> bool {
    let always = name.ends(NAME);
    let parts = |text: &[u8]| text.split(|byte| matches!(byte, b'.' | b'/')).count();
    match text {
        [b'{', .., b'}']
        | [b'[', b'{' | b'\\' | b'0'..=b'9', .., b']']
        | [b'd', b'a', b't', b'a', b':', ..] => true,
        _ if is_figure(text) => !always || text.len() > 4,
        _ if spaced => false,
        _ if is_constant(text) => !always && reading != Reading::Words || text.contains(&b'_'),
        _ if is_hex(text) => true,
        _ if is_token(text) => !name.ends(RUN) && (!always || text.len() >= 24),
        // A URN, a resource's path, a reversed domain or an account at a service.
        [b'a'..=b'z', ..] if text.iter().any(|byte| matches!(byte, b':' | b'@')) || parts(text) > 3 => true,
        _ => !always && (text.contains(&b':') || word_in(text, VERDICT) || text.len() > 200 && !is_cjk(text)),
    }
}

/// Appends `text` `times` over. Answers whether that made it longer.
fn repeat(text: &[u8], separator: &[u8], times: usize, out: &mut Vec<u8>) -> bool {
    let start = out.len();
    let end = start + text.len() + (text.len() + separator.len()) * times.saturating_sub(1);
    out.reserve(end + 1 - start);
    out.extend_from_slice(text);
    if let [separator] = separator {
        out.push(*separator);
    }
    // Each copy costs a call, so what is there is doubled.
    while out.len() < end {
        out.extend_from_within(start..out.len().min(start + end - out.len()));
    }
    out.truncate(end);
    times > 1
}

/// Puts a segment made of the host's name after the origin.
fn add_segment(url: &[u8], path: usize, out: &mut Vec<u8>) -> bool {
    let Some((origin, rest)) = url.split_at_checked(path) else { return false };
    let host = origin.rsplit(|byte| *byte == b'/').next().unwrap_or_default();
    let Some(word) = crate::words::pieces(host).max_by_key(|word| word.len()) else { return false };
    out.extend_from_slice(origin);
    out.push(b'/');
    repeat(word, b"-", (SHORTEST * 2).div_ceil(word.len()).max(2), out);
    out.extend_from_slice(rest);
    url.len() < LONGEST / 4
}

/// Repeats the text between tags, but not that of a script or a style.
fn markup(mut rest: &[u8], times: usize, out: &mut Vec<u8>) -> bool {
    // Go's and .NET's encoders escape angle brackets.
    let until = |text: &[u8], mark: u8, digit: u8| {
        (0..text.len()).find_map(|at| match text.get(at..)? {
            [byte, ..] if *byte == mark => Some((at, at + 1)),
            [b'\\', b'u', b'0', b'0', b'3', last, ..] if last | 32 == digit => Some((at, at + 6)),
            _ => None,
        })
    };
    let (mut grown, mut code) = (false, false);
    while !rest.is_empty() {
        let (open, name) = until(rest, b'<', b'c').unwrap_or((rest.len(), rest.len()));
        let close = until(rest.get(open..).unwrap_or_default(), b'>', b'e')
            .map_or(rest.len(), |(_, after)| open + after);
        let (text, tag) = (rest.get(..open).unwrap_or_default(), rest.get(open..close).unwrap_or_default());
        let readable = !code
            && text.split(|byte| b" \\".contains(byte)).any(|word| word.len() > 1)
            && !text.ends_with(b"\\");
        grown |= repeat(text, if is_cjk(text) { b"" } else { b" " }, if readable { times } else { 1 }, out);
        out.extend_from_slice(tag);
        code = rest.get(name..).is_some_and(|name| name.starts_with(b"script") || name.starts_with(b"style"));
        rest = rest.get(close..).unwrap_or_default();
    }
    grown
}

/// How many UTF-16 units a text has, which is what a page counts.
fn characters(text: &[u8]) -> usize {
    if text.is_ascii() && memchr::memchr(b'\\', text).is_none() {
        return text.len().max(1);
    }
    let (mut count, mut rest) = (0, text);
    while let [first, after @ ..] = rest {
        count += usize::from(first & 0xC0 != 0x80) + usize::from(*first >= 0xF0);
        rest = match (first, after) {
            (b'\\', [b'u', _, _, _, _, after @ ..] | [_, after @ ..]) => after,
            _ => after,
        };
    }
    count.max(1)
}

/// Whether a text has Chinese, Japanese or Thai in it, which are written without spaces.
fn is_cjk(text: &[u8]) -> bool {
    let head = text.get(..300).unwrap_or(text);
    (!head.is_ascii() || memchr::memchr(b'\\', head).is_some())
        && head.windows(3).any(|bytes| {
            matches!(bytes, [0xE3..=0xE9, ..] | [0xE0, 0xB8..=0xB9, _] | [b'\\', b'u', b'3'..=b'9'])
        })
}
