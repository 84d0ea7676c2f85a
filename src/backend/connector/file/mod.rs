//! Plain files on a laptop, under `.maple/BRANCH/` in the repository's main checkout.

mod comments;
mod media;
mod recipes;

use std::cell::Cell;

use super::Machine;
use crate::platform::{Fallible, Files};
use maple_core::http::Url;

/// The most characters in a folder's name, which at four bytes each any file system takes.
const LONGEST_SLUG: usize = 60;

pub trait Git {
    /// What a git command prints in a folder, or `None` if it fails.
    async fn git(&self, cwd: &str, args: &[&str]) -> Option<String>;

    /// The one line that it prints.
    async fn git_line(&self, cwd: &str, args: &[&str]) -> Option<String> {
        self.git(cwd, args).await.map(|printed| printed.trim().to_owned()).filter(|line| !line.is_empty())
    }

    /// Not by `--short`, which gives `heads/x` when a tag is named `x` too.
    async fn checked_out(&self, cwd: &str) -> Option<String> {
        let name = self.git_line(cwd, &["symbolic-ref", "--quiet", "HEAD"]).await?;
        Some(name.strip_prefix("refs/heads/").unwrap_or(&name).to_owned())
    }
}

/// Where a host wants its files.
#[derive(Default)]
pub struct Place {
    pub cwd: String,
    /// The folder that holds `.maple`, instead of the main checkout.
    pub root: Option<String>,
    /// Names the folder where there is no branch.
    pub url: Option<String>,
    /// Instead of the one that is checked out.
    pub branch: Option<String>,
}

/// A store of recipes, comments and screenshots.
pub struct Local<M> {
    machine: M,
    place: Place,
    has_swept: Cell<bool>,
}

impl<M: Machine + Files + Git> Local<M> {
    pub fn new(machine: M, place: Place) -> Self {
        Self { machine, place, has_swept: Cell::new(false) }
    }

    /// What names the review now. It is asked afresh each time, so a checkout needs no restart.
    pub async fn branch(&self) -> String {
        if let Some(branch) = &self.place.branch {
            return branch.clone();
        }
        let host = |url: &String| {
            Some(Url::new(url).host()).filter(|host| !host.is_empty()).unwrap_or(url).to_owned()
        };
        let name = self.machine.checked_out(&self.place.cwd).await.or(self.place.url.as_ref().map(host));
        name.filter(|name| !name.trim().is_empty()).unwrap_or("default".to_owned())
    }

    /// Every worktree of a repository shares this folder.
    async fn home(&self) -> String {
        if let Some(root) = &self.place.root {
            return format!("{root}/.maple");
        }
        let find = async |what| {
            self.machine.git_line(&self.place.cwd, &["rev-parse", "--path-format=absolute", what]).await
        };
        let checkout = match find("--git-common-dir").await {
            Some(common) if common.ends_with("/.git") => common.strip_suffix("/.git").map(String::from),
            // A submodule, or a worktree of a bare repository.
            Some(_) => find("--show-toplevel").await,
            None => None,
        };
        format!("{}/.maple", checkout.as_ref().unwrap_or(&self.place.cwd))
    }

    async fn slug(&self) -> String {
        let name = self.branch().await;
        let words = name.split(|mark: char| !mark.is_alphanumeric() && !"._".contains(mark));
        let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let slug: String = slug.chars().take(LONGEST_SLUG).collect();
        Some(slug.trim_matches('.')).filter(|slug| !slug.is_empty()).unwrap_or("default").to_owned()
    }

    /// The branch's folder, in a home that git ignores.
    async fn folder_to_write(&self, home: &str) -> Fallible<String> {
        let ignore = format!("{home}/.gitignore");
        if self.machine.read(&ignore, 0).await?.is_none() {
            self.machine.write(&ignore, b"*\n").await?;
        }
        Ok(format!("{home}/{}", self.slug().await))
    }

    /// Where a file could be. A link or a reference outlives a checkout, so that is under any branch.
    async fn under_every_branch(&self, file: &str) -> Fallible<Vec<String>> {
        let home = self.home().await;
        Ok(self.machine.list(&home).await?.iter().map(|branch| format!("{home}/{branch}/{file}")).collect())
    }
}
