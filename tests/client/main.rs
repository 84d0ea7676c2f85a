//! The box's model: what it lists, the recipe it writes, and what the banner says.
#![cfg(not(target_arch = "wasm32"))]

mod apply;
mod comments;
mod draft;
mod layers;
mod search;
mod secrets;
mod sentence;
mod telling;

use maple_core::recipe::{Recipe, State, link};
use maple_core::status::{
    Comparison, Effect, HeldCall, Question, ReportRow, SeenCall, ShortLink, Snapshot, Source,
};
use maple_overlay::client::{Client, Command, Group, Job, List, Message, Modifier, Row, Store, Stored, Tone};
use serde_json::{Value, json};

const APP: &str = "https://app.test";
const LIST: &str = "rest:GET /api/tickets";
const STATS: &str = "rest:GET /api/stats";

fn call(key: &str) -> SeenCall {
    SeenCall { key: key.into(), origin: APP.into(), hits: 1, status: Some(200), ..SeenCall::default() }
}

fn page(calls: &[SeenCall]) -> Snapshot {
    Snapshot {
        url: format!("{APP}/tickets"),
        route: "/tickets".into(),
        calls: calls.to_vec(),
        ..Snapshot::default()
    }
}

/// A page with a recipe in force, each of whose calls has had one hit that changed it.
fn mocked(calls: Value) -> Snapshot {
    let json = json!({ "version": 3, "calls": calls, "route": "/tickets" }).to_string();
    let report = Recipe::parse(&json).unwrap().calls.into_iter().map(|entry| ReportRow {
        key: entry.key,
        state: entry.state,
        hits: 1,
        effect: Effect::Changed,
        source: Some(Source::Live),
        note: "137 to 0 items".into(),
    });
    Snapshot {
        report: report.collect(),
        mocked: Some(json!({ "version": 3, "calls": calls }).to_string()),
        recipe: Some(json),
        applies: true,
        ..page(&[call(STATS), call(LIST)])
    }
}

fn open(page: Snapshot) -> Client {
    let mut client = Client::default();
    client.observe(page);
    client.update(Message::Open);
    client
}

fn row(client: &Client, key: &str) -> Row {
    client.view().rows.into_iter().find(|row| row.key == key).unwrap()
}

fn pick(client: &mut Client, key: &str, state: Option<State>) -> u32 {
    let id = row(client, key).id;
    client.update(Message::Pick(id, state));
    id
}

fn applied(client: &mut Client) -> Value {
    let Some(Command::Apply(json) | Command::InPlace(Some(json))) = client.update(Message::Apply) else {
        panic!("nothing was applied")
    };
    serde_json::from_str(&json).unwrap()
}

fn listed(client: &Client) -> Vec<(Group, String)> {
    client.view().rows.into_iter().map(|row| (row.group, row.name)).collect()
}
