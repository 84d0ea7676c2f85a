//! `mockHandlers`: the resolver's steps, carried out inside an MSW request handler.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::descriptions::Descriptions;
use super::machine::{self, Lent};
use super::task::{spawn, wait};
use super::{mark, option};
use crate::connector::Machine;
use crate::http::{Headers, Request, Response};
use crate::js::{self, Outcome};
use crate::json::MAX_BYTES;
use crate::options::{Given, refuse};
use crate::plain::{self, Held};
use crate::recipe::{Recipe, link};
use crate::resolve::{Changes, Decision, Flight, Reading, Session, Situation, Step, Writes};

const NAMES: &str = "logger ignore codecs writes reads paths errorBody calls shape schemas";

#[wasm_bindgen]
pub struct Handler(Rc<Mock>);

struct Mock {
    session: RefCell<Session>,
    options: Given,
    descriptions: Descriptions,
    mark: String,
    /// The keys whose shapes are on their way, with what the host's `shape` gave for each.
    lookups: RefCell<Vec<(String, Outcome)>>,
}

#[wasm_bindgen]
impl Handler {
    #[wasm_bindgen(constructor)]
    pub fn new(recipe: &JsValue, options: JsValue) -> Result<Self, JsValue> {
        // A test has no page to be on, so a recipe copied from the box applies whatever its route.
        let recipe =
            Recipe { route: None, ..link::read_pasted(&js::json_text(recipe)?).map_err(js::invalid)? };
        let mut session = Session::new(Some(recipe), plain::keep);
        let options = Given(options);
        options.check_names(NAMES)?;
        session.options = options.read()?;
        session.options.writes = match (session.options.writes, option(&options.0, "writes")) {
            (_, None) => Writes::Send,
            (Writes::Ask, _) => {
                return refuse("writes", "\"send\" or \"block\", since there is nobody to ask");
            }
            (writes, _) => writes,
        };
        let descriptions = Descriptions::new(js::get(&options.0, "schemas"))?;
        session.options.has_shapes |= !descriptions.is_empty();
        let mark = format!("maple-{:08x};", Lent(JsValue::UNDEFINED).random()? as u32);
        Ok(Self(Rc::new(Mock {
            session: session.into(),
            options,
            descriptions,
            mark,
            lookups: RefCell::default(),
        })))
    }

    /// A task that gives a `Response`; or `true` for a request that this handler forwarded, and
    /// `false` for one that is none of its business.
    pub fn handle(&self, request: JsValue) -> u32 {
        let mock = self.0.clone();
        spawn(async move { mock.handle(&request).await })
    }
}

impl Mock {
    fn ask<T>(&self, question: impl FnOnce(&mut Session) -> T) -> T {
        let answer = question(&mut self.session.borrow_mut());
        let problems = self.session.borrow_mut().take_untold();
        problems.iter().for_each(|problem| self.options.warn(problem));
        answer
    }

    async fn handle(&self, given: &JsValue) -> Outcome {
        if mark::take(given).contains(&self.mark) {
            return Ok(true.into());
        }
        let head = machine::head_of(given);
        if self.options.ignores(&head) {
            return Ok(false.into());
        }
        let request = Request { body: readable_body(given, &head.headers).await, ..head };
        let situation = Situation { page: "/", can_wait: true, can_stream: false };
        let Decision::Mock(mut flight) = self.ask(|session| session.begin(request, situation)) else {
            return Ok(false.into());
        };
        let answered = self.fly(given, &mut flight).await;
        if is_aborted(given) {
            self.ask(|session| session.abandon(&flight));
        }
        answered?.map_or_else(|| js::call(&js::global("Response"), "error", &[]), Ok)
    }

    /// `None` is a network error.
    async fn fly(&self, given: &JsValue, flight: &mut Flight) -> Outcome<Option<JsValue>> {
        while !is_aborted(given) {
            match self.ask(|session| session.advance(flight)) {
                Step::Park if self.look_up_shapes().await? => {}
                Step::Park => pause(given, None).await?,
                Step::Delay(ms) => pause(given, Some(ms)).await?,
                Step::Send(changes) => return self.forward(given, flight, changes).await,
                Step::Respond(response) => return rebuilt(&response, None).map(Some),
                Step::Fail => break,
            }
        }
        Ok(None)
    }

    /// Waits for every shape that is wanted, and says whether there was any.
    async fn look_up_shapes(&self) -> Outcome<bool> {
        for key in self.ask(Session::take_wanted_shapes) {
            let ask = |shape| js::apply(&shape, &JsValue::UNDEFINED, &[&key.as_str().into()]);
            let supplied = option(&self.options.0, "shape").map_or(Ok(JsValue::UNDEFINED), ask);
            self.lookups.borrow_mut().push((key, supplied));
        }
        let lookups = self.lookups.borrow().clone();
        for (key, supplied) in &lookups {
            let supplied =
                wait(supplied.clone()).await.inspect_err(|error| self.options.threw("shape", error));
            let mut warnings = Vec::new();
            let shape = match supplied.ok().filter(JsValue::is_object) {
                Some(shape) => js::json_text(&shape).ok(),
                None => match self.descriptions.catalog(&self.options).await {
                    Ok(catalog) => catalog.shape(key, &mut warnings),
                    Err(problem) => {
                        warnings.push(problem);
                        None
                    }
                },
            };
            warnings.iter().for_each(|warning| self.options.warn(warning));
            self.ask(|session| session.give_shape(key, &shape.unwrap_or_default()));
            self.lookups.borrow_mut().retain(|(wanted, _)| wanted != key);
        }
        Ok(!lookups.is_empty())
    }

