//! The `timeout` of a request that was taken over. A browser's request goes on while the page blocks
//! its thread, and ours cannot leave then. So only the waits that the session asks for count, and the
//! inner request is given what is left, for the browser to judge.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::Taken;
use crate::dom::now;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = setTimeout)]
    fn set_timer(task: &JsValue, ms: f64) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = clearTimeout)]
    fn clear_timer(timer: &JsValue) -> Result<(), JsValue>;
}

/// How long a request has been held back, in milliseconds.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    /// The length of the waits that are over.
    spent: f64,
    /// When the present wait began, and how long it is meant to last.
    began: f64,
    length: f64,
}

impl Taken {
    /// Ends the present wait, and begins one of `length`.
    pub(super) fn begin_wait(self: &Rc<Self>, length: f64) {
        let (last, began) = (self.clock.get(), now());
        self.clock.set(Clock { spent: last.spent + last.length.min(began - last.began), began, length });
        self.apply_timeout();
    }

    /// Applies the page's `timeout`, which counts from `send` whenever it is set.
    pub(super) fn apply_timeout(self: &Rc<Self>) {
        if !self.is_async {
            return;
        }
        self.clear_timer();
        let (clock, timeout) = (self.clock.get(), self.xhr.timeout());
        let left = timeout - clock.spent;
        if let Some(inner) = self.view.inner() {
            // Zero means no limit.
            drop(inner.set_timeout(if timeout > 0.0 { left.max(1.0) } else { 0.0 }));
        } else if timeout > 0.0 && left <= clock.length {
            let expire = self.callback(|taken, _| taken.cut_short("timeout"));
            self.timer.replace(set_timer(&expire, clock.began + left - now()).ok());
        }
    }

    pub(super) fn clear_timer(&self) {
        self.timer.take().iter().for_each(|timer| drop(clear_timer(timer)));
    }
}
