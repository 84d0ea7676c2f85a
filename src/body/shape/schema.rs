//! A schema as the alternatives that it allows. `$ref` and `allOf` are folded into each one and
//! unions are multiplied out, one level at a time, so a cycle costs only as much as the data is deep.

use std::rc::Rc;

use super::Branch;
use crate::http::decode;
use crate::json::{Kind, Node};

/// How many alternatives of one schema are considered.
const BRANCHES: usize = 256;
/// How many subschemas are read to find them.
const FUEL: usize = 4096;

#[derive(Clone)]
pub struct Schema<'d>(Rc<[Branch<'d>]>);

/// One alternative, part way through being worked out.
#[derive(Clone, Default)]
pub(super) struct Draft<'d> {
    /// The subschemas that must all hold.
    pub parts: Vec<Node<'d>>,
    /// The property that an OpenAPI discriminator names, and its value here.
    pub tag: Option<(String, String)>,
    unread: Vec<Node<'d>>,
    /// Each union yet to be chosen from, with the subschema that has it.
    unions: Vec<(Node<'d>, Node<'d>)>,
}

impl<'d> Schema<'d> {
    /// The schema under `name` in a shape.
    pub fn of(shape: Node<'d>, name: &str) -> Option<Self> {
        let root = shape.get(name)?;
        Some(Self::new(root, vec![root]))
    }

    /// What satisfies all of `parts`. References are looked up in `root`.
    pub(super) fn new(root: Node<'d>, parts: Vec<Node<'d>>) -> Self {
        let mut branches = Vec::new();
        expand(root, Draft { unread: parts, ..Draft::default() }, &mut branches, &mut { FUEL });
        Self(branches.into())
    }

    pub fn branches(&self) -> &[Branch<'d>] {
        &self.0
    }

    /// The same for every clone of this schema, and for no other.
    pub fn identity(&self) -> usize {
        self.0.as_ptr().addr()
    }

    /// Whether it allows null. `None` when it does not say what the value is.
    pub fn is_nullable(&self) -> Option<bool> {
        self.0.iter().all(Branch::is_typed).then(|| self.0.iter().any(Branch::takes_null))
    }

    /// Whether a value is valid, looking `depth` levels into it. Patterns are not checked.
    pub fn accepts(&self, value: Node, depth: usize) -> bool {
        self.0.iter().any(|branch| branch.accepts(value, depth))
    }

    /// The place of the alternative that a value follows: of those it is valid for, or else of those
    /// of its type, the first that knows the most of its members.
    pub fn branch_for(&self, value: Node) -> Option<usize> {
        if let [only] = &*self.0 {
            return only.has_type_of(value).then_some(0);
        }
        let fit = |branch: &Branch| {
            let known = value.children().filter_map(|member| branch.property_of(member)).count();
            (branch.accepts(value, 2), branch.accepts(value, 0), known)
        };
        let typed = self.0.iter().enumerate().filter(|(_, branch)| branch.has_type_of(value));
        typed.rev().max_by_key(|(_, branch)| fit(branch)).map(|(place, _)| place)
    }
}

fn expand<'d>(root: Node<'d>, mut draft: Draft<'d>, branches: &mut Vec<Branch<'d>>, fuel: &mut usize) {
    while let Some(part) = draft.unread.pop() {
        if part.as_bool() == Some(false) || *fuel == 0 || branches.len() >= BRANCHES {
            return;
        }
        *fuel -= 1;
        if part.kind() != Kind::Object || draft.parts.contains(&part) {
            continue;
        }
        draft.parts.push(part);
        let all: Vec<_> = part.get("allOf").into_iter().flat_map(Node::children).collect();
        draft.unread.extend(all.into_iter().rev());
        draft.unread.extend(part.string("$ref").and_then(|reference| resolve(root, &reference)));
        draft.unions.extend(["anyOf", "oneOf"].iter().filter_map(|name| Some((part.get(name)?, part))));
        // OpenAPI 3.0 and Swagger's way to add null to whatever else is said.
        let nullable = part.get("nullable").or(part.get("x-nullable")).and_then(Node::as_bool) == Some(true);
        if nullable && part.get("enum").is_none() && !branches.iter().any(Branch::takes_null) {
            branches.push(Branch::null(root));
        }
    }
    let Some((union, owner)) = draft.unions.pop() else {
        return branches.extend(Branch::new(root, draft));
    };
    let first = branches.len();
    for choice in union.children() {
        let tag = tag(owner, choice).or_else(|| draft.tag.clone());
        // Choosing costs fuel too, and the more the deeper it is, which bounds the recursion.
        *fuel = fuel.saturating_sub(draft.parts.len());
        expand(root, Draft { unread: vec![choice], tag, ..draft.clone() }, branches, fuel);
    }
    if union.raw_key() == b"oneOf" {
        Branch::keep_apart(branches.get_mut(first..).unwrap_or_default());
    }
}

/// What a discriminator calls one choice of its union: a key of its mapping, or the schema's name.
fn tag(owner: Node, choice: Node) -> Option<(String, String)> {
    let discriminator = owner.get("discriminator")?;
    let reference = choice.string("$ref")?;
    let name = reference.rsplit('/').next()?;
    let mut mapping = discriminator.get("mapping").into_iter().flat_map(Node::children);
    let mapped =
        mapping.find(|target| target.as_str().is_some_and(|target| target.rsplit('/').next() == Some(name)));
    let value = mapped.map_or(name.into(), |target| target.key());
    Some((discriminator.string("propertyName")?.into(), value.into()))
}

/// Follows a JSON pointer in a fragment, such as `#/$defs/Team`.
fn resolve<'d>(root: Node<'d>, reference: &str) -> Option<Node<'d>> {
    decode(reference.strip_prefix('#')?).split('/').skip(1).try_fold(root, |node, step| {
        let step = step.replace("~1", "/").replace("~0", "~");
        node.get(&step).or_else(|| node.item(crate::words::number(step.as_bytes())? as usize))
    })
}
