//! The list, and the recipe that it writes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn lists_everything_then_the_routes_calls_then_the_recipes_then_writes_then_telemetry() {
    let mut page =
        mocked(json!([{ "key": "trpc:never.made", "state": "error" }, { "key": LIST, "state": "empty" }]));
    page.report[0].hits = 0;
    page.calls.insert(0, SeenCall { background: true, ..call("rest:POST /collect") });
    let client = open(page);
    let expected = [
        (Group::Page, "Everything on this page"),
        (Group::Seen, "/api/stats"),
        (Group::Seen, "/api/tickets"),
        (Group::Named, "never.made"),
        (Group::Any, "All writes"),
        (Group::Background, "/collect"),
    ];
    assert_eq!(listed(&client), expected.map(|(group, name)| (group, name.to_owned())));
    assert!(!client.view().background);
    assert_eq!(row(&client, LIST).note, "1 hit · 137 to 0 items");
    assert_eq!(row(&client, "trpc:never.made").note, "No hit yet");
}

#[test]
fn a_pick_has_no_route_unless_it_is_given_one() {
    let mut client = open(page(&[call(STATS), call(LIST)]));
    assert!(!client.view().can_apply && client.update(Message::Apply).is_none());
    let id = pick(&mut client, LIST, Some(State::Empty));
    assert_eq!(applied(&mut client), json!({ "version": 2, "calls": [{ "key": LIST, "state": "empty" }] }));
    client.update(Message::Everywhere(false));
    client.update(Message::Modify(id, Modifier::Id, "sku, shop.id".into()));
    let entry = json!({ "key": LIST, "state": "empty", "id": ["sku", "shop.id"], "route": "/tickets" });
    assert_eq!(applied(&mut client), json!({ "version": 4, "calls": [entry] }));
}

#[test]
fn a_mock_adds_to_those_of_other_pages_which_are_listed_apart() {
    let other =
        json!({ "version": 3, "calls": [{ "key": "any:reads", "state": "empty" }], "route": "/orders" });
    let mut client = open(Snapshot { recipe: Some(other.to_string()), ..page(&[call(LIST)]) });
    let rows = client.view().rows;
    let elsewhere = rows.iter().find(|row| row.group == Group::Elsewhere).unwrap();
    assert_eq!((elsewhere.name.as_str(), elsewhere.summary.as_str()), ("All reads", "on /orders"));
    assert_eq!(row(&client, LIST).inherited, None);
    pick(&mut client, "any:reads", Some(State::One));
    let everything = |state, route| json!({ "key": "any:reads", "state": state, "route": route });
    assert_eq!(
        applied(&mut client)["calls"],
        json!([everything("empty", "/orders"), everything("one", "/tickets")])
    );
}

#[test]
fn a_pick_applies_after_another_pages_link_is_pasted() {
    let mut client = open(page(&[call(LIST)]));
    let other = json!({ "version": 2, "calls": [{ "key": LIST, "state": "empty" }], "route": "/orders" });
    client.update(Message::Paste(Some(other.to_string())));
    pick(&mut client, LIST, Some(State::One));
    let calls =
        json!([{ "key": LIST, "state": "one" }, { "key": LIST, "state": "empty", "route": "/orders" }]);
    assert_eq!(applied(&mut client)["calls"], calls);
}

#[test]
fn a_row_whose_answer_is_mocked_is_never_called_real() {
    let client = open(page(&[SeenCall { mocked: Some(State::Empty), ..call(LIST) }]));
    let row = row(&client, LIST);
    assert_eq!((row.inherited, row.summary.as_str()), (Some(State::Empty), "the page has a mocked answer"));
}

#[test]
fn applying_nothing_over_a_mock_turns_it_off() {
    let mut client = open(mocked(json!([{ "key": LIST, "state": "empty" }])));
    pick(&mut client, LIST, None);
    assert_eq!(row(&client, LIST).note, "Not applied yet");
    assert_eq!(client.update(Message::Apply), Some(Command::TurnOff));
}

