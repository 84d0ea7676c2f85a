//! The wasm module that patches `fetch` and `XMLHttpRequest` and owns a page's state.
//!
//! Page code runs inside every call out of here and may call straight back in, so nothing is
//! borrowed across one: borrow, decide, release, and only then call out.
//!
//! A module imports only from those above it.

mod dom;

mod engine;

mod kept;

mod address;

mod host;

mod heading;

mod session;

mod hook;

mod body;

mod exchange;

mod storage;

mod guard;

mod inventory;

mod cookie;

mod route;

mod shapes;

mod overlay;

mod shortcut;

mod navigation;

mod identity;

mod layers;

mod bypass;

mod switch;

mod short_link;

mod flag_sources;

mod options;

mod watch;

mod fetch;

mod xhr;

mod beacon;

mod form;

mod lifecycle;

mod handle;

mod install;

pub mod states;
