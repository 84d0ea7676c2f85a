//! What runs outside a page: API documents, connectors, reviews, the route, the sweep and the command. All I/O goes
//! through the traits in [`platform`], so it runs natively.
//!
//! The work is done in [`operation`]. [`cli`] and [`route`] translate arguments and requests for it.

#![allow(async_fn_in_trait, reason = "everything runs on one thread, so no future needs to be Send")]

pub mod cli;
pub mod connector;
pub mod describe;
mod escape;
pub mod operation;
pub mod platform;
pub mod review;
pub mod route;
pub mod sweep;

pub use escape::html as escape_html;
