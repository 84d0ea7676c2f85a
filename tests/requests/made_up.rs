//! A made-up id is found however it is written, and is never turned into a real one in a write.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use maple_core::http::Request;
use maple_core::json::Doc;
use maple_core::reshape::MadeUp;
use maple_core::resolve::{Decision, Session, Step, Writes};
use maple_core::safety::MadeUpIds;
use serde_json::Value;

use crate::{HERE, exchange, json, request, session};

fn ledger(ids: &[(&str, &str)]) -> MadeUpIds {
    let mut ledger = MadeUpIds::default();
    ledger.add(
        ids.iter().map(|(id, source)| MadeUp { id: id.to_string(), source: source.to_string() }).collect(),
        &[],
    );
    ledger
}

/// A session that sends every write that it may, and the rows that `many` made of some.
fn under_many(rows: &str) -> (Session, Vec<Value>) {
    let mut session = session(r#"{"key":"rest:GET /rows","state":"many","count":8}"#);
    session.options.writes = Writes::Send;
    let body = exchange(&mut session, request("GET /rows"), json(200, rows)).unwrap().body;
    (session, serde_json::from_slice(&body).unwrap())
}

/// The path that the server is asked for, if the request is sent.
fn sent(session: &mut Session, line: &str) -> Option<String> {
    let request = request(line);
    let url = match session.begin(request.clone(), HERE) {
        Decision::Pass(_) => request.url,
        Decision::Mock(mut flight) => match session.advance(&mut flight) {
            Step::Send(changes) => changes.url.unwrap_or(request.url),
            _ => return None,
        },
    };
    Some(url.replace(crate::ORIGIN, ""))
}

#[test]
fn an_id_is_found_in_any_encoding() {
    let ledger = ledger(&[("4821933", "1"), ("docs/a b-2.txt", "docs/a b.txt")]);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    gzip.write_all(br#"{"ids":[4821933]}"#).unwrap();
    let gzip = gzip.finish().unwrap();
    let named = flate2::GzBuilder::new().extra(*b"ab").filename("ids.json").comment("by hand");
    let mut named = named.write(Vec::new(), flate2::Compression::best());
    named.write_all(br#"{"ids":[4821933]}"#).unwrap();
    let bodies: [Vec<u8>; 14] = [
        named.finish().unwrap(),
        br#"{"id":4821933}"#.into(),
        br#"{"note":"see\n4821933"}"#.into(),
        br#"{"path":"docs\/a\u0020b-2.txt"}"#.into(),
        br#"{"json":"{\"path\":\"docs\\/a b-2.txt\"}"}"#.into(),
        b"path=docs%2Fa+b-2.txt".into(),
        b"next=%2Ffiles%3Fpath%3Ddocs%252Fa%2520b-2.txt".into(),
        format!(r#"{{"id":"{}"}}"#, STANDARD.encode("Member:4821933")).into(),
        format!("data={}", URL_SAFE_NO_PAD.encode(r#"{"member":4821933}"#)).into(),
        r#"{"id":4821933}"#.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"--b\r\nname: file\r\n\r\n", &gzip[..], b"\r\n--b--"].concat(),
        gzip,
        // Protobuf, with the id as a varint; then MessagePack.
        vec![0x08, 0xAD, 0xA7, 0xA6, 0x02],
        [&[0x81, 0xA2, b'i', b'd', 0xCE][..], &4_821_933_u32.to_be_bytes(), &[0x01]].concat(),
    ];
    for body in bodies {
        assert!(ledger.in_write(&request("POST /a"), &body).is_some(), "{}", String::from_utf8_lossy(&body));
    }
    let uuids =
        self::ledger(&[("0b0e8a52-7c1d-4f6e-9a3b-5d2c7e9f1a44", "0b0e8a52-7c1d-4f6e-9a3b-000000000001")]);
    assert!(uuids.in_write(&request("DELETE /a/0B0E8A527C1D4F6E9A3B5D2C7E9F1A44"), b"").is_some());
    assert!(ledger.in_write(&request("DELETE /a\n\tx-member: 4821933"), b"").is_some());
    for body in [r#"{"id":48219331}"#, r#"{"id":"a4821933"}"#, r#"{"path":"docs/a b.txt"}"#] {
        assert_eq!(ledger.in_write(&request("POST /a"), body.as_bytes()), None, "{body}");
    }
}

#[test]
fn only_a_read_with_no_word_of_writing_is_given_the_real_id() {
    let (mut session, rows) = under_many(r#"[{"id":1}]"#);
    let id = &rows[3]["id"];
    for (line, expected) in [
        (format!("GET /rows/{id}?sort=update_time"), Some("/rows/1?sort=update_time")),
        (format!("POST /rows/{id}/search {{}}"), Some("/rows/1/search")),
        (format!("GET /rows/{id}/delete"), None),
        (format!("GET /rows/{id}/merge_requests?include=lock"), Some("/rows/1/merge_requests?include=lock")),
        (format!("GET /rows/{id}?op=bulk_delete"), None),
        (format!("GET /rows/{id}/deletemember"), None),
        (format!("GET /rows/{id} \n\tx-http-method-override: DELETE"), None),
        (format!(r#"POST /search {{"action":"delete","id":{id}}}"#), None),
        (format!("GET /removeRow?id={id}"), None),
        (format!("GET /rows?action=archive&id={id}"), None),
        (format!(r#"POST /todo/list {{"id":{id}}}"#), None),
        (format!(r#"POST /api/trpc/listProperty {{"id":{id}}}"#), None),
        ("GET /rows/1/delete".to_owned(), Some("/rows/1/delete")),
    ] {
        assert_eq!(sent(&mut session, &line).as_deref(), expected, "{line}");
    }
}

#[test]
fn a_copy_cannot_be_written_by_any_name_that_a_real_row_has() {
    let (mut session, rows) =
        under_many(r#"[{"path":"docs/a.txt","size":4},{"path":"docs/b.txt","size":9}]"#);
    let copy = rows[4]["path"].as_str().unwrap();
    assert_eq!(sent(&mut session, &format!("GET /files/{copy}")).as_deref(), Some("/files/docs/a.txt"));
    assert_eq!(sent(&mut session, &format!("DELETE /files/{copy}")), None);
    assert!(sent(&mut session, "DELETE /files/docs/a.txt").is_some());

    let (mut session, rows) = under_many(r#"[{"id":1,"title":"Blue team"},{"id":2,"title":"Red team"}]"#);
    assert_eq!(rows[2]["title"], "Blue team");
    for line in [
        "DELETE /teams/Blue%20team",
        "POST /teams/drop?title=Blue+team",
        r#"POST /drop {"title":"Blue team"}"#,
    ] {
        assert_eq!(sent(&mut session, line), None, "{line}");
    }
    assert!(session.take_untold()[0].contains("may be a real record or one that the mock made up"));
    assert!(sent(&mut session, "GET /search?q=Blue+team").is_some());
    assert!(sent(&mut session, r#"PUT /teams/1 {"title":"Blue team"}"#).is_some());
}

#[test]
fn a_secret_that_rows_are_known_by_is_not_stored() {
    let keys = ["a8f5f167f44f4964e6c998dee827110c", "c4ca4238a0b923820dcc509a6f75849b"];
    let (session, rows) = under_many(&format!(r#"[{{"apiKey":"{}"}},{{"apiKey":"{}"}}]"#, keys[0], keys[1]));
    assert_ne!(rows[2]["apiKey"], keys[0]);
    let stored = session.made_up_ids().unwrap();
    assert!(!keys.iter().any(|key| stored.contains(&key[..16])), "{stored}");
}

#[test]
fn an_opened_copy_cannot_be_written_by_the_real_keys_that_it_came_with() {
    let (mut session, rows) = under_many(r#"[{"id":1}]"#);
    let real = r#"{"id":1,"slug":"first-post","owner":{"id":7}}"#;
    exchange(&mut session, request(&format!("GET /rows/{}", rows[3]["id"])), json(200, real));
    assert_eq!(sent(&mut session, "DELETE /posts/first-post"), None);
    assert!(sent(&mut session, "DELETE /users/7").is_some());
}

#[test]
fn a_body_that_was_read_in_part_is_read_whole_or_refused() {
    let (mut session, rows) = under_many(r#"[{"id":1}]"#);
    for (whole, is_sent) in
        [(Some(b"photo".to_vec()), true), (Some(rows[3].to_string().into()), false), (None, false)]
    {
        let Decision::Mock(mut flight) =
            session.begin(Request { partial: true, ..request("POST /upload") }, HERE)
        else {
            panic!("it was sent unread")
        };
        assert!(matches!(session.advance(&mut flight), Step::Read));
        flight.give_body(whole);
        assert_eq!(matches!(session.advance(&mut flight), Step::Send(_)), is_sent);
    }
}

#[test]
fn a_feed_that_keeps_changing_forgets_its_oldest_ids_and_stores_its_newest() {
    let id = |poll: u32, row: u32| (2_000_000 + poll * 10_000 + row).to_string();
    let mut ledger = MadeUpIds::default();
    for poll in 0..30 {
        ledger.add(
            (0..10_000).map(|row| MadeUp { id: id(poll, row), source: poll.to_string() }).collect(),
            &[],
        );
    }
    let knows =
        |ledger: &MadeUpIds, id: String| ledger.in_write(&request("POST /a"), id.as_bytes()).is_some();
    assert_eq!([0, 20, 29].map(|poll| knows(&ledger, id(poll, 0))), [false, false, true]);

    let (stored, mut next) = (ledger.store(150_000), MadeUpIds::default());
    assert!(stored.len() <= 150_100);
    next.restore(Doc::parse(stored.as_bytes()).unwrap().root());
    assert!(knows(&next, id(29, 0)) && knows(&next, id(29, 9999)));
}
