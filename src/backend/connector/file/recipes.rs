//! The recipes of short links, as `mock/ID.json`.

use super::{Git, Local};
use crate::connector::{MAX_RECORD_BYTES, Machine, RecipeStore, is_id, record, unexpired};
use crate::platform::{Fallible, Files};
use maple_core::recipe::Recipe;

impl<M: Machine + Files + Git> Local<M> {
    /// Reads one file, and removes it if it has expired.
    async fn recipe(&self, path: &str) -> Fallible<Option<Recipe>> {
        let Some(record) = self.machine.read(path, MAX_RECORD_BYTES).await? else { return Ok(None) };
        let recipe = unexpired(path, &record, self.machine.now())?;
        if recipe.is_none() {
            self.machine.remove(path).await?;
        }
        Ok(recipe)
    }

    async fn sweep(&self) -> Fallible<()> {
        for folder in self.under_every_branch("mock").await? {
            for name in self.machine.list(&folder).await? {
                if name.strip_suffix(".json").is_some_and(is_id) {
                    // A file that cannot be read is left, to be reported when its link is opened.
                    drop(self.recipe(&format!("{folder}/{name}")).await);
                }
            }
        }
        Ok(())
    }
}

impl<M: Machine + Files + Git> RecipeStore for Local<M> {
    async fn put(&self, recipe: &Recipe, expires_at: i64) -> Fallible<String> {
        let (id, record) = record(&self.machine, recipe, expires_at)?;
        if !self.has_swept.replace(true) {
            self.sweep().await?;
        }
        let folder = self.folder_to_write(&self.home().await).await?;
        self.machine.write(&format!("{folder}/mock/{id}.json"), &record).await?;
        Ok(id)
    }

    async fn get(&self, id: &str) -> Fallible<Option<Recipe>> {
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
