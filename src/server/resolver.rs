//! The resolver's steps, carried out on `Request` and `Response` for MSW and for a server's `fetch`.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::descriptions::Descriptions;
use super::task::{wait, wait_for_host};
use super::{machine, option};
use maple_core::http::{Headers, Request, Response};
use maple_core::json::MAX_BYTES;
use maple_core::recipe::Recipe;
use maple_core::resolve::{Changes, Decision, Flight, Options, Reading, Session, Situation, Step, Writes};
use maple_web::js::{self, Outcome};
use maple_web::options::{Given, refuse};
use maple_web::plain::{self, Held};

/// The options that every resolver takes.
const NAMES: &str = "logger ignore codecs writes reads mutations paths errorBody calls shape schemas";

/// A host's options, checked once for any number of sessions.
pub struct Setup {
    pub given: Given,
    options: Options,
    descriptions: Descriptions,
}

impl Setup {
    /// `more` names the options that the caller reads itself.
    pub fn new(given: JsValue, more: &str) -> Outcome<Rc<Self>> {
        let given = Given(given);
        given.check_names(&format!("{NAMES} {more}"))?;
        let mut options = given.read()?;
        options.writes = match (options.writes, option(&given.0, "writes")) {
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
}

/// How one request waits, and reaches its server.
pub trait Transport {
    /// Its `AbortSignal`, if it has one.
    fn signal(&self) -> JsValue;
    /// Waits for as long as `loading` lasts. False if the request is then to fail.
    async fn hold(&self, flight: &Flight) -> Outcome<bool>;
    /// The whole of its body, as a buffer.
    async fn content(&self) -> Outcome;
    /// Gives the promise of a `Response`.
    async fn send(&self, changes: Changes) -> Outcome;
}

/// How a flight ends.
pub enum Landing {
    /// With a response of ours, and the real one if there was any.
    Made(Response, Option<JsValue>),
    /// With the real response, and its bytes if they have been read.
    Real(JsValue, Option<JsValue>),
    /// With no response: as `fetch` rejected, or else by our decision or an abort.
    Lost(Option<JsValue>),
}

pub struct Resolver {
    pub setup: Rc<Setup>,
    session: RefCell<Session>,
    /// The keys whose shapes are on their way, with what the host's `shape` gave for each.
    lookups: RefCell<Vec<(String, Outcome)>>,
}

impl Resolver {
    pub fn new(setup: Rc<Setup>, recipe: Option<Recipe>) -> Self {
        let mut session = Session::new(recipe, plain::keep);
        session.options = setup.options.clone();
        Self { setup, session: session.into(), lookups: RefCell::default() }
    }

    pub fn ask<T>(&self, question: impl FnOnce(&mut Session) -> T) -> T {
        let answer = question(&mut self.session.borrow_mut());
        let problems = self.session.borrow_mut().take_untold();
        problems.iter().for_each(|problem| self.setup.given.warn(problem));
        answer
    }

    pub fn begin(&self, request: Request) -> Decision {
        self.ask(|session| session.begin(request, Situation { page: "/", can_wait: true, can_stream: false }))
    }

    pub async fn fly(&self, transport: &impl Transport, flight: &mut Flight) -> Outcome<Landing> {
        let landing = self.follow(transport, flight).await;
        if is_aborted(transport) {
            self.ask(|session| session.abandon(flight));
        }
        landing
    }

    async fn follow(&self, transport: &impl Transport, flight: &mut Flight) -> Outcome<Landing> {
        while !is_aborted(transport) {
            match self.ask(|session| session.advance(flight)) {
                Step::Park if self.look_up_shapes().await? || transport.hold(flight).await? => {}
                Step::Delay(ms) => pause(&transport.signal(), Some(ms)).await?,
                Step::Read => {
                    let content =
                        transport.content().await.ok().filter(|content| plain::size(content) <= MAX_BYTES);
                    flight.give_body(content.as_ref().map(plain::bytes));
                }
                Step::Send(changes) => return self.forward(transport, flight, changes).await,
                Step::Respond(response) => return Ok(Landing::Made(response, None)),
                Step::Park | Step::Fail => break,
            }
        }
        Ok(Landing::Lost(None))
    }

    /// Waits for every shape that is wanted, and says whether there was any.
    async fn look_up_shapes(&self) -> Outcome<bool> {
        let Setup { given, descriptions, .. } = &*self.setup;
        for key in self.ask(Session::take_wanted_shapes) {
            let ask = |shape| js::apply(&shape, &JsValue::UNDEFINED, &[&key.as_str().into()]);
            let supplied = option(&given.0, "shape").map_or(Ok(JsValue::UNDEFINED), ask);
            self.lookups.borrow_mut().push((key, supplied));
        }
        let lookups = self.lookups.borrow().clone();
        for (key, supplied) in &lookups {
            let supplied =
                wait_for_host(supplied.clone()).await.inspect_err(|error| given.threw("shape", error));
            let mut warnings = Vec::new();
            let shape = match supplied.ok().filter(JsValue::is_object) {
                Some(shape) => js::json_text(&shape).ok(),
                None => match descriptions.catalog(given).await {
                    Ok(catalog) => catalog.shape(key, &mut warnings),
                    Err(problem) => {
                        warnings.push(problem);
                        None
                    }
                },
            };
            warnings.iter().for_each(|warning| given.warn(warning));
            self.ask(|session| session.give_shape(key, &shape.unwrap_or_default()));
            self.lookups.borrow_mut().retain(|(wanted, _)| wanted != key);
        }
        Ok(!lookups.is_empty())
    }

    async fn forward(
        &self,
        transport: &impl Transport,
        flight: &mut Flight,
        changes: Changes,
    ) -> Outcome<Landing> {
        let real = match wait(transport.send(changes).await).await {
            Ok(real) => real,
            Err(error) => return Ok(self.lost(transport, flight, error)),
        };
        let (status, headers) = (js::number(&real, "status") as u16, machine::headers_of(&real));
        let read = match self.ask(|session| session.reading(flight, status, &headers)) {
            Reading::Through | Reading::Pieces => return Ok(Landing::Real(real, None)),
            Reading::Head => None,
            Reading::Whole => match wait(js::call(&real, "arrayBuffer", &[])).await {
                Ok(buffer) => Some(buffer),
                Err(error) => return Ok(self.lost(transport, flight, error)),
            },
        };
        let held = Held::whole(status, js::get(&real, "headers"), read.clone().unwrap_or("".into()));
        let Some(response) = self.ask(|session| session.finish(flight, Some(held))) else {
            return Ok(Landing::Real(real, read));
        };
        if read.is_none() {
            // An unread body keeps its connection.
            let cancelled = js::call(&js::get(&real, "body"), "cancel", &[]).unwrap_or_default();
            js::run(&cancelled, "catch", &[&js::global("Boolean")]);
        }
        Ok(Landing::Made(response, Some(real)))
    }

    fn lost(&self, transport: &impl Transport, flight: &mut Flight, error: JsValue) -> Landing {
        // A framework's `fetch` may throw errors of its own, which are no outage to stand in for.
        let is_outage = js::get(&error, "name") == "TypeError" && !is_aborted(transport);
        let stand_in = is_outage.then(|| self.ask(|session| session.finish(flight, None))).flatten();
        stand_in.map_or(Landing::Lost(Some(error)), |response| Landing::Made(response, None))
    }
}

/// A request's head with the resolver's changes.
pub fn changed(mut head: Request, changes: &Changes) -> Request {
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

/// A `Request`'s bytes, or `null`, from a copy so that others can still read them. Only reading
/// tells whether there are any, since Firefox's `Request` has no `body`.
pub async fn content(request: &JsValue) -> Outcome {
    let buffer = wait(js::call(&js::call(request, "clone", &[])?, "arrayBuffer", &[])).await?;
    Ok(if plain::size(&buffer) == 0 { JsValue::NULL } else { buffer })
}

/// The head of a `Request`, with its body as the codecs take it.
pub async fn with_body(head: Request, request: &JsValue) -> Request {
    let read = if head.headers.content_type().starts_with("multipart/form-data") {
        wait(js::call(request, "clone", &[]).and_then(|copy| js::call(&copy, "formData", &[]))).await
    } else {
        content(request).await
    };
    match read {
        Ok(content) => plain::with_content(head, &content, MAX_BYTES),
        Err(_) => Request { partial: true, ..head },
    }
}

pub fn is_aborted(transport: &impl Transport) -> bool {
    js::flag(&transport.signal(), "aborted")
}

/// Waits for a time, or with none for ever; an abort ends either.
pub async fn pause(signal: &JsValue, ms: Option<u32>) -> Outcome<()> {
    let (mut timer, mut listener) = (JsValue::UNDEFINED, JsValue::UNDEFINED);
    let paused = js_sys::Promise::new(&mut |end, _| {
        js::run(signal, "addEventListener", &[&"abort".into(), &end]);
        if let Some(ms) = ms {
            timer = js::call(&js::globals(), "setTimeout", &[&end, &ms.into()]).unwrap_or_default();
        }
        listener = end.into();
    });
    wait(Ok(paused.into())).await?;
    js::run(signal, "removeEventListener", &[&"abort".into(), &listener]);
    js::call(&js::globals(), "clearTimeout", &[&timer]).map(drop)
}

/// A `Response` for one of ours.
pub fn rebuilt(response: &Response, real: Option<&JsValue>) -> Outcome {
    machine::respond(response.status, &with_cookies(&response.headers, real)?, &plain::view(&response.body))
}

/// A `Response` like the real one, around a body that `fetch` has already decoded.
pub fn copied(real: &JsValue, body: &JsValue) -> Outcome {
    let mut headers = machine::headers_of(real);
    if headers.get("content-encoding").is_some() {
        ["content-encoding", "content-length"].into_iter().for_each(|name| headers.remove(name));
    }
    machine::respond(js::number(real, "status") as u16, &with_cookies(&headers, Some(real))?, body)
}

/// Header pairs with each of the real answer's cookies on its own, since they cannot be joined by commas.
fn with_cookies(headers: &Headers, real: Option<&JsValue>) -> Outcome {
    let pairs = plain::pairs(&headers.iter().filter(|(name, _)| *name != "set-cookie").collect());
    let cookies = real.and_then(|real| js::call(&js::get(real, "headers"), "getSetCookie", &[]).ok());
    for cookie in js::items(&cookies.unwrap_or_default()) {
        js::call(&pairs, "push", &[&js::array(&[&"set-cookie".into(), &cookie])])?;
    }
    Ok(pairs)
}
