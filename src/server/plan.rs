//! `mock.plan`, and the built-in classifiers.

use wasm_bindgen::prelude::*;

use super::route::Connectors;
use crate::js::Outcome;
use crate::route::plan::Planning;

pub struct Planner {}

impl Planner {
    /// From the route's `mock` option.
    pub fn new(_: &JsValue) -> Outcome<Self> {
        Ok(Self {})
    }
}

impl Planning for Connectors {}
