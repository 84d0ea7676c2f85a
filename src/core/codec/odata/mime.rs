//! `multipart/mixed` bodies and the messages in them. A line may end with or without a carriage return.

use crate::http::Headers;
use crate::words::places;

/// A message's header lines with the blank line after them, and its content.
pub fn cut(message: &[u8]) -> (&[u8], &[u8]) {
    let blank_line = |at: usize| match message.get(at..)? {
        [b'\n', b'\n', ..] => Some(at + 2),
        [b'\n', b'\r', b'\n', ..] => Some(at + 3),
        _ => None,
    };
    let end = places(message, "\n").find_map(blank_line).unwrap_or(message.len());
    message.split_at_checked(end).unwrap_or_default()
}

/// A message's headers and its content.
pub fn read(message: &[u8]) -> (Headers, &[u8]) {
    let (head, content) = cut(message);
    (Headers::from_lines(&String::from_utf8_lossy(head)), content)
}

/// The boundary of a multipart body with these headers.
pub fn boundary(headers: &Headers) -> Option<&str> {
    let parameters = headers.content_type().split(';').filter_map(|parameter| parameter.split_once('='));
    let mut named = parameters.filter(|(name, _)| name.trim_ascii().eq_ignore_ascii_case("boundary"));
    named.next().map(|(_, value)| value.trim_ascii().trim_matches('"'))
}

/// The messages of a multipart body. `None` if it is not one, or if it is never closed.
pub fn sections<'a>(headers: &Headers, body: &'a [u8]) -> Option<Vec<&'a [u8]>> {
    let delimiter = ["--", boundary(headers)?].concat();
    let (mut sections, mut start, mut at) = (Vec::new(), None, 0);
    for line in body.split_inclusive(|byte| *byte == b'\n') {
        if let Some(rest @ (b"" | b"--")) = line.trim_ascii_end().strip_prefix(delimiter.as_bytes()) {
            // The line break before a delimiter belongs to the delimiter.
            let section = start.and_then(|start| body.get(start..at));
            sections.extend(
                section.map(|text| text.strip_suffix(b"\r\n").or(text.strip_suffix(b"\n")).unwrap_or(text)),
            );
            if !rest.is_empty() {
                return Some(sections);
            }
            start = Some(at + line.len());
        }
        at += line.len();
    }
    None
}

/// A multipart body of these messages.
pub fn write(boundary: &str, sections: &[Vec<u8>]) -> Vec<u8> {
    let mut body = Vec::new();
    for section in sections {
        body.extend([b"--", boundary.as_bytes(), b"\r\n", section, b"\r\n"].concat());
    }
    [&body, &b"--"[..], boundary.as_bytes(), b"--\r\n"].concat()
}
