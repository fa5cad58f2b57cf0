//! Game after game in a room of the lobby: who sits where, and when each game is started and stored.

use std::time::Duration;

use arena_games::{BySeat, Seat};
use arena_protocol::Seated;
use arena_results::ids;
use arena_results::record::{Record, against};
use jiff::Timestamp;
use tracing::{error, info};

use super::{GameSetup, Table};

use crate::referee::{GameResult, Heading, Limits};
use crate::rules::Seed;

/// The third bad answer in one turn forfeits.
const STRIKES: u8 = 3;

impl Table {
    /// Stores a game that is over, or starts the next.
    pub(super) fn continue_series(&mut self) {
        if !self.has_open_game() {
            self.dismiss_finished();
            if self.can_start() {
                self.start_game();
            }
        }
        if self.saving.is_none() {
            self.store_game();
        }
    }

    fn can_start(&self) -> bool {
        !self.closing
            && self.pause_until.is_none()
            && self.occupants.iter().filter(|occupant| occupant.can_start()).count()
                == self.room.start.game().seats().len()
    }

    /// Where this occupant will sit in the next game.
    pub(super) fn next_seat(&self, index: usize) -> Seat {
        if self.is_solo() {
            return Seat::One;
        }
        let (own, other) = (&self.occupants[index], self.opponent_of(index));
        let wished = own.profile.keeps.or(other.and_then(|other| other.profile.keeps).map(|seat| !seat));
        let last = own.seat.filter(|_| other.is_some_and(|other| other.seat.is_some()));
        let stays = self.current.as_ref().is_some_and(|current| current.restarted);
        wished.or(last.map(|seat| if stays { seat } else { !seat })).unwrap_or(Seat::BOTH[index])
    }

    fn start_game(&mut self) {
        self.spectators.turned_away = None;
        self.occupants.iter_mut().for_each(|occupant| occupant.knows_of_game = false);
        let first = usize::from(self.next_seat(0) != Seat::One);
        let players = Seated { first: &self.occupants[first], second: self.opponent_of(first) };
        let started_at = Timestamp::now();
        let heading = Heading {
            id: ids::game(started_at),
            event: None,
            players: players.map(|player| player.name().to_owned()),
            started_at,
            seed: Seed { setup: rand::random(), moves: rand::random() },
        };
        let limits = Limits {
            time: BySeat(self.config.time, self.config.time),
            // A person has no need to follow their own move.
            pace: BySeat::from_fn(
                |seat| if players[seat].is_human() { Duration::ZERO } else { self.config.pace },
            ),
            strikes: STRIKES,
        };
        let players = players.map(|player| player.profile.clone());
        self.begin(GameSetup {
            heading,
            limits,
            opening: self.room.start.clone(),
            players,
            controls: BySeat(None, None),
        });
    }

    /// Commits the game that has just ended. Only then is anyone told of its result.
    fn store_game(&mut self) {
        let Some(current) = self.current.as_ref().filter(|current| !current.announced) else { return };
        if let Some(record) = current.referee.record() {
            self.saving = Some(Box::pin(self.config.store.clone().save(current.with_kinds(record))));
        }
    }

    pub(super) fn announce_stored(&mut self, stored: Result<Record, String>) {
        self.saving = None;
        let (room, Some(current)) = (&self.room.code, &mut self.current) else { return };
        let Heading { id: game, players, .. } = current.referee.heading();
        let players = against(players);
        match stored {
            Ok(record) => {
                info!(%room, %game, detail = record.detail, "{players}: {}", record.result_text());
            }
            Err(cause) => {
                error!(%room, %game, "{players}: no result, since the game cannot be stored: {cause}");
                current.referee.overrule(GameResult::aborted("the server could not store it"));
            }
        }
        self.announce();
    }
}
