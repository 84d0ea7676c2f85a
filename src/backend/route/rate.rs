//! How often each reviewer has asked. Every instance counts for itself, in a table of bounded size.

use std::collections::{HashMap, VecDeque};

/// Past this many reviewers in one window, the one counted first is forgotten.
pub const MAX_REVIEWERS: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Rate {
    pub limit: u32,
    pub window_ms: i64,
}

impl Default for Rate {
    fn default() -> Self {
        Self { limit: 40, window_ms: 60_000 }
    }
}

#[derive(Default)]
pub struct Counts {
    /// When each reviewer's window ends, and how much of it is spent.
    windows: HashMap<String, (i64, u32)>,
    /// The same reviewers, oldest window first.
    order: VecDeque<String>,
}

impl Counts {
    /// Counts a request, or says how many seconds remain until one is allowed.
    pub fn spend(&mut self, reviewer: &str, rate: Rate, now: i64) -> Result<(), i64> {
        while let Some(oldest) = self.order.front() {
            let is_over = self.windows.get(oldest).is_none_or(|(end, _)| *end <= now);
            let needs_room = self.order.len() >= MAX_REVIEWERS && !self.windows.contains_key(reviewer);
            if !is_over && !needs_room {
                break;
            }
            self.windows.remove(oldest);
            self.order.pop_front();
        }
        let (end, spent) = self.windows.entry(reviewer.to_owned()).or_insert_with(|| {
            self.order.push_back(reviewer.to_owned());
            (now.saturating_add(rate.window_ms), 0)
        });
        if *spent >= rate.limit {
            return Err((*end - now).saturating_add(999) / 1000);
        }
        *spent += 1;
        Ok(())
    }
}
