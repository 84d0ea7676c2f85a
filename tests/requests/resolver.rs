use maple_core::resolve::{Decision, Session, Situation, Step};
use maple_core::status::{Effect, Source};

use crate::{HERE, exchange, json, request, session};

const ONE: &str = r#"{"key":"rest:GET /rows","state":"one"}"#;

fn body(session: &mut Session, line: &str, status: u16, real: &str) -> String {
    String::from_utf8(exchange(session, request(line), json(status, real)).unwrap().body).unwrap()
}

/// The session of the next page in the same tab.
fn reloaded(mut before: Session, calls: &str) -> Session {
    let mut after = session(calls);
    after.restore(&before.store(0), false);
    after
}

#[test]
fn the_most_specific_entry_wins_whatever_the_order() {
    let mut session = session(
        r#"{"key":"any:reads","state":"error"},{"key":"rest:GET /a/:id","state":"forbidden"},
           {"key":"rest:GET /a/7","state":"not-found"},{"key":"rest:GET /a/7","state":"invalid","query":{"x":"a b"}}"#,
    );
    let statuses = ["/b", "/a/slug", "/a/7", "/a/7?x=a+b"]
        .map(|path| exchange(&mut session, request(&format!("GET {path}")), json(200, "")).unwrap().status);
    assert_eq!(statuses, [500, 403, 404, 422]);
}

#[test]
fn a_rewritten_answer_loses_the_headers_of_its_old_body() {
    let mut real = json(201, "[1,2,3,4,5]");
    for name in ["content-length", "content-encoding", "etag", "x-request-id"] {
        real.headers.set(name, "1");
    }
    let response = exchange(&mut session(ONE), request("GET /rows"), real).unwrap();
    assert_eq!(
        (response.status, response.headers.iter().collect::<Vec<_>>()),
        (201, vec![("content-type", "application/json"), ("x-request-id", "1"), ("x-maple-mock", "one")])
    );
}

