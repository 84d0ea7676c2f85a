//! What the codecs that carry several calls in one request have in common.

use super::{Answer, json_headers};
use crate::http::Response;
use crate::json::{Node, array, quote};

/// A response of items that are JSON already: a batch's array, or the one item alone.
pub fn joined(status: u16, items: &[Vec<u8>], batch: bool, real: Option<&Response>) -> Response {
    let (open, close): (&[u8], &[u8]) = if batch { (b"[", b"]") } else { (b"", b"") };
    let guard = real.map(|real| real.body.as_slice()).unwrap_or_default();
    let headers = match real {
        Some(real) if real.status == status => real.headers.clone(),
        _ => json_headers(real),
    };
    Response { status, headers, body: [guard, open, &items.join(&b','), close].concat() }
}

/// A JSON array with only the items at `sent`.
pub fn only(items: Node, sent: &[usize]) -> String {
    let kept = items.children().enumerate().filter(|(position, _)| sent.binary_search(position).is_ok());
    array(&kept.map(|(_, item)| item.json().into_owned()).collect::<Vec<_>>())
}

/// An item's `id` as JSON, spelled in one way however it was escaped. `None` if it has none.
pub fn id_of(item: Node) -> Option<String> {
    item.get("id").map(|id| id.as_str().map_or_else(|| id.json().into_owned(), |text| quote(&text)))
}

/// Answers that a server may give in any order, each with the id of its call.
pub type ById = Vec<(Option<String>, Answer)>;

/// Takes out the first answer with this id.
pub fn claim(answers: &mut ById, id: Option<&str>) -> Option<Answer> {
    let position = answers.iter().position(|(held, _)| held.as_deref() == id)?;
    Some(answers.remove(position).1)
}
