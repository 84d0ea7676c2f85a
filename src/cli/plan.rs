//! `maple mock plan`.

use clap::{ArgMatches, Command};

use super::{Exit, Terminal};
use crate::platform::Fallible;

pub fn command() -> Command {
    Command::new("plan").about("Ask a route what a sentence means")
}

pub async fn run(_: &impl Terminal, _: &ArgMatches) -> Fallible<Exit> {
    Err("this command is not built".to_owned())
}
