//! Any connector as the backend's traits. A built-in one is called in Rust, and a host's own through its object.

use std::rc::Rc;

use js_sys::Array;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use wasm_bindgen::prelude::*;

use super::built_in::{BuiltIn, write_blob};
use super::object::ConnectorObject;
use super::retry::{Cause, Failure, Retry};
use crate::convert::{from_js, to_js};
use maple_backend::connector::kinds::Kind;
use maple_backend::connector::{Blob, CommentStore, Gate, GateReport, MediaStore, Method, ReviewSummary};
use maple_backend::review::{
    Approval, Comment, MediaRef, Page, Query, Reason, Resolution, Status, StoreResult,
};
use maple_web::js::{self, Outcome};

#[derive(Clone)]
pub struct Connector {
    name: String,
    inner: Inner,
    /// `None` calls it once, for as long as it takes.
    retry: Option<Retry>,
}

#[derive(Clone)]
enum Inner {
    BuiltIn(Rc<BuiltIn>),
    /// A host's object, and the methods that it has.
    Host(ConnectorObject, Vec<&'static str>),
}

impl Connector {
    /// Refuses an object that is not of this kind. `label` is what the host calls it.
    pub fn new(kind: &Kind, label: &str, object: JsValue) -> Outcome<Self> {
        Self::with_retry(kind, label, ConnectorObject(object), Some(Retry::default()))
    }

    pub fn built_in(name: &str, built_in: BuiltIn) -> Self {
        Self { name: name.to_owned(), inner: Inner::BuiltIn(built_in.into()), retry: Some(Retry::default()) }
    }

    /// A `CommentStore` has its own retries, which are used instead of these.
    pub(super) fn with_retry(
        kind: &Kind,
        label: &str,
        object: ConnectorObject,
        retry: Option<Retry>,
    ) -> Outcome<Self> {
        let methods = object.check(kind, label)?;
        let name = object.name()?.as_string().unwrap_or("unnamed".to_owned());
        let (inner, retry) = match (object.wrapped()?, object.origin(kind)?) {
            (Some(wrapped), Some(origin)) => {
                return Self::with_retry(kind, label, wrapped, Some(Retry::read(origin.options()?.value)?));
            }
            (Some(_), None) => (Inner::Host(object, methods), None),
            (None, Some(origin)) => (Inner::BuiltIn(BuiltIn::new(&origin)?.into()), retry),
            (None, None) => (Inner::Host(object, methods), retry),
        };
        Ok(Self { name, inner, retry })
    }

    async fn attempts<T: 'static, F>(&self, attempt: impl Fn() -> F) -> Result<T, Failure>
    where
        F: Future<Output = Result<T, Cause>> + 'static,
    {
        match self.retry {
            Some(retry) => retry.run(attempt).await,
            None => attempt().await.map_err(|cause| Failure { cause, attempts: None }),
        }
    }

    /// Calls a method with JavaScript's values, which a host's own connector gets untouched.
    async fn call_raw(&self, method: Method, args: &Array) -> Result<JsValue, Failure> {
        let attempt = || {
            let (inner, args) = (self.inner.clone(), args.clone());
            async move {
                match inner {
                    Inner::BuiltIn(built_in) => built_in.call(method, &args).await.map_err(Cause::Error),
                    Inner::Host(object, _) => object.call(method, &args).await.map_err(Cause::Thrown),
                }
            }
        };
        if method != Method::Watch {
            return self.attempts(attempt).await;
        }
        // A long poll is bounded by its caller's signal alone, which a retry would find spent.
        attempt().await.map_err(|cause| {
            let is_abort = matches!(&cause, Cause::Thrown(thrown) if js::is_named(thrown, "AbortError"));
            Failure { cause, attempts: self.retry.filter(|_| !is_abort).map(|_| 1) }
        })
    }

    /// A call from a host's own code.
    pub(super) async fn call_for_host(&self, method: Method, args: &Array) -> Outcome {
        self.call_raw(method, args).await.map_err(|failure| failure.thrown(&self.name, method))
    }

    /// Calls a method with JavaScript's values, and reads its answer.
    pub(super) async fn ask<T: DeserializeOwned>(&self, method: Method, args: &Array) -> StoreResult<T> {
        let answer =
            self.call_raw(method, args).await.map_err(|failure| failure.error(&self.name, method))?;
        from_js(&answer).map_err(|error| {
            Reason::Refused.because(format!("what {} gave is not valid: {error}", method.name()))
        })
    }

