//! A description and the files that it is split over, so that any `$ref` can be followed.

use std::collections::HashMap;

use serde_json::Value;

use crate::describe::text::{Parsed, parse};
use crate::describe::{DocumentError, DocumentResult, NOTHING, at};
use crate::platform::Reader;
use maple_core::http::{Url, decode};

/// A chain of references longer than this is a loop.
const MAX_HOPS: usize = 32;

/// Every reference in here is `FILE#POINTER`, where the first file's name is empty.
pub struct Files {
    pub root: Value,
    /// A file that cannot be read matters only if a shape reaches it: it may be a code sample.
    others: HashMap<String, DocumentResult<Value>>,
}

impl Files {
    /// `room` is how many bytes the other files may add up to.
    pub async fn gather(
        name: &str,
        root: Value,
        beside: Option<&impl Reader>,
        mut room: usize,
    ) -> DocumentResult<Self> {
        let mut files = Self { root, others: HashMap::new() };
        let Some(reader) = beside else { return Ok(files) };
        let root_name = joined("", name);
        let mut wanted = Vec::new();
        anchor(&mut files.root, &root_name, &root_name, &mut wanted);
        while let Some(path) = wanted.pop() {
            if files.others.contains_key(&path) {
                continue;
            }
            let bytes = reader
                .read(&path, room)
                .await
                .map_err(DocumentError::File)
                .and_then(|read| read.ok_or(DocumentError::NoFile));
            room = room.checked_sub(bytes.as_ref().map_or(0, Vec::len)).ok_or(DocumentError::TooLarge)?;
            let file = bytes.and_then(|bytes| parse(&path, &bytes, Some(false))).map(|parsed| {
                let Parsed::Data(mut data) = parsed else { return Value::Null };
                anchor(&mut data, &path, &root_name, &mut wanted);
                data
            });
            files.others.insert(path, file);
        }
        Ok(files)
    }

    /// What a reference points at.
    pub fn target(&self, reference: &str) -> DocumentResult<&Value> {
        let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let file = match self.others.get(file) {
            _ if file.is_empty() => &self.root,
            Some(read) => read.as_ref().map_err(Clone::clone)?,
            None if is_remote(file) => return Err(DocumentError::RemoteReference),
            None => return Err(DocumentError::FileReference),
        };
        let found = file.pointer(pointer).or_else(|| file.pointer(&decode(pointer)));
        found.ok_or(DocumentError::NoTarget)
    }

    /// A value, or the end of the chain of references that it starts.
    pub fn follow<'a>(&'a self, mut value: &'a Value) -> DocumentResult<&'a Value> {
        for _ in 0..MAX_HOPS {
            let Some(reference) = at(value, "$ref").as_str() else { return Ok(value) };
            value = self
                .target(reference)
                .map_err(|why| DocumentError::BrokenReference(reference.to_owned(), why.into()))?;
        }
        Err(DocumentError::CircularReference(at(value, "$ref").to_string()))
    }

    /// `follow`, with `null` for a broken reference.
    pub fn reach<'a>(&'a self, value: &'a Value) -> &'a Value {
        self.follow(value).unwrap_or(&NOTHING)
    }
}

fn is_remote(file: &str) -> bool {
    !Url::new(file).origin.is_empty()
}

/// Whether a discriminator's mapping gives a reference, rather than a schema's name.
pub fn is_reference(mapped: &str) -> bool {
    mapped.contains(['#', '/']) || [".json", ".yaml", ".yml"].iter().any(|end| mapped.ends_with(end))
}

/// Rewrites a file's references so that they mean the same from anywhere, and lists the files named.
fn anchor(value: &mut Value, own: &str, root: &str, wanted: &mut Vec<String>) {
    let rewrite = |reference: &mut String, wanted: &mut Vec<String>| {
        let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        if is_remote(file) || (file.is_empty() && own == root) {
            return;
        }
        let file = if file.is_empty() { own.to_owned() } else { joined(own, &decode(file)) };
        *reference = format!("{}#{pointer}", if file == root { "" } else { &file });
        wanted.extend((file != root).then_some(file));
    };
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| anchor(item, own, root, wanted)),
        Value::Object(object) => {
            if let Some(Value::String(reference)) = object.get_mut("$ref") {
                rewrite(reference, wanted);
            }
            let mapping =
                object.get_mut("discriminator").and_then(|it| it.get_mut("mapping")?.as_object_mut());
            for mapped in mapping.into_iter().flat_map(|mapping| mapping.values_mut()) {
                match mapped {
                    Value::String(mapped) if is_reference(mapped) => rewrite(mapped, wanted),
                    _ => {}
                }
            }
            object.values_mut().for_each(|member| anchor(member, own, root, wanted));
        }
        _ => {}
    }
}

/// The path of `relative`, seen from the file `from`.
fn joined(from: &str, relative: &str) -> String {
    let mut parts: Vec<_> = if relative.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    parts.pop();
    for part in relative.split(['/', '\\']) {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
