//! The page's one session, and the way to read and change it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use crate::dom::{self, Location};
use crate::heading;
use crate::kept::{given, kept};
use maple_core::http::Request;
use maple_core::recipe::Recipe;
use maple_core::resolve::{Decision, Session, Situation, Ticket};
use maple_web::plain;

/// What has happened to the session.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Made,
    /// It will be told of a request when it is next asked.
    Deferred,
}

/// The ticket of a request that passed, once the session has been told of it.
pub type Later = Rc<OnceCell<Ticket>>;

type News = Box<dyn FnOnce()>;

/// The most bytes, of bodies above all, that may wait for the page to be idle.
const MAX_DEFERRED: usize = 3_000_000;

thread_local! {
    static DEFERRED: RefCell<Vec<News>> = const { RefCell::new(Vec::new()) };
    static DEFERRED_BYTES: Cell<usize> = const { Cell::new(0) };
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
    static RESTORED: Cell<bool> = const { Cell::new(false) };
    static OBSERVER: Cell<fn(Change)> = const { Cell::new(drop) };
}

/// Has `observer` called after each change.
pub fn observe(observer: fn(Change)) {
    OBSERVER.set(observer);
}

/// Begins a session. What earlier pages stored is read at the first request, not at install.
pub fn open(recipe: Option<Recipe>) {
    let mut session = Session::new(recipe, plain::keep);
    session.history_state = crate::address::state;
    SESSION.set(Some(session));
    RESTORED.set(false);
}

/// Reads the session. Gives `None` only to a host's codec that calls back in while it runs.
pub fn read<T>(reader: impl FnOnce(&mut Session) -> T) -> Option<T> {
    SESSION.with(|session| session.try_borrow_mut().ok()?.as_mut().map(reader))
}

/// Changes the session, and then tells the observer.
pub fn change<T>(changer: impl FnOnce(&mut Session) -> T) -> Option<T> {
    catch_up();
    let result = read(changer);
    changed();
    result
}

/// Tells the session of a request that passed, but not now: the page is waiting, and nothing
/// depends on it until the session is next asked or changed.
pub fn defer(bytes: usize, news: impl FnOnce() + 'static) {
    queue(bytes, Box::new(news));
}

fn queue(bytes: usize, news: News) {
    DEFERRED.with_borrow_mut(|deferred| deferred.push(news));
    DEFERRED_BYTES.set(DEFERRED_BYTES.get() + bytes + 1024);
    if DEFERRED_BYTES.get() > MAX_DEFERRED {
        catch_up();
    }
    OBSERVER.get()(Change::Deferred);
}

/// Tells the session all that was deferred, in order.
pub fn catch_up() {
    if read(|_| DEFERRED_BYTES.replace(0) > 0) == Some(true) {
        restore(false);
        DEFERRED.take().into_iter().for_each(|news| news());
    }
}

/// Takes up the stored inventory, unless that has been done since `again` was last true.
pub fn restore(again: bool) {
    if let Some(stored) = (!RESTORED.replace(true) || again).then(|| kept().inventory()).flatten() {
        read(|session| session.restore(&String::from(stored), false));
    }
}

pub fn is_restored() -> bool {
    RESTORED.get()
}

/// Tells the observer that the session has changed.
pub fn changed() {
    OBSERVER.get()(Change::Made);
}

pub fn is_idle() -> bool {
    read(|session| session.is_idle()).unwrap_or(true)
}

pub fn problem(message: &str) {
    change(|session| session.problem(message));
}

pub fn is_ours(request: &Request) -> bool {
    let is_own = read(|session| session.options.is_own(&request.url));
    is_own == Some(false) && request.url.starts_with("http") && !given().ignores(request)
}

/// Decides on a request; `None` for one that is none of our business.
pub fn begin(request: Request, can_wait: bool, can_stream: bool) -> Option<Decision> {
    if !is_ours(&request) {
        return None;
    }
    restore(false);
    let page = dom::address();
    heading::sending(&request);
    change(|session| {
        session.heading = heading::of_request();
        session.begin(request, Situation { page: &page, can_wait, can_stream })
    })
}

/// Lists a request that was sent with no mock on. It is described only then, from `bytes` of memory
/// that the page cannot change.
pub fn sent(ticket: Later, bytes: usize, describe: impl FnOnce() -> Option<Request> + 'static) {
    let (page, heading) = (Location::href(), heading::of_request());
    defer(bytes, move || {
        let Some((request, page)) = describe().filter(is_ours).zip(page.as_string()) else { return };
        read(|session| {
            session.heading = heading;
            ticket.set(session.pass(&request, &page)).is_ok()
        });
    });
}
