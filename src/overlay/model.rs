//! What `/client` is built on: the model with nothing drawn.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::read::{number, text};
use super::session::Session;
use crate::client::{Client, Layer, List, Message, Modifier};
use maple_core::recipe::State;
use maple_core::status::Verdict;
use maple_web::js::{self, Outcome};

/// The model behind `createMockClient`.
#[wasm_bindgen]
pub struct Model(Rc<Session>);

#[wasm_bindgen]
impl Model {
    #[wasm_bindgen(constructor)]
    pub fn new(handle: JsValue, load_planner: JsValue, changed: JsValue) -> Outcome<Self> {
        let changed = move || drop(js::apply(&changed, &JsValue::UNDEFINED, &[]));
        let session = Session::new(handle, load_planner, Client::undrawn(), Box::new(changed));
        session.refresh()?;
        session.settle();
        Ok(Self(session))
    }

    pub fn send(&self, action: &str, args: &JsValue) -> Outcome<()> {
        if action == "attach" {
            self.0.attach(js::get(args, "0"))
        } else {
            self.0.send(message(action, args)?)
        }
    }

    pub fn state(&self) -> JsValue {
        js::data(&self.0.view())
    }
}

/// The message for one of `createMockClient`'s actions and its list of arguments.
fn message(action: &str, args: &JsValue) -> Outcome<Message> {
    let refuse = |what: &str, names: &[&str]| {
        js::error("TypeError", &[action, " needs ", what, &names.join(", ")].concat())
    };
    let (first, on) = (text(args, "0"), js::flag(args, "0"));
    let id = number(args, "0").ok_or_else(|| refuse("an id from getState()", &[]));
    let state = || match js::text(args, "1") {
        None if js::get(args, "1").is_null() => Ok(None),
        name => State::from_name(&name.unwrap_or_default())
            .map(Some)
            .ok_or_else(|| refuse("null or one of ", &State::ALL.map(State::name))),
    };
    let list = || match first.as_str() {
        "calls" => Ok(List::Calls),
        "permissions" => Ok(List::Permissions),
        "flags" => Ok(List::Flags),
        _ => Err(refuse("one of calls, permissions, flags", &[])),
    };
    let value = js::text(args, "1");
    Ok(match action {
        "open" => Message::Open,
        "close" => Message::Close,
        "toggle" => Message::Toggle,
        "escape" => Message::Escape,
        "setFilter" => Message::Filter(first),
        "plan" => Message::Plan,
        "pick" if !first.is_empty() => Message::PickKey(first, state()?),
        "pick" => Message::Pick(id?, state()?),
        "step" => Message::Step(id?, js::flag(args, "1")),
        "modify" => {
            let modifier = Modifier::from_name(&value.unwrap_or_default());
            let modifier = modifier.ok_or_else(|| refuse("one of ", &Modifier::ALL.map(Modifier::name)))?;
            Message::Modify(id?, modifier, text(args, "2"))
        }
        "repeat" => Message::Repeat(id?),
        "toggleDetails" => Message::Details(id?),
        "unfold" => Message::Unfold(list()?),
        "showMore" => Message::More(list()?),
        "search" => Message::Search(if on { Some(list()?) } else { None }),
        "setSearch" => Message::Seek(first),
        "setRole" => Message::Set(Layer::Role, first, value),
        "setPermission" => Message::Set(Layer::Permission, first, value),
        "setFlag" => Message::Set(Layer::Flag, first, value),
        "typeFlag" => Message::Type(first, value.unwrap_or_default()),
        "setEverywhere" => Message::Everywhere(on),
        "apply" => Message::Apply,
        "applyInPlace" => Message::ApplyInPlace,
        "turnOff" => Message::TurnOff,
        "copyLink" => Message::CopyLink,
        "copyRecipe" => Message::CopyRecipe,
        "paste" => Message::Paste(js::text(args, "0")),
        "showComments" => Message::Comments(on),
        "setComment" => Message::Write(first),
        "sendComment" => Message::SendComment,
        "resolve" => Message::Resolve(first),
        "replay" => Message::Replay(first),
        "retry" => Message::Retry,
        "release" => Message::Release,
        "choose" => Message::Choose(id?, js::flag(args, "1")),
        "setRemember" => Message::Remember(on),
        "answer" if value.as_deref() == Some("reads") => Message::Answer(id?, Verdict::Reads),
        "answer" => Message::Answer(id?, if js::flag(args, "1") { Verdict::Send } else { Verdict::Block }),
        "takeBack" => Message::TakeBack(first),
        "dismiss" => Message::Dismiss,
        _ => return Err(refuse("a newer build", &[])),
    })
}
