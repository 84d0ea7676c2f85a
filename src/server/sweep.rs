//! The sweep's edge: its browser, over what the shim lends, and what `/playwright` asks of it.

use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use super::machine::Lent;
use super::task::{spawn, wait};
use super::{message, text_option};
use maple_backend::cli::sweep::{Driver, Launch};
use maple_backend::platform::{Clock, Fallible, Files};
use maple_backend::sweep::{
    self, Accepted, Asked, Browser, Folder, Look, Plan, Report, Seen, Step, Tab, Visit, session,
};
use maple_core::http::Request;
use maple_core::recipe::link;
use maple_core::resolve::Options;
use maple_web::js::{self, Outcome};
use maple_web::options::Given;
use maple_web::plain;

const NAMES: &str = "urls states calls viewports accept mock";

impl Browser for Lent {
    async fn visit(&self, visits: &[Visit]) -> Fallible<Vec<Seen>> {
        let seen: Option<_> = read(&self.ask("visit", &[&js::data(visits)]).await?)?;
        seen.ok_or_else(|| "the browser was closed before the sweep had ended".to_owned())
    }

    async fn declare(&self, reads: &[String], mutations: &[String]) -> Fallible<bool> {
        Ok(self.ask("declare", &[&js::data(reads), &js::data(mutations)]).await?.is_truthy())
    }
}

/// What the shim throws comes back to it as it was.
impl Tab for Lent {
    type Error = JsValue;

    async fn step(&self, calm_ms: u32, left_ms: f64) -> Outcome<Step> {
        read(&wait(js::call(&self.0, "step", &[&calm_ms.into(), &left_ms.into()])).await?).map_err(thrown)
    }

    async fn round(&self) -> Outcome<Look> {
        read(&wait(js::call(&self.0, "round", &[])).await?).map_err(thrown)
    }

    async fn last(&self) -> Outcome<()> {
        wait(js::call(&self.0, "last", &[])).await.map(drop)
    }

    async fn picture(&self) -> Outcome<()> {
        wait(js::call(&self.0, "picture", &[])).await.map(drop)
    }
}

/// A task that takes an open page through its rounds.
#[wasm_bindgen(js_name = followVisit)]
pub fn follow_visit(tab: JsValue, pace: JsValue) -> u32 {
    spawn(async move {
        sweep::follow(&Lent(tab), &read(&pace).map_err(thrown)?).await.map(|()| JsValue::UNDEFINED)
    })
}

impl Driver for Lent {
    async fn launch(&self, launch: &Launch) -> Fallible<Option<String>> {
        Ok(self.ask("launch", &[&js::data(launch)]).await?.as_string())
    }

    async fn configure(&self, path: &str) -> Fallible<bool> {
        Ok(self.ask("configure", &[&path.into()]).await?.is_truthy())
    }

    async fn absolute(&self, path: &str) -> Fallible<String> {
        read(&self.ask("absolute", &[&path.into()]).await?)
    }

    async fn try_state(&self, state: &str) -> Fallible<()> {
        self.ask("tryState", &[&js::parse(state)]).await.map(drop)
    }

    async fn prepare(&self, launch: &Launch) -> Fallible<()> {
        self.ask("prepare", &[&js::data(launch)]).await.map(drop)
    }

    async fn ask_person(&self, question: &str) -> Fallible<Option<String>> {
        Ok(self.ask("askPerson", &[&question.into()]).await?.as_string())
    }

    async fn tell(&self, text: &str) {
        drop(self.ask("tell", &[&text.into()]).await);
    }

    async fn quit(&self) {
        drop(self.ask("quit", &[]).await);
    }
}

fn read<T: DeserializeOwned>(value: &JsValue) -> Fallible<T> {
    serde_wasm_bindgen::from_value(value.clone()).map_err(|error| message(error.into()))
}

fn thrown(problem: String) -> JsValue {
    js::error("TypeError", &format!("Maple Mock: {problem}."))
}

