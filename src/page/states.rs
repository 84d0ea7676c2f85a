//! The way to the states module, which is loaded as soon as there is a recipe and not otherwise.

use wasm_bindgen::prelude::*;

use super::hook::{self, Hooks, Invocation, Place};
use super::{body, exchange, host, state};
use crate::js::{self, Outcome};
use crate::reshape::remote::{Delivery, States};

pub const HOOKS: &[Hooks] = &[Hooks(Place::Loose, "statesLoaded statesFailed", loaded)];

#[wasm_bindgen]
extern "C" {
    type Module;

    /// The bytes are lent as views of this module's memory, and so copied only once.
    #[wasm_bindgen(method, catch)]
    fn serve(this: &Module, order: &str, body: &[u8], recording: &[u8]) -> Result<JsValue, JsValue>;
}

pub const REMOTE: States = States(serve);

fn serve(order: &str, body: &[u8], recording: &[u8]) -> Result<Delivery, String> {
    let module = Some(host::lent("states")).filter(JsValue::is_object).ok_or("the states had not loaded")?;
    let delivery = module.unchecked_ref::<Module>().serve(order, body, recording);
    let delivery = delivery
        .map_err(|trap| ["reshaping failed: ", &js::text(&trap, "message").unwrap_or_default()].concat())?;
    let body = Some(js::get(&delivery, "1")).filter(JsValue::is_object);
    Ok((js::text(&delivery, "0").unwrap_or_default(), body.as_ref().map(body::bytes)))
}

/// Starts loading, unless the module came with the page's own.
pub fn load() {
    if host::lent("states").is_undefined() {
        host::keep("loadingStates", &JsValue::TRUE);
        hook::load("loadStates", "statesLoaded", "statesFailed");
    }
}

/// Whether a request that can wait for the states should.
pub fn are_loading() -> bool {
    host::is("loadingStates")
}

fn loaded(call: &Invocation, name: &str) -> Outcome {
    host::keep("loadingStates", &JsValue::FALSE);
    if name == "statesFailed" {
        let cause = js::text(&call.arg(0), "message").unwrap_or_default();
        state::problem(&["The states could not be loaded, so no answer is reshaped: ", &cause].concat());
    }
    exchange::wake();
    Ok(JsValue::UNDEFINED)
}
