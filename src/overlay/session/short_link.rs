//! Storing a recipe on Maple's route, for a short link.

use web_sys::AbortSignal;

use crate::client::{Store, Stored};
use maple_core::json::Doc;
use maple_web::request::{Answer, Request};

/// The most that a reviewer waits for a short link, both requests together.
const TIMEOUT_MS: u32 = 3000;

pub async fn store(store: &Store) -> Stored {
    let signal = AbortSignal::timeout_with_u32(TIMEOUT_MS);
    if store.probe {
        let answer = Request::Get.send(&store.address, &signal).await;
        match answer.status {
            // Maple's route refuses a GET here in a way of its own.
            405 if member(&answer, "error").is_some() => {}
            1..500 => return Stored::NoRoute,
            _ => return Stored::Failed,
        }
    }
    let answer = Request::Post(&store.json).send(&store.address, &signal).await;
    match (answer.status, member(&answer, "id")) {
        (200, Some(id)) => Stored::Id(id),
        (404, _) => Stored::NoRoute,
        _ => Stored::Failed,
    }
}

fn member(answer: &Answer, name: &str) -> Option<String> {
    Some(Doc::parse(answer.text.as_bytes()).ok()?.root().string(name)?.into_owned())
}
