//! The arguments of a server's `fetch`. They are never made into a `Request`, which would use up a
//! stream, and lose what a framework or a runtime adds, such as `next` and `dispatcher`.

use js_sys::{Array, Object, Reflect};
use serde_json::json;
use wasm_bindgen::prelude::*;

use super::{changed, with_body};
use crate::convert::{member_named, shallow_copy};
use crate::message::{Init, JsResponse, Message, Signal};
use maple_core::http::{Request, Url};
use maple_core::json::MAX_BYTES;
use maple_core::resolve::Changes;
use maple_web::js::{self, Outcome};
use maple_web::plain;

/// What a relative address is read against. Only a framework's `fetch` takes one, and gets it back as it was.
const BASE: &str = "http://localhost/";
/// The members of a `Request` that say how it is sent.
const MEMBERS: &str =
    "method cache credentials integrity keepalive mode redirect referrer referrerPolicy signal";

members!(struct NextInit { next: "next" });
members!(struct NextOptions { fetch_type: "fetchType" });
members!(struct Blob { size: "size" });

pub struct Outgoing {
    pub args: Array,
    /// The first argument, if it is a `Request`.
    request: Option<Message>,
    init: Message,
}

impl Outgoing {
    pub fn new(args: Array) -> Outcome<Self> {
        let (input, init) = (Message(args.get(0)), Message(args.get(1)));
        Ok(Self { request: input.url()?.is_string().then_some(input), init, args })
    }

    /// Whether Next's `fetch` is the caller, and has gone to the network for what it may cache.
    pub fn is_from_next(&self) -> Outcome<bool> {
        Ok(*NextOptions(NextInit(self.init.0.clone()).next()?.value).fetch_type()? == "origin")
    }

    /// A member of `init`, or else of the `Request`.
    fn member(&self, getter: impl Fn(&Message) -> Outcome) -> Outcome {
        match (getter(&self.init)?, &self.request) {
            (given, Some(request)) if given.is_undefined() => getter(request),
            (given, _) => Ok(given),
        }
    }

    pub fn signal(&self) -> Outcome<Signal> {
        self.member(|message| Ok(message.signal()?.value)).map(Signal)
    }

    fn address(&self) -> Outcome {
        self.request.as_ref().map_or(Ok(self.args.get(0)), |request| Ok(request.url()?.value))
    }

    /// `None` for what is not HTTP, or is wrong in a way that `fetch` will itself explain.
    pub fn head(&self) -> Option<Request> {
        let url = plain::resolved(&self.address().ok()?, &BASE.into())
            .ok()
            .filter(|url| url.starts_with("http"))?;
        let headers = self.member(|message| Ok(message.headers()?.value)).ok()?;
        let headers = headers.is_truthy().then(|| plain::JsHeaders::new(&headers)).transpose().ok()?;
        let method = self.member(|message| Ok(message.method()?.value)).ok()?.as_string();
        Some(Request {
            method: method.as_deref().unwrap_or("GET").to_ascii_uppercase(),
            url,
            headers: headers.map(|headers| plain::headers(&headers)).unwrap_or_default(),
            ..Request::default()
        })
    }

    /// Adds the body as the codecs take it. A stream can be read only once, so it is left unread.
    pub async fn with_body(&self, head: Request) -> Outcome<Request> {
        Ok(match (self.init.body()?.given(), &self.request) {
            (Some(body), _) if is_small_blob(&body)? => {
                plain::with_content(head, &self.content().await.unwrap_or(body), MAX_BYTES)
            }
            (Some(body), _) => plain::with_content(head, &body, MAX_BYTES),
            (None, Some(request)) if request.body()?.is_truthy() => with_body(head, request).await,
            (None, _) => head,
        })
    }

    /// The whole body as a buffer, if reading it leaves it there to be sent.
    pub async fn content(&self) -> Outcome {
        match (self.init.body()?.given(), &self.request) {
            (Some(body), _) if is_small_blob(&body)? || plain::class(&body) == "FormData" => {
                Message(JsResponse::new(&body, &js::blank())?.into()).buffer().await
            }
            (None, Some(request)) => request.peek().await,
            _ => Err(js::error("TypeError", "The body can be read only once.")),
        }
    }

    /// The caller's own, unless there is something to change.
    pub async fn arguments(&self, changes: Changes) -> Outcome<Array> {
        let is_changed = changes.url.is_some() || changes.body.is_some() || !changes.headers.is_empty();
        let Some(head) = is_changed.then(|| self.head()).flatten() else { return Ok(self.args.clone()) };
        let Request { url, headers, .. } = changed(head, &changes);
        let init: Init = shallow_copy(&self.init.0)?.unchecked_into();
        for name in MEMBERS.split(' ').filter(|_| self.request.is_some()) {
            Reflect::set(&init, &name.into(), &self.member(|message| member_named(&message.0, name))?)?;
        }
        init.set_headers(&plain::pairs(&headers));
        match (changes.body, &self.request) {
            (Some(body), _) => init.set_body(&plain::view(&body)),
            (None, Some(request)) if self.init.body()?.is_null_or_undefined() => {
                init.set_body(&request.peek().await?)
            }
            (None, _) => {}
        }
        let address = self.address()?;
        let is_relative = plain::resolved(&address, &JsValue::UNDEFINED).is_err();
        let url = match changes.url {
            None => address,
            Some(_) if is_relative => Url { origin: "", ..Url::new(&url) }.write().into(),
            Some(_) => url.into(),
        };
        Ok(Array::of2(&url, &init))
    }

    /// Gives a constructed `Response` the address that one from `fetch` has.
    pub fn set_address(&self, response: &JsValue, real: Option<&Message>) -> Outcome<()> {
        let (url, redirected) = match real {
            Some(real) if real.redirected()?.is_truthy() => (real.url()?.as_string(), true),
            _ => (self.head().map(|head| Url { fragment: None, ..Url::new(&head.url) }.write()), false),
        };
        let members = json!({
            "url": { "value": url, "configurable": true },
            "redirected": { "value": redirected, "configurable": true },
        });
        Object::define_properties(response.unchecked_ref::<Object>(), js::data(&members).unchecked_ref());
        Ok(())
    }
}

fn is_small_blob(body: &JsValue) -> Outcome<bool> {
    let is_blob = matches!(plain::class(body).as_str(), "Blob" | "File");
    Ok(is_blob && Blob(body.clone()).size()?.as_f64() <= Some(MAX_BYTES as f64))
}
