//! The options in force on a page. A change is checked whole before any of it takes effect.

use wasm_bindgen::prelude::*;

use super::{host, sources, state};
use maple_core::http::Request;
use maple_core::resolve::Options;
use maple_web::js::{self, Outcome};
use maple_web::options::{Given, refuse};

const NAMES: &str = "logger ignore codecs shortcut writes reads mutations paths errorBody calls route shape plan standIn identity flags \
    onApply onTurnOff";

/// `standIn`, in the installation that took a stand-in's place.
const REPLACED: &str = "replaced";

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
    if self::given("standIn") == REPLACED {
        js::set(&given, "writes", &self::given("writes"));
        for name in ["reads", "mutations"].into_iter().filter(|name| js::get(changes, name).is_array()) {
            let inherited =
                Some(self::given(name)).filter(JsValue::is_array).unwrap_or_else(|| js::array(&[]).into());
            js::set(&given, name, &js::call(&inherited, "concat", &[&js::get(changes, name)])?);
        }
    }
    let mut options = Given(given.clone()).read_without_rules()?;
    options.flag_sources = sources::read(&js::get(&given, "flags"))?;
    for name in ["onApply", "onTurnOff"] {
        let hook = js::get(&given, name);
        if !hook.is_undefined() && !hook.is_function() {
            return refuse(name, "a function");
        }
    }
    Ok(Checked { options, given })
}

/// A stand-in's options, for the installation that replaces it. Its `writes`, `reads` and `mutations` then hold for good.
pub fn bequeath() -> Option<JsValue> {
    (given("standIn") == true)
        .then(|| in_force().0)
        .inspect(|all| _ = js::set(all, "standIn", &REPLACED.into()))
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
