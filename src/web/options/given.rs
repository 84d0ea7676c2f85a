//! A host's options as it gave them, and the ones that are called while requests are made.

use js_sys::{Array, Function, JsString, Object};
use wasm_bindgen::prelude::*;

use crate::js::{self, Outcome};
use crate::plain::JsUrl;
use maple_core::http::{Request, Url};
use maple_core::mask;
use maple_core::words::listed;

#[wasm_bindgen]
extern "C" {
    pub(super) type Members;
    #[wasm_bindgen(method, getter, catch)]
    pub(super) fn logger(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    pub(super) fn ignore(this: &Members) -> Outcome<JsValue>;

    type Logger;
    #[wasm_bindgen(method, catch)]
    fn warn(this: &Logger, message: &str) -> Outcome<()>;
    #[wasm_bindgen(catch, js_namespace = console, js_name = warn)]
    fn warn_console(message: &str) -> Outcome<()>;

    type Address;
    /// Unlike `test`, this keeps no state in a global RegExp.
    #[wasm_bindgen(method, catch)]
    fn search(this: &Address, pattern: &JsValue) -> Outcome<i32>;
}

/// Options as the host gave them.
#[derive(Clone)]
pub struct Given(pub JsValue);

impl Given {
    /// Refuses an option that is not among these space-separated names.
    pub fn check_names(&self, names: &str) -> Outcome<()> {
        if !self.0.is_undefined() && !self.0.is_object() {
            return refuse("the options", "an object");
        }
        match keys(&self.0).iter().find(|name| !listed(names, name)) {
            Some(unknown) => {
                refuse(&format!("the option \"{unknown}\""), &format!("one of {}", names.replace(' ', ", ")))
            }
            None => Ok(()),
        }
    }

    /// One option; `None` if it is not given.
    pub(super) fn get(&self, getter: fn(&Members) -> Outcome) -> Outcome<Option<JsValue>> {
        let value = self.0.is_object().then(|| getter(self.0.unchecked_ref())).transpose()?;
        Ok(value.filter(|value| !value.is_undefined()))
    }

    pub(super) fn ignore_rules(&self) -> Outcome<Vec<JsValue>> {
        let listed =
            |rules: JsValue| rules.dyn_into::<Array>().map_or_else(|one| vec![one], |all| all.to_vec());
        Ok(self.get(Members::ignore)?.map(listed).unwrap_or_default())
    }

    /// Whether the host has said that a request is not the page's data.
    pub fn ignores(&self, request: &Request) -> bool {
        let matches = |rule: &JsValue| {
            if let Some(prefix) = rule.as_string() {
                return Ok(
                    request.url.starts_with(&prefix) || Url::new(&request.url).path.starts_with(&prefix)
                );
            }
            let url = JsString::from(request.url.as_str());
            match rule.dyn_ref::<Function>() {
                Some(rule) => {
                    let url = JsUrl::new(&url, &JsValue::UNDEFINED)?;
                    Ok(rule.call1(&JsValue::UNDEFINED, &url)?.is_truthy())
                }
                None => Ok(url.unchecked_ref::<Address>().search(rule)? >= 0),
            }
        };
        let rules = self.ignore_rules().unwrap_or_default();
        rules
            .iter()
            .any(|rule| matches(rule).inspect_err(|error| self.threw("ignore", error)).unwrap_or(false))
    }

    /// Reports an exception from the host's own code, which must not become the page's.
    pub fn threw(&self, what: &str, error: &JsValue) {
        self.warn(&format!("{what} threw: {}", js::message_of(error)));
    }

    /// Tells the host's logger, or else the console.
    pub fn warn(&self, message: &str) {
        let message = format!("[maple-mock] {}", mask::text(message));
        drop(match self.get(Members::logger).ok().flatten().filter(JsValue::is_object) {
            Some(logger) => logger.unchecked_ref::<Logger>().warn(&message),
            None => warn_console(&message),
        });
    }
}

/// The error for an option that is wrong.
pub fn refuse<T>(name: &str, expected: &str) -> Outcome<T> {
    Err(js::error("TypeError", &format!("Maple Mock: {name} must be {expected}.")))
}

fn keys(object: &JsValue) -> Vec<String> {
    let keys = object.is_object().then(|| Object::keys(object.unchecked_ref::<Object>()));
    keys.and_then(|keys| js::strings(&keys)).unwrap_or_default()
}
