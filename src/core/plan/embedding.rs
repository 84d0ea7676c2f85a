//! The keywords, with a sentence-embedding model for the words that they do not know.
//!
//! The model is asked two things: which of the page's nouns an unknown word means ("lorries" for
//! `vehicles`), and which state a sentence with no known cue is nearest to. The keywords then plan
//! with those answers, so counts, verbs, flags and roles are read in one way.

use std::collections::HashMap;

use super::ask::cut;
use super::calls::{NAMED, Page, Place};
use super::keywords::plan;
use super::sentence::{Word, words_and_keys};
use super::vocabulary::{FILLER, REGIONS, THINGS};
use super::{Ask, MAX_SENTENCE, OUTCOMES, Plan};
use crate::recipe::State;

/// How near a word must be to a noun, and a sentence to an example, once the vectors are centred.
const SAME_THING: f32 = 0.45;
const SAME_STATE: f32 = 0.3;
/// How many of a page's nouns are compared, and how many vectors are kept.
const MAX_NOUNS: usize = 300;
const MAX_KEPT: usize = 4096;

/// Sentences that mean each outcome, in the order of [`super::Weights`].
const EXAMPLES: [&str; OUTCOMES] = [
    "the list is empty|there is nothing here yet|no items at all|we have run out|a new user who has not started|all of them removed",
    "the request fails|server error|it is broken|the service is down|it does not work|things go badly wrong",
    "permission denied|not allowed to see this|access is restricted|only for admins|lacks the rights",
    "still loading|a spinner is showing|waiting for the response|it never finishes|the data has not arrived",
    "just one item|a single entry|only one left|alone in the list",
    "a great many items|hundreds of rows|a very full list|an enormous amount of them|overcrowded",
    "very long text|names too long to fit|text overflows its box|oversized values|rambling descriptions",
    "optional fields are missing|incomplete details|half filled in records|patchy data with gaps",
    "a mix of all kinds|every status at once|a variety of different items|a bit of everything",
    "signed out|the session has expired|needs to log in|wrong credentials|an anonymous visitor",
    "it does not exist|page not found|the record was deleted|an unknown id",
    "validation errors|the form is filled in wrongly|bad input is rejected|a mistake in a field",
    "too many requests|rate limited|usage limit reached|spamming the api",
    "no internet connection|the device is offline|the network is unplugged|out of coverage",
    "responds slowly|takes a long time|high latency|poor performance",
    "change the colour|make the font bigger|move the button|fix the spacing|rename this label|sort the table|\
     add a new feature|what is this|looks good to me|this looks odd|hello|translate the text|filter by name",
];

/// The vectors that a model has given.
#[derive(Default)]
pub struct Vectors(HashMap<String, Vec<f32>>);

/// One sentence, on its way to a plan.
pub struct Reading<'a> {
    ask: &'a Ask,
    page: Page,
    by_keywords: Plan,
    /// The sentence, if no word of it names a state.
    sentence: Option<String>,
    unknown: Vec<Word>,
    nouns: Vec<String>,
}

fn examples() -> impl Iterator<Item = (usize, &'static str)> {
    EXAMPLES.iter().enumerate().flat_map(|(place, texts)| texts.split('|').map(move |text| (place, text)))
}

impl<'a> Reading<'a> {
    pub fn new(ask: &'a Ask) -> Self {
        let page = Page::new(&ask.calls);
        let (by_keywords, mut unknown) =
            plan(ask, &page, words_and_keys(cut(&ask.request, MAX_SENTENCE)), None);
        let is_about_looks = unknown.iter().any(|word| word.is(REGIONS));
        // One word or a bare noun is a filter, and a flag or a role is a whole request.
        let says_more =
            unknown.len() > 1 && unknown.iter().any(|word| !word.is(FILLER) && !page.has_subject(word));
        let sets_layers = by_keywords.role.is_some() || by_keywords.flags.iter().any(|flag| flag.concerned);
        let is_open = by_keywords.state.is_none() && says_more && !is_about_looks && !sets_layers;
        let sentence = is_open.then(|| cut(&ask.request, MAX_SENTENCE).to_owned());
        let is_named = by_keywords.focus >= Some(NAMED)
            || (by_keywords.state.is_none() && unknown.iter().any(|word| page.has_subject(word)));
        unknown.retain(|word| {
            !is_named && word.text.len() > 2 && !word.is(FILLER) && !word.is(THINGS) && !page.has_field(word)
        });
        let mut nouns = Vec::new();
        let names = page.0.iter().flat_map(|call| &call.names);
        let subjects =
            names.filter(|name| matches!(name.place, Place::Head | Place::Qualifier | Place::List));
        for noun in subjects.map(|name| &name.word) {
            if !unknown.is_empty() && nouns.len() < MAX_NOUNS && !nouns.contains(noun) {
                nouns.push(noun.clone());
            }
        }
        Self { ask, page, by_keywords, sentence, unknown, nouns }
    }

