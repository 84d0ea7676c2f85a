//! What holds for any body. `PROPTEST_CASES` raises the number of cases.

use maple_core::http::Headers;
use maple_core::json::Doc;
use maple_core::recipe::BodyState::{self, *};
use maple_core::reshape::{Dialect, Options, failure, identities, reshape, reshape_head, sample};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{column, distinct};

const STATES: [BodyState; 6] = [Empty, One, Many, Long, Sparse, Mixed];
const NAMES: &str = "id _id key slug name title body email url website price total count size page per_page offset from to \
    next nextCursor has_more last first links rel meta data items edges nodes node cursor endCursor pageInfo type __typename \
    included users userId labels errors field u1 u2 7 2024-01-01 json values path code number owner a.b é\"\\";
const TEXTS: &str = "|a|7|0|a b|Ada 2|next|19.99|2024-01-31|0000-00-00T|a@b.test|/t/7|http://a.test|https://a.test/7/?a#b|VXNlcjox|\
    cus_QXg1o8vc|1da148b4-cef5-41e4-ac24-3c970e4a436a|<b>a b</b>|a < b > c|東京|😭|a\n|\"|\\|a\\7|\u{1}7|a.pdf|d/a.pdf|d e/a b|a\\a b|=|Date|set";

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

/// A bare `&str` strategy would compile its pattern for every case.
fn like(pattern: &str) -> impl Strategy<Value = String> + use<> {
    prop::string::string_regex(pattern).unwrap()
}

fn scalar() -> impl Strategy<Value = Value> {
    let numbers = [
        "0",
        "1",
        "2",
        "7",
        "137",
        "-1",
        "10.50",
        "1e3",
        "1700000000",
        "18446744073709551615",
        "99999999999999999999",
    ];
    prop_oneof![
        1 => select(vec![Value::Null, true.into(), false.into()]),
        2 => select(numbers.to_vec()).prop_map(|number| serde_json::from_str(number).unwrap()),
        2 => select(TEXTS.split('|').collect::<Vec<_>>()).prop_map(Value::from),
    ]
}

fn value() -> impl Strategy<Value = Value> {
    scalar().prop_recursive(5, 60, 6, |inner| {
        let name = select(NAMES.split(' ').map(String::from).collect::<Vec<_>>());
        let object = prop::collection::vec((name, inner.clone()), 0..7).prop_map(Value::from_iter).boxed();
        prop_oneof![
            3 => object.clone(),
            2 => prop::collection::vec(object, 0..4).prop_map(Value::from),
            1 => prop::collection::vec(inner, 0..4).prop_map(Value::from),
        ]
    })
}

/// Anything made of JSON Schema's words, sensible or not.
fn schema() -> impl Strategy<Value = Value> {
    const KEYWORDS: &str = "type type properties properties items required enum const allOf anyOf oneOf $ref nullable \
        minimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems uniqueItems pattern format example \
        additionalProperties prefixItems discriminator propertyName id name data total next";
    const WORDS: &str = "object array string integer number null id name # #/properties/id #/items date-time email \
        ^(a|[^b-]){2,}\\d+$ ((a{999}){999})[ (?<";
    let word = select(WORDS.split(' ').collect::<Vec<_>>()).prop_map(Value::from);
    prop_oneof![word, scalar()].prop_recursive(5, 40, 5, |inner| {
        let keyword = select(KEYWORDS.split(' ').map(String::from).collect::<Vec<_>>());
        prop_oneof![
            3 => prop::collection::vec((keyword, inner.clone()), 0..6).prop_map(Value::from_iter),
            1 => prop::collection::vec(inner, 0..3).prop_map(Value::from),
        ]
    })
}

fn reshaped(body: &[u8], state: BodyState, options: &Options) -> Vec<u8> {
    reshape(body, state, options).unwrap().body.unwrap_or(body.to_vec())
}

