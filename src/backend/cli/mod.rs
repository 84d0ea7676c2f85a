//! The `maple` command: its arguments, its messages and its exit codes.

mod comments;
mod connectors;
mod gate;
mod link;
mod plan;
mod review;
mod schema;
mod sweep;

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::escape::{printable, printable_line};
use crate::operation::{
    Driver, Environment, LinkError, PlanError, ReviewError, SchemaError, SchemaGenerator,
};
use crate::platform::{HostError, HostResult, Http};
use crate::sweep::SweepError;
use maple_core::mask::{self, LeftOut};

/// What the commands need of the process that runs them.
pub trait Terminal: Http + Environment + Driver + SchemaGenerator {
    /// Standard input, to one byte past `most`; `None` if it is a keyboard.
    async fn input(&self, most: usize) -> HostResult<Option<Vec<u8>>>;
    /// Prints to standard error at once.
    fn tell(&self, text: &str);
    /// Shows a line of progress, in place of the one before.
    fn show_progress(&self, line: &str);
}

#[derive(Debug, thiserror::Error)]
enum CommandError {
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error(transparent)]
    Schema(#[from] SchemaError),
    #[error(transparent)]
    Review(#[from] ReviewError),
    #[error("{}", printable_line(&.0.to_string()))]
    Sweep(#[from] SweepError),
    #[error(transparent)]
    Host(#[from] HostError),
    #[error("no command was given. See maple --help")]
    NoCommand,
    #[error("give a recipe's file or a link, or pipe one in. See maple mock link --help")]
    NoInput,
    #[error("there is no file {0}")]
    NoFile(String),
    #[error("{0} is larger than a recipe's limit of 256 KB")]
    InputTooLarge(String),
    #[error("{0} could not be written: {1}")]
    Write(String, HostError),
}

type CommandResult = Result<Exit, CommandError>;

/// How a command ended.
#[derive(Default, serde::Serialize)]
pub struct Exit {
    /// 0 for success, 1 for a failure, 2 for wrong arguments.
    pub code: u8,
    pub stdout: String,
    pub stderr: String,
}

impl From<CommandError> for Exit {
    fn from(error: CommandError) -> Self {
        // A sweep exits with 1 for findings.
        let code = if matches!(error, CommandError::Sweep(_)) { 2 } else { 1 };
        Self { code, stderr: printable(&format!("error: {error}\n")), ..Self::default() }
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
        _ => Err(CommandError::NoCommand),
    };
    ended.unwrap_or_else(Exit::from)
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

fn owned(args: &ArgMatches, name: &str) -> Option<String> {
    args.get_one(name).cloned()
}

/// Every value of an option that may be repeated.
fn list(args: &ArgMatches, name: &str) -> Vec<String> {
    args.get_many::<String>(name).into_iter().flatten().map(|value| value.trim().to_owned()).collect()
}
