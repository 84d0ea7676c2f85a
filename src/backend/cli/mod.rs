//! The `maple` command: its arguments, its messages and its exit codes.

#![allow(async_fn_in_trait, reason = "everything runs on one thread, so no future needs to be Send")]

mod comments;
mod config;
mod connectors;
mod gate;
mod link;
mod plan;
pub mod review;
mod schema;
pub mod sweep;

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::escape::printable;
use crate::platform::{Fallible, Files, Http};
use maple_core::mask::{self, LeftOut};

/// What a command needs of the process that runs it.
pub trait Terminal: Files + Http + review::Desk + sweep::Driver {
    /// Standard input, to one byte past `most`; `None` if it is a keyboard.
    async fn input(&self, most: usize) -> Fallible<Option<Vec<u8>>>;
    /// The version of the TypeScript that the generator would load, if there is one.
    fn typescript(&self) -> Option<String>;
    /// A router's OpenAPI document as JSON, or `None` if the generator is not installed.
    async fn generate(&self, router: &str, export: &str) -> Fallible<Option<String>>;
}

/// How a command ended.
#[derive(Default, serde::Serialize)]
pub struct Exit {
    /// 0 for success, 1 for a failure, 2 for wrong arguments.
    pub code: u8,
    pub stdout: String,
    pub stderr: String,
}

impl Exit {
    fn failed(code: u8, problem: &str) -> Self {
        Self { code, stderr: printable(&format!("error: {problem}\n")), ..Self::default() }
    }
}

fn command() -> Command {
    let group = |name| Command::new(name).subcommand_required(true).arg_required_else_help(true);
    let mock = group("mock").about("Make links and shapes for Maple Mock");
    group("maple")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Maple's command line")
        .after_help("Exit codes: 0 success, 1 failure, 2 wrong arguments.")
        .subcommand(mock.subcommands([link::command(), schema::command(), plan::command(), sweep::command()]))
        .subcommands([comments::command(), gate::command(), connectors::command()])
}

/// `args` are those after the command's name.
pub async fn run(terminal: &impl Terminal, args: &[String]) -> Exit {
    let exit = dispatch(terminal, args).await;
    // An error may quote an argument, a file or a server's answer.
    Exit { stderr: mask::text(&exit.stderr), ..exit }
}

async fn dispatch(terminal: &impl Terminal, args: &[String]) -> Exit {
    let matches = match command().try_get_matches_from(["maple".to_owned()].iter().chain(args)) {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => {
            return Exit { code: 2, stderr: error.to_string(), ..Exit::default() };
        }
        Err(help) => return Exit { stdout: help.to_string(), ..Exit::default() },
    };
    let ended = match matches.subcommand_matches("mock").unwrap_or(&matches).subcommand() {
        Some(("link", args)) => link::run(terminal, args).await,
        Some(("schema", args)) => schema::run(terminal, args).await,
        Some(("plan", args)) => plan::run(terminal, args).await,
        Some(("sweep", args)) => sweep::run(terminal, args).await,
        Some(("comments", args)) => comments::run(terminal, args).await,
        Some(("gate", args)) => gate::run(terminal, args).await,
        Some(("connectors", args)) => Ok(connectors::run(args)),
        _ => Err("no command was given. See maple --help".to_owned()),
    };
    ended.unwrap_or_else(|problem| Exit::failed(1, &problem))
}

/// A line for standard error that names the secrets that were left out, or nothing.
fn warning(left_out: &LeftOut) -> String {
    let names = left_out.names().join(", ");
    if names.is_empty() { names } else { printable(&format!("warning: secrets were left out: {names}\n")) }
}

/// An option that takes no value.
fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

fn text<'a>(args: &'a ArgMatches, name: &str) -> Option<&'a str> {
    args.get_one::<String>(name).map(String::as_str)
}
