//! `maple mock link`: a recipe to a link, and a link to its recipe.

use clap::{Arg, ArgMatches, Command};

use super::{CommandError, CommandResult, Exit, Terminal, text, warning};
use crate::describe::decode;
use crate::operation::{self, LinkInput, LinkOutput};
use crate::route::BASE_PATH;
use maple_core::http::Url;
use maple_core::recipe::{MAX_BYTES, link};

/// Room for the largest recipe as a link, saved in UTF-16.
const MAX_INPUT: usize = MAX_BYTES * 4;

pub fn command() -> Command {
    let page = |url: &str| match Url::new(url).host() {
        "" if !url.starts_with('/') => {
            Err("give the page's whole address, such as https://preview.example.com/orders")
        }
        _ => Ok(url.to_owned()),
    };
    Command::new("link")
        .about("Turn a recipe into a link, or a link into its recipe")
        .arg(Arg::new("input").value_name("INPUT").help(
            "A file that holds a recipe or a link, or the recipe or link itself [default: standard input]",
        ))
        .arg(
            Arg::new("url")
                .long("url")
                .value_name("PAGE")
                .value_parser(page)
                .help("The page to link to; without it, a recipe gives only the query string"),
        )
        .arg(
            Arg::new("route")
                .long("route")
                .value_name("PATH")
                .default_value(BASE_PATH)
                .help("Where a short link's server has Maple's route"),
        )
        .after_help(
            "Examples:\n  maple mock link recipe.json --url https://preview.example.com/orders\n  \
             maple mock link 'https://preview.example.com/orders?maple-mock=eyJ2...' > recipe.json",
        )
}

pub async fn run(terminal: &impl Terminal, args: &ArgMatches) -> CommandResult {
    let (name, pasted) = read(terminal, text(args, "input").unwrap_or("-")).await?;
    let base_path = text(args, "route").unwrap_or(BASE_PATH);
    match operation::link(terminal, &LinkInput { text: &pasted, name, page: text(args, "url"), base_path })
        .await?
    {
        LinkOutput::Recipe(recipe) => Ok(Exit { stdout: recipe.to_json() + "\n", ..Exit::default() }),
        LinkOutput::Link { link, left_out, other_route } => {
            let mut stderr = warning(&left_out);
            if link.len() > link::LONG {
                stderr += &format!(
                    "warning: at {} characters, this link may be too long for some servers\n",
                    link.len()
                );
            }
            if let Some(route) = other_route {
                stderr += &format!("warning: the recipe applies only on {route}, which this page is not\n");
            }
            Ok(Exit { code: 0, stdout: link + "\n", stderr })
        }
    }
}

/// What to call the input, and its text.
async fn read<'a>(terminal: &impl Terminal, input: &'a str) -> Result<(&'a str, String), CommandError> {
    let (name, bytes) = if input == "-" {
        ("standard input", terminal.input(MAX_INPUT).await?.ok_or(CommandError::NoInput)?)
    } else if LinkInput::is_link(input) {
        ("the link", input.into())
    } else if input.trim_start().starts_with('{') || link::decode(input).is_ok() {
        ("the argument", input.into())
    } else {
        (input, terminal.read(input, MAX_INPUT).await?.ok_or_else(|| CommandError::NoFile(input.to_owned()))?)
    };
    if bytes.len() > MAX_INPUT {
        return Err(CommandError::InputTooLarge(name.to_owned()));
    }
    Ok((name, decode(&bytes).into_owned()))
}
