//! tRPC: a request names one procedure, or with `batch=1` several, each a call of its own.

mod envelope;
mod item;
mod lines;

use std::rc::Rc;

use super::{
    Access, Answer, Call, Codec, Failure, FrameRewriter, Framing, Purpose, Slot, Split, Wire, joined,
    own_params, purpose, with_param,
};
use crate::http::{self, Request, Response, Url};
use crate::json::{Doc, Kind, Node, Object};
use crate::recipe::Entry;
use crate::reshape::Dialect;
use crate::words::{digits, mentions};
pub use lines::Lines;

/// The tRPC codec. Its options say what nothing on the wire does.
#[derive(Clone, Default)]
pub struct Trpc {
    /// A path or URL under which every request is tRPC's, whatever its form.
    pub endpoint: Option<String>,
    /// Whether answers travel in superjson; learnt from them when not given.
    pub superjson: Option<bool>,
    /// What stands for the dot of a procedure's name in a URL.
    pub separator: Option<char>,
}

/// One tRPC request's way of travelling.
struct Exchange {
    /// The procedures, as the URL spells them.
    names: Vec<String>,
    batch: bool,
    framing: Framing,
    asks_in_superjson: bool,
    superjson: Option<bool>,
}

/// The header by which version 10 asks for its own stream format.
const V10_STREAM: &str = "trpc-batch-mode";

impl Codec for Trpc {
    fn split(&self, request: &Request, named: &[Entry]) -> Option<Split> {
        if !matches!(request.method.as_str(), "GET" | "POST") {
            return None;
        }
        let url = Url::new(&request.url);
        let batch = url.pairs().any(|pair| pair == ("batch", "1"));
        // The server decodes first and splits second, so `a%2Cb` is two calls.
        let last = http::decode(url.segments().next_back()?);
        let names: Vec<String> = if batch { last.split(',').map(String::from).collect() } else { vec![last] };
        let announced = self.is_announced(request, &url, &names, named);
        if !announced && !batch {
            return None;
        }
        let input = input_of(request);
        let doc = input.as_deref().and_then(|input| Doc::parse(input).ok());
        let root = doc.as_ref().map(Doc::root);
        let inputs =
            if batch { root.and_then(|root| by_position(root, names.len())) } else { Some(vec![root]) };
        // Other APIs have a `batch` parameter too; only tRPC keys its input by position.
        if !announced && inputs.is_none() {
            return None;
        }
        let inputs = inputs.unwrap_or_else(|| vec![None; names.len()]);
        let superjson = inputs.iter().all(|input| input.is_some_and(envelope::is_envelope));
        let accept = request.headers.get("trpc-accept").or(request.headers.get("accept")).unwrap_or_default();
        let calls = names.iter().zip(inputs).map(|(name, node)| {
            let mut call = self.call(name, request.method == "POST");
            call.input = node.map(|node| node.raw().to_vec()).unwrap_or_default();
            call.variant = (request.method == "GET" || doc.is_some())
                .then(|| own_params(&url, "batch input") + folder(&url));
            if mentions(accept, "text/event-stream") {
                call.purpose = Purpose::Subscription;
            }
            call
        });
        let calls = calls.collect();
        let framing = if batch && accept.split(',').any(|kind| kind.trim_ascii() == "application/jsonl") {
            Framing::Streamed
        } else if batch && request.headers.get(V10_STREAM) == Some("stream") {
            Framing::Foreign
        } else {
            Framing::Joined
        };
        let wire =
            Exchange { names, batch, framing, superjson: self.superjson, asks_in_superjson: superjson };
        Some(Split { calls, wire: Rc::new(wire) })
    }
}

impl Trpc {
    /// Whether something other than its input says that a request is tRPC's.
    fn is_announced(&self, request: &Request, url: &Url, names: &[String], named: &[Entry]) -> bool {
        let folder = folder(url);
        let is_endpoint = |endpoint: &str| {
            let endpoint = Url::new(endpoint);
            endpoint.path.trim_matches('/') == folder.trim_matches('/')
                && (endpoint.origin.is_empty() || endpoint.origin == url.origin)
        };
        let is_named = |name: &String| {
            named.iter().any(|entry| entry.key.strip_prefix("trpc:") == Some(&self.procedure(name)))
        };
        let is_dotted = names.iter().all(|name| mentions(name, ".")) || url.param("input").is_some();
        self.endpoint.as_deref().is_some_and(is_endpoint)
            || ["trpc-accept", V10_STREAM, "x-trpc-source"]
                .iter()
                .any(|name| request.headers.get(name).is_some())
            || folder.ends_with("/trpc")
            || (is_dotted && mentions(folder, "/trpc/"))
            || names.iter().any(is_named)
    }

    fn procedure(&self, name: &str) -> String {
        name.replace(self.separator.unwrap_or('.'), ".")
    }

