//! `maple mock link`: a recipe to a link, and a link to its recipe.

use clap::{Arg, ArgMatches, Command};

use super::{Exit, Terminal, text, warning};
use crate::describe::decode;
use crate::platform::Fallible;
use crate::route::BASE_PATH;
use maple_core::http::{Request, Url};
use maple_core::recipe::link::is_id;
use maple_core::recipe::{MAX_BYTES, Recipe, link};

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

pub async fn run(terminal: &impl Terminal, args: &ArgMatches) -> Fallible<Exit> {
    let (name, pasted) = read(terminal, text(args, "input").unwrap_or("-")).await?;
    let pasted = pasted.trim();
    let is_json = pasted.starts_with('{') || (pasted.contains('{') && link::read(pasted).is_none());
    let recipe = match link::read_id(pasted).filter(|_| !is_json) {
        Some(id) => fetch(terminal, pasted, id, text(args, "route").unwrap_or(BASE_PATH)).await?,
        None if is_address(pasted) && link::read(pasted).is_none() => {
            return Err(format!(
                "{name} has no maple-mock parameter. Use the box's Copy link, and quote the link"
            ));
        }
        None => if is_json { Recipe::parse(pasted) } else { link::read_pasted(pasted) }
            .map_err(|invalid| format!("{name} cannot be read: {}", invalid.message()))?,
    };
    let url = text(args, "url");
    if !is_json && url.is_none() {
        return Ok(Exit { stdout: recipe.to_json() + "\n", ..Exit::default() });
    }
    let link::Shared { link, left_out } = link::share(url.unwrap_or_default(), &recipe);
    let mut stderr = warning(&left_out);
    if link.len() > link::LONG {
        stderr +=
            &format!("warning: at {} characters, this link may be too long for some servers\n", link.len());
    }
    if let Some(route) = recipe.route.as_ref().filter(|_| url.is_some_and(|url| !recipe.applies_at(url))) {
        stderr += &format!("warning: the recipe applies only on {route}, which this page is not\n");
    }
    Ok(Exit { code: 0, stdout: link + "\n", stderr })
}

fn is_address(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

/// What to call the input, and its text.
async fn read<'a>(terminal: &impl Terminal, input: &'a str) -> Fallible<(&'a str, String)> {
    let (name, bytes) = if input == "-" {
        let piped = terminal.input(MAX_INPUT).await?;
        (
            "standard input",
            piped.ok_or("give a recipe's file or a link, or pipe one in. See maple mock link --help")?,
        )
    } else if is_address(input) || link::read(input).is_some() {
        ("the link", input.into())
    } else if input.trim_start().starts_with('{') || link::decode(input).is_ok() {
        ("the argument", input.into())
    } else {
        (input, terminal.read(input, MAX_INPUT).await?.ok_or_else(|| format!("there is no file {input}"))?)
    };
    if bytes.len() > MAX_INPUT {
        return Err(format!("{name} is larger than a recipe's limit of 256 KB"));
    }
    Ok((name, decode(&bytes).into_owned()))
}

async fn fetch(terminal: &impl Terminal, link: &str, id: &str, route: &str) -> Fallible<Recipe> {
    if !is_id(id) || !is_address(link) {
        return Err(
            "a short link needs its whole address, and an id of 32 characters. It may be cut short".into()
        );
    }
    let url = format!("{}{}/mock/recipes/{id}", Url::new(link).origin, route.trim_end_matches('/'));
    let request = Request { method: "GET".to_owned(), url: url.clone(), ..Request::default() };
    let response =
        terminal.send(request, MAX_BYTES).await.map_err(|cause| format!("{url} failed: {cause}"))?;
    let recipe = Recipe::parse(&decode(&response.body)).ok().filter(|_| response.status == 200);
    recipe.ok_or_else(|| {
        let status = response.status;
        format!("{url} answered {status} and no recipe. The link may have expired; if the route is elsewhere, give --route")
    })
}
