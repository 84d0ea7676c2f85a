//! A codec that a host wrote in JavaScript. Whatever it throws or gets wrong leaves the response
//! untouched, and can never let a call that is mocked as failed reach the server.

use std::rc::Rc;

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use super::given::Given;
use crate::js::{self, Outcome};
use crate::plain::{self, JsHeaders};
use maple_core::codec::{self, Access, Answer, Call, Codec, Failure, Split, Wire, purpose, rest::Rest};
use maple_core::http::{self, Headers, Request, Response};
use maple_core::recipe::{Entry, key};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type JsCodec;
    #[wasm_bindgen(method, getter, catch)]
    fn split(this: &JsCodec) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn prepare(this: &JsCodec) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn read(this: &JsCodec) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn join(this: &JsCodec) -> Outcome<JsValue>;

    type JsCall;
    #[wasm_bindgen(method, getter, catch)]
    fn key(this: &JsCall) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn input(this: &JsCall) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn write(this: &JsCall) -> Outcome<JsValue>;

    /// A request, a response or one call's answer.
    type Message;
    #[wasm_bindgen(method, getter, catch)]
    fn url(this: &Message) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn status(this: &Message) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn headers(this: &Message) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn body(this: &Message) -> Outcome<JsValue>;
    #[wasm_bindgen(method, setter)]
    fn set_method(this: &Message, method: &str);
    #[wasm_bindgen(method, setter)]
    fn set_url(this: &Message, url: &str);
    #[wasm_bindgen(method, setter)]
    fn set_status(this: &Message, status: u16);
    #[wasm_bindgen(method, setter)]
    fn set_headers(this: &Message, headers: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_body(this: &Message, body: &JsValue);
}

type Method = fn(&JsCodec) -> Outcome;

#[derive(Clone)]
pub struct HostCodec {
    codec: JsCodec,
    /// Its logger hears of the codec's faults.
    options: Given,
}

struct HostWire {
    codec: HostCodec,
    /// The objects that `split` gave, which the other methods get back.
    calls: Array,
}

impl HostCodec {
    /// Gives `None` for a value that lacks a codec's methods.
    pub fn new(given: JsValue, options: &Given) -> Option<Self> {
        let codec = Self { codec: given.unchecked_into(), options: options.clone() };
        (codec.has(JsCodec::split) && codec.has(JsCodec::read) && codec.has(JsCodec::join)).then_some(codec)
    }

    fn has(&self, method: Method) -> bool {
        method(&self.codec).is_ok_and(|method| method.is_function())
    }

    fn call(&self, name: &str, method: Method, args: &Array) -> Option<JsValue> {
        let result = method(&self.codec)
            .and_then(|method| method.unchecked_ref::<Function>().apply(&self.codec, args));
        let result = result.inspect_err(|error| self.options.threw(&format!("a codec's {name}"), error));
        result.ok().filter(JsValue::is_object)
    }

    fn calls(&self, request: &Request) -> Option<Array> {
        js::array_from(&self.call("split", JsCodec::split, &Array::of1(&Message::of_request(request)))?).ok()
    }

    fn read_call(&self, given: &JsCall, request: &Request) -> Option<Call> {
        let key = given.key().ok().and_then(|key| key.as_string()).unwrap_or_default();
        if let Some(problem) = key::problem(&key) {
            self.options.warn(&format!("the key \"{key}\" that a codec gave {problem}"));
            return None;
        }
        let access = match given.write().ok()?.as_bool() {
            Some(true) => Access::Mutation,
            None if !http::is_safe(&request.method) => Access::Unstated,
            _ => Access::Read,
        };
        let operation = key::label(&key).to_owned();
        let names: Vec<_> = operation.split(['.', '/']).collect();
        let purpose = purpose::of_names(&names, access != Access::Read);
        let input = match given.input().ok()? {
            input if input.is_undefined() => request.body.clone().unwrap_or_default(),
            input => js::json_text(&input).ok()?.into_bytes(),
        };
        let variant = Some(request.url.clone());
        Some(Call { key, operation, access, purpose, input, variant, ..Call::default() })
    }
}

impl Codec for HostCodec {
    fn split(&self, request: &Request, _: &[Entry]) -> Option<Split> {
        let given = self.calls(request)?;
        let calls =
            given.iter().map(|call| self.read_call(call.unchecked_ref(), request)).collect::<Option<_>>()?;
        Some(Split { calls, wire: Rc::new(HostWire { codec: self.clone(), calls: given }) })
    }
}

