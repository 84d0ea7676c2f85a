//! What `/client` is built on: the model with nothing drawn.

use std::rc::Rc;

use js_sys::Function;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::client::{Client, Layer, List, Message, Modifier};
use crate::session::Session;
use maple_core::recipe::State;
use maple_core::status::Verdict;
use maple_web::handle::Handle;
use maple_web::js::{self, Outcome};

/// The model behind `createMockClient`.
#[wasm_bindgen]
pub struct Model(Rc<Session>);

#[wasm_bindgen]
impl Model {
    #[wasm_bindgen(constructor)]
    pub fn new(handle: Handle, load_planner: Function, changed: Function) -> Outcome<Self> {
        let changed = move || drop(changed.call0(&JsValue::UNDEFINED));
        let session = Session::new(handle, load_planner, Client::undrawn(), Box::new(changed));
        session.start()?;
        Ok(Self(session))
    }

    pub fn send(&self, action: &str, args: &JsValue) -> Outcome<()> {
        let args = js::read::<Arguments>(args);
        let message = args.map_err(|_| "arguments of the types that it declares".to_owned());
        let message = message.and_then(|args| args.message(action));
        self.0.send(message.map_err(|needs| js::error("TypeError", &format!("{action} needs {needs}")))?)
    }

    pub fn attach(&self, image: Option<Blob>) -> Outcome<()> {
        self.0.attach(image)
    }

    pub fn state(&self) -> JsValue {
        js::data(&self.0.view())
    }
}

/// The arguments of one of `createMockClient`'s actions. Each action has a few of them.
#[derive(Deserialize)]
struct Arguments {
    /// Of a row or a question.
    id: Option<u32>,
    /// What the action is about: a call's key, a modifier, a list, a flag, a comment.
    name: Option<String>,
    /// What it is set to: typed text, a state, or JSON.
    value: Option<String>,
    on: Option<bool>,
}

impl Arguments {
    /// The action's message, or what the action needs and was not given.
    fn message(self, action: &str) -> Result<Message, String> {
        let (on, name) = (self.on == Some(true), self.name.unwrap_or_default());
        let (value, text) = (self.value.clone(), self.value.unwrap_or_default());
        let id = self.id.ok_or("an id from getState()");
        Ok(match action {
            "open" => Message::Open,
            "close" => Message::Close,
            "toggle" => Message::Toggle,
            "escape" => Message::Escape,
            "setFilter" => Message::Filter(text),
            "plan" => Message::Plan,
            "pick" if !name.is_empty() => Message::PickKey(name, state(value)?),
            "pick" => Message::Pick(id?, state(value)?),
            "step" => Message::Step(id?, on),
            "modify" => Message::Modify(id?, modifier(&name)?, text),
            "repeat" => Message::Repeat(id?),
            "toggleDetails" => Message::Details(id?),
            "unfold" => Message::Unfold(list(&name)?),
            "showMore" => Message::More(list(&name)?),
            "search" if name.is_empty() => Message::Search(None),
            "search" => Message::Search(Some(list(&name)?)),
            "setSearch" => Message::Seek(text),
            "setRole" => Message::Set(Layer::Role, name, value),
            "setPermission" => Message::Set(Layer::Permission, name, value),
            "setFlag" => Message::Set(Layer::Flag, name, value),
            "typeFlag" => Message::Type(name, text),
            "setEverywhere" => Message::Everywhere(on),
            "apply" => Message::Apply,
            "applyInPlace" => Message::ApplyInPlace,
            "turnOff" => Message::TurnOff,
            "copyLink" => Message::CopyLink,
            "copyRecipe" => Message::CopyRecipe,
            "paste" => Message::Paste(value),
            "showComments" => Message::Comments(on),
            "setComment" => Message::Write(text),
            "sendComment" => Message::SendComment,
            "resolve" => Message::Resolve(name),
            "reopen" => Message::Reopen(name),
            "replay" => Message::Replay(name),
            "retry" => Message::Retry,
            "release" => Message::Release,
            "choose" => Message::Choose(id?, on),
            "setRemember" => Message::Remember(on),
            "answer" if text == "reads" => Message::Answer(id?, Verdict::Reads),
            "answer" => Message::Answer(id?, if on { Verdict::Send } else { Verdict::Block }),
            "takeBack" => Message::TakeBack(name),
            "dismiss" => Message::Dismiss,
            _ => return Err("a newer build".to_owned()),
        })
    }
}

fn state(name: Option<String>) -> Result<Option<State>, String> {
    let unknown = || format!("null or one of {}", State::ALL.map(State::name).join(", "));
    name.map(|name| State::from_name(&name).ok_or_else(unknown)).transpose()
}

fn modifier(name: &str) -> Result<Modifier, String> {
    Modifier::from_name(name)
        .ok_or_else(|| format!("one of {}", Modifier::ALL.map(Modifier::name).join(", ")))
}

fn list(name: &str) -> Result<List, &'static str> {
    match name {
        "calls" => Ok(List::Calls),
        "permissions" => Ok(List::Permissions),
        "flags" => Ok(List::Flags),
        _ => Err("one of calls, permissions, flags"),
    }
}
