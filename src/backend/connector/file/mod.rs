//! Plain files on a laptop, under `.maple/BRANCH/` in the repository's main checkout.

mod comments;
mod media;
mod recipes;

use std::cell::Cell;

use crate::platform::{Clock, Files, Git, HostResult, Random};
use maple_core::http::Url;

/// The most characters in a folder's name, which at four bytes each any file system takes.
const LONGEST_SLUG: usize = 60;

/// Where a host wants its files.
#[derive(Clone, Default)]
pub struct FileOptions {
    pub cwd: String,
    /// The folder that holds `.maple`, instead of the main checkout.
    pub root: Option<String>,
    /// Names the folder where there is no branch.
    pub url: Option<String>,
    /// Instead of the one that is checked out.
    pub branch: Option<String>,
}

/// A store of recipes, comments and screenshots.
pub struct FileStore<P> {
    platform: P,
    options: FileOptions,
    has_removed_expired: Cell<bool>,
}

impl<P: Clock + Random + Files + Git> FileStore<P> {
    pub fn new(platform: P, options: FileOptions) -> Self {
        Self { platform, options, has_removed_expired: Cell::new(false) }
    }

    /// What names the review now. It is asked afresh each time, so a checkout needs no restart.
    pub async fn branch(&self) -> String {
        if let Some(branch) = &self.options.branch {
            return branch.clone();
        }
        let host = |url: &String| {
            Some(Url::new(url).host()).filter(|host| !host.is_empty()).unwrap_or(url).to_owned()
        };
        let name = self.platform.checked_out(&self.options.cwd).await.or(self.options.url.as_ref().map(host));
        name.filter(|name| !name.trim().is_empty()).unwrap_or("default".to_owned())
    }

    /// Every worktree of a repository shares this folder.
    async fn home(&self) -> String {
        if let Some(root) = &self.options.root {
            return format!("{root}/.maple");
        }
        // Git before 2.31 has no `--path-format`. It prints a relative path in the main checkout only.
        let find = async |what| self.platform.git_line(&self.options.cwd, &["rev-parse", what]).await;
        let checkout = match find("--git-common-dir").await {
            Some(common) if common.ends_with("/.git") && !common.starts_with('.') => {
                common.strip_suffix("/.git").map(String::from)
            }
            // The main checkout, a submodule, or a worktree of a bare repository.
            Some(_) => find("--show-toplevel").await,
            None => None,
        };
        format!("{}/.maple", checkout.as_ref().unwrap_or(&self.options.cwd))
    }

    async fn slug(&self) -> String {
        let name = self.branch().await;
        let words = name.split(|mark: char| !mark.is_alphanumeric() && !"._".contains(mark));
        let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let slug: String = slug.chars().take(LONGEST_SLUG).collect();
        Some(slug.trim_matches('.')).filter(|slug| !slug.is_empty()).unwrap_or("default").to_owned()
    }

    /// The branch's folder, in a home that git ignores.
    async fn folder_to_write(&self, home: &str) -> HostResult<String> {
        let ignore = format!("{home}/.gitignore");
        if self.platform.read(&ignore, 0).await?.is_none() {
            self.platform.write(&ignore, b"*\n").await?;
        }
        Ok(format!("{home}/{}", self.slug().await))
    }

    /// A file's path under each branch's folder. A link must still open after another branch is checked out.
    async fn under_every_branch(&self, file: &str) -> HostResult<Vec<String>> {
        let home = self.home().await;
        Ok(self.platform.list(&home).await?.iter().map(|branch| format!("{home}/{branch}/{file}")).collect())
    }
}