#[test]
fn a_request_that_is_given_up_does_not_use_up_times() {
    let mut session = session(r#"{"key":"rest:GET /a","state":"error","times":1}"#);
    let Decision::Mock(mut flight) = session.begin(request("GET /a"), HERE) else { panic!() };
    session.advance(&mut flight);
    session.abandon(&flight);
    assert_eq!(session.report(HERE.page)[0].effect, Effect::None);
    assert_eq!(
        [0; 2].map(|_| exchange(&mut session, request("GET /a"), json(200, "")).unwrap().status),
        [500, 200]
    );
}

#[test]
fn a_synchronous_request_is_neither_held_nor_delayed() {
    let mut session =
        session(r#"{"key":"rest:GET /a","state":"loading"},{"key":"rest:GET /b","state":"slow"}"#);
    let [loading, slow] = ["GET /a", "GET /b"].map(|line| {
        let Decision::Mock(mut flight) = session.begin(request(line), Situation { can_wait: false, ..HERE })
        else {
            panic!()
        };
        session.advance(&mut flight)
    });
    assert!(matches!((loading, slow), (Step::Fail, Step::Send(_))));
}

#[test]
fn a_batch_whose_body_cannot_be_read_is_not_sent() {
    let mut session = session(r#"{"key":"trpc:remove","state":"error"}"#);
    assert!(
        exchange(&mut session, request("POST /api/trpc/rename,remove?batch=1"), json(200, "[]")).is_none()
    );
    assert!(session.take_untold()[0].contains("cannot be split"));
}

#[test]
fn a_graphql_write_that_cannot_be_read_is_not_sent_while_one_is_mocked_as_failed() {
    let mut session = session(r#"{"key":"graphql:Remove","state":"error"}"#);
    assert!(exchange(&mut session, request("POST /api/graphql"), json(200, "{}")).is_none());
    assert!(exchange(&mut session, request("POST /api/uploads"), json(200, "{}")).is_some());
}

#[test]
fn an_empty_list_borrows_an_item_from_a_recording_on_every_load() {
    let mut session = session("");
    body(&mut session, "GET /rows?q=a", 200, r#"{"items":[{"id":7}],"total":1}"#);
    for _ in 0..2 {
        session = reloaded(session, ONE);
        assert_eq!(
            body(&mut session, "GET /rows?q=b", 200, r#"{"items":[],"total":0}"#),
            r#"{"items":[{"id":7}],"total":1}"#
        );
        assert_eq!(session.report(HERE.page)[0].source, Some(Source::Recording));
    }
}

#[test]
fn a_mocked_answer_is_never_recorded_and_a_write_s_failure_goes_through() {
    let mut first = session(&format!(r#"{ONE},{{"key":"rest:POST /rows","state":"one"}}"#));
    body(&mut first, "POST /rows {}", 200, r#"[{"id":1}]"#);
    assert_eq!(body(&mut first, "POST /rows {}", 500, "{}"), "{}");
    body(&mut first, "GET /rows", 200, r#"[{"id":1},{"id":2}]"#);
    let mut second = reloaded(first, r#"{"key":"rest:GET /rows","state":"sparse"}"#);
    assert_eq!(body(&mut second, "GET /rows", 500, "{}"), r#"[{"id":1},{"id":2}]"#);
}

#[test]
fn an_answer_asked_for_before_a_sign_out_is_not_recorded_after_it() {
    let mut session = session("");
    let Decision::Pass(ticket) = session.begin(request("GET /rows"), HERE) else { panic!() };
    body(&mut session, "POST /logout", 200, "{}");
    session.heard_body(&ticket, std::rc::Rc::new(json(200, r#"["private"]"#)));
    assert!(!session.store(0).contains("private"));
}

#[test]
fn the_inventory_keeps_twenty_routes_of_fifty_calls() {
    let mut session = session("");
    let page = |route| format!("https://app.example/page-{route}");
    for route in 0..25 {
        for call in 0..60 {
            let path = if call % 2 == 0 { "data" } else { "_next/asset" };
            session.begin(request(&format!("GET /{path}-{call}")), Situation { page: &page(route), ..HERE });
        }
    }
    let mut session = reloaded(session, "");
    assert_eq!([4, 5].map(|route| session.snapshot(&page(route)).calls.len()), [0, 50]);
    assert_eq!(session.snapshot(&page(24)).calls.iter().filter(|call| !call.background).count(), 30);
}

#[test]
fn a_body_over_64_kb_is_kept_in_memory_only() {
    let mut session = session(ONE);
    body(
        &mut session,
        "GET /rows",
        200,
        &format!(r#"[{{"id":1}},{{"id":2,"text":"{}"}}]"#, "x".repeat(70_000)),
    );
    assert_eq!(body(&mut session, "GET /rows", 500, "{}"), r#"[{"id":1}]"#);
    assert_eq!(body(&mut reloaded(session, ONE), "GET /rows", 500, "{}"), "{}");
}

#[test]
fn a_rest_key_names_whatever_is_sent_by_its_method_and_path() {
    let mut session =
        session(r#"{"key":"rest:POST /x","state":"error"},{"key":"graphql:B","state":"forbidden"}"#);
    assert!(
        body(&mut session, r#"POST /x {"query":"query A { a }"}"#, 200, "{}")
            .contains("INTERNAL_SERVER_ERROR")
    );
    assert!(body(&mut session, r#"POST /x {"query":"query B { a }"}"#, 200, "{}").contains("FORBIDDEN"));
}

#[test]
fn a_stand_in_is_reported_until_that_same_read_is_live_again() {
    let mut session = session(r#"{"key":"any:reads","state":"one"}"#);
    for (path, status, source) in [
        ("a", 200, Source::Live),
        ("a", 500, Source::Recording),
        ("b", 200, Source::Recording),
        ("a", 200, Source::Live),
    ] {
        body(&mut session, &format!("GET /{path}"), status, r#"[{"id":1},{"id":2}]"#);
        assert_eq!(session.report(HERE.page)[0].source, Some(source));
    }
}

#[test]
fn a_recording_does_not_stand_in_for_another_tenant() {
    for (path, real) in [
        ("/graphql?query=%7Ba%7D&tenant=", r#"{"data":{"a":[{}]}}"#),
        ("/trpc/a?tenant=", r#"{"result":{"data":[{}]}}"#),
    ] {
        let mut session = session(r#"{"key":"any:reads","state":"empty"}"#);
        body(&mut session, &format!("GET {path}a"), 200, real);
        assert_eq!(body(&mut session, &format!("GET {path}b"), 500, "down"), "down");
        assert!(body(&mut session, &format!("GET {path}a"), 500, "down").contains("[]"));
    }
}

#[test]
fn made_up_ids_come_back_where_they_were_asked_for_and_nowhere_else() {
    let mut session = session(r#"{"key":"rest:GET /posts","state":"many","count":4}"#);
    let rows: serde_json::Value =
        serde_json::from_str(&body(&mut session, "GET /posts", 200, r#"[{"id":1}]"#)).unwrap();
    let ids: Vec<_> =
        rows.as_array().unwrap().iter().map(|row| row["id"].to_string()).filter(|id| id != "1").collect();
    let [a, b, _] = ids.as_slice() else { panic!("{ids:?}") };
    for (line, real, expected) in [
        (
            format!("GET /posts/{a}"),
            r#"{"data":{"id":1,"userId":1}}"#,
            format!(r#"{{"data":{{"id":{a},"userId":1}}}}"#),
        ),
        (format!("GET /posts/{a}/author"), r#"{"id":1}"#, r#"{"id":1}"#.to_owned()),
        (format!("GET /comments?postId={a}"), r#"[{"id":1}]"#, r#"[{"id":1}]"#.to_owned()),
        (format!("GET /stats?id={a}&id={b}"), r#"[{"id":1}]"#, format!(r#"[{{"id":{a}}},{{"id":{b}}}]"#)),
        (
            format!(r#"POST /stats/search {{"ids":[1,{a}]}}"#),
            r#"{"rows":[{"id":1}]}"#,
            format!(r#"{{"rows":[{{"id":1}},{{"id":{a}}}]}}"#),
        ),
        (
            format!("GET /trpc/post.get?input=%7B%22postId%22%3A{a}%7D"),
            r#"{"result":{"data":{"id":1}}}"#,
            format!(r#"{{"result":{{"data":{{"id":{a}}}}}}}"#),
        ),
    ] {
        assert_eq!(body(&mut session, &line, 200, real), expected, "{line}");
    }
}

#[test]
fn templates_and_translations_are_listed_in_the_background() {
    let is_background = |path: &str| {
        let mut session = session("");
        session.begin(request(&format!("GET {path}")), HERE);
        session.snapshot(HERE.page).calls[0].background
    };
    for path in [
        "/views/list.html?v=2",
        "/row.hbs",
        "/locales/en/common.json",
        "/assets/i18n/pt-BR.json",
        "/lang/lang-en.json",
        "/de.po",
    ] {
        assert!(is_background(path), "{path}");
    }
    for path in
        ["/api/templates", "/api/translations", "/locales/index.json", "/data/en.json", "/v1.html/rows"]
    {
        assert!(!is_background(path), "{path}");
    }
}