#[test]
fn a_recipe_comes_back_out_as_it_went_in() {
    let recipe = json!({
        "version": 4,
        "calls": [
            { "key": LIST, "state": "many", "count": 300, "delayMs": 0, "query": { "q": "a&b=c +%é" }, "list": "a.b" },
            { "key": LIST, "state": "error", "status": 503, "skip": 1, "times": 2, "origin": "https://api.test" },
            { "key": "any:writes", "state": "offline", "route": "/:id" },
        ],
        "flags": { "beta": true },
        "as": { "role": "admin" },
        "request": "lots of tickets",
    });
    let mut client =
        open(Snapshot { recipe: Some(recipe.to_string()), applies: true, ..page(&[call(LIST)]) });
    assert_eq!(applied(&mut client), recipe);
}

#[test]
fn a_bad_modifier_is_named_and_blocks_the_draft_until_its_state_has_no_use_for_it() {
    let mut client = open(page(&[call(STATS), call(LIST)]));
    let id = pick(&mut client, LIST, Some(State::Many));
    for bad in ["0", "10001", "1.5", "-1", "lots", "1,\"times\":1"] {
        client.update(Message::Modify(id, Modifier::Count, bad.into()));
        let row = row(&client, LIST);
        assert_eq!(
            (row.note.as_str(), row.tone),
            ("Count must be a whole number from 1 to 10000.", Tone::Error)
        );
        assert!(row.fields.iter().all(|field| field.invalid == (field.name == Modifier::Count)));
        assert_eq!(client.update(Message::Apply), None);
        assert_eq!(client.update(Message::CopyLink), None);
    }
    pick(&mut client, LIST, Some(State::One));
    assert_eq!(applied(&mut client)["calls"], json!([{ "key": LIST, "state": "one" }]));
}

#[test]
fn a_call_is_listed_twice_once_a_query_sets_it_apart() {
    let mut client = open(page(&[call(LIST)]));
    let first = pick(&mut client, LIST, Some(State::Error));
    client.update(Message::Repeat(first));
    assert!(!client.view().can_apply);
    let second = client.view().rows.into_iter().find(|row| row.expanded).unwrap();
    client.update(Message::Modify(second.id, Modifier::Query, "?page=2".into()));
    client.update(Message::Pick(first, Some(State::Long)));
    let calls = json!([{ "key": LIST, "state": "long" }, { "key": LIST, "state": "error", "query": { "page": "2" } }]);
    assert_eq!(applied(&mut client)["calls"], calls);
}

#[test]
fn a_key_at_two_origins_has_a_row_for_each() {
    let mut client = open(page(&[call(LIST)]));
    assert_eq!(row(&client, LIST).summary, "");
    client.observe(page(&[call(LIST), SeenCall { origin: "https://old.test".into(), ..call(LIST) }]));
    let rows = client.view().rows;
    assert_eq!([&rows[1].summary, &rows[2].summary], ["app.test", "old.test"]);
    client.update(Message::Pick(rows[2].id, Some(State::Empty)));
    assert_eq!(
        applied(&mut client)["calls"],
        json!([{ "key": LIST, "state": "empty", "origin": "https://old.test" }])
    );
}

#[test]
fn a_real_row_shows_the_state_that_a_wider_row_gives_it() {
    let (write, session) = ("rest:POST /api/tickets", "rest:GET /api/session");
    let calls =
        [call(LIST), SeenCall { write: true, ..call(write) }, SeenCall { exempt: true, ..call(session) }];
    let mut client = open(page(&calls));
    pick(&mut client, "any:reads", Some(State::Loading));
    assert_eq!(
        [LIST, write, session].map(|key| row(&client, key).inherited),
        [Some(State::Loading), None, None]
    );
    assert_eq!(row(&client, LIST).summary, "set by Everything");
}

#[test]
fn the_filter_needs_every_word_and_offers_the_call_that_it_spells() {
    let mut client = open(page(&[call(STATS), call(LIST)]));
    client.update(Message::Filter("TICK get".into()));
    assert_eq!(listed(&client), [(Group::Seen, "/api/tickets".into())]);
    client.update(Message::Filter("get /api/tickets/".into()));
    assert_eq!(listed(&client), [(Group::Seen, "/api/tickets".into())]);

    client.update(Message::Filter("delete /api/tickets/:id".into()));
    assert_eq!(listed(&client), [(Group::Typed, "/api/tickets/:id".into())]);
    let key = "rest:DELETE /api/tickets/:id";
    let id = pick(&mut client, key, Some(State::Forbidden));
    assert_eq!((row(&client, key).id, row(&client, key).group), (id, Group::Named));
    assert_eq!(applied(&mut client)["calls"], json!([{ "key": key, "state": "forbidden" }]));
}

