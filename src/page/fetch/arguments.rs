//! The page's arguments to `fetch`, read as the browser reads them.

use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;

use super::request::{Settings, is_request};
use crate::body;
use crate::dom::AbortSignal;
use crate::engine::{Engine, engine};
use crate::hook::{Invocation, is_native};
use maple_core::http::{self, Request};
use maple_web::js::{self, Outcome};
use maple_web::plain::{self, JsHeaders};

#[wasm_bindgen]
extern "C" {
    type MaybeIterator;
    #[wasm_bindgen(method, getter, catch)]
    fn next(this: &MaybeIterator) -> Outcome<JsValue>;
}

type Getter = fn(&Settings) -> Outcome;

pub struct Arguments<'a> {
    pub call: &'a Invocation,
    /// Whether the first is a Request.
    pub has_request: bool,
}

impl<'a> Arguments<'a> {
    /// Puts an object's text in its place as the address, since the browser asks for that text only once.
    /// A library beneath us may take objects of its own, and reading a `URL` again does no harm.
    pub fn new(call: &'a Invocation) -> Outcome<Self> {
        let input = call.arg(0);
        let has_request = is_request(&input);
        if !has_request
            && input.is_object()
            && plain::class(&input) != "URL"
            && is_native(&call.original(), "fetch")
        {
            call.args().set(0, body::to_text(&input)?);
        }
        Ok(Self { call, has_request })
    }

    /// A setting of the second argument alone.
    pub fn given(&self, getter: Getter) -> Outcome {
        let init = self.call.arg(1);
        if init.is_object() { getter(init.unchecked_ref()) } else { Ok(JsValue::UNDEFINED) }
    }

    /// A setting of the second argument, or else of the Request that it overrides.
    pub fn setting(&self, getter: Getter) -> Outcome {
        match self.given(getter)? {
            absent if absent.is_undefined() && self.has_request => getter(self.call.arg(0).unchecked_ref()),
            given => Ok(given),
        }
    }

    /// What can abort the call.
    pub fn signal(&self) -> Option<AbortSignal> {
        self.setting(Settings::signal).ok().filter(JsValue::is_object).map(JsCast::unchecked_into)
    }

    /// Changes a setting for this call, and not in the page's own object.
    pub fn replace(&self, name: &str, value: &JsValue) -> Outcome<()> {
        let (init, descriptor) = (Object::create(self.call.arg(1).unchecked_ref::<Object>()), Object::new());
        Reflect::set(&descriptor, &"value".into(), value)?;
        Reflect::set(&descriptor, &"enumerable".into(), &JsValue::TRUE)?;
        Reflect::define_property(&init, &name.into(), &descriptor)?;
        self.call.args().set(1, init.into());
        Ok(())
    }

    /// Replaces the settings that would not read the same a second time, so that what is decided on is what is
    /// sent: a method that is not text, and headers given as an iterator.
    pub fn make_repeatable(&self) -> Outcome<()> {
        let method = self.given(Settings::method)?;
        if !method.is_undefined() && !method.is_string() {
            self.replace("method", &body::to_text(&method)?)?;
        }
        let headers = self.given(Settings::headers)?;
        if headers.is_object() && headers.unchecked_ref::<MaybeIterator>().next()?.is_function() {
            self.replace("headers", &js::array_from(&headers)?.into())?;
        }
        Ok(())
    }

    /// Whether the body is the Request's own.
    pub fn has_own_body(&self) -> bool {
        self.has_request && self.given(Settings::body).is_ok_and(|body| body.is_null_or_undefined())
    }

    /// Whether the body is text in a Blob or a Request, which cannot be read at once.
    pub fn has_slow_body(&self, request: &Request) -> bool {
        let is_blob = || self.given(Settings::body).is_ok_and(|body| plain::blob_type(&body).is_some());
        (self.has_own_body() || is_blob())
            && http::has_body(&request.method)
            && body::is_worth_reading(request.headers.content_type())
    }

    pub fn capture(&self) -> Outcome<Captured> {
        let (input, headers) = (self.call.arg(0), self.setting(Settings::headers)?);
        let request = input.unchecked_ref::<Settings>();
        let body = match self.given(Settings::body)? {
            given if !given.is_null_or_undefined() => given,
            // A Request stands for its own body, which cannot be read at once. Only Blink can be asked if it has one.
            _ if self.has_request && !(engine() == Engine::Blink && request.body()?.is_null()) => {
                input.clone()
            }
            _ => JsValue::NULL,
        };
        Ok(Captured {
            base: plain::base(),
            method: self.setting(Settings::method)?,
            headers: (!headers.is_undefined()).then(|| JsHeaders::new(&headers)).transpose()?,
            body,
            address: if self.has_request { request.url()? } else { input },
        })
    }
}

/// What a call asks for, still in JavaScript.
pub struct Captured {
    address: JsValue,
    base: JsValue,
    method: JsValue,
    /// A `Headers` of our own, if any were given.
    headers: Option<JsHeaders>,
    pub body: JsValue,
}

impl Captured {
    /// Whether it will read the same later.
    pub fn is_fixed(&self) -> bool {
        self.address.is_string() && (self.body.is_null() || self.body.is_string())
    }

    pub fn read(self) -> Outcome<Request> {
        let url = plain::resolved(&self.address, &self.base)?;
        let method = self.method.as_string().map_or("GET".to_owned(), |method| method.to_ascii_uppercase());
        let headers = self.headers.map(|headers| plain::headers(&headers)).unwrap_or_default();
        Ok(body::request(Request { method, url, headers, ..Request::default() }, &self.body))
    }
}
