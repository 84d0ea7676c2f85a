//! The index and the writer, with serde_json as the oracle.
#![cfg(not(target_arch = "wasm32"))]

use maple_core::json::{Doc, Edits, Error, Kind, MAX_BYTES, quote};
use maple_core::words;

fn edited(text: &str, edit: impl for<'d> Fn(&mut Edits<'d>, maple_core::json::Node<'d>)) -> String {
    let doc = Doc::parse(text.as_bytes()).unwrap();
    let mut edits = Edits::new(&doc);
    edit(&mut edits, doc.root());
    String::from_utf8(edits.write()).unwrap()
}

#[test]
fn reads_values_where_they_lie() {
    let text = r#" { "a\"\u0062" : [1, "x\n", {}], "": null, "n": 7, "n": 10.50, "t": true } "#;
    let doc = Doc::parse(text.as_bytes()).unwrap();
    let root = doc.root();
    let keys: Vec<_> = root.children().map(|member| member.key()).collect();
    assert_eq!(keys, ["a\"b", "", "n", "n", "t"]);
    let items: Vec<_> = root.get("a\"b").unwrap().children().collect();
    assert_eq!(items[0].as_u64(), Some(1));
    assert_eq!(items[1].as_str().unwrap(), "x\n");
    assert_eq!((items[1].key().as_ref(), items[2].len()), ("", 0));
    assert_eq!(root.get("n").unwrap().raw(), b"10.50");
    assert_eq!(root.get("").unwrap().kind(), Kind::Null);
    assert_eq!(root.get("t").unwrap().as_bool(), Some(true));
}

#[test]
fn takes_a_bom_and_lone_surrogates_and_keeps_them() {
    let text = "\u{feff}{\"\\udc00\":\"\\ud83d \\\\ud83d \\ud83d\\ude2d\",\"b\":1}";
    let out = edited(text, |edits, root| {
        let read = root.get("\u{fffd}").unwrap().as_str().unwrap();
        assert_eq!(read, "\u{fffd} \\ud83d 😭");
        edits.replace(root.get("b").unwrap(), "2");
    });
    assert_eq!(out, text.replace(":1", ":2"));
}

#[test]
fn reads_a_byte_that_is_not_utf8_as_a_browser_does() {
    let doc = Doc::parse(b"{\"\xFF\":\"\xFE\"}").unwrap();
    let member = doc.root().children().next().unwrap();
    assert_eq!([member.key(), member.as_str().unwrap()], ["\u{fffd}"; 2]);
}

#[test]
fn refuses_by_name() {
    let message = |text: &str| Doc::parse(text.as_bytes()).err().unwrap().message();
    assert_eq!(message("{\n\"a\" 1}"), "not valid JSON: a colon is missing at line 2, column 5");
    assert!(message("").contains("it ends early"));
    assert!(message("[NaN]").contains("a value is expected"));
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(Doc::parse(nested(128).as_bytes()).is_ok());
    assert!(message(&nested(129)).contains("128 deep"));
    let huge = vec![b' '; MAX_BYTES + 1];
    assert_eq!(Doc::parse(&huge).err(), Some(Error::TooLarge));
}

#[test]
fn removes_any_set_of_children() {
    for mask in 0..8 {
        let out = edited("{ \"0\": 0 , \"1\": [1] ,\n \"2\": \",\" }", |edits, root| {
            let doomed = root.children().enumerate().filter(|(at, _)| mask >> at & 1 == 1);
            doomed.for_each(|(_, member)| edits.remove(member));
            edits.append(root, vec![Edits::of(root.get("0").unwrap())]);
        });
        let doc = Doc::parse(out.as_bytes()).unwrap();
        let keys: String = doc.root().children().map(|member| member.key()).collect();
        let kept = (0..3).filter(|at| mask >> at & 1 == 0).chain([0]);
        assert_eq!(keys, kept.map(|at| at.to_string()).collect::<String>());
    }
}

#[test]
fn quotes_as_serde_json_reads() {
    let text = "a\"\\\n\r\t\u{1}\u{1f} é😭";
    assert_eq!(serde_json::from_str::<String>(&quote(text)).unwrap(), text);
}

#[test]
fn splits_names_in_any_spelling() {
    for (name, expected) in [
        ("nextPageToken", "next page token"),
        ("X-WP-TotalPages", "x wp total pages"),
        ("@odata.nextLink", "odata next link"),
        ("HTTPStatus2", "http status2"),
        ("userIDs", "user ids"),
        ("objectID", "object id"),
        ("__", ""),
    ] {
        assert_eq!(words::split(name).join(" "), expected);
    }
    assert!(words::listed("get list", "list") && !words::listed("get list", "lis"));
}
