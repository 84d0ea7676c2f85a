//! Why a host's documents cannot be used.

use crate::platform::HostError;

/// The message is sent to the page, so it has nothing that the host's own code threw.
#[derive(Debug, thiserror::Error)]
pub enum CatalogError {
    #[error("{name} cannot be read: {problem}.")]
    Document { name: String, problem: DocumentError },
    #[error("{name} cannot be read: {cause}. Give it with its $refs in place.")]
    NotPlainData { name: String, cause: HostError },
    #[error("{0} must be {{ document }}, or come from schemaFile(path).")]
    NoDocument(String),
    #[error(transparent)]
    File(HostError),
    #[error("The schemas function failed: {0}.")]
    FunctionTimedOut(HostError),
    #[error("The schemas function threw. The server's log says why.")]
    FunctionThrew,
}

/// What is wrong with one document, or with a part of it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum DocumentError {
    #[error("its codec must be rest, trpc or graphql, not \"{0}\"")]
    Codec(String),
    #[error("its source must be one of {known}, not \"{0}\"", known = super::SOURCES.replace(' ', ", "))]
    Source(String),
    #[error("there is no such file")]
    NoFile,
    #[error(transparent)]
    File(#[from] HostError),
    #[error("it is over the limit of 64 MB")]
    TooLarge,
    #[error("it is empty")]
    Empty,
    #[error("it is HTML or XML. Save the JSON or YAML that the documentation page loads")]
    Markup,
    /// The parser's own message.
    #[error("{0}")]
    Syntax(String),
    #[error("it is version {0}, and only OpenAPI 3 and Swagger 2 are read")]
    Version(String),
    #[error("it is a Postman collection. Convert it to OpenAPI")]
    Postman,
    #[error("at its top level there is no \"openapi\", \"swagger\", \"paths\" or \"__schema\"")]
    UnknownFormat,
    #[error("at its top level, \"paths\" must be an object")]
    PathsNotAnObject,
    #[error("at {0}, {1}")]
    At(String, Box<Self>),
    #[error("$ref \"{0}\" is broken: {1}")]
    BrokenReference(String, Box<Self>),
    #[error("$ref {0} leads only to itself")]
    CircularReference(String),
    #[error("nothing is fetched; bundle the document")]
    RemoteReference,
    #[error("other files are read only for a document given by schemaFile()")]
    FileReference,
    #[error("nothing is there")]
    NoTarget,
    #[error("it defines no type. Give the server's schema, not a client's queries")]
    NoTypes,
    #[error("it is an introspection query's failure: {0}")]
    FailedIntrospection(String),
    #[error("there is no list at __schema.types, as an introspection result has")]
    NotIntrospection,
    #[error("__schema.types[{0}] has no name")]
    UnnamedType(usize),
    #[error("the field {field} of {owner} has no complete type")]
    IncompleteField { field: String, owner: String },
}

pub(super) type DocumentResult<T> = Result<T, DocumentError>;
