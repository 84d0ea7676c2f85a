//! A number is a count, a delay, a status, a page or how often, by the words around it.

use super::PlannedCall;
use super::calls::Page;
use super::cues::Found;
use super::sentence::{Word, is_at};
use super::vocabulary::*;
use crate::recipe::State;
use crate::words::number;

/// Reads the number at a word into `numbers`.
pub fn read(numbers: &mut PlannedCall, said: &[Word], at: usize, page: &Page) -> Found {
    let word = said.get(at).filter(|word| !word.used)?;
    if let Some(times) = place_in("once twice thrice", &word.text) {
        if !is_at(said, at.wrapping_sub(1), "at") {
            numbers.times = Some(times as u32 + 1);
        }
        return Some((None, 0.0, 1));
    }
    if word.text == "initially" || (word.text == "single" && is_at(said, at + 1, TRIES)) {
        numbers.times = Some(1);
        return Some((None, 0.0, 1 + usize::from(word.text == "single")));
    }
    ordinal(numbers, said, at).or_else(|| cardinal(numbers, said, at, page))
}

fn place_in(names: &str, word: &str) -> Option<u64> {
    names.split(' ').position(|name| name == word).map(|place| place as u64)
}

/// The number at a word, in thousandths, and how many words spell it.
fn amount(said: &[Word], at: usize) -> Option<(u64, usize)> {
    let text = &said.get(at)?.text;
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if let Some(tens) = place_in(TENS, whole) {
        let units =
            said.get(at + 1).and_then(|next| place_in(NUMBERS, &next.text)).filter(|units| *units < 10);
        return Some(((tens * 10 + 20 + units.unwrap_or(0)) * 1000, 1 + usize::from(units.is_some())));
    }
    let has_unit = SCALES.iter().chain(&DURATIONS).any(|(names, _)| is_at(said, at + 1, names));
    let vague = VAGUE.iter().find(|(names, _)| is_at(said, at, names)).map(|(_, worth)| *worth);
    let is_one = (whole == "a" && has_unit && !is_at(said, at + 2, TRIES)) || whole == "dozen";
    let spelled = place_in(NUMBERS, whole).or(vague).or(is_one.then_some(1)).or(number(whole.as_bytes()))?;
    let parts = fraction.bytes().zip([100, 10, 1]).map(|(digit, worth)| u64::from(digit & 15) * worth);
    Some((spelled.min(1 << 20) * 1000 + parts.sum::<u64>(), 1))
}

/// "The second page", "the 3rd try", "the first two times", "load more".
fn ordinal(numbers: &mut PlannedCall, said: &[Word], at: usize) -> Found {
    let text = &said.get(at)?.text;
    let (nth, length) = match place_in(ORDINALS, text) {
        Some(place) => (place as u32 + 1, 1),
        None if text == "next" && is_at(said, at + 1, "page") => (2, 1),
        None if is_at(said, at, "load loading show") && is_at(said, at + 1, "more") => {
            numbers.page = Some(2);
            return Some((None, 0.0, 2));
        }
        None if is_at(said, at, "paging pagination next") && (1..3).any(|on| is_at(said, at + on, FAILS)) => {
            numbers.page = Some(2);
            return Some((None, 0.0, 1));
        }
        None if is_at(said, at + 1, "st nd rd th") => (text.parse().ok().filter(|nth| *nth > 0)?, 2),
        None => return None,
    };
    let next = at + length;
    let several = amount(said, next).filter(|(_, words)| nth == 1 && is_at(said, next + words, TRIES));
    if is_at(said, next, "page") && !is_at(said, next + 1, "load visit") {
        numbers.page = Some(nth);
    } else if let Some((times, words)) = several {
        numbers.times = Some((times / 1000) as u32);
        return Some((None, 0.0, length + words + 1));
    } else if is_at(said, next, TRIES) && !is_at(said, next + 1, NEWCOMERS) {
        (numbers.skip, numbers.times) = (Some(nth - 1), Some(1));
        if is_at(said, at.wrapping_sub(1), "after") || is_at(said, at.wrapping_sub(2), "after") {
            (numbers.skip, numbers.times) = (Some(nth), None);
        }
    } else if is_at(said, next, ANY_WRITE) || is_at(said, next + 1, "request call fetch") {
        (numbers.skip, numbers.times) = (Some(nth - 1), Some(1));
        return Some((None, 0.0, length));
    } else if nth == 1 && (next >= said.len() || is_at(said, next, "then and but only")) {
        numbers.times = Some(1);
        return Some((None, 0.0, length));
    } else {
        return None;
    }
    Some((None, 0.0, length + 1))
}

