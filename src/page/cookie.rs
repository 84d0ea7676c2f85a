//! Keeps the cookie in step with this tab's recipe. Every tab shares it, so a tab that needs one,
//! or has heard that another does, sets it right before each request and navigation.

use std::cell::{Cell, RefCell};

use wasm_bindgen::prelude::*;

use crate::dom::{self, Document};
use crate::hook::{self, Hook, Invocation, Place};
use crate::kept::kept;
use crate::{heading, session, storage};
use maple_core::http::Url;
use maple_core::layers::cookie::{self, MAX_BYTES};
use maple_core::recipe::{Recipe, link};
use maple_core::resolve::memory::Area;
use maple_web::js::Outcome;

pub static HOOKS: [Hook; 1] = [Hook::new(Place::Events, &["storage", "focus"], on_change)];

/// Set and removed in `localStorage`, for the event that other tabs then get.
const SIGNAL: &str = "maple-mock-cookie";
/// The keys of the calls that this tab has seen a server make, a line each.
const SERVER_CALLS: &str = "maple-mock-server";
const MOST_SERVER_CALLS: usize = 500;

thread_local! {
    static WARY: Cell<bool> = const { Cell::new(false) };
    /// The page that the cookie is for, while the recipe differs from one page to another.
    static AIMED_AT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Whether the cookie may be other than this tab wants it.
fn is_wary() -> bool {
    WARY.get() || !hook::is_installed(&HOOKS)
}

/// Listens for other tabs' signals, which spares each request a look at the cookie. That opens the
/// origin's storage and waits on another process, so a page with no mock leaves it until it is idle.
pub fn listen() {
    if !hook::is_installed(&HOOKS) && !kept().disposed() {
        hook::install(&HOOKS);
        WARY.set(WARY.get() || found().is_some());
    }
}

/// Takes another tab's signal, or the window's focus.
fn on_change(call: &Invocation, event: &str) -> Outcome {
    if event == "focus" {
        assert();
    } else if call.event().key() == SIGNAL {
        be_wary();
    }
    Ok(JsValue::UNDEFINED)
}

pub fn be_wary() {
    WARY.set(true);
}

/// The cookie's value now.
pub fn found() -> Option<String> {
    cookie::value(&dom::cookies(), Url::new(&dom::address()).host()).map(String::from)
}

/// The value that this tab wants it to have.
pub fn wanted() -> Option<String> {
    kept().cookie()
}

fn line(name: &str, value: Option<&str>) -> String {
    cookie::line(name, value, dom::address().starts_with("https"))
}

/// The calls that the server has made for this tab's pages, which are those that the cookie may name.
fn server_calls() -> Vec<String> {
    let stored = storage::read(SERVER_CALLS).unwrap_or_default();
    let mut keys: Vec<_> = stored.split_terminator('\n').map(String::from).collect();
    let known = keys.len();
    session::read(|session| {
        for call in session.server_calls() {
            if !keys.contains(&call.key) {
                keys.push(call.key.clone());
            }
        }
    });
    if keys.len() > known {
        let newest = keys.get(keys.len().saturating_sub(MOST_SERVER_CALLS)..).unwrap_or_default();
        storage::write(SERVER_CALLS, Some(&newest.join("\n")));
    }
    keys
}

/// Makes the cookie that of a recipe, or of none. A server does not know which page it renders for, so the cookie
/// has the part for the page that is shown or about to be. False if it would be too large, and is cleared.
pub fn follow(recipe: Option<&Recipe>) -> bool {
    let (server_calls, page) = (server_calls(), heading::page());
    let value = recipe.and_then(|recipe| cookie::encode(&recipe.at(&page)?, &server_calls));
    AIMED_AT.set(recipe.is_some_and(Recipe::has_routes).then_some(page));
    let fits = line(link::PARAM, value.as_deref()).len() <= MAX_BYTES;
    kept().set_cookie(value.filter(|_| fits));
    if wanted().is_some() || found().is_some() {
        be_wary();
    }
    write();
    fits
}

/// Sets the cookie as this tab wants it.
pub fn assert() {
    aim();
    write();
}

/// Gives the cookie another page's part of the recipe, if the server is now being asked about another page.
pub fn aim() {
    let has_moved = AIMED_AT.with_borrow(|aimed| aimed.as_ref().is_some_and(|page| *page != heading::page()));
    if let Some(recipe) = (has_moved && !kept().is_reloading())
        .then(|| session::read(|session| session.recipe().cloned()))
        .flatten()
    {
        follow(recipe.as_ref());
    }
}

fn write() {
    if is_wary() && found() != wanted() {
        let value = wanted();
        let address = dom::address();
        let owner = value.as_ref().map(|_| Url::new(&address).host());
        for line in [line(cookie::OWNER, owner), line(link::PARAM, value.as_deref())] {
            drop(Document::set_cookie(&line));
        }
        if value.is_some() {
            storage::write_to(Area::Site, SIGNAL, Some(&"1".into()));
            storage::write_to(Area::Site, SIGNAL, None);
        }
    }
}
