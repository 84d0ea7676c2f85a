//! Reading a document, and finding a key's answer in it.

use maple_backend::describe::{Catalog, Label, MAX_BYTES};
use maple_backend::platform::Files;
use serde_json::{Map, Value, json};

use crate::{Memory, SHOP, answering, catalog, label, now, read, shape};

/// A document whose every answer is titled with its own path.
fn titled(paths: &[&str], rest: Value) -> String {
    let item = |path: &&str| (path.to_string(), json!({ "get": answering(json!({ "title": path })) }));
    let mut document = json!({ "openapi": "3.1.0", "paths": paths.iter().map(item).collect::<Map<_, _>>() });
    document.as_object_mut().unwrap().extend(rest.as_object().cloned().unwrap());
    document.to_string()
}

#[test]
fn a_shape_has_what_it_reaches_and_no_more() {
    let order = json!({
        "type": "object",
        "required": ["id", "status", "country"],
        "properties": {
            "id": { "type": "integer", "exclusiveMinimum": 0 },
            "status": { "type": "string", "enum": ["open", "paid", "void"] },
            "country": { "type": "string", "enum": ["NO", "SE"] },
            "note": { "type": ["string", "null"], "maxLength": 40, "examples": ["Café au lait"] },
            "batch": { "type": "integer", "exclusiveMinimum": 0, "maximum": 99 },
            "replaces": { "$ref": "#/$defs/Order" },
        },
    });
    let shop = catalog(SHOP);
    assert_eq!(
        shape(&shop, "rest:GET /api/v1/orders/:id"),
        json!({ "schema": { "$ref": "#/$defs/Order", "$defs": { "Order": order } }, "source": "supplied" })
    );
    assert_eq!(shape(&shop, "rest:GET /api/v1/orders")["error"]["required"], json!(["detail"]));
    for undescribed in ["rest:GET /orders", "rest:POST /api/v1/orders", "trpc:orders", "graphql:orders", ""] {
        assert_eq!(shape(&shop, undescribed), Value::Null);
    }
}

#[test]
fn a_document_reads_the_same_however_it_was_saved() {
    let utf16: Vec<_> = format!("\u{feff}{SHOP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = [
        format!("\u{feff}{SHOP}"),
        SHOP.replace('\n', "\r\n"),
        format!("%YAML 1.2\n---\n# Ours\n{SHOP}...\n"),
    ];
    let orders = |document: &[u8]| shape(&catalog(document), "rest:GET /api/v1/orders");
    for document in saved.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(orders(&document), orders(SHOP.as_bytes()));
    }
}

#[test]
fn the_closest_template_wins() {
    let paths = [
        "/{a}/{b}",
        "/users/{id}",
        "/users/me",
        "/files/{name}.json",
        "/files/{name}",
        "/3/issue",
        "/tags/:tag/",
        "/café/menu",
    ];
    let catalog = catalog(titled(&paths, json!({})));
    for (key, path) in [
        ("/users/me", "/users/me"),
        ("/users/:id", "/users/{id}"),
        ("/users/ops", "/users/{id}"),
        ("/files/:id.json", "/files/{name}.json"),
        ("/files/a.csv", "/files/{name}"),
        ("/tags/new", "/tags/:tag/"),
        ("/caf%C3%A9/menu", "/café/menu"),
        ("/:id/issue", "/3/issue"),
        ("/other/thing", "/{a}/{b}"),
    ] {
        assert_eq!(shape(&catalog, &format!("rest:GET {key}"))["schema"]["title"], path, "{key}");
    }
    let keys: Vec<_> = catalog.calls().map(|call| call.key.strip_prefix("rest:GET ").unwrap()).collect();
    assert_eq!(
        keys[1..7],
        ["/users/:id", "/users/me", "/files/:id.json", "/files/:id", "/:id/issue", "/tags/:id"]
    );
}

#[test]
fn the_prefix_is_a_servers_path_unless_the_host_gives_one() {
    let servers = ["https://a.test/v1/", "/v2", "v3", "a.test/v4", "//a.test:8/v5", "{{baseUrl}}/v6"];
    let document = titled(&["/x"], json!({ "servers": servers.map(|url| json!({ "url": url })) }));
    let describes = |catalog: &Catalog, path: &str| shape(catalog, &format!("rest:GET {path}")).is_object();
    assert!((1..=6).all(|version| describes(&catalog(&document), &format!("/v{version}/x"))));
    let proxied = read(&Label { prefix: Some("/proxy/".into()), ..label("api") }, &document).unwrap();
    assert!(describes(&proxied, "/proxy/x") && !describes(&proxied, "/v1/x"));
}

#[test]
fn the_lowest_success_that_has_json_is_the_shape() {
    let body = |media: &str, title| json!({ "content": { media: { "schema": { "title": title } } } });
    for responses in [
        json!({ "202": body("application/json", "no"), "201": body("application/vnd.api+json", "yes") }),
        json!({ "200": body("text/csv", "no"), "2XX": body("*/*", "yes"), "default": body("*/*", "no") }),
        json!({ "default": body("application/json", "yes"), "404": body("application/json", "no") }),
    ] {
        let document =
            json!({ "openapi": "3.0.0", "paths": { "/x": { "get": { "responses": responses } } } });
        assert_eq!(shape(&catalog(document.to_string()), "rest:GET /x")["schema"]["title"], "yes");
    }
}

