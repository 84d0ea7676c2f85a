//! The flag sources that a host gives to `installMock`, as the resolver asks them.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::options;
use maple_core::http::Request;
use maple_core::layers::flag::Source;
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;
use maple_web::seen::{self, Flag};

struct Given(JsValue);

/// The sources in the option `flags`.
pub fn read(option: &JsValue) -> Outcome<Vec<Rc<dyn Source>>> {
    let (mut sources, expected) = (Vec::new(), "a list of flag sources, such as [launchDarklyFlags()]");
    if !option.is_array() && !option.is_undefined() {
        return refuse("flags", expected);
    }
    for source in js::items(option) {
        if !"claims read write".split(' ').all(|method| js::get(&source, method).is_function()) {
            return refuse("flags", expected);
        }
        sources.push(Rc::new(Given(source)) as Rc<dyn Source>);
    }
    Ok(sources)
}

fn text(body: &[u8]) -> JsValue {
    String::from_utf8_lossy(body).as_ref().into()
}

impl Given {
    fn call(&self, method: &str, args: &[&JsValue]) -> JsValue {
        js::call(&self.0, method, args)
            .inspect_err(|error| options::threw("A flag source", error))
            .unwrap_or_default()
    }
}

impl Source for Given {
    fn claims(&self, request: &Request) -> bool {
        let asked = js::object(&[("method", &(&request.method).into()), ("url", &(&request.url).into())]);
        self.call("claims", &[&asked]).is_truthy()
    }

    fn read(&self, body: &[u8]) {
        seen::offer(&js::get(&self.0, "name"), &self.call("read", &[&text(body)]));
    }

    fn write(&self, request: &Request, status: u16, body: &[u8], flags: &str) -> Option<Vec<u8>> {
        let flags = js::parse(flags);
        let answer = [("url", &(&request.url).into()), ("status", &status.into()), ("body", &text(body))];
        let written = Some(self.call("write", &[&js::object(&answer), &flags])).filter(JsValue::is_string)?;
        for key in js::items(&self.call("read", &[&written])).iter().map(|flag| js::get(flag, "key")) {
            if js_sys::Object::has_own(flags.unchecked_ref::<js_sys::Object>(), &key) {
                Flag::new(&key, &js::get(&self.0, "name")).set_rewritten();
            }
        }
        written.as_string().map(String::into_bytes)
    }
}
