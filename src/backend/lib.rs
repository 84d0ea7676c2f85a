//! What runs outside a page: API documents, connectors, reviews, the route, the sweep and the command. All I/O goes
//! through the traits in [`platform`], so it runs natively.

pub mod cli;
pub mod connector;
pub mod describe;
pub mod escape;
pub mod platform;
pub mod review;
pub mod route;
pub mod sweep;
