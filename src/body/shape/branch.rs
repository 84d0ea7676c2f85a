//! One alternative of a schema, with the keywords of all its parts taken together.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use super::Schema;
use super::decimal::read as number;
use super::format;
use super::schema::Draft;
use crate::json::{Kind, Node};
use crate::table::{Table, hash};
use crate::words::listed;

/// JSON Schema's types, in the order of their bits. A `number` has the bit of `integer` too.
const TYPES: [&str; 7] = ["null", "boolean", "integer", "number", "string", "array", "object"];
const ANY: u8 = 127;
/// Keywords that tie values together in ways that are not followed here.
const CONDITIONS: &str = "not if contains dependentRequired dependentSchemas dependencies propertyNames";

pub struct Property<'d> {
    pub name: String,
    pub required: bool,
    /// Whether it is only ever sent to the server.
    pub write_only: bool,
    parts: Vec<Node<'d>>,
    schema: OnceCell<Schema<'d>>,
}

pub struct Branch<'d> {
    root: Node<'d>,
    parts: Vec<Node<'d>>,
    types: u8,
    /// The values of its `enum` or `const`.
    pub choices: Option<Vec<Node<'d>>>,
    /// A number's bounds, each with whether it is exclusive.
    low: (f64, bool),
    high: (f64, bool),
    step: Option<f64>,
    /// A string's length in code points.
    pub length: RangeInclusive<usize>,
    /// How many items or members it has.
    pub size: RangeInclusive<usize>,
    pub pattern: Option<String>,
    pub format: String,
    pub unique: bool,
    /// Whether changing anything in the value could break a keyword that is not followed.
    pub rigid: bool,
    /// Whether its members are what tells it from another alternative, so that none may come or go.
    pub telling: bool,
    /// A discriminator's property, and its value here.
    pub tag: Option<(String, String)>,
    pub properties: Vec<Property<'d>>,
    /// For the hash of a property's name, its place.
    places: Table,
    /// The schema of its items, or of members that it does not declare.
    rest: [OnceCell<Schema<'d>>; 2],
}

fn type_bits(name: Node) -> u8 {
    let bit = TYPES.iter().position(|known| known.as_bytes() == name.text()).map_or(ANY, |bit| 1 << bit);
    if name.text() == b"number" { bit | bit >> 1 } else { bit }
}

impl<'d> Branch<'d> {
    /// The alternative that is null alone.
    pub(super) fn null(root: Node<'d>) -> Self {
        Self { types: 1, ..Self::open(root) }
    }

    fn open(root: Node<'d>) -> Self {
        Self {
            root,
            parts: Vec::new(),
            types: ANY,
            choices: None,
            low: (f64::MIN, false),
            high: (f64::MAX, false),
            step: None,
            length: 0..=usize::MAX,
            size: 0..=usize::MAX,
            pattern: None,
            format: String::new(),
            unique: false,
            rigid: false,
            telling: false,
            tag: None,
            properties: Vec::new(),
            places: Table::default(),
            rest: Default::default(),
        }
    }

    /// `None` if its parts allow no value.
    pub(super) fn new(root: Node<'d>, draft: Draft<'d>) -> Option<Self> {
        let mut branch = Self::open(root);
        for part in &draft.parts {
            part.children().for_each(|keyword| branch.read(*part, keyword));
        }
        branch.parts = draft.parts;
        if branch.types == ANY && !branch.properties.is_empty() {
            branch.types = 1 << 6;
        } else if branch.types == ANY && branch.keyword("items").is_some() {
            branch.types = 1 << 5;
        }
        if let Some(mut choices) = branch.choices.take() {
            choices.retain(|choice| branch.has_type_of(*choice));
            branch.choices = Some(choices);
        }
        // A `const` says more than the name of a schema does.
        branch.tag = draft.tag.filter(|(name, _)| !branch.is_constant(name));
        (branch.types != 0 && branch.choices.as_ref().is_none_or(|choices| !choices.is_empty()))
            .then_some(branch)
    }

