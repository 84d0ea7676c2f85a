//! The overlay module: the box and the banner.
//!
//! `client` is their model, and knows no browser. `session` joins the model to a page. `screen` draws it, and
//! `model` hands it to a host that draws its own controls.

mod browser;
pub mod client;
mod model;
mod screen;
mod session;
