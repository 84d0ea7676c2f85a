//! `runStoreContract`: each promise of the contract, on a new store of the host's making.

use js_sys::Array;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::{Connector, ConnectorObject};
use crate::convert::{plain_error, to_js};
use crate::host::JsHost;
use crate::task::{promise, wait};
use maple_backend::connector::kinds::STORE;
use maple_backend::connector::{Breach, CommentStore, ContractTest, Method, Promise, StoreUnderTest};
use maple_backend::platform::Random;
use maple_backend::review::StoreResult;
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;

members!(struct Suite { name: "name", create: "create", lag_ms: "eventualConsistencyMs" });
members!(struct Created { connector: "connector", cleanup: "cleanup" });

impl StoreUnderTest for Connector {
    async fn append_json(&self, comment: &Value) -> StoreResult<Value> {
        self.ask(Method::Append, &Array::of1(&to_js(comment))).await
    }

    async fn list_json(&self, query: &Value) -> StoreResult<Value> {
        self.ask(Method::List, &Array::of1(&to_js(query))).await
    }
}

/// Gives the promises that were kept, or rejects naming those that were broken.
#[wasm_bindgen(js_name = storeContract)]
pub fn store_contract(suite: JsValue) -> js_sys::Promise {
    promise(async move {
        let (suite, mut kept, mut broken) = (Suite(suite), Vec::new(), String::new());
        for (promise, method, wording) in Promise::ALL {
            match try_promise(&suite, promise, method).await? {
                Some(Ok(())) => kept.push(wording),
                Some(Err(breach)) => broken += &format!("\n- It {wording}: {breach}"),
                None => {}
            }
        }
        if broken.is_empty() {
            return Ok(js::data(&kept));
        }
        let name = suite.name()?.as_string().unwrap_or("The store".to_owned());
        Err(plain_error(format!("{name} broke these promises of the store contract:{broken}")))
    })
}

/// `None` if the store lacks the method that the promise is about.
async fn try_promise(suite: &Suite, promise: Promise, method: Method) -> Outcome<Option<Result<(), Breach>>> {
    let platform = &JsHost::default();
    let run = platform.random().map_err(plain_error)? as u32;
    let branches = ["a", "b"].map(|letter| format!("contract/{run:08x}-{letter}"));
    let Some(create) = suite.create()?.function() else { return refuse("create", "a function") };
    let created = Created(wait(create.call1(&suite.0, &to_js(&json!({ "branches": branches })))).await?);
    let lag_ms = suite.lag_ms()?.as_f64().unwrap_or_default() as i64;
    let object = ConnectorObject(created.connector()?.value);
    let outcome = match Connector::with_retry(&STORE, "the connector that create gives", object, None) {
        Ok(store) if store.has(method) => {
            Ok(Some(ContractTest { store: &store, platform, branches, lag_ms }.run(promise).await))
        }
        other => other.map(|_| None),
    };
    if let Some(cleanup) = created.cleanup()?.function() {
        wait(cleanup.call0(&created.0)).await?;
    }
    outcome
}
