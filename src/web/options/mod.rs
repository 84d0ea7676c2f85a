//! A host's options for the resolver, read from JavaScript and checked whole. The page and the MSW
//! handlers take the same ones.

mod codecs;
mod given;
mod host_codec;
mod read;

pub use given::{Given, refuse};
