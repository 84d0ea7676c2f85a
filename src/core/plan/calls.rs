//! Which calls some words name. A read is named by its nouns, and a write only by its verb.

use super::Call;
use super::sentence::{Word, is_slip, stem};
use super::vocabulary::*;
use crate::recipe::{State, key};
use crate::words::{listed, split};

/// What a word is worth where it stands in a call: last in its key, ...
const HEAD: u32 = 12;
/// ... as the name of a list or a type at the top of its answer, ...
const LIST: u32 = 8;
/// ... earlier in its path, ...
const PATH: u32 = 5;
/// ... or as a field.
const FIELD: u32 = 4;
/// From this score on, a call was named and not merely hinted at.
pub const NAMED: u32 = 7;

/// The calls of a page, as words.
pub struct Page(pub Vec<Named>);

pub struct Named {
    pub write: bool,
    /// Whether it is about one record, as `/orders/:id` is.
    record: bool,
    /// Each word, its stem and its worth.
    pub names: Vec<(String, String, u32)>,
    /// The stem of what a write does.
    verb: String,
}

/// Whether a call is a write, where its summary does not say.
pub fn looks_like_a_write(key: &str) -> bool {
    let last = split(key::label(key).rsplit(['/', '.']).next().unwrap_or_default());
    match key::rest(key) {
        Some((method, _)) => !listed("GET HEAD OPTIONS", method),
        None => last.first().is_some_and(|first| {
            family(&VERBS, &stem(first)).is_some()
                && stem(first).len() + 1 >= first.len()
                && !first.ends_with('s')
        }),
    }
}

/// Which of some families of words a stem is in.
fn family(families: &[&str], of: &str) -> Option<usize> {
    let has = |word: &str| word.as_bytes().first() == of.as_bytes().first() && stem(word) == of;
    families.iter().position(|family| family.split(' ').any(has))
}

impl Named {
    fn new(call: &Call) -> Self {
        let says = |kind| call.summary.split(' ').any(|word| listed(kind, word));
        let write = says("mutation mutation: (mutation)")
            || (looks_like_a_write(&call.key) && !call.summary.starts_with("query"));
        let (method, name) = key::rest(&call.key).unwrap_or(("", key::label(&call.key)));
        let parts: Vec<_> = name.split(['/', '.']).filter(|part| !part.starts_with(':')).map(split).collect();
        let last = parts.last().cloned().unwrap_or_default();
        let record = name.ends_with(":id")
            || last.iter().any(|word| listed("id detail details", word) || listed(SELF, word));
        let verb = match method {
            _ if !write => "",
            "" => last.first().map_or("", String::as_str),
            // In `/orders/:id/refund` the last word is the verb.
            _ if !record
                && parts.len() > 2
                && last.last().is_some_and(|word| !word.ends_with('s'))
                && method != "DELETE" =>
            {
                last.first().map_or("", String::as_str)
            }
            "POST" => "create",
            "DELETE" => "delete",
            _ => "update",
        };
        let mut named = Self { write, record, names: Vec::new(), verb: stem(verb) };
        let mut worth = HEAD;
        for part in parts.iter().rev() {
            let before = named.names.len();
            part.iter().filter(|word| *word != verb).for_each(|word| named.add(word, worth));
            if named.names.len() > before && !write {
                // A router's name says more of its procedure than a folder does of a path.
                worth = if method.is_empty() { LIST } else { PATH };
            }
        }
        if !write && last.iter().any(|word| listed(SELF, word)) {
            named.add("user", HEAD);
        }
        let mut depth = 0;
        for piece in call.summary.split_inclusive(['[', '{', ']', '}', ',', ':']) {
            let opens = piece.ends_with(['[', '{']);
            let is_top = depth < 2 && piece.ends_with(['[', ':']);
            split(piece).iter().for_each(|word| named.add(word, if is_top { LIST } else { FIELD }));
            depth += i32::from(opens) - i32::from(piece.ends_with([']', '}']));
        }
        named
    }

    fn add(&mut self, word: &str, worth: u32) {
        // Every answer has `data` or `items`, but `/items` is a name.
        if !listed(PLUMBING, word) && !listed(FILLER, word) && (worth == HEAD || !listed(THINGS, word)) {
            self.names.push((word.to_owned(), stem(word), worth));
        }
    }

    /// What a word says for this call. One that is near a name says a little less than the name.
    fn worth(&self, word: &Word) -> u32 {
        let kin = family(&KIN, &word.stem).and_then(|at| KIN.get(at..=at));
        let worth = |(_, name, worth): &(String, String, u32)| {
            let is_near = || is_slip(&word.stem, name) || is_short_for(&word.stem, name);
            match *worth {
                worth if *name == word.stem => worth,
                worth if worth >= LIST && is_near() => worth - 2,
                worth if kin.is_some_and(|kin| family(kin, name).is_some()) => worth * 2 / 3,
                _ => 0,
            }
        };
        if word.is(FILLER) || word.is(LOOKS) && !self.names.iter().any(|name| name.1 == word.stem) {
            return 0;
        }
        self.names.iter().map(worth).max().unwrap_or_default()
    }

