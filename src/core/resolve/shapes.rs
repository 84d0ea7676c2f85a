//! The shapes of calls. Each is asked for once, when a state or the box first needs it,
//! and kept for the page's life, a miss too.

use super::Session;
use super::flight::{Flight, Planned};
use crate::json::Doc;
use crate::words::{mentions, split};

#[derive(Default)]
pub struct Shapes {
    /// By key. One that has been asked for has no value until the answer comes; a miss is empty.
    known: Vec<(String, Option<String>)>,
    wanted: Vec<String>,
}

impl Shapes {
    /// A call's shape, as JSON.
    pub fn of(&self, key: &str) -> Option<&str> {
        self.known.iter().find(|(held, _)| held == key)?.1.as_deref().filter(|shape| !shape.is_empty())
    }

    /// Whether a call's shape says that it travels in superjson.
    pub fn is_superjson(&self, key: &str) -> bool {
        let doc = self.of(key).and_then(|shape| Doc::parse(shape.as_bytes()).ok());
        doc.is_some_and(|doc| doc.root().get("superjson").and_then(|flag| flag.as_bool()) == Some(true))
    }
}

impl Session {
    /// Asks for the shapes that a flight's states can use, and says whether any has yet to come.
    pub(super) fn lacks_shapes(&mut self, flight: &Flight) -> bool {
        let mut lacks = false;
        for planned in &flight.calls {
            let key = &planned.call.key;
            if planned.state().is_none_or(|state| state.body().is_none() && state.status().is_none()) {
                continue;
            }
            lacks |= self.shape(key).is_none();
        }
        lacks
    }

    /// A call's shape as JSON, empty for a miss; or `None` while it is being asked for.
    pub fn shape(&mut self, key: &str) -> Option<&str> {
        if !self.options.has_shapes {
            return Some("");
        }
        if !self.shapes.known.iter().any(|(held, _)| held == key) {
            self.shapes.known.push((key.to_owned(), None));
            self.shapes.wanted.push(key.to_owned());
        }
        self.shapes.known.iter().find(|(held, _)| held == key)?.1.as_deref()
    }

    /// The keys whose shapes parked flights wait for. Each must be answered with `give_shape`.
    pub fn take_wanted_shapes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.shapes.wanted)
    }

    pub fn wants_shapes(&self) -> bool {
        !self.shapes.wanted.is_empty()
    }

    /// Takes a call's shape as JSON, or nothing for a miss. The parked flights must then be advanced.
    pub fn give_shape(&mut self, key: &str, shape: &str) {
        for (_, known) in self.shapes.known.iter_mut().filter(|(held, _)| held == key) {
            *known = Some(shape.to_owned());
        }
    }
}

/// Whether a 404 to this call means an endpoint not yet built, since it names no record to miss.
pub(super) fn names_no_record(flight: &Flight, planned: &Planned) -> bool {
    let is_id =
        |name: &str| split(name).last().is_none_or(|last| ["id", "uuid", "slug"].contains(&last.as_str()));
    !mentions(&planned.call.key, ":id")
        && !planned
            .call
            .all_params(&flight.request)
            .iter()
            .any(|param| param.path == "json" || is_id(param.name()))
}
