//! Reads and changes a review's comments and approvals, for a person or an agent.

use super::{Environment, Review, ReviewError};
use crate::connector::{CommentStore, Method};
use crate::review::{Approval, Author, Comment, Provenance, Query, Resolution, Status, date};
use maple_core::mask::{LeftOut, Masked};

pub struct Listing {
    pub comments: Vec<Comment>,
    /// Newest first. `None` from a store that keeps none.
    pub approvals: Option<Vec<Approval>>,
}

pub struct NewApproval<'a> {
    /// By default, the branch's commit.
    pub sha: Option<&'a str>,
    /// By default, the workflow's actor or git's user.
    pub name: Option<&'a str>,
    pub note: Option<&'a str>,
}

pub async fn list_comments(
    review: &Review<'_, impl Environment>,
    statuses: Option<Vec<Status>>,
) -> Result<Listing, ReviewError> {
    let Review { store, branch, .. } = review;
    let comments = store.list_all(Query { branch: branch.clone(), statuses, ..Query::default() }).await?;
    Ok(Listing { comments, approvals: store.approvals(branch).await? })
}

/// `sha` and `note` say what addressed the comment.
pub async fn resolve(
    review: &Review<'_, impl Environment>,
    id: &str,
    sha: Option<&str>,
    note: Option<&str>,
) -> Result<Masked<Comment>, ReviewError> {
    review.require("resolve", Method::SetStatus)?;
    let Masked { value: note, left_out } = masked(note);
    let sha = if sha.is_some() { review.commit(sha).await? } else { None };
    let resolution =
        Resolution { sha, note, at: Some(date(review.environment.now())), ..Resolution::default() };
    Ok(Masked { value: review.store.set_status(id, Status::Resolved, Some(&resolution)).await?, left_out })
}

pub async fn reopen(review: &Review<'_, impl Environment>, id: &str) -> Result<Comment, ReviewError> {
    review.require("reopen", Method::SetStatus)?;
    Ok(review.store.set_status(id, Status::Open, None).await?)
}

pub async fn approve(
    review: &Review<'_, impl Environment>,
    input: &NewApproval<'_>,
) -> Result<Masked<Approval>, ReviewError> {
    review.require("approve", Method::Approve)?;
    let Review { store, branch, environment, .. } = review;
    let commit = match review.commit(input.sha).await? {
        Some(commit) => commit,
        None => store.head(branch).await?.ok_or_else(|| ReviewError::NoCommit(branch.clone()))?,
    };
    let name = match input.name.map(String::from).or(environment.variable("GITHUB_ACTOR")) {
        Some(name) => name,
        None => environment.git_line(".", &["config", "user.name"]).await.ok_or(ReviewError::NoApprover)?,
    };
    let author = Author { id: name.clone(), name, provenance: Provenance::Client, ..Author::default() };
    let Masked { value: note, left_out } = masked(input.note);
    let at = date(environment.now());
    let approval = Approval { branch: branch.clone(), commit, author, at, note, ..Approval::default() };
    Ok(Masked { value: store.approve(&approval).await?, left_out })
}

pub async fn unapprove(review: &Review<'_, impl Environment>, id: &str) -> Result<(), ReviewError> {
    review.require("unapprove", Method::Unapprove)?;
    Ok(review.store.unapprove(id).await?)
}

fn masked(note: Option<&str>) -> Masked<Option<String>> {
    let mut left_out = LeftOut::default();
    Masked { value: note.map(|note| left_out.text("part of the note", note)), left_out }
}
