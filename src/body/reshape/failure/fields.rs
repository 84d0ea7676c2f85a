//! The fields that a request sends, and errors that are keyed by them.

use crate::http::{decode_form, pairs};
use crate::json::{Doc, Kind, Node, Object, array};
use crate::reshape::name::Name;
use crate::reshape::vocabulary::*;

pub const INVALID: &str = "This value is not valid.";
/// How many of a record's fields get an error.
const FIELDS: usize = 50;

/// The names of the fields that a request sends, as JSON or as a form.
pub fn fields(body: &[u8]) -> Vec<String> {
    let Ok(doc) = Doc::parse(body) else {
        let text = String::from_utf8_lossy(body);
        return if text.starts_with("--") {
            let name = |line: &str| {
                Some(line.strip_prefix("Content-Disposition: form-data; name=\"")?.split('"').next()?.into())
            };
            text.split('\n').filter_map(name).take(FIELDS).collect()
        } else {
            pairs(&text)
                .filter(|_| text.contains('='))
                .map(|(name, _)| decode_form(name))
                .take(FIELDS)
                .collect()
        };
    };
    // `{ user: { … } }` and `{ data: { type, attributes: { … } } }` wrap the fields.
    let mut record = doc.root();
    while let Some(inner) = record
        .get("attributes")
        .or_else(|| record.children().next().filter(|_| record.len() == 1))
        .filter(|inner| inner.kind() == Kind::Object)
    {
        record = inner;
    }
    members(record).map(|member| member.key().into_owned()).collect()
}

/// The members of a record that a person could have filled in.
fn members(record: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    record.children().filter(|member| !member.raw_key().is_empty() && !Name::of(*member).is(OWN)).take(FIELDS)
}

/// Whether an object's names are those of a request's fields, not those of an error's parts.
pub fn is_field_map(object: Node) -> bool {
    let part = |member: Node| {
        let name = Name::of(member);
        name.ends(ERRORS) && member.raw_key() != b"non_field_errors"
            || member.kind() != Kind::Array && name.is(MESSAGE | PROGRAM)
    };
    object.kind() == Kind::Object && !object.is_empty() && !object.children().any(part)
}

/// Whether an error has the nesting of the request that it is about, with a list of messages at each end, as in
/// `{ address: { city: ["…"] }, lines: [{}, { quantity: ["…"] }] }`.
pub fn is_nested_field_map(error: Node, fields: &[String]) -> bool {
    let is_text = |node: Node| node.kind() == Kind::String;
    let mut values = error.extent().map(|at| error.peer(at));
    let ends_in_lists = values.clone().all(|value| match value.kind() {
        Kind::String => value.raw_key().is_empty(),
        kind => matches!(kind, Kind::Array | Kind::Object),
    });
    let is_field = |member: Node| {
        let is_part = Name::of(member).is(ERRORS | MESSAGE | WRAPPER) && member.kind() == Kind::Object
            || Name::of(member).ends(ERRORS) && member.raw_key().ends_with(b"rrors");
        !is_part
            || member.raw_key() == b"non_field_errors"
            || fields.iter().any(|field| *field == member.key())
    };
    error.kind() == Kind::Object
        && ends_in_lists
        && values.clone().any(is_text)
        && error.children().all(is_field)
        && values.any(|value| value != error && value.kind() == Kind::Object)
}

/// An error for each field of a request, nested as the request is.
pub fn mirror(request: &[u8], fields: &[String]) -> String {
    match Doc::parse(request) {
        Ok(request) => errors_of(request.root()),
        Err(_) => fields.iter().fold(Object::new(), |errors, field| errors.raw(field, &messages())).end(),
    }
}

fn errors_of(value: Node) -> String {
    let is_record = |value: Node| value.kind() == Kind::Object && !value.is_empty();
    if is_record(value) {
        members(value)
            .fold(Object::new(), |errors, member| errors.raw(&member.key(), &errors_of(member)))
            .end()
    } else if !value.is_empty() && value.children().all(is_record) {
        array(&value.children().map(errors_of).collect::<Vec<_>>())
    } else {
        messages()
    }
}

pub fn messages() -> String {
    format!("[\"{INVALID}\"]")
}
