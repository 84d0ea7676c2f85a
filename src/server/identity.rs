//! `mock.identity`, as the route asks for it.

use wasm_bindgen::prelude::*;

use super::route::Connectors;
use super::task::wait_for_host;
use super::{message, option};
use maple_backend::platform::Fallible;
use maple_backend::route::identity::Identities;
use maple_core::http::Request;
use maple_core::json::Doc;
use maple_core::layers::{Identity, Rules, Server};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;
use maple_web::plain;

/// What an identity is made of. Whatever else the host's object has, such as a token, is left alone.
const FIELDS: [&str; 3] = ["role", "roles", "permissions"];

pub struct Declared {
    given: JsValue,
    rules: Rules,
}

impl Declared {
    /// From the route's `mock` option.
    pub fn new(mock: &JsValue) -> Outcome<Option<Self>> {
        let Some(given) = option(mock, "identity") else { return Ok(None) };
        if js::get(&given, "resolveUser").is_function() {
            return refuse("an identity connector", "outside mock: createRoute({ identity })");
        }
        let rules = Rules::parse(&js::json_text(&given)?);
        let mut rules = rules.map_err(|why| js::error("TypeError", &format!("Maple Mock: mock.{why}")))?;
        rules.server = match option(&given, "read") {
            Some(read) if !read.is_function() => {
                return refuse("mock.identity.read", "a function of the request");
            }
            Some(_) if rules.call.is_some() => {
                return refuse("mock.identity", "given call or read, and not both");
            }
            read => read.map(|_| Server::default()),
        };
        Ok(Some(Self { given, rules }))
    }
}

impl Identities for Connectors {
    fn rules(&self) -> Option<&Rules> {
        self.declared.as_ref().map(|declared| &declared.rules)
    }

    async fn read(&self, request: &Request) -> Fallible<Option<Identity>> {
        let Some(Declared { given, .. }) = &self.declared else { return Ok(None) };
        let init = js::object(&[("headers", &plain::pairs(&request.headers))]);
        let request = js::construct("Request", &[&request.url.as_str().into(), &init]).map_err(message)?;
        let real = wait_for_host(js::call(given, "read", &[&request])).await.map_err(message)?;
        if real.is_falsy() {
            return Ok(None);
        }
        let json = json_of(&real).map_err(message)?;
        let identity = Doc::parse(json.as_bytes()).ok().and_then(|doc| Identity::read(doc.root()));
        identity
            .filter(|_| real.is_object())
            .map(Some)
            .ok_or("it must give null, { role } or { roles }".to_owned())
    }
}

/// The identity in a host's object, as JSON. A `Set` of names is a list.
pub fn json_of(real: &JsValue) -> Outcome<String> {
    let fields = js::object(&[]);
    for (name, value) in FIELDS.map(|name| (name, js::get(real, name))) {
        let is_set = plain::class(&value) == "Set";
        js::set(
            &fields,
            name,
            &if is_set { js::call(&js::global("Array"), "from", &[&value])? } else { value },
        );
    }
    js::json_text(&fields)
}

/// A copy of a host's object, with the identity in `json`.
pub fn with_json(real: &JsValue, json: &str) -> Outcome {
    let shown = js::parse(json);
    for name in FIELDS.into_iter().filter(|name| plain::class(&js::get(real, name)) == "Set") {
        js::set(&shown, name, &js::construct("Set", &[&js::get(&shown, name)])?);
    }
    js::call(&js::global("Object"), "assign", &[&js::object(&[]), real, &shown])
}
