//! What the shim lends, and the callbacks and timers that go through it, so that each is guarded against a trap.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Function, Promise, WeakMap};
use wasm_bindgen::prelude::*;

use crate::dom;
use crate::kept::Kept;
use maple_web::js::{self, Outcome};
use maple_web::record;

/// How long the page's requests are held for something that we or the host have to fetch.
const TIMEOUT_MS: u32 = 3000;

#[wasm_bindgen]
extern "C" {
    /// `host` of pkg-template/page/runtime.ts.
    pub type Host;
    #[wasm_bindgen(method, getter)]
    pub fn kept(this: &Host) -> Kept;
    #[wasm_bindgen(method, getter)]
    pub fn requests(this: &Host) -> WeakMap;
    #[wasm_bindgen(method, getter)]
    pub fn nothing(this: &Host) -> Function;
    /// A stand-in for `original` that calls `enter`, on whichever instance is alive by then.
    #[wasm_bindgen(method)]
    pub fn trampoline(this: &Host, hook: u32, original: &JsValue, only: &JsValue) -> Function;
    /// A promise derived from `promise` by `resume`; by nothing, if this instance is gone by then.
    #[wasm_bindgen(method, catch)]
    fn after(this: &Host, promise: &JsValue, id: u32) -> Outcome<Promise>;
    /// The same for the promise of a text, which is only parsed if this instance is gone.
    #[wasm_bindgen(method, catch, js_name = afterText)]
    fn after_text(this: &Host, promise: &JsValue, id: u32) -> Outcome<Promise>;
    /// A function that calls `resume` with its argument, if this instance is still alive.
    #[wasm_bindgen(method)]
    fn callback(this: &Host, id: u32) -> Function;
    /// The platform's `JSON.parse`, and not one that the page has put in since.
    #[wasm_bindgen(method, catch, js_name = parseJson)]
    pub fn parse_json(this: &Host, text: &JsValue) -> Outcome<JsValue>;
    #[wasm_bindgen(method)]
    pub fn defer(this: &Host) -> Deferred;

    type Timers;
    /// Under zone.js our timers would count as the app's, and Angular would wait for them.
    #[wasm_bindgen(method, getter, js_name = __zone_symbol__setTimeout)]
    fn unzoned(this: &Timers) -> Option<Function>;
    #[wasm_bindgen(method, getter, js_name = setTimeout)]
    fn timer(this: &Timers) -> Function;
    #[wasm_bindgen(method, getter, js_name = requestIdleCallback)]
    fn idle_timer(this: &Timers) -> Option<Function>;
}

record! {
    /// A promise, with the functions that settle it.
    pub type Deferred {
        promise: Promise;
        resolve: Function;
        reject: Function;
    }
}

impl Deferred {
    pub fn settle(&self, outcome: Outcome) {
        drop(match outcome {
            Ok(value) => self.resolve().call1(&JsValue::UNDEFINED, &value),
            Err(error) => self.reject().call1(&JsValue::UNDEFINED, &error),
        });
    }
}

/// Something that JavaScript can call.
enum Continuation {
    Once(Box<dyn FnOnce(Outcome) -> Outcome>),
    Listener(Rc<dyn Fn(JsValue)>),
}

thread_local! {
    static HOST: RefCell<Rc<Host>> = RefCell::new(Rc::new(JsValue::UNDEFINED.unchecked_into()));
    /// In the order of their ids.
    static CONTINUATIONS: RefCell<Vec<(u32, Continuation)>> = const { RefCell::new(Vec::new()) };
    static LAST_ID: Cell<u32> = const { Cell::new(0) };
}

pub fn adopt(host: Host) {
    HOST.set(Rc::new(host));
}

pub fn host() -> Rc<Host> {
    HOST.with_borrow(Rc::clone)
}

/// A number that this instance has not given out before.
pub fn next_id() -> u32 {
    LAST_ID.set(LAST_ID.get() + 1);
    LAST_ID.get()
}

fn register(continuation: Continuation) -> u32 {
    let id = next_id();
    CONTINUATIONS.with_borrow_mut(|all| all.push((id, continuation)));
    id
}

