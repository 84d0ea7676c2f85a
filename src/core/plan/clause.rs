//! A sentence's thoughts, gathered into clauses that each have one state.

use super::calls::{NAMED, Page};
use super::cues::{Cues, Mood};
use super::sentence::{BREAKS, Word};
use super::target::{self, Target};
use super::vocabulary::{EVERYTHING, EXCEPT, OTHERS, PLAIN};
use crate::recipe::State;

#[derive(Default)]
pub struct Clause {
    pub cues: Cues,
    pub thoughts: Vec<Vec<Word>>,
    /// The sentence's thoughts that say what stays real.
    real: Vec<Vec<Word>>,
    has_subject: bool,
}

fn has_subject(thought: &[Word], state: Option<State>, page: &Page) -> bool {
    match target::of(thought, state.unwrap_or(State::Error), page, true) {
        Target::Calls(picks) => picks.iter().any(|pick| pick.score >= NAMED),
        Target::Unsaid => false,
        // "No phone or avatar" goes on about one thing, and "no invoices, stats fail" does not.
        Target::Unfit(_) => state.is_some(),
        _ => true,
    }
}

pub fn clauses(mut said: Vec<Word>, page: &Page, has_role: bool) -> Vec<Clause> {
    let (mut clauses, mut open, mut real) = (Vec::<Clause>::new(), Clause::default(), Vec::new());
    if is_varied(&said) {
        open.cues.add(State::Mixed, PLAIN);
    }
    for thought in said.split_inclusive_mut(|word| word.is(BREAKS)) {
        let mut cues = Cues::default();
        let mood = cues.read(thought, page, has_role);
        let has_subject = has_subject(thought, cues.strongest(), page);
        if mood != Mood::Mocked {
            // "Tickets fail, then work."
            let is_later = mood == Mood::Working && !has_subject && cues.numbers.page.is_none();
            let failing =
                Some(&mut open).filter(|open| open.cues.strongest().is_some()).or(clauses.last_mut());
            match failing.filter(|_| is_later && !thought.iter().any(|word| word.is(OTHERS))) {
                Some(failing) => _ = failing.cues.numbers.times.get_or_insert(1),
                None => real.push(thought.to_vec()),
            }
            continue;
        }
        // "Offline, and no tickets."
        let stands_alone =
            matches!(open.cues.strongest(), Some(State::Offline | State::Unauthorized | State::Slow));
        if stands_alone
            && has_subject
            && cues.strongest().is_some_and(|own| Some(own) != open.cues.strongest())
        {
            clauses.push(std::mem::take(&mut open));
        }
        open.cues.join(cues);
        open.has_subject |= has_subject;
        open.thoughts.push(thought.to_vec());
        if open.has_subject && open.cues.strongest().is_some() {
            clauses.push(std::mem::take(&mut open));
        }
    }
    // What is left has no state or no subject, so it says more of the clause before.
    match clauses.last_mut() {
        Some(last) => {
            last.cues.join(open.cues);
            last.thoughts.append(&mut open.thoughts);
        }
        None if real.is_empty() || open.cues.numbers.page.is_some() => clauses.push(open),
        // In "tickets work, then fail" nothing is left to be about.
        None if open.thoughts.iter().flatten().any(|word| word.is(OTHERS)) => clauses.push(open),
        None => {}
    }
    for clause in &mut clauses {
        clause.real.clone_from(&real);
        clause.cues.fold_delay();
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

impl Clause {
    /// What its thoughts are about, and the places of the calls that it leaves out.
    pub fn targets(&self, state: State, page: &Page, lenient: bool) -> (Vec<Target>, Vec<usize>) {
        let (mut targets, mut left_out, mut excepting) = (Vec::new(), Vec::new(), false);
        for part in self.thoughts.iter().flat_map(|thought| thought.split_inclusive(|word| word.is(EXCEPT))) {
            let target = target::of(part, state, page, lenient);
            // An exception that fits no call must not be passed over.
            let is_exception = excepting && !matches!(target, Target::Unfit(_));
            (if is_exception { &mut left_out } else { &mut targets }).push(target);
            let is_all_but = |last: &Word| last.text == "but" && part.iter().any(|word| word.is(EVERYTHING));
            excepting |= part.last().is_some_and(|last| last.is(EXCEPT) || is_all_but(last));
        }
        if !targets.iter().any(|target| matches!(target, Target::Calls(_))) {
            left_out.extend(self.real.iter().map(|thought| target::of(thought, State::Error, page, true)));
        }
        let mut spared = Vec::new();
        for target in left_out {
            match target {
                Target::Calls(picks) => spared.extend(picks.iter().map(|pick| pick.call)),
                Target::Writes(_) => targets.iter_mut().for_each(Target::spare_writes),
                _ => {}
            }
        }
        (targets, spared)
    }
}
