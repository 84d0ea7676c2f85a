//! A branch's ledger, as `comments.json`.
//!
//! A writer puts a claim beside the file, and holds the lock if it then finds no other. Every claim
//! has a name of its own, so clearing a dead process's claim can never remove a live one's.

use serde_json::{Value, json};

use super::{Git, Local};
use crate::connector::Machine;
use crate::connector::shelf::{Shelf, only};
use crate::connector::turn::{Turn, jitter};
use crate::platform::{Files, Timer};
use crate::review::{Change, Ledger, Reason, Series, Stored, digest};

const FILE: &str = "comments.json";
const MAX_BYTES: usize = 16 << 20;
/// A claim this old is a dead process's. A live one starts no write after half of it.
const LEASE_MS: i64 = 20_000;

impl<M: Machine + Timer + Files + Git> Local<M> {
    async fn ledger(&self, folder: &str) -> Stored<Ledger> {
        let path = format!("{folder}/{FILE}");
        let Some(bytes) = self.machine.read(&path, MAX_BYTES).await? else { return Ok(Ledger::empty()) };
        let parsed = match encoding_rs::UTF_8.decode(&bytes) {
            _ if bytes.len() > MAX_BYTES => Err("it is over the limit of 16 MB".to_owned()),
            (text, _, false) => Ledger::parse(&text),
            (.., true) => Err("it is not UTF-8".to_owned()),
        };
        parsed.map_err(|why| {
            Reason::Refused.because(format!("{path} cannot be read, and is left as it is: {why}"))
        })
    }

    /// Whether any live claim but `own` is in the folder.
    async fn is_claimed(&self, folder: &str, own: &str) -> Stored<bool> {
        let mut is_claimed = false;
        for name in self.machine.list(folder).await?.iter().filter(|name| *name != own) {
            let made =
                name.strip_suffix(".lock").and_then(|name| name.split_once('-')?.0.parse::<i64>().ok());
            match made.map(|made| self.machine.now().abs_diff(made)) {
                Some(age) if age > LEASE_MS.unsigned_abs() => {
                    self.machine.remove(&format!("{folder}/{name}")).await?
                }
                age => is_claimed |= age.is_some(),
            }
        }
        Ok(is_claimed)
    }

    /// `None` if another process has the lock, or the claim made at `claimed` is running out.
    async fn change_if_alone(
        &self,
        folder: &str,
        claim: &str,
        claimed: i64,
        change: &Change,
    ) -> Stored<Option<Value>> {
        if self.is_claimed(folder, claim).await? {
            return Ok(None);
        }
        let mut ledger = self.ledger(folder).await?;
        // Ids differ from folder to folder, so one from before a checkout names nothing after it.
        let scope: String =
            digest(&[folder.rsplit('/').next().unwrap_or_default()]).chars().take(6).collect();
        let outcome = ledger.apply(change, &Series { store: "file", scope: &scope })?;
        let text = format!("{:#}\n", json!(ledger));
        if text.len() > MAX_BYTES {
            return Err(
                Reason::Full.because("the review would pass the limit of 16 MB, so nothing was changed")
            );
        }
        if self.machine.now() - claimed > LEASE_MS / 2 {
            return Ok(None);
        }
        self.machine.write(&format!("{folder}/{FILE}"), text.as_bytes()).await?;
        Ok(Some(outcome))
    }
}

impl<M: Machine + Timer + Files + Git> Shelf for Local<M> {
    async fn read(&self, branch: &str) -> Stored<Ledger> {
        Ok(only(branch, self.ledger(&format!("{}/{}", self.home().await, self.slug().await)).await?))
    }

    async fn change(&self, change: &Change) -> Stored<Value> {
        let folder = self.folder_to_write(&self.home().await).await?;
        let _turn = Turn::at(&folder, &self.machine).await;
        let deadline = self.machine.now() + 2 * LEASE_MS;
        while self.machine.now() < deadline {
            if !self.is_claimed(&folder, "").await? {
                let claimed = self.machine.now();
                let claim = format!("{claimed}-{:032x}.lock", self.machine.random()?);
                let path = format!("{folder}/{claim}");
                self.machine.write(&path, b"").await?;
                let outcome = self.change_if_alone(&folder, &claim, claimed, change).await;
                self.machine.remove(&path).await?;
                if let Some(outcome) = outcome? {
                    return Ok(outcome);
                }
            }
            jitter(&self.machine, 30).await?;
        }
        Err(format!("other processes kept {folder}/{FILE} locked").into())
    }

    async fn head(&self, _: &str) -> Stored<Option<String>> {
        Ok(None)
    }
}
