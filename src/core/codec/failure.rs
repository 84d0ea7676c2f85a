//! What a codec is given to write a failure with.

use super::Answer;
use crate::http::Request;
use crate::json::{Doc, Node};
use crate::reshape::{Dialect, failure};

/// The status of a call that is not sent because a call that it depends on has failed.
pub const FAILED_DEPENDENCY: u16 = 424;

/// A failure to write, and what is known of how this API writes its own.
pub struct Failure<'a> {
    pub status: u16,
    /// Whether the recipe chose the status, and not only the state.
    pub chosen: bool,
    pub request: &'a Request,
    /// A real error of this call or its origin.
    pub real_error: Option<&'a Answer>,
    /// The media type, body and dialect of this call's last real answer.
    pub media_type: &'a str,
    pub answer: Option<&'a [u8]>,
    pub dialect: Option<Dialect>,
    /// The host's `errorBody`.
    pub template: Option<&'a str>,
    pub shape: Option<&'a str>,
    /// Gives `history.state` as JSON.
    pub history_state: fn() -> Option<String>,
}

impl Failure<'_> {
    /// The fields that a plain REST failure would find at fault, each with its message as JSON.
    pub(super) fn invalid_fields(&self) -> Vec<(String, String)> {
        let hints =
            failure::Hints { request_body: self.request.body.as_deref(), ..failure::Hints::default() };
        let (_, plain) = failure::body(self.status, &hints);
        let Ok(plain) = Doc::parse(&plain) else { return Vec::new() };
        let fields = plain.root().get("errors").into_iter().flat_map(Node::children);
        fields.filter_map(|field| Some((field.key().into(), field.item(0)?.json().into()))).collect()
    }
}
