//! "Search all" on the calls.

use super::*;

fn keys(client: &Client) -> Vec<String> {
    client.view().rows.into_iter().map(|row| row.key).collect()
}

fn documents(range: std::ops::Range<u32>, next: Option<&str>) -> String {
    let calls: Vec<_> = range.map(|at| json!({ "key": format!("rest:GET /doc/{at}x") })).collect();
    json!({ "calls": calls, "next": next }).to_string()
}

fn searching() -> Client {
    let mut client = open(Snapshot { endpoint_known: true, ..page(&[call(LIST)]) });
    client.tab_calls = ["trpc:elsewhere", LIST, "rest:GET /doc/0x", LIST].map(call).into();
    assert_eq!(client.update(Message::Search(Some(List::Calls))), Some(Command::Wait(Job::Search, 0)));
    client
}

#[test]
fn the_tabs_calls_come_first_then_the_documents_twenty_at_a_time_and_none_twice() {
    let mut client = searching();
    client.answered(Job::Search, 200, &documents(0..20, Some("20")));
    assert_eq!(keys(&client)[..4], ["trpc:elsewhere", LIST, "rest:GET /doc/0x", "rest:GET /doc/1x"]);
    assert_eq!(
        ["trpc:elsewhere", "rest:GET /doc/1x"].map(|key| row(&client, key).note),
        ["another route", "OpenAPI"]
    );
    assert_eq!((keys(&client).len(), client.view().search.unwrap().more), (20, true));

    client.update(Message::More(List::Calls));
    let asked = Command::Request(Job::Search, "/mock/calls?q=&cursor=20".into(), None);
    assert_eq!(client.ask_documents(), Some(asked));
    client.answered(Job::Search, 200, &documents(20..25, None));
    assert_eq!((keys(&client).len(), client.view().search.unwrap().more), (27, false));
}

#[test]
fn a_result_with_a_state_stays_once_the_search_is_cancelled() {
    let mut client = searching();
    client.update(Message::Seek("ELSE".into()));
    assert_eq!(keys(&client), ["trpc:elsewhere"]);
    pick(&mut client, "trpc:elsewhere", Some(State::Error));
    client.update(Message::Escape);
    assert!(client.view().open && !client.awaits(Job::Search));
    assert_eq!(keys(&client), ["any:reads", LIST, "trpc:elsewhere", "any:writes"]);
    assert_eq!(row(&client, "trpc:elsewhere").tags, ["added"]);
}

#[test]
fn with_no_documents_it_says_so_and_stops_asking_but_after_a_failure_it_goes_on() {
    for (status, body, asks) in
        [(404, "", false), (200, r#"{"calls":[]}"#, false), (429, r#"{"error":"Wait."}"#, true)]
    {
        let mut client = searching();
        client.answered(Job::Search, status, body);
        let note = client.view().search.unwrap().note.unwrap().text;
        assert!(note.ends_with(if asks { "Wait." } else { "only this tab's calls are searched." }));
        assert_eq!((keys(&client).len(), client.update(Message::Seek("a".into())).is_some()), (3, asks));
    }
    assert_eq!(open(page(&[])).update(Message::Search(Some(List::Calls))), None);
}
