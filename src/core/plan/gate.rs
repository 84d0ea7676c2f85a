//! The calm gate: how sure a plan must be before anything is drawn or printed.

use super::{Plan, PlannedCall};
use crate::json::{Object, array};
use crate::recipe::{Entry, MAX_COUNT, MAX_DELAY_MS, RawJson, State};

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
}

pub fn read_plan(plan: &Plan) -> Reading {
    let sure = plan.confidence >= FLOOR;
    let concerned = plan.calls.iter().filter(|call| sure && call.concerned);
    let flags = plan.flags.iter().filter(|flag| flag.concerned);
    let mut reading = Reading {
        calls: concerned.filter_map(|call| Some(entry(call, call.state.unwrap_or(plan.state?)))).collect(),
        flags: flags.map(|flag| (flag.key.clone(), flag.value.clone())).collect(),
        role: plan.role.as_ref().filter(|role| role.p >= 0.5).map(|role| role.role.clone()),
        unnamed: false,
    };
    reading.unnamed = sure && plan.state.is_none() && reading.is_empty();
    reading
}

/// Only what a recipe accepts is carried over, whatever the planner said.
fn entry(call: &PlannedCall, state: State) -> Entry {
    Entry {
        count: call
            .count
            .filter(|count| state == State::Many && *count > 0)
            .map(|count| count.min(MAX_COUNT)),
        delay_ms: call.delay_ms.map(|delay| delay.min(MAX_DELAY_MS)),
        status: call.status.filter(|status| state == State::Error && (400..600).contains(status)),
        skip: call.skip.filter(|skip| *skip > 0),
        times: call.times.filter(|times| *times > 0),
        ..Entry::new(&call.key, state)
    }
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
            .end()
    }
}
