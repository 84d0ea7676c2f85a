//! A sentence, read as a draft. A planner picks a state and the calls that it concerns, and writes
//! no body; it is shown names, and never a value.

mod answer;
mod ask;
mod calls;
mod clause;
mod cues;
mod gate;
mod keywords;
mod layers;
mod numbers;
mod paging;
mod phrases;
mod sentence;
mod summary;
mod target;
mod vocabulary;
mod writes;

pub mod contract;
pub mod embedding;
pub mod outline;
pub mod wire;

pub use answer::{OUTCOMES, Plan, PlannedCall, PlannedFlag, PlannedRole, Weights, outcome_name};
pub use ask::{Ask, Call, Flag, MAX_CALLS, MAX_FLAGS, MAX_NAME, MAX_SENTENCE, MAX_SUMMARY};
pub use gate::{FLOOR, Reading, UNNAMED, read_paged_plan, read_plan};
pub use keywords::keywords;
pub use layers::without_layers;
pub use paging::Paging;
