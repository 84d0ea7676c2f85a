//! The options in force on a page. A change is checked whole before any of it takes effect.

use wasm_bindgen::prelude::*;

use super::{host, state};
use crate::http::Request;
use crate::js::{self, Outcome};
use crate::options::Given;
use crate::resolve::Options;

const NAMES: &str = "logger ignore codecs shortcut writes reads paths errorBody calls route shape";

/// Options that are known to be good.
pub struct Checked {
    given: JsValue,
    options: Options,
}

impl Checked {
    pub fn apply(self) {
        host::keep("options", &self.given);
        state::change(|session| session.options = self.options);
    }
}

/// Reads the options in force, with `changes` over them.
pub fn read(changes: &JsValue) -> Outcome<Checked> {
    Given(changes.clone()).check_names(NAMES)?;
    let given = js::call(&js::global("Object"), "assign", &[&js::object(&[]), &in_force().0, changes])?;
    Ok(Checked { options: Given(given.clone()).read()?, given })
}

fn in_force() -> Given {
    Given(host::kept("options"))
}

/// An option as the host gave it.
pub fn given(name: &str) -> JsValue {
    js::get(&in_force().0, name)
}

pub fn ignores(request: &Request) -> bool {
    in_force().ignores(request)
}

pub fn threw(what: &str, error: &JsValue) {
    in_force().threw(what, error);
}

pub fn warn(message: &str) {
    in_force().warn(message);
}
