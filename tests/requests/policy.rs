//! What the safety policy passes, and why.

use maple_core::resolve::Options;
use maple_core::safety::{self, Evidence, Guess, Policy};

use crate::request;

const CONNECT: &str = "{}\n\tconnect-protocol-version: 1";

fn judged(options: &Options, policy: &Policy, line: &str) -> Option<Evidence> {
    let calls = options.split(&request(line), &[], policy).0.calls;
    calls.iter().map(|call| call.evidence).collect::<Option<Vec<_>>>()?.pop()
}

fn evidence(line: &str) -> Option<Evidence> {
    judged(&Options::default(), &Policy::default(), line)
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(ToString::to_string).collect()
}

#[test]
fn a_protocol_s_reads_pass_whatever_their_names() {
    for line in [
        "GET /members/7/delete",
        "HEAD /a",
        "OPTIONS /a",
        r#"QUERY /orders {"status":"open"}"#,
        "GET /api/trpc/member.remove",
        r#"POST /x {"query":"query Remove { a }"}"#,
    ] {
        assert_eq!(evidence(line), Some(Evidence::Protocol), "{line}");
    }
}

#[test]
fn published_conventions_pass() {
    for line in [
        "POST /orders/search",
        "POST /logs/_search {}",
        "POST /_msearch {}",
        r#"POST /db/_find {"selector":{}}"#,
        "POST https://app-dsn.algolia.net/1/indexes/*/queries?x-algolia-application-id=APP {}",
        "POST /1/indexes/shop/query {}\n\tX-Algolia-Application-Id: APP",
        r#"POST /multi-search {"queries":[{"indexUid":"shop"}]}"#,
        "POST /multi_search?x-typesense-api-key=k {}",
        "POST /v1/projects/p/databases/(default)/documents:runQuery {}",
        "POST /v1/projects/p/databases/(default)/documents/teams/a:runAggregationQuery {}",
        "POST /google.firestore.v1.Firestore/Listen/channel?VER=8 count=1",
        &format!("POST /shop.v1.Orders/GetOrder {CONNECT}"),
        &format!("POST /shop.v1.Orders/ListOrdersByCustomer {CONNECT}"),
        "POST /shop.Orders/SearchOrders x\n\tcontent-type: application/grpc-web+proto",
        "POST /twirp/shop.Orders/DescribeOrder {}",
        "POST / {}\n\tx-amz-target: DynamoDB_20120810.GetItem",
        r#"POST /rpc [{"jsonrpc":"2.0","method":"user.get"},{"jsonrpc":"2.0","method":"eth_getBalance"}]"#,
    ] {
        assert_eq!(evidence(line), Some(Evidence::Convention), "{line}");
    }
    assert_eq!(evidence("POST /ofrep/v1/evaluate/flags {}"), Some(Evidence::Flags));
    for line in [
        "POST /oauth/token grant_type=refresh_token&refresh_token=a",
        r#"POST /auth/v1/token?grant_type=refresh_token {"refresh_token":"a"}"#,
    ] {
        assert_eq!(evidence(line), Some(Evidence::Renewal), "{line}");
    }
    for line in [
        "POST https://eu.i.posthog.com/e/",
        "POST /api/7/envelope/?sentry_key=a",
        "POST /tunnel {\"sent_at\":\"x\",\"dsn\":\"y\"}\n{}",
        "POST /g/collect?v=2&tid=G-1&cid=1",
        r#"POST /v1/traces {"resourceSpans":[]}"#,
        "POST /_vercel/insights/view",
    ] {
        assert_eq!(evidence(line), Some(Evidence::Telemetry), "{line}");
    }
}

#[test]
fn no_name_lets_a_request_through() {
    for line in [
        "POST /api/todo/list",
        "POST /api/search-settings",
        "POST /api/getOrders",
        "POST /api/track",
        "POST /telemetry",
        "POST /v1/traces {}",
        "POST /api/booking/session",
        "POST /api/settings/login",
        "DELETE /api/projects/acme/token",
        r#"POST /api/auth/logout {"refresh_token":"a"}"#,
        "POST /api/auth/logout grant_type=refresh_token",
        "POST /api/auth/refresh",
        "POST /oauth/token grant_type=password",
        "POST /_next/anything",
        "POST /api/orders?sentry_key=a",
        "PUT https://api.segment.io/v1/t",
        "POST https://not-doubleclick.net/a",
        "POST /1/indexes/shop/query {}",
        "POST /1/indexes/shop/batch?x-algolia-application-id=APP {}",
        "POST /v1/projects/p/databases/d/documents:commit {}",
        "POST /v1/jobs/7:runQuery {}",
        "POST /google.firestore.v1.Firestore/Write/channel count=1",
        "POST /shop.Orders/GetOrder {}",
        &format!("POST /shop.Homes/ListProperty {CONNECT}"),
        &format!("POST /shop.Homes/ListAddress {CONNECT}"),
        &format!("POST /shop.Homes/ListHomeForBuyers {CONNECT}"),
        &format!("POST /shop.Users/GetOrMakeUser {CONNECT}"),
        r#"POST /rpc {"jsonrpc":"2.0","method":"delete_getBackups"}"#,
        r#"POST /rpc [{"jsonrpc":"2.0","method":"get"},{"jsonrpc":"2.0","method":"put"}]"#,
        r#"POST /x {"operationName":"FeedQuery","extensions":{"persistedQuery":{"sha256Hash":"a"}}}"#,
        r#"POST /saved {"name":"a","query":"{ users { id } }"}"#,
    ] {
        assert_eq!(evidence(line), None, "{line}");
    }
}

