//! The answer to an introspection query, with its `data` wrapper or without.

use serde_json::Value;

use super::{Type, Types};
use crate::describe::{DocumentError, DocumentResult};
use crate::describe::{at, items};

fn schema(result: &Value) -> Option<&Value> {
    result.get("__schema").or(result.pointer("/data/__schema"))
}

/// A saved refusal counts, so that the message can say what the server did.
pub fn is_introspection(result: &Value) -> bool {
    schema(result).is_some() || result.pointer("/errors/0/message").is_some()
}

impl Types {
    pub fn add_introspection(&mut self, result: &Value) -> DocumentResult<()> {
        let Some(schema) = schema(result).filter(|schema| at(schema, "types").is_array()) else {
            return Err(match result.pointer("/errors/0/message") {
                Some(message) => DocumentError::FailedIntrospection(message.to_string()),
                None => DocumentError::NotIntrospection,
            });
        };
        for operation in ["query", "mutation"] {
            if let Some(root) = name(at(schema, &format!("{operation}Type"))) {
                self.roots.entry(operation.to_owned()).or_insert(root);
            }
        }
        for (position, described) in items(at(schema, "types")).iter().enumerate() {
            let own = name(described).ok_or(DocumentError::UnnamedType(position))?;
            let named = self.named(&own);
            named.values.extend(items(at(described, "enumValues")).iter().filter_map(name));
            named.members.extend(items(at(described, "possibleTypes")).iter().filter_map(name));
            for field in items(at(described, "fields")) {
                let read = name(field).zip(kind(at(field, "type")));
                let place = || DocumentError::IncompleteField {
                    field: at(field, "name").to_string(),
                    owner: own.clone(),
                };
                named.fields.push(read.ok_or_else(place)?);
            }
        }
        Ok(())
    }
}

fn name(described: &Value) -> Option<String> {
    at(described, "name").as_str().map(String::from)
}

fn kind(described: &Value) -> Option<Type> {
    let inner = || kind(described.get("ofType")?).map(Box::new);
    match at(described, "kind").as_str() {
        Some("NON_NULL") => inner().map(Type::NonNull),
        Some("LIST") => inner().map(Type::List),
        _ => name(described).map(Type::Named),
    }
}
