//! The review's comments, and the one being written. What is typed stays in the form until the route has
//! confirmed the write.

mod form;
mod list;

use serde::Serialize;

use super::{Client, Notice};
pub use form::Setting;
pub use list::Comment;
use maple_core::mask::LeftOut;
use maple_core::recipe::path;

/// The comments' part of the box.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockComments"))]
#[serde(rename_all = "camelCase")]
pub struct Comments {
    /// Whether they are shown in place of the calls.
    pub open: bool,
    /// This page's, newest first; null until the route has listed them.
    pub rows: Option<Vec<Comment>>,
    /// Those of the other pages, newest first. They are listed once the comments are shown.
    pub elsewhere: Vec<Comment>,
    /// The comment being written.
    pub text: String,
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
    #[serde(skip)]
    masked_text: String,
    /// Where the comment was last written to.
    #[serde(skip)]
    place: Option<form::Place>,
    /// Whether the server has refused the screenshot for its size.
    #[serde(skip)]
    compresses: bool,
    /// Whether the route has been asked for this page's comments.
    #[serde(skip)]
    is_asked: bool,
    /// Whether the host named the route, or a list has shown it to be Maple's. Until then nothing is posted.
    #[serde(skip)]
    is_trusted: bool,
    /// Whether the route has said that it keeps no comments.
    #[serde(skip)]
    has_no_store: bool,
    /// Whether the write that is on its way is for another page than the one listed.
    #[serde(skip)]
    has_moved: bool,
    /// The secrets that were taken out of the comment that is on its way.
    #[serde(skip)]
    left_out: LeftOut,
}

impl Comments {
    pub(super) fn show(&mut self, open: bool) {
        self.open = open;
        self.notice.take_if(|_| !self.has_no_store);
        self.is_asked &= !open;
    }
}

fn is_same_page(one: &str, other: &str) -> bool {
    path::page(one) == path::page(other)
}

impl Client {
    /// If `next` is another page, forgets this page's list, and leaves the comment being written with this page.
    pub(super) fn leave_comments_for(&mut self, next: &str) {
        if !is_same_page(&self.page.url, next) {
            self.note_place();
            let comments = &mut self.comments;
            (comments.rows, comments.is_asked, comments.has_moved) = (None, false, comments.busy);
            comments.elsewhere.clear();
        }
    }

    pub(super) fn comments_view(&self) -> Option<Comments> {
        let comments = &self.comments;
        if self.page.endpoint.is_empty() || (comments.has_no_store && !comments.open) {
            return None;
        }
        Some(Comments {
            stored_with: self.stored_with(),
            can_send: comments.is_ready(),
            notice: comments.too_long().or_else(|| comments.notice.clone()),
            ..comments.clone()
        })
    }
}
