//! Identity rules, the cookie, the flags header and vendors' answers, as plain data.
#![cfg(not(target_arch = "wasm32"))]

use maple_core::http::Headers;
use maple_core::json::Doc;
use maple_core::layers::{Identity, Rules, ShownAs, cookie, header, launchdarkly, ofrep};
use maple_core::recipe::Recipe;
use maple_core::reshape::Dialect;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn recipe(fields: Value) -> Recipe {
    let mut whole = json!({ "version": 3, "calls": [] });
    whole.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    Recipe::parse(&whole.to_string()).unwrap()
}

fn shown(identity: Value) -> ShownAs {
    ShownAs::of(&recipe(json!({ "as": identity }))).unwrap()
}

fn rules(rules: Value) -> Rules {
    Rules::completed(&rules.to_string()).unwrap()
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().copied().map(String::from).collect()
}

#[test]
fn a_hosts_rules_are_served_with_every_word_that_they_name() {
    let requires = json!({ "/api/audit/": { "roles": ["owner", "auditor"] }, "delete /a/:id": { "permission": "a:rm" } });
    let served = rules(json!({ "roles": ["owner"], "requires": requires })).to_json();
    let expected = json!({
        "role": { "values": ["owner", "auditor"] },
        "permissions": { "values": ["a:rm"] },
        "requires": { "rest:GET /api/audit": { "roles": ["owner", "auditor"] }, "rest:DELETE /a/:id": { "permission": "a:rm" } },
    });
    assert_eq!(served, expected.to_string());
    assert_eq!(Rules::completed(&served).unwrap().to_json(), served);
}

