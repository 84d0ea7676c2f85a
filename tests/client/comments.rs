//! The comment's form, against a route that fails and one that is not Maple's.

use maple_overlay::client::Setting;

use super::*;

const LISTED: &str = r#"{"comments":[],"screenshots":true,"resolves":true}"#;

fn writing(status: u16, list: &str) -> Client {
    let mut client =
        open(Snapshot { endpoint: "/api/maple".into(), ..mocked(json!([{ "key": LIST, "state": "one" }])) });
    assert_eq!(client.wanted_comments(), None);
    client.update(Message::Comments(true));
    assert!(client.wanted_comments().is_some() && client.wanted_comments().is_none());
    client.answered(Job::Comments, status, list);
    client.update(Message::Write("Too wide".into()));
    client
}

#[test]
fn the_draft_stays_until_the_route_gives_the_comment_back() {
    let mut client = writing(200, LISTED);
    for (status, body) in [(0, ""), (200, "<html>"), (502, r#"{"error":"The store failed."}"#)] {
        assert_eq!(client.update(Message::SendComment), Some(Command::PostComment));
        assert_eq!(client.update(Message::SendComment), None);
        assert_eq!(client.answered(Job::Comment, status, body), None);
        assert_eq!(client.comment_draft(), ("Too wide", None));
    }
    assert_eq!(
        client.view().comments.unwrap().notice.unwrap().text,
        "Not sent, and kept here. The store failed."
    );

    client.update(Message::SendComment);
    let viewport = ["1280", "720", "1.5"].map(Into::into);
    let posted = client.post_comment(&Setting { key: "k".into(), viewport, dark: true, screenshot: None });
    let Some(Command::Request(_, _, Some(json))) = posted else { panic!("nothing was posted") };
    let json: Value = serde_json::from_str(&json).unwrap();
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
    let url = "https://app.test/elsewhere".into();
    client.observe(Snapshot { url, endpoint: "/api/maple".into(), ..Snapshot::default() });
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
