//! Promises, for the overlay and the planner.
