//! What a host's own server code calls while it renders.

use wasm_bindgen::prelude::*;

use super::identity;
use maple_backend::escape;
use maple_core::http::Headers;
use maple_core::json::{Object, quote};
use maple_core::layers::{self, SERVER_ATTRIBUTE, ShownAs, cookie, header};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;

/// The recipe in a request's link or cookie. `url` stands in for the request's own.
#[wasm_bindgen(js_name = requestRecipe)]
pub fn request_recipe(request: &JsValue, url: Option<String>) -> Result<JsValue, JsValue> {
    let url = js::text(request, "url").or_else(|| js::text(&js::get(request, "url"), "href")).or(url);
    let recipe = cookie::of_request(&url.unwrap_or_default(), &headers(request)?);
    Ok(recipe.map(|recipe| js::parse(&recipe.to_json())).unwrap_or_default())
}

/// The headers of a `Request`, of Node's request, or of a bare `Headers`, that bear on its cookie.
fn headers(request: &JsValue) -> Outcome<Headers> {
    let given = Some(request.clone()).filter(|bare| js::get(bare, "getSetCookie").is_function());
    let given = given.unwrap_or_else(|| js::get(request, "headers"));
    if !given.is_object() {
        return refuse("the request", "a Request, its Headers or { url, headers }, and not a promise");
    }
    let mut headers = Headers::default();
    for name in cookie::HEADERS {
        let value = match js::get(&given, "get").is_function() {
            true => js::call(&given, "get", &[&name.into()])?,
            false => js::get(&given, name),
        };
        Some(js::texts(&value).join("; "))
            .filter(|text| !text.is_empty())
            .iter()
            .for_each(|text| headers.set(name, text));
    }
    Ok(headers)
}

/// A host's identity, as a recipe has the page shown it.
#[wasm_bindgen(js_name = displayedIdentity)]
pub fn displayed_identity(recipe: &JsValue, real: JsValue, roles: &JsValue) -> Result<JsValue, JsValue> {
    if js::get(&real, "then").is_function() {
        return refuse("the real identity", "an object, and not a promise");
    }
    let Some(shown) = ShownAs::of(&js::recipe(recipe)?).filter(|_| real.is_object()) else { return Ok(real) };
    match shown.display(identity::json_of(&real)?.as_bytes(), &js::texts(roles)) {
        Some(json) => identity::with_json(&real, &String::from_utf8_lossy(&json)),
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
    format!("<template {SERVER_ATTRIBUTE}=\"{}\"></template>", escape::html(account))
}
