//! `createRoute`: a host's options and connectors, as the route's traits.

mod identity;
mod planning;
mod reviews;

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use crate::connector::{ConnectorObject, HostRecipes};
use crate::convert::host_error;
use crate::descriptions::Descriptions;
use crate::host::JsHost;
use crate::member::Member;
use crate::message::{Message, connector_request, respond};
use crate::task::{promise, wait_for_host};
use identity::IdentityOption;
pub use identity::{identity_json, with_identity};
use maple_backend::connector::RecipeStore;
use maple_backend::describe::{Catalog, CatalogError};
use maple_backend::platform::{Clock, HostError, HostResult};
use maple_backend::route::{Host, Rate, Reviewer, Route, Settings};
use maple_core::http::Request;
use maple_web::js::{self, Outcome};
use maple_web::options::{Given, refuse};
use planning::{PlanOptions, Planner};
use reviews::{ReviewConnectors, ReviewOptions};

members! {
    struct RouteOptions {
        base_path: "basePath", identity: "identity", recipes: "recipes", mock: "mock", preview: "preview", schemas: "schemas",
    }
}
members!(struct MockOptions { preview: "preview", recipes: "recipes", plan: "plan", identity: "identity" });
members!(struct RecipeOptions { ttl_days: "ttlDays" });
members!(struct RateOptions { limit: "limit", window_ms: "windowMs" });
members!(struct User { id: "id", name: "name" });

#[wasm_bindgen]
extern "C" {
    type IdentityConnector;
    #[wasm_bindgen(method, catch, js_name = resolveUser)]
    fn resolve_user(this: &IdentityConnector, request: &JsValue) -> Outcome<JsValue>;
}

#[wasm_bindgen]
pub struct Endpoints(Rc<Site>);

/// What lasts from one request to the next.
struct Site {
    route: Route,
    options: Given,
    identity: Option<IdentityConnector>,
    recipes: Option<HostRecipes>,
    descriptions: Descriptions,
    reviews: ReviewOptions,
    rules: Option<IdentityOption>,
    planner: Planner,
}

/// The host, as one request sees it.
struct RequestHost<'a> {
    site: &'a Site,
    connectors: ReviewConnectors,
}

#[wasm_bindgen]
impl Endpoints {
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue) -> Result<Self, JsValue> {
        let options = RouteOptions(options);
        let mock = MockOptions(options.mock()?.value);
        if let Some(Member { name, .. }) =
            [options.preview()?, options.schemas()?].iter().find(|member| !member.is_null_or_undefined())
        {
            return refuse(name, &format!("inside mock: createRoute({{ mock: {{ {name} }} }})"));
        }
        let site = Site {
            identity: connector(options.identity()?, &["resolveUser"])?,
            recipes: connector(options.recipes()?, &["put", "get"])?,
            descriptions: Descriptions::new(mock.0.clone())?,
            reviews: ReviewOptions::new(options.0.clone())?,
            rules: mock.identity()?.given().map(IdentityOption::new).transpose()?,
            planner: Planner::new(&PlanOptions(mock.plan()?.value))?,
            route: Route::new(settings(&options, &mock)?),
            options: Given(options.0),
        };
        if mock.preview()?.as_string().is_some_and(|text| !text.is_empty()) {
            site.options.warn("mock.preview is text, so the route is off. Only true turns it on.");
        }
        Ok(Self(Rc::new(site)))
    }

    #[wasm_bindgen(getter, js_name = basePath)]
    pub fn base_path(&self) -> String {
        self.0.route.settings.base_path.clone()
    }

    /// Gives the `Response` to a `Request`.
    pub fn answer(&self, request: JsValue) -> Promise {
        let (site, request) = (self.0.clone(), Message(request));
        promise(async move {
            let host = RequestHost { site: &site, connectors: site.reviews.connect()? };
            respond(&site.route.answer(&host, &request.head()?, &mut request.stream()?).await, None)
        })
    }
}

/// An option that must have these methods if it is given.
fn connector<T: JsCast>(option: Member, methods: &[&str]) -> Outcome<Option<T>> {
    let name = option.name;
    let Some(object) = option.given().map(ConnectorObject) else { return Ok(None) };
    for method in methods {
        if !object.has(method)? {
            return refuse(name, &format!("a connector that has {}", methods.join(" and ")));
        }
    }
    Ok(Some(object.0.unchecked_into()))
}

fn settings(options: &RouteOptions, mock: &MockOptions) -> Outcome<Settings> {
    let usual = Settings::default();
    let base_path = options.base_path()?.text()?.unwrap_or(usual.base_path);
    if !base_path.starts_with('/') {
        return refuse("basePath", "a path, such as \"/api/maple\"");
    }
    let given = PlanOptions(mock.plan()?.value).rate()?;
    let rate = RateOptions(given.value.clone());
    let limit = if given.is_object() { rate.limit()? } else { given }.positive()?;
    let ttl_days = RecipeOptions(mock.recipes()?.value).ttl_days()?.positive()?;
    Ok(Settings {
        base_path: base_path.trim_end_matches('/').to_owned(),
        preview: *mock.preview()? == true,
        ttl_ms: ttl_days.map_or(usual.ttl_ms, |days| (days * 86_400_000.0) as i64),
        rate: Rate {
            limit: limit.map_or(usual.rate.limit, |limit| limit.ceil() as u32),
            window_ms: rate.window_ms()?.positive()?.map_or(usual.rate.window_ms, |ms| ms.ceil() as i64),
        },
    })
}

impl Clock for RequestHost<'_> {
    fn now(&self) -> i64 {
        JsHost::default().now()
    }
}

impl Host for RequestHost<'_> {
    fn recipes(&self) -> Option<&impl RecipeStore> {
        self.site.recipes.as_ref()
    }

    async fn reviewer(&self, request: &Request) -> HostResult<Reviewer> {
        let Some(identity) = &self.site.identity else { return Ok(Reviewer::Anyone) };
        let user = User(wait_for_host(identity.resolve_user(&connector_request(request))).await?);
        if user.0.is_falsy() {
            return Ok(Reviewer::SignedOut);
        }
        let id = user.id().map_err(host_error)?.given();
        let id = id.ok_or(HostError::WrongAnswer("resolveUser must give null, or a user with an id"))?;
        let id = js::json_text(&id).map_err(host_error)?;
        Ok(Reviewer::SignedIn {
            name: user.name().map_err(host_error)?.as_string().unwrap_or(id.clone()),
            id,
        })
    }

    async fn catalog(&self) -> Result<Rc<Catalog>, CatalogError> {
        self.site.descriptions.catalog(&self.site.options).await
    }

    fn warn(&self, message: &str) {
        self.site.options.warn(message);
    }
}
