//! `/mock/identity`: the host's rules about who the reviewer is.

use super::{Host, Reply, refusal};
use crate::http::Request;

/// What the endpoint asks of the route's host.
pub trait Identities {}

pub(super) async fn answer(_: &impl Host, _: &Request) -> Reply {
    Err(refusal(404, "Not found."))
}