    fn call(&self, name: &str, posted: bool) -> Call {
        let operation = self.procedure(name);
        // A POST is a mutation, or under `methodOverride` a query, and nothing on the wire tells which.
        let access = if posted { Access::Unstated } else { Access::Read };
        let purpose = purpose::of_names(&operation.split('.').collect::<Vec<_>>(), posted);
        Call { key: format!("trpc:{operation}"), operation, access, purpose, ..Call::default() }
    }
}

/// The endpoint's path, which is all but the procedures' names.
fn folder<'a>(url: &Url<'a>) -> &'a str {
    url.path.trim_end_matches('/').rsplit_once('/').unwrap_or_default().0
}

fn input_of(request: &Request) -> Option<Vec<u8>> {
    if request.method == "GET" {
        Url::new(&request.url).param("input").map(String::into_bytes)
    } else {
        request.body.clone()
    }
}

/// A batch's inputs, with a hole for each call that has none.
fn by_position(input: Node, count: usize) -> Option<Vec<Option<Node>>> {
    let mut inputs = vec![None; count];
    if input.kind() != Kind::Object {
        return None;
    }
    for member in input.children() {
        *inputs.get_mut(member.key().parse::<usize>().ok()?)? = Some(member);
    }
    Some(inputs)
}

impl Wire for Exchange {
    fn prepare(&self, request: &Request, sent: &[usize]) -> Option<Request> {
        let mut request = request.clone();
        request.headers.remove(V10_STREAM);
        if sent.len() == self.names.len() {
            return Some(request);
        }
        let input = input_of(&request).or_else(|| (request.method == "GET").then(|| b"{}".to_vec()))?;
        let doc = Doc::parse(&input).ok()?;
        let inputs = by_position(doc.root(), self.names.len())?;
        let (mut names, mut kept) = (Vec::new(), Object::new());
        for &position in sent {
            // Inputs are keyed by position: left as they were, a call would get its neighbour's.
            let input = inputs.get(position)?.map(Node::json);
            kept = kept.raw_if(&digits(names.len()), input.as_deref());
            names.push(http::encode(self.names.get(position)?));
        }
        let url = Url::new(&request.url);
        let path = format!("{}/{}", folder(&url), names.join(","));
        request.url = Url { path: &path, ..url }.write();
        if request.method == "GET" {
            return Some(with_param(&request, "input", &kept.end()));
        }
        Some(Request { body: Some(kept.end().into_bytes()), ..request })
    }

    fn read(&self, response: Response, sent: &[usize]) -> Result<Vec<Answer>, Response> {
        let count = sent.len();
        if self.framing == Framing::Streamed && http::is_ok(response.status) {
            return Ok(Lines::answers(&response.body, count));
        }
        let answers = Doc::parse(&response.body).ok().and_then(|doc| {
            let root = doc.root();
            let read = |node| item::read(node, self.superjson);
            if root.kind() == Kind::Array {
                return root.children().map(read).collect();
            }
            if self.framing == Framing::Foreign && root.get("0").is_some() {
                return by_position(root, count)?.into_iter().map(|node| read(node?)).collect();
            }
            // A refusal of the whole request is one error, which the client gives to every call.
            read(root).filter(|only| !self.batch || !http::is_ok(only.status)).map(|only| vec![only; count])
        });
        answers.filter(|answers: &Vec<_>| answers.len() == count).ok_or(response)
    }

    fn fail(&self, call: &Call, failure: &Failure) -> Answer {
        item::failure(&call.operation, failure.status, self.superjson.map(item::dialect).or(failure.dialect))
    }

    fn join(&self, answers: Vec<Answer>, real: Option<&Response>) -> Option<Response> {
        let first = answers.first()?.status;
        let status = if answers.iter().all(|answer| answer.status == first) { first } else { 207 };
        let shown = answers.iter().filter(|answer| answer.frame.is_some()).find_map(|answer| answer.dialect);
        let items: Vec<_> = answers.iter().map(|answer| item::write(answer, shown)).collect();
        if self.framing != Framing::Foreign {
            return Some(joined(status, &items, self.batch, real));
        }
        // Version 10's client finds each position by its offset in the line, so no spaces.
        let member = |(position, item): (usize, &Vec<u8>)| {
            [if position == 0 { b"{\"" } else { b",\"" }, digits(position).as_bytes(), b"\":", item, b"\n"]
                .concat()
        };
        let mut body: Vec<u8> = items.iter().enumerate().flat_map(member).collect();
        body.push(b'}');
        Some(joined(200, &[body], false, real))
    }

    fn rewriter(&self, slots: Vec<Slot>, recorded: Option<Dialect>) -> Option<Box<dyn FrameRewriter>> {
        // The guess matters only for a stream that no server begins.
        let recorded = recorded.map(|dialect| dialect == Dialect::Superjson);
        let superjson = recorded.or(self.superjson).unwrap_or(self.asks_in_superjson);
        Some(Box::new(Lines::opening(slots, superjson)))
    }

    fn framing(&self) -> Framing {
        self.framing
    }
}
