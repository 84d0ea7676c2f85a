use std::time::Instant;

use maple_core::http::{Headers, Request};
use maple_core::recipe::Recipe;
use maple_core::resolve::Options;
use maple_core::safety::Policy;

use crate::{exchange, json, request, sent_body, session, text, typed};

const JSON: &str = r#"POST /shop/$batch {"requests":[
{"id":"a","method":"post","url":"Orders","atomicityGroup":"g","body":{"note":"x"}},
{"id":"b","method":"delete","url":"Carts(1)","atomicityGroup":"g"},
{"id":"c","method":"get","url":"Totals","dependsOn":["g"]},
{"id":"d","method":"get","url":"$c/Lines"},
{"id":"e","method":"get","url":"Products?$top=2"}]}"#;

fn http(id: &str, message: &str) -> String {
    format!("Content-Type: application/http\r\nContent-ID: {id}\r\n\r\n{message}")
}

fn mixed(boundary: &str, sections: &[String]) -> String {
    let sections: String = sections.iter().map(|text| format!("--{boundary}\r\n{text}\r\n")).collect();
    format!("{sections}--{boundary}--\r\n")
}

fn change_set(sections: &[String]) -> String {
    format!("Content-Type: multipart/mixed; boundary=b_set\r\n\r\n{}", mixed("b_set", sections))
}

fn products(id: &str) -> String {
    let head = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 20";
    http(id, &format!("{head}\r\n\r\n{{\"value\":[{{\"ID\":1}}]}}"))
}

fn multipart() -> Request {
    let writes = [http("1", "POST Orders HTTP/1.1\r\n\r\n{}"), http("2", "DELETE Carts(1) HTTP/1.1\r\n\r\n")];
    let read = http("3", "GET Products?$filter=ID gt 0 HTTP/1.1\r\n\r\n");
    Request {
        headers: Headers::from_lines("content-type: multipart/mixed;boundary=\"b\""),
        body: Some(mixed("b", &[change_set(&writes), read]).into_bytes()),
        ..request("POST /shop/$batch")
    }
}

