//! The route's options for comments.

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use super::RequestHost;
use crate::connector::{Connector, ConnectorObject};
use crate::convert::host_error;
use crate::message::connector_request;
use crate::review::argument;
use crate::task::{TIME_OUT_MS, wait, wait_for_host, within};
use maple_backend::connector::kinds::{GATE, Kind, MEDIA, STORE};
use maple_backend::connector::{CommentStore, Gate, MediaStore, Method};
use maple_backend::platform::HostResult;
use maple_backend::review::GateOptions;
use maple_backend::route::Reviews;
use maple_core::http::{Request, Url};
use maple_web::js::Outcome;
use maple_web::options::refuse;

members! {
    struct Options {
        store: "store", media: "media", gate: "gate", branch: "branch", block_on: "blockOn", require_approval: "requireApproval",
    }
}
members!(struct Preview { identify: "identify" });
members!(struct Session { key: "key" });

pub struct ReviewOptions {
    store: Option<JsValue>,
    /// Instead of `store`: a function that gives one for each request.
    make_store: Option<Function>,
    media: Option<JsValue>,
    gate: Option<JsValue>,
    rules: GateOptions,
    branch: JsValue,
}

/// The connectors of one request.
pub struct ReviewConnectors {
    store: Option<Connector>,
    media: Option<Connector>,
    gate: Option<Connector>,
}

fn connect(kind: &Kind, object: Option<JsValue>) -> Outcome<Option<Connector>> {
    object.map(|object| Connector::new(kind, kind.name, object)).transpose()
}

impl ReviewOptions {
    pub fn new(options: JsValue) -> Outcome<Self> {
        let options = Options(options);
        let branch = options.branch()?.value;
        if !(branch.is_falsy()
            || branch.is_string()
            || branch.is_function()
            || Preview(branch.clone()).identify()?.is_function())
        {
            return refuse("branch", "a string, a function or a preview such as mirrord()");
        }
        let read = Self {
            store: options.store()?.given().filter(|store| !store.is_function()),
            make_store: options.store()?.function(),
            media: options.media()?.given(),
            gate: options.gate()?.given(),
            rules: GateOptions {
                block_on: argument("blockOn", &options.block_on()?.value)?,
                require_approval: argument("requireApproval", &options.require_approval()?.value)?,
                ..GateOptions::default()
            },
            branch,
        };
        read.connect()?;
        Ok(read)
    }

    /// Refuses a connector that is not of its kind.
    pub fn connect(&self) -> Outcome<ReviewConnectors> {
        Ok(ReviewConnectors {
            store: connect(&STORE, self.store.clone())?,
            media: connect(&MEDIA, self.media.clone())?,
            gate: connect(&GATE, self.gate.clone())?,
        })
    }

    /// What the `branch` option says of a request, or else what the store does.
    async fn branch(&self, request: &Request) -> Outcome<Option<String>> {
        let Self { branch, store, .. } = self;
        let store = ConnectorObject(store.clone().unwrap_or_default()).innermost()?;
        let named = if branch.is_function() {
            wait(branch.unchecked_ref::<Function>().call1(&JsValue::UNDEFINED, &connector_request(request)))
                .await?
        } else if let Some(identify) = Preview(branch.clone()).identify()?.function() {
            wait(identify.call1(branch, &connector_request(request))).await?
        } else if branch.is_falsy() && store.has(Method::Branch.name())? {
            store.call(Method::Branch, &Array::new()).await?
        } else {
            branch.clone()
        };
        Ok(named.as_string().or(Session(named).key()?.as_string()))
    }
}

impl Reviews for RequestHost<'_> {
    fn keeps_comments(&self) -> bool {
        self.connectors.store.is_some() || self.site.reviews.make_store.is_some()
    }

    async fn store(&self, request: &Request) -> HostResult<Option<impl CommentStore>> {
        let Some(make) = &self.site.reviews.make_store else { return Ok(self.connectors.store.clone()) };
        let made = wait_for_host(make.call1(&JsValue::UNDEFINED, &connector_request(request))).await?;
        connect(&STORE, Some(made).filter(|made| !made.is_null_or_undefined())).map_err(host_error)
    }

    fn media(&self) -> Option<&impl MediaStore> {
        self.connectors.media.as_ref()
    }

    fn gate(&self) -> Option<(&impl Gate, &GateOptions)> {
        self.connectors.gate.as_ref().map(|gate| (gate, &self.site.reviews.rules))
    }

    async fn branch(&self, request: &Request) -> HostResult<String> {
        let named = within(TIME_OUT_MS, self.site.reviews.branch(request)).await?.map_err(host_error)?;
        let named = named.as_deref().map(str::trim).filter(|name| !name.is_empty());
        Ok(named.unwrap_or_else(|| Url::new(&request.url).host()).to_owned())
    }
}
