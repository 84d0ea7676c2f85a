//! Decides what happens to each request of a page. It takes plain data and returns decisions, with no JavaScript
//! and no I/O, so it runs natively.

pub use maple_body::{http, json, reshape, shape, table, words};

pub mod codec;
pub mod inventory;
pub mod layers;
pub mod mask;
pub mod plan;
pub mod recipe;
pub mod resolve;
pub mod safety;
pub mod status;
