//! The platform's headers and bodies as plain data, and back.

use std::rc::Rc;

use js_sys::{Array, ArrayBuffer, JsString, Object, Reflect, Symbol, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::js::{self, Outcome};
use maple_core::codec::sniff;
use maple_core::http::{self, Headers, Request, Response};
use maple_core::inventory::Kept;

#[wasm_bindgen]
extern "C" {
    /// Whatever a page gives as a body, or as a field of a form.
    pub type Content;
    #[wasm_bindgen(method, getter, catch, js_name = byteLength)]
    fn byte_length(this: &Content) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch, js_name = type)]
    fn kind(this: &Content) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &Content) -> f64;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Content) -> Option<String>;
    #[wasm_bindgen(method, catch, js_name = toString)]
    fn written(this: &Content) -> Outcome<JsValue>;

    #[wasm_bindgen(js_name = Uint8Array)]
    type View;
    #[wasm_bindgen(constructor, catch, js_class = "Uint8Array")]
    fn new(buffer: &JsValue, start: u32, length: u32) -> Outcome<View>;

    #[wasm_bindgen(js_name = Headers)]
    pub type JsHeaders;
    #[wasm_bindgen(constructor, catch, js_class = "Headers")]
    pub fn new(given: &JsValue) -> Outcome<JsHeaders>;

    #[wasm_bindgen(js_name = URL)]
    pub type JsUrl;
    #[wasm_bindgen(constructor, catch, js_class = "URL")]
    pub fn new(address: &JsValue, base: &JsValue) -> Outcome<JsUrl>;
    #[wasm_bindgen(method, getter, js_class = "URL")]
    pub fn href(this: &JsUrl) -> Option<String>;

    type Globals;
    #[wasm_bindgen(static_method_of = Globals, js_class = "globalThis", getter)]
    fn document() -> Option<Document>;

    type Document;
    #[wasm_bindgen(method, getter, js_name = baseURI)]
    fn base(this: &Document) -> JsValue;
}

/// A real response, left in JavaScript's memory.
pub struct Held {
    pub status: u16,
    /// A `Headers`, its pairs, or `getAllResponseHeaders`' text.
    pub headers: JsValue,
    /// A string, a buffer, a view, or a list of views that may still be growing.
    pub body: JsValue,
    pub size: usize,
}

impl Held {
    pub fn whole(status: u16, headers: JsValue, body: JsValue) -> Rc<dyn Kept> {
        Rc::new(Self { status, headers, size: size(&body), body })
    }
}

impl Kept for Held {
    fn size(&self) -> usize {
        self.size
    }

    fn status(&self) -> u16 {
        self.status
    }

    fn headers(&self) -> Headers {
        headers(&self.headers)
    }

    fn body(&self) -> Vec<u8> {
        match self.body.dyn_ref::<Array>() {
            Some(pieces) => pieces.iter().map(|piece| bytes(&piece)).collect::<Vec<_>>().concat(),
            None => bytes(&self.body),
        }
    }
}

/// Moves a response out of wasm memory, which never shrinks.
pub fn keep(response: Response) -> Rc<dyn Kept> {
    Held::whole(response.status, pairs(&response.headers), view(&response.body))
}

/// The length of a buffer or a view. Nothing else has one.
pub fn byte_length(body: &JsValue) -> Option<usize> {
    let body = body.is_object().then(|| body.unchecked_ref::<Content>())?;
    Some(body.byte_length().ok()?.as_f64()? as usize)
}

/// The length of a string or of bytes.
pub fn size(body: &JsValue) -> usize {
    body.dyn_ref::<JsString>().map_or_else(|| byte_length(body).unwrap_or(0), |text| text.length() as usize)
}

/// The media type of a Blob. Nothing else has one.
pub fn blob_type(body: &JsValue) -> Option<String> {
    body.is_object().then(|| body.unchecked_ref::<Content>())?.kind().ok()?.as_string()
}

/// The bytes of a string, a buffer or a view; none for anything else.
pub fn bytes(body: &JsValue) -> Vec<u8> {
    body.as_string()
        .map_or_else(|| as_view(body).map(|view| view.to_vec()).unwrap_or_default(), String::into_bytes)
}

/// The first few bytes of a string, a buffer, a view or a list of views, which tell whether it opens like JSON.
pub fn opening(body: &JsValue) -> Vec<u8> {
    const END: u32 = sniff::OPENING as u32;
    match (body.dyn_ref::<JsString>(), body.dyn_ref::<Array>()) {
        (Some(text), _) => bytes(&text.slice(0, END)),
        (_, Some(pieces)) => pieces.slice(0, 2).iter().flat_map(|piece| opening(&piece)).collect(),
        _ => as_view(body).map(|view| view.subarray(0, END).to_vec()).unwrap_or_default(),
    }
}

