//! A host's `schemas`, read when a shape is first wanted and kept from then on.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::ArrayBuffer;
use wasm_bindgen::prelude::*;

use super::machine::Lent;
use super::task::wait_for_host;
use super::{message, option};
use maple_backend::describe::{Catalog, Label, MAX_BYTES};
use maple_backend::platform::{Fallible, Reader};
use maple_backend::route::TIMED_OUT;
use maple_web::js::{self, Outcome};
use maple_web::options::{Given, refuse};
use maple_web::plain;

pub struct Descriptions {
    /// The options that have `schemas`.
    holder: JsValue,
    /// What the host's function gave, so that requests which arrive together call it once.
    called: RefCell<Option<JsValue>>,
    catalog: RefCell<Option<Rc<Catalog>>>,
}

impl Descriptions {
    pub fn new(holder: JsValue) -> Outcome<Self> {
        let given = js::get(&holder, "schemas");
        if !(given.is_null_or_undefined() || given.is_array() || given.is_function()) {
            return refuse("schemas", "a list of documents, or a function that gives one");
        }
        Ok(Self { holder, called: RefCell::default(), catalog: RefCell::default() })
    }

    pub fn is_empty(&self) -> bool {
        option(&self.holder, "schemas").is_none()
    }

    /// A failure is not kept, so a document that is mended is read on the next request.
    pub async fn catalog(&self, options: &Given) -> Fallible<Rc<Catalog>> {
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

    async fn read(&self, options: &Given) -> Fallible<Rc<Catalog>> {
        let mut loaded = Vec::new();
        for (position, source) in self.sources(options).await?.iter().enumerate() {
            loaded.extend(load(position, source, options).await?);
        }
        // Of the requests that arrive together, the first to get here parses for all.
        if let Some(catalog) = self.ready() {
            return Ok(catalog);
        }
        let mut catalog = Catalog::default();
        for (label, bytes, files) in loaded {
            catalog.add(&label, &bytes, files.as_ref()).await?;
        }
        Ok(self.catalog.borrow_mut().get_or_insert(Rc::new(catalog)).clone())
    }

    async fn sources(&self, options: &Given) -> Fallible<Vec<JsValue>> {
        let given = js::get(&self.holder, "schemas");
        if !given.is_function() {
            return Ok(js::items(&given));
        }
        let called = self.called.take().map_or_else(|| js::apply(&given, &JsValue::UNDEFINED, &[]), Ok);
        self.called.replace(called.clone().ok());
        let given = wait_for_host(called).await.map_err(|error| {
            let cause = message(error);
            if cause.starts_with(TIMED_OUT) {
                return format!("The schemas function failed: {cause}.");
            }
            // The host's own error may name a secret, and this message is sent to the page.
            options.warn(&format!("The schemas function threw: {cause}"));
            "The schemas function threw. The server's log says why.".to_owned()
        })?;
        Ok(if given.is_array() || given.is_null_or_undefined() { js::items(&given) } else { vec![given] })
    }
}

/// A document's label, its bytes, and the way to the files beside it.
type Loaded = (Label, Vec<u8>, Option<Lent>);

async fn load(position: usize, source: &JsValue, options: &Given) -> Fallible<Option<Loaded>> {
    let [name, codec, prefix, origin] =
        ["name", "codec", "prefix", "source"].map(|name| js::text(source, name));
    let name = name.unwrap_or(format!("schemas[{position}]"));
    let label =
        Label { name, codec, prefix, source: origin, superjson: js::get(source, "superjson").as_bool() };
    let name = &label.name;
    let files = option(source, "files").map(Lent);
    let bytes = match (option(source, "document"), &files) {
        (Some(document), _) => bytes(&document).map_err(|error| {
            format!("{name} cannot be read: {}. Give it with its $refs in place.", message(error))
        })?,
        (None, Some(files)) => {
            let Some(bytes) = files.read(name, MAX_BYTES).await? else {
                options.warn(&format!("There is no file {name}, so its calls have no shapes."));
                return Ok(None);
            };
            bytes
        }
        (None, None) => return Err(format!("{name} must be {{ document }}, or come from schemaFile(path).")),
    };
    Ok(Some((label, bytes, files)))
}

/// Text, bytes or parsed data, cut one byte past the limit before it is copied in.
fn bytes(document: &JsValue) -> Outcome<Vec<u8>> {
    let is_bytes = ArrayBuffer::is_view(document) || plain::class(document) == "ArrayBuffer";
    let (whole, cut) = match document.is_string() {
        true => (document.clone(), "slice"),
        false if is_bytes => (plain::as_view(document)?.into(), "subarray"),
        false => (js::call(&js::global("JSON"), "stringify", &[document])?, "slice"),
    };
    Ok(plain::bytes(&js::call(&whole, cut, &[&0.into(), &(MAX_BYTES + 1).into()])?))
}
