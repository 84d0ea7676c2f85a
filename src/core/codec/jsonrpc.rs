//! JSON-RPC over HTTP, recognised at any path by the form of its request. Each method that it runs is a call.

use std::rc::Rc;

use super::batch::{self, ById};
use super::{Access, Answer, Call, Codec, Failure, Split, Wire, Worth, rest, rpc, sniff};
use crate::http::{self, Request, Response, Url};
use crate::json::{Doc, Kind, Node, Object};
use crate::recipe::{Entry, key};
use crate::words::{digits, mentions};

const PREFIX: &str = "jsonrpc:";
const INVALID_PARAMS: u16 = 32602;

/// The JSON-RPC codec, for versions 2.0 and 1.0.
pub struct JsonRpc;

struct Exchange {
    batch: bool,
    /// Each call's id as JSON. A notification has none, and gets no answer.
    ids: Vec<Option<String>>,
    is_version_2: bool,
}

/// A request's body, if it may be JSON-RPC.
pub(super) fn parse(request: &Request) -> Option<Doc<'_>> {
    let body = request.body.as_deref().filter(|body| mentions(body, "method\""))?;
    Doc::parse(body).ok().filter(|_| request.method == "POST")
}

/// A batch's items, or the one item alone.
pub(super) fn items(root: Node) -> Vec<Node> {
    if root.kind() == Kind::Array { root.children().collect() } else { vec![root] }
}

/// The error code for a status, less its sign. The specification leaves -32000 to -32099 to servers, and
/// a 4xx is -32000 less its last two digits, as in tRPC.
pub(super) fn code(status: u16) -> u16 {
    match status {
        500.. => 32603,
        400 => 32600,
        _ => 32000 + status % 100,
    }
}

impl Codec for JsonRpc {
    fn may_hold(&self, request: &Request, key: &str) -> bool {
        key.starts_with(PREFIX) && Url::new(&request.url).segments().any(|segment| segment.ends_with("rpc"))
    }

    fn split(&self, request: &Request, _: &[Entry]) -> Option<Split> {
        let doc = parse(request)?;
        let items = items(doc.root());
        let first = items.iter().find(|item| item.get("method").is_some())?;
        let is_version_2 = first.get("jsonrpc").is_some();
        // A POST may say that it means another method.
        let carrier = Some(rest::key_of(request, &[])).filter(|key| key.starts_with("rest:POST "))?;
        // A server runs the calls of a batch even if it also holds replies or invalid items.
        let other =
            || Call { key: carrier.clone(), operation: key::label(&carrier).into(), ..Call::default() };
        let each = |item: &Node| call(*item, request, &carrier).or_else(|| is_version_2.then(other));
        let calls = items.iter().map(each).collect::<Option<_>>()?;
        let id = |item: &Node| batch::id_of(*item).filter(|id| is_version_2 || id != "null");
        let (batch, ids) = (doc.root().kind() == Kind::Array, items.iter().map(id).collect());
        Some(Split { calls, wire: Rc::new(Exchange { batch, ids, is_version_2 }) })
    }
}

fn call(item: Node, request: &Request, carrier: &str) -> Option<Call> {
    let method = item.string("method").filter(|method| !method.trim_ascii().is_empty())?.into_owned();
    let access = match item.get("jsonrpc") {
        Some(_) => Access::Methods(vec![method.clone()]),
        // Version 1.0 has only its three members to be known by, which is too little to trust a method's name.
        None if item.len() == 3 && item.get("id").and(item.get("params"))?.kind() == Kind::Array => {
            Access::Posted
        }
        None => return None,
    };
    // The id is left out, since it is new each time that the same call is made.
    let params = item.get("params").map(Node::json);
    let input = Object::new().text("method", &method).raw_if("params", params.as_deref()).end();
    Some(Call {
        key: [PREFIX, &method].concat(),
        carrier: Some(carrier.to_owned()),
        access,
        purpose: rpc::purpose(&method),
        operation: method,
        input: input.into_bytes(),
        variant: Some(request.url.clone()),
        ..Call::default()
    })
}

