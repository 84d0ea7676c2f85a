//! The calm gate: how sure a plan must be before anything is drawn or printed.

use super::{Paging, Plan, PlannedCall};
use crate::json::{Object, array};
use crate::layers::list;
use crate::recipe::{Entry, MAX_COUNT, MAX_DELAY_MS, RawJson, State, key};

/// Below this confidence a plan's state is not used.
pub const FLOOR: f64 = 0.4;
/// What to say when [`Reading::unnamed`] is set.
pub const UNNAMED: &str = "That doesn't name a state this page's data can be in.";

/// What a plan puts in the draft.
#[derive(Clone, Default, PartialEq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "PlanReading"))]
pub struct Reading {
    pub calls: Vec<Entry>,
    #[cfg_attr(feature = "types", ts(optional, type = "Record<string, unknown>"))]
    pub flags: Vec<(String, RawJson)>,
    #[cfg_attr(feature = "types", ts(optional, rename = "as", type = "{ role: string }"))]
    pub role: Option<String>,
    /// Whether the planner is sure that the sentence names no state, flag or role.
    pub unnamed: bool,
    /// What was left out and why, for the reviewer.
    #[cfg_attr(feature = "types", ts(optional, as = "Option<Vec<String>>"))]
    pub warnings: Vec<String>,
}

/// For a reader that cannot see the page's requests, and so cannot name one page of a call.
pub fn read_plan(plan: &Plan) -> Reading {
    read_paged_plan(plan, |_| Paging::Unknown)
}

/// `paging` says how the call with a key is paged.
pub fn read_paged_plan(plan: &Plan, paging: impl Fn(&str) -> Paging) -> Reading {
    let sure = plan.confidence >= FLOOR;
    let flags = plan.flags.iter().filter(|flag| flag.concerned);
    let mut reading = Reading {
        flags: flags.map(|flag| (flag.key.clone(), flag.value.clone())).collect(),
        role: plan.role.as_ref().filter(|role| role.p >= 0.5).map(|role| role.role.clone()),
        warnings: plan.warnings.clone(),
        ..Reading::default()
    };
    let unlisted = plan.unlisted.iter().filter(|call| call.concerned);
    let is_covered = |call: &PlannedCall| call.covered && unlisted.clone().next().is_some();
    let listed = plan.calls.iter().filter(|call| call.concerned && !is_covered(call));
    let mut unpaged = Vec::new();
    for call in listed.chain(unlisted.clone()).filter(|_| sure) {
        let Some(mut entry) = call.state.or(plan.state).and_then(|state| entry(call, state)) else {
            continue;
        };
        if let Some(page) = call.page {
            let paging = paging(&entry.key);
            match paging.request_for(page) {
                Ok(wanted) => entry.query.push(wanted),
                Err(why) => {
                    unpaged.push((paging == Paging::Unknown, entry.key, page, why));
                    continue;
                }
            }
        }
        if !reading.calls.iter().any(|held| held.same_target(&entry)) {
            reading.calls.push(entry);
        }
    }
    // "Page 2 fails" is about whichever calls have pages.
    let is_paged = reading.calls.iter().any(|entry| !entry.query.is_empty());
    if let Some((_, key, page, why)) =
        unpaged.iter().min_by_key(|(unknown, ..)| *unknown).filter(|_| !is_paged)
    {
        let call = key::label(key);
        reading.warnings.push(format!(
            "The request for page {page} cannot be known: {call} {why}. Set Query or Skip first on its row."
        ));
    }
    reading.unnamed = sure && plan.state.is_none() && reading.is_empty();
    reading
}

/// Only what a recipe accepts is carried over, whatever the planner said.
fn entry(call: &PlannedCall, state: State) -> Option<Entry> {
    let count = call.count.filter(|count| state == State::Many && *count > 0);
    Some(Entry {
        count: count.map(|count| count.min(MAX_COUNT)),
        exact: call.exact && count.is_some(),
        delay_ms: call.delay_ms.map(|delay| delay.min(MAX_DELAY_MS)),
        status: call.status.filter(|status| state == State::Error && (400..600).contains(status)),
        skip: call.skip.filter(|skip| *skip > 0),
        times: call.times.filter(|times| *times > 0),
        list: call.list.clone().filter(|_| state.body().is_some()),
        ..key::typed(&call.key, state).ok()?
    })
}

impl Reading {
    pub fn is_empty(&self) -> bool {
        self.calls.is_empty() && self.flags.is_empty() && self.role.is_none()
    }

    /// Its flags and its role, as a recipe's `flags` and `as`.
    pub fn layers(&self) -> (Option<RawJson>, Option<RawJson>) {
        let flags = self.flags.iter().fold(Object::new(), |flags, (key, value)| flags.raw(key, value));
        let shown_as = self.role.as_ref().map(|role| Object::new().text("role", role).end());
        ((!flags.is_empty()).then(|| flags.end()), shown_as)
    }

    pub fn to_json(&self) -> String {
        let (flags, shown_as) = self.layers();
        Object::new()
            .raw("calls", &array(&self.calls.iter().map(Entry::to_json).collect::<Vec<_>>()))
            .raw_if("flags", flags.as_deref())
            .raw_if("as", shown_as.as_deref())
            .raw("unnamed", if self.unnamed { "true" } else { "false" })
            .raw_if("warnings", (!self.warnings.is_empty()).then(|| list(&self.warnings)).as_deref())
            .end()
    }
}
