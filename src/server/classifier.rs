//! The built-in classifiers, and what a host's own classifier is made, asked and tested with.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Function, Promise};
use serde_json::{Map, Value, json};
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, host_error, items, member_named, plain_error, to_js, type_error};
use crate::message::{Init, Message, Signal, timeout_signal};
use crate::task::{promise, wait, within};
use maple_backend::platform::{HostError, HostResult};
use maple_core::plan::embedding::{Reading, Vectors};
use maple_core::plan::{self, Ask, Plan, PlannedCall, PlannedFlag, contract, outcome_name};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;

/// How long a classifier may take. A model's first plan includes its download.
const TIME_OUT_MS: f64 = 30_000.0;

members!(pub struct Classifier { name: "name", plan: "plan" });

impl Classifier {
    /// Its answer to a question, both as JSON. One that ignores its signal is abandoned all the same.
    pub async fn ask(&self, question: &str) -> HostResult<String> {
        let (question, signal) =
            (js::parse(question), Signal(timeout_signal(TIME_OUT_MS).map_err(host_error)?));
        question.unchecked_ref::<Init>().set_signal(&signal.0);
        let called = self.plan().and_then(|plan| plan.unchecked_ref::<Function>().call1(&self.0, &question));
        let answer = within(TIME_OUT_MS, wait(called)).await?;
        // The signal fires just before our own timer, and a classifier that heeds it ends in a way of its own.
        if signal.is_aborted() {
            return Err(HostError::TimedOut { ms: TIME_OUT_MS });
        }
        answer.and_then(|answer| js::json_text(&answer)).map_err(host_error)
    }
}

fn question(given: &JsValue) -> Outcome<Ask> {
    let json = js::json_text(given).map_err(|thrown| type_error(host_error(thrown)))?;
    let wrong = |problem| type_error(format!("in a plan's question, {problem}"));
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
        Ok(to_js(&plan::keywords(&question(given)?).to_value()))
    }

    /// What each outcome means, by name.
    pub fn descriptions(&self) -> JsValue {
        let named = contract::DESCRIPTIONS
            .iter()
            .enumerate()
            .map(|(place, text)| (outcome_name(place).to_owned(), json!(text)));
        to_js(&named.collect::<Map<_, _>>())
    }

    pub fn weigh(&self, given: &JsValue) -> Outcome {
        let mut weights = contract::DESCRIPTIONS.map(|_| 0.0);
        for (place, weight) in weights.iter_mut().enumerate() {
            let given = member_named(given, outcome_name(place))?.as_f64().filter(|weight| !weight.is_nan());
            *weight = given.unwrap_or_default().clamp(0.0, f32::MAX.into());
        }
        let mut plan = Plan::from_weights(weights).to_value();
        plan.as_object_mut().and_then(|plan| plan.shift_remove("calls"));
        Ok(to_js(&plan))
    }

    pub fn call(&self, key: &str, p: f64) -> JsValue {
        to_js(&PlannedCall::new(key, odds(p)).to_value())
    }

    pub fn flag(&self, key: &str, set_to: &JsValue, p: f64) -> Result<JsValue, JsValue> {
        let json = from_js::<Value>(set_to).map_err(type_error)?.to_string();
        Ok(to_js(&PlannedFlag::new(key, json, odds(p)).to_value()))
    }

    #[wasm_bindgen(js_name = withoutLayers)]
    pub fn without_layers(&self, given: &JsValue) -> Result<String, JsValue> {
        Ok(plan::without_layers(&question(given)?))
    }

    /// Rejects, naming each promise that the classifier broke.
    pub fn contract(&self, name: String, classifier: JsValue) -> Promise {
        promise(async move {
            let (classifier, mut broken) = (Classifier(classifier), Vec::new());
            if classifier.name()?.as_string().is_none_or(|name| name.is_empty()) {
                broken.push("it has a name".to_owned());
            }
            let plans = classifier.plan()?.given().is_some();
            for asked in contract::questions().iter().filter(|_| plans).map(Value::to_string) {
                let ask = question(&asked.as_str().into())?;
                let promises = match classifier.ask(&asked).await {
                    Ok(plan) => {
                        contract::broken(&ask, &serde_json::from_str(&plan).unwrap_or_default()).join("; ")
                    }
                    Err(cause) => format!("plan answers, but it threw: {cause}"),
                };
                broken.extend((!promises.is_empty()).then(|| format!("for \"{}\": {promises}", ask.request)));
            }
            if broken.is_empty() {
                return Ok(JsValue::UNDEFINED);
            }
            Err(plain_error(format!(
                "{name} broke these promises of a classifier:\n- {}",
                broken.join("\n- ")
            )))
        })
    }
}

/// `embeddingClassifier`: an `embed` function, and the vectors that it has given.
#[wasm_bindgen]
pub struct Embedder(Rc<(Function, RefCell<Vectors>)>);

#[wasm_bindgen]
impl Embedder {
    #[wasm_bindgen(constructor)]
    pub fn new(embed: JsValue) -> Result<Self, JsValue> {
        if embed.is_function() {
            Ok(Self(Rc::new((embed.unchecked_into(), RefCell::default()))))
        } else {
            refuse("embed", "a function")
        }
    }

    /// Gives the plan.
    pub fn plan(&self, given: JsValue) -> Promise {
        let shared = self.0.clone();
        promise(async move {
            let ((embed, kept), ask) = (&*shared, question(&given)?);
            let reading = Reading::new(&ask);
            let (mut vectors, lacking) = kept.borrow().take(reading.texts());
            if !lacking.is_empty() {
                let terms: Init = js::blank();
                terms.set_signal(&Message(given).signal()?.value);
                let answer = wait(embed.call2(&JsValue::UNDEFINED, &js::data(&lacking), &terms)).await?;
                let numbers = |vector| {
                    Ok(items(vector)?.iter().map(|part| part.as_f64().unwrap_or(f64::NAN) as f32).collect())
                };
                vectors
                    .add(lacking, items(&answer)?.iter().map(numbers).collect::<Outcome<_>>()?)
                    .map_err(type_error)?;
            }
            let plan = reading.plan(&vectors);
            kept.borrow_mut().keep(vectors);
            Ok(to_js(&plan.to_value()))
        })
    }
}
