//! The comments that the route has: listing, resolving and replaying them.

use serde::Serialize;

use super::Comments;
use crate::client::{Client, Command, Job, Notice, Reply, Tone, string};
use maple_core::http::{Url, encode};
use maple_core::json::Node;
use maple_core::recipe::link;

/// A comment that the route has stored.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockComment"))]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    pub id: String,
    pub body: String,
    pub author: String,
    pub created_at: String,
    pub resolved: bool,
    /// The path, query and hash of the page that it is about.
    pub page: String,
    /// The viewport, the scheme and the mock that it was written under.
    pub conditions: String,
    pub mocked: bool,
    /// The page with the comment's recipe.
    pub replay: String,
    /// The address of its screenshot, or blank.
    pub screenshot: String,
}

impl Comment {
    pub(super) fn new(row: Node) -> Self {
        let (screenshot, replay) = (string(row, "screenshot"), string(row, "replay"));
        Self {
            id: string(row, "id"),
            body: string(row, "body"),
            author: string(row, "author"),
            created_at: string(row, "createdAt"),
            resolved: string(row, "status") == "resolved",
            page: without_origin(&link::write(&replay, None)),
            conditions: string(row, "conditions"),
            mocked: is_true(row.get("mocked")),
            replay,
            // It becomes a link, so no other scheme may pass.
            screenshot: if screenshot.starts_with('/') { screenshot } else { String::new() },
        }
    }
}

pub(super) fn without_origin(address: &str) -> String {
    Url { origin: "", ..Url::new(address) }.write()
}

fn is_true(value: Option<Node>) -> bool {
    value.and_then(Node::as_bool) == Some(true)
}

fn newest_first(rows: Node) -> Vec<Comment> {
    let mut rows: Vec<_> = rows.children().map(Comment::new).collect();
    rows.reverse();
    rows
}

impl Comments {
    fn find(&mut self, id: &str) -> Option<&mut Comment> {
        self.rows.iter_mut().flatten().chain(&mut self.elsewhere).find(|row| row.id == id)
    }

    /// Takes this page's comments. While they are shown, it goes on to ask for every page's.
    pub(in crate::client) fn listed(&mut self, reply: Reply) -> Option<Command> {
        if let (Some(rows), Some(screenshots)) = (reply.get("comments"), reply.get("screenshots")) {
            (self.rows, self.is_trusted) = (Some(newest_first(rows)), true);
            (self.can_attach, self.can_resolve) =
                (is_true(Some(screenshots)), is_true(reply.get("resolves")));
            return self.open.then(|| Command::Request(Job::AllComments, "/mock/comments".to_owned(), None));
        }
        self.has_no_store = matches!(reply.status, 200 | 404);
        self.notice = if self.has_no_store {
            Notice::of(&["This preview keeps no comments: its route has no store."], Tone::Warning)
        } else {
            reply.failure("The comments could not be listed")
        };
        None
    }

    /// Takes every page's comments. The route alone judges which are this page's.
    pub(in crate::client) fn listed_all(&mut self, reply: Reply) {
        match (reply.get("comments"), &self.rows) {
            (Some(all), Some(here)) => {
                self.elsewhere = newest_first(all);
                self.elsewhere.retain(|row| !here.iter().any(|held| held.id == row.id));
            }
            (None, _) => self.notice = reply.failure("The comments on other pages could not be listed"),
            _ => {}
        }
    }

    /// Resolves a comment, or with `false` opens it again.
    pub(in crate::client) fn set_resolved(&mut self, id: &str, is_resolved: bool) -> Option<Command> {
        if self.busy || self.find(id).is_none() {
            return None;
        }
        let (job, action, doing) = match is_resolved {
            true => (Job::Resolve, "resolve", "Resolving…"),
            false => (Job::Reopen, "reopen", "Reopening…"),
        };
        (self.busy, self.notice) = (true, Notice::of(&[doing], Tone::Plain));
        Some(Command::Request(job, format!("/mock/comments/{}/{action}", encode(id)), Some(String::new())))
    }

    /// Hears the answer to [`Comments::set_resolved`].
    pub(in crate::client) fn status_set(&mut self, job: Job, reply: Reply) {
        self.busy = false;
        let [done, failed] =
            if job == Job::Resolve { ["Resolved.", "Not resolved"] } else { ["Reopened.", "Not reopened"] };
        self.notice = match reply.get("comment") {
            Some(row) => {
                self.take(Comment::new(row));
                Notice::of(&[done], Tone::Plain)
            }
            None => reply.failure(failed),
        };
        self.has_moved = false;
    }

    /// Lists a comment that the route has just written.
    pub(super) fn take(&mut self, row: Comment) {
        if let Some(held) = self.find(&row.id) {
            *held = row;
        } else if let Some(rows) = self.rows.as_mut().filter(|_| !self.has_moved) {
            rows.insert(0, row);
        } else {
            // The list is another page's, or is on its way and may lack this write.
            self.is_asked = false;
        }
    }
}

impl Client {
    /// The request for this page's comments, if the box is open and has not asked for them.
    pub fn wanted_comments(&mut self) -> Option<Command> {
        let comments = &mut self.comments;
        // An app with no route would log a 404, so one that the host has not named is asked only for the reviewer.
        let is_wanted =
            (comments.open || (self.open && self.page.endpoint_known)) && !self.page.endpoint.is_empty();
        if !is_wanted || comments.has_no_store || comments.is_asked {
            return None;
        }
        comments.is_asked = true;
        comments.is_trusted |= self.page.endpoint_known;
        let path = format!("/mock/comments?page={}", encode(&link::page(&self.page.url).value));
        Some(Command::Request(Job::Comments, path, None))
    }

    /// The recipe goes by the tab's storage, as a server may refuse an address that is long enough to hold it.
    pub(in crate::client) fn replay(&mut self, id: &str) -> Option<Command> {
        let row = self.comments.find(id)?;
        let address = format!("{}{}", Url::new(&self.page.url).origin, row.page);
        match link::read(&row.replay).transpose() {
            Ok(recipe) => return Some(Command::Visit(address, recipe.map(|recipe| recipe.to_json()))),
            Err(invalid) => {
                self.comments.notice =
                    Notice::of(&["Its mock cannot be read: ", &invalid.message(), "."], Tone::Error);
            }
        }
        None
    }
}
