//! One schema of a document, made to stand alone: whatever it reaches goes under its own `$defs`.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::{Map, Value, json};

use super::dialect;
use super::family::{self, Families};
use super::files::Files;
use crate::describe::{at, items, members};
use maple_core::http::decode;
use maple_core::words::listed;

/// Keywords by what they hold: a schema, a list of them, or a map of them.
const ONE: &str = "items additionalProperties not if then else contains propertyNames unevaluatedItems \
unevaluatedProperties";
const LIST: &str = "allOf anyOf oneOf prefixItems";
const MAP: &str = "properties patternProperties dependentSchemas";

/// What a reference to a schema that has a discriminator stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// Any of its family.
    Value,
    /// Its own fields alone, as a child inherits them. Its family would lead back to that child.
    Parent,
}

pub struct Bundle<'a> {
    files: &'a Files,
    families: &'a Families,
    broken: &'a mut Vec<String>,
    names: HashMap<(String, Role), String>,
    taken: HashSet<String>,
    /// Definitions wait here, so that a long chain of references costs no stack.
    waiting: VecDeque<(String, Role, String)>,
}

impl<'a> Bundle<'a> {
    pub fn new(files: &'a Files, families: &'a Families, broken: &'a mut Vec<String>) -> Self {
        let (names, taken, waiting) = Default::default();
        Self { files, families, broken, names, taken, waiting }
    }

    /// The schema as JSON Schema 2020-12. A broken reference allows anything, and is reported.
    pub fn of(mut self, schema: &Value) -> Value {
        let mut bundled = self.schema(schema, Role::Value, Role::Value);
        let mut definitions = Map::new();
        while let Some((reference, role, name)) = self.waiting.pop_front() {
            definitions.insert(name, self.definition(&reference, role));
        }
        if let Some(root) = bundled.as_object_mut().filter(|_| !definitions.is_empty()) {
            root.insert("$defs".into(), definitions.into());
        }
        bundled
    }

    fn definition(&mut self, reference: &str, role: Role) -> Value {
        let Ok(schema) = self.files.target(reference) else { return json!({}) };
        let heirs = if role == Role::Value { self.families.heirs(reference, schema) } else { Vec::new() };
        if heirs.is_empty() {
            return self.schema(schema, role, Role::Parent);
        }
        let branches: Vec<_> = heirs.iter().map(|heir| self.branch(schema, heir, Role::Parent)).collect();
        dialect::or_null(schema, Map::from_iter([("anyOf".into(), branches.into())]))
    }

    fn link(&mut self, reference: &str, role: Role) -> Value {
        let link = json!({ "$ref": reference });
        let target = match self.files.follow(&link) {
            Ok(target) => target,
            Err(why) => {
                self.broken.push(why.to_string());
                return json!({});
            }
        };
        let role = if family::property(target).is_some() { role } else { Role::Value };
        let name = self.names.entry((reference.to_owned(), role)).or_insert_with(|| {
            let plain = |c: char| if c.is_ascii_alphanumeric() || "._-".contains(c) { c } else { '_' };
            let mut name: String = decode(family::name(reference)).chars().map(plain).collect();
            while name.is_empty() || !self.taken.insert(name.clone()) {
                name = format!("{name}.{}", self.taken.len());
            }
            self.waiting.push_back((reference.to_owned(), role, name.clone()));
            name
        });
        json!({ "$ref": format!("#/$defs/{name}") })
    }

    /// One alternative under a discriminator, with the tag that picks it.
    fn branch(&mut self, holder: &Value, reference: &str, role: Role) -> Value {
        let link = self.link(reference, role);
        let tags = self.families.tags(self.files, holder, reference);
        let Some(property) = family::property(holder).filter(|_| !tags.is_empty()) else { return link };
        let tag =
            json!({ "type": "object", "properties": { property: { "enum": tags } }, "required": [property] });
        json!({ "allOf": [link, tag] })
    }

    /// `role` is this schema's own, and `parents` that of the references in its `allOf`.
    fn schema(&mut self, schema: &Value, role: Role, parents: Role) -> Value {
        let mut out = match (family::reference(schema), schema) {
            (Some(reference), _) => self.link(reference, role).as_object().cloned().unwrap_or_default(),
            (None, Value::Bool(_)) => return schema.clone(),
            (None, _) => Map::new(),
        };
        // Before 3.1 the keywords beside a reference say nothing, though people do put `nullable` there.
        if schema.get("$ref").is_some() && !dialect::is_modern(&self.files.root) {
            return dialect::or_null(schema, out);
        }
        dialect::copy_values(schema, &mut out, self.broken);
        let is_family = family::property(schema).is_some();
        for (keyword, value) in members(schema) {
            let converted = match keyword.as_str() {
                "oneOf" | "anyOf" if is_family && role == Role::Parent => continue,
                "items" if value.is_array() => {
                    out.insert("prefixItems".into(), self.list(value, |bundle, item| bundle.inner(item)));
                    continue;
                }
                _ if listed(LIST, keyword) && items(value).is_empty() => continue,
                "allOf" => self.list(value, |bundle, item| bundle.schema(item, parents, Role::Value)),
                "oneOf" | "anyOf" if is_family => {
                    self.list(value, |bundle, item| match family::reference(item) {
                        Some(reference) => bundle.branch(schema, reference, Role::Value),
                        None => bundle.inner(item),
                    })
                }
                _ if listed(LIST, keyword) => self.list(value, |bundle, item| bundle.inner(item)),
                _ if listed(ONE, keyword) => self.inner(value),
                _ if listed(MAP, keyword) => {
                    let answered = members(value).filter(|(_, member)| !is_write_only(self.files, member));
                    let answered: Vec<_> = answered.collect();
                    answered.into_iter().map(|(name, member)| (name.clone(), self.inner(member))).collect()
                }
                _ => continue,
            };
            out.insert(keyword.clone(), converted);
        }
        let mut required = dialect::required(schema);
        required.retain(|name| !is_write_only(self.files, at(at(schema, "properties"), name)));
        out.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
        dialect::or_null(schema, out)
    }

    fn inner(&mut self, schema: &Value) -> Value {
        self.schema(schema, Role::Value, Role::Value)
    }

    fn list(&mut self, schemas: &Value, convert: impl Fn(&mut Self, &Value) -> Value) -> Value {
        items(schemas).iter().map(|schema| convert(self, schema)).collect()
    }
}

/// A password, say: sent, and never answered.
fn is_write_only(files: &Files, schema: &Value) -> bool {
    at(schema, "writeOnly") == true || at(files.reach(schema), "writeOnly") == true
}
