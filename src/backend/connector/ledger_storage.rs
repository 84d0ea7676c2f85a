//! What the built-in stores share. Each says where a ledger is kept and how it is changed safely, and is a
//! [`CommentStore`] through that.

use serde_json::json;

use super::{CommentStore, Method, ReviewSummary, TextMap};
use crate::review::{
    Approval, Comment, IdPrefix, Ledger, Page, Query, Reason, Resolution, Status, StoreResult,
};

/// Which ledger a change is for.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Branch(&'a str),
    /// The ledger that has the comment or the approval with this id.
    Id(&'a str),
}

pub trait LedgerStorage {
    /// What a branch has, and nothing of any other.
    async fn read(&self, branch: &str) -> StoreResult<Ledger>;

    /// Gives what `edit` does, once the change is sure to last. `edit` may be called several times.
    async fn change<T>(
        &self,
        target: Target<'_>,
        edit: impl Fn(&mut Ledger, &IdPrefix) -> StoreResult<T>,
    ) -> StoreResult<T>;

    /// Whether [`LedgerStorage::commit`] can know a branch's commit.
    fn knows_commits(&self) -> bool {
        true
    }

    async fn commit(&self, branch: &str) -> StoreResult<Option<String>>;

    async fn summaries(&self) -> StoreResult<Vec<ReviewSummary>>;
}

impl<S: LedgerStorage> CommentStore for S {
    fn has(&self, method: Method) -> bool {
        method != Method::Watch && (method != Method::Head || self.knows_commits())
    }

    async fn list(&self, query: &Query) -> StoreResult<Page> {
        if query.limit == Some(0) {
            return Err(Reason::Argument.because("limit must be above 0"));
        }
        self.read(not_blank(&query.branch)?).await?.page(query)
    }

    async fn append(&self, comment: &Comment) -> StoreResult<Comment> {
        Ok(self.append_many(std::slice::from_ref(comment)).await?.pop().unwrap_or_default())
    }

    async fn append_many(&self, comments: &[Comment]) -> StoreResult<Vec<Comment>> {
        comments.iter().try_for_each(|comment| not_blank(&comment.branch).map(drop))?;
        let mut stored = Vec::new();
        for batch in comments.chunk_by(|one, next| one.branch == next.branch) {
            let target = Target::Branch(batch.first().map_or("", |comment| &comment.branch));
            stored.extend(self.change(target, |ledger, prefix| Ok(ledger.append(batch, prefix))).await?);
        }
        Ok(stored)
    }

    async fn set_status(
        &self,
        id: &str,
        status: Status,
        resolution: Option<&Resolution>,
    ) -> StoreResult<Comment> {
        self.change(Target::Id(id), |ledger, _| ledger.set_status(id, status, resolution)).await
    }

    async fn head(&self, branch: &str) -> StoreResult<Option<String>> {
        self.commit(not_blank(branch)?).await
    }

    async fn approvals(&self, branch: &str) -> StoreResult<Option<Vec<Approval>>> {
        Ok(Some(self.read(not_blank(branch)?).await?.approvals.into_iter().rev().collect()))
    }

    async fn approve(&self, approval: &Approval) -> StoreResult<Approval> {
        let target = Target::Branch(not_blank(&approval.branch)?);
        self.change(target, |ledger, prefix| Ok(ledger.approve(approval, prefix))).await
    }

    async fn unapprove(&self, id: &str) -> StoreResult<()> {
        self.change(Target::Id(id), |ledger, _| ledger.unapprove(id)).await
    }

    async fn reviews(&self) -> StoreResult<Option<Vec<ReviewSummary>>> {
        self.summaries().await.map(Some)
    }
}

fn not_blank(branch: &str) -> StoreResult<&str> {
    if branch.trim().is_empty() { Err(Reason::Argument.because("the branch is blank")) } else { Ok(branch) }
}

/// The reviews in a ledger that several branches may share.
pub(super) fn summarise(ledger: &Ledger) -> Vec<ReviewSummary> {
    let mut branches = std::collections::BTreeMap::<_, Vec<_>>::new();
    for comment in &ledger.comments {
        branches.entry(comment.branch.clone()).or_default().push(comment.status);
    }
    branches
        .into_iter()
        .map(|(branch, statuses)| ReviewSummary { branch, statuses: Some(statuses) })
        .collect()
}

/// The store for tests.
pub struct MemoryStore<M> {
    pub data: M,
    /// Each branch's commit.
    pub heads: M,
}

impl<M: TextMap> MemoryStore<M> {
    fn ledger(&self) -> StoreResult<Ledger> {
        let parsed = self.data.get("ledger").map_or(Ok(Ledger::empty()), |json| Ledger::parse(&json));
        parsed.map_err(|error| Reason::Refused.because(error.to_string()))
    }
}

impl<M: TextMap> LedgerStorage for MemoryStore<M> {
    async fn read(&self, branch: &str) -> StoreResult<Ledger> {
        Ok(self.ledger()?.only(branch))
    }

    async fn change<T>(
        &self,
        _: Target<'_>,
        edit: impl Fn(&mut Ledger, &IdPrefix) -> StoreResult<T>,
    ) -> StoreResult<T> {
        let mut ledger = self.ledger()?;
        let outcome = edit(&mut ledger, &IdPrefix { store: "mem", scope: "0" })?;
        self.data.set("ledger", &json!(ledger).to_string());
        Ok(outcome)
    }

    async fn commit(&self, branch: &str) -> StoreResult<Option<String>> {
        Ok(self.heads.get(branch))
    }

    async fn summaries(&self) -> StoreResult<Vec<ReviewSummary>> {
        Ok(summarise(&self.ledger()?))
    }
}
