//! `maple mock plan`: asks a deployed route what a sentence means, so that CI gets the plan that a
//! reviewer would, and a model's key stays in the deployment.

use std::io::Write;

use clap::{Arg, ArgAction, ArgMatches, Command};
use flate2::{Compression, write::GzEncoder};

use super::{Exit, Terminal, text, warning};
use crate::platform::Fallible;
use crate::route::BASE_PATH;
use maple_core::http::{Headers, Request, Url};
use maple_core::json::Doc;
use maple_core::mask::{self, LeftOut};
use maple_core::plan::{Ask, Call, FLOOR, Flag, MAX_SENTENCE, Plan, UNNAMED, read_plan};
use maple_core::recipe::{Recipe, State, key};

const MAX_ANSWER: usize = 1024 * 1024;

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

pub async fn run(terminal: &impl Terminal, args: &ArgMatches) -> Fallible<Exit> {
    let all = |name| args.get_many::<String>(name).into_iter().flatten().map(|text| text.trim());
    let flag = |key: &str| Flag { key: key.to_owned(), kind: "boolean".to_owned(), variants: Vec::new() };
    let mut left_out = LeftOut::default();
    let mut ask = Ask {
        request: left_out.text("part of the sentence", text(args, "sentence").unwrap_or_default()),
        route: text(args, "route").unwrap_or("/").to_owned(),
        flags: all("flags").map(flag).collect(),
        ..Ask::default()
    };
    for key in all("calls") {
        if !ask.calls.iter().any(|call| call.key == key) {
            ask.calls.push(Call { key: key.to_owned(), summary: String::new() });
        }
    }
    let mut headers =
        Headers::from_iter([("content-type", "application/json"), ("content-encoding", "gzip")]);
    all("header")
        .filter_map(|line| line.split_once(':'))
        .for_each(|(name, value)| headers.append(name.trim(), value.trim()));
    let url = text(args, "url").unwrap_or_default().to_owned();
    let plan =
        send_all(terminal, &ask, Request { method: "POST".to_owned(), url, headers, ..Request::default() })
            .await?;

    let reading = read_plan(&plan);
    let mut warnings = warning(&left_out);
    warnings.extend(plan.warnings.iter().map(|warning| format!("warning: {warning}\n")));
    if reading.is_empty() {
        let reason = match plan.state {
            _ if reading.unnamed => UNNAMED.to_owned(),
            Some(state) if plan.confidence >= FLOOR => {
                format!(
                    "the sentence reads as {}, but concerns none of the calls given with --calls",
                    state.name()
                )
            }
            _ => format!(
                "the planner's confidence is {:.2}, under the floor of {FLOOR}. Use other words",
                plan.confidence
            ),
        };
        return Ok(Exit { code: 1, stdout: String::new(), stderr: format!("{warnings}error: {reason}\n") });
    }
    let (flags, shown_as) = reading.layers();
    let route = text(args, "route").map(str::to_owned);
    let recipe = Recipe {
        calls: reading.calls,
        flags,
        shown_as,
        route,
        request: Some(ask.request),
        ..Recipe::default()
    };
    Ok(Exit { code: 0, stdout: recipe.to_json() + "\n", stderr: warnings })
}

/// Sends the question in the batches that the box would, and merges the answers.
async fn send_all(terminal: &impl Terminal, ask: &Ask, request: Request) -> Fallible<Plan> {
    let (mut waiting, mut plans) = (vec![ask.clone()], Vec::new());
    while let Some(part) = waiting.pop() {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        let body = encoder.write_all(part.to_json().as_bytes()).and_then(|()| encoder.finish());
        let body = body.map_err(|cause| cause.to_string())?;
        match part.smaller(body.len()) {
            Some(parts) => waiting.extend(parts.into_iter().rev()),
            None => plans.push(send(terminal, Request { body: Some(body), ..request.clone() }).await?),
        }
    }
    let mut plan = plans.into_iter().reduce(Plan::merge).unwrap_or_default();
    // Only the route knows its roles.
    plan.keep_to(&Ask { roles: plan.role.iter().map(|named| named.role.clone()).collect(), ..ask.clone() });
    Ok(plan)
}

async fn send(terminal: &impl Terminal, request: Request) -> Fallible<Plan> {
    // Its query may be a preview's password.
    let url = request.url.split('?').next().unwrap_or_default().to_owned();
    let response =
        terminal.send(request, MAX_ANSWER).await.map_err(|cause| format!("{url} failed: {cause}"))?;
    let doc = Doc::parse(&response.body).ok();
    let member = |name| doc.as_ref()?.root().get(name);
    let why = match (response.status, member("plan").and_then(Plan::parse)) {
        (200, Some(plan)) => return Ok(plan),
        (404, _) => "The route plans nothing: it needs mock.preview and mock.plan.classifier".into(),
        (401, _) => "The route wants a signed-in reviewer: give a session with --header 'Cookie: ...'".into(),
        _ => {
            member("error").and_then(|error| error.as_str()).unwrap_or("That is no plan. Check --url".into())
        }
    };
    Err(format!("{url} answered {}. {why}", response.status))
}
