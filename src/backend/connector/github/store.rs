//! The ledger as one comment on a pull request. News is reposted, which notifies; the rest is edited.
//!
//! GitHub has no conditional write. So a change is made, the thread is read again, and the change is
//! made anew until the ledger is seen to hold it. Only then is any older copy deleted.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::posts::Posts;
use super::{Finder, GitHub, data, number, text};
use crate::connector::Machine;
use crate::connector::shelf::Shelf;
use crate::connector::turn::{Turn, jitter};
use crate::platform::{Http, Timer};
use crate::review::{Change, Ledger, Reason, Series, Stored, markdown};

/// Every other round may write. Of writers that collide, one always wins.
const MAX_ROUNDS: u32 = 19;

impl<M: Machine + Timer + Http + Finder> GitHub<M> {
    async fn pull_of(&self, change: &Change) -> Stored<u64> {
        match change.branch() {
            Ok(branch) => self.pull(branch).await?.ok_or_else(|| {
                Reason::NoPull
                    .because(format!("no pull request was found for {branch}. Open one, and send this again"))
            }),
            Err(id) => (id.strip_prefix("gh_").or(id.strip_prefix("gha_")))
                .and_then(|rest| rest.split_once('_')?.0.parse().ok())
                .ok_or_else(|| Reason::NotFound.because(format!("{id} is not an id of the GitHub store"))),
        }
    }

    async fn repost(&self, pull: u64, mut ledger: Ledger, grown: bool) -> Stored<()> {
        ledger.revision = Some(ledger.revision.unwrap_or_default().saturating_add(1));
        let body = json!({ "body": markdown::post(ledger, grown)? });
        let posted = data(&self.send("POST", &format!("/issues/{pull}/comments"), Some(body), &[]).await?)?;
        if self.trusts(&posted, &mut HashMap::new()).await? {
            return Ok(());
        }
        self.delete(number(&posted, "id")?).await;
        let login = text(&posted, "/user/login");
        Err(Reason::Refused.because(format!(
            "a ledger by {login}, whose token this is, would not be read. Add that account to trust"
        )))
    }

    /// `began` is when the ledger was asked for.
    async fn edit(&self, pull: u64, id: u64, ledger: Ledger, began: i64) -> Stored<()> {
        let body = json!({ "body": markdown::post(ledger.clone(), false)? });
        match self.send("PATCH", &format!("/issues/comments/{id}"), Some(body), &[403, 404]).await?.status {
            // Not every reviewer may edit another's comment.
            403 => return self.repost(pull, ledger, false).await,
            // It has been reposted meanwhile.
            404 => {}
            // An edit that was begun on the old text would undo this one. Give it time to land, and so be seen.
            _ => self.machine.sleep((2 * (self.machine.now() - began)).clamp(100, 1_500)).await,
        }
        Ok(())
    }

    /// One that stays is passed over by readers, and deleted by the next write.
    async fn delete(&self, id: u64) {
        drop(self.send("DELETE", &format!("/issues/comments/{id}"), None, &[]).await);
    }

    async fn tidy(&self, posts: &Posts, ledger: &Ledger) {
        for other in &posts.others {
            // The writer of a repost that lost sends it again. Nobody would for another program's.
            // A revision with no mark is a copy, which somebody may have written around.
            if other.ledger.revision.map_or_else(|| ledger.covers(&other.ledger), |_| other.is_marked) {
                self.delete(other.id).await;
            }
        }
    }
}

impl<M: Machine + Timer + Http + Finder> Shelf for GitHub<M> {
    /// All that its pull request has, which a preview and CI may know by different names.
    async fn read(&self, branch: &str) -> Stored<Ledger> {
        let Some(pull) = self.pull(branch).await? else { return Ok(Ledger::empty()) };
        Ok(self.posts(pull).await?.merged())
    }

    async fn change(&self, change: &Change) -> Stored<Value> {
        let pull = self.pull_of(change).await?;
        let _turn = Turn::at(&format!("{}/{pull}", self.repository), &self.machine).await;
        for round in 0..=MAX_ROUNDS {
            let began = self.machine.now();
            let posts = self.posts(pull).await?;
            let mut ledger = posts.merged();
            let size = |ledger: &Ledger| ledger.comments.len() + ledger.approvals.len();
            let before = size(&ledger);
            let outcome = ledger.apply(change, &Series { store: "gh", scope: &pull.to_string() })?;
            match &posts.current {
                Some(post) if post.ledger == ledger => {
                    self.tidy(&posts, &ledger).await;
                    return Ok(outcome);
                }
                _ if round == MAX_ROUNDS => break,
                // After a collision, wait and read again before the next try.
                _ if round % 2 == 1 => jitter(&self.machine, 100 * round).await?,
                Some(post) if size(&ledger) <= before => self.edit(pull, post.id, ledger, began).await?,
                _ => {
                    if ledger.branch.is_empty() {
                        change.branch().unwrap_or_default().clone_into(&mut ledger.branch);
                    }
                    self.repost(pull, ledger, true).await?;
                }
            }
        }
        Err(format!("others kept changing the ledger of pull request {pull}").into())
    }

    async fn head(&self, branch: &str) -> Stored<Option<String>> {
        let Some(pull) = self.pull(branch).await? else { return Ok(None) };
        Ok(Some(text(&self.get(&format!("/pulls/{pull}")).await?, "/head/sha").to_owned()))
    }
}