fn cardinal(numbers: &mut PlannedCall, said: &[Word], at: usize, page: &Page) -> Found {
    let (thousandths, length) = amount(said, at)?;
    let (word, next) = (said.get(at)?, at + length);
    let follows = |vocabulary| is_at(said, at.wrapping_sub(1), vocabulary);
    let unit =
        |units: &[(&str, u64)], at| units.iter().find(|(names, _)| is_at(said, at, names)).map(|unit| unit.1);
    let times = |worth: u64| (thousandths * worth / 1000).min(1 << 30) as u32;
    let mut following = said.iter().skip(next).take(2).take_while(|word| !word.is(FILLER));
    let names_things = following.any(|word| {
        page.has_subject(word) || word.is(THINGS) || (word.is_plural() && !word.is("errors responses codes"))
    });
    if follows("page pages") && !word.is(STATUSES) {
        numbers.page = Some(times(1).max(1));
        return Some((None, 0.0, length));
    }
    let counts_field =
        said.get(next).is_some_and(|next| page.has_field(next) && !next.is("error errors status"));
    let is_count = word.is("400 500") && (names_things || counts_field || is_at(said, next, "of k"));
    if word.is(STATUSES) && !is_count && !is_at(said, next, "ms") {
        let status = times(1);
        let state = State::ALL.into_iter().find(|state| state.status() == Some(status as u16));
        numbers.status = state.is_none().then_some(status);
        return Some((state.or(Some(State::Error)), if status == 500 { PLAIN } else { SURE }, length));
    }
    if let Some(worth) = unit(&DURATIONS, next) {
        numbers.delay_ms = Some(times(worth));
        return Some((Some(State::Slow), WEAK + 1.0, length + 1));
    }
    if is_at(said, next, TRIES) {
        *(if follows("after") { &mut numbers.skip } else { &mut numbers.times }) = Some(times(1));
        return Some((None, 0.0, length + 1));
    }
    // "Ticket 42" is one record.
    let is_label =
        said.get(at.wrapping_sub(1)).is_some_and(|noun| page.has_subject(noun) && !noun.is_plural());
    if is_at(said, next, MEASURES) && !said.get(next).is_some_and(|next| page.has_subject(next)) {
        return Some((None, 0.0, length + 1));
    }
    if follows("step day v version tab") || (is_label && !names_things && thousandths > 1000) {
        return Some((None, 0.0, length));
    }
    let scale = unit(&SCALES, next);
    let count = times(scale.unwrap_or(if word.text == "dozen" { 12 } else { 1 }));
    let than = |vocabulary| follows("than") && is_at(said, at.wrapping_sub(2), vocabulary);
    let count = match () {
        () if than("more") || follows("over") => count + 1,
        () if than("less fewer") || follows("under") => count.saturating_sub(1),
        () => count,
    };
    (numbers.count, numbers.exact) = ((count > 1).then_some(count), !(than("more") || follows("over least")));
    let state = [State::Empty, State::One].get(count as usize).copied().unwrap_or(State::Many);
    Some((Some(state), if names_things { WEAK + 1.0 } else { WEAK }, length + usize::from(scale.is_some())))
}
