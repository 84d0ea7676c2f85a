//! Maple Mock reshapes a page's real API answers into the state a reviewer asks for.
//!
//! The core takes plain data and gives decisions, so it runs natively. The edges, `page` and
//! `overlay`, carry those decisions out in a browser. A module imports only from those above it.

#![deny(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    clippy::indexing_slicing,
    clippy::string_slice
)]

pub use maple_body::{http, json, reshape, shape, table, words};

pub mod mask;

pub mod recipe;

pub mod codec;

pub mod layers;

pub mod safety;

pub mod status;

pub mod inventory;

pub mod resolve;

pub mod plan;

#[cfg(feature = "backend")]
pub mod review;

pub mod client;

#[cfg(feature = "backend")]
pub mod platform;

#[cfg(feature = "backend")]
pub mod escape;

#[cfg(feature = "backend")]
pub mod describe;

#[cfg(feature = "backend")]
pub mod connector;

#[cfg(feature = "backend")]
pub mod route;

#[cfg(feature = "backend")]
pub mod sweep;

#[cfg(feature = "backend")]
pub mod cli;

#[cfg(feature = "edge")]
pub mod js;

#[cfg(any(feature = "page", feature = "server"))]
pub mod plain;

#[cfg(any(feature = "page", feature = "server"))]
pub mod options;

#[cfg(feature = "page")]
pub mod states;

#[cfg(any(feature = "page", feature = "flags"))]
pub mod flags;

#[cfg(feature = "page")]
pub mod page;

#[cfg(any(feature = "overlay", feature = "planner"))]
mod promise;

#[cfg(feature = "planner")]
pub mod planner;

#[cfg(feature = "overlay")]
pub mod overlay;

#[cfg(feature = "server")]
pub mod server;

/// Smaller to download than the standard allocator, for the modules that are built for size.
#[cfg(all(target_family = "wasm", any(feature = "flags", feature = "overlay", feature = "planner")))]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
