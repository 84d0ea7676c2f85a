//! A value made from a schema alone. It is the same every time: a `const`, else the first of an `enum`,
//! else an example or a default, else the least that the type needs.

use super::{Branch, Dialect, Schema, decimal, text};
use crate::json::{Doc, Kind, Node, Object, array, quote};

/// How deep optional members and list items go.
const DEPTH: usize = 8;
/// How deep required ones go. A schema that needs more has no end.
const DEEPEST: usize = 32;
/// How many values a sample may have. A schema that would give more is sampled less deeply.
const VALUES: usize = 4000;

/// An answer made from a shape, if its schema allows any value.
pub fn sample(shape: &[u8]) -> Option<(Vec<u8>, Dialect)> {
    let doc = Doc::parse(shape).ok()?;
    let superjson = doc.root().get("superjson").and_then(Node::as_bool) == Some(true);
    let dialect = if superjson { Dialect::Superjson } else { Dialect::Json };
    Some((sample_value(&Schema::of(doc.root(), "schema")?, dialect)?.into(), dialect))
}

/// A value of a schema, as JSON; for superjson in its envelope.
pub fn sample_value(schema: &Schema, dialect: Dialect) -> Option<String> {
    let superjson = dialect == Dialect::Superjson;
    (0..=DEPTH).rev().find_map(|full| {
        let mut sampler = Sampler { full, fuel: VALUES, superjson, path: Vec::new(), types: Vec::new() };
        let json = sampler.value(schema, 0).filter(|_| sampler.fuel > 0)?;
        let values = match sampler.types.as_slice() {
            _ if !superjson => return Some(json),
            [] => None,
            [(None, root)] => Some((*root).to_owned()),
            types => Some(
                types
                    .iter()
                    .fold(Object::new(), |values, (path, annotation)| {
                        values.raw(path.as_deref().unwrap_or_default(), annotation)
                    })
                    .end(),
            ),
        };
        let meta = values.map(|values| Object::new().raw("values", &values).raw("v", "1").end());
        Some(Object::new().raw("json", &json).raw_if("meta", meta.as_deref()).end())
    })
}

struct Sampler {
    /// From this depth on, only what is required is written.
    full: usize,
    fuel: usize,
    superjson: bool,
    /// The steps to the value being written, escaped as superjson's paths are.
    path: Vec<String>,
    /// The path of each Date and bigint, none at the root, with its annotation.
    types: Vec<(Option<String>, &'static str)>,
}

impl Sampler {
    /// `nth` is the place in its list of the item that the value is part of.
    fn value(&mut self, schema: &Schema, nth: usize) -> Option<String> {
        self.fuel = self.fuel.checked_sub(1).filter(|_| self.path.len() < DEEPEST)?;
        let null = || schema.branches().iter().any(Branch::takes_null).then(|| "null".to_owned());
        let lean = self.path.len() >= self.full;
        // A value of a `oneOf` must not be valid for two of its alternatives.
        let is_ambiguous = |json: &str| {
            Doc::parse(json.as_bytes()).is_ok_and(|doc| {
                schema.branches().iter().filter(|branch| branch.accepts(doc.root(), DEPTH)).nth(1).is_some()
            })
        };
        for (place, branch) in schema.branches().iter().enumerate() {
            let last = place + 1 == schema.branches().len();
            let nested = branch.is_typed() && (branch.takes("object") || branch.takes("array"));
            if let Some(null) = null().filter(|_| lean && nested) {
                return Some(null);
            }
            let annotated = self.types.len();
            match self.branch(branch, nth).filter(|json| last || !branch.telling || !is_ambiguous(json)) {
                Some(json) => return Some(json),
                None => self.types.truncate(annotated),
            }
        }
        null()
    }

    fn branch(&mut self, branch: &Branch, nth: usize) -> Option<String> {
        if let Some(choices) = &branch.choices {
            let set = choices.iter().filter(|choice| choice.kind() != Kind::Null);
            return set.cycle().nth(nth).map(|choice| choice.json().into());
        }
        let json = match self.example(branch).filter(|_| nth == 0) {
            Some(example) => example.json().into(),
            None if branch.takes("string") && !branch.is_quotable_number() => {
                quote(&text::sample(branch, nth)?)
            }
            None if branch.takes("object") => return self.object(branch, nth),
            None if branch.takes("array") => return self.array(branch),
            None if branch.takes("integer") => number(branch, nth)?,
            None if branch.takes("boolean") => (nth % 2 == 1).to_string(),
            None => return None,
        };
        let annotation = match branch.format.as_str() {
            "date-time" if self.superjson => "[\"Date\"]",
            "bigint" if self.superjson => "[\"bigint\"]",
            _ => return Some(json),
        };
        self.types.push(((!self.path.is_empty()).then(|| self.path.join(".")), annotation));
        Some(if json.starts_with('"') { json } else { quote(&json) })
    }

