//! The host's rules about who the reviewer is. Nothing here is guessed: every app has its own
//! roles, and only the host knows which field carries them.

use super::{Identity, list, names};
use crate::json::{Doc, Kind, Node, Object};
use crate::recipe::{State, key};

/// Where the reviewer's identity is found, its words, and what each call needs.
#[derive(Clone, Default, PartialEq)]
pub struct Rules {
    /// The key of the call that says who the reviewer is.
    pub call: Option<String>,
    pub role: Option<Field>,
    pub permissions: Option<Field>,
    /// By a call's key.
    pub requires: Vec<(String, Need)>,
    /// Present when a server render is the source, and not a call.
    pub server: Option<Server>,
}

/// The role or the permissions.
#[derive(Clone, Default, PartialEq)]
pub struct Field {
    /// A dotted path into the identity call's answer.
    pub path: Option<String>,
    /// The host's words for it.
    pub values: Vec<String>,
}

/// What a call needs: any one of the roles, or the permission.
#[derive(Clone, Default, PartialEq)]
pub struct Need {
    pub roles: Vec<String>,
    pub permission: Option<String>,
}

/// What the server read from the request.
#[derive(Clone, Default, PartialEq)]
pub struct Server {
    /// `None` when nobody is signed in.
    pub current: Option<Identity>,
}

fn wrong(name: &str, expected: &str) -> String {
    format!("identity{name} must be {expected}.")
}

fn given<'a>(parent: Node<'a>, name: &str) -> Option<Node<'a>> {
    parent.get(name).filter(|value| value.kind() != Kind::Null)
}

fn words(list: Node) -> Option<Vec<String>> {
    names(list).filter(|words| words.len() == list.len())
}

fn call_key(text: &str) -> Option<String> {
    key::typed(text, State::Forbidden).ok().map(|entry| entry.key)
}

impl Rules {
    /// Reads rules as a host writes them or as the route serves them. The error is a sentence.
    pub fn parse(json: &str) -> Result<Self, String> {
        let doc = Doc::parse(json.as_bytes()).ok();
        let root = doc.as_ref().map(Doc::root).filter(|root| root.kind() == Kind::Object);
        let root = root.ok_or_else(|| wrong("", "an object"))?;
        let mut rules = Self::default();
        if let Some(call) = given(root, "call") {
            let key = call.as_str().and_then(|text| call_key(&text));
            rules.call = Some(key.ok_or_else(|| wrong(".call", "a key, such as rest:GET /api/session"))?);
        }
        let has_call = rules.call.is_some();
        let field = |name, field: Option<Node>| {
            let expected = if has_call { "{ path, values? }" } else { "a list of names" };
            field.map(|field| Field::read(field, has_call).ok_or_else(|| wrong(name, expected))).transpose()
        };
        rules.role = field(".role", given(root, "role").or(given(root, "roles")))?;
        rules.permissions = field(".permissions", given(root, "permissions"))?;
        if let Some(requires) = given(root, "requires") {
            let refusal = |name: &str| {
                wrong(&format!(".requires{name}"), "a call's key, with { roles } or { permission }")
            };
            if requires.kind() != Kind::Object {
                return Err(refusal(""));
            }
            for need in requires.children() {
                let read = call_key(&need.key()).zip(Need::read(need));
                rules.requires.push(read.ok_or_else(|| refusal(&format!("[\"{}\"]", need.key())))?);
            }
        }
        rules.server = given(root, "server")
            .map(|server| Server { current: server.get("current").and_then(Identity::read) });
        Ok(rules)
    }

    /// Reads rules, and completes their vocabularies.
    pub fn completed(json: &str) -> Result<Self, String> {
        let mut rules = Self::parse(json)?;
        rules.complete();
        Ok(rules)
    }

    /// Adds to the vocabularies every word that `requires` names.
    pub fn complete(&mut self) {
        let add = |field: &mut Option<Field>, word: &String| {
            let values = &mut field.get_or_insert_default().values;
            if !values.contains(word) {
                values.push(word.clone());
            }
        };
        for (_, need) in &self.requires {
            need.roles.iter().for_each(|role| add(&mut self.role, role));
            need.permission.iter().for_each(|permission| add(&mut self.permissions, permission));
        }
    }

    /// The rules as the route serves them.
    pub fn to_json(&self) -> String {
        let mut requires = Object::new();
        for (key, Need { roles, permission }) in &self.requires {
            let need = Object::new().raw_if("roles", (!roles.is_empty()).then(|| list(roles)).as_deref());
            requires = requires.raw(key, &need.text_if("permission", permission.as_deref()).end());
        }
        let field = |field: &Field| {
            Object::new().text_if("path", field.path.as_deref()).raw("values", &list(&field.values)).end()
        };
        let server =
            |server: &Server| Object::new().raw("current", &Identity::nullable(&server.current)).end();
        Object::new()
            .text_if("call", self.call.as_deref())
            .raw_if("role", self.role.as_ref().map(field).as_deref())
            .raw_if("permissions", self.permissions.as_ref().map(field).as_deref())
            .raw("requires", &requires.end())
            .raw_if("server", self.server.as_ref().map(server).as_deref())
            .end()
    }

    /// Whether a call, made at `path`, is the one that says who the reviewer is.
    pub fn is_identity(&self, key: &str, path: &str) -> bool {
        self.call.as_ref().is_some_and(|call| key::closeness(call, key, path).is_some())
    }

    /// What a call needs, by the rule that names it most closely.
    pub fn need(&self, key: &str, path: &str) -> Option<&Need> {
        let naming =
            self.requires.iter().filter_map(|(named, need)| Some((key::closeness(named, key, path)?, need)));
        naming.max_by_key(|(closeness, _)| *closeness).map(|(_, need)| need)
    }

    /// The roles that the rules know.
    pub fn roles(&self) -> &[String] {
        self.role.as_ref().map_or(&[], |role| &role.values)
    }
}

impl Field {
    fn read(field: Node, has_call: bool) -> Option<Self> {
        if field.kind() != Kind::Object {
            return Some(Self { path: None, values: words(field).filter(|_| !has_call)? });
        }
        let path = match given(field, "path") {
            Some(path) => Some(path.as_str()?.into_owned()),
            None => None,
        };
        Some(Self { path, values: given(field, "values").map_or(Some(Vec::new()), words)? })
    }
}

impl Need {
    fn read(need: Node) -> Option<Self> {
        let roles = given(need, "roles").map_or(Some(Vec::new()), words)?;
        let permission = need.string("permission").map(String::from);
        (!roles.is_empty() || permission.is_some()).then_some(Self { roles, permission })
    }
}
