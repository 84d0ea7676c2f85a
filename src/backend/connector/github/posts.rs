//! Which of a pull request's comments is its ledger.
//!
//! Each repost has a revision one above the ledger that it was built on. The highest revision is the
//! ledger, and of two equal ones the first posted, so every reader picks the same winner of a race.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::Value;

use super::{GitHub, TokenSource, data, number, text};
use crate::platform::{Clock, Http};
use crate::review::markdown::MARK;
use crate::review::{Ledger, Reason, StoreResult, fence};
use maple_core::http::encode;

const MAX_SCANS: usize = 6;

/// A comment that holds a ledger.
pub struct Post {
    pub id: u64,
    pub ledger: Ledger,
    /// Whether it opens as this store's posts do.
    pub is_marked: bool,
}

pub struct Posts {
    pub current: Option<Post>,
    /// Those that it replaced, and those that lost to it.
    pub others: Vec<Post>,
}

impl Posts {
    /// The ledger, with any edit that reached an older copy after that was reposted.
    pub fn merged(&self) -> Ledger {
        let mut ledger = self.current.as_ref().map_or_else(Ledger::empty, |post| post.ledger.clone());
        self.others.iter().for_each(|other| ledger.absorb(&other.ledger));
        ledger
    }
}

impl<P: Clock + Http + TokenSource> GitHub<P> {
    pub(super) async fn posts(&self, pull: u64) -> StoreResult<Posts> {
        let (mut others, mut writers) = (Vec::new(), HashMap::new());
        for comment in self.thread(pull).await? {
            let Some(json) = fence::find(text(&comment, "/body")) else { continue };
            if !self.trusts(&comment, &mut writers).await? {
                continue;
            }
            match Ledger::parse(&json) {
                Ok(ledger) => {
                    others.push(Post { id: number(&comment, "id")?, ledger, is_marked: is_marked(&comment) })
                }
                Err(why) if is_marked(&comment) || Ledger::is_newer(&json) => {
                    let place = text(&comment, "/html_url");
                    return Err(Reason::Refused.because(format!(
                        "the ledger at {place} cannot be read, and is left as it is: {why}"
                    )));
                }
                // Maple is also the name of a programming language.
                Err(_) => {}
            }
        }
        // A fence with no revision is another program's, whose rule is that the newest counts.
        others.sort_by_key(|post| {
            (post.ledger.revision, post.ledger.revision.map(|_| Reverse(post.id)), post.id)
        });
        Ok(Posts { current: others.pop(), others })
    }

    /// A deletion between two pages moves a comment from the second to the first, where it is
    /// missed. So a thread of several pages is read until it is the same twice.
    async fn thread(&self, pull: u64) -> StoreResult<Vec<Value>> {
        let mut before = Vec::new();
        for _ in 0..MAX_SCANS {
            let (comments, pages) = self.pages(&format!("/issues/{pull}/comments?")).await?;
            let ids =
                comments.iter().map(|comment| number(comment, "id")).collect::<StoreResult<Vec<_>>>()?;
            if pages == 1 || ids == before {
                return Ok(comments);
            }
            before = ids;
        }
        Err(Reason::Unavailable
            .because(format!("the comments of pull request {pull} kept changing while they were read")))
    }

    /// `writers` remembers who was found to have write access.
    pub(super) async fn trusts(
        &self,
        comment: &Value,
        writers: &mut HashMap<String, bool>,
    ) -> StoreResult<bool> {
        let login = text(comment, "/user/login");
        if let Some(trusted) = &self.options.trust {
            return Ok(trusted.iter().any(|name| name.eq_ignore_ascii_case(login)));
        }
        // Only an administrator can install an app, but an app may quote a stranger.
        if text(comment, "/user/type") == "Bot" {
            return Ok(is_marked(comment));
        }
        if matches!(text(comment, "/author_association"), "OWNER" | "MEMBER" | "COLLABORATOR") {
            return Ok(true);
        }
        if !login.is_empty() && !writers.contains_key(login) {
            // A token may not be shown that someone is a member, if the membership is private.
            let path = format!("/collaborators/{}/permission", encode(login));
            let access = data(&self.send("GET", &path, None, &[403, 404]).await?)?;
            writers.insert(login.to_owned(), matches!(text(&access, "/permission"), "admin" | "write"));
        }
        Ok(writers.get(login) == Some(&true))
    }
}

fn is_marked(comment: &Value) -> bool {
    text(comment, "/body").starts_with(MARK)
}
