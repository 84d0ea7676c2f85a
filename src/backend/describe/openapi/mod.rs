//! An OpenAPI 3 or Swagger 2 document: its operations by key, and the answer that each describes.

mod bundle;
mod dialect;
mod family;
mod files;
mod route;

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::{DocumentError, DocumentResult};
use super::{Label, Listed, NOTHING, at, members};
use crate::platform::Reader;
use bundle::Bundle;
use files::Files;
use maple_core::http::{Url, is_json};
use maple_core::recipe::key;
use maple_core::words::listed;

const METHODS: &str = "get put post delete options head patch trace query";

pub struct Document {
    name: String,
    files: Files,
    families: family::Families,
    is_trpc: bool,
    source: String,
    superjson: bool,
    operations: Vec<Operation>,
    /// Each address of each operation, by its method and its number of segments.
    addresses: HashMap<(String, usize), Vec<Address>>,
    procedures: HashMap<String, usize>,
}

struct Operation {
    /// Its member of `paths`, and its member of that.
    place: (String, String),
    listed: Listed,
}

struct Address {
    template: Vec<String>,
    operation: usize,
}

impl Document {
    pub async fn read(
        label: &Label,
        root: Value,
        beside: Option<&impl Reader>,
        room: usize,
    ) -> DocumentResult<Self> {
        check(&root)?;
        let stamp = at(&root, "x-maple-mock").clone();
        let said = |own: &Option<String>, name| own.clone().or(at(&stamp, name).as_str().map(String::from));
        let files = Files::gather(&label.name, root, beside, room).await?;
        let mut document = Self {
            name: label.name.clone(),
            families: family::Families::of(&files),
            files,
            is_trpc: said(&label.codec, "codec").as_deref() == Some("trpc"),
            source: said(&label.source, "source").unwrap_or("supplied".to_owned()),
            superjson: label.superjson.unwrap_or(at(&stamp, "superjson") == true),
            operations: Vec::new(),
            addresses: HashMap::new(),
            procedures: HashMap::new(),
        };
        document.index(label.prefix.as_deref())?;
        Ok(document)
    }

    fn index(&mut self, prefix: Option<&str>) -> DocumentResult<()> {
        let root = &self.files.root;
        let paths = self
            .files
            .follow(at(root, "paths"))
            .map_err(|why| DocumentError::At("paths".to_owned(), why.into()))?;
        for (path, item) in members(paths).filter(|(path, _)| !path.starts_with("x-")) {
            let item = self.files.follow(item).map_err(|why| DocumentError::At(path.clone(), why.into()))?;
            for (method, operation) in members(item) {
                if !listed(METHODS, &method.to_ascii_lowercase()) {
                    continue;
                }
                let operation = self.files.reach(operation);
                let (place, method) = ((path.clone(), method.clone()), method.to_ascii_uppercase());
                let position = self.operations.len();
                let (key, path) = if self.is_trpc {
                    let procedure = path.trim_matches('/');
                    self.procedures.entry(procedure.to_owned()).or_insert(position);
                    (format!("trpc:{procedure}"), path.clone())
                } else {
                    let prefixes =
                        prefix.map_or_else(|| prefixes([operation, item, root]), |own| vec![own.into()]);
                    let templates: Vec<_> =
                        prefixes.iter().map(|prefix| route::segments(prefix, path)).collect();
                    let first = templates.first().cloned().unwrap_or_default();
                    for template in templates {
                        let alike = self.addresses.entry((method.clone(), template.len())).or_default();
                        alike.push(Address { template, operation: position });
                    }
                    (format!("rest:{method} {}", route::key_path(&first)), format!("/{}", first.join("/")))
                };
                let listed = Listed { key, method, path, summary: summary(operation) };
                self.operations.push(Operation { place, listed });
            }
        }
        Ok(())
    }

    pub fn calls(&self) -> impl Iterator<Item = &Listed> {
        self.operations.iter().map(|operation| &operation.listed)
    }

    fn find(&self, key: &str) -> Option<&Operation> {
        if let Some(procedure) = key.strip_prefix("trpc:") {
            return self.operations.get(*self.procedures.get(procedure)?);
        }
        let (method, path) = key::rest(key)?;
        let segments: Vec<_> = Url::new(path).segments().collect();
        let alike = self.addresses.get(&(method.to_ascii_uppercase(), segments.len()))?;
        // Reversed, since of equals the last is taken and the document's first should be.
        let matching =
            alike.iter().rev().filter_map(|it| Some((route::closeness(&it.template, &segments)?, it)));
        self.operations.get(matching.max_by(|a, b| a.0.cmp(&b.0))?.1.operation)
    }

