//! Stores, media connectors and gates, between the objects that a host holds and the backend's traits.

mod adapter;
mod built_in;
mod contract;
mod error;
mod github;
mod object;
mod options;
mod recipes;
mod retry;
mod text_map;
mod wrapper;

pub use adapter::Connector;
pub use built_in::{BuiltIn, read_blob};
pub use error::argument;
pub use object::ConnectorObject;
pub use recipes::HostRecipes;
