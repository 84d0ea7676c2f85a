//! The flag sources that a host gives to `installMock`, as the resolver asks them.

use std::rc::Rc;

use js_sys::{Array, Function, Object};
use wasm_bindgen::prelude::*;

use crate::kept::given;
use maple_core::http::Request;
use maple_core::layers::flag::Source;
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;
use maple_web::seen::{self, Flag};
use maple_web::{plain, record};

#[wasm_bindgen]
extern "C" {
    type JsSource;
    #[wasm_bindgen(method, getter, catch)]
    fn name(this: &JsSource) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn claims(this: &JsSource) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn read(this: &JsSource) -> Outcome<JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn write(this: &JsSource) -> Outcome<JsValue>;

    type Offered;
    #[wasm_bindgen(method, getter, catch)]
    fn key(this: &Offered) -> Outcome<JsValue>;
}

record! {
    /// A request to a flag service, or its answer.
    type Message {
        method, set_method: String;
        url, set_url: String;
        status, set_status: u16;
        body, set_body: JsValue;
    }
}

struct HostSource {
    source: JsSource,
    name: JsValue,
    claims: Function,
    read: Function,
    write: Function,
}

/// The sources in the option `flags`.
pub fn read(option: &JsValue) -> Outcome<Vec<Rc<dyn Source>>> {
    let read = |source: JsValue| {
        let source: JsSource = source.unchecked_into();
        let [claims, read, write] =
            [source.claims(), source.read(), source.write()].map(|method| method.ok()?.dyn_into().ok());
        let source =
            HostSource { name: source.name().ok()?, source, claims: claims?, read: read?, write: write? };
        Some(Rc::new(source) as Rc<dyn Source>)
    };
    if option.is_undefined() {
        return Ok(Vec::new());
    }
    let sources = option.dyn_ref::<Array>().and_then(|sources| sources.iter().map(read).collect());
    sources.map_or_else(|| refuse("flags", "a list of flag sources, such as [launchDarklyFlags()]"), Ok)
}

/// What a source's method gave. What it threw is reported.
fn reported(result: Outcome) -> JsValue {
    result.inspect_err(|error| given().threw("A flag source", error)).unwrap_or_default()
}

impl Source for HostSource {
    fn claims(&self, request: &Request) -> bool {
        let asked: Message = js::blank();
        asked.set_method(request.method.clone());
        asked.set_url(request.url.clone());
        reported(self.claims.call1(&self.source, &asked)).is_truthy()
    }

    fn read(&self, body: &[u8]) {
        seen::offer(&self.name, &reported(self.read.call1(&self.source, &plain::text(body))));
    }

    fn write(&self, request: &Request, status: u16, body: &[u8], flags: &str) -> Option<Vec<u8>> {
        let (answer, flags): (Message, Object) = (js::blank(), js::parse(flags).unchecked_into());
        answer.set_url(request.url.clone());
        answer.set_status(status);
        answer.set_body(plain::text(body));
        let written =
            Some(reported(self.write.call2(&self.source, &answer, &flags))).filter(JsValue::is_string)?;
        let offered =
            js::array_from(&reported(self.read.call1(&self.source, &written))).into_iter().flatten();
        for key in offered.filter_map(|flag| flag.unchecked_ref::<Offered>().key().ok()) {
            if Object::has_own(&flags, &key) {
                Flag::new(&key, &self.name).set_rewritten();
            }
        }
        written.as_string().map(String::into_bytes)
    }
}