    /// Runs `native` on a built-in connector. A host's own gets the tuple `args` as its method's arguments.
    async fn call<A, T>(
        &self,
        method: Method,
        args: A,
        native: impl AsyncFn(&BuiltIn, A) -> StoreResult<T> + Copy + 'static,
    ) -> StoreResult<T>
    where
        A: Arguments + Clone + 'static,
        T: DeserializeOwned + 'static,
    {
        let Inner::BuiltIn(built_in) = &self.inner else { return self.ask(method, &args.to_array()).await };
        let attempt = || {
            let (built_in, args) = (built_in.clone(), args.clone());
            async move { native(&built_in, args).await.map_err(Cause::Error) }
        };
        self.attempts(attempt).await.map_err(|failure| failure.error(&self.name, method))
    }
}

/// The arguments of a host's method.
trait Arguments {
    fn to_array(&self) -> Array;
}

impl<T: Serialize> Arguments for (T,) {
    fn to_array(&self) -> Array {
        Array::of1(&to_js(&self.0))
    }
}

impl Arguments for (String, Status, Option<Resolution>) {
    fn to_array(&self) -> Array {
        [to_js(&self.0), to_js(&self.1)].into_iter().chain(self.2.as_ref().map(to_js)).collect()
    }
}

impl Arguments for Blob {
    fn to_array(&self) -> Array {
        Array::of1(&write_blob(self))
    }
}

/// For a method that gives nothing, whatever a host's own returns.
fn ignored((): ()) -> IgnoredAny {
    IgnoredAny
}

impl CommentStore for Connector {
    fn has(&self, method: Method) -> bool {
        match &self.inner {
            Inner::BuiltIn(built_in) => built_in.has(method),
            Inner::Host(_, methods) => methods.contains(&method.name()),
        }
    }

    async fn list(&self, query: &Query) -> StoreResult<Page> {
        self.call(Method::List, (query.clone(),), async |store, (query,)| store.list(&query).await).await
    }

    async fn append(&self, comment: &Comment) -> StoreResult<Comment> {
        self.call(Method::Append, (comment.clone(),), async |store, (comment,)| store.append(&comment).await)
            .await
    }

    async fn append_many(&self, comments: &[Comment]) -> StoreResult<Vec<Comment>> {
        self.call(Method::AppendMany, (comments.to_vec(),), async |store, (all,)| {
            store.append_many(&all).await
        })
        .await
    }

    async fn set_status(
        &self,
        id: &str,
        status: Status,
        resolution: Option<&Resolution>,
    ) -> StoreResult<Comment> {
        let args = (id.to_owned(), status, resolution.cloned());
        self.call(Method::SetStatus, args, async |store, (id, status, resolution)| {
            store.set_status(&id, status, resolution.as_ref()).await
        })
        .await
    }

    async fn head(&self, branch: &str) -> StoreResult<Option<String>> {
        if !self.has(Method::Head) {
            return Ok(None);
        }
        self.call(Method::Head, (branch.to_owned(),), async |store, (branch,)| store.head(&branch).await)
            .await
    }

    async fn approvals(&self, branch: &str) -> StoreResult<Option<Vec<Approval>>> {
        if !self.has(Method::Approvals) {
            return Ok(None);
        }
        self.call(Method::Approvals, (branch.to_owned(),), async |store, (branch,)| {
            store.approvals(&branch).await
        })
        .await
    }

    async fn approve(&self, approval: &Approval) -> StoreResult<Approval> {
        self.call(Method::Approve, (approval.clone(),), async |store, (approval,)| {
            store.approve(&approval).await
        })
        .await
    }

    async fn unapprove(&self, id: &str) -> StoreResult<()> {
        self.call(Method::Unapprove, (id.to_owned(),), async |store, (id,)| {
            store.unapprove(&id).await.map(ignored)
        })
        .await
        .map(drop)
    }

    async fn reviews(&self) -> StoreResult<Option<Vec<ReviewSummary>>> {
        match &self.inner {
            Inner::BuiltIn(built_in) => built_in.reviews().await,
            Inner::Host(..) => Ok(None),
        }
    }
}

impl MediaStore for Connector {
    async fn put_blob(&self, blob: Blob) -> StoreResult<MediaRef> {
        self.call(Method::PutBlob, blob, async |media, blob| media.put_blob(blob).await).await
    }

    async fn url(&self, blob: &MediaRef) -> StoreResult<String> {
        self.call(Method::GetUrl, (blob.clone(),), async |media, (blob,)| media.url(&blob).await).await
    }

    async fn remove_blob(&self, blob: &MediaRef) -> StoreResult<()> {
        if !self.has(Method::Remove) {
            return Ok(());
        }
        self.call(Method::Remove, (blob.clone(),), async |media, (blob,)| {
            media.remove_blob(&blob).await.map(ignored)
        })
        .await
        .map(drop)
    }
}

impl Gate for Connector {
    async fn publish(&self, report: &GateReport) -> StoreResult<()> {
        self.call(Method::Publish, (report.clone(),), async |gate, (report,)| {
            gate.publish(&report).await.map(ignored)
        })
        .await
        .map(drop)
    }
}
