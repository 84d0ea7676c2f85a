//! The model joined to a page: snapshots come in through the handle, and commands go out through it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use wasm_bindgen::prelude::*;

use super::kept::Kept;
use super::{clipboard, dom, read, store};
use crate::client::{Client, Command, Job, Message, Setting, View};
use crate::js::{self, Outcome};
use crate::layers::{Rules, list};
use crate::promise::{self, of};

/// The most that the route is waited for: a model may have to load, and a screenshot to upload.
const TIMEOUT_MS: u32 = 30_000;

/// What a value that comes later does to the session, and the command that follows from it.
type Step = Box<dyn FnOnce(&Rc<Session>, JsValue) -> Option<Command>>;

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
        let snapshot = read::snapshot(&js::call(&self.handle, "snapshot", &[])?);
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
            Command::Answer(question, send) => call("answer", &[&question.into(), &send.into()])?,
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
            Command::Wait(job, pause) => {
                self.replace_job(job, js::object(&[]));
                // The planner loads during the pause.
                let loading = if job == Job::Plan {
                    js::apply(&self.load_planner, &JsValue::NULL, &[])?
                } else {
                    JsValue::NULL
                };
                let loaded = promise::settled(&loading, Box::new(|planner| planner));
                let due = move |session: &Rc<Self>, _| {
                    if job == Job::Plan {
                        session.after(&loaded, Some(job), Box::new(Self::plan));
                    }
                    session.client.borrow().due(job)
                };
                let due = promise::callback(self.step(Some(job), Box::new(due)));
                js::run(&js_sys::global(), "setTimeout", &[&due, &pause.into()]);
            }
            Command::Request(job, path, body) => {
                let address = [self.client.borrow().endpoint(), &path].concat();
                self.hear(
                    job,
                    &promise::request(&address, body.map(JsValue::from).as_ref(), &self.begin_job(job)),
                );
            }
            Command::KeepComment => {
                let client = self.client.borrow();
                let (text, image) = client.comment_draft();
                self.kept.borrow_mut().keep(text, image.is_some());
            }
            Command::PostComment => self.post_comment(),
        }
        Ok(())
    }

    /// A callback that takes a step, unless the session has ended or the job has been abandoned.
    fn step(self: &Rc<Self>, job: Option<Job>, step: Step) -> promise::Next {
        let (session, began) = (Rc::downgrade(self), self.job(job));
        Box::new(move |value| {
            if let Some(session) = session.upgrade().filter(|session| session.job(job) == began) {
                drop(session.run(step(&session, value)));
                session.settle();
            }
            JsValue::UNDEFINED
        })
    }

    fn after(self: &Rc<Self>, promise: &JsValue, job: Option<Job>, step: Step) {
        promise::settled(promise, self.step(job, step));
    }

    fn job(&self, job: Option<Job>) -> JsValue {
        job.and_then(|job| self.jobs.get(job as usize)).map(|held| held.borrow().clone()).unwrap_or_default()
    }

    fn replace_job(&self, job: Job, controller: JsValue) {
        if let Some(held) = self.jobs.get(job as usize) {
            js::run(&held.replace(controller), "abort", &[]);
        }
    }

    /// Abandons the last job of this kind, and gives the signal that ends the new one.
    fn begin_job(&self, job: Job) -> JsValue {
        let controller = promise::new("AbortController", &[]);
        let (signal, abort) = (js::get(&controller, "signal"), js::get(&controller, "abort"));
        js::run(&js_sys::global(), "setTimeout", &[&of(&abort, "bind", &[&controller]), &TIMEOUT_MS.into()]);
        self.replace_job(job, controller);
        signal
    }

    /// Gives the model a job's promised status and text.
    fn hear(self: &Rc<Self>, job: Job, asking: &JsValue) {
        let hear = move |session: &Rc<Self>, answered: JsValue| {
            let (status, body) = promise::answer(&answered);
            session.client.borrow_mut().answered(job, status, &body)
        };
        self.after(asking, Some(job), Box::new(hear));
    }

    fn plan(self: &Rc<Self>, planner: JsValue) -> Option<Command> {
        let client = self.client.borrow();
        let (sentence, roles) = (client.sentence().into(), js::parse(&list(client.rules.roles())));
        drop(client);
        self.hear(
            Job::Plan,
            &of(&planner, "plan", &[&self.handle, &sentence, &roles, &self.begin_job(Job::Plan)]),
        );
        None
    }

    fn post_comment(self: &Rc<Self>) {
        let (reader, image) = (promise::new("FileReader", &[]), self.image());
        let post = |session: &Rc<Self>, loaded: JsValue| {
            let measure = |name| js::json_text(&js::global(name)).unwrap_or_default();
            let setting = Setting {
                key: session.kept.borrow().key.clone(),
                viewport: ["innerWidth", "innerHeight", "devicePixelRatio"].map(measure),
                dark: js::flag(&dom::media(dom::DARK), "matches"),
                screenshot: js::text(&js::get(&loaded, "target"), "result"),
            };
            session.client.borrow_mut().post_comment(&setting)
        };
        let post = self.step(None, Box::new(post));
        if image.is_object() {
            js::set(&reader, "onloadend", &promise::callback(post));
            js::run(&reader, "readAsDataURL", &[&image]);
        } else {
            post(JsValue::UNDEFINED);
        }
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

    fn fill(self: &Rc<Self>) {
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
            self.client.borrow_mut().compare(row, read::comparison(&found).as_ref());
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
            self.after(&of(&js::global("Promise"), "all", &[&asked]), None, Box::new(take));
        }
    }

    /// Asks for the identity rules, and brings back a comment that was not sent.
    fn begin(self: &Rc<Self>) {
        let take_rules = |session: &Rc<Self>, rules: JsValue| {
            let rules = match Rules::completed(&js::json_text(&rules).ok().filter(|_| rules.is_truthy())?) {
                Ok(rules) => rules,
                Err(problem) => return Some(Command::Warn(problem)),
            };
            session.client.borrow_mut().rules = rules;
            session.current.set(false);
            None
        };
        self.after(&of(&self.handle, "identity", &[]), None, Box::new(take_rules));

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

impl Drop for Session {
    fn drop(&mut self) {
        drop(js::apply(&self.unsubscribe, &JsValue::UNDEFINED, &[]));
    }
}