/// A success's body is its result, and a failure's is its error.
fn answer(item: Node) -> Option<Answer> {
    let Some(error) = item.get("error").filter(|error| error.kind() != Kind::Null) else {
        // A server in JavaScript leaves out a result that is undefined.
        let bare =
            || item.get("id").map(|_| Answer { worth: Worth::Nothing, ..Answer::inside(200, item, item) });
        return item.get("result").map(|result| Answer::inside(200, item, result)).or_else(bare);
    };
    let status = match error.get("code").map(Node::raw) {
        Some(b"-32603") => 500,
        Some(b"-32601") => 404,
        _ => 400,
    };
    Some(Answer::inside(status, item, error))
}

impl Exchange {
    fn write(&self, answer: &Answer, id: &str) -> Vec<u8> {
        let is_failure = answer.worth == Worth::Failure;
        answer.framed().unwrap_or_else(|| {
            let (own, other) = if is_failure { ("error", "result") } else { ("result", "error") };
            let (mark, value) = if self.is_version_2 { ("jsonrpc", "\"2.0\"") } else { (other, "null") };
            let body = String::from_utf8_lossy(&answer.body);
            Object::new().raw(mark, value).raw("id", id).raw(own, &body).end().into_bytes()
        })
    }
}

impl Wire for Exchange {
    fn prepare(&self, request: &Request, sent: &[usize]) -> Option<Request> {
        if sent.len() == self.ids.len() {
            return Some(request.clone());
        }
        Some(Request {
            body: Some(batch::only(parse(request)?.root(), sent).into_bytes()),
            ..request.clone()
        })
    }

    fn read(&self, response: Response, sent: &[usize]) -> Result<Vec<Answer>, Response> {
        let doc = Doc::parse(sniff::cut_guard(&response.body).1).ok();
        let items = doc.as_ref().map(|doc| items(doc.root())).unwrap_or_default();
        let mut given: ById =
            items.into_iter().filter_map(|item| Some((batch::id_of(item), answer(item)?))).collect();
        let ids = || sent.iter().map(|position| self.ids.get(*position).and_then(Option::as_deref));
        if given.is_empty() && ids().any(|id| id.is_some()) {
            return Err(response);
        }
        // A server that refuses the whole request answers one error, with no id.
        let refusal = match given.as_slice() {
            [(id, only)] if only.worth == Worth::Failure && id.as_ref().is_none_or(|id| id == "null") => {
                Some(Answer { frame: None, ..only.clone() })
            }
            _ => None,
        };
        let find = |id: Option<&str>| match id {
            Some(_) => batch::claim(&mut given, id).or_else(|| refusal.clone()).unwrap_or_default(),
            None => Answer::default(),
        };
        Ok(ids().map(find).collect())
    }

    fn fail(&self, _: &Call, failure: &Failure) -> Answer {
        let code = if failure.status == 422 { INVALID_PARAMS } else { code(failure.status) };
        let error = Object::new()
            .raw("code", &["-", &digits(code)].concat())
            .text("message", http::reason(failure.status));
        Answer::failed(failure, self.batch, error.end())
    }

    fn join(&self, answers: Vec<Answer>, real: Option<&Response>) -> Option<Response> {
        let answered = answers.iter().zip(&self.ids).filter(|(answer, _)| answer.status != 0);
        let items: Vec<_> =
            answered.filter_map(|(answer, id)| Some(self.write(answer, id.as_ref()?))).collect();
        let status = match answers.as_slice() {
            [only] if !self.batch && only.frame.is_none() && only.status != 200 => only.status,
            _ if items.is_empty() => 204,
            _ => 200,
        };
        // A server that was sent only notifications has not said how it labels an answer.
        let has_answered = |_: &&Response| answers.iter().any(|answer| answer.frame.is_some());
        Some(batch::joined(status, &items, self.batch && !items.is_empty(), real.filter(has_answered)))
    }
}
