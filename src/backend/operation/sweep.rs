//! A whole sweep: from its options and a browser to its report on disk.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::config::Config;
use crate::escape::printable_line;
use crate::platform::{Files, HostResult, Reader};
use crate::sweep::{
    self, Accepted, Browser, Folder, OnProgress, Page, Plan, Report, SweepError, SweepOptions, SweepResult,
    input,
};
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
pub trait Driver: Browser + Files {
    /// Starts the browser, or says what is missing.
    async fn launch(&self, launch: &Launch) -> HostResult<Option<Missing>>;
    /// Takes the options for `installMock` from a module, and says whether it has a default export.
    async fn configure(&self, path: &str) -> HostResult<bool>;
    /// A path from the root, with no `.` or `..` in it.
    fn absolute(&self, path: &str) -> HostResult<String>;
    /// Fails if the started browser does not take a storage state, given as JSON.
    async fn try_state(&self, state: &str) -> HostResult<()>;
    /// Readies the started browser for visits.
    async fn prepare(&self, launch: &Launch) -> HostResult<()>;
    /// Puts a question to whoever is at the keyboard. `None` if nobody is.
    async fn ask_person(&self, question: &str) -> HostResult<Option<String>>;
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

/// What keeps a browser from starting.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Missing {
    Playwright,
    Browser,
}

pub struct SweepInput {
    pub options: SweepOptions,
    /// The folder for the report.
    pub out: String,
    /// The paths of the accepted findings, Playwright's storage state, the config file and the browser.
    pub accept: Option<String>,
    pub storage_state: Option<String>,
    pub config: Option<String>,
    pub browser: Option<String>,
    pub workers: Option<u32>,
    /// Added to those of the config file.
    pub reads: Vec<String>,
    pub mutations: Vec<String>,
}

pub struct Swept {
    pub report: Report,
    /// The path of the contact sheet.
    pub sheet: String,
}

/// Starts a browser, sweeps, and writes the report.
pub async fn sweep(
    driver: &impl Driver,
    input: SweepInput,
    on_progress: OnProgress<'_>,
) -> SweepResult<Swept> {
    let plan = Plan::new(&input.options)?;
    let folder = Folder::claim(driver, &input.out).await?;
    let accepted = match &input.accept {
        Some(path) => read_accepted(driver, &folder, path).await?,
        None => Accepted::default(),
    };
    let mut config = Config::read(driver, input.config.as_deref()).await?;
    let launch = Launch {
        out: input.out,
        browser: input.browser,
        browsers: BROWSERS.to_vec(),
        workers: input.workers,
        storage_state: match &input.storage_state {
            Some(path) => Some(input::storage_state(driver, path).await?.to_string()),
            None => None,
        },
        session: input.storage_state,
        options: config.json.to_string(),
    };
    let swept = async {
        start(driver, &launch).await?;
        driver.declare(&input.reads, &input.mutations).await?;
        folder.ignore_itself(driver).await?;
        let pages = learn(driver, &plan, &mut config, on_progress).await?;
        check_calls(&plan, &pages)?;
        sweep::run(driver, &plan, &pages, on_progress).await
    };
    let swept = swept.await;
    driver.quit().await;
    let mut report = swept?;
    accepted.mark(&mut report);
    folder.write(driver, &report).await?;
    Ok(Swept { report, sheet: folder.sheet() })
}

/// Sweeps in a browser that the caller has started. `accept` is the path of the accepted findings.
pub async fn sweep_in(
    browser: &(impl Browser + Reader),
    options: &SweepOptions,
    accept: Option<&str>,
) -> SweepResult<Report> {
    let plan = Plan::new(options)?;
    let accepted = match accept {
        Some(path) => Accepted::read(browser, path).await?,
        None => Accepted::default(),
    };
    let pages = sweep::learn(browser, &plan, &|_| {}).await?;
    let mut report = sweep::run(browser, &plan, &pages, &|_| {}).await?;
    accepted.mark(&mut report);
    Ok(report)
}

