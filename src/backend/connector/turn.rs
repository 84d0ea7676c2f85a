//! Writers in one process take turns. This only spares them collisions: what keeps their writes
//! safe is each store's own way with other processes.

use std::cell::{Cell, RefCell};

use super::Machine;
use crate::platform::{Fallible, Timer};

/// A turn this old belongs to a request that its host abandoned.
const ABANDONED_MS: i64 = 15_000;

struct Place {
    ticket: u64,
    ledger: String,
    /// When it came to the front.
    began: Option<i64>,
}

thread_local! {
    static QUEUE: RefCell<Vec<Place>> = RefCell::default();
    static LAST_TICKET: Cell<u64> = const { Cell::new(0) };
}

/// Ends when it is dropped.
pub struct Turn(u64);

impl Turn {
    pub async fn at(ledger: &str, machine: &(impl Machine + Timer)) -> Self {
        LAST_TICKET.set(LAST_TICKET.get() + 1);
        let turn = Self(LAST_TICKET.get());
        QUEUE.with_borrow_mut(|queue| {
            queue.push(Place { ticket: turn.0, ledger: ledger.into(), began: None })
        });
        loop {
            let now = machine.now();
            let ahead = QUEUE.with_borrow_mut(|queue| {
                queue.retain(|place| place.began.is_none_or(|began| now - began < ABANDONED_MS));
                if let Some(front) = queue.iter_mut().find(|place| place.ledger == ledger) {
                    front.began.get_or_insert(now);
                }
                queue.iter().filter(|place| place.ledger == ledger && place.ticket < turn.0).count()
            });
            if ahead == 0 {
                return turn;
            }
            machine.sleep(2 * ahead as i64).await;
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        QUEUE.with_borrow_mut(|queue| queue.retain(|place| place.ticket != self.0));
    }
}

/// Waits for up to `most` milliseconds, so that writers who collided do not again.
pub async fn jitter(machine: &(impl Machine + Timer), most: u32) -> Fallible<()> {
    machine.sleep(1 + (machine.random()? % u128::from(most.max(1))) as i64).await;
    Ok(())
}
