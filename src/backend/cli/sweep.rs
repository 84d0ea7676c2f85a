//! `maple mock sweep`: every read of some pages in every state, and what broke.

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde::Serialize;

use super::config::Config;
use super::{Exit, Terminal, text};
use crate::escape::printable_line;
use crate::platform::Fallible;
use crate::sweep::{self, Accepted, Asked, Browser, Folder, Page, Plan, given};
use maple_core::recipe::key;

/// Chromium and its kin, as names on `PATH` and at the paths that their installers use.
const BROWSERS: [&str; 9] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];

/// What a sweep needs of the process that runs it.
pub trait Driver: Browser {
    /// Starts the browser, or says what is missing: `"playwright"` or `"browser"`.
    async fn launch(&self, launch: &Launch) -> Fallible<Option<String>>;
    /// Takes the options for `installMock` from a module, and says whether it has a default export.
    async fn configure(&self, path: &str) -> Fallible<bool>;
    /// A path from the root, with no `.` or `..` in it.
    async fn absolute(&self, path: &str) -> Fallible<String>;
    /// Fails if the started browser does not take a storage state, given as JSON.
    async fn try_state(&self, state: &str) -> Fallible<()>;
    /// Readies the started browser for visits.
    async fn prepare(&self, launch: &Launch) -> Fallible<()>;
    /// Puts a question to whoever is at the keyboard. `None` if nobody is.
    async fn ask_person(&self, question: &str) -> Fallible<Option<String>>;
    /// Prints to standard error at once.
    async fn tell(&self, text: &str);
    async fn quit(&self);
}

/// How the browser is started.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepLaunch"))]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    pub out: String,
    /// The one program to run, if it was named; otherwise the first of `browsers` that is there.
    pub browser: Option<String>,
    pub browsers: Vec<&'static str>,
    pub workers: Option<u32>,
    /// As JSON.
    pub storage_state: Option<String>,
    /// The file that it came from, where a renewed session is written back.
    pub session: Option<String>,
    /// The options for `installMock` as JSON, under those of a module.
    pub options: String,
}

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

pub async fn run(terminal: &impl Terminal, args: &ArgMatches) -> Fallible<Exit> {
    Ok(attempt(terminal, args).await.unwrap_or_else(|problem| Exit::failed(2, &printable_line(&problem))))
}

async fn attempt(terminal: &impl Terminal, args: &ArgMatches) -> Fallible<Exit> {
    let list =
        |name| -> Vec<String> { args.get_many::<String>(name).into_iter().flatten().cloned().collect() };
    let asked = Asked {
        urls: list("urls"),
        states: list("states"),
        calls: list("calls"),
        viewports: list("viewport"),
    };
    let plan = Plan::new(&asked)?;
    let out = text(args, "out").unwrap_or_default();
    let folder = Folder::claim(terminal, out).await?;
    let accepted = match text(args, "accept") {
        Some(path) => accepted(terminal, &folder, path).await?,
        None => Accepted::default(),
    };
    let session = text(args, "storage-state");
    let mut config = Config::read(terminal, text(args, "config")).await?;
    let launch = Launch {
        out: out.to_owned(),
        browser: text(args, "browser").map(String::from).or_else(|| terminal.variable("CHROMIUM")),
        browsers: BROWSERS.to_vec(),
        workers: args.get_one("workers").copied(),
        storage_state: match session {
            Some(path) => Some(given::storage_state(terminal, path).await?.to_string()),
            None => None,
        },
        session: session.map(String::from),
        options: config.json.to_string(),
    };
    let swept = async {
        start(terminal, &launch).await?;
        terminal.declare(&list("reads"), &list("mutations")).await?;
        folder.ignore_itself(terminal).await?;
        let pages = learn(terminal, &plan, &mut config).await?;
        check_calls(&plan, &pages)?;
        sweep::run(terminal, &plan, &pages).await
    };
    let swept = swept.await;
    terminal.quit().await;
    let mut report = swept?;
    accepted.mark(&mut report);
    folder.write(terminal, &report).await?;
    let stdout = format!("{}{}\nThe contact sheet is {}\n", report.news(), report.summary(), folder.sheet());
    let code = if report.is_whole() { report.has_news().into() } else { 2 };
    Ok(Exit { code, stdout, stderr: report.notes() })
}

