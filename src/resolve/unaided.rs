//! A request that has to be judged without the means to mock it: it cannot wait for them to load, or
//! they failed to. The page has had no mocked data then, so only the recipe itself can stop one.

use super::{Session, Ticket};
use crate::http::Request;
use crate::recipe::State;

impl Session {
    /// The ticket of a request that may leave as it is, or `None` for one that must fail.
    pub fn judge_unaided(&mut self, request: &Request, page: &str) -> Option<Ticket> {
        let (calls, claimed, ticket) = self.list(request, page, true);
        let mut may_leave = true;
        for call in &calls {
            let entry = claimed.then(|| self.naming(call, request, &ticket.origin, page)).flatten();
            let state = entry.map(|(_, entry)| entry.state);
            let is_withheld = state.is_some_and(|state| state.body().is_none() && state != State::Slow)
                || (self.short_link.is_some() && call.write && call.purpose.may_save());
            may_leave &= !is_withheld;
            if is_withheld || state.is_some() {
                let fate = if is_withheld { " was not sent" } else { " has its real answer" };
                self.problem(&[&call.operation, fate, ": the mock had not loaded."].concat());
            }
        }
        may_leave.then(|| self.sending(&ticket)).map(|()| ticket)
    }
}