#[test]
fn what_a_protocol_calls_a_mutation_is_one_at_any_address() {
    for line in [
        "PUT /search",
        "GET /teams/2?_method=DELETE",
        "POST /search _method=DELETE",
        "POST /search []\n\tnext-action: 7f3a",
        "POST /api/trpc/search",
        "POST /api/trpc/listProperty",
        r#"POST /search {"jsonrpc":"2.0","method":"remove"}"#,
        r#"POST /search {"query":"mutation GetUser { login }"}"#,
        r#"POST /x {"query":"query A { a } mutation B { b }"}"#,
        "GET /x?query=mutation+A+%7Ba%7D",
    ] {
        assert_eq!(evidence(line), None, "{line}");
    }
}

#[test]
fn a_declaration_covers_what_it_names_and_no_neighbour() {
    let options = Options {
        reads: strings(&["rest:POST /api/get*", "order.totals", "rest:POST /host-rpc"]),
        mutations: strings(&["rest:GET /api/unsubscribe", "rest:POST /api/getTicket"]),
        ..Options::default()
    };
    let reviewer =
        strings(&["rest:POST /page", "action:7f3a", "jsonrpc:sum", "rest:POST /posts/:id/related"]);
    let policy = Policy { reviewed: [&[], &reviewer], ..options.policy() };
    for (line, passes) in [
        ("POST /api/getOrders", true),
        ("POST /api/trpc/order.totals", true),
        (r#"POST /host-rpc {"jsonrpc":"2.0","method":"any"}"#, true),
        ("POST /posts/7/related", true),
        ("POST /page a=1", true),
        ("POST /page []\n\tnext-action: 7f3a", true),
        (r#"POST /rpc {"jsonrpc":"2.0","method":"sum"}"#, true),
        ("POST /api/getTicket", false),
        ("GET /api/unsubscribe", false),
        ("DELETE /page", false),
        ("POST /page _method=DELETE", false),
        ("POST /page []\n\tnext-action: other", false),
        (r#"POST /page {"jsonrpc":"2.0","method":"remove"}"#, false),
        (r#"POST /rpc [{"jsonrpc":"2.0","method":"sum"},{"jsonrpc":"2.0","method":"remove"}]"#, false),
    ] {
        assert_eq!(judged(&options, &policy, line), passes.then_some(Evidence::Declared), "{line}");
    }
}

#[test]
fn a_get_that_signs_out_is_told_from_an_icon() {
    for (path, expected) in [
        ("/index.php?action=logout", true),
        ("/logout.php", true),
        ("/users/sign_out", true),
        ("/api/auth/session/destroy", true),
        ("/api/trpc/auth.logOut", true),
        ("/icons/logout.svg", false),
        ("/src/Logout.tsx", false),
        ("/api/auth/session", false),
    ] {
        let (options, request) = (Options::default(), request(&format!("GET {path}")));
        let call = &options.split(&request, &[], &options.policy()).0.calls[0];
        assert_eq!(safety::signs_out(call, &request), expected, "{path}");
    }
}

#[test]
fn a_name_only_chooses_the_suggestion() {
    for (line, expected) in [
        ("POST /api/getOrders", Guess::Reads),
        ("POST /api/trpc/order.list", Guess::Reads),
        ("POST /api/totals", Guess::Unknown),
        ("POST /api/auth/refresh", Guess::Unknown),
        ("POST /api/getOrCreateUser", Guess::Writes),
        ("POST /api/list?action=delete", Guess::Writes),
        ("POST /api/track", Guess::Writes),
        ("POST /api/trpc/order.ship", Guess::Writes),
        ("PUT /api/list", Guess::Writes),
    ] {
        let (options, request) = (Options::default(), request(line));
        assert_eq!(
            safety::guess(&options.split(&request, &[], &options.policy()).0.calls[0], &request),
            expected,
            "{line}"
        );
    }
}