/// Takes a continuation out of the list, unless it is a listener that is to `stay`.
fn take(id: u32, stay: bool) -> Option<Continuation> {
    CONTINUATIONS.with_borrow_mut(|all| {
        let at = all.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        match all.get(at)? {
            (_, Continuation::Listener(listener)) if stay => Some(Continuation::Listener(listener.clone())),
            _ => Some(all.remove(at).1),
        }
    })
}

/// Runs a function that `then`, `later` or `Callback` gave out.
#[wasm_bindgen]
pub fn resume(id: u32, fulfilled: bool, value: JsValue) -> Result<JsValue, JsValue> {
    match take(id, true) {
        Some(Continuation::Once(next)) => next(if fulfilled { Ok(value) } else { Err(value) }),
        Some(Continuation::Listener(listener)) => {
            listener(value);
            Ok(JsValue::UNDEFINED)
        }
        None if fulfilled => Ok(value),
        None => Err(value),
    }
}

/// `promise.then`, with one function for both ways that it can settle.
pub fn then(promise: &JsValue, next: impl FnOnce(Outcome) -> Outcome + 'static) -> Outcome<Promise> {
    host().after(promise, register(Continuation::Once(Box::new(next))))
}

/// `then`, for a function that gives the JSON of the text that it is given.
pub fn then_parse(promise: &JsValue, next: impl FnOnce(Outcome) -> Outcome + 'static) -> Outcome<Promise> {
    host().after_text(promise, register(Continuation::Once(Box::new(next))))
}

/// Runs `next` when a call's promise settles, or at once if the call threw.
pub fn when(promise: Outcome<Promise>, next: impl FnOnce(Outcome) + 'static) {
    fn wait(promise: Outcome<Promise>, id: u32) {
        if let Err(error) = promise.and_then(|promise| host().after(&promise, id)) {
            drop(resume(id, false, error));
        }
    }
    wait(
        promise,
        register(Continuation::Once(Box::new(|outcome| {
            next(outcome);
            Ok(JsValue::UNDEFINED)
        }))),
    );
}

/// Gives `next` what a promise or a value settles with, or the message of its error, or else that time ran out.
pub fn within_time(promise: Outcome, next: Box<dyn FnOnce(Result<JsValue, String>)>) {
    let waiting = Rc::new(Cell::new(Some(next)));
    let late = waiting.clone();
    later(TIMEOUT_MS, move || {
        late.take().into_iter().for_each(|next| next(Err("no answer within 3 s".into())))
    });
    when(Ok(Promise::resolve(&promise.unwrap_or_default())), move |outcome| {
        if let Some(next) = waiting.take() {
            next(outcome.map_err(|error| js::message_of(&error)));
        }
    });
}

/// A function for JavaScript to call once.
pub fn once(task: impl FnOnce() + 'static) -> Function {
    host().callback(register(Continuation::Once(Box::new(|_| {
        task();
        Ok(JsValue::UNDEFINED)
    }))))
}

/// Runs `task` in a task of its own, after at least `ms`.
pub fn later(ms: u32, task: impl FnOnce() + 'static) {
    set_timer(&once(task), ms);
}

fn set_timer(task: &Function, ms: u32) {
    let window: Timers = dom::window();
    drop(window.unzoned().unwrap_or_else(|| window.timer()).call2(&window, task, &ms.into()));
}

/// Runs `task` when the page is next idle, or within a second.
pub fn when_idle(task: fn()) {
    let (window, task): (Timers, _) = (dom::window(), once(task));
    match window.idle_timer() {
        Some(timer) => drop(timer.call2(&window, &task, &js::parse(r#"{"timeout":1000}"#))),
        None => set_timer(&task, 0),
    }
}

/// A function for JavaScript to call, which does nothing once this is dropped.
pub struct Callback {
    id: u32,
    pub function: Function,
}

impl Callback {
    pub fn new(listener: impl Fn(JsValue) + 'static) -> Self {
        let id = register(Continuation::Listener(Rc::new(listener)));
        Self { id, function: host().callback(id) }
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        drop(take(self.id, false));
    }
}
