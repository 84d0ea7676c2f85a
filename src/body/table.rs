//! One hash and one map for the whole page module: each further instantiation would add to the download.
//! Both give the same results on every run, which made-up ids rely on.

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

/// Texts, each once, in the order that they first came.
#[derive(Default)]
pub struct Texts {
    pub all: Vec<String>,
    places: Table,
}

impl Texts {
    /// A text's place, or else the key that is free for it.
    fn find(&self, text: &str) -> Result<usize, u64> {
        let mut key = hash(text.as_bytes());
        while let Some(&place) = self.places.get(&key) {
            if self.all.get(place as usize).is_some_and(|held| held == text) {
                return Ok(place as usize);
            }
            key = mix(key, 0);
        }
        Err(key)
    }

    /// Adds a text if it is new, and gives its place.
    pub fn add(&mut self, text: &str) -> usize {
        self.find(text).unwrap_or_else(|key| {
            self.places.insert(key, self.all.len() as u64);
            self.all.push(text.to_owned());
            self.all.len() - 1
        })
    }

    pub fn contains(&self, text: &str) -> bool {
        self.find(text).is_ok()
    }
}

impl<T: AsRef<str>> FromIterator<T> for Texts {
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        let mut all = Self::default();
        texts.into_iter().for_each(|text| _ = all.add(text.as_ref()));
        all
    }
}

/// A value for each of some [`Texts`].
#[derive(Default)]
pub struct ByText<V> {
    texts: Texts,
    values: Vec<V>,
}

impl<V: Default> ByText<V> {
    /// Changes a text's value, which starts as the default.
    pub fn update(&mut self, text: &str, change: impl FnOnce(&mut V)) {
        let place = self.texts.add(text);
        if place == self.values.len() {
            self.values.push(V::default());
        }
        self.values.get_mut(place).map(change);
    }

    pub fn get(&self, text: &str) -> Option<&V> {
        self.values.get(self.texts.find(text).ok()?)
    }

    /// Gives a text's value, and leaves the default in its place.
    pub fn take(&mut self, text: &str) -> V {
        self.texts
            .find(text)
            .ok()
            .and_then(|place| self.values.get_mut(place))
            .map(std::mem::take)
            .unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &V)> + Clone {
        self.texts.all.iter().map(String::as_str).zip(&self.values)
    }
}
