//! One request to GitHub's REST API, and what its answer means.

use serde_json::Value;

use crate::platform::{Clock, Http};
use crate::review::{Reason, StoreError, StoreResult};
use maple_core::http::{self, Headers, Request, Response};

/// Room for a page of a hundred comments of the greatest length.
const MAX_ANSWER_BYTES: usize = 48 << 20;

pub struct Api<'a, P> {
    pub platform: &'a P,
    /// The address that paths are under.
    pub base: &'a str,
    /// `owner/repo`, for messages.
    pub name: &'a str,
    pub token: &'a str,
}

impl<P: Clock + Http> Api<'_, P> {
    /// Gives the answer, whatever its status.
    pub async fn send(&self, method: &str, path: &str, body: Option<&Value>) -> StoreResult<Response> {
        let authorization = format!("Bearer {}", self.token);
        let headers = [
            ("accept", "application/vnd.github+json"),
            ("authorization", &authorization),
            ("user-agent", "maple-mock"),
            ("x-github-api-version", "2022-11-28"),
        ];
        let content_type = body.map(|_| ("content-type", "application/json"));
        let request = Request {
            method: method.to_owned(),
            url: format!("{}{path}", self.base),
            headers: Headers::from_iter(headers.into_iter().chain(content_type)),
            body: body.map(|body| body.to_string().into_bytes()),
            ..Request::default()
        };
        let sent = self.platform.send(request, MAX_ANSWER_BYTES).await;
        sent.map_err(|cause| {
            Reason::Unavailable.because(format!("{} could not be reached: {cause}", self.base))
        })
    }

    /// Turns a failing status into an error, unless it is `expected`. A rate limit is always an error.
    pub fn accept(&self, request: &str, response: Response, expected: &[u16]) -> StoreResult<Response> {
        if http::is_ok(response.status) {
            return Ok(response);
        }
        let said = data(&response).ok().and_then(|body| Some(body.get("message")?.as_str()?.to_owned()));
        let said = said.unwrap_or_else(|| http::reason(response.status).to_owned());
        let retry_after_ms = self.retry_after_ms(&response, &said);
        let may_pass = retry_after_ms.is_some() || response.status >= 500;
        if !may_pass && expected.contains(&response.status) {
            return Ok(response);
        }
        let reason = if may_pass { Reason::Unavailable } else { Reason::Refused };
        let message = format!("GitHub answered {} to {request} in {}: {said}", response.status, self.name);
        Err(StoreError { retry_after_ms, ..reason.because(message) })
    }

    fn retry_after_ms(&self, response: &Response, said: &str) -> Option<i64> {
        let number =
            |name| response.headers.get(name).and_then(|value| value.parse::<u32>().ok()).map(i64::from);
        let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0));
        // With neither header, GitHub asks for a minute.
        let is_limit = response.status == 429 || said.to_lowercase().contains("rate limit");
        (number("retry-after").map(|seconds| seconds * 1000))
            .or(reset.map(|at| (at * 1000 - self.platform.now()).max(0)))
            .or(is_limit.then_some(60_000))
            .filter(|_| matches!(response.status, 403 | 429 | 503))
    }
}

pub fn data(response: &Response) -> StoreResult<Value> {
    serde_json::from_slice(&response.body).map_err(|_| not_the_api())
}

pub fn list(value: Value) -> StoreResult<Vec<Value>> {
    if let Value::Array(items) = value { Ok(items) } else { Err(not_the_api()) }
}

pub fn not_the_api() -> StoreError {
    Reason::Unavailable.because("the answer is not the GitHub API's. Check baseUrl, which for GitHub Enterprise Server ends in /api/v3")
}

/// The string at a JSON pointer, or an empty one.
pub fn text<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

pub fn number(value: &Value, name: &str) -> StoreResult<u64> {
    value.get(name).and_then(Value::as_u64).ok_or_else(not_the_api)
}
