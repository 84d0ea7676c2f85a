//! The keyword planner, the gate, summaries and batches.

#![cfg(not(target_arch = "wasm32"))]

use maple_core::plan::{
    Ask, Call, Flag, Paging, Plan, keywords, outline, read_paged_plan, read_plan, without_layers,
};
use maple_core::recipe::{Entry, Recipe, State};
use proptest::prelude::*;
use serde_json::{Value, json};

fn flag(key: &str, variants: &[&str]) -> Flag {
    let kind = if variants.is_empty() { "boolean" } else { "string" }.into();
    Flag {
        key: key.into(),
        kind,
        variants: variants.iter().map(|variant| json!(variant).to_string()).collect(),
    }
}

fn shop(request: &str) -> Ask {
    let calls = vec![
        Call::new("rest:GET /orders", false, br#"{"items":[{"id":1,"note":"a"}],"total":1}"#),
        Call::new("trpc:customer.list", false, br#"[{"id":1,"name":"a","avatar":"b"}]"#),
        Call::new("rest:POST /orders", true, b""),
        Call::new("rest:DELETE /orders/:id", true, b""),
        Call::new("graphql:RefundOrder", true, b""),
    ];
    let flags = vec![
        flag("SHOP-12-newCheckout", &[]),
        flag("checkout", &[]),
        flag("customers", &[]),
        flag("layout", &["grid", "table"]),
    ];
    Ask {
        request: request.into(),
        calls,
        flags,
        roles: vec!["owner".into(), "shop-owner".into()],
        ..Ask::default()
    }
}

/// The draft in short: each entry's values, then the flags and the role.
fn draft(plan: &Plan) -> String {
    let paging = |_: &str| Paging::of(&["page=1".into()], b"");
    let reading: Value = serde_json::from_str(&read_paged_plan(plan, paging).to_json()).unwrap();
    let entry = |entry: &Value| {
        entry.as_object().unwrap().values().map(Value::to_string).collect::<Vec<_>>().join(" ")
    };
    let mut parts: Vec<_> = reading["calls"].as_array().unwrap().iter().map(entry).collect();
    parts.extend(["flags", "as"].iter().filter_map(|name| reading.get(name)).map(Value::to_string));
    parts.extend((reading["unnamed"] == true).then(|| "unnamed".into()));
    parts.join(", ").replace('"', "").replace("rest:", "").replace("trpc:", "").replace("graphql:", "")
}

#[test]
fn every_state_is_named_by_its_name() {
    for state in State::ALL {
        assert_eq!(keywords(&shop(&format!("orders {}", state.name()))).state, Some(state));
    }
}

#[test]
fn sentences_make_their_drafts() {
    for (sentence, meant) in [
        ("no orders", "GET /orders empty"),
        ("300 orders", "GET /orders many 300 true"),
        ("a hundred orders", "GET /orders many 100 true"),
        ("2,500 Orders", "GET /orders many 2500 true"),
        ("50k orders", "GET /orders many 10000 true"),
        ("500 orders", "GET /orders many 500 true"),
        ("orders 500", "GET /orders error"),
        ("503 on orders", "GET /orders error 503"),
        ("orders take 1.5s", "GET /orders slow 1500"),
        ("orders fail twice", "GET /orders error 2"),
        ("page 3 of orders fails", "GET /orders error {page:3}"),
        ("ordres emtpy", "GET /orders empty"),
        ("orders won’t load", "GET /orders error"),
        ("no avatar", "customer.list sparse"),
        ("customers with no orders", "GET /orders empty"),
        ("a long list of orders", "GET /orders many"),
        ("orders empty or error", "GET /orders empty"),
        ("no orders and customers fail", "GET /orders empty, customer.list error"),
        ("skeleton", "any:reads loading"),
        ("everything but orders fails", "customer.list error, any:writes error"),
        ("orders fail", "GET /orders error"),
        ("deleted orders fail", ""),
        ("order deletion fails", "DELETE /orders/:id error"),
        ("no data", "any:reads empty"),
        ("deleting an order fails", "DELETE /orders/:id error"),
        ("can't remove orders", "DELETE /orders/:id error"),
        ("adding an order is slow", "POST /orders slow"),
        ("refund not allowed", "RefundOrder forbidden"),
        ("deleting a customer fails", "any:writes error"),
        ("saving fails", "any:writes error"),
        ("saving an order fails", "POST /orders error, RefundOrder error"),
        ("validation error", "any:writes invalid"),
        ("invalid order", "POST /orders invalid, RefundOrder invalid"),
        ("POST /orders fails", "POST /orders error"),
        ("put /orders/:id is slow", "PUT /orders/:id slow"),
        ("trpc:customer.remove fails once", "customer.remove error 1"),
        ("over 100 orders", "GET /orders many 101"),
        ("no invoices", ""),
        ("add a 2s delay to orders", "GET /orders slow 2000"),
        ("as a shop owner, no orders", "GET /orders empty, {role:shop-owner}"),
        ("owner can't see orders", "GET /orders forbidden, {role:owner}"),
        ("without the new checkout", "{SHOP-12-newCheckout:false}"),
        ("checkout on, one order", "GET /orders one, {checkout:true}"),
        ("no customers", "customer.list empty"),
        ("customers off", "{customers:false}"),
        ("grid layout", "{layout:grid}"),
        ("grid or table layout", "unnamed"),
        ("the owner column", "unnamed"),
        ("no border on the header", "unnamed"),
        ("no errors", "unnamed"),
        ("orders", "unnamed"),
    ] {
        assert_eq!(draft(&keywords(&shop(sentence))), meant, "{sentence}");
    }
}

#[test]
fn a_state_word_can_be_a_page_s_noun() {
    let calls = ["rest:GET /errors", "rest:GET /projects"].map(|key| Call::new(key, false, b"")).into();
    assert_eq!(
        draft(&keywords(&Ask { request: "no errors".into(), calls, ..Ask::default() })),
        "GET /errors empty"
    );
}

/// The draft and the warnings for a sentence, on a page whose one call has this key, these arguments and this answer.
fn on_call(sentence: &str, key: &str, arguments: &str, answer: Value) -> (Vec<String>, String) {
    let answer = answer.to_string().into_bytes();
    let ask = Ask { request: sentence.into(), calls: vec![Call::new(key, false, &answer)], ..Ask::default() };
    let arguments: Vec<_> = arguments.split('&').map(str::to_owned).collect();
    // As it comes back from a route.
    let mut plan = Plan::from_json(keywords(&ask).to_value().to_string().as_bytes()).unwrap();
    plan.keep_to(&ask);
    let reading = read_paged_plan(&plan, |_| Paging::of(&arguments, &answer));
    (reading.calls.iter().map(Entry::to_json).collect(), reading.warnings.join(" "))
}

#[test]
fn a_page_is_named_by_the_argument_that_its_call_uses() {
    let rows = json!([{ "id": 1 }, { "id": 2 }]);
    let third_page = |arguments, answer| on_call("page 3 fails", "rest:GET /a", arguments, answer);
    for (arguments, answer, query) in [
        ("page=1", rows.clone(), r#"{"page":3}"#),
        ("page=0&page=1", rows.clone(), r#"{"page":2}"#),
        ("page[number]=1&page[size]=5", rows.clone(), r#"{"page[number]":3}"#),
        ("json.pageIndex=0", rows.clone(), r#"{"json.pageIndex":2}"#),
        ("offset=0&limit=10&limit=20", rows.clone(), r#"{"offset":40}"#),
        ("$skip=0&$top=5", rows.clone(), r#"{"$skip":10}"#),
        ("_end=10&_start=0", rows.clone(), r#"{"_start":20}"#),
        ("startIndex=1&maxResults=10", rows.clone(), r#"{"startIndex":21}"#),
        ("offset=0", rows.clone(), r#"{"offset":4}"#),
        ("range=[0,9]", rows.clone(), r#"{"range":"[20,29]"}"#),
        ("limit=50", json!({ "start": 0, "rows": rows }), r#"{"start":100}"#),
        ("", json!({ "rows": rows, "meta": { "page": 1 } }), r#"{"page":3}"#),
        ("", json!({ "rows": rows, "next": "https://a.test/a?limit=2&offset=2" }), r#"{"offset":4}"#),
        ("page=1", json!({ "content": rows, "totalElements": 9 }), r#"{"page":2}"#),
    ] {
        let entry = format!(r#"{{"key":"rest:GET /a","state":"error","query":{query}}}"#);
        assert_eq!(third_page(arguments, answer), (vec![entry], String::new()), "{arguments}");
    }
    for (arguments, answer, why) in [
        ("cursor=&limit=20", rows.clone(), "is paged by a cursor"),
        ("", json!({ "rows": rows, "pageInfo": { "endCursor": "a" } }), "is paged by a cursor"),
        ("from=2024&limit=10", rows.clone(), "has not shown how it is paged"),
        ("", rows.clone(), "has not shown how it is paged"),
    ] {
        let (entries, warning) = third_page(arguments, answer);
        assert!(entries.is_empty() && warning.contains(&format!("GET /a {why}")), "{arguments}: {warning}");
    }
}

#[test]
fn a_noun_is_sought_in_the_answer_and_one_that_fits_nothing_is_said() {
    let contents = |sentence, answer| on_call(sentence, "rest:GET /api/contents", "", answer);
    let emptied =
        |list| (vec![format!(r#"{{"key":"rest:GET /api/contents","state":"empty"{list}}}"#)], "".into());
    let files = json!([{ "name": "a", "path": "a", "size": 1 }]);
    assert_eq!(contents("no files", files.clone()), emptied(""));
    assert_eq!(contents("no files", json!({ "files": [] })), emptied(""));
    let both = json!({ "data": { "files": files, "folders": [] } });
    assert_eq!(contents("no files", both), emptied(r#","list":"data.files""#));
    for sentence in ["no tickets", "3 tickets", "tickets fail", "long tickets"] {
        assert_eq!(contents(sentence, files.clone()), (vec![], "No call here looks like tickets.".into()));
    }
}

#[test]
fn only_an_exact_count_needs_version_4() {
    let recipe =
        |sentence| Recipe { calls: read_plan(&keywords(&shop(sentence))).calls, ..Recipe::default() };
    let versions = ["no orders", "at least 3 orders", "3 orders"].map(|sentence| recipe(sentence).version());
    assert_eq!(versions, [2, 3, 4]);
    let exact = recipe("3 orders").to_json();
    assert_eq!(Recipe::parse(&exact), Ok(recipe("3 orders")));
    assert_eq!(Recipe::parse(&exact.replace(":4,", ":3,")), Ok(recipe("at least 3 orders")));
    assert!(Recipe::parse(&exact.replace("true", "1")).unwrap_err().message().contains("true or false"));
}

#[test]
fn a_planner_may_add_only_the_keys_that_the_sentence_spells_out() {
    let unlisted = ["any:writes", "POST /a", "rest:DELETE /b"].map(|key| json!({ "key": key, "p": 1 }));
    let plan = json!({ "state": "error", "confidence": 1, "unlisted": unlisted });
    let mut plan = Plan::from_json(plan.to_string().as_bytes()).unwrap();
    plan.keep_to(&shop("POST /a fails"));
    assert_eq!(draft(&plan), "any:writes error, POST /a error");
}

#[test]
fn layers_leave_the_sentence() {
    let rest = |sentence| without_layers(&shop(sentence));
    assert_eq!(
        rest("As an owner with the new checkout on, and the orders table empty"),
        "the orders table empty"
    );
    assert_eq!(rest("no orders, as an owner"), "no orders");
    assert_eq!(rest("checkout fails"), "checkout fails");
}

#[test]
fn the_gate_lets_through_only_what_is_sure() {
    let gate = |state, confidence: f64, p: f64| {
        let plan = json!({ "state": state, "confidence": confidence, "calls": [{ "key": "trpc:a", "p": p, "count": 3 }] });
        draft(&Plan::from_json(plan.to_string().as_bytes()).unwrap())
    };
    assert_eq!(gate("empty", 0.4, 0.5), "a empty");
    assert_eq!(gate("many", 1.0, 1.0), "a many 3");
    assert_eq!(gate("none", 0.9, 0.9), "unnamed");
    for (state, confidence, p) in
        [("empty", 0.3999, 0.9), ("empty", 0.9, 0.4999), ("empty", 0.9, 9e-9), ("none", 0.2, 0.9)]
    {
        assert_eq!(gate(state, confidence, p), "");
    }
}

#[test]
fn a_summary_has_names() {
    let summary = |key, write, answer: Value| Call::new(key, write, answer.to_string().as_bytes()).summary;
    let page = json!({ "reviews": [{ "id": 1, "repo": "x" }], "total": 1, "nextCursor": null });
    assert_eq!(summary("rest:GET /r", false, page), "reviews [id, repo], total, nextCursor");
    let lists = json!({ "data": { "projects": [{ "id": 1 }], "teams": [] } });
    assert_eq!(summary("rest:GET /home", false, lists), "data {projects [id], teams []}");
    let wrapped = json!({ "json": [{ "id": 1 }], "meta": { "values": { "0.id": ["bigint"] } } });
    assert_eq!(summary("trpc:a.list", false, wrapped), "[id]");
    assert_eq!(summary("graphql:Q", false, json!({ "data": { "stays": [{ "id": 1 }] } })), "stays [id]");
    assert_eq!(summary("rest:POST /a", true, json!({ "id": 1 })), "mutation: id");
    assert_eq!(summary("rest:POST /search", false, json!("text")), "query");
}

#[test]
fn a_summary_has_no_value_and_no_key_of_a_map() {
    let record = json!({ "id": 1, "seats": 2 });
    for answer in [
        json!({ "id": "acme", "tags": ["acme"] }),
        json!({ "acme": record, "globex": record }),
        json!({ "acme": record }),
        json!({ "acmes": [record], "globexes": [record] }),
        json!({ "acme": 3, "globex": null }),
        json!({ "acme": [record], "globex": [] }),
        json!({ "total": 2, "acme": record, "globex": record }),
        json!({ "id": 1, "usage": { "acme": true, "globex": false } }),
        json!({ "id": 1, "metadata": { "acme": 1, "acme_name": "x" } }),
        json!({ "id": 1, "ops@acme.test": 1, "acme inc": "x", "acme_123": [] }),
        json!([{ "acme": 1, "globex": 2 }]),
        json!({ "acme": { "globex": { "acme": 1 } } }),
        ('a'..='z').map(|letter| (format!("acme_{letter}_name"), "text")).collect(),
    ] {
        let summary = Call::new("rest:GET /accounts", false, answer.to_string().as_bytes()).summary;
        assert!(!summary.contains("acme") && !summary.contains("globex"), "{answer} gave {summary}");
    }
}

#[test]
fn a_schema_adds_its_line() {
    let review = json!({ "properties": { "id": {}, "status": { "enum": ["acme"] }, "replies": { "items": { "$ref": "#/$defs/Review" } } } });
    let schema = json!({ "properties": { "items": { "items": { "$ref": "#/$defs/Review" } }, "total": {} }, "$defs": { "Review": review } });
    let line = "items [Review: id, status, replies], total";
    assert_eq!(outline::add("items [id], total", &schema), line);
    assert_eq!(outline::add("mutation", &schema), format!("mutation — {line}"));
    assert_eq!(outline::add("id, name", &json!({ "properties": { "id": {} } })), "id, name");
    assert_eq!(outline::add("id", &json!({ "$ref": "#" })), "id");
}

/// The parts that are sent, where a request weighs what its JSON does.
fn batches(ask: Ask) -> Vec<Ask> {
    ask.smaller(ask.to_json().len()).map_or(vec![ask], |parts| parts.into_iter().flat_map(batches).collect())
}

#[test]
fn batches_are_small_and_merge_into_the_same_draft() {
    for sentence in [
        "no orders",
        "deleting an order fails",
        "skeleton",
        "no invoices",
        "offline",
        "as an owner, checkout off, customers 404",
    ] {
        let mut ask = shop(sentence);
        for n in 0..240 {
            ask.calls.insert(
                n % 2 * ask.calls.len(),
                Call::new(&format!("trpc:widget{n}.list"), false, br#"{"id":1,"orders":2}"#),
            );
        }
        ask.flags.extend((0..500).map(|n| flag(&format!("experiment-{n}"), &[])));
        let parts = batches(ask.clone());
        assert!((3..=16).contains(&parts.len()), "{} parts", parts.len());
        assert!(
            parts
                .iter()
                .all(|part| part.to_json().len() <= 6 * 1024 && part.flags.len() + part.more_flags == 504)
        );
        let merged = parts.iter().map(keywords).reduce(Plan::merge).unwrap();
        assert_eq!(draft(&merged), draft(&keywords(&ask)), "{sentence}");
        assert_eq!(merged.warnings, keywords(&ask).warnings, "{sentence}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_sentence_gives_a_valid_recipe(
        parts in prop::collection::vec("no|as|a|owner|checkout|off|orders|page|first|second|not|then|POST|/a|times|k|ms|fail|add|,|[0-9.]{1,22}|\\PC{0,4}", 0..12),
    ) {
        let ask = shop(&parts.join(" "));
        let plan = keywords(&ask);
        prop_assert_eq!(maple_core::plan::contract::broken(&ask, &plan.to_value()), Vec::<&str>::new());
        let recipe = Recipe { calls: read_plan(&plan).calls, ..Recipe::default() };
        prop_assert!(Recipe::parse(&recipe.to_json()).is_ok());
        prop_assert!(without_layers(&ask).len() <= ask.request.len());
    }
}