#[test]
fn wrong_rules_are_refused_by_name() {
    for (given, name) in [
        (json!([]), "identity must"),
        (json!({ "call": "session" }), "identity.call"),
        (json!({ "call": "trpc:me", "role": "role" }), "identity.role"),
        (json!({ "call": "trpc:me", "role": ["owner"] }), "identity.role"),
        (json!({ "permissions": [1] }), "identity.permissions"),
        (json!({ "requires": [] }), "identity.requires must"),
        (json!({ "requires": { "trpc:a": { "roles": "owner" } } }), r#"identity.requires["trpc:a"]"#),
    ] {
        let error = Rules::parse(&given.to_string()).err().unwrap();
        assert!(error.starts_with(name), "{error}");
    }
}

#[test]
fn the_identity_answer_changes_only_at_its_paths() {
    let rules =
        rules(json!({ "call": "trpc:me", "role": { "path": "u.0.role" }, "permissions": { "path": "can" } }));
    let shown = shown(json!({ "role": "gu\"est", "permissions": { "a": false, "c": true } }));
    for (dialect, real, told, missed) in [
        (
            Dialect::Json,
            r#"{"id": 9007199254740993, "u":[{"role":"owner"}], "can":["a","b"]}"#,
            r#"{"id": 9007199254740993, "u":[{"role":"gu\"est"}], "can":["b","c"]}"#,
            &[][..],
        ),
        (
            Dialect::Graphql,
            r#"{"data":{"u":[{"role":["x","y"]}],"can":{"a":true,"b":1.50}}}"#,
            r#"{"data":{"u":[{"role":["gu\"est"]}],"can":{"a":false,"b":1.50,"c":true}}}"#,
            &[],
        ),
        (
            Dialect::Superjson,
            r#"{"json":{"u":[{}]}}"#,
            r#"{"json":{"u":[{"role":"gu\"est"}],"can":["c"]}}"#,
            &[],
        ),
        (
            Dialect::Json,
            r#"{"u":null,"can":[{"id":1}]}"#,
            r#"{"u":null,"can":[{"id":1}]}"#,
            &["u.0.role", "can"],
        ),
        (Dialect::Json, "null", "null", &["u.0.role", "can"]),
    ] {
        let (body, paths) = shown.tell(&rules, real.into(), dialect);
        assert_eq!((String::from_utf8(body).unwrap().as_str(), paths), (told, strings(missed)));
    }
    let real = rules.real(Some(r#"{"data":{"u":[{"role":"owner"}],"can":{"a":true,"b":false}}}"#));
    assert_eq!(Identity::nullable(&real), r#"{"role":"owner","permissions":["a"]}"#);
}

#[test]
fn a_need_is_refused_only_when_it_is_known_to_be_unmet() {
    let rules = rules(json!({ "requires": {
        "/a/:id": { "roles": ["owner"] }, "/a/mine": { "permission": "p" }, "/b": { "roles": ["owner"], "permission": "p" },
    } }));
    let guest = Identity { role: Some("guest".into()), roles: None, permissions: Some(Vec::new()) };
    let (as_guest, with_p) = (json!({ "role": "guest" }), json!({ "permissions": { "p": true } }));
    for (path, identity, real, lacks) in [
        ("/a/7", &as_guest, None, true),
        ("/a/7", &json!({ "role": "owner" }), Some(&guest), false),
        ("/a/7", &with_p, None, false),
        ("/a/7", &with_p, Some(&guest), true),
        ("/a/mine", &as_guest, None, false),
        ("/a/mine", &as_guest, Some(&guest), true),
        ("/b", &as_guest, None, false),
        ("/b", &as_guest, Some(&guest), true),
        ("/b", &with_p, Some(&guest), false),
    ] {
        let need = rules.need(&format!("rest:GET {path}"), path).unwrap();
        assert_eq!(shown(identity.clone()).lacks(need, real), lacks, "{path} as {identity}");
    }
}

#[test]
fn a_servers_identity_is_displayed_in_its_own_form() {
    let shown = shown(json!({ "role": "guest", "permissions": { "a": false } }));
    let display = |real: &str, roles| shown.display(real.as_bytes(), &strings(roles)).map(String::from_utf8);
    let both = r#"{"role":"owner","roles":["owner"],"permissions":["a","b"]}"#;
    assert_eq!(
        display(both, &[]),
        Some(Ok(r#"{"role":"guest","roles":["guest"],"permissions":["b"]}"#.into()))
    );
    assert_eq!(
        display(r#"{"roles":[]}"#, &["guest"]),
        Some(Ok(r#"{"roles":["guest"],"permissions":[]}"#.into()))
    );
    assert_eq!((display(both, &["owner"]), display("null", &[])), (None, None));
}

#[test]
fn the_cookie_carries_what_a_server_evaluates() {
    let keys = ["rest:GET /a/7", "rest:GET /b", "any:writes", "rest:GET /c/:slug", "trpc:a"];
    let whole = recipe(
        json!({ "calls": keys.map(|key| json!({ "key": key, "state": "error" })), "request": "words" }),
    );
    assert_eq!(cookie::encode(&whole, &[]), None);
    let value = cookie::encode(&whole, &strings(&["rest:GET /a/:id", "rest:GET /c/first-post"])).unwrap();
    let cookies =
        Headers::from_iter([("cookie", format!("not-maple-mock=x; maple-mock={value}; b=2").as_str())]);
    let carried = cookie::of_request("https://app.example/", &cookies).unwrap();
    assert_eq!(
        carried.calls.iter().map(|call| &*call.key).collect::<Vec<_>>(),
        [keys[0], keys[2], keys[3], keys[4]]
    );
    assert_eq!(carried.request, None);
    let write = recipe(json!({ "calls": [{ "key": "rest:PUT /unseen", "state": "error" }] }));
    assert_eq!(cookie::encode(&write, &[]), None);
    assert!(cookie::encode(&write, &strings(&["rest:GET /a"])).is_some());
    let read = recipe(json!({ "calls": [{ "key": "trpc:unseen", "state": "empty" }] }));
    assert_eq!(cookie::encode(&read, &strings(&["rest:GET /a"])), None);
    assert_eq!(cookie::of_request("/?maple-mock=broken", &cookies), None);
    assert_eq!(
        cookie::line("maple-mock", None, true),
        "maple-mock=; Path=/; SameSite=Lax; Secure; Max-Age=0"
    );
}

#[test]
fn launchdarkly_is_claimed_at_its_own_hosts_or_the_one_given() {
    let poll = "/sdk/evalx/env/contexts/e30?withReasons=true";
    let polls = |host: &str, base| launchdarkly::is_poll("GET", &format!("https://{host}{poll}"), base);
    assert!(polls("app.launchdarkly.com", None) && polls("clientsdk.launchdarkly.com", None));
    assert!(!polls("app.launchdarkly.com.example", None) && !polls("app.example", None));
    assert!(polls("app.example/ld", Some("/ld/")) && !polls("app.example/ldap", Some("/ld")));
    assert!(launchdarkly::is_stream("https://clientstream.launchdarkly.com/eval/env/e30", None));
    assert!(!launchdarkly::is_stream("https://clientstream.launchdarkly.com/ping/env", None));
}

#[test]
fn a_vendors_answer_keeps_all_that_is_not_named() {
    let flags = Doc::parse(br#"{"a":true}"#).unwrap();
    let poll = br#"{"a":{"value":false,"version":4,"variation":1,"reason":{},"trackEvents":true},"b":{"value":1.50}}"#;
    assert_eq!(
        launchdarkly::write(Doc::parse(poll).unwrap().root(), flags.root()).unwrap(),
        r#"{"a":{"value":true,"version":9007199254740991,"flagVersion":4,"trackEvents":true},"b":{"value":1.50}}"#
    );
    let bulk = Doc::parse(br#"{"flags":[{"key":"a","errorCode":"GENERAL"},{"key":"b"}],"eventStreams":[1]}"#)
        .unwrap();
    assert_eq!(
        ofrep::write(&ofrep::Asked::All, 200, bulk.root(), flags.root()).unwrap(),
        r#"{"flags":[{"key":"a","value":true,"reason":"STATIC","variant":"maple-mock"},{"key":"b"}],"eventStreams":[1]}"#
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

    #[test]
    fn any_keys_survive_the_header_until_it_is_full(keys in prop::collection::btree_set(".{1,12}", 0..200)) {
        let keys: Vec<String> = keys.into_iter().collect();
        let value = header::write(&[keys.clone(), keys.clone()].concat());
        let read = header::read(&value);
        prop_assert!(value.len() < 4096 && value.bytes().all(|byte| byte.is_ascii_graphic()));
        prop_assert!(read == keys || (value.len() > 3900 && read.iter().all(|key| keys.contains(key))));
    }
}

#[test]
fn a_cookie_that_a_page_at_another_port_set_is_not_this_server_s() {
    let value =
        cookie::encode(&Recipe::parse(r#"{"version":2,"calls":[],"flags":{"a":true}}"#).unwrap(), &[])
            .unwrap();
    let cookies = format!("maple-mock-host=localhost:3000; maple-mock={value}");
    for (headers, is_read) in [
        ("host: localhost:3000", true),
        ("host: localhost:4000", false),
        ("host: localhost", false),
        (
            "host: localhost:4000\nreferer: http://localhost:3000/\nsec-fetch-mode: navigate\nsec-fetch-site: same-site",
            false,
        ),
        // The page's own API, and then three kinds of proxy.
        ("host: localhost:4000\norigin: http://localhost:3000\nsec-fetch-mode: cors", true),
        ("host: localhost:4000\nx-forwarded-host: localhost:3000", true),
        ("host: app:8080", true),
        ("host: localhost\nx-forwarded-for: 10.0.0.1", true),
    ] {
        let request = Headers::from_lines(&format!("cookie: {cookies}\n{headers}"));
        assert_eq!(cookie::of_request("/", &request).is_some(), is_read, "{headers}");
    }
    assert_eq!(
        [3000, 4000].map(|port| cookie::value(&cookies, &format!("localhost:{port}")).is_some()),
        [true, false]
    );
}
