//! `maple comments`: a review's comments and approvals, for a person or an agent.

use clap::{Arg, ArgMatches, Command};
use serde_json::{Value, json};

use super::{CommandResult, Exit, review, switch, text, warning};
use crate::escape::{printable, printable_json};
use crate::operation::{self, Environment, Listing, NewApproval, Review};
use crate::review::{Approval, Comment, Ledger, markdown};
use maple_core::mask::{LeftOut, Masked};
use maple_core::words::counted;

pub fn command() -> Command {
    let listing = || {
        let markdown = switch("markdown", "Print the table that a pull request shows, with no fence");
        [review::statuses("status", "List only these"), markdown.conflicts_with("json")]
    };
    let id = || Arg::new("id").value_name("ID").required(true).help("As the list gives it");
    let note = || Arg::new("note").long("note").value_name("TEXT").help("A note to keep with it");
    let sha = |help| Arg::new("sha").long("sha").value_name("COMMIT").help(help);
    let name = Arg::new("as")
        .long("as")
        .value_name("NAME")
        .help("Who approves [default: GITHUB_ACTOR, else git's user.name]");
    Command::new("comments")
        .about("List, resolve and approve a review")
        .args(review::arguments())
        .arg(switch("json", "Print JSON, where a mocked comment has mock.recipe and mock.replay").global(true))
        .args(listing())
        .subcommands([
            Command::new("list").about("List the comments and approvals, as with no command").args(listing()),
            Command::new("resolve").about("Resolve a comment").args([id(), note(), sha("The commit that addressed it")]),
            Command::new("reopen").about("Open a comment again").arg(id()),
            Command::new("approve").about("Approve a commit").args([name, note(), sha("The commit [default: the branch's]")]),
            Command::new("unapprove").about("Withdraw an approval").visible_alias("withdraw").arg(id()),
        ])
        .after_help("Examples:\n  maple comments --status open --json\n  maple comments resolve gh_42_1 --sha HEAD --repo acme/shop")
}

pub async fn run(environment: &impl Environment, args: &ArgMatches) -> CommandResult {
    let (action, args) = args.subcommand().unwrap_or(("list", args));
    let review = &Review::open(environment, review::input(args)).await?;
    let id = || text(args, "id").unwrap_or_default();
    let changed =
        |comment: Comment| (for_agents(&comment), format!("{} is {}.\n", id(), comment.status.name()));
    let ((json, words), left_out) = match action {
        "resolve" => {
            let resolved = operation::resolve(review, id(), text(args, "sha"), text(args, "note")).await?;
            (changed(resolved.value), resolved.left_out)
        }
        "reopen" => (changed(operation::reopen(review, id()).await?), LeftOut::default()),
        "approve" => {
            let [sha, name, note] = ["sha", "as", "note"].map(|name| text(args, name));
            let Masked { value, left_out } =
                operation::approve(review, &NewApproval { sha, name, note }).await?;
            ((json!(value), sign_off(&value)), left_out)
        }
        "unapprove" => {
            operation::unapprove(review, id()).await?;
            ((json!({ "withdrawn": id() }), format!("{} is withdrawn.\n", id())), LeftOut::default())
        }
        _ => {
            let listing = operation::list_comments(review, review::given_statuses(args, "status")).await?;
            (list(listing, review, args.get_flag("markdown")), LeftOut::default())
        }
    };
    let stdout = if args.get_flag("json") { printable_json(&json) } else { printable(&words) };
    Ok(Exit { code: 0, stdout, stderr: warning(&left_out) })
}

/// A listing as JSON, and as text.
fn list(listing: Listing, review: &Review<impl Environment>, is_markdown: bool) -> (Value, String) {
    let (Listing { comments, approvals }, Review { branch, choice, .. }) = (listing, review);
    let listed: Vec<_> = comments.iter().map(for_agents).collect();
    let json = json!({ "branch": branch, "comments": listed, "approvals": approvals });
    let approvals: Vec<_> = approvals.into_iter().flatten().rev().collect();
    if is_markdown {
        return (json, markdown::export(Ledger::new(branch, comments, approvals), false));
    }
    let total =
        format!("{} on {branch}, in the store {}.\n", counted(comments.len(), "comment"), choice.name());
    (json, comments.iter().map(review::entry).chain(approvals.iter().map(sign_off)).chain([total]).collect())
}

fn for_agents(comment: &Comment) -> Value {
    let (mut json, context) = (json!(comment), &comment.context);
    if let Some(fields) = json.as_object_mut() {
        fields.insert("conditions".into(), context.conditions().into());
        fields.extend(
            context
                .recipe()
                .map(|_| ("mock".into(), json!({ "recipe": context.mock, "replay": context.replay() }))),
        );
    }
    json
}

fn sign_off(approval: &Approval) -> String {
    let Approval { id, commit, author, note, .. } = approval;
    let note = note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
    format!("{id}  {} approved {commit}{note}", author.name).replace('\n', " ") + "\n"
}
