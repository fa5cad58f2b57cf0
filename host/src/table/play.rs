//! Takes what occupants say to the referee, and its rulings back to them.

use std::sync::Arc;
use std::time::Instant;

use arena_games::Seat;
use arena_protocol::{ErrorCode, Fault, PlayerKind, Reason};
use tracing::{debug, warn};

use super::Table;
use super::occupant::{LATE_ANSWER_WAIT, Transport};
use crate::connection::encode;
use crate::referee::request::{Answer, Request, request_number, stale};
use crate::referee::{Event, Forfeit, LONG_SILENCE, Message, Ruling};
use crate::rules::Decision;

const SECRET_ERROR: &str = "it was sent an error, which is not shown here since the game is hidden";

impl Table {
    pub(super) fn hear(&mut self, index: usize, message: &[u8], now: Instant) {
        let occupant = &mut self.occupants[index];
        occupant.knows_of_game = true;
        // A page sends again whatever it does not know to have arrived.
        if occupant.is_human()
            && let Some(number) = request_number(message)
        {
            if number <= occupant.last_request {
                return;
            }
            occupant.last_request = number;
        }
        match Request::read(message) {
            Request::Answer(answer) => self.answer(index, answer, message, now),
            Request::Resign { turn_id } => self.resign(index, turn_id, now),
            Request::Ready => {
                occupant.ready = true;
                self.spectators.notify();
            }
            Request::Ping => occupant.send(&Message::Pong { request_number: occupant.last_request }),
            Request::Telemetry(info) => occupant.telemetry = info,
            Request::Restart => self.ask_to_restart(index, now),
            Request::TakeBack => self.take_back(index, now),
            Request::Chat(Ok(text)) => self.say(index, text, now),
            Request::Chat(Err(fault)) => self.send_error(index, fault, now),
        }
    }

    pub(super) fn hear_engine(&mut self, index: usize, choice: Option<Decision>, now: Instant) {
        if let Some(seat) = self.occupants[index].seat {
            self.rule(Some(index), Event::of_choice(seat, choice), now);
        }
    }

    /// Does nothing unless the occupant is in a game.
    pub(super) fn forfeit(&mut self, index: usize, forfeit: Forfeit, now: Instant) {
        if let Some(seat) = self.occupants[index].seat {
            self.rule(Some(index), Event::Forfeit(seat, forfeit), now);
        }
    }

    /// Puts an event, from the occupant at `sender`, to the referee, and carries its ruling out.
    pub(super) fn rule(&mut self, sender: Option<usize>, event: Event, now: Instant) {
        let Some(current) = &mut self.current else { return };
        let (ruling, mover) = (current.referee.handle(event, now), current.referee.step().mover());
        self.follow_ruling(&ruling, now);
        match ruling {
            Ruling::Nothing => {}
            Ruling::NewTurn => self.begin_turn(now),
            Ruling::Strike(fault) => {
                if let Some(index) = self.index_at(mover) {
                    self.send_error(index, fault, now);
                    self.send_state(index..=index, now);
                }
            }
            Ruling::Refusal(fault) => {
                sender.into_iter().for_each(|index| self.send_error(index, fault.clone(), now))
            }
            Ruling::Silence => self.report_silence(mover),
            Ruling::Over(fault) => {
                if let Some((fault, index)) = fault.zip(self.index_at(mover)) {
                    self.send_error(index, fault, now);
                }
                self.stop_thinking(now);
            }
        }
    }

    pub(super) fn begin_turn(&mut self, now: Instant) {
        self.occupants.iter_mut().for_each(|occupant| occupant.wants_restart = false);
        self.hand_over(now);
        self.spectators.notify();
    }

    /// Gives these occupants the turn that is being played, if one is. Each distinct view is serialised once.
    pub(super) fn send_state(&mut self, indices: std::ops::RangeInclusive<usize>, now: Instant) {
        let Some(referee) = self.current.as_ref().map(|current| &current.referee) else { return };
        let (step, mut frames) = (referee.step(), [None, None]);
        for occupant in self.occupants.iter_mut().take(indices.end() + 1).skip(*indices.start()) {
            let Some(seat) = occupant.seat.filter(|_| referee.thinking_for(now).is_some()) else { continue };
            let viewer = occupant.viewer(seat, &**step);
            let view = if step.has_one_view() { usize::from(viewer.is_exchanged()) } else { seat as usize };
            match &mut occupant.transport {
                Transport::Engine(engine) if seat == step.mover() => {
                    engine.think(Arc::clone(step), referee.time_left(seat, now));
                }
                Transport::Engine(engine) => engine.stop(),
                transport => transport.send(|| {
                    let serialise = || encode(&Message::State(referee.state(viewer, now)));
                    frames[view].get_or_insert_with(serialise).clone()
                }),
            }
        }
    }

