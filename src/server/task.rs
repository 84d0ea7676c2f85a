//! Futures that the shim drives, a step per promise. A trap therefore surfaces in the call that
//! caused it; inside a callback of our own it would be an uncaught exception, and end the process.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use wasm_bindgen::prelude::*;

use crate::js::{self, Outcome};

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
