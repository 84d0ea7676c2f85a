//! Whether a review lets its pull request merge. Neutral means that it could not be judged.

use serde::{Deserialize, Serialize};

use super::{Approval, Comment, Status, markdown};
use maple_core::words::counted;

/// How many blocking comments a summary names.
const NAMED: usize = 20;
/// A longer link is left to the ledger, so that a summary fits a check run.
const LONGEST_LINK: usize = 1_000;

/// What the gate knows besides the comments.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct GateOptions {
    /// `false` where there is no review to judge.
    pub has_review: Option<bool>,
    /// `false` for a store with no `setStatus`.
    pub status_tracked: Option<bool>,
    /// The statuses that block: by default all but `resolved`.
    pub block_on: Option<Vec<Status>>,
    pub require_approval: Option<bool>,
    /// Left out for a store that keeps none. An empty list says that nobody has approved.
    pub approvals: Option<Vec<Approval>>,
    /// The commit that an approval must be for.
    pub commit: Option<String>,
}

impl GateOptions {
    /// Whether a comment with this status holds a merge.
    pub fn blocks(&self, status: Status) -> bool {
        self.block_on.as_ref().map_or(status != Status::Resolved, |statuses| statuses.contains(&status))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "GateConclusion"))]
pub enum Conclusion {
    Clear,
    Blocked,
    Neutral,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum GateReason {
    NoReview,
    Unreadable,
    StatusUntracked,
    CommentsOpen,
    ApprovalUntracked,
    AwaitingApproval,
    NoComments,
    AllResolved,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "GateVerdict"))]
pub struct Verdict {
    pub conclusion: Conclusion,
    pub reason: GateReason,
    pub title: String,
    /// In Markdown.
    pub summary: String,
    /// How many comments block.
    pub open: usize,
    pub total: usize,
}

/// `comments` is `None` when they could not be read.
pub fn decide(comments: Option<&[Comment]>, options: &GateOptions) -> Verdict {
    use Conclusion::{Blocked, Clear, Neutral};
    let all = comments.unwrap_or_default();
    let open: Vec<_> = all.iter().filter(|comment| options.blocks(comment.status)).collect();
    let verdict = |conclusion, reason, title: &str, summary: &str| Verdict {
        conclusion,
        reason,
        title: title.to_owned(),
        summary: summary.to_owned(),
        open: open.len(),
        total: all.len(),
    };
    let required = options.require_approval == Some(true);
    let commit = options.commit.as_ref().filter(|commit| !commit.is_empty());
    let approved = (options.approvals.as_ref().zip(commit)).map(|(approvals, commit)| {
        approvals.iter().any(|approval| approval.commit.eq_ignore_ascii_case(commit))
    });
    if options.has_review == Some(false) {
        verdict(Neutral, GateReason::NoReview, "No visual review", "There is no review here to judge.")
    } else if comments.is_none() {
        verdict(
            Neutral,
            GateReason::Unreadable,
            "The comments could not be read",
            "The store failed, so nothing was judged.",
        )
    } else if options.status_tracked == Some(false) {
        let summary = "The store has no `setStatus`, so no comment could ever be resolved.";
        verdict(Neutral, GateReason::StatusUntracked, "The store keeps no status", summary)
    } else if !open.is_empty() {
        let title = format!("{} of {} open", open.len(), counted(all.len(), "comment"));
        verdict(Blocked, GateReason::CommentsOpen, &title, &listed(&open))
    } else if required && approved.is_none() {
        let summary = "An approval is required, but the store keeps none or the commit is not known.";
        verdict(Neutral, GateReason::ApprovalUntracked, "Approvals cannot be checked", summary)
    } else if required && approved == Some(false) {
        let summary = "Nobody has approved this commit. `maple comments approve` does.";
        verdict(Blocked, GateReason::AwaitingApproval, "Waiting for an approval", summary)
    } else if all.is_empty() {
        verdict(Clear, GateReason::NoComments, "No comments", "Nobody has commented on the preview.")
    } else {
        verdict(
            Clear,
            GateReason::AllResolved,
            "No comment is open",
            &format!("{}, none blocking.", counted(all.len(), "comment")),
        )
    }
}

fn listed(open: &[&Comment]) -> String {
    let item = |comment: &&Comment| {
        let links = markdown::links(comment).filter(|link| link.len() <= LONGEST_LINK).take(1);
        let [page, body] =
            [&comment.context.page(), &comment.body].map(|words| markdown::excerpt(words, 100));
        format!("- On {page}: {body}{}\n", links.map(|link| format!(" {link}")).collect::<String>())
    };
    let rest =
        open.len().checked_sub(NAMED).filter(|rest| *rest > 0).map(|rest| format!("- and {rest} more\n"));
    open.iter().take(NAMED).map(item).chain(rest).collect()
}
