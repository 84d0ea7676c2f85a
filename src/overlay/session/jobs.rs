//! Work that takes time: pauses, requests and the planner. What an abandoned job brings back is dropped.

use std::pin::Pin;
use std::rc::{Rc, Weak};

use js_sys::futures::spawn_local;
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal};

use super::Session;
use crate::browser::{deferred, sleep};
use crate::client::{Client, Command, Job};
use maple_web::handle::Handle;
use maple_web::js::{self, Outcome};
use maple_web::request::{Answer, Request, resolved};

/// The most that the route is waited for: a model may have to load, and a screenshot to upload.
const TIMEOUT_MS: u32 = 30_000;

#[wasm_bindgen]
extern "C" {
    /// The module `pkg-template/wasm/planner.ts`.
    type Planner;
    /// Promises `[status, json]`.
    #[wasm_bindgen(method, catch)]
    fn plan(
        this: &Planner,
        handle: &Handle,
        text: &str,
        roles: &JsValue,
        signal: &AbortSignal,
    ) -> Outcome<JsValue>;
}

/// Runs `work`, which gives up by returning `None`.
pub(super) fn spawn(work: Pin<Box<dyn Future<Output = Option<()>>>>) {
    spawn_local(async move { _ = work.await });
}

/// The way back to the session for work that is under way. It does not keep the session alive.
pub(super) struct Task {
    session: Weak<Session>,
    job: Option<(Job, AbortController)>,
}

impl Task {
    /// None once the session has ended, or the job has been abandoned.
    pub fn session(&self) -> Option<Rc<Session>> {
        let session = self.session.upgrade()?;
        let Some((job, controller)) = &self.job else { return Some(session) };
        let is_current = session.jobs.get(*job as usize)?.borrow().as_ref() == Some(controller);
        is_current.then_some(session)
    }

    /// Gives the model what the work found, and carries out the command that follows.
    pub fn finish(&self, tell: impl FnOnce(&mut Client) -> Option<Command>) -> Option<()> {
        let session = self.session()?;
        let command = tell(&mut session.client.borrow_mut());
        session.carry_out(command).ok()
    }

    /// The signal that ends the job's request: when the job is abandoned, or the time is up.
    fn signal(&self) -> Option<AbortSignal> {
        let controller = self.job.as_ref()?.1.clone();
        let signal = controller.signal();
        spawn(Box::pin(async move {
            sleep(TIMEOUT_MS).await;
            controller.abort();
            Some(())
        }));
        Some(signal)
    }
}

impl Session {
    pub(super) fn task(self: &Rc<Self>) -> Task {
        Task { session: Rc::downgrade(self), job: None }
    }

    /// Begins a job, and abandons the last of its kind.
    fn begin(self: &Rc<Self>, job: Job) -> Outcome<Task> {
        let controller = AbortController::new()?;
        self.replace_job(job, Some(controller.clone()));
        Ok(Task { job: Some((job, controller)), ..self.task() })
    }

    pub(super) fn replace_job(&self, job: Job, controller: Option<AbortController>) {
        if let Some(abandoned) = self.jobs.get(job as usize).and_then(|held| held.replace(controller)) {
            abandoned.abort();
        }
    }

    pub(super) fn request(self: &Rc<Self>, job: Job, path: &str, body: Option<String>) -> Outcome<()> {
        let (task, address) = (self.begin(job)?, format!("{}{path}", self.client.borrow().endpoint()));
        spawn(Box::pin(async move {
            let signal = task.signal()?;
            let answer = body.as_deref().map_or(Request::Get, Request::Post).send(&address, &signal).await;
            task.finish(|client| client.answered(job, answer.status, &answer.text))
        }));
        Ok(())
    }

    pub(super) fn search_after(self: &Rc<Self>, pause: u32) -> Outcome<()> {
        let task = self.begin(Job::Search)?;
        spawn(Box::pin(async move {
            sleep(pause).await;
            task.finish(|client| client.ask_documents())
        }));
        Ok(())
    }

    pub(super) fn plan_after(self: &Rc<Self>, pause: u32) -> Outcome<()> {
        let (task, handle) = (self.begin(Job::Plan)?, self.handle.clone());
        // The planner loads during the pause.
        let loading = self.load_planner.call0(&JsValue::UNDEFINED)?;
        // This marks a rejection as handled, even if the job is abandoned.
        drop(resolved(&loading));
        spawn(Box::pin(async move {
            sleep(pause).await;
            let (sentence, roles) = task.session().map(|session| {
                let client = session.client.borrow();
                (client.sentence(), js::data(client.rules.roles()))
            })?;
            let answer =
                plan(&loading, &handle, &sentence, &roles, &task.signal()?).await.unwrap_or_default();
            task.finish(|client| client.answered(Job::Plan, answer.status, &answer.text))
        }));
        Ok(())
    }
}

/// None if the planner failed, or had not loaded and answered by the time of the signal.
async fn plan(
    loading: &JsValue,
    handle: &Handle,
    text: &str,
    roles: &JsValue,
    signal: &AbortSignal,
) -> Option<Answer> {
    let (ended, end) = deferred();
    signal.set_onabort(Some(&end));
    let in_time = |work: &JsValue| resolved(&Promise::race(&Array::of2(work, &ended)));
    let planner: Planner = in_time(loading).await.ok()?.unchecked_into();
    let pair: Array =
        in_time(&planner.plan(handle, text, roles, signal).ok()?).await.ok()?.dyn_into().ok()?;
    Some(Answer { status: pair.get(0).as_f64()? as u16, text: pair.get(1).as_string()? })
}
