//! The built-in stores, media connectors and gate. Each is made anew from its options for every call or request, so
//! that it leaves nothing behind in wasm memory, and outlives a trap.

use js_sys::{Array, Promise};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::error::{argument, to_thrown};
use super::github;
use super::object::Origin;
use super::options::{bucket, file_options};
use super::text_map::JsTextMap;
use crate::convert::{from_js, host_error, to_js};
use crate::host::JsHost;
use crate::task::promise;
use maple_backend::connector::kinds::BUILT_INS;
use maple_backend::connector::{
    Blob, CommentStore, FileOptions, FileStore, Gate, GateReport, GitHub, GitHubOptions, LedgerStorage,
    MediaStore, MemoryStore, Method, ReviewSummary, S3, Target,
};
use maple_backend::review::{IdPrefix, Ledger, MediaRef, Reason, Resolution, StoreError, StoreResult};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;
use maple_web::plain;

members!(struct MemoryOptions { heads: "heads" });
members!(struct GivenBlob { data: "data", content_type: "contentType" });

#[wasm_bindgen]
extern "C" {
    type JsBlob;
    #[wasm_bindgen(method, setter)]
    fn set_data(this: &JsBlob, data: &JsValue);
    #[wasm_bindgen(method, setter = contentType)]
    fn set_content_type(this: &JsBlob, content_type: &str);
}

pub enum BuiltIn {
    Files(FileStore<JsHost>),
    Memory(MemoryStore<JsTextMap>),
    GitHub(Box<GitHub<JsHost>>),
    S3(Box<S3<JsHost>>),
}

/// Checks a built-in connector's options, and gives its methods' names.
#[wasm_bindgen(js_name = checkBuiltIn)]
pub fn check_built_in(origin: JsValue) -> Outcome {
    let origin = Origin(origin);
    BuiltIn::new(&origin)?;
    let maker = origin.maker()?;
    let listed =
        BUILT_INS.iter().filter(|listed| *maker == listed.maker).flat_map(|listed| listed.methods).copied();
    let names_review = *maker == "fileStore";
    Ok(js::data(&listed.chain(names_review.then_some(Method::Branch.name())).collect::<Vec<_>>()))
}

/// Runs one of those methods.
#[wasm_bindgen(js_name = callBuiltIn)]
pub fn call_built_in(origin: JsValue, method: JsValue, args: Array) -> Promise {
    promise(async move {
        let method = argument("the method", &method).map_err(to_thrown)?;
        BuiltIn::new(&Origin(origin))?.call(method, &args).await.map_err(to_thrown)
    })
}

impl BuiltIn {
    pub(super) fn new(origin: &Origin) -> Outcome<Self> {
        let maker = origin.maker()?.as_string().unwrap_or_default();
        let (options, storage) = (origin.options()?.value, origin.storage()?.value);
        Ok(match maker.as_str() {
            "fileStore" | "fileMedia" => Self::Files(FileStore::new(JsHost(storage), file_options(options)?)),
            "memoryStore" => {
                let heads = JsTextMap(MemoryOptions(options).heads()?.value);
                Self::Memory(MemoryStore { data: JsTextMap(storage), heads })
            }
            "r2Media" => Self::S3(bucket(&maker, options)?.into()),
            "githubStore" | "githubGate" => Self::GitHub(github::connect(&maker, options)?.into()),
            _ => return refuse(&maker, "a built-in connector"),
        })
    }

    /// The file store of the current folder's repository.
    pub fn files_here(machine: JsHost, branch: &str) -> Self {
        let options =
            FileOptions { cwd: ".".to_owned(), branch: Some(branch.to_owned()), ..FileOptions::default() };
        Self::Files(FileStore::new(machine, options))
    }

    /// A repository that looks its pull request up only once.
    pub fn github_with_cache(options: &GitHubOptions) -> StoreResult<Self> {
        let made = GitHub::new(github::host_with_cache(), options.clone());
        Ok(Self::GitHub(made.map_err(|error| Reason::Argument.because(error.to_string()))?.into()))
    }

