//! What the built-in stores share. Each says where a ledger is kept and how it is changed safely,
//! and gets the store's methods from that.

use serde_json::{Value, json};

use super::Slots;
use crate::review::{Approval, Change, Comment, Ledger, Query, Reason, Series, Stored, given};

pub trait Shelf {
    /// What a branch has, and nothing of any other.
    async fn read(&self, branch: &str) -> Stored<Ledger>;
    /// Gives what `Ledger::apply` does, once the change is sure to last.
    async fn change(&self, change: &Change) -> Stored<Value>;
    async fn head(&self, branch: &str) -> Stored<Option<String>>;
}

/// Runs a method of the store contract.
pub async fn call(shelf: &impl Shelf, method: &str, args: &[Value]) -> Stored<Value> {
    let first = args.first();
    match method {
        "list" => {
            let query: Query = given("the query", first)?;
            if query.limit == Some(0) {
                return Err(Reason::Argument.because("limit must be above 0"));
            }
            Ok(json!(shelf.read(named(&query.branch)?).await?.page(&query)?))
        }
        "append" => Ok(append(shelf, &[given("the comment", first)?]).await?.pop().unwrap_or_default()),
        "appendMany" => Ok(append(shelf, &given::<Vec<_>>("the list of comments", first)?).await?.into()),
        "setStatus" => {
            let (status, resolution) =
                (given("the status", args.get(1))?, given("the resolution", args.get(2))?);
            shelf.change(&Change::SetStatus(given("the id", first)?, status, resolution)).await
        }
        "head" => Ok(json!(shelf.head(named(&given::<String>("the branch", first)?)?).await?)),
        "approvals" => {
            let mut approvals = shelf.read(named(&given::<String>("the branch", first)?)?).await?.approvals;
            approvals.reverse();
            Ok(json!(approvals))
        }
        "approve" => {
            let approval: Box<Approval> = given("the approval", first)?;
            named(&approval.branch)?;
            shelf.change(&Change::Approve(approval)).await
        }
        "unapprove" => shelf.change(&Change::Unapprove(given("the id", first)?)).await,
        _ => Err(Reason::Argument.because(format!("a store has no method {method}"))),
    }
}

fn named(branch: &str) -> Stored<&str> {
    if branch.trim().is_empty() { Err(Reason::Argument.because("the branch is blank")) } else { Ok(branch) }
}

async fn append(shelf: &impl Shelf, comments: &[Comment]) -> Stored<Vec<Value>> {
    comments.iter().try_for_each(|comment| named(&comment.branch).map(drop))?;
    let mut stored = Vec::new();
    for batch in comments.chunk_by(|one, next| one.branch == next.branch) {
        if let Value::Array(batch) = shelf.change(&Change::Append(batch.to_vec())).await? {
            stored.extend(batch);
        }
    }
    Ok(stored)
}

/// One branch's part of a ledger that several share.
pub fn only(branch: &str, mut ledger: Ledger) -> Ledger {
    ledger.comments.retain(|comment| comment.branch == branch);
    ledger.approvals.retain(|approval| approval.branch == branch);
    ledger
}

/// The store for tests.
pub struct Memory<S> {
    pub slots: S,
    /// Each branch's commit.
    pub heads: S,
}

impl<S: Slots> Memory<S> {
    fn ledger(&self) -> Stored<Ledger> {
        Ok(self.slots.get("ledger").map_or(Ok(Ledger::empty()), |json| Ledger::parse(&json))?)
    }
}

impl<S: Slots> Shelf for Memory<S> {
    async fn read(&self, branch: &str) -> Stored<Ledger> {
        Ok(only(branch, self.ledger()?))
    }

    async fn change(&self, change: &Change) -> Stored<Value> {
        let mut ledger = self.ledger()?;
        let outcome = ledger.apply(change, &Series { store: "mem", scope: "0" })?;
        self.slots.set("ledger", &json!(ledger).to_string());
        Ok(outcome)
    }

    async fn head(&self, branch: &str) -> Stored<Option<String>> {
        Ok(self.heads.get(branch))
    }
}
