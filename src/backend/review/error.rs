//! Why a connector failed, which decides whether to try again and what a reviewer is told.

use serde::{Deserialize, Serialize};

use crate::platform::HostError;

/// The longest that a retry is put off for a backend that asks for it.
const LONGEST_WAIT_MS: i64 = 5_000;

/// Why a store failed. Only `unavailable` is worth another try.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "StoreErrorReason"))]
pub enum Reason {
    Argument,
    NotFound,
    NoPull,
    AmbiguousPull,
    Full,
    Refused,
    Unavailable,
}

/// A connector's failure. The message is free text, since a host's own connector writes it too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct StoreError {
    pub reason: Reason,
    pub message: String,
    /// How long the backend asks to be left alone.
    pub retry_after_ms: Option<i64>,
    pub is_timeout: bool,
}

pub type StoreResult<T> = Result<T, StoreError>;

impl Reason {
    pub fn because(self, message: impl Into<String>) -> StoreError {
        StoreError { reason: self, message: message.into(), retry_after_ms: None, is_timeout: false }
    }
}

impl StoreError {
    /// How many milliseconds to wait before the next attempt, or `None` if another attempt would not help.
    pub fn backoff(&self, attempts: u32) -> Option<i64> {
        let wait = self.retry_after_ms.unwrap_or(100 << attempts.min(5));
        (self.reason == Reason::Unavailable && wait <= LONGEST_WAIT_MS).then_some(wait)
    }
}

impl From<HostError> for StoreError {
    fn from(error: HostError) -> Self {
        Self { is_timeout: error.is_timeout(), ..Reason::Unavailable.because(error.to_string()) }
    }
}
