//! `mockHandlers`: the resolver inside an MSW request handler.

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::transport::Intercepted;
use super::{Resolver, Setup, changed, mark, with_body};
use crate::convert::plain_error;
use crate::host::JsHost;
use crate::message::{self, Init, Message, Signal, network_error, respond};
use crate::task::promise;
use maple_backend::platform::Random;
use maple_core::recipe::link;
use maple_core::resolve::{Changes, Decision, Landing};
use maple_web::js::{self, Outcome};
use maple_web::plain;

#[wasm_bindgen]
pub struct Handler {
    resolver: Rc<Resolver>,
    mark: String,
}

/// A `Request` that MSW has handed to the handler with this mark.
struct Handled {
    request: Message,
    mark: String,
}

#[wasm_bindgen]
impl Handler {
    #[wasm_bindgen(constructor)]
    pub fn new(recipe: &JsValue, options: JsValue) -> Result<Self, JsValue> {
        // A test has no page to be on, so a recipe copied from the box applies whatever its route.
        let recipe = link::read_pasted(&js::json_text(recipe)?).map_err(js::invalid)?.without_routes();
        let setup = Setup::new(options, "identity")?;
        let mark = format!("maple-{:08x};", JsHost::default().random().map_err(plain_error)? as u32);
        Ok(Self { resolver: Rc::new(Resolver::new(setup, Some(recipe))), mark })
    }

    /// Gives a `Response`; or `true` for a request that this handler forwarded, and `false` for one that it leaves alone.
    pub fn handle(&self, request: JsValue) -> Promise {
        let (resolver, handled) =
            (self.resolver.clone(), Handled { request: Message(request), mark: self.mark.clone() });
        promise(async move { handled.answer(&resolver).await })
    }
}

impl Handled {
    async fn answer(&self, resolver: &Resolver) -> Outcome {
        if mark::take(&self.request)?.contains(&self.mark) {
            return Ok(true.into());
        }
        let head = self.request.head()?;
        if resolver.setup.given.ignores(&head) {
            return Ok(false.into());
        }
        let Decision::Mock(flight) = resolver.begin(with_body(head, &self.request).await) else {
            return Ok(false.into());
        };
        match resolver.drive(self, &Signal(self.request.signal()?.value), *flight).await {
            Landing::Made(response, real) => respond(&response, real.as_ref().map(|real| &real.response)),
            Landing::Unread(real) | Landing::Read(real) | Landing::Pieces(real) => {
                if real.response.status_code()? == 0 {
                    return Ok(real.response.0);
                }
                // Given the real response, MSW would decode its body a second time.
                real.response.with_body(&real.body.unwrap_or(real.response.body()?.value))
            }
            Landing::Failed(_) => network_error(),
        }
    }
}

impl Intercepted for Handled {
    fn loading_ms(&self) -> Option<u32> {
        None
    }

    async fn content(&self) -> Outcome {
        self.request.peek().await
    }

    async fn send(&self, changes: Changes) -> Outcome {
        let Self { request, mark } = self;
        let mut head = changed(request.head()?, &changes);
        mark::put(&mut head, &(mark::take(request)? + mark))?;
        let init = Init::with_headers(&plain::pairs(&head.headers));
        init.set_body(&match changes.body {
            Some(body) => plain::view(&body),
            None => request.peek().await?,
        });
        init.set_method(&request.method()?.value);
        init.set_credentials(&request.credentials()?.value);
        init.set_redirect(&request.redirect()?.value);
        init.set_signal(&request.signal()?.value);
        message::fetch(&head.url, &init)
    }
}
