//! What a planner answers: a distribution over the states, and a verdict per call and per flag.

use super::keywords::{NO_SUCH_WRITE, UNFIT};
use crate::json::Node;
use crate::recipe::{RawJson, State};

/// The states, then `none`.
pub const OUTCOMES: usize = State::ALL.len() + 1;
/// A number per outcome.
pub type Weights = [f64; OUTCOMES];

/// Shared by all outcomes, so that a new state does not lower the confidence of one matched word.
const PRIOR: f64 = 1.4;
/// The weight of `none` when nothing has any.
const UNMATCHED: f64 = 3.0;

/// A planner's reading of a sentence.
#[derive(Clone, Default)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields, rename = "MockPlan"))]
pub struct Plan {
    #[cfg_attr(feature = "types", ts(optional = false, type = r#"State | "none""#))]
    pub state: Option<State>,
    /// How likely each state is; it sums to 1.
    #[cfg_attr(feature = "types", ts(type = r#"Partial<Record<State | "none", number>>"#))]
    pub distribution: Weights,
    /// From 0 to 1. Below 0.4 the state is not used.
    pub confidence: f64,
    /// A verdict per call, in the order asked.
    pub calls: Vec<PlannedCall>,
    /// Verdicts on `any:reads`, `any:writes` and the keys that the sentence spells out.
    #[cfg_attr(feature = "types", ts(optional, as = "Option<Vec<PlannedCall>>"))]
    pub unlisted: Vec<PlannedCall>,
    #[cfg_attr(feature = "types", ts(optional, as = "Option<Vec<PlannedFlag>>"))]
    pub flags: Vec<PlannedFlag>,
    pub role: Option<PlannedRole>,
    /// How closely the sentence names its best call; 0 if it names none. Of several batches, the
    /// calls of one that is far behind the best are not concerned.
    pub focus: Option<u32>,
    /// What was left out, for the reviewer.
    #[cfg_attr(feature = "types", ts(optional, as = "Option<Vec<String>>"))]
    pub warnings: Vec<String>,
}

/// Whether a sentence concerns a call, and what else it says of it.
#[derive(Clone, Default, PartialEq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields, rename_all = "camelCase"))]
pub struct PlannedCall {
    pub key: String,
    /// Whether `p` is at least one half.
    pub concerned: bool,
    pub p: f64,
    /// Its own state, where the sentence names a second one for it.
    pub state: Option<State>,
    pub count: Option<u32>,
    /// Whether `count` also cuts a longer list.
    #[cfg_attr(feature = "types", ts(optional, as = "Option<bool>"))]
    pub exact: bool,
    pub delay_ms: Option<u32>,
    pub status: Option<u32>,
    pub skip: Option<u32>,
    pub times: Option<u32>,
    /// The only page that it concerns, counted from 1.
    pub page: Option<u32>,
    /// The dotted path of the only list that it concerns.
    pub list: Option<String>,
    /// Whether the plan's `any:reads` or `any:writes` says the same, so that the call needs no entry of its own.
    #[cfg_attr(feature = "types", ts(optional, as = "Option<bool>"))]
    pub covered: bool,
}

/// Whether a sentence sets a flag, and to which of its values.
#[derive(Clone)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct PlannedFlag {
    pub key: String,
    #[cfg_attr(feature = "types", ts(type = "unknown"))]
    pub value: RawJson,
    pub concerned: bool,
    pub p: f64,
}

/// The role that a sentence names.
#[derive(Clone)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct PlannedRole {
    pub role: String,
    pub p: f64,
}

/// The name of the outcome at a place in [`Weights`].
pub fn outcome_name(place: usize) -> &'static str {
    State::ALL.get(place).map_or("none", |state| state.name())
}

/// The place of the greatest weight; of equals, the first.
pub(super) fn likeliest(weights: &Weights) -> (usize, f64) {
    weights.iter().enumerate().fold((0, 0.0), |best, (place, p)| if *p > best.1 { (place, *p) } else { best })
}

impl PlannedCall {
    pub fn new(key: &str, p: f64) -> Self {
        Self { key: key.to_owned(), concerned: p >= 0.5, p, ..Self::default() }
    }
}

impl PlannedFlag {
    pub fn new(key: &str, value: RawJson, p: f64) -> Self {
        Self { key: key.to_owned(), value, concerned: p >= 0.5, p }
    }
}

impl Plan {
    /// A plan with no calls yet, from how much speaks for each outcome.
    pub fn from_weights(mut weights: Weights) -> Self {
        if let (true, Some(none)) = (likeliest(&weights).1 == 0.0, weights.last_mut()) {
            *none = UNMATCHED;
        }
        let total = weights.iter().sum::<f64>() + PRIOR;
        let distribution = weights.map(|weight| (weight + PRIOR / OUTCOMES as f64) / total);
        let (place, confidence) = likeliest(&distribution);
        Self { state: State::ALL.get(place).copied(), distribution, confidence, ..Self::default() }
    }

