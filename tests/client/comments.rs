//! The comment's form, against a route that fails and one that is not Maple's.

use maple_core::json::Doc;
use maple_overlay::client::Setting;

use super::*;

const LISTED: &str = r#"{"comments":[],"screenshots":true,"resolves":true}"#;

fn writing(status: u16, list: &str) -> Client {
    let mut client =
        open(Snapshot { endpoint: "/api/maple".into(), ..mocked(json!([{ "key": LIST, "state": "one" }])) });
    assert!(client.wanted_comments().is_none());
    client.update(Message::Comments(true));
    assert!(client.wanted_comments().is_some() && client.wanted_comments().is_none());
    client.answered(Job::Comments, status, list);
    client.update(Message::Write("Too wide".into()));
    client
}

fn posted(client: &mut Client, screenshot: Option<&str>) -> Value {
    let (viewport, screenshot) = (["1280", "720", "1.5"].map(Into::into), screenshot.map(Into::into));
    let posted = client.post_comment(&Setting { key: "k".into(), viewport, dark: true, screenshot });
    let Some(Command::Request(_, _, Some(json))) = posted else { panic!("nothing was posted") };
    serde_json::from_str(&json).unwrap()
}

fn notice(client: &Client) -> String {
    client.view().comments.unwrap().notice.unwrap().text
}

fn elsewhere() -> Snapshot {
    Snapshot { url: format!("{APP}/elsewhere"), endpoint: "/api/maple".into(), ..Snapshot::default() }
}

