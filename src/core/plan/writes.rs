//! A write is named by its verb. The page has often not made it yet, and then every write is meant.

use super::calls::{NAMED, Named, Page, Wants, family};
use super::sentence::{Word, is_at, is_slip};
use super::target::{self, Target};
use super::vocabulary::*;
use crate::words::listed;

const OWN_VERB: u32 = 14;

/// Whether a thought is about a write.
pub fn is_meant(said: &[Word], page: &Page) -> bool {
    !verbs(said, page).is_empty()
}

/// The words that say what is done.
pub fn verbs<'a>(said: &'a [Word], page: &Page) -> Vec<&'a Word> {
    let is_verb = |(at, word): &(usize, &Word)| {
        let follows = |vocabulary| is_at(said, at.wrapping_sub(1), vocabulary);
        let is_gerund = word.text.len() > 5 && word.text.ends_with("ing");
        let has_object = is_at(said, at + 1, ARTICLES)
            || said.get(at + 1).is_some_and(|next| !next.used && page.has_subject(next));
        let acts = (follows(BEFORE_VERB) && !word.is_plural()) || is_at(said, at + 1, "button action");
        let is_known = family(&VERBS, &word.stem).is_some()
            || word.is(ANY_WRITE)
            // "Comments" and "invites" are things.
            || (family(&[ACTS], &word.stem).is_some() && !word.is_plural())
            || page.0.iter().any(|call| call.write && does(call, word) > NAMED);
        match () {
            () if !word.is_open() || word.is(THINGS) || family(&[READING], &word.stem).is_some() => false,
            // "Deleted orders" are read, and what "can't be deleted" is written.
            () if word.text.ends_with("ed") || word.text == "sent" => {
                is_known && follows("be not isnt arent get")
            }
            () if page.has_subject(word) && !is_gerund && !acts => false,
            () => is_known || ((is_gerund || follows(BEFORE_VERB)) && has_object && !page.has_field(word)),
        }
    };
    said.iter().enumerate().filter(is_verb).map(|(_, word)| word).collect()
}

/// The writes that a thought names, of those that the page has made; or else every write.
pub fn target(said: &[Word], page: &Page) -> Target {
    let verbs = verbs(said, page);
    let nouns: Vec<_> = said.iter().filter(|word| word.is_open()).collect();
    let is_specific = verbs.iter().any(|word| !word.is(ANY_WRITE));
    let has_noun = nouns.iter().any(|word| page.has_subject(word) && !word.text.ends_with("ing"));
    let score = |call: &Named| {
        let about = target::score(call, &nouns, Wants::Call);
        // What is invalid was submitted.
        let submitted = u32::from(verbs.is_empty() && !deletes(call));
        let verb = verbs.iter().map(|word| does(call, word)).max().unwrap_or(submitted);
        let is_own = verb == OWN_VERB && family(&VERBS, &call.verb).is_none();
        // "Deleting a customer" is not the write that deletes orders.
        let fits = about >= NAMED || is_own || (is_specific && !has_noun && verb > NAMED);
        if call.write && verb > 0 && fits { verb + about } else { 0 }
    };
    let picks = target::best(page.0.iter().map(score).collect());
    if picks.is_empty() || said.iter().any(|word| word.is("writes mutations")) && !has_noun {
        Target::Writes(is_specific || has_noun)
    } else {
        Target::Calls(picks)
    }
}

fn deletes(call: &Named) -> bool {
    family(&VERBS, &call.verb) == Some(1)
}

/// How well a word says what a write does.
fn does(call: &Named, word: &Word) -> u32 {
    let (own, said) = (family(&VERBS, &call.verb), family(&VERBS, &word.stem));
    if word.stem == call.verb
        || is_slip(&word.stem, &call.verb)
        || (word.stem.strip_prefix(&call.verb).is_some_and(|ending| listed(OF_AN_ACT, ending)))
    {
        OWN_VERB
    } else if word.is(ANY_WRITE) {
        // Saving may create, or update.
        if deletes(call) { 0 } else { NAMED }
    } else if said.is_some() && said == own {
        OWN_VERB - 2
    } else if own == Some(0) && call.worth(word, Wants::Call) > NAMED {
        // To create a transfer is to transfer.
        OWN_VERB - 4
    } else {
        0
    }
}
