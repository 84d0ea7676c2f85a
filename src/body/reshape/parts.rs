//! The app's own data inside a protocol's envelope, which no state may change: each answer of a batch, or the
//! props of an Inertia page.

use super::name::is_listed;
use crate::json::{Kind, Node};

/// The values of a body that are each reshaped by themselves.
pub fn of(body: Node<'_>) -> Vec<Node<'_>> {
    let props = || body.get("props").filter(|_| body.get("component").and(body.get("url")).is_some());
    answers(body).unwrap_or_else(|| vec![props().unwrap_or(body)])
}

/// The data of each answer, if a body is a batch.
fn answers(body: Node<'_>) -> Option<Vec<Node<'_>>> {
    let batch = Some(body.get("responses").unwrap_or(body)).filter(|batch| batch.kind() == Kind::Array)?;
    let data = || batch.children().filter_map(|answer| answer.get("result").or(answer.get("body")));
    let first = batch.children().next()?;
    // With no `jsonrpc`, only what the answers hold tells them from rows that have a `result` or a `status`.
    let holds_answers = || first.get("jsonrpc").is_some() || data().any(is_answer_data);
    (batch.children().all(is_envelope) && holds_answers()).then(|| data().collect())
}

fn is_envelope(item: Node) -> bool {
    let only = |names| item.children().all(|member| is_listed(names, member.raw_key()));
    let status = || item.get("status").or(item.get("code")).and_then(Node::as_u64);
    item.kind() == Kind::Object
        && (only("jsonrpc id result error")
            || only("id status code headers body atomicityGroup")
                && status().is_some_and(|status| (100..600).contains(&status)))
}

fn is_answer_data(data: Node) -> bool {
    data.kind() == Kind::Array
        || data.children().any(|member| !member.is_empty() || member.raw_key() == b"data")
}