/// Writes several reports, given as JSON, into the folder `out` as one. `picture` gives a screenshot by its path.
pub async fn merge_sweeps(
    files: &impl Files,
    out: &str,
    parts: &[String],
    picture: impl AsyncFn(&str) -> HostResult<Vec<u8>>,
) -> SweepResult<Swept> {
    let report = Report::merge(parts)?;
    let folder = Folder::claim(files, out).await?;
    folder.ignore_itself(files).await?;
    for path in report.pictures().filter(|path| Folder::is_picture(path)) {
        files.write(&folder.file(path), &picture(path).await?).await?;
    }
    folder.write(files, &report).await?;
    Ok(Swept { report, sheet: folder.sheet() })
}

async fn read_accepted(driver: &impl Driver, folder: &Folder, path: &str) -> SweepResult<Accepted> {
    let absolute = driver.absolute(path)?;
    for file in folder.rewritten() {
        if driver.absolute(&file)? == absolute {
            return Err(SweepError::AcceptedIsOutput(path.to_owned()));
        }
    }
    Accepted::read(driver, path).await
}

async fn start(driver: &impl Driver, launch: &Launch) -> SweepResult<()> {
    match driver.launch(launch).await.map_err(|log| launch_error(&log.to_string()))? {
        Some(Missing::Playwright) => return Err(SweepError::NoPlaywright),
        Some(Missing::Browser) => return Err(SweepError::NoBrowser(launch.browser.clone())),
        None => {}
    }
    if let Some((path, state)) = launch.session.as_ref().zip(launch.storage_state.as_ref()) {
        driver.try_state(state).await.map_err(|error| {
            let error = error.to_string().replacen("Error setting storage state:\n", "", 1);
            SweepError::SessionRefused { path: path.clone(), cause: first_line(&error).to_owned() }
        })?;
    }
    Ok(driver.prepare(launch).await?)
}

/// Learns the pages, and asks about each refused call that may only read. One that is let through can lead to more.
async fn learn(
    driver: &impl Driver,
    plan: &Plan,
    config: &mut Config,
    on_progress: OnProgress<'_>,
) -> SweepResult<Vec<Page>> {
    let mut asked = HashSet::new();
    loop {
        let pages = sweep::learn(driver, plan, on_progress).await?;
        let (mut reads, mut mutations) = (Vec::new(), Vec::new());
        for key in pages.iter().flat_map(|page| &page.doubted).filter(|key| asked.insert((*key).clone())) {
            let question =
                format!("{} was not sent. Does it only read, or does it write? [r/w/skip] ", key::label(key));
            let answer = driver.ask_person(&printable_line(&question)).await?.unwrap_or_default();
            let (list, keys) = match answer.trim().to_lowercase().as_str() {
                "r" | "read" | "reads" => ("reads", &mut reads),
                "w" | "write" | "writes" => ("mutations", &mut mutations),
                _ => continue,
            };
            keys.push(key.clone());
            on_progress(config.add(driver, list, key).await?);
        }
        if !driver.declare(&reads, &mutations).await? {
            return Ok(pages);
        }
    }
}

/// Quotes Chromium's first complaint in Playwright's log, or else Playwright's own.
fn launch_error(log: &str) -> SweepError {
    let complaint = log.lines().find_map(|line| Some(line.split_once("[err] ")?.1));
    SweepError::BrowserFailed(complaint.unwrap_or(first_line(log)).to_owned())
}

/// The first line of Playwright's error, less the name of its method.
fn first_line(error: &str) -> &str {
    let line = error.lines().next().unwrap_or_default();
    line.split_once(": ").filter(|(method, _)| method.starts_with("browser")).map_or(line, |(_, why)| why)
}

/// A sweep of nothing would pass for one that found nothing.
fn check_calls(plan: &Plan, pages: &[Page]) -> SweepResult<()> {
    // The report says why such a page was not checked.
    if pages.iter().any(|page| !page.doubted.is_empty()) {
        return Ok(());
    }
    let reads: BTreeSet<_> = pages.iter().flat_map(|page| &page.reads).map(String::as_str).collect();
    if reads.is_empty() {
        let notes = pages.first().map(|page| format!("{}: {}", page.address(), page.notes.join(" ")));
        return Err(SweepError::NothingToSweep(notes.unwrap_or_default()));
    }
    match plan.calls.iter().find(|typed| !reads.iter().any(|key| Plan::names(typed, key))) {
        Some(typed) => Err(SweepError::UnknownCall {
            typed: typed.clone(),
            reads: reads.into_iter().map(String::from).collect(),
        }),
        None => Ok(()),
    }
}
