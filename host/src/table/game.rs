//! The start and the end of one game.

use std::sync::Arc;
use std::time::Duration;

use arena_games::{BySeat, Seat};
use arena_protocol::{Seated, Setup};

use super::occupant::Profile;
use super::{CurrentGame, Processes, Table};
use crate::connection::encode;
use crate::process::Control;
use crate::referee::{Event, Forfeit, Heading, Limits, Message, Referee};
use crate::rules::Step;

/// Lets spectators fetch a result before the next game replaces it, even with no pause.
const LEAST_WATCHED_PAUSE: Duration = Duration::from_millis(10);

/// Rules that fail in every game would otherwise fill the log and the database at full speed.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(3);

/// One game to be played.
pub struct GameSetup {
    pub heading: Heading,
    pub limits: Limits,
    pub opening: Arc<dyn Step>,
    pub players: Seated<Profile>,
    /// Of those that the runner has launched.
    pub controls: BySeat<Option<Control>>,
}

impl Table {
    /// Starts a game. A player who has left the table forfeits it at once.
    pub(super) fn begin(&mut self, GameSetup { heading, limits, opening, players, controls }: GameSetup) {
        let mut wins = BySeat(0, 0);
        for occupant in &mut self.occupants {
            let seat = if occupant.profile.key == players[Seat::One].key { Seat::One } else { Seat::Two };
            if let (Some(last), Some(old_seat)) = (&self.current, occupant.seat.replace(seat)) {
                wins[seat] = last.wins[old_seat];
            }
            occupant.ready = !occupant.is_human();
            (occupant.fault, occupant.last_result, occupant.telemetry) = (None, None, None);
        }
        let (kinds, now) = (players.map(|player| player.kind), super::now());
        let referee = Referee::start(heading, limits, opening, now);
        let processes = Processes::new(controls);
        self.current =
            Some(CurrentGame { referee, processes, kinds, wins, announced: false, restarted: false });
        (0..self.occupants.len()).for_each(|index| self.send_setup(index));
        if self.is_solo() {
            self.occupants.iter_mut().for_each(|occupant| occupant.send(&Message::Reset));
        }
        match kinds.seats().iter().copied().find(|&seat| self.index_at(seat).is_none()) {
            Some(seat) => self.rule(None, Event::Forfeit(seat, Forfeit::LeftBeforeStart), now),
            None => self.begin_turn(now),
        }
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
            digest: start.game().label().map(|label| label.digest.clone()),
            arena: start.game().label().map(|label| label.kind),
            name: occupant.name().to_owned(),
            opponent: self.opponent_of(index).map(|opponent| opponent.name().to_owned()),
            resume_key: occupant.profile.resumable.then(|| occupant.profile.key.clone()),
            fields: start.setup_fields(),
        };
        self.occupants[index].send(&Message::Setup(setup));
    }

    /// Tells the players and spectators of the result, which must have been stored.
    pub(super) fn announce(&mut self) {
        let Some(current) = &mut self.current else { return };
        current.announced = true;
        if let Some(winner) = current.referee.verdict().and_then(|verdict| verdict.winner) {
            current.wins[winner] += 1;
        }
        for occupant in &mut self.occupants {
            let Some(seat) = occupant.seat else { continue };
            let viewer = occupant.viewer(seat, &*self.room.start);
            let has_won = current.referee.verdict().is_some_and(|verdict| verdict.winner == Some(seat));
            let has_detail = !has_won || !self.room.kind.hides_players_text();
            let Some(result) = current.referee.game_over(viewer, current.wins, has_detail) else { continue };
            if let Some(state) = current.referee.last_state(viewer, super::now()) {
                occupant.send(&Message::State(state));
            }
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
        let pause = if current.referee.have_rules_failed() { pause.max(PAUSE_AFTER_FAILURE) } else { pause };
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
