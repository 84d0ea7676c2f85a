//! Which entry a call gets, which page it belongs to, and what the page is then said to have had.

use maple_core::recipe::State;
use maple_core::resolve::Heading;
use serde_json::{Value, json};

use super::*;

const ORDERS: &str = "https://app.example/orders";
const INVOICES: &str = "https://app.example/invoices";

fn recipe(calls: Value) -> Recipe {
    Recipe::parse(&json!({ "version": 4, "calls": calls }).to_string()).unwrap()
}

fn under(calls: Value) -> Session {
    Session::new(Some(recipe(calls)), |response| Rc::new(response))
}

/// What a page gets for a list of three.
fn get(session: &mut Session, page: &str, path: &str) -> Value {
    let real = json(200, r#"[{"id":1,"sku":"a1"},{"id":2,"sku":"b2"},{"id":3,"sku":"c3"}]"#);
    let answer =
        exchange_at(session, Situation { page, ..HERE }, request(&format!("GET {path}")), real).unwrap();
    if answer.status == 200 { serde_json::from_slice(&answer.body).unwrap() } else { answer.status.into() }
}

fn count(session: &mut Session, page: &str, path: &str) -> usize {
    get(session, page, path).as_array().unwrap().len()
}

fn listed(session: &mut Session, page: &str) -> Vec<(String, Option<State>)> {
    session.snapshot(page).calls.into_iter().map(|call| (call.key, call.mocked)).collect()
}

fn mocked(session: &mut Session, page: &str) -> Value {
    session
        .snapshot(page)
        .mocked
        .map_or(Value::Null, |json| serde_json::from_str::<Value>(&json).unwrap()["calls"].take())
}

#[test]
fn a_calls_route_and_id_need_version_4() {
    let calls = json!([{ "key": "any:reads", "state": "one", "id": ["a.b", "c"], "route": "/orders" }]);
    assert_eq!(
        serde_json::from_str::<Value>(&recipe(calls.clone()).to_json()).unwrap(),
        json!({ "version": 4, "calls": calls })
    );
    let earlier = Recipe::parse(&json!({ "version": 3, "calls": calls }).to_string()).unwrap();
    assert_eq!(earlier.to_json(), r#"{"version":3,"calls":[{"key":"any:reads","state":"one"}]}"#);
    let wrong = json!({ "version": 4, "calls": [{ "key": "any:reads", "state": "one", "id": [1], "route": "orders" }] });
    assert_eq!(
        Recipe::parse(&wrong.to_string()).unwrap_err().message(),
        "calls.0.route must start with /; calls.0.id must be the path of a field, or a list of them"
    );
}

#[test]
fn mocks_add_up_across_pages_and_a_route_is_the_more_specific() {
    let calls = json!([
        { "key": "any:reads", "state": "error" },
        { "key": "any:reads", "state": "empty", "route": "/orders" },
        { "key": "any:reads", "state": "one", "route": "/invoices" },
    ]);
    let mut session = under(calls.clone());
    assert_eq!([ORDERS, INVOICES].map(|page| count(&mut session, page, "/api/rows")), [0, 1]);
    assert_eq!(get(&mut session, HERE.page, "/api/rows"), 500);
    assert_eq!(recipe(calls).at(ORDERS).unwrap(), recipe(json!([{ "key": "any:reads", "state": "empty" }])));
}

#[test]
fn a_spent_entry_gives_way_to_the_next() {
    let mut session = under(json!([
        { "key": "rest:GET /api/rows", "state": "one" },
        { "key": "rest:GET /api/rows", "state": "error", "query": { "page": 1 }, "times": 1 },
    ]));
    assert_eq!(get(&mut session, ORDERS, "/api/rows?page=1"), 500);
    assert_eq!(count(&mut session, ORDERS, "/api/rows?page=1"), 1);
}

#[test]
fn an_entrys_id_names_the_field_that_copies_renew() {
    let mut session =
        under(json!([{ "key": "rest:GET /api/rows", "state": "many", "count": 9, "id": "sku" }]));
    let rows = get(&mut session, ORDERS, "/api/rows");
    let skus: std::collections::HashSet<_> =
        rows.as_array().unwrap().iter().map(|row| row["sku"].as_str()).collect();
    assert_eq!(skus.len(), 9);
}

#[test]
fn a_call_fetched_for_a_link_is_under_that_page() {
    let mut session = under(json!([{ "key": "any:reads", "state": "empty", "route": "/invoices" }]));
    assert_eq!(count(&mut session, ORDERS, "/api/poll"), 3);
    session.heading = Heading::Pointed(INVOICES.into());
    assert_eq!(["/api/poll", "/api/invoices"].map(|path| count(&mut session, ORDERS, path)), [3, 0]);
    session.arrive(INVOICES);
    assert_eq!(listed(&mut session, ORDERS), [("rest:GET /api/poll".into(), None)]);
    assert_eq!(listed(&mut session, INVOICES), [("rest:GET /api/invoices".into(), Some(State::Empty))]);
}

#[test]
fn a_call_that_another_pages_entry_reached_is_owned_up_to() {
    let calls = json!([{ "key": "any:reads", "state": "empty", "route": "/orders" }]);
    let mut session = under(calls.clone());
    assert_eq!(mocked(&mut session, ORDERS), Value::Null);
    session.heading = Heading::Unknown;
    get(&mut session, ORDERS, "/api/dialog");
    session.forget_guesses();
    assert_eq!(count(&mut session, ORDERS, "/api/invoices"), 0);
    session.arrive(INVOICES);
    assert_eq!(listed(&mut session, INVOICES), [("rest:GET /api/invoices".into(), Some(State::Empty))]);
    assert_eq!(
        mocked(&mut session, INVOICES),
        json!([{ "key": "rest:GET /api/invoices", "state": "empty" }, calls[0]])
    );
    // Turning the mock off in place takes nothing back.
    session.take_recipe(None);
    assert_eq!(mocked(&mut session, ORDERS), calls);
}

#[test]
fn a_servers_calls_stay_listed_while_the_page_does() {
    let mut session = session("");
    let account = json!({ "session": { "calls": [{ "key": "rest:GET /service" }] } }).to_string();
    session.hear_servers(vec![account], ORDERS);
    session.hear_servers(vec![json!({ "session": {} }).to_string()], ORDERS);
    assert_eq!(listed(&mut session, ORDERS), [("rest:GET /service".into(), None)]);
    assert_eq!(listed(&mut session, INVOICES), []);
}

#[test]
fn only_the_arguments_that_choose_a_page_are_listed_with_their_values() {
    let mut session = session("");
    get(&mut session, ORDERS, "/api/rows?from_account=12345678&next_otp=123456&page[number]=2&per_page=10");
    assert_eq!(session.snapshot(ORDERS).calls[0].paging, ["page[number]=2", "per_page=10"]);
}
