//! A repository on GitHub, as a comment store and as a gate.

mod api;
mod app;
mod gate;
mod posts;
mod pull;
mod store;

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::OptionError;
use crate::platform::{Clock, Http};
use crate::review::{Reason, StoreResult};
use api::{Api, data, list, number, text};
pub use app::{GitHubApp, Signer};
use maple_core::http::{Response, Url};
pub use pull::{PullHints, PullSearch};

const MAX_PAGES: usize = 100;

/// A repository, as a host names it.
#[derive(Clone, Default)]
pub struct GitHubOptions {
    pub owner: String,
    pub repo: String,
    /// With none, the platform's [`TokenSource`] is asked.
    pub token: Option<String>,
    pub base_url: Option<String>,
    pub pull: PullHints,
    /// The only accounts whose fences are read, instead of the usual rule.
    pub trust: Option<Vec<String>>,
}

/// What a token is wanted for.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "GitHubTokenRequest"))]
pub struct TokenRequest {
    pub owner: String,
    pub repo: String,
    /// The address of the API, with no slash at its end.
    pub base_url: String,
    /// Whether GitHub has just answered 401 to the last token, so that a cached one will not do.
    pub rejected: bool,
}

/// A host's `token` function.
pub trait TokenSource {
    async fn token(&self, request: &TokenRequest) -> StoreResult<String>;
}

/// It keeps the token that it was first given, so make one for each call or request.
pub struct GitHub<P> {
    platform: P,
    options: GitHubOptions,
    base_url: String,
    /// The address of the repository in the API.
    repository: String,
    token: RefCell<Option<String>>,
}

impl<P: Clock + Http + TokenSource> GitHub<P> {
    pub fn new(platform: P, options: GitHubOptions) -> Result<Self, OptionError> {
        let is_name = |name: &str| {
            name.contains(|mark| mark != '.')
                && name.chars().all(|mark| mark.is_ascii_alphanumeric() || "-_.".contains(mark))
        };
        if !is_name(&options.owner) || !is_name(&options.repo) {
            return Err(OptionError::Repository);
        }
        if options.token.as_deref().is_some_and(|token| !is_token(token)) {
            return Err(OptionError::Token);
        }
        let base_url = options.base_url.as_deref().unwrap_or("https://api.github.com").trim_end_matches('/');
        if !base_url.starts_with("http") || Url::new(base_url).host().is_empty() {
            return Err(OptionError::NotHttp("baseUrl"));
        }
        let repository = format!("{base_url}/repos/{}/{}", options.owner, options.repo);
        Ok(Self {
            platform,
            base_url: base_url.to_owned(),
            repository,
            token: options.token.clone().into(),
            options,
        })
    }

    async fn token(&self) -> StoreResult<String> {
        let known = self.token.borrow().clone();
        if let Some(token) = known { Ok(token) } else { self.ask_for_token(false).await }
    }

    async fn ask_for_token(&self, rejected: bool) -> StoreResult<String> {
        let GitHubOptions { owner, repo, .. } = self.options.clone();
        let request = TokenRequest { owner, repo, base_url: self.base_url.clone(), rejected };
        let token = self.platform.token(&request).await?.trim().to_owned();
        if !is_token(&token) {
            return Err(Reason::Refused.because("the token function must give a token, as a string"));
        }
        self.token.replace(Some(token.clone()));
        Ok(token)
    }

    /// `path` is under the repository. An answer whose status is `expected` is no failure.
    async fn send(
        &self,
        method: &str,
        path: &str,
        body: Option<Value>,
        expected: &[u16],
    ) -> StoreResult<Response> {
        let (name, token) = (format!("{}/{}", self.options.owner, self.options.repo), self.token().await?);
        let api = Api { platform: &self.platform, base: &self.repository, name: &name, token: &token };
        let mut response = api.send(method, path, body.as_ref()).await?;
        // GitHub has done nothing with a request that it answers 401, so a write can be sent again too.
        if response.status == 401 && self.options.token.is_none() {
            let renewed = self.ask_for_token(true).await?;
            response = Api { token: &renewed, ..api }.send(method, path, body.as_ref()).await?;
        }
        api.accept(&format!("{method} {}", Url::new(path).path), response, expected)
    }

    async fn get(&self, path: &str) -> StoreResult<Value> {
        data(&self.send("GET", path, None, &[]).await?)
    }

    /// The items of every page, and how many pages there were. `path` ends in `?` or `&`. Pages are
    /// asked for by number, so the token never follows a link.
    async fn pages(&self, path: &str) -> StoreResult<(Vec<Value>, usize)> {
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

/// `fetch` would refuse any other text as a header, and quote it in its error.
fn is_token(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}
