//! Runs the core's driver for a request that was taken over.
//!
//! Its future is polled at once, whenever there is news for it. An executor would add a microtask that the page
//! could see, and a synchronous request has to end within its call.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::task::{Context, Poll, Waker};
use std::thread::LocalKey;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

use crate::body::Message;
use crate::hook::{self, Hook, Invocation, Place};
use crate::{dom, host, session};
use maple_core::inventory::Kept;
use maple_core::json::MAX_BYTES;
use maple_core::resolve::{self, Changes, Flight, Peeked, Session, Transport};
use maple_web::js::Outcome;
use maple_web::plain::{self, Content, Held};

pub static HOOKS: [Hook; 1] = [Hook::new(Place::Global, &["stop"], stop)];

#[wasm_bindgen]
extern "C" {
    type Window;
    #[wasm_bindgen(method, getter)]
    fn stop(this: &Window) -> Option<Function>;
}

/// The server's response.
#[derive(Default)]
pub struct Real {
    /// The `Response`, or the inner `XMLHttpRequest`.
    pub source: JsValue,
    pub status: u16,
    /// A `Headers`, or `getAllResponseHeaders`' text.
    pub headers: JsValue,
    /// Its body, once that has been read.
    pub body: JsValue,
    pub peeked: Peeked,
}

pub type Landing = resolve::Landing<Real, JsValue>;

/// What one way of making requests does for the driver.
pub trait Edge {
    /// Sends the page's request with these changes, and gives its outcome to `Exchange::hear`.
    fn send(self: Rc<Self>, exchange: &Rc<Exchange>, changes: Changes);
    /// Follows the response's body for at most `ms`, and gives what it finds to `Exchange::hear_peek`.
    fn peek(self: Rc<Self>, exchange: &Rc<Exchange>, _real: &Real, _ms: u32) {
        exchange.hear_peek(Peeked::Whole);
    }
    /// Reads the response's body, and gives it to `Exchange::hear`.
    fn read(self: Rc<Self>, _exchange: &Rc<Exchange>, _real: &Real) {}
    /// Gives the page its outcome.
    fn land(self: Rc<Self>, _exchange: &Rc<Exchange>, _landing: Landing) {}
    /// The promise of the request's whole body, as a Blob.
    fn content(&self) -> Outcome<Promise> {
        Err(JsValue::NULL)
    }
    /// Whether the browser would still send the request once the page is gone.
    fn outlives_page(&self) -> bool {
        false
    }
    /// Notes that the session holds the request back for this long from now, which may be for ever.
    fn waits(self: Rc<Self>, _ms: f64) {}
    /// Ends the request as `window.stop()` does, unless the browser has it and will do so itself.
    fn stopped(self: Rc<Self>) {}
}

/// A flight on its edge.
pub struct Exchange {
    flight: RefCell<Flight>,
    edge: Rc<dyn Edge>,
    can_wait: bool,
    is_sent: Cell<bool>,
    is_over: Cell<bool>,
    /// The driver. It is taken out while it runs.
    task: Cell<Option<Pin<Box<dyn Future<Output = ()>>>>>,
    /// What the driver is waiting for, once that has come. Only `send` waits for more than a body.
    news: Cell<Option<Outcome<Real>>>,
}

thread_local! {
    /// The exchanges that wait for the reviewer, a shape or a short link.
    static PARKED: RefCell<Vec<Rc<Exchange>>> = const { RefCell::new(Vec::new()) };
    /// Those that wait for a delay to end, and must leave sooner if the page does.
    static DELAYED: RefCell<Vec<Rc<Exchange>>> = const { RefCell::new(Vec::new()) };
    /// The requests that `window.stop()` has to be passed on to.
    static STOPPABLE: RefCell<Vec<Weak<dyn Edge>>> = const { RefCell::new(Vec::new()) };
}

impl Exchange {
    pub fn new(flight: Flight, edge: Rc<dyn Edge>, can_wait: bool) -> Rc<Self> {
        let (is_sent, is_over, task, news) = Default::default();
        Rc::new(Self { flight: RefCell::new(flight), edge, can_wait, is_sent, is_over, task, news })
    }

    /// Takes the flight as far as it can go now, and from then on by itself.
    pub fn start(self: &Rc<Self>) {
        let driven = Driven(self.clone());
        self.task.set(Some(Box::pin(async move { driven.0.land(resolve::drive(&driven).await) })));
        self.poll();
    }

    fn poll(&self) {
        // An edge may have news at once, while the driver is running. The driver then finds it.
        let Some(mut task) = self.task.take().filter(|_| !self.is_over()) else { return };
        if task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() && !self.is_over() {
            self.task.set(Some(task));
        }
    }

    /// Gives the driver what it is waiting for.
    pub fn hear(&self, news: Outcome<Real>) {
        self.news.set(Some(news));
        self.poll();
    }

    pub fn hear_body(&self, body: Outcome) {
        self.hear(body.map(|body| Real { body, ..Real::default() }));
    }

    pub fn hear_peek(&self, peeked: Peeked) {
        self.hear(Ok(Real { peeked, ..Real::default() }));
    }

    fn wake(self: &Rc<Self>) {
        self.hear(Ok(Real::default()));
    }

    async fn news(&self) -> Outcome<Real> {
        poll_fn(|_| self.news.take().filter(|_| !self.is_over()).map_or(Poll::Pending, Poll::Ready)).await
    }

