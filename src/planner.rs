//! The planner module.
