//! What Maple relies on in a store, as checks that anyone's connector can be put through.

use serde_json::{Value, json};

use super::{CommentStore, Method};
use crate::platform::{Clock, Timer};
use crate::review::{
    Approval, Author, Comment, Provenance, Query, Reason, Resolution, Status, StoreError, StoreResult, date,
};

const AWKWARD: &str = "Totals | overflow\n```\n<b>@team</b> \\ \"é\" 😀";

/// Something that a store must do.
#[derive(Clone, Copy, PartialEq)]
pub enum Promise {
    StartsEmpty,
    GivesIds,
    KeepsFields,
    SeparatesBranches,
    FiltersStatuses,
    Pages,
    RefusesBadQuery,
    AppendsMany,
    SetsStatus,
    RefusesUnknownId,
    GivesHead,
    ListsApprovals,
    WithdrawsApproval,
}

impl Promise {
    /// Each promise, the method without which a store does not make it, and its wording.
    pub const ALL: [(Self, Method, &str); 13] = [
        (Self::StartsEmpty, Method::List, "lists nothing on a new branch"),
        (Self::GivesIds, Method::Append, "gives an appended comment an id of its own, and opens it"),
        (
            Self::KeepsFields,
            Method::Append,
            "lists a comment as it was appended, with its mock and the fields that it does not know",
        ),
        (Self::SeparatesBranches, Method::Append, "keeps branches apart"),
        (Self::FiltersStatuses, Method::Append, "lists only the statuses asked for"),
        (Self::Pages, Method::Append, "gives every comment once across pages, oldest first"),
        (
            Self::RefusesBadQuery,
            Method::List,
            "refuses a negative limit or a malformed cursor with a RangeError",
        ),
        (Self::AppendsMany, Method::AppendMany, "appends many in order"),
        (Self::SetsStatus, Method::SetStatus, "sets a status, with or without a resolution"),
        (Self::RefusesUnknownId, Method::SetStatus, "refuses to set the status of an unknown comment"),
        (Self::GivesHead, Method::Head, "gives a head that is a commit, or nothing"),
        (Self::ListsApprovals, Method::Approve, "lists a branch's approvals, newest first"),
        (Self::WithdrawsApproval, Method::Unapprove, "withdraws one approval and keeps the others"),
    ];
}

/// How a store broke a promise.
#[derive(Debug, thiserror::Error)]
pub enum Breach {
    #[error(transparent)]
    Failed(#[from] StoreError),
    #[error("{0}")]
    WrongAnswer(String),
}

/// A store that can also be given what the typed methods cannot express: a missing status, a negative limit.
pub trait StoreUnderTest: CommentStore {
    async fn append_json(&self, comment: &Value) -> StoreResult<Value>;
    async fn list_json(&self, query: &Value) -> StoreResult<Value>;
}

pub struct ContractTest<'a, S, P> {
    pub store: &'a S,
    pub platform: &'a P,
    /// Two branches with nothing on them.
    pub branches: [String; 2],
    /// How long a write may take to show.
    pub lag_ms: i64,
}

fn expect(holds: bool, otherwise: &str) -> Result<(), Breach> {
    if holds { Ok(()) } else { Err(Breach::WrongAnswer(otherwise.to_owned())) }
}

/// Whether `got` has everything that `sent` has.
fn includes(got: &Value, sent: &Value) -> bool {
    match sent.as_object() {
        Some(sent) => sent.iter().all(|(name, sent)| got.get(name).is_some_and(|got| includes(got, sent))),
        None => got == sent,
    }
}

