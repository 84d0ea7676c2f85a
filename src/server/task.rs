//! Futures that the shim drives, a step per promise. A trap therefore surfaces in the call that
//! caused it; inside a callback of our own it would be an uncaught exception, and end the process.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use wasm_bindgen::prelude::*;

use super::machine::timer;
use maple_backend::route::TIMED_OUT;
use maple_web::js::{self, Outcome};

/// How long a host's function or connector may take.
pub const TIME_OUT_MS: f64 = 10_000.0;

type Task = Pin<Box<dyn Future<Output = Outcome>>>;

thread_local! {
    static TASKS: RefCell<HashMap<u32, Task>> = RefCell::default();
    static LAST_ID: Cell<u32> = const { Cell::new(0) };
    /// Carries what a task waits for out to the shim, and how that settled back in.
    static PASSING: Cell<Option<Outcome>> = const { Cell::new(None) };
}

/// Gives the id with which the shim steps the task.
pub fn spawn(task: impl Future<Output = Outcome> + 'static) -> u32 {
    LAST_ID.set(LAST_ID.get().wrapping_add(1));
    TASKS.with_borrow_mut(|tasks| tasks.insert(LAST_ID.get(), Box::pin(task)));
    LAST_ID.get()
}

/// JavaScript's `await`, for the outcome of a call. A task waits for one thing at a time.
pub async fn wait(called: Outcome) -> Outcome {
    let mut awaited = Some(called?);
    std::future::poll_fn(|_| match awaited.take() {
        Some(awaited) => {
            PASSING.set(Some(Ok(awaited)));
            Poll::Pending
        }
        None => Poll::Ready(PASSING.take().unwrap_or(Ok(JsValue::UNDEFINED))),
    })
    .await
}

/// Waits for a host's function or connector, which may never answer.
pub async fn wait_for_host(called: Outcome) -> Outcome {
    within(called, TIME_OUT_MS).await
}

/// [`wait`], which throws a `TimeoutError` after a time.
pub async fn within(called: Outcome, time_out_ms: f64) -> Outcome {
    let called = called?;
    if !js::get(&called, "then").is_function() {
        return wait(Ok(called)).await;
    }
    let late = js::object(&[]);
    let (expiry, handle) = timer(time_out_ms, &late);
    let settled = wait(js::call(&js::global("Promise"), "race", &[&js::array(&[&called, &expiry])])).await;
    js::run(&js::globals(), "clearTimeout", &[&handle]);
    match settled? {
        answer if answer == late => Err(timed_out(time_out_ms)),
        answer => Ok(answer),
    }
}

pub fn timed_out(time_out_ms: f64) -> JsValue {
    js::error("TimeoutError", &format!("{TIMED_OUT} {time_out_ms} ms"))
}

/// Resumes a task with how its promise settled. Gives `["wait" | "return" | "throw", value]`.
#[wasm_bindgen]
pub fn step(id: u32, fulfilled: bool, value: JsValue) -> JsValue {
    let Some(mut task) = TASKS.with_borrow_mut(|tasks| tasks.remove(&id)) else { return JsValue::UNDEFINED };
    PASSING.set(Some(if fulfilled { Ok(value) } else { Err(value) }));
    let (next, value) = match task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Ok(value)) => ("return", value),
        Poll::Ready(Err(error)) => ("throw", error),
        Poll::Pending => {
            TASKS.with_borrow_mut(|tasks| tasks.insert(id, task));
            ("wait", PASSING.take().and_then(Result::ok).unwrap_or_default())
        }
    };
    js::array(&[&next.into(), &value]).into()
}
