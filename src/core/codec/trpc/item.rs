//! One call's answer in a plain response: `{"result":{"data":…}}` or `{"error":…}`.

use super::envelope::is_envelope;
use crate::codec::{Answer, Worth, jsonrpc};
use crate::http;
use crate::json::{Node, Object};
use crate::reshape::Dialect;
use crate::words::digits;

/// tRPC's names for statuses.
const CODES: &str = "400 BAD_REQUEST,401 UNAUTHORIZED,402 PAYMENT_REQUIRED,403 FORBIDDEN,404 NOT_FOUND,\
405 METHOD_NOT_SUPPORTED,408 TIMEOUT,409 CONFLICT,412 PRECONDITION_FAILED,413 PAYLOAD_TOO_LARGE,\
415 UNSUPPORTED_MEDIA_TYPE,422 UNPROCESSABLE_CONTENT,428 PRECONDITION_REQUIRED,429 TOO_MANY_REQUESTS,\
499 CLIENT_CLOSED_REQUEST,500 INTERNAL_SERVER_ERROR,501 NOT_IMPLEMENTED,502 BAD_GATEWAY,\
503 SERVICE_UNAVAILABLE,504 GATEWAY_TIMEOUT";

pub fn dialect(superjson: bool) -> Dialect {
    if superjson { Dialect::Superjson } else { Dialect::Json }
}

/// A success's body is its data, in its envelope if it has one; a failure's is the bare error shape.
pub fn read(item: Node, superjson: Option<bool>) -> Option<Answer> {
    let wrapped = |node| superjson != Some(false) && is_envelope(node);
    if let Some(error) = item.get("error") {
        let shape = error.get("json").filter(|_| wrapped(error));
        let answer = Answer::inside(status_of(shape.unwrap_or(error)), item, shape.unwrap_or(error));
        return Some(Answer { dialect: Some(dialect(shape.is_some())), ..answer });
    }
    Some(match item.get("result")?.get("data") {
        Some(data) => Answer { dialect: Some(dialect(wrapped(data))), ..Answer::inside(200, item, data) },
        None => Answer { worth: Worth::Nothing, ..Answer::inside(200, item, item) },
    })
}

/// The status that an error shape carries.
pub fn status_of(shape: Node) -> u16 {
    let status = shape.get("data").and_then(|data| data.get("httpStatus")?.as_u64());
    status
        .and_then(|status| u16::try_from(status).ok())
        .filter(|status| (400..600).contains(status))
        .unwrap_or(500)
}

/// tRPC's default error shape.
pub fn failure(path: &str, status: u16, dialect: Option<Dialect>) -> Answer {
    let name = http::by_status(CODES, status);
    let code = jsonrpc::code(if name == "BAD_REQUEST" { 400 } else { status });
    let data = Object::new().text("code", name).raw("httpStatus", &digits(status)).text("path", path);
    let shape = Object::new()
        .text("message", http::reason(status))
        .raw("code", &format!("-{code}"))
        .raw("data", &data.end());
    Answer { dialect, ..Answer::new(status, shape.end().into_bytes()) }
}

/// An answer as an item. `shown` is the dialect that the server's answers beside it are in.
pub fn write(answer: &Answer, shown: Option<Dialect>) -> Vec<u8> {
    let body = answer.body.as_slice();
    match (&answer.frame, answer.worth, shown.or(answer.dialect)) {
        (Some((before, after)), ..) => [before, body, after].concat(),
        (None, Worth::Failure, Some(Dialect::Superjson)) => [br#"{"error":{"json":"#, body, b"}}"].concat(),
        (None, Worth::Failure, Some(_)) => [br#"{"error":"#, body, b"}"].concat(),
        // A client with superjson reads `json`, and one without reads the fields beside it.
        (None, Worth::Failure, None) => {
            [br#"{"error":{"json":"#, body, b",", body.get(1..).unwrap_or_default(), b"}"].concat()
        }
        (None, ..) => [br#"{"result":{"data":"#, body, b"}}"].concat(),
    }
}
