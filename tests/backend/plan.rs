//! `/mock/plan` is tested through the package, in tests/server.

use maple_backend::platform::Fallible;
use maple_backend::route::plan::{Limits, Planning};
use maple_core::plan::{Ask, Plan, keywords};

use crate::route::Site;

impl Planning for Site {
    fn plan_limits(&self) -> Option<Limits> {
        None
    }

    async fn classify(&self, ask: &Ask) -> Fallible<Plan> {
        Ok(keywords(ask))
    }
}
