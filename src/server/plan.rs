//! `mock.plan`, the built-in classifiers, and what a host's own classifier is made and tested with.

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::{Map, Value, json};
use wasm_bindgen::prelude::*;

use super::route::Connectors;
use super::task::{spawn, timed_out, wait, within};
use super::{data, message, option, value};
use maple_backend::platform::Fallible;
use maple_backend::route::plan::{Limits, Planning};
use maple_core::plan::embedding::{Reading, Vectors};
use maple_core::plan::{self, Ask, Plan, PlannedCall, PlannedFlag, contract, outcome_name};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;

/// How long a classifier may take. A model's first plan includes its download.
const TIME_OUT_MS: u32 = 30_000;

pub struct Planner {
    classifier: JsValue,
    limits: Limits,
}

impl Planner {
    /// From the route's `mock` option.
    pub fn new(mock: &JsValue) -> Outcome<Self> {
        let (options, usual) = (js::get(mock, "plan"), Limits::default());
        let classifier = js::get(&options, "classifier");
        if !classifier.is_null_or_undefined() && !classifier.is_object() {
            return refuse("mock.plan.classifier", "a connector, such as keywordClassifier() gives");
        }
        if js::get(&options, "plan").is_function() {
            return refuse("a classifier", "given as mock.plan.classifier");
        }
        let whole = |holder: &JsValue, name, usual| match option(holder, name).map(|value| value.as_f64()) {
            None => Ok(usual),
            Some(Some(number)) if number >= 0.0 => Ok(number as usize),
            Some(_) => refuse(name, "a number, 0 or more"),
        };
        let limits = Limits {
            cache_size: whole(&options, "cacheSize", usual.cache_size)?,
            flags: whole(&js::get(&options, "flags"), "limit", usual.flags)?,
        };
        Ok(Self { classifier, limits })
    }
}

impl Planning for Connectors {
    fn plan_limits(&self) -> Option<Limits> {
        js::get(&self.planner.classifier, "plan").is_function().then_some(self.planner.limits)
    }

    async fn classify(&self, ask: &Ask) -> Fallible<Plan> {
        let answer = put(&self.planner.classifier, &ask.to_classifier_json()).await.map_err(message)?;
        Plan::from_json(answer.as_bytes()).ok_or("plan must give a state that is in MOCK_PLAN_STATES".into())
    }
}

/// A classifier's answer as JSON. One that ignores its signal is abandoned all the same.
async fn put(classifier: &JsValue, question: &str) -> Outcome<String> {
    let question = js::parse(question);
    let signal = js::call(&js::global("AbortSignal"), "timeout", &[&TIME_OUT_MS.into()])?;
    js::set(&question, "signal", &signal);
    let answer = within(js::call(classifier, "plan", &[&question]), TIME_OUT_MS.into()).await;
    // The signal fires just before our own timer, and a classifier that heeds it ends in a way of its own.
    if js::flag(&signal, "aborted") { Err(timed_out(TIME_OUT_MS.into())) } else { js::json_text(&answer?) }
}

fn question(given: &JsValue) -> Outcome<Ask> {
    let json = js::json_text(given).map_err(|cause| js::error("TypeError", &message(cause)))?;
    let wrong = |problem| js::error("TypeError", &format!("Maple Mock: in a plan's question, {problem}."));
    Ask::parse(json.as_bytes()).map(|(ask, _)| ask).map_err(wrong)
}

fn odds(p: f64) -> f64 {
    if p.is_nan() { 0.0 } else { p.clamp(0.0, 1.0) }
}

/// The keyword planner and the helpers, which hold no state.
#[wasm_bindgen]
#[derive(Default)]
pub struct Planners;

