//! The page module's handle, as the other modules call it. `pkg-template/page/handle.ts` describes each member.

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use crate::js::read;
use crate::js::{self, Outcome};
use crate::seen::SeenFlag;
use maple_core::status::{Comparison, SeenCall, Snapshot, Verdict};

#[wasm_bindgen]
extern "C" {
    /// A host may pass a handle of its own, so any member may throw.
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "object")]
    pub type Handle;

    #[wasm_bindgen(method, catch, js_name = snapshot)]
    fn js_snapshot(this: &Handle) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch, js_name = comparison)]
    fn js_comparison(this: &Handle, row: usize) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch, js_name = calls)]
    fn js_calls(this: &Handle) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch, js_name = flags)]
    fn js_flags(this: &Handle) -> Outcome<Array>;
    #[wasm_bindgen(method, catch, js_name = apply)]
    fn js_apply(this: &Handle, recipe: &str, options: &JsValue) -> Outcome<()>;
    #[wasm_bindgen(method, catch, js_name = turnOff)]
    fn js_turn_off(this: &Handle, options: &JsValue) -> Outcome<()>;
    #[wasm_bindgen(method, catch, js_name = answer)]
    fn js_answer(this: &Handle, questions: &JsValue, send: &JsValue, options: &JsValue) -> Outcome<()>;

    #[wasm_bindgen(method, catch)]
    pub fn recorded(this: &Handle, key: &str) -> Outcome<Option<String>>;
    /// A promise of the call's shape.
    #[wasm_bindgen(method, catch)]
    pub fn shape(this: &Handle, key: &str) -> Outcome<JsValue>;
    /// A promise of the host's identity rules.
    #[wasm_bindgen(method, catch)]
    pub fn identity(this: &Handle) -> Outcome<JsValue>;
    /// Gives the function that unsubscribes.
    #[wasm_bindgen(method, catch)]
    pub fn subscribe(this: &Handle, listener: &JsValue) -> Outcome<Function>;
    #[wasm_bindgen(method, catch)]
    pub fn retry(this: &Handle) -> Outcome<()>;
    #[wasm_bindgen(method, catch)]
    pub fn release(this: &Handle) -> Outcome<()>;
    #[wasm_bindgen(method, catch, js_name = takeBack)]
    pub fn take_back(this: &Handle, name: &str) -> Outcome<()>;
    #[wasm_bindgen(method, catch)]
    pub fn dismiss(this: &Handle) -> Outcome<()>;
    #[wasm_bindgen(method, catch)]
    pub fn warn(this: &Handle, message: &str) -> Outcome<()>;
}

impl Handle {
    pub fn snapshot(&self) -> Outcome<Snapshot> {
        read(&self.js_snapshot()?)
    }

    pub fn comparison(&self, row: usize) -> Outcome<Option<Comparison>> {
        read(&self.js_comparison(row)?)
    }

    /// The calls of every route of the tab, newest first.
    pub fn calls(&self) -> Outcome<Vec<SeenCall>> {
        read(&self.js_calls()?)
    }

    pub fn flags(&self) -> Outcome<Vec<SeenFlag>> {
        Ok(self.js_flags()?.iter().map(JsCast::unchecked_into).collect())
    }

    /// Puts a recipe in force, given as JSON, or with none turns the mock off.
    pub fn switch(&self, recipe: Option<&str>, reload: bool) -> Outcome<()> {
        let options = js::parse(&format!(r#"{{"reload":{reload}}}"#));
        match recipe {
            Some(recipe) => self.js_apply(recipe, &options),
            None => self.js_turn_off(&options),
        }
    }

    pub fn answer(&self, questions: &[u32], verdict: Verdict, remember: bool) -> Outcome<()> {
        let send = match verdict {
            Verdict::Send => JsValue::TRUE,
            Verdict::Block => JsValue::FALSE,
            Verdict::Reads => "reads".into(),
        };
        self.js_answer(&js::data(questions), &send, &js::parse(&format!(r#"{{"remember":{remember}}}"#)))
    }
}
