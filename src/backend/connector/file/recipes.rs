//! The recipes of short links, as `mock/ID.json`.

use super::FileStore;
use crate::connector::{MAX_RECORD_BYTES, RecipeStore, is_id, record, unexpired};
use crate::platform::{Clock, Files, Git, Random};
use crate::review::StoreResult;
use maple_core::recipe::Recipe;

impl<P: Clock + Random + Files + Git> FileStore<P> {
    /// Reads one file, and removes it if it has expired.
    async fn recipe(&self, path: &str) -> StoreResult<Option<Recipe>> {
        let Some(record) = self.platform.read(path, MAX_RECORD_BYTES).await? else { return Ok(None) };
        let recipe = unexpired(path, &record, self.platform.now())?;
        if recipe.is_none() {
            self.platform.remove(path).await?;
        }
        Ok(recipe)
    }

    async fn remove_expired(&self) -> StoreResult<()> {
        for folder in self.under_every_branch("mock").await? {
            for name in self.platform.list(&folder).await? {
                if name.strip_suffix(".json").is_some_and(is_id) {
                    // A file that cannot be read is left, to be reported when its link is opened.
                    drop(self.recipe(&format!("{folder}/{name}")).await);
                }
            }
        }
        Ok(())
    }
}

impl<P: Clock + Random + Files + Git> RecipeStore for FileStore<P> {
    async fn put(&self, recipe: &Recipe, expires_at: i64) -> StoreResult<String> {
        let (id, record) = record(&self.platform, recipe, expires_at)?;
        if !self.has_removed_expired.replace(true) {
            self.remove_expired().await?;
        }
        let folder = self.folder_to_write(&self.home().await).await?;
        self.platform.write(&format!("{folder}/mock/{id}.json"), &record).await?;
        Ok(id)
    }

    async fn get(&self, id: &str) -> StoreResult<Option<Recipe>> {
        if !is_id(id) {
            return Ok(None);
        }
        for path in self.under_every_branch(&format!("mock/{id}.json")).await? {
            if let Some(recipe) = self.recipe(&path).await? {
                return Ok(Some(recipe));
            }
        }
        Ok(None)
    }
}
