//! `createRoute`: a host's options and connectors, as the route's traits.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::descriptions::Descriptions;
use super::machine::{self, Lent, Stream};
use super::task::{spawn, wait_for_host};
use super::{message, option, positive, text_option};
use maple_backend::connector::RecipeStore;
use maple_backend::describe::Catalog;
use maple_backend::platform::{Clock, Fallible};
use maple_backend::route::{Host, Rate, Reviewer, Route, Settings};
use maple_core::http::Request;
use maple_core::recipe::Recipe;
use maple_web::js::{self, Outcome};
use maple_web::options::{Given, refuse};
use maple_web::plain;

#[wasm_bindgen]
pub struct Endpoints(Rc<(Route, Connectors)>);

pub struct Connectors {
    options: Given,
    identity: Option<JsValue>,
    recipes: Option<HostStore>,
    descriptions: Descriptions,
    pub review: super::review::Review,
    pub planner: super::plan::Planner,
    pub declared: Option<super::identity::Declared>,
}

#[wasm_bindgen]
impl Endpoints {
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue) -> Result<Self, JsValue> {
        if let Some(name) = ["preview", "schemas"].into_iter().find(|name| option(&options, name).is_some()) {
            return refuse(name, &format!("inside mock: createRoute({{ mock: {{ {name} }} }})"));
        }
        let connectors = Connectors {
            identity: connector(&options, "identity", &["resolveUser"])?,
            recipes: connector(&options, "recipes", &["put", "get"])?.map(HostStore),
            descriptions: Descriptions::new(js::get(&options, "mock"))?,
            review: super::review::Review::new(&options)?,
            declared: super::identity::Declared::new(&js::get(&options, "mock"))?,
            planner: super::plan::Planner::new(&js::get(&options, "mock"))?,
            options: Given(options.clone()),
        };
        if js::get(&js::get(&options, "mock"), "preview").as_string().is_some_and(|text| !text.is_empty()) {
            connectors.warn("mock.preview is text, so the route is off. Only true turns it on.");
        }
        Ok(Self(Rc::new((Route::new(settings(&options)?), connectors))))
    }

    #[wasm_bindgen(getter, js_name = basePath)]
    pub fn base_path(&self) -> String {
        self.0.0.settings.base_path.clone()
    }

    /// A task that gives the `Response` to a `Request`.
    pub fn answer(&self, request: JsValue) -> u32 {
        let shared = self.0.clone();
        spawn(async move {
            let (route, connectors) = &*shared;
            let response =
                route.answer(connectors, &machine::head_of(&request), &mut Stream::of(&request)).await;
            machine::respond(response.status, &plain::pairs(&response.headers), &plain::view(&response.body))
        })
    }
}

pub fn connector(options: &JsValue, name: &str, methods: &[&str]) -> Outcome<Option<JsValue>> {
    let given = option(options, name);
    if given.as_ref().is_some_and(|given| !methods.iter().all(|method| js::get(given, method).is_function()))
    {
        return refuse(name, &format!("a connector that has {}", methods.join(" and ")));
    }
    Ok(given)
}

/// A request, as a host's connectors get it.
pub fn asking(request: &Request) -> JsValue {
    js::object(&[("headers", &plain::record(&request.headers)), ("url", &request.url.as_str().into())])
}

fn settings(options: &JsValue) -> Outcome<Settings> {
    let usual = Settings::default();
    let mock = js::get(options, "mock");
    let base_path = text_option(options, "basePath")?.unwrap_or(usual.base_path);
    if !base_path.starts_with('/') {
        return refuse("basePath", "a path, such as \"/api/maple\"");
    }
    let plan = js::get(&mock, "plan");
    let rate = js::get(&plan, "rate");
    let limit = if rate.is_object() { positive(&rate, "limit") } else { positive(&plan, "rate") }?;
    Ok(Settings {
        base_path: base_path.trim_end_matches('/').to_owned(),
        preview: js::get(&mock, "preview") == true,
        ttl_ms: positive(&js::get(&mock, "recipes"), "ttlDays")?
            .map_or(usual.ttl_ms, |days| (days * 86_400_000.0) as i64),
        rate: Rate {
            limit: limit.map_or(usual.rate.limit, |limit| limit.ceil() as u32),
            window_ms: positive(&rate, "windowMs")?.map_or(usual.rate.window_ms, |ms| ms.ceil() as i64),
        },
    })
}

impl Clock for Connectors {
    fn now(&self) -> i64 {
        Lent(JsValue::UNDEFINED).now()
    }
}

impl Host for Connectors {
    fn recipes(&self) -> Option<&impl RecipeStore> {
        self.recipes.as_ref()
    }

    async fn reviewer(&self, request: &Request) -> Fallible<Reviewer> {
        let Some(identity) = &self.identity else { return Ok(Reviewer::Anyone) };
        let user =
            wait_for_host(js::call(identity, "resolveUser", &[&asking(request)])).await.map_err(message)?;
        if user.is_falsy() {
            return Ok(Reviewer::SignedOut);
        }
        let id = option(&user, "id").ok_or("resolveUser must give null, or a user with an id")?;
        let id = js::json_text(&id).map_err(message)?;
        Ok(Reviewer::SignedIn { name: js::text(&user, "name").unwrap_or(id.clone()), id })
    }

    async fn catalog(&self) -> Fallible<Rc<Catalog>> {
        self.descriptions.catalog(&self.options).await
    }

    fn warn(&self, message: &str) {
        self.options.warn(message);
    }
}

/// Any object with `put` and `get`, the built-in stores included.
struct HostStore(JsValue);

impl RecipeStore for HostStore {
    async fn put(&self, recipe: &Recipe, expires_at: i64) -> Fallible<String> {
        let terms = js::object(&[("expiresAt", &js_sys::Date::new(&(expires_at as f64).into()))]);
        let id = wait_for_host(js::call(&self.0, "put", &[&js::parse(&recipe.to_json()), &terms])).await;
        Ok(id.map_err(message)?.as_string().unwrap_or_default())
    }

    async fn get(&self, id: &str) -> Fallible<Option<Recipe>> {
        let stored = wait_for_host(js::call(&self.0, "get", &[&id.into()])).await.map_err(message)?;
        stored.is_truthy().then(|| js::recipe(&stored).map_err(message)).transpose()
    }
}
