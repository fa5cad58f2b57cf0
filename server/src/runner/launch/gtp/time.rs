//! Our time limits in GTP's terms, which are whole seconds: a main time, and then periods for some number of moves.

use std::time::Duration;

use arena_games::AnyGame;
use arena_protocol::TimeLeft;
use arena_results::time_control::{TimeControl, written};

/// A clock is shared among at least this many more moves, since a game of Go can outlast its empty points.
const LEAST_MOVES_LEFT: u64 = 10;

/// `main + period` is the deadline of the next move, rounded down.
pub struct Limits {
    main: u64,
    period: u64,
    /// How many moves a period is for; 0 where there is none.
    moves: u64,
}

impl Limits {
    /// `None` where there is no limit.
    pub fn new(time: TimeLeft, game: &AnyGame) -> Option<Self> {
        let (deadline_ms, increment_ms) = (time.time_left_ms?, time.increment_ms.unwrap_or(0));
        // An engine may take 0 for no limit at all.
        let (deadline, increment) = ((deadline_ms / 1000).max(1), increment_ms / 1000);
        Some(match time.clock_ms {
            None => Self { main: 0, period: deadline, moves: 1 },
            // The limit for a move comes first. An engine that used all of it each time might run its clock out,
            // so the period is for as many moves as it takes to spare the clock.
            Some(clock_ms) if clock_ms > deadline_ms => {
                let share_ms = clock_ms / moves_left(game) + increment_ms;
                Self { main: 0, period: deadline, moves: deadline_ms.div_ceil(share_ms.max(1)).max(1) }
            }
            // An increment is like a period that is given anew for each move, and that the clock already holds.
            Some(_) => {
                let period = increment.min(deadline);
                Self { main: deadline - period, period, moves: period.min(1) }
            }
        })
    }

    /// The arguments of `time_settings`.
    pub fn settings(&self) -> String {
        format!("{} {} {}", self.main, self.period, self.moves)
    }

    /// Those of `time_left`, after the colour.
    pub fn left(&self) -> String {
        if self.main > 0 { format!("{} 0", self.main) } else { format!("{} {}", self.period, self.moves) }
    }
}

fn moves_left(game: &AnyGame) -> u64 {
    let board = game.board();
    ((board.cells().len() - board.pieces().count()) as u64 / 2).max(LEAST_MOVES_LEFT)
}

/// What GTP cannot say of these limits, if anything, and what an engine is told instead.
pub fn warning(TimeControl { move_time, clock }: TimeControl) -> Option<String> {
    let rounded = |name: &str, time: Duration, least: u64| {
        let told = time.as_secs().max(least);
        let risk = if told > time.as_secs() { ", and the engine may lose on time" } else { "" };
        (time.subsec_nanos() > 0).then(|| {
            format!("GTP counts whole seconds, so the {name} of {} is sent as {told}s{risk}.", written(time))
        })
    };
    let increment = clock.map(|clock| clock.increment);
    let sentences = [
        move_time.and_then(|time| rounded("move time", time, 1)),
        clock.and_then(|clock| rounded("clock", clock.remaining, 1)),
        increment.and_then(|time| rounded("increment", time, 0)),
        increment
            .filter(|time| time.as_secs() > 0)
            .map(|_| "GTP has no increment, so it is sent as overtime (byo-yomi).".to_owned()),
        move_time.and(clock).map(|_| {
            "GTP cannot express both a clock and a move time, so in each turn the engine is told the one that ends first."
                .to_owned()
        }),
    ];
    sentences.into_iter().flatten().reduce(|all, sentence| format!("{all} {sentence}"))
}
