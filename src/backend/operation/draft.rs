//! From a reviewer's draft to a stored comment.

use serde::Deserialize;

use crate::connector::{Blob, CommentStore, MediaStore};
use crate::review::{Author, Comment, Context, Reason, StoreError, digest, web_origin};
use maple_core::mask::{self, LeftOut, Masked};
use maple_core::recipe::{Recipe, link};

const MAX_TEXT: usize = 4_000;
const MAX_URL: usize = 4_000;
const MIN_KEY: usize = 8;
pub const MAX_SCREENSHOT_BYTES: usize = 5 << 20;

/// A comment as the box sends it.
#[derive(Deserialize)]
pub struct Draft {
    /// Random, and the same each time that the draft is sent.
    key: String,
    body: String,
    /// A `data:` URL.
    screenshot: Option<String>,
    #[serde(flatten)]
    context: Context,
}

/// A draft that is fit to store.
pub struct CheckedDraft {
    /// It has no branch and no date yet.
    pub comment: Comment,
    pub screenshot: Option<Blob>,
    /// The secrets that were taken out.
    pub left_out: LeftOut,
}

#[derive(Debug, thiserror::Error)]
pub enum DraftError {
    #[error("A comment needs some text, of up to 4,000 characters.")]
    Text,
    #[error("The key must be 8 or more random characters.")]
    Key,
    #[error("The url must be the page's whole address.")]
    NotAnAddress,
    #[error("The url must be a page of this site.")]
    OtherSite,
    #[error("The page's address is over the limit of 4,000 characters.")]
    LongAddress,
    #[error("The mock is not a recipe: {0}.")]
    Recipe(String),
    #[error("The screenshot must be a PNG, JPEG, GIF or WebP, as a base64 data URL.")]
    NotAPicture,
    #[error("The screenshot is over the limit of 5 MB.")]
    LargeScreenshot,
    #[error("This preview keeps no screenshots.")]
    NoMedia,
    #[error(transparent)]
    Store(StoreError),
    #[error(transparent)]
    Media(StoreError),
}

impl Draft {
    /// `origin` is the site that the draft came from, where that is known.
    pub fn check(self, author: Author, origin: Option<&str>) -> Result<CheckedDraft, DraftError> {
        let body = self.body.trim();
        if body.is_empty() || body.chars().count() > MAX_TEXT {
            return Err(DraftError::Text);
        }
        if self.key.len() < MIN_KEY {
            return Err(DraftError::Key);
        }
        let Masked { value: context, mut left_out } = check_context(self.context, origin)?;
        let body = left_out.text("part of the comment", body);
        let screenshot = self.screenshot.as_deref().map(picture).transpose()?;
        let draft_key =
            Some(digest(&[&self.key, &author.id, &body, self.screenshot.as_deref().unwrap_or_default()]));
        Ok(CheckedDraft {
            comment: Comment { body, author, draft_key, context, ..Comment::default() },
            screenshot,
            left_out,
        })
    }
}

/// Stores a comment, unless its draft was stored before. `screenshot` comes with the address that will serve it.
pub async fn add_comment(
    store: &impl CommentStore,
    media: Option<&impl MediaStore>,
    mut comment: Comment,
    screenshot: Option<(Blob, String)>,
) -> Result<Comment, DraftError> {
    let earlier = store.comments_on(&comment.branch).await.map_err(DraftError::Store)?;
    if let Some(sent) =
        earlier.into_iter().find(|held| held.draft_key.is_some() && held.draft_key == comment.draft_key)
    {
        return Ok(sent);
    }
    if let Some((picture, url)) = screenshot {
        let mut blob =
            media.ok_or(DraftError::NoMedia)?.put_blob(picture).await.map_err(DraftError::Media)?;
        blob.url = Some(url);
        comment.attachments = Some(vec![blob]);
    }
    let stored = store.append(&comment).await;
    // After any other failure the comment may have been written, and would need its screenshot.
    if let Err(StoreError { reason: Reason::NoPull | Reason::AmbiguousPull | Reason::Full, .. }) = stored
        && let Some((media, blob)) = media.zip(comment.attachments.iter().flatten().next())
    {
        drop(media.remove_blob(blob).await);
    }
    stored.map_err(DraftError::Store)
}

fn picture(url: &str) -> Result<Blob, DraftError> {
    let blob = Blob::picture(url).ok_or(DraftError::NotAPicture)?;
    if blob.data.len() > MAX_SCREENSHOT_BYTES { Err(DraftError::LargeScreenshot) } else { Ok(blob) }
}

/// What may be kept of a draft's context. Its page becomes a link on the pull request, so it must
/// be this site's, and carry no secret.
fn check_context(sent: Context, sender: Option<&str>) -> Result<Masked<Context>, DraftError> {
    let Masked { value: url, mut left_out } = link::page(&sent.url);
    let origin = web_origin(&url).ok_or(DraftError::NotAnAddress)?;
    if sender.is_some_and(|sender| !sender.eq_ignore_ascii_case(origin)) {
        return Err(DraftError::OtherSite);
    }
    if url.len() > MAX_URL {
        return Err(DraftError::LongAddress);
    }
    let recipe = sent.mock.map(|mock| Recipe::parse(&mock.to_string())).transpose();
    let recipe = recipe.map_err(|invalid| DraftError::Recipe(invalid.message()))?;
    let recipe = recipe.as_ref().map(mask::recipe);
    recipe.iter().for_each(|recipe| left_out.extend(&recipe.left_out));
    let value = Context {
        url,
        mock: recipe.and_then(|recipe| serde_json::from_str(&recipe.value.to_json()).ok()),
        color_scheme: sent.color_scheme.filter(|scheme| ["light", "dark"].contains(&scheme.as_str())),
        mock_shed: None,
        unknown: Default::default(),
        ..sent
    };
    Ok(Masked { value, left_out })
}
