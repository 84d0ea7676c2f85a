//! A tRPC router's types, as a document that the route reads shapes from.

use serde_json::{Map, Value, json};

use crate::platform::{HostError, HostResult, Reader};

const INSTALL: &str = "npm install --save-dev --save-exact @trpc/openapi@11.18.0-alpha typescript@5";

/// The project's own `@trpc/openapi`.
pub trait SchemaGenerator: Reader {
    /// The version of the TypeScript that the generator would load, if there is one.
    fn typescript(&self) -> HostResult<Option<String>>;
    /// A router's OpenAPI document as JSON, or `None` if the generator is not installed.
    async fn generate(&self, router: &str, export: &str) -> HostResult<Option<String>>;
}

pub struct SchemaInput<'a> {
    /// The TypeScript file, and the name under which it exports the router's type.
    pub router: &'a str,
    pub export: &'a str,
    pub superjson: bool,
}

pub struct RouterDocument {
    pub json: String,
    pub procedures: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum SchemaError {
    #[error(transparent)]
    Host(#[from] HostError),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("there is no file {0}")]
    NoFile(String),
    #[error("TypeScript is not installed here. Run: {INSTALL}")]
    NoTypeScript,
    #[error("@trpc/openapi needs TypeScript from 5.7.2 to 6, and this project has {0}. Run: {INSTALL}")]
    TypeScriptVersion(String),
    #[error("@trpc/openapi is not installed here. Run: {INSTALL}")]
    NoGenerator,
    #[error(
        "{router} could not be described: {cause}\nIf the router's type is not exported as {export}, give --export."
    )]
    Generator { router: String, export: String, cause: HostError },
    #[error(
        "{export} in {router} has no query or mutation. Check that it is the router's type, and that the file compiles"
    )]
    NoProcedures { router: String, export: String },
}

pub async fn describe_router(
    generator: &impl SchemaGenerator,
    input: &SchemaInput<'_>,
) -> Result<RouterDocument, SchemaError> {
    let [router, export] = [input.router, input.export].map(String::from);
    generator.read(&router, 0).await?.ok_or_else(|| SchemaError::NoFile(router.clone()))?;
    check_typescript(generator.typescript()?.ok_or(SchemaError::NoTypeScript)?)?;
    let generated = match generator.generate(&router, &export).await {
        Ok(generated) => generated.ok_or(SchemaError::NoGenerator)?,
        Err(cause) => return Err(SchemaError::Generator { router, export, cause }),
    };
    let mut document: Map<String, Value> = serde_json::from_str(&generated)?;
    let procedures = document.get("paths").and_then(Value::as_object).map_or(0, Map::len);
    if procedures == 0 {
        return Err(SchemaError::NoProcedures { router, export });
    }
    let mut stamp = Map::from_iter([("codec".into(), json!("trpc")), ("source".into(), json!("router"))]);
    stamp.extend(input.superjson.then(|| ("superjson".into(), json!(true))));
    document.insert("x-maple-mock".into(), stamp.into());
    Ok(RouterDocument { json: format!("{:#}\n", Value::Object(document)), procedures })
}

/// The generator allows TypeScript 7, and then crashes as it is imported.
fn check_typescript(version: String) -> Result<(), SchemaError> {
    let numbers: Vec<u32> = version.split(['.', '-']).map_while(|number| number.parse().ok()).collect();
    if (vec![5, 7, 2]..vec![7]).contains(&numbers) {
        Ok(())
    } else {
        Err(SchemaError::TypeScriptVersion(version))
    }
}
