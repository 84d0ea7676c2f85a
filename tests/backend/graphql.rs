//! A GraphQL schema as the shape of `data`. tests/server compares this with graphql-js's introspection.

use maple_backend::describe::Catalog;
use serde_json::json;

use crate::{Memory, catalog, label, now, shape};

#[test]
fn a_schema_gives_nullability_enums_and_possible_types() {
    let shape = shape(&catalog(include_str!("documents/shop.graphql")), "graphql:Anything");
    let link = |name| json!({ "$ref": format!("#/$defs/{name}") });
    let or_null = |name| json!({ "anyOf": [link(name), { "type": "null" }] });
    let (fields, types) = (&shape["schema"]["properties"], &shape["schema"]["$defs"]);
    assert_eq!(shape["source"], "introspection");
    assert_eq!(fields["orders"], json!({ "type": "array", "items": link("Order") }));
    assert_eq!(fields["search"], json!({ "type": "array", "items": or_null("Found") }));
    assert_eq!(fields["pay"], link("Order"));
    let order = json!({
        "__typename": { "const": "Order" },
        "id": { "type": "string" },
        "status": link("Status"),
        "note": { "type": ["string", "null"] },
        "placed": or_null("DateTime"),
        "replaces": or_null("Order"),
    });
    assert_eq!(types["Order"], json!({ "type": "object", "properties": order }));
    assert_eq!(types["Status"]["enum"], json!(["OPEN", "PAID"]));
    assert_eq!(types["DateTime"]["format"], "date-time");
    assert_eq!(types["Node"], json!({ "anyOf": [link("Order"), link("Shelf")] }));
    assert_eq!(types["Found"], types["Node"]);
    assert!(types.get("Unused").is_none());
}

#[test]
fn a_schema_split_over_files_adds_up() {
    let mut catalog = Catalog::default();
    for part in ["extend type Query { size: Size! }", "enum Size { S M }"] {
        now(catalog.add(&label("part.gql"), part.as_bytes(), None::<&Memory>)).unwrap();
    }
    assert_eq!(shape(&catalog, "graphql:size")["schema"]["$defs"]["Size"]["enum"], json!(["S", "M"]));
}
