//! Views into a URL that the platform has already parsed. Nothing is normalised, so whatever is
//! written back around an edit is byte for byte what came in.

use crate::words::mentions;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// A URL's parts. A relative URL has an empty origin.
#[derive(Clone, Copy)]
pub struct Url<'a> {
    pub origin: &'a str,
    pub path: &'a str,
    /// Without its `?`.
    pub query: Option<&'a str>,
    /// Without its `#`.
    pub fragment: Option<&'a str>,
}

impl<'a> Url<'a> {
    pub fn new(url: &'a str) -> Self {
        let (rest, fragment) = cut(url, '#');
        let (rest, query) = cut(rest, '?');
        let path_start = match rest.split_once(':') {
            Some((scheme, after)) if !mentions(scheme, "/") && after.starts_with("//") => {
                scheme.len() + 3 + after.bytes().skip(2).take_while(|&byte| byte != b'/').count()
            }
            _ => 0,
        };
        let (origin, path) = rest.split_at_checked(path_start).unwrap_or(("", rest));
        Self { origin, path, query, fragment }
    }

    /// The host and port, without any credentials.
    pub fn host(&self) -> &'a str {
        self.origin.rsplit(['/', '@']).next().unwrap_or_default()
    }

    /// The path's segments, still encoded.
    pub fn segments(&self) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        self.path.split('/').filter(|segment| !segment.is_empty())
    }

    /// The query's names and values, still encoded.
    pub fn pairs(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        pairs(self.query.unwrap_or_default())
    }

    /// The first parameter of this name, decoded.
    pub fn param(&self, name: &str) -> Option<String> {
        self.pairs().find(|(held, _)| *held == name).map(|(_, value)| decode_form(value))
    }

    /// The URL as text.
    pub fn write(&self) -> String {
        let mark = |part: Option<&str>, mark| if part.is_some() { mark } else { "" };
        let (query, fragment) = (self.query.unwrap_or_default(), self.fragment.unwrap_or_default());
        [self.origin, self.path, mark(self.query, "?"), query, mark(self.fragment, "#"), fragment].concat()
    }
}

fn cut(text: &str, mark: char) -> (&str, Option<&str>) {
    text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after)))
}

/// A query string's names and values, still encoded.
pub fn pairs(query: &str) -> impl Iterator<Item = (&str, &str)> {
    query.split('&').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('=').unwrap_or((pair, "")))
}

/// Percent-decodes. A stray `%` stays as it is.
pub fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Percent-decodes a query's name or value, where `+` is a space.
pub fn decode_form(text: &str) -> String {
    decode(&text.replace('+', " "))
}

/// Percent-encodes a query's name or value.
pub fn encode(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    utf8_percent_encode(text, RESERVED).collect()
}
