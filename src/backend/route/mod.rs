//! Maple's endpoints on the host's own server. Off a preview they do not exist.

mod comments;
mod identity;
mod plan;
mod posted;
mod rate;
mod recipes;
mod shapes;

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use serde_json::{Value, json};

use crate::connector::RecipeStore;
use crate::describe::{Catalog, CatalogError};
use crate::platform::{Body, Clock, HostResult};
use crate::review::StoreError;
pub use comments::Reviews;
pub use identity::Identities;
use maple_core::http::{Headers, Request, Response, Url};
use maple_core::mask::{self, LeftOut};
pub use plan::{PlanLimits, Planning};
use posted::{posted, same_site};
pub use rate::{MAX_REVIEWERS, Rate};

/// Where the route is mounted unless the host says otherwise.
pub const BASE_PATH: &str = "/api/maple";

/// What the route asks of its host.
pub trait Host: Clock + Reviews + Identities + Planning {
    fn recipes(&self) -> Option<&impl RecipeStore>;
    async fn reviewer(&self, request: &Request) -> HostResult<Reviewer>;
    async fn catalog(&self) -> Result<Rc<Catalog>, CatalogError>;
    fn warn(&self, message: &str);
}

/// Who the identity connector says is asking.
pub enum Reviewer {
    /// The host has no connector, so whoever can open the preview may ask.
    Anyone,
    SignedOut,
    SignedIn {
        id: String,
        name: String,
    },
}

pub struct Settings {
    /// With no slash at its end.
    pub base_path: String,
    pub preview: bool,
    /// How long a stored recipe lasts.
    pub ttl_ms: i64,
    pub rate: Rate,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            base_path: BASE_PATH.to_owned(),
            preview: false,
            ttl_ms: 30 * 86_400_000,
            rate: Rate::default(),
        }
    }
}

pub struct Route {
    pub settings: Settings,
    searches: RefCell<rate::Counts>,
    writes: RefCell<rate::Counts>,
    comment_reads: RefCell<rate::Counts>,
    comment_writes: RefCell<rate::Counts>,
    plans: plan::Plans,
    /// The problems in the documents that have been logged.
    logged: RefCell<HashSet<String>>,
}

/// An answer, or the refusal that ends a request early.
type Reply = Result<Response, Response>;

impl Route {
    pub fn new(settings: Settings) -> Self {
        let (searches, writes, comment_reads, comment_writes, plans, logged) = Default::default();
        Self { settings, searches, writes, comment_reads, comment_writes, plans, logged }
    }

    /// `request` has no body: that is read from `body`, and only as far as it is wanted.
    pub async fn answer(&self, host: &impl Host, request: &Request, body: &mut impl Body) -> Response {
        self.reply(host, request, body).await.unwrap_or_else(|refusal| refusal)
    }

    async fn reply(&self, host: &impl Host, request: &Request, body: &mut impl Body) -> Reply {
        let url = Url::new(&request.url);
        let within =
            url.path.strip_prefix(&self.settings.base_path).and_then(|path| path.strip_prefix("/mock/"));
        let endpoint = within.filter(|_| self.settings.preview).unwrap_or_default().trim_end_matches('/');
        match (endpoint.split_once('/').unwrap_or((endpoint, "")), host.recipes()) {
            (("schema", ""), _) => {
                only("GET", request)?;
                admit(host, request).await?;
                self.schema(host, &url).await
            }
            (("calls", ""), _) => {
                only("GET", request)?;
                self.spend(&self.searches, &admit(host, request).await?, host)?;
                shapes::calls(host, &url).await
            }
            (("identity", ""), _) => identity::answer(host, request).await,
            (("plan", ""), _) => self.plan(host, request, body).await,
            (("comments", rest), _) => self.comments(host, request, rest, body).await,
            (("recipes", ""), Some(store)) => {
                only("POST", request)?;
                self.store(host, store, request, body).await
            }
            (("recipes", id), Some(store)) => {
                only("GET", request)?;
                recipes::load(host, store, id).await
            }
            _ => Err(refusal(404, "Not found.")),
        }
    }

    fn spend(
        &self,
        counts: &RefCell<rate::Counts>,
        reviewer: &Reviewer,
        clock: &impl Clock,
    ) -> Result<(), Response> {
        let id = if let Reviewer::SignedIn { id, .. } = reviewer { id } else { "" };
        counts.borrow_mut().spend(id, self.settings.rate, clock.now()).map_err(|seconds| {
            let mut refused = refusal(429, &format!("Too many requests. Try again in {seconds} s."));
            refused.headers.set("retry-after", &seconds.to_string());
            refused
        })
    }
}

/// Lets in a reviewer whom the identity connector resolves, if there is one.
async fn admit(host: &impl Host, request: &Request) -> Result<Reviewer, Response> {
    match host.reviewer(request).await.map_err(|cause| failed(host, "The identity connector", cause))? {
        Reviewer::SignedOut => Err(refusal(401, "Sign in to the preview first.")),
        reviewer => Ok(reviewer),
    }
}

/// `method` may be several, as an `Allow` header lists them.
fn only(method: &str, request: &Request) -> Result<(), Response> {
    if method.split(", ").any(|allowed| allowed == request.method) {
        return Ok(());
    }
    let mut refused = refusal(405, &format!("This endpoint takes {method}."));
    refused.headers.set("allow", method);
    Err(refused)
}

/// A connector's error can name its key, so only the log gets the cause.
fn failed(host: &impl Host, connector: &str, cause: impl Into<StoreError>) -> Response {
    let cause = cause.into();
    host.warn(&format!("{connector} failed: {cause}"));
    let why = if cause.is_timeout { "It gave no answer in time" } else { "The server's log says why" };
    refusal(502, &format!("{connector} failed. {why}."))
}

/// `error` may quote what was sent, or a document.
fn refusal(status: u16, error: &str) -> Response {
    Response { status, ..answer(json!({ "error": mask::text(error) }).to_string()) }
}

/// The answer to a write, which names the secrets that were not stored, if there were any.
fn written(name: &str, value: Value, left_out: &LeftOut) -> Response {
    let mut members = serde_json::Map::from_iter([(name.to_owned(), value)]);
    members.extend((!left_out.names().is_empty()).then(|| ("leftOut".to_owned(), json!(left_out.names()))));
    answer(json!(members).to_string())
}

fn answer(json: String) -> Response {
    let headers = [
        ("content-type", "application/json"),
        ("cache-control", "no-store"),
        ("x-content-type-options", "nosniff"),
    ];
    Response { status: 200, headers: Headers::from_iter(headers), body: json.into_bytes() }
}
