//! The driver's transport over `fetch`, for a request that MSW or a server's `fetch` has handed over.

use std::cell::RefCell;
use std::rc::Rc;

use futures_lite::future;
use wasm_bindgen::prelude::*;

use super::Resolver;
use crate::message::{Message, Signal};
use crate::task::{sleep, spawn, wait, within};
use maple_core::inventory::Kept;
use maple_core::json::MAX_BYTES;
use maple_core::resolve::{Changes, Flight, Landing, Peek, Peeked, Session, Transport, drive};
use maple_web::js::{self, Outcome};
use maple_web::plain::{self, Held};

/// A request that has been taken over.
pub trait Intercepted {
    /// How many more milliseconds `loading` lasts. With none, it lasts until the request is aborted.
    fn loading_ms(&self) -> Option<u32>;
    /// The whole of its body, as a buffer.
    async fn content(&self) -> Outcome;
    /// Gives the promise of a `Response`.
    async fn send(&self, changes: Changes) -> Outcome;
}

/// The server's response.
pub struct Real {
    pub response: Message,
    status: u16,
    headers: JsValue,
    /// Its bytes, once they have been read.
    pub body: Option<JsValue>,
}

struct FetchTransport<'a, R> {
    resolver: &'a Resolver,
    request: &'a R,
    signal: &'a Signal,
    flight: RefCell<Flight>,
}

impl Resolver {
    /// Takes a flight to its end.
    pub async fn drive(
        &self,
        request: &impl Intercepted,
        signal: &Signal,
        flight: Flight,
    ) -> Landing<Real, JsValue> {
        let transport = FetchTransport { resolver: self, request, signal, flight: flight.into() };
        let landing = if signal.is_aborted() { Landing::Failed(None) } else { drive(&transport).await };
        if signal.is_aborted() {
            transport.ask(|session, flight| session.abandon(flight));
        }
        // An unread body keeps its connection.
        if let Landing::Made(_, Some(Real { response, body: None, .. })) = &landing
            && let Ok(unread) = response.stream()
        {
            spawn(unread.cancel()).detach();
        }
        landing
    }
}

impl<R> FetchTransport<'_, R> {
    /// Waits for a time, or with none for ever. Gives false if the request is aborted first.
    async fn pause(&self, ms: Option<u32>) -> bool {
        match ms {
            Some(ms) => future::or(sleep(ms.into()), self.signal.until_aborted()).await,
            None => self.signal.until_aborted().await,
        }
        !self.signal.is_aborted()
    }
}

impl<R: Intercepted> Transport for FetchTransport<'_, R> {
    type Real = Real;
    type Error = JsValue;

    fn ask<T>(&self, question: impl FnOnce(&mut Session, &mut Flight) -> T) -> Option<T> {
        Some(self.resolver.ask(|session| question(session, &mut self.flight.borrow_mut())))
    }

    async fn wait(&self, ms: Option<u32>) -> bool {
        if ms.is_some() {
            return self.pause(ms).await;
        }
        // With nobody to ask, a flight waits only for shapes, or because it is mocked as loading.
        if self.resolver.look_up_shapes().await {
            return !self.signal.is_aborted();
        }
        self.pause(self.request.loading_ms()).await
            && self.ask(|session, flight| session.end_hold(flight)) == Some(true)
    }

    async fn request_body(&self) -> Option<Vec<u8>> {
        let content = self.request.content().await.ok()?;
        (plain::size(&content) <= MAX_BYTES).then(|| plain::bytes(&content))
    }

    async fn send(&self, changes: Changes) -> Outcome<Real> {
        let response = Message(wait(self.request.send(changes).await).await?);
        Ok(Real { status: response.status_code()?, headers: response.headers()?.value, response, body: None })
    }

    fn head(&self, real: &Real) -> Rc<dyn Kept> {
        Held::whole(real.status, real.headers.clone(), "".into())
    }

    async fn peek(&self, real: &Real, ms: u32) -> Outcome<Peeked> {
        let (mut copy, mut peek) = (real.response.copy_stream()?, Peek::default());
        let follow = async {
            while let Some(piece) = copy.read().await? {
                if let Some(peeked) = peek.push(&piece, piece.len()) {
                    return Ok(peeked);
                }
            }
            Ok(Peeked::Whole)
        };
        let peeked = within(ms.into(), follow).await.unwrap_or(Ok(Peeked::Late));
        // Cancelling a copy settles only once the original has ended too.
        spawn(copy.cancel()).detach();
        peeked
    }

    async fn read(&self, real: &mut Real) -> Outcome<Rc<dyn Kept>> {
        let body = real.body.insert(real.response.buffer().await?);
        Ok(Held::whole(real.status, real.headers.clone(), body.clone()))
    }

    /// A framework's `fetch` may throw errors of its own, which are no outage to stand in for.
    fn is_outage(&self, error: &JsValue) -> bool {
        js::is_named(error, "TypeError") && !self.signal.is_aborted()
    }
}
