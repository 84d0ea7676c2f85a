//! What goes into the model, and what it asks of the edge.

use super::{Layer, List, Modifier, Store};
use maple_core::recipe::{RawJson, State};
use maple_core::status::Verdict;

/// What a reviewer can do. A number is a row's `id`, except in `Answer`, where it is the question's.
#[derive(Clone)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug))]
pub enum Message {
    Open,
    Close,
    Toggle,
    /// Closes the innermost thing that is open: a menu, a search or the comments, and last the box.
    Escape,
    /// The field's text: a sentence, a filter, a call to add or a pasted recipe.
    Filter(String),
    /// Plans the sentence now, or again after a failure.
    Plan,
    /// Opens a row's menu, or closes whichever is open.
    Menu(Option<u32>),
    /// Folds a row's details out, or away.
    Details(u32),
    /// Folds a list out, or away. Of the calls, only the background folds.
    Unfold(List),
    /// Lengthens a list by a page.
    More(List),
    /// Opens "Search all" on a list, or cancels it.
    Search(Option<List>),
    Seek(String),
    /// Sets a row's state; none is Real.
    Pick(u32, Option<State>),
    /// Sets the state of a call by its key, whether or not the page has made it.
    PickKey(String, Option<State>),
    /// Moves a row to its next state, or with `false` to the one before.
    Step(u32, bool),
    Modify(u32, Modifier, String),
    /// Lists a row's call once more, for another query or origin.
    Repeat(u32),
    /// Overrides the role, a permission or a flag; with no value, drops the override.
    Set(Layer, String, Option<RawJson>),
    /// A flag's key, and its value as typed.
    Type(String, String),
    /// Whether the mock stays on when the route changes.
    Everywhere(bool),
    Apply,
    /// Puts the draft in force without a reload, where the view says that it can.
    ApplyInPlace,
    TurnOff,
    CopyLink,
    CopyRecipe,
    /// Replaces the draft with a recipe or a link; with none, with what the clipboard has.
    Paste(Option<String>),
    /// Shows the comments in place of the calls, or the calls again.
    Comments(bool),
    Write(String),
    /// Gives the comment a screenshot of this media type and size, or takes it away.
    Attach(Option<(String, u32)>),
    SendComment,
    /// By a comment's id.
    Resolve(String),
    Reopen(String),
    Replay(String),
    /// Whether the banner is folded to a chip.
    Fold(bool),
    HideLauncher,
    /// Tries again to load the short link that failed.
    Retry,
    Release,
    /// Ticks a row of the question, or leaves it out of the answer.
    Choose(u32, bool),
    /// Ticks "Don't ask again".
    Remember(bool),
    Answer(u32, Verdict),
    /// Takes back a standing answer, by its name.
    TakeBack(String),
    Dismiss,
}

/// What the edge must do next.
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug, PartialEq))]
pub enum Command {
    /// Reload into this recipe, given as JSON.
    Apply(String),
    TurnOff,
    /// Put this recipe in force, or none, and leave the page as it is.
    InPlace(Option<String>),
    /// Write to the clipboard, then call [`super::Client::copied`].
    Copy(String),
    /// Store a recipe on the route, then copy the link that [`super::Client::stored`] gives.
    Store(Store),
    /// Read the clipboard, and send what it has as [`Message::Paste`].
    Paste,
    /// After so many milliseconds, plan [`super::Client::sentence`], or call [`super::Client::ask_documents`].
    Wait(Job, u32),
    /// GET a path under the route, or POST JSON to it, then call [`super::Client::answered`].
    Request(Job, String, Option<String>),
    /// Keep [`super::Client::comment_draft`] where a reload will find it.
    KeepComment,
    /// Give [`super::Client::post_comment`] what only the browser knows; with `true`, the screenshot compressed.
    PostComment(bool),
    /// Load this address: with this recipe, given as JSON, or with no mock on.
    Visit(String, Option<String>),
    /// Remember for the tab that the launcher is hidden.
    HideLauncher,
    /// Tell the host's logger.
    Warn(String),
    Retry,
    Release,
    /// Answer these questions, and with `true` later ones too.
    Answer(Vec<u32>, Verdict, bool),
    TakeBack(String),
    Dismiss,
}

/// Work that takes time. Starting a job abandons the last of its kind.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug))]
pub enum Job {
    Plan,
    Search,
    /// The recipe of a pasted short link.
    Paste,
    /// This page's comments.
    Comments,
    AllComments,
    Comment,
    Resolve,
    Reopen,
}

impl Job {
    pub const COUNT: usize = Self::Reopen as usize + 1;
}
