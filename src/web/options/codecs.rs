//! The option `codecs`: built-in ones with their settings, and a host's own.

use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::given::{Given, refuse};
use super::host_codec::HostCodec;
use crate::js::Outcome;
use maple_core::codec::{Codec, graphql::Graphql, jsonrpc::JsonRpc, odata::Odata, rest::Rest, trpc::Trpc};
use maple_core::words::listed;

#[wasm_bindgen]
extern "C" {
    type BuiltIn;
    #[wasm_bindgen(method, getter, catch, js_name = builtIn)]
    fn name(this: &BuiltIn) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn transformer(this: &BuiltIn) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch, js_name = pathSeparator)]
    fn path_separator(this: &BuiltIn) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn endpoint(this: &BuiltIn) -> Outcome<JsValue>;
}

/// Reads one codec, or the function that makes it.
pub fn read(given: JsValue, options: &Given) -> Outcome<Rc<dyn Codec>> {
    let given = given.dyn_into::<Function>().map_or_else(Ok, |make| make.call0(&JsValue::UNDEFINED))?;
    let built_in = given.unchecked_ref::<BuiltIn>();
    Ok(match built_in.name().ok().and_then(|name| name.as_string()).as_deref() {
        Some("rest") => Rc::new(Rest),
        Some("graphql") => Rc::new(Graphql::default()),
        Some("jsonrpc") => Rc::new(JsonRpc),
        Some("odata") => Rc::new(Odata),
        Some("trpc") => Rc::new(trpc(built_in)?),
        _ => match HostCodec::new(given, options) {
            Some(codec) => Rc::new(codec),
            None => {
                return refuse("each of codecs", "a built-in codec, or an object with split, read and join");
            }
        },
    })
}

fn trpc(given: &BuiltIn) -> Outcome<Trpc> {
    let transformer = given.transformer()?;
    let superjson = match transformer.as_string().as_deref() {
        None if transformer.is_undefined() => None,
        Some("superjson") => Some(true),
        Some("none") => Some(false),
        _ => return refuse("transformer", "\"superjson\" or \"none\""),
    };
    let separator = given.path_separator()?.as_string();
    if separator.as_ref().is_some_and(|separator| !listed(". _ ~ -", separator)) {
        return refuse("pathSeparator", "one of . _ ~ -");
    }
    let separator = separator.and_then(|text| text.chars().next());
    Ok(Trpc { endpoint: given.endpoint()?.as_string(), superjson, separator })
}
