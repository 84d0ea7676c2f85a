//! A copy of a host's options that is emptied between calls.
//!
//! A wasm object is freed when its JavaScript owner is collected. That never happens while wasm holds something that
//! can reach the owner, as a host's function may. So a `fetch` that is wrapped for each request would otherwise leak.

use std::cell::Cell;

use js_sys::{Array, Function, Object, Reflect};
use wasm_bindgen::prelude::*;

use crate::convert::{items, member_named, shallow_copy};
use maple_web::js::Outcome;

/// The options that are read during calls.
const READ_IN_CALLS: [&str; 5] = ["recipe", "logger", "ignore", "shape", "schemas"];
const CODEC_METHODS: [&str; 4] = ["split", "prepare", "read", "join"];

members!(struct Options { codecs: "codecs" });
members!(struct Codec { split: "split" });

#[wasm_bindgen]
extern "C" {
    type OptionsCopy;
    #[wasm_bindgen(method, setter)]
    fn set_codecs(this: &OptionsCopy, codecs: &Array);
}

pub struct ReleasedOptions {
    /// What the resolver takes for the options.
    copy: JsValue,
    /// What it takes for each codec that the host wrote.
    codecs: Vec<Option<JsValue>>,
    /// How many calls are under way.
    calls: Cell<usize>,
}

impl ReleasedOptions {
    /// `read` checks the copy that it is given, and may keep that and its codecs.
    pub fn new<T>(options: &JsValue, read: impl FnOnce(JsValue) -> Outcome<T>) -> Outcome<(Self, T)> {
        let (copy, given) = (shallow_copy(options)?, codecs(options)?);
        let stand_in =
            |codec: &JsValue| Ok(Codec(codec.clone()).split()?.is_function().then(|| Object::new().into()));
        let codecs: Vec<Option<JsValue>> = given.iter().map(stand_in).collect::<Outcome<_>>()?;
        if !given.is_empty() {
            let each = codecs.iter().zip(&given).map(|(stand_in, given)| stand_in.as_ref().unwrap_or(given));
            copy.unchecked_ref::<OptionsCopy>().set_codecs(&each.collect());
        }
        let released = Self { copy, codecs, calls: 0.into() };
        released.fill(options)?;
        let read = read(released.copy.clone())?;
        released.release();
        Ok((released, read))
    }

    /// Begins a call, which `release` ends even if this fails. `options` are those that it was made with.
    pub fn fill(&self, options: &JsValue) -> Outcome<()> {
        self.calls.update(|calls| calls + 1);
        for name in READ_IN_CALLS {
            Reflect::set(&self.copy, &name.into(), &member_named(options, name)?)?;
        }
        for (stand_in, real) in self.codecs.iter().zip(codecs(options)?) {
            let Some(stand_in) = stand_in else { continue };
            for name in CODEC_METHODS {
                let method = member_named(&real, name)?;
                let bound = method.is_function().then(|| method.unchecked_ref::<Function>().bind0(&real));
                Reflect::set(stand_in, &name.into(), &bound.into())?;
            }
        }
        Ok(())
    }

    pub fn release(&self) {
        self.calls.update(|calls| calls - 1);
        if self.calls.get() > 0 {
            return;
        }
        for object in self.codecs.iter().flatten().chain([&self.copy]) {
            for name in Object::keys(object.unchecked_ref::<Object>()) {
                drop(Reflect::set(object, &name, &JsValue::UNDEFINED));
            }
        }
    }
}

fn codecs(options: &JsValue) -> Outcome<Vec<JsValue>> {
    let list = Options(options.clone()).codecs()?;
    if list.is_array() { items(&list) } else { Ok(Vec::new()) }
}
