//! The traits through which operations use any connector, be it built in or a host's own.

use serde::{Deserialize, Serialize};

use crate::review::{Approval, Comment, Page, Query, Reason, Resolution, Status, StoreResult, Verdict};

/// The most pages followed, in case a store's cursor never ends.
const MAX_PAGES: usize = 1_000;

/// A method of a store, a media connector or a gate.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Method {
    List,
    Append,
    AppendMany,
    SetStatus,
    Head,
    Watch,
    Approvals,
    Approve,
    Unapprove,
    PutBlob,
    GetUrl,
    Remove,
    Publish,
    Read,
    /// The file store's own, which names the review.
    Branch,
}

impl Method {
    /// Its name in JavaScript.
    pub fn name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Append => "append",
            Self::AppendMany => "appendMany",
            Self::SetStatus => "setStatus",
            Self::Head => "head",
            Self::Watch => "watch",
            Self::Approvals => "approvals",
            Self::Approve => "approve",
            Self::Unapprove => "unapprove",
            Self::PutBlob => "putBlob",
            Self::GetUrl => "getUrl",
            Self::Remove => "remove",
            Self::Publish => "publish",
            Self::Read => "read",
            Self::Branch => "branch",
        }
    }
}

/// One of the reviews that a store has.
pub struct ReviewSummary {
    pub branch: String,
    /// The status of each of its comments, if the store can tell without more requests.
    pub statuses: Option<Vec<Status>>,
}

/// Keeps comments and approvals. Only `list` and `append` are required: ask [`CommentStore::has`] about the others.
pub trait CommentStore {
    fn has(&self, method: Method) -> bool;
    async fn list(&self, query: &Query) -> StoreResult<Page>;
    async fn append(&self, comment: &Comment) -> StoreResult<Comment>;
    async fn append_many(&self, comments: &[Comment]) -> StoreResult<Vec<Comment>>;
    async fn set_status(
        &self,
        id: &str,
        status: Status,
        resolution: Option<&Resolution>,
    ) -> StoreResult<Comment>;
    /// The branch's commit. `None` where the branch has no review, or the store has no `head`.
    async fn head(&self, branch: &str) -> StoreResult<Option<String>>;
    /// Newest first. `None` from a store that keeps none, which is not the same as nobody having approved.
    async fn approvals(&self, branch: &str) -> StoreResult<Option<Vec<Approval>>>;
    async fn approve(&self, approval: &Approval) -> StoreResult<Approval>;
    async fn unapprove(&self, id: &str) -> StoreResult<()>;
    /// The reviews that exist, or `None` from a store that cannot list them.
    async fn reviews(&self) -> StoreResult<Option<Vec<ReviewSummary>>>;

    /// The comments of every page.
    async fn list_all(&self, mut query: Query) -> StoreResult<Vec<Comment>> {
        let mut all = Vec::new();
        for _ in 0..MAX_PAGES {
            let page = self.list(&query).await?;
            all.extend(page.comments);
            match page.cursor.filter(|cursor| !cursor.is_empty()) {
                None => return Ok(all),
                same if same == query.cursor => break,
                next => query.cursor = next,
            }
        }
        Err(Reason::Refused.because("list gives a cursor on every page, and never ends"))
    }

    async fn comments_on(&self, branch: &str) -> StoreResult<Vec<Comment>> {
        self.list_all(Query { branch: branch.to_owned(), ..Query::default() }).await
    }
}

/// A verdict on one commit.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GateReport {
    #[serde(default)]
    pub branch: String,
    pub sha: String,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review_url: Option<String>,
}

/// Shows a verdict where it can hold a merge.
pub trait Gate {
    async fn publish(&self, report: &GateReport) -> StoreResult<()>;
}
