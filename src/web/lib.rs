//! The bindings to JavaScript, and the conversions, that the wasm modules share.

pub mod js;
pub mod options;
pub mod plain;
pub mod promise;
pub mod seen;
