//! `maple mock sweep`.

use clap::{ArgMatches, Command};

use super::{Exit, Terminal};
use crate::platform::Fallible;

/// What a sweep needs of the process that runs it.
pub trait Driver {}

pub fn command() -> Command {
    Command::new("sweep").about("Put every call of a page through every state")
}

pub async fn run(_: &impl Terminal, _: &ArgMatches) -> Fallible<Exit> {
    Err("this command is not built".to_owned())
}