    /// Sends an error. The log and the viewer show it too, since many agents never do.
    pub(super) fn send_error(&mut self, index: usize, fault: Fault, now: Instant) {
        let occupant = &mut self.occupants[index];
        if occupant.logged_faults.spend(now) {
            // Whoever reads the log may be the opponent.
            let message = if self.room.start.game().is_hidden() { SECRET_ERROR } else { &fault.message };
            warn!(room = %self.room.code, code = %fault.code, "{}: {message}", occupant.name());
        }
        occupant.send(&Message::Error(fault.clone()));
        occupant.fault = Some(fault);
        self.spectators.notify();
    }

    fn answer(&mut self, index: usize, mut answer: Answer, sent: &[u8], now: Instant) {
        let occupant = &mut self.occupants[index];
        if let (Ok((_, info @ None)), telemetry) = (&mut answer.play, occupant.telemetry.take()) {
            *info = telemetry;
        }
        if occupant.owes_answer.take().is_some() {
            debug!(room = %self.room.code, "dropped the late answer of {}", occupant.name());
            self.spectators.notify();
        } else if let Some(seat) = occupant.seat {
            self.rule(Some(index), Event::Answer { seat, answer, sent }, now);
        } else {
            self.send_error(index, answer.out_of_turn(None, &*self.room.start), now);
        }
    }

    /// An agent that echoes no `turn_id` could not be told from one that answers the next game, so it owes its answer.
    /// For the runner every agent does, so that none is charged in one game for thinking about the last.
    fn stop_thinking(&mut self, now: Instant) {
        let unanswered = self.current.as_ref().and_then(|current| current.referee.unanswered());
        for occupant in &mut self.occupants {
            let may_owe = occupant.profile.kind == PlayerKind::Agent
                && (!occupant.profile.resumable || self.room.kind.is_the_runners());
            if may_owe && unanswered.is_some() && occupant.seat == unanswered {
                occupant.owes_answer = Some(now + LATE_ANSWER_WAIT);
            }
            if let Transport::Engine(engine) = &mut occupant.transport {
                engine.stop();
            }
        }
    }

    fn report_silence(&self, mover: Seat) {
        if let Some(mover) = self
            .index_at(mover)
            .map(|index| &self.occupants[index])
            .filter(|mover| mover.profile.kind == PlayerKind::Agent)
        {
            let (name, seconds) = (mover.name(), LONG_SILENCE.as_secs());
            warn!(room = %self.room.code, "{name} has not answered for {seconds} s; did its `deliberate` return `None`?");
        }
    }

    fn resign(&mut self, index: usize, turn_id: Option<u64>, now: Instant) {
        self.occupants[index].owes_answer = None;
        match turn_id.filter(|&id| self.current.as_ref().is_none_or(|current| current.referee.predates(id))) {
            Some(old) => self.send_error(index, stale(old), now),
            None => self.forfeit(index, Forfeit::Resigned, now),
        }
    }

    fn ask_to_restart(&mut self, index: usize, now: Instant) {
        if !self.occupants[index].is_human() || !self.is_playing() {
            let fault = ErrorCode::NotAllowed
                .because("only a person may restart, and only a game that is being played");
            return self.send_error(index, fault, now);
        }
        self.occupants[index].wants_restart = true;
        self.spectators.notify();
        if self.occupants.iter().all(|occupant| occupant.wants_restart || !occupant.is_human()) {
            self.rule(None, Event::Abort("it was restarted"), now);
            self.occupants.iter_mut().for_each(|occupant| occupant.ready = true);
            if let Some(current) = &mut self.current {
                // A deadline, or a last move that waited for the pace, may have given the game a result after all.
                current.restarted =
                    current.referee.verdict().is_some_and(|verdict| verdict.reason == Reason::Aborted);
            }
        }
    }

    fn take_back(&mut self, index: usize, now: Instant) {
        let meets_the_computer =
            self.opponent_of(index).is_some_and(|other| other.profile.kind == PlayerKind::Builtin);
        let harms_nobody = self.occupants[index].is_human() && (meets_the_computer || self.is_solo());
        match self.occupants[index].seat.filter(|_| self.is_playing()) {
            Some(_) if self.is_one_screen() => self.rule(Some(index), Event::TakeBack(None), now),
            Some(seat) if harms_nobody => self.rule(Some(index), Event::TakeBack(Some(seat)), now),
            _ => {
                let cause = "only a person may take a move back, and only while playing alone, against a built-in agent or at one screen";
                self.send_error(index, ErrorCode::NotAllowed.because(cause), now);
            }
        }
    }
}
