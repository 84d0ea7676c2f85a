//! Plain data from JavaScript, read field by field. serde's `Deserialize` would do it, but its
//! visitors and the float formatting in its errors add a quarter to the module.

use wasm_bindgen::JsValue;

use crate::client::{Message, Modifier};
use crate::js::{self, Outcome};
use crate::recipe::State;
use crate::status::{
    Comparison, Effect, HeldCall, Question, ReportRow, SeenCall, ShortLink, Snapshot, Source,
};

fn text(from: &JsValue, name: &str) -> String {
    js::text(from, name).unwrap_or_default()
}

fn texts(from: &JsValue, name: &str) -> Vec<String> {
    js::texts(&js::get(from, name))
}

fn flag(from: &JsValue, name: &str) -> bool {
    js::get(from, name).is_truthy()
}

fn number(from: &JsValue, name: &str) -> Option<u32> {
    js::get(from, name).as_f64().map(|number| number as u32)
}

fn list<T>(from: &JsValue, name: &str, item: fn(&JsValue) -> Option<T>) -> Vec<T> {
    js::items(&js::get(from, name)).iter().filter_map(item).collect()
}

pub fn snapshot(from: &JsValue) -> Snapshot {
    Snapshot {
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
        ..Default::default()
    }
}

fn seen_call(from: &JsValue) -> Option<SeenCall> {
    Some(SeenCall {
        key: text(from, "key"),
        origin: text(from, "origin"),
        write: flag(from, "write"),
        background: flag(from, "background"),
        exempt: flag(from, "exempt"),
        hits: number(from, "hits")?,
        status: number(from, "status").map(|status| status as u16),
        ..Default::default()
    })
}

fn report_row(from: &JsValue) -> Option<ReportRow> {
    Some(ReportRow {
        key: text(from, "key"),
        state: State::from_name(&text(from, "state"))?,
        hits: number(from, "hits")?,
        effect: match text(from, "effect").as_str() {
            "changed" => Effect::Changed,
            "unchanged" => Effect::Unchanged,
            "answered" => Effect::Answered,
            "held" => Effect::Held,
            _ => Effect::None,
        },
        source: match text(from, "source").as_str() {
            "live" => Some(Source::Live),
            "recording" => Some(Source::Recording),
            "schema" => Some(Source::Schema),
            _ => None,
        },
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

/// The message for one of `createMockClient`'s actions and its list of arguments.
pub fn message(action: &str, args: &JsValue) -> Outcome<Message> {
    let refuse = |what: &str| js::error("TypeError", &[action, " needs ", what].concat());
    let id = || number(args, "0").ok_or_else(|| refuse("an id from getState()"));
    let state = || match js::text(args, "1") {
        None if js::get(args, "1").is_null() => Ok(None),
        name => State::from_name(&name.unwrap_or_default())
            .map(Some)
            .ok_or_else(|| refuse(&["null or one of ", &State::ALL.map(State::name).join(", ")].concat())),
    };
    let modifier = || {
        Modifier::from_name(&text(args, "1"))
            .ok_or_else(|| refuse(&["one of ", &Modifier::ALL.map(Modifier::name).join(", ")].concat()))
    };
    Ok(match action {
        "open" => Message::Open,
        "close" => Message::Close,
        "toggle" => Message::Toggle,
        "setFilter" => Message::Filter(text(args, "0")),
        "pick" => match js::text(args, "0") {
            Some(key) => Message::PickKey(key, state()?),
            None => Message::Pick(id()?, state()?),
        },
        "modify" => Message::Modify(id()?, modifier()?, text(args, "2")),
        "repeat" => Message::Repeat(id()?),
        "toggleDetails" => Message::Details(id()?),
        "setEverywhere" => Message::Everywhere(flag(args, "0")),
        "apply" => Message::Apply,
        "turnOff" => Message::TurnOff,
        "copyLink" => Message::CopyLink,
        "copyRecipe" => Message::CopyRecipe,
        "retry" => Message::Retry,
        "release" => Message::Release,
        "answer" => Message::Answer(id()?, flag(args, "1")),
        "dismiss" => Message::Dismiss,
        _ => return Err(refuse("a newer build")),
    })
}
