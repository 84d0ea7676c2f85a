//! What Maple relies on in a store, as checks that anyone's connector can be put through.

use serde_json::{Value, json};

use super::store::Connector;
use crate::platform::{Clock, Fallible, Timer};
use crate::review::{Approval, Comment, Page, Query, Reason, Status, date};

/// Each promise, and the method without which a store does not make it.
pub const PROMISES: [(&str, &str); 13] = [
    ("lists nothing on a new branch", "list"),
    ("gives an appended comment an id of its own, and opens it", "append"),
    ("lists a comment as it was appended, with its mock and the fields that it does not know", "append"),
    ("keeps branches apart", "append"),
    ("lists only the statuses asked for", "append"),
    ("gives every comment once across pages, oldest first", "append"),
    ("refuses a negative limit or a malformed cursor with a RangeError", "list"),
    ("appends many in order", "appendMany"),
    ("sets a status, with or without a resolution", "setStatus"),
    ("refuses to set the status of an unknown comment", "setStatus"),
    ("gives a head that is a commit, or nothing", "head"),
    ("lists a branch's approvals, newest first", "approve"),
    ("withdraws one approval and keeps the others", "unapprove"),
];

const AWKWARD: &str = "Totals | overflow\n```\n<b>@team</b> \\ \"é\" 😀";

pub struct Trial<'a, C, M> {
    pub store: &'a C,
    pub machine: &'a M,
    /// Two branches with nothing on them.
    pub branches: [String; 2],
    /// How long a write may take to show.
    pub lag_ms: i64,
}

