use maple_core::recipe::{Recipe, State, key, link};

const JSON: &str =
    r#"{"version":2,"calls":[{"key":"rest:GET /api/projects","state":"empty"}],"route":"/projects"}"#;
/// How every Maple writes `JSON` in a link.
const ENCODED: &str = "eyJ2ZXJzaW9uIjoyLCJjYWxscyI6W3sia2V5IjoicmVzdDpHRVQgL2FwaS9wcm9qZWN0cyIsInN0YXRlIjoiZW1wdHkifV0sInJvdXRlIjoiL3Byb2plY3RzIn0";

fn recipe() -> Recipe {
    Recipe::parse(JSON).unwrap()
}

fn problems(json: &str) -> Vec<String> {
    Recipe::parse(json).unwrap_err().issues.into_iter().map(|issue| issue.path).collect()
}

#[test]
fn a_link_is_base64url_of_the_json() {
    assert_eq!((recipe().to_json(), link::encode(&recipe())), (JSON.to_owned(), ENCODED.to_owned()));
}

#[test]
fn fields_are_written_in_order_and_unknown_ones_dropped() {
    let given = r#"{"request":"r","route":"/a","as":{"permissions":{"p":false},"role":"x","y":1},"flags":{"f":[1.0]},"z":1,"calls":[],"version":1}"#;
    let written = r#"{"version":2,"calls":[],"flags":{"f":[1.0]},"as":{"role":"x","permissions":{"p":false}},"route":"/a","request":"r"}"#;
    assert_eq!(Recipe::parse(given).unwrap().to_json(), written);
}

