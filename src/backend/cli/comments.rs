//! `maple comments`: a review's comments and approvals, for a person or an agent.

use clap::{Arg, ArgMatches, Command};
use serde_json::{Value, json};

use super::review::{self, Desk, Review};
use super::{Exit, switch, text};
use crate::connector::kinds::STORE;
use crate::connector::store::Connector;
use crate::escape::{printable, printable_json};
use crate::platform::Fallible;
use crate::review::{
    Approval, Author, Comment, Ledger, Provenance, Query, Resolution, Status, date, markdown,
};
use maple_core::mask::LeftOut;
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

pub async fn run(desk: &impl Desk, args: &ArgMatches) -> Fallible<Exit> {
    let (action, args) = args.subcommand().unwrap_or(("list", args));
    let review = Review::named(desk, args).await?;
    let store = review.connect(desk, &STORE).await?;
    let method = if matches!(action, "resolve" | "reopen") { "setStatus" } else { action };
    if !store.has(method) {
        return Err(format!("this store cannot {action}: it has no {method} method"));
    }
    let given = |name| args.try_get_one::<String>(name).ok().flatten().cloned();
    let mut left_out = LeftOut::default();
    let note = given("note").map(|note| left_out.text("part of the note", &note));
    let (id, at) = (given("id").unwrap_or_default(), date(desk.now()));
    let (json, words) = match action {
        "list" => list(&store, &review, args).await?,
        "resolve" | "reopen" => {
            let mut change = vec![json!(id), json!(Status::Open)];
            if action == "resolve" {
                let sha =
                    review.commit(desk, &store, text(args, "sha")).await?.filter(|_| given("sha").is_some());
                let resolution = Resolution { sha, note, at: Some(at), ..Resolution::default() };
                change = vec![json!(id), json!(Status::Resolved), json!(resolution)];
            }
            let comment: Comment = store.ask(method, &change).await?;
            (for_agents(&comment), format!("{id} is {}.\n", comment.status.name()))
        }
        "approve" => {
            let commit = match review.commit(desk, &store, text(args, "sha")).await? {
                None => store.head(&review.branch).await?,
                commit => commit,
            };
            let commit = commit.ok_or(format!("no commit was found for {}. Give --sha", review.branch))?;
            let name = given("as")
                .or(desk.variable("GITHUB_ACTOR"))
                .or(desk.git_line(".", &["config", "user.name"]).await);
            let name = name.ok_or("say who approves, with --as")?;
            let author =
                Author { id: name.clone(), name, provenance: Provenance::Client, ..Author::default() };
            let approval =
                Approval { branch: review.branch.clone(), commit, author, at, note, ..Approval::default() };
            let approval: Approval = store.ask(method, &[json!(approval)]).await?;
            (json!(approval), sign_off(&approval))
        }
        _ => {
            store.call(method, &[json!(id)]).await?;
            (json!({ "withdrawn": id }), format!("{id} is withdrawn.\n"))
        }
    };
    let stdout = if args.get_flag("json") { printable_json(&json) } else { printable(&words) };
    Ok(Exit { code: 0, stdout, stderr: super::warning(&left_out) })
}

async fn list(store: &impl Connector, review: &Review<'_>, args: &ArgMatches) -> Fallible<(Value, String)> {
    let Review { branch, from, .. } = review;
    let query = Query {
        branch: branch.clone(),
        statuses: review::given_statuses(args, "status"),
        ..Query::default()
    };
    let (comments, approvals) = (store.comments(query).await?, store.approvals(branch).await?);
    let listed: Vec<_> = comments.iter().map(for_agents).collect();
    let json = json!({ "branch": branch, "comments": listed, "approvals": approvals });
    let approvals: Vec<_> = approvals.into_iter().flatten().rev().collect();
    if args.get_flag("markdown") {
        return Ok((json, markdown::export(Ledger::new(branch, comments, approvals), false)));
    }
    let total = format!("{} on {branch}, in the store {from}.\n", counted(comments.len(), "comment"));
    Ok((json, comments.iter().map(entry).chain(approvals.iter().map(sign_off)).chain([total]).collect()))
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

fn entry(comment: &Comment) -> String {
    let Comment { id, status, author, created_at, context, .. } = comment;
    let head = format!("{id}  {}  {}  {created_at}", status.name(), author.name).replace('\n', " ");
    let lines = [comment.body.clone(), context.conditions(), context.replay().unwrap_or_default()].join("\n");
    // The mark keeps a line from being taken for a CI runner's command.
    let quoted: String =
        lines.lines().filter(|line| !line.is_empty()).map(|line| format!("  | {line}\n")).collect();
    format!("{head}\n{quoted}\n")
}

fn sign_off(approval: &Approval) -> String {
    let Approval { id, commit, author, note, .. } = approval;
    let note = note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
    format!("{id}  {} approved {commit}{note}", author.name).replace('\n', " ") + "\n"
}
