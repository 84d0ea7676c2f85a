//! Notices requests that go around the patches, as those of a library that saved `fetch` before the install
//! do. The browser lists every request, so one that the session never let through was made another way.

use std::cell::RefCell;

use super::host::{self, Callback};
use super::state;
use maple_core::http::Request;
use maple_web::js;

thread_local! {
    static LISTENER: RefCell<Option<Callback>> = const { RefCell::new(None) };
}

/// Watches while there is a mock: from the page's start, or else from now.
pub fn watch(from_start: bool) {
    let has_mock = host::is("recipe") || host::is("shortLink");
    if has_mock && LISTENER.with_borrow(Option::is_some) {
        return;
    }
    stop();
    if !has_mock {
        return;
    }
    let now = || js::call(&js::global("performance"), "now", &[]).ok()?.as_f64();
    let since = (!from_start).then(now).flatten().unwrap_or_default();
    let listener = Callback::new(move |list| {
        for entry in js::items(&js::call(&list, "getEntries", &[]).unwrap_or_default()) {
            let kind = js::get(&entry, "initiatorType");
            if (kind == "fetch" || kind == "xmlhttprequest") && js::number(&entry, "startTime") >= since {
                notice(js::text(&entry, "name").unwrap_or_default());
            }
        }
    });
    let observer = js::construct("PerformanceObserver", &[&listener.function]).unwrap_or_default();
    js::run(
        &observer,
        "observe",
        &[&js::object(&[("type", &"resource".into()), ("buffered", &from_start.into())])],
    );
    host::keep("requests", &observer);
    LISTENER.set(Some(listener));
    state::read(|session| session.count_departures(true));
}

pub fn stop() {
    js::run(&host::kept("requests"), "disconnect", &[]);
    drop(LISTENER.take());
    state::read(|session| session.count_departures(false));
}

fn notice(url: String) {
    let request = Request { method: "GET".to_owned(), url, ..Request::default() };
    if state::read(|session| session.was_let_through(&request.url)) == Some(false) && state::is_ours(&request)
    {
        let page = state::address();
        state::change(|session| session.went_around(&request, &page));
    }
}
