//! From the `page` module, which only watches, to the `mock` module, which a page with no recipe never
//! downloads. Calls wait here meanwhile, in JavaScript, and are made again once it has taken over.

use wasm_bindgen::prelude::*;

use super::hook::{self, Hooks, Invocation, Place};
use super::{host, lifecycle, state};
use crate::MOCKS;
use crate::js::{self, Outcome};

pub const HOOKS: &[Hooks] = &[Hooks(Place::Loose, &["mockLoaded", "mockFailed"], loaded)];

/// How long calls wait. A loader that itself uses `fetch` would otherwise wait for ever.
const TIMEOUT_MS: u32 = 10_000;

/// Sends for the `mock` module, if a recipe needs it.
pub fn begin() {
    if MOCKS || state::is_idle() || host::is("sentFor") {
        return;
    }
    host::keep("sentFor", &JsValue::TRUE);
    // The classic script has it at hand.
    if host::lent("mock").is_object() {
        return hand_over();
    }
    host::keep("waiting", &js_sys::Array::new());
    hook::load("loadMock", "mockLoaded", "mockFailed");
    host::later(TIMEOUT_MS, || give_up("no answer within 10 s"));
}

/// Whether a call that can wait for the `mock` module should.
pub fn is_pending() -> bool {
    !MOCKS && host::is("waiting") && !lifecycle::is_unloading()
}

/// Puts a call off, and gives the promise of what it will return.
pub fn put_off(call: &Invocation) -> JsValue {
    let deferred = js::call(&host::host(), "defer", &[]).unwrap_or_default();
    js::run(&host::kept("waiting"), "push", &[&js::array(&[call, &deferred])]);
    js::get(&deferred, "promise")
}

/// Makes the calls that were put off, in order.
pub fn resume_calls() {
    let waiting = js::items(&host::kept("waiting"));
    host::keep("waiting", &JsValue::UNDEFINED);
    for pair in waiting {
        let (call, deferred) = (js::get(&pair, "0"), js::get(&pair, "1"));
        js::set(&call, "resumed", &JsValue::TRUE);
        match js::call(&host::host(), "invoke", &[&call]) {
            Ok(result) => js::run(&deferred, "resolve", &[&result]),
            Err(error) => js::run(&deferred, "reject", &[&error]),
        }
    }
}

fn loaded(call: &Invocation, name: &str) -> Outcome {
    if name == "mockFailed" {
        give_up(&js::text(&call.arg(0), "message").unwrap_or_default());
    } else {
        hand_over();
    }
    Ok(JsValue::UNDEFINED)
}

fn give_up(cause: &str) {
    if host::is("waiting") {
        state::problem(&["The mock could not be loaded, so the data is real: ", cause].concat());
        resume_calls();
    }
}

/// Leaves what the session knows for the next module's, and has the shim start that.
fn hand_over() {
    state::catch_up();
    let stored = state::is_restored().then(|| state::read(|session| session.store(0))).flatten();
    let problems = state::read(|session| session.problems().join("\0")).unwrap_or_default();
    if let Err(error) = js::call(&host::host(), "handOver", &[&stored.into(), &problems.into()]) {
        give_up(&js::text(&error, "message").unwrap_or_default());
    }
}

/// Takes over from the `page` module. Its hooks are still in place, and now lead here.
#[cfg(feature = "mock")]
#[wasm_bindgen(js_name = takeOver)]
pub fn take_over(stored: Option<String>, problems: &str) {
    lifecycle::reopen();
    stored.iter().for_each(|stored| state::inherit(stored));
    state::change(|session| {
        problems.split_terminator('\0').for_each(|problem| session.problem(problem));
        // The console has had these.
        session.take_untold();
    });
    super::layers::resume();
    resume_calls();
}
