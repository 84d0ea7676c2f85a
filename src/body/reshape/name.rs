//! What a name says about its value. Each distinct name is worked out once and remembered, since a
//! body repeats a few dozen names thousands of times.

use std::cell::Cell;

use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::table::{Table, hash, mix};
use crate::words::pieces;

/// How many of an object's members are read to tell what it is.
pub const WIDTH: usize = 400;

/// The vocabularies that a name is in.
#[derive(Clone, Copy, Default)]
pub struct Name {
    /// Of the name as it is spelled.
    pub hash: u64,
    whole: Set,
    last: Set,
    any: Set,
    /// Stands for the last word that is particular to this API: the same for `users`, `userId` and
    /// `totalUsers`, and zero for `items` or `nextCursor`.
    pub stem: u32,
    /// Stands for the whole of that word, which tells `comments` from `commit`.
    noun: u16,
    pub words: u8,
}

impl Name {
    /// The name of a member. An item's is in no vocabulary.
    #[inline(always)]
    pub fn of(node: Node) -> Self {
        Self::new(node.raw_key())
    }

    #[inline]
    pub fn new(name: &[u8]) -> Self {
        LEXICON.with(|lexicon| lexicon.name(name))
    }

    /// Whether the whole name is in one of these vocabularies.
    pub fn is(&self, set: Set) -> bool {
        self.whole & set != 0
    }

    /// Whether the whole name or its last word is.
    pub fn ends(&self, set: Set) -> bool {
        (self.whole | self.last) & set != 0
    }

    /// Whether the whole name or any word is.
    pub fn has(&self, set: Set) -> bool {
        (self.whole | self.any) & set != 0
    }

    /// Whether both names are about the same thing.
    pub fn shares_stem(&self, other: &Self) -> bool {
        self.stem != 0 && self.stem == other.stem
    }

    /// Whether both are about the same thing by the very same word, singular or plural.
    pub fn shares_noun(&self, other: &Self) -> bool {
        self.shares_stem(other) && self.noun == other.noun
    }
}

/// Words that say which of an item's own values a name means, and not whose.
const OWN_QUALIFIERS: &str = "short unique public external internal primary";
/// The same for a path, a link or a name. Before `id`, these would name another record.
const FORM_QUALIFIERS: &str =
    "self full relative absolute canonical display file storage local html web api url serial work";
/// The parts that another record plays for an item.
const ROLES: &str = "owner author assignee creator reporter sender recipient by parent";

/// The words before the last in a member's name: the `order` of `orderNumber`.
pub fn qualifier(member: Node<'_>) -> &[u8] {
    let key = member.raw_key();
    let last = pieces(key).take(16).last().map_or(0, |last| last.as_ptr().addr() - key.as_ptr().addr());
    key.get(..last).unwrap_or_default()
}

/// What comes before `id` in a name that runs the two together: the `page` of `pageid`.
pub fn id_prefix(member: Node<'_>) -> Option<&[u8]> {
    let prefix = member.raw_key().strip_suffix(b"id")?;
    let is_word = is_listed("pa unpa prepa val inval gr vo b andro hybr ra liqu sol", prefix);
    (!is_word && !prefix.is_empty() && prefix.iter().all(u8::is_ascii_lowercase)).then_some(prefix)
}

/// Whether a member's name says that it is the item's own, in a list of `subject`: `code`, `fullPath`,
/// an order's `orderNumber`, but not its `countryCode`.
pub fn is_own(member: Node, subject: &Name) -> bool {
    let name = Name::of(member);
    let own = |word| {
        Name::new(word).shares_noun(subject)
            || name.ends(OWN | LOCATOR | NAME) && is_listed(OWN_QUALIFIERS, word)
            || name.ends(LOCATOR | NAME) && is_listed(FORM_QUALIFIERS, word)
    };
    name.is(OWN | KEY | HANDLE | LOCATOR) || pieces(qualifier(member)).all(own)
}

/// Whether a member is named for the part that another record plays: `ownerId`, `author`, `created_by`.
/// In a list of authors, `authorId` is not.
pub fn is_role(member: Node, name: &Name, subject: &Name) -> bool {
    let role = |word| is_listed(ROLES, word) && !Name::new(word).shares_noun(subject);
    // `nameWithOwner` is the item's name.
    name.has(PERSON) && pieces(member.raw_key()).take_while(|word| !is_listed("with", word)).any(role)
}

