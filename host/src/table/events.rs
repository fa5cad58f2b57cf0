//! The one place where a table waits.

use std::future::poll_fn;

use std::task::{Context, Poll};
use std::time::Instant;

use arena_results::record::Record;

use super::Table;
use super::handle::Command;
use super::occupant::Input;
use crate::rules::Reply;
use crate::{referee, time};

enum Event {
    Input(usize, Input),
    Command(Command),
    Rules(Reply),
    Stored(Box<Result<Record, String>>),
    /// The mover has caught up after a pause.
    Awake,
    Time,
}

impl Table {
    /// Deals with one event after another, until the table is closed and its last result is told.
    pub(super) async fn serve(&mut self) {
        loop {
            if self.room.kind.is_the_runners() {
                self.answer_calls();
            } else {
                self.continue_series();
            }
            if self.closing && !self.has_open_game() {
                return;
            }
            self.next_event().await;
        }
    }

    async fn next_event(&mut self) {
        // Messages that are already buffered would otherwise never let another table run.
        tokio::task::coop::consume_budget().await;
        let is_timed = self.set_timer();
        let event = poll_fn(|cx| self.poll_event(cx, is_timed)).await;
        let now = super::now();
        match event {
            Event::Input(index, input) => self.take_input(index, input, now),
            Event::Command(command) => self.obey(command, now),
            Event::Rules(reply) => self.rule(None, referee::Event::Rules(reply), now),
            Event::Stored(stored) => self.announce_stored(*stored),
            Event::Awake => self.start_thinking(),
            Event::Time => {
                self.pause_until.take_if(|until| *until <= now);
                self.rule(None, referee::Event::Tick, now);
                self.give_up_waiting(now);
                self.close_unwatched_exhibition(now);
            }
        }
        self.review_absences(now);
    }

    pub(super) fn take_input(&mut self, index: usize, input: Input, now: Instant) {
        match input {
            Input::Message(message) => self.hear(index, &message, now),
            Input::Choice(choice) => self.hear_engine(index, choice, now),
            Input::Gone(departure) => self.lose(index, departure, now),
        }
    }

    fn poll_event(&mut self, cx: &mut Context, is_timed: bool) -> Poll<Event> {
        const SOURCES: usize = 7;
        for occupant in &mut self.occupants {
            occupant.flush(cx);
        }
        for source in (self.first_source..self.first_source + SOURCES).map(|nth| nth % SOURCES) {
            let event = match source {
                index if index < self.occupants.len() => {
                    self.occupants[index].poll(cx).map(|input| Event::Input(index, input))
                }
                2 => self
                    .mailbox
                    .poll_recv(cx)
                    .map(|command| Event::Command(command.expect("whoever runs a table keeps a handle"))),
                3 if is_timed => self.timer.as_mut().poll(cx).map(|()| Event::Time),
                4 => self
                    .current
                    .as_mut()
                    .map_or(Poll::Pending, |current| current.referee.poll_rules(cx))
                    .map(Event::Rules),
                5 => self
                    .saving
                    .as_mut()
                    .map_or(Poll::Pending, |saving| saving.as_mut().poll(cx))
                    .map(|stored| Event::Stored(stored.into())),
                6 => self
                    .current
                    .as_mut()
                    .and_then(|current| current.processes.as_mut())
                    .map_or(Poll::Pending, |processes| processes.poll_waking(cx))
                    .map(|()| Event::Awake),
                _ => Poll::Pending,
            };
            if event.is_ready() {
                self.first_source = source + 1;
                return event;
            }
        }
        Poll::Pending
    }

    /// Returns whether anything is due. Each move puts the deadline off, and a timer that rings early does no
    /// harm, so it is set again only once it has rung or where it would be late.
    fn set_timer(&mut self) -> bool {
        let game = self.current.as_ref().and_then(|current| current.referee.wake_at());
        let waits = self.occupants.iter().flat_map(|occupant| [occupant.held_until(), occupant.owes_answer]);
        let Some(due) = waits.chain([game, self.pause_until, self.spectators.next_count]).flatten().min()
        else {
            return false;
        };
        let (due, set_for) = (time::for_timer(due), self.timer.deadline());
        if due < set_for || due > set_for && self.timer.is_elapsed() {
            self.timer.as_mut().reset(due);
        }
        true
    }

    fn obey(&mut self, command: Command, now: Instant) {
        match command {
            Command::Join(occupant) => self.add_occupant(*occupant),
            Command::Resume(seat) => self.resume(&seat.0, seat.1, now),
            Command::TurnedAway(fault) => {
                self.spectators.turned_away = Some(*fault);
                self.spectators.notify();
            }
            Command::Update(reply) => drop(reply.send(self.update(now))),
            Command::Record(reply) => {
                if let Some(current) = &self.current {
                    let announced = current.announced.then(|| current.referee.record()).flatten();
                    let record = announced.unwrap_or_else(|| current.referee.unfinished_record());
                    let mut record = current.with_kinds(record);
                    if !self.shows_info() {
                        record.info.fill(None);
                    }
                    if self.room.kind.hides_players_text() {
                        record = record.without_output(None);
                    }
                    let _ = reply.send((record, self.shown()));
                }
            }
            Command::Call(call) => self.calls.push(*call),
            Command::Close(cause) => {
                self.closing = true;
                self.rule(None, referee::Event::Abort(*cause), now);
            }
        }
    }
}
