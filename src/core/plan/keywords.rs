//! The keyword planner: no model, no network, and small enough for a page.
//!
//! The role and the flags are read first. The rest is cut into thoughts at "and" and at commas, and
//! thoughts are gathered into clauses, each with one state and the calls that it names.

use super::calls::Page;
use super::clause::{Clause, clauses};
use super::cues::{is_remark, mend};
use super::sentence::{Word, is_at, words_and_keys};
use super::target::{Pick, Target};
use super::vocabulary::{AFTER_PERSON, BEFORE_PERSON, THINGS};
use super::{Ask, MAX_SENTENCE, Plan, PlannedCall, ask::cut, layers};
use crate::recipe::State;
use crate::recipe::key::{ANY_READS, ANY_WRITES};

const NOT_CONCERNED: f64 = 0.05;
/// How sure it is of a call in a sentence that names none, and so is about the whole page.
const WHOLE_PAGE: f64 = 0.6;
const CONCERNED: f64 = 0.9;
/// The most that a plan's `focus` can be.
const FULL_FOCUS: u32 = 12;
/// How the warning about a noun that fits no call begins.
pub(super) const UNFIT: &str = "No call here looks like";
pub(super) const NO_SUCH_WRITE: &str =
    "The page has not made that write yet, so this is set for every write.";
const TOO_MUCH: &str = "That asks more of one call than a row can say.";

pub fn keywords(ask: &Ask) -> Plan {
    let page = Page::new(&ask.calls);
    plan(ask, &page, words_and_keys(cut(&ask.request, MAX_SENTENCE)), None).0
}

/// The plan, and the words that were spent on nothing. `guess` is the state if no word names one.
pub(super) fn plan(ask: &Ask, page: &Page, mut said: Vec<Word>, guess: Option<State>) -> (Plan, Vec<Word>) {
    let (flags, role) = layers::read(&mut said, ask, page);
    said.iter_mut().filter(|word| !word.used).for_each(|word| mend(word, page));
    for at in 0..said.len() {
        let is_person = is_at(&said, at.wrapping_sub(1), BEFORE_PERSON) || is_at(&said, at + 1, AFTER_PERSON);
        if is_person && is_at(&said, at, "user") {
            said.get_mut(at).into_iter().for_each(|word| word.respell("they"));
        }
    }
    if is_remark(&said, page) {
        said.clear();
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
        if let Some(state) = clause.cues.strongest() {
            Verdicts { plan: &mut plan, page, clause, state }.give(guess.is_some());
        }
    }
    let thoughts = clauses.into_iter().flat_map(|clause| clause.thoughts);
    (plan, thoughts.flatten().filter(|word| !word.used).collect())
}

/// Gives one clause's state to what the clause is about.
struct Verdicts<'a> {
    plan: &'a mut Plan,
    page: &'a Page,
    clause: &'a Clause,
    state: State,
}

