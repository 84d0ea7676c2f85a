//! The document readers, the route and the stores, on a machine that is only memory.

#![cfg(not(target_arch = "wasm32"))]

mod graphql;
mod identity;
mod machine;
mod openapi;
mod plan;
mod review;
mod rounds;
mod route;
mod schemas;
mod stores;

use std::task::{Context, Poll, Waker};

use machine::Memory;
use maple_backend::describe::{Catalog, CatalogError, Label};
use serde_json::{Value, json};

const SHOP: &str = include_str!("documents/shop.yaml");

/// Nothing in memory ever waits.
fn now<T>(future: impl Future<Output = T>) -> T {
    match std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => panic!("it waited"),
    }
}

fn label(name: &str) -> Label {
    Label { name: name.to_owned(), ..Label::default() }
}

fn read(label: &Label, document: impl AsRef<[u8]>) -> Result<Catalog, CatalogError> {
    let mut catalog = Catalog::default();
    now(catalog.add(label, document.as_ref(), None::<&Memory>)).map(|()| catalog)
}

fn catalog(document: impl AsRef<[u8]>) -> Catalog {
    read(&label("api"), document).unwrap()
}

/// A call's shape, or `null`, from documents with no fault in them.
fn shape(catalog: &Catalog, key: &str) -> Value {
    let mut warnings = Vec::new();
    let shape = catalog.shape(key, &mut warnings);
    assert_eq!(warnings, [""; 0]);
    shape.map_or(Value::Null, |shape| serde_json::from_str(&shape).unwrap())
}

/// An operation that answers with this schema.
fn answering(schema: Value) -> Value {
    json!({ "responses": { "200": { "content": { "application/json": { "schema": schema } } } } })
}
