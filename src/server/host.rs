//! The backend's platform traits, over JavaScript's globals and over an object that the shim passes in.

use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::convert::{host_error, strings};
use crate::message::{self, Init, Message, timeout_signal};
use crate::task::{self, TIME_OUT_MS, wait};
use maple_backend::connector::Signer;
use maple_backend::platform::{Body, Clock, Files, Git, HostError, HostResult, Http, Random, Reader, Timer};
use maple_core::http::{Request, Response};
use maple_web::js::{self, Outcome};
use maple_web::plain;

#[wasm_bindgen]
extern "C" {
    /// `machine`, of pkg-template/server/machine.ts.
    type Machine;
    #[wasm_bindgen(method, catch)]
    fn read(this: &Machine, path: &str, most: usize) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn write(this: &Machine, path: &str, bytes: &JsValue) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn remove(this: &Machine, path: &str) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn list(this: &Machine, folder: &str) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn git(this: &Machine, cwd: &str, args: &JsValue) -> Outcome<JsValue>;

    #[wasm_bindgen(catch, js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &mut [u8]) -> Outcome<()>;
    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"], js_name = importKey)]
    fn import_key(
        format: &str,
        key: &JsValue,
        algorithm: &JsValue,
        is_extractable: bool,
        uses: &JsValue,
    ) -> Outcome<JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"])]
    fn sign(algorithm: &JsValue, key: &JsValue, message: &JsValue) -> Outcome<JsValue>;
}

members!(struct FetchOption { fetch: "fetch" });

/// The platform. Its object is what the shim has from Node, or a connector's options, which may hold their own `fetch`.
/// With no object it has the clock, timers, randomness and the global `fetch`.
#[derive(Clone, Default)]
pub struct JsHost(pub JsValue);

/// Waits for a call into the shim.
pub async fn answer(called: Outcome) -> HostResult<JsValue> {
    wait(called).await.map_err(host_error)
}

pub fn optional_bytes(value: JsValue) -> Option<Vec<u8>> {
    (!value.is_null_or_undefined()).then(|| plain::bytes(&value))
}

impl JsHost {
    fn machine(&self) -> &Machine {
        self.0.unchecked_ref()
    }

    async fn fetch(&self, request: Request) -> Outcome<Message> {
        let init = Init::with_headers(&plain::pairs(&request.headers));
        init.set_method(&request.method.into());
        init.set_body(&request.body.as_deref().map(plain::view).unwrap_or_default());
        init.set_signal(&timeout_signal(TIME_OUT_MS)?);
        let called = match FetchOption(self.0.clone()).fetch()?.function() {
            Some(own) => own.call2(&JsValue::UNDEFINED, &request.url.into(), &init),
            None => message::fetch(&request.url, &init),
        };
        wait(called).await.map(Message)
    }
}

impl Clock for JsHost {
    fn now(&self) -> i64 {
        js_sys::Date::now() as i64
    }
}

impl Timer for JsHost {
    async fn sleep(&self, milliseconds: i64) {
        task::sleep(milliseconds as f64).await;
    }
}

impl Random for JsHost {
    fn random(&self) -> HostResult<u128> {
        let mut bytes = [0; 16];
        fill_randomly(&mut bytes).map_err(host_error)?;
        Ok(u128::from_be_bytes(bytes))
    }
}

impl Signer for JsHost {
    async fn sign_rs256(&self, key: &[u8], message: &[u8]) -> HostResult<Vec<u8>> {
        let algorithm = js::data(&json!({ "name": "RSASSA-PKCS1-v1_5", "hash": "SHA-256" }));
        let key =
            answer(import_key("pkcs8", &plain::view(key), &algorithm, false, &js::data(&["sign"]))).await?;
        Ok(plain::bytes(&answer(sign(&algorithm, &key, &plain::view(message))).await?))
    }
}

impl Http for JsHost {
    async fn send(&self, request: Request, most: usize) -> HostResult<Response> {
        let real = self.fetch(request).await.map_err(host_error)?;
        let mut stream = real.stream().map_err(host_error)?;
        let Some(body) = stream.capped(most).await? else {
            stream.cancel().await;
            return Err(HostError::TooLong);
        };
        let response = || Ok(Response { status: real.status_code()?, headers: real.read_headers()?, body });
        response().map_err(host_error)
    }
}

impl Reader for JsHost {
    async fn read(&self, path: &str, most: usize) -> HostResult<Option<Vec<u8>>> {
        let read = answer(self.machine().read(path, most)).await;
        read.map(optional_bytes).map_err(|cause| HostError::Threw(format!("{path}: {cause}")))
    }
}

impl Files for JsHost {
    async fn write(&self, path: &str, bytes: &[u8]) -> HostResult<()> {
        answer(self.machine().write(path, &plain::view(bytes))).await.map(drop)
    }

    async fn remove(&self, path: &str) -> HostResult<()> {
        answer(self.machine().remove(path)).await.map(drop)
    }

    async fn list(&self, folder: &str) -> HostResult<Vec<String>> {
        strings(&answer(self.machine().list(folder)).await?).map_err(host_error)
    }
}

impl Git for JsHost {
    async fn git(&self, cwd: &str, args: &[&str]) -> Option<String> {
        answer(self.machine().git(cwd, &js::data(args))).await.ok()?.as_string()
    }
}
