//! What the model is given only while someone looks, so that a closed box costs a request nothing more.
//!
//! Most pages have neither identity rules nor shapes. Finding none draws nothing, since another drawing would
//! come between `m` and the first frame.

use std::rc::Rc;

use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::Session;
use super::jobs::spawn;
use crate::client::{Command, Flag};
use maple_core::layers::Rules;
use maple_web::js::{self, Outcome};
use maple_web::request::resolved;
use maple_web::seen::SeenFlag;

#[wasm_bindgen]
extern "C" {
    /// A call's shape, which the host's `shape` option may have given.
    type Shape;
    #[wasm_bindgen(method, getter, catch)]
    fn source(this: &Shape) -> Outcome<JsValue>;
}

impl Session {
    pub(super) fn fill(self: &Rc<Self>) -> Outcome<()> {
        if !self.has_been_watched.replace(true) {
            self.restore_comment();
            self.load_rules()?;
        }
        if !self.has_current_layers.replace(true) {
            self.read_layers()?;
        }
        let wanted = self.client.borrow().wanted_comparison();
        if let Some(row) = wanted {
            let found = self.handle.comparison(row)?;
            self.client.borrow_mut().compare(row, found.as_ref());
        }
        let comments = self.client.borrow_mut().wanted_comments();
        self.run(comments)?;
        self.load_shapes()
    }

    fn read_layers(&self) -> Outcome<()> {
        let flags = self.handle.flags()?.iter().map(flag).collect();
        let call = self.client.borrow().rules.call.clone();
        let answer = call.map(|key| self.handle.recorded(&key)).transpose()?.flatten();
        let mut client = self.client.borrow_mut();
        (client.flags, client.real_as) = (flags, client.rules.real(answer.as_deref()));
        Ok(())
    }

    fn load_rules(self: &Rc<Self>) -> Outcome<()> {
        let (task, loading) = (self.task(), resolved(&self.handle.identity()?));
        spawn(Box::pin(async move {
            let rules = js::json_text(&loading.await.ok().filter(JsValue::is_truthy)?).ok()?;
            task.session()?.has_current_layers.set(false);
            task.finish(|client| {
                Rules::completed(&rules).map(|rules| client.rules = rules).err().map(Command::Warn)
            })
        }));
        Ok(())
    }

    fn load_shapes(self: &Rc<Self>) -> Outcome<()> {
        let keys = self.client.borrow_mut().wanted_shapes();
        if keys.is_empty() {
            return Ok(());
        }
        let asked = Array::new();
        for key in &keys {
            asked.push(&self.handle.shape(key)?);
        }
        let (task, loading) = (self.task(), resolved(&js_sys::Promise::all(&asked)));
        spawn(Box::pin(async move {
            let source = |shape: JsValue| {
                Some(shape).filter(JsValue::is_object)?.unchecked_ref::<Shape>().source().ok()?.as_string()
            };
            let shapes: Array = loading.await.ok()?.unchecked_into();
            let found = keys.iter().zip(shapes.iter()).filter_map(|(key, shape)| Some((key, source(shape)?)));
            let found: Vec<_> = found.collect();
            found.first()?;
            task.finish(|client| {
                found.into_iter().for_each(|(key, source)| client.shaped(key, source));
                None
            })
        }));
        Ok(())
    }
}

fn flag(seen: &SeenFlag) -> Flag {
    Flag {
        key: seen.key(),
        kind: seen.kind().as_string().unwrap_or_default(),
        real: seen.value_json(),
        variants: seen.variants_json(),
        server: seen.server().is_truthy(),
        used: seen.used(),
    }
}
