//! The platform's headers and bodies as plain data, and back.

use std::rc::Rc;

use js_sys::{ArrayBuffer, JsString, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::js::{self, Outcome};
use maple_core::http::{self, Headers, Request, Response};
use maple_core::inventory::Kept;
use maple_core::words::digits;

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
        if self.body.is_array() {
            js::items(&self.body).iter().map(bytes).collect::<Vec<_>>().concat()
        } else {
            bytes(&self.body)
        }
    }
}

/// Moves a response out of wasm memory, which never shrinks.
pub fn keep(response: Response) -> Rc<dyn Kept> {
    Held::whole(response.status, pairs(&response.headers), view(&response.body))
}

/// The length of a string or of bytes.
pub fn size(body: &JsValue) -> usize {
    body.dyn_ref::<JsString>()
        .map_or_else(|| js::number(body, "byteLength") as usize, |text| text.length() as usize)
}

/// The bytes of a string, a buffer or a view; none for anything else.
pub fn bytes(body: &JsValue) -> Vec<u8> {
    if let Some(text) = body.as_string() {
        return text.into_bytes();
    }
    as_view(body).map(|view| view.unchecked_into::<Uint8Array>().to_vec()).unwrap_or_default()
}

/// A Uint8Array on the bytes of a buffer or of any view.
pub fn as_view(body: &JsValue) -> Outcome {
    if ArrayBuffer::is_view(body) {
        js::construct(
            "Uint8Array",
            &["buffer", "byteOffset", "byteLength"].map(|name| js::get(body, name)).each_ref(),
        )
    } else {
        js::construct("Uint8Array", &[body])
    }
}

pub fn view(bytes: &[u8]) -> JsValue {
    Uint8Array::from(bytes).into()
}

/// Reads a `Headers`, a list of pairs, or `getAllResponseHeaders`' text.
pub fn headers(source: &JsValue) -> Headers {
    if let Some(lines) = source.as_string() {
        return Headers::from_lines(&lines);
    }
    // One string crosses far faster than two for each header.
    let flat =
        js::call(&js::global("Array"), "from", &[source]).and_then(|pairs| js::call(&pairs, "flat", &[]));
    let text = flat
        .and_then(|flat| js::call(&flat, "join", &[&"\n".into()]))
        .ok()
        .and_then(|text| text.as_string())
        .unwrap_or_default();
    let mut parts = text.split('\n');
    std::iter::from_fn(|| parts.next().zip(parts.next())).collect()
}

pub fn pairs(headers: &Headers) -> JsValue {
    let pairs = js_sys::Array::new();
    for (name, value) in headers.iter() {
        pairs.push(&js::array(&[&name.into(), &value.into()]));
    }
    pairs.into()
}

/// An address made absolute as the platform would, by `<base href>`.
pub fn absolute(address: &JsValue) -> Outcome<String> {
    resolved(address, &js::get(&js::global("document"), "baseURI"))
}

pub fn resolved(address: &JsValue, base: &JsValue) -> Outcome<String> {
    Ok(js::text(&js::construct("URL", &[address, base])?, "href").unwrap_or_default())
}

/// Headers as an object with a member for each.
pub fn record(headers: &Headers) -> JsValue {
    js::call(&js::global("Object"), "fromEntries", &[&pairs(headers)]).unwrap_or_default()
}

/// The name of a value's class, whichever frame it comes from.
pub fn class(value: &JsValue) -> String {
    let tag = value.is_object().then(|| js_sys::Reflect::get(value, &js_sys::Symbol::to_string_tag()));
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
        "URLSearchParams" => js::call(content, "toString", &[]).ok(),
        _ => Some(content.clone())
            .filter(|content| content.is_string() || js::get(content, "byteLength").as_f64().is_some()),
    };
    let body = whole.filter(|whole| size(whole) <= most).map(|whole| bytes(&whole));
    Request { partial: body.is_none(), body, ..request }
}

/// A `FormData`'s fields, URL-encoded, with a file as its name and size; and whether that leaves anything out.
fn fields(form: &JsValue, most: usize) -> (String, bool) {
    let (mut fields, mut partial) = (Vec::new(), false);
    for field in js::items(form) {
        let (name, value) = (js::text(&field, "0").unwrap_or_default(), js::get(&field, "1"));
        let text = Some(&value).filter(|value| size(value) <= most).and_then(JsValue::as_string);
        let length = js::number(&value, "size") as u64;
        partial |= text.is_none() && (value.is_string() || length > 0);
        let file = || [js::text(&value, "name").unwrap_or_default(), digits(length)].join(" ");
        fields.push([http::encode(&name), http::encode(&text.unwrap_or_else(file))].join("="));
    }
    (fields.join("&"), partial)
}
