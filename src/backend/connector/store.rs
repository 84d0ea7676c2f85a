//! Any store, as the route and the command use it.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::review::gate::{self, Facts, Verdict};
use crate::review::{Approval, Comment, Fault, Page, Query, Reason, Stored};

/// The most pages followed, in case a store's cursor never ends.
const MAX_PAGES: usize = 1_000;
/// The longest that a retry is put off for a backend that asks for it.
const LONGEST_WAIT_MS: i64 = 5_000;

/// A store or a gate: methods by name, over plain data.
pub trait Connector {
    fn has(&self, method: &str) -> bool;
    async fn call(&self, method: &str, args: &[Value]) -> Stored<Value>;

    async fn ask<T: DeserializeOwned>(&self, method: &str, args: &[Value]) -> Stored<T> {
        serde_json::from_value(self.call(method, args).await?)
            .map_err(|error| Reason::Refused.because(format!("what {method} gave is not valid: {error}")))
    }

    /// Every page.
    async fn comments(&self, mut query: Query) -> Stored<Vec<Comment>> {
        let mut all = Vec::new();
        for _ in 0..MAX_PAGES {
            let page: Page = self.ask("list", &[json!(query)]).await?;
            all.extend(page.comments);
            match page.cursor.filter(|cursor| !cursor.is_empty()) {
                None => return Ok(all),
                same if same == query.cursor => break,
                next => query.cursor = next,
            }
        }
        Err(Reason::Refused.because("list gives a cursor on every page, and never ends"))
    }

    async fn comments_on(&self, branch: &str) -> Stored<Vec<Comment>> {
        self.comments(Query { branch: branch.to_owned(), ..Query::default() }).await
    }

    /// `None` from a store that keeps none, which is not the same as nobody having approved.
    async fn approvals(&self, branch: &str) -> Stored<Option<Vec<Approval>>> {
        if self.has("approvals") { self.ask("approvals", &[json!(branch)]).await } else { Ok(None) }
    }

    async fn head(&self, branch: &str) -> Stored<Option<String>> {
        if self.has("head") { self.ask("head", &[json!(branch)]).await } else { Ok(None) }
    }
}

/// How long to wait before trying again after `tries` failures, if that is worth doing.
pub fn backoff(fault: &Fault, tries: u32) -> Option<i64> {
    let wait = fault.retry_after_ms.unwrap_or(100 << tries.min(5));
    (fault.reason == Reason::Unavailable && wait <= LONGEST_WAIT_MS).then_some(wait)
}

pub struct Judged {
    pub verdict: Verdict,
    /// The commit that was judged, if one is known.
    pub commit: Option<String>,
    /// Why the comments could not be read.
    pub fault: Option<Fault>,
}

/// The gate's verdict on a branch. `facts` has the host's rules, and may name the commit.
pub async fn judge(store: &impl Connector, branch: &str, mut facts: Facts) -> Judged {
    facts.status_tracked = Some(store.has("setStatus"));
    let read = async {
        let head = store.head(branch).await?;
        let has_head = head.is_some() || !store.has("head");
        facts.commit = facts.commit.take().or(head);
        let comments = store.comments_on(branch).await?;
        facts.has_review = Some(has_head || !comments.is_empty());
        if facts.require_approval == Some(true) {
            facts.approvals = store.approvals(branch).await?;
        }
        Ok(comments)
    };
    let read: Stored<Vec<Comment>> = read.await;
    Judged { verdict: gate::decide(read.as_deref().ok(), &facts), commit: facts.commit, fault: read.err() }
}

/// Tells a gate connector.
pub async fn publish(
    gate: &impl Connector,
    branch: &str,
    sha: &str,
    verdict: &Verdict,
    url: Option<&str>,
) -> Stored<()> {
    let mut report = serde_json::Map::from_iter(
        [("branch", json!(branch)), ("sha", json!(sha)), ("verdict", json!(verdict))]
            .map(|(name, value)| (name.into(), value)),
    );
    report.extend(url.map(|url| ("reviewUrl".into(), json!(url))));
    gate.call("publish", &[report.into()]).await.map(drop)
}
