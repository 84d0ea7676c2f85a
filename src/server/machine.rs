//! The platform's traits, over JavaScript's globals and over what the shim lends from Node.

use wasm_bindgen::prelude::*;

use super::message;
use super::task::wait;
use maple_backend::cli::Terminal;
use maple_backend::connector::Machine;
use maple_backend::connector::file::Git;
use maple_backend::platform::{Body, Clock, Fallible, Files, Http, Reader, Timer};
use maple_core::http::{Headers, Request, Response};
use maple_web::js::{self, Outcome};
use maple_web::plain;

/// How long a store or a route may take to answer.
const TIME_OUT_MS: u32 = 10_000;

/// An object of pkg-template/server/machine.ts, or for a store the options that may hold its own `fetch`.
pub struct Lent(pub JsValue);

impl Lent {
    pub async fn ask(&self, method: &str, args: &[&JsValue]) -> Fallible<JsValue> {
        wait(js::call(&self.0, method, args)).await.map_err(message)
    }

    async fn bytes(&self, method: &str, args: &[&JsValue]) -> Fallible<Option<Vec<u8>>> {
        let read = self.ask(method, args).await?;
        Ok((!read.is_null_or_undefined()).then(|| plain::bytes(&read)))
    }
}

impl Clock for Lent {
    fn now(&self) -> i64 {
        js_sys::Date::now() as i64
    }
}

impl Timer for Lent {
    async fn sleep(&self, milliseconds: i64) {
        drop(wait(Ok(timer(milliseconds as f64, &JsValue::UNDEFINED).0)).await);
    }
}

/// A promise of `value` after a time, and the handle that cancels it.
pub fn timer(milliseconds: f64, value: &JsValue) -> (JsValue, JsValue) {
    // A longer delay would overflow, and fire at once.
    let (delay, mut handle) = (milliseconds.min(i32::MAX.into()).into(), JsValue::UNDEFINED);
    let promise = js_sys::Promise::new(&mut |resolve, _| {
        handle = js::call(&js::globals(), "setTimeout", &[&resolve, &delay, value]).unwrap_or_default();
    });
    (promise.into(), handle)
}

impl Machine for Lent {
    fn random(&self) -> Fallible<u128> {
        let filled = js::call(&js::global("crypto"), "getRandomValues", &[&plain::view(&[0; 16])]);
        let bytes = plain::bytes(&filled.map_err(message)?).try_into();
        bytes.map(u128::from_be_bytes).map_err(|_| "crypto.getRandomValues gave no bytes".to_owned())
    }
}

impl Http for Lent {
    async fn send(&self, request: Request, most: usize) -> Fallible<Response> {
        let init = js::object(&[
            ("method", &request.method.into()),
            ("headers", &plain::pairs(&request.headers)),
            ("body", &request.body.as_deref().map(plain::view).unwrap_or_default()),
            (
                "signal",
                &js::call(&js::global("AbortSignal"), "timeout", &[&TIME_OUT_MS.into()]).map_err(message)?,
            ),
        ]);
        let fetch = super::option(&self.0, "fetch").unwrap_or_else(|| js::global("fetch"));
        let real = wait(js::apply(&fetch, &JsValue::UNDEFINED, &[&request.url.into(), &init]))
            .await
            .map_err(message)?;
        let mut stream = Stream::of(&real);
        let body = stream.capped(most).await?;
        if body.is_none() {
            stream.cancel().await;
        }
        let body = body.ok_or("its answer is too long")?;
        Ok(Response { status: js::number(&real, "status") as u16, headers: headers_of(&real), body })
    }
}

impl Reader for Lent {
    async fn read(&self, path: &str, most: usize) -> Fallible<Option<Vec<u8>>> {
        self.bytes("read", &[&path.into(), &most.into()]).await.map_err(|cause| format!("{path}: {cause}"))
    }
}

impl Files for Lent {
    async fn write(&self, path: &str, bytes: &[u8]) -> Fallible<()> {
        self.ask("write", &[&path.into(), &plain::view(bytes)]).await.map(drop)
    }

    async fn remove(&self, path: &str) -> Fallible<()> {
        self.ask("remove", &[&path.into()]).await.map(drop)
    }

    async fn list(&self, folder: &str) -> Fallible<Vec<String>> {
        Ok(js::texts(&self.ask("list", &[&folder.into()]).await?))
    }
}

impl Git for Lent {
    async fn git(&self, cwd: &str, args: &[&str]) -> Option<String> {
        self.ask("git", &[&cwd.into(), &js::data(args)]).await.ok()?.as_string()
    }
}

impl Terminal for Lent {
    async fn input(&self, most: usize) -> Fallible<Option<Vec<u8>>> {
        self.bytes("input", &[&most.into()]).await
    }

    fn typescript(&self) -> Option<String> {
        js::call(&self.0, "typescript", &[]).ok()?.as_string()
    }

    async fn generate(&self, router: &str, export: &str) -> Fallible<Option<String>> {
        Ok(self.ask("generate", &[&router.into(), &export.into()]).await?.as_string())
    }
}

/// The body of a `Request` or a `Response`, untouched until its first piece is asked for.
pub struct Stream {
    body: JsValue,
    reader: Option<JsValue>,
}

impl Stream {
    pub fn of(message: &JsValue) -> Self {
        Self { body: js::get(message, "body"), reader: None }
    }

    async fn cancel(self) {
        drop(wait(js::call(&self.reader.unwrap_or(self.body), "cancel", &[])).await);
    }
}

impl Body for Stream {
    async fn next(&mut self) -> Fallible<Option<Vec<u8>>> {
        if self.body.is_null_or_undefined() {
            return Ok(None);
        }
        let reader = self.reader.take().map_or_else(|| js::call(&self.body, "getReader", &[]), Ok);
        let piece = wait(js::call(self.reader.insert(reader.map_err(message)?), "read", &[]))
            .await
            .map_err(message)?;
        Ok(js::get(&piece, "done").is_falsy().then(|| plain::bytes(&js::get(&piece, "value"))))
    }
}

pub fn headers_of(message: &JsValue) -> Headers {
    plain::headers(&js::get(message, "headers"))
}

/// A `Request`, without its body.
pub fn head_of(request: &JsValue) -> Request {
    let [method, url] = ["method", "url"].map(|name| js::text(request, name).unwrap_or_default());
    Request { method: method.to_ascii_uppercase(), url, headers: headers_of(request), ..Request::default() }
}

/// A `Response`.
pub fn respond(status: u16, headers: &JsValue, body: &JsValue) -> Outcome {
    let body = if matches!(status, 204 | 205 | 304) { &JsValue::NULL } else { body };
    let reason = maple_core::http::reason(status).into();
    js::construct(
        "Response",
        &[body, &js::object(&[("status", &status.into()), ("statusText", &reason), ("headers", headers)])],
    )
}
