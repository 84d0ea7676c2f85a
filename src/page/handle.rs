//! The handle: the one object through which the overlay, tests and hosts reach the installation.

use std::rc::Rc;

use js_sys::{Object, Reflect, Symbol};
use wasm_bindgen::prelude::*;

use super::hook::{self, Hooks, Invocation, Place};
use super::{endpoint, exchange, host, layers, lifecycle, memory, options, overlay, state};
use maple_core::json;
use maple_core::recipe::Recipe;
use maple_core::status::{HANDLE_KEY, Verdict};
use maple_web::js::{self, Outcome};
use maple_web::seen;

#[rustfmt::skip]
const MEMBERS: &[&str] = &[
    "current", "report", "snapshot", "comparison", "calls", "recorded", "shape", "subscribe", "apply", "turnOff",
    "retry", "release", "answer", "takeBack", "dismiss", "warn", "configure", "dispose", "standDown", "flags", "identity",
    "writes",
];

pub const HOOKS: &[Hooks] = &[Hooks(Place::Loose, MEMBERS, member)];

pub fn publish() -> JsValue {
    let handle = js::object(&[]);
    for name in MEMBERS {
        js::set(&handle, name, &hook::loose(name));
    }
    drop(Reflect::set(&js::globals(), &Symbol::for_(HANDLE_KEY), &handle));
    handle
}

pub fn published() -> JsValue {
    Reflect::get(&js::globals(), &Symbol::for_(HANDLE_KEY)).unwrap_or_default()
}

pub fn withdraw() {
    drop(Reflect::delete_property(js::globals().unchecked_ref::<Object>(), &Symbol::for_(HANDLE_KEY)));
}

fn member(call: &Invocation, name: &str) -> Outcome {
    let (first, page) = (call.arg(0), state::address());
    let text = first.as_string().unwrap_or_default();
    let number = first.as_f64().unwrap_or(f64::MAX);
    if matches!(name, "snapshot" | "calls" | "recorded" | "flags") {
        state::restore(false);
        state::catch_up();
    }
    if matches!(name, "snapshot" | "report" | "flags" | "apply") {
        layers::hear_servers();
    }
    let data = state::read(|session| match name {
        "current" => session.current(&page).map(Recipe::to_json),
        "report" => Some(json::write(&session.report())),
        "snapshot" => {
            let mut snapshot = session.snapshot(&page);
            if let Some(recipe) = session.current(&page) {
                snapshot.layers.unanswered = layers::unanswered(recipe);
            }
            Some(json::write(&snapshot))
        }
        "writes" => Some(maple_core::layers::list(session.writes_as())),
        "comparison" => session.comparison(number as usize).map(|both| json::write(&both)),
        "calls" => Some(session.all_calls()),
        "recorded" => session.recorded(&text),
        _ => None,
    });
    let result = match name {
        "current" | "report" | "snapshot" | "comparison" | "calls" | "writes" => {
            data.flatten().map(|json| js::parse(&json))
        }
        "recorded" => data.flatten().map(JsValue::from),
        "flags" => Some(seen::list()),
        "identity" => Some(js::call(&layers::identity()?, "catch", &[&host::lent("nothing")])?),
        "shape" => Some(endpoint::shape(&text)?),
        "warn" => {
            options::warn(&text);
            None
        }
        "standDown" => options::bequeath().inspect(|_| lifecycle::dispose()),
        "apply" => Some(switch(Some(js::recipe(&first)?), &call.arg(1))?),
        "turnOff" => Some(switch(None, &first)?),
        "subscribe" => Some(overlay::subscribe(&first)?),
        "retry" => Some(lifecycle::retry()?),
        "configure" => {
            options::read(&first)?.apply();
            layers::follow();
            None
        }
        "answer" => {
            let verdict = match call.arg(1) {
                given if given == "reads" => Verdict::Reads,
                given if given.is_truthy() => Verdict::Send,
                _ => Verdict::Block,
            };
            let for_good = js::flag(&call.arg(2), "remember");
            let questions = js::items(&js::call(&js::array(&[&first]), "flat", &[])?);
            for question in questions.iter().filter_map(JsValue::as_f64) {
                state::change(|session| session.answer(question as u32, verdict, for_good));
            }
            (verdict == Verdict::Reads).then(memory::save_reads);
            None
        }
        "takeBack" => {
            take_back(&text);
            None
        }
        "dispose" => {
            lifecycle::dispose();
            None
        }
        _ => {
            state::change(|session| match name {
                "release" => session.release(first.as_string().as_deref()),
                _ => session.dismiss(),
            });
            None
        }
    };
    if matches!(name, "release" | "answer" | "configure") {
        exchange::wake();
    }
    Ok(result.unwrap_or_default())
}

/// Takes back a standing answer, be it the reviewer's or in the recipe's `reads`.
fn take_back(name: &str) {
    state::change(|session| session.take_back(name));
    memory::save_reads();
    let recipe = state::read(|session| session.recipe().cloned()).flatten();
    if let Some(mut recipe) = recipe.filter(|recipe| recipe.reads.iter().any(|key| key == name)) {
        recipe.reads.retain(|key| key != name);
        lifecycle::apply_in_place(Some(recipe));
    }
}

/// Applies a recipe or turns the mock off, once the host has had its turn to clear its caches.
fn switch(recipe: Option<Recipe>, how: &JsValue) -> Outcome {
    let reloads = js::get(how, "reload") != false;
    let name = if recipe.is_some() { "onApply" } else { "onTurnOff" };
    let given = recipe.as_ref().map(|recipe| js::parse(&recipe.to_json())).unwrap_or_default();
    let cleared = js::apply(&options::given(name), &JsValue::UNDEFINED, &[&given]);
    let go_on = move |outcome: Result<JsValue, String>| {
        outcome.err().iter().for_each(|cause| options::warn(&[name, " failed: ", cause].concat()));
        if reloads {
            drop(lifecycle::reload_into(recipe.as_ref()))
        } else {
            lifecycle::apply_in_place(recipe.clone())
        }
    };
    match cleared {
        Ok(promise) if js::get(&promise, "then").is_function() => {
            endpoint::within_time(Ok(promise), Rc::new(go_on))
        }
        Err(error) if !error.is_null() => go_on(Err(js::text(&error, "message").unwrap_or_default())),
        _ => go_on(Ok(JsValue::UNDEFINED)),
    }
    Ok(JsValue::UNDEFINED)
}
