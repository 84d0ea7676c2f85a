//! `/mock/plan` is tested through the package, in tests/server.

use maple_backend::platform::HostResult;
use maple_backend::route::{PlanLimits, Planning};
use maple_core::plan::{Ask, Plan, keywords};

use crate::route::Site;

impl Planning for Site {
    fn plan_limits(&self) -> Option<PlanLimits> {
        None
    }

    async fn classify(&self, ask: &Ask) -> HostResult<Plan> {
        Ok(keywords(ask))
    }
}
