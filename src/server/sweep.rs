//! The sweep's edge: its browser and its tabs, which the shim drives, and what `/playwright` asks of it.

use js_sys::Promise;
use serde::de::DeserializeOwned;
use serde_json::json;
use wasm_bindgen::closure::ScopedClosure;
use wasm_bindgen::prelude::*;

use crate::convert::{host_error, to_js, type_error};
use crate::host::{JsHost, answer, optional_bytes};
use crate::message::Message;
use crate::task::{promise, wait};
use maple_backend::operation::{self, Swept};
use maple_backend::platform::{Clock, HostError, HostResult};
use maple_backend::sweep::{self, Answered, Browser, Look, Plan, Seen, SweepOptions, Tab, TimerStep, Visit};
use maple_core::http::Request;
use maple_core::recipe::link;
use maple_core::resolve::Options;
use maple_web::js::{self, Outcome};
use maple_web::options::Given;
use maple_web::plain;

const NAMES: &str = "urls states calls viewports accept mock";

members!(struct TestOptions { mock: "mock", accept: "accept" });
members!(struct Routed { kind: "kind" });

#[wasm_bindgen]
extern "C" {
    /// What `sweeper` of pkg-template/sweep/browser.ts gives.
    type Sweeper;
    #[wasm_bindgen(method, catch)]
    fn visit(this: &Sweeper, visits: &JsValue, on_start: &JsValue) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn declare(this: &Sweeper, reads: &JsValue, mutations: &JsValue) -> Outcome<JsValue>;

    /// An open page, of pkg-template/sweep/visit.ts.
    pub type OpenPage;
    #[wasm_bindgen(method, catch, js_name = step)]
    fn call_step(this: &OpenPage, calm_ms: u32, left_ms: f64) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch, js_name = round)]
    fn call_round(this: &OpenPage) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch, js_name = last)]
    fn call_last(this: &OpenPage) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch, js_name = picture)]
    fn call_picture(this: &OpenPage) -> Outcome<JsValue>;
}

impl Browser for JsHost {
    async fn visit(&self, visits: &[Visit], on_start: &dyn Fn(usize)) -> HostResult<Vec<Seen>> {
        let on_start = |at: usize| on_start(at);
        let on_start = ScopedClosure::<dyn Fn(usize)>::borrow(&on_start);
        let seen =
            answer(self.0.unchecked_ref::<Sweeper>().visit(&js::data(visits), on_start.as_ref())).await?;
        read::<Option<_>>(&seen)?
            .ok_or(HostError::WrongAnswer("the browser was closed before the sweep had ended"))
    }

    async fn declare(&self, reads: &[String], mutations: &[String]) -> HostResult<bool> {
        Ok(answer(self.0.unchecked_ref::<Sweeper>().declare(&js::data(reads), &js::data(mutations)))
            .await?
            .is_truthy())
    }
}

/// What the shim throws comes back to it as it was.
impl Tab for OpenPage {
    type Error = JsValue;

    async fn step(&self, calm_ms: u32, left_ms: f64) -> Outcome<TimerStep> {
        read(&wait(self.call_step(calm_ms, left_ms)).await?).map_err(type_error)
    }

    async fn round(&self) -> Outcome<Look> {
        read(&wait(self.call_round()).await?).map_err(type_error)
    }

    async fn last(&self) -> Outcome<()> {
        wait(self.call_last()).await.map(drop)
    }

    async fn picture(&self) -> Outcome<()> {
        wait(self.call_picture()).await.map(drop)
    }
}

/// Takes an open page through its rounds.
#[wasm_bindgen(js_name = followVisit)]
pub fn follow_visit(page: OpenPage, pace: JsValue) -> Promise {
    promise(async move {
        sweep::follow(&page, &read(&pace).map_err(type_error)?).await.map(|()| JsValue::UNDEFINED)
    })
}

/// Reads the shim's data. A page's text can have half of a surrogate pair, which JSON would refuse.
fn read<T: DeserializeOwned>(value: &JsValue) -> HostResult<T> {
    serde_wasm_bindgen::from_value(value.clone()).map_err(|error| host_error(error.into()))
}

fn request_of(given: JsValue) -> Outcome<Request> {
    let given = Message(given);
    Ok(Request { body: optional_bytes(given.body()?.value), ..given.head()? })
}

/// Writes what an answer renewed into a storage state's file, and gives the file's cookies if they changed.
#[wasm_bindgen(js_name = renewSession)]
pub fn renew_session(
    machine: JsValue,
    path: String,
    request: JsValue,
    body: Vec<u8>,
    cookies: Vec<String>,
) -> Promise {
    promise(async move {
        let host = JsHost(machine);
        let answered = Answered { request: request_of(request)?, body, cookies, at: host.now() / 1000 };
        let cookies = (sweep::write_back(&host, &path, &answered).await)
            .map_err(|why| type_error(format!("the session could not be written back to {path}: {why}")))?;
        Ok(cookies.as_ref().map(to_js).unwrap_or_default())
    })
}

