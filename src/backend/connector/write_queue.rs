//! Makes the writers of one ledger in this process go one at a time. That only avoids collisions: each store has its
//! own protection against other processes.
//!
//! A waiting writer polls, because workerd does not let one request wait for a promise of another's.

use std::cell::{Cell, RefCell};

use crate::platform::{Clock, HostResult, Random, Timer};

/// A slot held for this long belongs to a request that its host abandoned.
const ABANDONED_MS: i64 = 15_000;

struct Writer {
    ticket: u64,
    ledger: String,
    /// When it came to the front.
    began: Option<i64>,
}

thread_local! {
    static QUEUE: RefCell<Vec<Writer>> = RefCell::default();
    static LAST_TICKET: Cell<u64> = const { Cell::new(0) };
}

/// The right to write to a ledger, until it is dropped.
pub struct WriteSlot(u64);

impl WriteSlot {
    pub async fn wait(ledger: &str, platform: &(impl Clock + Timer)) -> Self {
        LAST_TICKET.set(LAST_TICKET.get() + 1);
        let slot = Self(LAST_TICKET.get());
        QUEUE.with_borrow_mut(|queue| {
            queue.push(Writer { ticket: slot.0, ledger: ledger.into(), began: None })
        });
        loop {
            let now = platform.now();
            let ahead = QUEUE.with_borrow_mut(|queue| {
                queue.retain(|writer| writer.began.is_none_or(|began| now - began < ABANDONED_MS));
                if let Some(front) = queue.iter_mut().find(|writer| writer.ledger == ledger) {
                    front.began.get_or_insert(now);
                }
                queue.iter().filter(|writer| writer.ledger == ledger && writer.ticket < slot.0).count()
            });
            if ahead == 0 {
                return slot;
            }
            platform.sleep(2 * ahead as i64).await;
        }
    }
}

impl Drop for WriteSlot {
    fn drop(&mut self) {
        QUEUE.with_borrow_mut(|queue| queue.retain(|writer| writer.ticket != self.0));
    }
}

/// Waits for up to `most` milliseconds, so that writers who collided do not collide again.
pub async fn jitter(platform: &(impl Random + Timer), most: u32) -> HostResult<()> {
    platform.sleep(1 + (platform.random()? % u128::from(most.max(1))) as i64).await;
    Ok(())
}
