//! `/mock/identity`: the host's rules about who the reviewer is.

use super::{Host, Reply, admit, failed, only, shapes};
use crate::platform::HostResult;
use maple_core::http::{Request, Response};
use maple_core::json::{Doc, Node, Object};
use maple_core::layers::{Field, Identity, Rules};
use maple_core::shape::Schema;

/// What the endpoint asks of the route's host.
pub trait Identities {
    /// The rules as the host wrote them. They have a `server` if `read` is their source.
    fn rules(&self) -> Option<&Rules>;
    /// Who the reviewer really is, or nobody.
    async fn read(&self, request: &Request) -> HostResult<Option<Identity>>;
}

pub(super) async fn answer(host: &impl Host, request: &Request) -> Reply {
    only("GET", request)?;
    admit(host, request).await?;
    let rules = match host.rules() {
        Some(rules) => filled(host, rules.clone(), request).await?.to_json(),
        None => "null".to_owned(),
    };
    Ok(super::answer(Object::new().raw("identity", &rules).end()))
}

async fn filled(host: &impl Host, mut rules: Rules, request: &Request) -> Result<Rules, Response> {
    if let Some(server) = &mut rules.server {
        server.current =
            host.read(request).await.map_err(|cause| failed(host, "mock.identity.read", cause))?;
    }
    with_words(host, rules).await
}

/// The roles that the box is offered, which a sentence may therefore name.
pub(super) async fn roles(host: &impl Host) -> Vec<String> {
    let Some(rules) = host.rules() else { return Vec::new() };
    with_words(host, rules.clone()).await.as_ref().unwrap_or(rules).roles().to_vec()
}

/// The rules, with the words that the host left to its documents and to `requires`.
async fn with_words(host: &impl Host, mut rules: Rules) -> Result<Rules, Response> {
    let fields = [&mut rules.role, &mut rules.permissions].into_iter().flatten();
    for (field, call) in fields.filter(|field| field.values.is_empty()).zip(rules.call.iter().cycle()) {
        // A fault in the document is the schema endpoint's to tell of.
        let shape = shapes::catalog(host).await?.shape(call, &mut Vec::new()).unwrap_or_default();
        field.values = described(field, call, &shape).unwrap_or_default();
    }
    rules.complete();
    Ok(rules)
}

/// The words that a call's shape allows in a field.
fn described(field: &Field, call: &str, shape: &str) -> Option<Vec<String>> {
    let (doc, path) = (Doc::parse(shape.as_bytes()).ok()?, field.path.as_deref()?);
    let path = path.strip_prefix("data.").filter(|_| call.starts_with("graphql:")).unwrap_or(path);
    let mut schemas = vec![Schema::of(doc.root(), "schema")?];
    for name in path.split('.') {
        let branches = schemas.iter().flat_map(Schema::branches);
        schemas = match name.parse() {
            Ok(place) => branches.map(|branch| branch.item(place)).collect(),
            Err(_) => branches.map(|branch| branch.member(name).clone()).collect(),
        };
    }
    let mut words = Vec::new();
    for branch in schemas.iter().flat_map(Schema::branches) {
        let items = branch.item(0);
        let choices =
            [branch].into_iter().chain(items.branches()).flat_map(|one| one.choices.iter().flatten());
        let names = branch.properties.iter().map(|property| property.name.clone());
        for word in choices.copied().filter_map(Node::as_str).map(String::from).chain(names) {
            if !words.contains(&word) {
                words.push(word);
            }
        }
    }
    Some(words)
}
