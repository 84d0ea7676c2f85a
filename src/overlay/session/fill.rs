//! What the model is given only while someone looks, so that a closed box costs a request nothing more.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::Session;
use super::jobs::Step;
use crate::client::{Command, Message};
use crate::read;
use maple_core::layers::Rules;
use maple_web::js;
use maple_web::promise::{self, of};

impl Session {
    pub(super) fn fill(self: &Rc<Self>) {
        if !self.begun.replace(true) {
            self.begin();
        }
        if !self.current.replace(true) {
            let flags = read::flags(&of(&self.handle, "flags", &[]));
            let call = self.client.borrow().rules.call.clone();
            let answer = call.and_then(|key| of(&self.handle, "recorded", &[&key.into()]).as_string());
            let mut client = self.client.borrow_mut();
            (client.flags, client.real_as) = (flags, client.rules.real(answer.as_deref()));
        }
        let wanted = self.client.borrow().wanted_comparison();
        if let Some(row) = wanted {
            let found = of(&self.handle, "comparison", &[&(row as u32).into()]);
            self.client.borrow_mut().compare(row, read::data(found).ok().as_ref());
        }
        let comments = self.client.borrow_mut().wanted_comments();
        drop(self.run(comments));

        let keys = self.client.borrow_mut().wanted_shapes();
        if !keys.is_empty() {
            let asked = js::array(&[]);
            for key in &keys {
                asked.push(&of(&self.handle, "shape", &[&key.into()]));
            }
            let take = move |session: &Rc<Self>, shapes: JsValue| {
                for (key, shape) in keys.iter().zip(js::items(&shapes)) {
                    session.client.borrow_mut().shaped(key, js::text(&shape, "source").unwrap_or_default());
                }
                None
            };
            self.if_found(&of(&js::global("Promise"), "all", &[&asked]), Box::new(take));
        }
    }

    /// Takes a step if the promise gives anything. Most pages have neither rules nor shapes, and drawing again
    /// for nothing would come between `m` and the first frame.
    fn if_found(self: &Rc<Self>, promise: &JsValue, step: Step) {
        let step = self.step(None, step);
        let check = move |found: JsValue| {
            let any = if found.is_array() {
                js::items(&found).iter().any(JsValue::is_truthy)
            } else {
                found.is_truthy()
            };
            if any { step(found) } else { found }
        };
        promise::settled(promise, Box::new(check));
    }

    /// Asks for the identity rules, and brings back a comment that was not sent.
    fn begin(self: &Rc<Self>) {
        let take_rules = |session: &Rc<Self>, rules: JsValue| {
            let rules = match Rules::completed(&js::json_text(&rules).ok()?) {
                Ok(rules) => rules,
                Err(problem) => return Some(Command::Warn(problem)),
            };
            session.client.borrow_mut().rules = rules;
            session.current.set(false);
            None
        };
        self.if_found(&of(&self.handle, "identity", &[]), Box::new(take_rules));

        let take_image = |session: &Rc<Self>, found: JsValue| {
            let image = js::get(&js::get(&found, "target"), "result");
            session.client.borrow_mut().update(read::attachment(&image));
            session.kept.borrow_mut().image = image;
            None
        };
        let text = self.kept.borrow_mut().restore(promise::callback(self.step(None, Box::new(take_image))));
        if let Some(text) = text {
            self.client.borrow_mut().update(Message::Write(text));
        }
    }
}
