//! Comments and approvals. Other programs write them too, so each keeps the fields that it does not know.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value};

use maple_core::recipe::{Recipe, key, link, path};

/// How many of a recipe's calls, flags or permissions a line names.
const NAMED: usize = 3;

type Unknown = Map<String, Value>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "CommentStatus"))]
pub enum Status {
    #[default]
    Open,
    Resolved,
    NeedsReverify,
    Orphaned,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Open, Self::Resolved, Self::NeedsReverify, Self::Orphaned];

    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Resolved => "resolved",
            Self::NeedsReverify => "needs_reverify",
            Self::Orphaned => "orphaned",
        }
    }
}

/// Who vouches for an author: the identity connector, the author's own program, or nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Provenance {
    Server,
    Client,
    #[default]
    Guest,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "CommentAuthor"))]
pub struct Author {
    pub id: String,
    pub name: String,
    #[serde(default)]
    pub provenance: Provenance,
    #[serde(flatten)]
    #[cfg_attr(feature = "types", ts(skip))]
    pub unknown: Unknown,
}

/// Where a media connector keeps a blob.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct MediaRef {
    pub connector: String,
    pub key: String,
    pub content_type: String,
    /// Where the preview's route serves it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(flatten)]
    #[cfg_attr(feature = "types", ts(skip))]
    pub unknown: Unknown,
}

/// What the reviewer was looking at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields, rename = "CommentContext"))]
pub struct Context {
    #[serde(default)]
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional, type = "number"))]
    pub viewport_width: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional, type = "number"))]
    pub viewport_height: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional, type = "number"))]
    pub device_pixel_ratio: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_scheme: Option<String>,
    /// The recipe that was in force.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional, type = "Recipe"))]
    pub mock: Option<Value>,
    /// There was a recipe, and the store had no room for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mock_shed: Option<bool>,
    #[serde(flatten)]
    #[cfg_attr(feature = "types", ts(skip))]
    pub unknown: Unknown,
}

/// What is said to have addressed a comment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields, rename = "CommentResolution"))]
pub struct Resolution {
    /// The commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    #[serde(flatten)]
    #[cfg_attr(feature = "types", ts(skip))]
    pub unknown: Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct Comment {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[cfg_attr(feature = "types", ts(as = "String"))]
    pub id: String,
    pub branch: String,
    pub body: String,
    #[serde(default)]
    pub status: Status,
    /// In UTC.
    pub created_at: String,
    pub author: Author,
    /// Empty in the box's comments, which are about a whole page.
    #[serde(default)]
    #[cfg_attr(feature = "types", ts(type = "Record<string, unknown>"))]
    pub anchor: Unknown,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attachments: Option<Vec<MediaRef>>,
    #[serde(default)]
    pub context: Context,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolution: Option<Resolution>,
    /// The same for every sending of one draft, so that a store can write it once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft_key: Option<String>,
    #[serde(flatten)]
    #[cfg_attr(feature = "types", ts(skip))]
    pub unknown: Unknown,
}

/// A sign-off on one commit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct Approval {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[cfg_attr(feature = "types", ts(as = "String"))]
    pub id: String,
    pub branch: String,
    pub commit: String,
    pub author: Author,
    /// In UTC.
    pub at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(flatten)]
    #[cfg_attr(feature = "types", ts(skip))]
    pub unknown: Unknown,
}

impl Context {
    /// `None` too for a recipe that this build cannot read.
    pub fn recipe(&self) -> Option<Recipe> {
        Recipe::parse(&self.mock.as_ref()?.to_string()).ok()
    }

    /// The page with its mock on, unless its address is no web page's.
    pub fn replay(&self) -> Option<String> {
        let is_page = self.url.starts_with("https://") || self.url.starts_with("http://");
        is_page.then(|| link::write(&self.url, self.recipe().as_ref()))
    }

    /// The path, with a hash router's route.
    pub fn page(&self) -> String {
        path::page(&self.url)
    }

    /// One line, such as "1280×720, dark, mocked as admin: GET /api/orders empty".
    pub fn conditions(&self) -> String {
        let size = self.viewport_width.as_ref().zip(self.viewport_height.as_ref());
        let mocked = match (self.recipe(), &self.mock) {
            (Some(recipe), Some(mock)) => Some(mocked(&recipe, mock)),
            _ => self.mock_shed.unwrap_or_default().then(|| "mocked (no room for the recipe)".to_owned()),
        };
        let parts =
            [size.map(|(width, height)| format!("{width}×{height}")), self.color_scheme.clone(), mocked];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

fn mocked(recipe: &Recipe, mock: &Value) -> String {
    let members = |path| mock.pointer(path).and_then(Value::as_object).into_iter().flatten();
    let role = mock.pointer("/as/role").and_then(Value::as_str).map(|role| format!("as {role}"));
    let permissions = members("/as/permissions")
        .map(|(name, granted)| format!("{} {name}", if granted == true { "with" } else { "without" }));
    let calls = recipe.calls.iter().map(|call| format!("{} {}", key::label(&call.key), call.state.name()));
    let flags = members("/flags").map(|(name, value)| format!("flag {name}={value}"));
    let who = role.into_iter().chain(first(permissions)).collect::<Vec<_>>().join(", ");
    let what = [first(calls), first(flags)].concat().join(", ");
    let after = |mark, text: String| if text.is_empty() { text } else { format!("{mark}{text}") };
    format!("mocked{}{}", after(" ", who), after(": ", what))
}

fn first(mut names: impl Iterator<Item = String>) -> Vec<String> {
    let mut named: Vec<_> = names.by_ref().take(NAMED).collect();
    named.extend(Some(names.count()).filter(|rest| *rest > 0).map(|rest| format!("and {rest} more")));
    named
}

impl Comment {
    /// Without a recipe that this build cannot read. The store keeps it for one that can.
    pub fn readable(mut self) -> Self {
        if self.context.recipe().is_none() {
            self.context.mock = None;
        }
        self
    }

    pub fn is_on(&self, url: &str) -> bool {
        self.context.page() == path::page(url)
    }

    /// Equal for two sendings of one comment.
    pub(super) fn fingerprint(&self) -> String {
        let (Self { branch, body, created_at, anchor, .. }, url) = (self, &self.context.url);
        match &self.draft_key {
            Some(key) => serde_json::json!([branch, key]).to_string(),
            None => serde_json::json!([branch, body, created_at, self.author.id, url, anchor]).to_string(),
        }
    }
}
