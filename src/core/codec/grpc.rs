//! Connect, Twirp and gRPC-web. Their calls are keyed as REST's are, but their clients read a failure from a code
//! of gRPC's and not from the status, to which a 404 means that there is no such method.

use super::{Answer, Failure, Worth};
use crate::http::{self, Headers, Request, Url};
use crate::json::Object;

/// The code for each status, as gRPC numbers it and as Connect and Twirp name it.
const CODES: &str = "400 3 invalid_argument,401 16 unauthenticated,403 7 permission_denied,404 5 not_found,\
408 4 deadline_exceeded,409 6 already_exists,412 9 failed_precondition,429 8 resource_exhausted,499 1 canceled,\
500 13 internal,501 12 unimplemented,502 14 unavailable,503 14 unavailable,504 4 deadline_exceeded";
/// The flags of a frame: a message, the end of a Connect stream, and gRPC-web's trailers.
const MESSAGE: u8 = 0;
const END_OF_STREAM: u8 = 2;
const TRAILERS: u8 = 0x80;

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Connect,
    ConnectStream,
    GrpcWeb,
    Twirp,
}

/// The protocol that a request announces, if any.
pub fn protocol(request: &Request) -> Option<Protocol> {
    let (url, media_type) = (Url::new(&request.url), request.headers.content_type());
    let has = |name| request.headers.get(name).is_some();
    Some(match () {
        () if media_type.starts_with("application/grpc") => Protocol::GrpcWeb,
        () if media_type.starts_with("application/connect+") => Protocol::ConnectStream,
        () if has("connect-protocol-version") => Protocol::Connect,
        () if request.method == "GET" && url.pairs().any(|pair| pair == ("connect", "v1")) => {
            Protocol::Connect
        }
        () if url.segments().nth_back(2) == Some("twirp") || has("twirp-version") => Protocol::Twirp,
        () => return None,
    })
}

/// A failure in its request's protocol, if that is one of these.
pub fn failure(failure: &Failure) -> Option<Answer> {
    let protocol = protocol(failure.request)?;
    let (number, name) = http::by_status(CODES, failure.status).split_once(' ')?;
    let reason = http::reason(failure.status);
    let message = if protocol == Protocol::Twirp { "msg" } else { "message" };
    let error = Object::new().text("code", name).text(message, reason).end();
    let mut headers = Headers::default();
    headers.set("content-type", failure.request.headers.content_type());
    let (status, body) = match protocol {
        // A call that fails before its first message has its trailers among its headers, and no body.
        Protocol::GrpcWeb => {
            headers.set("grpc-status", number);
            headers.set("grpc-message", reason);
            (200, Vec::new())
        }
        Protocol::ConnectStream => {
            (200, frame(END_OF_STREAM, Object::new().raw("error", &error).end().as_bytes()))
        }
        Protocol::Connect | Protocol::Twirp => {
            headers.set("content-type", "application/json");
            (if failure.status == 422 && !failure.chosen { 400 } else { failure.status }, error.into_bytes())
        }
    };
    Some(Answer { worth: Worth::Failure, headers, ..Answer::new(status, body) })
}

/// A gRPC-web body's message and the trailers' frame after it, if it has just the one message.
pub fn only_message(body: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = body.strip_prefix(&[MESSAGE])?.split_first_chunk()?;
    let (message, after) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
    (after.first() == Some(&TRAILERS)).then_some((message, after))
}

pub fn message(content: &[u8]) -> Vec<u8> {
    frame(MESSAGE, content)
}

fn frame(flags: u8, content: &[u8]) -> Vec<u8> {
    [&[flags][..], &(content.len() as u32).to_be_bytes(), content].concat()
}
