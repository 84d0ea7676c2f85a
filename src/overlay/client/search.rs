//! "Search all": the calls and flags that this route's capture missed. The route is asked nothing
//! until a search of the calls is opened.

use serde::Serialize;

use super::{Client, Command, Job, Notice, Reply, Tone, has_words, string};
use maple_core::http::encode;
use maple_core::mask;

const PAGE: usize = 20;
/// The route counts searches, so it is asked only once typing has paused.
const PAUSE_MS: u32 = 250;
const UNDOCUMENTED: &str = "The route serves no API document, so only this tab's calls are searched.";

/// A list in the box.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug))]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockList"))]
#[serde(rename_all = "lowercase")]
pub enum List {
    #[default]
    Calls,
    Permissions,
    Flags,
}

/// An open search. Its results are its list's rows.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockSearch"))]
pub struct SearchView {
    pub list: List,
    pub text: String,
    /// Whether the route's documents are being searched.
    pub busy: bool,
    /// Whether "Show more" has more calls to show.
    pub more: bool,
    /// Why the documents' calls are missing.
    pub note: Option<Notice>,
}

#[derive(Default)]
pub(super) struct Search {
    pub view: SearchView,
    pub limit: usize,
    /// The keys that the route found, each with its summary.
    documented: Vec<[String; 2]>,
    /// The cursor of the route's next page; blank to start again.
    next: String,
    undocumented: bool,
    /// The keys of the calls to list.
    shown: Vec<String>,
}

impl Search {
    pub fn place(&self, key: &str) -> Option<usize> {
        self.shown.iter().position(|shown| shown == key)
    }

    fn go_without_documents(&mut self) {
        self.undocumented = true;
        self.view.note = Notice::of(&[UNDOCUMENTED], Tone::Plain);
    }

    fn ask_after(&mut self, pause: u32) -> Option<Command> {
        self.view.busy = self.view.list == List::Calls && !self.undocumented;
        self.view.busy.then_some(Command::Wait(Job::Search, pause))
    }
}

impl Client {
    pub(super) fn searching(&self, list: List) -> Option<&Search> {
        self.search.as_ref().filter(|search| search.view.list == list)
    }

    pub(super) fn search(&mut self, list: Option<List>) -> Option<Command> {
        if self.search.take().is_some() {
            let is_kept = |line: &super::draft::Line| line.seen_at.is_some() || line.rule.state.is_some();
            self.draft.lines.retain(|line| line.found_in.is_none() || is_kept(line));
        }
        let mut search = Search { limit: PAGE, ..Search::default() };
        search.view.list = list?;
        self.sentence.abandon();
        if list == Some(List::Calls) && !self.page.endpoint_known {
            search.go_without_documents();
        }
        self.search.insert(search).ask_after(0)
    }

    pub(super) fn seek(&mut self, text: String) -> Option<Command> {
        let search = self.search.as_mut()?;
        (search.view.text, search.limit) = (text, PAGE);
        search.next.clear();
        search.ask_after(PAUSE_MS)
    }

    pub(super) fn more_results(&mut self) -> Option<Command> {
        let search = self.search.as_mut()?;
        search.limit += PAGE;
        if search.next.is_empty() { None } else { search.ask_after(0) }
    }

    /// The request for the search's next page, once typing has paused.
    pub fn ask_documents(&self) -> Option<Command> {
        let Search { view, next, .. } = self.search.as_ref()?;
        let words = mask::text(view.text.trim());
        let path = format!("/mock/calls?q={}&cursor={}", encode(&words), encode(next));
        Some(Command::Request(Job::Search, path, None))
    }

    pub(super) fn documented(&mut self, reply: Reply) {
        let Some(search) = &mut self.search else { return };
        (search.view.busy, search.view.note) = (false, None);
        if search.next.is_empty() {
            search.documented.clear();
        }
        match reply.get("calls") {
            Some(calls) if calls.is_empty() && search.view.text.is_empty() => search.go_without_documents(),
            Some(calls) => {
                search
                    .documented
                    .extend(calls.children().map(|call| [string(call, "key"), string(call, "summary")]));
                search.next = reply.body.map(|body| string(body, "next")).unwrap_or_default();
            }
            None if reply.status == 404 => search.go_without_documents(),
            None => search.view.note = reply.failure("Only this tab's calls were searched"),
        }
    }

    /// Gives each result a line in the draft, so that it is picked as any row is. The tab's own calls come
    /// first, since they have a real body.
    pub(super) fn list_results(&mut self) {
        let Some(search) = self.search.as_mut().filter(|search| search.view.list == List::Calls) else {
            return;
        };
        let Search { view, limit, documented, next, shown, .. } = search;
        shown.clear();
        view.more = !next.is_empty();
        let mut show = |key: &String, found_in| {
            if shown.contains(key) {
            } else if shown.len() < *limit {
                self.draft.offer(key, found_in);
                shown.push(key.clone());
            } else {
                view.more = true;
            }
        };
        for call in
            self.tab_calls.iter().filter(|call| !call.background && has_words(&[&call.key], &view.text))
        {
            show(&call.key, "another route");
        }
        // While the route searches, what it found for the last words is narrowed here.
        for [key, summary] in documented.iter() {
            if !view.busy || has_words(&[key, summary], &view.text) {
                show(key, "OpenAPI");
            }
        }
    }
}