/// A Uint8Array on the bytes of a buffer or of any view.
pub fn as_view(body: &JsValue) -> Outcome<Uint8Array> {
    let length = byte_length(body).unwrap_or(0) as u32;
    let view = if ArrayBuffer::is_view(body) {
        let view = body.unchecked_ref::<Uint8Array>();
        View::new(&view.buffer(), view.byte_offset(), length)
    } else {
        View::new(body, 0, length)
    };
    view.map(JsCast::unchecked_into)
}

/// A copy of the bytes of a buffer or of any view.
pub fn copy(body: &JsValue) -> Outcome<Uint8Array> {
    as_view(body).map(|view| view.slice(0, u32::MAX))
}

pub fn view(bytes: &[u8]) -> JsValue {
    Uint8Array::from(bytes).into()
}

/// Bytes as a JavaScript string.
pub fn text(bytes: &[u8]) -> JsValue {
    String::from_utf8_lossy(bytes).as_ref().into()
}

/// Reads a `Headers`, a list of pairs, or `getAllResponseHeaders`' text.
pub fn headers(source: &JsValue) -> Headers {
    if let Some(lines) = source.as_string() {
        return Headers::from_lines(&lines);
    }
    // One string crosses far faster than two for each header.
    let text = js::array_from(source).map(|pairs| String::from(pairs.flat(1).join("\n"))).unwrap_or_default();
    let mut parts = text.split('\n');
    std::iter::from_fn(|| parts.next().zip(parts.next())).collect()
}

pub fn pairs(headers: &Headers) -> JsValue {
    headers.iter().map(|(name, value)| Array::of2(&name.into(), &value.into())).collect::<Array>().into()
}

/// Headers as an object with a member for each.
pub fn record(headers: &Headers) -> JsValue {
    Object::from_entries(&pairs(headers)).unwrap_or_default().into()
}

/// What a relative address is resolved against now. A server has nothing.
pub fn base() -> JsValue {
    Globals::document().map(|document| document.base()).unwrap_or_default()
}

/// An address made absolute as the platform would, by `<base href>`.
pub fn absolute(address: &JsValue) -> Outcome<String> {
    resolved(address, &base())
}

pub fn resolved(address: &JsValue, base: &JsValue) -> Outcome<String> {
    Ok(JsUrl::new(address, base)?.href().unwrap_or_default())
}

/// The name of a value's class, whichever frame it comes from.
pub fn class(value: &JsValue) -> String {
    let tag = value.is_object().then(|| Reflect::get(value, &Symbol::to_string_tag()));
    tag.and_then(|tag| tag.ok()?.as_string()).unwrap_or_default()
}

/// A request with as much of `content` as can be had at once, up to `most` bytes. A form is given as its fields.
pub fn with_content(request: Request, content: &JsValue, most: usize) -> Request {
    let whole = match class(content).as_str() {
        _ if content.is_null_or_undefined() => return Request { body: None, partial: false, ..request },
        "FormData" => {
            let (fields, partial) = fields(content, most);
            return Request { body: Some(fields.into_bytes()), partial, ..request };
        }
        "URLSearchParams" => content.unchecked_ref::<Content>().written().ok(),
        _ => (content.is_string() || byte_length(content).is_some()).then(|| content.clone()),
    };
    let body = whole.filter(|whole| size(whole) <= most).map(|whole| bytes(&whole));
    Request { partial: body.is_none(), body, ..request }
}

/// The name and the value of each field of a `FormData`.
pub fn entries(form: &JsValue) -> Outcome<Vec<(JsValue, JsValue)>> {
    let pairs = js::array_from(form)?.into_iter().map(JsCast::unchecked_into::<Array>);
    Ok(pairs.map(|pair| (pair.get(0), pair.get(1))).collect())
}

/// A `FormData`'s fields, URL-encoded, with a file as its name and size; and whether that leaves anything out.
fn fields(form: &JsValue, most: usize) -> (String, bool) {
    let Ok(entries) = entries(form) else { return (String::new(), true) };
    let (mut fields, mut partial) = (Vec::new(), false);
    for (name, value) in entries {
        let text = Some(&value).filter(|value| size(value) <= most).and_then(JsValue::as_string);
        let text = text.unwrap_or_else(|| {
            let file = value.unchecked_ref::<Content>();
            partial |= value.is_string() || file.size() > 0.0;
            format!("{} {}", file.name().unwrap_or_default(), file.size() as u64)
        });
        fields.push(format!(
            "{}={}",
            http::encode(&name.as_string().unwrap_or_default()),
            http::encode(&text)
        ));
    }
    (fields.join("&"), partial)
}
