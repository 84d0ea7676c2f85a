//! A recipe's `as`: written into what the page is told of the reviewer, and judged against what a
//! call needs. It changes what is shown, never what a server allows.

use super::identity::child;
use super::{Field, Identity, Need, Rules};
use crate::json::{Doc, Edits, Kind, Node, Object, array, quote};
use crate::recipe::Recipe;
use crate::reshape::Dialect;
use crate::table::{ByText, Texts};

/// Who the page is told the reviewer is.
#[derive(Clone, Default, PartialEq)]
pub struct ShownAs {
    pub role: Option<String>,
    /// Granted or taken away, beside those that the reviewer has.
    pub permissions: Vec<(String, bool)>,
}

impl ShownAs {
    pub fn of(recipe: &Recipe) -> Option<Self> {
        let doc = Doc::parse(recipe.shown_as.as_ref()?.as_bytes()).ok()?;
        let named = doc.root().get("permissions").into_iter().flat_map(Node::children);
        Some(Self {
            role: doc.root().string("role").map(String::from),
            permissions: named.map(|one| (one.key().into_owned(), one.as_bool() == Some(true))).collect(),
        })
    }

    /// The role, if it is not among `roles`. A host that lists none takes any.
    pub fn unknown_role(&self, roles: &[String]) -> Option<&str> {
        self.role.as_ref().filter(|role| !roles.is_empty() && !roles.contains(role)).map(String::as_str)
    }

    /// Whether the shown identity is known to fall short of a need. What cannot be judged is the
    /// server's to decide.
    pub fn lacks(&self, need: &Need, real: Option<&Identity>) -> bool {
        let lacks_role = || match (&self.role, real) {
            (Some(role), _) => !need.roles.contains(role),
            (None, Some(Identity { role, roles, .. })) if role.is_some() || roles.is_some() => {
                !role.iter().chain(roles.iter().flatten()).any(|role| need.roles.contains(role))
            }
            _ => false,
        };
        let lacks_permission =
            |needed: &String| match self.permissions.iter().rfind(|(name, _)| name == needed) {
                Some((_, granted)) => !granted,
                None => {
                    real.and_then(|real| real.permissions.as_ref()).is_some_and(|held| !held.contains(needed))
                }
            };
        (need.roles.is_empty() || lacks_role()) && need.permission.as_ref().is_none_or(lacks_permission)
    }

    /// A server's own identity, as the page is to be shown it; `None` if it stays as it is.
    pub fn display(&self, real: &[u8], roles: &[String]) -> Option<Vec<u8>> {
        let doc = Doc::parse(real).ok().filter(|_| self.unknown_role(roles).is_none())?;
        let has = |name| doc.root().get(name).is_some();
        let field = |name: &str| Field { path: Some(name.to_owned()), values: Vec::new() };
        let mut body = real.to_vec();
        for name in
            ["role", "roles"].into_iter().filter(|name| has(name) || (*name == "role" && !has("roles")))
        {
            body = self.with_role(body, &field(name), Dialect::Json).ok()?;
        }
        self.with_permissions(body, &field("permissions"), Dialect::Json).ok()
    }

    /// The identity call's answer with this identity in it, and the paths at which it had no place.
    pub fn tell(&self, rules: &Rules, mut body: Vec<u8>, dialect: Dialect) -> (Vec<u8>, Vec<String>) {
        let mut missed = Vec::new();
        let writers = [Self::with_role, Self::with_permissions];
        for (field, write) in [&rules.role, &rules.permissions].into_iter().zip(writers) {
            let Some(field @ Field { path: Some(path), .. }) = field else { continue };
            body = write(self, body, field, dialect).unwrap_or_else(|unchanged| {
                missed.push(path.clone());
                unchanged
            });
        }
        (body, missed)
    }

    fn with_role(&self, body: Vec<u8>, field: &Field, dialect: Dialect) -> Result<Vec<u8>, Vec<u8>> {
        let Some(role) = self.role.as_deref().map(quote) else { return Ok(body) };
        written(body, field, dialect, &|real| match real.map_or(Kind::Null, Node::kind) {
            Kind::Null | Kind::String => Some(role.clone()),
            Kind::Array => of_names(real?).then(|| array(std::slice::from_ref(&role))),
            _ => None,
        })
    }

    fn with_permissions(&self, body: Vec<u8>, field: &Field, dialect: Dialect) -> Result<Vec<u8>, Vec<u8>> {
        if self.permissions.is_empty() {
            return Ok(body);
        }
        written(body, field, dialect, &|real| {
            let mut named = ByText::<bool>::default();
            self.permissions.iter().for_each(|(name, on)| named.update(name, |granted| *granted = *on));
            let held = real.into_iter().flat_map(Node::children);
            let is_object = real.is_some_and(|real| real.kind() == Kind::Object);
            let name_of =
                |one| if is_object { Node::key(one) } else { Node::as_str(one).unwrap_or_default() };
            let present: Texts = held.clone().map(name_of).collect();
            let added = named.iter().filter(|(name, _)| !present.contains(name));
            if is_object {
                let spelled = |granted: &bool| if *granted { "true" } else { "false" };
                let kept = held.fold(Object::new(), |all, one| {
                    all.raw(&one.key(), named.get(&one.key()).map(spelled).unwrap_or(&one.json()))
                });
                return Some(added.fold(kept, |all, (name, granted)| all.raw(name, spelled(granted))).end());
            }
            let kept = held
                .filter(|one| named.get(&name_of(*one)) != Some(&false))
                .map(|one| one.json().into_owned());
            let all = kept.chain(added.filter(|(_, granted)| **granted).map(|(name, _)| quote(name)));
            real.is_none_or(|real| real.kind() == Kind::Null || of_names(real))
                .then(|| array(&all.collect::<Vec<_>>()))
        })
    }
}

/// Whether a value is a list of strings. A name written into a list of anything else would break its reader.
fn of_names(list: Node) -> bool {
    list.kind() == Kind::Array && list.children().all(|item| item.kind() == Kind::String)
}

/// A body with one field set to what `value` makes of it, or as the error the body as it was.
fn written(
    body: Vec<u8>,
    field: &Field,
    dialect: Dialect,
    value: &dyn Fn(Option<Node>) -> Option<String>,
) -> Result<Vec<u8>, Vec<u8>> {
    let write = || {
        let doc = Doc::parse(&body).ok()?;
        let (parent, name) = field.place(doc.root(), dialect)?;
        let real = child(parent, name);
        let member = Object::new().raw(name, &value(real)?).end();
        let member = Doc::parse(member.as_bytes()).ok()?;
        let (mut edits, shown) = (Edits::new(&doc), member.root().children().next()?);
        match real {
            Some(real) => edits.copy(real, shown),
            None if parent.kind() == Kind::Object => edits.append(parent, vec![Edits::of(shown)]),
            None => return None,
        }
        Some(edits.write())
    };
    write().ok_or(body)
}
