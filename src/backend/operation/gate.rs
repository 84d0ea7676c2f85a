//! Judges a review, and publishes the verdict.

use super::review::Naming;
use super::{Environment, Review, ReviewError, StoreChoice};
use crate::connector::kinds::GATE;
use crate::connector::{CommentStore, Gate, GateReport, Method, ReviewSummary};
use crate::review::{
    Comment, Conclusion, GateOptions, GateReason, Status, StoreError, StoreResult, Verdict, decide,
};

/// How often one write may publish, while others keep changing the verdict.
const MAX_VERDICTS: usize = 3;

pub struct GateInput<'a> {
    pub require_approval: bool,
    pub block_on: Option<Vec<Status>>,
    /// The commit to judge. By default, the branch's.
    pub sha: Option<&'a str>,
    pub publish: bool,
}

pub struct GateOutput {
    pub verdict: Verdict,
    /// The comments that block, or why the store could not be read.
    pub blocking: StoreResult<Vec<Comment>>,
    /// Where there is no review to judge, the branches that have one.
    pub other_reviews: Vec<String>,
    pub publication: Publication,
}

pub enum Publication {
    NotAsked,
    Published,
    /// The store could not be read. A neutral check lets a merge through, and would replace one that holds it.
    Withheld,
    NoCommit,
    Failed(StoreError),
}

#[derive(Debug, thiserror::Error)]
pub enum UpdateError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the store gave no commit to publish against")]
    NoCommit,
}

/// Reads a review's comments, and puts what else the verdict depends on into `options`.
async fn read(
    store: &impl CommentStore,
    branch: &str,
    options: &mut GateOptions,
) -> StoreResult<Vec<Comment>> {
    options.status_tracked = Some(store.has(Method::SetStatus));
    let head = store.head(branch).await?;
    let has_head = head.is_some() || !store.has(Method::Head);
    options.commit = options.commit.take().or(head);
    let comments = store.comments_on(branch).await?;
    options.has_review = Some(has_head || !comments.is_empty());
    if options.require_approval == Some(true) {
        options.approvals = store.approvals(branch).await?;
    }
    Ok(comments)
}

/// Publishes the verdict after a write. Two writes may publish out of order, so each goes on until what it published
/// still holds.
pub async fn update_gate(
    store: &impl CommentStore,
    gate: &impl Gate,
    branch: &str,
    rules: &GateOptions,
    review_url: Option<&str>,
) -> Result<(), UpdateError> {
    let mut published = None::<GateReport>;
    for _ in 0..MAX_VERDICTS {
        let mut options = rules.clone();
        let comments = read(store, branch, &mut options).await?;
        let verdict = decide(Some(&comments), &options);
        let sha = options.commit.ok_or(UpdateError::NoCommit)?;
        if published.is_some_and(|last| last.sha == sha && last.verdict == verdict) {
            break;
        }
        let report =
            GateReport { branch: branch.to_owned(), sha, verdict, review_url: review_url.map(String::from) };
        gate.publish(&report).await?;
        published = Some(report);
    }
    Ok(())
}

pub async fn check_gate(
    review: &Review<'_, impl Environment>,
    input: GateInput<'_>,
) -> Result<GateOutput, ReviewError> {
    if input.publish && matches!(review.choice, StoreChoice::File { .. }) {
        return Err(ReviewError::NoGate);
    }
    let mut options = GateOptions {
        require_approval: Some(input.require_approval),
        block_on: input.block_on,
        commit: review.commit(input.sha).await?,
        ..GateOptions::default()
    };
    let comments = read(&review.store, &review.branch, &mut options).await;
    let mut verdict = decide(comments.as_deref().ok(), &options);
    if verdict.conclusion == Conclusion::Clear && !review.store.has(Method::Head) {
        options.has_review = Some(confirm_review(review, &options, verdict.total).await?);
        verdict = decide(comments.as_deref().ok(), &options);
    }
    let other_reviews = match verdict.reason {
        // The list is only a hint, so the verdict stands without it.
        GateReason::NoReview => review.store.reviews().await.ok().flatten().unwrap_or_default(),
        _ => Vec::new(),
    };
    // A merge queue waits for a check on its own commit, while an approval is for the pull request's.
    let queue_commit = review.queue_commit.clone().filter(|_| input.sha.is_none());
    let publication = match queue_commit.or(options.commit.clone()) {
        _ if !input.publish => Publication::NotAsked,
        _ if comments.is_err() => Publication::Withheld,
        None => Publication::NoCommit,
        Some(sha) => {
            let gate = review.environment.connect(&GATE, &review.choice).await?;
            let report =
                GateReport { branch: review.branch.clone(), sha, verdict: verdict.clone(), review_url: None };
            gate.publish(&report).await.map_or_else(Publication::Failed, |()| Publication::Published)
        }
    };
    Ok(GateOutput {
        verdict,
        blocking: comments
            .map(|all| all.into_iter().filter(|comment| options.blocks(comment.status)).collect()),
        other_reviews: other_reviews.into_iter().map(|other| other.branch).collect(),
        publication,
    })
}

/// A store with no `head` has an empty review under any name. So before such a review is called clear, git is asked
/// whether the open comments of another one are what was meant. Gives false if there may be no such review at all.
async fn confirm_review(
    review: &Review<'_, impl Environment>,
    options: &GateOptions,
    comments: usize,
) -> Result<bool, ReviewError> {
    let Review { branch, naming, environment, .. } = review;
    let references =
        environment.git(".", &["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"]).await;
    let is_branch =
        |name: &str| references.iter().flat_map(|all| all.lines()).any(|line| branch_of(line) == Some(name));
    // A branch with no commit yet is checked out, and has no reference.
    let is_unknown = *naming == Naming::Stated && comments == 0 && !is_branch(branch);
    let Some(mut others) = review.store.reviews().await? else {
        return Ok(!is_unknown || references.is_none());
    };
    let blocks =
        |other: &ReviewSummary| other.statuses.iter().flatten().any(|status| options.blocks(*status));
    others.retain(|other| other.branch != *branch && blocks(other));

    let log = environment
        .git(".", &["reflog", "show", "--format=%gs", &format!("refs/heads/{branch}"), "--"])
        .await;
    let was_renamed =
        |name: &str| log.as_ref().is_some_and(|log| log.contains(&format!("renamed refs/heads/{name} to ")));
    let gone = || others.iter().map(|other| &other.branch).filter(|name| !is_branch(name));
    let doubt = if others.is_empty() {
        return Ok(true);
    } else if *naming == Naming::Detached {
        "no branch is checked out here".to_owned()
    } else if is_unknown {
        format!("there is no branch {branch}")
    } else if let Some(old) = gone().find(|name| was_renamed(name)) {
        format!("{branch} was renamed from {old}")
    } else if let Some(old) = gone().next().filter(|_| *naming == Naming::CheckedOut && comments == 0) {
        format!("{branch} has no comments, but {old} is not a branch here")
    } else {
        return Ok(true);
    };
    Err(ReviewError::WrongReview { doubt, others: others.into_iter().map(|other| other.branch).collect() })
}

/// `NAME` in `refs/heads/NAME` or `refs/remotes/REMOTE/NAME`.
fn branch_of(reference: &str) -> Option<&str> {
    reference
        .strip_prefix("refs/heads/")
        .or_else(|| Some(reference.strip_prefix("refs/remotes/")?.split_once('/')?.1))
}
