//! The body of a failed REST call, in the shape that the API's client reads.

use self::fields::{INVALID, fields, is_field_map, is_nested_field_map, messages, mirror};
use super::Payload;
use super::form::{is_constant, is_digits, is_iso_date, path_start};
use super::name::{Name, scalar_in};
use super::rules::Rules;
use super::vocabulary::*;
use crate::http::{is_json, reason};
use crate::json::{Doc, Kind, MAX_DEPTH, Node, Object, quote};
use crate::shape::{Branch, Dialect, SAMPLE_TEXT, Schema, sample_value};
use crate::words::{mentions, number, split};

mod fields;

const TEXT: &str = "text/plain";

/// What is known of the API's errors.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// A real error body of this call or its origin.
    pub recorded: Option<&'a [u8]>,
    pub recorded_type: Option<&'a str>,
    /// The call's shape, whose `error` describes its failures.
    pub shape: Option<&'a [u8]>,
    /// The host's `errorBody`, as JSON.
    pub template: Option<&'a [u8]>,
    /// Any media types that the call is known to speak.
    pub accept: &'a str,
    pub request_body: Option<&'a [u8]>,
    /// A real answer of this call, which shows how the API spells its names.
    pub answer: Option<&'a [u8]>,
}

/// Each convention's media type and shape. The last is for an API that shows no sign of any.
const CONVENTIONS: [(&str, &str, &str); 3] = [
    (
        "application/vnd.api+json",
        r#"{"errors":[{"status":"500","title":"A b"}]}"#,
        r#"{"errors":[{"status":"500","title":"A b","detail":"A b","source":{"pointer":"/data/attributes/a"}}]}"#,
    ),
    ("application/problem+json", r#"{"type":"about:blank","title":"A b","status":500}"#, ""),
    ("application/json", r#"{"message":"A b"}"#, ""),
];

/// What a Go or a .NET server says, whose names begin with a capital.
const CAPITALISED: &str = r#"{"Error":"A b","Message":"A b"}"#;

/// The media type and the body of a failure with this status.
pub fn body(status: u16, hints: &Hints) -> (String, Vec<u8>) {
    let [.., plain] = CONVENTIONS;
    let spoken = |(media_type, ..): &(&str, &str, &str)| {
        hints.accept.split([',', ';', ' ']).any(|token| token == *media_type)
    };
    let (media_type, shape, invalid) = CONVENTIONS.into_iter().find(spoken).unwrap_or(plain);
    let fields = if status == 422 { fields(hints.request_body.unwrap_or_default()) } else { Vec::new() };
    let shape = if fields.is_empty() || invalid.is_empty() { shape } else { invalid };

    let write = |model: &[u8], authored| {
        write(status, &fields, Doc::parse(model).ok()?.root(), authored, &Rules::default())
    };
    let from_template = || {
        let template = Doc::parse(hints.template?).ok()?;
        let text = template.root().as_str().map(|text| (TEXT, text.into_owned()));
        text.or_else(|| Some((plain.0, write(hints.template?, true)?)))
    };
    let asks_for_text = hints.accept.starts_with(TEXT) && !mentions(hints.accept, "json");
    let written = like_recorded(status, &fields, hints)
        .or_else(|| Some((media_type, described(status, &fields, hints.shape?)?)))
        .or_else(from_template)
        .or_else(|| asks_for_text.then(|| (TEXT, reason(status).into())))
        .or_else(|| {
            let capitals = shape == plain.1 && hints.answer.is_some_and(has_capital_names);
            Some((media_type, write(if capitals { CAPITALISED } else { shape }.as_bytes(), false)?))
        });
    written.map(|(media_type, body)| (media_type.to_owned(), body.into_bytes())).unwrap_or_default()
}

/// Whether most of the first names in a body are like `CreatedAt`.
fn has_capital_names(body: &[u8]) -> bool {
    let Ok(doc) = Doc::parse(body) else { return false };
    let names = || {
        doc.root().extent().take(64).map(|at| doc.root().peer(at).raw_key()).filter(|name| !name.is_empty())
    };
    names().filter(|name| matches!(name, [b'A'..=b'Z', b'a'..=b'z', ..])).count() * 2 > names().count()
}

/// A failure like the real one that was recorded, if that can say it.
fn like_recorded<'h>(status: u16, fields: &[String], hints: &Hints<'h>) -> Option<(&'h str, String)> {
    let (recorded, given_type) = (hints.recorded?, hints.recorded_type.unwrap_or_default());
    let Ok(doc) = Doc::parse(recorded) else {
        return given_type.starts_with(TEXT).then(|| (TEXT, reason(status).into()));
    };
    // The structure of a table of references is not that of its JSON.
    if Payload::read(recorded, Some(&doc)).is_some() {
        return None;
    }
    let root = doc.root();
    let is_nested = is_nested_field_map(root, fields);
    let write = |model| write(status, fields, model, false, &Rules::default());
    let body = match () {
        () if is_nested && !fields.is_empty() => Some(mirror(hints.request_body?, fields)),
        () if is_nested => None,
        () => write(root),
    };
    // Django REST framework, known by its words, says every other failure under `detail`.
    let is_django = || mentions(recorded, "\"non_field_errors\"") || mentions(recorded, "[\"This field ");
    let body = body.or_else(|| is_django().then(|| Object::new().text("detail", reason(status)).end()))?;
    let is_kept = is_json(given_type) || given_type.starts_with(TEXT);
    Some((if is_kept { given_type } else { "application/json" }, body))
}

/// A failure of a SvelteKit form action, which its client reads by `type`.
pub fn of_form_action(status: u16, request_body: &[u8]) -> Vec<u8> {
    let fields = if status == 422 { fields(request_body) } else { Vec::new() };
    let message = quote(reason(status));
    if fields.is_empty() {
        return format!(r#"{{"type":"error","error":{{"message":{message}}}}}"#).into();
    }
    // `{ message, errors: { field: [text] } }` as devalue's table.
    let errors = fields.iter().fold(Object::new(), |errors, field| errors.raw(field, "3")).end();
    let table = quote(&format!(r#"[{{"message":1,"errors":2}},{message},{errors},[4],"{INVALID}"]"#));
    format!(r#"{{"type":"failure","status":422,"data":{table}}}"#).into()
}

/// A failure in the structure of `model`, if that can say it.
fn write(status: u16, fields: &[String], model: Node, authored: bool, rules: &Rules) -> Option<String> {
    let mut writer =
        Writer { status, fields, authored, rules, field: None, placed: false, out: String::new() };
    writer.failure(model).then_some(writer.out)
}

/// A failure that is valid for a shape's `error` schema.
fn described(status: u16, fields: &[String], shape: &[u8]) -> Option<String> {
    let shape = Doc::parse(shape).ok()?;
    let schema = Schema::of(shape.root(), "error").filter(|schema| schema.is_nullable().is_some())?;
    let sample = sample_value(&schema, Dialect::Json)?;
    let model = Doc::parse(sample.as_bytes()).ok()?;
    let mut rules = Rules::default();
    rules.read(model.root(), &schema);
    let valid =
        |body: &String| Doc::parse(body.as_bytes()).is_ok_and(|doc| schema.accepts(doc.root(), MAX_DEPTH));
    // The schema may have no room for the fields at fault, or for any change at all.
    let written = [fields, &[]]
        .into_iter()
        .find_map(|fields| write(status, fields, model.root(), false, &rules).filter(valid));
    Some(written.unwrap_or_else(|| sample.clone()))
}

/// Writes a failure in the structure of another.
struct Writer<'w, 'd> {
    status: u16,
    /// The fields at fault.
    fields: &'w [String],
    /// Whether the host wrote the shape, so that its texts are meant.
    authored: bool,
    rules: &'w Rules<'d>,
    /// The field that the error being written is about.
    field: Option<&'w str>,
    /// Whether the shape had a place for the fields.
    placed: bool,
    out: String,
}

impl Writer<'_, '_> {
    /// Answers `false` for a shape that cannot say this failure.
    fn failure(&mut self, root: Node) -> bool {
        if root.is_empty() && root.kind() != Kind::String && !self.authored {
            return false;
        }
        if is_field_map(root) && root.children().all(|member| member.kind() == Kind::Array) {
            self.field_map(root.children().next());
            return !self.fields.is_empty();
        }
        match root.as_str().filter(|_| !self.authored) {
            Some(_) => self.out = quote(reason(self.status)),
            None => self.value(root, &Name::default()),
        }
        if !self.placed
            && !self.fields.is_empty()
            && !root.is_empty()
            && root.kind() == Kind::Object
            && root.get("errors").is_none()
        {
            self.out.pop();
            self.out.push_str(",\"errors\":");
            self.field_map(None);
            self.out.push('}');
        }
        true
    }

    fn value(&mut self, node: Node, name: &Name) {
        // Flask's libraries list the fields under `message`.
        let in_lists = || name.is(MESSAGE) && node.children().all(|member| member.kind() == Kind::Array);
        let lists_errors = (name.ends(ERRORS) || in_lists()) && self.field.is_none();
        match node.kind() {
            Kind::Object
                if lists_errors && is_field_map(node) && !(self.authored && self.fields.is_empty()) =>
            {
                self.field_map(node.children().next())
            }
            Kind::Object => {
                self.out.push('{');
                for member in node.children() {
                    self.key(&member.key());
                    self.value(member, &Name::of(member));
                }
                self.out.push('}');
            }
            Kind::Array => self.array(node, name),
            _ => {
                let json = self.scalar(node, name).filter(|json| self.admits(node, json));
                self.out.push_str(&json.or_else(|| self.choice(node)).unwrap_or_else(|| node.json().into()));
            }
        }
    }

    /// What stands for a string or a number of the shape, if it cannot stay.
    fn scalar(&self, node: Node, name: &Name) -> Option<String> {
        match node.kind() {
            Kind::String => Some(quote(&self.text(&node.as_str()?, name))),
            Kind::Number if self.is_status(node.raw(), name) => Some(self.status.to_string()),
            Kind::Number if name.ends(ID) && !self.authored => Some("0".into()),
            _ => None,
        }
    }

    fn admits(&self, node: Node, json: &str) -> bool {
        let free = |branch: &Branch| {
            branch.pattern.is_none()
                && (branch.format.is_empty() || node.kind() == Kind::Number || json == "\"about:blank\"")
        };
        self.rules.of(node).is_none_or(|rule| rule.admits(json.as_bytes()) && rule.branch().is_none_or(free))
    }

    /// Of an enum of codes, the one that shares the most words with the reason phrase.
    fn choice(&self, node: Node) -> Option<String> {
        let phrase = split(reason(self.status));
        let shared =
            |choice: &&Node| split(&choice.json()).iter().filter(|word| phrase.contains(word)).count();
        Some(self.rules.of(node)?.choices().iter().rev().max_by_key(shared)?.json().into())
    }

    fn array(&mut self, array: Node, name: &Name) {
        self.out.push('[');
        let first = array.children().next();
        let fields = self.fields;
        match first {
            // A path such as `["body", "email"]` ends with the field.
            Some(first) if name.ends(FIELD) && first.is_empty() => {
                if let Some(field) = self.field {
                    self.out.push_str(if first.text() == b"body" { "\"body\"," } else { "" });
                    self.out.push_str(&quote(field));
                }
            }
            Some(first) if self.field.is_none() && !fields.is_empty() && names_a_field(first) => {
                for field in fields {
                    self.separate();
                    (self.field, self.placed) = (Some(field.as_str()), true);
                    self.value(first, name);
                }
                self.field = None;
            }
            _ => {
                let lent = if self.authored {
                    usize::MAX
                } else {
                    usize::from(name.words == 0 || name.ends(ERRORS | MESSAGE))
                };
                for item in array.children().take(lent) {
                    self.separate();
                    self.value(item, name);
                }
            }
        }
        self.out.push(']');
    }

    /// Writes `{ field: error }`, each error in the shape of `model`.
    fn field_map(&mut self, model: Option<Node>) {
        self.out.push('{');
        for field in self.fields {
            self.key(field);
            self.field = Some(field);
            match model {
                Some(model) => self.value(model, &Name::new(b"message")),
                None => self.out.push_str(&messages()),
            }
        }
        (self.field, self.placed) = (None, true);
        self.out.push('}');
    }

    fn separate(&mut self) {
        if !self.out.ends_with(['[', '{']) {
            self.out.push(',');
        }
    }

    fn key(&mut self, key: &str) {
        self.separate();
        self.out.push_str(&quote(key));
        self.out.push(':');
    }

    fn is_status(&self, text: &[u8], name: &Name) -> bool {
        let code = name.ends(STATUS) && text.len() < 9 && is_digits(text);
        code && (matches!(number(text), Some(400..600)) || !self.authored)
    }

    /// What stands for a text of the shape.
    fn text(&self, old: &str, name: &Name) -> String {
        let bytes = old.as_bytes();
        let phrase = reason(self.status);
        let symbol =
            !old.is_empty() && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(byte));
        match self.field {
            Some(field) if name.ends(FIELD) => {
                return [
                    old.rsplit_once('/').map_or("", |(path, _)| path),
                    if old.contains('/') { "/" } else { "" },
                    field,
                ]
                .concat();
            }
            Some(_) if name.ends(MESSAGE) && !name.is(NAME) => return INVALID.into(),
            _ => {}
        }
        match () {
            () if self.is_status(bytes, name) => self.status.to_string(),
            // These say "this is an error", or when, and a client may parse them.
            () if self.authored
                || is_iso_date(bytes)
                || Name::new(bytes).is(VERDICT)
                || old == "about:blank" =>
            {
                old.into()
            }
            () if name.ends(ID) => {
                old.chars().map(|c| if c.is_ascii_alphanumeric() { '0' } else { c }).collect()
            }
            () if name.is(TAG) && path_start(bytes).is_some() => "about:blank".into(),
            () if old == SAMPLE_TEXT && name.ends(MESSAGE) => phrase.into(),
            () if symbol && name.ends(MESSAGE | PROGRAM | NAME) && !name.ends(FIELD) => respell(phrase, old),
            () if name.ends(MESSAGE) || name.words == 0 => phrase.into(),
            () => String::new(),
        }
    }
}

/// A phrase in the spelling of a code: `NOT_FOUND`, `not_found`, `not-found` or `NotFound`.
fn respell(phrase: &str, code: &str) -> String {
    let words = split(phrase);
    match code.as_bytes() {
        bytes if is_constant(bytes) => words.join("_").to_ascii_uppercase(),
        [b'A'..=b'Z', rest @ ..] if rest.iter().all(u8::is_ascii_lowercase) => phrase.into(),
        [b'A'..=b'Z', ..] => phrase.replace(' ', ""),
        _ => words.join(if code.contains('-') { "-" } else { "_" }),
    }
}

fn names_a_field(error: Node) -> bool {
    let names = |member: Node| Name::of(member).ends(FIELD) || scalar_in(member, FIELD).is_some();
    error.kind() == Kind::Object && error.children().any(names)
}
