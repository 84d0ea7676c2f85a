//! The page's side of the layers: the identity rules, the flags that were seen, and what a server
//! says that it fetched. With no recipe on, none of it runs until the box asks.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

use super::hook::{self, Hooks, Invocation, Place};
use super::{body, cookie, endpoint, exchange, host, lifecycle, options, overlay, state, storage};
use maple_core::json::{Doc, Node};
use maple_core::layers::{Rules, SERVER_ATTRIBUTE, header};
use maple_core::recipe::{Recipe, link};
use maple_core::resolve::OTHER_MOCK;
use maple_web::js::{self, Outcome};
use maple_web::seen::{self, Flag};

/// The cookie for whose sake the page last reloaded itself, so that it does so only once.
const RELOADED: &str = "maple-mock-reloaded";
const TOO_LARGE: &str = "The mock is over the 4096 bytes that a cookie holds, so the server does not get it.";

/// Put in place by `cookie::listen`.
pub const HOOKS: &[Hooks] = &[Hooks(Place::Events, &["storage", "focus"], on_change)];

thread_local! {
    /// Whether the cookie that the page came with has yet to be looked at.
    static UNCHECKED: Cell<bool> = const { Cell::new(false) };
}

/// Reading the cookie waits on another process, so with no sign of a mock that is left until the page next
/// sends something or is idle.
pub fn arrive(may_have_mock: bool) {
    if may_have_mock || js::flag(&server_markup(), "length") {
        compare_cookies(&cookie::found());
    } else {
        UNCHECKED.set(true);
    }
}

/// Looks, once, at the cookie that a page with no sign of a mock was requested with.
pub fn check_arrival() {
    if UNCHECKED.replace(false) {
        Some(cookie::found()).filter(JsValue::is_string).iter().for_each(compare_cookies);
    }
}

/// Compares the cookie that this page was requested with to the one that its tab wants.
fn compare_cookies(found: &JsValue) {
    cookie::listen();
    let address = state::address();
    host::keep("reloadedFor", &storage::read(RELOADED).into());
    storage::write(RELOADED, None);
    follow();
    // A server prefers the link in its request's own URL.
    if link::read(&address).is_none() {
        host::keep("arrivedWith", &js::array(&[found]));
        if found.is_string() && *found != cookie::wanted() && link::read_id(&address).is_none() {
            state::problem(OTHER_MOCK);
            watch();
        }
    }
    hear_servers();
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
    let Some((recipe, is_idle)) = state::read(|session| (session.recipe().cloned(), session.is_idle()))
    else {
        return;
    };
    if !host::is("reloading") && !cookie::follow(recipe.as_ref()) {
        state::change(|session| session.note(TOO_LARGE));
    }
    // A server may then change data in any response, and only some of them can say so.
    let carried = || link::decode(&cookie::wanted().as_string()?).ok();
    if carried().is_some_and(|carried| carried.changes_bodies()) {
        state::change(|session| session.start_guarding());
    }
    if host::is("shortLink") || recipe.as_ref().is_some_and(|recipe| recipe.flags.is_some()) {
        js::items(&options::given("flags")).iter().for_each(|source| js::run(source, "start", &[]));
    }
    if recipe.is_some_and(|recipe| recipe.shown_as.is_some()) {
        load_rules();
    }
    if !is_idle {
        watch();
    }
}

/// Has subscribers told of flags and of server calls from now on.
pub fn watch() {
    let listener = hook::function("layersChanged");
    seen::watch(&listener);
    if !host::is("observer") {
        let observer = js::construct("MutationObserver", &[&listener]).unwrap_or_default();
        let (yes, filter) = (&JsValue::TRUE, js::array(&[&SERVER_ATTRIBUTE.into()]));
        let changes = js::object(&[("childList", yes), ("subtree", yes), ("attributeFilter", &filter)]);
        js::run(&observer, "observe", &[&js::global("document"), &changes]);
        host::keep("observer", &observer);
    }
}

pub fn dispose() {
    UNCHECKED.set(false);
    js::run(&host::kept("observer"), "disconnect", &[]);
    cookie::follow(None);
}

