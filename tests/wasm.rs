//! What only a browser can show of the Rust: that the edge's calls into JavaScript never throw, and
//! that the core, on a 32-bit target, agrees with the browser's own JSON and base64.
#![cfg(target_arch = "wasm32")]

use maple_core::recipe::{BodyState, Entry, Recipe, State, link};
use maple_core::reshape::{Options, reshape};
use maple_web::{js, plain};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

fn eval(source: &str) -> JsValue {
    js_sys::eval(source).unwrap()
}

#[wasm_bindgen_test]
fn a_hostile_object_cannot_throw_through_wasm() {
    let hostile = eval("new Proxy({}, new Proxy({}, { get: () => () => { throw new RangeError() } }))");
    assert_eq!(js::message_of(&hostile), "");
    assert_eq!((plain::size(&hostile), plain::blob_type(&hostile)), (0, None));
    assert!(plain::bytes(&hostile).is_empty() && plain::headers(&hostile).iter().next().is_none());
    assert!(js::is_named(&plain::absolute(&hostile).unwrap_err(), "RangeError"));
}

#[wasm_bindgen_test]
fn what_is_not_json_is_an_error() {
    assert!(js::json_text(&eval("(() => { const loop = {}; return (loop.self = loop) })()")).is_err());
}

fn call(function: &JsValue, argument: &JsValue) -> JsValue {
    js_sys::Function::from(function.clone()).call1(&JsValue::NULL, argument).unwrap()
}

fn reshaped(body: &str, state: BodyState) -> JsValue {
    let body = reshape(body.as_bytes(), state, &Options::default()).ok().unwrap().body.unwrap();
    js::parse(&String::from_utf8(body).unwrap())
}

#[wasm_bindgen_test]
fn the_browser_reads_what_a_state_writes() {
    let body = r#"{"items":[{"id":1,"title":"Caf\u00e9 \ud83d"},{"id":2,"title":"\"Depot\""}],"total":2}"#;
    assert_eq!(
        js::json_text(&reshaped(body, BodyState::One)).unwrap(),
        r#"{"items":[{"id":1,"title":"Café \ud83d"}],"total":1}"#
    );
    let many = reshaped(body, BodyState::Many);
    let distinct = eval("({ items }) => new Set(items.map(({ id }) => id)).size");
    assert_eq!(call(&distinct, &many), 50);
    assert_eq!(call(&eval("({ total }) => total"), &many), 50);
}

#[wasm_bindgen_test]
fn a_link_is_the_browsers_base64url() {
    let recipe =
        Recipe { calls: vec![Entry::new("rest:GET /café/~~~???", State::Empty)], ..Recipe::default() };
    let json = r#"{"version":2,"calls":[{"key":"rest:GET /café/~~~???","state":"empty"}]}"#;
    let encode = eval(
        "(json) => btoa(String.fromCharCode(...new TextEncoder().encode(json)))
            .replace(/[+/=]/g, (mark) => ({ '+': '-', '/': '_', '=': '' })[mark])",
    );
    assert_eq!(call(&encode, &json.into()), link::encode(&recipe));
}
