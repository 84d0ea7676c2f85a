//! What the words of one thought are about. A wrong draft is worse than none, so a thought with a noun
//! that fits no call is about nothing, even if its other words fit.

use super::calls::{NAMED, Named, Page, Place, Wants};
use super::sentence::{Word, is_at};
use super::vocabulary::*;
use super::writes;
use crate::recipe::{State, key};

/// One of the page's calls that a thought names.
pub struct Pick {
    /// Its place among the page's calls.
    pub call: usize,
    pub score: u32,
    /// The one of its lists that was named.
    pub list: Option<String>,
}

pub enum Target {
    /// The thought has no noun.
    Unsaid,
    Calls(Vec<Pick>),
    /// A key that it spells out, and that the page may not have called.
    Spelled(String),
    Reads,
    /// Every write. It is `true` if one kind was named, which the page has not made.
    Writes(bool),
    /// Reads and writes.
    Everything,
    /// The words that fit no call.
    Unfit(String),
}

impl Target {
    pub fn spare_writes(&mut self) {
        if matches!(self, Self::Everything) {
            *self = Self::Reads;
        }
    }
}

/// `lenient` lets words that fit nothing stand beside a noun that does.
pub fn of(said: &[Word], state: State, page: &Page, lenient: bool) -> Target {
    let is_write = state.body().is_none() && (state == State::Invalid || writes::is_meant(said, page));
    match said.iter().find_map(|word| word.key.as_deref()) {
        Some(typed) if !(is_write && typed.starts_with('/')) => spelled(typed, page),
        _ if is_write && !said.iter().any(Word::is_open) => Target::Unsaid,
        _ if is_write => writes::target(said, page),
        _ => read(said, state, page, lenient),
    }
}

fn spelled(typed: &str, page: &Page) -> Target {
    let Ok(entry) = key::typed(typed, State::Error) else { return Target::Unfit(typed.to_owned()) };
    let is_plain = entry.query.is_empty() && entry.origin.is_none();
    let is_bare_path = is_plain && typed.starts_with('/');
    let fits = |call: &Named| {
        (is_plain && call.key == entry.key) || (is_bare_path && !call.write && call.key.ends_with(typed))
    };
    match page.0.iter().position(fits) {
        Some(call) => Target::Calls(vec![Pick { call, score: 2 * NAMED, list: None }]),
        // It may be a page's address.
        None if is_bare_path => Target::Unfit(typed.to_owned()),
        None => Target::Spelled(typed.to_owned()),
    }
}

/// The calls with the best score above 0.
pub fn best(scores: Vec<u32>) -> Vec<Pick> {
    let top = scores.iter().max().copied().unwrap_or_default();
    let tied = scores.into_iter().enumerate().filter(|(_, score)| *score == top && top > 0);
    tied.map(|(call, score)| Pick { call, score, list: None }).collect()
}

/// The worth of some words for a call. In "product reviews" the later noun is the thing.
pub fn score(call: &Named, nouns: &[&Word], wants: Wants) -> u32 {
    let mut before = 0;
    let worth = |word: &&Word| {
        // Nearly every answer has a name, so "merchant names" goes by the merchant.
        let worth = call.worth(word, wants).div_ceil(if word.is(TEXTS) { 2 } else { 1 });
        let follows = std::mem::replace(&mut before, word.span.end) + 1 == word.span.start;
        worth + 2 * u32::from(worth > NAMED && follows)
    };
    nouns.iter().map(worth).sum()
}

fn read(said: &[Word], state: State, page: &Page, lenient: bool) -> Target {
    let wants = match state {
        State::Empty | State::One | State::Many => Wants::List,
        State::Long | State::Sparse | State::Mixed => Wants::Fields,
        _ => Wants::Call,
    };
    let is_noun =
        |word: &&Word| word.is_open() && (!word.is(PARTS) && !word.is(REGIONS) || page.has_subject(word));
    let nouns: Vec<_> = said.iter().filter(is_noun).collect();
    let least = if wants == Wants::Fields { 1 } else { NAMED };
    let says_list = said.iter().any(|word| word.is("list table"));
    let of_read = |call: &Named| {
        let is_named = !call.write && nouns.iter().any(|word| call.worth(word, wants) >= least);
        if is_named { score(call, &nouns, wants) + 3 * u32::from(says_list && !call.record) } else { 0 }
    };
    let mut picks = best(page.0.iter().map(of_read).collect());
    let picked = || picks.iter().filter_map(|pick| page.0.get(pick.call));
    let worth = |word: &Word| picked().map(|call| call.worth(word, wants)).max().unwrap_or_default();
    // What follows "in" or "because", once all is said, tells where or why.
    let said_all = said.iter().rposition(|word| word.used || worth(word) >= NAMED).unwrap_or_default();
    let aside = said.iter().skip(said_all).find(|word| word.is(ASIDES)).filter(|_| !picks.is_empty());
    let fits = |word: &Word| {
        // No state keeps only the "published posts" of a list, so there a field fits nothing.
        let qualifies = worth(word) > u32::from(wants == Wants::List);
        worth(word) >= least
            || qualifies
            || word.is(THINGS)
            || word.text.ends_with("ly")
            || (wants == Wants::Fields && word.is(TEXTS))
            || aside.is_some_and(|aside| word.span.start > aside.span.start)
    };
    let unfit: Vec<_> = nouns.iter().filter(|word| !fits(word)).map(|word| word.text.as_str()).collect();
    // A record has more fields than its summary names.
    let may_be_fields = wants == Wants::Fields && unfit.len() <= 2;
    if !unfit.is_empty() && (picks.is_empty() || !(lenient || may_be_fields)) {
        return Target::Unfit(unfit.join(" "));
    }
    if picks.is_empty() {
        return whole_page(said, state);
    }
    for pick in &mut picks {
        pick.list = page.0.get(pick.call).and_then(|call| named_list(call, &nouns, wants));
    }
    Target::Calls(picks)
}

/// The list that the last noun names, where a state would otherwise change other lists, or not that one.
fn named_list(call: &Named, nouns: &[&Word], wants: Wants) -> Option<String> {
    let mut named = nouns.iter().filter_map(|word| call.best(word, wants));
    let (name, _) = named.rfind(|(_, worth)| *worth >= NAMED)?;
    let is_one_of_several = call.record || call.lists > Some(1) || name.place == Place::Inner;
    name.list.clone().filter(|_| is_one_of_several)
}

fn whole_page(said: &[Word], state: State) -> Target {
    let says = |vocabulary| said.iter().any(|word| word.is(vocabulary));
    let is_part = |at: &usize| {
        is_at(said, *at, REGIONS) || (is_at(said, *at, LEADS) && is_at(said, at + 1, "fails breaks hangs is"))
    };
    match (0..said.len()).filter(is_part).filter_map(|at| said.get(at)).find(|word| !word.used) {
        // Nothing says which call draws "the sidebar".
        Some(part) => Target::Unfit(part.text.clone()),
        None if says(READS) => Target::Reads,
        None if says(EVERYTHING) && state.body().is_none() => Target::Everything,
        None if says("everything") => Target::Reads,
        None => Target::Unsaid,
    }
}
