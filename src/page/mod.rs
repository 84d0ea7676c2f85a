//! The page module: the edge that patches `fetch` and `XMLHttpRequest` and owns a page's state.
//!
//! Page code runs inside every call out of here and may call straight back in, so nothing is
//! borrowed across one: borrow, decide, release, and only then call out.

mod beacon;
mod body;
mod endpoint;
mod engine;
mod exchange;
mod fetch;
mod form;
mod handle;
mod hook;
mod host;
mod lifecycle;
mod options;
mod overlay;
mod response;
mod state;
mod states;
mod storage;
mod stream;
mod watch;
mod xhr;

/// Smaller to download than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
