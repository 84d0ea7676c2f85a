//! What a reading does to the draft, the list and the line under the field.

use super::*;

fn planning() -> Client {
    open(Snapshot { plan: true, ..page(&[call(STATS), call(LIST)]) })
}

fn say(client: &mut Client, text: &str, answer: Value) -> Option<Command> {
    assert_eq!(client.update(Message::Filter(text.into())), Some(Command::Wait(Job::Plan, 500)));
    client.answered(Job::Plan, 200, &answer.to_string())
}

fn reading(key: &str, state: &str) -> Value {
    json!({ "recipe": { "version": 3, "calls": [{ "key": key, "state": state }] }, "warnings": [] })
}

fn unnamed(by_keywords: bool) -> Value {
    let mut answer = json!({ "recipe": { "version": 2, "calls": [] }, "warnings": [], "unnamed": true });
    if by_keywords {
        answer["byKeywords"] = true.into();
    }
    answer
}

fn states(client: &Client) -> [Option<State>; 2] {
    [STATS, LIST].map(|key| row(client, key).state)
}

#[test]
fn each_reading_goes_over_the_draft_from_before_the_sentence() {
    let mut client = planning();
    pick(&mut client, STATS, Some(State::Slow));
    say(&mut client, "stats fail", reading(STATS, "error"));
    assert_eq!(states(&client), [Some(State::Error), None]);
    say(&mut client, " no tickets ", reading(LIST, "empty"));
    assert_eq!(states(&client), [Some(State::Slow), Some(State::Empty)]);
    assert_eq!(applied(&mut client)["request"], "no tickets");

    say(&mut client, "make it blue", unnamed(false));
    assert_eq!(states(&client), [Some(State::Slow), None]);
    assert_eq!(client.view().plan_note.unwrap().text, maple_core::plan::UNNAMED);
    say(&mut client, "no tickets", reading(LIST, "empty"));
    client.update(Message::Filter(String::new()));
    assert_eq!(states(&client), [Some(State::Slow), None]);
    assert!(applied(&mut client).get("request").is_none());
}

#[test]
fn a_change_by_hand_keeps_the_reading_and_abandons_the_next() {
    let mut client = planning();
    say(&mut client, "no tickets", reading(LIST, "empty"));
    client.update(Message::Filter("no tickets at".into()));
    assert!(client.awaits(Job::Plan));
    pick(&mut client, STATS, Some(State::One));
    assert!(!client.awaits(Job::Plan));
    client.update(Message::Filter(String::new()));
    assert_eq!(states(&client), [Some(State::One), Some(State::Empty)]);
}

#[test]
fn half_a_sentence_leaves_the_list_and_text_with_no_state_filters_it() {
    let mut client = planning();
    client.update(Message::Filter("no tick".into()));
    assert_eq!((client.view().planning, client.view().rows.len()), (true, 4));
    say(&mut client, "stats", unnamed(true));
    assert_eq!(listed(&client), [(Group::Seen, "/api/stats".into())]);
    assert!(client.view().plan_note.is_none());
    say(&mut client, "blue", unnamed(true));
    assert!(client.view().rows.is_empty() && client.view().plan_note.is_some());

    assert_eq!(client.update(Message::Filter("DELETE /api/x".into())), None);
    assert!(client.update(Message::Filter("DELETE /api/x fails".into())).is_some());
    assert_eq!(open(page(&[])).update(Message::Filter("no tickets".into())), None);
}

#[test]
fn a_noun_that_fits_no_call_changes_nothing_and_is_said() {
    let mut client = planning();
    say(&mut client, "no tickets", reading(LIST, "empty"));
    let unfit = "No call here looks like orders.";
    let answer = json!({ "recipe": { "version": 2, "calls": [] }, "warnings": [unfit], "byKeywords": true });
    say(&mut client, "no orders", answer);
    assert_eq!(states(&client), [None, None]);
    let note = client.view().plan_note.unwrap();
    assert_eq!((note.text.as_str(), note.tone), (unfit, Tone::Warning));
}

#[test]
fn an_exact_count_lasts_through_the_draft() {
    let mut client = planning();
    let calls = json!([{ "key": LIST, "state": "many", "count": 3, "exact": true }]);
    say(&mut client, "3 tickets", json!({ "recipe": { "version": 4, "calls": calls }, "warnings": [] }));
    assert_eq!(row(&client, LIST).summary, "count 3 · exact");
    let recipe = applied(&mut client);
    assert_eq!((&recipe["version"], &recipe["calls"]), (&json!(4), &calls));
}

#[test]
fn a_failure_says_so_is_logged_and_invites_a_retry_only_where_one_can_help() {
    for (status, retry) in [(0, true), (502, true), (429, true), (200, true), (401, false), (403, false)] {
        let mut client = planning();
        say(&mut client, "no tickets", reading(LIST, "empty"));
        client.update(Message::Filter("many tickets".into()));
        let Some(Command::Warn(logged)) = client.answered(Job::Plan, status, "<html>") else { panic!() };
        assert!(logged.contains(&format!("status {status}")));
        let view = client.view();
        assert_eq!(view.can_plan_again, retry);
        assert_eq!(view.plan_note.unwrap().text.starts_with("The server refused that"), !retry);
        assert_eq!(states(&client), [None, None]);
    }
}

#[test]
fn apply_waits_for_the_sentence_and_closing_the_box_keeps_it() {
    let mut client = planning();
    client.update(Message::Filter("no tickets".into()));
    assert_eq!(client.update(Message::Apply), Some(Command::Wait(Job::Plan, 0)));
    let landed = client.answered(Job::Plan, 200, &reading(LIST, "empty").to_string());
    assert!(matches!(landed, Some(Command::Apply(json)) if json.contains("empty")));
    client.update(Message::Close);
    assert_eq!((client.view().filter.as_str(), states(&client)), ("no tickets", [None, Some(State::Empty)]));
}
