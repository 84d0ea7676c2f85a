//! The route's and the command's review connectors, and the functions of `/connectors` and
//! `/testing` that judge or print comments.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::machine::Lent;
use super::route::{Connectors, asking};
use super::task::{spawn, wait, wait_for_host};
use super::wrapper::Wrapped;
use super::{data, message, option, value};
use maple_backend::cli::review::Desk;
use maple_backend::connector::contract::{PROMISES, Trial};
use maple_backend::connector::kinds::{self, Kind};
use maple_backend::connector::media::Media;
use maple_backend::connector::store::Connector;
use maple_backend::connector::{Machine, mirrord};
use maple_backend::platform::Fallible;
use maple_backend::review::gate::{self, Facts};
use maple_backend::review::{Approval, Comment, Ledger, given, markdown};
use maple_backend::route::comments::Reviews;
use maple_core::http::{Headers, Request, Url};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;
use maple_web::plain;

/// The route's options for comments.
pub struct Review {
    store: Option<Wrapped>,
    /// Instead of `store`: a function that gives one for each request.
    make_store: Option<JsValue>,
    media: Option<Wrapped>,
    gate: Option<Wrapped>,
    rules: Facts,
    branch: JsValue,
}

impl Review {
    pub fn new(options: &JsValue) -> Outcome<Self> {
        let branch = js::get(options, "branch");
        if !(branch.is_falsy()
            || branch.is_string()
            || branch.is_function()
            || js::get(&branch, "identify").is_function())
        {
            return refuse("branch", "a string, a function or a preview such as mirrord()");
        }
        let make_store = option(options, "store").filter(JsValue::is_function);
        Ok(Self {
            store: if make_store.is_none() { Wrapped::option(&kinds::STORE, options)? } else { None },
            make_store,
            media: Wrapped::option(&kinds::MEDIA, options)?,
            gate: Wrapped::option(&kinds::GATE, options)?,
            rules: Facts {
                block_on: argument("blockOn", &js::get(options, "blockOn"))?,
                require_approval: argument("requireApproval", &js::get(options, "requireApproval"))?,
                ..Facts::default()
            },
            branch,
        })
    }
}

impl Reviews for Connectors {
    fn keeps_comments(&self) -> bool {
        self.review.store.is_some() || self.review.make_store.is_some()
    }

    async fn store(&self, request: &Request) -> Fallible<Option<impl Connector>> {
        let Some(make) = &self.review.make_store else { return Ok(self.review.store.clone()) };
        let made = wait_for_host(js::apply(make, &JsValue::UNDEFINED, &[&asking(request)]))
            .await
            .map_err(message)?;
        Wrapped::option(&kinds::STORE, &js::object(&[("store", &made)])).map_err(message)
    }

    fn media(&self) -> Option<&impl Media> {
        self.review.media.as_ref()
    }

    fn gate(&self) -> Option<(&impl Connector, &Facts)> {
        self.review.gate.as_ref().map(|gate| (gate, &self.review.rules))
    }

    async fn branch(&self, request: &Request) -> Fallible<String> {
        let Review { branch, store, .. } = &self.review;
        let store = store.as_ref().map(Wrapped::inner).unwrap_or_default();
        let named = match branch {
            _ if branch.is_function() => js::apply(branch, &JsValue::UNDEFINED, &[&asking(request)]),
            _ if branch.is_object() => js::call(branch, "identify", &[&asking(request)]),
            _ if branch.is_falsy() && js::get(&store, "branch").is_function() => {
                js::call(&store, "branch", &[])
            }
            _ => Ok(branch.clone()),
        };
        let named = wait_for_host(named).await.map_err(message)?;
        let named = named.as_string().or(js::text(&named, "key")).map(|name| name.trim().to_owned());
        Ok(named.filter(|name| !name.is_empty()).unwrap_or_else(|| Url::new(&request.url).host().to_owned()))
    }
}

impl Desk for Lent {
    fn variable(&self, name: &str) -> Option<String> {
        js::text(&js::get(&self.0, "env"), name).filter(|value| !value.trim().is_empty())
    }

    async fn connect(&self, kind: &Kind, from: &str, options: &Value) -> Fallible<impl Connector + use<>> {
        let connector = self.ask("connect", &[&from.into(), &kind.name.into(), &value(options)]).await?;
        let name = format!("the export \"{}\" of {from}", kind.name);
        Wrapped::new(kind, &name, connector, &JsValue::UNDEFINED).map_err(message)
    }
}

fn argument<T: DeserializeOwned>(name: &str, passed: &JsValue) -> Outcome<T> {
    let read = data(passed).and_then(|passed| Ok(given(name, Some(&passed))?));
    read.map_err(|problem| js::error("TypeError", &format!("Maple Mock: {problem}.")))
}

