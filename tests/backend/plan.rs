//! `/mock/plan` is tested through the package, in tests/server.

use maple_mock::plan::{Ask, Plan, keywords};
use maple_mock::platform::Fallible;
use maple_mock::route::plan::{Limits, Planning};

use crate::route::Site;

impl Planning for Site {
    fn plan_limits(&self) -> Option<Limits> {
        None
    }

    async fn classify(&self, ask: &Ask) -> Fallible<Plan> {
        Ok(keywords(ask))
    }
}
