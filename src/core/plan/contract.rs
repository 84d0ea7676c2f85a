//! What any classifier's plan promises, whichever state it picks.

use serde_json::{Value, json};

use super::wire::listed_value;
use super::{Ask, OUTCOMES, outcome_name};

/// The questions that the contract puts.
pub fn questions() -> Vec<Value> {
    let calls = json!([
        { "key": "trpc:project.list", "summary": "items [id, name], total" },
        { "key": "rest:GET /api/me" },
        { "key": "rest:DELETE /api/projects/:id", "summary": "mutation" },
    ]);
    let flags = json!([
        { "key": "new-dashboard", "type": "boolean" },
        { "key": "layout", "type": "string", "variants": ["grid", "table"] },
    ]);
    let ask = |request, calls: &Value| json!({ "request": request, "route": "/projects", "calls": calls });
    vec![
        ask("no projects yet", &calls),
        ask("make the header blue", &calls),
        ask("everything fails", &json!([])),
        json!({
            "request": "as a guest with the new dashboard on, and the beta off", "route": "/projects",
            "calls": calls, "flags": flags, "roles": ["owner", "guest"],
        }),
    ]
}

/// The promises that `plan` breaks, as an answer to `ask`.
pub fn broken(ask: &Ask, plan: &Value) -> Vec<&'static str> {
    let odds = |value: Option<&Value>| value.and_then(Value::as_f64).filter(|p| (0.0..=1.0).contains(p));
    let text = |holder: &Value, name| holder.get(name).and_then(Value::as_str).unwrap_or_default().to_owned();
    let list = |name| plan.get(name).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let is_outcome = |name: &str| (0..OUTCOMES).any(|place| outcome_name(place) == name);
    let distribution = plan.get("distribution").and_then(Value::as_object);
    let shares =
        distribution.into_iter().flatten().map(|(name, p)| odds(Some(p)).filter(|_| is_outcome(name)));
    let shares: Vec<_> = shares.collect::<Option<_>>().unwrap_or_default();
    let own = odds(distribution.and_then(|shares| shares.get(&text(plan, "state")))).unwrap_or_default();
    let is_derived = |verdict: &Value| {
        odds(verdict.get("p")).is_some_and(|p| verdict.get("concerned") == Some(&json!(p >= 0.5)))
    };
    let is_listed = |verdict: &Value| {
        let flag = ask.flags.iter().find(|flag| flag.key == text(verdict, "key"));
        flag.zip(verdict.get("value"))
            .is_some_and(|(flag, value)| listed_value(flag, &value.to_string()).is_some())
    };
    let role = plan.get("role").filter(|role| !role.is_null());
    let promises = [
        (is_outcome(&text(plan, "state")), "the state is one of MOCK_PLAN_STATES"),
        (
            (shares.iter().sum::<f64>() - 1.0).abs() < 0.01,
            "the distribution is over those states, and sums to 1",
        ),
        (shares.iter().all(|share| *share <= own + 1e-9), "the state is the likeliest in the distribution"),
        (odds(plan.get("confidence")).is_some(), "the confidence is from 0 to 1"),
        (
            plan.get("calls").is_some_and(Value::is_array)
                && list("calls")
                    .iter()
                    .map(|call| text(call, "key"))
                    .eq(ask.calls.iter().map(|call| call.key.clone())),
            "each call gets one verdict, in the order asked",
        ),
        (
            list("calls").iter().chain(list("flags")).all(is_derived),
            "concerned is whether p is at least one half",
        ),
        (list("flags").iter().all(is_listed), "a flag and its value are among those listed"),
        (
            role.is_none_or(|role| ask.roles.contains(&text(role, "role")) && odds(role.get("p")).is_some()),
            "a role is among those listed, with a p from 0 to 1",
        ),
    ];
    promises.into_iter().filter(|(is_kept, _)| !is_kept).map(|(_, promise)| promise).collect()
}

/// What each outcome means, in the order of [`super::Weights`], for a planner that asks a model.
pub const DESCRIPTIONS: [&str; OUTCOMES] = [
    "A list has no items.",
    "The call fails with a server error.",
    "The user is signed in, but may not do or see this.",
    "The call never answers.",
    "A list has exactly one item.",
    "A list has a great many items.",
    "Texts are as long, and numbers as large, as they can be.",
    "Every field that can be missing is missing.",
    "The items of a list cover every status, kind and combination.",
    "The user is not signed in, or the session has ended.",
    "The thing asked for does not exist.",
    "What was submitted fails validation.",
    "Too many requests were made.",
    "There is no network.",
    "The real answer arrives late.",
    "The sentence names no state that a page's data can be in.",
];
