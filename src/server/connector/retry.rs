//! The time-out and the retries that every connector is called with.

use wasm_bindgen::prelude::*;

use super::error::{JsStoreError, from_thrown, to_thrown};
use crate::task::{TIME_OUT_MS, sleep, spawn, within};
use maple_backend::connector::Method;
use maple_backend::review::StoreError;
use maple_web::js::Outcome;

members!(struct RetryOptions { timeout_ms: "timeoutMs", attempts: "attempts" });

#[derive(Clone, Copy)]
pub struct Retry {
    timeout_ms: f64,
    attempts: u32,
}

/// How one attempt failed.
pub enum Cause {
    Thrown(JsValue),
    Error(StoreError),
}

/// How a call failed, after any retries.
pub struct Failure {
    pub cause: Cause,
    /// `None` where the connector was called as it is, so that its error is passed on as it is.
    pub attempts: Option<u32>,
}

impl Default for Retry {
    fn default() -> Self {
        Self { timeout_ms: TIME_OUT_MS, attempts: 3 }
    }
}

impl Retry {
    /// From the options of `createCommentStore`.
    pub fn read(options: JsValue) -> Outcome<Self> {
        let (options, usual) = (RetryOptions(options), Self::default());
        Ok(Self {
            timeout_ms: options.timeout_ms()?.positive()?.unwrap_or(usual.timeout_ms),
            attempts: options
                .attempts()?
                .positive()?
                .map_or(usual.attempts, |attempts| attempts.ceil() as u32),
        })
    }

    pub async fn run<T: 'static, F>(self, attempt: impl Fn() -> F) -> Result<T, Failure>
    where
        F: Future<Output = Result<T, Cause>> + 'static,
    {
        let mut attempts = 0;
        loop {
            attempts += 1;
            let mut task = spawn(attempt());
            let outcome = within(self.timeout_ms, &mut task).await;
            // A late attempt runs to its end: to cancel a write could leave its lock behind.
            task.detach();
            let cause = match outcome {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(cause)) => cause,
                Err(late) => Cause::Error(late.into()),
            };
            match cause.error().backoff(attempts).filter(|_| attempts < self.attempts) {
                Some(ms) => sleep(ms as f64).await,
                None => return Err(Failure { cause, attempts: Some(attempts) }),
            }
        }
    }
}

impl Cause {
    fn error(&self) -> StoreError {
        match self {
            Self::Thrown(thrown) => from_thrown(thrown),
            Self::Error(error) => error.clone(),
        }
    }
}

impl Failure {
    /// `connector` is the connector's name.
    pub fn error(&self, connector: &str, method: Method) -> StoreError {
        let error = self.cause.error();
        let Some(attempts) = self.attempts else { return error };
        let times = if attempts > 1 { format!(" {attempts} times") } else { String::new() };
        StoreError {
            message: format!("{} failed{times} in the {connector} connector: {error}", method.name()),
            ..error
        }
    }

    /// A `MapleStoreError`.
    pub fn thrown(self, connector: &str, method: Method) -> JsValue {
        let error = self.error(connector, method);
        let cause = match self.cause {
            Cause::Thrown(thrown) => thrown,
            Cause::Error(error) => to_thrown(error),
        };
        let Some(attempts) = self.attempts else { return cause };
        let thrown = JsStoreError::named("MapleStoreError", &error);
        thrown.set_connector(connector);
        thrown.set_operation(method.name());
        thrown.set_attempts(attempts);
        thrown.set_cause(&cause);
        thrown.into()
    }
}