#[test]
fn version_3_is_written_only_when_needed() {
    let version =
        |entry: &str| Recipe::parse(&format!(r#"{{"version":3,"calls":[{{{entry}}}]}}"#)).unwrap().version();
    assert_eq!(version(r#""key":"trpc:a","state":"mixed""#), 2);
    assert_eq!(version(r#""key":"trpc:a","state":"offline""#), 3);
    assert_eq!(version(r#""key":"any:reads","state":"empty""#), 3);
    for modifier in [
        r#""count":3"#,
        r#""delayMs":0"#,
        r#""skip":1"#,
        r#""query":{"a":1}"#,
        r#""list":"a""#,
        r#""origin":"http://a""#,
    ] {
        assert_eq!(version(&format!(r#""key":"trpc:a","state":"many",{modifier}"#)), 3, "{modifier}");
    }
}

#[test]
fn every_problem_is_listed() {
    let calls = r#"[{"key":"Rest:a","state":"gone","count":10001,"delayMs":600001,"status":200,"times":0,"query":{"a":[]},"origin":"a.example"},5]"#;
    let expected = "calls.0.key calls.0.state calls.0.count calls.0.delayMs calls.0.status calls.0.times calls.0.query.a calls.0.origin calls.1 flags as route request";
    let json =
        format!(r#"{{"version":3,"calls":{calls},"flags":{{" ":1}},"as":{{}},"route":"a","request":null}}"#);
    assert_eq!(problems(&json).join(" "), expected);
    assert_eq!(problems(r#"{"version":"2"}"#), ["version", "calls"]);
    assert_eq!(problems(r#"{"version":5,"calls":7}"#), ["version"]);
}

#[test]
fn a_key_repeats_only_in_version_3_and_with_another_target() {
    let twice = |version, extra| {
        format!(
            r#"{{"version":{version},"calls":[{{"key":"a:b","state":"one"}},{{"key":"a:b","state":"one"{extra}}}]}}"#
        )
    };
    assert_eq!(problems(&twice(2, r#","query":{"a":1}"#)), ["calls.1.key"]);
    assert_eq!(problems(&twice(3, "")), ["calls.1.key"]);
    assert!(Recipe::parse(&twice(3, r#","query":{"a":1}"#)).is_ok());
}

#[test]
fn limits_are_refused_by_name() {
    let calls = (0..501).map(|n| format!(r#"{{"key":"a:{n}","state":"one"}}"#)).collect::<Vec<_>>().join(",");
    assert!(
        Recipe::parse(&format!(r#"{{"version":2,"calls":[{calls}]}}"#))
            .unwrap_err()
            .message()
            .contains("500 calls")
    );
    assert!(Recipe::parse(&" ".repeat(300_000)).unwrap_err().message().contains("256 KB"));
    assert!(link::decode(&"A".repeat(600_000)).unwrap_err().message().contains("256 KB"));
}

#[test]
fn what_a_person_pastes_opens() {
    let url = format!("https://a.example/projects?maple-mock={ENCODED}");
    for pasted in [
        format!("\u{feff}{}\r\n", JSON.replace(',', ",\r\n  ")),
        format!("  '{JSON}' "),
        format!("```json\n{JSON}\n```"),
        JSON.replace("GET /api/projects", "get /api/projects/"),
        format!("“{ENCODED}”"),
        format!("<{url}>"),
        format!("{url}="),
        format!("{url}%3D"),
        format!("{url}%253D)."),
        format!("{}\r\n{}", &url[..70], &url[70..]),
        format!("https://a.example/#/projects?maple-mock={ENCODED}"),
    ] {
        assert_eq!(link::read_pasted(&pasted), Ok(recipe()), "{pasted}");
    }
}

#[test]
fn standard_base64_is_read_even_after_a_query_parser() {
    let recipe = Recipe { request: Some("???>>>???>>>".into()), ..Recipe::default() };
    let standard = link::encode(&recipe).replace('-', "+").replace('_', "/");
    assert!(standard.contains('+') && standard.contains('/'));
    assert_eq!(link::decode(&standard), Ok(recipe.clone()));
    assert_eq!(link::decode(&standard.replace('+', " ")), Ok(recipe));
}

#[test]
fn an_unreadable_link_says_why() {
    let why = |value: &str| link::decode(value).unwrap_err().message();
    assert_eq!(why(""), "the recipe is empty");
    assert!(why("a$b").contains("not base64url"));
    assert!(why(&ENCODED[..40]).contains("not valid JSON"));
}

#[test]
fn writing_leaves_the_rest_of_the_address_as_it_is() {
    for (before, after) in [("/a", ""), ("/a?q=a+b%2c&&flag", "#x?y=%7e"), ("/?a=1", "#/teams/7?tab=2")] {
        let url = format!("https://a.example{before}{after}");
        let linked = link::write(&link::write_id(&url, "abc"), Some(&recipe()));
        let joint = if before.contains('?') { '&' } else { '?' };
        assert_eq!(linked, format!("https://a.example{before}{joint}maple-mock={ENCODED}{after}"));
        assert_eq!(link::write(&linked, None), url);
    }
}

#[test]
fn a_typed_key_needs_no_codec_or_method() {
    let typed =
        |text| key::typed(text, State::Error).map(|entry| (entry.key, entry.origin, entry.query.len()));
    assert_eq!(typed("\u{a0}/api/a/ ?b"), Ok(("rest:GET /api/a".into(), None, 1)));
    assert_eq!(typed(" /api/a/ "), Ok(("rest:GET /api/a".into(), None, 0)));
    assert_eq!(
        typed("delete https://API.example/a/:id?force=1"),
        Ok(("rest:DELETE /a/:id".into(), Some("https://api.example".into()), 1))
    );
    assert!(typed("projects").is_err() && typed("any:thing").is_err());
}

#[test]
fn reads_and_copies_need_version_4() {
    let json = r#"{"version":4,"calls":[],"reads":["rest:POST /api/totals"],"copies":{"4821933":"1"}}"#;
    assert_eq!(
        Recipe::parse(&json.replace("rest:POST /api/totals", "post /api/totals/")).unwrap().to_json(),
        json
    );
    assert_eq!(Recipe::parse(&json.replace(":4,", ":3,")).unwrap().to_json(), r#"{"version":2,"calls":[]}"#);
    let invalid =
        Recipe::parse(r#"{"version":4,"calls":[],"reads":["totals"],"copies":{"7":1}}"#).unwrap_err();
    assert_eq!(
        invalid.issues.iter().map(|issue| issue.path.as_str()).collect::<Vec<_>>(),
        ["reads.0", "copies.7"]
    );
}

#[test]
fn a_recipe_may_have_comments_a_fence_or_floats() {
    let plain = r#"{"version":3,"request":"a // b /* \" */","calls":[{"key":"rest:GET /a","state":"many","count":5}]}"#;
    for given in [
        plain.replace('3', "3.0").replace('5', "5.00"),
        format!(
            "// Don't \"quote\" é\r\n{}/* end */",
            plain.replace(r#""calls""#, "/* a\n * b */ // c\n\"calls\"")
        ),
        format!("```jsonc\n// a\n{plain}\n```"),
        format!("Run \"this:\n```sh\nls\n```\nwith {{this}}:\n\n  ~~~JSON\n{plain}\n  ~~~\nThanks."),
    ] {
        assert_eq!(Recipe::parse(&given), Ok(Recipe::parse(plain).unwrap()), "{given}");
        assert_eq!(link::read_pasted(&given), Recipe::parse(plain), "{given}");
    }
    let broken = Recipe::parse("```\n// a\n{\"version\":3,\n}\n```").unwrap_err().message();
    assert!(broken.contains("a trailing comma at line 4"), "{broken}");
    assert_eq!(problems(r#"{"version":3.5,"calls":[]}"#), ["version"]);
}
