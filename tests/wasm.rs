//! What only a browser can show of the Rust: that the edge's calls into JavaScript never throw, and
//! that the core, on a 32-bit target, agrees with the browser's own JSON and base64.
#![cfg(target_arch = "wasm32")]

use maple_core::recipe::{BodyState, Entry, Recipe, State, link};
use maple_core::reshape::{Options, reshape};
use maple_web::js;
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

fn eval(source: &str) -> JsValue {
    js_sys::eval(source).unwrap()
}

fn name_of(outcome: js::Outcome) -> Option<String> {
    js::text(&outcome.err()?, "name")
}

#[wasm_bindgen_test]
fn a_hostile_object_cannot_throw_through_wasm() {
    let hostile = eval("new Proxy({}, new Proxy({}, { get: () => () => { throw new RangeError() } }))");
    assert!(js::get(&hostile, "url").is_undefined());
    assert!(!js::set(&hostile, "url", &JsValue::NULL));
    assert!(js::items(&hostile).is_empty());
    assert_eq!(js::call(&hostile, "text", &[]), Err(JsValue::NULL));
    assert_eq!(name_of(js::construct("URL", &[&hostile])).as_deref(), Some("RangeError"));
}

#[wasm_bindgen_test]
fn missing_things_are_errors_or_undefined() {
    assert!(js::get(&JsValue::NULL, "length").is_undefined());
    assert!(!js::set(&eval("Object.freeze({})"), "url", &JsValue::NULL));
    assert_eq!(name_of(js::construct("NoSuchClass", &[])).as_deref(), Some("TypeError"));
    assert!(js::json_text(&eval("(() => { const loop = {}; return (loop.self = loop) })()")).is_err());
}

#[wasm_bindgen_test]
fn every_name_finds_its_own_property() {
    // Far more names than the cache of JavaScript strings has slots.
    let object = eval("Object.fromEntries(Array.from({ length: 5000 }, (_, at) => ['é' + at, at]))");
    for at in (0..5000_u32).chain(0..5000) {
        assert_eq!(js::get(&object, &format!("é{at}")), at);
    }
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
    assert_eq!(js::apply(&distinct, &JsValue::NULL, &[&many]).unwrap(), 50);
    assert_eq!(js::get(&many, "total"), 50);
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
    assert_eq!(js::apply(&encode, &JsValue::NULL, &[&json.into()]).unwrap(), link::encode(&recipe));
}
