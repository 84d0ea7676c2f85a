//! Seeded. `PROPTEST_CASES` raises the count.

use maple_core::codec::trpc::Lines;
use maple_core::codec::{Answer, Worth};
use maple_core::codec::{FrameRewriter, Slot};
use maple_core::recipe::{Entry, Recipe, State, Wanted, key, link, path};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{HERE, exchange, json, request, session};

const RECIPE: &str = r#"{"version":3,"calls":[{"key":"rest:GET /a/:id","state":"many","count":3,"query":{"a":1}}],"flags":{"a":1},"as":{"role":"x"},"route":"/#/a"}"#;

const STREAM: &str = r#"{"json":{"0":[[0],[null,0,0]],"1":[[0],[null,0,1]]}}
 {"json":[1,0,[[{"error":{"message":"é","code":-32003,"data":{"httpStatus":403}}}]]]}
{"json":[0,0,[[{"result":0}],["result",0,2]]]}
{"json":[2,0,[[{"data":0}],["data",0,3]]]}
{"json":[3,0,[[{"l":[{"id":1,"at":"1970-01-01T00:00:00.000Z"},{"id":2,"at":"1970-01-01T00:00:00.000Z"}],"p":0}],["p",0,4]]],"meta":{"values":{"2.0.0.l.0.at":["Date"],"2.0.0.l.1.at":["Date"]},"referentialEqualities":{"2.0.0.l.0.at":["2.0.0.l.1.at"]},"v":1}}
{"json":[4,0,[["東京"]]]}
"#;

