//! The built-in stores, media connectors and gate, as a host calls them. Each is made anew from its
//! options for every call, so one that is built per request leaves nothing behind in wasm memory.

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::machine::Lent;
use super::stores::{bucket, place};
use super::task::{spawn, wait};
use super::wrapper::thrown;
use super::{data, made, message, needed, option, setting, value};
use maple_backend::connector::Slots;
use maple_backend::connector::file::Local;
use maple_backend::connector::github::{Access, Finder, GitHub, Hints};
use maple_backend::connector::kinds::BUILT_INS;
use maple_backend::connector::media::{Blob, Media};
use maple_backend::connector::s3::S3;
use maple_backend::connector::shelf::{self, Memory};
use maple_backend::platform::Fallible;
use maple_backend::review::{Reason, Stored, given};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;
use maple_web::plain;

/// Past this many entries, a `Map` forgets its oldest.
const MAX_SLOTS: f64 = 5_000.0;

enum BuiltIn {
    Local(Local<Lent>),
    Memory(Memory<Table>),
    GitHub(Box<GitHub<Lent>>),
    S3(Box<S3<Lent>>),
}

impl BuiltIn {
    /// `lent` is Node's machine for files, and a `Map` for memory.
    fn new(maker: &str, options: &JsValue, lent: JsValue) -> Outcome<Self> {
        Ok(match maker {
            "fileStore" | "fileMedia" => Self::Local(Local::new(Lent(lent), place(options)?)),
            "memoryStore" => {
                Self::Memory(Memory { slots: Table(lent), heads: Table(js::get(options, "heads")) })
            }
            "r2Media" => Self::S3(Box::new(bucket(maker, options)?)),
            _ if maker.starts_with("github") => Self::GitHub(Box::new(made(
                maker,
                GitHub::new(Lent(options.clone()), access(maker, options)?),
            )?)),
            _ => return refuse(maker, "a built-in connector"),
        })
    }

    async fn call(&self, method: &str, args: &[JsValue]) -> Stored<Value> {
        let blob = args.first().filter(|_| method == "putBlob");
        let args = args.iter().filter(|_| blob.is_none()).map(data).collect::<Fallible<Vec<_>>>();
        let args =
            args.map_err(|why| Reason::Argument.because(format!("an argument is not plain data: {why}")))?;
        match (self, method) {
            (Self::Local(local), "branch") => Ok(local.branch().await.into()),
            (Self::Local(local), "putBlob" | "getUrl" | "remove") => media(local, method, blob, &args).await,
            (Self::S3(bucket), _) => media(&**bucket, method, blob, &args).await,
            (Self::GitHub(github), "publish" | "read") => github.gate(method, args.first()).await,
            (Self::GitHub(github), _) => shelf::call(&**github, method, &args).await,
            (Self::Local(local), _) => shelf::call(local, method, &args).await,
            (Self::Memory(memory), _) => shelf::call(memory, method, &args).await,
        }
    }
}

async fn media(
    connector: &impl Media,
    method: &str,
    blob: Option<&JsValue>,
    args: &[Value],
) -> Stored<Value> {
    if let Some(blob) = blob {
        let data = plain::bytes(&js::get(blob, "data"));
        let content_type = js::text(blob, "contentType").filter(|_| !data.is_empty());
        let wrong = || Reason::Argument.because("a blob needs some bytes as its data, and a contentType");
        return Ok(json!(
            connector.put_blob(Blob { data, content_type: content_type.ok_or_else(wrong)? }).await?
        ));
    }
    let blob = given("the reference", args.first())?;
    Ok(if method == "getUrl" {
        json!(connector.url(&blob).await?)
    } else {
        json!(connector.remove_blob(&blob).await?)
    })
}

/// Checks a built-in connector's options, and gives its methods' names.
#[wasm_bindgen(js_name = checkBuiltIn)]
pub fn check_built_in(maker: &str, options: &JsValue) -> Outcome {
    BuiltIn::new(maker, options, JsValue::UNDEFINED)?;
    Ok(js::data(&BUILT_INS.iter().find(|built_in| built_in.maker == maker).map(|built_in| built_in.methods)))
}

/// A task that runs one of them.
#[wasm_bindgen(js_name = callBuiltIn)]
pub fn call_built_in(
    maker: String,
    options: JsValue,
    lent: JsValue,
    method: String,
    args: Vec<JsValue>,
) -> u32 {
    spawn(async move {
        let answer = BuiltIn::new(&maker, &options, lent)?.call(&method, &args).await.map_err(thrown)?;
        Ok(if answer.is_null() { JsValue::UNDEFINED } else { value(&answer) })
    })
}

fn access(maker: &str, options: &JsValue) -> Outcome<Access> {
    let pull = js::get(options, "pull");
    // From the environment it is text, and empty on a deploy with no pull request.
    let stated = option(&pull, "pullRequest").map(|stated| js::json_text(&stated)).transpose()?;
    let stated = stated.as_deref().map(str::trim).filter(|stated| !stated.is_empty());
    if option(&pull, "matches").is_some_and(|rule| !rule.is_function()) {
        return refuse("pull.matches", "a function");
    }
    if option(options, "cache").is_some_and(|cache| plain::class(&cache) != "Map") {
        return refuse("cache", "from createPullCache()");
    }
    Ok(Access {
        owner: needed(maker, options, "owner")?,
        repo: needed(maker, options, "repo")?,
        token: needed(maker, options, "token")?,
        base_url: setting(options, "baseUrl")?,
        trust: option(options, "trust").map(|logins| js::texts(&logins)),
        pull: Hints {
            pull_request: stated
                .map(|stated| stated.parse().or_else(|_| refuse("pull.pullRequest", "a whole number")))
                .transpose()?,
            branch: setting(&pull, "branch")?,
            commit: setting(&pull, "commit")?,
            open_only: js::flag(&pull, "openOnly"),
        },
    })
}

impl Finder for Lent {
    fn cache(&self) -> Option<impl Slots> {
        option(&self.0, "cache").map(Table)
    }

    fn has_rule(&self) -> bool {
        option(&js::get(&self.0, "pull"), "matches").is_some()
    }

    async fn matches(&self, head: &str, identifier: &str) -> Fallible<bool> {
        let asked = js::call(&js::get(&self.0, "pull"), "matches", &[&head.into(), &identifier.into()]);
        Ok(wait(asked).await.map_err(message)?.is_truthy())
    }
}

/// A `Map`, which outlives a trap, or a plain object that is only read.
struct Table(JsValue);

impl Slots for Table {
    fn get(&self, key: &str) -> Option<String> {
        js::call(&self.0, "get", &[&key.into()]).unwrap_or_else(|_| js::get(&self.0, key)).as_string()
    }

    fn set(&self, key: &str, value: &str) {
        js::run(&self.0, "set", &[&key.into(), &value.into()]);
        if js::number(&self.0, "size") > MAX_SLOTS {
            let oldest = js::call(&self.0, "keys", &[]).and_then(|keys| js::call(&keys, "next", &[]));
            js::run(&self.0, "delete", &[&js::get(&oldest.unwrap_or_default(), "value")]);
        }
    }
}