#[wasm_bindgen(js_name = decideGate)]
pub fn decide_gate(comments: &JsValue, options: &JsValue) -> Outcome {
    let comments: Option<Vec<Comment>> = argument("the list of comments", comments)?;
    let facts: Option<Facts> = argument("an option", options)?;
    Ok(value(&json!(gate::decide(comments.as_deref(), &facts.unwrap_or_default()))))
}

#[wasm_bindgen(js_name = exportMarkdown)]
pub fn export_markdown(comments: &JsValue, options: &JsValue) -> Outcome<String> {
    let comments: Vec<Comment> = argument("the list of comments", comments)?;
    let approvals: Option<Vec<Approval>> = argument("approvals", &js::get(options, "approvals"))?;
    let branch = js::text(options, "branch").or(comments.first().map(|comment| comment.branch.clone()));
    let approvals = approvals.into_iter().flatten().rev().collect();
    Ok(markdown::export(
        Ledger::new(&branch.unwrap_or_default(), comments, approvals),
        js::get(options, "fence") != false,
    ))
}

/// `request` is a `Request`, or has its headers as a plain object.
#[wasm_bindgen(js_name = mirrordIdentify)]
pub fn mirrord_identify(options: &JsValue, request: &JsValue) -> JsValue {
    let env = option(options, "env").unwrap_or_else(|| js::get(&js::global("process"), "env"));
    let sent = js::get(request, "headers");
    let entries =
        js::call(&sent, "entries", &[]).or_else(|_| js::call(&js::global("Object"), "entries", &[&sent]));
    let pairs = js::items(&entries.unwrap_or_default()).into_iter();
    let mut headers = Headers::default();
    for pair in pairs {
        let name = js::text(&pair, "0").unwrap_or_default().to_lowercase();
        headers.append(&name, &js::texts(&js::get(&pair, "1")).join(","));
    }
    let found = mirrord::identify(js::text(&env, "MAPLE_PREVIEW_KEY").as_deref(), &headers);
    value(&json!(found.map(|(key, source)| json!({ "key": key, "source": source }))))
}

#[wasm_bindgen(js_name = mirrordMatches)]
pub fn mirrord_matches(head: &JsValue, key: &JsValue) -> bool {
    head.as_string().zip(key.as_string()).is_some_and(|(head, key)| mirrord::matches(&head, &key))
}

/// A blob as a `data:` URL.
#[wasm_bindgen(js_name = dataUrl)]
pub fn data_url(blob: &JsValue) -> String {
    let content_type = js::text(blob, "contentType").unwrap_or_default();
    maple_backend::connector::media::Blob { data: plain::bytes(&js::get(blob, "data")), content_type }
        .to_url()
}

/// A task that tries each promise on a connector of its own, and gives those that were kept.
#[wasm_bindgen(js_name = storeContract)]
pub fn store_contract(suite: JsValue) -> u32 {
    spawn(async move {
        let (mut kept, mut broken) = (Vec::new(), Vec::new());
        for (position, (promise, _)) in PROMISES.iter().enumerate() {
            match try_promise(&suite, position).await? {
                Some(Ok(())) => kept.push(*promise),
                Some(Err(how)) => broken.push(format!("\n- It {promise}: {how}")),
                None => {}
            }
        }
        let name = js::text(&suite, "name").unwrap_or("The store".to_owned());
        let report = format!("{name} broke these promises of the store contract:{}", broken.concat());
        if broken.is_empty() { Ok(js::data(&kept)) } else { Err(js::error("Error", &report)) }
    })
}

/// `None` if the store lacks the method that the promise is about.
async fn try_promise(suite: &JsValue, position: usize) -> Outcome<Option<Fallible<()>>> {
    let machine = Lent(JsValue::UNDEFINED);
    let run = machine.random().map_err(|cause| js::error("Error", &cause))? as u32;
    let branches = ["a", "b"].map(|letter| format!("contract/{run:08x}-{letter}"));
    let made = wait(js::call(suite, "create", &[&value(&json!({ "branches": branches }))])).await?;
    let store = Wrapped::bare(js::get(&made, "connector"));
    let trial = Trial {
        store: &store,
        machine: &machine,
        branches,
        lag_ms: js::number(suite, "eventualConsistencyMs") as i64,
    };
    let applies = PROMISES.get(position).is_some_and(|(_, method)| store.has(method));
    let kind = kinds::STORE.check(|method| store.has(method));
    let outcome = if applies && kind.is_ok() { Some(trial.run(position).await) } else { None };
    if option(&made, "cleanup").is_some() {
        wait(js::call(&made, "cleanup", &[])).await?;
    }
    kind.map_or_else(|wanted| refuse("the connector that create gives", &wanted), |()| Ok(outcome))
}
