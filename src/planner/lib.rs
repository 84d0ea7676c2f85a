//! Plans the box's sentence: on the route where the host named one that can, and by keywords otherwise.
//! It is a module of its own, since it weighs a quarter of the overlay and `m` must not wait for it.

mod question;
mod route;

use js_sys::futures::future_to_promise;
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;

use maple_core::json::{Doc, Object};
use maple_core::layers::list;
use maple_core::plan::{self, Paging, Plan, Reading, keywords};
use maple_core::recipe::Recipe;
use maple_web::handle::Handle;
use maple_web::js::{self, Outcome};
use maple_web::request::Answer;
use route::Planned;

/// Plans a sentence about the handle's page. Promises `[status, json]`: the route's own where it failed, and
/// otherwise 200 and `{ recipe, unnamed, warnings, byKeywords }`.
#[wasm_bindgen]
pub fn plan(handle: &Handle, sentence: String, roles: Vec<String>, signal: JsValue) -> Outcome<Promise> {
    let page = handle.snapshot()?;
    let ask = question::about(handle, &page, sentence, roles)?;
    let handle = handle.clone();
    Ok(future_to_promise(async move {
        let planned = if page.endpoint_known {
            route::plan(&page.endpoint, &ask, &signal).await?
        } else {
            Planned::Never
        };
        let paging = |key: &str| {
            let call = page.calls.iter().find(|call| call.key == key);
            // Without its answer, a call's arguments may still tell.
            let answer = handle.recorded(key).ok().flatten().unwrap_or_default();
            Paging::of(call.map_or(&[], |call| &call.paging), answer.as_bytes())
        };
        let Answer { status, text } = match planned {
            Planned::As(plan) => answer(plan::read_paged_plan(&plan, paging), false),
            Planned::Never => answer(plan::read_paged_plan(&keywords(&ask), paging), true),
            Planned::Failed(answer) => answer,
        };
        Ok(Array::of2(&status.into(), &text.into()).into())
    }))
}

/// What the box would put in its draft for a plan, given as JSON.
#[wasm_bindgen(js_name = readPlan)]
pub fn read_plan(json: &str) -> JsValue {
    let plan = Doc::parse(json.as_bytes()).ok().and_then(|doc| Plan::parse(doc.root()));
    js::parse(&plan::read_plan(&plan.unwrap_or_default()).to_json())
}

fn answer(reading: Reading, by_keywords: bool) -> Answer {
    let (flags, shown_as) = reading.layers();
    let json = Object::new()
        .raw_if("unnamed", reading.unnamed.then_some("true"))
        .raw("recipe", &Recipe { calls: reading.calls, flags, shown_as, ..Recipe::default() }.to_json())
        .raw("warnings", &list(&reading.warnings))
        .raw_if("byKeywords", by_keywords.then_some("true"));
    Answer { status: 200, text: json.end() }
}
