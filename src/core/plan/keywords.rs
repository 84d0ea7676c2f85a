//! The keyword planner: no model, no network, and small enough for a page.
//!
//! The role and the flags are read first. The rest is cut into thoughts at "and" and at commas, and
//! thoughts are gathered into clauses, each with one state and the calls that it names.

use super::calls::{NAMED, Page};
use super::cues::{Cues, mend};
use super::sentence::{BREAKS, Word, is_at, words};
use super::vocabulary::{AFTER_PERSON, BEFORE_PERSON, EXCEPT, PLAIN};
use super::{Ask, MAX_SENTENCE, Plan, PlannedCall, ask::cut, layers};
use crate::recipe::State;

const NOT_CONCERNED: f64 = 0.05;
/// How sure it is of a call in a sentence that names none, and so is about the whole page.
const WHOLE_PAGE: f64 = 0.6;
const CONCERNED: f64 = 0.9;
const NO_SUCH_WRITE: &str = "The page has not made that write yet. Search for it, or type its key.";

#[derive(Default)]
struct Clause {
    cues: Cues,
    thoughts: Vec<Vec<Word>>,
    has_subject: bool,
}

pub fn keywords(ask: &Ask) -> Plan {
    let page = Page::new(&ask.calls);
    plan(ask, &page, words(cut(&ask.request, MAX_SENTENCE)), None).0
}

/// The plan, and the words that were spent on nothing. `guess` is the state if no word names one.
pub(super) fn plan(ask: &Ask, page: &Page, mut said: Vec<Word>, guess: Option<State>) -> (Plan, Vec<Word>) {
    let (flags, role) = layers::read(&mut said, ask, page);
    said.iter_mut().filter(|word| !word.used).for_each(|word| mend(word, page));
    for at in 0..said.len() {
        let is_person = is_at(&said, at.wrapping_sub(1), BEFORE_PERSON) || is_at(&said, at + 1, AFTER_PERSON);
        if is_person && is_at(&said, at, "user") {
            said.get_mut(at).into_iter().for_each(|word| word.stem.clear());
        }
    }
    let mut clauses = clauses(said, page, role.is_some());
    if let (Some(first), Some(guess)) =
        (clauses.first_mut().filter(|first| first.cues.strongest().is_none()), guess)
    {
        first.cues.add(guess, 2.0);
    }
    let weights = clauses.first().map(|first| first.cues.weights).unwrap_or_default();
    let calls = ask.calls.iter().map(|call| PlannedCall::new(&call.key, NOT_CONCERNED)).collect();
    let mut plan = Plan { calls, flags, role, focus: Some(0), ..Plan::from_weights(weights) };
    for clause in &clauses {
        concern(&mut plan, clause, page);
    }
    (
        plan,
        clauses.into_iter().flat_map(|clause| clause.thoughts).flatten().filter(|word| !word.used).collect(),
    )
}

fn clauses(mut said: Vec<Word>, page: &Page, has_role: bool) -> Vec<Clause> {
    let is_varied = is_varied(&said);
    let (mut clauses, mut open) = (Vec::<Clause>::new(), Clause::default());
    if is_varied {
        open.cues.add(State::Mixed, PLAIN);
    }
    for thought in said.split_inclusive_mut(|word| word.is(BREAKS)) {
        open.cues.read(thought, page, has_role);
        open.has_subject |= page.pick(thought, State::Error).0.iter().any(|score| *score >= NAMED);
        open.thoughts.push(thought.to_vec());
        if open.has_subject && open.cues.strongest().is_some() {
            clauses.push(std::mem::take(&mut open));
        }
    }
    // What is left has no state or no subject, so it says more of the clause before.
    match clauses.last_mut() {
        Some(last) => {
            State::ALL
                .into_iter()
                .zip(open.cues.weights)
                .for_each(|(state, weight)| last.cues.add(state, weight));
            let (own, more) = (&mut last.cues.numbers, open.cues.numbers);
            (own.count, own.delay_ms) = (own.count.or(more.count), own.delay_ms.or(more.delay_ms));
            (own.status, own.times) = (own.status.or(more.status), own.times.or(more.times));
            own.skip = own.skip.or(more.skip);
            last.thoughts.append(&mut open.thoughts);
        }
        None => clauses.push(open),
    }
    clauses
}

/// "Paid and unpaid", "some done, some not".
fn is_varied(said: &[Word]) -> bool {
    let opposes = |word: &Word| {
        let base = ["un", "non", "in"].iter().find_map(|prefix| word.text.strip_prefix(prefix));
        base.is_some_and(|base| base.len() > 2 && said.iter().any(|other| other.text == base))
    };
    let denies = |pair: &[Word]| match pair {
        [not, word] => not.is("non not") && said.iter().filter(|other| other.text == word.text).count() > 1,
        _ => false,
    };
    said.iter().filter(|word| word.is("some others")).count() > 1
        || said.windows(2).any(denies)
        || said.iter().any(opposes)
}

/// Gives a clause's state to the calls that it names, or to every read if it names none.
fn concern(plan: &mut Plan, clause: &Clause, page: &Page) {
    let Some(state) = clause.cues.strongest() else { return };
    let mut scores = vec![0; page.0.len()];
    let (mut spared, mut excepting, mut has_verb) = (vec![false; page.0.len()], false, false);
    for thought in &clause.thoughts {
        for part in thought.split_inclusive(|word| word.is(EXCEPT)) {
            let (picked, verb) = page.pick(part, state);
            has_verb |= verb && !excepting;
            for ((score, spared), picked) in scores.iter_mut().zip(&mut spared).zip(picked) {
                *spared |= excepting && picked > 0;
                *score = if excepting { *score } else { picked.max(*score) };
            }
            let is_everything_but =
                |word: &Word| word.text == "but" && part.iter().any(|word| word.is("all everything"));
            excepting |= part.last().is_some_and(|word| word.is(EXCEPT) || is_everything_but(word));
        }
    }
    // In "customers with no phone or avatar", the avatar is the customers'.
    let best = scores.iter().max().copied().unwrap_or_default();
    if best == 0 && has_verb {
        plan.warnings = vec![NO_SUCH_WRITE.to_owned()];
    }
    plan.focus = plan.focus.max(Some(best.min(12)));
    for (((verdict, call), score), spared) in plan.calls.iter_mut().zip(&page.0).zip(scores).zip(spared) {
        let is_named = score > 0 && score >= best.min(NAMED);
        if !spared && (is_named || (best == 0 && !has_verb && !call.write)) {
            let PlannedCall { key, concerned, p, .. } =
                PlannedCall::new(&verdict.key, if is_named { CONCERNED } else { WHOLE_PAGE });
            let state = Some(state).filter(|state| Some(*state) != plan.state);
            *verdict = PlannedCall { key, concerned, p, state, ..clause.cues.numbers.clone() };
        }
    }
}
