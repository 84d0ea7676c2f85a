use maple_core::resolve::{Decision, Peek, Peeked, Reading};

use crate::{HERE, exchange, json, request, session, text, typed};

const ONE: &str = r#"{"key":"any:reads","state":"one"}"#;

#[test]
fn json_keeps_its_guard_and_its_type() {
    for media_type in ["text/plain", "text/html", "application/x-amz-json-1.1", "application/json", ""] {
        for guard in ["", ")]}',\n", ")]}'\n", "while(1);", "for (;;);", "{}&& "] {
            let real = typed(media_type, format!(r#"{guard}["a","b"]"#));
            let response = exchange(&mut session(ONE), request("GET /a"), real).unwrap();
            assert_eq!(text(&response), format!(r#"{guard}["a"]"#));
            assert_eq!(response.headers.content_type(), media_type);
        }
    }
}

#[test]
fn so_does_a_graphql_answer() {
    let real = typed("text/html", r#"for(;;);{"data":{"a":["a","b"]}}"#);
    let response = exchange(&mut session(ONE), request("GET /x?query={a}"), real).unwrap();
    assert_eq!(
        (text(&response), response.headers.content_type()),
        (r#"for(;;);{"data":{"a":["a"]}}"#, "text/html")
    );
}

#[test]
fn a_guarded_answer_is_stored_masked_and_stands_in() {
    let mut first = session("");
    let real = typed("text/plain", ")]}',\n{\"token\":\"s3cret\",\"items\":[\"a\",\"b\"]}");
    exchange(&mut first, request("GET /a"), real);
    exchange(&mut first, request("GET /b"), typed("text/html", "<p>private</p>"));
    let stored = first.store(0);
    assert!(!stored.contains("s3cret") && !stored.contains("private"), "{stored}");
    let mut next = session(ONE);
    next.restore(&stored, false);
    let response = exchange(&mut next, request("GET /a"), json(503, "")).unwrap();
    assert!(text(&response).starts_with(")]}',\n{") && text(&response).ends_with(r#"["a"]}"#));
}

#[test]
fn what_says_that_it_is_a_stream_or_binary_is_not_looked_at() {
    for media_type in ["text/event-stream", "application/x-ndjson", "application/connect+json", "image/png"] {
        let mut session = session(ONE);
        let Decision::Mock(flight) = session.begin(request("GET /a"), HERE) else { panic!("it passed") };
        assert_eq!(session.reading(&flight, 200, &typed(media_type, "").headers), Reading::Through);
    }
}

#[test]
fn a_look_ends_at_the_first_byte_that_is_not_json() {
    for (pieces, is_json) in [
        (&["<"][..], false),
        (&["\n", " <!doctype"], false),
        (&["f", "o", "o"], false),
        (&["for(;;);", "x"], false),
        (&["whi", "le(1);", "\n", "["], true),
        (&["\u{feff}", "[1]\nP2:[3]"], true),
    ] {
        let mut peek = Peek::default();
        let found: Vec<_> =
            pieces.iter().filter_map(|piece| peek.push(piece.as_bytes(), piece.len())).collect();
        assert!(found == if is_json { vec![] } else { vec![Peeked::NotJson] }, "{pieces:?}");
    }
}

#[test]
fn a_framework_s_data_is_given_time_for_its_promises() {
    for (media_type, ms) in [("text/x-script", 30_000), ("text/sveltekit-data", 30_000), ("text/plain", 2000)]
    {
        let mut session = session(ONE);
        let Decision::Mock(flight) = session.begin(request("GET /a"), HERE) else { panic!("it passed") };
        assert_eq!(session.reading(&flight, 200, &typed(media_type, "").headers), Reading::Peek(ms));
    }
}
