//! A question as the route receives it and a plan as it leaves. Neither the page nor the planner is
//! trusted to keep to the caps, or to what was listed.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::ask::cut;
use super::sentence::words_and_keys;
use super::{
    Ask, Call, Flag, MAX_CALLS, MAX_NAME, MAX_SENTENCE, MAX_SUMMARY, Plan, PlannedCall, PlannedFlag,
    outcome_name,
};
use crate::json::{Doc, Kind, Node};
use crate::recipe::{RawJson, key};
use crate::words::listed;

const MAX_VARIANTS: usize = 20;
const MAX_VALUE: usize = 100;

/// How many flags were dropped, by reason.
pub type Dropped = BTreeMap<&'static str, usize>;

impl Ask {
    /// Reads a question, or says what is wrong with it. A flag is dropped, and never refused.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Dropped), String> {
        let doc = Doc::parse(bytes).map_err(|error| error.message())?;
        let root = doc.root();
        let mut ask = Self {
            request: given(root, "request").and_then(Node::as_str).ok_or("request must be a string")?.into(),
            route: given(root, "route")
                .map_or(Some("".into()), Node::as_str)
                .ok_or("route must be a string")?
                .into(),
            calls: list(root, "calls")?
                .ok_or("calls must be a list")?
                .into_iter()
                .map(call)
                .collect::<Result<_, _>>()?,
            roles: list(root, "roles")
                .unwrap_or_default()
                .iter()
                .flatten()
                .filter_map(|role| Some(role.as_str()?.into()))
                .collect(),
            more_flags: root
                .get("moreFlags")
                .and_then(Node::as_u64)
                .map_or(0, |more| more.min(1 << 20) as usize),
            flags: Vec::new(),
        };
        let (mut dropped, mut seen) = (Dropped::new(), HashSet::new());
        for sent in list(root, "flags")?.unwrap_or_default().into_iter().rev() {
            match flag(sent) {
                Ok(flag) if seen.insert(flag.key.clone()) => ask.flags.push(flag),
                Ok(_) => {}
                Err(reason) => *dropped.entry(reason).or_default() += 1,
            }
        }
        ask.flags.reverse();
        Ok((ask, dropped))
    }

    /// The cap that it is over, if any.
    pub fn excess(&self) -> Option<String> {
        let over = |name, text: &str, most| {
            (cut(text, most) != text).then(|| format!("{name} is over the limit of {most} characters"))
        };
        let of_call = |call: &Call| {
            let problem = || key::problem(&call.key).map(|problem| format!("a call's key {problem}"));
            over("a call's key", &call.key, MAX_NAME).or_else(problem).or(over(
                "a call's summary",
                &call.summary,
                MAX_SUMMARY,
            ))
        };
        over("request", &self.request, MAX_SENTENCE)
            .or(over("route", &self.route, MAX_NAME))
            .or((self.calls.len() > MAX_CALLS).then(|| format!("calls is over the limit of {MAX_CALLS}")))
            .or_else(|| self.calls.iter().find_map(of_call))
    }

    /// As a classifier is given it.
    pub fn to_classifier_json(&self) -> String {
        let roles = (!self.roles.is_empty()).then(|| json!(self.roles).to_string());
        Self { more_flags: 0, ..self.clone() }.members().raw_if("roles", roles.as_deref()).end()
    }
}

fn given<'d>(holder: Node<'d>, name: &str) -> Option<Node<'d>> {
    holder.get(name).filter(|value| value.kind() != Kind::Null)
}

fn list<'d>(holder: Node<'d>, name: &str) -> Result<Option<Vec<Node<'d>>>, String> {
    match given(holder, name) {
        Some(list) if list.kind() != Kind::Array => Err(format!("{name} must be a list")),
        list => Ok(list.map(|list| list.children().collect())),
    }
}

fn call(call: Node) -> Result<Call, &'static str> {
    let summary = given(call, "summary").map_or(Some("".into()), Node::as_str);
    Ok(Call {
        key: call.string("key").ok_or("each call must have a key")?.into(),
        summary: summary.ok_or("a call's summary must be a string")?.into(),
    })
}

