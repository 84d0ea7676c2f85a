//! What a planner is told of the page: its calls and its flags, without their values.

use std::cell::RefCell;

use maple_core::plan::{Ask, Call, Flag};
use maple_core::status::Snapshot;
use maple_web::handle::Handle;
use maple_web::js::Outcome;
use maple_web::seen::SeenFlag;

thread_local! {
    /// The calls of the last question that had an answer to summarise. Summarising takes a pass over each body.
    static SUMMARISED: RefCell<Vec<Call>> = const { RefCell::new(Vec::new()) };
}

pub fn about(handle: &Handle, page: &Snapshot, sentence: String, roles: Vec<String>) -> Outcome<Ask> {
    Ok(Ask {
        request: sentence,
        route: page.route.clone(),
        calls: calls(handle, page)?,
        flags: handle.flags()?.iter().filter(|seen| seen.used()).map(flag).collect(),
        roles,
        more_flags: 0,
    })
}

fn calls(handle: &Handle, page: &Snapshot) -> Outcome<Vec<Call>> {
    let (earlier, mut calls) = (SUMMARISED.take(), Vec::<Call>::new());
    for seen in page.calls.iter().filter(|seen| !seen.background) {
        if calls.iter().any(|call| call.key == seen.key) {
            continue;
        }
        let summarise = |answer: &str| Call::new(&seen.key, seen.write, answer.as_bytes());
        let known = match earlier.iter().find(|call| call.key == seen.key) {
            Some(call) => Some(call.clone()),
            None => handle.recorded(&seen.key)?.as_deref().map(summarise),
        };
        SUMMARISED.with_borrow_mut(|kept| kept.extend(known.clone()));
        calls.push(known.unwrap_or_else(|| summarise("")));
    }
    Ok(calls)
}

fn flag(seen: &SeenFlag) -> Flag {
    Flag {
        key: seen.key(),
        kind: seen.kind().as_string().unwrap_or_else(|| "boolean".to_owned()),
        variants: seen.variants_json(),
    }
}
