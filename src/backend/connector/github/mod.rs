//! GitHub's REST API, as the store and the gate use it.

mod gate;
mod posts;
mod pull;
mod store;

use serde_json::Value;

use super::Machine;
use crate::platform::{Fallible, Http, Timer};
use crate::review::{Fault, Reason, Stored};
use maple_core::http::{self, Headers, Request, Response, Url};
pub use pull::{Finder, Hints};

/// Room for a page of a hundred comments of the greatest length.
const MAX_ANSWER_BYTES: usize = 48 << 20;
const MAX_PAGES: usize = 100;

/// A repository, as a host names it.
#[derive(Default)]
pub struct Access {
    pub owner: String,
    pub repo: String,
    pub token: String,
    pub base_url: Option<String>,
    pub pull: Hints,
    /// The only accounts whose fences are read, instead of the usual rule.
    pub trust: Option<Vec<String>>,
}

pub struct GitHub<M> {
    machine: M,
    access: Access,
    /// The address of the repository in the API.
    repository: String,
}

impl<M: Machine + Timer + Http> GitHub<M> {
    pub fn new(machine: M, access: Access) -> Fallible<Self> {
        let is_name = |name: &str| {
            name.contains(|mark| mark != '.')
                && name.chars().all(|mark| mark.is_ascii_alphanumeric() || "-_.".contains(mark))
        };
        if !is_name(&access.owner) || !is_name(&access.repo) {
            return Err("owner and repo must each be one name, as in owner/repo".to_owned());
        }
        // Otherwise `fetch` would refuse the header, and quote it.
        if !access.token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err("token has a character that no token has".to_owned());
        }
        let base = access.base_url.as_deref().unwrap_or("https://api.github.com").trim_end_matches('/');
        if !base.starts_with("http") || Url::new(base).host().is_empty() {
            return Err("baseUrl must be an http or https URL".to_owned());
        }
        Ok(Self { repository: format!("{base}/repos/{}/{}", access.owner, access.repo), machine, access })
    }

    /// `path` is under the repository. An answer whose status is `expected` is no failure.
    async fn send(
        &self,
        method: &str,
        path: &str,
        body: Option<Value>,
        expected: &[u16],
    ) -> Stored<Response> {
        let authorization = format!("Bearer {}", self.access.token);
        let headers = [
            ("accept", "application/vnd.github+json"),
            ("authorization", &authorization),
            ("user-agent", "maple-mock"),
            ("x-github-api-version", "2022-11-28"),
        ];
        let request = Request {
            partial: false,
            method: method.to_owned(),
            url: format!("{}{path}", self.repository),
            headers: Headers::from_iter(
                headers.into_iter().chain(body.is_some().then_some(("content-type", "application/json"))),
            ),
            body: body.map(|body| body.to_string().into_bytes()),
        };
        let response = (self.machine.send(request, MAX_ANSWER_BYTES).await)
            .map_err(|cause| format!("{} could not be reached: {cause}", self.repository))?;
        if http::is_ok(response.status) {
            return Ok(response);
        }
        let fault = self.refusal(&format!("{method} {}", Url::new(path).path), &response);
        if fault.reason == Reason::Refused && expected.contains(&response.status) {
            Ok(response)
        } else {
            Err(fault)
        }
    }

    fn refusal(&self, asked: &str, response: &Response) -> Fault {
        let said = data(response).ok().and_then(|body| Some(body.get("message")?.as_str()?.to_owned()));
        let said = said.unwrap_or_else(|| http::reason(response.status).to_owned());
        let number =
            |name| response.headers.get(name).and_then(|value| value.parse::<u32>().ok()).map(i64::from);
        let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0));
        // With neither header, GitHub asks for a minute.
        let is_limit = response.status == 429 || said.to_lowercase().contains("rate limit");
        let wait = (number("retry-after").map(|seconds| seconds * 1000))
            .or(reset.map(|at| (at * 1000 - self.machine.now()).max(0)))
            .or(is_limit.then_some(60_000))
            .filter(|_| matches!(response.status, 403 | 429 | 503));
        let Access { owner, repo, .. } = &self.access;
        Fault {
            reason: if wait.is_some() || response.status >= 500 {
                Reason::Unavailable
            } else {
                Reason::Refused
            },
            message: format!("GitHub answered {} to {asked} in {owner}/{repo}: {said}", response.status),
            retry_after_ms: wait,
        }
    }

    async fn get(&self, path: &str) -> Stored<Value> {
        data(&self.send("GET", path, None, &[]).await?)
    }

    /// The items of every page, and how many pages there were. `path` ends in `?` or `&`. Pages are
    /// asked for by number, so the token never follows a link.
    async fn pages(&self, path: &str) -> Stored<(Vec<Value>, usize)> {
        let mut items = Vec::new();
        for page in 1..=MAX_PAGES {
            let response = self.send("GET", &format!("{path}per_page=100&page={page}"), None, &[]).await?;
            items.extend(list(data(&response)?)?);
            if !response.headers.get("link").is_some_and(|links| links.contains("rel=\"next\"")) {
                return Ok((items, page));
            }
        }
        Err(Reason::Refused.because(format!("GitHub has over 10,000 items at {}", Url::new(path).path)))
    }
}

fn data(response: &Response) -> Stored<Value> {
    serde_json::from_slice(&response.body).map_err(|_| not_the_api())
}

fn list(value: Value) -> Stored<Vec<Value>> {
    if let Value::Array(items) = value { Ok(items) } else { Err(not_the_api()) }
}

fn not_the_api() -> Fault {
    Reason::Unavailable.because("the answer is not the GitHub API's. Check baseUrl, which for GitHub Enterprise Server ends in /api/v3")
}

/// The string at a JSON pointer, or an empty one.
fn text<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

fn number(value: &Value, name: &str) -> Stored<u64> {
    value.get(name).and_then(Value::as_u64).ok_or_else(not_the_api)
}
