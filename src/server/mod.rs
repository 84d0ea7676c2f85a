//! The server module: the edge for the route, the stores, MSW and the command line. It touches
//! nothing that only Node has, which the shim lends it instead.

mod descriptions;
mod identity;
mod machine;
mod mark;
mod msw;
mod plan;
mod rendering;
mod route;
mod stores;
mod sweep;
mod task;

use wasm_bindgen::prelude::*;

use crate::js::{self, Outcome};

/// Runs the `maple` command, as a task that gives its exit code and output.
#[wasm_bindgen]
pub fn command(lent: JsValue, args: Vec<String>) -> u32 {
    task::spawn(async move { Ok(js::data(&crate::cli::run(&machine::Lent(lent), &args).await)) })
}

/// What a thrown value says, with its cause: all that `fetch` itself says is "fetch failed".
fn message(error: JsValue) -> String {
    let own = js::text(&error, "message").or(error.as_string()).unwrap_or("no reason was given".to_owned());
    let cause = js::text(&js::get(&error, "cause"), "message");
    cause.map_or(own.clone(), |cause| format!("{own} ({cause})"))
}

/// An option, unless it is left out.
fn option(options: &JsValue, name: &str) -> Option<JsValue> {
    Some(js::get(options, name)).filter(|value| !value.is_null_or_undefined())
}

/// An option that must be text if it is given.
fn text_option(options: &JsValue, name: &str) -> Outcome<Option<String>> {
    let text =
        |value: JsValue| value.as_string().map_or_else(|| crate::options::refuse(name, "a string"), Ok);
    option(options, name).map(text).transpose()
}
