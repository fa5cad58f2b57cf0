//! A game between two built-in agents, which drive the referee on one thread with no table between them.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};

use arena_agents::Clock;
use arena_games::BySeat;
use arena_results::record::Record;

use crate::referee::{Event, Referee};
use crate::rules::BuiltInAgent;
use crate::time;

/// Blocks until the game is over. Its limits must have no pace.
pub fn play(mut referee: Referee, mut agents: BySeat<BuiltInAgent>) -> Record {
    let mut now = time::now();
    loop {
        if let Some(record) = referee.record() {
            return record;
        }
        let event = if referee.thinking_for(now).is_some() {
            let seat = referee.step().mover();
            let clock = Clock::start(referee.time_left(seat, now));
            let choice = catch_unwind(AssertUnwindSafe(|| agents[seat].choose(&**referee.step(), &clock)));
            Event::of_choice(seat, choice.ok().flatten())
        } else {
            Event::Rules(pollster::block_on(poll_fn(|cx| referee.poll_rules(cx))))
        };
        now = time::now();
        referee.handle(event, now);
    }
}
