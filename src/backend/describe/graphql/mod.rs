//! A GraphQL schema as the shape of any operation's `data`. A key holds no document, so the shape
//! has the fields of both root types, and every field is optional: a query may not have asked for it.

mod introspection;
mod sdl;

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Map, Value, json};

pub use introspection::is_introspection;

/// The formats of the custom scalars that most servers agree on.
const FORMATS: [(&str, &str); 8] = [
    ("datetime", "date-time"),
    ("datetimeiso", "date-time"),
    ("timestamptz", "date-time"),
    ("date", "date"),
    ("uuid", "uuid"),
    ("url", "uri"),
    ("uri", "uri"),
    ("emailaddress", "email"),
];

/// Every output type. Documents add up, since a schema is often split over files.
#[derive(Default)]
pub struct Types {
    named: HashMap<String, Named>,
    /// The root types by operation, where they are not called `Query` and `Mutation`.
    roots: BTreeMap<String, String>,
}

#[derive(Default)]
struct Named {
    fields: Vec<(String, Type)>,
    values: Vec<String>,
    /// The object types of a union or an interface.
    members: Vec<String>,
}

enum Type {
    Named(String),
    List(Box<Type>),
    NonNull(Box<Type>),
}

impl Types {
    fn named(&mut self, name: &str) -> &mut Named {
        self.named.entry(name.to_owned()).or_default()
    }

    /// The schema of `data`, with only the types that it reaches.
    pub fn schema(&self) -> Option<Value> {
        let root = |(operation, usual)| self.roots.get(operation).map_or(usual, String::as_str);
        let roots = [("query", "Query"), ("mutation", "Mutation")].map(root);
        let roots: Vec<_> = roots.into_iter().filter(|root| self.named.contains_key(*root)).collect();
        let mut reached = Vec::new();
        let mut properties = Map::new();
        for root in &roots {
            for (name, schema) in self.properties(self.named.get(*root)?, &mut reached) {
                properties.entry(name).or_insert(schema);
            }
        }
        roots.first()?;
        properties.insert("__typename".into(), json!({ "enum": roots }));
        let mut definitions = Map::new();
        while let Some(name) = reached.pop() {
            if !definitions.contains_key(name) {
                definitions.insert(name.to_owned(), self.definition(name, &mut reached));
            }
        }
        Some(json!({ "type": "object", "properties": properties, "$defs": definitions }))
    }

    fn definition<'a>(&'a self, name: &str, reached: &mut Vec<&'a str>) -> Value {
        let distinct = |names: &'a [String]| {
            let mut seen = HashSet::new();
            names.iter().filter(|name| seen.insert(*name)).collect::<Vec<_>>()
        };
        match self.named.get(name) {
            Some(named) if !named.values.is_empty() => {
                json!({ "type": "string", "enum": distinct(&named.values) })
            }
            Some(named) if !named.members.is_empty() => {
                let members = distinct(&named.members).into_iter().map(|member| link(member, reached));
                json!({ "anyOf": members.collect::<Vec<_>>() })
            }
            Some(named) if !named.fields.is_empty() => {
                let mut properties = Map::from_iter([("__typename".into(), json!({ "const": name }))]);
                properties.extend(self.properties(named, reached));
                json!({ "type": "object", "properties": properties })
            }
            // A custom scalar is whatever its server writes.
            _ => {
                let mut scalar = Map::from_iter([(
                    "type".into(),
                    json!(["string", "number", "boolean", "object", "array"]),
                )]);
                let known = FORMATS.iter().find(|(scalar, _)| name.eq_ignore_ascii_case(scalar));
                scalar.extend(known.map(|(_, format)| ("format".into(), json!(format))));
                scalar.into()
            }
        }
    }

    fn properties<'a>(&self, named: &'a Named, reached: &mut Vec<&'a str>) -> Vec<(String, Value)> {
        named.fields.iter().map(|(name, kind)| (name.clone(), kind.nullable(reached))).collect()
    }
}

impl Type {
    fn nullable<'a>(&'a self, reached: &mut Vec<&'a str>) -> Value {
        let mut schema = self.present(reached);
        match (self, schema.get_mut("type")) {
            (Self::NonNull(_), _) => {}
            (_, Some(kind)) => *kind = json!([kind, "null"]),
            (_, None) => schema = json!({ "anyOf": [schema, { "type": "null" }] }),
        }
        schema
    }

    fn present<'a>(&'a self, reached: &mut Vec<&'a str>) -> Value {
        match self {
            Self::NonNull(inner) => inner.present(reached),
            Self::List(item) => json!({ "type": "array", "items": item.nullable(reached) }),
            Self::Named(name) => match name.as_str() {
                "String" | "ID" => json!({ "type": "string" }),
                "Int" => json!({ "type": "integer", "format": "int32" }),
                "Float" => json!({ "type": "number" }),
                "Boolean" => json!({ "type": "boolean" }),
                _ => link(name, reached),
            },
        }
    }
}

fn link<'a>(name: &'a str, reached: &mut Vec<&'a str>) -> Value {
    reached.push(name);
    json!({ "$ref": format!("#/$defs/{name}") })
}
