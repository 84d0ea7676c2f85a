//! What the page module tells others about itself. The modules share no memory, so this is plain
//! data, read through the handle.

mod json;

use crate::recipe::State;

/// The name, for `Symbol.for`, under which the handle sits on `globalThis`.
pub const HANDLE_KEY: &str = "@maple-kit/mock.installed";

/// Everything that the box and the banner show.
#[derive(Clone, Default, PartialEq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename_all = "camelCase"))]
pub struct Snapshot {
    /// The page's address.
    pub url: String,
    /// The address as a route pattern, such as `/projects/:id`.
    pub route: String,
    /// The tab's recipe as JSON, whichever route it is for.
    pub recipe: Option<String>,
    /// Whether that recipe is in force on this route.
    pub applies: bool,
    /// The calls attempted on this route, in the order first seen.
    pub calls: Vec<SeenCall>,
    /// A row per call of the recipe, in its order.
    pub report: Vec<ReportRow>,
    /// The calls that `loading` holds now.
    pub held: Vec<HeldCall>,
    /// The writes that wait for the reviewer, oldest first.
    pub questions: Vec<Question>,
    /// What went wrong, in whole sentences: an unreadable link, a refused write.
    pub problems: Vec<String>,
    /// Whether the page has been given mocked data, so that its writes are held.
    pub guarding: bool,
    /// The key that opens and closes the box, if one does.
    pub shortcut: Option<String>,
    /// The base URL of Maple's route.
    pub endpoint: String,
    /// Whether the host named that route, or it is only the default.
    pub endpoint_known: bool,
    /// What keeps the recipe of the short link that opened this page from being in force.
    pub short_link: Option<ShortLink>,
    /// Whether the box reads its field as a sentence.
    pub plan: bool,
    pub layers: Layers,
}

/// What became of the recipe's `as` and `flags`.
#[derive(Clone, Default, PartialEq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename_all = "camelCase"))]
pub struct Layers {
    /// Whether `as` has any effect on this page.
    pub shown_as: bool,
    /// How many writes reached the server under `as`.
    pub writes: u32,
    /// The keys of the calls that were answered 403 under `as`.
    pub denied: Vec<String>,
    /// The recipe's flags that nothing in the page has answered, and that no server is known to read.
    pub unanswered: Vec<String>,
    /// What did not apply and why, in whole sentences.
    pub notes: Vec<String>,
}

/// Where a short link's recipe is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum ShortLink {
    /// The page's requests wait for it.
    Loading,
    /// Reads go through and writes are rejected, until Retry or Turn off.
    Failed,
}

/// A call that the page attempted.
#[derive(Clone, Default, PartialEq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct SeenCall {
    pub key: String,
    /// Where it was sent, such as `https://api.example.com`.
    pub origin: String,
    pub write: bool,
    /// Telemetry and framework traffic, which is not the page's data.
    pub background: bool,
    /// Whether `any:reads` and `any:writes` pass it over, as they do sign-in, session and telemetry calls.
    pub exempt: bool,
    /// Whether a server made it, for the page that it rendered.
    pub server: bool,
    /// How often it was made since the page loaded.
    pub hits: u32,
    /// The server's last status; 0 for a network failure, null while it has not answered.
    pub status: Option<u16>,
}

/// What became of one call of the recipe.
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct ReportRow {
    pub key: String,
    pub state: State,
    /// How many requests the state was applied to.
    pub hits: u32,
    /// What the latest hit did, unless another read's change or stand-in is still on the page.
    pub effect: Effect,
    /// Where the latest hit's data came from; null when it had none.
    pub source: Option<Source>,
    /// What changed, or why nothing did: "137 to 0 items", "no list found".
    pub note: String,
}

/// What a state did to a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Effect {
    /// No hit has been answered yet.
    None,
    Changed,
    Unchanged,
    /// Answered, or failed, without the server.
    Answered,
    Held,
}

/// Where a reshaped answer's data came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Source {
    Live,
    Recording,
    Schema,
}

/// A call that `loading` holds.
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct HeldCall {
    pub key: String,
    /// The other calls of its batch, which wait with it.
    pub with: Vec<String>,
}

/// A write that waits for "Send" or "Block". Requests for the same operations share one question.
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Question {
    pub id: u32,
    /// What would run, such as `PUT /api/teams/:id` or `member.remove`; a batch has several.
    pub operations: Vec<String>,
    /// Where it would be sent.
    pub origin: String,
    /// How many requests wait on this answer.
    pub waiting: u32,
}

/// A call's latest answer before and after its state, as JSON text, masked as stored bodies are.
#[derive(Clone, Default, PartialEq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Comparison {
    /// Null when the answer was too large to keep.
    pub before: Option<String>,
    pub after: Option<String>,
}
