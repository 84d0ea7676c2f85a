//! Why a sweep could not run, or could not go on.

use super::plan::SIDES;
use crate::platform::HostError;
use maple_core::recipe::State;

#[derive(Debug, thiserror::Error)]
pub enum SweepError {
    #[error(transparent)]
    Host(#[from] HostError),

    #[error("give at least one page's address")]
    NoPages,
    #[error("\"{0}\" is not a page's whole address, such as http://localhost:5173/orders")]
    Address(String),
    #[error("there is no state \"{0}\". The states are {all}", all = State::ALL.map(State::name).join(", "))]
    State(String),
    #[error("\"{0}\" is not a viewport such as 390x844, with sides from {least} to {most}", least = SIDES.start(), most = SIDES.end())]
    Viewport(String),

    #[error("there is no file {0}")]
    NoFile(String),
    #[error("{0} is larger than 64 MB")]
    FileTooLarge(String),
    #[error("{0} is not JSON: {1}")]
    NotJson(String, serde_json::Error),
    #[error("{0} must hold a JSON object")]
    NotAnObject(String),
    #[error("{0} is not a list of accepted findings: {1}")]
    Accepted(String, AcceptedError),
    #[error("{0} is rewritten by every sweep, which would accept anything. Give a copy of it")]
    AcceptedIsOutput(String),
    #[error("{0} could not be loaded as a JavaScript module: {1}")]
    ConfigModule(String, HostError),
    #[error("{0} has no default export")]
    NoDefaultExport(String),
    #[error("{list} in {path} must be a list")]
    ConfigList { list: &'static str, path: String },

    #[error("{0} has no cookies or origins. Save one with npx playwright-core open --save-storage")]
    EmptySession(String),
    #[error("{path} is not a storage state that Playwright takes: {cause}")]
    SessionRefused { path: String, cause: String },
    #[error("its token was renewed, but the old one is not in the file. Save the session again")]
    TokenNotInSession,

    #[error("the folder for the report has no name")]
    UnnamedFolder,
    #[error("{0} is not a sweep's, and would be lost. Choose another folder")]
    ForeignFile(String),
    #[error("a sweep's report cannot be read: {0}")]
    Report(serde_json::Error),

    #[error("a sweep needs playwright-core. Install it: npm install --save-dev playwright-core")]
    NoPlaywright,
    #[error(
        "no Chromium was found{at}. Install Chromium or Chrome, or run npx playwright-core install chromium, or give \
         its path with --browser",
        at = .0.as_ref().map(|path| format!(" at {path}")).unwrap_or_default()
    )]
    NoBrowser(Option<String>),
    #[error("Chromium could not start: {0}. Give another with --browser")]
    BrowserFailed(String),

    #[error("{page} could not be opened: {cause}")]
    PageFailed { page: String, cause: String },
    #[error("{page} stopped opening: {cause}")]
    PageStopped { page: String, cause: String },
    #[error("{page} answered {status}")]
    PageStatus { page: String, status: u16 },
    #[error("{0} stops responding with no mock on")]
    PageHung(String),
    #[error("{page} cannot be mocked: {cause}")]
    PageUnmockable { page: String, cause: String },
    #[error("there is nothing to sweep. {0}")]
    NothingToSweep(String),
    #[error("no read is called \"{typed}\". The reads are {all}", all = .reads.join(", "))]
    UnknownCall { typed: String, reads: Vec<String> },
}

#[derive(Debug, thiserror::Error)]
pub enum AcceptedError {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("there is no state \"{0}\"")]
    State(String),
}

pub type SweepResult<T> = Result<T, SweepError>;
