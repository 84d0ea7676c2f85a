//! The states that the words of one thought speak for, and the numbers that go with them.

use super::calls::Page;
use super::sentence::{Word, is_at, is_slip, spend, stem};
use super::vocabulary::*;
use super::{PlannedCall, Weights};
use crate::recipe::State;
use crate::words::number;

/// What a cue weighs when it is also the name of one of the page's calls, such as `errors`.
const A_NAME_TOO: f64 = 2.0;

#[derive(Clone, Default)]
pub struct Cues {
    pub weights: Weights,
    /// The count, delay, status, skip and times.
    pub numbers: PlannedCall,
}

impl Cues {
    pub fn add(&mut self, state: State, weight: f64) {
        if let Some(held) = self.weights.get_mut(state as usize).filter(|held| **held < weight) {
            *held = weight;
        }
    }

    pub fn strongest(&self) -> Option<State> {
        let (place, weight) = super::answer::likeliest(&self.weights);
        State::ALL.get(place).copied().filter(|_| weight > 0.0)
    }

    /// Reads a thought, and spends the words that name a state.
    pub fn read(&mut self, said: &mut [Word], page: &Page, has_role: bool) {
        // "No border on the header" is about looks.
        let is_about_looks = said.iter().any(|word| word.is(LOOKS) && !page.has_subject(word));
        let mut at = 0;
        while let Some(word) = said.get(at) {
            let found = if word.used { None } else { phrase(said, at, page) };
            let found = found.or_else(|| self.numeral(said, at, page)).or_else(|| lack(said, at, page));
            let Some((mut state, mut weight, mut length)) = found else {
                at += 1;
                continue;
            };
            if has_role && is_at(said, at, UNABLE) {
                state = Some(State::Forbidden);
            }
            if length == 1 && said.get(at).is_some_and(|word| page.has_subject(word)) {
                (weight, length) = (A_NAME_TOO, 0);
            }
            let last = said.get((at + length).saturating_sub(1));
            match state {
                // "Huge balance" still names the call that has one.
                Some(State::Long) if length > 1 && last.is_some_and(|word| page.has_field(word)) => {
                    length -= 1
                }
                // "A long list" is torn.
                Some(State::Many) if is_at(said, at, "long") => self.add(State::Long, weight - 1.0),
                Some(State::Slow) => {
                    let verb = said.iter_mut().take(at).rfind(|word| !word.is(ARTICLES));
                    verb.into_iter().for_each(|verb| verb.used |= verb.is(BEFORE_DELAY));
                }
                _ => {}
            }
            if let Some(state) = state.filter(|_| !is_about_looks || weight > WEAK) {
                self.add(state, weight);
            }
            spend(said, at..at + length);
            at += length.max(1);
        }
    }

    /// A number is a delay, a status, a count or none of them, by the words around it.
    fn numeral(&mut self, said: &[Word], at: usize, page: &Page) -> Found {
        let word = said.get(at).filter(|word| !word.used)?;
        if let Some(place) = ["once", "twice"].iter().position(|times| *times == word.text) {
            self.numbers.times = (!is_at(said, at.wrapping_sub(1), "at")).then_some(place as u32 + 1);
            return Some((None, 0.0, 1));
        }
        let (whole, fraction) = word.text.split_once('.').unwrap_or((&word.text, ""));
        let place = |names: &str| names.split(' ').position(|name| name == whole).map(|place| place as u64);
        let is_scaled = SCALES.iter().any(|(names, _)| is_at(said, at + 1, names));
        let spelled = place(NUMBERS).or(place(TENS).map(|tens| tens * 10 + 20));
        let spelled = spelled.or((is_scaled && whole == "a").then_some(1));
        let thousandths =
            fraction.bytes().zip([100, 10, 1]).map(|(digit, worth)| u64::from(digit & 15) * worth);
        let thousandths =
            spelled.or(number(whole.as_bytes()))?.min(1 << 20) * 1000 + thousandths.sum::<u64>();
        let worth = |units: &[(&str, u64)]| {
            units.iter().find(|(names, _)| is_at(said, at + 1, names)).map(|unit| unit.1)
        };
        let times = |worth: u64| (thousandths * worth / 1000).min(1 << 30) as u32;
        let next = said.get(at + 1);
        let names_things = next.is_some_and(|next| page.has_subject(next) || next.is(THINGS));
        let is_round = word.is("400 500") && (names_things || is_at(said, at + 1, "of k"));
        if word.is(STATUSES) && !is_round {
            let status = times(1);
            let state = State::ALL.into_iter().find(|state| state.status() == Some(status as u16));
            self.numbers.status = state.is_none().then_some(status);
            return Some((state.or(Some(State::Error)), if status == 500 { PLAIN } else { SURE }, 1));
        }
        if let Some(worth) = worth(&DURATIONS) {
            self.numbers.delay_ms = Some(times(worth));
            return Some((Some(State::Slow), WEAK + 1.0, 2));
        }
        if is_at(said, at.wrapping_sub(1), "page") {
            self.numbers.skip = times(1).checked_sub(1);
        }
        if is_at(said, at + 1, "time times") {
            self.numbers.times = Some(times(1));
            return Some((None, 0.0, 2));
        }
        if is_at(said, at.wrapping_sub(1), "page step day v version tab")
            || (is_at(said, at + 1, MEASURES) && !names_things)
        {
            return Some((None, 0.0, 1));
        }
        let scale = worth(&SCALES);
        let count = times(scale.unwrap_or(1));
        self.numbers.count = (count > 1).then_some(count);
        let state = [State::Empty, State::One].get(count as usize).copied().unwrap_or(State::Many);
        Some((Some(state), if names_things { WEAK + 1.0 } else { WEAK }, 1 + usize::from(scale.is_some())))
    }
}

/// A state, or none for words to pass over; its weight; and how many words say it.
type Found = Option<(Option<State>, f64, usize)>;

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
fn lack(said: &mut [Word], at: usize, page: &Page) -> Found {
    let word = said.get(at).filter(|word| !word.used && word.is(LACKS))?;
    let is_mild = word.is("without missing lacking lacks");
    let mut lacked = said.iter().skip(at + 1).filter(|word| !word.is(FILLER)).take(2);
    let has_owner = said.iter().take(at).any(|word| !word.used && page.has_subject(word));
    let is_field = |word: &Word| {
        // Alone, "no students" is about the list whose items have a student.
        word.is(FIELDS)
            || (page.has_field(word) && !word.is(THINGS) && (has_owner || !word.text.ends_with('s')))
    };
    let state = match (lacked.next(), lacked.next()) {
        // "No product images" lacks the images.
        (Some(first), Some(second))
            if page.has_subject(first) && second.is(FIELDS) && !page.has_subject(second) =>
        {
            State::Sparse
        }
        (Some(first), second)
            if page.has_subject(first) || second.is_some_and(|word| page.has_subject(word)) =>
        {
            // "A course with no lessons" is not about the course.
            if is_mild || is_at(said, at.wrapping_sub(1), "with has have got") {
                spend(said, 0..at);
            }
            State::Empty
        }
        (first, second) if [first, second].into_iter().flatten().any(is_field) => State::Sparse,
        (first, _) if is_mild && has_owner && first.is_some_and(|word| !word.is(THINGS)) => State::Sparse,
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