#[test]
fn a_failed_part_takes_its_group_and_its_dependents_with_it() {
    let calls = r#"{"key":"rest:POST /shop/Orders","state":"invalid"},{"key":"rest:GET /shop/Products","state":"empty"}"#;
    let sent = sent_body(&mut session(calls), request(JSON)).unwrap();
    assert_eq!(sent, r#"{"requests":[{"id":"e","method":"get","url":"Products?$top=2"}]}"#);
    let real = json(200, r#"{"responses":[{"id":"e","status":200,"body":{"value":[{"ID":1}]}}]}"#);
    let response = exchange(&mut session(calls), request(JSON), real).unwrap();
    let body: serde_json::Value = serde_json::from_slice(&response.body).unwrap();
    let items = body["responses"].as_array().unwrap();
    assert_eq!(
        items.iter().map(|item| item["status"].clone()).collect::<Vec<_>>(),
        [422, 424, 424, 424, 200]
    );
    assert_eq!(items[0]["body"]["error"]["details"][0]["target"], "note");
    assert_eq!(items[4]["body"].to_string(), r#"{"value":[]}"#);
}

#[test]
fn a_change_set_with_a_failed_part_is_unsent_and_has_one_error() {
    let calls = r#"{"key":"rest:DELETE /shop/Carts(:id)","state":"forbidden"}"#;
    let sent = sent_body(&mut session(calls), multipart()).unwrap();
    assert_eq!(sent, mixed("b", &[http("3", "GET Products?$filter=ID gt 0 HTTP/1.1\r\n\r\n")]));
    let real = typed("multipart/mixed; boundary=r", mixed("r", &[products("3")]));
    let response = exchange(&mut session(calls), multipart(), real).unwrap();
    let statuses: Vec<_> = text(&response).lines().filter(|line| line.starts_with("HTTP/")).collect();
    assert_eq!(statuses, ["HTTP/1.1 403 Forbidden", "HTTP/1.1 200 OK"]);
}

#[test]
fn a_multipart_answer_is_reshaped_beside_a_change_set() {
    let saved = change_set(&[http("2", "HTTP/1.1 204 No Content\r\n\r\n"), products("1")]);
    let real = typed("multipart/mixed; boundary=r", mixed("r", &[saved, products("3")]));
    let mut session = session(r#"{"key":"rest:GET /shop/Products","state":"empty"}"#);
    let response = exchange(&mut session, multipart(), real).unwrap();
    let body = text(&response);
    let bodies: Vec<_> = body.lines().filter(|line| line.starts_with('{')).collect();
    assert_eq!(bodies, [r#"{"value":[{"ID":1}]}"#, r#"{"value":[]}"#]);
    assert!(body.contains("204 No Content") && !body.contains("Content-Length"), "{body}");
}

#[test]
fn a_batch_cut_anywhere_settles() {
    let (whole, real) =
        (multipart().body.unwrap(), mixed("r", &[change_set(&[products("1")]), products("3")]));
    for end in 0..whole.len().max(real.len()) {
        let cut = |bytes: &[u8], close: &str| [&bytes[..end.min(bytes.len())], close.as_bytes()].concat();
        let asked = Request { body: Some(cut(&whole, "\r\n--b--")), ..multipart() };
        let real = typed("multipart/mixed; boundary=r", cut(real.as_bytes(), "\r\n--r--"));
        let response = exchange(&mut session(r#"{"key":"any:reads","state":"empty"}"#), asked, real);
        assert_eq!(response.map(|response| response.status), Some(200), "{end}");
    }
}

#[test]
fn each_part_is_judged_by_itself() {
    let whole = ["rest:POST /shop/$batch".to_owned()];
    let writes = |policy: Policy| -> Vec<bool> {
        let calls = Options::default().split(&multipart(), &[], &policy).0.calls;
        calls.iter().map(|call| call.is_write()).collect()
    };
    assert_eq!(writes(Policy::default()), [true, true, false]);
    assert_eq!(writes(Policy { reads: &whole, ..Policy::default() }), [false; 3]);
    assert_eq!(writes(Policy { mutations: &whole, ..Policy::default() }), [true; 3]);
    // Only the host can vouch for a mutation.
    assert_eq!(writes(Policy { reviewed: [&whole, &[]], ..Policy::default() }), [false, true, false]);
}

#[test]
fn a_batch_that_is_failed_by_its_own_key_fails_whole() {
    let mut session = session(r#"{"key":"rest:POST /shop/$batch","state":"error"}"#);
    assert_eq!(exchange(&mut session, multipart(), json(200, "")).unwrap().status, 500);
}

#[test]
fn a_failed_part_is_not_sent_in_an_odd_batch() {
    let failing = || session(r#"{"key":"rest:DELETE /shop/Carts(:id)","state":"error"}"#);
    let no_id = r#"POST /shop/$batch {"requests":[{"method":"delete","url":"Carts(1)"}]}"#;
    assert_eq!(sent_body(&mut failing(), request(no_id)), None);
    for odd in [change_set(&[]), http("1", "GET Products\r\n\r\n")] {
        let body = mixed("b", &[odd, http("2", "DELETE Carts(1) HTTP/1.1\r\n\r\n")]);
        assert_eq!(sent_body(&mut failing(), Request { body: Some(body.into()), ..multipart() }), None);
    }
}

#[test]
fn a_recipe_cannot_vouch_for_a_delete_by_naming_its_batch() {
    for state in [r#""slow","delayMs":0"#, r#""empty","list":"responses""#] {
        let key = r#""rest:POST /shop/$batch""#;
        let recipe = format!(r#"{{"version":4,"reads":[{key}],"calls":[{{"key":{key},"state":{state}}}]}}"#);
        let mut session = session("");
        session.take_recipe(Some(Recipe::parse(&recipe).unwrap()));
        session.start_guarding();
        assert_eq!(sent_body(&mut session, request(JSON)), None, "{state}");
    }
}

#[test]
fn a_batch_s_body_is_not_read_again_for_each_part() {
    let part = r#"{"id":"a","method":"post","url":"Orders","body":{"payment_method":"card"}}"#;
    let batch = request(&format!(r#"POST /shop/$batch {{"requests":[{}]}}"#, [part; 2000].join(",")));
    let start = Instant::now();
    assert_eq!(Options::default().split(&batch, &[], &Policy::default()).0.calls.len(), 2000);
    assert!(start.elapsed().as_secs() < 10);
}
