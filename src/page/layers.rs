//! The page's side of the layers: the cookie that it came with, the flags that were seen, and what a server
//! says that it fetched. With no recipe on, none of it runs until the box asks.

use std::cell::Cell;

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use crate::dom::{self, Element, Observer};
use crate::hook::{Hook, Invocation};
use crate::kept::{kept, page_options};
use crate::{address, body, cookie, heading, identity, overlay, session, storage};
use maple_core::json::{Doc, Node};
use maple_core::layers::{SERVER_ATTRIBUTE, header};
use maple_core::recipe::{Recipe, link};
use maple_web::js::{self, Outcome};
use maple_web::seen::{self, Flag};

pub static ON_CHANGE: Hook = Hook::loose(on_change);

/// The cookie for whose sake the page last reloaded itself, so that it does so only once.
const RELOADED: &str = "maple-mock-reloaded";
const TOO_LARGE: &str = "The mock is over the 4096 bytes that a cookie holds, so the server does not get it.";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = Observer)]
    type MutationObserver;
    #[wasm_bindgen(constructor, catch)]
    fn new(listener: &Function) -> Outcome<MutationObserver>;
    #[wasm_bindgen(method)]
    fn observe(this: &MutationObserver, target: &JsValue, changes: &JsValue);
    #[wasm_bindgen(method, js_name = takeRecords)]
    fn take_records(this: &MutationObserver) -> Array;

    #[wasm_bindgen(thread_local_v2, js_name = document)]
    static DOCUMENT: JsValue;
    #[wasm_bindgen(catch, js_namespace = document, js_name = querySelectorAll)]
    fn select_all(selector: &str) -> Outcome<JsValue>;

    type FlagSource;
    #[wasm_bindgen(method, catch)]
    fn start(this: &FlagSource) -> Outcome<()>;
}

thread_local! {
    /// Whether the cookie that the page came with has yet to be looked at.
    static UNCHECKED: Cell<bool> = const { Cell::new(false) };
}

/// Reading the cookie waits on another process, so with no sign of a mock that is left until the page next
/// sends something or is idle.
pub fn arrive(may_have_mock: bool) {
    if may_have_mock || !server_markup().is_empty() {
        compare_cookies(cookie::found());
    } else {
        UNCHECKED.set(true);
    }
}

/// Looks, once, at the cookie that a page with no sign of a mock was requested with.
pub fn check_arrival() {
    if let Some(found) = UNCHECKED.replace(false).then(cookie::found).flatten() {
        compare_cookies(Some(found));
    }
}

/// Compares the cookie that this page was requested with to the one that its tab wants.
fn compare_cookies(found: Option<String>) {
    cookie::listen();
    let address = dom::address();
    kept().set_reloaded_for(storage::read(RELOADED));
    storage::write(RELOADED, None);
    follow();
    // A server prefers the link in its request's own URL.
    if link::read(&address).is_none() {
        kept().set_arrived_with(Some(found.unwrap_or_default()));
    }
    hear_servers();
    if kept().short_link().is_none() {
        doubt_arrival();
    }
}

/// Has the page say so, if it was requested with another cookie than its tab wants.
pub fn doubt_arrival() {
    let other = kept()
        .arrived_with()
        .filter(|arrived| !arrived.is_empty() && Some(arrived) != cookie::wanted().as_ref());
    let Some(other) = other.and_then(|value| link::decode(&value).ok()) else { return };
    // The tab's own mock for the page before is no stranger's, and the server's account shows whether it acted.
    let is_own = |recipe: &Recipe| {
        other.calls.iter().all(|entry| recipe.calls.iter().any(|held| held.without_route() == *entry))
            && (&other.shown_as, &other.flags) == (&recipe.shown_as, &recipe.flags)
    };
    session::change(|session| {
        if !session.recipe().is_some_and(is_own) {
            session.arrived_under(&other);
        }
    });
    watch();
}

/// Takes the layers up again in a new session.
pub fn resume() {
    cookie::listen();
    follow();
    hear_servers();
}

/// Follows a change of the recipe or of the options.
pub fn follow() {
    check_arrival();
    let Some((recipe, is_idle)) = session::read(|session| (session.recipe().cloned(), session.is_idle()))
    else {
        return;
    };
    if !kept().is_reloading() && !cookie::follow(recipe.as_ref()) {
        session::change(|session| session.note(TOO_LARGE));
    }
    // A server may then change data in any response, and only some of them can say so.
    let carried = cookie::wanted().and_then(|value| link::decode(&value).ok());
    if carried.is_some_and(|carried| carried.changes_bodies()) {
        session::change(|session| session.start_guarding());
    }
    if kept().short_link().is_some() || recipe.as_ref().is_some_and(|recipe| recipe.flags.is_some()) {
        for source in page_options().flags().into_iter().flatten() {
            // A source need not have this method.
            drop(source.unchecked_ref::<FlagSource>().start());
        }
    }
    if recipe.is_some_and(|recipe| recipe.shown_as.is_some()) {
        identity::load(catch_server_up);
    }
    if !is_idle {
        watch();
    }
}

