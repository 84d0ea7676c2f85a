//! Copies, the banner, questions and the comparison.

use maple_core::status::Verdict;

use super::*;

#[test]
fn a_copied_link_names_the_secrets_it_leaves_out_and_a_refused_copy_is_shown() {
    let mut client =
        open(Snapshot { url: format!("{APP}/tickets?tab=1&access_token=abc"), ..page(&[call(LIST)]) });
    pick(&mut client, LIST, Some(State::Empty));
    let Some(Command::Copy(copied)) = client.update(Message::CopyLink) else { panic!("nothing was copied") };
    assert!(copied.starts_with("https://app.test/tickets?tab=1&maple-mock="));
    assert_eq!(link::read(&copied).unwrap().unwrap().calls[0].key, LIST);
    assert!(client.view().notice.is_none());
    client.copied(true);
    assert_eq!(client.view().notice.unwrap().text, "Link copied. Left out as secret: access_token.");

    client.update(Message::CopyLink);
    client.copied(false);
    assert_eq!(client.view().notice.unwrap().by_hand, Some(copied));
}

fn store(client: &mut Client) -> Store {
    let Some(Command::Store(store)) = client.update(Message::CopyLink) else { panic!("nothing was stored") };
    store
}

#[test]
fn a_link_is_short_when_the_route_stores_it_and_inline_otherwise() {
    let recipe =
        json!({ "version": 2, "calls": [{ "key": LIST, "state": "one" }], "request": "x".repeat(2000) });
    let page = Snapshot {
        endpoint: "/api/maple".into(),
        recipe: Some(recipe.to_string()),
        applies: true,
        ..page(&[])
    };
    let mut client = open(page);
    let first = store(&mut client);
    assert_eq!((first.address.as_str(), first.probe), ("/api/maple/mock/recipes", true));
    assert!(!first.json.contains("request"));
    assert!(client.stored(first, Stored::Id("not an id".into())).contains("?maple-mock="));
    client.copied(true);
    assert_eq!(
        client.view().notice.unwrap().text,
        "Link copied. This link may be too long for some servers."
    );

    let (second, id) = (store(&mut client), "0123456789abcdef".repeat(2));
    assert_eq!(client.stored(second, Stored::Id(id.clone())), format!("{APP}/tickets?maple-mock-id={id}"));
    let third = store(&mut client);
    assert!(!third.probe);
    client.stored(third, Stored::NoRoute);
    assert!(matches!(client.update(Message::CopyLink), Some(Command::Copy(_))));
}

#[test]
fn a_short_link_is_told_of_until_it_is_in_force() {
    let view = |stage| open(Snapshot { short_link: Some(stage), ..page(&[]) }).view();
    assert_eq!(view(ShortLink::Loading).banner.unwrap().title, "Loading the shared mock…");
    let failed = view(ShortLink::Failed);
    assert!(
        failed.problems[0].contains("real data")
            && failed.can_retry
            && failed.can_turn_off
            && !failed.can_dismiss
    );
}

#[test]
fn the_banner_says_what_did_not_happen() {
    let keys = ["trpc:a", "trpc:b", "trpc:c", "trpc:d", "trpc:e", "trpc:same", "trpc:old"];
    let mut page = mocked(keys.map(|key| json!({ "key": key, "state": "empty" })).into());
    assert!(open(page.clone()).view().banner.unwrap().notes.is_empty());
    page.report[..5].iter_mut().for_each(|row| (row.hits, row.effect) = (0, Effect::None));
    (page.report[5].effect, page.report[5].note) = (Effect::Unchanged, "no list found".into());
    page.report[6].source = Some(Source::Recording);
    page.held = vec![HeldCall { key: "trpc:x".into(), with: vec!["trpc:y".into(), "trpc:z".into()] }];

    let banner = open(page.clone()).view().banner.unwrap();
    assert_eq!((banner.title.as_str(), banner.state, banner.more), ("a", Some(State::Empty), 6));
    let notes = [
        "No hit yet on a (empty), b (empty), c (empty) and 2 more.",
        "same is unchanged: no list found.",
        "A recording stood in for old.",
    ];
    assert_eq!(banner.notes, notes);
    assert_eq!(banner.holding.unwrap(), "Holding x, and in the same batch y and z.");

    let (url, route) = (format!("{APP}/other"), "/other".into());
    let elsewhere = open(Snapshot { applies: false, mocked: None, url, route, ..page }).view();
    assert!(elsewhere.rows.iter().all(|row| row.state.is_none() || row.group == Group::Elsewhere));
    let banner = elsewhere.banner.unwrap();
    assert_eq!((banner.title.as_str(), banner.state), ("The mock is for another route, /tickets", None));
}