    fn read(&mut self, part: Node<'d>, keyword: Node<'d>) {
        let count = number(keyword).map(|count| count as usize);
        let narrow = |range: &RangeInclusive<usize>, least: bool| match count {
            Some(count) if least => count.max(*range.start())..=*range.end(),
            Some(count) => *range.start()..=count.min(*range.end()),
            None => range.clone(),
        };
        // Before draft 6, `exclusiveMinimum` is a flag on `minimum`.
        let bound = |flag| {
            number(keyword).map(|at| {
                (
                    at,
                    keyword.raw_key().starts_with(b"e")
                        || part.get(flag).and_then(Node::as_bool) == Some(true),
                )
            })
        };
        let listed_or_one =
            || if keyword.kind() == Kind::Array { keyword.children().collect() } else { vec![keyword] };
        match &*keyword.key() {
            "type" => {
                self.types &= listed_or_one().into_iter().fold(0, |bits, name| bits | type_bits(name))
                    | u8::from(
                        part.get("nullable").and_then(Node::as_bool) == Some(true)
                            && part.get("enum").is_some(),
                    )
            }
            name @ ("enum" | "const") => {
                let mut choices = if name == "enum" { listed_or_one() } else { vec![keyword] };
                choices.retain(|choice| self.offers(*choice));
                self.choices = Some(choices);
            }
            "minimum" | "exclusiveMinimum" => {
                self.low = bound("exclusiveMinimum").filter(|low| *low > self.low).unwrap_or(self.low)
            }
            "maximum" | "exclusiveMaximum" => {
                self.high = bound("exclusiveMaximum")
                    .filter(|high| (high.0, !high.1) < (self.high.0, !self.high.1))
                    .unwrap_or(self.high)
            }
            "multipleOf" => self.step = number(keyword).filter(|step| *step > 0.0),
            name @ ("minLength" | "maxLength") => self.length = narrow(&self.length, name == "minLength"),
            name @ ("minItems" | "maxItems" | "minProperties" | "maxProperties") => {
                self.size = narrow(&self.size, name.starts_with("min"))
            }
            "pattern" => self.pattern = keyword.as_str().map(Into::into),
            "format" => self.format = keyword.as_str().unwrap_or_default().into(),
            "uniqueItems" => self.unique |= keyword.as_bool() == Some(true),
            "prefixItems" => self.rigid = true,
            "items" => self.rigid |= keyword.kind() == Kind::Array,
            "properties" => {
                for schema in keyword.children() {
                    if let Some(property) = self.declare(&schema.key()) {
                        property.parts.push(schema);
                        property.write_only |= schema.get("writeOnly").and_then(Node::as_bool) == Some(true);
                    }
                }
            }
            "required" => {
                for name in keyword.children().filter_map(Node::as_str) {
                    self.declare(&name).into_iter().for_each(|property| property.required = true);
                }
            }
            name => {
                self.rigid |= listed(CONDITIONS, name)
                    && !(name == "propertyNames" && keyword.len() <= 1 && keyword.get("type").is_some())
            }
        }
    }

