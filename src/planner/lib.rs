//! The edge that plans the box's sentence: on the route where the host named one that can, and by keywords
//! otherwise. It is a module of its own, since it weighs a quarter of the overlay and `m` must not wait for it.

use std::cell::{Cell, RefCell};

use wasm_bindgen::prelude::*;

use maple_core::json::{Doc, Object};
use maple_core::layers::list;
use maple_core::plan::{self, Ask, Call, Flag, Plan, keywords};
use maple_core::recipe::Recipe;
use maple_web::js;
use maple_web::promise::{answer, new, of, request, settled, stringify};

thread_local! {
    /// Whether the route has said that it plans nothing.
    static UNPLANNED: Cell<bool> = const { Cell::new(false) };
    /// The calls last asked about whose answers were there to summarise, which takes a pass over each body.
    static SUMMARISED: RefCell<Vec<Call>> = const { RefCell::new(Vec::new()) };
}

/// Plans a sentence about the handle's page. Gives `[status, json]`, or a promise of it: the route's own where
/// it failed, and else 200 and `{ recipe, unnamed, warnings, byKeywords }`.
#[wasm_bindgen]
pub fn plan(handle: &JsValue, sentence: String, roles: &JsValue, signal: JsValue) -> JsValue {
    let page = of(handle, "snapshot", &[]);
    let text = |name| js::text(&page, name).unwrap_or_default();
    let ask = Ask {
        request: sentence,
        route: text("route"),
        calls: calls(handle, &page),
        flags: js::items(&of(handle, "flags", &[])).iter().filter_map(flag).collect(),
        roles: js::texts(roles),
        more_flags: 0,
    };
    if !js::flag(&page, "endpointKnown") || UNPLANNED.get() {
        return reading(&keywords(&ask), true);
    }
    let address = [text("endpoint").trim_end_matches('/'), "/mock/plan"].concat();
    Asking { batches: vec![ask.clone()], ask, plan: None, address, signal }.send_next()
}

/// What the box would put in its draft for a plan, given as JSON.
#[wasm_bindgen(js_name = readPlan)]
pub fn read_plan(json: &str) -> JsValue {
    let plan = Doc::parse(json.as_bytes()).ok().and_then(|doc| Plan::parse(doc.root()));
    js::parse(&plan::read_plan(&plan.unwrap_or_default()).to_json())
}

fn calls(handle: &JsValue, page: &JsValue) -> Vec<Call> {
    let (earlier, mut calls) = (SUMMARISED.take(), Vec::<Call>::new());
    for seen in js::items(&js::get(page, "calls")).iter().filter(|seen| !js::flag(seen, "background")) {
        let key = js::text(seen, "key").unwrap_or_default();
        if calls.iter().any(|call| call.key == key) {
            continue;
        }
        let summarise = |answer: &str| Call::new(&key, js::flag(seen, "write"), answer.as_bytes());
        let known = earlier.iter().find(|call| call.key == key).cloned();
        let known =
            known.or_else(|| Some(summarise(&of(handle, "recorded", &[&(&key).into()]).as_string()?)));
        SUMMARISED.with_borrow_mut(|kept| kept.extend(known.clone()));
        calls.push(known.unwrap_or_else(|| summarise("")));
    }
    calls
}

/// A flag that the page read, less its value.
fn flag(seen: &JsValue) -> Option<Flag> {
    Some(Flag {
        key: js::text(seen, "key").filter(|_| js::flag(seen, "used"))?,
        kind: js::text(seen, "type").unwrap_or_else(|| "boolean".to_owned()),
        variants: js::items(&js::get(seen, "variants")).iter().filter_map(stringify).collect(),
    })
}

/// A question on its way to the route, one batch after another.
struct Asking {
    ask: Ask,
    /// Those not yet sent, the next one last.
    batches: Vec<Ask>,
    /// What the route has made of the others.
    plan: Option<Plan>,
    address: String,
    signal: JsValue,
}

impl Asking {
    fn send_next(mut self) -> JsValue {
        let Some(batch) = self.batches.pop() else { return reading(&self.plan.unwrap_or_default(), false) };
        let packing = gzip(&batch.to_json());
        let send = move |packed: JsValue| match batch.smaller(js::number(&packed, "byteLength") as usize) {
            Some(parts) => {
                self.batches.extend(parts.into_iter().rev());
                self.send_next()
            }
            None => {
                let sending = request(&self.address, Some(&packed), &self.signal);
                settled(&sending, Box::new(|answered| self.hear(answered)))
            }
        };
        settled(&packing, Box::new(send))
    }

    fn hear(mut self, answered: JsValue) -> JsValue {
        let (status, body) = answer(&answered);
        if status == 404 {
            UNPLANNED.set(true);
            return reading(&keywords(&self.ask), true);
        }
        let doc = Doc::parse(body.as_bytes()).ok().filter(|_| status == 200);
        let Some(plan) = doc.as_ref().and_then(|doc| doc.root().get("plan")) else { return answered };
        self.plan = [self.plan, Plan::parse(plan)].into_iter().flatten().reduce(Plan::merge);
        self.send_next()
    }
}

/// A promise of `text` gzipped.
fn gzip(text: &str) -> JsValue {
    let plain = js::get(&new("Response", &[&text.into()]), "body");
    let packed = of(&plain, "pipeThrough", &[&new("CompressionStream", &[&"gzip".into()])]);
    of(&new("Response", &[&packed]), "arrayBuffer", &[])
}

fn reading(plan: &Plan, by_keywords: bool) -> JsValue {
    let reading = plan::read_plan(plan);
    let (flags, shown_as) = reading.layers();
    let json = Object::new()
        .raw_if("unnamed", reading.unnamed.then_some("true"))
        .raw("recipe", &Recipe { calls: reading.calls, flags, shown_as, ..Recipe::default() }.to_json())
        .raw("warnings", &list(&plan.warnings))
        .raw_if("byKeywords", by_keywords.then_some("true"));
    js::array(&[&200.into(), &json.end().into()]).into()
}
