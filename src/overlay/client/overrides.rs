//! The draft's other layers: the role, the permissions and the flags that it overrides.

use serde::Serialize;

use maple_core::json::{Doc, Node, Object};
use maple_core::recipe::{RawJson, Recipe};

/// What a row of the second panel overrides.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug))]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockLayer"))]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// Its key is blank.
    Role,
    Permission,
    Flag,
}

#[derive(Clone)]
pub struct Override {
    pub layer: Layer,
    pub key: String,
    /// Blank while what is typed cannot be read.
    pub value: RawJson,
    pub typed: Option<String>,
    /// Whether the sentence set it.
    pub planned: bool,
}

#[derive(Clone, Default)]
pub struct Overrides {
    pub all: Vec<Override>,
    /// The flags and the identity of the recipe in force.
    applied: [Option<RawJson>; 2],
}

impl Overrides {
    /// Takes a recipe's overrides, over its own.
    pub fn overlay(&mut self, recipe: &Recipe, planned: bool) {
        let [flags, shown_as] =
            [&recipe.flags, &recipe.shown_as].map(|json| Doc::parse(json.as_ref()?.as_bytes()).ok());
        let of_identity = |name| shown_as.as_ref()?.root().get(name);
        if let Some(role) = of_identity("role") {
            self.set(Layer::Role, "", Some(role.json().into()), None, planned);
        }
        let objects =
            [(Layer::Permission, of_identity("permissions")), (Layer::Flag, flags.as_ref().map(Doc::root))];
        for (layer, object) in objects {
            for member in object.into_iter().flat_map(Node::children) {
                self.set(layer, &member.key(), Some(member.json().into()), None, planned);
            }
        }
    }

    pub fn mark_applied(&mut self) {
        self.applied = [self.object(Layer::Flag), self.shown_as()];
    }

    pub fn are_changed(&self) -> bool {
        self.applied != [self.object(Layer::Flag), self.shown_as()]
    }

    pub fn get(&self, layer: Layer, key: &str) -> Option<&Override> {
        self.all.iter().find(|held| held.layer == layer && held.key == key)
    }

    /// With no value, drops the override.
    pub fn set(
        &mut self,
        layer: Layer,
        key: &str,
        value: Option<RawJson>,
        typed: Option<String>,
        planned: bool,
    ) {
        let held = self.all.iter().position(|held| held.layer == layer && held.key == key);
        held.map(|at| self.all.remove(at));
        if let Some(value) = value {
            let one = Override { layer, key: key.to_owned(), value, typed, planned };
            self.all.insert(held.unwrap_or(self.all.len()), one);
        }
    }

    /// The key of a flag whose typed value cannot be read.
    pub fn unreadable(&self) -> Option<&str> {
        self.all.iter().find(|held| held.value.is_empty()).map(|held| held.key.as_str())
    }

    /// A layer's overrides as a JSON object, if it has any.
    pub fn object(&self, layer: Layer) -> Option<RawJson> {
        let members = self.all.iter().filter(|held| held.layer == layer);
        filled(members.fold(Object::new(), |object, held| object.raw(&held.key, &held.value)))
    }

    /// The recipe's `as`.
    pub fn shown_as(&self) -> Option<RawJson> {
        let role = self.get(Layer::Role, "").map(|role| role.value.as_str());
        filled(
            Object::new()
                .raw_if("role", role)
                .raw_if("permissions", self.object(Layer::Permission).as_deref()),
        )
    }
}

fn filled(object: Object) -> Option<RawJson> {
    (!object.is_empty()).then(|| object.end())
}
