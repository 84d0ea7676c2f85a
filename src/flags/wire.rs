//! The built-in flag sources. `vendor` is `"launchdarkly"` or `"ofrep"`.

use wasm_bindgen::prelude::*;

use crate::recipe::Recipe;
use maple_core::json::{Doc, Node, Object, array};
use maple_core::layers::flag::Offered;
use maple_core::layers::{launchdarkly, ofrep};
use maple_web::js::{self, Outcome};
use maple_web::seen::{self, Flag};

const LAUNCHDARKLY: &str = "launchdarkly";

#[wasm_bindgen]
extern "C" {
    /// Throws where the page may not use storage.
    #[wasm_bindgen(js_namespace = localStorage, js_name = getItem, catch)]
    fn stored(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(js_namespace = localStorage, js_name = key, catch)]
    fn stored_key(index: u32) -> Result<Option<String>, JsValue>;
}

#[wasm_bindgen]
pub fn claims(vendor: &str, method: &str, url: &str, base: Option<String>) -> bool {
    if vendor == LAUNCHDARKLY {
        launchdarkly::is_poll(method, url, base.as_deref())
    } else {
        method == "POST" && ofrep::asked(url, base.as_deref()).is_some()
    }
}

fn offered(body: &str, read: fn(Node<'_>) -> Vec<Offered<'_>>) -> JsValue {
    let doc = Doc::parse(body.as_bytes()).ok();
    let flags = doc.iter().flat_map(|doc| read(doc.root()));
    let flags = flags.map(|(key, value)| Object::new().text("key", &key).raw("value", &value.json()).end());
    js::parse(&array(&flags.collect::<Vec<_>>()))
}

/// The `{ key, value }` of each flag in an answer.
#[wasm_bindgen]
pub fn read(vendor: &str, body: &str) -> JsValue {
    offered(body, if vendor == LAUNCHDARKLY { launchdarkly::read } else { ofrep::read })
}

/// An answer's body with a recipe's flags in it.
#[wasm_bindgen]
pub fn write(vendor: &str, url: &str, status: u16, body: &str, flags: &JsValue) -> Option<String> {
    let flags = js::json_text(flags).ok()?;
    let (answer, flags) = (Doc::parse(body.as_bytes()).ok()?, Doc::parse(flags.as_bytes()).ok()?);
    if vendor == LAUNCHDARKLY {
        launchdarkly::write(answer.root(), flags.root()).filter(|_| status == 200)
    } else {
        ofrep::write(&ofrep::asked(url, None)?, status, answer.root(), flags.root())
    }
}

/// Whether a vendor's SDK keeps flag values under a key of `localStorage`.
#[wasm_bindgen(js_name = isCache)]
pub fn is_cache(vendor: &str, key: &str) -> bool {
    if vendor == LAUNCHDARKLY { launchdarkly::is_cache(key) } else { ofrep::is_cache(key) }
}

/// Lists the flags that OFREP's web provider has kept, which its next answer may not repeat.
#[wasm_bindgen(js_name = offerKept)]
pub fn offer_kept() {
    let keys = (0..).map_while(|index| stored_key(index).ok()?);
    for cache in keys.filter(|key| ofrep::is_cache(key)).filter_map(|key| stored(&key).ok()?) {
        seen::offer(&"ofrep".into(), &offered(&cache, ofrep::read_cache));
    }
}

#[wasm_bindgen(js_name = isStream)]
pub fn is_stream(url: &str, base: Option<String>) -> bool {
    launchdarkly::is_stream(url, base.as_deref())
}

/// The data that the page gets for an event of LaunchDarkly's stream; none, if it is to be dropped.
#[wasm_bindgen]
pub fn streamed(event: &str, data: &str, recipe: &Recipe) -> Outcome<Option<String>> {
    let source = LAUNCHDARKLY.into();
    if event != "put" {
        let change = Doc::parse(data.as_bytes()).ok();
        let Some(key) = change.as_ref().and_then(|change| change.root().string("key")) else {
            return Ok(Some(data.to_owned()));
        };
        if event == "patch" {
            seen::offer(&source, &js::parse(&format!("[{data}]")));
        }
        return Ok(recipe.value(&key.as_ref().into())?.is_none().then(|| data.to_owned()));
    }
    seen::offer(&source, &read(LAUNCHDARKLY, data));
    let Some(flags) = recipe.flags()? else { return Ok(Some(data.to_owned())) };
    let Some(mocked) = write(LAUNCHDARKLY, "", 200, data, &flags) else { return Ok(Some(data.to_owned())) };
    for key in js_sys::Object::keys(&flags).iter() {
        Flag::new(&key, &source).set_rewritten();
    }
    Ok(Some(mocked))
}

/// Notes that the page read a flag from LaunchDarkly's SDK, and what it got.
#[wasm_bindgen]
pub fn used(key: &JsValue, value: &JsValue) {
    let flag = Flag::new(key, &LAUNCHDARKLY.into());
    seen::count_reads();
    flag.set_read(false);
    if !flag.is_rewritten() {
        flag.set_real(value);
    } else if !flag.has_kind() {
        flag.set_kind(&value.js_typeof());
    }
}
