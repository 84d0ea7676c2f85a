//! `withMockFetch`: the resolver around a server's own `fetch`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::loan::Loan;
use super::option;
use super::outgoing::Outgoing;
use super::resolver::{self, Landing, Resolver, Setup, Transport};
use super::task::{spawn, wait, wait_for_host};
use maple_core::recipe::{Recipe, link};
use maple_core::resolve::{Changes, Decision, Flight, MAX_WAIT_MS, Session};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;

const BENEATH_NEXT: &str = "withMockFetch mocks nothing, since Next has wrapped it and would cache its answers. \
    Call the function that it gives, instead of assigning that to globalThis.fetch.";
const UNKNOWN_NEXT: &str = "withMockFetch mocks nothing, since this version of Next does not say when it is \
    filling a cache. Use Next 16.4 or later, or give the nextStorage option.";

/// A wrapped `fetch`, with one session.
#[wasm_bindgen]
pub struct Fetcher(Rc<Calls>);

/// What every session of a wrapped `fetch` shares.
struct Wrapped {
    setup: Rc<Setup>,
    loan: Loan,
    /// Stands for the request's scope, where requests cannot be told apart.
    unscoped: JsValue,
    warned: Cell<bool>,
}

struct Calls {
    wrapped: Rc<Wrapped>,
    resolver: Resolver,
    /// What its last call was made under.
    recipe: RefCell<Option<Option<Recipe>>>,
}

/// One call of the wrapped `fetch`.
struct Fetching {
    calls: Rc<Calls>,
    fetch: JsValue,
    outgoing: Outgoing,
    /// A `Scope` of pkg-template/server/request-scope.ts, if the request is known.
    scope: Option<JsValue>,
}

fn read_recipe(given: &JsValue) -> Outcome<Option<Recipe>> {
    let read = || link::read_pasted(&js::json_text(given)?).map_err(js::invalid);
    given.is_truthy().then(read).transpose()
}

#[wasm_bindgen]
impl Fetcher {
    #[wasm_bindgen(constructor)]
    pub fn new(fetch: &JsValue, options: JsValue) -> Result<Self, JsValue> {
        let recipe = js::get(&options, "recipe");
        if !fetch.is_function() {
            return refuse("withMockFetch's first argument", "a fetch function");
        }
        if !js_sys::Reflect::has(&options, &"recipe".into())? || js::get(&recipe, "then").is_function() {
            return refuse("recipe", "what requestRecipe gives, or a function that gives that");
        }
        if option(&options, "nextStorage").is_some_and(|storage| !js::get(&storage, "getStore").is_function())
        {
            return refuse("nextStorage", "Next's workUnitAsyncStorage");
        }
        if !recipe.is_function() {
            read_recipe(&recipe)?;
        }
        let (loan, setup) = Loan::new(&options, |held| Setup::new(held, "preview recipe nextStorage"))?;
        let wrapped = Wrapped { setup, loan, unscoped: js::object(&[]), warned: false.into() };
        Ok(Self(Calls::new(Rc::new(wrapped))))
    }

    /// The same `fetch`, with a session of its own.
    pub fn fork(&self) -> Self {
        Self(Calls::new(self.0.wrapped.clone()))
    }

    /// A task that gives what `fetch(...args)` does. `fetch` and `options` are those that it was made
    /// with, and `place` is a `Place` of pkg-template/server/next.ts.
    pub fn fetch(
        &self,
        fetch: JsValue,
        options: &JsValue,
        args: Vec<JsValue>,
        place: String,
        scope: JsValue,
    ) -> u32 {
        let (wrapped, scope) = (&self.0.wrapped, Some(scope).filter(JsValue::is_object));
        wrapped.loan.begin(options);
        // Such a function may speak for another reviewer each time.
        let is_shared = scope.is_none() && wrapped.recipe().is_function();
        let calls = if is_shared { self.fork().0 } else { self.0.clone() };
        spawn(
            async move { Fetching { calls, fetch, outgoing: Outgoing::new(args), scope }.answer(&place).await },
        )
    }

    /// What the page is told of this session, once it has had a call.
    pub fn account(&self) -> Option<String> {
        let recipe = self.0.recipe.borrow().clone()?;
        Some(self.0.resolver.ask(|session| session.account(recipe.as_ref())))
    }
}

impl Wrapped {
    fn recipe(&self) -> JsValue {
        js::get(&self.setup.given.0, "recipe")
    }

    fn warn_once(&self, warning: &str) {
        if !self.warned.replace(true) {
            self.setup.given.warn(warning);
        }
    }

    /// The recipe of the request that is being served.
    async fn current_recipe(&self) -> Outcome<Option<Recipe>> {
        let given = self.recipe();
        if !given.is_function() {
            return read_recipe(&given);
        }
        match wait_for_host(js::apply(&given, &JsValue::UNDEFINED, &[])).await {
            Ok(given) => read_recipe(&given),
            // Next throws these to learn that a page is dynamic.
            Err(signal) if option(&signal, "digest").is_some() => Err(signal),
            Err(error) => {
                self.setup.given.threw("recipe", &error);
                Ok(None)
            }
        }
    }
}

