//! The comment being written: its text, its screenshot, and the page and the mock that it is about.

use super::list::without_origin;
use super::{Comment, Comments, is_same_page};
use crate::client::{Client, Command, Job, Notice, Reply, Tone, banner, says_nothing, string};
use maple_core::json::{Node, Object};
use maple_core::mask::{self, LeftOut, Masked};
use maple_core::recipe::{Entry, Recipe, link};
use maple_core::words::listed;

/// The route's limits.
const MAX_CHARACTERS: usize = 4000;
const IMAGE_TYPES: &str = "image/png image/jpeg image/gif image/webp";
const IMAGE_BYTES: u32 = 5 * 1024 * 1024;

const TOO_LARGE: &str = "Not sent, and kept here. The server refuses a request this large, even with the screenshot \
    compressed. Add a smaller one.";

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

/// The page and the mock that a comment is about, without their secrets.
#[derive(Clone)]
pub(super) struct Place {
    url: String,
    /// The recipe, as JSON.
    mock: Option<String>,
    left_out: LeftOut,
}

impl Comments {
    pub(in crate::client) fn attach(&mut self, image: Option<(String, u32)>) -> Option<Command> {
        let refusal = match &image {
            _ if self.busy => return None,
            Some(_) if self.rows.is_some() && !self.can_attach => "This preview keeps no screenshots.",
            Some((kind, _)) if !listed(IMAGE_TYPES, kind) => "A screenshot must be a PNG, JPEG, GIF or WebP.",
            Some((_, bytes)) if *bytes > IMAGE_BYTES => "That screenshot is over the limit of 5 MB.",
            _ => {
                (self.screenshot, self.notice, self.compresses) =
                    (image.map(|(_, bytes)| bytes), None, false);
                return Some(Command::KeepComment);
            }
        };
        self.notice = Notice::of(&[refusal], Tone::Error);
        None
    }

    pub(super) fn too_long(&self) -> Option<Notice> {
        let excess =
            self.text.trim().chars().count().checked_sub(MAX_CHARACTERS).filter(|excess| *excess > 0)?;
        Notice::of(
            &[&format!("A comment can have 4,000 characters. Shorten this one by {excess}.")],
            Tone::Error,
        )
    }

    pub(super) fn is_ready(&self) -> bool {
        let has_text = !self.text.trim().is_empty() && self.too_long().is_none();
        has_text && self.is_trusted && !self.has_no_store && !self.busy
    }

    pub(in crate::client) fn send(&mut self) -> Option<Command> {
        self.is_ready().then(|| {
            (self.busy, self.notice) = (true, Notice::of(&["Sending…"], Tone::Plain));
            Command::PostComment(self.compresses)
        })
    }

    /// Hears the answer to [`Client::post_comment`].
    pub(in crate::client) fn sent(&mut self, reply: Reply) -> Option<Command> {
        // Many hosts take 4.5 MB, and base64 makes a screenshot a third larger.
        let is_too_large = reply.status == 413 && self.screenshot.is_some();
        if is_too_large && !std::mem::replace(&mut self.compresses, true) {
            return Some(Command::PostComment(true));
        }
        let row = reply.get("comment").map(Comment::new).map(|row| self.take(row));
        (self.busy, self.has_moved) = (false, false);
        if row.is_none() {
            self.notice = if is_too_large {
                Notice::of(&[TOO_LARGE], Tone::Error)
            } else {
                reply.failure("Not sent, and kept here")
            };
            return None;
        }
        let said =
            if self.compresses { "Comment sent, with its screenshot compressed." } else { "Comment sent." };
        self.notice = Notice::of(&[&self.left_out.after(said)], Tone::Plain);
        (self.text, self.masked_text, self.screenshot, self.place, self.compresses) = Default::default();
        Some(Command::KeepComment)
    }
}

impl Client {
    pub(in crate::client) fn write_comment(&mut self, text: String) -> Option<Command> {
        let comments = Some(&mut self.comments).filter(|comments| !comments.busy)?;
        comments.notice.take_if(|_| comments.rows.is_some());
        (comments.masked_text, comments.text) = (mask::text(&text), text);
        self.note_place();
        Some(Command::KeepComment)
    }

    /// A comment follows the address and the mock while its page is open, and keeps the last of them afterwards.
    pub(in crate::client) fn note_place(&mut self) {
        let is_begun = !self.comments.text.is_empty() || self.comments.screenshot.is_some();
        self.comments.place = is_begun.then(|| self.place());
    }

    /// Takes a change of the address or the mock. A restored comment that awaits its screenshot keeps its place.
    pub(in crate::client) fn follow_place(&mut self) {
        if !self.comments.text.is_empty() || self.comments.screenshot.is_some() {
            self.note_place();
        }
    }

