//! The route's `mock.plan` option.

use wasm_bindgen::prelude::*;

use super::RequestHost;
use crate::classifier::Classifier;
use maple_backend::platform::{HostError, HostResult};
use maple_backend::route::{PlanLimits, Planning};
use maple_core::plan::{Ask, Plan};
use maple_web::js::Outcome;
use maple_web::options::refuse;

members!(pub struct PlanOptions { classifier: "classifier", cache_size: "cacheSize", flags: "flags", rate: "rate" });
members!(struct FlagOptions { limit: "limit" });

pub struct Planner {
    classifier: Classifier,
    limits: PlanLimits,
}

impl Planner {
    pub fn new(options: &PlanOptions) -> Outcome<Self> {
        let (classifier, usual) = (options.classifier()?.value, PlanLimits::default());
        if !classifier.is_null_or_undefined() && !classifier.is_object() {
            return refuse("mock.plan.classifier", "a connector, such as keywordClassifier() gives");
        }
        if Classifier(options.0.clone()).plan()?.is_function() {
            return refuse("a classifier", "given as mock.plan.classifier");
        }
        let limits = PlanLimits {
            cache_size: options.cache_size()?.count()?.unwrap_or(usual.cache_size),
            flags: FlagOptions(options.flags()?.value).limit()?.count()?.unwrap_or(usual.flags),
        };
        Ok(Self { classifier: Classifier(classifier), limits })
    }
}

impl Planning for RequestHost<'_> {
    fn plan_limits(&self) -> Option<PlanLimits> {
        let Planner { classifier, limits } = &self.site.planner;
        classifier.plan().is_ok_and(|plan| plan.is_function()).then_some(*limits)
    }

    async fn classify(&self, ask: &Ask) -> HostResult<Plan> {
        let answer = self.site.planner.classifier.ask(&ask.to_classifier_json()).await?;
        Plan::from_json(answer.as_bytes())
            .ok_or(HostError::WrongAnswer("plan must give a state that is in MOCK_PLAN_STATES"))
    }
}
