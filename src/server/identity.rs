//! `mock.identity`, as the route asks for it.

use wasm_bindgen::prelude::*;

use super::route::Connectors;
use crate::js::Outcome;
use crate::route::identity::Identities;

pub struct Rules {}

impl Rules {
    /// From the route's `mock` option.
    pub fn new(_: &JsValue) -> Outcome<Self> {
        Ok(Self {})
    }
}

impl Identities for Connectors {}
