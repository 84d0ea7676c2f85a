//! `/mock/identity`. What JavaScript gives it is tested in tests/server.

use maple_backend::platform::HostResult;
use maple_backend::route::Identities;
use maple_core::http::Request;
use maple_core::layers::{Identity, Rules};
use serde_json::{Value, json};

use crate::route::{SIGNED_IN, Site};
use crate::{answering, catalog};

impl Identities for Site {
    fn rules(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }

    async fn read(&self, request: &Request) -> HostResult<Option<Identity>> {
        let user = request.headers.get("user").expect("only a resolved reviewer is read");
        Ok(Some(Identity { role: Some(user.into()), ..Identity::default() }))
    }
}

fn site(rules: Value) -> Site {
    let mut site = Site::new();
    site.rules = Some(Rules::parse(&rules.to_string()).unwrap());
    site
}

/// The words that are served for the field at `path` of a call.
fn words(document: &str, call: &str, field: Value) -> Value {
    let mut site =
        site(json!({ "call": call, "role": field, "requires": { "trpc:a": { "roles": ["ops"] } } }));
    site.catalog = catalog(document).into();
    site.ask("GET identity", SIGNED_IN).1["identity"]["role"]["values"].take()
}

#[test]
fn only_a_resolved_reviewer_is_read() {
    let site = site(json!({ "server": {} }));
    assert_eq!(site.ask("GET identity", &[]).0, 401);
    assert_eq!(
        site.ask("GET identity", SIGNED_IN).1["identity"]["server"]["current"],
        json!({ "role": "ops" })
    );
}

#[test]
fn words_that_are_not_given_come_from_the_shape() {
    let role = json!({ "$ref": "#/components/schemas/Role" });
    let user = json!({ "properties": {
        "role": role,
        "roles": { "type": "array", "items": role },
        "can": { "properties": { "void": { "type": "boolean" }, "pay": { "type": "boolean" } } },
        "name": { "type": "string" },
    } });
    let document = json!({
        "openapi": "3.1.0",
        "paths": { "/me": { "get": answering(json!({ "properties": { "user": { "anyOf": [user, { "type": "null" }] } } })) } },
        "components": { "schemas": { "Role": { "enum": ["owner", "ops", null] } } },
    });
    for (field, expected) in [
        (json!({ "path": "user.role" }), json!(["owner", "ops"])),
        (json!({ "path": "user.roles" }), json!(["owner", "ops"])),
        (json!({ "path": "user.roles.0" }), json!(["owner", "ops"])),
        (json!({ "path": "user.can" }), json!(["void", "pay", "ops"])),
        (json!({ "path": "user.name" }), json!(["ops"])),
        (json!({ "path": "nowhere.role" }), json!(["ops"])),
        (json!({ "path": "user.role", "values": ["guest"] }), json!(["guest", "ops"])),
    ] {
        assert_eq!(words(&document.to_string(), "rest:GET /me", field.clone()), expected, "{field}");
    }
    let sdl = "enum Role { OWNER CLERK }\ntype User { role: Role }\ntype Query { me: User }";
    for path in ["me.role", "data.me.role"] {
        assert_eq!(words(sdl, "graphql:Me", json!({ "path": path })), json!(["OWNER", "CLERK", "ops"]));
    }
}
