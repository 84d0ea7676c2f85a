use maple_core::layers::Rules;
use maple_core::recipe::Recipe;
use maple_core::resolve::{Decision, Session, Step};

use crate::{HERE, exchange, json, request, sent_body, session, text};

const BATCH: &str = r#"POST /rpc [{"jsonrpc":"2.0","id":1,"method":"getTools"},{"jsonrpc":"2.0","id":"1","method":"remove"},{"jsonrpc":"2.0","method":"getPing"},{"jsonrpc":"2.0","id":3,"method":"getShed"}]"#;
const ONE: &str =
    r#"POST /rpc {"jsonrpc":"2.0","id":9007199254740993,"method":"getTools","params":{"shed":2}}"#;

fn answered(session: &mut Session, line: &str, status: u16, body: &str) -> (u16, String) {
    let response = exchange(session, request(line), json(status, body)).unwrap();
    (response.status, text(&response).to_owned())
}

#[test]
fn a_failed_call_leaves_its_batch_and_the_answers_are_matched_by_id() {
    let calls = r#"{"key":"jsonrpc:getTools","state":"empty"},{"key":"jsonrpc:remove","state":"forbidden"}"#;
    let sent = sent_body(&mut session(calls), request(BATCH)).unwrap();
    assert!(!sent.contains("remove") && sent.contains("getPing"), "{sent}");
    let real = r#"[{"id":3,"result":[1]},{"id":1,"result":[{"id":5}]}]"#;
    let expected = r#"[{"id":1,"result":[]},{"jsonrpc":"2.0","id":"1","error":{"code":-32003,"message":"Forbidden"}},{"id":3,"result":[1]}]"#;
    assert_eq!(answered(&mut session(calls), BATCH, 200, real), (200, expected.to_owned()));
}

