//! From what names a preview to its pull request.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{GitHub, TokenSource, data, list, number, text};
use crate::connector::TextMap;
use crate::platform::{Clock, HostResult, Http};
use crate::review::{Reason, StoreResult, digest};
use maple_core::http::encode;

const HIT_MS: i64 = 300_000;
/// Short, since a pull request is often opened after its preview is built.
const MISS_MS: i64 = 15_000;

/// What a deploy says of itself.
#[derive(Clone, Default, Serialize)]
pub struct PullHints {
    pub pull_request: Option<u64>,
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub open_only: bool,
    /// Whether `pull_request` is taken even if it is closed, and no other is. A fork's branch can have any name.
    pub is_exact: bool,
}

/// The parts of the search that are the host's own objects.
pub trait PullSearch {
    fn cache(&self) -> Option<impl TextMap>;
    fn has_rule(&self) -> bool;
    async fn matches(&self, head: &str, identifier: &str) -> HostResult<bool>;
}

#[derive(Serialize, Deserialize)]
struct CachedPull {
    until: i64,
    found: StoreResult<Option<u64>>,
}

impl<P: Clock + Http + TokenSource + PullSearch> GitHub<P> {
    pub(super) async fn pull(&self, identifier: &str) -> StoreResult<Option<u64>> {
        let Some(cache) = self.platform.cache() else { return self.find(identifier).await };
        let search = json!([self.repository, self.options.pull, self.platform.has_rule(), identifier]);
        let key = format!("{} {search}", digest(&[&self.token().await?]));
        let cached = cache.get(&key).and_then(|json| serde_json::from_str::<CachedPull>(&json).ok());
        if let Some(CachedPull { found, .. }) = cached.filter(|kept| self.platform.now() < kept.until) {
            return found;
        }
        let found = self.find(identifier).await;
        let lasts = match &found {
            Ok(Some(_)) => HIT_MS,
            Err(error) if error.reason == Reason::Unavailable => return found,
            _ => MISS_MS,
        };
        let kept = CachedPull { until: self.platform.now() + lasts, found };
        cache.set(&key, &json!(kept).to_string());
        kept.found
    }

    async fn find(&self, identifier: &str) -> StoreResult<Option<u64>> {
        let hints = &self.options.pull;
        if let Some(stated) = hints.pull_request {
            // GitHub also gives a 404 for a repository that is mistyped, or that the token cannot see.
            let allowed: &[u16] = if hints.is_exact { &[] } else { &[404] };
            let response = self.send("GET", &format!("/pulls/{stated}"), None, allowed).await?;
            if response.status == 200 && (hints.is_exact || is_open(&data(&response)?)) {
                return Ok(Some(stated));
            }
        }
        if let Some(branch) = &hints.branch
            && let Some(pull) = self.on_branch(branch, "open").await?
        {
            return Ok(Some(pull));
        }
        if let Some(commit) = &hints.commit
            && let Some(pull) = self.with_commit(commit).await?
        {
            return Ok(Some(pull));
        }
        match self.on_branch(identifier, if hints.open_only { "open" } else { "all" }).await? {
            None if self.platform.has_rule() => self.by_rule(identifier).await,
            found => Ok(found),
        }
    }

    /// The newest pull request on a branch.
    async fn on_branch(&self, branch: &str, state: &str) -> StoreResult<Option<u64>> {
        let head = encode(&format!("{}:{branch}", self.options.owner));
        let pulls = list(self.get(&format!("/pulls?state={state}&head={head}&per_page=100")).await?)?;
        // A filter that GitHub cannot read is ignored, and gives every pull request.
        pulls
            .iter()
            .find(|pull| text(pull, "/head/ref") == branch)
            .map(|pull| number(pull, "number"))
            .transpose()
    }

    /// A commit that GitHub has not got, or that is in a stack of open pull requests, names none.
    async fn with_commit(&self, commit: &str) -> StoreResult<Option<u64>> {
        let path = format!("/commits/{}/pulls?per_page=100", encode(commit));
        let response = self.send("GET", &path, None, &[404, 409, 422]).await?;
        let pulls = if response.status == 200 { list(data(&response)?)? } else { Vec::new() };
        let found = match pulls.iter().filter(|pull| is_open(pull)).collect::<Vec<_>>().as_slice() {
            [only] => Some(*only),
            [] => pulls.first().filter(|_| !self.options.pull.open_only),
            _ => None,
        };
        found.map(|pull| number(pull, "number")).transpose()
    }

    async fn by_rule(&self, identifier: &str) -> StoreResult<Option<u64>> {
        let mut matched = Vec::new();
        for pull in self.pages("/pulls?state=open&sort=updated&direction=desc&").await?.0 {
            let matches = self.platform.matches(text(&pull, "/head/ref"), identifier).await;
            let found = number(&pull, "number")?;
            // One that is updated meanwhile can be on two pages.
            if matches.map_err(|cause| Reason::Refused.because(format!("pull.matches threw: {cause}")))?
                && !matched.contains(&found)
            {
                matched.push(found);
            }
        }
        if matched.len() > 1 {
            let pulls = matched.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
            return Err(
                Reason::AmbiguousPull.because(format!("{identifier} matches the pull requests {pulls}"))
            );
        }
        Ok(matched.pop())
    }
}

fn is_open(pull: &Value) -> bool {
    text(pull, "/state") == "open"
}
