//! `withMockFetch`: the resolver around a server's own `fetch`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Array, Function, Promise};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::outgoing::Outgoing;
use super::released::ReleasedOptions;
use super::transport::Intercepted;
use super::{Resolver, Setup};
use crate::convert::{from_js, is_promise, plain_error, type_error};
use crate::message::{Message, respond};
use crate::task::{TIME_OUT_MS, promise, wait, within};
use maple_core::recipe::{Recipe, link};
use maple_core::resolve::{Changes, Decision, Flight, Landing, MAX_WAIT_MS, Session};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;

const BENEATH_NEXT: &str = "withMockFetch mocks nothing, since Next has wrapped it and would cache its answers. \
    Call the function that it gives, instead of assigning that to globalThis.fetch.";
const UNKNOWN_NEXT: &str = "withMockFetch mocks nothing, since this version of Next does not say when it is \
    filling a cache. Use Next 16.4 or later, or give the nextStorage option.";

members!(struct FetchOptions { recipe: "recipe", next_storage: "nextStorage" });
members!(struct Storage { get_store: "getStore" });
members!(struct NextError { digest: "digest" });

#[wasm_bindgen]
extern "C" {
    /// A `Scope` of pkg-template/server/request-scope.ts.
    pub type Scope;
    #[wasm_bindgen(method, getter)]
    fn changed(this: &Scope) -> Option<bool>;
    #[wasm_bindgen(method, setter)]
    fn set_changed(this: &Scope, changed: bool);
    #[wasm_bindgen(method, setter = hasRecipe)]
    fn set_has_recipe(this: &Scope, has_recipe: bool);
    #[wasm_bindgen(method, getter = holdsUntil)]
    fn holds_until(this: &Scope) -> Option<f64>;
    #[wasm_bindgen(method, setter = holdsUntil)]
    fn set_holds_until(this: &Scope, ms: f64);

    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// Where a call is made: a `Place` of pkg-template/server/next.ts.
#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Place {
    Request,
    Action,
    Prerender,
    Cache,
    Unknown,
}

/// A wrapped `fetch`, with one session.
#[wasm_bindgen]
pub struct Fetcher(Rc<FetchSession>);

/// What every session of a wrapped `fetch` shares.
struct Shared {
    setup: Rc<Setup>,
    options: ReleasedOptions,
    /// Stands for the request's scope, where requests cannot be told apart.
    unscoped: Scope,
    warned: Cell<bool>,
}

struct FetchSession {
    shared: Rc<Shared>,
    resolver: Resolver,
    /// What its last call was made under, once it has had one.
    recipe: RefCell<Option<Option<Recipe>>>,
}

/// One call of the wrapped `fetch`.
struct FetchCall {
    session: Rc<FetchSession>,
    fetch: Function,
    outgoing: Outgoing,
    /// `None` if it is not known which request the call is for.
    scope: Option<Scope>,
}

fn read_recipe(given: &JsValue) -> Outcome<Option<Recipe>> {
    let read = || link::read_pasted(&js::json_text(given)?).map_err(js::invalid);
    given.is_truthy().then(read).transpose()
}

#[wasm_bindgen]
impl Fetcher {
    #[wasm_bindgen(constructor)]
    pub fn new(fetch: &JsValue, options: JsValue) -> Result<Self, JsValue> {
        let options = FetchOptions(options);
        let (recipe, storage) = (options.recipe()?, Storage(options.next_storage()?.value));
        if !fetch.is_function() {
            return refuse("withMockFetch's first argument", "a fetch function");
        }
        if !js_sys::Reflect::has(&options.0, &recipe.name.into())? || is_promise(&recipe)? {
            return refuse("recipe", "what requestRecipe gives, or a function that gives that");
        }
        if !storage.0.is_null_or_undefined() && !storage.get_store()?.is_function() {
            return refuse("nextStorage", "Next's workUnitAsyncStorage");
        }
        if !recipe.is_function() {
            read_recipe(&recipe)?;
        }
        let (options, setup) =
            ReleasedOptions::new(&options.0, |copy| Setup::new(copy, "preview recipe nextStorage"))?;
        let shared = Shared { setup, options, unscoped: js::blank(), warned: false.into() };
        Ok(Self(FetchSession::new(Rc::new(shared))))
    }

    /// The same `fetch`, with a session of its own.
    pub fn fork(&self) -> Self {
        Self(FetchSession::new(self.0.shared.clone()))
    }

    /// Gives what `fetch(...args)` does. `fetch` and `options` are those that it was made with.
    pub fn fetch(
        &self,
        fetch: Function,
        options: JsValue,
        args: Array,
        place: JsValue,
        scope: Option<Scope>,
    ) -> Promise {
        let own = self.0.clone();
        promise(async move {
            let shared = own.shared.clone();
            let answer = async {
                shared.options.fill(&options)?;
                // A `recipe` function may speak for another reviewer each time.
                let needs_own_session = scope.is_none() && FetchOptions(options).recipe()?.is_function();
                let session = if needs_own_session { FetchSession::new(shared.clone()) } else { own };
                let call = FetchCall { session, fetch, outgoing: Outgoing::new(args)?, scope };
                call.answer(from_js(&place).map_err(type_error)?).await
            };
            let answer = answer.await;
            shared.options.release();
            answer
        })
    }

    /// What the page is told of this session, once it has had a call.
    pub fn account(&self) -> Option<String> {
        let recipe = self.0.recipe.borrow().clone()?;
        Some(self.0.resolver.ask(|session| session.account(recipe.as_ref())))
    }
}

