//! Why a connector failed, which decides whether to try again and what a reviewer is told.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub reason: Reason,
    pub message: String,
    /// How long the backend asks to be left alone.
    pub retry_after_ms: Option<i64>,
}

pub type Stored<T> = Result<T, Fault>;

impl Reason {
    pub fn because(self, message: impl Into<String>) -> Fault {
        Fault { reason: self, message: message.into(), retry_after_ms: None }
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Reason::Unavailable.because(message)
    }
}

impl From<Fault> for String {
    fn from(fault: Fault) -> Self {
        fault.message
    }
}

/// Reads a caller's argument.
pub fn given<T: DeserializeOwned>(name: &str, value: Option<&Value>) -> Stored<T> {
    T::deserialize(value.unwrap_or(&Value::Null))
        .map_err(|error| Reason::Argument.because(format!("{name} is not valid: {error}")))
}
