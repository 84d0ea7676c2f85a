//! Which pull request a GitHub workflow is running for. Its branch's name does not say: a fork's branch can have the
//! name of any other, and a merge queue makes a branch of its own.

use serde_json::Value;

use super::{Environment, ReviewError};

/// GitHub's limit on an event.
const MAX_EVENT_BYTES: usize = 25 << 20;

#[derive(Default)]
pub struct Workflow {
    pub pull: Option<u64>,
    /// The pull request's branch.
    pub branch: Option<String>,
    /// The pull request's latest commit, which the workflow may not have fetched.
    pub head_commit: Option<String>,
    /// In a merge queue, the temporary commit that the queue waits for a check on.
    pub queue_commit: Option<String>,
}

impl Workflow {
    /// Outside a workflow, every field is `None`.
    pub async fn read(environment: &impl Environment) -> Result<Self, ReviewError> {
        let event = match environment.variable("GITHUB_EVENT_PATH") {
            Some(path) => {
                let bytes = environment.read(&path, MAX_EVENT_BYTES).await?;
                bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).ok_or(ReviewError::Event(path))?
            }
            None => Value::Null,
        };
        let text = |pointer| event.pointer(pointer).and_then(Value::as_str).map(String::from);
        let number = |pointer| event.pointer(pointer).and_then(Value::as_u64);
        let reference =
            text("/merge_group/head_ref").or(environment.variable("GITHUB_REF")).unwrap_or_default();
        let queued = queued_pull(&reference);
        let pull = number("/pull_request/number")
            // A comment on a pull request is an event of its issue.
            .or(event.pointer("/issue/pull_request").and(number("/issue/number")))
            .or(queued)
            .or_else(|| reference.strip_prefix("refs/pull/")?.split('/').next()?.parse().ok());
        Ok(Self {
            pull,
            branch: environment.variable("GITHUB_HEAD_REF").or(text("/pull_request/head/ref")),
            head_commit: text("/pull_request/head/sha"),
            queue_commit: text("/merge_group/head_sha").or(queued.and(environment.variable("GITHUB_SHA"))),
        })
    }
}

/// The number in `refs/heads/gh-readonly-queue/BASE/pr-NUMBER-COMMIT`.
fn queued_pull(reference: &str) -> Option<u64> {
    let name = reference.trim_start_matches("refs/heads/").strip_prefix("gh-readonly-queue/")?;
    name.rsplit('/').next()?.strip_prefix("pr-")?.split('-').next()?.parse().ok()
}
