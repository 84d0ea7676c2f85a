//! The bindings to JavaScript, and the conversions, that the wasm modules share.

pub mod handle;
pub mod js;
pub mod options;
pub mod plain;
pub mod request;
pub mod seen;
