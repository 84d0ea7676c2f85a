//! Plain data from JavaScript, read field by field. serde's `Deserialize` would do it, but its
//! visitors and the float formatting in its errors add a quarter to the module.

use wasm_bindgen::JsValue;

use crate::client::{Flag, Message};
use crate::js::{self, flag};
use crate::promise::stringify;
use crate::recipe::State;
use crate::status::{
    Comparison, Effect, HeldCall, Layers, Question, ReportRow, SeenCall, ShortLink, Snapshot, Source,
};

pub fn text(from: &JsValue, name: &str) -> String {
    js::text(from, name).unwrap_or_default()
}

fn texts(from: &JsValue, name: &str) -> Vec<String> {
    js::texts(&js::get(from, name))
}

pub fn number(from: &JsValue, name: &str) -> Option<u32> {
    js::get(from, name).as_f64().map(|number| number as u32)
}

fn items<T>(from: &JsValue, item: fn(&JsValue) -> Option<T>) -> Vec<T> {
    js::items(from).iter().filter_map(item).collect()
}

fn list<T>(from: &JsValue, name: &str, item: fn(&JsValue) -> Option<T>) -> Vec<T> {
    items(&js::get(from, name), item)
}

pub fn snapshot(from: &JsValue) -> Snapshot {
    let layers = &js::get(from, "layers");
    Snapshot {
        plan: flag(from, "plan"),
        layers: Layers {
            shown_as: flag(layers, "shownAs"),
            writes: number(layers, "writes").unwrap_or_default(),
            denied: texts(layers, "denied"),
            unanswered: texts(layers, "unanswered"),
            notes: texts(layers, "notes"),
        },
        url: text(from, "url"),
        route: text(from, "route"),
        recipe: js::text(from, "recipe"),
        applies: flag(from, "applies"),
        calls: list(from, "calls", seen_call),
        report: list(from, "report", report_row),
        held: list(from, "held", |held| Some(HeldCall { key: text(held, "key"), with: texts(held, "with") })),
        questions: list(from, "questions", question),
        problems: texts(from, "problems"),
        guarding: flag(from, "guarding"),
        shortcut: js::text(from, "shortcut"),
        endpoint: text(from, "endpoint"),
        endpoint_known: flag(from, "endpointKnown"),
        short_link: js::text(from, "shortLink")
            .map(|stage| if stage == "loading" { ShortLink::Loading } else { ShortLink::Failed }),
    }
}

fn seen_call(from: &JsValue) -> Option<SeenCall> {
    Some(SeenCall {
        key: text(from, "key"),
        origin: text(from, "origin"),
        write: flag(from, "write"),
        background: flag(from, "background"),
        exempt: flag(from, "exempt"),
        server: flag(from, "server"),
        hits: number(from, "hits")?,
        status: number(from, "status").map(|status| status as u16),
    })
}

fn report_row(from: &JsValue) -> Option<ReportRow> {
    Some(ReportRow {
        key: text(from, "key"),
        state: State::from_name(&text(from, "state"))?,
        hits: number(from, "hits")?,
        effect: Effect::from_name(&text(from, "effect"))?,
        source: Source::from_name(&text(from, "source")),
        note: text(from, "note"),
    })
}

fn question(from: &JsValue) -> Option<Question> {
    Some(Question {
        id: number(from, "id")?,
        operations: texts(from, "operations"),
        origin: text(from, "origin"),
        waiting: number(from, "waiting")?,
    })
}

pub fn comparison(from: &JsValue) -> Option<Comparison> {
    from.is_object().then(|| Comparison { before: js::text(from, "before"), after: js::text(from, "after") })
}

/// The keys in `handle.calls()`, less telemetry.
pub fn tab_calls(from: &JsValue) -> Vec<String> {
    items(from, |call| js::text(call, "key").filter(|_| !flag(call, "background")))
}

pub fn flags(from: &JsValue) -> Vec<Flag> {
    let one = |one: &JsValue| Flag {
        key: text(one, "key"),
        kind: text(one, "type"),
        real: stringify(&js::get(one, "value")),
        variants: js::items(&js::get(one, "variants")).iter().filter_map(stringify).collect(),
        server: flag(one, "server"),
        used: flag(one, "used"),
    };
    js::items(from).iter().map(one).collect()
}

/// The message that offers a `Blob` as a screenshot, or takes the screenshot away.
pub fn attachment(image: &JsValue) -> Message {
    Message::Attach(number(image, "size").map(|bytes| (text(image, "type"), bytes)))
}
