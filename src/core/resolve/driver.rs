//! The one loop that takes a flight to its end, for `fetch`, `XMLHttpRequest`, MSW and a server's `fetch`.

#![allow(async_fn_in_trait, reason = "everything runs on one thread, so no future needs to be Send")]

use std::rc::Rc;

use super::{Changes, Flight, Peeked, Reading, Session, Step};
use crate::http::Response;
use crate::inventory::Kept;

/// No `Response` can be made with a higher status, so such an answer stays unread.
const MAX_STATUS: u16 = 599;

/// How one request waits and reaches its server. After an abort, the edge calls `Session::abandon`.
pub trait Transport {
    /// The server's response, as the edge holds it.
    type Real;
    /// What the platform reports when there is none.
    type Error;

    /// Asks the session about this request's flight. Gives `None` if the session is busy or gone.
    fn ask<T>(&self, question: impl FnOnce(&mut Session, &mut Flight) -> T) -> Option<T>;

    /// Waits for this many milliseconds, or with none until the session may have changed its mind. Gives false
    /// if the request is to fail instead.
    async fn wait(&self, ms: Option<u32>) -> bool;

    /// The whole of the request's body, if that can be had.
    async fn request_body(&self) -> Option<Vec<u8>>;

    /// Sends the request with these changes, and waits for the head of the response.
    async fn send(&self, changes: Changes) -> Result<Self::Real, Self::Error>;

    /// The response's status and headers, with no body.
    fn head(&self, real: &Self::Real) -> Rc<dyn Kept>;

    /// Follows the body with a `Peek`, for at most this many milliseconds, and leaves it there to be read.
    async fn peek(&self, real: &Self::Real, ms: u32) -> Result<Peeked, Self::Error>;

    /// Reads the response whole. `real` keeps the bytes, in case the page is to get them.
    async fn read(&self, real: &mut Self::Real) -> Result<Rc<dyn Kept>, Self::Error>;

    /// Whether an error means that the network failed, so that a recording may stand in. An abort does not.
    fn is_outage(&self, error: &Self::Error) -> bool;
}

/// What the page is to get.
pub enum Landing<Real, Error> {
    /// A response of ours, with the server's if there was one. For a stream, the body is its first piece.
    Made(Response, Option<Real>),
    /// The server's response, unread.
    Unread(Real),
    /// The server's response, which `Transport::read` has read.
    Read(Real),
    /// The server's response, unread, each piece of which goes through `Session::rewrite_piece`.
    Pieces(Real),
    /// The platform's own error, or with none the one that it gives when there is no network.
    Failed(Option<Error>),
}

/// Carries out the session's steps for one flight.
pub async fn drive<T: Transport>(transport: &T) -> Landing<T::Real, T::Error> {
    loop {
        let ms = match transport.ask(Session::advance).unwrap_or(Step::Fail) {
            Step::Park => None,
            Step::Delay(ms) => Some(ms),
            Step::Read => {
                let body = transport.request_body().await;
                transport.ask(|_, flight| flight.give_body(body));
                continue;
            }
            Step::Send(changes) => {
                return forward(transport, changes).await.unwrap_or_else(|error| lose(transport, error));
            }
            Step::Respond(response) => return Landing::Made(response, None),
            Step::Fail => return Landing::Failed(None),
        };
        if !transport.wait(ms).await {
            return Landing::Failed(None);
        }
    }
}

async fn forward<T: Transport>(
    transport: &T,
    changes: Changes,
) -> Result<Landing<T::Real, T::Error>, T::Error> {
    let mut real = transport.send(changes).await?;
    let head = transport.head(&real);
    let headers = head.headers();
    let reading = transport.ask(|session, flight| session.reading(flight, head.status(), &headers));
    let mut reading = reading.filter(|_| head.status() <= MAX_STATUS);
    if let Some(Reading::Peek(ms)) = reading {
        let peeked = transport.peek(&real, ms).await?;
        reading = transport.ask(|session, flight| session.peeked(flight, peeked));
    }
    let (kept, untouched): (_, fn(_) -> _) = match reading {
        None | Some(Reading::Through | Reading::Peek(_)) => return Ok(Landing::Unread(real)),
        Some(Reading::Pieces) => return Ok(Landing::Pieces(real)),
        Some(Reading::Head) => (head, Landing::Unread),
        Some(Reading::Whole) => (transport.read(&mut real).await?, Landing::Read),
    };
    Ok(match transport.ask(|session, flight| session.finish(flight, Some(kept))).flatten() {
        Some(response) => Landing::Made(response, Some(real)),
        None => untouched(real),
    })
}

fn lose<T: Transport>(transport: &T, error: T::Error) -> Landing<T::Real, T::Error> {
    let finish = || transport.ask(|session, flight| session.finish(flight, None))?;
    match transport.is_outage(&error).then(finish).flatten() {
        Some(stand_in) => Landing::Made(stand_in, None),
        None => Landing::Failed(Some(error)),
    }
}
