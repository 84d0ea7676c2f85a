//! The states that the words of one thought speak for, and the numbers that go with them.

use super::calls::Page;
use super::phrases::PHRASES;
use super::sentence::{Word, is_at, is_slip, spend, stem};
use super::vocabulary::*;
use super::{PlannedCall, Weights, numbers, writes};
use crate::recipe::State;

/// What a cue weighs when it is also the name of one of the page's calls, such as `errors`.
const A_NAME_TOO: f64 = 2.0;

/// How long `slow` waits.
const SLOW_MS: u32 = 3000;

/// What a thought says of its calls.
#[derive(Clone, Copy, PartialEq)]
pub enum Mood {
    Mocked,
    /// "Tickets don't fail."
    Denied,
    /// "Tickets load fine."
    Working,
}

#[derive(Clone, Default)]
pub struct Cues {
    pub weights: Weights,
    /// The count, delay, status, page, skip and times.
    pub numbers: PlannedCall,
    /// Whether it has two pages or two counts, or another number that a recipe cannot hold.
    is_torn: bool,
}

impl Cues {
    pub fn add(&mut self, state: State, weight: f64) {
        if let Some(held) = self.weights.get_mut(state as usize).filter(|held| **held < weight) {
            *held = weight;
        }
    }

    /// Adds those of a later thought.
    pub fn join(&mut self, later: Self) {
        State::ALL.into_iter().zip(later.weights).for_each(|(state, weight)| self.add(state, weight));
        let (own, more) = (&mut self.numbers, later.numbers);
        let differ =
            |own: Option<u32>, more| own.zip(more).is_some_and(|(own, more): (u32, u32)| own != more);
        self.is_torn |= later.is_torn || differ(own.page, more.page) || differ(own.count, more.count);
        (own.count, own.exact) =
            if own.count.is_some() { (own.count, own.exact) } else { (more.count, more.exact) };
        (own.delay_ms, own.status) = (own.delay_ms.or(more.delay_ms), own.status.or(more.status));
        (own.skip, own.times, own.page) =
            (own.skip.or(more.skip), own.times.or(more.times), own.page.or(more.page));
    }

    /// In "slow, and then it fails" the slowness is the failure's delay.
    pub fn fold_delay(&mut self) {
        let is_plain = |state: State| self.weights.get(state as usize).is_some_and(|weight| *weight >= PLAIN);
        if is_plain(State::Slow) && (is_plain(State::Error) || is_plain(State::Empty)) {
            self.numbers.delay_ms.get_or_insert(SLOW_MS);
            self.weights.get_mut(State::Slow as usize).into_iter().for_each(|weight| *weight = 0.0);
        }
    }

    /// Whether its numbers ask for more than one entry can say, as "3 tickets fail" and "pages 2 and 3" do.
    pub fn says_too_much(&self) -> bool {
        self.is_torn || (self.numbers.count.is_some() && self.strongest() != Some(State::Many))
    }

    /// Whether all its cues have other uses, as "no" and "more" have.
    pub fn is_weak(&self) -> bool {
        self.weights.iter().all(|weight| *weight <= WEAK)
    }

    pub fn strongest(&self) -> Option<State> {
        let (place, weight) = super::answer::likeliest(&self.weights);
        State::ALL.get(place).copied().filter(|_| weight > 0.0)
    }