    /// No network answers in the tick that asked: a page may abort first, and one that retries at
    /// once would otherwise never yield.
    fn land(self: &Rc<Self>, landing: Landing) {
        let exchange = self.clone();
        let land = move || {
            if !exchange.is_over() {
                exchange.edge.clone().land(&exchange, landing);
            }
        };
        if self.can_wait && !self.is_sent.get() { host::later(0, land) } else { land() }
    }

    /// Asks the session about this flight.
    pub fn ask<T>(&self, question: impl FnOnce(&mut Session, &mut Flight) -> T) -> Option<T> {
        session::change(|session| Some(question(session, &mut *self.flight.try_borrow_mut().ok()?)))?
    }

    /// Reads something of this flight.
    pub fn flight<T>(&self, reader: impl FnOnce(&Flight) -> T) -> Option<T> {
        self.flight.try_borrow().ok().map(|flight| reader(&flight))
    }

    pub fn is_over(&self) -> bool {
        self.is_over.get()
    }

    /// Notes that the page has its answer, after which an abort takes nothing back.
    pub fn end(&self) {
        self.is_over.set(true);
        self.task.set(None);
    }

    /// Notes that the page gave the request up.
    pub fn abandon(self: &Rc<Self>) {
        if !self.is_over() {
            self.end();
            take(&PARKED, &|other| Rc::ptr_eq(other, self));
            self.ask(|session, flight| session.abandon(flight));
        }
    }
}

struct Driven(Rc<Exchange>);

impl Transport for Driven {
    type Real = Real;
    type Error = JsValue;

    fn ask<T>(&self, question: impl FnOnce(&mut Session, &mut Flight) -> T) -> Option<T> {
        self.0.ask(question)
    }

    async fn wait(&self, ms: Option<u32>) -> bool {
        let Self(exchange) = self;
        exchange.edge.clone().waits(ms.map_or(f64::INFINITY, f64::from));
        if ms.is_some() { &DELAYED } else { &PARKED }.with_borrow_mut(|list| list.push(exchange.clone()));
        if let Some(ms) = ms {
            let delayed = exchange.clone();
            host::later(ms, move || {
                take(&DELAYED, &|one| Rc::ptr_eq(one, &delayed)).iter().for_each(Exchange::wake)
            });
        }
        drop(exchange.news().await);
        exchange.edge.clone().waits(0.0);
        true
    }

    async fn request_body(&self) -> Option<Vec<u8>> {
        let read = |blob: Outcome| match blob? {
            blob if blob.unchecked_ref::<Content>().size() > MAX_BYTES as f64 => Err(JsValue::NULL),
            blob => blob.unchecked_ref::<Message>().buffer().map(JsValue::from),
        };
        let exchange = self.0.clone();
        host::when(self.0.edge.content().and_then(|blob| host::then(&blob, read)), move |body| {
            exchange.hear_body(body)
        });
        Some(plain::bytes(&self.0.news().await.ok()?.body))
    }

    async fn send(&self, changes: Changes) -> Outcome<Real> {
        self.0.is_sent.set(true);
        self.0.edge.clone().send(&self.0, changes);
        self.0.news().await
    }

    fn head(&self, real: &Real) -> Rc<dyn Kept> {
        Held::whole(real.status, real.headers.clone(), "".into())
    }

    async fn peek(&self, real: &Real, ms: u32) -> Outcome<Peeked> {
        self.0.edge.clone().peek(&self.0, real, ms);
        Ok(self.0.news().await?.peeked)
    }

    async fn read(&self, real: &mut Real) -> Outcome<Rc<dyn Kept>> {
        self.0.edge.clone().read(&self.0, real);
        real.body = self.0.news().await?.body;
        Ok(Held::whole(real.status, real.headers.clone(), real.body.clone()))
    }

    /// An abort has ended the exchange before its error comes.
    fn is_outage(&self, _: &JsValue) -> bool {
        true
    }
}

/// Gives every parked exchange another turn, in the order that the page made them.
pub fn wake() {
    PARKED.take().iter().for_each(Exchange::wake);
}

/// Sends the requests that are meant to outlive the page, or says why not, since it is being left.
pub fn hurry() {
    for exchange in
        [&DELAYED, &PARKED].into_iter().flat_map(|list| take(list, &|one| one.edge.outlives_page()))
    {
        exchange.ask(|_, flight| flight.hurry());
        exchange.wake();
    }
}

/// Has `window.stop()` reach a request that the browser does not know of yet.
pub fn watch_for_stop(edge: Rc<dyn Edge>) {
    // A page may well have a global function of its own by this name.
    let is_native = || dom::window::<Window>().stop().is_some_and(|stop| hook::is_native(&stop, "stop"));
    if !hook::is_installed(&HOOKS) && is_native() {
        hook::install(&HOOKS);
    }
    STOPPABLE.with_borrow_mut(|stoppable| {
        stoppable.retain(|other| other.strong_count() > 0);
        stoppable.push(Rc::downgrade(&edge));
    });
}

fn stop(call: &Invocation, _: &str) -> Outcome {
    let window = call.receiver();
    if window.is_null_or_undefined() || window == dom::window::<JsValue>() {
        STOPPABLE.take().iter().filter_map(Weak::upgrade).for_each(Edge::stopped);
    }
    call.pass()
}

fn take(
    list: &'static LocalKey<RefCell<Vec<Rc<Exchange>>>>,
    is_wanted: &dyn Fn(&Rc<Exchange>) -> bool,
) -> Vec<Rc<Exchange>> {
    list.with_borrow_mut(|list| list.extract_if(.., |exchange| is_wanted(exchange)).collect())
}
