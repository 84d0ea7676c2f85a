//! The route's gates, limits and rates.

use std::cell::RefCell;
use std::rc::Rc;

use maple_backend::connector::{CommentStore, FileStore, Gate, GateReport, MediaStore, RecipeStore};
use maple_backend::describe::{Catalog, CatalogError};
use maple_backend::platform::{Body, Clock, HostError, HostResult};
use maple_backend::review::{GateOptions, StoreResult};
use maple_backend::route::{Host, MAX_REVIEWERS, Rate, Reviewer, Reviews, Route, Settings};
use maple_core::http::Request;
use maple_core::layers::Rules;
use serde_json::{Map, Value, json};

use crate::{Memory, SHOP, catalog, now};

const RECIPE: &str = r#"{"version":2,"calls":[{"key":"trpc:a","state":"empty"}],"request":"my words"}"#;
pub const SIGNED_IN: &[(&str, &str)] = &[("user", "ops")];

pub struct Site {
    route: Route,
    machine: Memory,
    store: Option<FileStore<Memory>>,
    pub catalog: Rc<Catalog>,
    pub rules: Option<Rules>,
    log: RefCell<Vec<String>>,
}

impl Clock for Site {
    fn now(&self) -> i64 {
        self.machine.now()
    }
}

impl Host for Site {
    fn recipes(&self) -> Option<&impl RecipeStore> {
        self.store.as_ref()
    }

    async fn reviewer(&self, request: &Request) -> HostResult<Reviewer> {
        match request.headers.get("user") {
            Some("broken") => Err(HostError::Threw("bad key sk_123".into())),
            user => {
                Ok(user
                    .map_or(Reviewer::SignedOut, |id| Reviewer::SignedIn { id: id.into(), name: id.into() }))
            }
        }
    }

    async fn catalog(&self) -> Result<Rc<Catalog>, CatalogError> {
        Ok(self.catalog.clone())
    }

    fn warn(&self, message: &str) {
        self.log.borrow_mut().push(message.into());
    }
}

struct Pieces<I>(I);

impl<I: Iterator<Item = Vec<u8>>> Body for Pieces<I> {
    async fn next(&mut self) -> HostResult<Option<Vec<u8>>> {
        Ok(self.0.next())
    }
}

impl Site {
    pub fn new() -> Self {
        let (machine, route) =
            (Memory::default(), Route::new(Settings { preview: true, ..Settings::default() }));
        Self {
            route,
            store: Some(machine.store(None)),
            machine,
            catalog: catalog(SHOP).into(),
            rules: None,
            log: RefCell::default(),
        }
    }

    fn send(
        &self,
        line: &str,
        headers: &[(&str, &str)],
        body: impl Iterator<Item = Vec<u8>>,
    ) -> (u16, Value) {
        let (method, path) = line.split_once(' ').unwrap();
        let url = format!("https://preview.test/api/maple/mock/{path}");
        let request = Request {
            method: method.into(),
            url,
            headers: headers.iter().copied().collect(),
            ..Request::default()
        };
        let response = now(self.route.answer(self, &request, &mut Pieces(body)));
        assert_eq!(response.headers.get("cache-control"), Some("no-store"));
        let body: Value = serde_json::from_slice(&response.body).unwrap();
        assert_eq!(body["error"].is_string(), response.status != 200);
        (response.status, body)
    }

    /// With a recipe for its body, in small pieces.
    pub fn ask(&self, line: &str, headers: &[(&str, &str)]) -> (u16, Value) {
        self.send(line, headers, RECIPE.as_bytes().chunks(7).map(Vec::from))
    }
}

#[test]
fn each_endpoint_has_its_gates() {
    let mut site = Site::new();
    let many = format!("GET schema?{}", "key=a&".repeat(101));
    let table = [
        ("GET schema?key=a", 200, 401),
        ("GET schema", 400, 401),
        (&many, 400, 401),
        ("POST schema", 405, 405),
        ("GET calls", 200, 401),
        ("GET calls?cursor=-1", 400, 401),
        ("GET identity", 200, 401),
        ("POST identity", 405, 405),
        ("POST recipes", 200, 200),
        ("GET recipes", 405, 405),
        ("GET recipes/00000000000000000000000000000000", 200, 200),
        ("DELETE recipes/00000000000000000000000000000000", 405, 405),
        ("GET recipes/ffffffffffffffffffffffffffffffff", 404, 404),
        ("GET recipes/..%2F.gitignore", 404, 404),
        ("GET other", 404, 404),
    ];
    for (line, signed_in, signed_out) in table {
        assert_eq!((site.ask(line, SIGNED_IN).0, site.ask(line, &[]).0), (signed_in, signed_out), "{line}");
    }
    site.route.settings.preview = false;
    assert!(table.iter().all(|(line, ..)| site.ask(line, SIGNED_IN).0 == 404));
    assert_eq!(Site { store: None, ..Site::new() }.ask("POST recipes", &[]).0, 404);
}

#[test]
fn shapes_are_given_once_each_and_misses_left_out() {
    let (_, body) = Site::new()
        .ask("GET schema?key=rest:GET+/api/v1/orders&key=x&key=rest%3AGET%20/api/v1/orders", SIGNED_IN);
    assert_eq!(body["shapes"].as_object().unwrap().keys().collect::<Vec<_>>(), ["rest:GET /api/v1/orders"]);
}