/// What a sweep remembers of its requests.
#[wasm_bindgen]
pub struct Traffic(sweep::Traffic, Options);

#[wasm_bindgen]
impl Traffic {
    /// Takes the options for `installMock`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue) -> Result<Self, JsValue> {
        Ok(Self(sweep::Traffic::default(), Given(options).read()?))
    }

    pub fn begin(&mut self, tab: u32, page: &str) {
        self.0.begin(tab, page);
    }

    /// Takes `{ kind, method, url, headers, body }`, with the headers as pairs.
    pub fn fate(&mut self, tab: u32, given: JsValue) -> Outcome {
        let kind = Routed(given.clone()).kind()?.as_string().unwrap_or_default();
        Ok(js::data(&self.0.fate(&self.1, tab, &request_of(given)?, &kind)))
    }

    /// Takes the options again, and says whether their `reads` or `mutations` have grown.
    pub fn configure(&mut self, options: JsValue) -> Result<bool, JsValue> {
        let before = std::mem::replace(&mut self.1, Given(options).read()?);
        let is_new = |keys: &[String], known: &[String]| keys.iter().any(|key| !known.contains(key));
        Ok(is_new(&self.1.reads, &before.reads) || is_new(&self.1.mutations, &before.mutations))
    }

    pub fn answered(&mut self, key: &str, status: u16) {
        self.0.answered(key, status);
    }

    #[wasm_bindgen(js_name = staysOpen)]
    pub fn stays_open(&mut self, url: &str) {
        self.0.stays_open(url);
    }
}

/// The JSON of a recipe given as an object, as JSON or as a link. Checks the options that go with it.
#[wasm_bindgen(js_name = recipeForTab)]
pub fn recipe_for_tab(recipe: &JsValue, options: JsValue) -> Result<Option<String>, JsValue> {
    Given(options).read()?;
    if recipe.is_null() {
        return Ok(None);
    }
    Ok(Some(link::read_pasted(&js::json_text(recipe)?).map_err(js::invalid)?.to_json()))
}

/// Checks `sweepTests`' options, and gives the address and the viewport of each test.
#[wasm_bindgen(js_name = sweepCases)]
pub fn sweep_cases(options: JsValue) -> Outcome {
    Given(options.clone()).check_names(NAMES)?;
    let options = TestOptions(options);
    Given(options.mock()?.value).read()?;
    options.accept()?.text()?;
    let mut asked: SweepOptions =
        read(&options.0).map_err(|why| type_error(format!("sweepTests takes lists of strings ({why})")))?;
    // A path is resolved once the test knows its `baseURL`.
    const BASE: &str = "http://base";
    asked.urls.iter_mut().filter(|url| url.starts_with('/')).for_each(|url| url.insert_str(0, BASE));
    let plan = Plan::new(&asked).map_err(type_error)?;
    let case = |(url, viewport): (&str, sweep::Viewport)| {
        let path = url.strip_prefix(BASE).filter(|path| path.starts_with('/'));
        let title = path.map_or_else(|| sweep::public(url), String::from);
        (format!("{title} at {viewport}"), path.unwrap_or(url).to_owned(), viewport.to_string())
    };
    Ok(js::data(&plan.pages().map(case).collect::<Vec<_>>()))
}

/// Sweeps, and gives the report's JSON, its screenshots, its new findings and its notes.
#[wasm_bindgen(js_name = sweepPages)]
pub fn sweep_pages(browser: JsValue, options: JsValue) -> Promise {
    promise(async move {
        let accept = TestOptions(options.clone()).accept()?.as_string();
        let options = read(&options).map_err(type_error)?;
        let report =
            operation::sweep_in(&JsHost(browser), &options, accept.as_deref()).await.map_err(type_error)?;
        Ok(js::data(&json!({
            "json": report.to_json(),
            "pictures": report.pictures().collect::<Vec<_>>(),
            "runs": report.runs.len(),
            "news": report.news(),
            "summary": report.notes() + &report.summary(),
        })))
    })
}

/// Writes several reports into a folder as one, and gives a line about it. `picture` gives a screenshot's bytes by its path.
#[wasm_bindgen(js_name = mergeSweeps)]
pub fn merge_sweeps(machine: JsValue, out: String, parts: Vec<String>, picture: js_sys::Function) -> Promise {
    promise(async move {
        let picture = async |path: &str| {
            Ok(plain::bytes(&answer(picture.call1(&JsValue::UNDEFINED, &path.into())).await?))
        };
        let Swept { report, sheet } =
            operation::merge_sweeps(&JsHost(machine), &out, &parts, picture).await.map_err(type_error)?;
        Ok(format!("{} The contact sheet is {sheet}", report.summary()).into())
    })
}
