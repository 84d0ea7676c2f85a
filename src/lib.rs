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

/// False in the `page` module, which only watches. What is guarded by this is left out of it.
pub const MOCKS: bool = true;

pub mod words;

pub mod json;

pub mod http;

pub mod recipe;

pub mod shape;

pub mod reshape;

pub mod codec;

pub mod layers;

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

#[cfg(feature = "states")]
pub mod states;

#[cfg(feature = "page")]
pub mod page;

#[cfg(feature = "flags")]
pub mod flags;

#[cfg(feature = "overlay")]
pub mod overlay;

#[cfg(feature = "server")]
pub mod server;
