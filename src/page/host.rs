//! What the shim lends: the trampolines through which every call into this module is guarded
//! against a trap, and an object that outlives the instance.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use maple_web::js::{self, Outcome};

#[wasm_bindgen]
extern "C" {
    pub type Host;

    /// A stand-in for `original` that calls `enter`, on whichever instance is alive by then.
    #[wasm_bindgen(method)]
    pub fn trampoline(this: &Host, hook: u32, original: &JsValue, only: &JsValue) -> JsValue;

    /// A promise derived from `promise` by `resume`; by nothing, if this instance is gone by then.
    #[wasm_bindgen(method, catch)]
    fn after(this: &Host, promise: &JsValue, id: u32) -> Result<JsValue, JsValue>;

    /// The same for the promise of a text, which is only parsed if this instance is gone.
    #[wasm_bindgen(method, catch, js_name = afterText)]
    fn after_text(this: &Host, promise: &JsValue, id: u32) -> Result<JsValue, JsValue>;

    /// The platform's `JSON.parse`, and not one that the page has put in since.
    #[wasm_bindgen(method, catch, js_name = parseJson)]
    pub fn parse_json(this: &Host, text: &JsValue) -> Result<JsValue, JsValue>;

    /// A function that calls `resume` with its argument, if this instance is still alive.
    #[wasm_bindgen(method)]
    fn callback(this: &Host, id: u32) -> JsValue;

    /// Marks a value as one to throw. Whatever really is thrown out of wasm counts as a trap.
    #[wasm_bindgen(method)]
    fn thrown(this: &Host, error: &JsValue) -> JsValue;
}

type Step = Rc<dyn Fn(Outcome) -> Outcome>;

thread_local! {
    static HOST: RefCell<Rc<Host>> = RefCell::new(Rc::new(JsValue::UNDEFINED.unchecked_into()));
    /// Functions that JavaScript can call, in the order of their ids, each with whether it runs once.
    static STEPS: RefCell<Vec<(u32, Step, bool)>> = const { RefCell::new(Vec::new()) };
    static KEPT: RefCell<JsValue> = const { RefCell::new(JsValue::UNDEFINED) };
    static LAST_ID: Cell<u32> = const { Cell::new(0) };
}

/// Starts an instance, or a new installation in it.
#[wasm_bindgen]
pub fn start(host: Host) {
    KEPT.set(js::get(&host, "kept"));
    HOST.set(Rc::new(host));
}

pub fn host() -> Rc<Host> {
    HOST.with_borrow(Rc::clone)
}

/// A member of the host.
pub fn lent(name: &str) -> JsValue {
    js::get(&host(), name)
}

/// A value that survives a trap, for as long as the installation lasts.
pub fn kept(name: &str) -> JsValue {
    KEPT.with_borrow(|kept| js::get(kept, name))
}

/// Whether a kept value is truthy.
pub fn is(name: &str) -> bool {
    kept(name).is_truthy()
}

pub fn keep(name: &str, value: &JsValue) {
    KEPT.with_borrow(|kept| js::set(kept, name, value));
}

/// A collection that survives a trap, made on first use.
pub fn collection(name: &str, class: &str) -> JsValue {
    let mut collection = kept(name);
    if collection.is_undefined() {
        collection = js::construct(class, &[]).unwrap_or_default();
        keep(name, &collection);
    }
    collection
}

/// An outcome as the shim takes it.
pub fn returned(outcome: Outcome) -> JsValue {
    outcome.unwrap_or_else(|error| host().thrown(&error))
}

fn register(step: Step, once: bool) -> u32 {
    let id = next_id();
    STEPS.with_borrow_mut(|steps| steps.push((id, step, once)));
    id
}

/// A number that this instance has not given out before.
pub fn next_id() -> u32 {
    LAST_ID.set(LAST_ID.get() + 1);
    LAST_ID.get()
}

fn step(id: u32, remove: bool) -> Option<Step> {
    STEPS.with_borrow_mut(|steps| {
        let at = steps.binary_search_by_key(&id, |(id, ..)| *id).ok()?;
        let (_, step, once) = steps.get(at)?;
        Some(if remove || *once { steps.remove(at).1 } else { step.clone() })
    })
}

/// Runs a function that `then`, `later` or `Callback` gave out.
#[wasm_bindgen]
pub fn resume(id: u32, fulfilled: bool, value: JsValue) -> JsValue {
    let outcome = if fulfilled { Ok(value) } else { Err(value) };
    returned(match step(id, false) {
        Some(step) => step(outcome),
        None => outcome,
    })
}

/// `promise.then`, with one function for both ways that it can settle.
pub fn then(promise: &JsValue, step: impl Fn(Outcome) -> Outcome + 'static) -> Outcome {
    host().after(promise, register(Rc::new(step), true))
}

/// `then`, for a step that gives the JSON of the text that it is given.
pub fn then_parse(promise: &JsValue, step: impl Fn(Outcome) -> Outcome + 'static) -> Outcome {
    host().after_text(promise, register(Rc::new(step), true))
}

/// Runs `step` when a call's promise settles, or at once if the call threw.
pub fn when(promise: Outcome, step: impl Fn(Outcome) + 'static) {
    fn settle(promise: Outcome, step: Rc<dyn Fn(Outcome)>) {
        let waiting = step.clone();
        let waited = promise.and_then(|promise| {
            then(&promise, move |outcome| {
                waiting(outcome);
                Ok(JsValue::UNDEFINED)
            })
        });
        if let Err(error) = waited {
            step(Err(error));
        }
    }
    settle(promise, Rc::new(step));
}

fn listening(listener: impl Fn(JsValue) + 'static) -> Step {
    Rc::new(move |value| {
        listener(value.unwrap_or_default());
        Ok(JsValue::UNDEFINED)
    })
}

/// A function for JavaScript to call once.
pub fn once(task: impl Fn() + 'static) -> JsValue {
    host().callback(register(listening(move |_| task()), true))
}

/// Runs `task` in a task of its own, after at least `ms`.
pub fn later(ms: u32, task: impl Fn() + 'static) {
    // Under zone.js our timers would count as the app's, and Angular would wait for them.
    const UNZONED: &str = "__zone_symbol__setTimeout";
    let timer = if js::global(UNZONED).is_function() { UNZONED } else { "setTimeout" };
    js::run(&js::globals(), timer, &[&once(task), &ms.into()]);
}

/// Runs `task` when the page is next idle, or within a second.
pub fn when_idle(task: impl Fn() + 'static) {
    if !js::global("requestIdleCallback").is_function() {
        return later(0, task);
    }
    js::run(&js::globals(), "requestIdleCallback", &[&once(task), &js::object(&[("timeout", &1000.into())])]);
}

/// A function for JavaScript to call, which does nothing once this is dropped.
pub struct Callback {
    id: u32,
    pub function: JsValue,
}

impl Callback {
    pub fn new(listener: impl Fn(JsValue) + 'static) -> Self {
        let id = register(listening(listener), false);
        Self { id, function: host().callback(id) }
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        drop(step(self.id, true));
    }
}
