//! The flags module, behind `/openfeature` and `/launchdarkly`, in a page or on a server; and the
//! registry that it shares with the page module.

#[cfg(feature = "flags")]
mod openfeature;
pub mod seen;
#[cfg(feature = "flags")]
mod wire;
