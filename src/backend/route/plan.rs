//! `/mock/plan`: a sentence, put to the host's classifier. The page never reaches a model, and what
//! the classifier says is kept to what the page listed.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::io::Read;

use flate2::read::MultiGzDecoder;
use serde_json::{Value, json};
use siphasher::sip128::SipHasher;

use super::{Host, Reply, Route, admit, answer, failed, identity, only, rate, refusal, same_site};
use crate::describe::Catalog;
use crate::platform::{Body, HostResult};
use maple_core::http::{Request, Response};
use maple_core::mask;
use maple_core::plan::{Ask, MAX_FLAGS, Plan, outline};

/// The most bytes in a request, as sent and once inflated.
const MAX_BYTES: usize = 512 * 1024;

/// What the endpoint asks of the route's host.
pub trait Planning {
    /// `None` unless the host has a classifier that plans.
    fn plan_limits(&self) -> Option<PlanLimits>;
    async fn classify(&self, ask: &Ask) -> HostResult<Plan>;
}

#[derive(Clone, Copy)]
pub struct PlanLimits {
    /// How many plans are remembered.
    pub cache_size: usize,
    /// How many flags are planned.
    pub flags: usize,
}

impl Default for PlanLimits {
    fn default() -> Self {
        Self { cache_size: 200, flags: MAX_FLAGS }
    }
}

/// What the endpoint remembers between requests.
#[derive(Default)]
pub(super) struct Plans {
    counts: RefCell<rate::Counts>,
    /// By the hash of the whole question.
    cache: RefCell<HashMap<u128, Plan>>,
    oldest_first: RefCell<VecDeque<u128>>,
}

impl Plans {
    fn remember(&self, question: u128, plan: &Plan, size: usize) {
        let (mut cache, mut oldest_first) = (self.cache.borrow_mut(), self.oldest_first.borrow_mut());
        if cache.insert(question, plan.clone()).is_none() {
            oldest_first.push_back(question);
        }
        if cache.len() > size {
            oldest_first.pop_front().and_then(|oldest| cache.remove(&oldest));
        }
    }
}

impl Route {
    pub(super) async fn plan(&self, host: &impl Host, request: &Request, body: &mut impl Body) -> Reply {
        let limits = host.plan_limits().ok_or_else(|| refusal(404, "Not found."))?;
        only("POST", request)?;
        same_site(request)?;
        let reviewer = admit(host, request).await?;
        let wrong = |problem| refusal(400, &format!("The body cannot be planned: {problem}."));
        let (mut ask, dropped) = Ask::parse(&read(request, body).await?).map_err(wrong)?;
        ask.excess().map_or(Ok(()), |excess| Err(wrong(excess)))?;
        if ask.request.trim().is_empty() {
            return Ok(answer(json!({ "plan": null }).to_string()));
        }
        ask.request = mask::text(&ask.request);
        ask.keep_flags(limits.flags);
        ask.roles = identity::roles(host).await;
        let question = SipHasher::new().hash(ask.to_classifier_json().as_bytes()).as_u128();
        let cached = self.plans.cache.borrow().get(&question).cloned();
        let mut plan = match cached {
            Some(plan) => plan,
            None => {
                self.spend(&self.plans.counts, &reviewer, host)?;
                // A document that cannot be read is no reason not to plan on the page's own names.
                match host.catalog().await {
                    Ok(catalog) => describe(&mut ask, &catalog),
                    Err(problem) => host.warn(&problem.to_string()),
                }
                let mut plan =
                    host.classify(&ask).await.map_err(|cause| failed(host, "The classifier", cause))?;
                plan.keep_to(&ask);
                self.plans.remember(question, &plan, limits.cache_size);
                plan
            }
        };
        if ask.more_flags > 0 {
            let planned = ask.flags.len();
            plan.warnings.push(format!("flags: planned {planned} of {}", planned + ask.more_flags));
        }
        plan.warnings
            .extend(dropped.iter().map(|(reason, count)| format!("flags: {count} dropped ({reason})")));
        Ok(answer(json!({ "plan": plan.to_value() }).to_string()))
    }
}

async fn read(request: &Request, body: &mut impl Body) -> Result<Vec<u8>, Response> {
    let is_gzip =
        match request.headers.get("content-encoding").unwrap_or_default().to_ascii_lowercase().as_str() {
            "" | "identity" => false,
            "gzip" | "x-gzip" => true,
            _ => return Err(refusal(415, "Send the body plain, or with Content-Encoding: gzip.")),
        };
    let too_large = || refusal(413, "The body is over the limit of 512 KB.");
    let sent = body.capped(MAX_BYTES).await.map_err(|_| refusal(400, "The body was cut short."))?;
    let sent = sent.ok_or_else(too_large)?;
    // A body parser in front of the route, such as Express's, inflates and leaves the header.
    if !is_gzip || sent.starts_with(b"{") {
        return Ok(sent);
    }
    let mut plain = Vec::new();
    let inflated = MultiGzDecoder::new(sent.as_slice()).take(MAX_BYTES as u64 + 1).read_to_end(&mut plain);
    inflated.map_err(|_| refusal(400, "The body is not gzip, or is cut short."))?;
    if plain.len() > MAX_BYTES { Err(too_large()) } else { Ok(plain) }
}

/// Adds what the host's documents say to each call's summary.
fn describe(ask: &mut Ask, catalog: &Catalog) {
    let is_mutation =
        |call: &&crate::describe::Listed| call.key.starts_with("trpc:") && call.method == "POST";
    let mutations: HashSet<_> = catalog.calls().filter(is_mutation).map(|call| &call.key).collect();
    // Every GraphQL operation has the whole schema for its shape, which tells none from another.
    for call in ask.calls.iter_mut().filter(|call| !call.key.starts_with("graphql:")) {
        if call.summary.is_empty() && mutations.contains(&call.key) {
            call.summary = "mutation".to_owned();
        }
        let shape = catalog.shape_value(&call.key, &mut Vec::new());
        if let Some(schema) = shape.as_ref().and_then(|shape: &Value| shape.get("schema")) {
            call.summary = outline::add(&call.summary, schema);
        }
    }
}
