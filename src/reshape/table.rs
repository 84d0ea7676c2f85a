//! One hash and one map for all of `reshape`: each further instantiation would add to the page's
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

#[inline]
pub fn hash(mut bytes: &[u8]) -> u64 {
    let mut state = mix(0, bytes.len() as u64);
    while let Some((word, rest)) = bytes.split_first_chunk() {
        (state, bytes) = (mix(state, u64::from_le_bytes(*word)), rest);
    }
    mix(state, bytes.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)))
}
