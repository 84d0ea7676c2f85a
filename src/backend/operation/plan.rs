//! Asks a deployed route what a sentence means, so that CI gets the plan that a reviewer would, and a model's key
//! stays in the deployment.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use crate::platform::{HostError, Http};
use maple_core::http::{Headers, Request};
use maple_core::json::Doc;
use maple_core::mask::LeftOut;
use maple_core::plan::{Ask, Call, FLOOR, Flag, Plan, UNNAMED, read_plan};
use maple_core::recipe::{Recipe, State};

const MAX_ANSWER: usize = 1024 * 1024;

pub struct PlanInput {
    pub sentence: String,
    /// The address of the route's `/mock/plan`.
    pub url: String,
    /// The page's route pattern. With none, the recipe applies everywhere.
    pub route: Option<String>,
    /// The keys of the page's calls, and of its boolean flags.
    pub calls: Vec<String>,
    pub flags: Vec<String>,
    pub headers: Vec<(String, String)>,
}

pub struct PlanOutput {
    pub recipe: Result<Recipe, NoRecipe>,
    /// The secrets that were taken out of the sentence.
    pub left_out: LeftOut,
    pub warnings: Vec<String>,
}

/// Why the route's answer makes no recipe.
#[derive(Debug, thiserror::Error)]
pub enum NoRecipe {
    #[error("{UNNAMED}")]
    Unnamed,
    #[error("the sentence reads as {}, but concerns none of the calls given with --calls", .0.name())]
    NoCall(State),
    #[error("the planner's confidence is {0:.2}, under the floor of {FLOOR}. Use other words")]
    Unsure(f64),
}

#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error(transparent)]
    Gzip(#[from] std::io::Error),
    #[error("{url} failed: {cause}")]
    Unreachable { url: String, cause: HostError },
    #[error("{0} answered 404. The route plans nothing: it needs mock.preview and mock.plan.classifier")]
    NoPlanner(String),
    #[error(
        "{0} answered 401. The route wants a signed-in reviewer: give a session with --header 'Cookie: ...'"
    )]
    SignedOut(String),
    #[error("{url} answered {status}. {}", .said.as_deref().unwrap_or("That is no plan. Check --url"))]
    Refused { url: String, status: u16, said: Option<String> },
}

pub async fn plan(http: &impl Http, input: PlanInput) -> Result<PlanOutput, PlanError> {
    let flag = |key| Flag { key, kind: "boolean".to_owned(), variants: Vec::new() };
    let mut left_out = LeftOut::default();
    let mut ask = Ask {
        request: left_out.text("part of the sentence", &input.sentence),
        route: input.route.clone().unwrap_or("/".to_owned()),
        flags: input.flags.into_iter().map(flag).collect(),
        ..Ask::default()
    };
    for key in input.calls {
        if !ask.calls.iter().any(|call| call.key == key) {
            ask.calls.push(Call { key, summary: String::new() });
        }
    }
    let mut headers =
        Headers::from_iter([("content-type", "application/json"), ("content-encoding", "gzip")]);
    input.headers.iter().for_each(|(name, value)| headers.append(name, value));
    let request = Request { method: "POST".to_owned(), url: input.url, headers, ..Request::default() };
    let plan = send_all(http, &ask, request).await?;

    let reading = read_plan(&plan);
    let recipe = match plan.state {
        _ if !reading.is_empty() => {
            let (flags, shown_as) = reading.layers();
            let (route, request) = (input.route, Some(ask.request));
            Ok(Recipe { calls: reading.calls, flags, shown_as, route, request, ..Recipe::default() })
        }
        _ if reading.unnamed => Err(NoRecipe::Unnamed),
        Some(state) if plan.confidence >= FLOOR => Err(NoRecipe::NoCall(state)),
        _ => Err(NoRecipe::Unsure(plan.confidence)),
    };
    Ok(PlanOutput { recipe, left_out, warnings: reading.warnings })
}

/// Sends the question in the batches that the box would, and merges the answers.
async fn send_all(http: &impl Http, ask: &Ask, request: Request) -> Result<Plan, PlanError> {
    let (mut waiting, mut plans) = (vec![ask.clone()], Vec::new());
    while let Some(part) = waiting.pop() {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        let body = encoder.write_all(part.to_json().as_bytes()).and_then(|()| encoder.finish())?;
        match part.smaller(body.len()) {
            Some(parts) => waiting.extend(parts.into_iter().rev()),
            None => plans.push(send(http, Request { body: Some(body), ..request.clone() }).await?),
        }
    }
    let mut plan = plans.into_iter().reduce(Plan::merge).unwrap_or_default();
    // Only the route knows its roles.
    plan.keep_to(&Ask { roles: plan.role.iter().map(|named| named.role.clone()).collect(), ..ask.clone() });
    Ok(plan)
}

async fn send(http: &impl Http, request: Request) -> Result<Plan, PlanError> {
    // Its query may be a preview's password.
    let url = request.url.split('?').next().unwrap_or_default().to_owned();
    let response = http
        .send(request, MAX_ANSWER)
        .await
        .map_err(|cause| PlanError::Unreachable { url: url.clone(), cause })?;
    let doc = Doc::parse(&response.body).ok();
    let member = |name| doc.as_ref()?.root().get(name);
    match (response.status, member("plan").and_then(Plan::parse)) {
        (200, Some(plan)) => Ok(plan),
        (404, _) => Err(PlanError::NoPlanner(url)),
        (401, _) => Err(PlanError::SignedOut(url)),
        (status, _) => {
            let said = member("error").and_then(|error| error.as_str()).map(String::from);
            Err(PlanError::Refused { url, status, said })
        }
    }
}