/// Requests, each with an answer that it might get.
const EXCHANGES: [(&str, &str); 7] = [
    ("GET /a/7?page=1&cursor=%7B", r#"{"items":[{"id":1,"token":"a"}],"next":"/a?key=1"}"#),
    (
        r#"POST /api/trpc/a,getB?batch=1 {"0":{"json":1},"1":2}"#,
        r#"[{"result":{"data":{"json":[{"id":1}],"meta":{"values":{"0.id":["bigint"]}}}}}]"#,
    ),
    ("GET /api/trpc/getB,c?batch=1&input=%7B%220%22%3A1%7D", STREAM),
    (
        r#"POST /x [{"query":"query A($a: I = \"}\") { b: a { c } }","variables":{"a":[1]}},{"query":"mutation B { a }"}]"#,
        r#"[{"data":{"a":[{"id":"x"}]}}]"#,
    ),
    (r#"POST /rpc {"jsonrpc":"2.0","method":"get"}"#, r#"{"result":[1]}"#),
    (
        r#"POST /rpc [{"jsonrpc":"2.0","id":1,"method":"getA"},{"jsonrpc":"2.0","id":"b","method":"getB"}]"#,
        r#")]}'[{"id":"b","result":[{"id":1}]},{"id":1,"error":{"code":-32603}}]"#,
    ),
    (
        r#"POST /a/$batch {"requests":[{"id":"1","method":"get","url":"A(1)"},{"id":"2","dependsOn":["1"],"method":"get","url":"$1/B"}]}"#,
        r#"{"responses":[{"id":"2","status":200,"body":{"value":[{"id":1}]}},{"id":"1","status":404}]}"#,
    ),
];

/// A sample with a few bytes replaced, repeated or cut.
fn mutated(sample: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let byte = prop_oneof![any::<u8>(), select(br#""{}[],:\%&=?#/. 019-"#.to_vec())];
    (sample, prop::collection::vec((any::<Index>(), 0..4_usize, prop::collection::vec(byte, 0..3)), 0..4))
        .prop_map(|(sample, changes)| {
            let mut bytes = sample.into_bytes();
            for (at, cut, put) in changes {
                let at = at.index(bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + cut), put);
            }
            String::from_utf8_lossy(&bytes).into_owned()
        })
}

fn any_exchange() -> impl Strategy<Value = (&'static str, bool, String, String)> {
    select(EXCHANGES.to_vec()).prop_flat_map(|(line, answer)| {
        let (method, rest) = line.split_once(" /").unwrap();
        (
            Just(method),
            Just(answer == STREAM),
            mutated(Just(rest.to_owned())),
            mutated(Just(answer.to_owned())),
        )
    })
}

fn any_recipe() -> impl Strategy<Value = Recipe> {
    let entry = (
        "[a-z]{1,3}",
        select(State::ALL.to_vec()),
        prop::option::of(1..=10_000_u32),
        any::<Option<(String, String)>>(),
    );
    (prop::collection::vec(entry, 0..4), any::<Option<String>>()).prop_map(|(entries, request)| {
        let calls = entries.into_iter().enumerate().map(|(index, (name, state, count, query))| Entry {
            count,
            query: query.into_iter().map(|(name, value)| Wanted { name, value, quoted: true }).collect(),
            ..Entry::new(&format!("trpc:{name}{index}"), state)
        });
        Recipe { calls: calls.collect(), request, ..Recipe::default() }
    })
}

/// The page's stream, with the data of each call answered by itself.
fn rewritten(pieces: &[&[u8]]) -> Vec<u8> {
    let mut lines = Lines::opening(vec![Slot::Sent, Slot::Sent], false);
    let mut same = |_, answer: Answer| (answer.worth == Worth::Partial).then_some(answer);
    pieces.iter().flat_map(|piece| lines.push(piece, &mut same)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_link_round_trips(recipe in any_recipe(), rest in "(\\?[a-z]=[a-z%+]{0,3})?(#[a-z/]{0,3})?") {
        let url = format!("https://a.example/a{rest}");
        let linked = link::write(&url, Some(&recipe));
        prop_assert_eq!(link::read(&linked), Some(Ok(recipe)));
        prop_assert_eq!(link::write(&linked, None), url);
    }

    #[test]
    fn any_text_is_a_recipe_or_says_why_not(
        text in prop_oneof![any::<String>(), mutated(Just(RECIPE.to_owned())), mutated(Just(link::write("http://a/", Recipe::parse(RECIPE).ok().as_ref())))],
    ) {
        match link::read_pasted(&text) {
            Ok(recipe) => prop_assert_eq!(Recipe::parse(&recipe.to_json()), Ok(recipe)),
            Err(invalid) => prop_assert!(!invalid.issues.is_empty()),
        }
    }

    #[test]
    fn any_path_matches_its_own_key(given in prop_oneof![any::<String>(), mutated(Just("a/Products(1)/7.json/cus_a1b2c3/%E6%9D%B1".to_owned()))]) {
        let url = format!("https://a.example/{given}");
        prop_assert!(path::route_matches(&path::route(&url, &[]), &url));
        prop_assert!(key::typed(&given, State::Empty).is_ok_and(|entry| key::problem(&entry.key).is_none()) || key::problem(given.trim()).is_some());
    }

    #[test]
    fn any_exchange_settles_and_can_be_stored((method, streamed, rest, answer) in any_exchange(), status in select(vec![200, 200, 401, 500])) {
        let mut session = session(
            r#"{"key":"any:reads","state":"many","count":3},{"key":"trpc:a","state":"error"},{"key":"graphql:B","state":"invalid"}"#,
        );
        let mut asked = request(&format!("{method} /{rest}"));
        if streamed {
            asked.headers.set("trpc-accept", "application/jsonl");
        }
        for status in [200, status] {
            let response = exchange(&mut session, asked.clone(), json(status, &answer));
            prop_assert!(response.is_none_or(|response| (200..600).contains(&response.status)));
        }
        let mut next = crate::session("");
        next.restore(&session.store(0), false);
        prop_assert_eq!(next.snapshot(HERE.page).calls.len(), session.snapshot(HERE.page).calls.len());
    }

    #[test]
    fn a_stream_is_rewritten_the_same_however_it_is_cut(cuts in prop::collection::vec(0..STREAM.len(), 0..12)) {
        let mut cuts = [vec![0, STREAM.len()], cuts].concat();
        cuts.sort_unstable();
        let pieces: Vec<_> = cuts.windows(2).map(|cut| &STREAM.as_bytes()[cut[0]..cut[1]]).collect();
        prop_assert_eq!(String::from_utf8(rewritten(&pieces)).unwrap(), STREAM);
    }
}
