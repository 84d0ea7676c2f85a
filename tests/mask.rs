//! The masker: what it takes out, and the ordinary data that it must leave alone.
#![cfg(not(target_arch = "wasm32"))]

use std::time::{Duration, Instant};

use maple_core::http::encode;
use maple_core::mask;
use maple_core::recipe::{Recipe, link};
use maple_core::reshape::Dialect;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

/// A prefix and some letters and digits. No whole key is written here, so that scanners pass this file.
fn fake(prefix: &str, length: usize) -> String {
    prefix.chars().chain("Zq7Xk2Vm9Rb4Tn6W".chars().cycle().take(length)).collect()
}

fn keys() -> Vec<String> {
    let listed = "sk-proj- 156,sk-proj- 24,sk-ant-api03- 95,sk-ant- 30,sk- 48,AKIA 16,ASIA 16,AIza 35,npm_ 36,\
        ghp_ 36,github_pat_ 82,glpat- 20,xoxb- 40,xoxp- 40,sk_live_ 24,whsec_ 32,hf_ 34,SG. 66,shpat_ 32,\
        dop_v1_ 64,lin_api_ 40,pypi-AgEIcHlwaS5vcmc 60,ya29. 90,eyJhbGci.eyJzdWIi. 43";
    let key = |(prefix, length): (&str, &str)| fake(prefix, length.parse().unwrap());
    listed.split(',').map(|row| key(row.split_once(' ').unwrap())).collect()
}

fn body(given: &Value) -> Value {
    serde_json::from_str(&mask::json(given.to_string().as_bytes(), Dialect::Json).unwrap()).unwrap()
}

/// Each line has `@@` where its secret stands.
fn assert_masked(lines: &[&str], secret: &str) {
    for line in lines {
        let (given, masked) = (line.replace("@@", secret), line.replace("@@", "masked"));
        assert_eq!(mask::text(&given), masked);
        assert_eq!(mask::text(&masked), masked);
        assert_eq!(body(&json!({ "message": given })), json!({ "message": masked }));
    }
}

#[test]
fn a_vendors_key_is_masked_wherever_it_stands() {
    let lines = [
        "@@",
        "Incorrect key provided: @@. Find yours in the settings.",
        "(@@), \"@@\" and é@@é",
        "GET https://api.example/v1/@@?page=2 failed",
        "/login?next=%2Fa%3Fq%3D@@%26page%3D2",
        r"first line\n@@\nthird line",
    ];
    assert_masked(&lines, &["sk_live", "_abcdefghijkl"].concat());
    keys().iter().for_each(|key| assert_masked(&lines, key));
    assert_masked(&["Posting to https://hooks.slack.com/services/@@ failed"], &fake("T01/B02/", 24));
}

#[test]
fn every_listed_shape_is_found() {
    let rows =
        include_str!("../src/core/mask/gitleaks.rs").lines().filter_map(|line| line.split_once("new(\""));
    let rows: Vec<_> = rows.map(|(_, row)| row.split_once("\", ").unwrap()).collect();
    assert!(rows.len() > 100);
    for (prefix, rest) in rows {
        let key = fake(prefix, rest.split(',').next().unwrap().parse::<usize>().unwrap().max(8));
        let masked = mask::text(&format!("It is {key} now"));
        assert!(masked.ends_with("masked now") && !masked.contains("Zq"), "{key}: {masked}");
    }
}

