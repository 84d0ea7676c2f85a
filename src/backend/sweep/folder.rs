//! Where a report is kept on disk.

use std::collections::HashSet;

use super::page::PICTURES;
use super::{Report, accept, sheet};
use super::{SweepError, SweepResult};
use crate::platform::{Files, HostResult};

const MAX_BYTES: usize = 256 << 20;
const FILES: [&str; 3] = ["index.html", "report.json", "findings.json"];

/// The folder that a report goes into, which holds nothing of anyone else's under the report's names.
pub struct Folder {
    path: String,
    /// The screenshots of the report that is there now.
    earlier: Vec<String>,
}

impl Folder {
    pub async fn claim(files: &impl Files, path: &str) -> SweepResult<Self> {
        if path.is_empty() {
            return Err(SweepError::UnnamedFolder);
        }
        let mut folder = Self { path: path.trim_end_matches('/').to_owned(), earlier: Vec::new() };
        let is_ours = files
            .read(&folder.sheet(), 1024)
            .await?
            .is_some_and(|page| page.starts_with(sheet::START.as_bytes()));
        for name in FILES {
            if !is_ours && files.read(&folder.file(name), 0).await?.is_some() {
                return Err(SweepError::ForeignFile(folder.file(name)));
            }
        }
        let earlier = files.read(&folder.file("report.json"), MAX_BYTES).await?.unwrap_or_default();
        let earlier: Report = serde_json::from_slice(&earlier).unwrap_or_default();
        folder.earlier = earlier.pictures().filter(|path| Self::is_picture(path)).cloned().collect();
        Ok(folder)
    }

    /// Keeps the report out of git, since it shows real data. The folder may hold other files, which stay in.
    pub async fn ignore_itself(&self, files: &impl Files) -> HostResult<()> {
        let path = self.file(".gitignore");
        let held = files.read(&path, MAX_BYTES).await?;
        let mut text = held.as_deref().map_or("/.gitignore\n".into(), String::from_utf8_lossy).into_owned();
        let lines = FILES.into_iter().chain([PICTURES]).map(|name| format!("/{name}"));
        let missing: Vec<_> = lines.filter(|line| !text.lines().any(|held| held == line)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        text += if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        files.write(&path, (text + &missing.join("\n") + "\n").as_bytes()).await
    }

    /// Whether a path is one that a sweep gives a screenshot, and so stays inside the folder.
    pub fn is_picture(path: &str) -> bool {
        let name = path.strip_prefix(PICTURES).and_then(|name| name.strip_suffix(".png"));
        name.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'))
    }

    /// The files that the next report replaces.
    pub fn rewritten(&self) -> [String; 3] {
        FILES.map(|name| self.file(name))
    }

    pub fn file(&self, name: &str) -> String {
        format!("{}/{name}", self.path)
    }

    pub fn sheet(&self) -> String {
        self.file("index.html")
    }

    pub async fn write(&self, files: &impl Files, report: &Report) -> HostResult<()> {
        files.write(&self.sheet(), sheet::draw(report).as_bytes()).await?;
        files.write(&self.file("report.json"), report.to_json().as_bytes()).await?;
        files.write(&self.file("findings.json"), accept::write(report).as_bytes()).await?;
        let current: HashSet<_> = report.pictures().collect();
        for stale in self.earlier.iter().filter(|path| !current.contains(path)) {
            files.remove(&self.file(stale)).await?;
        }
        Ok(())
    }
}