#[test]
fn swagger_2_is_read() {
    let document = "swagger: 2.0\nbasePath: /v2\npaths:\n  /pets:\n    get:\n      responses:\n        200:\n          \
        schema: { $ref: '#/definitions/Page%C2%ABPet%C2%BB' }\ndefinitions:\n  Page«Pet»: { type: array, x-nullable: true }";
    assert_eq!(
        shape(&catalog(document), "rest:GET /v2/pets")["schema"],
        json!({ "$ref": "#/$defs/Page_Pet_", "$defs": { "Page_Pet_": { "type": ["array", "null"] } } })
    );
}

#[test]
fn a_routers_document_says_what_it_is_and_the_first_document_wins() {
    let result = |data| json!({ "properties": { "result": { "properties": { "data": data } } } });
    let document = |kind| {
        let stamp = json!({ "codec": "trpc", "source": "router", "superjson": true });
        let paths = json!({ "/project.list": { "get": answering(result(json!({ "type": kind }))) } });
        json!({ "openapi": "3.1.1", "x-maple-mock": stamp, "paths": paths }).to_string()
    };
    let mut catalog = catalog(document("array"));
    now(catalog.add(&label("second"), document("object").as_bytes(), None::<&Memory>)).unwrap();
    let expected = json!({ "schema": { "type": "array" }, "source": "router", "superjson": true });
    assert_eq!(shape(&catalog, "trpc:project.list"), expected);
}

#[test]
fn references_lead_into_other_files_and_back() {
    let disk = Memory::default();
    let root = "openapi: 3.0.0\npaths: { /x: { $ref: paths/x.yaml } }\ncomponents: { schemas: { Id: { type: integer } } }";
    for (path, text) in [
        (
            "/api/paths/x.yaml",
            "get: { responses: { 200: { content: { '*/*': { schema: { $ref: '../my%20types.json#/A' } } } } } }",
        ),
        (
            "/api/my types.json",
            r##"{ "A": { "items": { "$ref": "#/B" } }, "B": { "$ref": "./api.yaml#/components/schemas/Id" } }"##,
        ),
    ] {
        now(disk.write(path, text.as_bytes())).unwrap();
    }
    let mut catalog = Catalog::default();
    now(catalog.add(&label("/api/api.yaml"), root.as_bytes(), Some(&disk))).unwrap();
    assert_eq!(
        shape(&catalog, "rest:GET /x")["schema"]["$defs"],
        json!({ "A": { "items": { "$ref": "#/$defs/B" } }, "B": { "$ref": "#/$defs/Id" }, "Id": { "type": "integer" } })
    );
}

#[test]
fn a_broken_reference_allows_anything_and_is_reported() {
    for (reference, why) in [
        ("#/gone", "nothing is there"),
        ("#/loop", "only to itself"),
        ("https://a.test/x.json", "nothing is fetched"),
    ] {
        let paths = json!({ "/x": { "get": answering(json!({ "items": { "$ref": reference } })) } });
        let document = json!({ "openapi": "3.1.0", "paths": paths, "loop": { "$ref": "#/loop" } });
        let mut warnings = Vec::new();
        let shape = catalog(document.to_string()).shape("rest:GET /x", &mut warnings).unwrap();
        assert_eq!(shape, r#"{"schema":{"items":{}},"source":"supplied"}"#);
        assert!(
            ["In api, under GET /x", reference, why].iter().all(|part| warnings[0].contains(part)),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_document_that_cannot_be_read_is_named_with_the_place() {
    let level = |n: usize| format!("a{}: &a{0} [{}]\n", n + 1, format!("*a{n}, ").repeat(9));
    let bomb = format!("a0: &a0 x\n{}", (0..12).map(level).collect::<String>());
    for (name, document, place) in [
        ("a.json", "{\n \"paths\": {},\n}", "line 3 column 1"),
        ("a.yaml", "openapi: 3.0.0\npaths:\n  /a: 1\n /b: 2\n", "line 4"),
        ("a.yaml", "paths: {}\npaths: {}\n", "line 2"),
        ("a.yaml", "paths: { /a: { $ref: gone.yaml } }", "at /a, $ref \"gone.yaml\""),
        ("a.graphql", "type Query {\n  name String\n}", "line 2 column 8"),
        ("a.graphql", "query Mine { name }", "defines no type"),
        ("a.json", r#"{"errors":[{"message":"Introspection is off"}]}"#, "Introspection is off"),
        ("a.json", r#"{"swaggerVersion":"1.2"}"#, "version 1.2"),
        ("a.json", r#"{"name":"app"}"#, "at its top level"),
        ("a.json", "<!doctype html>", "HTML"),
        ("a.json", " \n", "empty"),
        ("a.json", &format!("{{\"a\":{}", "[".repeat(100_000)), "recursion limit"),
        ("a.json", &" ".repeat(MAX_BYTES + 1), "64 MB"),
        ("a.yaml", &bomb, "line"),
    ] {
        let message = read(&label(name), document).err().unwrap().to_string();
        assert!(
            message.starts_with(&format!("{name} cannot be read: ")) && message.contains(place),
            "{message}"
        );
    }
}
