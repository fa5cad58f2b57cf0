//! Arriving, dropping, resuming and leaving.

use std::sync::Arc;
use std::time::Instant;

use arena_protocol::{ErrorCode, Fault, PlayerKind};
use arena_results::record::Cause;
use tracing::{info, warn};

use super::absence::{Absence, LONG_HOLD, SEAT_HOLD};
use super::occupant::{LATE_ANSWER_WAIT, Occupant, Transport};
use super::{RoomKind, Table};
use crate::connection::{CloseCode, Departure};
use crate::referee::{Event, Forfeit, Message};
use crate::rules::Mistake;

pub fn no_held_seat() -> Fault {
    ErrorCode::Unauthorized.because("this resume_key does not belong to any seat; join without it")
}

impl Table {
    pub(super) fn add_occupant(&mut self, mut occupant: Occupant) {
        info!(room = %self.room.code, "{} joined, to play {}", occupant.name(), self.room.start.game());
        // Different ids let the two share one serialised state.
        let free_id =
            self.occupants.first().filter(|first| !first.is_human()).and_then(|first| first.id).map(|id| !id);
        occupant.seat = None;
        occupant.joined_after_line = self.chat.last_id();
        self.spectators.turned_away = None;
        self.occupants.push(occupant);
        self.forget_game_for_newcomer();

        let index = self.occupants.len() - 1;
        let seat = self.next_seat(index);
        let occupant = &mut self.occupants[index];
        occupant.id = occupant.id.or(occupant.profile.keeps).or(free_id).or(Some(seat));
        self.send_setup(index);
        self.send_chat_log(index);
        self.spectators.notify();
    }

    pub(super) fn resume(&mut self, key: &str, transport: Transport, now: Instant) {
        let Some(index) = self.index_of(key) else {
            return transport.refuse(no_held_seat());
        };
        let name = self.occupants[index].name().to_owned();
        info!(room = %self.room.code, "{name} resumed");
        match std::mem::replace(&mut self.occupants[index].transport, transport) {
            Transport::Away(_) => self.tell_opponent(index, &Message::OpponentBack { name }),
            old => old.close(CloseCode::Normal, "the seat was resumed on another connection"),
        }
        self.send_setup(index);
        self.send_chat_log(index);
        self.send_state(index..=index, now);
        let occupant = &mut self.occupants[index];
        if let Some((result, _)) = &occupant.last_result {
            occupant.transport.send(|| result.clone());
        }
        self.spectators.notify();
    }

    /// Deals with a connection that has ended.
    pub(super) fn lose(&mut self, index: usize, departure: Departure, now: Instant) {
        let (forfeit, occupant) = (self.forfeit_for(&departure), &mut self.occupants[index]);
        if let Forfeit::CutOff { mistake: Mistake { fault, .. }, .. } = &forfeit {
            warn!(room = %self.room.code, code = %fault.code, "{}: {}", occupant.name(), fault.message);
        }
        let is_held = matches!(departure, Departure::Dropped(_)) && occupant.profile.resumable;
        let long_holds =
            (is_held && occupant.preferences.long_hold).then(|| Arc::clone(&self.config.long_holds));
        let absence = Absence::new(now, long_holds.and_then(|permits| permits.try_acquire_owned().ok()));
        if let Transport::Socket(socket) =
            std::mem::replace(&mut occupant.transport, Transport::Away(absence))
        {
            socket.close_after(departure);
        }
        if is_held {
            self.review_absences(now);
            let occupant = &self.occupants[index];
            let (name, held) = (occupant.name().to_owned(), occupant.held_until().unwrap_or(now) - now);
            info!(room = %self.room.code, "{name} lost its connection; its seat is held for {} s", held.as_secs());
            self.tell_opponent(
                index,
                &Message::OpponentLeft { name, held_ms: Some(held.as_millis() as u64) },
            );
            self.spectators.notify();
        } else {
            self.forfeit(index, forfeit, now);
            self.free_seat(index, CloseCode::Normal, "");
        }
    }