    /// The comment's place, if the reviewer has left it.
    fn earlier_place(&self) -> Option<&Place> {
        let is_left = |place: &&Place| !is_same_page(&place.url, &link::page(&self.page.url).value);
        self.comments.place.as_ref().filter(is_left)
    }

    fn place(&self) -> Place {
        if let Some(place) = self.earlier_place() {
            return place.clone();
        }
        let Masked { value: url, mut left_out } = link::page(&self.page.url);
        let mock = self.mock_shown().map(|mock| mask::recipe(&self.for_others(mock)));
        mock.iter().for_each(|mock| left_out.extend(&mock.left_out));
        Place { url, mock: mock.map(|mock| mock.value.to_json()), left_out }
    }

    /// The recipe that shows this page again as it is: what has been done to its data, and what waits to be.
    fn mock_shown(&self) -> Option<Recipe> {
        let (url, mocked) =
            (&self.page.url, self.page.mocked.as_deref().and_then(|json| Recipe::parse(json).ok()));
        let (mocked, applied) = (mocked.unwrap_or_default(), self.applied.clone().unwrap_or_default());
        let mut shown = Recipe {
            calls: Vec::new(),
            flags: mocked.flags,
            shown_as: mocked.shown_as,
            route: None,
            ..applied.clone()
        };
        // A made-up item's page needs the mock that made it up, wherever that was.
        let is_needed = |entry: &Entry| entry.applies_at(url) || !self.page.copies.is_empty();
        mocked
            .calls
            .into_iter()
            .chain(applied.with_route_on_calls().calls)
            .filter(is_needed)
            .for_each(|entry| shown.add(entry));
        Some(shown).filter(|shown| !says_nothing(shown) || !self.page.copies.is_empty())
    }

    /// The sentence that says what the comment will be stored with.
    pub(super) fn stored_with(&self) -> String {
        if let Some(Place { url, mock, .. }) = self.earlier_place() {
            let mock = if mock.is_some() { "the mock that was on there" } else { "no mock" };
            return format!("Stored with {}, where you wrote it, and {mock}.", without_origin(url));
        }
        let mock =
            self.mock_shown().map_or("no mock".to_owned(), |recipe| match recipe.calls.split_first() {
                Some((first, rest)) => {
                    let (title, state, more) = (banner::label(&first.key), first.state, rest.len());
                    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
                    format!("the mock in force: {title} {}{more}", state.name())
                }
                _ => "the mock in force".to_owned(),
            });
        format!("Stored with this page, your viewport and {mock}.")
    }

    /// What is kept of the comment being written: its text without secrets, and the bytes in its screenshot.
    pub fn comment_draft(&self) -> (&str, Option<u32>) {
        (&self.comments.masked_text, self.comments.screenshot)
    }

    /// The page and the mock of the comment being written, as JSON to keep with it.
    pub fn comment_place(&self) -> Option<String> {
        let Place { url, mock, left_out } = self.comments.place.as_ref()?;
        let names = maple_core::layers::list(left_out.names());
        Some(Object::new().text("url", url).raw_if("mock", mock.as_deref()).raw("leftOut", &names).end())
    }

    /// Brings back a comment that was kept, with its [`Client::comment_place`].
    pub fn restore_comment(&mut self, text: String, place: Option<Node>) {
        self.comments.place = place.map(|place| {
            let mut left_out = LeftOut::default();
            let names = place.get("leftOut").into_iter().flat_map(Node::children);
            names.filter_map(Node::as_str).for_each(|name| left_out.add(&name));
            Place {
                url: string(place, "url"),
                mock: place.get("mock").map(|mock| mock.json().into()),
                left_out,
            }
        });
        self.write_comment(text);
    }

    pub fn post_comment(&mut self, setting: &Setting) -> Option<Command> {
        if self.comments.screenshot.is_some() && setting.screenshot.is_none() {
            (self.comments.busy, self.comments.has_moved) = (false, false);
            self.comments.notice =
                Notice::of(&["The screenshot could not be read. Add it again."], Tone::Error);
            return None;
        }
        let [width, height, ratio] = &setting.viewport;
        let Place { url, mock, mut left_out } = self.place();
        let body = left_out.text("part of the comment", &self.comments.text);
        (self.comments.left_out, self.comments.has_moved) = (left_out, self.earlier_place().is_some());
        let json = Object::new()
            .text("key", &setting.key)
            .text("body", &body)
            .text("url", &url)
            .raw("viewportWidth", width)
            .raw("viewportHeight", height)
            .raw("devicePixelRatio", ratio)
            .text("colorScheme", if setting.dark { "dark" } else { "light" })
            .raw_if("mock", mock.as_deref())
            .text_if("screenshot", setting.screenshot.as_deref());
        Some(Command::Request(Job::Comment, "/mock/comments".to_owned(), Some(json.end())))
    }
}