impl Shared {
    fn warn_once(&self, warning: &str) {
        if !self.warned.replace(true) {
            self.setup.given.warn(warning);
        }
    }

    /// The recipe of the request that is being served.
    async fn current_recipe(&self) -> Outcome<Option<Recipe>> {
        let given = FetchOptions(self.setup.given.0.clone()).recipe()?;
        if !given.is_function() {
            return read_recipe(&given);
        }
        let called = given.unchecked_ref::<Function>().call0(&JsValue::UNDEFINED);
        match within(TIME_OUT_MS, wait(called)).await.unwrap_or_else(|late| Err(plain_error(late))) {
            Ok(given) => read_recipe(&given),
            // Next throws these to learn that a page is dynamic.
            Err(error) if NextError(error.clone()).digest()?.given().is_some() => Err(error),
            Err(error) => {
                self.setup.given.threw("recipe", &error);
                Ok(None)
            }
        }
    }
}

impl FetchSession {
    fn new(shared: Rc<Shared>) -> Rc<Self> {
        Rc::new(Self { resolver: Resolver::new(shared.setup.clone(), None), shared, recipe: None.into() })
    }
}

impl FetchCall {
    async fn answer(&self, place: Place) -> Outcome {
        let shared = &self.session.shared;
        match place {
            Place::Cache => {}
            Place::Unknown => shared.warn_once(UNKNOWN_NEXT),
            _ if self.outgoing.is_from_next()? => shared.warn_once(BENEATH_NEXT),
            // What is prerendered is everybody's. Asking for the recipe makes the page dynamic instead.
            Place::Prerender => drop(shared.current_recipe().await?),
            Place::Request | Place::Action => {
                return self.resolve(shared.current_recipe().await?, place == Place::Request).await;
            }
        }
        self.pass().await
    }

    async fn pass(&self) -> Outcome {
        wait(self.fetch.apply(&JsValue::UNDEFINED, &self.outgoing.args)).await
    }

    async fn resolve(&self, recipe: Option<Recipe>, changes_bodies: bool) -> Outcome {
        let FetchSession { shared, resolver, .. } = &*self.session;
        let head = (recipe.is_some() || self.scope.is_some()).then(|| self.outgoing.head()).flatten();
        let Some(head) = head.filter(|head| !shared.setup.given.ignores(head)) else {
            return self.pass().await;
        };
        let request = self.outgoing.with_body(head).await?;
        let applied = recipe.as_ref().map(|recipe| recipe.on_a_server(changes_bodies));
        let scope = self.scope.as_ref().unwrap_or(&shared.unscoped);
        resolver.ask(|session| {
            if scope.changed() == Some(true) && applied.as_ref().is_some_and(Recipe::changes_bodies) {
                session.start_guarding();
            }
            if session.recipe() != applied.as_ref() {
                session.take_recipe(applied);
            }
        });
        if recipe.is_some() {
            scope.set_has_recipe(true);
        }
        self.session.recipe.replace(Some(recipe));
        let answer = match resolver.begin(request) {
            Decision::Pass(ticket) => {
                let real = self.pass().await;
                let status = real.as_ref().map_or(Ok(0), |real| Message(real.clone()).status_code())?;
                resolver.ask(|session| session.heard(&ticket, status));
                return real;
            }
            Decision::Mock(flight) => self.mock(*flight).await,
        };
        resolver.ask(Session::drop_bodies);
        if resolver.ask(|session| session.has_mocked_data()) {
            scope.set_changed(true);
        }
        answer
    }

    async fn mock(&self, flight: Flight) -> Outcome {
        let signal = self.outgoing.signal()?;
        let (response, real) = match self.session.resolver.drive(self, &signal, flight).await {
            Landing::Unread(real) | Landing::Pieces(real) => return Ok(real.response.0),
            Landing::Read(real) => {
                (real.response.with_body(&real.body.unwrap_or_default())?, Some(real.response))
            }
            Landing::Made(mut response, real) => {
                // A handler may hand this on as it is, to a cache that every reviewer shares.
                response.headers.set("cache-control", "no-store");
                let real = real.map(|real| real.response);
                (respond(&response, real.as_ref())?, real)
            }
            Landing::Failed(Some(error)) => return Err(error),
            Landing::Failed(None) if signal.is_aborted() => return Err(signal.reason()?.value),
            Landing::Failed(None) => {
                let failure = js_sys::TypeError::new("fetch failed");
                failure.set_cause(&plain_error("Maple Mock did not send this request."));
                return Err(failure.into());
            }
        };
        self.outgoing.set_address(&response, real.as_ref())?;
        Ok(response)
    }
}

impl Intercepted for FetchCall {
    /// The calls of one request share the time, so that a waterfall does not multiply it.
    fn loading_ms(&self) -> Option<u32> {
        let Some(scope) = &self.scope else { return Some(MAX_WAIT_MS) };
        let now = now();
        let end = scope.holds_until().unwrap_or(now + f64::from(MAX_WAIT_MS));
        scope.set_holds_until(end);
        Some((end - now) as u32)
    }

    async fn content(&self) -> Outcome {
        self.outgoing.content().await
    }

    async fn send(&self, changes: Changes) -> Outcome {
        self.fetch.apply(&JsValue::UNDEFINED, &self.outgoing.arguments(changes).await?)
    }
}
