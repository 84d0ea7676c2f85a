//! The body that the page gives to `send`. The browser converts and copies it during that call, so a
//! request that leaves later has to do the same.

use js_sys::{Array, ArrayBuffer, TypeError};
use wasm_bindgen::prelude::*;

use super::arguments;
use super::native::Xhr;
use crate::body::{self, FormData, URLSearchParams};
use crate::hook::Invocation;
use maple_web::js::{self, Outcome};
use maple_web::plain::{self, Content};

#[wasm_bindgen]
extern "C" {
    pub type Blob;
    #[wasm_bindgen(constructor, catch)]
    pub fn new(parts: &Array, options: &JsValue) -> Outcome<Blob>;

    type Bytes;
    #[wasm_bindgen(method, getter)]
    fn buffer(this: &Bytes) -> Bytes;
    #[wasm_bindgen(method, getter)]
    fn resizable(this: &Bytes) -> bool;

    type Document;
    #[wasm_bindgen(method, getter, js_name = contentType)]
    fn content_type(this: &Document) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = childNodes)]
    fn children(this: &Document) -> JsValue;
    #[wasm_bindgen(method, catch, js_name = cloneNode)]
    fn copy(this: &Document, deep: bool) -> Result<JsValue, JsValue>;

    type Node;
    #[wasm_bindgen(method, getter, js_name = outerHTML)]
    fn html(this: &Node) -> Option<String>;

    type XMLSerializer;
    #[wasm_bindgen(constructor, catch)]
    fn new() -> Result<XMLSerializer, JsValue>;
    #[wasm_bindgen(method, catch, js_name = serializeToString)]
    fn write(this: &XMLSerializer, node: &JsValue) -> Result<String, JsValue>;
}

// `instanceof` misses an object from another frame, and the class name misses a subclass that has its own.
fn as_document(content: &JsValue) -> Option<&Document> {
    let is_document = content.is_instance_of::<Document>()
        || matches!(plain::class(content).as_str(), "Document" | "HTMLDocument" | "XMLDocument");
    is_document.then(|| content.unchecked_ref())
}

fn is_sent_as_it_is(content: &JsValue) -> bool {
    matches!(plain::class(content).as_str(), "Blob" | "File" | "FormData" | "URLSearchParams")
        || content.is_instance_of::<Blob>()
        || content.is_instance_of::<FormData>()
        || content.is_instance_of::<URLSearchParams>()
        || as_document(content).is_some()
}

/// Puts the body in its place as one of the types that `send` takes, or gives what `send` throws for it.
pub fn convert(call: &Invocation) -> Outcome<()> {
    let content = call.arg(0);
    if content.is_null_or_undefined() || content.is_string() || is_sent_as_it_is(&content) {
        return Ok(());
    }
    let bytes = content.unchecked_ref::<Bytes>();
    let viewed = ArrayBuffer::is_view(&content).then(|| bytes.buffer());
    let buffer = viewed.as_ref().unwrap_or(bytes);
    match plain::class(buffer).as_str() {
        "ArrayBuffer" if !buffer.resizable() => Ok(()),
        "ArrayBuffer" | "SharedArrayBuffer" => refuse_unusual_memory(call),
        _ if viewed.is_some() => Ok(()),
        _ => arguments::convert_to_text(call, &[0]),
    }
}

/// Browsers differ on memory that is shared or can grow. An object that was never opened cannot send,
/// but it looks at the body first.
fn refuse_unusual_memory(call: &Invocation) -> Outcome<()> {
    match call.pass_to(&Xhr::new()?.into()) {
        Err(error) if error.is_instance_of::<TypeError>() => Err(error),
        _ => Ok(()),
    }
}

/// A body as it is now, whatever the page does to it before it is sent.
pub fn snapshot(content: &JsValue) -> JsValue {
    as_document(content)
        .map_or_else(|| body::snapshot(content), |document| document.copy(true))
        .unwrap_or_else(|_| content.clone())
}

/// A body that a Blob or a Response can hold: a document becomes its markup.
pub fn serialized(content: &JsValue) -> Outcome {
    let Some(document) = as_document(content) else { return Ok(content.clone()) };
    let serializer = XMLSerializer::new()?;
    if document.content_type() != "text/html" {
        return serializer.write(document).map(JsValue::from);
    }
    let write =
        |node: JsValue| node.unchecked_ref::<Node>().html().map_or_else(|| serializer.write(&node), Ok);
    js::array_from(&document.children())?.iter().map(write).collect::<Outcome<String>>().map(JsValue::from)
}

/// The size of a body; a form's is that of its parts.
pub fn size(content: &JsValue) -> Option<f64> {
    let parts = match plain::class(content).as_str() {
        _ if content.is_null_or_undefined() => return None,
        "FormData" => js::array_from(content).ok()?.flat(1).unchecked_into(),
        _ => Array::of1(&serialized(content).ok()?),
    };
    let blob = Blob::new(&parts, &JsValue::UNDEFINED).ok()?;
    Some(blob.unchecked_ref::<Content>().size()).filter(|size| *size > 0.0)
}
