//! A host's options for the resolver, read from JavaScript and checked whole. The page and the MSW
//! handlers take the same ones.

mod host_codec;

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use crate::js::{self, Outcome};
use crate::plain;
use host_codec::HostCodec;
use maple_core::codec::{Codec, graphql::Graphql, rest::Rest, trpc::Trpc};
use maple_core::http::{Request, Url};
use maple_core::json::Doc;
use maple_core::layers::Rules;
use maple_core::recipe::{State, key};
use maple_core::resolve::{CallHints, Options, Writes};
use maple_core::words::listed;

/// Options as the host gave them.
#[derive(Clone)]
pub struct Given(pub JsValue);

impl Given {
    /// Refuses an option that is not among these space-separated names.
    pub fn check_names(&self, names: &str) -> Outcome<()> {
        if !self.0.is_undefined() && !self.0.is_object() {
            return refuse("the options", "an object");
        }
        if let Some(unknown) = keys(&self.0).iter().find(|name| !listed(names, name)) {
            return refuse(
                &["the option \"", unknown, "\""].concat(),
                &["one of ", &names.replace(' ', ", ")].concat(),
            );
        }
        Ok(())
    }

    pub fn read(&self) -> Outcome<Options> {
        let (options, given) = (self.read_without_rules()?, js::get(&self.0, "identity"));
        let identity = given.is_object().then_some(Rules::completed(&js::json_text(&given)?)).transpose();
        let identity = identity.map_err(|why| js::error("TypeError", &["Maple Mock: ", &why].concat()))?;
        Ok(Options { identity, ..options })
    }

    /// All but the identity rules, which a page reads only once a recipe needs them.
    pub fn read_without_rules(&self) -> Outcome<Options> {
        let given = &self.0;
        let option = |name| Some(js::get(given, name)).filter(|value| !value.is_undefined());
        let mut options = Options::default();
        if option("logger").is_some_and(|logger| !js::get(&logger, "warn").is_function()) {
            return refuse("logger", "an object with a warn method");
        }
        if !rules(&js::get(given, "ignore"))
            .iter()
            .all(|rule| rule.is_string() || rule.is_function() || js::get(rule, "source").is_string())
        {
            return refuse(
                "ignore",
                "a path or URL prefix, a RegExp, a function of the URL, or a list of them",
            );
        }
        if let Some(codecs) = option("codecs") {
            options.codecs =
                list(&codecs, "codecs")?.iter().map(|given| codec(given, self)).collect::<Outcome<_>>()?;
        }
        options.shortcut = match option("shortcut") {
            None => options.shortcut,
            Some(none) if none.is_null() || none == false => None,
            Some(key) if plain::size(&key) > 0 && key.is_string() => {
                js::call(&key, "toLowerCase", &[])?.as_string()
            }
            Some(_) => return refuse("shortcut", "a key, such as \"m\", or false"),
        };
        options.writes =
            match option("writes").map(|writes| writes.as_string().unwrap_or_default()).as_deref() {
                None | Some("ask") => Writes::Ask,
                Some("send") => Writes::Send,
                Some("block") => Writes::Block,
                Some(_) => return refuse("writes", "\"ask\", \"send\" or \"block\""),
            };
        options.route = match option("route").map(|route| {
            route.as_string().filter(|route| route.starts_with('/') || route.starts_with("http"))
        }) {
            Some(None) => return refuse("route", "a path or URL, such as \"/api/maple\""),
            route => route.flatten().map(|route| route.trim_end_matches('/').to_owned()),
        };
        if option("shape").is_some_and(|shape| !shape.is_function()) {
            return refuse("shape", "a function from a call's key to its shape");
        }
        if option("identity").is_some_and(|identity| !identity.is_object()) {
            return refuse("identity", "an object");
        }
        options.has_shapes = options.route.is_some() || option("shape").is_some();
        options.plan = option("plan")
            .map_or(Some(true), |plan| plan.as_bool())
            .map_or_else(|| refuse("plan", "true or false"), Ok)?;
        options.reads = texts(option("reads"), "reads")?.into_iter().map(spelled).collect();
        options.mutations = texts(option("mutations"), "mutations")?.into_iter().map(spelled).collect();
        options.paths = texts(option("paths"), "paths")?;
        options.error_body = option("errorBody").as_ref().map(js::json_text).transpose()?;
        if options.error_body.as_ref().is_some_and(|json| Doc::parse(json.as_bytes()).is_err()) {
            return refuse("errorBody", "a JSON value");
        }
        for key in keys(&js::get(given, "calls")) {
            let hints = js::get(&js::get(given, "calls"), &key);
            if key::typed(&key, State::Empty).is_err() || !hints.is_object() {
                return refuse(
                    &["calls[\"", &key, "\"]"].concat(),
                    "a call's key, with its id, list or keep",
                );
            }
            let [id, keep] = ["id", "keep"].map(|name| js::texts(&js::get(&hints, name)));
            options.calls.push(CallHints { key: spelled(key), id, list: js::text(&hints, "list"), keep });
        }
        Ok(options)
    }

