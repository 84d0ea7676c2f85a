//! `createCommentStore` and `capabilitiesOf`: a connector's retries and capabilities, for a host's own code.

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;

use super::error::{argument, to_thrown};
use super::retry::Retry;
use super::{Connector, ConnectorObject};
use crate::convert::{items, to_js};
use crate::task::promise;
use maple_backend::connector::kinds::{KINDS, STORE};
use maple_backend::connector::{CommentStore, Method};
use maple_web::js::Outcome;
use maple_web::options::refuse;

/// Whether each method of a kind is there.
#[wasm_bindgen(js_name = capabilitiesOf)]
pub fn capabilities_of(kind: &JsValue, connector: JsValue) -> Outcome {
    let Some(kind) = KINDS.iter().find(|known| *kind == known.name) else {
        return refuse("the kind", &format!("one of {}", KINDS.map(|kind| kind.name).join(", ")));
    };
    let methods = ConnectorObject(connector).methods(kind)?;
    Ok(to_js(
        &kind.methods().map(|method| (method, methods.contains(&method))).collect::<serde_json::Value>(),
    ))
}

/// Checks a connector and the wrapper's options, and gives the connector's capabilities.
#[wasm_bindgen(js_name = checkStore)]
pub fn check_store(connector: JsValue, options: JsValue) -> Outcome {
    wrap(connector.clone(), options)?;
    capabilities_of(&STORE.name.into(), connector)
}

/// Runs a method of a `CommentStore`, or gives what stands for it where the connector has none.
#[wasm_bindgen(js_name = callStore)]
pub fn call_store(connector: JsValue, options: JsValue, method: JsValue, args: Array) -> Promise {
    promise(async move {
        let (store, method) =
            (wrap(connector, options)?, argument("the method", &method).map_err(to_thrown)?);
        match (method, store.has(method)) {
            (Method::Unapprove, true) => Ok((store.call_for_host(method, &args).await? != false).into()),
            (_, true) => store.call_for_host(method, &args).await,
            (Method::AppendMany, false) => {
                let stored = Array::new();
                for comment in items(&args.get(0))? {
                    stored.push(&store.call_for_host(Method::Append, &Array::of1(&comment)).await?);
                }
                Ok(stored.into())
            }
            (Method::SetStatus | Method::Approve, false) => Ok(JsValue::NULL),
            (Method::Unapprove, false) => Ok(false.into()),
            (_, false) => Ok(JsValue::UNDEFINED),
        }
    })
}

fn wrap(connector: JsValue, options: JsValue) -> Outcome<Connector> {
    Connector::with_retry(&STORE, "the connector", ConnectorObject(connector), Some(Retry::read(options)?))
}