fn expect(holds: bool, otherwise: &str) -> Fallible<()> {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

/// Whether `got` has everything that `sent` has.
fn includes(got: &Value, sent: &Value) -> bool {
    match sent.as_object() {
        Some(sent) => sent.iter().all(|(name, sent)| got.get(name).is_some_and(|got| includes(got, sent))),
        None => got == sent,
    }
}

impl<C: Connector, M: Clock + Timer> Trial<'_, C, M> {
    /// Tries the promise at this place in `PROMISES`.
    pub async fn run(&self, promise: usize) -> Fallible<()> {
        let (store, [branch, other]) = (self.store, &self.branches);
        let all = Query { branch: branch.clone(), ..Query::default() };
        match promise {
            0 => self.lists(&all, &[]).await,
            1 => {
                let (one, two) = (self.append(0).await?, self.append(1).await?);
                expect(!one.id.is_empty() && one.id != two.id, "two comments did not get two ids")?;
                let third = store.call("append", &[self.comment(2)]).await?;
                expect(third.get("status") == Some(&json!("open")), "a comment with no status is not open")
            }
            2 => {
                let stored = self.append(0).await?;
                self.lists(&all, &[&stored]).await?;
                let listed = json!(store.comments_on(branch).await?.first());
                expect(
                    includes(&listed, &self.comment(0)),
                    &format!("{} came back as {listed}", self.comment(0)),
                )
            }
            3 => {
                self.lists(&all, &[&self.append(0).await?]).await?;
                self.lists(&Query { branch: other.clone(), ..all }, &[]).await
            }
            4 => {
                let mut resolved: Comment = serde_json::from_value(self.comment(1)).unwrap_or_default();
                resolved.status = Status::Resolved;
                let (open, resolved) =
                    (self.append(0).await?, store.ask("append", &[json!(resolved)]).await?);
                self.lists(&all, &[&open, &resolved]).await?;
                self.lists(&Query { statuses: Some(vec![Status::Resolved]), ..all }, &[&resolved]).await
            }
            5 => {
                let three = [self.append(0).await?, self.append(1).await?, self.append(2).await?];
                let query = Query { limit: Some(2), ..all };
                self.lists(&query, &three.each_ref()).await?;
                let page: Page = store.ask("list", &[json!(query)]).await?;
                expect(page.comments.len() <= 2, "a page is longer than its limit")
            }
            6 => {
                for query in [
                    json!({ "branch": branch, "limit": -1 }),
                    json!({ "branch": branch, "cursor": "?no cursor?" }),
                ] {
                    let refused = store.call("list", std::slice::from_ref(&query)).await.err();
                    let is_range = refused.is_some_and(|fault| fault.reason == Reason::Argument);
                    expect(is_range, &format!("list({query}) did not reject with a RangeError"))?;
                }
                Ok(())
            }
            7 => {
                let stored: Vec<Comment> =
                    store.ask("appendMany", &[json!([self.comment(0), self.comment(1)])]).await?;
                let in_order = (0..2).all(|at| includes(&json!(stored.get(at)), &self.comment(at)));
                expect(in_order, "it did not give back the two comments in order")?;
                self.lists(&all, &stored.iter().collect::<Vec<_>>()).await
            }
            8 => self.statuses(all).await,
            9 => {
                let set = store.call("setStatus", &[json!("no-such-comment"), json!("resolved")]).await;
                expect(set.is_err(), "it did not reject")
            }
            10 => {
                expect(store.head(branch).await?.is_none_or(|sha| !sha.is_empty()), "it gave an empty string")
            }
            _ => self.approvals(promise == 12).await,
        }
    }

    fn comment(&self, at: usize) -> Value {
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

    async fn append(&self, at: usize) -> Fallible<Comment> {
        Ok(self.store.ask("append", &[self.comment(at)]).await?)
    }

    /// Waits, for as long as the store may lag, until `read` gives these ids.
    async fn shows(
        &self,
        wanted: Vec<&String>,
        read: impl AsyncFn() -> Fallible<Vec<String>>,
    ) -> Fallible<()> {
        let deadline = self.machine.now() + self.lag_ms;
        loop {
            let got = read().await?;
            if got.iter().eq(wanted.iter().copied()) {
                return Ok(());
            }
            expect(self.machine.now() < deadline, &format!("it gave the ids {got:?}, and not {wanted:?}"))?;
            self.machine.sleep(50).await;
        }
    }

    async fn lists(&self, query: &Query, wanted: &[&Comment]) -> Fallible<()> {
        let read =
            async || Ok(self.store.comments(query.clone()).await?.into_iter().map(|held| held.id).collect());
        self.shows(wanted.iter().map(|comment| &comment.id).collect(), read).await
    }

    async fn statuses(&self, all: Query) -> Fallible<()> {
        let (first, second) = (self.append(0).await?, self.append(1).await?);
        self.lists(&all, &[&first, &second]).await?;
        let resolution = json!({ "sha": "a".repeat(40), "note": AWKWARD, "at": date(1_700_000_001_000) });
        for (status, resolution) in [(Status::Resolved, Some(resolution)), (Status::NeedsReverify, None)] {
            let args: Vec<_> = [json!(first.id), json!(status)].into_iter().chain(resolution).collect();
            let set: Comment = self.store.ask("setStatus", &args).await?;
            expect(
                (&set.id, set.status) == (&first.id, status),
                "it did not give the comment with its new status",
            )?;
            self.lists(&Query { statuses: Some(vec![status]), ..all.clone() }, &[&first]).await?;
        }
        Ok(())
    }

    async fn approvals(&self, withdraws: bool) -> Fallible<()> {
        let [branch, other] = &self.branches;
        let approve = async |at: i64| {
            let author = json!({ "id": format!("team-{at}"), "name": "Design", "provenance": "server" });
            let approval =
                json!({ "branch": branch, "commit": "b".repeat(40), "author": author, "at": date(at) });
            self.store.ask::<Approval>("approve", &[approval]).await
        };
        let read = async |branch: &str| {
            let approvals = self.store.approvals(branch).await?.ok_or("approvals gave no list")?;
            Ok(approvals.into_iter().map(|held| held.id).collect())
        };
        let (older, newer) = (approve(1).await?, approve(2).await?);
        self.shows(vec![&newer.id, &older.id], async || read(branch).await).await?;
        if !withdraws {
            return self.shows(Vec::new(), async || read(other).await).await;
        }
        self.store.call("unapprove", &[json!(newer.id)]).await?;
        self.shows(vec![&older.id], async || read(branch).await).await
    }
}