#[test]
fn calls_are_searched_by_word_twenty_to_a_page() {
    let found = json!({ "key": "rest:GET /api/v1/orders/:id", "method": "GET", "path": "/api/v1/orders/{orderId}", "summary": "Read an order" });
    assert_eq!(Site::new().ask("GET calls?q=ORDERS+read+get", SIGNED_IN).1, json!({ "calls": [found] }));
    let paths: Map<_, _> = (0..40).map(|n| (format!("/p{n}"), json!({ "get": {} }))).collect();
    let site = Site { catalog: catalog(json!({ "paths": paths }).to_string()).into(), ..Site::new() };
    let first = site.ask("GET calls", SIGNED_IN).1;
    let second = site.ask(&format!("GET calls?cursor={}", first["next"].as_str().unwrap()), SIGNED_IN).1;
    assert_eq!(
        [&first["calls"][19]["path"], &second["calls"][19]["path"], &second["next"]],
        [&json!("/p19"), &json!("/p39"), &Value::Null]
    );
}

#[test]
fn a_recipe_is_kept_for_thirty_days_without_the_reviewers_words() {
    let site = Site::new();
    let line = format!("GET recipes/{}", site.ask("POST recipes", &[]).1["id"].as_str().unwrap());
    site.machine.time.set(30 * 86_400_000 - 1);
    assert_eq!(
        site.ask(&line, &[]).1,
        json!({ "version": 2, "calls": [{ "key": "trpc:a", "state": "empty" }] })
    );
    site.machine.time.set(30 * 86_400_000);
    assert_eq!(site.ask(&line, &[]).0, 404);
}

#[test]
fn a_body_is_refused_before_it_is_read_whole() {
    let site = Site::new();
    let padded = |length| std::iter::once(format!("{RECIPE:length$}").into_bytes());
    assert_eq!([16_384, 16_385].map(|length| site.send("POST recipes", &[], padded(length)).0), [200, 413]);
    assert_eq!(site.send("POST recipes", &[], std::iter::repeat(vec![b' '; 1000])).0, 413);
    let unread = || std::iter::from_fn(|| panic!("the body was read"));
    assert_eq!(site.send("POST recipes", &[("content-length", "99999")], unread()).0, 413);
    assert_eq!(site.send("POST recipes", &[("content-encoding", "gzip")], unread()).0, 415);
    assert_eq!(site.send("POST recipes", &[], std::iter::once(b"{}".to_vec())).0, 400);
}

#[test]
fn another_site_cannot_write() {
    for (headers, status) in [
        (&[("sec-fetch-site", "same-origin"), ("origin", "https://proxy.test")][..], 200),
        (&[("sec-fetch-site", "cross-site")], 403),
        (&[("sec-fetch-site", "same-site")], 403),
        (&[("origin", "https://preview.test")], 200),
        (&[("origin", "http://proxy.test"), ("x-forwarded-host", "proxy.test, inner")], 200),
        (&[("origin", "https://preview.test.other.test")], 403),
        (&[("origin", "null")], 403),
    ] {
        assert_eq!(Site::new().ask("POST recipes", headers).0, status, "{headers:?}");
    }
}

#[test]
fn each_reviewer_has_forty_a_minute() {
    let site = Site::new();
    for (line, headers) in [("GET calls", SIGNED_IN), ("POST recipes", SIGNED_IN), ("POST recipes", &[])] {
        assert_eq!((0..45).filter(|_| site.ask(line, headers).0 == 429).count(), 5);
    }
    assert_eq!(site.ask("GET calls", &[("user", "other")]).0, 200);
    site.machine.time.set(60_000);
    assert_eq!(site.ask("GET calls", SIGNED_IN).0, 200);
}

#[test]
fn the_rate_table_forgets_its_oldest_reviewer_when_full() {
    let mut site = Site::new();
    site.route.settings.rate = Rate { limit: 1, window_ms: 1000 };
    let status = |user: usize| site.ask("GET calls", &[("user", &user.to_string())]).0;
    assert!((0..MAX_REVIEWERS).all(|user| status(user) == 200));
    assert_eq!([status(0), status(MAX_REVIEWERS), status(1), status(0)], [429, 200, 429, 200]);
}

#[test]
fn a_connectors_error_goes_to_the_log_alone() {
    let site = Site::new();
    let (status, body) = site.ask("GET calls", &[("user", "broken")]);
    assert_eq!((status, body.to_string().contains("sk_123")), (502, false));
    assert!(site.log.borrow()[0].contains("sk_123"));
}

/// The site has no comment store and no gate. tests/server has the comment endpoints.
enum NoGate {}

impl Gate for NoGate {
    async fn publish(&self, _: &GateReport) -> StoreResult<()> {
        match *self {}
    }
}

impl Reviews for Site {
    fn keeps_comments(&self) -> bool {
        false
    }

    async fn store(&self, _: &Request) -> HostResult<Option<impl CommentStore>> {
        Ok(None::<FileStore<Memory>>)
    }

    fn media(&self) -> Option<&impl MediaStore> {
        self.store.as_ref()
    }

    fn gate(&self) -> Option<(&impl Gate, &GateOptions)> {
        None::<(&NoGate, _)>
    }

    async fn branch(&self, _: &Request) -> HostResult<String> {
        Ok("main".to_owned())
    }
}
