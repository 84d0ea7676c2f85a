//! REST: one request is one call, keyed by its method and path. It claims whatever reaches it.

use std::rc::Rc;

use super::rpc::{self, Methods};
use super::{
    Access, Answer, Call, Codec, Failure, Framing, Purpose, Split, Wire, Worth, grpc, inertia, purpose, sniff,
};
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

pub(super) fn call(request: &Request) -> Call {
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
                [only] => rpc::purpose(only),
                _ => Purpose::Data,
            },
            access: Access::Methods(names),
            ..call
        },
        Some(Methods { names, .. }) => Call { access: Access::Methods(names), ..call },
        None => call,
    }
}

/// A whole response as an answer, whose body is the JSON without a guard or gRPC-web's frames.
pub fn answer(response: Response) -> Answer {
    let Response { status, headers, body } = response;
    let is_framed = headers.content_type().starts_with("application/grpc");
    let mut answer = Answer { headers, dialect: Some(Dialect::Json), ..Answer::new(status, body) };
    let (guard, json, trailers) = match (sniff::cut_guard(&answer.body), is_framed) {
        (([], _), false) => return answer,
        ((guard, json), false) => (guard, json, &[][..]),
        _ => match grpc::only_message(&answer.body) {
            Some((json, trailers)) => (&[][..], json, trailers),
            None if http::is_ok(status) => return Answer { worth: Worth::Nothing, ..answer },
            None => return answer,
        },
    };
    (answer.frame, answer.body) = (Some((guard.to_vec(), trailers.to_vec())), json.to_vec());
    answer
}

impl Wire for Rest {
    fn prepare(&self, request: &Request, _: &[usize]) -> Option<Request> {
        Some(request.clone())
    }

    fn read(&self, response: Response, _: &[usize]) -> Result<Vec<Answer>, Response> {
        Ok(vec![answer(response)])
    }

    fn fail(&self, _: &Call, failure: &Failure) -> Answer {
        if let Some(answer) = grpc::failure(failure).or_else(|| inertia::failure(failure)) {
            return answer;
        }
        let asked = &failure.request.headers;
        if asked.get("x-sveltekit-action").is_some() {
            let body =
                failure::of_form_action(failure.status, failure.request.body.as_deref().unwrap_or_default());
            return Answer { headers: super::json_headers(None), ..Answer::new(failure.status, body) };
        }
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
                answer: failure.answer,
                request_body: failure.request.body.as_deref(),
            },
        );
        let mut headers = Headers::default();
        headers.set("content-type", &media_type);
        // A client that is used to a guard on errors may cut it off unseen.
        let frame = failure.real_error.and_then(|error| error.frame.clone());
        Answer { headers, frame, ..Answer::new(failure.status, body) }
    }

    fn join(&self, mut answers: Vec<Answer>, _: Option<&Response>) -> Option<Response> {
        let Answer { status, headers, body, frame, .. } = answers.pop()?;
        let body = match frame {
            None => body,
            Some((guard, trailers)) if trailers.is_empty() => [guard, body].concat(),
            Some((_, trailers)) => [grpc::message(&body), trailers].concat(),
        };
        Some(Response { status, headers, body })
    }

    fn framing(&self) -> Framing {
        Framing::Bare
    }
}
