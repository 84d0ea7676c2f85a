//! Reads, samples and reshapes the bodies of answers.
//!
//! This is the work whose cost grows with a body, so the page module has it compiled for speed, and the rest for
//! size. A module imports only from those above it.

pub mod words;

pub mod table;

pub mod json;

pub mod http;

pub mod state;

pub mod shape;

pub mod reshape;
