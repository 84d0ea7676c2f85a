//! The route's `mock.identity` option, and a host's identity as JSON and back.

use js_sys::{Function, Set};
use wasm_bindgen::prelude::*;

use super::RequestHost;
use crate::convert::{assign, host_error, shallow_copy};
use crate::message::{Init, JsRequest};
use crate::task::wait_for_host;
use maple_backend::platform::{HostError, HostResult};
use maple_backend::route::Identities;
use maple_core::http::Request;
use maple_core::json::Doc;
use maple_core::layers::{Identity, Rules, Server};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;
use maple_web::plain;

members!(struct Options { read: "read", resolve_user: "resolveUser" });
members! {
    /// What an identity is made of. Whatever else the host's object has, such as a token, is left alone.
    struct Fields { role: "role", roles: "roles", permissions: "permissions" }
}

#[wasm_bindgen]
extern "C" {
    type JsIdentity;
    #[wasm_bindgen(method, setter)]
    fn set_role(this: &JsIdentity, role: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_roles(this: &JsIdentity, roles: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_permissions(this: &JsIdentity, permissions: &JsValue);
}

pub struct IdentityOption {
    options: Options,
    read: Option<Function>,
    rules: Rules,
}

impl IdentityOption {
    pub fn new(given: JsValue) -> Outcome<Self> {
        let options = Options(given);
        if options.resolve_user()?.is_function() {
            return refuse("an identity connector", "outside mock: createRoute({ identity })");
        }
        let rules = Rules::parse(&js::json_text(&options.0)?);
        let mut rules = rules.map_err(|why| js::error("TypeError", &format!("Maple Mock: mock.{why}")))?;
        rules.server = match options.read()?.given() {
            Some(read) if !read.is_function() => {
                return refuse("mock.identity.read", "a function of the request");
            }
            Some(_) if rules.call.is_some() => {
                return refuse("mock.identity", "given call or read, and not both");
            }
            read => read.map(|_| Server::default()),
        };
        Ok(Self { read: options.read()?.function(), options, rules })
    }
}

impl Identities for RequestHost<'_> {
    fn rules(&self) -> Option<&Rules> {
        self.site.rules.as_ref().map(|option| &option.rules)
    }

    async fn read(&self, request: &Request) -> HostResult<Option<Identity>> {
        let Some(IdentityOption { options, read: Some(read), .. }) = &self.site.rules else {
            return Ok(None);
        };
        let request = JsRequest::new(&request.url, &Init::with_headers(&plain::pairs(&request.headers)));
        let real = wait_for_host(request.and_then(|request| read.call1(&options.0, &request))).await?;
        if real.is_falsy() {
            return Ok(None);
        }
        let json = identity_json(&real).map_err(host_error)?;
        let identity = Doc::parse(json.as_bytes()).ok().and_then(|doc| Identity::read(doc.root()));
        let wrong = HostError::WrongAnswer("it must give null, { role } or { roles }");
        identity.filter(|_| real.is_object()).map(Some).ok_or(wrong)
    }
}

fn is_set(value: &JsValue) -> bool {
    plain::class(value) == "Set"
}

/// The identity in a host's object, as JSON. A `Set` of names is a list.
pub fn identity_json(real: &JsValue) -> Outcome<String> {
    let (real, copy) = (Fields(real.clone()), js::blank::<JsIdentity>());
    let listed =
        |value: JsValue| if is_set(&value) { js::array_from(&value).map(JsValue::from) } else { Ok(value) };
    copy.set_role(&real.role()?.value);
    copy.set_roles(&listed(real.roles()?.value)?);
    copy.set_permissions(&listed(real.permissions()?.value)?);
    js::json_text(&copy)
}

/// A copy of a host's object, with the identity in `json`. What was a `Set` stays one.
pub fn with_identity(real: &JsValue, json: &str) -> Outcome {
    let (real, shown) = (Fields(real.clone()), Fields(js::parse(json)));
    let as_set = |names: JsValue| Set::new(&if names.is_array() { names } else { JsValue::UNDEFINED });
    if is_set(&real.roles()?.value) {
        shown.0.unchecked_ref::<JsIdentity>().set_roles(&as_set(shown.roles()?.value));
    }
    if is_set(&real.permissions()?.value) {
        shown.0.unchecked_ref::<JsIdentity>().set_permissions(&as_set(shown.permissions()?.value));
    }
    assign(&shallow_copy(&real.0)?, &shown.0)
}
