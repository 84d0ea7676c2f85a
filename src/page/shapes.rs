//! Looks up the shapes of calls, from the host's `shape` and from the route.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use crate::host::{self, Deferred, host};
use crate::kept::{given, kept, page_options};
use crate::{exchange, route, session};
use maple_core::http;
use maple_core::json::{Doc, Node};
use maple_web::js;

/// The most keys that the route answers at once, kept low enough for any server's URL limit.
const KEYS_AT_ONCE: usize = 20;

/// Looks up the shapes that requests wait for, together with any that this tick adds.
pub fn load() {
    host::later(0, || {
        let keys = session::read(|session| session.take_wanted_shapes()).unwrap_or_default();
        let Some(supply) = page_options().shape() else {
            return keys.chunks(KEYS_AT_ONCE).for_each(|keys| from_route(keys.to_vec()));
        };
        for key in keys {
            let shape = supply.call1(&JsValue::UNDEFINED, &key.as_str().into());
            let take = move |shape: Result<JsValue, String>| match shape
                .map_err(warn)
                .ok()
                .filter(JsValue::is_object)
            {
                None if page_options().route().is_some() => from_route(vec![key]),
                shape => give(&key, &shape.and_then(|shape| js::json_text(&shape).ok()).unwrap_or_default()),
            };
            host::within_time(shape.inspect_err(|error| given().threw("shape", error)), Box::new(take));
        }
    });
}

/// The promise of a call's shape, for the handle.
pub fn promised(key: &str) -> Promise {
    if let Some(shape) = session::read(|session| session.shape(key).map(js::parse)).flatten() {
        return Promise::resolve(&shape);
    }
    let deferred = asked_for(key).unwrap_or_else(|| host().defer());
    kept().shapes().set(&key.into(), &deferred);
    load();
    deferred.promise()
}

fn asked_for(key: &str) -> Option<Deferred> {
    Some(kept().shapes().get(&key.into())).filter(JsValue::is_object).map(JsCast::unchecked_into)
}

fn from_route(keys: Vec<String>) {
    let query: Vec<_> = keys.iter().map(|key| format!("key={}", http::encode(key))).collect();
    route::get(&format!("/mock/schema?{}", query.join("&")), move |text| {
        let text = text.map_err(warn).unwrap_or_default();
        let doc = Doc::parse(text.as_bytes()).ok();
        for key in &keys {
            let shape = doc.as_ref().and_then(|doc| doc.root().get("shapes")?.get(key));
            give(key, &shape.map(Node::json).unwrap_or_default());
        }
    });
}

/// A state works without its shape, so a failure is only logged.
fn warn(cause: String) {
    given().warn(&format!("A shape could not be loaded: {cause}."));
}

/// `shape` is blank for a call that has none.
fn give(key: &str, shape: &str) {
    session::read(|session| session.give_shape(key, shape));
    asked_for(key).iter().for_each(|deferred| deferred.settle(Ok(js::parse(shape))));
    exchange::wake();
}
