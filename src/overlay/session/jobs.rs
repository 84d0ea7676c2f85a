//! Work that takes time: pauses, requests and the planner. What an abandoned job brings back is dropped.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::Session;
use crate::client::{Command, Job, Setting};
use crate::dom;
use maple_core::layers::list;
use maple_web::js;
use maple_web::promise::{self, of};

/// The most that the route is waited for: a model may have to load, and a screenshot to upload.
const TIMEOUT_MS: u32 = 30_000;

/// What a value that comes later does to the session, and the command that follows from it.
pub(super) type Step = Box<dyn FnOnce(&Rc<Session>, JsValue) -> Option<Command>>;

impl Session {
    pub(super) fn wait(self: &Rc<Self>, job: Job, pause: u32) {
        self.replace_job(job, js::object(&[]));
        // The planner loads during the pause. If it cannot, the error stands in for it and plans nothing.
        let planner = (job == Job::Plan).then(|| {
            let loading = js::apply(&self.load_planner, &JsValue::NULL, &[]).unwrap_or_default();
            promise::settled(&loading, Box::new(|planner| planner))
        });
        let due = move |session: &Rc<Self>, _| {
            let Some(planner) = planner else { return session.client.borrow().ask_documents() };
            session.after(&planner, Some(job), Box::new(Self::plan));
            None
        };
        let due = promise::callback(self.step(Some(job), Box::new(due)));
        js::run(&js::globals(), "setTimeout", &[&due, &pause.into()]);
    }

    pub(super) fn request(self: &Rc<Self>, job: Job, path: &str, body: Option<String>) {
        let address = [self.client.borrow().endpoint(), path].concat();
        let signal = self.begin_job(job);
        self.hear(job, &promise::request(&address, body.map(JsValue::from).as_ref(), &signal));
    }

    /// A callback that takes a step, unless the session has ended or the job has been abandoned.
    pub(super) fn step(self: &Rc<Self>, job: Option<Job>, step: Step) -> promise::Next {
        let (session, began) = (Rc::downgrade(self), self.job(job));
        Box::new(move |value| {
            if let Some(session) = session.upgrade().filter(|session| session.job(job) == began) {
                drop(session.run(step(&session, value)));
                session.settle();
            }
            JsValue::UNDEFINED
        })
    }

    pub(super) fn after(self: &Rc<Self>, promise: &JsValue, job: Option<Job>, step: Step) {
        promise::settled(promise, self.step(job, step));
    }

    fn job(&self, job: Option<Job>) -> JsValue {
        job.and_then(|job| self.jobs.get(job as usize)).map(|held| held.borrow().clone()).unwrap_or_default()
    }

    pub(super) fn replace_job(&self, job: Job, controller: JsValue) {
        if let Some(held) = self.jobs.get(job as usize) {
            js::run(&held.replace(controller), "abort", &[]);
        }
    }

    /// Abandons the last job of this kind, and gives the signal that ends the new one.
    fn begin_job(&self, job: Job) -> JsValue {
        let controller = promise::new("AbortController", &[]);
        let (signal, abort) = (js::get(&controller, "signal"), js::get(&controller, "abort"));
        js::run(&js::globals(), "setTimeout", &[&of(&abort, "bind", &[&controller]), &TIMEOUT_MS.into()]);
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

    pub(super) fn post_comment(self: &Rc<Self>) {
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
}
