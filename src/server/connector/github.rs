//! The options of `githubStore`, `githubGate` and `githubApp`, and the host's functions among them.

use js_sys::{Map, Promise};
use wasm_bindgen::prelude::*;

use super::error::{argument, from_thrown, to_thrown};
use super::options::option_error;
use super::text_map::JsTextMap;
use crate::convert::{host_error, strings};
use crate::host::{JsHost, answer};
use crate::task::{TIME_OUT_MS, promise, wait, within};
use maple_backend::connector::{
    GitHub, GitHubApp, GitHubOptions, PullHints, PullSearch, TextMap, TokenRequest, TokenSource,
};
use maple_backend::platform::HostResult;
use maple_backend::review::{StoreError, StoreResult};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;

members! {
    struct Options {
        owner: "owner", repo: "repo", token: "token", base_url: "baseUrl", trust: "trust", pull: "pull", cache: "cache",
    }
}

members! {
    struct PullOptions {
        pull_request: "pullRequest", branch: "branch", commit: "commit", open_only: "openOnly", matches: "matches",
    }
}

members!(struct AppOptions { app_id: "appId", private_key: "privateKey" });

#[wasm_bindgen]
extern "C" {
    type CacheHolder;
    #[wasm_bindgen(method, setter)]
    fn set_cache(this: &CacheHolder, cache: &Map);
}

/// The repository that the options of the function `maker` name.
pub fn connect(maker: &str, options: JsValue) -> Outcome<GitHub<JsHost>> {
    let options = Options(options);
    let pull = PullOptions(options.pull()?.value);
    if pull.matches()?.given().is_some_and(|rule| !rule.is_function()) {
        return refuse("pull.matches", "a function");
    }
    if options.cache()?.given().is_some_and(|cache| JsTextMap(cache).map().is_none()) {
        return refuse("cache", "from createPullCache()");
    }
    // From the environment it is text, and empty on a deploy with no pull request.
    let number = pull.pull_request()?.given().map(|number| js::json_text(&number)).transpose()?;
    let number = number.as_deref().map(str::trim).filter(|number| !number.is_empty());
    let read = GitHubOptions {
        owner: options.owner()?.required(maker)?,
        repo: options.repo()?.required(maker)?,
        token: Some(options.token()?)
            .filter(|token| !token.is_function())
            .map(|token| token.required(maker))
            .transpose()?,
        base_url: options.base_url()?.setting()?,
        trust: options.trust()?.given().as_ref().map(strings).transpose()?,
        pull: PullHints {
            pull_request: number
                .map(|number| number.parse().or_else(|_| refuse("pull.pullRequest", "a whole number")))
                .transpose()?,
            branch: pull.branch()?.setting()?,
            commit: pull.commit()?.setting()?,
            open_only: pull.open_only()?.is_truthy(),
            is_exact: false,
        },
    };
    GitHub::new(JsHost(options.0), read).map_err(|error| option_error(maker, error))
}

/// A platform whose only option is a new pull cache.
pub fn host_with_cache() -> JsHost {
    let options: CacheHolder = js::blank();
    options.set_cache(&Map::new());
    JsHost(options.into())
}

impl JsHost {
    fn pull_options(&self) -> Outcome<PullOptions> {
        Ok(PullOptions(Options(self.0.clone()).pull()?.value))
    }
}

impl PullSearch for JsHost {
    fn cache(&self) -> Option<impl TextMap> {
        Options(self.0.clone()).cache().ok()?.given().map(JsTextMap)
    }

    fn has_rule(&self) -> bool {
        self.pull_options().and_then(|pull| pull.matches()).is_ok_and(|rule| rule.is_function())
    }

    async fn matches(&self, head: &str, identifier: &str) -> HostResult<bool> {
        let pull = self.pull_options().map_err(host_error)?;
        let Some(rule) = pull.matches().map_err(host_error)?.function() else { return Ok(false) };
        Ok(answer(rule.call2(&pull.0, &head.into(), &identifier.into())).await?.is_truthy())
    }
}

impl TokenSource for JsHost {
    async fn token(&self, request: &TokenRequest) -> StoreResult<String> {
        let ask = Options(self.0.clone()).token().map_err(host_error)?.function();
        let called = ask.map_or(Ok(JsValue::UNDEFINED), |ask| ask.call1(&self.0, &js::data(request)));
        let token = match within(TIME_OUT_MS, wait(called)).await {
            Ok(answer) => answer.map_err(|thrown| from_thrown(&thrown)),
            Err(late) => Err(late.into()),
        };
        let explain = |error: StoreError| StoreError {
            message: format!("the token function failed: {error}"),
            ..error
        };
        Ok(token.map_err(explain)?.as_string().unwrap_or_default())
    }
}

fn app(options: JsValue) -> Outcome<GitHubApp> {
    const MAKER: &str = "githubApp";
    let options = AppOptions(options);
    let id = options.app_id()?;
    let id = id.as_f64().map_or_else(|| id.required(MAKER), |number| Ok(number.to_string()))?;
    GitHubApp::new(id, &options.private_key()?.required(MAKER)?).map_err(|error| option_error(MAKER, error))
}

#[wasm_bindgen(js_name = checkGitHubApp)]
pub fn check_github_app(options: JsValue) -> Outcome<()> {
    app(options).map(drop)
}

/// Gives the App's token for a repository. `tokens` is the `Map` that its tokens are kept in.
#[wasm_bindgen(js_name = githubAppToken)]
pub fn github_app_token(options: JsValue, tokens: JsValue, request: JsValue) -> Promise {
    promise(async move {
        let request = argument("the repository", &request).map_err(to_thrown)?;
        let token = app(options.clone())?.token(&JsHost(options), &JsTextMap(tokens), &request).await;
        token.map(JsValue::from).map_err(to_thrown)
    })
}
