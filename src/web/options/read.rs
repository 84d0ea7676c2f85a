//! Checks each option, and turns it into the resolver's own.

use js_sys::{Array, JsString, Object};
use wasm_bindgen::prelude::*;

use super::codecs;
use super::given::{Given, Members, refuse};
use crate::js::{self, Outcome};
use maple_core::json::Doc;
use maple_core::layers::Rules;
use maple_core::recipe::{State, key};
use maple_core::resolve::{CallHints, Options, Writes};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, getter, catch)]
    fn codecs(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn shortcut(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn writes(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn route(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn shape(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn identity(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn plan(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn reads(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn mutations(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn paths(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch, js_name = errorBody)]
    fn error_body(this: &Members) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn calls(this: &Members) -> Outcome<JsValue>;

    type Logger;
    #[wasm_bindgen(method, getter, catch)]
    fn warn(this: &Logger) -> Outcome<JsValue>;

    type Pattern;
    #[wasm_bindgen(method, getter, catch)]
    fn source(this: &Pattern) -> Outcome<JsValue>;

    type Hints;
    #[wasm_bindgen(method, getter, catch)]
    fn id(this: &Hints) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn keep(this: &Hints) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn list(this: &Hints) -> Outcome<JsValue>;
}

impl Given {
    pub fn read(&self) -> Outcome<Options> {
        let options = self.read_without_rules()?;
        let read = |rules: JsValue| {
            Rules::completed(&js::json_text(&rules)?)
                .map_err(|why| js::error("TypeError", &format!("Maple Mock: {why}")))
        };
        Ok(Options { identity: self.get(Members::identity)?.map(read).transpose()?, ..options })
    }

    /// All but the identity rules, which a page reads only once a recipe needs them.
    pub fn read_without_rules(&self) -> Outcome<Options> {
        self.check_kinds()?;
        let mut options = Options::default();
        if let Some(given) = self.get(Members::codecs)? {
            let Some(given) = given.dyn_ref::<Array>() else { return refuse("codecs", "a list") };
            options.codecs = given.iter().map(|codec| codecs::read(codec, self)).collect::<Outcome<_>>()?;
        }
        if let Some(key) = self.get(Members::shortcut)? {
            options.shortcut = shortcut(&key)?;
        }
        if let Some(writes) = self.get(Members::writes)? {
            options.writes = match writes.as_string().as_deref() {
                Some("ask") => Writes::Ask,
                Some("send") => Writes::Send,
                Some("block") => Writes::Block,
                _ => return refuse("writes", "\"ask\", \"send\" or \"block\""),
            };
        }
        options.route = self.get(Members::route)?.as_ref().map(route).transpose()?;
        options.has_shapes = options.route.is_some() || self.get(Members::shape)?.is_some();
        options.plan = match self.get(Members::plan)? {
            Some(plan) => plan.as_bool().map_or_else(|| refuse("plan", "true or false"), Ok)?,
            None => true,
        };
        options.reads = self.texts(Members::reads, "reads")?.into_iter().map(spelled).collect();
        options.mutations = self.texts(Members::mutations, "mutations")?.into_iter().map(spelled).collect();
        options.paths = self.texts(Members::paths, "paths")?;
        options.error_body = self.get(Members::error_body)?.as_ref().map(js::json_text).transpose()?;
        if options.error_body.as_ref().is_some_and(|json| Doc::parse(json.as_bytes()).is_err()) {
            return refuse("errorBody", "a JSON value");
        }
        if let Some(calls) = self.get(Members::calls)?.filter(JsValue::is_object) {
            for entry in Object::entries(calls.unchecked_ref::<Object>()) {
                options.calls.push(call_hints(entry.unchecked_ref())?);
            }
        }
        Ok(options)
    }

    /// Checks the options that stay in JavaScript.
    fn check_kinds(&self) -> Outcome<()> {
        let can_warn =
            |logger: JsValue| logger.unchecked_ref::<Logger>().warn().is_ok_and(|warn| warn.is_function());
        if !self.get(Members::logger)?.is_none_or(can_warn) {
            return refuse("logger", "an object with a warn method");
        }
        let is_pattern =
            |rule: &JsValue| rule.unchecked_ref::<Pattern>().source().is_ok_and(|text| text.is_string());
        if !self.ignore_rules()?.iter().all(|rule| rule.is_string() || rule.is_function() || is_pattern(rule))
        {
            return refuse(
                "ignore",
                "a path or URL prefix, a RegExp, a function of the URL, or a list of them",
            );
        }
        if self.get(Members::shape)?.is_some_and(|shape| !shape.is_function()) {
            return refuse("shape", "a function from a call's key to its shape");
        }
        if self.get(Members::identity)?.is_some_and(|identity| !identity.is_object()) {
            return refuse("identity", "an object");
        }
        Ok(())
    }

    fn texts(&self, getter: fn(&Members) -> Outcome, name: &str) -> Outcome<Vec<String>> {
        match self.get(getter)? {
            None => Ok(Vec::new()),
            Some(list) if !list.is_array() => refuse(name, "a list"),
            Some(list) => js::strings(&list).map_or_else(|| refuse(name, "a list of strings"), Ok),
        }
    }
}

fn shortcut(key: &JsValue) -> Outcome<Option<String>> {
    match key.dyn_ref::<JsString>() {
        Some(key) if key.length() > 0 => Ok(Some(key.to_lower_case().into())),
        None if key.is_null() || *key == false => Ok(None),
        _ => refuse("shortcut", "a key, such as \"m\", or false"),
    }
}

fn route(given: &JsValue) -> Outcome<String> {
    match given.as_string().filter(|route| route.starts_with('/') || route.starts_with("http")) {
        Some(route) => Ok(route.trim_end_matches('/').to_owned()),
        None => refuse("route", "a path or URL, such as \"/api/maple\""),
    }
}

/// Reads a member of the option `calls`, given as its name and its value.
fn call_hints(entry: &Array) -> Outcome<CallHints> {
    let (key, hints) = (entry.get(0).as_string().unwrap_or_default(), entry.get(1).unchecked_into::<Hints>());
    if key::typed(&key, State::Empty).is_err() || !hints.is_object() {
        return refuse(&format!("calls[\"{key}\"]"), "a call's key, with its id, list or keep");
    }
    let [id, keep] = [hints.id()?, hints.keep()?].map(|paths| js::strings(&paths).unwrap_or_default());
    Ok(CallHints { key: spelled(key), id, list: hints.list()?.as_string(), keep })
}

/// A key as calls have it. Anything else is the name of an operation.
fn spelled(text: String) -> String {
    key::typed(&text, State::Empty).map_or(text, |entry| entry.key)
}
