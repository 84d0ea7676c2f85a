use maple_mock::codec::{self, Call, Purpose};

use crate::request;

fn calls(line: &str) -> Vec<Call> {
    codec::defaults().iter().find_map(|codec| codec.split(&request(line), &[])).unwrap().calls
}

fn keys(line: &str) -> String {
    calls(line).into_iter().map(|call| call.key).collect::<Vec<_>>().join(" ")
}

fn is_held(line: &str) -> bool {
    calls(line).iter().any(|call| call.write && call.purpose.may_save())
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
fn reads_sign_in_and_telemetry_are_not_held() {
    for line in [
        "OPTIONS /a",
        "POST /orders/search",
        "POST /index/_search",
        "POST /databases/7/query",
        "POST /pkg.Users/GetUser",
        "POST /v1/docs:batchGet",
        "POST /api/users.list",
        "POST /api/trpc/member.listAll",
        r#"POST /rpc {"jsonrpc":"2.0","method":"user.get"}"#,
        r#"POST /x {"query":"query Remove { a }"}"#,
        r#"POST /x {"query":"mutation M { signIn { a } }"}"#,
        r#"POST /x {"operationName":"FeedQuery","extensions":{"persistedQuery":{"sha256Hash":"a"}}}"#,
        "POST /api/auth/callback/credentials",
        "POST /api/auth/refresh",
        "POST /v1/accounts:signInWithPassword",
        "DELETE /session",
        "POST /v1/client/sessions/sess_2a1b3c4d/tokens",
        "POST /api/trpc/team.getMemberStatus",
        "POST /api/trpc/product.listForUser",
        "POST /g/collect",
        "POST /api/7/envelope/?sentry_key=a",
        "POST https://eu.i.posthog.com/e/",
        "POST /_vercel/insights/view",
    ] {
        assert!(!is_held(line), "{line}");
    }
}

#[test]
fn a_write_is_not_mistaken_for_any_of_them() {
    for line in [
        "PUT /search",
        "DELETE /api/token/7",
        "POST /lists",
        "POST /api/trpc/notification.read",
        "POST /api/trpc/token.revoke",
        "POST /search-alerts",
        "POST /pages/get-started",
        "POST /api/vitals",
        "DELETE /api/auth/sessions",
        r#"POST /saved {"name":"a","query":"{ users { id } }"}"#,
        r#"POST /x {"operationName":"DeleteSavedQuery","extensions":{"persistedQuery":{"sha256Hash":"a"}}}"#,
        "POST /boards/7/list",
        "POST /list-items",
        "POST /saved-search",
        "POST /search/save",
        "POST /notifications/read",
        "POST /notifications/read-all",
        "POST /getOrCreateUser",
        "POST /findAndModify",
        "POST /api/trpc/product.listForSale",
        "POST /api/nft/list-on-marketplace",
        "POST /users/7/token",
        "POST /api/tokens",
        "POST /api/events",
        "POST /api/sessions",
        "POST /payments/collect",
        "POST /analytics/dashboards",
        "POST /api/envelopes",
        "POST /files/photo.png",
        "POST /search _method=DELETE",
        "POST /api/trpc/list.create",
        r#"POST /rpc [{"jsonrpc":"2.0","method":"get"},{"jsonrpc":"2.0","method":"put"}]"#,
        r#"POST /query {"jsonrpc":"2.0","method":"remove"}"#,
        r#"POST /query {"query":"mutation Login { removeUser }"}"#,
        r#"POST /x {"query":"query A { a } mutation B { b }"}"#,
        r#"POST /query {"operationName":"Archive","extensions":{"persistedQuery":{"sha256Hash":"a"}}}"#,
    ] {
        assert!(is_held(line), "{line}");
    }
}

#[test]
fn a_server_action_is_known_by_its_id() {
    let mut action = request("POST /search []");
    action.headers.set("Next-Action", "7f3a");
    let call = codec::rest::split(&action).calls.remove(0);
    assert_eq!((call.operation.as_str(), call.write), ("server action 7f3a", true));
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