    /// Whether the host has said that a request is not the page's data.
    pub fn ignores(&self, request: &Request) -> bool {
        let ignore = js::get(&self.0, "ignore");
        let matches = |rule: &JsValue| {
            if let Some(prefix) = rule.as_string() {
                return request.url.starts_with(&prefix) || Url::new(&request.url).path.starts_with(&prefix);
            }
            let url = request.url.as_str().into();
            if !rule.is_function() {
                // Unlike `test`, this keeps no state in a global RegExp.
                return js::call(&url, "search", &[rule]).is_ok_and(|at| at != -1);
            }
            let verdict =
                js::construct("URL", &[&url]).and_then(|url| js::apply(rule, &JsValue::UNDEFINED, &[&url]));
            verdict.inspect_err(|error| self.threw("ignore", error)).is_ok_and(|verdict| verdict.is_truthy())
        };
        !ignore.is_undefined() && rules(&ignore).iter().any(matches)
    }

    /// Reports an exception from the host's own code, which must not become the page's.
    pub fn threw(&self, what: &str, error: &JsValue) {
        self.warn(&[what, " threw: ", &js::text(error, "message").unwrap_or_default()].concat());
    }

    /// Tells the host's logger, or else the console.
    pub fn warn(&self, message: &str) {
        let logger = Some(js::get(&self.0, "logger")).filter(JsValue::is_object);
        drop(js::call(
            &logger.unwrap_or_else(|| js::global("console")),
            "warn",
            &[&["[maple-mock] ", &maple_core::mask::text(message)].concat().into()],
        ));
    }
}

/// The error for an option that is wrong.
pub fn refuse<T>(name: &str, expected: &str) -> Outcome<T> {
    Err(js::error("TypeError", &["Maple Mock: ", name, " must be ", expected, "."].concat()))
}

fn keys(object: &JsValue) -> Vec<String> {
    if object.is_object() {
        js::texts(&js::call(&js::global("Object"), "keys", &[object]).unwrap_or_default())
    } else {
        Vec::new()
    }
}

/// A key as calls have it. Anything else is the name of an operation.
fn spelled(text: String) -> String {
    key::typed(&text, State::Empty).map_or(text, |entry| entry.key)
}

fn list(value: &JsValue, name: &str) -> Outcome<Vec<JsValue>> {
    if value.is_array() { Ok(js::items(value)) } else { refuse(name, "a list") }
}

fn texts(value: Option<JsValue>, name: &str) -> Outcome<Vec<String>> {
    let items = value.map_or(Ok(Vec::new()), |value| list(&value, name))?;
    items.iter().map(|item| item.as_string().map_or_else(|| refuse(name, "a list of strings"), Ok)).collect()
}

fn codec(given: &JsValue, options: &Given) -> Outcome<Rc<dyn Codec>> {
    let given =
        &if given.is_function() { js::apply(given, &JsValue::UNDEFINED, &[])? } else { given.clone() };
    Ok(match js::text(given, "builtIn").as_deref() {
        Some("rest") => Rc::new(Rest),
        Some("graphql") => Rc::new(Graphql::default()),
        Some("trpc") => Rc::new(trpc(given)?),
        _ if ["split", "read", "join"].iter().all(|method| js::get(given, method).is_function()) => {
            Rc::new(HostCodec(given.clone(), options.clone()))
        }
        _ => return refuse("each of codecs", "a built-in codec, or an object with split, read and join"),
    })
}

fn trpc(given: &JsValue) -> Outcome<Trpc> {
    let transformer = js::get(given, "transformer");
    let superjson = match transformer.as_string().as_deref() {
        None if transformer.is_undefined() => None,
        Some("superjson") => Some(true),
        Some("none") => Some(false),
        _ => return refuse("transformer", "\"superjson\" or \"none\""),
    };
    let separator = js::text(given, "pathSeparator");
    if separator.as_ref().is_some_and(|separator| !listed(". _ ~ -", separator)) {
        return refuse("pathSeparator", "one of . _ ~ -");
    }
    Ok(Trpc {
        endpoint: js::text(given, "endpoint"),
        superjson,
        separator: separator.and_then(|text| text.chars().next()),
    })
}

fn rules(ignore: &JsValue) -> Vec<JsValue> {
    if ignore.is_array() || ignore.is_undefined() { js::items(ignore) } else { vec![ignore.clone()] }
}