    async fn forward(
        &self,
        given: &JsValue,
        flight: &mut Flight,
        changes: Changes,
    ) -> Outcome<Option<JsValue>> {
        let Ok(real) = wait(self.send(given, changes).await).await else { return self.lost(given, flight) };
        let (status, mut headers) = (js::number(&real, "status") as u16, machine::headers_of(&real));
        let (body, held) = match self.ask(|session| session.reading(flight, status, &headers)) {
            Reading::Through | Reading::Pieces => (js::get(&real, "body"), None),
            Reading::Head => (js::get(&real, "body"), Some("".into())),
            Reading::Whole => match wait(js::call(&real, "arrayBuffer", &[])).await {
                Ok(buffer) => (buffer.clone(), Some(buffer)),
                Err(_) => return self.lost(given, flight),
            },
        };
        let held = held.map(|body| Held::whole(status, js::get(&real, "headers"), body));
        if let Some(response) = held.and_then(|held| self.ask(|session| session.finish(flight, Some(held)))) {
            return rebuilt(&response, Some(&real)).map(Some);
        }
        if status == 0 {
            return Ok(Some(real));
        }
        // `fetch` has decoded the body, and MSW would decode it again.
        if headers.get("content-encoding").is_some() {
            ["content-encoding", "content-length"].into_iter().for_each(|name| headers.remove(name));
        }
        machine::respond(status, &with_cookies(&headers, Some(&real))?, &body).map(Some)
    }

    fn lost(&self, given: &JsValue, flight: &mut Flight) -> Outcome<Option<JsValue>> {
        let stand_in =
            (!is_aborted(given)).then(|| self.ask(|session| session.finish(flight, None))).flatten();
        stand_in.map(|response| rebuilt(&response, None)).transpose()
    }

    /// Gives the promise of `fetch`.
    async fn send(&self, given: &JsValue, changes: Changes) -> Outcome {
        let mut head = machine::head_of(given);
        head.url = changes.url.unwrap_or(head.url);
        head.headers.remove("content-length");
        for (name, value) in &changes.headers {
            match value {
                Some(value) => head.headers.set(name, value),
                None => head.headers.remove(name),
            }
        }
        mark::put(&mut head, &(mark::take(given) + &self.mark));
        let body = match changes.body {
            Some(body) => plain::view(&body),
            None => content(given).await?,
        };
        let init = js::object(&[("headers", &plain::pairs(&head.headers)), ("body", &body)]);
        for name in ["method", "credentials", "redirect", "signal"] {
            js::set(&init, name, &js::get(given, name));
        }
        js::apply(&js::global("fetch"), &JsValue::UNDEFINED, &[&head.url.into(), &init])
    }
}

/// A request's bytes, or `null`, from a copy so that later handlers can still read them. Only reading
/// tells whether there are any, since Firefox's `Request` has no `body`.
async fn content(request: &JsValue) -> Outcome {
    let buffer = wait(js::call(&js::call(request, "clone", &[])?, "arrayBuffer", &[])).await?;
    Ok(if plain::size(&buffer) == 0 { JsValue::NULL } else { buffer })
}

/// A request's body as the codecs take it.
async fn readable_body(request: &JsValue, headers: &Headers) -> Option<Vec<u8>> {
    if headers.content_type().starts_with("multipart/form-data") {
        let copy = js::call(request, "clone", &[]).ok()?;
        return Some(
            plain::fields(&wait(js::call(&copy, "formData", &[])).await.ok()?, MAX_BYTES).into_bytes(),
        );
    }
    let buffer = content(request).await.ok()?;
    (1..=MAX_BYTES).contains(&plain::size(&buffer)).then(|| plain::bytes(&buffer))
}

fn is_aborted(request: &JsValue) -> bool {
    js::get(&js::get(request, "signal"), "aborted").is_truthy()
}

/// Waits for a time, or with none for ever; an abort ends either.
async fn pause(request: &JsValue, ms: Option<u32>) -> Outcome<()> {
    let mut timer = JsValue::UNDEFINED;
    let paused = js_sys::Promise::new(&mut |end, _| {
        drop(js::call(&js::get(request, "signal"), "addEventListener", &[&"abort".into(), &end]));
        if let Some(ms) = ms {
            timer = js::call(&js_sys::global(), "setTimeout", &[&end, &ms.into()]).unwrap_or_default();
        }
    });
    wait(Ok(paused.into())).await?;
    js::call(&js_sys::global(), "clearTimeout", &[&timer]).map(drop)
}

fn rebuilt(response: &Response, real: Option<&JsValue>) -> Outcome {
    machine::respond(response.status, &with_cookies(&response.headers, real)?, &plain::view(&response.body))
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
