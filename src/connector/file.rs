//! Recipes as files on a laptop: `.maple/BRANCH/mock/ID.json` in the main checkout.

use std::cell::Cell;

use super::{MAX_RECORD_BYTES, Machine, RecipeStore, is_id, record, unexpired};
use crate::http::Url;
use crate::platform::{Fallible, Files};
use crate::recipe::Recipe;

pub trait Git {
    /// What a git command prints in a folder, or `None` if it fails.
    async fn git(&self, cwd: &str, args: &[&str]) -> Option<String>;
}

/// Where a host wants its files.
pub struct Place {
    pub cwd: String,
    /// The folder that holds `.maple`, instead of the main checkout.
    pub root: Option<String>,
    /// Names the folder where there is no branch.
    pub url: Option<String>,
}

pub struct FileRecipes<M> {
    machine: M,
    place: Place,
    has_swept: Cell<bool>,
}

impl<M: Machine + Files + Git> FileRecipes<M> {
    pub fn new(machine: M, place: Place) -> Self {
        Self { machine, place, has_swept: Cell::new(false) }
    }

    async fn git(&self, args: &[&str]) -> Option<String> {
        self.machine.git(&self.place.cwd, args).await.map(|printed| printed.trim().to_owned())
    }

    /// Every worktree of a repository shares this folder.
    async fn home(&self) -> String {
        if let Some(root) = &self.place.root {
            return format!("{root}/.maple");
        }
        let common = self.git(&["rev-parse", "--path-format=absolute", "--git-common-dir"]).await;
        let checkout = common.as_deref().and_then(|common| common.strip_suffix("/.git"));
        format!("{}/.maple", checkout.unwrap_or(&self.place.cwd))
    }

    async fn folder_name(&self) -> String {
        let branch = self.git(&["symbolic-ref", "--quiet", "--short", "HEAD"]).await;
        let host = |url: &String| {
            Some(Url::new(url).host()).filter(|host| !host.is_empty()).unwrap_or(url).to_owned()
        };
        let name = branch.or(self.place.url.as_ref().map(host)).unwrap_or_default();
        let words = name.split(|mark: char| !mark.is_alphanumeric() && !"._".contains(mark));
        let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        Some(slug.trim_matches('.')).filter(|slug| !slug.is_empty()).unwrap_or("default").to_owned()
    }

    /// Reads one file, and removes it if it has expired.
    async fn read(&self, path: &str) -> Fallible<Option<Recipe>> {
        let Some(record) = self.machine.read(path, MAX_RECORD_BYTES).await? else { return Ok(None) };
        let recipe = unexpired(path, &record, self.machine.now())?;
        if recipe.is_none() {
            self.machine.remove(path).await?;
        }
        Ok(recipe)
    }

    async fn sweep(&self, home: &str) -> Fallible<()> {
        for branch in self.machine.list(home).await? {
            for name in self.machine.list(&format!("{home}/{branch}/mock")).await? {
                if name.strip_suffix(".json").is_some_and(is_id) {
                    // A file that cannot be read is left, to be reported when its link is opened.
                    drop(self.read(&format!("{home}/{branch}/mock/{name}")).await);
                }
            }
        }
        Ok(())
    }
}

impl<M: Machine + Files + Git> RecipeStore for FileRecipes<M> {
    async fn put(&self, recipe: &Recipe, expires_at: i64) -> Fallible<String> {
        let (id, record) = record(&self.machine, recipe, expires_at)?;
        let home = self.home().await;
        if !self.has_swept.replace(true) {
            self.sweep(&home).await?;
        }
        let ignore = format!("{home}/.gitignore");
        if self.machine.read(&ignore, 0).await?.is_none() {
            self.machine.write(&ignore, b"*\n").await?;
        }
        self.machine.write(&format!("{home}/{}/mock/{id}.json", self.folder_name().await), &record).await?;
        Ok(id)
    }

    /// Looks under every branch, since a link outlives a checkout.
    async fn get(&self, id: &str) -> Fallible<Option<Recipe>> {
        if !is_id(id) {
            return Ok(None);
        }
        let home = self.home().await;
        for branch in self.machine.list(&home).await? {
            if let Some(recipe) = self.read(&format!("{home}/{branch}/mock/{id}.json")).await? {
                return Ok(Some(recipe));
            }
        }
        Ok(None)
    }
}
