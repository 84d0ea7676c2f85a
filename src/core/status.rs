//! What the page module tells others about itself. The modules share no memory, so this is plain
//! data, read through the handle.

use serde::{Deserialize, Serialize};

use crate::recipe::State;

/// The name, for `Symbol.for`, under which the handle sits on `globalThis`.
pub const HANDLE_KEY: &str = "@maple-kit/mock.installed";

/// Everything that the box and the banner show.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Snapshot {
    /// The page's address.
    pub url: String,
    /// The address as a route pattern, such as `/projects/:id`.
    pub route: String,
    /// The tab's recipe as JSON, whichever route it is for.
    pub recipe: Option<String>,
    /// Whether that recipe is in force on this route.
    pub applies: bool,
    /// What has been done to this document's data, in the browser or on the server, as a recipe in JSON: the
    /// calls whose states have acted, and the role and the flags that the page has been given.
    pub mocked: Option<String>,
    /// Whether the server may have rendered the page under another tab's mock.
    pub may_have_other_mock: bool,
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
    /// Whether writes wait for the reviewer, and why.
    pub guarding: bool,
    pub exposure: Exposure,
    /// The answers that hold for later requests too.
    pub standing: Vec<Standing>,
    /// The host's `reads`.
    pub reads: Vec<String>,
    /// Each made-up id in the page's address, with the real id of the item that it copies.
    pub copies: Vec<(String, String)>,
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
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ShortLink {
    /// The page's requests wait for it.
    Loading,
    /// Reads go through and writes are rejected, until Retry or Turn off.
    Failed,
}

/// A call that the page attempted.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(default)]
pub struct SeenCall {
    pub key: String,
    /// Where it was sent, such as `https://api.example.com`.
    pub origin: String,
    pub write: bool,
    /// Telemetry and framework traffic, which is not the page's data.
    pub background: bool,
    /// Whether `any:reads` and `any:writes` pass it over, as they do session and telemetry calls.
    pub exempt: bool,
    /// Whether a server made it, for the page that it rendered.
    pub server: bool,
    /// How often it was made since the page loaded.
    pub hits: u32,
    /// The server's last status; 0 for a network failure, null while it has not answered.
    pub status: Option<u16>,
    /// The arguments of its requests that may choose a page, such as `page=1`, the latest last.
    pub paging: Vec<String>,
    /// The state that its latest answer to this document was put in.
    pub mocked: Option<State>,
}

/// What became of one call of the recipe.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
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

impl ReportRow {
    /// Whether its state has given the page anything but the server's own answer.
    pub fn has_acted(&self) -> bool {
        self.hits > 0 && self.effect != Effect::Unchanged
    }
}

/// What a state did to a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Live,
    Recording,
    Schema,
}

/// A call that `loading` holds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct HeldCall {
    pub key: String,
    /// The other calls of its batch, which wait with it.
    pub with: Vec<String>,
}

/// A write that waits for "Send" or "Block". Requests for the same operations share one question.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub id: u32,
    /// What would run, such as `PUT /api/teams/:id` or `member.remove`; a batch has several.
    pub operations: Vec<String>,
    /// Where it would be sent.
    pub origin: String,
    /// How many requests wait on this answer.
    pub waiting: u32,
    /// False for what its protocol calls a mutation, of which nobody but the host can say that it only reads.
    pub may_read: bool,
    /// Whether its name suggests that it only reads.
    pub seems_read: bool,
}

/// How mocked data may have reached a page, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Exposure {
    #[default]
    None,
    /// The app wrote to its storage under a mock that is now off. What the page sends by itself waits.
    Stored,
    /// The app wrote to storage that tabs share, under a mock that is on in another tab.
    Shared,
    /// This tab has had mocked data.
    Mocked,
}

impl Exposure {
    /// Why writes are held, as a clause.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Shared => "the app may have shared mocked data from another tab",
            Self::Stored => "the app may have stored mocked data",
            _ => "the page has mocked data",
        }
    }
}

/// The reviewer's answer to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Send,
    Block,
    /// It only reads.
    Reads,
}

/// An answer that holds for later requests too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Standing {
    pub verdict: Verdict,
    /// The operation that is sent or blocked, or the key of the call that only reads.
    pub name: String,
    /// Where the operation is sent. A read has none.
    pub origin: String,
}

/// A call's latest answer before and after its state, as JSON text, masked as stored bodies are.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Comparison {
    /// Null when the answer was too large to keep.
    pub before: Option<String>,
    pub after: Option<String>,
    /// The paths that the call's `list` and `id` could have.
    pub lists: Vec<String>,
    pub ids: Vec<String>,
}