    /// The texts that need a vector; none when the keywords know every word that matters.
    pub fn texts(&self) -> Vec<String> {
        let unknown = self.unknown.iter().map(|word| &word.text).filter(|_| !self.nouns.is_empty());
        let mut texts: Vec<_> = self.sentence.iter().chain(unknown).chain(&self.nouns).cloned().collect();
        if !texts.is_empty() {
            texts.extend(examples().map(|(_, text)| text.to_owned()));
        }
        texts
    }

    /// `vectors` has those of [`Self::texts`].
    pub fn plan(self, vectors: &Vectors) -> Plan {
        let Some(centre) = vectors.centre() else { return self.by_keywords };
        let nearness = |one: &str, other: &str| vectors.nearness(one, other, &centre);
        let nearest = self.sentence.as_ref().and_then(|sentence| {
            examples()
                .map(|(place, text)| (place, nearness(sentence, text)))
                .max_by(|a, b| a.1.total_cmp(&b.1))
        });
        let guess =
            nearest.filter(|(_, near)| *near >= SAME_STATE).and_then(|(place, _)| State::ALL.get(place));
        let pairs = self.unknown.iter().flat_map(|word| self.nouns.iter().map(move |noun| (word, noun)));
        let meant = pairs
            .map(|(word, noun)| (word, noun, nearness(&word.text, noun)))
            .max_by(|a, b| a.2.total_cmp(&b.2));
        let mut said = words_and_keys(cut(&self.ask.request, MAX_SENTENCE));
        if let Some((unknown, noun, _)) = meant.filter(|(.., near)| *near >= SAME_THING) {
            said.iter_mut().filter(|word| word.text == unknown.text).for_each(|word| word.respell(noun));
        }
        plan(self.ask, &self.page, said, guess.copied()).0
    }
}

impl Vectors {
    /// A copy of those that it has, and the texts that it lacks.
    pub fn take(&self, texts: Vec<String>) -> (Self, Vec<String>) {
        let (known, lacking): (Vec<_>, _) = texts.into_iter().partition(|text| self.0.contains_key(text));
        (
            Self(
                known
                    .into_iter()
                    .filter_map(|text| Some((text.clone(), self.0.get(&text)?.clone())))
                    .collect(),
            ),
            lacking,
        )
    }

    /// Adds a model's answer for `texts`, unless it is not a vector of one size for each.
    pub fn add(&mut self, texts: Vec<String>, vectors: Vec<Vec<f32>>) -> Result<(), &'static str> {
        let size = self.0.values().next().or(vectors.first()).map_or(0, Vec::len);
        let is_sound = |vector: &Vec<f32>| {
            size > 0 && vector.len() == size && vector.iter().all(|part| part.is_finite())
        };
        if vectors.len() != texts.len() || !vectors.iter().all(is_sound) {
            return Err("embed must give a list of numbers for each text, all of one length");
        }
        self.0.extend(texts.into_iter().zip(vectors));
        Ok(())
    }

    /// Keeps those of one reading for the next, within a bound.
    pub fn keep(&mut self, used: Self) {
        if self.0.len() + used.0.len() > MAX_KEPT {
            self.0.clear();
        }
        self.0.extend(used.0);
    }

    /// The mean of the examples. Some models put all texts close together, and measuring from here
    /// lets one threshold serve them too.
    fn centre(&self) -> Option<Vec<f32>> {
        let all: Vec<_> = examples().map(|(_, text)| self.0.get(text)).collect::<Option<_>>()?;
        let mean = |place| all.iter().filter_map(|vector| vector.get(place)).sum::<f32>() / all.len() as f32;
        Some((0..all.first()?.len()).map(mean).collect())
    }

    /// The cosine of two texts, about the centre.
    fn nearness(&self, one: &str, other: &str, centre: &[f32]) -> f32 {
        let (Some(one), Some(other)) = (self.0.get(one), self.0.get(other)) else { return 0.0 };
        let (mut both, mut first, mut second) = (0.0, 0.0, 0.0);
        for ((one, other), centre) in one.iter().zip(other).zip(centre) {
            let (one, other) = (one - centre, other - centre);
            (both, first, second) = (both + one * other, first + one * one, second + other * other);
        }
        both / f32::sqrt(first * second).max(f32::MIN_POSITIVE)
    }
}
