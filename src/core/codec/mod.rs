//! A codec takes one HTTP exchange apart into calls and puts it back together. Whatever a protocol
//! does its own way stays in here.

mod batch;
mod failure;
mod frames;
pub mod graphql;
mod grpc;
mod inertia;
mod input;
pub mod jsonrpc;
pub mod odata;
pub mod purpose;
pub mod rest;
mod rpc;
pub mod sniff;
pub mod trpc;

use std::rc::Rc;

use crate::http::{self, Headers, Request, Response};
use crate::json::Node;
use crate::recipe::Entry;
use crate::reshape::Dialect;
use crate::safety::Evidence;
use batch::joined;
pub use failure::{FAILED_DEPENDENCY, Failure};
pub use frames::{FrameRewriter, Slot, Visit};
pub use input::Param;
pub use purpose::Purpose;

/// Recognises the requests of one protocol.
pub trait Codec {
    /// The request's calls, if it is this codec's. `named` is the recipe in force.
    fn split(&self, request: &Request, named: &[Entry]) -> Option<Split>;

    /// Whether a request's body cannot be read, so that its calls are unknown.
    fn is_unread(&self, request: &Request) -> bool {
        request.body.is_none()
    }

    /// Whether a request whose body cannot be read may hold the call with this key.
    fn may_hold(&self, _request: &Request, _key: &str) -> bool {
        false
    }
}

/// GraphQL, tRPC, JSON-RPC and OData, which are recognised by their form, and REST for the rest.
pub fn defaults() -> Vec<Rc<dyn Codec>> {
    vec![
        Rc::new(graphql::Graphql::default()),
        Rc::new(trpc::Trpc::default()),
        Rc::new(jsonrpc::JsonRpc),
        Rc::new(odata::Odata),
        Rc::new(rest::Rest),
    ]
}

/// A request, taken apart.
pub struct Split {
    pub calls: Vec<Call>,
    pub wire: Rc<dyn Wire>,
}

/// One logical call of a request.
#[derive(Clone, Default)]
pub struct Call {
    pub key: String,
    /// What it runs, as the question before a write names it.
    pub operation: String,
    /// Where its key is only an address that many operations share, a key for each that it runs.
    pub keys: Vec<String>,
    /// The REST key of the request that carries it, where options and recipes may name it by that too.
    pub carrier: Option<String>,
    /// The request that it would be by itself, if its batch is one of whole HTTP requests.
    pub part: Option<Rc<Request>>,
    pub access: Access,
    /// Why it is harmless, once the safety policy has been asked.
    pub evidence: Option<Evidence>,
    pub purpose: Purpose,
    /// Its arguments: JSON, or a form's fields.
    pub input: Vec<u8>,
    /// What else tells it from another call of the same key, such as a query string. `None` when
    /// the arguments could not be read, so that nothing can be said to be the same call.
    pub variant: Option<String>,
}

impl Call {
    /// The request that says what it does: its own part, or else the page's.
    pub fn request<'a>(&'a self, sent: &'a Request) -> &'a Request {
        self.part.as_deref().unwrap_or(sent)
    }

    /// That request's path, which a REST key is matched against.
    pub fn path<'a>(&'a self, sent: &'a Request) -> &'a str {
        http::Url::new(&self.request(sent).url).path
    }

    /// Whether nothing shows that it only reads.
    pub fn is_write(&self) -> bool {
        !self.evidence.is_some_and(Evidence::is_read)
    }

    /// The keys that `reads` must have for it to count as a read.
    pub fn declarable(&self) -> &[String] {
        if self.keys.is_empty() { std::slice::from_ref(&self.key) } else { &self.keys }
    }
}

/// What a call's protocol says that it does.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Access {
    Read,
    Mutation,
    /// It runs these methods of an RPC protocol.
    Methods(Vec<String>),
    /// It is a plain POST, which may do anything.
    Posted,
    /// The protocol has both kinds, and this request does not say which it is.
    #[default]
    Unstated,
}

/// How one request's calls travel. Positions are those of `Split::calls`.
pub trait Wire {
    /// The request that carries only the calls at `sent`; `None` if it cannot be split.
    fn prepare(&self, request: &Request, sent: &[usize]) -> Option<Request>;

    /// The calls among `sent` that must not run without the others, which have been taken out.
    fn dependents(&self, _sent: &[usize]) -> Vec<usize> {
        Vec::new()
    }

    /// Whether this media type alone shows that a response is one to read.
    fn reads(&self, media_type: &str) -> bool {
        sniff::label(media_type) == sniff::Label::Json
    }

