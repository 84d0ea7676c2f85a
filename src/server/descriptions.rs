//! A host's `schemas`, read when a shape is first wanted and kept from then on.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{ArrayBuffer, JSON, JsString};
use wasm_bindgen::prelude::*;

use crate::convert::{host_error, items};
use crate::host::JsHost;
use crate::task::wait_for_host;
use maple_backend::describe::{Catalog, CatalogError, Label, MAX_BYTES};
use maple_backend::platform::Reader;
use maple_web::js::Outcome;
use maple_web::options::{Given, refuse};
use maple_web::plain;

members!(struct Holder { schemas: "schemas" });
members! {
    /// An entry of `schemas`.
    struct Source {
        name: "name", codec: "codec", prefix: "prefix", source: "source", superjson: "superjson",
        document: "document", files: "files",
    }
}

pub struct Descriptions {
    holder: Holder,
    is_empty: bool,
    /// What the host's function gave, so that requests which arrive together call it once.
    called: RefCell<Option<JsValue>>,
    catalog: RefCell<Option<Rc<Catalog>>>,
}

impl Descriptions {
    /// `holder` is the options that have `schemas`.
    pub fn new(holder: JsValue) -> Outcome<Self> {
        let holder = Holder(holder);
        let given = holder.schemas()?.given();
        if given.as_ref().is_some_and(|given| !given.is_array() && !given.is_function()) {
            return refuse("schemas", "a list of documents, or a function that gives one");
        }
        Ok(Self {
            holder,
            is_empty: given.is_none(),
            called: RefCell::default(),
            catalog: RefCell::default(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// A failure is not kept, so a document that is mended is read on the next request.
    pub async fn catalog(&self, options: &Given) -> Result<Rc<Catalog>, CatalogError> {
        if let Some(catalog) = self.ready() {
            return Ok(catalog);
        }
        let read = self.read(options).await;
        self.called.take();
        read
    }

    fn ready(&self) -> Option<Rc<Catalog>> {
        self.catalog.borrow().clone()
    }

    async fn read(&self, options: &Given) -> Result<Rc<Catalog>, CatalogError> {
        let mut loaded = Vec::new();
        for (position, source) in self.sources(options).await?.into_iter().enumerate() {
            loaded.extend(load(position, &Source(source), options).await?);
        }
        // Of the requests that arrive together, the first to get here parses for all.
        if let Some(catalog) = self.ready() {
            return Ok(catalog);
        }
        let mut catalog = Catalog::default();
        for Loaded { label, bytes, files } in loaded {
            catalog.add(&label, &bytes, files.as_ref()).await?;
        }
        Ok(self.catalog.borrow_mut().get_or_insert(Rc::new(catalog)).clone())
    }

    /// The list, or what the host's function gives for it.
    fn call(&self) -> Outcome {
        let Some(function) = self.holder.schemas()?.function() else {
            return Ok(self.holder.schemas()?.value);
        };
        let called = self.called.take().map_or_else(|| function.call0(&JsValue::UNDEFINED), Ok)?;
        self.called.replace(Some(called.clone()));
        Ok(called)
    }

    async fn sources(&self, options: &Given) -> Result<Vec<JsValue>, CatalogError> {
        let listed = |given: JsValue| match given.is_array() || given.is_null_or_undefined() {
            true => items(&given).map_err(host_error),
            false => Ok(vec![given]),
        };
        wait_for_host(self.call()).await.and_then(listed).map_err(|cause| {
            if cause.is_timeout() {
                return CatalogError::FunctionTimedOut(cause);
            }
            // The host's own error may name a secret, so only the log gets it.
            options.warn(&format!("The schemas function threw: {cause}"));
            CatalogError::FunctionThrew
        })
    }
}

struct Loaded {
    label: Label,
    bytes: Vec<u8>,
    /// Reads the files beside the document.
    files: Option<JsHost>,
}

async fn load(position: usize, source: &Source, options: &Given) -> Result<Option<Loaded>, CatalogError> {
    let name = source.name().ok().and_then(|name| name.as_string()).unwrap_or(format!("schemas[{position}]"));
    let read = || {
        let [codec, prefix, origin] =
            [source.codec()?, source.prefix()?, source.source()?].map(|text| text.as_string());
        let label = Label {
            name: name.clone(),
            codec,
            prefix,
            source: origin,
            superjson: source.superjson()?.as_bool(),
        };
        Ok((label, source.document()?.given().map(bytes).transpose()?, source.files()?.given().map(JsHost)))
    };
    let (label, given, files) = read()
        .map_err(|thrown| CatalogError::NotPlainData { name: name.clone(), cause: host_error(thrown) })?;
    let bytes = match (given, &files) {
        (None, Some(files)) => files.read(&name, MAX_BYTES).await.map_err(CatalogError::File)?,
        (None, None) => return Err(CatalogError::NoDocument(name)),
        (given, _) => given,
    };
    if bytes.is_none() {
        options.warn(&format!("There is no file {name}, so its calls have no shapes."));
    }
    Ok(bytes.map(|bytes| Loaded { label, bytes, files }))
}

/// Text, bytes or parsed data, cut one byte past the limit before it is copied in.
fn bytes(document: JsValue) -> Outcome<Vec<u8>> {
    let most = MAX_BYTES as u32 + 1;
    if ArrayBuffer::is_view(&document) || plain::class(&document) == "ArrayBuffer" {
        return Ok(plain::as_view(&document)?.subarray(0, most).to_vec());
    }
    let text = if document.is_string() { document } else { JSON::stringify(&document)?.into() };
    Ok(text.dyn_ref::<JsString>().map(|text| plain::bytes(&text.slice(0, most))).unwrap_or_default())
}
