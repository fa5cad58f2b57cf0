//! A game between two built-in agents, which drive the referee on one thread with no table between them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use arena_agents::{BuiltIn, Clock};
use arena_games::BySeat;
use arena_results::record::Record;

use crate::referee::{Event, Referee};
use crate::time;

/// Blocks until the game is over. The game must be native, and its limits must have no pace.
pub fn play(mut referee: Referee, mut agents: BySeat<BuiltIn>) -> Record {
    let mut now = time::now();
    loop {
        if let Some(record) = referee.record() {
            return record;
        }
        let seat = referee.step().mover();
        let clock = Clock::start(referee.time_left(seat, now));
        let choice = catch_unwind(AssertUnwindSafe(|| agents[seat].choose(referee.step().native()?, &clock)));
        now = time::now();
        referee.handle(Event::of_choice(seat, choice.ok().flatten()), now);
    }
}
