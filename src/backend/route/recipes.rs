//! `/mock/recipes`: the recipes behind short links. A link opens for whoever the preview opens for,
//! so a signed-out reviewer is answered too, and the id is the credential.

use serde_json::json;

use super::{Host, Reply, Reviewer, Route, answer, failed, posted, refusal, same_site, written};
use crate::connector::{MAX_RECIPE_BYTES, RecipeStore};
use crate::platform::{Body, HostError};
use maple_core::http::Request;
use maple_core::mask::{self, Masked};
use maple_core::recipe::Recipe;
use maple_core::recipe::link::is_id;

const STORE: &str = "The recipe store";

impl Route {
    pub(super) async fn store(
        &self,
        host: &impl Host,
        store: &impl RecipeStore,
        request: &Request,
        body: &mut impl Body,
    ) -> Reply {
        same_site(request)?;
        let reviewer = host.reviewer(request).await.or_else(|cause| {
            let is_timeout = cause.is_timeout();
            let refused = failed(host, "The identity connector", cause);
            // Some connectors throw for a visitor who is signed out, and such a visitor may store a recipe.
            if is_timeout { Err(refused) } else { Ok(Reviewer::SignedOut) }
        })?;
        self.spend(&self.writes, &reviewer, host)?;
        let text = posted(
            request,
            body,
            MAX_RECIPE_BYTES,
            "The recipe is over the limit of 16 KB for a short link.",
        )
        .await?;
        let recipe = Recipe::parse(&text)
            .map_err(|invalid| refusal(400, &format!("The body is not a recipe: {}.", invalid.message())))?;
        let Masked { value: recipe, left_out } = mask::recipe(&Recipe { request: None, ..recipe });
        let stored = store.put(&recipe, host.now().saturating_add(self.settings.ttl_ms)).await;
        let id = stored.and_then(|id| {
            if is_id(&id) {
                Ok(id)
            } else {
                Err(HostError::WrongAnswer("put must give 32 hex characters").into())
            }
        });
        Ok(written("id", json!(id.map_err(|cause| failed(host, STORE, cause))?), &left_out))
    }
}

pub async fn load(host: &impl Host, store: &impl RecipeStore, id: &str) -> Reply {
    let stored =
        if is_id(id) { store.get(id).await.map_err(|cause| failed(host, STORE, cause))? } else { None };
    let recipe = stored.ok_or_else(|| refusal(404, "No recipe has this id. It may have expired."))?;
    Ok(answer(recipe.to_json()))
}