/// Has subscribers told of flags and of server calls from now on.
pub fn watch() {
    let listener = ON_CHANGE.function();
    seen::watch(&listener);
    if kept().markup_observer().is_none()
        && let Ok(observer) = MutationObserver::new(&listener)
    {
        let changes =
            format!(r#"{{"childList":true,"subtree":true,"attributeFilter":["{SERVER_ATTRIBUTE}"]}}"#);
        DOCUMENT.with(|document| observer.observe(document, &js::parse(&changes)));
        kept().set_markup_observer(Some(observer.into()));
    }
}

pub fn dispose() {
    UNCHECKED.set(false);
    kept().markup_observer().iter().for_each(Observer::disconnect);
    cookie::follow(None);
}

/// Takes the observer's list of changes to the document, or with no list a change of a flag.
fn on_change(call: &Invocation, _: &str) -> Outcome {
    if call.arg(0).is_array() {
        hear_servers();
    } else {
        overlay::notify();
    }
    Ok(JsValue::UNDEFINED)
}

/// Readies the page for a request that is about to be judged and sent.
pub fn before_request() {
    check_arrival();
    // The observer may not have had its turn since the server's markup came.
    let has_news =
        |observer: Observer| observer.unchecked_ref::<MutationObserver>().take_records().length() > 0;
    if kept().markup_observer().is_some_and(has_news) {
        hear_servers();
    }
    cookie::assert();
}

/// Notes the flags that an answer's headers name. They are a `Headers`, or an XHR's text.
pub fn heard(headers: &JsValue) {
    let named = body::header(headers, header::NAME).unwrap_or_default();
    header::read(&named).iter().for_each(|key| seen::read_by_server(key));
}

/// What the server says in the document now.
fn server_markup() -> Vec<String> {
    let elements =
        select_all(&format!("template[{SERVER_ATTRIBUTE}]")).and_then(|found| js::array_from(&found));
    let told = |element: JsValue| element.unchecked_ref::<Element>().attribute(SERVER_ATTRIBUTE).ok()?;
    elements.into_iter().flatten().filter_map(told).collect()
}

/// Takes in what the server says in the document now.
pub fn hear_servers() {
    let (told, page) = (server_markup(), dom::address());
    if session::read(|session| session.hear_servers(told, &page)) != Some(true) {
        return;
    }
    session::change(|session| session.server_flags().for_each(|key| seen::read_by_server(key)));
    follow();
    catch_server_up();
}

/// Reloads, once, a page that the server rendered before the cookie had the mock: one opened by a
/// link that the server did not read.
pub fn catch_server_up() {
    // While a link is being followed, the server has rightly rendered for another page.
    if kept().is_in_place() || kept().is_reloading() || heading::page() != dom::address() {
        return;
    }
    let (page, wanted) = (dom::address(), cookie::wanted().unwrap_or_default());
    let had_other_cookie =
        kept().recipe().is_some() && kept().arrived_with().is_some_and(|arrived| arrived != wanted);
    let is_behind = session::read(|session| {
        let renders_identity = session.options.identity.as_ref().is_some_and(|rules| rules.server.is_some());
        session.is_server_behind(&page) || (renders_identity && had_other_cookie)
    });
    if is_behind == Some(true) && kept().reloaded_for().as_ref() != Some(&wanted) {
        storage::write(RELOADED, Some(&wanted));
        // Where storage is blocked, the next page could not know that this one had tried.
        if storage::read(RELOADED).is_some() {
            drop(address::reload());
        }
    }
}

fn flags_where(recipe: &Recipe, is_wanted: fn(Flag) -> bool) -> Vec<String> {
    let doc = recipe.flags.as_ref().and_then(|flags| Doc::parse(flags.as_bytes()).ok());
    let keys = doc.iter().flat_map(|doc| doc.root().children()).map(Node::key);
    keys.map(String::from).filter(|key| is_wanted(Flag::find(&key.into()))).collect()
}

/// The recipe's flags that nothing in the page has answered, and that no server is known to read.
pub fn unanswered(recipe: &Recipe) -> Vec<String> {
    flags_where(recipe, |flag| !flag.is_answered() && !flag.is_read_by_server())
}

/// Whether the page has already read the real value of a flag that a recipe names. Unlike a
/// request, an evaluation cannot be held until a short link's recipe comes.
pub fn has_read_flags_of(recipe: &Recipe) -> bool {
    !flags_where(recipe, |flag| flag.source().as_deref() == Some("openfeature")).is_empty()
}
