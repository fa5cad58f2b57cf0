use std::sync::atomic::{AtomicU64, Ordering};

use crate::Clock;

/// What one search may spend, and what it has spent. Another thread may watch it, and [stop](Clock::stop) its
/// clock.
#[derive(Debug)]
pub struct Effort {
    clock: Clock,
    limit: u64,
    spent: AtomicU64,
}

impl Effort {
    /// Lasts until it is time to move on this clock, which for the default one is until it is stopped.
    pub fn new(clock: &Clock) -> Self {
        Self::of_nodes(u64::MAX, clock)
    }

    /// A node is a position, or in Monte Carlo search a playout.
    pub(crate) fn of_nodes(limit: u64, clock: &Clock) -> Self {
        Self { clock: clock.clone(), limit, spent: AtomicU64::new(0) }
    }

    /// How many positions have been searched so far.
    pub fn nodes(&self) -> u64 {
        self.spent.load(Ordering::Relaxed)
    }

    pub(crate) fn nodes_left(&self) -> u64 {
        self.limit.saturating_sub(self.nodes())
    }

    /// Counts nodes, and says whether the search may go on. It reads the clock, so call it for a batch at a time.
    pub(crate) fn spend(&self, nodes: u64) -> bool {
        self.spent.fetch_add(nodes, Ordering::Relaxed) + nodes < self.limit && !self.clock.is_time_to_move()
    }
}
