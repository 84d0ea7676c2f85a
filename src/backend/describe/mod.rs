//! An API's own description, read into shapes: OpenAPI 3 and Swagger 2 for REST and tRPC, and a
//! schema for GraphQL. A document is parsed once; a shape is cut from it when its key is asked for.

mod error;
mod graphql;
mod openapi;
mod text;

use std::cell::OnceCell;

use serde::Serialize;
use serde_json::{Value, json};

use crate::platform::Reader;
use error::DocumentResult;
pub use error::{CatalogError, DocumentError};
use maple_core::words::listed;
pub use text::decode;
use text::{Parsed, parse};

/// The most bytes in a document, counting the files that it refers to.
pub const MAX_BYTES: usize = 64 * 1024 * 1024;
const SOURCES: &str = "supplied router validator introspection sample";

/// What a host says of one document. All but its name is otherwise read from the document.
#[derive(Clone, Default)]
pub struct Label {
    /// Its path, or whatever else will tell the host which one a message is about.
    pub name: String,
    pub codec: Option<String>,
    pub prefix: Option<String>,
    pub source: Option<String>,
    pub superjson: Option<bool>,
}

/// A call that a document describes.
#[derive(Serialize)]
pub struct Listed {
    pub key: String,
    pub method: String,
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
}

/// Every document of a host. The first that describes a call wins.
#[derive(Default)]
pub struct Catalog {
    documents: Vec<openapi::Document>,
    types: graphql::Types,
    graphql_source: Option<String>,
    /// Every GraphQL operation has the same shape.
    graphql_shape: OnceCell<Option<String>>,
}

impl Catalog {
    /// Adds a document. `beside` reads the files that its references name.
    pub async fn add(
        &mut self,
        label: &Label,
        bytes: &[u8],
        beside: Option<&impl Reader>,
    ) -> Result<(), CatalogError> {
        let added = self.read(label, bytes, beside).await;
        added.map_err(|problem| CatalogError::Document { name: label.name.clone(), problem })
    }

    async fn read(
        &mut self,
        label: &Label,
        bytes: &[u8],
        beside: Option<&impl Reader>,
    ) -> DocumentResult<()> {
        if let Some(codec) = label.codec.as_ref().filter(|codec| !listed("rest trpc graphql", codec)) {
            return Err(DocumentError::Codec(codec.clone()));
        }
        if let Some(source) = label.source.as_ref().filter(|source| !listed(SOURCES, source)) {
            return Err(DocumentError::Source(source.clone()));
        }
        let is_graphql = label.codec.as_deref().map(|codec| codec == "graphql");
        match parse(&label.name, bytes, is_graphql)? {
            Parsed::Sdl(text) => self.types.add_sdl(&text)?,
            Parsed::Data(data) if is_graphql.unwrap_or_else(|| graphql::is_introspection(&data)) => {
                self.types.add_introspection(&data)?;
            }
            Parsed::Data(data) => {
                let room = MAX_BYTES - bytes.len();
                self.documents.push(openapi::Document::read(label, data, beside, room).await?);
                return Ok(());
            }
        }
        self.graphql_source = self.graphql_source.take().or(label.source.clone());
        self.graphql_shape.take();
        Ok(())
    }

    /// A call's shape as JSON. What the document gets wrong on the way is added to `warnings`.
    pub fn shape(&self, key: &str, warnings: &mut Vec<String>) -> Option<String> {
        if key.starts_with("graphql:") {
            let source = self.graphql_source.as_deref().unwrap_or("introspection");
            let shape = |schema: Value| json!({ "schema": schema, "source": source }).to_string();
            return self.graphql_shape.get_or_init(|| self.types.schema().map(shape)).clone();
        }
        self.shape_value(key, warnings).map(|shape| shape.to_string())
    }

    /// The shape of a REST or tRPC call.
    pub fn shape_value(&self, key: &str, warnings: &mut Vec<String>) -> Option<Value> {
        self.documents.iter().find_map(|document| document.shape(key, warnings))
    }

    /// The calls described, in the documents' order. A GraphQL schema has none: a client names its own.
    pub fn calls(&self) -> impl Iterator<Item = &Listed> {
        self.documents.iter().flat_map(openapi::Document::calls)
    }
}

static NOTHING: Value = Value::Null;

/// A member, or `null` where there is none.
fn at<'a>(value: &'a Value, name: &str) -> &'a Value {
    value.get(name).unwrap_or(&NOTHING)
}

/// An array's items; none for anything else.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An object's members; none for anything else.
fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> + Clone {
    value.as_object().into_iter().flatten()
}
