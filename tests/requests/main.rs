//! A request's way through the core: recipe, key, codec, resolver and inventory.

mod codecs;
mod guard;
mod jsonrpc;
mod made_up;
mod odata;
mod paths;
mod policy;
mod properties;
mod recipes;
mod resolver;
mod scope;
mod unary;
mod unlabelled;

use std::rc::Rc;

use maple_core::http::{Headers, Request, Response};
use maple_core::recipe::Recipe;
use maple_core::resolve::{Decision, Reading, Session, Situation, Step};

const ORIGIN: &str = "https://app.example";
const HERE: Situation = Situation { page: "https://app.example/", can_wait: true, can_stream: false };

/// A request from a line such as `POST /api/x {"a":1}`. Lines that start with a tab are its headers.
fn request(text: &str) -> Request {
    let (line, headers) = text.split_once("\n\t").unwrap_or((text, ""));
    let mut parts = line.splitn(3, ' ');
    let (method, path) = (parts.next().unwrap().to_owned(), parts.next().unwrap());
    let url = if path.starts_with('/') { format!("{ORIGIN}{path}") } else { path.to_owned() };
    Request {
        method,
        url,
        headers: Headers::from_lines(&headers.replace('\t', "")),
        body: parts.next().map(Into::into),
        partial: false,
    }
}

fn json(status: u16, body: impl AsRef<[u8]>) -> Response {
    Response {
        status,
        headers: Headers::from_lines("content-type: application/json"),
        body: body.as_ref().to_vec(),
    }
}

fn typed(media_type: &str, body: impl AsRef<[u8]>) -> Response {
    Response { headers: Headers::from_lines(&format!("content-type: {media_type}")), ..json(200, body) }
}

fn text(response: &Response) -> &str {
    std::str::from_utf8(&response.body).unwrap()
}

/// The body that reaches the server for a request that is taken over; `None` if nothing does.
fn sent_body(session: &mut Session, request: Request) -> Option<String> {
    let own = request.body.clone();
    let Decision::Mock(mut flight) = session.begin(request, HERE) else { panic!("it passed") };
    let Step::Send(changes) = session.advance(&mut flight) else { return None };
    Some(String::from_utf8(changes.body.or(own)?).unwrap())
}

fn session(calls: &str) -> Session {
    let recipe =
        (!calls.is_empty()).then(|| Recipe::parse(&format!(r#"{{"version":3,"calls":[{calls}]}}"#)).unwrap());
    Session::new(recipe, |response| Rc::new(response))
}

/// What the page gets when the server would answer `real`; `None` if it fails or waits.
fn exchange(session: &mut Session, request: Request, real: Response) -> Option<Response> {
    exchange_at(session, HERE, request, real)
}

fn exchange_at(
    session: &mut Session,
    place: Situation,
    request: Request,
    real: Response,
) -> Option<Response> {
    let mut flight = match session.begin(request, place) {
        Decision::Mock(flight) => flight,
        Decision::Pass(ticket) => {
            session.heard(&ticket, real.status);
            if ticket.wants_body(real.status, real.headers.content_type(), &|| real.body.clone()) {
                session.heard_body(&ticket, Rc::new(real.clone()));
            }
            return Some(real);
        }
    };
    match session.advance(&mut flight) {
        Step::Respond(response) => Some(response),
        Step::Send(_) if session.reading(&flight, real.status, &real.headers) == Reading::Through => {
            Some(real)
        }
        Step::Send(_) => session.finish(&mut flight, Some(Rc::new(real.clone()))).or(Some(real)),
        _ => None,
    }
}
