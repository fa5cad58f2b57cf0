//! A table as the runner drives it: one game at a time, each with its own players, opening and limits.

use std::sync::Arc;

use arena_agents::BuiltIn;
use arena_games::{BySeat, Seat};

use super::occupant::{Occupant, Profile, Transport};
use super::{CurrentGame, Table};
use crate::connection::CloseCode;
use crate::referee::{Event, Forfeit, Heading, Limits, Referee};
use crate::rules::Step;

/// One game to be played.
pub struct GameSetup {
    pub heading: Heading,
    pub limits: Limits,
    pub opening: Arc<dyn Step>,
    pub players: BySeat<Profile>,
}

/// How an occupant stands to the next game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Ready,
    /// It has dropped, or is still thinking about the last game.
    Busy,
    /// It has played the `games` of its hello.
    Done,
    Gone,
}

impl Table {
    /// Starts a game. A player who has left the table forfeits it at once.
    pub fn begin(&mut self, GameSetup { heading, limits, opening, players }: GameSetup) {
        let mut wins = BySeat(0, 0);
        for occupant in &mut self.occupants {
            let seat = if occupant.profile.key == players[Seat::One].key { Seat::One } else { Seat::Two };
            if let (Some(last), Some(old_seat)) = (&self.current, occupant.seat.replace(seat)) {
                wins[seat] = last.wins[old_seat];
            }
            occupant.ready = !occupant.is_human();
            (occupant.fault, occupant.last_result) = (None, None);
        }
        let (kinds, now) = (players.map(|player| player.kind), super::now());
        let referee = Referee::start(heading, limits, opening, now);
        self.current = Some(CurrentGame { referee, kinds, wins, announced: false, restarted: false });
        (0..self.occupants.len()).for_each(|index| self.send_setup(index));
        match self.room.start.seats().iter().copied().find(|&seat| self.index_at(seat).is_none()) {
            Some(seat) => self.forfeit_seat(seat, Forfeit::LeftBeforeStart),
            None => self.begin_turn(now),
        }
    }

    /// Serves the table until something holds of it.
    pub async fn serve_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            self.step().await;
        }
    }

    /// That of the present or last game.
    pub fn referee(&self) -> Option<&Referee> {
        self.current.as_ref().map(|current| &current.referee)
    }

    pub fn referee_mut(&mut self) -> Option<&mut Referee> {
        self.current.as_mut().map(|current| &mut current.referee)
    }

    /// Ends the game against this seat, for something that the table cannot see.
    pub fn forfeit_seat(&mut self, seat: Seat, forfeit: Forfeit) {
        self.rule(None, Event::Forfeit(seat, forfeit), super::now());
    }

    pub fn readiness(&self, key: &str) -> Readiness {
        match self.index_of(key).map(|index| &self.occupants[index]) {
            Some(occupant) if occupant.games_left == Some(0) => Readiness::Done,
            Some(occupant) if occupant.can_start() => Readiness::Ready,
            Some(_) => Readiness::Busy,
            None => Readiness::Gone,
        }
    }

    /// Gives a built-in occupant a fresh agent, so that each game follows from its own seed.
    pub fn renew_engine(&mut self, key: &str, agent: BuiltIn) {
        if let Some(Transport::Engine(engine)) =
            self.index_of(key).map(|index| &mut self.occupants[index].transport)
        {
            engine.renew(agent);
        }
    }

    /// Between games, takes an occupant from the table with its connection open.
    pub fn unseat(&mut self, key: &str) -> Option<Occupant> {
        self.spectators.notify();
        Some(self.occupants.remove(self.index_of(key)?))
    }

    /// Between games, frees the seats of all but these occupants, and closes their connections.
    pub fn dismiss_all_but(&mut self, keys: &[&str], reason: &str) {
        while let Some(index) =
            self.occupants.iter().position(|occupant| !keys.contains(&occupant.profile.key.as_str()))
        {
            self.free_seat(index, CloseCode::Normal, reason);
        }
    }
}
