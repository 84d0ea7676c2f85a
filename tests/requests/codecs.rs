use maple_core::codec::{self, Call, Purpose};

use crate::request;

fn calls(line: &str) -> Vec<Call> {
    codec::defaults().iter().find_map(|codec| codec.split(&request(line), &[])).unwrap().calls
}

fn keys(line: &str) -> String {
    calls(line).into_iter().map(|call| call.key).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_request_s_form_picks_its_codec() {
    for (line, expected) in [
        ("GET /api/trpc/a.b%2Cc?batch=1&input={}", "trpc:a.b trpc:c"),
        ("GET /api/trpc/a,b?batch=true", "trpc:a,b"),
        (r#"POST /rpc/a,b?batch=1 {"1":2}"#, "trpc:a trpc:b"),
        ("GET /api/jobs?batch=1", "rest:GET /api/jobs"),
        (r#"POST /api/jobs?batch=1 {"name":"a"}"#, "rest:POST /api/jobs"),
        (r#"POST /x {"query":"query A { a } query B { b }","operationName":"B"}"#, "graphql:B"),
        (
            r##"POST /x {"query":"# c\nfragment F on T { x } query A($v: I = {a: \"}\"}) @d { a }"}"##,
            "graphql:A",
        ),
        (
            r#"POST /x {"query":"{ __typename one: a(x: \"\"\"}\"\"\") @skip(if: true) { z } b }"}"#,
            "graphql:a,b",
        ),
        (r#"POST /x {"query":"\"Removes one\" mutation Remove(\"Which\" $id: ID) { a }"}"#, "graphql:Remove"),
        (
            r#"POST /x {"query":"\"\"\"a { b }\"\"\" fragment F on T { x } \"\"\"\n\"\"\" query A { a }"}"#,
            "graphql:A",
        ),
        (r#"POST /x {"query":"\"red shoes\""}"#, "rest:POST /x"),
        (r#"POST /x {"query":"\"red\" { shoes }"}"#, "rest:POST /x"),
        (
            r#"POST /x [{"jsonrpc":"2.0","method":"a.b"},{"jsonrpc":"2.0","id":1,"method":"c"}]"#,
            "jsonrpc:a.b jsonrpc:c",
        ),
        (r#"POST /x {"method":"a","params":[],"id":1}"#, "jsonrpc:a"),
        (r#"POST /x {"method":"card","id":1,"amount":5}"#, "rest:POST /x"),
        (r#"POST /x [{"jsonrpc":"2.0","method":"a"},7]"#, "jsonrpc:a rest:POST /x"),
        (
            r#"POST /v1/$batch {"requests":[{"id":"1","method":"get","url":"/me"},{"id":"2","method":"DELETE","url":"/v1/Items(3)"}]}"#,
            "rest:GET /v1/me rest:DELETE /v1/Items(:id)",
        ),
        (r#"POST /v1/$batch {"requests":[]}"#, "rest:POST /v1/$batch"),
        ("GET /x?query=query+A+%7Ba%7D", "graphql:A"),
        (r#"POST /x {"doc_id":"42","variables":{}}"#, "graphql:42"),
        (r#"POST /x operations=%7B%22query%22%3A%22mutation%20Up%7Ba%7D%22%7D&map=x"#, "graphql:Up"),
        (r#"POST /x {"query":"red shoes"}"#, "rest:POST /x"),
        (r#"POST /x {"query":"{app=\"web\"}"}"#, "rest:POST /x"),
        (r#"POST /x {"query":{"match_all":{}}}"#, "rest:POST /x"),
        (r#"POST /x {"documentId":"42"}"#, "rest:POST /x"),
        ("POST /photos/7 title=a&_method=delete", "rest:DELETE /photos/:id"),
        (r#"POST /photos/7 {"_method":"PUT"}"#, "rest:PUT /photos/:id"),
        ("GET /x?query=[1]&id=3", "rest:GET /x"),
    ] {
        assert_eq!(keys(line), expected, "{line}");
    }
}

#[test]
fn what_no_page_starts_without_is_not_data() {
    for path in [
        "/api/me",
        "/api/users/me",
        "/api/auth/session",
        "/config.json",
        "/locales/en.json",
        "/api/trpc/user.me",
        "/app.wasm",
    ] {
        assert_ne!(calls(&format!("GET {path}"))[0].purpose, Purpose::Data, "{path}");
    }
    for path in ["/api/users", "/api/user/7", "/api/sessions", "/_next/data/b/a.json", "/api/analytics"] {
        assert_eq!(calls(&format!("GET {path}"))[0].purpose, Purpose::Data, "{path}");
    }
}
