//! The resolver on `Request` and `Response`, for MSW and for a server's `fetch`.

mod fetch;
mod mark;
mod msw;
mod outgoing;
mod released;
mod transport;

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use crate::descriptions::Descriptions;
use crate::message::Message;
use crate::task::wait_for_host;
use maple_core::http::Request;
use maple_core::json::MAX_BYTES;
use maple_core::recipe::Recipe;
use maple_core::resolve::{Changes, Decision, Options, Session, Situation, Writes};
use maple_web::js::{self, Outcome};
use maple_web::options::{Given, refuse};
use maple_web::plain;

/// The options that every resolver takes.
const NAMES: &str = "logger ignore codecs writes reads mutations paths errorBody calls shape schemas";

members!(struct ResolverOptions { writes: "writes", shape: "shape" });

/// A host's options, checked once for any number of sessions.
struct Setup {
    given: Given,
    options: Options,
    descriptions: Descriptions,
}

impl Setup {
    /// `more` names the options that the caller reads itself.
    fn new(given: JsValue, more: &str) -> Outcome<Rc<Self>> {
        let given = Given(given);
        given.check_names(&format!("{NAMES} {more}"))?;
        let mut options = given.read()?;
        options.writes = match (options.writes, ResolverOptions(given.0.clone()).writes()?.given()) {
            (_, None) => Writes::Block,
            (Writes::Ask, _) => {
                return refuse("writes", "\"send\" or \"block\", since there is nobody to ask");
            }
            (writes, _) => writes,
        };
        let descriptions = Descriptions::new(given.0.clone())?;
        options.has_shapes |= !descriptions.is_empty();
        Ok(Rc::new(Self { given, options, descriptions }))
    }

    fn call_shape_option(&self, key: &str) -> Outcome {
        let shape = ResolverOptions(self.given.0.clone()).shape()?.function();
        shape.map_or(Ok(JsValue::UNDEFINED), |shape| shape.call1(&JsValue::UNDEFINED, &key.into()))
    }

    /// A call's shape as JSON: what the `shape` option gave, or else what the documents say.
    async fn shape(&self, key: &str, supplied: Outcome) -> Option<String> {
        let supplied = wait_for_host(supplied)
            .await
            .inspect_err(|error| self.given.warn(&format!("shape threw: {error}")));
        if let Some(shape) = supplied.ok().filter(JsValue::is_object) {
            return js::json_text(&shape).ok();
        }
        let catalog = self.descriptions.catalog(&self.given).await;
        let mut warnings = Vec::from_iter(catalog.as_ref().err().map(ToString::to_string));
        let shape = catalog.ok().and_then(|catalog| catalog.shape(key, &mut warnings));
        warnings.iter().for_each(|warning| self.given.warn(warning));
        shape
    }
}

/// One session.
struct Resolver {
    setup: Rc<Setup>,
    session: RefCell<Session>,
    /// The keys whose shapes are on their way, with what the host's `shape` gave for each.
    lookups: RefCell<Vec<(String, Outcome)>>,
}

impl Resolver {
    fn new(setup: Rc<Setup>, recipe: Option<Recipe>) -> Self {
        let mut session = Session::new(recipe, plain::keep);
        session.options = setup.options.clone();
        Self { setup, session: session.into(), lookups: RefCell::default() }
    }

    /// Asks the session, and logs any problem that it met.
    fn ask<T>(&self, question: impl FnOnce(&mut Session) -> T) -> T {
        let answer = question(&mut self.session.borrow_mut());
        let problems = self.session.borrow_mut().take_untold();
        problems.iter().for_each(|problem| self.setup.given.warn(problem));
        answer
    }

    fn begin(&self, request: Request) -> Decision {
        self.ask(|session| session.begin(request, Situation { page: "/", can_wait: true, can_stream: false }))
    }

    /// Waits for every shape that is wanted, and says whether there was any.
    async fn look_up_shapes(&self) -> bool {
        for key in self.ask(Session::take_wanted_shapes) {
            let supplied = self.setup.call_shape_option(&key);
            self.lookups.borrow_mut().push((key, supplied));
        }
        let lookups = self.lookups.borrow().clone();
        for (key, supplied) in &lookups {
            let shape = self.setup.shape(key, supplied.clone()).await;
            self.ask(|session| session.give_shape(key, &shape.unwrap_or_default()));
            self.lookups.borrow_mut().retain(|(wanted, _)| wanted != key);
        }
        !lookups.is_empty()
    }
}

/// A request's head with the resolver's changes.
fn changed(mut head: Request, changes: &Changes) -> Request {
    head.url = changes.url.clone().unwrap_or(head.url);
    head.headers.remove("content-length");
    for (name, value) in &changes.headers {
        match value {
            Some(value) => head.headers.set(name, value),
            None => head.headers.remove(name),
        }
    }
    head
}

/// The head of a `Request`, with its body as the codecs take it.
async fn with_body(head: Request, request: &Message) -> Request {
    let is_form = head.headers.content_type().starts_with("multipart/form-data");
    match if is_form { request.peek_form().await } else { request.peek().await } {
        Ok(content) => plain::with_content(head, &content, MAX_BYTES),
        Err(_) => Request { partial: true, ..head },
    }
}
