//! What `maple comments` and `maple gate` share: the options that name a review, and how a comment is printed.

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::owned;
use crate::operation::ReviewInput;
use crate::review::{Comment, Status};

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
            .value_parser(value_parser!(u64)),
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

pub fn input(args: &ArgMatches) -> ReviewInput {
    ReviewInput {
        store: owned(args, "store"),
        branch: owned(args, "branch"),
        repository: owned(args, "repo"),
        pull: args.get_one("pull").copied(),
        api_url: owned(args, "api-url"),
        trust: args.get_many::<String>("trust").map(|logins| logins.cloned().collect()),
    }
}

/// A comment as plain text, with the link that replays it.
pub fn entry(comment: &Comment) -> String {
    let Comment { id, status, author, created_at, context, .. } = comment;
    let head = format!("{id}  {}  {}  {created_at}", status.name(), author.name).replace('\n', " ");
    // A terminal ends a link at a space.
    let link = context.replay().unwrap_or_default().replace(' ', "%20");
    let lines = [comment.body.clone(), context.conditions(), link].join("\n");
    // The mark keeps a line from being taken for a CI runner's command.
    let quoted: String =
        lines.lines().filter(|line| !line.is_empty()).map(|line| format!("  | {line}\n")).collect();
    format!("{head}\n{quoted}\n")
}
