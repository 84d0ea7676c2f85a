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
    let mut scan =
        Scan { bytes, jiter: Jiter::new(bytes), entries: Vec::with_capacity(bytes.len() / 12 + 4) };
    match scan.document() {
        Ok(true) => Ok(scan.entries),
        Ok(false) => Err(Error::TooDeep),
        Err(error) => {
            let LinePosition { line, column } = LinePosition::find(bytes, error.index);
            Err(Error::Syntax { cause: cause(&error.error_type), line, column: column.max(1) })
        }
    }
}

/// Each step gives `false` on meeting a value that lies too deep.
struct Scan<'a> {
    bytes: &'a [u8],
    jiter: Jiter<'a>,
    entries: Vec<Entry>,
}

impl Scan<'_> {
    fn document(&mut self) -> Result<bool, JiterError> {
        let peek = self.jiter.peek()?;
        Ok(self.value(peek, self.jiter.current_index(), 0)? && self.jiter.finish().map(|()| true)?)
    }

    fn value(&mut self, peek: Peek, from: usize, depth: usize) -> Result<bool, JiterError> {
        let (from, start) = (from as u32, self.jiter.current_index() as u32);
        if peek == Peek::Object || peek == Peek::Array {
            self.entries.push(Entry { from, start, end: 0, next: 0 });
            return Ok(depth < MAX_DEPTH && self.children(peek, depth + 1)?);
        }
        self.jiter.known_skip(peek)?;
        let (end, next) = (self.jiter.current_index() as u32, self.entries.len() as u32 + 1);
        self.entries.push(Entry { from, start, end, next });
        Ok(true)
    }

    /// Indexes what is in the container that was noted last.
    fn children(&mut self, container: Peek, depth: usize) -> Result<bool, JiterError> {
        let place = self.entries.len() - 1;
        if container == Peek::Array {
            let mut item = self.jiter.known_array()?;
            while let Some(peek) = item {
                if !self.value(peek, self.jiter.current_index(), depth)? {
                    return Ok(false);
                }
                item = self.jiter.array_step()?;
            }
        } else {
            // `next_object_bytes` would say where the first name is, but brings a float parser with it.
            let opening = self.jiter.current_index();
            let first = || (opening..self.bytes.len()).find(|at| self.bytes.get(*at) == Some(&b'"'));
            let mut name = self.jiter.known_object()?.and_then(|_| first());
            while let Some(quote) = name {
                let peek = self.jiter.peek()?;
                if !self.value(peek, quote, depth)? {
                    return Ok(false);
                }
                name = self
                    .jiter
                    .next_key_bytes()?
                    .map(|text| text.as_ptr().addr() - self.bytes.as_ptr().addr() - 1);
            }
        }
        let next = self.entries.len() as u32;
        if let Some(entry) = self.entries.get_mut(place) {
            (entry.end, entry.next) = (self.jiter.current_index() as u32, next);
        }
        Ok(true)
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