    /// Reads a thought, and spends the words that name a state.
    pub fn read(&mut self, said: &mut [Word], page: &Page, has_role: bool) -> Mood {
        // Where the last word stands that would deny a cue after it.
        let mut denial = None;
        let mut clearing = 0..0;
        let mut at = 0;
        while let Some(word) = said.get(at) {
            let (denies, is_used) = (word.is(DENIALS) || word.is(DENIALS_OF_NEXT), word.used);
            let mut numbers = self.numbers.clone();
            let number = numbers::read(&mut numbers, said, at, page);
            let phrase = phrase(said, at, page).filter(|_| !is_used && !describes_records(said, at, page));
            // "Too many requests" and "one of each" are longer than their numbers.
            let found = [phrase, number].into_iter().flatten().max_by_key(|(.., length)| *length);
            if number.is_some() && found == number {
                self.numbers = numbers;
                // "Every second time".
                self.is_torn |= is_at(said, at.wrapping_sub(1), "every each");
            }
            let found = found.or_else(|| lack(said, at, page));
            let fails = matches!(phrase, Some((Some(State::Error | State::Slow), ..)));
            let is_denied = denial.is_some_and(|from| {
                from + 1 == at
                    || is_at(said, from, DENIALS)
                    || (fails && is_at(said, from, "no none nothing"))
            });
            denial = Some(at)
                .filter(|_| denies && !is_used && found.is_none_or(|(.., length)| length == 1))
                .or(denial);
            let Some((mut state, mut weight, mut length)) = found else {
                at += 1;
                continue;
            };
            let is_name =
                phrase.is_some() && length == 1 && said.get(at).is_some_and(|word| page.has_subject(word));
            if is_denied && !is_name && !denies && phrase.is_some_and(|(state, ..)| state.is_some()) {
                return Mood::Denied;
            }
            if has_role && is_at(said, at, UNABLE) {
                state = Some(State::Forbidden);
            }
            if is_name {
                (weight, length) = (A_NAME_TOO, 0);
            }
            let last = said.get((at + length).saturating_sub(1));
            match state {
                // "Huge balance" still names the call that has one.
                Some(State::Long | State::Mixed)
                    if length > 1 && last.is_some_and(|word| page.has_field(word)) =>
                {
                    length -= 1
                }
                // A big team has many members, and big messages are long.
                Some(State::Many)
                    if length == 1
                        && is_at(said, at, "big large")
                        && said.get(at + 1).is_some_and(Word::is_plural) =>
                {
                    state = Some(State::Long)
                }
                // "A long list" is torn.
                Some(State::Many) if is_at(said, at, "long") => self.add(State::Long, weight - 1.0),
                Some(State::Empty | State::One | State::Many) => spend_owner(said, at, at + length),
                Some(State::Slow) => {
                    let verb = said.iter_mut().take(at).rfind(|word| !word.is(ARTICLES));
                    verb.into_iter().for_each(|verb| verb.used |= verb.is(BEFORE_DELAY));
                }
                _ => {}
            }
            if state == Some(State::Empty) && phrase.is_some() && weight == WEAK {
                clearing = at..at + length;
            }
            state.into_iter().for_each(|state| self.add(state, weight));
            spend(said, at..at + length);
            at += length.max(1);
        }
        // In "delete all fails", to delete all is the write.
        if self.strongest().is_some_and(|state| state.body().is_none()) {
            said.get_mut(clearing).into_iter().flatten().for_each(|word| word.used = false);
        }
        // "Only 3 tickets" and "lots, like 200" are a number of them.
        if let Some(one) = self.weights.get_mut(State::One as usize).filter(|_| self.numbers.count.is_some())
        {
            *one = 0.0;
        }
        let says_working = said.iter().any(|word| word.is(WORKING));
        match self.strongest() {
            // "It doesn't save."
            None if denial.is_some() && writes::is_meant(said, page) => self.add(State::Error, PLAIN),
            // "Stats fail, but not tickets."
            None if denial.is_some_and(|at| is_at(said, at, DENIALS)) && !says_working => {
                return Mood::Denied;
            }
            None if says_working => {
                said.iter_mut().for_each(|word| word.used |= word.is(WORKING));
                return Mood::Working;
            }
            _ => {}
        }
        Mood::Mocked
    }
}

/// Whether a sentence is a remark on design or on a record, in which "error" or "offline" asks for no state.
pub fn is_remark(said: &[Word], page: &Page) -> bool {
    let is_cue = |at| {
        phrase(said, at, page).is_some_and(|(state, ..)| state.is_some_and(|state| state != State::Slow))
    };
    // "Remove the spinner", "add an empty state".
    let is_order =
        is_at(said, 0, ORDERS) && is_at(said, 1, ARTICLES) && (is_cue(2) || is_cue(3) && said.len() > 4);
    // "The device is offline" and "the job failed" give a record's status, and no state sets one.
    let is_status = |at| {
        let status = (at + 1..).find(|next| !is_at(said, *next, "that is are was has")).unwrap_or(at);
        STATUSES_OF.iter().any(|(nouns, statuses)| is_at(said, at, nouns) && is_at(said, status, statuses))
            && said.get(at).is_some_and(|noun| page.has_subject(noun))
    };
    let is_question = is_at(said, 0, "whats") || (is_at(said, 0, "what") && is_at(said, 1, "is"));
    is_order
        || is_question
        || (0..said.len()).any(is_status)
        || said.iter().any(|word| !word.used && word.is(STYLE) && !page.has_subject(word))
}