    /// Reads a plan, unless it names no known outcome.
    pub fn parse(plan: Node) -> Option<Self> {
        let name = plan.string("state")?;
        let state = if name == "none" { None } else { Some(State::from_name(&name)?) };
        let list = |name| plan.get(name).into_iter().flat_map(Node::children);
        let call = |call: Node| {
            let [count, delay_ms, status, skip, times, page] =
                ["count", "delayMs", "status", "skip", "times", "page"].map(|name| whole(call, name));
            let state = call.string("state").and_then(|name| State::from_name(&name));
            let [exact, covered] =
                ["exact", "covered"].map(|name| call.get(name).and_then(Node::as_bool) == Some(true));
            let list = call.string("list").map(Into::into);
            let verdict = PlannedCall::new(&call.string("key")?, odds(call, "p"));
            Some(PlannedCall {
                state,
                count,
                exact,
                delay_ms,
                status,
                skip,
                times,
                page,
                list,
                covered,
                ..verdict
            })
        };
        let flag = |flag: Node| {
            Some(PlannedFlag::new(&flag.string("key")?, flag.get("value")?.json().into(), odds(flag, "p")))
        };
        let role = |role: Node| Some(PlannedRole { role: role.string("role")?.into(), p: odds(role, "p") });
        let distribution = plan.get("distribution").unwrap_or(plan);
        Some(Self {
            state,
            distribution: std::array::from_fn(|place| odds(distribution, outcome_name(place))),
            confidence: odds(plan, "confidence"),
            calls: list("calls").filter_map(call).collect(),
            unlisted: list("unlisted").filter_map(call).collect(),
            flags: list("flags").filter_map(flag).collect(),
            role: plan.get("role").and_then(role),
            focus: whole(plan, "focus"),
            warnings: list("warnings").filter_map(|warning| Some(warning.as_str()?.into())).collect(),
        })
    }

    /// One plan from those of two consecutive batches.
    pub fn merge(mut self, mut later: Self) -> Self {
        // A batch that lacks the call that was named takes the sentence to be about all of its own.
        let focus = self.focus.max(later.focus);
        for plan in [&mut self, &mut later] {
            if plan.focus.zip(focus).is_some_and(|(own, best)| own * 3 < best * 2) {
                plan.confidence = 0.0;
                plan.unlisted.clear();
                plan.warnings.retain(|warning| warning != NO_SUCH_WRITE);
                plan.calls.iter_mut().for_each(|call| *call = PlannedCall::new(&call.key, 0.0));
            }
        }
        if later.confidence > self.confidence {
            (self.state, self.distribution, self.confidence) =
                (later.state, later.distribution, later.confidence);
        }
        self.focus = focus;
        self.calls.append(&mut later.calls);
        later.unlisted.retain(|verdict| self.unlisted.iter().all(|known| known.key != verdict.key));
        self.unlisted.append(&mut later.unlisted);
        for flag in later.flags {
            match self.flags.iter_mut().find(|known| known.key == flag.key) {
                Some(known) if (flag.p - 0.5).abs() > (known.p - 0.5).abs() => *known = flag,
                Some(_) => {}
                None => self.flags.push(flag),
            }
        }
        if later.role.as_ref().map(|role| role.p) > self.role.as_ref().map(|role| role.p) {
            self.role = later.role;
        }
        // A noun fits no call only if it fits none in either batch.
        self.warnings.retain(|warning| !warning.starts_with(UNFIT) || later.warnings.contains(warning));
        later.warnings.retain(|warning| !warning.starts_with(UNFIT) && !self.warnings.contains(warning));
        self.warnings.append(&mut later.warnings);
        self
    }
}

fn whole(holder: Node, name: &str) -> Option<u32> {
    Some(holder.get(name)?.as_u64()?.min(u64::from(u32::MAX / 4)) as u32)
}

/// A probability, to 15 places. The standard parser's tables are too heavy for a page.
fn odds(holder: Node, name: &str) -> f64 {
    match holder.get(name).map_or(&[][..], Node::raw) {
        // JavaScript writes an exponent only below a millionth.
        text if text.contains(&b'-') => 0.0,
        [b'0', b'.', places @ ..] => {
            let add = |(sum, scale), digit: &u8| (sum * 10.0 + f64::from(digit & 15), scale * 10.0);
            let (sum, scale) = places.iter().take(15).fold((0.0, 1.0), add);
            sum / scale
        }
        [b'1'..=b'9', ..] => 1.0,
        _ => 0.0,
    }
}