/// Whether a word, in any case, is among some that are asked about too seldom to need a vocabulary.
pub fn is_listed(words: &str, word: &[u8]) -> bool {
    words.as_bytes().split(|byte| *byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether any word of a member's name is among some such words, or is the plural of one.
pub fn says(member: Node, words: &str) -> bool {
    pieces(member.raw_key()).take(16).any(|word| is_listed(words, word) || is_listed(words, singular(word)))
}

/// Whether a word of a value is in one of these vocabularies.
pub fn word_in(word: &[u8], set: Set) -> bool {
    LEXICON.with(|lexicon| lexicon.word(word)) & set != 0
}

/// The first member of an object whose whole name is in one of these vocabularies and whose value
/// is a string or a number.
pub fn scalar_in(object: Node<'_>, set: Set) -> Option<Node<'_>> {
    let scalar = |member: &Node| matches!(member.kind(), Kind::String | Kind::Number);
    let members = object.children().take(if object.kind() == Kind::Object { WIDTH } else { 0 });
    members.filter(scalar).find(|member| Name::of(*member).is(set))
}

thread_local! {
    static LEXICON: Lexicon = Lexicon::new();
}

const REMEMBERED: usize = 1024;
/// Words that any API may use about any list.
const GENERIC: Set = NOISE | ENVELOPE | TOTAL | NOUN | NEXT | PREVIOUS | CARRIER | OWN;

struct Lexicon {
    words: Table,
    recent: Vec<Cell<Name>>,
}

impl Lexicon {
    fn new() -> Self {
        let mut words = Table::default();
        for (bit, vocabulary) in ALL.iter().enumerate() {
            for word in pieces(vocabulary.as_bytes()) {
                *words.entry(spell(0, word)).or_default() |= 1 << bit;
            }
        }
        Self { words, recent: vec![Cell::default(); REMEMBERED] }
    }

    fn exactly(&self, spelling: u64) -> Set {
        self.words.get(&spelling).copied().unwrap_or_default()
    }

    fn word(&self, word: &[u8]) -> Set {
        let one = singular(word);
        self.exactly(spell(0, word)) | if one.len() < word.len() { self.exactly(spell(0, one)) } else { 0 }
    }

    #[inline]
    fn name(&self, name: &[u8]) -> Name {
        let hash = hash(name);
        // A name may lie in either of two slots, so that two which collide do not evict each other.
        let at = hash as usize % REMEMBERED;
        let (Some(first), Some(second)) = (self.recent.get(at), self.recent.get(at ^ 1)) else {
            return Name::default();
        };
        if first.get().hash == hash {
            return first.get();
        }
        if second.get().hash != hash {
            second.set(first.replace(self.read(name, hash)));
            return first.get();
        }
        second.get()
    }

    #[cold]
    fn read(&self, text: &[u8], hash: u64) -> Name {
        let mut name = Name { hash, ..Name::default() };
        let mut spelling = 0;
        for word in pieces(text).take(16) {
            let sets = self.word(word);
            if sets & NOISE == 0 || word.len() == text.len() {
                spelling = spell(spelling, word);
            }
            // `totalViews` counts views, though `view` also names an envelope.
            if sets & GENERIC == 0 || sets & (TALLY | TOTAL) == TALLY {
                let word = singular(word);
                name.stem = spell(0, word.get(..4).unwrap_or(word)) as u32;
                // `company` and `companies` differ only in such an ending.
                let ending = word.iter().rev().take_while(|byte| b"seiySEIY".contains(byte)).count();
                name.noun = spell(0, word.get(..word.len() - ending).unwrap_or(word)) as u16;
            }
            (name.last, name.any, name.words) = (sets, name.any | sets, name.words + 1);
        }
        name.whole = self.exactly(spelling);
        name
    }
}

fn singular(word: &[u8]) -> &[u8] {
    match word {
        [rest @ .., b's' | b'S'] if rest.len() > 1 => rest,
        _ => word,
    }
}

/// Continues the hash of a name with one more word, whatever its case.
fn spell(state: u64, word: &[u8]) -> u64 {
    word.iter().fold(state, |state, byte| mix(state, byte.to_ascii_lowercase().into()))
}
