//! `createCommentStore`: a host's connector behind a time-out, retries and one kind of error.

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::machine::Lent;
use super::task::{TIME_OUT_MS, spawn, wait, within};
use super::{data, message, option, positive, value};
use maple_backend::connector::kinds::{self, KINDS, Kind};
use maple_backend::connector::media::{Blob, Media};
use maple_backend::connector::store::{Connector, backoff};
use maple_backend::platform::Timer;
use maple_backend::review::{Fault, MediaRef, Reason, Stored};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;
use maple_web::plain;

const ATTEMPTS: u32 = 3;

/// A store, a media connector or a gate.
#[derive(Clone)]
pub struct Wrapped {
    connector: JsValue,
    /// `None` calls it once, for as long as it takes.
    terms: Option<Terms>,
}

#[derive(Clone, Copy)]
struct Terms {
    time_out_ms: f64,
    attempts: u32,
}

/// Whether each method of a kind is there.
#[wasm_bindgen(js_name = capabilitiesOf)]
pub fn capabilities_of(kind: &JsValue, connector: &JsValue) -> Outcome {
    let Some(kind) = KINDS.iter().find(|known| *kind == known.name) else {
        return refuse("the kind", &format!("one of {}", KINDS.map(|kind| kind.name).join(", ")));
    };
    let held = Wrapped::bare(connector.clone());
    Ok(value(&kind.methods().map(|method| (method, held.has(method))).collect()))
}

/// Checks a connector and the wrapper's options, and gives the connector's capabilities.
#[wasm_bindgen(js_name = checkStore)]
pub fn check_store(connector: JsValue, options: &JsValue) -> Outcome {
    capabilities_of(
        &kinds::STORE.name.into(),
        &Wrapped::new(&kinds::STORE, "the connector", connector, options)?.connector,
    )
}

/// A task that runs a method of a `CommentStore`.
#[wasm_bindgen(js_name = callStore)]
pub fn call_store(connector: JsValue, options: JsValue, method: String, args: Vec<JsValue>) -> u32 {
    spawn(async move {
        let store = Wrapped::new(&kinds::STORE, "the connector", connector, &options)?;
        match method.as_str() {
            "unapprove" if store.has(&method) => Ok((store.attempt(&method, &args).await? != false).into()),
            _ if store.has(&method) => store.attempt(&method, &args).await,
            "appendMany" => {
                let stored = js_sys::Array::new();
                for comment in args.first().map(js::items).unwrap_or_default() {
                    stored.push(&store.attempt("append", &[comment]).await?);
                }
                Ok(stored.into())
            }
            "setStatus" | "approve" => Ok(JsValue::NULL),
            "unapprove" => Ok(false.into()),
            _ => Ok(JsValue::UNDEFINED),
        }
    })
}

impl Wrapped {
    pub fn bare(connector: JsValue) -> Self {
        Self { connector, terms: None }
    }

    /// `name` is what the host calls it. A `CommentStore` has its own terms, and is not wrapped again.
    pub fn new(kind: &Kind, name: &str, connector: JsValue, options: &JsValue) -> Outcome<Self> {
        let terms = Terms {
            time_out_ms: positive(options, "timeoutMs")?.unwrap_or(TIME_OUT_MS),
            attempts: positive(options, "attempts")?.map_or(ATTEMPTS, |attempts| attempts.ceil() as u32),
        };
        let mut wrapped = Self::bare(connector);
        wrapped.terms = wrapped.capabilities().is_none().then_some(terms);
        kind.check(|method| wrapped.has(method)).map_or_else(|wanted| refuse(name, &wanted), |()| Ok(wrapped))
    }

    /// The option of the route's that has the kind's name, if it is given.
    pub fn option(kind: &Kind, options: &JsValue) -> Outcome<Option<Self>> {
        option(options, kind.name)
            .map(|given| Self::new(kind, kind.name, given, &JsValue::UNDEFINED))
            .transpose()
    }

    /// Those of the connector inside, if this is a `CommentStore`.
    fn capabilities(&self) -> Option<JsValue> {
        option(&self.connector, "connector").and(option(&self.connector, "capabilities"))
    }

    /// The connector that the host wrote.
    pub fn inner(&self) -> JsValue {
        self.capabilities()
            .map_or(self.connector.clone(), |_| Self::bare(js::get(&self.connector, "connector")).inner())
    }

