//! A branch's ledger, as `comments.json`.
//!
//! A writer puts a claim beside the file, and holds the lock if it then finds no other. Every claim
//! has a name of its own, so clearing a dead process's claim can never remove a live one's.

use serde_json::json;

use super::FileStore;
use crate::connector::ledger_storage::summarise;
use crate::connector::write_queue::{WriteSlot, jitter};
use crate::connector::{LedgerStorage, ReviewSummary, Target};
use crate::platform::{Clock, Files, Git, Random, Timer};
use crate::review::{IdPrefix, Ledger, Reason, StoreResult, digest};

const FILE: &str = "comments.json";
const MAX_BYTES: usize = 16 << 20;
/// A claim this old is a dead process's. A live one starts no write after half of it.
const LEASE_MS: i64 = 20_000;

impl<P: Clock + Random + Timer + Files + Git> FileStore<P> {
    async fn ledger(&self, folder: &str) -> StoreResult<Ledger> {
        let path = format!("{folder}/{FILE}");
        let Some(bytes) = self.platform.read(&path, MAX_BYTES).await? else { return Ok(Ledger::empty()) };
        let unreadable = |why: &str| {
            Reason::Refused.because(format!("{path} cannot be read, and is left as it is: {why}"))
        };
        match encoding_rs::UTF_8.decode(&bytes) {
            _ if bytes.len() > MAX_BYTES => Err(unreadable("it is over the limit of 16 MB")),
            (text, _, false) => Ledger::parse(&text).map_err(|error| unreadable(&error.to_string())),
            (.., true) => Err(unreadable("it is not UTF-8")),
        }
    }

    /// Whether any live claim but `own` is in the folder.
    async fn is_claimed(&self, folder: &str, own: &str) -> StoreResult<bool> {
        let mut is_claimed = false;
        for name in self.platform.list(folder).await?.iter().filter(|name| *name != own) {
            let made =
                name.strip_suffix(".lock").and_then(|name| name.split_once('-')?.0.parse::<i64>().ok());
            match made.map(|made| self.platform.now().abs_diff(made)) {
                Some(age) if age > LEASE_MS.unsigned_abs() => {
                    self.platform.remove(&format!("{folder}/{name}")).await?
                }
                age => is_claimed |= age.is_some(),
            }
        }
        Ok(is_claimed)
    }

    /// `None` if another process has the lock, or the claim made at `claimed` is running out.
    async fn change_if_alone<T>(
        &self,
        folder: &str,
        claim: &str,
        claimed: i64,
        edit: impl Fn(&mut Ledger, &IdPrefix) -> StoreResult<T>,
    ) -> StoreResult<Option<T>> {
        if self.is_claimed(folder, claim).await? {
            return Ok(None);
        }
        let mut ledger = self.ledger(folder).await?;
        // Ids differ from folder to folder, so one from before a checkout names nothing after it.
        let scope: String =
            digest(&[folder.rsplit('/').next().unwrap_or_default()]).chars().take(6).collect();
        let outcome = edit(&mut ledger, &IdPrefix { store: "file", scope: &scope })?;
        let text = format!("{:#}\n", json!(ledger));
        if text.len() > MAX_BYTES {
            return Err(
                Reason::Full.because("the review would pass the limit of 16 MB, so nothing was changed")
            );
        }
        if self.platform.now() - claimed > LEASE_MS / 2 {
            return Ok(None);
        }
        self.platform.write(&format!("{folder}/{FILE}"), text.as_bytes()).await?;
        Ok(Some(outcome))
    }
}

impl<P: Clock + Random + Timer + Files + Git> LedgerStorage for FileStore<P> {
    async fn read(&self, branch: &str) -> StoreResult<Ledger> {
        Ok(self.ledger(&format!("{}/{}", self.home().await, self.slug().await)).await?.only(branch))
    }

    async fn change<T>(
        &self,
        _: Target<'_>,
        edit: impl Fn(&mut Ledger, &IdPrefix) -> StoreResult<T>,
    ) -> StoreResult<T> {
        let folder = self.folder_to_write(&self.home().await).await?;
        let _slot = WriteSlot::wait(&folder, &self.platform).await;
        let deadline = self.platform.now() + 2 * LEASE_MS;
        while self.platform.now() < deadline {
            if !self.is_claimed(&folder, "").await? {
                let claimed = self.platform.now();
                let claim = format!("{claimed}-{:032x}.lock", self.platform.random()?);
                let path = format!("{folder}/{claim}");
                self.platform.write(&path, b"").await?;
                let outcome = self.change_if_alone(&folder, &claim, claimed, &edit).await;
                self.platform.remove(&path).await?;
                if let Some(outcome) = outcome? {
                    return Ok(outcome);
                }
            }
            jitter(&self.platform, 30).await?;
        }
        Err(Reason::Unavailable.because(format!("other processes kept {folder}/{FILE} locked")))
    }

    fn knows_commits(&self) -> bool {
        false
    }

    async fn commit(&self, _: &str) -> StoreResult<Option<String>> {
        Ok(None)
    }

    async fn summaries(&self) -> StoreResult<Vec<ReviewSummary>> {
        let (home, mut all) = (self.home().await, Vec::new());
        for folder in self.platform.list(&home).await? {
            match self.ledger(&format!("{home}/{folder}")).await {
                Ok(ledger) => all.extend(summarise(&ledger)),
                // A damaged ledger is reported when its own review is read.
                Err(_) => all.push(ReviewSummary { branch: folder, statuses: None }),
            }
        }
        Ok(all)
    }
}
