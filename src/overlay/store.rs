//! Storing a recipe on Maple's route, for a short link.

use wasm_bindgen::prelude::*;

use crate::client::{Store, Stored};
use crate::js;

/// The most that a reviewer waits for a short link, both requests together.
const TIMEOUT_MS: u32 = 3000;

/// Gives `next` whatever settles `promise`, a rejection's reason included, and a promise of its result.
pub fn settled(promise: &JsValue, next: impl FnOnce(JsValue) -> JsValue + 'static) -> JsValue {
    let next = Closure::once_into_js(next);
    let promise = js::call(&js::global("Promise"), "resolve", &[promise]).unwrap_or_default();
    js::call(&promise, "then", &[&next, &next]).unwrap_or_default()
}

/// Stores the recipe, and gives a promise of what `done` makes of the outcome.
pub fn store(store: Store, done: impl FnOnce(Store, Stored) -> JsValue + 'static) -> JsValue {
    let signal = js::call(&js::global("AbortSignal"), "timeout", &[&TIMEOUT_MS.into()]).unwrap_or_default();
    if !store.probe {
        return post(store, &signal, done);
    }
    // Maple's route refuses a GET here in a way of its own.
    request(&store.address.clone(), &js::object(&[("signal", &signal)]), move |status, body| match status {
        405 if js::text(&body, "error").is_some() => post(store, &signal, done),
        0 | 500.. => done(store, Stored::Failed),
        _ => done(store, Stored::NoRoute),
    })
}

fn post(store: Store, signal: &JsValue, done: impl FnOnce(Store, Stored) -> JsValue + 'static) -> JsValue {
    let init = js::object(&[
        ("method", &"POST".into()),
        ("headers", &js::object(&[("content-type", &"application/json".into())])),
        ("body", &store.json.as_str().into()),
        ("signal", signal),
    ]);
    request(&store.address.clone(), &init, move |status, body| match (status, js::text(&body, "id")) {
        (200, Some(id)) => done(store, Stored::Id(id)),
        (404, _) => done(store, Stored::NoRoute),
        _ => done(store, Stored::Failed),
    })
}

/// Gives `next` the status, 0 for no answer, and the body as JSON.
fn request(address: &str, init: &JsValue, next: impl FnOnce(u16, JsValue) -> JsValue + 'static) -> JsValue {
    let response = js::call(&js_sys::global(), "fetch", &[&address.into(), init]).unwrap_or_default();
    settled(&response, |response| {
        let status = js::get(&response, "status").as_f64().unwrap_or_default() as u16;
        settled(&js::call(&response, "json", &[]).unwrap_or_default(), move |body| next(status, body))
    })
}
