//! `/mock/comments`: what the box's form and list call.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Host, Reply, Reviewer, Route, admit, answer, failed, only, posted, refusal, same_site, written};
use crate::connector::media::{Blob, Media};
use crate::connector::store::{Connector, Judged, judge, publish};
use crate::platform::{Body, Fallible};
use crate::review::gate::Facts;
use crate::review::{Author, Comment, Context, Fault, Provenance, Reason, Status, date, digest};
use maple_core::http::{self, Request, Response, Url};
use maple_core::mask::{self, LeftOut, Masked};
use maple_core::recipe::{self, Recipe, link};

const STORE: &str = "The comment store";
const MEDIA: &str = "The media connector";
const MAX_TEXT: usize = 4_000;
/// How often one write may publish, while others keep changing the verdict.
const MAX_VERDICTS: usize = 3;
const MAX_URL: usize = 4_000;
const MAX_SCREENSHOT_BYTES: usize = 5 << 20;
const MAX_BODY_BYTES: usize = MAX_SCREENSHOT_BYTES / 3 * 4 + 4 * recipe::MAX_BYTES;

/// What the endpoints ask of the route's host.
pub trait Reviews {
    fn keeps_comments(&self) -> bool;
    /// It may be the reviewer's own, and `None` for one who has no credential for it.
    async fn store(&self, request: &Request) -> Fallible<Option<impl Connector>>;
    fn media(&self) -> Option<&impl Media>;
    /// The gate to keep up to date, and the host's rules for it.
    fn gate(&self) -> Option<(&impl Connector, &Facts)>;
    /// What names the review that a request belongs to.
    async fn branch(&self, request: &Request) -> Fallible<String>;
}

#[derive(Deserialize)]
struct Draft {
    key: String,
    body: String,
    screenshot: Option<String>,
    #[serde(flatten)]
    context: Context,
}

/// One request to the endpoints.
struct Visit<'a, H, S> {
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
            (_, "resolve") => only("POST", request)?,
            (_, "screenshot") => only("GET", request)?,
            _ => return Err(missing()),
        }
        let writes = request.method == "POST";
        if writes {
            same_site(request)?;
        }
        let reviewer = admit(host, request).await?;
        self.spend(if writes { &self.comment_writes } else { &self.comment_reads }, &reviewer, host)?;
        let store = host.store(request).await.map_err(|cause| failed(host, STORE, &cause))?;
        let store = &store.ok_or_else(|| refusal(401, "Sign in to comment."))?;
        let branch =
            host.branch(request).await.map_err(|cause| failed(host, "The route's branch option", &cause))?;
        let visit = Visit {
            host,
            store,
            request,
            base: format!("{}/mock/comments", self.settings.base_path),
            branch,
        };
        match action {
            "resolve" if !store.has("setStatus") => Err(missing()),
            "resolve" => visit.resolve(&http::decode(id)).await,
            "screenshot" => visit.screenshot(&http::decode(id)).await,
            _ if writes => {
                let over = "The comment is too large. A screenshot may be up to 5 MB.";
                visit.add(&posted(request, body, MAX_BODY_BYTES, over).await?, reviewer).await
            }
            _ => visit.list().await,
        }
    }
}