#[test]
fn the_draft_stays_until_the_route_gives_the_comment_back() {
    let mut client = writing(200, LISTED);
    for (status, body) in [(0, ""), (200, "<html>"), (502, r#"{"error":"The store failed."}"#)] {
        assert_eq!(client.update(Message::SendComment), Some(Command::PostComment(false)));
        assert_eq!(client.update(Message::SendComment), None);
        assert_eq!(client.answered(Job::Comment, status, body), None);
        assert_eq!(client.comment_draft(), ("Too wide", None));
    }
    assert_eq!(notice(&client), "Not sent, and kept here. The store failed.");

    client.update(Message::SendComment);
    let json = posted(&mut client, None);
    assert_eq!((&json["mock"]["calls"][0]["state"], &json["devicePixelRatio"]), (&json!("one"), &json!(1.5)));
    let stored = json!({ "comment": { "id": "1", "body": "Too wide", "screenshot": "javascript:1" } });
    assert_eq!(client.answered(Job::Comment, 200, &stored.to_string()), Some(Command::KeepComment));
    assert_eq!(client.comment_draft(), ("", None));
    assert_eq!(client.view().comments.unwrap().rows.unwrap()[0].screenshot, "");
}

#[test]
fn a_comment_that_is_confirmed_after_a_navigation_is_not_listed_on_the_new_page() {
    let mut client = writing(200, LISTED);
    client.update(Message::SendComment);
    client.observe(elsewhere());
    assert!(client.wanted_comments().is_some());
    client.answered(Job::Comments, 200, LISTED);
    client.answered(Job::Comment, 200, r#"{"comment":{"id":"1"}}"#);
    assert!(client.view().comments.unwrap().rows.unwrap().is_empty());
    assert_eq!(client.comment_draft(), ("", None));
    assert!(client.wanted_comments().is_some());
}

#[test]
fn nothing_is_posted_to_what_has_not_listed_comments_as_maple_does() {
    for (status, list) in [(404, ""), (200, r#"{"comments":[]}"#), (401, "{}")] {
        let mut client = writing(status, list);
        assert_eq!(client.update(Message::SendComment), None);
        assert!(client.view().comments.unwrap().notice.is_some());
        client.update(Message::Escape);
        assert_eq!(client.view().comments.is_some(), status == 401);
    }
}

#[test]
fn a_screenshot_that_the_route_would_refuse_is_refused_at_the_paste() {
    let mut client = writing(200, LISTED);
    client.update(Message::Attach(Some(("image/png".into(), 900))));
    for (kind, bytes) in [("image/svg+xml", 10), ("image/png", 6_000_000)] {
        assert_eq!(client.update(Message::Attach(Some((kind.into(), bytes)))), None);
        assert_eq!(client.view().comments.unwrap().notice.unwrap().tone, Tone::Error);
    }
    assert_eq!(client.comment_draft().1, Some(900));
}

#[test]
fn a_draft_is_filed_under_the_page_and_the_mock_that_it_was_written_on() {
    let mut client = writing(200, LISTED);
    client.observe(elsewhere());
    client.update(Message::Write("Too wide, I meant".into()));
    assert!(
        client.view().comments.unwrap().stored_with.starts_with("Stored with /tickets, where you wrote it")
    );

    let (mut reloaded, place) = (open(elsewhere()), client.comment_place().unwrap());
    reloaded.restore_comment("Too wide".into(), Some(Doc::parse(place.as_bytes()).unwrap().root()));
    for client in [&mut client, &mut reloaded] {
        let json = posted(client, None);
        assert_eq!(json["url"], "https://app.test/tickets");
        assert_eq!(json["mock"]["calls"][0]["state"], "one");
    }

    client.update(Message::Write(String::new()));
    client.update(Message::Write("About this page".into()));
    let json = posted(&mut client, None);
    assert_eq!((&json["url"], json.get("mock")), (&json!("https://app.test/elsewhere"), None));
}

#[test]
fn a_text_over_the_limit_is_kept_whole_and_not_sent() {
    let mut client = writing(200, LISTED);
    client.update(Message::Write("é".repeat(5000)));
    assert_eq!(notice(&client), "A comment can have 4,000 characters. Shorten this one by 1000.");
    assert_eq!(client.update(Message::SendComment), None);
    client.update(Message::Write("é".repeat(4000)));
    assert!(client.update(Message::SendComment).is_some());
}

#[test]
fn a_screenshot_over_the_servers_own_limit_is_compressed_once() {
    let mut client = writing(200, LISTED);
    client.update(Message::Attach(Some(("image/png".into(), 4_000_000))));
    assert_eq!(client.update(Message::SendComment), Some(Command::PostComment(false)));
    assert_eq!(client.answered(Job::Comment, 413, "Too Large"), Some(Command::PostComment(true)));
    assert_eq!(client.answered(Job::Comment, 413, "Too Large"), None);
    assert!(notice(&client).ends_with("Add a smaller one."));
    assert_eq!(client.comment_draft(), ("Too wide", Some(4_000_000)));
}

#[test]
fn another_pages_comment_is_listed_apart_and_can_be_replayed_resolved_and_reopened() {
    let recipe = Recipe::parse(&mocked(json!([{ "key": LIST, "state": "one" }])).recipe.unwrap()).unwrap();
    let replay = link::write("http://behind-a-proxy/orders?tab=2", Some(&recipe));
    let (here, there) = (json!({ "id": "1" }), json!({ "id": "2", "replay": replay }));
    let list = |rows: Value| json!({ "comments": rows, "screenshots": false, "resolves": true }).to_string();
    let mut client = writing(200, LISTED);
    assert!(matches!(
        client.answered(Job::Comments, 200, &list(json!([here]))),
        Some(Command::Request(Job::AllComments, ..))
    ));
    client.answered(Job::AllComments, 200, &list(json!([here, there])));
    let others = |client: &Client| -> Vec<_> {
        client.view().comments.unwrap().elsewhere.into_iter().map(|row| (row.page, row.resolved)).collect()
    };
    assert_eq!(others(&client), [("/orders?tab=2".to_owned(), false)]);
    assert_eq!(
        client.update(Message::Replay("2".into())),
        Some(Command::Visit(format!("{APP}/orders?tab=2"), Some(recipe.to_json())))
    );

    let with = |status| json!({ "comment": { "id": "2", "replay": replay, "status": status } }).to_string();
    client.update(Message::Resolve("2".into()));
    client.answered(Job::Resolve, 200, &with("resolved"));
    for (status, is_resolved, said) in [(404, true, "Not reopened."), (200, false, "Reopened.")] {
        let path = "/mock/comments/2/reopen".to_owned();
        let asked = client.update(Message::Reopen("2".into()));
        assert_eq!(asked, Some(Command::Request(Job::Reopen, path, Some(String::new()))));
        client.answered(Job::Reopen, status, &with("open"));
        assert!(others(&client)[0].1 == is_resolved && notice(&client).starts_with(said));
    }
}

#[test]
fn a_short_link_that_the_route_does_not_have_may_have_expired() {
    let mut client = open(Snapshot { short_link: Some(ShortLink::Failed), ..page(&[]) });
    client.answered(Job::Paste, 404, r#"{"error":"Not found."}"#);
    let view = client.view();
    assert!(view.problems[0].contains("it may have expired"));
    assert!(view.notice.unwrap().text.contains("it may have expired"));
}
