//! `maple gate`: the verdict on a review, as an exit code and a check run.

use clap::{Arg, ArgMatches, Command};
use serde_json::json;

use super::review::{self, Desk, Review};
use super::{Exit, switch, text};
use crate::connector::kinds::{GATE, STORE};
use crate::connector::store::{Judged, judge, publish};
use crate::escape::{printable, printable_json};
use crate::platform::Fallible;
use crate::review::gate::{Conclusion, Facts};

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
            "Exit codes: 0 clear or neutral, 1 the store or the gate failed, 2 wrong arguments, 3 blocked,\n\
             4 neutral under --strict.",
        )
}

pub async fn run(desk: &impl Desk, args: &ArgMatches) -> Fallible<Exit> {
    let review = Review::named(desk, args).await?;
    if args.get_flag("publish") && review.from == "file" {
        return Err("the file store has no gate to publish to. Give --repo, or --store MODULE".to_owned());
    }
    let store = review.connect(desk, &STORE).await?;
    let facts = Facts {
        require_approval: Some(args.get_flag("require-approval")),
        block_on: review::given_statuses(args, "block-on"),
        commit: review.commit(desk, &store, text(args, "sha")).await?,
        ..Facts::default()
    };
    let Judged { verdict, commit, fault } = judge(&store, &review.branch, facts).await;
    let mut failures = Vec::from_iter(fault.map(String::from));
    let unpublished = match &commit {
        _ if !args.get_flag("publish") => "",
        // A neutral check lets a merge through, and would replace one that holds it.
        _ if !failures.is_empty() => "warning: the store could not be read, so nothing was published\n",
        None => "warning: no commit is known, so nothing was published. Give --sha\n",
        Some(sha) => {
            let gate = review.connect(desk, &GATE).await?;
            failures
                .extend(publish(&gate, &review.branch, sha, &verdict, None).await.err().map(String::from));
            ""
        }
    };
    let errors: String = failures.iter().map(|failure| format!("error: {failure}\n")).collect();
    let stderr = printable(&errors) + unpublished;
    let (word, code) = match verdict.conclusion {
        Conclusion::Clear => ("clear", 0),
        Conclusion::Blocked => ("blocked", 3),
        Conclusion::Neutral => ("neutral", if args.get_flag("strict") { 4 } else { 0 }),
    };
    let Review { branch, from, .. } = &review;
    let stdout = match args.get_flag("json") {
        true => printable_json(&json!(verdict)),
        false => printable(&format!(
            "{word}: {} ({branch}, in the store {from})\n\n{}\n",
            verdict.title,
            verdict.summary.trim_end()
        )),
    };
    Ok(Exit { code: if failures.is_empty() { code } else { 1 }, stdout, stderr })
}
