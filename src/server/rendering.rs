//! What a host's own server code calls while it renders.

use wasm_bindgen::prelude::*;

use crate::convert::{is_promise, member_named, strings};
use crate::message::{HeaderList, HeaderMethods, Message};
use crate::route::{identity_json, with_identity};
use maple_backend::escape_html;
use maple_core::http::Headers;
use maple_core::json::{Object, quote};
use maple_core::layers::{self, SERVER_ATTRIBUTE, ShownAs, cookie, header};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;

members!(struct Address { href: "href" });

/// The recipe in a request's link or cookie. `url` stands in for the request's own.
#[wasm_bindgen(js_name = requestRecipe)]
pub fn request_recipe(request: JsValue, url: Option<String>) -> Outcome {
    let request = Message(request);
    let own = request.url()?.value;
    let url = own.as_string().or(Address(own).href()?.as_string()).or(url);
    let recipe = cookie::of_request(&url.unwrap_or_default(), &headers(&request)?);
    Ok(recipe.map(|recipe| js::parse(&recipe.to_json())).unwrap_or_default())
}

/// The headers of a `Request`, of Node's request, or of a bare `Headers`, that bear on its cookie.
fn headers(request: &Message) -> Outcome<Headers> {
    let is_bare = HeaderMethods(request.0.clone()).get_set_cookie()?.is_function();
    let given = HeaderMethods(if is_bare { request.0.clone() } else { request.headers()?.value });
    if !given.0.is_object() {
        return refuse("the request", "a Request, its Headers or { url, headers }, and not a promise");
    }
    let mut headers = Headers::default();
    for name in cookie::HEADERS {
        let value = match given.get()?.is_function() {
            true => given.0.unchecked_ref::<HeaderList>().get(name)?,
            false => member_named(&given.0, name)?,
        };
        let text = strings(&value)?.join("; ");
        if !text.is_empty() {
            headers.set(name, &text);
        }
    }
    Ok(headers)
}

/// A host's identity, as a recipe has the page shown it.
#[wasm_bindgen(js_name = displayedIdentity)]
pub fn displayed_identity(recipe: &JsValue, real: JsValue, roles: &JsValue) -> Result<JsValue, JsValue> {
    if is_promise(&real)? {
        return refuse("the real identity", "an object, and not a promise");
    }
    let Some(shown) = ShownAs::of(&js::recipe(recipe)?).filter(|_| real.is_object()) else { return Ok(real) };
    match shown.display(identity_json(&real)?.as_bytes(), &strings(roles)?) {
        Some(json) => with_identity(&real, &String::from_utf8_lossy(&json)),
        None => Ok(real),
    }
}

/// The headers of the response to a request that read these flags, as pairs.
#[wasm_bindgen(js_name = responseHeaders)]
pub fn response_headers(flags: Vec<String>, is_mocked: bool) -> JsValue {
    let flags = header::write(&flags);
    let wanted = [(header::NAME, flags.as_str()), ("cache-control", if is_mocked { "no-store" } else { "" })];
    maple_web::plain::pairs(&wanted.into_iter().filter(|(_, value)| !value.is_empty()).collect())
}

/// The account of the flags that a request read, and of its recipe: `null` for none, and undefined
/// if nothing asked. From that the page learns whether it was rendered under its own.
#[wasm_bindgen(js_name = layersAccount)]
pub fn layers_account(flags: Vec<String>, recipe: &JsValue) -> Option<String> {
    let json = js::recipe(recipe).ok().map(|recipe| quote(&recipe.to_json()));
    let session = Object::new().raw("recipe", json.as_deref().unwrap_or("null")).end();
    let session = Some(session.as_str()).filter(|_| !recipe.is_undefined());
    let account = Object::new().raw_if("session", session).raw("flags", &layers::list(&flags));
    (session.is_some() || !flags.is_empty()).then(|| account.end())
}

/// The element that carries an account.
#[wasm_bindgen(js_name = accountHtml)]
pub fn account_html(account: &str) -> String {
    format!("<template {SERVER_ATTRIBUTE}=\"{}\"></template>", escape_html(account))
}
