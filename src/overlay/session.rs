//! The model joined to a page: snapshots come in through the handle, and commands go out through it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::{clipboard, read, store};
use crate::client::{Client, Command, Message, View};
use crate::js::{self, Outcome};

pub struct Session {
    handle: JsValue,
    client: RefCell<Client>,
    changed: Box<dyn Fn()>,
    unsubscribe: JsValue,
    _on_snapshot: Closure<dyn Fn()>,
}

impl Session {
    /// Calls `changed` after every message and every new snapshot.
    pub fn new(handle: JsValue, changed: Box<dyn Fn()>) -> Rc<Self> {
        Rc::new_cyclic(|session: &Weak<Self>| {
            let session = session.clone();
            let on_snapshot = Closure::<dyn Fn()>::new(move || {
                if let Some(session) = session.upgrade() {
                    drop(session.refresh().and_then(|()| session.settle()));
                }
            });
            let unsubscribe = js::call(&handle, "subscribe", &[on_snapshot.as_ref()]).unwrap_or_default();
            Self { handle, client: RefCell::default(), changed, unsubscribe, _on_snapshot: on_snapshot }
        })
    }

    pub fn view(&self) -> View {
        self.client.borrow().view()
    }

    /// Reads the page's snapshot.
    pub fn refresh(&self) -> Outcome<()> {
        let snapshot = read::snapshot(&js::call(&self.handle, "snapshot", &[])?);
        self.client.borrow_mut().observe(snapshot);
        Ok(())
    }

    pub fn send(self: &Rc<Self>, message: Message) -> Outcome<()> {
        // The address can change with no request and no notice, and a link must have the current one.
        if matches!(message, Message::Open | Message::Toggle | Message::CopyLink) {
            self.refresh()?;
        }
        let command = self.client.borrow_mut().update(message);
        if let Some(command) = command {
            self.run(command)?;
        }
        self.settle()
    }

    fn run(self: &Rc<Self>, command: Command) -> Outcome<()> {
        let call =
            |method, args: &[&JsValue]| js::call(&self.handle, method, args).and_then(|_| self.refresh());
        match command {
            Command::Apply(recipe) => call("apply", &[&recipe.into()]),
            Command::TurnOff => call("turnOff", &[]),
            Command::Release => call("release", &[]),
            Command::Answer(question, send) => call("answer", &[&question.into(), &send.into()]),
            Command::Dismiss => call("dismiss", &[]),
            Command::Retry => call("retry", &[]),
            Command::Copy(text) => {
                clipboard::write(text, self.on_copied());
                Ok(())
            }
            Command::Store(recipe) => {
                let session = Rc::clone(self);
                let link = store::store(recipe, move |recipe, stored| {
                    session.client.borrow_mut().stored(recipe, stored).into()
                });
                clipboard::write_later(link, self.on_copied());
                Ok(())
            }
        }
    }

    fn on_copied(self: &Rc<Self>) -> impl FnOnce(bool) + 'static {
        let session = Rc::clone(self);
        move |taken| {
            session.client.borrow_mut().copied(taken);
            (session.changed)();
        }
    }

    /// Fetches what the view still lacks, then tells of the change.
    fn settle(&self) -> Outcome<()> {
        let wanted = self.client.borrow().wanted_comparison();
        if let Some(row) = wanted {
            let found = js::call(&self.handle, "comparison", &[&(row as u32).into()])?;
            self.client.borrow_mut().compare(row, read::comparison(&found).as_ref());
        }
        (self.changed)();
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        drop(js::apply(&self.unsubscribe, &JsValue::UNDEFINED, &[]));
    }
}

/// The model with nothing drawn, for `createMockClient`.
#[wasm_bindgen]
pub struct Model(Rc<Session>);

#[wasm_bindgen]
impl Model {
    #[wasm_bindgen(constructor)]
    pub fn new(handle: JsValue, changed: Function) -> Outcome<Self> {
        let session = Session::new(handle, Box::new(move || drop(changed.call0(&JsValue::UNDEFINED))));
        session.refresh()?;
        Ok(Self(session))
    }

    pub fn send(&self, action: &str, args: &JsValue) -> Outcome<()> {
        self.0.send(read::message(action, args)?)
    }

    pub fn state(&self) -> JsValue {
        js::data(&self.0.view())
    }
}
