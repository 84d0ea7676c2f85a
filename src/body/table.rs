//! One hash and one map for shapes and states: each further instantiation would add to the
//! download. Both give the same results on every run, which made-up ids rely on.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// Numbers by a key that [`hash`] or [`mix`] gave.
pub type Table = HashMap<u64, u64, BuildHasherDefault<Hashed>>;

/// Passes on a key that is a hash already.
#[derive(Default)]
pub struct Hashed(u64);

impl Hasher for Hashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = hash(bytes);
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}

/// Folds a number into a hash.
#[inline(always)]
pub fn mix(state: u64, number: u64) -> u64 {
    let product = (state.rotate_left(23) ^ number).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ product >> 32
}

/// Reads whole words, of which the last may overlap the one before, since most names are a few bytes long.
#[inline(always)]
pub fn hash(bytes: &[u8]) -> u64 {
    let (mut state, mut rest) = (mix(0, bytes.len() as u64), bytes);
    while let Some((word, after @ [_, ..])) = rest.split_first_chunk() {
        (state, rest) = (mix(state, u64::from_le_bytes(*word)), after);
    }
    let half = |half: &[u8; 4]| u64::from(u32::from_le_bytes(*half));
    let last = match (bytes.last_chunk(), bytes.first_chunk().zip(bytes.last_chunk())) {
        (Some(word), _) => u64::from_le_bytes(*word),
        (None, Some((first, last))) => half(first) | half(last) << 32,
        (None, None) => bytes.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)),
    };
    mix(mix(state, last), 0)
}
