//! The functions of `/connectors` and `/testing` that judge or print comments, or name a review.

use js_sys::Array;
use serde::de::DeserializeOwned;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::connector::{self, read_blob};
use crate::convert::{items, strings, to_js, type_error};
use crate::message::{HeaderMethods, Message};
use maple_backend::connector::mirrord;
use maple_backend::review::{Approval, Comment, GateOptions, Ledger, decide, markdown};
use maple_core::http::Headers;
use maple_web::js::{self, Outcome};

members!(struct MarkdownOptions { branch: "branch", approvals: "approvals", fence: "fence" });
members!(struct EnvHolder { env: "env" });
members!(struct Variables { preview_key: "MAPLE_PREVIEW_KEY" });
members!(struct Globals { process: "process" });

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = Object)]
    fn entries(object: &JsValue) -> Outcome<JsValue>;
}

pub fn argument<T: DeserializeOwned>(name: &str, value: &JsValue) -> Outcome<T> {
    connector::argument(name, value).map_err(type_error)
}

#[wasm_bindgen(js_name = decideGate)]
pub fn decide_gate(comments: &JsValue, options: &JsValue) -> Outcome {
    let comments: Option<Vec<Comment>> = argument("the list of comments", comments)?;
    let options: Option<GateOptions> = argument("an option", options)?;
    Ok(to_js(&decide(comments.as_deref(), &options.unwrap_or_default())))
}

#[wasm_bindgen(js_name = exportMarkdown)]
pub fn export_markdown(comments: &JsValue, options: JsValue) -> Outcome<String> {
    let options = MarkdownOptions(options);
    let comments: Vec<Comment> = argument("the list of comments", comments)?;
    let approvals: Option<Vec<Approval>> = argument("approvals", &options.approvals()?.value)?;
    let branch = options.branch()?.as_string().or(comments.first().map(|comment| comment.branch.clone()));
    let ledger =
        Ledger::new(&branch.unwrap_or_default(), comments, approvals.into_iter().flatten().rev().collect());
    Ok(markdown::export(ledger, *options.fence()? != false))
}

/// `request` is a `Request`, or has its headers as a plain object.
#[wasm_bindgen(js_name = mirrordIdentify)]
pub fn mirrord_identify(options: JsValue, request: JsValue) -> Outcome {
    let env = match EnvHolder(options).env()?.given() {
        Some(env) => env,
        None => EnvHolder(Globals(js_sys::global().into()).process()?.value).env()?.value,
    };
    let sent = HeaderMethods(Message(request).headers()?.value);
    let pairs = match sent.entries()?.function() {
        Some(own_entries) => own_entries.call0(&sent.0)?,
        None if sent.0.is_object() => entries(&sent.0)?,
        None => Array::new().into(),
    };
    let mut headers = Headers::default();
    for pair in items(&pairs)? {
        let pair = js::array_from(&pair)?;
        headers.append(
            &pair.get(0).as_string().unwrap_or_default().to_lowercase(),
            &strings(&pair.get(1))?.join(","),
        );
    }
    let found = mirrord::identify(Variables(env).preview_key()?.as_string().as_deref(), &headers);
    Ok(to_js(&found.map(|(key, source)| json!({ "key": key, "source": source }))))
}

#[wasm_bindgen(js_name = mirrordMatches)]
pub fn mirrord_matches(head: &JsValue, key: &JsValue) -> bool {
    head.as_string().zip(key.as_string()).is_some_and(|(head, key)| mirrord::matches(&head, &key))
}

/// A blob as a `data:` URL.
#[wasm_bindgen(js_name = dataUrl)]
pub fn data_url(blob: &JsValue) -> Outcome<String> {
    read_blob(blob).map(|blob| blob.to_url()).map_err(|error| js_sys::RangeError::new(&error.message).into())
}
