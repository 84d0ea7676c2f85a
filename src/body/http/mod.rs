//! HTTP as plain data, which is all that the core knows of a network.

use crate::words::digits;
mod headers;
mod url;

pub use headers::Headers;
pub use url::{Url, decode, decode_form, encode, pairs};

/// A request as the page made it.
#[derive(Clone, Default, PartialEq)]
pub struct Request {
    /// Upper case.
    pub method: String,
    /// Absolute, as the platform serialises it.
    pub url: String,
    pub headers: Headers,
    /// `None` when there is no body, or when it is not text that can be read ahead.
    pub body: Option<Vec<u8>>,
    /// Whether it has content that `body` lacks, such as a file or a stream.
    pub partial: bool,
}

/// A whole response.
#[derive(Clone, Default, PartialEq)]
pub struct Response {
    pub status: u16,
    pub headers: Headers,
    pub body: Vec<u8>,
}

/// Whether a status is 2xx.
pub fn is_ok(status: u16) -> bool {
    (200..300).contains(&status)
}

/// Whether the method is one that HTTP defines as changing nothing.
pub fn is_safe(method: &str) -> bool {
    matches!(method, "GET" | "HEAD" | "OPTIONS" | "QUERY" | "SEARCH" | "REPORT" | "PROPFIND")
}

/// Whether a browser sends a body with this method.
pub fn has_body(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD")
}

/// Whether a `Content-Type` is `application/json` or any `+json` type.
pub fn is_json(content_type: &str) -> bool {
    let essence = content_type.split(';').next().unwrap_or_default().trim_ascii().to_ascii_lowercase();
    essence == "application/json" || essence.ends_with("+json")
}

const REASONS: &str = "200 OK,207 Multi-Status,400 Bad Request,401 Unauthorized,402 Payment Required,\
403 Forbidden,404 Not Found,405 Method Not Allowed,406 Not Acceptable,408 Request Timeout,409 Conflict,\
410 Gone,412 Precondition Failed,413 Content Too Large,415 Unsupported Media Type,\
422 Unprocessable Content,423 Locked,424 Failed Dependency,428 Precondition Required,429 Too Many Requests,\
451 Unavailable For Legal Reasons,500 Internal Server Error,501 Not Implemented,502 Bad Gateway,\
503 Service Unavailable,504 Gateway Timeout,507 Insufficient Storage";

/// A status's reason phrase.
pub fn reason(status: u16) -> &'static str {
    by_status(REASONS, status)
}

/// Looks a status up in comma-separated rows of `STATUS name`. An unlisted status has the name of
/// its class, as RFC 9110 reads it.
pub fn by_status(table: &'static str, status: u16) -> &'static str {
    let find = |status: u16| {
        let code = digits(status);
        table.split(',').find_map(|row| row.strip_prefix(code.as_str())?.strip_prefix(' '))
    };
    find(status).or_else(|| find(status / 100 * 100)).unwrap_or_default()
}