    fn declare(&mut self, name: &str) -> Option<&mut Property<'d>> {
        let place =
            *self.places.entry(hash(name.as_bytes())).or_insert(self.properties.len() as u64) as usize;
        if place == self.properties.len() {
            let (name, schema) = (name.into(), OnceCell::new());
            self.properties.push(Property {
                name,
                required: false,
                write_only: false,
                parts: Vec::new(),
                schema,
            });
        }
        self.properties.get_mut(place)
    }

    /// Marks the alternatives of a `oneOf` that an edit could make match twice.
    pub(super) fn keep_apart(branches: &mut [Self]) {
        let seen_twice = branches
            .iter()
            .fold((0, 0), |(once, twice), branch| (once | branch.types, twice | once & branch.types))
            .1;
        for branch in branches.iter_mut().filter(|branch| branch.types & seen_twice != 0) {
            let tagged = branch.tag.is_some()
                || branch
                    .properties
                    .iter()
                    .any(|property| property.required && branch.is_constant(&property.name));
            branch.telling |= !tagged;
            branch.rigid |= branch.types & 1 << 6 == 0;
        }
    }

    /// Whether a property is spelled out as having one value.
    fn is_constant(&self, name: &str) -> bool {
        let one = |part: &Node| {
            part.get("const").is_some() || part.get("enum").is_some_and(|values| values.len() == 1)
        };
        self.property(name).is_some_and(|property| property.parts.iter().any(one))
    }

    /// The first value of a keyword among its parts.
    pub(super) fn keyword(&self, name: &str) -> Option<Node<'d>> {
        self.parts.iter().find_map(|part| part.get(name))
    }

    pub fn property(&self, name: impl AsRef<[u8]>) -> Option<&Property<'d>> {
        self.properties.get(*self.places.get(&hash(name.as_ref()))? as usize)
    }

    /// The property that declares a member. Few names have an escape, and only those are decoded.
    pub fn property_of(&self, member: Node) -> Option<&Property<'d>> {
        let name = member.raw_key();
        if name.contains(&b'\\') { self.property(&*member.key()) } else { self.property(name) }
    }

    /// The schema of a member.
    pub fn member(&self, name: &str) -> &Schema<'d> {
        self.schema_of(self.property(name))
    }

    /// The schema of one of its properties, or of the members that it does not declare.
    pub fn schema_of<'b>(&'b self, property: Option<&'b Property<'d>>) -> &'b Schema<'d> {
        match property.filter(|property| !property.parts.is_empty()) {
            Some(property) => property
                .schema
                .get_or_init(|| Schema::new(self.root, property.parts.iter().rev().copied().collect())),
            None => self.rest(1, "additionalProperties"),
        }
    }

    /// The schema of the item at a place.
    pub fn item(&self, place: usize) -> Schema<'d> {
        let tuple = || self.keyword("prefixItems").or(self.keyword("items"))?.item(place);
        match self.rigid.then(tuple).flatten() {
            Some(cell) => Schema::new(self.root, vec![cell]),
            None => self.rest(0, "items").clone(),
        }
    }

    fn rest(&self, which: usize, keyword: &str) -> &Schema<'d> {
        let [items, members] = &self.rest;
        // A name that is not declared may match a pattern, which cannot be told here.
        let parts = self.parts.iter().filter(|part| part.get("patternProperties").is_none());
        let make = || Schema::new(self.root, parts.filter_map(|part| part.get(keyword)).collect());
        if which == 0 { items } else { members }.get_or_init(make)
    }

    /// Whether it has any keyword at all.
    pub fn constrains(&self) -> bool {
        self.types != ANY || !self.parts.is_empty()
    }

    /// Whether it says what type a value has.
    pub(super) fn is_typed(&self) -> bool {
        self.types != ANY || self.choices.is_some()
    }

    /// Whether it allows values of one of JSON Schema's types.
    pub(super) fn takes(&self, name: &str) -> bool {
        TYPES.iter().position(|known| *known == name).is_some_and(|bit| self.types >> bit & 1 == 1)
    }

    pub(super) fn takes_null(&self) -> bool {
        self.takes("null")
            && self
                .choices
                .as_ref()
                .is_none_or(|choices| choices.iter().any(|choice| choice.kind() == Kind::Null))
    }

    pub(super) fn has_type_of(&self, value: Node) -> bool {
        let is_whole = || number(value).is_some_and(|number| number.fract() == 0.0);
        let bit = match value.kind() {
            Kind::Null => 0,
            Kind::Bool => 1,
            Kind::Number if self.types >> 2 & 3 == 1 && is_whole() => 2,
            Kind::Number => 3,
            Kind::String => 4,
            Kind::Array => 5,
            Kind::Object => 6,
        };
        self.types >> bit & 1 == 1
    }

    fn offers(&self, value: Node) -> bool {
        let same = |choice: &Node| {
            choice.raw() == value.raw()
                || choice.kind() == value.kind()
                    && value.is_empty()
                    && (choice.as_str(), number(*choice)) == (value.as_str(), number(value))
                    && matches!(value.kind(), Kind::String | Kind::Number)
        };
        self.choices.as_ref().is_none_or(|choices| choices.iter().any(same))
    }

    /// Whether a value is valid, looking `depth` levels into it.
    pub fn accepts(&self, value: Node, depth: usize) -> bool {
        let inside = |schema: &Schema, child| depth == 0 || schema.accepts(child, depth - 1);
        self.has_type_of(value)
            && self.offers(value)
            && match value.kind() {
                Kind::Number => number(value).is_some_and(|number| self.allows(number)),
                Kind::String => value.as_str().is_some_and(|text| {
                    self.length.contains(&text.chars().count()) && format::resembles(&self.format, &text)
                }),
                Kind::Array => {
                    self.size.contains(&value.len())
                        && value
                            .children()
                            .take(64)
                            .enumerate()
                            .all(|(place, item)| inside(&self.item(place), item))
                }
                Kind::Object => {
                    let required = |property: &&Property| property.required && !property.write_only;
                    let present = value.children().filter_map(|member| self.property_of(member));
                    present.filter(required).count() >= self.properties.iter().filter(required).count()
                        && self.size.contains(&value.len())
                        && self
                            .tag
                            .as_ref()
                            .is_none_or(|(name, tag)| value.string(name).is_none_or(|given| given == *tag))
                        && value
                            .children()
                            .all(|member| inside(self.schema_of(self.property_of(member)), member))
                }
                _ => true,
            }
    }

    /// Whether a number is within its bounds and on its step.
    pub fn allows(&self, number: f64) -> bool {
        let ((low, above), (high, below)) = (self.low, self.high);
        (number > low || number == low && !above)
            && (number < high || number == high && !below)
            && self.step.is_none_or(|step| (number / step).fract() == 0.0)
            && (self.format != "int32" || number.abs() < 2_147_483_648.0)
    }

    /// The number that it allows nearest to `wanted`, a whole one if there is any.
    pub fn nearest(&self, wanted: f64) -> Option<f64> {
        let (low, high) = (self.low.0, self.high.0);
        let within = wanted.max(low).min(high);
        let unit = self.step.filter(|step| *step > 1.0).unwrap_or(1.0);
        let (down, fine) = ((within / unit).floor(), self.step.unwrap_or((high - low) / 2.0));
        let whole = [0.0, 1.0, -1.0, 2.0].map(|offset| (down + offset) * unit);
        let others = [within, (within / fine).ceil() * fine, low / 2.0 + high / 2.0];
        let fits = |number: &f64| self.allows(*number) && (number.fract() == 0.0 || self.takes("number"));
        whole.into_iter().chain(others).find(fits)
    }

    /// Its lower bound, or the least number of all.
    pub(super) fn minimum(&self) -> f64 {
        self.low.0
    }

    /// Whether it is a number that may also be sent in quotes, as ASP.NET describes every number.
    pub(super) fn is_quotable_number(&self) -> bool {
        self.takes("integer") && !self.takes("object") && !self.takes("array") && self.format != "date-time"
    }

    /// Whether a text surely fails one of its patterns.
    pub fn refuses(&self, text: &str) -> bool {
        self.pattern.is_some() && super::text::is_refused(&self.patterns(), text)
    }

    /// The `pattern` of each of its parts.
    pub(super) fn patterns(&self) -> Vec<String> {
        self.parts.iter().filter_map(|part| Some(part.string("pattern")?.into())).collect()
    }
}
