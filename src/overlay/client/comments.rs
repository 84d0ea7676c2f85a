//! This page's comments, and the one being written. What is typed stays in the form until the route has
//! confirmed the write.

use serde::Serialize;

use super::{Banner, Client, Command, Job, Notice, Reply, Tone, string};
use maple_core::http::{Url, encode};
use maple_core::json::{Node, Object};
use maple_core::mask::{self, LeftOut, Masked};
use maple_core::recipe::link;
use maple_core::words::listed;

/// The route's limits on a screenshot.
const IMAGE_TYPES: &str = "image/png image/jpeg image/gif image/webp";
const IMAGE_BYTES: u32 = 5 * 1024 * 1024;

/// The comments' part of the box.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockComments"))]
#[serde(rename_all = "camelCase")]
pub struct Comments {
    /// Whether they are shown in place of the calls.
    pub open: bool,
    /// Newest first; null until the route has listed them.
    pub rows: Option<Vec<Comment>>,
    /// The comment being written.
    pub text: String,
    #[serde(skip)]
    masked_text: String,
    /// The bytes in its screenshot.
    pub screenshot: Option<u32>,
    /// The page and the mock that it will be stored with, as a sentence.
    pub stored_with: String,
    /// Whether a write is on its way.
    pub busy: bool,
    pub can_send: bool,
    pub can_attach: bool,
    pub can_resolve: bool,
    pub notice: Option<Notice>,
    /// Whether the route has been asked for this page's.
    #[serde(skip)]
    asked: bool,
    /// Whether the host named the route, or a list has shown it to be Maple's. Until then nothing is posted.
    #[serde(skip)]
    trusted: bool,
    /// Whether the route has said that it keeps none.
    #[serde(skip)]
    unkept: bool,
    /// Whether the page has changed since the write that is on its way was sent.
    #[serde(skip)]
    has_moved: bool,
    /// The secrets that were taken out of the comment that is on its way.
    #[serde(skip)]
    left_out: LeftOut,
}

/// A comment on this page.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockComment"))]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    pub id: String,
    pub body: String,
    pub author: String,
    pub created_at: String,
    pub resolved: bool,
    /// The viewport, the scheme and the mock that it was written under.
    pub conditions: String,
    pub mocked: bool,
    /// The page with the comment's recipe.
    pub replay: String,
    /// The address of its screenshot, or blank.
    pub screenshot: String,
}

impl Comment {
    fn new(row: Node) -> Self {
        let screenshot = string(row, "screenshot");
        Self {
            id: string(row, "id"),
            body: string(row, "body"),
            author: string(row, "author"),
            created_at: string(row, "createdAt"),
            resolved: string(row, "status") == "resolved",
            conditions: string(row, "conditions"),
            mocked: is_true(row.get("mocked")),
            replay: string(row, "replay"),
            // It becomes a link, so no other scheme may pass.
            screenshot: if screenshot.starts_with('/') { screenshot } else { String::new() },
        }
    }
}

fn is_true(value: Option<Node>) -> bool {
    value.and_then(Node::as_bool) == Some(true)
}

/// What the browser adds to a comment.
pub struct Setting {
    /// Names the draft, so that sending it twice stores it once.
    pub key: String,
    /// The viewport's width and height and the pixel ratio, each as a JSON number.
    pub viewport: [String; 3],
    pub dark: bool,
    /// As a `data:` URL.
    pub screenshot: Option<String>,
}

impl Comments {
    pub(super) fn show(&mut self, open: bool) {
        self.open = open;
        self.notice.take_if(|_| !self.unkept);
        self.asked &= !open;
    }

    /// Forgets the list when the address has become another page's.
    pub(super) fn follow(&mut self, from: &str, to: &str) {
        let (from, to) = (Url::new(from), Url::new(to));
        if (from.path, from.fragment) != (to.path, to.fragment) {
            (self.rows, self.asked, self.has_moved) = (None, false, self.busy);
        }
    }

    pub(super) fn write(&mut self, text: String) -> Option<Command> {
        (!self.busy).then(|| {
            self.masked_text = mask::text(&text);
            (self.text, self.notice) = (text, self.notice.take().filter(|_| self.rows.is_none()));
            Command::KeepComment
        })
    }

    pub(super) fn attach(&mut self, image: Option<(String, u32)>) -> Option<Command> {
        let refusal = match &image {
            _ if self.busy => return None,
            Some(_) if self.rows.is_some() && !self.can_attach => "This preview keeps no screenshots.",
            Some((kind, _)) if !listed(IMAGE_TYPES, kind) => "A screenshot must be a PNG, JPEG, GIF or WebP.",
            Some((_, bytes)) if *bytes > IMAGE_BYTES => "That screenshot is over the limit of 5 MB.",
            _ => {
                (self.screenshot, self.notice) = (image.map(|(_, bytes)| bytes), None);
                return Some(Command::KeepComment);
            }
        };
        self.notice = Notice::of(&[refusal], Tone::Error);
        None
    }

    fn is_ready(&self) -> bool {
        self.trusted && !self.unkept && !self.busy && !self.text.trim().is_empty()
    }

    pub(super) fn send(&mut self) -> Option<Command> {
        self.is_ready().then(|| {
            (self.busy, self.notice) = (true, Notice::of(&["Sending…"], Tone::Plain));
            Command::PostComment
        })
    }

    fn find(&self, id: &str) -> Option<&Comment> {
        self.rows.as_ref()?.iter().find(|row| row.id == id)
    }