    pub fn shape(&self, key: &str, warnings: &mut Vec<String>) -> Option<Value> {
        let Operation { place: (path, method), listed } = self.find(key)?;
        let mut broken = Vec::new();
        let mut step = |value, name: &str| {
            self.files.follow(at(value, name)).map_err(|why| broken.push(why.to_string())).unwrap_or(&NOTHING)
        };
        let responses = ["paths", path, method, "responses"].into_iter().fold(&self.files.root, &mut step);
        let mut statuses: Vec<_> = members(responses).map(|(status, _)| status.as_str()).collect();
        // `2XX` sorts after `200`, and `default` last.
        statuses.sort_unstable();
        let class = |first: char| statuses.iter().copied().filter(move |status| status.starts_with(first));
        // Some generators describe a success only as `default`.
        let (success, failure) = if class('2').next().is_some() { ('2', 'd') } else { ('d', '5') };
        let mut answer = |status| json_schema(step(responses, status));
        let data = class(success).find_map(&mut answer);
        let error = class('5').chain(class(failure)).chain(class('4')).find_map(&mut answer);
        let (data, error) =
            if self.is_trpc { (data.and_then(|data| self.trpc_data(data)), None) } else { (data, error) };

        let mut bundled = |schema| Bundle::new(&self.files, &self.families, &mut broken).of(schema);
        let shape = data.map(|data| {
            let mut shape = Map::new();
            shape.insert("schema".into(), bundled(data));
            shape.insert("source".into(), self.source.clone().into());
            shape.extend(self.superjson.then(|| ("superjson".into(), true.into())));
            shape.extend(error.map(|error| ("error".into(), bundled(error))));
            Value::Object(shape)
        });
        let Listed { method, path, .. } = listed;
        warnings.extend(broken.iter().map(|why| format!("In {}, under {method} {path}, {why}.", self.name)));
        shape
    }

    fn trpc_data<'a>(&'a self, envelope: &'a Value) -> Option<&'a Value> {
        let member = |schema, name| self.files.reach(schema).get("properties")?.get(name);
        member(member(envelope, "result")?, "data")
    }
}

fn check(root: &Value) -> DocumentResult<()> {
    // An unquoted `swagger: 2.0` is a number.
    let version = |name| root.get(name).map(|version| version.to_string().trim_matches('"').to_owned());
    let is_collection = root.pointer("/info/_postman_id").is_some();
    match version("openapi").or(version("swagger")).or(version("swaggerVersion")) {
        Some(version) if !version.starts_with(['2', '3']) => Err(DocumentError::Version(version)),
        None if is_collection => Err(DocumentError::Postman),
        None if !at(root, "paths").is_object() => Err(DocumentError::UnknownFormat),
        _ if !matches!(at(root, "paths"), Value::Object(_) | Value::Null) => {
            Err(DocumentError::PathsNotAnObject)
        }
        _ => Ok(()),
    }
}

/// The paths of the nearest list of servers, or Swagger's `basePath`.
fn prefixes(outwards: [&Value; 3]) -> Vec<String> {
    let [.., root] = outwards;
    let mut lists = outwards.iter().map(|holder| route::server_paths(at(holder, "servers")));
    let base_path = || vec![at(root, "basePath").as_str().unwrap_or_default().to_owned()];
    lists.find(|paths| !paths.is_empty()).unwrap_or_else(base_path)
}

fn summary(operation: &Value) -> Option<String> {
    let first_line =
        |name| at(operation, name).as_str()?.lines().map(str::trim).find(|line| !line.is_empty());
    first_line("summary").or(first_line("description")).map(|line| line.chars().take(200).collect())
}

/// The schema of a response's JSON. Spring describes every answer as `*/*`.
fn json_schema(response: &Value) -> Option<&Value> {
    let of = |wanted: fn(&str) -> bool| {
        let mut content = members(at(response, "content"));
        content.find_map(|(media_type, media)| media.get("schema").filter(|_| wanted(media_type)))
    };
    of(|media_type| media_type.starts_with("application/json"))
        .or_else(|| of(is_json))
        .or_else(|| of(|media_type| listed("*/* application/* text/json", media_type)))
        .or(response.get("schema").filter(|schema| at(schema, "type") != "file"))
        .filter(|schema| !schema.is_null())
}
