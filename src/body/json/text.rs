//! Strings on their way into and out of JSON.

use std::borrow::Cow;

use jiter::Jiter;

/// `text` as a JSON string, quotes included.
pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    let mut rest = text;
    loop {
        let plain = rest.bytes().position(|byte| byte < b' ' || byte == b'"' || byte == b'\\');
        let (plain, special) = rest.split_at_checked(plain.unwrap_or(rest.len())).unwrap_or_default();
        out.push_str(plain);
        let mut chars = special.chars();
        let Some(c) = chars.next() else { break };
        rest = chars.as_str();
        match c {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ => {
                out.push_str("\\u00");
                out.extend(char::from_digit(c as u32 / 16, 16));
                out.extend(char::from_digit(c as u32 % 16, 16));
            }
        }
    }
    out.push('"');
    out
}

/// Decodes what lies between the quotes of a string that has been validated.
pub fn unescape(text: &[u8]) -> Cow<'_, str> {
    // The strict check takes ASCII a word at a time, and the lossy one a byte.
    let readable = str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Cow::Borrowed);
    if !text.contains(&b'\\') {
        return readable;
    }
    let quoted = without_lone_surrogates(["\"", &readable, "\""].concat().as_bytes());
    let decoded = Jiter::new(&quoted).known_str().map(str::to_owned);
    decoded.map_or(readable, Cow::Owned)
}

/// A copy, of the same length, in which each escaped surrogate without a partner is `\uFFFD`.
pub(super) fn without_lone_surrogates(bytes: &[u8]) -> Vec<u8> {
    let surrogate = |at: usize| match bytes.get(at..at + 6)? {
        [b'\\', b'u', b'd' | b'D', half, rest @ ..] if rest.iter().all(u8::is_ascii_hexdigit) => {
            let half = char::from(*half).to_digit(16)?;
            (half >= 8).then_some(half < 12)
        }
        _ => None,
    };
    let mut copy = bytes.to_vec();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        at += match surrogate(at) {
            Some(true) if surrogate(at + 6) == Some(false) => 12,
            Some(_) => {
                if let Some(digits) = copy.get_mut(at + 2..at + 6) {
                    digits.copy_from_slice(b"FFFD");
                }
                6
            }
            None => 1 + usize::from(byte == b'\\'),
        };
    }
    copy
}
