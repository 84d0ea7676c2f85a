//! Futures and timers on JavaScript's event loop.
//!
//! Each task is polled in a microtask of its own. `wasm_bindgen_futures::spawn_local` polls every ready task in one,
//! and so in the `AsyncLocalStorage` context of whichever woke first: one request would read another's cookies.

use std::cell::Cell;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use async_task::{Runnable, Task};
use futures_lite::future;
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::convert::host_error;
use maple_backend::platform::{HostError, HostResult};
use maple_web::js::Outcome;

/// How long a host's function or connector, a store or a route may take.
pub const TIME_OUT_MS: f64 = 10_000.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &JsValue, ms: f64) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(handle: &JsValue);

    type Resolved;
    #[wasm_bindgen(js_namespace = Promise, js_name = resolve)]
    fn resolved(value: &JsValue) -> Resolved;
    #[wasm_bindgen(method)]
    fn then(this: &Resolved, callback: &JsValue);
}

/// Starts a task. Dropping what this gives cancels the task, unless it is detached.
pub fn spawn<T: 'static>(work: impl Future<Output = T> + 'static) -> Task<T> {
    // A host's fake timers may replace `queueMicrotask`, but not promises.
    let schedule = |runnable: Runnable| {
        resolved(&JsValue::UNDEFINED).then(&Closure::once_into_js(move || runnable.run()))
    };
    let (runnable, task) = async_task::spawn_local(work, schedule);
    runnable.schedule();
    task
}

/// Starts a task, and gives the promise of its outcome.
pub fn promise(work: impl Future<Output = Outcome> + 'static) -> Promise {
    let (promise, [resolve, reject]) = with_resolvers();
    let settle = async move {
        let (settle, value) = work.await.map_or_else(|error| (reject, error), |value| (resolve, value));
        drop(settle.call1(&JsValue::UNDEFINED, &value));
    };
    spawn(settle).detach();
    promise
}

/// A new promise, and the functions that resolve and reject it.
pub fn with_resolvers() -> (Promise, [Function; 2]) {
    let mut resolvers = [JsValue::UNDEFINED, JsValue::UNDEFINED].map(JsCast::unchecked_into);
    (Promise::new(&mut |resolve, reject| resolvers = [resolve, reject]), resolvers)
}

/// JavaScript's `await`, for the outcome of a call.
pub async fn wait(called: Outcome) -> Outcome {
    JsFuture::from(resolved(&called?).unchecked_into::<Promise>()).await
}

/// Waits for a host's function or connector, which may never answer.
pub async fn wait_for_host(called: Outcome) -> HostResult<JsValue> {
    within(TIME_OUT_MS, wait(called)).await?.map_err(host_error)
}

/// Gives up on `work` after a time.
pub async fn within<T>(ms: f64, work: impl Future<Output = T>) -> HostResult<T> {
    let expiry = async {
        sleep(ms).await;
        Err(HostError::TimedOut { ms })
    };
    future::or(async { Ok(work.await) }, expiry).await
}

/// Dropping the future clears its timer, which would otherwise keep a process alive.
pub async fn sleep(ms: f64) {
    struct Timer(JsValue);

    impl Drop for Timer {
        fn drop(&mut self) {
            clear_timeout(&self.0);
        }
    }

    // A promise that never settles would leave its callbacks in wasm memory, which not every runtime collects.
    let state = Rc::new((Cell::new(false), Cell::new(None::<Waker>)));
    let shared = state.clone();
    let on_time = Closure::<dyn Fn()>::new(move || {
        let (has_elapsed, waker) = &*shared;
        has_elapsed.set(true);
        waker.take().into_iter().for_each(Waker::wake);
    });
    // A longer delay would overflow, and fire at once.
    let _timer = Timer(set_timeout(on_time.as_ref(), ms.min(i32::MAX.into())));
    let (has_elapsed, waker) = &*state;
    let poll = |context: &mut Context| {
        waker.set(Some(context.waker().clone()));
        if has_elapsed.get() { Poll::Ready(()) } else { Poll::Pending }
    };
    std::future::poll_fn(poll).await;
}
