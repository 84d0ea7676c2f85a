//! `/mock/comments`: what the box's form and list call.

use serde_json::{Value, json};

use super::{Host, Reply, Reviewer, Route, admit, answer, failed, only, posted, refusal, same_site, written};
use crate::connector::{Blob, CommentStore, Gate, MediaStore, Method};
use crate::operation::{CheckedDraft, Draft, DraftError, MAX_SCREENSHOT_BYTES, add_comment, update_gate};
use crate::platform::{Body, HostError, HostResult};
use crate::review::{Author, Comment, GateOptions, Provenance, Reason, Status, StoreError, date, web_origin};
use maple_core::http::{self, Request, Response, Url};
use maple_core::mask::LeftOut;
use maple_core::recipe::{self, link};

const STORE: &str = "The comment store";
const MEDIA: &str = "The media connector";
const MAX_BODY_BYTES: usize = MAX_SCREENSHOT_BYTES / 3 * 4 + 4 * recipe::MAX_BYTES;

/// What the endpoints ask of the route's host.
pub trait Reviews {
    fn keeps_comments(&self) -> bool;
    /// It may be the reviewer's own, and `None` for one who has no credential for it.
    async fn store(&self, request: &Request) -> HostResult<Option<impl CommentStore>>;
    fn media(&self) -> Option<&impl MediaStore>;
    /// The gate to keep up to date, and the host's rules for it.
    fn gate(&self) -> Option<(&impl Gate, &GateOptions)>;
    /// What names the review that a request belongs to.
    async fn branch(&self, request: &Request) -> HostResult<String>;
}

/// One request to the endpoints.
struct CommentRequest<'a, H, S> {
    host: &'a H,
    store: &'a S,
    request: &'a Request,
    /// The path of `/mock/comments`.
    base: String,
    branch: String,
}

impl Route {
    /// `rest` is the path after `/mock/comments/`.
    pub(super) async fn comments(
        &self,
        host: &impl Host,
        request: &Request,
        rest: &str,
        body: &mut impl Body,
    ) -> Reply {
        let missing = || refusal(404, "Not found.");
        let (id, action) = rest.split_once('/').unwrap_or((rest, ""));
        match (id, action) {
            _ if !host.keeps_comments() => return Err(missing()),
            ("", "") => only("GET, POST", request)?,
            (_, "resolve" | "reopen") => only("POST", request)?,
            (_, "screenshot") => only("GET", request)?,
            _ => return Err(missing()),
        }
        let writes = request.method == "POST";
        if writes {
            same_site(request)?;
        }
        let reviewer = admit(host, request).await?;
        self.spend(if writes { &self.comment_writes } else { &self.comment_reads }, &reviewer, host)?;
        let store = host.store(request).await.map_err(|cause| failed(host, STORE, cause))?;
        let store = &store.ok_or_else(|| refusal(401, "Sign in to comment."))?;
        let branch =
            host.branch(request).await.map_err(|cause| failed(host, "The route's branch option", cause))?;
        let call = CommentRequest {
            host,
            store,
            request,
            base: format!("{}/mock/comments", self.settings.base_path),
            branch,
        };
        match action {
            "resolve" | "reopen" if !store.has(Method::SetStatus) => Err(missing()),
            "resolve" => call.set_status(&http::decode(id), Status::Resolved).await,
            "reopen" => call.set_status(&http::decode(id), Status::Open).await,
            "screenshot" => call.screenshot(&http::decode(id)).await,
            _ if writes => {
                let over = "The comment is too large. A screenshot may be up to 5 MB.";
                call.add(&posted(request, body, MAX_BODY_BYTES, over).await?, reviewer).await
            }
            _ => call.list().await,
        }
    }
}

