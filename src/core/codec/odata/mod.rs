//! OData's `$batch`. Each part is a call, keyed and judged as the REST request that it would be by itself.

mod json;
mod mime;
mod multipart;

use std::rc::Rc;

use super::sniff::{self, Label};
use super::{Answer, Call, Codec, Failure, Split, Wire, json_headers, rest};
use crate::http::{self, Headers, Request, Response, Url};
use crate::json::{Object, array};
use crate::recipe::{Entry, key};
use crate::words::{digits, mentions};

/// The headers by which a client names its version: 4, and 2 or 3.
const VERSIONS: [&str; 2] = ["odata-version", "dataserviceversion"];

/// The OData codec.
pub struct Odata;

/// One request of a batch.
#[derive(Default)]
struct Part {
    /// Its address is as the batch spells it.
    request: Request,
    id: Option<String>,
    /// The atomicity group or change set, whose parts are all saved or none.
    group: Option<String>,
    /// The ids of the parts and groups that must succeed first.
    needs: Vec<String>,
    /// Its position among the batch's outermost items. The parts of a change set share one.
    item: usize,
}

struct Exchange {
    parts: Vec<Part>,
    is_multipart: bool,
    /// The request's own version header, which a client expects back.
    version: Headers,
}

/// The service's root, if a request is posted to its `$batch`.
fn root(request: &Request) -> Option<&str> {
    let (root, last) = Url::new(&request.url).path.trim_end_matches('/').rsplit_once('/')?;
    (request.method == "POST" && matches!(last, "$batch" | "%24batch")).then_some(root)
}

fn parts(request: &Request) -> Option<Vec<Part>> {
    let body = request.body.as_deref()?;
    if is_multipart(request) { multipart::parts(&request.headers, body) } else { json::parts(body) }
}

fn is_multipart(request: &Request) -> bool {
    mime::boundary(&request.headers).is_some()
}

impl Codec for Odata {
    fn is_unread(&self, request: &Request) -> bool {
        parts(request).is_none()
    }

    fn may_hold(&self, request: &Request, key: &str) -> bool {
        root(request).zip(key::rest(key)).is_some_and(|(root, (_, path))| path.starts_with(root))
    }

    fn split(&self, request: &Request, _: &[Entry]) -> Option<Split> {
        let (root, parts) = (root(request)?, parts(request).filter(|parts| !parts.is_empty())?);
        let (carrier, is_multipart) = (rest::key_of(request, &[]), is_multipart(request));
        let calls = parts.iter().map(|part| call(part, request, root, &carrier)).collect();
        let version = request.headers.iter().filter(|(name, _)| VERSIONS.contains(name)).collect();
        Some(Split { calls, wire: Rc::new(Exchange { parts, is_multipart, version }) })
    }
}

fn call(part: &Part, batch: &Request, root: &str, carrier: &str) -> Call {
    let given = Url::new(&part.request.url);
    // Microsoft Graph starts an address with a slash, and still means it from the service's root.
    let is_whole = !given.origin.is_empty() || given.path.starts_with(&[root, "/"].concat());
    let below_root = [root, "/", given.path.trim_start_matches('/')].concat();
    let path = if is_whole { given.path } else { &below_root };
    let url = Url { origin: Url::new(&batch.url).origin, path, ..given }.write();
    let request = Request { url, ..part.request.clone() };
    let call = rest::call(&request);
    Call { carrier: Some(carrier.to_owned()), part: Some(Rc::new(request)), ..call }
}

impl Part {
    /// Whether it cannot run once `other` has failed. An address may start with `$` and an earlier part's id.
    fn falls_with(&self, other: &Self) -> bool {
        let reference = self.request.url.strip_prefix('$').and_then(|url| url.split(['/', '?']).next());
        let is_needed = |name: &String| self.needs.contains(name) || reference == Some(name.as_str());
        (self.group.is_some() && self.group == other.group)
            || other.id.iter().chain(&other.group).any(is_needed)
    }
}

impl Exchange {
    fn at(&self, positions: &[usize]) -> Vec<&Part> {
        positions.iter().filter_map(|position| self.parts.get(*position)).collect()
    }
}

impl Wire for Exchange {
    fn reads(&self, media_type: &str) -> bool {
        if self.is_multipart {
            mentions(media_type, "multipart/")
        } else {
            sniff::label(media_type) == Label::Json
        }
    }

    fn dependents(&self, sent: &[usize]) -> Vec<usize> {
        let mut failed: Vec<_> = (0..self.parts.len()).filter(|at| sent.binary_search(at).is_err()).collect();
        let (mut left, mut dependents) = (sent.to_vec(), Vec::new());
        while let Some(fallen) = failed.pop().and_then(|position| self.parts.get(position)) {
            left.retain(|position| {
                let falls = self.parts.get(*position).is_some_and(|part| part.falls_with(fallen));
                if falls {
                    failed.push(*position);
                    dependents.push(*position);
                }
                !falls
            });
        }
        dependents
    }

    fn prepare(&self, request: &Request, sent: &[usize]) -> Option<Request> {
        if sent.len() == self.parts.len() {
            return Some(request.clone());
        }
        // An edge may send a changed body as text, which would damage a file in it.
        let body = request.body.as_deref().filter(|body| str::from_utf8(body).is_ok())?;
        let items: Vec<_> = self.at(sent).iter().map(|part| part.item).collect();
        let body = if self.is_multipart {
            multipart::only(&request.headers, body, &items)
        } else {
            json::only(body, &items)
        };
        Some(Request { body: Some(body?), ..request.clone() })
    }

    fn read(&self, response: Response, sent: &[usize]) -> Result<Vec<Answer>, Response> {
        let read = if self.is_multipart { multipart::answers } else { json::answers };
        read(&response, &self.at(sent)).ok_or(response)
    }

    fn fail(&self, call: &Call, failure: &Failure) -> Answer {
        let (code, reason) = (digits(failure.status), http::reason(failure.status));
        let error = Object::new().text("code", &code);
        let error = if self.version.get(VERSIONS[1]).is_some() {
            error.raw("message", &Object::new().text("lang", "en").text("value", reason).end())
        } else {
            let detail = |(name, message): &(String, String)| {
                Object::new().text("code", &code).raw("message", message).text("target", name).end()
            };
            let fields = Failure { request: call.request(failure.request), ..*failure }.invalid_fields();
            error
                .text("message", reason)
                .raw("details", &array(&fields.iter().map(detail).collect::<Vec<_>>()))
        };
        Answer::new(failure.status, Object::new().raw("error", &error.end()).end().into_bytes())
    }

    fn join(&self, answers: Vec<Answer>, real: Option<&Response>) -> Option<Response> {
        let mut response = real.cloned().unwrap_or_else(|| Response {
            status: 200,
            headers: self.version.clone(),
            body: Vec::new(),
        });
        if self.is_multipart {
            response.body = multipart::write(&self.parts, &answers, &mut response.headers);
        } else {
            response.headers = json_headers(Some(&response));
            response.body = json::write(&self.parts, &answers);
        }
        Some(response)
    }
}