    pub(super) fn resolve(&mut self, id: &str) -> Option<Command> {
        self.find(id).filter(|_| !self.busy)?;
        (self.busy, self.notice) = (true, Notice::of(&["Resolving…"], Tone::Plain));
        let path = format!("/mock/comments/{}/resolve", encode(id));
        Some(Command::Request(Job::Resolve, path, Some(String::new())))
    }

    pub(super) fn replay(&self, id: &str) -> Option<Command> {
        self.find(id).map(|row| Command::Visit(row.replay.clone(), row.mocked))
    }

    pub(super) fn listed(&mut self, reply: Reply) {
        if let (Some(rows), Some(screenshots)) = (reply.get("comments"), reply.get("screenshots")) {
            let rows = self.rows.insert(rows.children().map(Comment::new).collect());
            rows.reverse();
            self.trusted = true;
            (self.can_attach, self.can_resolve) =
                (is_true(Some(screenshots)), is_true(reply.get("resolves")));
        } else if matches!(reply.status, 200 | 404) {
            self.unkept = true;
            self.notice =
                Notice::of(&["This preview keeps no comments: its route has no store."], Tone::Warning);
        } else {
            self.notice = reply.failure("The comments could not be listed");
        }
    }

    pub(super) fn written(&mut self, job: Job, reply: Reply) -> Option<Command> {
        self.busy = false;
        let (is_new, has_moved) = (job == Job::Comment, std::mem::take(&mut self.has_moved));
        let Some(row) = reply.get("comment").map(Comment::new) else {
            self.notice = reply.failure(if is_new { "Not sent, and kept here" } else { "Not resolved" });
            return None;
        };
        match self.rows.as_mut().filter(|_| !has_moved) {
            Some(rows) => match rows.iter_mut().find(|held| held.id == row.id) {
                Some(held) => *held = row,
                None => rows.insert(0, row),
            },
            // The list is another page's, or is on its way and may lack this write.
            None => self.asked = false,
        }
        let said = if is_new { self.left_out.after("Comment sent.") } else { "Resolved.".to_owned() };
        self.notice = Notice::of(&[&said], Tone::Plain);
        is_new.then(|| {
            (self.text, self.masked_text, self.screenshot) = Default::default();
            Command::KeepComment
        })
    }
}

impl Client {
    /// The request for this page's comments, if the box needs them. A route that the host did not name is
    /// left alone until the reviewer asks for them.
    pub fn wanted_comments(&mut self) -> Option<Command> {
        let comments = &mut self.comments;
        let is_wanted = comments.open || (self.open && self.page.endpoint_known);
        if !is_wanted || comments.unkept || comments.asked {
            return None;
        }
        comments.asked = true;
        comments.trusted |= self.page.endpoint_known;
        Some(Command::Request(
            Job::Comments,
            format!("/mock/comments?page={}", encode(&link::page(&self.page.url).value)),
            None,
        ))
    }

    /// What is kept of the comment being written: its text without secrets, and the bytes in its screenshot.
    pub fn comment_draft(&self) -> (&str, Option<u32>) {
        (&self.comments.masked_text, self.comments.screenshot)
    }

    pub fn post_comment(&mut self, setting: &Setting) -> Option<Command> {
        if self.comments.screenshot.is_some() && setting.screenshot.is_none() {
            (self.comments.busy, self.comments.has_moved) = (false, false);
            self.comments.notice =
                Notice::of(&["The screenshot could not be read. Paste it again."], Tone::Error);
            return None;
        }
        let [width, height, ratio] = &setting.viewport;
        let Masked { value: url, mut left_out } = link::page(&self.page.url);
        let mock = self.applied.as_ref().filter(|_| self.page.applies || !self.page.copies.is_empty());
        let mock = mock.map(|mock| mask::recipe(&self.for_others(mock.clone())));
        mock.iter().for_each(|mock| left_out.extend(&mock.left_out));
        let body = left_out.text("part of the comment", &self.comments.text);
        self.comments.left_out = left_out;
        let json = Object::new()
            .text("key", &setting.key)
            .text("body", &body)
            .text("url", &url)
            .raw("viewportWidth", width)
            .raw("viewportHeight", height)
            .raw("devicePixelRatio", ratio)
            .text("colorScheme", if setting.dark { "dark" } else { "light" })
            .raw_if("mock", mock.map(|mock| mock.value.to_json()).as_deref())
            .text_if("screenshot", setting.screenshot.as_deref());
        Some(Command::Request(Job::Comment, "/mock/comments".to_owned(), Some(json.end())))
    }

    pub(super) fn comments_view(&self) -> Option<Comments> {
        let comments = &self.comments;
        if self.page.endpoint.is_empty() || (comments.unkept && !comments.open) {
            return None;
        }
        let mock = self.applied.as_ref().filter(|_| self.page.applies);
        let mock = mock.map_or("no mock".to_owned(), |recipe| match Banner::new(recipe, &self.page) {
            Banner { title, state: Some(state), more, .. } => {
                let more = if more > 0 { format!(" and {more} more") } else { String::new() };
                format!("the mock in force: {title} {}{more}", state.name())
            }
            _ => "the mock in force".to_owned(),
        });
        let stored_with = format!("Stored with this page, your viewport and {mock}.");
        Some(Comments { stored_with, can_send: comments.is_ready(), ..comments.clone() })
    }
}
