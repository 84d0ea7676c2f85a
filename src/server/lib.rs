//! The server module: the edge for the route, the connectors, MSW, server rendering and the command. It touches
//! nothing that only Node has: the shim passes in an object for that.

#[macro_use]
mod member;

mod classifier;
mod config;
mod connector;
mod convert;
mod descriptions;
mod host;
mod message;
mod rendering;
mod resolver;
mod review;
mod route;
mod sweep;
mod task;
mod terminal;