/// "Failed jobs" are jobs with a status, and no state sets one.
fn describes_records(said: &[Word], at: usize, page: &Page) -> bool {
    // "A deleted ticket" is one that is not found.
    let fits_one = is_at(said, at, "deleted invalid duplicate failing");
    is_at(said, at, STATUS_WORDS)
        && said.get(at + 1).is_some_and(|next| page.has_subject(next) && (next.is_plural() || !fits_one))
}

/// "A course with no lessons" is not about the course, though "a list with no items" is about the list.
fn spend_owner(said: &mut [Word], cue: usize, after: usize) {
    let has = said.iter().take(cue).rposition(|word| word.is(HAS));
    let is_counted =
        said.iter().skip(after).any(|word| word.is_open() && !word.is(THINGS) && !word.is(PARTS));
    if let Some(has) = has.or(Some(cue).filter(|cue| is_at(said, *cue, "without"))).filter(|_| is_counted) {
        spend(said, 0..has);
    }
}

/// A state, or none for words to pass over; its weight; and how many words say it.
pub type Found = Option<(Option<State>, f64, usize)>;

/// The longest phrase that starts at a word.
fn phrase(said: &[Word], at: usize, page: &Page) -> Found {
    let rest = said.get(at..)?;
    let mut best: Found = None;
    for (state, weight, phrases) in PHRASES {
        for length in phrases.split(',').filter_map(|phrase| spoken(rest, phrase)) {
            // "No errors" names no state, except on a page that lists errors.
            let is_void = state.is_none() && rest.iter().take(length).any(|word| page.has_subject(word));
            if !is_void && best.is_none_or(|(_, _, longest)| length > longest) {
                best = Some((state, weight, length));
            }
        }
    }
    best
}

/// How many words a phrase takes from the start of `said`, if it is there.
fn spoken(said: &[Word], phrase: &str) -> Option<usize> {
    let mut length = 0;
    for slot in phrase.split(' ') {
        let fits = |word: &Word| {
            let is = |choice: &str| {
                choice.strip_suffix('*').map_or(word.text == choice, |start| word.text.starts_with(start))
            };
            slot.trim_start_matches('?').split('|').any(is)
        };
        if said.get(length).is_some_and(|word| !word.used && fits(word)) {
            length += 1;
        } else if !slot.starts_with('?') {
            return None;
        }
    }
    Some(length)
}

/// "No" before a field that a record may lack is `sparse`, and before anything else `empty`.
fn lack(said: &[Word], at: usize, page: &Page) -> Found {
    let word = said.get(at).filter(|word| !word.used && word.is(LACKS))?;
    let is_mild = word.is("without missing lacking lacks");
    let mut lacked = said.iter().skip(at + 1).filter(|word| !word.is(FILLER)).take(2);
    let has_owner = said.iter().take(at).any(|word| !word.used && page.has_subject(word));
    let is_field = |word: &Word| {
        // Alone, "no customers" asks for a list of them, even where each order has a customer.
        word.is(FIELDS) || (page.has_field(word) && !word.is(THINGS) && (has_owner || !word.is_plural()))
    };
    let is_list = |word: &Word| page.has_subject(word) || (page.has_list(word) && !word.is(FIELDS));
    let state = match (lacked.next(), lacked.next()) {
        // "No product images" lacks the images.
        (Some(first), Some(second))
            if page.has_subject(first) && second.is(FIELDS) && !page.has_subject(second) =>
        {
            State::Sparse
        }
        (Some(first), second) if [Some(first), second].into_iter().flatten().any(is_list) => State::Empty,
        (first, second) if [first, second].into_iter().flatten().any(is_field) => State::Sparse,
        (Some(first), _) if has_owner && !first.is(THINGS) && (is_mild || !first.is_plural()) => {
            State::Sparse
        }
        (None, _) if is_mild && has_owner => State::NotFound,
        _ => State::Empty,
    };
    Some((Some(state), WEAK, 1))
}

/// Respells a word that is a slip for a state's name, unless the page has it.
pub fn mend(word: &mut Word, page: &Page) {
    let meant = MENDED.split(' ').find(|meant| {
        is_slip(&word.text, meant)
            || (word.stem == stem(meant) && word.text.bytes().last() == meant.bytes().last())
    });
    if let Some(meant) = meant.filter(|_| !page.has_subject(word) && !page.has_field(word)) {
        word.respell(meant);
    }
}
