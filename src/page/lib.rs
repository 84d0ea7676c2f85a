//! The edge that patches `fetch` and `XMLHttpRequest` and owns a page's state.
//!
//! Page code runs inside every call out of here and may call straight back in, so nothing is
//! borrowed across one: borrow, decide, release, and only then call out.

mod beacon;
mod body;
mod bypass;
mod cookie;
mod endpoint;
mod engine;
mod exchange;
mod fetch;
mod form;
mod handle;
mod hook;
mod host;
mod layers;
mod lifecycle;
mod memory;
mod options;
mod overlay;
mod response;
mod sources;
mod state;
pub mod states;
mod storage;
mod stream;
mod watch;
mod xhr;
