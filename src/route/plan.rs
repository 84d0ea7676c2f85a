//! `/mock/plan`: a sentence, put to the host's classifier.

use super::{Host, Reply, Route, refusal};
use crate::http::Request;
use crate::platform::Body;

/// What the endpoint asks of the route's host.
pub trait Planning {}

/// What the endpoint remembers between requests.
#[derive(Default)]
pub(super) struct Plans {}

impl Route {
    pub(super) async fn plan(&self, _: &impl Host, _: &Request, _: &mut impl Body) -> Reply {
        Err(refusal(404, "Not found."))
    }
}
