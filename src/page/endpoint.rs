//! What the page fetches for its own use: a short link's recipe, and shapes.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::{exchange, host, layers, lifecycle, options, state};
use maple_core::http;
use maple_core::json::{Doc, Node};
use maple_core::recipe::{Recipe, link};
use maple_core::words::digits;
use maple_web::js::{self, Outcome};

/// How long the page's requests are held for either.
const TIMEOUT_MS: u32 = 3000;
/// The most keys that the route answers at once, kept low enough for any server's URL limit.
const KEYS_AT_ONCE: usize = 20;

/// Gives `take` what a promise does, or an error once the time is up; only the first of the two.
pub fn within_time(promise: Outcome, take: Rc<dyn Fn(Result<JsValue, String>)>) {
    let waiting = Rc::new(std::cell::Cell::new(Some(take)));
    let late = waiting.clone();
    host::later(TIMEOUT_MS, move || {
        late.take().iter().for_each(|take| take(Err("no answer within 3 s".into())))
    });
    host::when(
        js::call(&js::global("Promise"), "resolve", &[&promise.unwrap_or_default()]),
        move |outcome| {
            let outcome = outcome.map_err(|error| js::text(&error, "message").unwrap_or_default());
            waiting.take().iter().for_each(|take| take(outcome.clone()));
        },
    );
}

/// The promise of the text at a path under the route, which our own patch lets through.
fn get(path: &str) -> Outcome {
    let url = state::read(|session| [session.options.endpoint(), path].concat()).unwrap_or_default();
    host::then(&js::call(&js::globals(), "fetch", &[&url.into()])?, |response| {
        let response = response?;
        match js::number(&response, "status") as u16 {
            200 => js::call(&response, "text", &[]),

            status => Err(js::error("Error", &["the route answered ", &digits(status)].concat())),
        }
    })
}

/// Fetches a short link's recipe, in a later task, by when the host has given its options.
pub fn load_recipe(id: String) {
    host::later(0, move || {
        let take = |text: Result<JsValue, String>| {
            let recipe = text.and_then(|text| {
                Recipe::parse(&text.as_string().unwrap_or_default()).map_err(|invalid| invalid.message())
            });
            match recipe {
                Ok(recipe) if layers::has_read_flags_of(&recipe) => {
                    return drop(lifecycle::reload_into(Some(&recipe)));
                }
                // The id leaves the address, so as not to be passed on by accident.
                Ok(recipe) => {
                    lifecycle::adopt(Some(recipe), &link::write(&state::address(), None));
                    layers::catch_server_up();
                }
                Err(cause) => {
                    options::warn(&["The shared mock could not be loaded: ", &cause, "."].concat());
                    state::change(|session| session.lose_short_link());
                }
            }
            exchange::wake();
        };
        within_time(get(&["/mock/recipes/", &http::encode(&id)].concat()), Rc::new(take));
    });
}

/// Looks up the shapes that requests wait for, together with any that this tick adds.
pub fn load_shapes() {
    host::later(0, || {
        let keys = state::read(|session| session.take_wanted_shapes()).unwrap_or_default();
        let supplied = options::given("shape");
        if supplied.is_undefined() {
            return keys.chunks(KEYS_AT_ONCE).for_each(|keys| from_route(keys.to_vec()));
        }
        for key in keys {
            let shape = js::apply(&supplied, &JsValue::UNDEFINED, &[&key.as_str().into()]);
            let take = move |shape: Result<JsValue, String>| match told(shape).filter(JsValue::is_object) {
                None if options::given("route").is_string() => from_route(vec![key.clone()]),
                shape => give(&key, &shape.and_then(|shape| js::json_text(&shape).ok()).unwrap_or_default()),
            };
            within_time(shape.inspect_err(|error| options::threw("shape", error)), Rc::new(take));
        }
    });
}

/// The promise of a call's shape, for the handle.
pub fn shape(key: &str) -> Outcome {
    let parsed = |shape: &str| if shape.is_empty() { JsValue::UNDEFINED } else { js::parse(shape) };
    if let Some(shape) = state::read(|session| session.shape(key).map(parsed)).flatten() {
        return js::call(&js::global("Promise"), "resolve", &[&shape]);
    }
    let shapes = host::collection("shapes", "Map");
    let mut deferred = js::call(&shapes, "get", &[&key.into()])?;
    if deferred.is_undefined() {
        deferred = js::call(&host::host(), "defer", &[])?;
        js::run(&shapes, "set", &[&key.into(), &deferred]);
    }
    load_shapes();
    Ok(js::get(&deferred, "promise"))
}

fn from_route(keys: Vec<String>) {
    let query = keys.iter().fold(String::new(), |query, key| query + "key=" + &http::encode(key) + "&");
    let take = move |text: Result<JsValue, String>| {
        let text = told(text).and_then(|text| text.as_string()).unwrap_or_default();
        let doc = Doc::parse(text.as_bytes()).ok();
        for key in &keys {
            give(
                key,
                &doc.as_ref()
                    .and_then(|doc| doc.root().get("shapes")?.get(key))
                    .map(Node::json)
                    .unwrap_or_default(),
            );
        }
    };
    within_time(get(&["/mock/schema?", query.trim_end_matches('&')].concat()), Rc::new(take));
}

/// A state works without its shape, so a failure is only logged.
fn told(outcome: Result<JsValue, String>) -> Option<JsValue> {
    outcome.inspect_err(|cause| options::warn(&["A shape could not be loaded: ", cause, "."].concat())).ok()
}

fn give(key: &str, shape: &str) {
    state::read(|session| session.give_shape(key, shape));
    let asked = js::call(&host::kept("shapes"), "get", &[&key.into()]).unwrap_or_default();
    js::run(&asked, "resolve", &[&js::parse(shape)]);
    exchange::wake();
}
