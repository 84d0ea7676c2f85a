//! The answers to several calls in one array. Each is reshaped by itself, and the array is no list.

use super::name::is_listed;
use crate::json::{Kind, Node};

/// The data of each answer, if a body is a batch.
pub fn answers(body: Node<'_>) -> Option<Vec<Node<'_>>> {
    let batch = Some(body.get("responses").unwrap_or(body)).filter(|batch| batch.kind() == Kind::Array)?;
    (!batch.is_empty() && batch.children().all(is_answer))
        .then(|| batch.children().filter_map(|answer| answer.get("result").or(answer.get("body"))).collect())
}

fn is_answer(item: Node) -> bool {
    let only = |names| item.children().all(|member| is_listed(names, member.raw_key()));
    let has = |name| item.get(name).is_some();
    if only("jsonrpc id result error") {
        // Version 1 of JSON-RPC has no `jsonrpc` and always has the other three. tRPC has an object alone.
        has("jsonrpc") || item.len() == 3 || item.len() == 1 && !has("id") && item.extent().len() > 2
    } else {
        let status = item.get("status").and_then(Node::as_u64);
        only("id status headers body atomicityGroup")
            && status.is_some_and(|status| (100..600).contains(&status))
    }
}
