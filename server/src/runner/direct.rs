//! A game between two built-in agents, which drive the referee on one thread with no table between them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use arena_agents::{BuiltIn, Choice, Clock};
use arena_games::BySeat;
use arena_protocol::Reason;

use crate::record::Record;
use crate::referee::request::Answer;
use crate::referee::{Event, Referee, SEARCH_FAILED};

/// Blocks until the game is over. The referee's terms must have no pace.
pub fn play(mut referee: Referee, mut agents: BySeat<BuiltIn>) -> Record {
    let mut now = Instant::now();
    loop {
        if let Some(record) = referee.record() {
            return record;
        }
        let seat = referee.game().turn();
        let clock = Clock::start(referee.time_left(seat, now));
        let event = match catch_unwind(AssertUnwindSafe(|| agents[seat].choose(referee.game(), &clock))) {
            Ok(Some(Choice::Play(mv, info))) => {
                Event::Answer { seat, answer: Answer::chosen(mv, &info), sent: b"a move" }
            }
            Ok(_) => Event::Forfeit { seat, reason: Reason::Resign, detail: None },
            Err(_) => Event::Forfeit { seat, reason: Reason::Crash, detail: Some(SEARCH_FAILED.to_owned()) },
        };
        now = Instant::now();
        referee.handle(event, now);
    }
}