    /// Reads a host's arguments for a typed method, and writes its answer.
    pub(super) async fn call(&self, method: Method, args: &Array) -> StoreResult<JsValue> {
        #[derive(Deserialize)]
        struct Commit {
            sha: String,
        }
        let first = &args.get(0);
        let text = |name| argument::<String>(name, first);
        let answer = match (method, self) {
            (Method::List, _) => to_js(&self.list(&argument("the query", first)?).await?),
            (Method::Append, _) => to_js(&self.append(&argument("the comment", first)?).await?),
            (Method::AppendMany, _) => {
                to_js(&self.append_many(&argument::<Vec<_>>("the list of comments", first)?).await?)
            }
            (Method::SetStatus, _) => {
                let status = argument("the status", &args.get(1))?;
                let resolution: Option<Resolution> = argument("the resolution", &args.get(2))?;
                to_js(&self.set_status(&text("the id")?, status, resolution.as_ref()).await?)
            }
            (Method::Head, _) => to_js(&self.head(&text("the branch")?).await?),
            (Method::Approvals, _) => to_js(&self.approvals(&text("the branch")?).await?),
            (Method::Approve, _) => to_js(&self.approve(&argument("the approval", first)?).await?),
            (Method::Unapprove, _) => to_js(&self.unapprove(&text("the id")?).await?),
            (Method::PutBlob, _) => to_js(&self.put_blob(read_blob(first)?).await?),
            (Method::GetUrl, _) => to_js(&self.url(&argument("the reference", first)?).await?),
            (Method::Remove, _) => to_js(&self.remove_blob(&argument("the reference", first)?).await?),
            (Method::Publish, _) => to_js(&self.publish(&argument("the report", first)?).await?),
            (Method::Read, Self::GitHub(github)) => {
                to_js(&github.verdict(&argument::<Commit>("the report", first)?.sha).await?)
            }
            (Method::Branch, Self::Files(files)) => files.branch().await.into(),
            (Method::Read | Method::Branch | Method::Watch, _) => return Err(other_kind()),
        };
        Ok(if answer.is_null() { JsValue::UNDEFINED } else { answer })
    }
}

fn other_kind() -> StoreError {
    Reason::Argument.because("this kind of connector has no such method")
}

pub fn read_blob(given: &JsValue) -> StoreResult<Blob> {
    let given = GivenBlob(given.clone());
    let data = plain::bytes(&given.data().map_err(host_error)?.value);
    let content_type =
        from_js(&given.content_type().map_err(host_error)?.value).ok().filter(|_| !data.is_empty());
    let wrong = || Reason::Argument.because("a blob needs some bytes as its data, and a contentType");
    Ok(Blob { data, content_type: content_type.ok_or_else(wrong)? })
}

pub fn write_blob(blob: &Blob) -> JsValue {
    let written: JsBlob = js::blank();
    written.set_data(&plain::view(&blob.data));
    written.set_content_type(&blob.content_type);
    written.into()
}

/// Runs `$call` on whichever of the named variants `$built_in` is.
macro_rules! dispatch {
    ($built_in:expr, $($variant:ident)|+, $inner:ident => $call:expr) => {
        match $built_in {
            $(BuiltIn::$variant($inner) => $call.await,)+
            _ => Err(other_kind()),
        }
    };
}

impl LedgerStorage for BuiltIn {
    async fn read(&self, branch: &str) -> StoreResult<Ledger> {
        dispatch!(self, Files | Memory | GitHub, store => store.read(branch))
    }

    async fn change<T>(
        &self,
        target: Target<'_>,
        edit: impl Fn(&mut Ledger, &IdPrefix) -> StoreResult<T>,
    ) -> StoreResult<T> {
        dispatch!(self, Files | Memory | GitHub, store => store.change(target, edit))
    }

    fn knows_commits(&self) -> bool {
        if let Self::Files(files) = self { files.knows_commits() } else { true }
    }

    async fn commit(&self, branch: &str) -> StoreResult<Option<String>> {
        dispatch!(self, Files | Memory | GitHub, store => store.commit(branch))
    }

    async fn summaries(&self) -> StoreResult<Vec<ReviewSummary>> {
        dispatch!(self, Files | Memory | GitHub, store => store.summaries())
    }
}

impl MediaStore for BuiltIn {
    async fn put_blob(&self, blob: Blob) -> StoreResult<MediaRef> {
        dispatch!(self, Files | S3, media => media.put_blob(blob))
    }

    async fn url(&self, blob: &MediaRef) -> StoreResult<String> {
        dispatch!(self, Files | S3, media => media.url(blob))
    }

    async fn remove_blob(&self, blob: &MediaRef) -> StoreResult<()> {
        dispatch!(self, Files | S3, media => media.remove_blob(blob))
    }
}

impl Gate for BuiltIn {
    async fn publish(&self, report: &GateReport) -> StoreResult<()> {
        dispatch!(self, GitHub, gate => gate.publish(report))
    }
}
