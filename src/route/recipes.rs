//! `/mock/recipes`: the recipes behind short links. A link opens for whoever the preview opens for,
//! so a signed-out reviewer is answered too, and the id is the credential.

use serde_json::json;

use super::{Host, Reply, Reviewer, Route, answer, failed, refusal};
use crate::connector::{MAX_RECIPE_BYTES, RecipeStore, is_id};
use crate::http::{Request, Url};
use crate::platform::Body;
use crate::recipe::Recipe;

const STORE: &str = "The recipe store";

impl Route {
    pub(super) async fn store(
        &self,
        host: &impl Host,
        store: &impl RecipeStore,
        request: &Request,
        body: &mut impl Body,
    ) -> Reply {
        if is_cross_site(request) {
            return Err(refusal(403, "Another site cannot store a recipe here."));
        }
        let reviewer = host.reviewer(request).await.unwrap_or_else(|cause| {
            host.warn(&format!("The identity connector failed: {cause}"));
            Reviewer::SignedOut
        });
        self.spend(&self.writes, &reviewer, host)?;
        if request
            .headers
            .get("content-encoding")
            .is_some_and(|coding| !coding.eq_ignore_ascii_case("identity"))
        {
            return Err(refusal(415, "Send the recipe with no Content-Encoding."));
        }
        let too_large = || refusal(413, "The recipe is over the limit of 16 KB for a short link.");
        let declared = request.headers.get("content-length").and_then(|length| length.parse::<u64>().ok());
        if declared > Some(MAX_RECIPE_BYTES as u64) {
            return Err(too_large());
        }
        let bytes =
            body.capped(MAX_RECIPE_BYTES).await.map_err(|_| refusal(400, "The body was cut short."))?;
        let text = String::from_utf8(bytes.ok_or_else(too_large)?)
            .map_err(|_| refusal(400, "The body is not UTF-8."))?;
        let recipe = Recipe::parse(&text)
            .map_err(|invalid| refusal(400, &format!("The body is not a recipe: {}.", invalid.message())))?;
        let stored = store
            .put(&Recipe { request: None, ..recipe }, host.now().saturating_add(self.settings.ttl_ms))
            .await;
        let id = stored
            .and_then(|id| if is_id(&id) { Ok(id) } else { Err("put must give 32 hex characters".into()) });
        Ok(answer(json!({ "id": id.map_err(|cause| failed(host, STORE, &cause))? }).to_string()))
    }
}

pub async fn load(host: &impl Host, store: &impl RecipeStore, id: &str) -> Reply {
    let stored =
        if is_id(id) { store.get(id).await.map_err(|cause| failed(host, STORE, &cause))? } else { None };
    let recipe = stored.ok_or_else(|| refusal(404, "No recipe has this id. It may have expired."))?;
    Ok(answer(recipe.to_json()))
}

/// A browser says where a request comes from, and a page cannot change what it says. A program that
/// says nothing has no reviewer's cookies to borrow.
fn is_cross_site(request: &Request) -> bool {
    let header = |name| request.headers.get(name);
    if let Some(site) = header("sec-fetch-site") {
        return !matches!(site, "same-origin" | "none");
    }
    // Plain HTTP has only `Origin`. Behind a proxy, the address that the browser used is forwarded.
    let forwarded = header("x-forwarded-host").and_then(|hosts| hosts.split(',').next());
    let own = [Some(Url::new(&request.url).host()), header("host"), forwarded];
    header("origin").is_some_and(|origin| {
        let host = Url::new(origin).host();
        host.is_empty() || !own.iter().flatten().any(|own| own.trim().eq_ignore_ascii_case(host))
    })
}
