//! Storing a recipe on Maple's route, for a short link.

use wasm_bindgen::prelude::*;

use crate::client::{Store, Stored};
use maple_web::js;
use maple_web::promise::{answer, of, request, settled};

/// The most that a reviewer waits for a short link, both requests together.
const TIMEOUT_MS: u32 = 3000;

type Done = Box<dyn FnOnce(Store, Stored) -> JsValue>;

/// Stores the recipe, and gives a promise of what `done` makes of the outcome.
pub fn store(store: Store, done: Done) -> JsValue {
    ask(store, of(&js::global("AbortSignal"), "timeout", &[&TIMEOUT_MS.into()]), done)
}

fn ask(mut store: Store, signal: JsValue, done: Done) -> JsValue {
    let probe = std::mem::take(&mut store.probe);
    let asking = request(&store.address, (!probe).then_some(&store.json.as_str().into()), &signal);
    let next = move |answered: JsValue| {
        let (status, body) = answer(&answered);
        let body = js::parse(&body);
        let stored = match (probe, status, js::text(&body, "id")) {
            // Maple's route refuses a GET here in a way of its own.
            (true, 405, _) if js::get(&body, "error").is_string() => return ask(store, signal, done),
            (true, 1..500, _) | (_, 404, _) => Stored::NoRoute,
            (false, 200, Some(id)) => Stored::Id(id),
            _ => Stored::Failed,
        };
        done(store, stored)
    };
    settled(&asking, Box::new(next))
}
