//! `mockHandlers`: the resolver inside an MSW request handler.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::machine::{self, Lent};
use super::mark;
use super::resolver::{self, Landing, Resolver, Setup, Transport};
use super::task::spawn;
use maple_backend::connector::Machine;
use maple_core::recipe::{Recipe, link};
use maple_core::resolve::{Changes, Decision, Flight};
use maple_web::js::{self, Outcome};
use maple_web::plain;

#[wasm_bindgen]
pub struct Handler {
    resolver: Rc<Resolver>,
    mark: String,
}

/// A `Request` that MSW has handed to the handler with this mark.
struct Handled {
    request: JsValue,
    mark: String,
}

#[wasm_bindgen]
impl Handler {
    #[wasm_bindgen(constructor)]
    pub fn new(recipe: &JsValue, options: JsValue) -> Result<Self, JsValue> {
        // A test has no page to be on, so a recipe copied from the box applies whatever its route.
        let recipe =
            Recipe { route: None, ..link::read_pasted(&js::json_text(recipe)?).map_err(js::invalid)? };
        let setup = Setup::new(options, "identity")?;
        let mark = format!("maple-{:08x};", Lent(JsValue::UNDEFINED).random()? as u32);
        Ok(Self { resolver: Rc::new(Resolver::new(setup, Some(recipe))), mark })
    }

    /// A task that gives a `Response`; or `true` for a request that this handler forwarded, and
    /// `false` for one that is none of its business.
    pub fn handle(&self, request: JsValue) -> u32 {
        let (resolver, handled) = (self.resolver.clone(), Handled { request, mark: self.mark.clone() });
        spawn(async move { handled.answer(&resolver).await })
    }
}

impl Handled {
    async fn answer(&self, resolver: &Resolver) -> Outcome {
        if mark::take(&self.request).contains(&self.mark) {
            return Ok(true.into());
        }
        let head = machine::head_of(&self.request);
        if resolver.setup.given.ignores(&head) {
            return Ok(false.into());
        }
        let Decision::Mock(mut flight) = resolver.begin(resolver::with_body(head, &self.request).await)
        else {
            return Ok(false.into());
        };
        match resolver.fly(self, &mut flight).await? {
            Landing::Made(response, real) => resolver::rebuilt(&response, real.as_ref()),
            Landing::Real(opaque, _) if js::get(&opaque, "status") == 0 => Ok(opaque),
            // MSW would decode the real response's body a second time.
            Landing::Real(real, read) => {
                resolver::copied(&real, &read.unwrap_or_else(|| js::get(&real, "body")))
            }
            Landing::Lost(_) => js::call(&js::global("Response"), "error", &[]),
        }
    }
}

impl Transport for Handled {
    fn signal(&self) -> JsValue {
        js::get(&self.request, "signal")
    }

    async fn hold(&self, _: &Flight) -> Outcome<bool> {
        resolver::pause(&self.signal(), None).await.map(|()| false)
    }

    async fn content(&self) -> Outcome {
        resolver::content(&self.request).await
    }

    async fn send(&self, changes: Changes) -> Outcome {
        let mut head = resolver::changed(machine::head_of(&self.request), &changes);
        mark::put(&mut head, &(mark::take(&self.request) + &self.mark));
        let body = match changes.body {
            Some(body) => plain::view(&body),
            None => resolver::content(&self.request).await?,
        };
        let init = js::object(&[("headers", &plain::pairs(&head.headers)), ("body", &body)]);
        for name in ["method", "credentials", "redirect", "signal"] {
            js::set(&init, name, &js::get(&self.request, name));
        }
        js::apply(&js::global("fetch"), &JsValue::UNDEFINED, &[&head.url.into(), &init])
    }
}
