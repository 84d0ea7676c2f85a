//! The page's arguments, read as the browser reads them.

use wasm_bindgen::prelude::*;

use crate::body;
use crate::hook::Invocation;
use maple_web::js::Outcome;
use maple_web::plain;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = document, js_name = createElementNS)]
    fn create_element(namespace: &str, name: &str) -> Result<Link, JsValue>;

    /// An `<a>` or a `URL`.
    #[wasm_bindgen(js_name = URL)]
    type Link;
    #[wasm_bindgen(constructor, catch, js_class = "URL")]
    fn new(address: &str) -> Result<Link, JsValue>;
    #[wasm_bindgen(method, getter, js_class = "URL")]
    fn href(this: &Link) -> String;
    #[wasm_bindgen(method, setter, js_class = "URL")]
    fn set_href(this: &Link, address: &JsValue);
    #[wasm_bindgen(method, getter, js_class = "URL")]
    fn search(this: &Link) -> String;
    #[wasm_bindgen(method, setter, js_class = "URL")]
    fn set_search(this: &Link, query: &str);
}

/// Puts the text of each object among these arguments in its place. The browser asks an object for its
/// text once, and a second answer may differ from the first.
pub fn convert_to_text(call: &Invocation, positions: &[u32]) -> Outcome<()> {
    for &at in positions {
        let value = call.arg(at);
        if !value.is_string() && !value.is_null_or_undefined() {
            call.args().set(at, body::to_text(&value)?);
        }
    }
    Ok(())
}

/// An argument that has been converted, as text.
pub fn text_of(value: &JsValue) -> String {
    value.as_string().or_else(|| body::to_text(value).ok()?.as_string()).unwrap_or_default()
}

/// The absolute address that `open` makes. It writes the query in the document's encoding, as a link
/// does, where `URL` always uses UTF-8.
pub fn address(given: &JsValue, base: &JsValue) -> Outcome<String> {
    let address = plain::resolved(given, base)?;
    let has_encoded_query = |given: String| {
        given
            .split('#')
            .next()
            .and_then(|rest| rest.split_once('?'))
            .is_some_and(|(_, query)| !query.is_ascii())
    };
    if !(address.contains('%') && given.as_string().is_some_and(has_encoded_query)) {
        return Ok(address);
    }
    // Only the query is taken from the link, since `<base>` may have changed since `open`.
    let (link, url) = (create_element("http://www.w3.org/1999/xhtml", "a")?, Link::new(&address)?);
    link.set_href(given);
    url.set_search(&link.search());
    Ok(url.href())
}
