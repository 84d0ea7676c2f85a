//! Follows the reviewer from one route to the next within a document.

use wasm_bindgen::prelude::*;

use crate::hook::{Hook, Invocation, Place};
use crate::{cookie, dom, heading, overlay, session};
use maple_core::resolve::Session;
use maple_web::js::Outcome;

pub static HOOKS: [Hook; 3] = [
    Hook::new(Place::Events, &["click"], clicked),
    Hook::new(Place::Events, &["pointerover"], pointed),
    Hook::new(Place::Methods("History"), &["pushState", "replaceState"], navigated),
];

fn clicked(call: &Invocation, _: &str) -> Outcome {
    heading::clicked(&call.event());
    session::defer(0, || _ = session::read(Session::forget_guesses));
    Ok(JsValue::UNDEFINED)
}

fn pointed(call: &Invocation, _: &str) -> Outcome {
    heading::pointed(&call.event());
    Ok(JsValue::UNDEFINED)
}

fn navigated(call: &Invocation, _: &str) -> Outcome {
    let route = || maple_core::recipe::path::route(&dom::address(), &[]);
    let (before, result) = (route(), call.pass()?);
    if route() != before {
        let (page, was_headed) = (dom::address(), heading::arrive());
        session::defer(0, move || {
            if !was_headed {
                session::read(Session::forget_guesses);
            }
            session::read(|session| session.arrive(&page));
        });
        cookie::assert();
    }
    overlay::notify();
    Ok(result)
}