#[test]
fn the_banner_says_what_a_rule_waits_for_and_when_it_is_spent() {
    let spent = mocked(json!([{ "key": LIST, "state": "error", "query": { "page": 2 }, "times": 1 }]));
    let report = vec![ReportRow { hits: 0, effect: Effect::None, ..spent.report[0].clone() }];
    let banner = open(Snapshot { mocked: None, report, ..spent.clone() }).view().banner.unwrap();
    assert_eq!((banner.title.as_str(), banner.state), ("No answer on this page has been mocked", None));
    assert_eq!(banner.notes, ["No hit yet on GET /api/tickets, once, when page=2 (error)."]);
    let banner = open(spent).view().banner.unwrap();
    assert_eq!(
        (banner.title.as_str(), banner.state),
        ("GET /api/tickets, once, when page=2", Some(State::Error))
    );
    assert_eq!(banner.notes, ["Spent until the next reload: GET /api/tickets, once, when page=2 (error)."]);
}

#[test]
fn another_tabs_mock_has_a_banner_that_outlasts_its_alert() {
    let banner = open(Snapshot { may_have_other_mock: true, ..page(&[]) }).view().banner.unwrap();
    assert_eq!(banner.title, "What the server sent may have another tab's mock in it.");
}

#[test]
fn one_question_lists_all_that_waits_and_is_answered_for_the_rows_that_are_ticked() {
    let ask = |id, name: &str| Question {
        id,
        operations: vec![name.into()],
        origin: APP.into(),
        waiting: 1,
        may_read: true,
        seems_read: id == 7,
    };
    let mut client =
        open(Snapshot { questions: vec![ask(7, "order.list"), ask(8, "order.remove")], ..page(&[]) });
    let question = client.view().question.unwrap();
    assert_eq!(
        (question.operations, question.suggested),
        (vec!["order.list".into(), "order.remove".into()], Verdict::Block)
    );
    assert!(question.text.contains("app.test"));

    // What came to wait after the question was drawn is not answered with it.
    assert_eq!(
        client.update(Message::Answer(7, Verdict::Send)),
        Some(Command::Answer(vec![7], Verdict::Send, false))
    );
    client.update(Message::Choose(8, false));
    assert_eq!(client.view().question.unwrap().suggested, Verdict::Reads);
    client.update(Message::Remember(true));
    assert_eq!(
        client.update(Message::Answer(8, Verdict::Block)),
        Some(Command::Answer(vec![7], Verdict::Block, true))
    );
    assert!(!client.view().question.unwrap().remember);
}

#[test]
fn the_comparison_folds_lists_and_marks_what_differs() {
    let mut client = open(mocked(json!([{ "key": LIST, "state": "one" }])));
    assert_eq!(client.wanted_comparison(), None);
    client.update(Message::Details(row(&client, LIST).id));
    assert_eq!(client.wanted_comparison(), Some(0));
    let body = |count: u32| {
        let items: Vec<_> = (0..count).map(|id| json!({ "id": id })).collect();
        Some(json!({ "items": items, "total": count, "page": 1 }).to_string())
    };
    client.compare(0, Some(&Comparison { before: body(5000), after: body(1), lists: vec![], ids: vec![] }));
    assert_eq!(client.wanted_comparison(), None);

    let before = row(&client, LIST).comparison.unwrap().before;
    let changed: Vec<_> = before.iter().filter(|line| line.changed).map(|line| line.text.trim()).collect();
    assert_eq!(changed, [r#"{"id":1}"#, r#"{"id":2}"#, "… 4997 more", "total: 5000"]);
    assert_eq!(before.len(), 10);
}

#[test]
fn a_secret_that_is_typed_into_a_row_is_taken_out_before_the_tab_could_store_it() {
    let mut client = open(page(&[call(LIST)]));
    pick(&mut client, LIST, Some(State::Empty));
    client.update(Message::Modify(
        row(&client, LIST).id,
        Modifier::Query,
        "api_key=a1b2c3d4e5&page=2".into(),
    ));
    assert_eq!(client.update(Message::Apply), None);
    assert!(client.view().notice.unwrap().text.starts_with("Left out as secret: api_key."));
    let Some(Command::Apply(json)) = client.update(Message::Apply) else { panic!("nothing was applied") };
    assert!(json.contains("page") && !json.contains("a1b2"), "{json}");
}
