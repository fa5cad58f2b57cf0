//! The two players' clocks in one game.

use std::time::Duration;

use arena_games::{BySeat, Seat};
use arena_results::time_control::TimeControl;

pub struct Clocks {
    pub time: BySeat<TimeControl>,
    readings: Vec<Reading>,
}

/// What a game clock showed when a move was made, before its increment.
struct Reading {
    ply: usize,
    seat: Seat,
    remaining: Duration,
}

impl Clocks {
    pub fn new(time: BySeat<TimeControl>) -> Self {
        Self { time, readings: Vec::new() }
    }

    pub fn charge_move(&mut self, seat: Seat, ply: usize, spent: Duration) {
        let time = &mut self.time[seat];
        time.spend(spent);
        self.readings.extend(time.clock.map(|clock| Reading { ply, seat, remaining: clock.remaining }));
        time.add_increment();
    }

    /// No clock gains by a take-back: time that was spent stays spent, and an undone move loses its increment.
    pub fn take_back_to(&mut self, plies: usize) {
        while let Some(undone) = self.readings.pop_if(|reading| reading.ply >= plies) {
            self.time[undone.seat].keep_at_most(undone.remaining);
        }
    }
}
