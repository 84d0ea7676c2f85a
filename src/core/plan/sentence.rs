//! A sentence as words, the way hurried people type them: no apostrophes, `w/o`, `10k`, slips.

use std::ops::Range;

use super::vocabulary::FILLER;
use crate::words::{listed, pieces, split};

/// What parts two thoughts. Punctuation reads as `and`.
pub const BREAKS: &str = "and or but plus nor then";

/// Each method, and a word for what it does.
const METHODS: [(&str, &str); 5] = [
    ("GET", "reads"),
    ("POST", "creating"),
    ("PUT", "updating"),
    ("PATCH", "updating"),
    ("DELETE", "deleting"),
];

#[derive(Clone, Default)]
pub struct Word {
    /// In lower case.
    pub text: String,
    pub stem: String,
    /// Where it is in the sentence.
    pub span: Range<usize>,
    /// Whether it is spent on a state, a flag or a role, and so names no call.
    pub used: bool,
    /// The call that it spells out, such as `POST /api/tickets`, in which case it has no text.
    pub key: Option<String>,
}

impl Word {
    pub fn is(&self, vocabulary: &str) -> bool {
        listed(vocabulary, &self.text)
    }

    /// Whether it may yet name a call.
    pub fn is_open(&self) -> bool {
        !self.used && !self.text.is_empty() && !self.is(FILLER)
    }

    pub fn is_plural(&self) -> bool {
        self.text.len() > 2
            && self.text.ends_with('s')
            && !self.text.ends_with("ss")
            && !self.text.ends_with("us")
    }

    pub fn respell(&mut self, text: &str) {
        (self.text, self.stem) = (text.to_owned(), stem(text));
    }
}

/// Whether there is a word at `place`, and it is in a vocabulary.
pub fn is_at(words: &[Word], place: usize, vocabulary: &str) -> bool {
    words.get(place).is_some_and(|word| word.is(vocabulary))
}

pub fn spend(words: &mut [Word], places: Range<usize>) {
    words.iter_mut().take(places.end).skip(places.start).for_each(|word| word.used = true);
}

pub fn words(sentence: &str) -> Vec<Word> {
    let (mut words, mut word) = (Vec::new(), Word::default());
    let mut marks = sentence.char_indices().chain([(sentence.len(), ' ')]).peekable();
    while let Some((at, mark)) = marks.next() {
        let next = marks.peek().map_or(' ', |(_, next)| *next);
        let in_number = word.text.starts_with(|first: char| first.is_ascii_digit());
        let between_digits = in_number && next.is_ascii_digit();
        if matches!(mark, '\'' | '’' | '`')
            || (mark == ',' && between_digits)
            || (mark == '/' && word.text == "w" && next == 'o')
        {
            continue;
        }
        // Punctuation, symbols and emoji are told from letters by their blocks, with no tables.
        let is_letter =
            mark.is_ascii_alphabetic() || matches!(mark, '\u{c0}'..'\u{2000}' | '\u{3040}'..'\u{fe00}');
        let is_digit = mark.is_ascii_digit() || (mark == '.' && between_digits);
        if !word.text.is_empty() && !(if in_number { is_digit } else { is_letter }) {
            // `labResult` is two words; so are `10k` and `x300`.
            let Word { text, span, .. } = std::mem::take(&mut word);
            let whole = in_number.then_some(text.as_bytes());
            for piece in whole.into_iter().chain(pieces(text.as_bytes()).filter(|_| !in_number)) {
                push(&mut words, &String::from_utf8_lossy(piece), span.start..at);
            }
        }
        if is_letter || is_digit {
            word.span.start = if word.text.is_empty() { at } else { word.span.start };
            word.text.push(mark);
        } else if matches!(mark, ',' | ';' | '&' | '\n')
            || (matches!(mark, '.' | '+') && !in_number && next == ' ')
        {
            push(&mut words, "and", at..at + 1);
        }
    }
    words
}

/// The words, with one for each call that the sentence spells out.
pub fn words_and_keys(sentence: &str) -> Vec<Word> {
    let mut words = words(sentence);
    let (mut start, mut method) = (0, None);
    for chunk in sentence.split(' ') {
        let text = chunk.trim_end_matches([',', ';', '.', ':', '!', '?']);
        let end = start + text.len();
        let is_address = text.len() > 1 && ["/", "http://", "https://"].iter().any(|to| text.starts_with(to));
        if is_address || ["trpc:", "graphql:", "jsonrpc:"].iter().any(|codec| text.starts_with(codec)) {
            let span = method.filter(|_| is_address).unwrap_or(start)..end;
            words.retain(|word| !span.contains(&word.span.start));
            let key = sentence.get(span.clone()).map(str::to_owned);
            let place = words.partition_point(|word| word.span.start < span.start);
            words.insert(place, Word { key, span, ..Word::default() });
        } else if let Some((_, verb)) = METHODS.iter().find(|(name, _)| *name == text.trim_end_matches('s')) {
            // In capitals, POST is not a blog's.
            words.iter_mut().filter(|word| word.span.start == start).for_each(|word| word.respell(verb));
        }
        let name = text.trim_start_matches("rest:");
        method = METHODS.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)).then_some(start);
        start += chunk.len() + 1;
    }
    words
}

fn push(words: &mut Vec<Word>, text: &str, span: Range<usize>) {
    let mut word = Word { span, ..Word::default() };
    word.respell(match text.to_ascii_lowercase().as_str() {
        "w" => "with",
        "wo" => "without",
        text => text,
    });
    words.push(word);
}

/// One spelling for `copy`, `copies` and `copying`. Doubled letters are folded, which also mends
/// `eror` and `slooow`.
pub fn stem(word: &str) -> String {
    let mut stem = word;
    for ending in ["s", "ing", "ed", "e", "y", "i"] {
        let is_plural = ending != "s" || !(stem.ends_with("ss") || stem.ends_with("us"));
        // `ring`, `feed` and `note` keep theirs.
        let shortest = if ending.len() == 1 && ending != "s" { 4 } else { 3 };
        stem = stem.strip_suffix(ending).filter(|rest| is_plural && rest.len() >= shortest).unwrap_or(stem);
    }
    // `save` and `saving` both end as `sav`; `note` must not become `not`.
    if let Some(rest) = stem.strip_suffix('e').filter(|rest| rest.len() == 3 && *rest != "not") {
        stem = rest;
    }
    let mut folded = String::new();
    for mark in stem.chars() {
        if !folded.ends_with(mark) || !mark.is_ascii_alphabetic() || word == "off" {
            folded.push(mark);
        }
    }
    folded
}

/// The stems of a name or a text.
pub fn stems(text: &str) -> Vec<String> {
    split(text).iter().map(|word| stem(word)).collect()
}

/// Whether `typed` is `meant` with two letters swapped, or in a longer word one dropped or added.
/// A changed letter is not forgiven, since that too often makes another word.
pub fn is_slip(typed: &str, meant: &str) -> bool {
    let same = typed.bytes().zip(meant.bytes()).take_while(|(a, b)| a == b).count();
    let rest = |word: &'_ str| word.bytes().skip(same).collect::<Vec<_>>();
    if same == 0 || typed.len() < 4 || typed.len().abs_diff(meant.len()) > 1 {
        return false;
    }
    match (rest(typed).as_slice(), rest(meant).as_slice()) {
        ([a, b, typed @ ..], [c, d, meant @ ..]) if a == d && b == c && typed == meant => true,
        (shorter, [_, longer @ ..]) | ([_, longer @ ..], shorter) if shorter == longer => meant.len() > 5,
        _ => false,
    }
}