    async fn attempt(&self, method: &str, args: &[JsValue]) -> Outcome {
        let args: Vec<_> = args.iter().collect();
        let Some(terms) = self.terms else { return wait(js::call(&self.connector, method, &args)).await };
        let mut tries = 0;
        loop {
            tries += 1;
            let called = js::call(&self.connector, method, &args);
            // A long poll is bounded by its caller's signal alone, which a retry would find spent.
            let is_poll = method == "watch";
            let settled = if is_poll { wait(called).await } else { within(called, terms.time_out_ms).await };
            let cause = match settled {
                Err(cause) if !(is_poll && js::get(&cause, "name") == "AbortError") => cause,
                settled => return settled,
            };
            match backoff(&fault(&cause), tries).filter(|_| tries < terms.attempts && !is_poll) {
                Some(pause) => Lent(JsValue::UNDEFINED).sleep(pause).await,
                None => return Err(self.failure(method, tries, cause)),
            }
        }
    }

    fn failure(&self, method: &str, tries: u32, cause: JsValue) -> JsValue {
        let name = js::text(&self.connector, "name").unwrap_or("unnamed".to_owned());
        let fault = fault(&cause);
        let times = if tries > 1 { format!(" {tries} times") } else { String::new() };
        let message = format!("{method} failed{times} in the {name} connector: {}", fault.message);
        let error = named("MapleStoreError", &Fault { message, ..fault });
        let fields = [
            ("connector", name.into()),
            ("operation", method.into()),
            ("attempts", tries.into()),
            ("cause", cause),
        ];
        for (field, value) in fields {
            js::set(&error, field, &value);
        }
        error
    }

    async fn send(&self, method: &str, args: &[JsValue]) -> Stored<Value> {
        let answer = self.attempt(method, args).await.map_err(|error| fault(&error))?;
        data(&answer)
            .map_err(|why| Reason::Refused.because(format!("what {method} gave is not plain data: {why}")))
    }
}

/// What a connector threw. An error that does not say otherwise is worth another try.
fn fault(error: &JsValue) -> Fault {
    let said = js::text(error, "reason").and_then(|reason| serde_json::from_value(json!(reason)).ok());
    let name = js::get(error, "name");
    let usual = if name == "RangeError" { Reason::Argument } else { Reason::Unavailable };
    Fault {
        reason: said.unwrap_or(usual),
        message: js::text(error, "message")
            .filter(|_| said.is_some())
            .unwrap_or_else(|| message(error.clone())),
        retry_after_ms: js::get(error, "retryAfterMs").as_f64().map(|wait| wait as i64),
    }
}

/// A built-in connector's failure, as its caller gets it.
pub fn thrown(fault: Fault) -> JsValue {
    match fault.reason {
        Reason::Argument => js_sys::RangeError::new(&fault.message).into(),
        Reason::AmbiguousPull => named("AmbiguousPullError", &fault),
        _ => named("Error", &fault),
    }
}

fn named(name: &str, fault: &Fault) -> JsValue {
    let error = js::error(name, &fault.message);
    js::set(&error, "reason", &value(&json!(fault.reason)));
    if let Some(wait) = fault.retry_after_ms {
        js::set(&error, "retryAfterMs", &(wait as f64).into());
    }
    error
}

impl Connector for Wrapped {
    fn has(&self, method: &str) -> bool {
        js::get(&self.inner(), method).is_function()
    }

    async fn call(&self, method: &str, args: &[Value]) -> Stored<Value> {
        self.send(method, &args.iter().map(value).collect::<Vec<_>>()).await
    }
}

impl Media for Wrapped {
    async fn put_blob(&self, blob: Blob) -> Stored<MediaRef> {
        let blob =
            js::object(&[("data", &plain::view(&blob.data)), ("contentType", &blob.content_type.into())]);
        serde_json::from_value(self.send("putBlob", &[blob]).await?)
            .map_err(|error| Reason::Refused.because(format!("putBlob gave no reference: {error}")))
    }

    async fn url(&self, blob: &MediaRef) -> Stored<String> {
        self.ask("getUrl", &[json!(blob)]).await
    }

    async fn remove_blob(&self, blob: &MediaRef) -> Stored<()> {
        if self.has("remove") { self.call("remove", &[json!(blob)]).await.map(drop) } else { Ok(()) }
    }
}
