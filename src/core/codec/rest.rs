//! REST: one request is one call, keyed by its method and path. It claims whatever reaches it.

use std::rc::Rc;

use super::rpc::{self, Methods};
use super::{Access, Answer, Call, Codec, Failure, Framing, Purpose, Split, Wire, purpose};
use crate::http::{self, Headers, Request, Response, Url};
use crate::recipe::{Entry, key, path};
use crate::reshape::{Dialect, failure};
use crate::words::{listed, mentions};

/// The REST codec.
pub struct Rest;

impl Codec for Rest {
    fn split(&self, request: &Request, _: &[Entry]) -> Option<Split> {
        Some(split(request))
    }
}

/// Any request, as one call.
pub fn split(request: &Request) -> Split {
    Split { calls: vec![call(request)], wire: Rc::new(Rest) }
}

/// A request's key, by the host's path templates where one fits.
pub fn key_of(request: &Request, templates: &[String]) -> String {
    format!("rest:{} {}", method_of(request), path::pattern(Url::new(&request.url).path, templates))
}

/// The method that a request means. Rails and Laravel forms post, and name theirs in a field.
fn method_of(request: &Request) -> String {
    // Some servers obey an override on a GET too.
    let may_override =
        || mentions(&request.url, "_method") || request.headers.get("x-http-method-override").is_some();
    if request.method != "POST" && !(request.method == "GET" && may_override()) {
        return request.method.clone();
    }
    let input = request.body.as_ref().filter(|body| mentions(body, "_method")).cloned().unwrap_or_default();
    let params = Call { input, ..Call::default() }.all_params(request);
    let field = params.iter().find(|param| param.path == "_method").map(|param| param.value.as_str());
    let meant = request.headers.get("x-http-method-override").or(field).map(str::to_ascii_uppercase);
    meant.filter(|meant| listed("PUT PATCH DELETE", meant)).unwrap_or_else(|| request.method.clone())
}

fn call(request: &Request) -> Call {
    let url = Url::new(&request.url);
    let key = key_of(request, &[]);
    let input = request.body.clone().unwrap_or_default();
    let variant = (!request.partial).then(|| Url { fragment: None, ..url }.write());
    let method = key::rest(&key).unwrap_or_default().0;
    let access = match method {
        "POST" => Access::Posted,
        _ if http::is_safe(method) => Access::Read,
        _ => Access::Mutation,
    };
    let (operation, purpose) = (key::label(&key).to_owned(), purpose::of_request(request, method));
    let call = Call { key, operation, access, purpose, input, variant, ..Call::default() };
    if call.access != Access::Posted {
        return call;
    }
    if let Some(action) = request.headers.get("next-action") {
        let (operation, keys) = (format!("server action {action}"), vec![format!("action:{action}")]);
        return Call { operation, keys, access: Access::Unstated, purpose: Purpose::Data, ..call };
    }
    match rpc::methods(request) {
        Some(Methods { shared_by: Some(protocol), names }) => Call {
            operation: names.join(", "),
            keys: names.iter().map(|name| format!("{protocol}:{name}")).collect(),
            purpose: match names.as_slice() {
                [only] => purpose::of_names(&only.split(['.', '/']).collect::<Vec<_>>(), true),
                _ => Purpose::Data,
            },
            access: Access::Methods(names),
            ..call
        },
        Some(Methods { names, .. }) => Call { access: Access::Methods(names), ..call },
        None => call,
    }
}

impl Wire for Rest {
    fn prepare(&self, request: &Request, _: &[usize]) -> Option<Request> {
        Some(request.clone())
    }

    fn read(&self, response: Response, _: usize) -> Result<Vec<Answer>, Response> {
        let Response { status, headers, body } = response;
        Ok(vec![Answer { headers, dialect: Some(Dialect::Json), ..Answer::new(status, body) }])
    }

    fn fail(&self, _: &Call, failure: &Failure) -> Answer {
        let asked = &failure.request.headers;
        let accept =
            [asked.get("accept").unwrap_or_default(), asked.content_type(), failure.media_type].join(",");
        let (media_type, body) = failure::body(
            failure.status,
            &failure::Hints {
                shape: failure.shape.map(str::as_bytes),
                recorded: failure.real_error.map(|error| error.body.as_slice()),
                recorded_type: failure.real_error.map(|error| error.headers.content_type()),
                template: failure.template.map(str::as_bytes),
                accept: &accept,
                request_body: failure.request.body.as_deref(),
            },
        );
        let mut headers = Headers::default();
        headers.set("content-type", &media_type);
        Answer { headers, ..Answer::new(failure.status, body) }
    }

    fn join(&self, mut answers: Vec<Answer>, _: Option<&Response>) -> Option<Response> {
        answers.pop().map(|Answer { status, headers, body, .. }| Response { status, headers, body })
    }

    fn framing(&self) -> Framing {
        Framing::Bare
    }
}