impl<H: Host, S: CommentStore> CommentRequest<'_, H, S> {
    /// A reviewer is told what they can act on. Any other cause may name a secret.
    fn refuse(&self, connector: &str, error: StoreError) -> Response {
        let (status, words) = match error.reason {
            Reason::NoPull => (409, "This preview has no pull request yet. Open one, and send again."),
            Reason::AmbiguousPull => (409, "Several pull requests match this preview."),
            Reason::Full => (409, "This review is full, so nothing was changed."),
            Reason::NotFound => (404, "It is no longer there."),
            _ => return failed(self.host, connector, error),
        };
        self.host.warn(&error.message);
        refusal(status, words)
    }

    async fn all(&self) -> Result<Vec<Comment>, Response> {
        self.store.comments_on(&self.branch).await.map_err(|error| self.refuse(STORE, error))
    }

    /// Only this review's comments can be reached, whatever else the store's token can.
    async fn find(&self, id: &str) -> Result<Comment, Response> {
        let is_it = |comment: &Comment| comment.id == id || comment.draft_key.as_deref() == Some(id);
        self.all().await?.into_iter().find(is_it).ok_or_else(|| refusal(404, "No comment here has this id."))
    }

    /// `origin` is where the reviewer is now: a dev server's port and a preview's host can change.
    fn row(&self, comment: &Comment, origin: &str) -> Value {
        let stored = Url::new(&comment.context.url);
        let path = format!("/{}", stored.path.trim_start_matches(['/', '\\']));
        let (page, recipe) = (Url { origin, path: &path, ..stored }.write(), comment.context.recipe());
        let has_screenshot =
            self.host.media().is_some() && comment.attachments.iter().flatten().next().is_some();
        json!({
            "id": comment.id,
            "page": comment.context.page(),
            "body": comment.body,
            "status": comment.status,
            "author": comment.author.name,
            "createdAt": comment.created_at,
            "conditions": comment.context.conditions(),
            "mocked": recipe.is_some(),
            "replay": link::write(&page, recipe.as_ref()),
            "screenshot": has_screenshot.then(|| format!("{}/{}/screenshot", self.base, http::encode(&comment.id))),
        })
    }

    /// Updates the gate, and answers with the comment. The write stands whether or not the gate hears of it.
    async fn confirm(&self, comment: &Comment, left_out: &LeftOut) -> Reply {
        if let Some((gate, rules)) = self.host.gate()
            && let Err(error) =
                update_gate(self.store, gate, &self.branch, rules, web_origin(&comment.context.url)).await
        {
            self.host.warn(&format!("The gate was not updated: {error}"));
        }
        let origin = self.request.headers.get("origin").unwrap_or(Url::new(&self.request.url).origin);
        Ok(written("comment", self.row(comment, origin), left_out))
    }

    async fn list(&self) -> Reply {
        let url = Url::new(&self.request.url);
        let page = url.param("page");
        let origin = page.as_deref().and_then(web_origin).unwrap_or(url.origin);
        let is_here = |comment: &&Comment| page.as_ref().is_none_or(|page| comment.is_on(page));
        let rows: Vec<_> =
            self.all().await?.iter().filter(is_here).map(|comment| self.row(comment, origin)).collect();
        let (screenshots, resolves) = (self.host.media().is_some(), self.store.has(Method::SetStatus));
        Ok(answer(json!({ "comments": rows, "screenshots": screenshots, "resolves": resolves }).to_string()))
    }

    async fn add(&self, json: &str, reviewer: Reviewer) -> Reply {
        let draft: Draft = serde_json::from_str(json)
            .map_err(|error| refusal(400, &format!("The body is not a comment: {error}.")))?;
        let (id, name, provenance) = match reviewer {
            Reviewer::SignedIn { id, name } => (id, name, Provenance::Server),
            _ => ("guest".to_owned(), "Guest".to_owned(), Provenance::Guest),
        };
        let checked = draft
            .check(Author { id, name, provenance, ..Author::default() }, self.request.headers.get("origin"));
        let CheckedDraft { comment, screenshot, left_out } =
            checked.map_err(|error| self.refuse_draft(error))?;
        // The comment has no id yet, so its screenshot is found by the draft's key.
        let key = comment.draft_key.as_deref().unwrap_or_default();
        let url = format!("{}{}/{key}/screenshot", Url::new(&comment.context.url).origin, self.base);
        let comment = Comment { branch: self.branch.clone(), created_at: date(self.host.now()), ..comment };
        let stored =
            add_comment(self.store, self.host.media(), comment, screenshot.map(|picture| (picture, url)))
                .await;
        self.confirm(&stored.map_err(|error| self.refuse_draft(error))?, &left_out).await
    }

    fn refuse_draft(&self, error: DraftError) -> Response {
        match error {
            DraftError::Store(error) => self.refuse(STORE, error),
            DraftError::Media(error) => self.refuse(MEDIA, error),
            DraftError::LargeScreenshot => refusal(413, &error.to_string()),
            _ => refusal(400, &error.to_string()),
        }
    }

    async fn set_status(&self, id: &str, status: Status) -> Reply {
        let changed = self.store.set_status(&self.find(id).await?.id, status, None).await;
        self.confirm(&changed.map_err(|error| self.refuse(STORE, error))?, &LeftOut::default()).await
    }

    async fn screenshot(&self, id: &str) -> Reply {
        let blob = self.find(id).await?.attachments.into_iter().flatten().next();
        let (media, blob) =
            self.host.media().zip(blob).ok_or_else(|| refusal(404, "It has no screenshot."))?;
        let url = media.url(&blob).await.map_err(|error| self.refuse(MEDIA, error))?;
        let mut response = answer(String::new());
        if let Some(picture) = Blob::picture(&url) {
            response.headers.set("content-type", &picture.content_type);
            response.body = picture.data;
        } else if web_origin(&url).is_some() && url.bytes().all(|byte| byte.is_ascii_graphic()) {
            response.status = 302;
            response.headers.set("location", &url);
        } else {
            return Err(failed(
                self.host,
                MEDIA,
                HostError::WrongAnswer("getUrl gave neither an http URL nor a picture's data URL"),
            ));
        }
        Ok(response)
    }
}