/// Each place in a value with the type there. The items of a list, or of a map, share one place.
fn places(value: &Value, path: String, found: &mut Vec<(String, std::mem::Discriminant<Value>)>) {
    match value {
        Value::Null => return,
        Value::Array(items) => items.iter().for_each(|item| places(item, format!("{path}[]"), found)),
        Value::Object(members) => {
            for (name, member) in members {
                let is_id = name.bytes().any(|byte| byte.is_ascii_digit())
                    || member.get("id").or(member.get("_id")).is_some();
                places(member, format!("{path}/{}", if is_id { "*" } else { name }), found);
            }
        }
        _ => {}
    }
    found.push((path, std::mem::discriminant(value)));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_result_is_json_of_the_same_types_every_time(body in value(), state in select(&STATES[..]), pretty: bool) {
        let text = if pretty { format!("{body:#}") } else { body.to_string() };
        let options = Options { count: Some(6), ..Options::default() };
        let bytes = reshaped(text.as_bytes(), state, &options);
        prop_assert_eq!(&bytes, &reshaped(text.as_bytes(), state, &options));
        let (mut before, mut after) = (Vec::new(), Vec::new());
        places(&body, String::new(), &mut before);
        places(&serde_json::from_slice(&bytes).unwrap(), String::new(), &mut after);
        // A record that loses or gains its id moves between `*` and its name.
        let alike = |a: &str, b: &str| a.split('/').count() == b.split('/').count()
            && a.split('/').zip(b.split('/')).all(|(a, b)| a == b || a.starts_with('*') || b.starts_with('*'));
        for (path, kind) in after {
            prop_assert!(before.iter().any(|old| old.1 == kind && alike(&old.0, &path)), "{path} in {}", String::from_utf8_lossy(&bytes));
        }
    }

    #[test]
    fn untouched_bytes_are_identical(items in prop::collection::vec(value(), 0..4), state in select(&STATES[..])) {
        let (head, tail) = ("\u{feff} { \"z\" : 9007199254740993,\r\n\"\\u0061\":10.50, \"items\" : ", " ,\"e\":\"\\ud83d\\/\"}\n");
        let bytes = reshaped(format!("{head}{}{tail}", json!(items)).as_bytes(), state, &Options::default());
        prop_assert!(bytes.starts_with(head.as_bytes()) && bytes.ends_with(tail.as_bytes()));
    }

    #[test]
    fn identities_are_unique(ids in prop::collection::hash_set(like("[0-9]{1,20}|[a-f0-9]{8}|[ -~]{1,12}|\\PC{1,4}"), 1..6), numeric: bool, extra in scalar()) {
        let id = |id: &String| id.parse::<u64>().ok().filter(|number| numeric && number.to_string() == *id).map_or(json!(id), Value::from);
        let body = Value::from_iter(ids.iter().map(|text| json!({ "id": id(text), "x": extra })));
        let many: Value = serde_json::from_slice(&reshaped(body.to_string().as_bytes(), Many, &Options::default())).unwrap();
        prop_assert_eq!(distinct(&column(&many, "/id")), 50, "{}", many);
    }

    #[test]
    fn mutated_bytes_give_json_or_an_error(
        body in value(), meta in value(), earlier in value(),
        mutations in prop::collection::vec((any::<Index>(), select(&b"\"\\,:[]{}u0 \xFF"[..])), 0..3),
        state in select(&STATES[..]), dialect in 0..3_usize,
        url in select(&["", "?page=2", "/users?id=7&limit=2", "?cursor=%"][..]),
        header in like("(content-range|link|x-total|x-pagination): ([0-9*/ <>;,\"{}=-]|rel=next|18446744073709551615){0,8}"),
        list in prop::option::weighted(0.1, select(&["", "items", "data.0", "items.links"][..])),
    ) {
        let (dialect, body) = [
            (Dialect::Json, body.clone()),
            (Dialect::Graphql, json!({ "data": body })),
            (Dialect::Superjson, json!({ "json": body, "meta": { "values": meta, "referentialEqualities": { "items": ["data", "0"], "data": ["items.0"] } } })),
        ][dialect].clone();
        let mut bytes = body.to_string().into_bytes();
        for (at, byte) in mutations {
            *at.get_mut(&mut bytes) = byte;
        }
        let (headers, earlier) = (Headers::from_lines(&header), earlier.to_string());
        let options = Options { count: Some(5), find_shared: true, url, list, dialect, headers: Some(&headers), recording: Some(earlier.as_bytes()), ..Options::default() };
        reshape_head(&headers, state, &options);
        prop_assert!(identities(&bytes, dialect).is_empty() || Doc::parse(&bytes).is_ok());
        match reshape(&bytes, state, &options) {
            Ok(reshaped) => prop_assert!(Doc::parse(reshaped.body.as_deref().unwrap_or(&bytes)).is_ok(), "{}", String::from_utf8_lossy(&reshaped.body.unwrap())),
            Err(error) => prop_assert!(serde_json::from_slice::<Value>(&bytes).is_err(), "{}", error.message()),
        }
        let hints = failure::Hints { recorded: Some(&bytes), request_body: Some(earlier.as_bytes()), ..Default::default() };
        for status in [422, 500] {
            prop_assert!(serde_json::from_slice::<Value>(&failure::body(status, &hints).1).is_ok());
        }
    }

    #[test]
    fn any_schema_gives_json(body in value(), schema in schema(), state in select(&STATES[..]), superjson: bool) {
        let shape = json!({ "schema": schema, "error": schema, "superjson": superjson }).to_string();
        let shape = shape.as_bytes();
        let given = (body.to_string().into_bytes(), Dialect::Json);
        for (body, dialect) in sample(shape).into_iter().chain([given]) {
            let options = Options { count: Some(4), shape: Some(shape), dialect, ..Options::default() };
            prop_assert!(serde_json::from_slice::<Value>(&reshaped(&body, state, &options)).is_ok());
        }
        let hints = failure::Hints { shape: Some(shape), request_body: Some(b"a=1"), ..Default::default() };
        prop_assert!(serde_json::from_slice::<Value>(&failure::body(422, &hints).1).is_ok());
    }

    #[test]
    fn the_index_accepts_what_serde_json_does(text in like("([\\[\\]{},: \"\\\\a1.e-]|null|\"a\"|\\\\u0061){0,12}")) {
        prop_assert_eq!(Doc::parse(text.as_bytes()).is_ok(), serde_json::from_str::<Value>(&text).is_ok());
    }
}
