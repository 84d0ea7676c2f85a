//! The model joined to a page: snapshots come in through the handle, and commands go out through it.

mod clipboard;
mod comment;
mod copy;
mod fill;
mod jobs;
mod kept;
mod short_link;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::AbortController;

use crate::browser;
use crate::client::{Client, Command, Job, Message, View};
use kept::Kept;
use maple_web::handle::Handle;
use maple_web::js::Outcome;

/// The key in `sessionStorage` that says that the reviewer has hidden the launcher.
const LAUNCHER: &str = "maple-mock-launcher";

pub fn is_launcher_hidden() -> bool {
    browser::tab_storage().is_some_and(|tab| matches!(tab.get_item(LAUNCHER), Ok(Some(_))))
}

pub struct Session {
    handle: Handle,
    /// Imports the planner's module.
    load_planner: Function,
    client: RefCell<Client>,
    kept: RefCell<Kept>,
    /// What aborts each kind of job, while one is under way.
    jobs: [RefCell<Option<AbortController>>; Job::COUNT],
    /// Gives the clipboard the text that it has been promised, while that waits for a plan.
    promised_copy: RefCell<Option<Function>>,
    has_been_watched: Cell<bool>,
    /// Whether the flags and the real identity have been read since the last snapshot.
    has_current_layers: Cell<bool>,
    changed: Box<dyn Fn()>,
    on_snapshot: Closure<dyn Fn(JsValue)>,
    unsubscribe: OnceCell<Function>,
}

impl Session {
    /// Calls `changed` after every message and every new snapshot, once it has been started.
    pub fn new(handle: Handle, load_planner: Function, client: Client, changed: Box<dyn Fn()>) -> Rc<Self> {
        Rc::new_cyclic(|session: &Weak<Self>| {
            let session = session.clone();
            let on_snapshot = Closure::new(move |_| {
                if let Some(session) = session.upgrade() {
                    drop(session.refresh().and_then(|()| session.carry_out(None)));
                }
            });
            Self {
                handle,
                load_planner,
                client: RefCell::new(client),
                kept: RefCell::default(),
                jobs: Default::default(),
                promised_copy: RefCell::default(),
                has_been_watched: Cell::new(false),
                has_current_layers: Cell::new(false),
                changed,
                on_snapshot,
                unsubscribe: OnceCell::new(),
            }
        })
    }

    /// Reads the page, and follows it from now on.
    pub fn start(self: &Rc<Self>) -> Outcome<()> {
        let unsubscribe = self.handle.subscribe(self.on_snapshot.as_ref())?;
        self.unsubscribe.get_or_init(|| unsubscribe);
        self.refresh()?;
        self.catch_up()
    }

    pub fn view(&self) -> View {
        self.client.borrow().view()
    }

    fn refresh(&self) -> Outcome<()> {
        let snapshot = self.handle.snapshot()?;
        self.client.borrow_mut().observe(snapshot);
        self.kept.borrow_mut().follow(&self.client.borrow());
        self.has_current_layers.set(false);
        Ok(())
    }

    pub fn send(self: &Rc<Self>, message: Message) -> Outcome<()> {
        // The address can change with no request and no notice, and what is shared must have the current one.
        let shares = matches!(message, Message::CopyLink | Message::SendComment);
        if shares || matches!(message, Message::Open | Message::Toggle | Message::TurnOff) {
            self.refresh()?;
        }
        if matches!(message, Message::Search(Some(_)) | Message::Apply | Message::TurnOff) {
            let calls = self.handle.calls()?;
            self.client.borrow_mut().tab_calls = calls;
        }
        let command = self.client.borrow_mut().update(message);
        self.carry_out(command)
    }

    /// Runs a command, and tells of the change whether or not it failed.
    fn carry_out(self: &Rc<Self>, command: Option<Command>) -> Outcome<()> {
        let outcome = self.run(command).and(self.catch_up());
        (self.changed)();
        outcome
    }

    fn run(self: &Rc<Self>, command: Option<Command>) -> Outcome<()> {
        let Some(command) = command else { return Ok(()) };
        let handle = &self.handle;
        let changes_page = |done: Outcome<()>| done.and_then(|()| self.refresh());
        match command {
            Command::Apply(recipe) => changes_page(handle.switch(Some(&recipe), true))?,
            Command::TurnOff => changes_page(handle.switch(None, true))?,
            Command::InPlace(recipe) => changes_page(handle.switch(recipe.as_deref(), false))?,
            Command::Release => changes_page(handle.release())?,
            Command::Answer(ids, verdict, remember) => changes_page(handle.answer(&ids, verdict, remember))?,
            Command::TakeBack(name) => changes_page(handle.take_back(&name))?,
            Command::Dismiss => changes_page(handle.dismiss())?,
            Command::Retry => changes_page(handle.retry())?,
            Command::Warn(message) => handle.warn(&message)?,
            // Unlike `location.assign`, this reloads when only the hash differs, and refuses another origin.
            Command::Visit(address, recipe) => {
                browser::window().history()?.push_state_with_url(&JsValue::NULL, "", Some(&address))?;
                handle.switch(recipe.as_deref(), true)?;
            }
            Command::HideLauncher => drop(browser::tab_storage().map(|tab| tab.set_item(LAUNCHER, "hidden"))),
            Command::Copy(text) => self.copy(text),
            Command::Store(recipe) => self.copy_short_link(recipe),
            Command::Paste => self.paste(),
            Command::Wait(Job::Plan, pause) => self.plan_after(pause)?,
            Command::Wait(_, pause) => self.search_after(pause)?,
            Command::Request(job, path, body) => self.request(job, &path, body)?,
            Command::KeepComment => _ = self.kept.borrow_mut().keep(&self.client.borrow()),
            Command::PostComment(compresses) => self.post_comment(compresses)?,
        }
        Ok(())
    }

    /// Abandons what the model no longer waits for, and fetches what the view still lacks.
    fn catch_up(self: &Rc<Self>) -> Outcome<()> {
        for job in [Job::Plan, Job::Search] {
            if !self.client.borrow().awaits(job) {
                self.replace_job(job, None);
            }
        }
        self.follow_waiting_copy();
        let is_watched = self.client.borrow().is_watched();
        if is_watched { self.fill() } else { Ok(()) }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(unsubscribe) = self.unsubscribe.get() {
            drop(unsubscribe.call0(&JsValue::UNDEFINED));
        }
    }
}