#[test]
fn the_typed_rows_menu_follows_it_when_a_call_arrives() {
    let mut client = open(page(&[]));
    client.update(Message::Filter("trpc:typed".into()));
    client.update(Message::Menu(Some(row(&client, "trpc:typed").id)));
    client.observe(page(&[call(LIST)]));
    assert_eq!(client.view().menu, Some(row(&client, "trpc:typed").id));
}

#[test]
fn a_call_that_the_inventory_forgets_stays_only_if_it_has_a_state() {
    let mut client = open(page(&[call(STATS), call(LIST)]));
    pick(&mut client, LIST, Some(State::Empty));
    client.observe(page(&[]));
    let keys: Vec<_> = client.view().rows.into_iter().map(|row| row.key).collect();
    assert_eq!(keys, ["any:reads", LIST, "any:writes"]);
}

#[test]
fn a_new_snapshot_keeps_the_draft_and_a_new_route_does_not() {
    let mut client = open(page(&[call(LIST)]));
    pick(&mut client, LIST, Some(State::Empty));
    client.observe(page(&[call(LIST), call(STATS)]));
    assert_eq!(row(&client, LIST).state, Some(State::Empty));
    client.observe(Snapshot { route: "/other".into(), ..page(&[call(LIST)]) });
    assert_eq!(row(&client, LIST).state, None);
}

#[test]
fn escape_closes_the_menu_and_then_the_box() {
    let mut client = open(page(&[call(LIST)]));
    client.update(Message::Menu(Some(row(&client, LIST).id)));
    client.update(Message::Escape);
    assert_eq!((client.view().menu, client.view().open), (None, true));
    client.update(Message::Escape);
    assert!(!client.view().open);
}

#[test]
fn stepping_goes_round_every_state_and_real() {
    let mut client = open(page(&[call(LIST)]));
    let id = row(&client, LIST).id;
    let mut step = |forward| {
        client.update(Message::Step(id, forward));
        row(&client, LIST).state
    };
    assert_eq!(State::ALL.map(|_| step(true)), State::ALL.map(Some));
    assert_eq!([step(true), step(false), step(false)], [None, Some(State::Slow), Some(State::Offline)]);
}

#[test]
fn only_a_change_of_failures_needs_no_reload() {
    let in_force = json!([{ "key": LIST, "state": "empty" }, { "key": STATS, "state": "error" }]);
    let after = |key, state| {
        let mut page = mocked(in_force.clone());
        page.calls.extend([call("trpc:save"), SeenCall { server: true, ..call("trpc:rendered") }]);
        let mut client = open(page);
        assert!(!client.view().can_apply_in_place);
        pick(&mut client, key, state);
        assert_eq!(client.view().can_apply_in_place, client.update(Message::ApplyInPlace).is_some());
        client.view().can_apply_in_place
    };
    assert!(
        after("trpc:save", Some(State::Invalid)) && after(STATS, Some(State::Loading)) && after(STATS, None)
    );
    assert!(!after(LIST, Some(State::Error)) && !after(LIST, None) && !after(STATS, Some(State::One)));
    assert!(!after("trpc:rendered", Some(State::Error)));

    let mut client = open(mocked(json!([{ "key": STATS, "state": "error" }])));
    pick(&mut client, STATS, None);
    assert_eq!(client.update(Message::ApplyInPlace), Some(Command::InPlace(None)));
    client.update(Message::Type("beta".into(), "1".into()));
    assert!(!client.view().can_apply_in_place);
}

