//! `maple mock plan`: a sentence to a recipe.

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::{CommandResult, Exit, Terminal, list, owned, warning};
use crate::operation::{self, PlanInput, PlanOutput};
use crate::route::BASE_PATH;
use maple_core::http::Url;
use maple_core::mask;
use maple_core::plan::MAX_SENTENCE;
use maple_core::recipe::{State, key};

pub fn command() -> Command {
    let sentence = |text: &str| match text.encode_utf16().count() {
        _ if text.trim().is_empty() => Err("it is blank"),
        ..=MAX_SENTENCE => Ok(text.to_owned()),
        _ => Err("it is over the limit of 500 characters"),
    };
    let base = |url: &str| match Url::new(url) {
        parts if parts.host().is_empty() || !url.starts_with("http") => {
            Err("give the route's whole address, such as https://preview.example.com/api/maple")
        }
        parts => {
            Ok(Some(parts.path.trim_end_matches('/')).filter(|path| !path.is_empty()).unwrap_or(BASE_PATH))
                .map(|path| {
                    let query = parts.query.map(|query| format!("?{query}")).unwrap_or_default();
                    format!("{}{}/mock/plan{query}", parts.origin, path.trim_end_matches("/mock/plan"))
                })
        }
    };
    let route =
        |path: &str| if path.starts_with('/') { Ok(path.to_owned()) } else { Err("it must start with /") };
    let call = |text: &str| key::typed(text, State::Empty).map(|entry| mask::entry(&entry).value.key);
    let header =
        |line: &str| if line.contains(':') { Ok(line.to_owned()) } else { Err("write it as Name: value") };
    let named = |name, value, help| Arg::new(name).long(name).value_name(value).help(help);
    let list = |name, help| named(name, "KEYS", help).value_delimiter(',').action(ArgAction::Append);
    Command::new("plan")
        .about("Ask a route what a sentence means, and print the recipe")
        .arg(Arg::new("sentence").value_name("SENTENCE").required(true).value_parser(sentence).help("The state, in words"))
        .arg(named("url", "URL", "Where Maple's route is mounted").required(true).value_parser(base))
        .arg(named("route", "PATH", "The page's route pattern; without it, the recipe applies everywhere").value_parser(route))
        .arg(list("calls", "The page's calls, with commas between them").value_parser(call))
        .arg(list("flags", "The page's boolean flags, with commas between them"))
        .arg(named("header", "LINE", "A header to send, such as a reviewer's cookie").action(ArgAction::Append).value_parser(header))
        .after_help(
            "Example:\n  maple mock plan 'no projects yet' --url https://preview.example.com/api/maple \\\n    \
             --route /projects --calls trpc:project.list,trpc:user.me",
        )
}

pub async fn run(terminal: &impl Terminal, args: &ArgMatches) -> CommandResult {
    let header =
        |line: &String| line.split_once(':').map(|(name, value)| (name.trim().into(), value.trim().into()));
    let input = PlanInput {
        sentence: owned(args, "sentence").unwrap_or_default(),
        url: owned(args, "url").unwrap_or_default(),
        route: owned(args, "route"),
        calls: list(args, "calls"),
        flags: list(args, "flags"),
        headers: list(args, "header").iter().filter_map(header).collect(),
    };
    let PlanOutput { recipe, left_out, warnings } = operation::plan(terminal, input).await?;
    let mut stderr = warning(&left_out);
    stderr.extend(warnings.iter().map(|warning| format!("warning: {warning}\n")));
    Ok(match recipe {
        Ok(recipe) => Exit { code: 0, stdout: recipe.to_json() + "\n", stderr },
        Err(reason) => Exit { code: 1, stdout: String::new(), stderr: format!("{stderr}error: {reason}\n") },
    })
}
