//! Finds the review that a command means: which store, and which branch in it.

use super::workflow::Workflow;
use crate::connector::kinds::{Kind, STORE};
use crate::connector::{CommentStore, Gate, GitHubOptions, Method, PullHints};
use crate::platform::{Clock, Git, HostError, Reader};
use crate::review::{StoreError, StoreResult};

/// The process that a command runs in.
pub trait Environment: Git + Clock + Reader {
    type Connector: CommentStore + Gate;

    /// An environment variable, unless it is blank.
    fn variable(&self, name: &str) -> Option<String>;
    async fn connect(&self, kind: &Kind, choice: &StoreChoice) -> StoreResult<Self::Connector>;
}

pub enum StoreChoice {
    File {
        branch: String,
    },
    GitHub(Box<GitHubOptions>),
    /// The path of a module that exports each connector under its kind's name.
    Module(String),
}

impl StoreChoice {
    pub fn name(&self) -> &str {
        match self {
            Self::File { .. } => "file",
            Self::GitHub(_) => "github",
            Self::Module(path) => path,
        }
    }
}

/// Whatever is left out is taken from the environment.
#[derive(Default)]
pub struct ReviewInput {
    /// `file`, `github`, or a module's path.
    pub store: Option<String>,
    pub branch: Option<String>,
    /// `owner/name`.
    pub repository: Option<String>,
    pub pull: Option<u64>,
    pub api_url: Option<String>,
    pub trust: Option<Vec<String>>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReviewError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Host(#[from] HostError),
    #[error("GITHUB_EVENT_PATH is {0}, which is not a workflow's event. Give --pull or --branch")]
    Event(String),
    #[error("no branch is checked out here. Give --branch")]
    NoBranch,
    #[error("name the repository with --repo OWNER/NAME")]
    NoRepository,
    #[error("set GITHUB_TOKEN to a token for the repository, or give --store file")]
    NoToken,
    #[error("git has no commit {0} here. Give its whole id")]
    UnknownCommit(String),
    #[error("no commit was found for {0}. Give --sha")]
    NoCommit(String),
    #[error("a merge queue does not say which branch it holds, and this store needs that. Give --branch")]
    NoQueuedBranch,
    #[error("say who approves, with --as")]
    NoApprover,
    #[error("this store cannot {action}: it has no {} method", .method.name())]
    Unsupported { action: &'static str, method: Method },
    #[error("the file store has no gate to publish to. Give --repo, or --store MODULE")]
    NoGate,
    /// The review is clear, but it may not be the one that was meant.
    #[error("{doubt}, and these reviews have open comments: {}. Name the one to judge with --branch", .others.join(", "))]
    WrongReview { doubt: String, others: Vec<String> },
}

/// Where a review's name came from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Naming {
    Stated,
    CheckedOut,
    /// No branch is checked out, so the file store's `default` is taken.
    Detached,
}

pub struct Review<'a, E: Environment> {
    pub choice: StoreChoice,
    pub branch: String,
    pub(super) environment: &'a E,
    pub(super) store: E::Connector,
    pub(super) naming: Naming,
    head_commit: Option<String>,
    pub(super) queue_commit: Option<String>,
}

impl<'a, E: Environment> Review<'a, E> {
    pub async fn open(environment: &'a E, input: ReviewInput) -> Result<Self, ReviewError> {
        let repository = input.repository.or_else(|| environment.variable("GITHUB_REPOSITORY"));
        let is_on_github = repository.is_some() || input.pull.is_some();
        let store = input.store.as_deref().unwrap_or(if is_on_github { "github" } else { "file" });
        let workflow = Workflow::read(environment).await?;
        let Workflow { pull, branch, head_commit, queue_commit } = match (input.pull, input.branch) {
            (None, None) => workflow,
            (pull, branch) => Workflow { pull, branch, head_commit: None, ..workflow },
        };
        // Another store knows a review by its branch, which the workflow may have checked out. A queue's is not that one.
        let by_number = pull.filter(|_| store == "github" || input.pull.is_some());
        if queue_commit.is_some() && branch.is_none() && by_number.is_none() {
            return Err(ReviewError::NoQueuedBranch);
        }
        let (branch, naming) = match branch.or(by_number.map(|pull| format!("pull/{pull}"))) {
            Some(stated) => (stated, Naming::Stated),
            None => match environment.checked_out(".").await {
                Some(branch) => (branch, Naming::CheckedOut),
                None if store == "file" => ("default".to_owned(), Naming::Detached),
                None => return Err(ReviewError::NoBranch),
            },
        };
        let choice = match store {
            "file" => StoreChoice::File { branch: branch.clone() },
            "github" => {
                let names = repository.as_deref().and_then(|name| name.trim().split_once('/'));
                let (owner, repo) = names.ok_or(ReviewError::NoRepository)?;
                let token = environment.variable("GITHUB_TOKEN").or_else(|| environment.variable("GH_TOKEN"));
                StoreChoice::GitHub(Box::new(GitHubOptions {
                    owner: owner.to_owned(),
                    repo: repo.to_owned(),
                    token: Some(token.ok_or(ReviewError::NoToken)?),
                    base_url: input.api_url.or_else(|| environment.variable("GITHUB_API_URL")),
                    pull: PullHints { pull_request: pull, is_exact: true, ..PullHints::default() },
                    trust: input.trust,
                }))
            }
            path => StoreChoice::Module(path.to_owned()),
        };
        let store = environment.connect(&STORE, &choice).await?;
        Ok(Self { choice, branch, environment, store, naming, head_commit, queue_commit })
    }

    /// The commit that `sha` names or, for a store that has no head, the branch's own. An approval
    /// is compared by whole ids, so a short one or a tag is looked up.
    pub(super) async fn commit(&self, sha: Option<&str>) -> Result<Option<String>, ReviewError> {
        match sha {
            Some(sha) if sha.len() >= 40 && sha.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                Ok(Some(sha.to_lowercase()))
            }
            Some(sha) => {
                self.resolve(sha).await.map(Some).ok_or_else(|| ReviewError::UnknownCommit(sha.to_owned()))
            }
            None if self.store.has(Method::Head) => Ok(None),
            None if self.head_commit.is_some() => Ok(self.head_commit.clone()),
            None => Ok(self.resolve(&self.branch).await),
        }
    }

    /// The whole id of the commit that git knows by this name.
    async fn resolve(&self, name: &str) -> Option<String> {
        // Git would read such a name as an option.
        let revision = (!name.starts_with('-')).then(|| format!("{name}^{{commit}}"))?;
        self.environment.git_line(".", &["rev-parse", "--verify", "--quiet", &revision]).await
    }

    pub(super) fn require(&self, action: &'static str, method: Method) -> Result<(), ReviewError> {
        if self.store.has(method) { Ok(()) } else { Err(ReviewError::Unsupported { action, method }) }
    }
}
