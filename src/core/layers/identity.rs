//! Who the reviewer really is, as a server or the identity call says.

use serde::Serialize;

use super::{Field, Rules, list, names};
use crate::json::{Doc, Kind, Node, Object};
use crate::reshape::Dialect;
use crate::words::number;

/// A reviewer's roles and permissions. What is absent is not known.
#[derive(Clone, Default, PartialEq, Serialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug))]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct Identity {
    pub role: Option<String>,
    pub roles: Option<Vec<String>>,
    /// Those granted.
    pub permissions: Option<Vec<String>>,
}

impl Identity {
    /// Reads `{ role }` or `{ roles }`, with or without `permissions`.
    pub fn read(node: Node) -> Option<Self> {
        let identity = Self::of(node.get("role"), node.get("permissions"));
        let roles = node.get("roles").and_then(names).or(identity.roles);
        (node.kind() == Kind::Object).then_some(Self { roles, ..identity })
    }

    fn of(role: Option<Node>, permissions: Option<Node>) -> Self {
        let granted = |permissions: Node| {
            let set = permissions.children().filter(|member| member.as_bool() == Some(true));
            (permissions.kind() == Kind::Object)
                .then(|| set.map(|member| member.key().into_owned()).collect())
        };
        Self {
            role: role.and_then(Node::as_str).map(String::from),
            roles: role.and_then(names),
            permissions: permissions
                .and_then(|permissions| names(permissions).or_else(|| granted(permissions))),
        }
    }

    pub fn to_json(&self) -> String {
        Object::new()
            .text_if("role", self.role.as_deref())
            .raw_if("roles", self.roles.as_deref().map(list).as_deref())
            .raw_if("permissions", self.permissions.as_deref().map(list).as_deref())
            .end()
    }

    /// An identity's JSON, or `null`.
    pub fn nullable(identity: &Option<Self>) -> String {
        identity.as_ref().map_or("null".to_owned(), Self::to_json)
    }
}

impl Rules {
    /// Who the reviewer really is, given the identity call's last real answer in any protocol's wrapping.
    pub fn real(&self, recorded: Option<&str>) -> Option<Identity> {
        let read = |dialect| self.identity_in(recorded?.as_bytes(), dialect);
        match &self.server {
            Some(server) => server.current.clone(),
            None => [Dialect::Json, Dialect::Superjson, Dialect::Graphql].into_iter().find_map(read),
        }
    }

    /// The identity in an answer of the identity call.
    pub fn identity_in(&self, body: &[u8], dialect: Dialect) -> Option<Identity> {
        let doc = Doc::parse(body).ok()?;
        let find = |field: &Option<Field>| {
            let (parent, name) = field.as_ref()?.place(doc.root(), dialect)?;
            child(parent, name)
        };
        Some(Identity::of(find(&self.role), find(&self.permissions)))
            .filter(|found| *found != Identity::default())
    }
}

impl Field {
    /// The value that holds this field in an answer, and the field's name there.
    pub(super) fn place<'a>(&self, answer: Node<'a>, dialect: Dialect) -> Option<(Node<'a>, &str)> {
        let path = self.path.as_deref()?;
        let (mut parent, path) = match dialect {
            Dialect::Superjson => (answer.get("json")?, path),
            Dialect::Graphql => (answer.get("data")?, path.strip_prefix("data.").unwrap_or(path)),
            _ => (answer, path),
        };
        let mut names = path.split('.');
        let mut name = names.next()?;
        for next in names {
            (parent, name) = (child(parent, name)?, next);
        }
        Some((parent, name))
    }
}

pub(super) fn child<'a>(parent: Node<'a>, name: &str) -> Option<Node<'a>> {
    parent.get(name).or_else(|| parent.item(number(name.as_bytes())?.try_into().ok()?))
}
