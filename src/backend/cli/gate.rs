//! `maple gate`: the verdict on a review, as an exit code and a check run.

use clap::{Arg, ArgMatches, Command};
use serde_json::json;

use super::{CommandResult, Exit, review, switch, text};
use crate::escape::{printable, printable_json, printable_line};
use crate::operation::{Environment, GateInput, GateOutput, Publication, Review, check_gate};
use crate::review::{Conclusion, GateReason};

pub fn command() -> Command {
    Command::new("gate")
        .about("Say whether a review lets its branch merge")
        .args([
            switch("require-approval", "Block until the commit is approved"),
            review::statuses("block-on", "The statuses that block [default: all but resolved]"),
            Arg::new("sha")
                .long("sha")
                .value_name("COMMIT")
                .help("The commit to judge [default: the branch's]"),
            switch("publish", "Publish the verdict as a check run, or to the module's `gate`"),
            switch("strict", "Fail on a neutral verdict"),
            switch("json", "Print the verdict as JSON"),
        ])
        .args(review::arguments())
        .after_help(
            "Exit codes: 0 clear or neutral, 1 the review could not be read or published, 2 wrong arguments, 3 blocked,\n\
             4 neutral under --strict.",
        )
}

pub async fn run(environment: &impl Environment, args: &ArgMatches) -> CommandResult {
    let review = Review::open(environment, review::input(args)).await?;
    let input = GateInput {
        require_approval: args.get_flag("require-approval"),
        block_on: review::given_statuses(args, "block-on"),
        sha: text(args, "sha"),
        publish: args.get_flag("publish"),
    };
    let GateOutput { verdict, blocking, other_reviews, publication } = check_gate(&review, input).await?;
    let (failure, unpublished) = match &publication {
        Publication::NotAsked | Publication::Published => (None, ""),
        Publication::Withheld => (None, "warning: the store could not be read, so nothing was published\n"),
        Publication::NoCommit => {
            (None, "warning: no commit is known, so nothing was published. Give --sha\n")
        }
        Publication::Failed(error) => (Some(error), ""),
    };
    let failure = blocking.as_ref().err().or(failure);
    let mut stderr = failure.map(|error| printable(&format!("error: {error}\n"))).unwrap_or_default();
    if !other_reviews.is_empty() {
        let others = printable_line(&other_reviews.join(", "));
        stderr += &format!("warning: this branch has no review. These have one: {others}\n");
    }
    stderr += unpublished;
    let (word, code) = match verdict.conclusion {
        Conclusion::Clear => ("clear", 0),
        Conclusion::Blocked => ("blocked", 3),
        Conclusion::Neutral => ("neutral", if args.get_flag("strict") { 4 } else { 0 }),
    };
    // The summary is Markdown, for a check run. Unless it lists comments, its only marks are backticks.
    let details = match verdict.reason {
        GateReason::CommentsOpen => blocking.iter().flatten().map(review::entry).collect(),
        _ => verdict.summary.replace('`', "\""),
    };
    let place = format!("{}, in the store {}", review.branch, review.choice.name());
    let stdout = match args.get_flag("json") {
        true => printable_json(&json!(verdict)),
        false => printable(&format!("{word}: {} ({place})\n\n{}\n", verdict.title, details.trim_end())),
    };
    let is_unpublished =
        matches!(publication, Publication::NoCommit) && verdict.reason != GateReason::NoReview;
    Ok(Exit { code: if failure.is_none() && !is_unpublished { code } else { 1 }, stdout, stderr })
}
