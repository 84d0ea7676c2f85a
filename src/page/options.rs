//! The options in force on a page. A change is checked whole before any of it takes effect.

use js_sys::Array;
use wasm_bindgen::prelude::*;

use crate::kept::{PageOptions, kept, page_options};
use crate::{flag_sources, session};
use maple_core::resolve::Options;
use maple_web::js::{self, Outcome};
use maple_web::options::{Given, refuse};

const NAMES: &str = "logger ignore codecs shortcut writes reads mutations paths errorBody calls route shape plan \
    standIn identity flags onApply onTurnOff";

/// `standIn`, in the installation that took a stand-in's place.
const REPLACED: &str = "replaced";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = Object, js_name = assign)]
    fn merge(into: &PageOptions, first: &PageOptions, second: &JsValue) -> Outcome<PageOptions>;

    #[wasm_bindgen(method, getter, js_name = onApply)]
    pub fn on_apply(this: &PageOptions) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = onTurnOff)]
    pub fn on_turn_off(this: &PageOptions) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = flags)]
    fn given_flags(this: &PageOptions) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = standIn)]
    fn stand_in(this: &PageOptions) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn writes(this: &PageOptions) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn reads(this: &PageOptions) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn mutations(this: &PageOptions) -> JsValue;
    #[wasm_bindgen(method, setter = standIn)]
    fn set_stand_in(this: &PageOptions, value: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_writes(this: &PageOptions, value: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_reads(this: &PageOptions, value: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_mutations(this: &PageOptions, value: &JsValue);
}

/// Options that are known to be good.
pub struct Checked {
    given: PageOptions,
    options: Options,
}

impl Checked {
    pub fn apply(self) {
        kept().set_options(self.given.into());
        session::change(|session| session.options = self.options);
    }
}

/// Reads the options in force, with `changes` over them.
pub fn read(changes: &JsValue) -> Outcome<Checked> {
    Given(changes.clone()).check_names(NAMES)?;
    let in_force = page_options();
    let given = merge(&js::blank(), &in_force, changes)?;
    if in_force.stand_in() == REPLACED {
        given.set_writes(&in_force.writes());
        given.set_reads(&added(in_force.reads(), given.reads()));
        given.set_mutations(&added(in_force.mutations(), given.mutations()));
    }
    let mut options = Given(given.clone().into()).read_without_rules()?;
    options.flag_sources = flag_sources::read(&given.given_flags())?;
    for (name, hook) in [("onApply", given.on_apply()), ("onTurnOff", given.on_turn_off())] {
        if !hook.is_undefined() && !hook.is_function() {
            return refuse(name, "a function");
        }
    }
    Ok(Checked { options, given })
}

/// An inherited list with a new one after it.
fn added(inherited: JsValue, given: JsValue) -> JsValue {
    match (inherited.dyn_ref::<Array>(), given.dyn_ref::<Array>()) {
        (Some(first), Some(second)) if inherited != given => first.concat(second).into(),
        _ => given,
    }
}

/// A stand-in's options, for the installation that replaces it. Its `writes`, `reads` and `mutations` then hold
/// for good.
pub fn hand_over() -> Option<PageOptions> {
    Some(page_options())
        .filter(|all| all.stand_in() == true)
        .inspect(|all| all.set_stand_in(&REPLACED.into()))
}
