//! A host's options, held by wasm only while a call is under way.
//!
//! An object of this module's is freed when its JavaScript owner is collected, which never happens
//! while wasm holds anything that can reach that owner, as a host's function may.

use std::cell::Cell;

use js_sys::Object;
use wasm_bindgen::prelude::*;

use maple_web::js::{self, Outcome};

/// The options that are read during calls.
const LENT: [&str; 5] = ["recipe", "logger", "ignore", "shape", "schemas"];
const CODEC_METHODS: [&str; 4] = ["split", "prepare", "read", "join"];

pub struct Loan {
    /// What the resolver takes for the options. It is empty between calls.
    held: JsValue,
    /// What it takes for each codec that the host wrote, likewise.
    codecs: Vec<Option<JsValue>>,
    borrowers: Cell<usize>,
}

impl Loan {
    /// `read` checks the options that it is given, and may keep them and their codecs.
    pub fn new<T>(options: &JsValue, read: impl FnOnce(JsValue) -> Outcome<T>) -> Outcome<(Self, T)> {
        let held = js::call(&js::global("Object"), "assign", &[&js::object(&[]), options])?;
        let given = codecs(options);
        let stand_in = |codec| js::get(codec, "split").is_function().then(|| js::object(&[]));
        let loan = Self { held, codecs: given.iter().map(stand_in).collect(), borrowers: 0.into() };
        if !given.is_empty() {
            let each = loan.codecs.iter().zip(&given).map(|(held, given)| held.as_ref().unwrap_or(given));
            js::set(&loan.held, "codecs", &js::array(&each.collect::<Vec<_>>()));
        }
        loan.begin(options);
        let read = read(loan.held.clone())?;
        loan.end();
        Ok((loan, read))
    }

    /// Begins a call. `options` are those that the loan was made with.
    pub fn begin(&self, options: &JsValue) {
        self.borrowers.update(|count| count + 1);
        for name in LENT {
            js::set(&self.held, name, &js::get(options, name));
        }
        for (held, real) in self.codecs.iter().zip(codecs(options)) {
            let Some(held) = held else { continue };
            for name in CODEC_METHODS {
                js::set(held, name, &js::call(&js::get(&real, name), "bind", &[&real]).unwrap_or_default());
            }
        }
    }

    pub fn end(&self) {
        self.borrowers.update(|count| count - 1);
        if self.borrowers.get() > 0 {
            return;
        }
        for held in self.codecs.iter().flatten().chain([&self.held]) {
            for name in js::texts(&Object::keys(held.unchecked_ref::<Object>())) {
                js::set(held, &name, &JsValue::UNDEFINED);
            }
        }
    }
}

fn codecs(options: &JsValue) -> Vec<JsValue> {
    Some(js::get(options, "codecs")).filter(JsValue::is_array).map_or(Vec::new(), |list| js::items(&list))
}