    fn forfeit_for(&self, departure: &Departure) -> Forfeit {
        let is_the_runners = self.room.kind.is_the_runners();
        // The runner counts a disconnection as a crash once the agent exits, which it will when it is cut off.
        let cut_off = |fault: &Fault, cause| Forfeit::CutOff {
            mistake: Mistake { fault: fault.clone(), cause },
            is_answer: is_the_runners,
        };
        match departure {
            // The runner finds out by itself why an agent stopped, and keeps that from its opponent.
            Departure::Stopped(reason) if !is_the_runners => Forfeit::Stopped(reason.clone()),
            Departure::Left | Departure::Stopped(_) => Forfeit::Left,
            Departure::Dropped(how) => Forfeit::Dropped(how),
            Departure::Broke(_, fault) => cut_off(fault, None),
            Departure::EngineFailed(fault) => cut_off(fault, Some(Cause::GtpFailure)),
        }
    }

    /// Ends the waits, for a dropped client or a late answer, that have run out.
    pub(super) fn give_up_waiting(&mut self, now: Instant) {
        for index in (0..self.occupants.len()).rev() {
            let occupant = &self.occupants[index];
            if let Some(absence) = occupant.absence().filter(|absence| absence.until() <= now) {
                if absence.is_long() {
                    let cause = format!("nobody came back to it within {} minutes", LONG_HOLD.as_secs() / 60);
                    self.rule(None, Event::Abort(&cause), now);
                } else {
                    self.forfeit(index, Forfeit::NeverCameBack(SEAT_HOLD), now);
                }
                self.free_seat(index, CloseCode::Normal, "");
            } else if occupant.owes_answer.is_some_and(|until| until <= now) {
                // Its `turn_id` would still tell a late answer apart.
                if occupant.profile.resumable {
                    self.occupants[index].owes_answer = None;
                    continue;
                }
                let cause = format!(
                    "no answer to its last turn came within {} s of the game's end",
                    LATE_ANSWER_WAIT.as_secs()
                );
                warn!(room = %self.room.code, "{} is closed: {cause}", occupant.name());
                self.free_seat(index, CloseCode::Policy, &cause);
            }
        }
    }

    /// Between games, frees the seats of those who have played all their `games`. It also frees that of a dropped
    /// agent who only waits to be paired, for which a newcomer would wait in vain.
    pub(super) fn dismiss_finished(&mut self) {
        for index in (0..self.occupants.len()).rev() {
            let occupant = &self.occupants[index];
            let is_done = match occupant.held_until() {
                None => occupant.games_left == Some(0),
                // One whose last game has ended waits for nothing but to learn the result.
                Some(_) => {
                    self.room.kind == RoomKind::Pooled
                        && self.occupants.len() == 1
                        && occupant.games_left != Some(0)
                }
            };
            if is_done {
                self.free_seat(index, CloseCode::Normal, "all games have been played");
            }
        }
    }

    pub(super) fn free_seat(&mut self, index: usize, code: CloseCode, reason: &str) {
        let name = self.occupants[index].name().to_owned();
        info!(room = %self.room.code, "{name} left");
        self.tell_opponent(index, &Message::OpponentLeft { name, held_ms: None });
        let occupant = self.occupants.remove(index);
        let _ = self.config.departures.send(occupant.profile.key.clone());
        occupant.close(code, reason);
        self.spectators.notify();
    }

    fn tell_opponent(&mut self, index: usize, message: &Message) {
        if let Some(opponent) = self.opponent_of_mut(index) {
            opponent.send(message);
        }
    }

    /// Notes who is waited for, and keeps the room off the lists while all its clients are away for long.
    pub(super) fn review_absences(&mut self, now: Instant) {
        for index in 0..self.occupants.len() {
            let is_awaited = self.occupants[index].absence().is_some() && self.is_awaited(index);
            if let Transport::Away(absence) = &mut self.occupants[index].transport {
                absence.set_awaited(is_awaited, now);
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
