//! The functions that a host calls by itself: `reshape(body, state, options?)`, and those on recipes.

mod recipes;

use js_sys::{ArrayBuffer, Object, RangeError, SyntaxError, Uint8Array};
use wasm_bindgen::prelude::*;

use maple_core::http::Headers;
use maple_core::json::{self, MAX_BYTES};
use maple_core::recipe::{MAX_COUNT, State};
use maple_core::reshape::{Dialect, Error, Options};
use maple_web::js::{self, Outcome};
use maple_web::plain::{self, JsHeaders};

/// What `reshape` may be told besides the body.
#[cfg(feature = "types")]
#[derive(ts_rs::TS)]
#[ts(optional_fields)]
pub struct ReshapeOptions {
    /// How many items `many` gives: 1 to 10,000, and 50 by default.
    pub count: Option<u32>,
    /// The dotted path of the only list to reshape.
    pub list: Option<String>,
    /// The dotted paths, within an item, of the fields that identify it.
    #[ts(optional, type = "string | readonly string[]")]
    pub id: Option<()>,
    /// Fields that no state changes: a name, or the end of a dotted path.
    #[ts(optional, type = "string | readonly string[]")]
    pub keep: Option<()>,
    /// The answer's headers, which may describe its page.
    #[ts(optional, type = "HeadersInit")]
    pub headers: Option<()>,
    /// The request's address, which tells a later page from the first.
    #[ts(optional, type = "string | URL")]
    pub url: Option<()>,
    pub dialect: Option<Dialect>,
    /// A JSON Schema of the body's data, which the result stays inside.
    #[ts(optional, type = "object | boolean")]
    pub schema: Option<()>,
}

/// An answer in a state.
#[cfg(feature = "types")]
#[derive(ts_rs::TS)]
pub struct ReshapeResult<Body = String> {
    /// Of the type given; the very value given, if no byte differs.
    pub body: Body,
    /// The given headers, named in lower case, with those that describe the page corrected.
    #[ts(type = "Record<string, string>")]
    pub headers: (),
    /// Whether the body or a header differs.
    pub changed: bool,
    /// What changed, or why nothing did.
    pub note: String,
}