fn flag(flag: Node) -> Result<Flag, &'static str> {
    let key = flag
        .string("key")
        .filter(|key| !key.trim().is_empty() && cut(key, MAX_NAME) == key)
        .ok_or("bad key")?;
    let kind = flag
        .string("type")
        .filter(|kind| listed("boolean string number object", kind))
        .ok_or("unknown type")?;
    let variants = list(flag, "variants").unwrap_or_default().unwrap_or_default();
    let is_long = |variant: &Node| variant.as_str().unwrap_or(variant.json()).chars().count() > MAX_VALUE;
    if variants.len() > MAX_VARIANTS {
        Err("too many variants")
    } else if variants.iter().any(is_long) {
        Err("value too long")
    } else if variants.is_empty() && kind != "boolean" {
        Err("no values")
    } else {
        Ok(Flag {
            key: key.into(),
            kind: kind.into(),
            variants: variants.iter().map(|variant| variant.json().into()).collect(),
        })
    }
}

fn value(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

/// The one of a flag's values that `json` spells.
pub(super) fn listed_value(flag: &Flag, json: &str) -> Option<RawJson> {
    let named = value(json);
    let is_same = |own: Value| own == named || (own.is_number() && own.as_f64() == named.as_f64());
    flag.values().into_iter().find(|own| is_same(value(own)))
}

impl Plan {
    pub fn from_json(json: &[u8]) -> Option<Self> {
        Self::parse(Doc::parse(json).ok()?.root())
    }

    /// Leaves one verdict per call, in the order asked, and no key, flag, value or role that the
    /// question did not have.
    pub fn keep_to(&mut self, ask: &Ask) {
        let calls: HashMap<_, _> = self.calls.iter().map(|call| (&call.key, call)).collect();
        let verdict =
            |call: &Call| calls.get(&call.key).map_or(PlannedCall::new(&call.key, 0.0), |&call| call.clone());
        self.calls = ask.calls.iter().map(verdict).collect();
        let spelled: Vec<_> = words_and_keys(&ask.request).into_iter().filter_map(|word| word.key).collect();
        let is_allowed =
            |key: &String| spelled.contains(key) || [key::ANY_READS, key::ANY_WRITES].contains(&key.as_str());
        self.unlisted.retain(|verdict| is_allowed(&verdict.key));
        let flags: HashMap<_, _> = self.flags.iter().map(|flag| (&flag.key, flag)).collect();
        let verdict = |flag: &Flag| {
            let planned = flags.get(&flag.key)?;
            Some(PlannedFlag::new(&flag.key, listed_value(flag, &planned.value)?, planned.p))
        };
        self.flags = ask.flags.iter().filter_map(verdict).collect();
        self.role.take_if(|named| !ask.roles.contains(&named.role));
    }

    pub fn to_value(&self) -> Value {
        let distribution =
            self.distribution.iter().enumerate().map(|(place, p)| (outcome_name(place).to_owned(), json!(p)));
        lean(json!({
            "state": self.state.map_or("none", |state| state.name()),
            "distribution": distribution.collect::<Map<_, _>>(),
            "confidence": self.confidence,
            "calls": self.calls.iter().map(PlannedCall::to_value).collect::<Vec<_>>(),
            "unlisted": (!self.unlisted.is_empty()).then(|| self.unlisted.iter().map(PlannedCall::to_value).collect::<Vec<_>>()),
            "flags": (!self.flags.is_empty()).then(|| self.flags.iter().map(PlannedFlag::to_value).collect::<Vec<_>>()),
            "role": self.role.as_ref().map(|named| json!({ "role": named.role, "p": named.p })),
            "focus": self.focus,
            "warnings": (!self.warnings.is_empty()).then_some(&self.warnings),
        }))
    }
}

impl PlannedCall {
    pub fn to_value(&self) -> Value {
        let Self {
            key,
            concerned,
            p,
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
        } = self;
        lean(json!({
            "key": key, "concerned": concerned, "p": p, "state": state,
            "count": count, "delayMs": delay_ms, "status": status, "skip": skip, "times": times,
            "exact": (*exact && count.is_some()).then_some(true), "page": page, "list": list,
            "covered": covered.then_some(true),
        }))
    }
}

impl PlannedFlag {
    pub fn to_value(&self) -> Value {
        json!({ "key": self.key, "value": value(&self.value), "concerned": self.concerned, "p": self.p })
    }
}

/// An object without its null members.
fn lean(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|members| members.retain(|_, member| !member.is_null()));
    object
}