#[test]
fn a_pasted_recipe_replaces_the_draft_and_a_bad_one_leaves_it() {
    let recipe = json!({ "version": 4, "calls": [{ "key": STATS, "state": "one", "route": "/x" }], "flags": { "a": 1 } });
    let pretty = serde_json::to_string_pretty(&recipe).unwrap().replace('\n', "\r\n");
    let linked = link::write("https://other.test/x", Some(&Recipe::parse(&pretty).unwrap()));
    for text in [format!("\u{feff}{pretty}"), format!("```json\n{pretty}\n```"), linked] {
        let mut client = open(mocked(json!([{ "key": LIST, "state": "empty" }])));
        client.update(Message::Filter(text));
        assert_eq!(client.view().notice.unwrap().text, "Recipe pasted. It has calls for /x.");
        assert_eq!((client.view().filter.as_str(), applied(&mut client)), ("", recipe.clone()));

        client.update(Message::Paste(Some(
            r#"{"version":2,"calls":[{"key":"trpc:a","state":"lots"}]}"#.into(),
        )));
        assert!(client.view().notice.unwrap().text.starts_with("Nothing was pasted: calls.0.state must be"));
        assert_eq!(applied(&mut client), recipe);
    }

    let mut client = open(page(&[]));
    let asked = client.update(Message::Paste(Some(format!("{APP}/x?maple-mock-id=abc123\n"))));
    assert_eq!(asked, Some(Command::Request(Job::Paste, "/mock/recipes/abc123".into(), None)));
    client.answered(Job::Paste, 200, &pretty);
    assert_eq!(applied(&mut client), recipe);
}

fn message() -> impl Strategy<Value = Message> {
    let state = || proptest::option::of(proptest::sample::select(State::ALL.to_vec()));
    let text = || prop_oneof![".{0,8}", "[0-9]{1,3}", "(GET |trpc:|any:|https://a)?/?[a-c?=&%\" ]{0,6}"];
    let modifier = proptest::sample::select(Modifier::ALL.to_vec());
    prop_oneof![
        text().prop_map(Message::Filter),
        (0..8u32, state()).prop_map(|(row, state)| Message::Pick(row, state)),
        (text(), state()).prop_map(|(key, state)| Message::PickKey(key, state)),
        (0..8u32, modifier, text()).prop_map(|(row, modifier, text)| Message::Modify(row, modifier, text)),
        (0..8u32).prop_map(Message::Repeat),
        (0..8u32, any::<bool>()).prop_map(|(row, forward)| Message::Step(row, forward)),
        (text(), text()).prop_map(|(key, text)| Message::Type(key, text)),
        proptest::option::of(Just(List::Calls)).prop_map(Message::Search),
        text().prop_map(|text| Message::Paste(Some(text))),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_typed_apply_gives_a_recipe_that_reads_back_or_nothing(
        messages in proptest::collection::vec(message(), 0..20),
    ) {
        let mut client = open(page(&[call(STATS), call(LIST)]));
        for message in messages {
            client.update(message);
            let can_apply = client.view().can_apply;
            let command = client.update(Message::Apply);
            prop_assert_eq!(command.is_some(), can_apply);
            if let Some(Command::Apply(json)) = command {
                prop_assert_eq!(Recipe::parse(&json).unwrap().to_json(), json);
            }
        }
    }
}

#[test]
fn a_query_is_read_as_people_write_it_or_refused() {
    let typed = |text: &str| {
        let mut client = open(page(&[call(LIST)]));
        let id = pick(&mut client, LIST, Some(State::Error));
        client.update(Message::Modify(id, Modifier::Query, text.into()));
        client
    };
    for text in ["page=2", "page 2", "page:2", "page: 2", " page = 2 ", "?page=2&", "/api/tickets?page=2"] {
        assert_eq!(applied(&mut typed(text))["calls"][0]["query"], json!({ "page": "2" }), "{text}");
    }
    assert_eq!(
        applied(&mut typed("q=two words & at=10:30&all="))["calls"][0]["query"],
        json!({ "q": "two words", "at": "10:30", "all": "" })
    );
    for text in
        ["2", "page", "=2", "?", "page=2&open", "page=2 status=open", "page 2 status open", "the page=2"]
    {
        let client = typed(text);
        assert!(row(&client, LIST).note.starts_with("Query needs a name and a value"), "{text}");
        assert!(!client.view().can_apply, "{text}");
    }
}
