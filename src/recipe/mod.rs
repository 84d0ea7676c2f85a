//! The recipe: which calls are put in which state, and where.

mod state;

pub use state::{BodyState, State};
