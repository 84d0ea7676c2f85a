//! A look at a response whose media type does not say whether it is JSON. The edge reads a copy, so whatever
//! turns out to be something else reaches the page as it came.

use crate::codec::sniff::{OPENING, opens_like_json};
use crate::json::MAX_BYTES;

/// How long a body that may never end can take before it counts as a stream, and how long any other may.
pub(super) const PATIENCE_MS: [u32; 2] = [2000, 30_000];

/// How a look ended.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Peeked {
    /// The body may be JSON, and can be read whole.
    #[default]
    Whole,
    NotJson,
    /// It did not end in time.
    Late,
    TooLarge,
}

/// What has been seen of a body.
#[derive(Default)]
pub struct Peek {
    opening: Vec<u8>,
    size: usize,
}

impl Peek {
    /// Takes the first bytes of the next piece, and its length. Says why to look no further, if there is a reason.
    pub fn push(&mut self, start: &[u8], size: usize) -> Option<Peeked> {
        self.opening.extend(start.iter().take(OPENING - self.opening.len()));
        self.size = self.size.saturating_add(size);
        match opens_like_json(&self.opening) {
            Some(false) => Some(Peeked::NotJson),
            _ => (self.size > MAX_BYTES).then_some(Peeked::TooLarge),
        }
    }
}