#[wasm_bindgen]
impl Planners {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self
    }

    pub fn keywords(&self, given: &JsValue) -> Result<JsValue, JsValue> {
        Ok(value(&plan::keywords(&question(given)?).to_value()))
    }

    /// What each outcome means, by name.
    pub fn descriptions(&self) -> JsValue {
        let named = contract::DESCRIPTIONS
            .iter()
            .enumerate()
            .map(|(place, text)| (outcome_name(place).to_owned(), json!(text)));
        value(&named.collect::<Map<_, _>>().into())
    }

    pub fn weigh(&self, weights: &JsValue) -> JsValue {
        let weight = |place| js::number(weights, outcome_name(place)).max(0.0).min(f64::from(f32::MAX));
        let mut plan = Plan::from_weights(std::array::from_fn(weight)).to_value();
        plan.as_object_mut().and_then(|plan| plan.shift_remove("calls"));
        value(&plan)
    }

    pub fn call(&self, key: &str, p: f64) -> JsValue {
        value(&PlannedCall::new(key, odds(p)).to_value())
    }

    pub fn flag(&self, key: &str, set_to: &JsValue, p: f64) -> Result<JsValue, JsValue> {
        let json = data(set_to).map_err(|cause| js::error("TypeError", &cause))?.to_string();
        Ok(value(&PlannedFlag::new(key, json, odds(p)).to_value()))
    }

    #[wasm_bindgen(js_name = withoutLayers)]
    pub fn without_layers(&self, given: &JsValue) -> Result<String, JsValue> {
        Ok(plan::without_layers(&question(given)?))
    }

    /// A task that throws, naming each promise that the classifier broke.
    pub fn contract(&self, name: String, classifier: JsValue) -> u32 {
        spawn(async move {
            let mut broken = Vec::new();
            if js::text(&classifier, "name").is_none_or(|name| name.is_empty()) {
                broken.push("it has a name".to_owned());
            }
            let plans = option(&classifier, "plan").is_some();
            for asked in contract::questions().iter().filter(|_| plans).map(Value::to_string) {
                let ask = question(&asked.as_str().into())?;
                let promises = match put(&classifier, &asked).await {
                    Ok(plan) => {
                        contract::broken(&ask, &serde_json::from_str(&plan).unwrap_or_default()).join("; ")
                    }
                    Err(cause) => format!("plan answers, but it threw: {}", message(cause)),
                };
                broken.extend((!promises.is_empty()).then(|| format!("for \"{}\": {promises}", ask.request)));
            }
            if broken.is_empty() {
                return Ok(JsValue::UNDEFINED);
            }
            Err(js::error(
                "Error",
                &format!("{name} broke these promises of a classifier:\n- {}", broken.join("\n- ")),
            ))
        })
    }
}

/// `embeddingClassifier`: an `embed` function, and the vectors that it has given.
#[wasm_bindgen]
pub struct Embedder(Rc<(JsValue, RefCell<Vectors>)>);

#[wasm_bindgen]
impl Embedder {
    #[wasm_bindgen(constructor)]
    pub fn new(embed: JsValue) -> Result<Self, JsValue> {
        if embed.is_function() {
            Ok(Self(Rc::new((embed, RefCell::default()))))
        } else {
            refuse("embed", "a function")
        }
    }

    /// A task that gives the plan.
    pub fn plan(&self, given: JsValue) -> u32 {
        let shared = self.0.clone();
        spawn(async move {
            let ((embed, kept), ask) = (&*shared, question(&given)?);
            let reading = Reading::new(&ask);
            let (mut vectors, lacking) = kept.borrow().take(reading.texts());
            if !lacking.is_empty() {
                let terms = js::object(&[("signal", &js::get(&given, "signal"))]);
                let answer =
                    wait(js::apply(embed, &JsValue::UNDEFINED, &[&js::data(&lacking), &terms])).await?;
                let numbers = |vector| {
                    js::items(vector).iter().map(|part| part.as_f64().unwrap_or(f64::NAN) as f32).collect()
                };
                let added = vectors.add(lacking, js::items(&answer).iter().map(numbers).collect());
                added.map_err(|problem| js::error("TypeError", &format!("Maple Mock: {problem}.")))?;
            }
            let plan = reading.plan(&vectors);
            kept.borrow_mut().keep(vectors);
            Ok(value(&plan.to_value()))
        })
    }
}
