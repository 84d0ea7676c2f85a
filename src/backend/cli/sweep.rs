//! `maple mock sweep`: every read of some pages in every state, and what broke.

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::json;

use super::{CommandResult, Exit, Terminal, list, owned};
use crate::escape::printable;
use crate::operation::{self, SweepInput, Swept};
use crate::sweep::{Progress, SweepOptions};

pub fn command() -> Command {
    let option = |name: &'static str, value, help| Arg::new(name).long(name).value_name(value).help(help);
    let list = |name, value, help| option(name, value, help).action(ArgAction::Append).value_delimiter(',');
    Command::new("sweep")
        .about("Put every read of some pages through every state, and show what broke")
        .arg(Arg::new("urls").value_name("URL").num_args(1..).required(true).help("The pages to open"))
        .args([
            option("out", "DIR", "Where the contact sheet and the report go").default_value("maple-sweep"),
            list("states", "STATES", "Only these states, such as empty,error [default: all]"),
            list(
                "calls",
                "KEYS",
                "Only these calls, such as /api/orders or 'trpc:order.*' [default: every read]",
            ),
            list("viewport", "WxH", "A window's size; give several to sweep each [default: 1280x800]"),
            option("storage-state", "FILE", "Playwright's saved cookies and storage, for signed-in pages"),
            list(
                "reads",
                "KEYS",
                "Posted calls that only read, and so may be sent, such as 'POST /api/totals'",
            ),
            list("mutations", "KEYS", "Calls that write, which are never sent and need no mention"),
            option(
                "config",
                "FILE",
                "Options for installMock [default: maple.config.js or maple.config.json]",
            ),
            option("accept", "FILE", "Known findings, which do not fail: a copy of DIR/findings.json"),
            option(
                "workers",
                "N",
                "How many tabs work at once [default: two more than the cores, 8 at most]",
            )
            .value_parser(value_parser!(u32).range(1..=64)),
            option("browser", "PATH", "Chromium's program [default: $CHROMIUM, else one that is installed]"),
        ])
        .after_help(
            "Exit codes: 0 no new finding, 1 findings, 2 it could not check every page.\n\nExample:\n  \
             maple mock sweep http://localhost:5173/orders --out sweep --viewport 1280x800,390x844",
        )
}

pub async fn run(terminal: &impl Terminal, args: &ArgMatches) -> CommandResult {
    let [urls, states, calls, viewports] =
        ["urls", "states", "calls", "viewport"].map(|name| list(args, name));
    let input = SweepInput {
        options: SweepOptions { urls, states, calls, viewports },
        out: owned(args, "out").unwrap_or_default(),
        accept: owned(args, "accept"),
        storage_state: owned(args, "storage-state"),
        config: owned(args, "config"),
        browser: owned(args, "browser").or_else(|| terminal.variable("CHROMIUM")),
        workers: args.get_one("workers").copied(),
        reads: list(args, "reads"),
        mutations: list(args, "mutations"),
    };
    let Swept { report, sheet } =
        operation::sweep(terminal, input, &|progress| show(terminal, progress)).await?;
    let stdout = format!("{}{}\nThe contact sheet is {sheet}\n", report.news(), report.summary());
    let code = if report.is_whole() { report.has_news().into() } else { 2 };
    Ok(Exit { code, stdout, stderr: report.notes() })
}

fn show(terminal: &impl Terminal, progress: Progress) {
    let (opening, key, list, path) = match progress {
        Progress::Visiting { label } => return terminal.show_progress(label),
        Progress::AnswerSaved { key, list, path } => ("Added", key, list, path),
        Progress::AnswerNotSaved { key, list, path } => ("To keep that, add", key, list, path),
    };
    terminal.tell(&printable(&format!("{opening} {} to {list} in {path}.\n", json!(key))));
}
