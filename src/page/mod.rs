//! The edge that patches `fetch` and `XMLHttpRequest` and owns a page's state. It is built twice: the
//! `page` module only watches, and hands over to the `mock` module when there is a recipe.
//!
//! Page code runs inside every call out of here and may call straight back in, so nothing is
//! borrowed across one: borrow, decide, release, and only then call out.

mod beacon;
mod body;
mod cookie;
mod endpoint;
mod engine;
mod exchange;
mod fetch;
mod form;
mod handle;
mod handover;
mod hook;
mod host;
mod layers;
mod lifecycle;
mod options;
mod overlay;
mod response;
mod sources;
mod state;
mod storage;
mod stream;
mod watch;
mod xhr;
