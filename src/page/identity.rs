//! Fetches the host's rules about who the reviewer is.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use crate::host::{self, Host, host};
use crate::kept::{kept, page_options};
use crate::{exchange, route, session};
use maple_core::layers::Rules;
use maple_web::js;

#[wasm_bindgen]
extern "C" {
    /// The shim reads the answer, so that the promise outlives a trap.
    #[wasm_bindgen(method, js_name = fetchRules)]
    fn fetch_rules(this: &Host, url: &str) -> Promise;
}

/// The promise of the rules as JSON gives them. The route is asked once.
pub fn promised() -> Promise {
    let options = page_options();
    if options.identity().is_some() || options.route().is_none() {
        return Promise::resolve(&JsValue::from(options.identity()));
    }
    let url = route::address("/mock/identity");
    kept().rules().filter(|_| kept().rules_from().as_ref() == Some(&url)).unwrap_or_else(|| {
        let rules = host().fetch_rules(&url);
        kept().set_rules(Some(rules.clone()));
        kept().set_rules_from(Some(url));
        rules
    })
}

/// Gives the session the rules, and then calls `loaded`. Requests wait meanwhile.
pub fn load(loaded: fn()) {
    let take = move |rules: Result<JsValue, String>| {
        let read = |rules: JsValue| {
            rules.is_object().then(|| Rules::completed(&js::json_text(&rules).unwrap_or_default()))
        };
        let rules = rules.map_err(|cause| cause + ".").and_then(|rules| read(rules).transpose());
        let rules = rules.map_err(|cause| format!("The identity rules could not be read: {cause}"));
        session::change(|session| session.take_rules(rules));
        exchange::wake();
        loaded();
    };
    let options = page_options();
    if options.identity().is_some() || options.route().is_none() {
        return take(Ok(options.identity().into()));
    }
    if session::read(|session| session.options.identity.is_none()) == Some(true) {
        session::read(|session| session.await_rules());
        host::within_time(Ok(promised().into()), Box::new(take));
    }
}
