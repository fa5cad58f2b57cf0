//! How long the seat of a client that has dropped is held.

use std::time::{Duration, Instant};

use arena_protocol::PlayerKind;
use tokio::sync::OwnedSemaphorePermit;

use super::occupant::Transport;
use super::{RoomKind, Table};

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
}

impl Table {
    /// Notes who is waited for, and keeps the room off the lists while all its clients are away for long.
    pub(super) fn review_absences(&mut self, now: Instant) {
        for index in 0..self.occupants.len() {
            let is_awaited = self.occupants[index].absence().is_some() && self.is_awaited(index);
            if let Transport::Away(absence) = &mut self.occupants[index].transport {
                absence.awaited_since = is_awaited.then(|| absence.awaited_since.unwrap_or(now));
            }
        }
        let mut clients =
            self.occupants.iter().filter(|occupant| occupant.profile.kind != PlayerKind::Builtin);
        let is_deserted = clients.clone().next().is_some()
            && clients.all(|client| client.absence().is_some_and(Absence::is_long));
        if self.spectators.set_deserted(is_deserted) {
            self.spectators.notify();
        }
    }

    fn is_awaited(&self, index: usize) -> bool {
        let opponent = self.opponent_of(index).filter(|opponent| opponent.absence().is_none());
        match opponent.map(|opponent| opponent.profile.kind) {
            _ if self.room.kind == RoomKind::Pooled => true,
            Some(PlayerKind::Human) => {
                self.is_playing() && self.occupants[index].knows_of_game && !self.is_one_screen()
            }
            // An agent that came to a person's room is taken to be their own.
            Some(PlayerKind::Agent) => index == 1,
            Some(PlayerKind::Builtin) | None => false,
        }
    }
}