async fn accepted(terminal: &impl Terminal, folder: &Folder, path: &str) -> Fallible<Accepted> {
    let whole = terminal.absolute(path).await?;
    for file in folder.rewritten() {
        if terminal.absolute(&file).await? == whole {
            return Err(format!(
                "{path} is rewritten by every sweep, which would accept anything. Give a copy of it"
            ));
        }
    }
    Accepted::read(terminal, path).await
}

async fn start(terminal: &impl Terminal, launch: &Launch) -> Fallible<()> {
    match terminal.launch(launch).await.map_err(|log| unstarted(&log))?.as_deref() {
        Some("playwright") => {
            return Err("a sweep needs playwright-core. Install it: npm install --save-dev playwright-core"
                .to_owned());
        }
        Some(_) => {
            let named = launch.browser.as_ref().map_or(String::new(), |path| format!(" at {path}"));
            return Err(format!(
                "no Chromium was found{named}. Install Chromium or Chrome, or run npx playwright-core install \
                 chromium, or give its path with --browser"
            ));
        }
        None => {}
    }
    if let Some((path, state)) = launch.session.as_ref().zip(launch.storage_state.as_ref()) {
        terminal.try_state(state).await.map_err(|error| {
            let error = error.replacen("Error setting storage state:\n", "", 1);
            format!("{path} is not a storage state that Playwright takes: {}", gist(&error))
        })?;
    }
    terminal.prepare(launch).await
}

/// Learns the pages, and asks about each refused call that may only read. One that is let through can lead to more.
async fn learn(terminal: &impl Terminal, plan: &Plan, config: &mut Config) -> Fallible<Vec<Page>> {
    let mut asked = std::collections::HashSet::new();
    loop {
        let pages = sweep::learn(terminal, plan).await?;
        let (mut reads, mut mutations) = (Vec::new(), Vec::new());
        for key in pages.iter().flat_map(|page| &page.doubted).filter(|key| asked.insert((*key).clone())) {
            let question =
                format!("{} was not sent. Does it only read, or does it write? [r/w/skip] ", key::label(key));
            let (list, keys) = match terminal
                .ask_person(&printable_line(&question))
                .await?
                .map(|said| said.trim().to_lowercase())
                .as_deref()
            {
                Some("r" | "read" | "reads") => ("reads", &mut reads),
                Some("w" | "write" | "writes") => ("mutations", &mut mutations),
                _ => continue,
            };
            keys.push(key.clone());
            terminal.tell(&crate::escape::printable(&config.record(terminal, list, key).await?)).await;
        }
        if !terminal.declare(&reads, &mutations).await? {
            return Ok(pages);
        }
    }
}

/// Tells the program's first complaint in Playwright's log, or else Playwright's own.
fn unstarted(log: &str) -> String {
    let complaint = log.lines().find_map(|line| Some(line.split_once("[err] ")?.1));
    format!("Chromium could not start: {}. Give another with --browser", complaint.unwrap_or(gist(log)))
}

/// The first line of Playwright's error, less the name of its method.
fn gist(error: &str) -> &str {
    let line = error.lines().next().unwrap_or_default();
    line.split_once(": ").filter(|(method, _)| method.starts_with("browser")).map_or(line, |(_, why)| why)
}

/// A sweep of nothing would pass for one that found nothing.
fn check_calls(plan: &Plan, pages: &[Page]) -> Fallible<()> {
    // The report says why such a page was not checked.
    if pages.iter().any(|page| !page.doubted.is_empty()) {
        return Ok(());
    }
    let reads: std::collections::BTreeSet<_> =
        pages.iter().flat_map(|page| &page.reads).map(String::as_str).collect();
    if reads.is_empty() {
        let notes = pages.first().map(|page| format!("{}: {}", page.address(), page.notes.join(" ")));
        return Err(format!("there is nothing to sweep. {}", notes.unwrap_or_default()));
    }
    match plan.calls.iter().find(|typed| !reads.iter().any(|key| Plan::names(typed, key))) {
        Some(typed) => {
            Err(format!("no read is called \"{typed}\". The reads are {}", Vec::from_iter(reads).join(", ")))
        }
        None => Ok(()),
    }
}
