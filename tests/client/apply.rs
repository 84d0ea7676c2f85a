//! When Apply and Turn off reload the page, and what waits for a sentence.

use maple_core::status::Exposure;

use super::*;

const SAVE: &str = "rest:POST /api/tickets";
const ELSEWHERE: &str = "rest:GET /api/teams/:id";

fn write(key: &str, hits: u32) -> SeenCall {
    SeenCall { write: true, hits, ..call(key) }
}

#[test]
fn apply_reloads_only_for_a_call_that_this_document_has_an_answer_to() {
    let reloads = |key: &str| {
        let mut client = open(page(&[
            call(LIST),
            call("graphql:Orders"),
            SeenCall { hits: 0, ..call(STATS) },
            SeenCall { hits: 0, server: true, ..call("trpc:rendered") },
            write("rest:POST /api/report", 1),
            write("rest:PUT /api/draft", 1),
            write(SAVE, 0),
        ]));
        client.tab_calls = vec![call(ELSEWHERE)];
        client.update(Message::PickKey(key.into(), Some(State::Error)));
        match client.update(Message::Apply) {
            Some(Command::Apply(_)) => true,
            Some(Command::InPlace(Some(_))) => false,
            other => panic!("{key} gave {other:?}"),
        }
    };
    let by_pattern = ["rest:GET /api/teams/7", "rest:GET /api/:any", "rest:POST /graphql", "any:reads"];
    for key in [LIST, ELSEWHERE, "trpc:rendered", "rest:POST /api/report"].into_iter().chain(by_pattern) {
        assert!(reloads(key), "{key}");
    }
    for key in
        [STATS, SAVE, "any:writes", "rest:PUT /api/draft", "rest:DELETE /api/tickets/:id", "trpc:later"]
    {
        assert!(!reloads(key), "{key}");
    }
}

#[test]
fn apply_reloads_for_a_flag_and_to_start_the_same_mock_again() {
    let mut client = open(mocked(json!([{ "key": "any:writes", "state": "error" }])));
    assert!(matches!(client.update(Message::Apply), Some(Command::Apply(_))));
    client.update(Message::PickKey(SAVE.into(), Some(State::Invalid)));
    assert!(matches!(client.update(Message::Apply), Some(Command::InPlace(Some(_)))));
    client.update(Message::Type("beta".into(), "1".into()));
    assert!(matches!(client.update(Message::Apply), Some(Command::Apply(_))));
}

#[test]
fn turn_off_keeps_the_page_if_the_mock_was_put_on_in_place_and_left_nothing_on_it() {
    let failing = |key: &str, hits| {
        let mut page = mocked(json!([{ "key": key, "state": "error" }]));
        (page.report[0].hits, page.report[0].effect) = (hits, Effect::Answered);
        page
    };
    let in_place = |mocked| {
        let mut client = open(page(&[]));
        client.observe(mocked);
        client.update(Message::TurnOff)
    };
    for harmless in [failing(SAVE, 1), failing("any:writes", 2), failing(LIST, 0)] {
        assert_eq!(open(harmless.clone()).update(Message::TurnOff), Some(Command::TurnOff));
        assert_eq!(in_place(harmless), Some(Command::InPlace(None)));
    }
    assert_eq!(in_place(failing(LIST, 1)), Some(Command::TurnOff));
    assert_eq!(in_place(Snapshot { exposure: Exposure::Mocked, ..failing(SAVE, 0) }), Some(Command::TurnOff));
}

fn typing() -> Client {
    let mut client = open(Snapshot { plan: true, ..page(&[call(STATS), call(LIST)]) });
    client.update(Message::Filter("no tickets".into()));
    client
}

fn plan(client: &mut Client, calls: Value) -> Option<Command> {
    let answer = json!({ "recipe": { "version": 3, "calls": calls }, "warnings": [] });
    client.answered(Job::Plan, 200, &answer.to_string())
}

#[test]
fn apply_and_copy_wait_for_the_sentence() {
    for message in [Message::Apply, Message::CopyLink, Message::CopyRecipe] {
        let mut client = typing();
        assert!(client.view().can_apply && client.view().can_copy);
        assert_eq!(client.update(message), Some(Command::Wait(Job::Plan, 0)));
        let planned = plan(&mut client, json!([{ "key": LIST, "state": "empty" }]));
        let Some(Command::Apply(text) | Command::Copy(text)) = planned else { panic!("got {planned:?}") };
        assert_eq!(link::read_pasted(&text).unwrap().calls[0].state, State::Empty);
    }
}

#[test]
fn the_earlier_draft_is_not_copied_for_a_sentence_that_changes_nothing_or_is_typed_over() {
    let mut client = typing();
    pick(&mut client, STATS, Some(State::Slow));
    client.update(Message::Filter("make it blue".into()));
    client.update(Message::CopyLink);
    assert!(client.awaits_copy());
    assert_eq!(plan(&mut client, json!([])), None);
    assert!(client.view().notice.unwrap().text.starts_with("Nothing was copied"));

    client.update(Message::Filter("no tick".into()));
    client.update(Message::CopyLink);
    client.update(Message::Filter("no tickets".into()));
    assert!(!client.awaits_copy());
    assert_eq!(plan(&mut client, json!([{ "key": LIST, "state": "empty" }])), None);
}
