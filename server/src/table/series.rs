//! Game after game: who sits where, and each game's start and end.

use std::time::Duration;

use arena_games::{BySeat, Seat};
use arena_protocol::Setup;
use arena_results::ids;
use jiff::Timestamp;
use tracing::{error, info};

use super::{GameSetup, Table};
use crate::connection::encode;
use crate::referee::{GameResult, Heading, Limits, Message};

/// The third bad answer in one turn forfeits.
const STRIKES: u8 = 3;

/// Lets spectators fetch a result before the next game replaces it, even with no pause.
const LEAST_WATCHED_PAUSE: Duration = Duration::from_millis(10);

impl Table {
    pub(super) fn can_start(&self) -> bool {
        self.pause_until.is_none()
            && self.occupants.iter().filter(|occupant| occupant.can_start()).count() == 2
    }

    /// Where this occupant will sit in the next game.
    pub(super) fn next_seat(&self, index: usize) -> Seat {
        let (own, other) = (&self.occupants[index], self.opponent_of(index));
        let wished = own.profile.keeps.or(other.and_then(|other| other.profile.keeps).map(|seat| !seat));
        let last = own.seat.filter(|_| other.is_some_and(|other| other.seat.is_some()));
        let stays = self.current.as_ref().is_some_and(|current| current.restarted);
        wished.or(last.map(|seat| if stays { seat } else { !seat })).unwrap_or(Seat::BOTH[index])
    }

    pub(super) fn start_game(&mut self) {
        self.spectators.turned_away = None;
        self.occupants.iter_mut().for_each(|occupant| occupant.knows_of_game = false);
        let first = usize::from(self.next_seat(0) != Seat::One);
        let players = BySeat(&self.occupants[first], &self.occupants[1 - first]);
        let started_at = Timestamp::now();
        let heading = Heading {
            id: ids::game(started_at),
            event: None,
            players: players.map(|player| player.name().to_owned()),
            started_at,
        };
        let limits = Limits {
            time: BySeat(self.config.time, self.config.time),
            // A person has no need to follow their own move.
            pace: players.map(|player| if player.is_human() { Duration::ZERO } else { self.config.pace }),
            strikes: STRIKES,
        };
        let players = players.map(|player| player.profile.clone());
        self.begin(GameSetup { heading, limits, opening: self.room.start.clone(), players });
    }

    pub(super) fn send_setup(&mut self, index: usize) {
        let occupant = &self.occupants[index];
        // A result that follows this `setup` is read by its ids, even where a newcomer has since sat down.
        let last_seat = occupant.last_result.as_ref().map(|&(_, seat)| seat);
        let seat = occupant.seat.or(last_seat).unwrap_or_else(|| self.next_seat(index));
        let start = &*self.room.start;
        let viewer = occupant.viewer(seat, start);
        let setup = Setup {
            player_id: viewer.id_of(seat),
            first_player: viewer.id_of(Seat::One),
            room: self.room.code.clone(),
            game: start.game(),
            options: start.options().clone(),
            action_fields: start.action_fields().iter().map(|&field| field.into()).collect(),
            name: occupant.name().to_owned(),
            opponent: self.opponent_of(index).map(|opponent| opponent.name().to_owned()),
            resume_key: occupant.profile.resumable.then(|| occupant.profile.key.clone()),
        };
        self.occupants[index].send(&Message::Setup(setup));
    }

    /// Commits the game that has just ended, and only then tells anyone of its result.
    pub(super) async fn store_and_announce(&mut self) {
        let Some((current, record)) =
            self.current.as_ref().and_then(|current| Some((current, current.referee.record()?)))
        else {
            return;
        };
        let record = current.with_kinds(record);
        let (result, detail) = (record.result_text(), record.detail.clone());
        let stored = self.serve_during(self.config.store.clone().save(record)).await;

        let (room, Some(current)) = (&self.room.code, &mut self.current) else { return };
        let Heading { id: game, players: BySeat(first, second), .. } = current.referee.heading();
        match stored {
            Ok(_) => info!(%room, %game, detail, "{first} against {second}: {result}"),
            Err(cause) => {
                error!(%room, %game, "{first} against {second}: no result, since the game cannot be stored: {cause}");
                current.referee.overrule(GameResult::aborted("the server could not store it"));
            }
        }
        self.announce();
    }

    /// Tells the players and spectators of the result, which must have been stored.
    pub fn announce(&mut self) {
        let Some(current) = &mut self.current else { return };
        current.announced = true;
        if let Some(winner) = current.referee.verdict().and_then(|verdict| verdict.winner) {
            current.wins[winner] += 1;
        }
        for occupant in &mut self.occupants {
            let Some(seat) = occupant.seat else { continue };
            let Some(result) =
                current.referee.game_over(occupant.viewer(seat, &*self.room.start), current.wins)
            else {
                continue;
            };
            let (frame, _) = occupant.last_result.insert((encode(&Message::GameOver(result)), seat));
            occupant.transport.send(|| frame.clone());
            occupant.games_left = occupant.games_left.map(|games| games - u32::from(!current.restarted));
        }
        // People set their own pace, with `ready`.
        let pause = if self.occupants.iter().any(|occupant| occupant.is_human()) {
            Duration::ZERO
        } else {
            self.config.pause
        };
        let pause = if self.spectators.is_present() { pause.max(LEAST_WATCHED_PAUSE) } else { pause };
        self.pause_until = (!pause.is_zero()).then(|| super::now() + pause);
        self.forget_game_for_newcomer();
        self.spectators.notify();
    }

    /// A new pair starts a new series at once, but the last game of the old one must be announced first.
    pub(super) fn forget_game_for_newcomer(&mut self) {
        let has_newcomer = self.occupants.iter().any(|occupant| occupant.seat.is_none());
        if has_newcomer && self.current.as_ref().is_none_or(|current| current.announced) {
            (self.current, self.pause_until) = (None, None);
            self.occupants.iter_mut().for_each(|occupant| occupant.seat = None);
        }
    }
}
