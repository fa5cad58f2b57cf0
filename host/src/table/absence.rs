//! How long the seat of a client that has dropped is held.

use std::time::{Duration, Instant};

use tokio::sync::OwnedSemaphorePermit;

/// How long the seat of a `protocol` client is held, and how long an opponent is ever kept waiting for it.
pub const SEAT_HOLD: Duration = Duration::from_secs(30);

/// How long the seat of a person who said `hold` is held while nobody waits for them.
pub const LONG_HOLD: Duration = Duration::from_secs(3600);

/// Such a seat keeps a room open without a connection, so these must leave rooms for everybody else.
pub const MAX_LONG_HOLDS: usize = 10_000;

pub struct Absence {
    since: Instant,
    /// One of the server's [`MAX_LONG_HOLDS`].
    long_hold: Option<OwnedSemaphorePermit>,
    awaited_since: Option<Instant>,
}

impl Absence {
    pub(super) fn new(now: Instant, long_hold: Option<OwnedSemaphorePermit>) -> Self {
        Self { since: now, long_hold, awaited_since: None }
    }

    pub(super) fn until(&self) -> Instant {
        match (&self.long_hold, self.awaited_since) {
            (None, _) => self.since + SEAT_HOLD,
            (Some(_), Some(awaited)) => (awaited + SEAT_HOLD).min(self.since + LONG_HOLD),
            (Some(_), None) => self.since + LONG_HOLD,
        }
    }

    /// Whether the seat is held for long, since nobody waits.
    pub(super) fn is_long(&self) -> bool {
        self.long_hold.is_some() && self.awaited_since.is_none()
    }

    pub(super) fn set_awaited(&mut self, is_awaited: bool, now: Instant) {
        self.awaited_since = is_awaited.then(|| self.awaited_since.unwrap_or(now));
    }
}