impl HostWire {
    fn calls_at(&self, positions: Option<&[usize]>) -> Array {
        let is_wanted = |at: &usize| positions.is_none_or(|positions| positions.contains(at));
        self.calls.iter().enumerate().filter(|(at, _)| is_wanted(at)).map(|(_, call)| call).collect()
    }
}

impl Wire for HostWire {
    fn prepare(&self, request: &Request, sent: &[usize]) -> Option<Request> {
        let mut prepared = request.clone();
        if self.codec.has(JsCodec::prepare) {
            let args = Array::of2(&Message::of_request(request), &self.calls_at(Some(sent)));
            let given: Message = self.codec.call("prepare", JsCodec::prepare, &args)?.unchecked_into();
            let url = Some(given.url().ok()?).filter(JsValue::is_string);
            prepared.url = url.and_then(|url| plain::absolute(&url).ok()).unwrap_or(prepared.url);
            prepared.headers = given.read_headers().unwrap_or(prepared.headers);
            prepared.body = given.body().ok()?.as_string().map(String::into_bytes).or(prepared.body);
        }
        // The codec's own reading of what would be sent must show the other calls gone.
        let keys = |calls: Array| {
            calls.iter().map(|call| call.unchecked_ref::<JsCall>().key().ok()).collect::<Vec<_>>()
        };
        let is_split = || self.codec.calls(&prepared).map(keys) == Some(keys(self.calls_at(Some(sent))));
        (sent.len() == self.calls.length() as usize || is_split()).then_some(prepared)
    }

    fn read(&self, response: Response, sent: &[usize]) -> Result<Vec<Answer>, Response> {
        let args = Array::of2(&Message::of_response(&response), &self.calls_at(Some(sent)));
        let answer = |given: JsValue| {
            let given = given.unchecked_ref::<Message>();
            Some(Answer::new(given.read_status().unwrap_or(response.status), given.read_body()?))
        };
        let given =
            self.codec.call("read", JsCodec::read, &args).and_then(|given| js::array_from(&given).ok());
        let answers = given.and_then(|given| given.iter().map(answer).collect::<Option<Vec<_>>>());
        answers.filter(|answers| answers.len() == sent.len()).ok_or(response)
    }

    fn fail(&self, call: &Call, failure: &Failure) -> Answer {
        Rest.fail(call, failure)
    }

    fn join(&self, answers: Vec<Answer>, real: Option<&Response>) -> Option<Response> {
        let answers: Array =
            answers.iter().map(|answer| Message::of_answer(answer.status, &answer.body)).collect();
        let args = Array::of3(&self.calls_at(None), &answers, &real.map(Message::of_response).into());
        let given: Message = self.codec.call("join", JsCodec::join, &args)?.unchecked_into();
        Some(Response {
            status: given.read_status().unwrap_or(200),
            headers: given.read_headers().unwrap_or_else(|| codec::json_headers(real)),
            body: given.read_body()?,
        })
    }
}

impl Message {
    fn of_request(request: &Request) -> Self {
        let message: Self = js::blank();
        message.set_method(&request.method);
        message.set_url(&request.url);
        message.set_headers(&plain::record(&request.headers));
        message.set_body(&request.body.as_deref().map(plain::text).unwrap_or_default());
        message
    }

    fn of_answer(status: u16, body: &[u8]) -> Self {
        let message: Self = js::blank();
        message.set_status(status);
        message.set_body(&plain::text(body));
        message
    }

    fn of_response(response: &Response) -> Self {
        let message = Self::of_answer(response.status, &response.body);
        message.set_headers(&plain::record(&response.headers));
        message
    }

    fn read_status(&self) -> Option<u16> {
        Some(self.status().ok()?.as_f64()? as u16).filter(|status| (200..600).contains(status))
    }

    fn read_headers(&self) -> Option<Headers> {
        let headers = JsHeaders::new(&self.headers().ok().filter(JsValue::is_object)?).ok()?;
        Some(plain::headers(&headers))
    }

    fn read_body(&self) -> Option<Vec<u8>> {
        js::json_text(&self.body().ok()?).ok().map(String::into_bytes)
    }
}
