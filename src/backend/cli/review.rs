//! What `maple comments` and `maple gate` share: which store, and which branch in it.

use clap::{Arg, ArgAction, ArgMatches, value_parser};
use serde_json::{Value, json};

use super::text;
use crate::connector::file::Git;
use crate::connector::kinds::Kind;
use crate::connector::store::Connector;
use crate::platform::{Clock, Fallible};
use crate::review::Status;

/// What the two commands need of the process that runs them.
pub trait Desk: Git + Clock {
    /// From the environment, unless it is blank.
    fn variable(&self, name: &str) -> Option<String>;
    /// `from` is `file`, `github`, or the path of a module that exports a connector by its kind's name.
    async fn connect(&self, kind: &Kind, from: &str, options: &Value)
    -> Fallible<impl Connector + use<Self>>;
}

pub fn arguments() -> [Arg; 6] {
    let option = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help).global(true).help_heading("Which review")
    };
    [
        option(
            "store",
            "STORE",
            "file, github, or a module that exports `store` [default: github if a repository is named, else file]",
        ),
        option(
            "branch",
            "NAME",
            "The review's branch [default: the workflow's pull request, else the one checked out]",
        ),
        option(
            "repo",
            "OWNER/NAME",
            "The GitHub repository; GITHUB_TOKEN or GH_TOKEN is its token [default: GITHUB_REPOSITORY]",
        ),
        option("pull", "NUMBER", "The open pull request, instead of its branch")
            .value_parser(value_parser!(u32)),
        option("api-url", "URL", "GitHub's API [default: GITHUB_API_URL, else api.github.com]"),
        option("trust", "LOGIN", "Read only this account's ledger; may be repeated")
            .action(ArgAction::Append),
    ]
}

/// An option that takes statuses.
pub fn statuses(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .value_name("STATUS")
        .value_delimiter(',')
        .value_parser(Status::ALL.map(Status::name))
        .help(help)
}

pub fn given_statuses(args: &ArgMatches, name: &str) -> Option<Vec<Status>> {
    let names: Vec<_> = args.try_get_many::<String>(name).ok()??.collect();
    Some(Status::ALL.into_iter().filter(|status| names.iter().any(|name| *name == status.name())).collect())
}

/// A review, as the arguments and the environment name it.
pub struct Review<'a> {
    pub from: &'a str,
    pub branch: String,
    options: Value,
}

impl<'a> Review<'a> {
    pub async fn named(desk: &impl Desk, args: &'a ArgMatches) -> Fallible<Self> {
        let setting = |name, variable| text(args, name).map(String::from).or_else(|| desk.variable(variable));
        let repository = setting("repo", "GITHUB_REPOSITORY");
        let mut pull = args.get_one::<u32>("pull").copied();
        let from = text(args, "store").unwrap_or(if repository.is_some() || pull.is_some() {
            "github"
        } else {
            "file"
        });
        let stated = text(args, "branch").map(String::from).or(pull.map(|pull| format!("pull/{pull}")));
        if stated.is_none() {
            // A fork's pull request cannot be found by its branch.
            let reference = desk.variable("GITHUB_REF").unwrap_or_default();
            pull = reference.strip_prefix("refs/pull/").and_then(|rest| rest.split('/').next()?.parse().ok());
        }
        let branch = match stated.or_else(|| desk.variable("GITHUB_HEAD_REF")) {
            None => desk.checked_out(".").await.or((from == "file").then(|| "default".to_owned())),
            stated => stated,
        };
        let branch = branch.ok_or("no branch is checked out here. Give --branch")?;
        if from != "github" {
            return Ok(Self { from, options: json!({ "branch": branch }), branch });
        }
        let (owner, repo) = (repository.as_deref().and_then(|name| name.split_once('/')))
            .ok_or("name the repository with --repo OWNER/NAME")?;
        let token = desk.variable("GITHUB_TOKEN").or_else(|| desk.variable("GH_TOKEN"));
        let options = json!({
            "owner": owner,
            "repo": repo,
            "token": token.ok_or("set GITHUB_TOKEN to a token for the repository, or give --store file")?,
            "baseUrl": setting("api-url", "GITHUB_API_URL"),
            "pull": { "pullRequest": pull },
            "trust": args.get_many::<String>("trust").map(Iterator::collect::<Vec<_>>),
        });
        Ok(Self { from, branch, options })
    }

    pub async fn connect<D: Desk>(&self, desk: &D, kind: &Kind) -> Fallible<impl Connector + use<D>> {
        desk.connect(kind, self.from, &self.options).await
    }

    /// The commit that `--sha` names or, for a store that has no head, the branch's own. An approval
    /// is compared by whole ids, so a short one or a tag is looked up.
    pub async fn commit(
        &self,
        desk: &impl Desk,
        store: &impl Connector,
        sha: Option<&str>,
    ) -> Fallible<Option<String>> {
        let find = async |name: &str| {
            desk.git_line(
                ".",
                &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")],
            )
            .await
        };
        match sha {
            Some(sha) if sha.len() >= 40 && sha.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                Ok(Some(sha.to_lowercase()))
            }
            Some(sha) => {
                Ok(Some(find(sha).await.ok_or(format!("git has no commit {sha} here. Give its whole id"))?))
            }
            None if store.has("head") => Ok(None),
            None => Ok(find(&self.branch).await),
        }
    }
}
