//! Everything that a built-in store keeps of one review, and the changes made to it. A change that
//! is made twice has the effect of one, so a store may repeat it until it is seen to hold.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Approval, Comment, Reason, Resolution, Status, StoreResult};

const VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    version: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub branch: String,
    pub comments: Vec<Comment>,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub approvals: Vec<Approval>,
    /// How many times it has been posted, where it is reposted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<u64>,
    /// How many times each comment's status has changed, which tells the later of two copies.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    edits: BTreeMap<String, u64>,
    /// The ids of approvals taken back, which are never given again.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    withdrawn: BTreeSet<String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// Which of a branch's comments to list.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields, rename = "ListQuery"))]
pub struct Query {
    pub branch: String,
    /// From the page before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statuses: Option<Vec<Status>>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields, rename = "CommentPage"))]
pub struct Page {
    /// Oldest first.
    pub comments: Vec<Comment>,
    /// Given while there are more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum LedgerError {
    #[error(transparent)]
    Damaged(serde_json::Error),
    #[error("its version is above {VERSION}. Upgrade @maple-kit/mock")]
    Newer,
}

/// How a ledger's ids begin: comments are `STORE_SCOPE_N`, and approvals `STOREa_SCOPE_N`.
pub struct IdPrefix<'a> {
    pub store: &'a str,
    pub scope: &'a str,
}

impl Ledger {
    pub fn new(branch: &str, comments: Vec<Comment>, approvals: Vec<Approval>) -> Self {
        let (revision, edits, withdrawn, unknown) = Default::default();
        Self {
            version: VERSION,
            branch: branch.into(),
            comments,
            approvals,
            revision,
            edits,
            withdrawn,
            unknown,
        }
    }

    pub fn empty() -> Self {
        Self::new("", Vec::new(), Vec::new())
    }

    /// Whether this is the JSON of a ledger that only a later build can read.
    pub fn is_newer(json: &str) -> bool {
        #[derive(Deserialize)]
        struct Head {
            version: u64,
        }
        serde_json::from_str(json).is_ok_and(|head: Head| head.version > VERSION)
    }

    pub fn parse(json: &str) -> Result<Self, LedgerError> {
        match serde_json::from_str::<Self>(json) {
            Ok(ledger) if ledger.version <= VERSION => Ok(ledger),
            Err(error) if !Self::is_newer(json) => Err(LedgerError::Damaged(error)),
            _ => Err(LedgerError::Newer),
        }
    }

    /// A cursor is the last id of the page before, so a status that changes meanwhile skips nothing.
    pub fn page(self, query: &Query) -> StoreResult<Page> {
        let after = |cursor: &String| {
            let at = self.comments.iter().position(|comment| comment.id == *cursor);
            at.map(|at| at + 1)
                .ok_or_else(|| Reason::Argument.because("the cursor is not one that list gave"))
        };
        let start = query.cursor.as_ref().map_or(Ok(0), after)?;
        let wanted =
            |comment: &Comment| query.statuses.as_ref().is_none_or(|any| any.contains(&comment.status));
        let mut rest = self.comments.into_iter().skip(start).filter(wanted);
        let limit = query.limit.map_or(usize::MAX, |limit| limit as usize);
        let comments: Vec<_> = rest.by_ref().take(limit).map(Comment::readable).collect();
        let cursor = rest.next().and(comments.last()).map(|last| last.id.clone());
        Ok(Page { comments, cursor })
    }

    /// One branch's part of a ledger that several share.
    pub fn only(mut self, branch: &str) -> Self {
        self.comments.retain(|comment| comment.branch == branch);
        self.approvals.retain(|approval| approval.branch == branch);
        self
    }

    pub fn set_status(
        &mut self,
        id: &str,
        status: Status,
        resolution: Option<&Resolution>,
    ) -> StoreResult<Comment> {
        let comment = self.comments.iter_mut().find(|comment| comment.id == id);
        let comment =
            comment.ok_or_else(|| Reason::NotFound.because(format!("no comment has the id {id}")))?;
        if comment.status != status || (resolution.is_some() && comment.resolution.as_ref() != resolution) {
            (comment.status, comment.resolution) = (status, resolution.cloned());
            let edits = self.edits.entry(id.to_owned()).or_default();
            *edits = edits.saturating_add(1);
        }
        Ok(comment.clone().readable())
    }

    pub fn unapprove(&mut self, id: &str) -> StoreResult<()> {
        if !self.withdrawn.contains(id) && !self.approvals.iter().any(|approval| approval.id == id) {
            return Err(Reason::NotFound.because(format!("no approval has the id {id}")));
        }
        self.approvals.retain(|approval| approval.id != id);
        self.withdrawn.insert(id.to_owned());
        Ok(())
    }

    /// Gives the comments with their ids. A comment that the ledger has already is not added again.
    pub fn append(&mut self, comments: &[Comment], prefix: &IdPrefix) -> Vec<Comment> {
        let mut places: HashMap<_, _> = self.comments.iter().map(Comment::fingerprint).zip(0..).collect();
        let mut last = highest(self.comments.iter().map(|comment| &comment.id));
        let stored = comments.iter().filter_map(|comment| {
            let at: usize = *places.entry(comment.fingerprint()).or_insert_with(|| {
                last += 1;
                let id = format!("{}_{}_{last}", prefix.store, prefix.scope);
                self.comments.push(Comment { id, ..comment.clone() });
                self.comments.len() - 1
            });
            self.comments.get(at).cloned().map(Comment::readable)
        });
        stored.collect()
    }

    pub fn approve(&mut self, approval: &Approval, prefix: &IdPrefix) -> Approval {
        let is_same = |held: &&Approval| Approval { id: approval.id.clone(), ..(*held).clone() } == *approval;
        self.approvals.iter().find(is_same).cloned().unwrap_or_else(|| {
            let last = highest(self.approvals.iter().map(|held| &held.id).chain(&self.withdrawn));
            let id = format!("{}a_{}_{}", prefix.store, prefix.scope, last + 1);
            let stored = Approval { id, ..approval.clone() };
            self.approvals.push(stored.clone());
            stored
        })
    }

    /// Takes over the resolves and withdrawals that were made in another copy.
    pub fn absorb(&mut self, other: &Self) {
        let theirs: HashMap<_, _> = other.comments.iter().map(|comment| (&comment.id, comment)).collect();
        for comment in &mut self.comments {
            let later =
                other.edits.get(&comment.id).filter(|edits| Some(*edits) > self.edits.get(&comment.id));
            if let Some((edits, edited)) = later.zip(theirs.get(&comment.id)) {
                (comment.status, comment.resolution) = (edited.status, edited.resolution.clone());
                self.edits.insert(comment.id.clone(), *edits);
            }
        }
        self.withdrawn.extend(other.withdrawn.iter().cloned());
        self.approvals.retain(|approval| !self.withdrawn.contains(&approval.id));
    }

    /// Whether every comment and approval of another is accounted for here.
    pub fn covers(&self, other: &Self) -> bool {
        let comments: BTreeSet<_> = self.comments.iter().map(Comment::fingerprint).collect();
        let is_known = |held: &Approval| self.approvals.contains(held) || self.withdrawn.contains(&held.id);
        other.comments.iter().all(|comment| comments.contains(&comment.fingerprint()))
            && other.approvals.iter().all(is_known)
    }
}

fn highest<'a>(ids: impl Iterator<Item = &'a String>) -> u64 {
    ids.filter_map(|id| id.rsplit('_').next()?.parse::<u32>().ok()).max().map_or(0, u64::from)
}