#[wasm_bindgen]
extern "C" {
    type Given;
    #[wasm_bindgen(method, getter, catch)]
    fn count(this: &Given) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn list(this: &Given) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn id(this: &Given) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn keep(this: &Given) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn headers(this: &Given) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn url(this: &Given) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn dialect(this: &Given) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn schema(this: &Given) -> Outcome<JsValue>;

    type View;
    #[wasm_bindgen(method, getter, js_name = BYTES_PER_ELEMENT)]
    fn width(this: &View) -> u32;

    type Answer;
    #[wasm_bindgen(method, setter)]
    fn set_body(this: &Answer, body: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_headers(this: &Answer, headers: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_changed(this: &Answer, changed: bool);
    #[wasm_bindgen(method, setter)]
    fn set_note(this: &Answer, note: &str);

    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsValue) -> Uint8Array;
}

#[wasm_bindgen]
pub fn reshape(body: JsValue, state: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    let state = state.as_string().and_then(|name| State::from_name(&name)?.body());
    let state = state.ok_or_else(|| misuse("state must be empty, one, many, long, sparse or mixed"))?;
    let bytes = bytes_of(&body)?;
    // Each look at a JavaScript value is a call out of wasm, which a small body would feel.
    let options = Some(&options).filter(|options| !options.is_null_or_undefined());
    if options.is_some_and(|options| !options.is_object()) {
        return Err(misuse("options must be an object"));
    }
    let option = |getter: fn(&Given) -> Outcome| -> Outcome<_> {
        let value = options.map(|options| getter(options.unchecked_ref())).transpose()?;
        Ok(value.filter(|value| !value.is_null_or_undefined()))
    };
    let (id, keep) = (paths(option(Given::id)?, "id")?, paths(option(Given::keep)?, "keep")?);
    let (list, url) =
        (text(option(Given::list)?, "list")?, text(option(Given::url)?.map(recipes::href), "url")?);
    let headers = option(Given::headers)?.map(headers).transpose()?;
    let shape = option(Given::schema)?.map(shape).transpose()?;
    let options = Options {
        exact: false,
        count: option(Given::count)?.map(count).transpose()?,
        list: list.as_deref(),
        id: &id,
        keep: &keep,
        headers: headers.as_ref(),
        url: url.as_deref().unwrap_or_default(),
        dialect: dialect(text(option(Given::dialect)?, "dialect")?)?,
        recording: None,
        shape: shape.as_deref().map(str::as_bytes),
        find_shared: false,
        forget_made_up: true,
    };
    let reshaped = maple_core::reshape::reshape(&bytes, state, &options).map_err(refusal)?;

    let headers = if headers.is_some() { plain::record(&reshaped.headers) } else { Object::new().into() };
    let answer: Answer = js::blank();
    answer.set_body(&match reshaped.body {
        None => body,
        Some(bytes) if body.is_string() => str::from_utf8(&bytes).unwrap_or_default().into(),
        Some(bytes) => Uint8Array::from(bytes.as_slice()).into(),
    });
    answer.set_headers(&headers);
    answer.set_changed(reshaped.changed);
    answer.set_note(&reshaped.note);
    Ok(answer.into())
}

fn misuse(message: &str) -> JsValue {
    js::error("TypeError", &format!("reshape: {message}"))
}

fn refusal(error: Error) -> JsValue {
    let message = format!("reshape: {}", error.message());
    match error {
        Error::Json(json::Error::Syntax { .. }) => SyntaxError::new(&message).into(),
        _ => RangeError::new(&message).into(),
    }
}

/// Copies a body into wasm memory, unless it is too large to be worth it.
fn bytes_of(body: &JsValue) -> Outcome<Vec<u8>> {
    // An array from another realm, as under jsdom, is no instance of this realm's class.
    let foreign = || ArrayBuffer::is_view(body) && body.unchecked_ref::<View>().width() == 1;
    let bytes: Uint8Array = if body.is_string() {
        TextEncoder::new().encode(body)
    } else if body.is_instance_of::<Uint8Array>() || foreign() {
        body.clone().unchecked_into()
    } else {
        return Err(misuse("body must be JSON text, as a string or a Uint8Array"));
    };
    if bytes.length() as usize > MAX_BYTES {
        return Err(refusal(json::Error::TooLarge.into()));
    }
    Ok(bytes.to_vec())
}

fn text(value: Option<JsValue>, name: &str) -> Outcome<Option<String>> {
    value
        .map(|value| value.as_string().ok_or_else(|| misuse(&format!("{name} must be a string"))))
        .transpose()
}

fn paths(value: Option<JsValue>, name: &str) -> Outcome<Vec<String>> {
    let paths = value.map_or(Some(Vec::new()), |value| js::strings(&value));
    paths.ok_or_else(|| misuse(&format!("{name} must be a string or an array of strings")))
}

fn count(value: JsValue) -> Outcome<u32> {
    let count = value.as_f64().filter(|count| f64::from(*count as u32) == *count).map(|count| count as u32);
    count
        .filter(|count| (1..=MAX_COUNT).contains(count))
        .ok_or_else(|| misuse("count must be a whole number from 1 to 10000"))
}

/// The `schema` option, as the shape that it makes.
fn shape(schema: JsValue) -> Outcome<String> {
    let usable = schema.is_object() && !schema.is_array() || schema.as_bool().is_some();
    let json = js::json_text(&schema).ok().filter(|_| usable);
    let json =
        json.ok_or_else(|| misuse("schema must be a JSON Schema object, with `$ref` for any cycle"))?;
    Ok(format!(r#"{{"schema":{json}}}"#))
}

fn dialect(name: Option<String>) -> Outcome<Dialect> {
    let named = name.map_or(Some(Dialect::Json), |name| Dialect::from_name(&name));
    named.ok_or_else(|| misuse("dialect must be json, graphql or superjson"))
}

fn headers(given: JsValue) -> Outcome<Headers> {
    let given = JsHeaders::new(&given).map_err(|_| misuse("headers must be what `new Headers()` takes"))?;
    Ok(plain::headers(&given))
}