#[test]
fn a_value_is_masked_by_the_name_that_text_gives_it() {
    let lines = [
        "Server=db;User Id=app;Password=@@;Encrypt=true",
        "Password=@@;Server=db",
        "Driver={ODBC};Uid=app;Pwd={@@};",
        "host=db password=@@ user=app",
        "cache:6380,password=@@,ssl=True",
        "DefaultEndpointsProtocol=https;AccountName=a;AccountKey=@@;EndpointSuffix=example",
        "Could not reach postgres://app:@@@db:5432/shop, retrying",
        "redis://:@@@cache",
        "See https://a.example/x?tab=2&api_key=@@&page=1 (or https://a.example/?token=@@).",
        "<a href=\"/x?a=1&amp;access_token=@@&amp;b=2\">",
        "/in?next=%252Fa%253Ftoken%253D@@%2526tab%253D2&b=1",
        "Authorization: Bearer @@\nAccept: */*",
        "curl -H 'Authorization: Token @@' -H \"X-Api-Key: @@\" --password=@@",
        "Sent Bearer @@, and got 401",
        "SMTP_PASS=@@\nexport DB_PASSWORD=\"@@\"",
        "Login failed. Password: @@, user: robin",
        "Invalid API key: @@",
        "The password is @@, or try --password @@",
        r#"400: {"user":"robin","clientSecret":"@@"} at line 2"#,
        r#"Sent "{\"apiKey\":\"@@\",\"page\":2}" twice"#,
        "{ headers: { authorization: 'Bearer @@' }, token: '@@' }",
    ];
    assert_masked(&lines, "hunter2x");
    assert_masked(
        &["Server=db; Password=@@;", "Password=@@;Server=db", "password: \"@@\""],
        "open, sesame & more",
    );
    assert_masked(&["https://a.example/?token=@@&b=1", "amqp://app:@@@queue"], "a%26b%40c%20d");
    assert_masked(&[r#"got {"secret":"@@"}"#], r#"a\"b"#);
    assert_masked(&["Authorization: Basic @@", "with Basic @@."], "cm9iaW46aHVudGVyMg==");
    assert_masked(&["postgres://app:@@@db/shop"], "a#b/c,d");
    assert_masked(&["Cookie: @@\nHost: a"], "sid=abc; theme=dark");
    let opaque =
        ["Token @@ has expired", "The API key is @@.", "https://@@@errors.example/1", "at /cb?code=@@&a=1"];
    assert_masked(&opaque, &fake("", 24));
}

#[test]
fn a_pem_block_is_masked_whole_or_cut_short() {
    let (begin, line) = (["-----BEGIN RSA PRIVATE", " KEY-----"].concat(), fake("MII", 61));
    for newline in ["\n", "\r\n", "\\n", " "] {
        let cut = [&begin, line.as_str(), &line].join(newline);
        assert_masked(&["Bad key @@ in the file"], &cut);
        assert_masked(
            &["Bad key @@ in the file"],
            &format!("{cut}{newline}AB=={newline}{}", begin.replace("BEGIN", "END")),
        );
    }
}

#[test]
fn ordinary_text_is_left_alone() {
    for line in [
        "Password must be 8 characters",
        "Password: must be 8 characters. Password: required",
        r#"422 {"password":"is too short"}"#,
        "Invalid token: expired. Basic authentication needs a Bearer token.",
        "SyntaxError: Unexpected token '<', \"<!DOCTYPE \"... is not valid JSON",
        "Unexpected token: punc1 at token.js:12:5, in getToken (https://a.example/token.js:3:14)",
        "token=undefined, token: [object Object], password=****, secret=${SECRET}, ?token=<yours>",
        "passengers=2&bypass=cache&passRate=0.9&compass=north&boardingPass=A12&max_tokens=4096",
        "/orders?code=EU&key=A&ticket=PROJ-1234&session=morning&pageToken=Zq7Xk2Vm9Rb4Tn6W",
        "550e8400-e29b-41d4-a716-446655440000 da39a3ee5e6b4b0d3255bfef95601890afd80709",
        "cus_QXg1o8vcGmoR32 re_3MtwBwLkdIwHu7ix28a3tqPa ext_1MtwBwLkdIwHu7ix28a3 01ARZ3NDEKTSV4RRFFQ69G5FAV",
        "eyJpZCI6MTIzLCJkaXIiOiJuZXh0In0= Y3Vyc29yOnYyOpHOAAE=",
        "npm_config_registry sk-admin-dashboard-header task-proj-Zq7Xk2Vm9Rb4Tn6WZq7X ASIAPACIFIC",
        "ssh://git@example.com/a.git https://example.com:8080/@robin mailto:robin@example.com",
        "Leave `Password=` and 'token=' out of it",
        "Reset password: https://a.example:8080/@robin or http://[::1]/@vite, pass=3 fail=1",
        "WWW-Authenticate: Bearer realm=\"api\"",
        "It must start with -----BEGIN CERTIFICATE----- and end likewise. 100% of C:\\new\\tokens",
    ] {
        assert_eq!(mask::text(line), line);
    }
    let picture = format!("data:image/png;base64,{}/{}+A==", fake("", 200), fake("EAAA", 30));
    assert_eq!(mask::text(&picture), picture);
}

#[test]
fn a_body_keeps_its_types_and_identities() {
    let opaque = fake("", 24);
    for (given, masked) in [
        (
            json!({ "refreshtoken": "a", "password1": "b", "smtpPass": "c", "db_pw": "d", "auth": opaque }),
            json!({ "refreshtoken": "masked", "password1": "masked", "smtpPass": "masked", "db_pw": "masked", "auth": "masked" }),
        ),
        (json!({ "Name": "DB_PASSWORD", "Value": "a" }), json!({ "Name": "DB_PASSWORD", "Value": "masked" })),
        (json!({ "cvv": 123, "token": null }), json!({ "cvv": 0, "token": null })),
        (
            json!({ "tokens": [{ "id": "a", "value": "b" }, "c"] }),
            json!({ "tokens": [{ "id": "a", "value": "masked" }, "masked"] }),
        ),
        (json!([["x-api-key", opaque]]), json!([["x-api-key", "masked"]])),
        (
            json!([r#"[{"pwd":1,"a":"{\"secret\":\"b\"}"}]"#]),
            json!([r#"[{"pwd":0,"a":"{\"secret\":\"masked\"}"}]"#]),
        ),
        (json!({ "mnemonic": "must ".repeat(12).trim() }), json!({ "mnemonic": "masked" })),
    ] {
        assert_eq!(body(&given), masked);
    }
    let ordinary = json!({
        "id": opaque, "key": opaque, "code": opaque, "nextpagetoken": opaque, "cursor": opaque, "auth": "oauth2",
        "hasPassword": true, "token_type": "a", "passwordMinLength": 8, "fields": ["password", "email"],
        "passengers": "2", "bypass": "a", "passRate": "9", "boardingPass": "A12", "pass": 12,
        "errors": { "password": ["Password must be 8 characters"] },
    });
    assert_eq!(body(&ordinary), ordinary);
    let spelled = "\u{feff} {\"a\" : 10.50, \"b\":\"\\u00e9\",\"token\":\"c\"}";
    assert_eq!(
        mask::json(spelled.as_bytes(), Dialect::Json).unwrap(),
        spelled[3..].replace("\"c\"", "\"masked\"")
    );
    assert_eq!(mask::json(b"<html>", Dialect::Json), None);
}

#[test]
fn secrets_that_are_names_stay_apart_and_keep_their_annotations() {
    let (one, other) = (fake("ghp_", 36), fake("npm_", 36));
    let given = json!({
        "json": { &one: { "at": "2026" }, &other: 2, "token": null },
        "meta": { "values": { format!("{one}.at"): ["Date"], "token": ["undefined"] } },
    });
    let masked = mask::json(given.to_string().as_bytes(), Dialect::Superjson).unwrap();
    assert!(!masked.contains("Zq7"), "{masked}");
    let masked: Value = serde_json::from_str(&masked).unwrap();
    let names: Vec<_> = masked["json"].as_object().unwrap().keys().collect();
    assert_eq!(names.len(), 3);
    assert_eq!(
        masked["meta"]["values"],
        json!({ format!("{}.at", names[0]): ["Date"], "token": ["undefined"] })
    );
}

#[test]
fn an_address_loses_its_secrets_and_names_them() {
    let (key, code) = (fake("AIza", 35), fake("", 20));
    let inner = |query: &str| encode(&format!("/a?tab=2{query}"));
    let via = |query: &str| encode(&format!("https://b.example/in?to={}", inner(query)));
    let state = link::encode(&Recipe { request: Some(key.clone()), ..Recipe::default() });
    for (given, kept, names) in [
        (
            "/a?b=%7e+&API_KEY=x#access_token=x&view=list".into(),
            "/a?b=%7e+#view=list".into(),
            "API_KEY,access_token",
        ),
        ("/#/a?user%5Bpassword%5D=x&t=eyJa.b.c".into(), "/#/a".into(), "user[password],t"),
        (format!("/cb?code={code}&key={code}&q={key}&pin=1234&{key}"), "/cb".into(), "code,key,q,pin,masked"),
        ("/cb?code=abc123&state=xyz".into(), "/cb?state=xyz".into(), "code"),
        (format!("/in?next={}&b=1", inner("&token=x")), format!("/in?next={}&b=1", inner("")), "token"),
        (
            format!("/in?next={}", encode(&inner("&token=x"))),
            format!("/in?next={}", encode(&inner(""))),
            "token",
        ),
        (format!("/in?next={}", via(&format!("&code={code}"))), format!("/in?next={}", via("")), "code"),
        ("/in?next=/a?token=x&b=1".into(), "/in?next=%2Fa&b=1".into(), "token"),
        (format!("/in?state={state}&input={}", encode(r#"{"token":"x"}"#)), "/in".into(), "state,input"),
        (
            format!("/in?u={}", encode("https://a:b@c/")),
            format!("/in?u={}", encode("https://c/")),
            "the user name and password",
        ),
        (
            "https://robin:p@ss@a.example/@b".into(),
            "https://a.example/@b".into(),
            "the user name and password",
        ),
        (format!("/reset/{key}/new"), "/reset/masked/new".into(), "part of the path"),
    ] as [(String, String, &str); _]
    {
        let masked = mask::address(&given);
        assert_eq!((masked.value, masked.left_out.names().join(",")), (kept, names.into()), "{given}");
    }
}

#[test]
fn a_parameter_is_judged_by_its_value_too() {
    for url in [
        "https://a.example/orders?code=EU&key=A&ticket=12&session=2026-spring&auth=1&pin=top",
        "/a?code=SUMMER2024&state=CA&ticket=PROJ-1234&key=newCheckoutFlowForEveryone&sid=100245",
        "/a?cookies=false&token=&pageToken=Zq7Xk2Vm9Rb4Tn6W&id=550e8400-e29b-41d4-a716-446655440000",
        "/a?next=%2Fb%3Fcode%3DEU&q=reset+password&&#/c?",
    ] {
        assert_eq!(mask::address(url), mask::Masked { value: url.to_owned(), left_out: Default::default() });
    }
}

#[test]
fn a_recipe_loses_its_secrets_and_can_still_be_read() {
    let key = fake("sk_live_", 24);
    let given = json!({
        "version": 3,
        "calls": [
            { "key": "rest:GET https://a:b@api.example/rows?api_key=one&code=EU", "state": "empty" },
            { "key": "rest:GET https://api.example/rows?api_key=two&code=EU", "state": "many" },
            { "key": format!("rest:POST /hooks/{key}/run"), "state": "error", "query": { "next": "/a?token=x" } },
        ],
        "flags": { "new-password-form": "variant-b", "pay": { "keys": [key] }, "mapsApiKey": fake("", 20), "tokens": 5 },
        "route": format!("/keys/{key}"),
        "request": format!("no rows for {key} please"),
    });
    let given = Recipe::parse(&given.to_string()).unwrap();
    assert_eq!(link::read(&link::write("/", Some(&given))), Some(Ok(given.clone())));

    let shared = link::share("/a?maple-mock-id=1&token=x", &given);
    assert!(shared.link.starts_with("/a?maple-mock="));
    let expected = json!({
        "version": 3,
        "calls": [
            { "key": "rest:GET /rows", "state": "empty", "query": { "code": "EU" }, "origin": "https://api.example" },
            { "key": "rest:POST /hooks/:id/run", "state": "error" },
        ],
        "flags": { "new-password-form": "variant-b", "tokens": 5 },
        "route": "/keys/:id",
        "request": "no rows for masked please",
    });
    assert_eq!(link::read(&shared.link).unwrap().unwrap().to_json(), expected.to_string());
    let said = "Left out as secret: token, the user name and password, api_key, part of the path, next, \
        the flag pay, the flag mapsApiKey, part of the sentence.";
    assert_eq!(shared.left_out.sentence().unwrap(), said);
}

const PIECES: [&str; 30] = [
    "token",
    "password",
    "code",
    "Cookie",
    "Bearer ",
    "Authorization: ",
    "eyJ",
    "sk-proj-",
    "pat",
    "-----BEGIN A-----",
    "://",
    "@",
    "=",
    ":",
    "?",
    "&",
    ";",
    "#",
    "/",
    ".",
    " ",
    "\"",
    "{",
    "\\",
    "%",
    "25",
    "%3D",
    "é",
    "a",
    "Zq7Xk2Vm9Rb4Tn6W",
];

#[test]
fn text_that_nearly_matches_everywhere_takes_linear_time() {
    let time = |text: &str| {
        let start = Instant::now();
        std::hint::black_box((mask::text(text), mask::address(text)));
        start.elapsed()
    };
    let units = [
        "eyJ-",
        "pat.",
        "sk-proj-",
        "token a-",
        "token: a ",
        "token:a/",
        "token=\"must a ",
        "?code=a",
        "a://",
        "\\",
        "%25",
        "-----BEGIN A----- ",
        "?a=/",
        "=",
        " ",
    ];
    for unit in units {
        let [small, large] = [2_000, 32_000].map(|bytes| unit.repeat(bytes / unit.len()));
        // A busy machine only adds time, so one quick try is proof. Quadratic time would be 256 times as long.
        assert!((0..5).any(|_| time(&large) < time(&small) * 48 + Duration::from_millis(1)), "{unit}");
    }
}

fn any_text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..16).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_around_a_key_hides_it(before in any_text(), after in any_text()) {
        let given = format!("{before} ghp_{} {after}", "Hy3".repeat(12));
        prop_assert!(!mask::text(&given).contains("Hy3"), "{}", mask::text(&given));
        prop_assert!(!mask::address(&given).value.contains("Hy3"));
        let masked = body(&json!({ &given: [given] })).to_string();
        prop_assert!(!masked.contains("Hy3"));
    }

    #[test]
    fn an_address_is_changed_only_if_that_is_said(given in any_text()) {
        let masked = mask::address(&given);
        prop_assert_eq!(masked.value == given, masked.left_out.names().is_empty(), "{}", masked.value);
    }
}