    /// An answer for each of the calls at `sent`, or the response back if it cannot be read.
    fn read(&self, response: Response, sent: &[usize]) -> Result<Vec<Answer>, Response>;

    /// A call's failure, in the shape that its client reads.
    fn fail(&self, call: &Call, failure: &Failure) -> Answer;

    /// The response that gives each call its answer. `real` is the server's, with only the guard of its body.
    fn join(&self, answers: Vec<Answer>, real: Option<&Response>) -> Option<Response>;

    /// How its answers are framed.
    fn framing(&self) -> Framing {
        Framing::Joined
    }

    /// The rewriter of a `Streamed` response. `recorded` is the dialect of an earlier answer to one of its calls.
    fn rewriter(&self, _slots: Vec<Slot>, _recorded: Option<Dialect>) -> Option<Box<dyn FrameRewriter>> {
        None
    }

    /// Whether a call's shape says all that its answer must hold, so that a sample can stand in.
    fn takes_samples(&self) -> bool {
        true
    }
}

/// How the answers to a request sit in its response.
#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    /// The response is the one answer, so it can be recorded without being read.
    Bare,
    /// One document.
    Joined,
    /// A stream, which `Wire::rewriter` rewrites as it comes.
    Streamed,
    /// A stream that is not rewritten.
    Foreign,
}

/// What the server, or a state, says to one call.
#[derive(Clone, Default)]
pub struct Answer {
    pub status: u16,
    pub worth: Worth,
    /// The headers that belong to this call alone.
    pub headers: Headers,
    /// The data or the error, without the protocol's wrapping.
    pub body: Vec<u8>,
    /// How the body is written, when that is known.
    pub dialect: Option<Dialect>,
    /// The bytes before and after the body, so that what is not touched is written back as it came.
    pub frame: Option<(Vec<u8>, Vec<u8>)>,
}

/// What an answer is good for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Worth {
    /// Data to reshape and record.
    Data,
    /// Data to reshape but not to record: some of it failed, or is still to come.
    Partial,
    Failure,
    /// A step on the way to an answer, which the client follows with the same call again.
    Handshake,
    /// Nothing that a state can reshape.
    #[default]
    Nothing,
}

impl Answer {
    /// An answer whose status says what it is worth.
    pub fn new(status: u16, body: Vec<u8>) -> Self {
        let worth = if http::is_ok(status) { Worth::Data } else { Worth::Failure };
        Self { status, worth, body, ..Self::default() }
    }

    /// The failure of a protocol whose clients read errors under a 200. Another status is given only if the recipe
    /// chose it, and never in a batch.
    fn failed(failure: &Failure, batch: bool, body: String) -> Self {
        let status = if failure.chosen && !batch { failure.status } else { 200 };
        Self { worth: Worth::Failure, ..Self::new(status, body.into_bytes()) }
    }

    /// Its body with what the server wrote around it, if it is the server's.
    fn framed(&self) -> Option<Vec<u8>> {
        self.frame.as_ref().map(|(before, after)| [before.as_slice(), &self.body, after].concat())
    }

    /// The answer that is `body`, a node somewhere inside `item`.
    fn inside(status: u16, item: Node, body: Node) -> Self {
        let (start, end) = (body.span().start - item.span().start, body.span().end - item.span().start);
        let part = |range: Option<&[u8]>| range.unwrap_or_default().to_vec();
        let frame = Some((part(item.raw().get(..start)), part(item.raw().get(end..))));
        Self { frame, ..Self::new(status, body.raw().to_vec()) }
    }
}

/// The server's headers, for a body that is JSON whatever the server's was.
pub fn json_headers(real: Option<&Response>) -> Headers {
    let mut headers = real.map(|real| real.headers.clone()).unwrap_or_default();
    if !http::is_json(headers.content_type()) {
        headers.set("content-type", "application/json");
    }
    headers
}

/// The parameters that an endpoint has besides its protocol's, such as a tenant.
fn own_params(url: &http::Url, protocol: &str) -> String {
    let own = url.pairs().filter(|(name, _)| !crate::words::listed(protocol, name));
    own.fold(String::new(), |all, (name, value)| all + name + "=" + value + "&")
}

/// A request with one query parameter given another value, and the rest as they were.
fn with_param(request: &Request, name: &str, value: &str) -> Request {
    let url = http::Url::new(&request.url);
    let pair = |pair: &str| match pair.split_once('=') {
        Some((held, _)) if held == name => format!("{name}={}", http::encode(value)),
        _ => pair.to_owned(),
    };
    let query = url.query.unwrap_or_default().split('&').map(pair).collect::<Vec<_>>().join("&");
    Request { url: http::Url { query: Some(&query), ..url }.write(), ..request.clone() }
}
