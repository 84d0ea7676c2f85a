//! The flags module, behind `/openfeature` and `/launchdarkly`, in a page or on a server.

mod openfeature;
mod recipe;
mod wire;
