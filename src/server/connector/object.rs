//! A connector as a host holds it: an object that can do what it has methods for.

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use crate::convert::member_named;
use crate::task::wait;
use maple_backend::connector::Method;
use maple_backend::connector::kinds::Kind;
use maple_web::js::Outcome;
use maple_web::options::refuse;

members! {
    pub struct ConnectorObject { name: "name", connector: "connector", capabilities: "capabilities", made_by: "madeBy" }
}

members! {
    /// An `Origin` of pkg-template/connectors/store.ts: how the package made one of its own connectors.
    pub struct Origin { maker: "maker", options: "options", storage: "storage", methods: "methods" }
}

impl ConnectorObject {
    /// The connector inside, if this is a `CommentStore`.
    pub fn wrapped(&self) -> Outcome<Option<Self>> {
        Ok(self.capabilities()?.given().and(self.connector()?.given()).map(Self))
    }

    /// The connector inside any number of `CommentStore`s.
    pub fn innermost(&self) -> Outcome<Self> {
        self.wrapped()?.map_or_else(|| Ok(self.clone()), |inner| inner.innermost())
    }

    /// A `CommentStore` has every method, and can do only what the connector inside it can.
    pub fn has(&self, method: &str) -> Outcome<bool> {
        Ok(member_named(&self.innermost()?.0, method)?.is_function())
    }

    /// The methods of a kind that it has.
    pub fn methods(&self, kind: &Kind) -> Outcome<Vec<&'static str>> {
        kind.methods()
            .filter_map(|method| self.has(method).map(|has| has.then_some(method)).transpose())
            .collect()
    }

    /// Refuses an object that is not of this kind, and gives its methods. `label` is what the host calls it.
    pub fn check(&self, kind: &Kind, label: &str) -> Outcome<Vec<&'static str>> {
        let methods = self.methods(kind)?;
        let checked = kind.check(|method| methods.contains(&method));
        checked.map_or_else(|wanted| refuse(label, &wanted.to_string()), |()| Ok(methods))
    }

    /// How the package made it, unless the host made it or has since replaced one of its methods.
    pub fn origin(&self, kind: &Kind) -> Outcome<Option<Origin>> {
        let Some(origin) = self.made_by()?.given().map(Origin) else { return Ok(None) };
        let original = origin.methods()?;
        for method in kind.methods() {
            if member_named(&original, method)? != member_named(&self.0, method)? {
                return Ok(None);
            }
        }
        Ok(Some(origin))
    }

    pub async fn call(&self, method: Method, args: &Array) -> Outcome {
        wait(member_named(&self.0, method.name())?.unchecked_into::<Function>().apply(&self.0, args)).await
    }
}