#[test]
fn a_refusal_of_the_whole_batch_is_given_to_each_call_under_its_id() {
    let real = r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32600}}"#;
    let (_, body) = answered(&mut session(r#"{"key":"jsonrpc:remove","state":"error"}"#), BATCH, 400, real);
    assert!(body.contains(r#""id":3,"error":{"code":-32600}"#) && !body.contains("null"), "{body}");
}

#[test]
fn a_notification_gets_no_answer() {
    let calls = r#"{"key":"jsonrpc:remove","state":"error"}"#;
    let alone = r#"POST /rpc {"jsonrpc":"2.0","method":"remove"}"#;
    assert_eq!(answered(&mut session(calls), alone, 500, "unsent"), (204, String::new()));
    let beside = r#"POST /rpc [{"jsonrpc":"2.0","method":"log"},{"jsonrpc":"2.0","id":1,"method":"remove"}]"#;
    let expected = r#"[{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":"Internal Server Error"}}]"#;
    assert_eq!(answered(&mut session(calls), beside, 204, ""), (200, expected.to_owned()));
}

#[test]
fn version_1_fails_in_its_own_form() {
    let mut session = session(r#"{"key":"jsonrpc:add","state":"invalid"}"#);
    let (_, body) = answered(&mut session, r#"POST /rpc {"method":"add","params":[],"id":4}"#, 200, "");
    assert_eq!(body, r#"{"result":null,"id":4,"error":{"code":-32602,"message":"Unprocessable Content"}}"#);
}

#[test]
fn a_recording_stands_in_under_the_new_request_s_id() {
    let mut session = session(r#"{"key":"jsonrpc:getTools","state":"one"}"#);
    answered(&mut session, &ONE.replace("9007199254740993", "1"), 200, r#"{"id":1,"result":["a","b"]}"#);
    let expected = r#"{"jsonrpc":"2.0","id":9007199254740993,"result":["a"]}"#;
    assert_eq!(answered(&mut session, ONE, 503, ""), (200, expected.to_owned()));
}

#[test]
fn a_rest_key_still_names_the_request() {
    let real = r#"{"id":9007199254740993,"result":{"a":[1],"b":[2]}}"#;
    for (entry, status, part) in [
        (r#""state":"error""#, 500, "Internal Server Error"),
        (r#""state":"error","query":{"method":"getOther"}"#, 200, real),
        (r#""state":"empty","query":{"method":"getTools","params.shed":"2"}"#, 200, "[]"),
        (r#""state":"empty","list":"result.b""#, 200, r#"{"a":[1],"b":[]}"#),
    ] {
        let got = answered(&mut session(&format!(r#"{{"key":"rest:POST /rpc",{entry}}}"#)), ONE, 200, real);
        assert!(got.0 == status && got.1.contains(part), "{entry}: {got:?}");
    }
}

#[test]
fn the_host_s_mutations_may_name_the_address() {
    let mut session = session("");
    session.options.mutations = vec!["rest:POST /rpc".to_owned()];
    session.start_guarding();
    assert_eq!(sent_body(&mut session, request(ONE)), None);
}

#[test]
fn a_failed_call_leaves_a_batch_that_has_items_which_are_no_calls() {
    let line = r#"POST /rpc [{"foo":"boo"},{"jsonrpc":"2.0","id":1,"method":"remove"},{"jsonrpc":"2.0","id":7,"result":{}}]"#;
    let sent = sent_body(&mut session(r#"{"key":"jsonrpc:remove","state":"error"}"#), request(line));
    assert_eq!(sent.unwrap(), r#"[{"foo":"boo"},{"jsonrpc":"2.0","id":7,"result":{}}]"#);
    let mut guarded = session("");
    guarded.start_guarding();
    assert_eq!(sent_body(&mut guarded, request(&line.replace("remove", "getTools"))), None);
}

#[test]
fn an_answer_with_no_result_stays_in_its_batch() {
    let real = r#"[{"id":1,"result":[1]},{"jsonrpc":"2.0","id":3}]"#;
    let (_, body) = answered(&mut session(r#"{"key":"jsonrpc:getTools","state":"empty"}"#), BATCH, 200, real);
    assert_eq!(body, real.replace("[1]", "[]"));
}

#[test]
fn an_entry_for_the_whole_request_leaves_it_split_unless_it_applies() {
    let batch = BATCH.replace("remove", "getOwner");
    for condition in [r#""query":{"method":"other"}"#, r#""origin":"https://other.example""#, r#""times":1"#]
    {
        let whole = format!(r#"{{"key":"rest:POST /rpc","state":"error",{condition}}}"#);
        let mut session = session(&format!(r#"{whole},{{"key":"any:reads","state":"empty"}}"#));
        answered(&mut session, &batch, 200, "[]");
        let (_, body) = answered(&mut session, &batch, 200, r#"[{"id":1,"result":[1]}]"#);
        assert_eq!(body, r#"[{"id":1,"result":[]}]"#, "{condition}");
    }
}

#[test]
fn a_call_that_was_held_by_its_address_is_judged_again_by_its_method() {
    let mut held = session(r#"{"key":"rest:POST /rpc","state":"loading"}"#);
    let Decision::Mock(mut flight) = held.begin(request(ONE), HERE) else { panic!("it passed") };
    assert!(matches!(held.advance(&mut flight), Step::Park));
    held.take_recipe(session(r#"{"key":"jsonrpc:getTools","state":"error"}"#).recipe().cloned());
    held.release(None);
    assert!(matches!(held.advance(&mut flight), Step::Respond(_)));
}

#[test]
fn the_identity_call_may_be_named_by_its_address() {
    let mut session = session("");
    let rules = r#"{"call":"rest:POST /rpc","role":{"path":"result.role","values":["admin","guest"]}}"#;
    session.options.identity = Some(Rules::completed(rules).unwrap());
    session.take_recipe(Some(Recipe::parse(r#"{"version":3,"calls":[],"as":{"role":"guest"}}"#).unwrap()));
    let real = r#"{"id":9007199254740993,"result":{"role":"admin"}}"#;
    assert_eq!(answered(&mut session, ONE, 200, real).1, real.replace("admin", "guest"));
}