    /// Documents are full of examples that their own schema refuses.
    fn example<'d>(&self, branch: &Branch<'d>) -> Option<Node<'d>> {
        let given = [
            branch.keyword("examples").and_then(|examples| examples.item(0)),
            branch.keyword("example"),
            branch.keyword("default"),
        ];
        given.into_iter().flatten().find(|example| {
            let usable = match example.kind() {
                Kind::Null => false,
                // An empty list shows nothing, and a Date inside an example would go unmarked.
                Kind::Array | Kind::Object => !example.is_empty() && !self.superjson,
                _ => example.as_str().is_none_or(|given| !text::is_refused(&branch.patterns(), &given)),
            };
            usable && branch.accepts(*example, DEPTH)
        })
    }

    fn inside(&mut self, step: &str, schema: &Schema, nth: usize) -> Option<String> {
        self.path.push(step.replace('\\', "\\\\").replace('.', "\\."));
        let json = self.value(schema, nth);
        self.path.pop();
        json
    }

    fn object(&mut self, branch: &Branch, nth: usize) -> Option<String> {
        let full = self.path.len() < self.full && !branch.telling;
        let mut spare = branch
            .size
            .end()
            .saturating_sub(branch.properties.iter().filter(|property| property.required).count());
        let (mut object, mut count) = (Object::new(), 0);
        for property in branch.properties.iter().filter(|property| property.required || !property.write_only)
        {
            let name = &property.name;
            let tag = branch.tag.as_ref().filter(|(tagged, _)| tagged == name).map(|(_, tag)| quote(tag));
            let wanted =
                property.required || tag.is_some() || spare > 0 && (full || count < *branch.size.start());
            match tag.or_else(|| wanted.then(|| self.inside(name, branch.member(name), nth))?) {
                Some(json) => {
                    (object, count, spare) = (
                        object.raw(name, &json),
                        count + 1,
                        spare.saturating_sub(usize::from(!property.required)),
                    )
                }
                None if property.required => return None,
                None => {}
            }
        }
        // An object that only says what its values are is a map, and gets one entry.
        let is_map = branch.properties.is_empty()
            && branch.keyword("additionalProperties").is_some_and(|values| !values.is_empty());
        for place in
            count..*branch.size.start().max(&usize::from(is_map && full && spare > 0 && !branch.rigid))
        {
            let name = (place + 1).to_string();
            object = object.raw(&name, &self.inside(&name, branch.member(&name), place)?);
        }
        Some(object.end())
    }

    fn array(&mut self, branch: &Branch) -> Option<String> {
        let cells = branch
            .keyword("prefixItems")
            .or(branch.keyword("items"))
            .filter(|cells| cells.kind() == Kind::Array);
        let least = *branch.size.start();
        let wanted = cells.map_or(usize::from(self.path.len() < self.full), Node::len);
        let mut items = Vec::new();
        for place in 0..wanted.max(least).min(*branch.size.end()) {
            match self.inside(
                &place.to_string(),
                &branch.item(place),
                if cells.is_some() { 0 } else { place },
            ) {
                Some(item) => items.push(item),
                None if place < least => return None,
                None => break,
            }
        }
        Some(array(&items))
    }
}

/// The `nth` number from the plainest one, counting up and then down.
fn number(branch: &Branch, nth: usize) -> Option<String> {
    // A bound well below zero is the limit of a type, such as -9007199254740991, and no ordinary value.
    let first = branch.nearest(Some(branch.minimum()).filter(|low| *low > -1.0).unwrap_or(1.0))?;
    let mut distinct = vec![first];
    for direction in [1.0, -1.0] {
        let further = (1..).map_while(|step| branch.nearest(first + direction * f64::from(step)));
        distinct.extend(further.take(nth * 100).filter(|number| *number != first));
    }
    distinct.dedup();
    Some(decimal::write(*distinct.get(nth).unwrap_or(&first)))
}