impl<H: Host, S: Connector> Visit<'_, H, S> {
    /// A reviewer is told what they can act on. Any other cause may name a secret.
    fn refuse(&self, connector: &str, fault: Fault) -> Response {
        let (status, error) = match fault.reason {
            Reason::NoPull => (409, "This preview has no pull request yet. Open one, and send again."),
            Reason::AmbiguousPull => (409, "Several pull requests match this preview."),
            Reason::Full => (409, "This review is full, so nothing was changed."),
            Reason::NotFound => (404, "It is no longer there."),
            _ => return failed(self.host, connector, &fault.message),
        };
        self.host.warn(&fault.message);
        refusal(status, error)
    }

    async fn all(&self) -> Result<Vec<Comment>, Response> {
        self.store.comments_on(&self.branch).await.map_err(|fault| self.refuse(STORE, fault))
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

    fn confirm(&self, comment: &Comment, left_out: &LeftOut) -> Reply {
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
        let (screenshots, resolves) = (self.host.media().is_some(), self.store.has("setStatus"));
        Ok(answer(json!({ "comments": rows, "screenshots": screenshots, "resolves": resolves }).to_string()))
    }

    async fn add(&self, json: &str, reviewer: Reviewer) -> Reply {
        let draft: Draft = serde_json::from_str(json)
            .map_err(|error| refusal(400, &format!("The body is not a comment: {error}.")))?;
        let body = draft.body.trim();
        if body.is_empty() || body.chars().count() > MAX_TEXT {
            return Err(refusal(400, "A comment needs some text, of up to 4,000 characters."));
        }
        if draft.key.len() < 8 {
            return Err(refusal(400, "The key must be 8 or more random characters."));
        }
        let Masked { value: context, mut left_out } =
            checked(draft.context, self.request).map_err(|problem| refusal(400, &problem))?;
        let body = left_out.text("part of the comment", body);
        let picture = draft.screenshot.as_deref().map(picture).transpose()?;
        let (id, name, provenance) = match reviewer {
            Reviewer::SignedIn { id, name } => (id, name, Provenance::Server),
            _ => ("guest".to_owned(), "Guest".to_owned(), Provenance::Guest),
        };
        let key = digest(&[&draft.key, &id, &body, draft.screenshot.as_deref().unwrap_or_default()]);
        if let Some(sent) = self.all().await?.iter().find(|held| held.draft_key.as_ref() == Some(&key)) {
            self.tell_gate(sent).await;
            return self.confirm(sent, &left_out);
        }
        let mut comment = Comment {
            branch: self.branch.clone(),
            body,
            created_at: date(self.host.now()),
            author: Author { id, name, provenance, ..Author::default() },
            draft_key: Some(key.clone()),
            context,
            ..Comment::default()
        };
        if let Some(picture) = picture {
            let media =
                self.host.media().ok_or_else(|| refusal(400, "This preview keeps no screenshots."))?;
            let mut blob = media.put_blob(picture).await.map_err(|fault| self.refuse(MEDIA, fault))?;
            blob.url =
                Some(format!("{}{}/{key}/screenshot", Url::new(&comment.context.url).origin, self.base));
            comment.attachments = Some(vec![blob]);
        }
        match self.store.ask("append", &[json!(comment)]).await {
            Ok(stored) => {
                self.tell_gate(&stored).await;
                self.confirm(&stored, &left_out)
            }
            Err(fault) => {
                // After any other failure the comment may have been written, and would need it.
                let is_unwritten =
                    matches!(fault.reason, Reason::NoPull | Reason::AmbiguousPull | Reason::Full);
                if let Some((media, blob)) =
                    self.host.media().zip(comment.attachments.iter().flatten().next())
                    && is_unwritten
                {
                    drop(media.remove_blob(blob).await);
                }
                Err(self.refuse(STORE, fault))
            }
        }
    }

    async fn resolve(&self, id: &str) -> Reply {
        let args = [json!(self.find(id).await?.id), json!(Status::Resolved)];
        let comment = self.store.ask("setStatus", &args).await.map_err(|fault| self.refuse(STORE, fault))?;
        self.tell_gate(&comment).await;
        self.confirm(&comment, &LeftOut::default())
    }

    async fn screenshot(&self, id: &str) -> Reply {
        let blob = self.find(id).await?.attachments.into_iter().flatten().next();
        let (media, blob) =
            self.host.media().zip(blob).ok_or_else(|| refusal(404, "It has no screenshot."))?;
        let url = media.url(&blob).await.map_err(|fault| self.refuse(MEDIA, fault))?;
        let mut response = answer(String::new());
        if let Some(picture) = Blob::picture(&url) {
            response.headers.set("content-type", &picture.content_type);
            response.body = picture.data;
        } else if web_origin(&url).is_some() && url.bytes().all(|byte| byte.is_ascii_graphic()) {
            response.status = 302;
            response.headers.set("location", &url);
        } else {
            return Err(failed(self.host, MEDIA, "getUrl gave neither an http URL nor a picture's data URL"));
        }
        Ok(response)
    }

    /// The write stands whether or not the gate hears of it.
    async fn tell_gate(&self, written: &Comment) {
        let Some((gate, rules)) = self.host.gate() else { return };
        let told = async {
            // Two writes may publish out of order, so each goes on until what it published still holds.
            let mut published = None;
            for _ in 0..MAX_VERDICTS {
                let Judged { verdict, commit, fault } = judge(self.store, &self.branch, rules.clone()).await;
                // A neutral for a failed read would let through what was just found.
                fault.map_or(Ok(()), Err)?;
                let sha = commit.ok_or("the store gave no commit to publish against")?;
                if published.as_ref().is_some_and(|(at, said)| (at, said) == (&sha, &verdict)) {
                    break;
                }
                publish(gate, &self.branch, &sha, &verdict, web_origin(&written.context.url)).await?;
                published = Some((sha, verdict));
            }
            Fallible::Ok(())
        };
        told.await.unwrap_or_else(|cause| self.host.warn(&format!("The gate was not updated: {cause}")));
    }
}

fn web_origin(url: &str) -> Option<&str> {
    Some(Url::new(url).origin)
        .filter(|origin| origin.starts_with("http://") || origin.starts_with("https://"))
}

fn picture(url: &str) -> Result<Blob, Response> {
    match Blob::picture(url) {
        None => Err(refusal(400, "The screenshot must be a PNG, JPEG, GIF or WebP, as a base64 data URL.")),
        Some(blob) if blob.data.len() > MAX_SCREENSHOT_BYTES => {
            Err(refusal(413, "The screenshot is over the limit of 5 MB."))
        }
        Some(blob) => Ok(blob),
    }
}

/// What may be kept of a draft's context. Its page becomes a link on the pull request, so it must
/// be this site's, and carry no secret.
fn checked(sent: Context, request: &Request) -> Fallible<Masked<Context>> {
    let Masked { value: url, mut left_out } = link::page(&sent.url);
    let origin = web_origin(&url).ok_or("The url must be the page's whole address.")?;
    if request.headers.get("origin").is_some_and(|from| !from.eq_ignore_ascii_case(origin)) {
        return Err("The url must be a page of this site.".to_owned());
    }
    if url.len() > MAX_URL {
        return Err("The page's address is over the limit of 4,000 characters.".to_owned());
    }
    let recipe = sent.mock.map(|mock| Recipe::parse(&mock.to_string())).transpose();
    let recipe = recipe.map_err(|invalid| format!("The mock is not a recipe: {}.", invalid.message()))?;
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
