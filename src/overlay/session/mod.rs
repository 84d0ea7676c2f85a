//! The model joined to a page: snapshots come in through the handle, and commands go out through it.

mod fill;
mod jobs;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use wasm_bindgen::prelude::*;

use super::kept::Kept;
use super::{clipboard, read, store};
use crate::client::{Client, Command, Job, Message, View};
use maple_core::status::Verdict;
use maple_web::js::{self, Outcome};
use maple_web::promise::of;

pub struct Session {
    handle: JsValue,
    /// Imports the planner's module.
    load_planner: JsValue,
    client: RefCell<Client>,
    kept: RefCell<Kept>,
    /// For each kind of job that is under way, its `AbortController`, or a bare object while it only waits.
    jobs: [RefCell<JsValue>; Job::COUNT],
    /// Whether what is read only for an open box has been read once, and since the last snapshot.
    begun: Cell<bool>,
    current: Cell<bool>,
    changed: Box<dyn Fn()>,
    unsubscribe: JsValue,
    _on_snapshot: Closure<dyn Fn(JsValue)>,
}

impl Session {
    /// Calls `changed` after every message and every new snapshot.
    pub fn new(handle: JsValue, load_planner: JsValue, client: Client, changed: Box<dyn Fn()>) -> Rc<Self> {
        Rc::new_cyclic(|session: &Weak<Self>| {
            let session = session.clone();
            let on_snapshot = Closure::<dyn Fn(JsValue)>::new(move |_| {
                if let Some(session) = session.upgrade().filter(|session| session.refresh().is_ok()) {
                    session.settle();
                }
            });
            Self {
                unsubscribe: of(&handle, "subscribe", &[on_snapshot.as_ref()]),
                handle,
                load_planner,
                client: RefCell::new(client),
                kept: RefCell::default(),
                jobs: Default::default(),
                begun: Cell::new(false),
                current: Cell::new(false),
                changed,
                _on_snapshot: on_snapshot,
            }
        })
    }

    pub fn view(&self) -> View {
        self.client.borrow().view()
    }

    /// The screenshot of the comment being written.
    pub fn image(&self) -> JsValue {
        self.kept.borrow().image.clone()
    }

    /// Reads the page's snapshot.
    pub fn refresh(&self) -> Outcome<()> {
        let snapshot = read::data(js::call(&self.handle, "snapshot", &[])?)?;
        self.client.borrow_mut().observe(snapshot);
        self.current.set(false);
        Ok(())
    }

    pub fn send(self: &Rc<Self>, message: Message) -> Outcome<()> {
        // The address can change with no request and no notice, and what is shared must have the current one.
        if matches!(message, Message::Open | Message::Toggle | Message::CopyLink | Message::SendComment) {
            self.refresh()?;
        }
        if matches!(message, Message::Search(Some(_))) {
            let keys = read::tab_calls(&of(&self.handle, "calls", &[]));
            self.client.borrow_mut().tab_calls = keys;
        }
        let command = self.client.borrow_mut().update(message);
        let outcome = self.run(command);
        self.settle();
        outcome
    }

    /// Offers a `Blob` as the comment's screenshot.
    pub fn attach(self: &Rc<Self>, image: JsValue) -> Outcome<()> {
        let message = read::attachment(&image);
        self.kept.borrow_mut().pasted = image;
        let outcome = self.send(message);
        self.kept.borrow_mut().pasted = JsValue::UNDEFINED;
        outcome
    }

    fn run(self: &Rc<Self>, command: Option<Command>) -> Outcome<()> {
        let call =
            |method, args: &[&JsValue]| js::call(&self.handle, method, args).and_then(|_| self.refresh());
        let Some(command) = command else { return Ok(()) };
        match command {
            Command::Apply(recipe) => call("apply", &[&recipe.into()])?,
            Command::TurnOff => call("turnOff", &[])?,
            Command::InPlace(recipe) => {
                let in_place = js::object(&[("reload", &JsValue::FALSE)]);
                match recipe {
                    Some(recipe) => call("apply", &[&recipe.into(), &in_place])?,
                    None => call("turnOff", &[&in_place])?,
                }
            }
            Command::Release => call("release", &[])?,
            Command::Answer(questions, verdict, remember) => {
                let send = if verdict == Verdict::Reads {
                    js::data(&verdict)
                } else {
                    (verdict == Verdict::Send).into()
                };
                call(
                    "answer",
                    &[&js::data(&questions), &send, &js::object(&[("remember", &remember.into())])],
                )?
            }
            Command::TakeBack(name) => call("takeBack", &[&name.into()])?,
            Command::Dismiss => call("dismiss", &[])?,
            Command::Retry => call("retry", &[])?,
            Command::Warn(message) => call("warn", &[&message.into()])?,
            // Unlike `location.assign`, this reloads when only the hash differs, and refuses another origin.
            Command::Visit(address, mocked) => {
                js::call(
                    &js::global("history"),
                    "pushState",
                    &[&JsValue::NULL, &"".into(), &address.into()],
                )?;
                if mocked { js::run(&js::global("location"), "reload", &[]) } else { call("turnOff", &[])? }
            }
            Command::Copy(text) => clipboard::write(text, self.on_copied()),
            Command::Store(recipe) => {
                let session = Rc::clone(self);
                let link = move |recipe, stored| session.client.borrow_mut().stored(recipe, stored).into();
                clipboard::write_later(store::store(recipe, Box::new(link)), self.on_copied());
            }
            Command::Paste => self.after(
                &clipboard::read(),
                None,
                Box::new(|session, text| {
                    session
                        .client
                        .borrow_mut()
                        .update(Message::Paste(Some(text.as_string().unwrap_or_default())))
                }),
            ),
            Command::Wait(job, pause) => self.wait(job, pause),
            Command::Request(job, path, body) => self.request(job, &path, body),
            Command::KeepComment => {
                let client = self.client.borrow();
                let (text, image) = client.comment_draft();
                self.kept.borrow_mut().keep(text, image.is_some());
            }
            Command::PostComment => self.post_comment(),
        }
        Ok(())
    }

    fn on_copied(self: &Rc<Self>) -> clipboard::Done {
        let session = Rc::clone(self);
        Box::new(move |taken| {
            session.client.borrow_mut().copied(taken);
            (session.changed)();
        })
    }

    /// Fetches what the view still lacks and abandons what it no longer waits for, then tells of the change.
    pub fn settle(self: &Rc<Self>) {
        for job in [Job::Plan, Job::Search] {
            if !self.client.borrow().awaits(job) {
                self.replace_job(job, JsValue::UNDEFINED);
            }
        }
        if self.client.borrow().is_watched() {
            self.fill();
        }
        (self.changed)();
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        drop(js::apply(&self.unsubscribe, &JsValue::UNDEFINED, &[]));
    }
}