impl Calls {
    fn new(wrapped: Rc<Wrapped>) -> Rc<Self> {
        Rc::new(Self { resolver: Resolver::new(wrapped.setup.clone(), None), wrapped, recipe: None.into() })
    }
}

impl Fetching {
    async fn answer(&self, place: &str) -> Outcome {
        let wrapped = &self.calls.wrapped;
        match place {
            "cache" => {}
            "unknown" => wrapped.warn_once(UNKNOWN_NEXT),
            _ if self.outgoing.is_from_next() => wrapped.warn_once(BENEATH_NEXT),
            // What is prerendered is everybody's. Asking for the recipe makes the page dynamic instead.
            "prerender" => drop(wrapped.current_recipe().await?),
            _ => return self.resolve(wrapped.current_recipe().await?, place != "action").await,
        }
        self.pass().await
    }

    async fn pass(&self) -> Outcome {
        wait(self.send(Changes::default()).await).await
    }

    async fn resolve(&self, recipe: Option<Recipe>, changes_bodies: bool) -> Outcome {
        let Calls { wrapped, resolver, .. } = &*self.calls;
        let head = (recipe.is_some() || self.scope.is_some()).then(|| self.outgoing.head()).flatten();
        let Some(head) = head.filter(|head| !wrapped.setup.given.ignores(head)) else {
            return self.pass().await;
        };
        let request = self.outgoing.with_body(head).await;
        let (applied, scope) = (
            recipe.as_ref().map(|recipe| recipe.on_a_server(changes_bodies)),
            self.scope.as_ref().unwrap_or(&wrapped.unscoped),
        );
        resolver.ask(|session| {
            if js::flag(scope, "changed") && applied.as_ref().is_some_and(Recipe::changes_bodies) {
                session.start_guarding();
            }
            if session.recipe() != applied.as_ref() {
                session.take_recipe(applied);
            }
        });
        if recipe.is_some() {
            js::set(scope, "hasRecipe", &JsValue::TRUE);
        }
        self.calls.recipe.replace(Some(recipe));
        let answer = match resolver.begin(request) {
            Decision::Pass(ticket) => {
                let real = self.pass().await;
                let status = real.as_ref().map_or(0.0, |real| js::number(real, "status"));
                resolver.ask(|session| session.heard(&ticket, status as u16));
                return real;
            }
            Decision::Mock(mut flight) => self.fly(&mut flight).await,
        };
        resolver.ask(Session::drop_bodies);
        if resolver.ask(|session| session.has_mocked_data()) {
            js::set(scope, "changed", &JsValue::TRUE);
        }
        answer
    }

    async fn fly(&self, flight: &mut Flight) -> Outcome {
        let (response, real) = match self.calls.resolver.fly(self, flight).await? {
            Landing::Real(real, None) => return Ok(real),
            Landing::Real(real, Some(read)) => (resolver::copied(&real, &read)?, Some(real)),
            Landing::Made(mut response, real) => {
                // A handler may hand this on as it is, to a cache that every reviewer shares.
                response.headers.set("cache-control", "no-store");
                (resolver::rebuilt(&response, real.as_ref())?, real)
            }
            Landing::Lost(Some(error)) => return Err(error),
            Landing::Lost(None) if resolver::is_aborted(self) => {
                return Err(js::get(&self.signal(), "reason"));
            }
            Landing::Lost(None) => {
                let failure = js::error("TypeError", "fetch failed");
                js::set(&failure, "cause", &js::error("Error", "Maple Mock did not send this request."));
                return Err(failure);
            }
        };
        self.outgoing.locate(&response, real.as_ref());
        Ok(response)
    }
}

impl Drop for Fetching {
    fn drop(&mut self) {
        self.calls.wrapped.loan.end();
    }
}

impl Transport for Fetching {
    fn signal(&self) -> JsValue {
        self.outgoing.member("signal")
    }

    /// The calls of one request share the time, so that a waterfall does not multiply it.
    async fn hold(&self, flight: &Flight) -> Outcome<bool> {
        let now = js::call(&js::global("performance"), "now", &[])?.as_f64().unwrap_or_default();
        let scope = self.scope.clone().unwrap_or_else(|| js::object(&[]));
        let end = js::get(&scope, "holdsUntil").as_f64().unwrap_or(now + f64::from(MAX_WAIT_MS));
        js::set(&scope, "holdsUntil", &end.into());
        resolver::pause(&self.signal(), Some((end - now) as u32)).await?;
        Ok(!resolver::is_aborted(self) && self.calls.resolver.ask(|session| session.end_hold(flight)))
    }

    async fn content(&self) -> Outcome {
        self.outgoing.content().await
    }

    async fn send(&self, changes: Changes) -> Outcome {
        let args = self.outgoing.arguments(changes).await?;
        js::apply(&self.fetch, &JsValue::UNDEFINED, &args.iter().collect::<Vec<_>>())
    }
}
