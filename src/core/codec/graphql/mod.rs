//! GraphQL over HTTP, recognised at any path by the form of its request. An operation is a call.

pub mod document;

use std::cell::RefCell;
use std::rc::Rc;

use super::{
    Access, Answer, Call, Codec, Failure, Purpose, Split, Wire, Worth, batch, joined, own_params, purpose,
    sniff, with_param,
};
use crate::http::{self, Request, Response, Url, decode_form};
use crate::json::{Doc, Kind, Node, Object, array};
use crate::recipe::Entry;
use crate::reshape::Dialect;
use crate::words::{listed, mentions};

/// The members that a request may have, unless its path or `Accept` says that it is GraphQL.
const MEMBERS: &str = "query variables operationName extensions documentId doc_id id";
/// The `extensions.code` that servers usually give each status.
const CODES: &str = "400 BAD_REQUEST,401 UNAUTHENTICATED,403 FORBIDDEN,404 NOT_FOUND,422 BAD_USER_INPUT,\
429 RATE_LIMITED,500 INTERNAL_SERVER_ERROR,503 SERVICE_UNAVAILABLE";
/// Errors after which a client sends the same operation again, with its document.
const HANDSHAKES: &str = "PersistedQueryNotFound PersistedQueryNotSupported PERSISTED_QUERY_NOT_FOUND \
PERSISTED_QUERY_NOT_SUPPORTED";
const MOST_REMEMBERED: usize = 1000;

/// The GraphQL codec.
#[derive(Default)]
pub struct Graphql {
    /// Whether each persisted document that came with its text is a write; later its id comes alone.
    persisted: RefCell<Vec<(String, bool)>>,
}

struct Exchange {
    batch: bool,
    count: usize,
}

impl Codec for Graphql {
    fn may_hold(&self, request: &Request, key: &str) -> bool {
        let is_endpoint = |segment| matches!(segment, "graphql" | "gql");
        key.starts_with("graphql:") && Url::new(&request.url).path.split('/').any(is_endpoint)
    }

    fn split(&self, request: &Request, _: &[Entry]) -> Option<Split> {
        let operations = operations(request)?;
        let doc = Doc::parse(&operations).ok()?;
        let batch = doc.root().kind() == Kind::Array;
        let calls: Vec<_> = if batch {
            doc.root().children().map(|item| self.call(item, request)).collect::<Option<_>>()?
        } else {
            vec![self.call(doc.root(), request)?]
        };
        let count = calls.len();
        (count > 0).then(|| Split { calls, wire: Rc::new(Exchange { batch, count }) })
    }
}

/// A request's operation or batch as a POST's JSON has it, wherever this request keeps it.
fn operations(request: &Request) -> Option<Vec<u8>> {
    let body = request.body.as_deref().unwrap_or_default();
    let media_type = request.headers.content_type();
    let fields = match request.method.as_str() {
        "GET" => Url::new(&request.url).query?,
        "POST" if media_type.starts_with("application/graphql") && !http::is_json(media_type) => {
            return Some(Object::new().text("query", &String::from_utf8_lossy(body)).end().into_bytes());
        }
        "POST" if matches!(body.trim_ascii_start().first(), Some(b'{' | b'[')) => {
            let has = |name: &str| mentions(body, name);
            return ["\"query\"", "\"variables\"", "\"extensions\"", "\"doc"]
                .into_iter()
                .any(has)
                .then(|| body.to_vec());
        }
        "POST" => std::str::from_utf8(body).ok()?,
        _ => return None,
    };
    let mut operation = Object::new();
    for (name, value) in
        http::pairs(fields).filter(|(name, _)| listed(MEMBERS, name) || *name == "operations")
    {
        let value = decode_form(value);
        match name {
            // A file upload's form, and graphql-request's GET batch.
            "operations" => return Some(value.into_bytes()),
            "query" if value.starts_with('[') => return Some(value.into_bytes()),
            "variables" | "extensions" if Doc::parse(value.as_bytes()).is_ok() => {
                operation = operation.raw(name, &value)
            }
            _ => operation = operation.text(name, &value),
        }
    }
    (!operation.is_empty()).then(|| operation.end().into_bytes())
}

impl Graphql {
    fn call(&self, item: Node, request: &Request) -> Option<Call> {
        // Plenty of REST requests have a `documentId`, an `id` or a saved `query` among their fields.
        let url = Url::new(&request.url);
        let says_graphql = mentions(url.path, "graphql")
            || mentions(request.headers.get("accept").unwrap_or_default(), "graphql");
        if !says_graphql && !item.children().all(|member| listed(MEMBERS, &member.key())) {
            return None;
        }
        let given_name = item.string("operationName").filter(|name| !name.trim_ascii().is_empty());
        let text = item.string("query").filter(|text| !text.is_empty());
        let id = persisted_id(item, says_graphql);
        let operation = match &text {
            Some(text) => Some(document::operation(text, given_name.as_deref())?),
            None => id.as_ref().map(|_| None)?,
        };
        let own_name = given_name.as_deref().or(operation.as_ref().and_then(|operation| operation.name));
        let fields = operation.as_ref().map(|operation| operation.fields.clone()).unwrap_or_default();
        let shown: Vec<_> = fields.iter().copied().filter(|field| *field != "__typename").collect();
        // The id comes before the fields, so that a persisted query and its retry are one call.
        let name = own_name
            .map(String::from)
            .or(id.clone())
            .unwrap_or_else(|| if shown.is_empty() { "__typename".to_owned() } else { shown.join(",") });
        let kind = operation.as_ref().map(|operation| operation.kind);
        let access = self.access(kind, id.as_deref(), request);
        let write = access != Access::Read;
        // A mutation is named by its author, so only what it runs can make it a sign-in.
        let purpose = match shown.as_slice() {
            _ if kind == Some("subscription") => Purpose::Subscription,
            [only] if write => purpose::of_names(&[only], write),
            [_, ..] if write => Purpose::Data,
            _ => purpose::of_names(&[&name], write),
        };
        Some(Call {
            key: format!("graphql:{name}"),
            operation: format!("{} {name}", kind.unwrap_or("persisted")),
            access,
            purpose,
            input: item.get("variables").map(|variables| variables.raw().to_vec()).unwrap_or_default(),
            variant: id
                .as_deref()
                .or(text.as_deref())
                .map(|document| own_params(&url, MEMBERS) + url.path + document),
            ..Call::default()
        })
    }