    /// The worth of all the words. In "product reviews" the later noun is the thing.
    fn nouns(&self, said: &[&Word]) -> u32 {
        let mut before = 0;
        let worth = |word: &&Word| {
            let worth = self.worth(word);
            let follows = std::mem::replace(&mut before, word.span.end) + 1 == word.span.start;
            worth + u32::from(worth >= LIST && follows)
        };
        said.iter().map(worth).sum()
    }
}

/// `notif` for `notification`, `msg` for `message`.
fn is_short_for(short: &str, name: &str) -> bool {
    let mut letters = name.bytes();
    let is_clipped = !short.bytes().skip(1).any(|letter| b"aeiouy".contains(&letter))
        && short.as_bytes().first() == name.as_bytes().first()
        && short.bytes().all(|letter| letters.any(|other| other == letter));
    short.len() >= 3 && (is_clipped || name.starts_with(short))
}

impl Page {
    pub fn new(calls: &[Call]) -> Self {
        Self(calls.iter().map(Named::new).collect())
    }

    fn best(&self, word: &Word) -> u32 {
        self.0.iter().filter(|call| !call.write).map(|call| call.worth(word)).max().unwrap_or_default()
    }

    /// Whether a word names one of the reads.
    pub fn has_subject(&self, word: &Word) -> bool {
        self.best(word) >= LIST
    }

    pub fn has_field(&self, word: &Word) -> bool {
        self.best(word) > 0
    }

    /// A score per call, of which only the best are above 0; and whether a verb was named.
    pub fn pick(&self, said: &[Word], state: State) -> (Vec<u32>, bool) {
        let says_list = said.iter().any(|word| word.is("list table"));
        let said: Vec<_> = said.iter().filter(|word| !word.used && !word.is(FILLER)).collect();
        // Only a call that fails or waits can be a write: "no updates" is about a list.
        let may_write = state.body().is_none();
        let is_verb = |word: &&&Word| {
            let is_thing = self.has_subject(word) && !word.text.ends_with("ing");
            may_write && !is_thing && !word.text.ends_with("ed") && !word.is(THINGS)
        };
        let verbs: Vec<_> = said.iter().filter(is_verb).copied().collect();
        let has_noun = said.iter().any(|word| self.has_subject(word) && !word.text.ends_with("ing"));
        let of_write = |call: &Named| {
            let nouns = call.nouns(&said);
            let verb = verbs.iter().map(|word| does(call, word)).max().unwrap_or_default();
            // What is invalid was submitted.
            let verb = if state == State::Invalid && call.verb != "delet" { verb.max(1) } else { verb };
            // "Deleting a customer" is not the write that deletes orders.
            let is_about_another =
                has_noun && nouns == 0 && (verb < OWN_VERB || family(&VERBS, &call.verb).is_some());
            if !call.write || verb == 0 || is_about_another { 0 } else { verb + nouns }
        };
        let mut scores: Vec<_> = self.0.iter().map(of_write).collect();
        let has_verb = scores.iter().any(|score| *score > 0) || verbs.iter().any(|word| word.is(WRITING));
        if !has_verb {
            let wants_list = matches!(state, State::Empty | State::One | State::Many | State::Mixed)
                || said.iter().any(|word| word.text.ends_with('s') && self.has_subject(word));
            let (wants_list, wants_record) = (wants_list || says_list, state.body().is_none());
            let is_wanted =
                |call: &Named| if wants_list { !call.record } else { call.record && wants_record };
            let of_read = |call: &Named| match call.nouns(&said) {
                score if call.write || score == 0 => 0,
                score => score + u32::from(score >= LIST && is_wanted(call)),
            };
            scores = self.0.iter().map(of_read).collect();
        }
        let best = scores.iter().max().copied().unwrap_or_default();
        scores.iter_mut().filter(|score| **score < best).for_each(|score| *score = 0);
        (scores, has_verb)
    }
}

const OWN_VERB: u32 = 14;

/// How well a word says what a write does.
fn does(call: &Named, word: &Word) -> u32 {
    let (own, said) = (family(&VERBS, &call.verb), family(&VERBS, &word.stem));
    if word.stem == call.verb
        || is_slip(&word.stem, &call.verb)
        || (word.stem.strip_prefix(&call.verb).is_some_and(|ending| listed(OF_AN_ACT, ending)))
    {
        OWN_VERB
    } else if said.is_some() && said == own {
        OWN_VERB - 2
    } else if own == Some(0) && call.worth(word) >= LIST {
        // To create a transfer is to transfer.
        OWN_VERB - 4
    } else if word.is(ANY_WRITE) || (word.is(SUBMITS) && own != Some(1)) {
        NAMED
    } else {
        0
    }
}
