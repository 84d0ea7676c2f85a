//! A connector's errors, from what a host's code threw and to what it catches.

use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::convert::{Thrown, from_js, host_error, to_js};
use maple_backend::review::{Reason, StoreError, StoreResult};
use maple_web::js;

members!(struct Details { reason: "reason", retry_after_ms: "retryAfterMs" });

#[wasm_bindgen]
extern "C" {
    /// A `MapleStoreError`, or a built-in connector's own error.
    pub type JsStoreError;
    #[wasm_bindgen(method, setter)]
    fn set_reason(this: &JsStoreError, reason: &JsValue);
    #[wasm_bindgen(method, setter = retryAfterMs)]
    fn set_retry_after_ms(this: &JsStoreError, ms: f64);
    #[wasm_bindgen(method, setter)]
    pub fn set_connector(this: &JsStoreError, name: &str);
    #[wasm_bindgen(method, setter)]
    pub fn set_operation(this: &JsStoreError, method: &str);
    #[wasm_bindgen(method, setter)]
    pub fn set_attempts(this: &JsStoreError, attempts: u32);
    #[wasm_bindgen(method, setter)]
    pub fn set_cause(this: &JsStoreError, cause: &JsValue);
}

impl JsStoreError {
    pub fn named(name: &str, error: &StoreError) -> Self {
        let made: Self = js::error(name, &error.message).unchecked_into();
        made.set_reason(&to_js(&error.reason));
        if let Some(ms) = error.retry_after_ms {
            made.set_retry_after_ms(ms as f64);
        }
        made
    }
}

/// A built-in connector's failure, as its caller gets it.
pub fn to_thrown(error: StoreError) -> JsValue {
    match error.reason {
        Reason::Argument => js_sys::RangeError::new(&error.message).into(),
        Reason::AmbiguousPull => JsStoreError::named("AmbiguousPullError", &error).into(),
        _ if error.is_timeout => JsStoreError::named("TimeoutError", &error).into(),
        _ => JsStoreError::named("Error", &error).into(),
    }
}

/// What a host's connector threw. An error that does not say otherwise is worth another try.
pub fn from_thrown(value: &JsValue) -> StoreError {
    let (thrown, details) = (Thrown(value.clone()), Details(value.clone()));
    let stated: Option<Reason> = details.reason().ok().and_then(|reason| from_js(&reason).ok());
    let usual = if js::is_named(value, "RangeError") { Reason::Argument } else { Reason::Unavailable };
    StoreError {
        reason: stated.unwrap_or(usual),
        message: stated.and(thrown.own_message()).unwrap_or_else(|| host_error(value.clone()).to_string()),
        retry_after_ms: details.retry_after_ms().ok().and_then(|ms| ms.as_f64()).map(|ms| ms as i64),
        is_timeout: thrown.cause().is_ok_and(|cause| js::is_named(&cause, "TimeoutError")),
    }
}

/// Reads a caller's argument.
pub fn argument<T: DeserializeOwned>(name: &str, value: &JsValue) -> StoreResult<T> {
    from_js(value).map_err(|error| Reason::Argument.because(format!("{name} is not valid: {error}")))
}
