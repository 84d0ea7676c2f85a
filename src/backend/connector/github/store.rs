//! The ledger as one comment on a pull request. News is reposted, which notifies; the rest is edited.
//!
//! GitHub has no conditional write. So a change is made, the thread is read again, and the change is
//! made anew until the ledger is seen to hold it. Only then is any older copy deleted.

use std::collections::HashMap;

use serde_json::json;

use super::posts::Posts;
use super::{GitHub, PullSearch, TokenSource, data, list, number, text};
use crate::connector::write_queue::{WriteSlot, jitter};
use crate::connector::{LedgerStorage, ReviewSummary, Target};
use crate::platform::{Clock, Http, Random, Timer};
use crate::review::{IdPrefix, Ledger, Reason, StoreResult, markdown};

/// Every other round may write. Of writers that collide, one always wins.
const MAX_ROUNDS: u32 = 19;

impl<P: Clock + Random + Timer + Http + TokenSource + PullSearch> GitHub<P> {
    async fn pull_of(&self, target: Target<'_>) -> StoreResult<u64> {
        match target {
            Target::Branch(branch) => self.pull(branch).await?.ok_or_else(|| {
                Reason::NoPull
                    .because(format!("no pull request was found for {branch}. Open one, and send this again"))
            }),
            Target::Id(id) => (id.strip_prefix("gh_").or(id.strip_prefix("gha_")))
                .and_then(|rest| rest.split_once('_')?.0.parse().ok())
                .ok_or_else(|| Reason::NotFound.because(format!("{id} is not an id of the GitHub store"))),
        }
    }

    async fn repost(&self, pull: u64, mut ledger: Ledger, grown: bool) -> StoreResult<()> {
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
    async fn edit(&self, pull: u64, id: u64, ledger: Ledger, began: i64) -> StoreResult<()> {
        let body = json!({ "body": markdown::post(ledger.clone(), false)? });
        match self.send("PATCH", &format!("/issues/comments/{id}"), Some(body), &[403, 404]).await?.status {
            // Not every reviewer may edit another's comment.
            403 => return self.repost(pull, ledger, false).await,
            // It has been reposted meanwhile.
            404 => {}
            // An edit that was begun on the old text would undo this one. Give it time to land, and so be seen.
            _ => self.platform.sleep((2 * (self.platform.now() - began)).clamp(100, 1_500)).await,
        }
        Ok(())
    }

    /// A failure is harmless: readers skip an old ledger, and the next write deletes it.
    async fn delete(&self, id: u64) {
        drop(self.send("DELETE", &format!("/issues/comments/{id}"), None, &[]).await);
    }

    async fn delete_replaced(&self, posts: &Posts, ledger: &Ledger) {
        for other in &posts.others {
            // A repost that lost a race can go, since its writer sends the change again. Another program's ledger has
            // no revision, and goes only once all of it is in ours. A revision with no mark is a person's copy, and stays.
            if other.ledger.revision.map_or_else(|| ledger.covers(&other.ledger), |_| other.is_marked) {
                self.delete(other.id).await;
            }
        }
    }
}

impl<P: Clock + Random + Timer + Http + TokenSource + PullSearch> LedgerStorage for GitHub<P> {
    /// All that its pull request has, which a preview and CI may know by different names.
    async fn read(&self, branch: &str) -> StoreResult<Ledger> {
        let Some(pull) = self.pull(branch).await? else { return Ok(Ledger::empty()) };
        Ok(self.posts(pull).await?.merged())
    }

    async fn change<T>(
        &self,
        target: Target<'_>,
        edit: impl Fn(&mut Ledger, &IdPrefix) -> StoreResult<T>,
    ) -> StoreResult<T> {
        let pull = self.pull_of(target).await?;
        let _slot = WriteSlot::wait(&format!("{}/{pull}", self.repository), &self.platform).await;
        for round in 0..=MAX_ROUNDS {
            let began = self.platform.now();
            let posts = self.posts(pull).await?;
            let mut ledger = posts.merged();
            let size = |ledger: &Ledger| ledger.comments.len() + ledger.approvals.len();
            let before = size(&ledger);
            let outcome = edit(&mut ledger, &IdPrefix { store: "gh", scope: &pull.to_string() })?;
            match &posts.current {
                Some(post) if post.ledger == ledger => {
                    self.delete_replaced(&posts, &ledger).await;
                    return Ok(outcome);
                }
                _ if round == MAX_ROUNDS => break,
                // After a collision, wait and read again before the next try.
                _ if round % 2 == 1 => jitter(&self.platform, 100 * round).await?,
                Some(post) if size(&ledger) <= before => self.edit(pull, post.id, ledger, began).await?,
                _ => {
                    if let Target::Branch(branch) = target
                        && ledger.branch.is_empty()
                    {
                        branch.clone_into(&mut ledger.branch);
                    }
                    self.repost(pull, ledger, true).await?;
                }
            }
        }
        Err(Reason::Unavailable.because(format!("others kept changing the ledger of pull request {pull}")))
    }

    async fn commit(&self, branch: &str) -> StoreResult<Option<String>> {
        let Some(pull) = self.pull(branch).await? else { return Ok(None) };
        Ok(Some(text(&self.get(&format!("/pulls/{pull}")).await?, "/head/sha").to_owned()))
    }

    /// The open pull requests that were updated last.
    async fn summaries(&self) -> StoreResult<Vec<ReviewSummary>> {
        let pulls = list(self.get("/pulls?state=open&sort=updated&direction=desc&per_page=20").await?)?;
        Ok(pulls
            .iter()
            .map(|pull| ReviewSummary { branch: text(pull, "/head/ref").to_owned(), statuses: None })
            .collect())
    }
}
