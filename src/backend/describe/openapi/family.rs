//! Discriminators: which schemas an answer may really be, and the tag that each then carries.

use std::collections::HashMap;

use serde_json::Value;

use super::files::{Files, is_reference};
use crate::describe::{at, items, members};

/// How many ancestors are searched for a tag's declared values.
const MAX_ANCESTORS: usize = 64;

/// Who extends whom, among a document's named schemas.
pub struct Families {
    /// Where the named schemas are, with its last slash.
    home: &'static str,
    children: HashMap<String, Vec<String>>,
}

impl Families {
    pub fn of(files: &Files) -> Self {
        let home =
            if files.root.get("swagger").is_some() { "#/definitions/" } else { "#/components/schemas/" };
        let mut children = HashMap::<_, Vec<_>>::new();
        for (name, schema) in files.target(home.trim_end_matches('/')).into_iter().flat_map(members) {
            for parent in items(at(files.reach(schema), "allOf")).iter().filter_map(reference) {
                children.entry(parent.to_owned()).or_default().push(named(home, name));
            }
        }
        Self { home, children }
    }

    /// Each value of a schema's `mapping`, with the reference that it stands for.
    fn mapping<'a>(&self, schema: &'a Value) -> Vec<(&'a str, String)> {
        let entry = |(tag, mapped): (&'a String, &'a Value)| {
            let mapped = mapped.as_str()?;
            Some((
                tag.as_str(),
                if is_reference(mapped) { mapped.to_owned() } else { named(self.home, mapped) },
            ))
        };
        members(at(at(schema, "discriminator"), "mapping")).filter_map(entry).collect()
    }

    /// What may stand where a parent that lists no `oneOf` is named: its mapping, or else its children.
    pub fn heirs(&self, parent: &str, schema: &Value) -> Vec<String> {
        if property(schema).is_none() || schema.get("oneOf").or(schema.get("anyOf")).is_some() {
            return Vec::new();
        }
        let mut heirs: Vec<_> = self.mapping(schema).into_iter().map(|(_, heir)| heir).collect();
        if heirs.is_empty() {
            heirs = self.children.get(parent).cloned().unwrap_or_default();
        }
        let mut seen = std::collections::HashSet::new();
        heirs.retain(|heir| seen.insert(heir.clone()));
        heirs
    }

    /// The values that tell `branch` from the others under `schema`'s discriminator: those mapped to
    /// it, or else its name. None if the branch declares values of its own that leave those out.
    pub fn tags(&self, files: &Files, schema: &Value, branch: &str) -> Vec<Value> {
        let mapped = self.mapping(schema).into_iter().filter(|(_, mapped)| mapped == branch);
        let mut tags: Vec<Value> = mapped.map(|(tag, _)| tag.into()).collect();
        let Ok(target) = files.target(branch) else { return Vec::new() };
        if tags.is_empty() {
            tags.push(target.get("x-discriminator-value").cloned().unwrap_or_else(|| name(branch).into()));
        }
        let mut lineage = vec![target];
        for _ in 0..MAX_ANCESTORS {
            let Some(ancestor) = lineage.pop().map(|ancestor| files.reach(ancestor)) else { break };
            let declared = files.reach(at(at(ancestor, "properties"), property(schema).unwrap_or_default()));
            tags.retain(|tag| {
                declared.get("const").is_none_or(|only| only == tag)
                    && declared.get("enum").is_none_or(|values| items(values).contains(tag))
                    && at(declared, "type").as_str().is_none_or(|kind| kind == "string")
            });
            lineage.extend(items(at(ancestor, "allOf")));
        }
        tags
    }
}

/// The field that a schema's discriminator names. Swagger 2 gives it bare.
pub fn property(schema: &Value) -> Option<&str> {
    let discriminator = at(schema, "discriminator");
    discriminator.as_str().or(at(discriminator, "propertyName").as_str())
}

pub fn reference(schema: &Value) -> Option<&str> {
    at(schema, "$ref").as_str()
}

/// The last step of a reference, or the name of the file that it is the whole of.
pub fn name(reference: &str) -> &str {
    let last = reference.trim_end_matches('#').rsplit('/').next().unwrap_or_default();
    [".json", ".yaml", ".yml"].iter().find_map(|end| last.strip_suffix(end)).unwrap_or(last)
}

fn named(home: &str, name: &str) -> String {
    format!("{home}{}", name.replace('~', "~0").replace('/', "~1"))
}