fn request_of(given: &JsValue) -> Request {
    Request {
        body: super::option(given, "body").as_ref().map(plain::bytes),
        ..super::machine::head_of(given)
    }
}

/// A task that writes what an answer renewed into a storage state's file, and gives its cookies if they changed.
#[wasm_bindgen(js_name = renewSession)]
pub fn renew_session(
    lent: JsValue,
    path: String,
    request: &JsValue,
    body: Vec<u8>,
    cookies: Vec<String>,
) -> u32 {
    let (lent, request) = (Lent(lent), request_of(request));
    spawn(async move {
        let answered = session::Answered { request, body, cookies, at: lent.now() / 1000 };
        let renewed = session::write_back(&lent, &path, &answered).await;
        let cookies = renewed
            .map_err(|why| thrown(format!("the session could not be written back to {path}: {why}")))?;
        Ok(cookies.as_ref().map(super::value).unwrap_or_default())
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
    pub fn fate(&mut self, tab: u32, given: &JsValue) -> JsValue {
        js::data(&self.0.fate(&self.1, tab, &request_of(given), &js::text(given, "kind").unwrap_or_default()))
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
    Given(js::get(&options, "mock")).read()?;
    text_option(&options, "accept")?;
    let mut asked: Asked =
        read(&options).map_err(|why| thrown(format!("sweepTests takes lists of strings ({why})")))?;
    // A path is resolved once the test knows its `baseURL`.
    const BASE: &str = "http://base";
    asked.urls.iter_mut().filter(|url| url.starts_with('/')).for_each(|url| url.insert_str(0, BASE));
    let plan = Plan::new(&asked).map_err(thrown)?;
    let case = |(url, viewport): (&str, sweep::Viewport)| {
        let path = url.strip_prefix(BASE).filter(|path| path.starts_with('/'));
        let title = path.map_or_else(|| sweep::public(url), String::from);
        (format!("{title} at {viewport}"), path.unwrap_or(url).to_owned(), viewport.to_string())
    };
    Ok(js::data(&plan.pages().map(case).collect::<Vec<_>>()))
}

/// A task that sweeps, and gives the report's JSON, its screenshots, its new findings and its notes.
#[wasm_bindgen(js_name = sweepPages)]
pub fn sweep_pages(lent: JsValue, options: JsValue) -> u32 {
    let swept = async move {
        let (lent, plan) = (Lent(lent), Plan::new(&read(&options)?)?);
        let accepted = match js::text(&options, "accept") {
            Some(path) => Accepted::read(&lent, &path).await?,
            None => Accepted::default(),
        };
        let mut report = sweep::run(&lent, &plan, &sweep::learn(&lent, &plan).await?).await?;
        accepted.mark(&mut report);
        Ok(js::object(&[
            ("json", &report.to_json().into()),
            ("pictures", &js::data(&report.pictures().collect::<Vec<_>>())),
            ("runs", &report.runs.len().into()),
            ("news", &report.news().into()),
            ("summary", &(report.notes() + &report.summary()).into()),
        ]))
    };
    spawn(async { swept.await.map_err(thrown) })
}

/// A task that writes several reports into a folder as one, and gives a line about it. The shim's
/// `picture` gives a screenshot's bytes by its path.
#[wasm_bindgen(js_name = mergeSweeps)]
pub fn merge_sweeps(lent: JsValue, out: String, parts: Vec<String>) -> u32 {
    let merged = async move {
        let (lent, report) = (Lent(lent), Report::merge(&parts)?);
        let folder = Folder::claim(&lent, &out).await?;
        folder.ignore_itself(&lent).await?;
        for path in report.pictures().filter(|path| Folder::is_picture(path)) {
            let bytes = lent.ask("picture", &[&path.into()]).await?;
            lent.write(&folder.file(path), &plain::bytes(&bytes)).await?;
        }
        folder.write(&lent, &report).await?;
        Ok(format!("{} The contact sheet is {}", report.summary(), folder.sheet()).into())
    };
    spawn(async { merged.await.map_err(thrown) })
}