impl<S: StoreUnderTest, P: Clock + Timer> ContractTest<'_, S, P> {
    pub async fn run(&self, promise: Promise) -> Result<(), Breach> {
        let (store, [branch, other]) = (self.store, &self.branches);
        let all = Query { branch: branch.clone(), ..Query::default() };
        match promise {
            Promise::StartsEmpty => self.lists(&all, &[]).await,
            Promise::GivesIds => {
                let (one, two) = (self.append(0).await?, self.append(1).await?);
                expect(!one.id.is_empty() && one.id != two.id, "two comments did not get two ids")?;
                let third = store.append_json(&self.comment_json(2)).await?;
                expect(third.get("status") == Some(&json!("open")), "a comment with no status is not open")
            }
            Promise::KeepsFields => {
                let stored = self.append(0).await?;
                self.lists(&all, &[&stored]).await?;
                let listed = json!(store.comments_on(branch).await?.first());
                expect(
                    includes(&listed, &self.comment_json(0)),
                    &format!("{} came back as {listed}", self.comment_json(0)),
                )
            }
            Promise::SeparatesBranches => {
                self.lists(&all, &[&self.append(0).await?]).await?;
                self.lists(&Query { branch: other.clone(), ..all }, &[]).await
            }
            Promise::FiltersStatuses => {
                let resolved = Comment { status: Status::Resolved, ..self.comment(1) };
                let (open, resolved) = (self.append(0).await?, store.append(&resolved).await?);
                self.lists(&all, &[&open, &resolved]).await?;
                self.lists(&Query { statuses: Some(vec![Status::Resolved]), ..all }, &[&resolved]).await
            }
            Promise::Pages => {
                let three = [self.append(0).await?, self.append(1).await?, self.append(2).await?];
                let query = Query { limit: Some(2), ..all };
                self.lists(&query, &three.each_ref()).await?;
                let page = store.list(&query).await?;
                expect(page.comments.len() <= 2, "a page is longer than its limit")
            }
            Promise::RefusesBadQuery => {
                for query in [
                    json!({ "branch": branch, "limit": -1 }),
                    json!({ "branch": branch, "cursor": "?no cursor?" }),
                ] {
                    let refused = store.list_json(&query).await.err();
                    let is_range = refused.is_some_and(|error| error.reason == Reason::Argument);
                    expect(is_range, &format!("list({query}) did not reject with a RangeError"))?;
                }
                Ok(())
            }
            Promise::AppendsMany => {
                let stored = store.append_many(&[self.comment(0), self.comment(1)]).await?;
                let in_order = (0..2).all(|at| includes(&json!(stored.get(at)), &self.comment_json(at)));
                expect(in_order, "it did not give back the two comments in order")?;
                self.lists(&all, &stored.iter().collect::<Vec<_>>()).await
            }
            Promise::SetsStatus => self.statuses(all).await,
            Promise::RefusesUnknownId => {
                let set = store.set_status("no-such-comment", Status::Resolved, None).await;
                expect(set.is_err(), "it did not reject")
            }
            Promise::GivesHead => {
                expect(store.head(branch).await?.is_none_or(|sha| !sha.is_empty()), "it gave an empty string")
            }
            Promise::ListsApprovals => self.approvals(false).await,
            Promise::WithdrawsApproval => self.approvals(true).await,
        }
    }

    fn comment(&self, at: usize) -> Comment {
        serde_json::from_value(self.comment_json(at)).unwrap_or_default()
    }

    fn comment_json(&self, at: usize) -> Value {
        json!({
            "branch": self.branches.first(),
            "body": format!("{at}: {AWKWARD}"),
            "createdAt": date(1_700_000_000_000 + at as i64),
            "author": { "id": "design", "name": "Design", "provenance": "server" },
            "anchor": {},
            "context": {
                "url": "https://preview.example.com/orders",
                "viewportWidth": 1280, "viewportHeight": 720, "devicePixelRatio": 1.5, "colorScheme": "dark",
                "mock": { "version": 2, "calls": [{ "key": "rest:GET /api/orders", "state": "empty" }] },
            },
            "fromALaterVersion": [at],
        })
    }

    async fn append(&self, at: usize) -> StoreResult<Comment> {
        self.store.append(&self.comment(at)).await
    }

    /// Waits, for as long as the store may lag, until `read` gives these ids.
    async fn shows(
        &self,
        wanted: Vec<&String>,
        read: impl AsyncFn() -> Result<Vec<String>, Breach>,
    ) -> Result<(), Breach> {
        let deadline = self.platform.now() + self.lag_ms;
        loop {
            let got = read().await?;
            if got.iter().eq(wanted.iter().copied()) {
                return Ok(());
            }
            expect(self.platform.now() < deadline, &format!("it gave the ids {got:?}, and not {wanted:?}"))?;
            self.platform.sleep(50).await;
        }
    }

    async fn lists(&self, query: &Query, wanted: &[&Comment]) -> Result<(), Breach> {
        let read =
            async || Ok(self.store.list_all(query.clone()).await?.into_iter().map(|held| held.id).collect());
        self.shows(wanted.iter().map(|comment| &comment.id).collect(), read).await
    }

    async fn statuses(&self, all: Query) -> Result<(), Breach> {
        let (first, second) = (self.append(0).await?, self.append(1).await?);
        self.lists(&all, &[&first, &second]).await?;
        let resolution = Resolution {
            sha: Some("a".repeat(40)),
            note: Some(AWKWARD.to_owned()),
            at: Some(date(1_700_000_001_000)),
            ..Resolution::default()
        };
        for (status, resolution) in [(Status::Resolved, Some(resolution)), (Status::NeedsReverify, None)] {
            let set = self.store.set_status(&first.id, status, resolution.as_ref()).await?;
            expect(
                (&set.id, set.status) == (&first.id, status),
                "it did not give the comment with its new status",
            )?;
            self.lists(&Query { statuses: Some(vec![status]), ..all.clone() }, &[&first]).await?;
        }
        Ok(())
    }

    async fn approvals(&self, withdraws: bool) -> Result<(), Breach> {
        let [branch, other] = &self.branches;
        let approve = async |at: i64| {
            let author = Author {
                id: format!("team-{at}"),
                name: "Design".to_owned(),
                provenance: Provenance::Server,
                ..Author::default()
            };
            let (branch, commit) = (branch.clone(), "b".repeat(40));
            self.store
                .approve(&Approval { branch, commit, author, at: date(at), ..Approval::default() })
                .await
        };
        let read = async |branch: &str| {
            let approvals = self
                .store
                .approvals(branch)
                .await?
                .ok_or(Breach::WrongAnswer("approvals gave no list".to_owned()))?;
            Ok(approvals.into_iter().map(|held| held.id).collect())
        };
        let (older, newer) = (approve(1).await?, approve(2).await?);
        self.shows(vec![&newer.id, &older.id], async || read(branch).await).await?;
        if !withdraws {
            return self.shows(Vec::new(), async || read(other).await).await;
        }
        self.store.unapprove(&newer.id).await?;
        self.shows(vec![&older.id], async || read(branch).await).await
    }
}
