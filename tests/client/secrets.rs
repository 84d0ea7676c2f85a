//! Each way out of the box leaves secrets out, and says so.

use maple_overlay::client::Setting;

use super::*;

fn key() -> String {
    ["sk_live", "_Zq7Xk2Vm9Rb4Tn6W"].concat()
}

/// A page whose address and whose recipe, which is from an earlier link, both hold a secret.
fn leaky() -> Client {
    let calls = json!([{ "key": LIST, "state": "one", "query": { "api_key": "hunter2", "code": "EU" } }]);
    let url = format!("{APP}/tickets?key=A&next=%2Fa%3Ftoken%3Dhunter2");
    open(Snapshot { url, endpoint: "/api/maple".into(), endpoint_known: true, ..mocked(calls) })
}

fn said(client: &mut Client) -> String {
    client.copied(true);
    client.view().notice.unwrap().text
}

#[test]
fn a_pasted_address_becomes_a_row_without_its_secrets() {
    let mut client = open(page(&[]));
    client.update(Message::Filter("https://api.test/rows?api_key=hunter2&page=2".into()));
    assert_eq!(row(&client, "rest:GET /rows").note, "Left out as secret: api_key.");
    pick(&mut client, "rest:GET /rows", Some(State::Empty));
    assert_eq!(row(&client, "rest:GET /rows").note, "Not applied yet · Left out as secret: api_key.");
    client
        .update(Message::PickKey("https://a:hunter2@api.test/other?token=hunter2".into(), Some(State::One)));
    let recipe = applied(&mut client);
    assert_eq!(recipe["calls"][0]["query"], json!({ "page": "2" }));
    assert_eq!(
        recipe["calls"][1],
        json!({ "key": "rest:GET /other", "state": "one", "origin": "https://api.test" })
    );
    client.update(Message::CopyLink);
    assert_eq!(said(&mut client), "Link copied. Left out as secret: api_key.");
}

#[test]
fn links_and_copied_recipes_hold_none() {
    let mut client = leaky();
    for (stored, copied) in [(Stored::Id("a".repeat(32)), "Short link"), (Stored::Failed, "Link")] {
        let Some(Command::Store(store)) = client.update(Message::CopyLink) else {
            panic!("nothing was stored")
        };
        assert!(store.json.contains(r#""query":{"code":"EU"}"#));
        let link = client.stored(store, stored);
        assert!(link.starts_with("https://app.test/tickets?key=A&next=%2Fa&maple-mock"));
        assert!(link::read(&link).is_none_or(|recipe| recipe.unwrap().calls[0].query.len() == 1));
        assert_eq!(said(&mut client), format!("{copied} copied. Left out as secret: token, api_key."));
    }
    let Some(Command::Copy(json)) = client.update(Message::CopyRecipe) else { panic!("nothing was copied") };
    assert!(json.contains(r#""query":{"code":"EU"}"#));
    assert_eq!(said(&mut client), "Recipe copied. Left out as secret: api_key.");
}

#[test]
fn a_pasted_recipe_loses_its_secrets_and_a_pasted_link_opens_whole() {
    let json =
        json!({ "version": 3, "calls": [{ "key": format!("{LIST}?token=a"), "state": "one" }] }).to_string();
    let mut client = open(page(&[]));
    client.update(Message::Paste(Some(json.clone())));
    assert_eq!(client.view().notice.unwrap().text, "Recipe pasted. Left out as secret: token.");
    assert_eq!(applied(&mut client)["calls"][0]["query"], Value::Null);
    client.update(Message::Paste(Some(link::write(APP, Some(&Recipe::parse(&json).unwrap())))));
    assert_eq!(applied(&mut client)["calls"][0]["query"], json!({ "token": "a" }));
}

#[test]
fn a_comment_is_kept_and_sent_without_them() {
    let mut client = leaky();
    let Some(Command::Request(_, listing, _)) = client.wanted_comments() else { panic!("nothing was asked") };
    assert!(!listing.contains("hunter2"));
    client.update(Message::Write(format!("It shows {} here", key())));
    assert_eq!(client.comment_draft().0, "It shows masked here");
    client.update(Message::SendComment);
    let viewport = ["1", "1", "1"].map(Into::into);
    let posted = client.post_comment(&Setting { key: "k".into(), viewport, dark: true, screenshot: None });
    let Some(Command::Request(_, _, Some(json))) = posted else { panic!("nothing was posted") };
    assert!(!json.contains("hunter2") && json.contains("It shows masked here") && json.contains("EU"));
    client.answered(Job::Comment, 200, r#"{"comment":{"id":"1"}}"#);
    assert_eq!(
        client.view().comments.unwrap().notice.unwrap().text,
        "Comment sent. Left out as secret: token, api_key, part of the comment."
    );
}

#[test]
fn a_sentence_is_planned_and_applied_without_them() {
    let mut client = open(Snapshot { plan: true, ..page(&[call(LIST)]) });
    client.update(Message::Filter(format!("no tickets for {}", key())));
    assert_eq!(client.sentence(), "no tickets for masked");
    let recipe = json!({ "version": 2, "calls": [{ "key": LIST, "state": "empty" }] });
    client.answered(Job::Plan, 200, &json!({ "recipe": recipe, "warnings": [] }).to_string());
    assert!(
        serde_json::to_string(&client.view()).unwrap().contains("Left out as secret: part of the sentence.")
    );
    assert_eq!(applied(&mut client)["request"], "no tickets for masked");
}
