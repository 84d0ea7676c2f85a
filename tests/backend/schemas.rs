//! OpenAPI's schemas as JSON Schema 2020-12.

use serde_json::{Value, json};

use crate::{answering, catalog, shape};

fn converted(version: &str, schema: Value, named: Value) -> Value {
    let paths = json!({ "/x": { "get": answering(schema) } });
    let document = json!({ "openapi": version, "paths": paths, "components": { "schemas": named } });
    shape(&catalog(document.to_string()), "rest:GET /x")["schema"].take()
}

fn link(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

fn tagged(definition: &str, tags: &[&str]) -> Value {
    let tag = json!({ "type": "object", "properties": { "kind": { "enum": tags } }, "required": ["kind"] });
    json!({ "allOf": [{ "$ref": format!("#/$defs/{definition}") }, tag] })
}

#[test]
fn older_and_looser_spellings_become_the_current_ones() {
    for (written, meant) in [
        (
            json!({ "type": "string", "enum": ["a"], "nullable": true }),
            json!({ "type": ["string", "null"], "enum": ["a", null] }),
        ),
        (
            json!({ "allOf": [{}], "nullable": true }),
            json!({ "anyOf": [{ "allOf": [{}] }, { "type": "null" }] }),
        ),
        (json!({ "type": ["String", null] }), json!({ "type": ["string", "null"] })),
        (
            json!({ "type": "string", "enum": [1, true, "1"] }),
            json!({ "type": "string", "enum": ["1", "true"] }),
        ),
        (json!({ "maximum": 5, "exclusiveMaximum": false }), json!({ "maximum": 5 })),
        (json!({ "items": [{ "type": "integer" }] }), json!({ "prefixItems": [{ "type": "integer" }] })),
        (
            json!({ "properties": { "a": { "required": true } } }),
            json!({ "properties": { "a": {} }, "required": ["a"] }),
        ),
        (json!({ "type": "file", "oneOf": [], "$id": "a", "xml": {} }), json!({})),
        (
            json!({ "maxItems": "25", "minItems": 1.0, "minimum": " 0.5" }),
            json!({ "maxItems": 25, "minItems": 1, "minimum": 0.5 }),
        ),
        // Neither a property's name nor an example's content is a keyword.
        (
            json!({ "properties": { "nullable": true, "$ref": {} }, "example": { "$ref": "#/a" } }),
            json!({ "properties": { "nullable": true, "$ref": {} }, "examples": [{ "$ref": "#/a" }] }),
        ),
    ] {
        assert_eq!(converted("3.0.3", written, json!({})), meant);
    }
}

#[test]
fn a_type_or_limit_that_makes_no_sense_is_reported() {
    let paths = json!({ "/x": { "get": answering(json!({ "type": "list", "maxItems": "n/a" })) } });
    let mut warnings = Vec::new();
    let shape = catalog(json!({ "paths": paths }).to_string()).shape("rest:GET /x", &mut warnings).unwrap();
    assert_eq!(shape, r#"{"schema":{},"source":"supplied"}"#);
    assert!(
        warnings[0].contains(r#""list" is no type"#) && warnings[1].contains(r#"maxItems cannot be "n/a""#)
    );
}

#[test]
fn keywords_beside_a_reference_count_from_3_1() {
    let schema = json!({ "$ref": "#/components/schemas/A", "maxLength": 3 });
    let length = |version| converted(version, schema.clone(), json!({ "A": {} }))["maxLength"].take();
    assert_eq!([length("3.0.3"), length("3.1.0")], [Value::Null, json!(3)]);
}

#[test]
fn a_discriminator_gives_each_branch_its_tag() {
    let discriminator =
        json!({ "propertyName": "kind", "mapping": { "cat": "Cat", "kitten": "#/components/schemas/Cat" } });
    let named = json!({ "Cat": {}, "Dog": {}, "Fish": { "properties": { "kind": { "const": "fish" } } } });
    let union = json!({ "oneOf": [link("Cat"), link("Dog"), link("Fish")], "discriminator": discriminator });
    assert_eq!(
        converted("3.1.0", union, named)["oneOf"],
        json!([tagged("Cat", &["cat", "kitten"]), tagged("Dog", &["Dog"]), { "$ref": "#/$defs/Fish" }])
    );
}

#[test]
fn a_parent_stands_for_its_children_without_a_loop() {
    let discriminator = json!({ "propertyName": "kind" });
    for (keyword, pet) in [
        ("anyOf", json!({ "type": "object", "discriminator": discriminator })),
        ("oneOf", json!({ "type": "object", "discriminator": discriminator, "oneOf": [link("Cat")] })),
    ] {
        let schema =
            converted("3.0.3", link("Pet"), json!({ "Pet": pet, "Cat": { "allOf": [link("Pet"), {}] } }));
        assert_eq!(schema["$defs"]["Pet"][keyword], json!([tagged("Cat", &["Cat"])]));
        let inherited = schema["$defs"]["Cat"]["allOf"][0]["$ref"].as_str().unwrap();
        assert_eq!(schema.pointer(inherited.trim_start_matches('#')), Some(&json!({ "type": "object" })));
    }
}

#[test]
fn a_long_chain_of_references_costs_no_stack() {
    let named =
        (0..20_000).map(|n| (format!("S{n}"), json!({ "items": link(&format!("S{}", (n + 1) % 20_000)) })));
    assert_eq!(converted("3.1.0", link("S0"), named.collect())["$defs"].as_object().unwrap().len(), 20_000);
}