/// Takes a change of the document or of a flag, the window's focus, or another tab's signal.
pub fn on_change(call: &Invocation, name: &str) -> Outcome {
    match name {
        "storage" if js::get(&call.arg(0), "key") == cookie::SIGNAL => cookie::be_wary(),
        "focus" => cookie::assert(),
        "layersChanged" if call.arg(0).is_array() => hear_servers(),
        "layersChanged" => overlay::refresh(false),
        _ => {}
    }
    Ok(JsValue::UNDEFINED)
}

/// Readies the page for a request that is about to be judged and sent.
pub fn before_request() {
    check_arrival();
    // The observer may not have had its turn since the server's markup came.
    if js::flag(&js::call(&host::kept("observer"), "takeRecords", &[]).unwrap_or_default(), "length") {
        hear_servers();
    }
    cookie::assert();
}

/// Notes the flags that an answer's headers name. They are a `Headers`, or an XHR's text.
pub fn heard(headers: &JsValue) {
    header::read(&body::header(headers, header::NAME).unwrap_or_default())
        .iter()
        .for_each(|key| seen::read_by_server(key));
}

fn server_markup() -> JsValue {
    let selector = ["template[", SERVER_ATTRIBUTE, "]"].concat();
    js::call(&js::global("document"), "querySelectorAll", &[&selector.into()]).unwrap_or_default()
}

/// Takes in what the server says in the document now.
pub fn hear_servers() {
    let told =
        |element: &JsValue| js::call(element, "getAttribute", &[&SERVER_ATTRIBUTE.into()]).ok()?.as_string();
    let told = js::items(&server_markup()).iter().filter_map(told).collect();
    if state::read(|session| session.hear_servers(told)) != Some(true) {
        return;
    }
    state::change(|session| session.server_flags().for_each(|key| seen::read_by_server(key)));
    follow();
    catch_server_up();
}

/// Reloads, once, a page that the server rendered before the cookie had the mock: one opened by a
/// link that the server did not read.
pub fn catch_server_up() {
    if host::is("inPlace") || host::is("reloading") {
        return;
    }
    let (page, wanted, arrived) = (state::address(), cookie::wanted(), host::kept("arrivedWith"));
    let lacked_cookie = arrived.is_array() && js::get(&arrived, "0") != wanted && wanted.is_string();
    let is_behind = state::read(|session| {
        let renders_identity = session.options.identity.as_ref().is_some_and(|rules| rules.server.is_some());
        session.is_server_behind(&page) || (renders_identity && lacked_cookie)
    });
    let reason = wanted.as_string().unwrap_or_default();
    if is_behind == Some(true) && host::kept("reloadedFor") != reason {
        storage::write(RELOADED, Some(&reason));
        // Where storage is blocked, the next page could not know that this one had tried.
        if storage::read(RELOADED).is_some() {
            drop(lifecycle::reload());
        }
    }
}

/// The promise of the host's rules as JSON gives them, which the route is asked for once.
pub fn identity() -> Outcome {
    let (mut rules, route) = (options::given("identity"), options::given("route"));
    if rules.is_undefined() && route.is_string() {
        if host::kept("rulesFrom") != route {
            host::keep("rulesFrom", &route);
            // The shim reads it, so that the promise outlives a trap.
            let url = state::read(|session| [session.options.endpoint(), "/mock/identity"].concat());
            host::keep("rules", &js::call(&host::host(), "fetchRules", &[&url.into()])?);
        }
        rules = host::kept("rules");
    }
    js::call(&js::global("Promise"), "resolve", &[&rules])
}

fn load_rules() {
    let take = |rules: Result<JsValue, String>| {
        let read = |rules: JsValue| {
            rules.is_object().then(|| Rules::completed(&js::json_text(&rules).unwrap_or_default()))
        };
        let rules = rules.map_err(|cause| cause + ".").and_then(|rules| read(rules).transpose());
        let rules = rules.map_err(|cause| ["The identity rules could not be read: ", &cause].concat());
        state::change(|session| session.take_rules(rules));
        exchange::wake();
        catch_server_up();
    };
    let given = options::given("identity");
    if given.is_object() || options::given("route").is_undefined() {
        return take(Ok(given));
    }
    if state::read(|session| session.options.identity.is_none()) == Some(true) {
        state::read(|session| session.await_rules());
        endpoint::within_time(identity(), std::rc::Rc::new(take));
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
