//! The bindings to JavaScript, and the conversions, that the wasm modules share.

pub mod handle;
pub mod js;
pub mod options;
pub mod plain;
pub mod request;
pub mod seen;

/// Smaller and quicker than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
