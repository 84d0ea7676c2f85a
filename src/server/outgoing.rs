//! The arguments of a server's `fetch`. They are never made into a `Request`, which would use up a
//! stream, and lose what a framework or a runtime adds, such as `next` and `dispatcher`.

use wasm_bindgen::prelude::*;

use super::task::wait;
use super::{option, resolver};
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

pub struct Outgoing {
    args: Vec<JsValue>,
    input: JsValue,
    init: JsValue,
}

impl Outgoing {
    pub fn new(args: Vec<JsValue>) -> Self {
        let [input, init] = [0, 1].map(|at| args.get(at).cloned().unwrap_or_default());
        Self { args, input, init }
    }

    /// Whether Next's `fetch` is the caller, and has gone to the network for what it may cache.
    pub fn is_from_next(&self) -> bool {
        js::get(&js::get(&self.init, "next"), "fetchType") == "origin"
    }

    /// A member of `init`, or else of a `Request`.
    pub fn member(&self, name: &str) -> JsValue {
        let given = js::get(&self.init, name);
        if given.is_undefined() && self.is_request() { js::get(&self.input, name) } else { given }
    }

    fn is_request(&self) -> bool {
        js::get(&self.input, "url").is_string()
    }

    fn address(&self) -> JsValue {
        if self.is_request() { js::get(&self.input, "url") } else { self.input.clone() }
    }

    /// `None` for what is not HTTP, or is wrong in a way that `fetch` will itself explain.
    pub fn head(&self) -> Option<Request> {
        let url =
            plain::resolved(&self.address(), &BASE.into()).ok().filter(|url| url.starts_with("http"))?;
        let headers = self.member("headers");
        let headers = headers.is_truthy().then(|| js::construct("Headers", &[&headers])).transpose().ok()?;
        let method = self.member("method").as_string().unwrap_or("GET".to_owned()).to_ascii_uppercase();
        Some(Request {
            method,
            url,
            headers: headers.as_ref().map(plain::headers).unwrap_or_default(),
            ..Request::default()
        })
    }

    /// Adds the body as the codecs take it. A stream can be read only once, so it is left unread.
    pub async fn with_body(&self, head: Request) -> Request {
        match option(&self.init, "body") {
            Some(body) if is_blob(&body) => {
                plain::with_content(head, &self.content().await.unwrap_or(body), MAX_BYTES)
            }
            Some(body) => plain::with_content(head, &body, MAX_BYTES),
            None if js::flag(&self.input, "body") => resolver::with_body(head, &self.input).await,
            None => head,
        }
    }

    /// The whole body as a buffer, if reading it leaves it there to be sent.
    pub async fn content(&self) -> Outcome {
        match option(&self.init, "body") {
            Some(body) if is_blob(&body) || plain::class(&body) == "FormData" => {
                wait(js::call(&js::construct("Response", &[&body])?, "arrayBuffer", &[])).await
            }
            Some(body) => Err(body),
            None => resolver::content(&self.input).await,
        }
    }

    /// The caller's own, unless there is something to change.
    pub async fn arguments(&self, changes: Changes) -> Outcome<Vec<JsValue>> {
        let is_changed = changes.url.is_some() || changes.body.is_some() || !changes.headers.is_empty();
        let Some(head) = is_changed.then(|| self.head()).flatten() else { return Ok(self.args.clone()) };
        let Request { url, headers, .. } = resolver::changed(head, &changes);
        let init = js::call(&js::global("Object"), "assign", &[&js::object(&[]), &self.init])?;
        for name in MEMBERS.split(' ').filter(|_| self.is_request()) {
            js::set(&init, name, &self.member(name));
        }
        js::set(&init, "headers", &plain::pairs(&headers));
        if let Some(body) = changes.body {
            js::set(&init, "body", &plain::view(&body));
        } else if option(&init, "body").is_none() && self.is_request() {
            js::set(&init, "body", &resolver::content(&self.input).await?);
        }
        let is_relative = js::construct("URL", &[&self.address()]).is_err();
        let url = match changes.url {
            None => self.address(),
            Some(_) if is_relative => Url { origin: "", ..Url::new(&url) }.write().into(),
            Some(_) => url.into(),
        };
        Ok(vec![url, init])
    }

    /// Gives a constructed `Response` the address that one from `fetch` has.
    pub fn locate(&self, response: &JsValue, real: Option<&JsValue>) {
        let redirected = real.filter(|real| js::flag(real, "redirected"));
        let asked = || Some(Url { fragment: None, ..Url::new(&self.head()?.url) }.write());
        let url = redirected.map_or_else(|| asked().into(), |real| js::get(real, "url"));
        for (name, value) in [("url", url), ("redirected", redirected.is_some().into())] {
            let described = js::object(&[("value", &value), ("configurable", &JsValue::TRUE)]);
            js::run(&js::global("Object"), "defineProperty", &[response, &name.into(), &described]);
        }
    }
}

/// Whether a body is a Blob that is small enough to read.
fn is_blob(body: &JsValue) -> bool {
    matches!(plain::class(body).as_str(), "Blob" | "File") && js::number(body, "size") <= MAX_BYTES as f64
}