impl Verdicts<'_> {
    fn give(&mut self, lenient: bool) {
        if self.clause.cues.says_too_much() {
            return self.warn(TOO_MUCH.to_owned());
        }
        let (targets, spared) = self.clause.targets(self.state, self.page, lenient);
        let is_unsaid = targets.iter().all(|target| matches!(target, Target::Unsaid));
        let is_narrowed = targets
            .iter()
            .any(|target| matches!(target, Target::Calls(_) | Target::Spelled(_) | Target::Unfit(_)));
        let has_writes = targets.iter().any(|target| matches!(target, Target::Writes(_)));
        let mut picks = Vec::new();
        for target in targets {
            match target {
                Target::Unfit(words) => self.warn(format!("{UNFIT} {words}.")),
                Target::Calls(named) => picks.extend(named),
                Target::Spelled(key) => {
                    self.plan.focus = Some(FULL_FOCUS);
                    self.unlisted(&key);
                }
                Target::Writes(is_specific) => {
                    self.all(true, &spared);
                    if is_specific {
                        self.warn(NO_SUCH_WRITE.to_owned());
                    }
                }
                // In "tickets fail, the server is down" and "saving fails, server error" the server is the cause.
                Target::Everything if is_narrowed || has_writes => {}
                Target::Everything => {
                    self.all(false, &spared);
                    self.all(true, &spared);
                }
                Target::Reads => self.all(false, &spared),
                Target::Unsaid => {}
            }
        }
        // "No" and "3" are half a sentence, where "no results" is whole.
        let says_things = self.clause.thoughts.iter().flatten().any(|word| word.is(THINGS));
        if is_unsaid && (says_things || !self.clause.cues.is_weak()) {
            if self.state != State::Invalid {
                self.all(false, &spared);
            }
            if matches!(self.state, State::Offline | State::Unauthorized | State::Invalid) {
                self.all(true, &spared);
            }
        }
        self.named(picks, &spared);
    }

    fn verdict(&self, key: &str, p: f64) -> PlannedCall {
        let state = Some(self.state).filter(|state| Some(*state) != self.plan.state);
        PlannedCall { key: key.to_owned(), concerned: true, p, state, ..self.clause.cues.numbers.clone() }
    }

    fn warn(&mut self, warning: String) {
        if !self.plan.warnings.contains(&warning) {
            self.plan.warnings.push(warning);
        }
    }

    fn unlisted(&mut self, key: &str) {
        self.plan.unlisted.retain(|held| held.key != key);
        self.plan.unlisted.push(self.verdict(key, CONCERNED));
    }

    fn named(&mut self, picks: Vec<Pick>, spared: &[usize]) {
        let best = picks.iter().map(|pick| pick.score).max().unwrap_or_default();
        self.plan.focus = self.plan.focus.max(Some(best.min(FULL_FOCUS)));
        // In "customers with no phone or avatar", the avatar is the customers'.
        let is_named =
            |pick: &&Pick| pick.score >= best.min(super::calls::NAMED) && !spared.contains(&pick.call);
        for pick in picks.iter().filter(is_named) {
            let Some(call) = self.page.0.get(pick.call) else { continue };
            // A recipe names one list of a call, or all of them.
            let is_only = picks.iter().all(|other| other.call != pick.call || other.list == pick.list);
            let list = pick.list.clone().filter(|_| is_only);
            let verdict = PlannedCall { list, ..self.verdict(&call.key, CONCERNED) };
            let Some(held) = self.plan.calls.get_mut(pick.call) else { continue };
            let rule = |verdict: &PlannedCall| PlannedCall { list: None, ..verdict.clone() };
            match () {
                () if held.p < CONCERNED || *held == verdict => *held = verdict,
                () if rule(held) == rule(&verdict) => held.list = None,
                () => {
                    *held = PlannedCall::new(&call.key, NOT_CONCERNED);
                    self.warn(TOO_MUCH.to_owned());
                }
            }
        }
    }

    /// Every read or every write, also those still to come, unless only some of them can be meant.
    fn all(&mut self, writes: bool, spared: &[usize]) {
        let is_paged = self.clause.cues.numbers.page.is_some();
        if writes && is_paged {
            return;
        }
        let calls = || self.page.0.iter().enumerate().filter(|(_, call)| call.write == writes);
        // One entry for all reads would count their requests together.
        let PlannedCall { skip, times, .. } = self.clause.cues.numbers;
        let is_counted = !writes && skip.or(times).is_some();
        let is_all = !is_paged && !is_counted && !calls().any(|(at, _)| spared.contains(&at));
        if is_all {
            self.unlisted(if writes { ANY_WRITES } else { ANY_READS });
        }
        for (at, call) in calls().filter(|(at, _)| !spared.contains(at)) {
            let verdict =
                PlannedCall { covered: is_all && !call.session, ..self.verdict(&call.key, WHOLE_PAGE) };
            if let Some(held) = self.plan.calls.get_mut(at).filter(|held| held.p < CONCERNED) {
                *held = verdict;
            }
        }
    }
}
