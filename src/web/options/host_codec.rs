//! A codec that a host wrote in JavaScript. Whatever it throws or gets wrong leaves the response
//! untouched, and can never let a call that is mocked as failed reach the server.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::Given;
use crate::js;
use crate::plain;
use maple_core::codec::{Access, Answer, Call, Codec, Failure, Split, Wire, purpose, rest::Rest};
use maple_core::http::{self, Headers, Request, Response};
use maple_core::recipe::{Entry, key};

/// The codec, and the options whose logger hears of its faults.
#[derive(Clone)]
pub struct HostCodec(pub JsValue, pub Given);

struct Exchange {
    codec: HostCodec,
    /// The objects that `split` gave, which the other methods get back.
    calls: Vec<JsValue>,
    /// The positions of those that were sent, when not all were.
    sent: std::cell::RefCell<Option<Vec<usize>>>,
}

impl HostCodec {
    fn call(&self, method: &str, args: &[&JsValue]) -> Option<JsValue> {
        let result = js::call(&self.0, method, args)
            .inspect_err(|error| self.1.threw(&["a codec's ", method].concat(), error));
        result.ok().filter(JsValue::is_object)
    }

    fn calls(&self, request: &Request) -> Option<Vec<JsValue>> {
        Some(js::items(&self.call("split", &[&plain_request(request)])?))
    }
}

impl Codec for HostCodec {
    fn split(&self, request: &Request, _: &[Entry]) -> Option<Split> {
        let given = self.calls(request)?;
        let call = |given: &JsValue| {
            let key = js::text(given, "key").unwrap_or_default();
            if let Some(problem) = key::problem(&key) {
                self.1.warn(&["the key \"", &key, "\" that a codec gave ", problem].concat());
                return None;
            }
            let (operation, input) = (key::label(&key).to_owned(), js::get(given, "input"));
            let access = match js::get(given, "write").as_bool() {
                Some(true) => Access::Mutation,
                None if !http::is_safe(&request.method) => Access::Unstated,
                _ => Access::Read,
            };
            let names: Vec<_> = operation.split(['.', '/']).collect();
            let purpose = purpose::of_names(&names, access != Access::Read);
            let input = if input.is_undefined() {
                request.body.clone().unwrap_or_default()
            } else {
                js::json_text(&input).ok()?.into_bytes()
            };
            Some(Call {
                key,
                operation,
                access,
                purpose,
                input,
                variant: Some(request.url.clone()),
                ..Call::default()
            })
        };
        let calls = given.iter().map(call).collect::<Option<_>>()?;
        Some(Split {
            calls,
            wire: Rc::new(Exchange { codec: self.clone(), calls: given, sent: None.into() }),
        })
    }
}

impl Exchange {
    fn calls_at(&self, positions: Option<&[usize]>) -> JsValue {
        let is_wanted = |at: &usize| positions.is_none_or(|positions| positions.contains(at));
        let calls: Vec<_> =
            self.calls.iter().enumerate().filter(|(at, _)| is_wanted(at)).map(|(_, call)| call).collect();
        js::array(&calls).into()
    }
}

impl Wire for Exchange {
    fn prepare(&self, request: &Request, sent: &[usize]) -> Option<Request> {
        self.sent.replace(Some(sent.to_vec()));
        let mut prepared = request.clone();
        if js::get(&self.codec.0, "prepare").is_function() {
            let given = self.codec.call("prepare", &[&plain_request(request), &self.calls_at(Some(sent))])?;
            prepared.url = js::text(&given, "url")
                .and_then(|url| plain::absolute(&url.into()).ok())
                .unwrap_or(prepared.url);
            prepared.headers = headers_of(&given).unwrap_or(prepared.headers);
            prepared.body = js::text(&given, "body").map(String::into_bytes).or(prepared.body);
        }
        // The codec's own reading of what would be sent must show the other calls gone.
        let keys = |calls: Vec<JsValue>| calls.iter().map(|call| js::text(call, "key")).collect::<Vec<_>>();
        let is_split =
            || self.codec.calls(&prepared).map(keys) == Some(keys(js::items(&self.calls_at(Some(sent)))));
        (sent.len() == self.calls.len() || is_split()).then_some(prepared)
    }

    fn read(&self, response: Response, count: usize) -> Result<Vec<Answer>, Response> {
        let calls = self.calls_at(self.sent.borrow().as_deref());
        let answer = |given: &JsValue| {
            let body = js::json_text(&js::get(given, "body")).ok()?;
            Some(Answer::new(status_of(given).unwrap_or(response.status), body.into_bytes()))
        };
        let given = self.codec.call("read", &[&plain_response(&response), &calls]);
        let answers =
            given.and_then(|given| js::items(&given).iter().map(answer).collect::<Option<Vec<_>>>());
        answers.filter(|answers| answers.len() == count).ok_or(response)
    }

    fn fail(&self, call: &Call, failure: &Failure) -> Answer {
        Rest.fail(call, failure)
    }

    fn join(&self, answers: Vec<Answer>, real: Option<&Response>) -> Option<Response> {
        let answers: Vec<_> = answers
            .iter()
            .map(|answer| js::object(&[("status", &answer.status.into()), ("body", &text(&answer.body))]))
            .collect();
        let answers = js::array(&answers.iter().collect::<Vec<_>>());
        let given = self
            .codec
            .call("join", &[&self.calls_at(None), &answers, &real.map(plain_response).unwrap_or_default()])?;
        Some(Response {
            status: status_of(&given).unwrap_or(200),
            headers: headers_of(&given).unwrap_or_else(|| maple_core::codec::json_headers(real)),
            body: js::json_text(&js::get(&given, "body")).ok()?.into_bytes(),
        })
    }
}

fn text(bytes: &[u8]) -> JsValue {
    String::from_utf8_lossy(bytes).as_ref().into()
}

fn status_of(given: &JsValue) -> Option<u16> {
    Some(js::number(given, "status") as u16).filter(|status| (200..600).contains(status))
}

fn headers_of(given: &JsValue) -> Option<Headers> {
    let headers = Some(js::get(given, "headers")).filter(JsValue::is_object)?;
    Some(plain::headers(&js::construct("Headers", &[&headers]).ok()?))
}

fn plain_request(request: &Request) -> JsValue {
    let Request { method, url, headers, body, .. } = request;
    let body = body.as_deref().map(text).unwrap_or_default();
    js::object(&[
        ("method", &method.into()),
        ("url", &url.into()),
        ("headers", &plain::record(headers)),
        ("body", &body),
    ])
}

fn plain_response(response: &Response) -> JsValue {
    js::object(&[
        ("status", &response.status.into()),
        ("headers", &plain::record(&response.headers)),
        ("body", &text(&response.body)),
    ])
}
