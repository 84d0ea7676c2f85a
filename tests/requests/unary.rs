//! The protocols that are keyed as REST is, and fail in a form of their own.

use maple_core::http::Response;

use crate::{exchange, json, request, session, text, typed};

fn failed(state: &str, line: &str) -> Response {
    let mut session = session(&format!(r#"{{"key":"any:writes","state":"{state}"}}"#));
    session.history_state = || {
        Some(r#"{"page":{"component":"A","url":"/a","props":{"errors":{"old":"x"},"n":1},"mergeProps":["n"]}}"#.into())
    };
    exchange(&mut session, request(line), json(200, "sent")).unwrap()
}

#[test]
fn a_failure_has_its_protocol_s_code() {
    let connect = failed("invalid", "POST /a.B/Put {}\n\tconnect-protocol-version: 1");
    assert_eq!(connect.status, 400);
    assert_eq!(text(&connect), r#"{"code":"invalid_argument","message":"Unprocessable Content"}"#);
    let twirp = failed("not-found", "POST /twirp/a.B/Put {}");
    assert_eq!((twirp.status, text(&twirp)), (404, r#"{"code":"not_found","msg":"Not Found"}"#));
    let grpc = failed("not-found", "POST /a.B/Put x\n\tcontent-type: application/grpc-web-text");
    assert_eq!((grpc.status, grpc.headers.get("grpc-status"), text(&grpc)), (200, Some("5"), ""));
}

#[test]
fn grpc_web_s_one_message_is_reshaped_and_a_stream_of_them_is_not() {
    let frame = |flags: u8, text: &str| [&[flags, 0, 0, 0, text.len() as u8], text.as_bytes()].concat();
    let (two, end) = (frame(0, r#"{"items":[1,2]}"#), frame(0x80, "grpc-status: 0"));
    let emptied = |body: Vec<u8>| {
        let asked = request("POST /a.B/GetItems x\n\tcontent-type: application/grpc-web+json");
        let mut session = session(r#"{"key":"any:reads","state":"empty"}"#);
        exchange(&mut session, asked, typed("application/grpc-web+json", body)).unwrap().body
    };
    assert_eq!(
        emptied([two.clone(), end.clone()].concat()),
        [frame(0, r#"{"items":[]}"#), end.clone()].concat()
    );
    let stream = [two.clone(), two, end].concat();
    assert_eq!(emptied(stream.clone()), stream);
}

#[test]
fn an_invalid_inertia_form_gets_its_page_again_with_errors() {
    let response = failed("invalid", "POST /a {\"name\":\"\"}\n\tx-inertia: true\n\tx-inertia-error-bag: b");
    let page =
        r#"{"component":"A","url":"/a","props":{"n":1,"errors":{"b":{"name":"This value is not valid."}}}}"#;
    assert_eq!(
        (response.status, response.headers.get("x-inertia"), text(&response)),
        (200, Some("true"), page)
    );
    assert!(text(&failed("invalid", "DELETE /a\n\tx-inertia: true")).contains(r#""errors":{"message":"#));
    assert_eq!(failed("error", "POST /a {}\n\tx-inertia: true").status, 500);
}