    fn access(&self, kind: Option<&str>, id: Option<&str>, request: &Request) -> Access {
        let mut persisted = self.persisted.borrow_mut();
        let known = persisted.iter().find(|(held, _)| Some(held.as_str()) == id).map(|(_, write)| *write);
        let is_mutation = kind.map(|kind| kind == "mutation");
        if known.is_none() && persisted.len() < MOST_REMEMBERED {
            persisted.extend(id.map(String::from).zip(is_mutation));
        }
        match is_mutation.or(known) {
            Some(true) => Access::Mutation,
            None if request.method != "GET" => Access::Unstated,
            _ => Access::Read,
        }
    }
}

fn persisted_id(item: Node, says_graphql: bool) -> Option<String> {
    if let Some(hash) = item.get("extensions").and_then(|all| all.get("persistedQuery")?.string("sha256Hash"))
    {
        return Some(hash.into_owned());
    }
    let has_form = item.get("variables").or(item.get("operationName")).is_some();
    let id = item.get("documentId").or(item.get("doc_id")).filter(|_| says_graphql || has_form);
    let id = id.or(item.get("id").filter(|_| says_graphql && has_form && item.get("query").is_none()))?;
    id.scalar().map(String::from)
}

/// A 200 proves nothing: what an answer is worth is in its `data` and `errors`.
fn answer(item: Node, status: u16) -> Option<Answer> {
    item.get("data").or(item.get("errors"))?;
    let has_data = item.get("data").is_some_and(|data| data.kind() == Kind::Object);
    let error = item.get("errors").and_then(|errors| errors.item(0));
    let code = error.and_then(|error| error.get("extensions")?.string("code")).unwrap_or_default();
    let message = error.and_then(|error| error.string("message")).unwrap_or_default();
    let coded = CODES
        .split(',')
        .find_map(|row| row.split_once(' ').filter(|(_, name)| *name == code)?.0.parse().ok());
    let (status, worth) = match error {
        Some(_) if listed(HANDSHAKES, &code) || listed(HANDSHAKES, &message) => (status, Worth::Handshake),
        _ if !http::is_ok(status) => (status, Worth::Failure),
        None if has_data => (status, Worth::Data),
        _ if has_data => (status, Worth::Partial),
        _ => (coded.unwrap_or(400), Worth::Failure),
    };
    Some(Answer { worth, dialect: Some(Dialect::Graphql), ..Answer::inside(status, item, item) })
}

impl Wire for Exchange {
    /// A GraphQL shape does not say which fields were selected.
    fn takes_samples(&self) -> bool {
        false
    }

    fn prepare(&self, request: &Request, sent: &[usize]) -> Option<Request> {
        if sent.len() == self.count {
            return Some(request.clone());
        }
        let operations = operations(request)?;
        let kept = batch::only(Doc::parse(&operations).ok()?.root(), sent);
        match &request.body {
            Some(body) if *body == operations => {
                Some(Request { body: Some(kept.into_bytes()), ..request.clone() })
            }
            // An upload's form refers to its operations by position.
            Some(_) => None,
            None => Some(with_param(request, "query", &kept)),
        }
    }

    fn read(&self, response: Response, sent: &[usize]) -> Result<Vec<Answer>, Response> {
        let count = sent.len();
        let answers = Doc::parse(sniff::cut_guard(&response.body).1).ok().and_then(|doc| match doc.root() {
            items if items.kind() == Kind::Array => {
                items.children().map(|item| answer(item, response.status)).collect()
            }
            only => answer(only, response.status)
                .filter(|only| !self.batch || only.worth == Worth::Failure)
                .map(|only| vec![only; count]),
        });
        answers.filter(|answers: &Vec<_>| answers.len() == count).ok_or(response)
    }

    fn fail(&self, _: &Call, failure: &Failure) -> Answer {
        let extensions = Object::new().text("code", http::by_status(CODES, failure.status));
        let error =
            Object::new().text("message", http::reason(failure.status)).raw("extensions", &extensions.end());
        let body = Object::new().raw("data", "null").raw("errors", &array(&[error.end()])).end();
        Answer::failed(failure, self.batch, body)
    }

    fn join(&self, answers: Vec<Answer>, real: Option<&Response>) -> Option<Response> {
        let status = match (answers.as_slice(), real) {
            ([only], _) if only.frame.is_none() => only.status,
            (_, Some(real)) if http::is_ok(real.status) => real.status,
            _ => 200,
        };
        let items: Vec<_> = answers.into_iter().map(|answer| answer.body).collect();
        Some(joined(status, &items, self.batch, real))
    }
}
