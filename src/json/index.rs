//! Validates a text and notes where each value lies, in document order. No value is decoded.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, LinePosition, Peek};

use super::Node;
use super::text::without_lone_surrogates;
use crate::words::digits;

/// The largest text that is read or written.
pub const MAX_BYTES: usize = 64 * 1024 * 1024;
/// How many arrays and objects may enclose one another.
pub const MAX_DEPTH: usize = 128;

const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Why a text could not be indexed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// It is longer than [`MAX_BYTES`].
    TooLarge,
    /// It nests deeper than [`MAX_DEPTH`].
    TooDeep,
    /// It is not JSON. Lines and columns count from one.
    Syntax { cause: &'static str, line: usize, column: usize },
}

impl Error {
    /// The cause and the place, as a phrase that starts in lower case.
    pub fn message(&self) -> String {
        match self {
            Self::TooLarge => "the JSON is larger than 64 MB".into(),
            Self::TooDeep => "the JSON is nested more than 128 deep".into(),
            Self::Syntax { cause, line, column } => {
                let [line, column] = [line, column].map(|place| digits(*place));
                ["not valid JSON: ", cause, " at line ", &line, ", column ", &column].concat()
            }
        }
    }
}

/// Where one value lies.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// The opening quote of a member's name; the same as `start` for any other value.
    pub from: u32,
    pub start: u32,
    pub end: u32,
    /// The first entry that is not inside this value.
    pub next: u32,
}

/// A JSON text with its index.
pub struct Doc<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) entries: Vec<Entry>,
}

impl<'a> Doc<'a> {
    /// Indexes whatever a browser's `Response.json()` accepts, within the limits.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        if bytes.len() > MAX_BYTES {
            return Err(Error::TooLarge);
        }
        // jiter refuses a BOM, a lone surrogate and a first name that is not UTF-8. A stand-in of the same
        // length has the same spans.
        let entries = index(bytes).or_else(|_| {
            let mut tame = without_lone_surrogates(bytes);
            if let Some(mark) = tame.get_mut(..BOM.len()).filter(|mark| *mark == BOM) {
                mark.fill(b' ');
            }
            tame.iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
            index(&tame)
        })?;
        Ok(Self { bytes, entries })
    }

    /// The outermost value.
    pub fn root(&self) -> Node<'_> {
        Node::at(self, 0)
    }
}

fn index(bytes: &[u8]) -> Result<Vec<Entry>, Error> {
    let mut entries = Vec::with_capacity(bytes.len() / 20 + 4);
    match scan(bytes, &mut entries) {
        Ok(true) => Ok(entries),
        Ok(false) => Err(Error::TooDeep),
        Err(error) => {
            let LinePosition { line, column } = LinePosition::find(bytes, error.index);
            Err(Error::Syntax { cause: cause(&error.error_type), line, column: column.max(1) })
        }
    }
}

/// Fills `entries`, or stops with `false` at a value that lies too deep.
fn scan(bytes: &[u8], entries: &mut Vec<Entry>) -> Result<bool, JiterError> {
    let mut jiter = Jiter::new(bytes);
    // The entry of each container still open, and whether it is an object.
    let mut open = [(0, false); MAX_DEPTH];
    let mut depth = 0;
    let mut peek = jiter.peek()?;
    // Where the search for a member's name begins.
    let mut named_after = None;
    loop {
        let start = jiter.current_index();
        let mut from = named_after.unwrap_or(start);
        while from < start && bytes.get(from) != Some(&b'"') {
            from += 1;
        }
        let mut in_object = peek == Peek::Object;
        let mut more = None;
        if in_object || peek == Peek::Array {
            let Some(slot) = open.get_mut(depth) else {
                return Ok(false);
            };
            *slot = (entries.len(), in_object);
            if !in_object {
                more = jiter.known_array()?;
            } else if jiter.known_object()?.is_some() {
                more = Some(jiter.peek()?);
            }
            depth += usize::from(more.is_some());
        } else {
            jiter.known_skip(peek)?;
        }
        entries.push(Entry {
            from: from as u32,
            start: start as u32,
            end: jiter.current_index() as u32,
            next: entries.len() as u32 + 1,
        });
        let mut cursor = start;
        peek = loop {
            if let Some(peek) = more {
                break peek;
            }
            let Some(&(parent, is_object)) = open.get(depth.wrapping_sub(1)) else {
                return jiter.finish().map(|()| true);
            };
            (cursor, in_object) = (jiter.current_index(), is_object);
            if !in_object {
                more = jiter.array_step()?;
            } else if jiter.next_key_bytes()?.is_some() {
                more = Some(jiter.peek()?);
            }
            let next = entries.len() as u32;
            if let (None, Some(parent)) = (more, entries.get_mut(parent)) {
                (parent.end, parent.next) = (jiter.current_index() as u32, next);
                depth -= 1;
            }
        };
        named_after = in_object.then_some(cursor);
    }
}

/// jiter's own messages would bring `Debug` formatting and its Unicode tables into the page.
fn cause(error: &JiterErrorType) -> &'static str {
    use JsonErrorType::*;
    match error {
        JiterErrorType::JsonError(error) => match error {
            EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue => {
                "it ends early"
            }
            ExpectedColon => "a colon is missing",
            ExpectedListCommaOrEnd => "a comma or ] is missing",
            ExpectedObjectCommaOrEnd => "a comma or } is missing",
            InvalidEscape | UnexpectedEndOfHexEscape => "a bad escape",
            InvalidNumber | NumberOutOfRange => "a bad number",

            ControlCharacterWhileParsingString => "a control character in a string",
            KeyMustBeAString => "a name is not in double quotes",
            TrailingComma => "a trailing comma",
            TrailingCharacters => "more text follows the value",
            _ => "a value is expected",
        },
        JiterErrorType::WrongType { .. } => "a value is expected",
    }
}
