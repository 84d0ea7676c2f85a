//! Notices requests that go around the patches, as those of a library that saved `fetch` before the install
//! do. The browser lists every request, so one that the session never let through was made another way.

use std::cell::RefCell;

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use crate::dom::{self, Observer};
use crate::host::Callback;
use crate::kept::{has_mock, kept};
use crate::session;
use maple_core::http::Request;
use maple_web::js::{self, Outcome};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = Observer)]
    type PerformanceObserver;
    #[wasm_bindgen(constructor, catch)]
    fn new(listener: &Function) -> Outcome<PerformanceObserver>;
    #[wasm_bindgen(method, catch)]
    fn observe(this: &PerformanceObserver, what: &JsValue) -> Outcome<()>;

    type Entries;
    #[wasm_bindgen(method, js_name = getEntries)]
    fn all(this: &Entries) -> Array;

    type Entry;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Entry) -> String;
    #[wasm_bindgen(method, getter, js_name = initiatorType)]
    fn initiator(this: &Entry) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = startTime)]
    fn start(this: &Entry) -> f64;
}

thread_local! {
    static LISTENER: RefCell<Option<Callback>> = const { RefCell::new(None) };
}

/// Watches while there is a mock: from the page's start, or else from now.
pub fn watch(from_start: bool) {
    if has_mock() && LISTENER.with_borrow(Option::is_some) {
        return;
    }
    stop();
    if !has_mock() {
        return;
    }
    let since = if from_start { 0.0 } else { dom::now() };
    let listener = Callback::new(move |list| {
        for entry in list.unchecked_ref::<Entries>().all().into_iter().map(JsCast::unchecked_into::<Entry>) {
            if (entry.initiator() == "fetch" || entry.initiator() == "xmlhttprequest")
                && entry.start() >= since
            {
                notice(entry.name());
            }
        }
    });
    let Ok(observer) = PerformanceObserver::new(&listener.function) else { return };
    drop(observer.observe(&js::parse(&format!(r#"{{"type":"resource","buffered":{from_start}}}"#))));
    kept().set_request_observer(Some(observer.into()));
    LISTENER.set(Some(listener));
    session::read(|session| session.count_departures(true));
}

pub fn stop() {
    kept().request_observer().iter().for_each(Observer::disconnect);
    drop(LISTENER.take());
    session::read(|session| session.count_departures(false));
}

fn notice(url: String) {
    let request = Request { method: "GET".to_owned(), url, ..Request::default() };
    if session::read(|session| session.was_let_through(&request.url)) == Some(false)
        && session::is_ours(&request)
    {
        let page = dom::address();
        session::change(|session| session.went_around(&request, &page));
    }
}
